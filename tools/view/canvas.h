/* A picture in memory, and smooth shapes on it. Everything is drawn here and not by a graphics
 * card, so a screenshot needs no display and has the very pixels of the window. */
#ifndef I4_VIEW_CANVAS_H
#define I4_VIEW_CANVAS_H

#include "base/text.h"
#include "view/geometry.h"

/* Whole pixels; `right` and `bottom` lie just outside. */
struct view_pixels {
    int left;
    int top;
    int right;
    int bottom;
};

/* A zeroed one is empty. Colours are 0xRRGGBB. */
struct view_canvas {
    uint32_t *pixels;
    int width;
    int height;
    double scale; /* pixels to a unit */
    struct box clip;
    struct view_pixels clip_pixels;
    struct view_fonts *fonts;   /* borrowed; for text.h */
    struct i4_text *transcript; /* or NULL; it gets each piece of text drawn, as a line */
};

/* On failure the canvas is as it was. */
bool view_canvas_resize(struct view_canvas *canvas, int width, int height, struct i4_error *error);
void view_canvas_free(struct view_canvas *canvas);

/* Sets the scale, lifts the clip and returns the whole picture. */
struct box view_canvas_begin(struct view_canvas *canvas, double scale);

/* Confines drawing to the box, and returns the clip that was in force. */
struct box view_canvas_clip(struct view_canvas *canvas, struct box box);

/* The pixels of a box that the clip lets through. */
struct view_pixels view_canvas_cover(const struct view_canvas *canvas, struct box box);

static inline uint32_t *view_canvas_row(const struct view_canvas *canvas, int y)
{
    return canvas->pixels + (size_t)y * (size_t)canvas->width;
}

/* `weight`, from 0 to 256, is the share of `over`. */
static inline uint32_t view_colour_blend(uint32_t under, uint32_t over, uint32_t weight)
{
    const uint32_t outer = (under & 0xFF00FF) * (256 - weight) + (over & 0xFF00FF) * weight;
    const uint32_t green = (under & 0x00FF00) * (256 - weight) + (over & 0x00FF00) * weight;
    return (outer >> 8 & 0xFF00FF) | (green >> 8 & 0x00FF00);
}

static inline uint32_t view_colour_mix(uint32_t under, uint32_t over, double share)
{
    return view_colour_blend(under, over, (uint32_t)(clamp(share, 0, 1) * 256));
}

void view_fill(struct view_canvas *canvas, struct box box, uint32_t colour);
void view_fill_round(struct view_canvas *canvas, struct box box, double radius, uint32_t colour);
void view_fill_disc(struct view_canvas *canvas, struct point centre, double radius,
                    uint32_t colour);
void view_fill_triangle(struct view_canvas *canvas, const struct point corners[3], uint32_t colour);

/* A triangle that points from `from` towards `tip`, and ends there. */
void view_fill_arrowhead(struct view_canvas *canvas, struct point from, struct point tip,
                         double length, uint32_t colour);

/* Lays a share of the colour over what is there. */
void view_fill_veil(struct view_canvas *canvas, struct box box, uint32_t colour, double share);

/* Diagonal stripes. */
void view_fill_hatch(struct view_canvas *canvas, struct box box, uint32_t colour);

/* A border just inside the box. */
void view_stroke_round(struct view_canvas *canvas, struct box box, double radius, double thickness,
                       uint32_t colour);
void view_stroke_line(struct view_canvas *canvas, struct point from, struct point to,
                      double thickness, uint32_t colour);

#endif
