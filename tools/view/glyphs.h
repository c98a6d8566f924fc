/* Pictures of single characters, kept once they are drawn. The front end draws them. */
#ifndef I4_VIEW_GLYPHS_H
#define I4_VIEW_GLYPHS_H

#include "base/error.h"

enum view_face { VIEW_SANS, VIEW_SANS_BOLD, VIEW_MONO, VIEW_MONO_BOLD, VIEW_FACES };

/* In pixels, from the pen on the baseline. */
struct view_glyph {
    int left;
    int top;
    int width;
    int height;
    int advance;
    const uint8_t *coverage; /* row by row */
};

/* `render` fills a zeroed glyph for a size in pixels, and gives false when out of memory. The
 * coverage need only last until its next call. */
struct view_font_source {
    void *context;
    bool (*render)(void *context, enum view_face face, int size, uint32_t character,
                   struct view_glyph *glyph);
};

struct view_fonts;

/* Returns NULL and fills *error on failure. */
struct view_fonts *view_fonts_new(struct view_font_source source, struct i4_error *error);
void view_fonts_free(struct view_fonts *fonts);

/* It lasts until the next call. Without memory for it, it is blank. */
const struct view_glyph *view_fonts_glyph(struct view_fonts *fonts, enum view_face face, int size,
                                          uint32_t character);

/* Whether a glyph has ever been left blank when out of memory. */
bool view_fonts_failed(const struct view_fonts *fonts);

#endif
