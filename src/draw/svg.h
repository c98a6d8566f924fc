/* A small SVG writer. Positions are in pixels, with y downward. It adds to an i4_text, so the
 * caller checks for lost memory once, or leaves that to i4_file_write. */
#ifndef I4_DRAW_SVG_H
#define I4_DRAW_SVG_H

#include "base/text.h"

struct i4_point {
    double x;
    double y;
};

/* Colours and dashes come from the program, never from a user. NULL is none, or a solid line. */
struct i4_pen {
    const char *stroke;
    double width;
    const char *dashes; /* such as "6 3" */
    const char *fill;
};

enum i4_anchor { I4_ANCHOR_MIDDLE, I4_ANCHOR_START, I4_ANCHOR_END };

struct i4_font {
    double size;
    enum i4_anchor anchor;
    const char *colour; /* NULL is black */
    bool bold;
    bool upward; /* turned to read from bottom to top */
};

/* The page is white. `corner` is its top left; `title` is for screen readers. */
void i4_svg_begin(struct i4_text *svg, struct i4_point corner, double width, double height,
                  const char *title);
void i4_svg_end(struct i4_text *svg);

/* A group is a set of shapes that an editor moves as one; its title shows as a tooltip. */
void i4_svg_begin_group(struct i4_text *svg, const char *title);

/* The group of one switch, with the names by which a page can find it and set it. Both names come
 * from the program. */
void i4_svg_begin_switch(struct i4_text *svg, const char *name, const char *state);
void i4_svg_end_group(struct i4_text *svg);

void i4_svg_line(struct i4_text *svg, struct i4_point from, struct i4_point to, struct i4_pen pen);
void i4_svg_polyline(struct i4_text *svg, const struct i4_point *points, size_t count,
                     struct i4_pen pen);

/* A parabola, drawn toward `control`. */
void i4_svg_curve(struct i4_text *svg, struct i4_point from, struct i4_point control,
                  struct i4_point to, struct i4_pen pen);

void i4_svg_rectangle(struct i4_text *svg, struct i4_point corner, double width, double height,
                      struct i4_pen pen);
void i4_svg_circle(struct i4_text *svg, struct i4_point centre, double radius, struct i4_pen pen);

/* An arrowhead at `tip`, pointing away from `from`. */
void i4_svg_arrowhead(struct i4_text *svg, struct i4_point from, struct i4_point tip,
                      const char *colour);

/* at.y is the middle of the line of text. Whatever bytes it has, the text stays text. */
void i4_svg_text(struct i4_text *svg, struct i4_point at, struct i4_font font, const char *format,
                 ...) I4_PRINTF(4, 5);

/* A generous estimate, since the reader's fonts are not known. */
double i4_svg_text_width(const char *text, double size);

/* The pen for one of many lines. The first 56 differ in colour or dashes, and any eight in a row in
 * their dashes, so that they read in black and white. */
struct i4_pen i4_svg_series_pen(size_t index);

#endif
