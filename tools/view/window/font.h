/* The system's fonts. A character that the first choice lacks, such as a Chinese one, comes from
 * the next font that has it: in fontconfig's order, or on Windows from a fixed list. */
#ifndef I4_VIEW_WINDOW_FONT_H
#define I4_VIEW_WINDOW_FONT_H

#include "view/glyphs.h"

struct view_system_fonts;

/* Returns NULL and fills *error on failure. */
struct view_system_fonts *view_system_fonts_new(struct i4_error *error);
void view_system_fonts_free(struct view_system_fonts *fonts);

struct view_font_source view_system_fonts_source(struct view_system_fonts *fonts);

/* The first character that no font had and that was drawn as a question mark, or 0. */
uint32_t view_system_fonts_missing(const struct view_system_fonts *fonts);

#endif
