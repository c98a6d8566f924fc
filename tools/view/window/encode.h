/* Canvases as picture files. */
#ifndef I4_VIEW_WINDOW_ENCODE_H
#define I4_VIEW_WINDOW_ENCODE_H

#include "view/canvas.h"

/* Writes a PNG file. */
bool view_canvas_save(const struct view_canvas *canvas, const char *path, struct i4_error *error);

#endif
