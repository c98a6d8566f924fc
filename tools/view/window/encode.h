/* Canvases as picture files. */
#ifndef I4_VIEW_WINDOW_ENCODE_H
#define I4_VIEW_WINDOW_ENCODE_H

#include "view/canvas.h"

/* Writes a PNG file. */
bool view_canvas_save(const struct view_canvas *canvas, const char *path, struct i4_error *error);

/* ---- gif.c, which is built if VIEW_HAS_CGIF ---- */

/* A GIF has one palette of 255 colours, so its frames are shown to it twice: first to count their
 * colours, and then to be encoded. */
struct view_gif;

/* Returns NULL and fills *error on failure. */
struct view_gif *view_gif_new(struct i4_error *error);
void view_gif_free(struct view_gif *gif);

void view_gif_count(struct view_gif *gif, const struct view_canvas *canvas);
bool view_gif_add(struct view_gif *gif, const struct view_canvas *canvas, double seconds,
                  struct i4_error *error);
bool view_gif_save(struct view_gif *gif, const char *path, struct i4_error *error);

#endif
