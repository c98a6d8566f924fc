/* Text on the canvas. A line is placed by the middle of its capitals. */
#ifndef I4_VIEW_TEXT_H
#define I4_VIEW_TEXT_H

#include "view/canvas.h"
#include "view/glyphs.h"

enum view_align { VIEW_LEFT, VIEW_CENTRE, VIEW_RIGHT };

struct view_style {
    enum view_face face;
    double size;
    uint32_t colour;
    enum view_align align;
    bool shrinks; /* to fit, before any of it is cut off */
};

/* Bytes of UTF-8. */
struct view_span {
    const char *bytes;
    size_t length;
};

struct view_span view_span_of(const char *text);

double view_text_width(const struct view_canvas *canvas, struct view_style style,
                       struct view_span text);

/* One line, in the middle of the box's height; what does not fit gives way to an ellipsis. Both
 * return the width drawn. */
double view_text_span(struct view_canvas *canvas, struct box box, struct view_style style,
                      struct view_span text);
double view_text(struct view_canvas *canvas, struct box box, struct view_style style,
                 const char *format, ...) I4_PRINTF(4, 5);

/* Takes from *text as much as fits in a line of that width: whole words where it can, and at least
 * one character. */
struct view_span view_text_take_line(const struct view_canvas *canvas, struct view_style style,
                                     double width, struct view_span *text);

/* As many lines as the text needs and the box holds; `line` is the height of one. */
void view_text_wrap(struct view_canvas *canvas, struct box box, double line,
                    struct view_style style, struct view_span text);

/* The lines that it needs, up to `max`. */
unsigned view_text_count_lines(const struct view_canvas *canvas, double width,
                               struct view_style style, struct view_span text, unsigned max);

#endif
