#include "draw/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/unicode.h"
#include "base/xml.h"

/* To a tenth of a pixel, and with a point whatever the locale. */
static void add_number(struct i4_text *svg, double value)
{
    const long long tenths = llround(value * 10);
    i4_text_printf(svg, "%s%lld", tenths < 0 ? "-" : "", llabs(tenths) / 10);
    if (tenths % 10)
        i4_text_printf(svg, ".%lld", llabs(tenths) % 10);
}

static void add_point(struct i4_text *svg, const char *before, struct i4_point point)
{
    i4_text_add(svg, before);
    add_number(svg, point.x);
    i4_text_add(svg, " ");
    add_number(svg, point.y);
}

static void add_attribute(struct i4_text *svg, const char *name, double value)
{
    i4_text_printf(svg, " %s=\"", name);
    add_number(svg, value);
    i4_text_add(svg, "\"");
}

static void end_shape(struct i4_text *svg, struct i4_pen pen)
{
    i4_text_printf(svg, " fill=\"%s\"", pen.fill ? pen.fill : "none");
    if (pen.stroke) {
        i4_text_printf(svg, " stroke=\"%s\"", pen.stroke);
        add_attribute(svg, "stroke-width", pen.width);
    }
    if (pen.dashes)
        i4_text_printf(svg, " stroke-dasharray=\"%s\"", pen.dashes);
    i4_text_add(svg, "/>\n");
}

static void add_title(struct i4_text *svg, const char *title)
{
    i4_text_add(svg, "<title>");
    i4_xml_add_text(svg, title);
    i4_text_add(svg, "</title>\n");
}

void i4_svg_begin(struct i4_text *svg, struct i4_point corner, double width, double height,
                  const char *title)
{
    i4_text_add(svg, "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    add_attribute(svg, "width", width);
    add_attribute(svg, "height", height);
    add_point(svg, " viewBox=\"", corner);
    add_point(svg, " ", (struct i4_point){width, height});
    i4_text_add(svg, "\" font-family=\"Helvetica, Arial, sans-serif\" "
                     "stroke-linejoin=\"round\">\n");
    add_title(svg, title);
    i4_svg_rectangle(svg, corner, width, height, (struct i4_pen){.fill = "#fff"});
}

void i4_svg_end(struct i4_text *svg)
{
    i4_text_add(svg, "</svg>\n");
}

void i4_svg_begin_group(struct i4_text *svg, const char *title)
{
    i4_text_add(svg, "<g>");
    add_title(svg, title);
}

void i4_svg_begin_switch(struct i4_text *svg, const char *name, const char *state)
{
    i4_text_printf(svg, "<g class=\"switch\" data-switch=\"%s\" data-state=\"%s\">", name, state);
}

void i4_svg_end_group(struct i4_text *svg)
{
    i4_text_add(svg, "</g>\n");
}

void i4_svg_line(struct i4_text *svg, struct i4_point from, struct i4_point to, struct i4_pen pen)
{
    i4_svg_polyline(svg, (const struct i4_point[]){from, to}, 2, pen);
}

void i4_svg_polyline(struct i4_text *svg, const struct i4_point *points, size_t count,
                     struct i4_pen pen)
{
    i4_text_add(svg, "<path d=\"");
    for (size_t i = 0; i < count; i++)
        add_point(svg, i ? "L" : "M", points[i]);
    i4_text_add(svg, "\"");
    end_shape(svg, pen);
}

void i4_svg_curve(struct i4_text *svg, struct i4_point from, struct i4_point control,
                  struct i4_point to, struct i4_pen pen)
{
    add_point(svg, "<path d=\"M", from);
    add_point(svg, "Q", control);
    add_point(svg, " ", to);
    i4_text_add(svg, "\"");
    end_shape(svg, pen);
}

void i4_svg_rectangle(struct i4_text *svg, struct i4_point corner, double width, double height,
                      struct i4_pen pen)
{
    i4_text_add(svg, "<rect");
    add_attribute(svg, "x", corner.x);
    add_attribute(svg, "y", corner.y);
    add_attribute(svg, "width", width);
    add_attribute(svg, "height", height);
    end_shape(svg, pen);
}

void i4_svg_circle(struct i4_text *svg, struct i4_point centre, double radius, struct i4_pen pen)
{
    i4_text_add(svg, "<circle");
    add_attribute(svg, "cx", centre.x);
    add_attribute(svg, "cy", centre.y);
    add_attribute(svg, "r", radius);
    end_shape(svg, pen);
}

void i4_svg_arrowhead(struct i4_text *svg, struct i4_point from, struct i4_point tip,
                      const char *colour)
{
    const double length = 10;
    const double spread = 0.4;
    const double angle = atan2(from.y - tip.y, from.x - tip.x);
    const struct i4_point corners[] = {
        {tip.x + length * cos(angle - spread), tip.y + length * sin(angle - spread)},
        tip,
        {tip.x + length * cos(angle + spread), tip.y + length * sin(angle + spread)},
    };
    i4_svg_polyline(svg, corners, I4_COUNT(corners), (struct i4_pen){.fill = colour});
}

void i4_svg_text(struct i4_text *svg, struct i4_point at, struct i4_font font, const char *format,
                 ...)
{
    static const char *const anchors[] = {"middle", "start", "end"};
    struct i4_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    i4_text_vprintf(&text, format, arguments);
    va_end(arguments);

    /* Not every program that reads SVG knows dominant-baseline. */
    i4_text_add(svg, "<text");
    add_attribute(svg, "x", at.x);
    add_attribute(svg, "y", at.y + 0.35 * font.size);
    add_attribute(svg, "font-size", font.size);
    i4_text_printf(svg, " text-anchor=\"%s\"", anchors[font.anchor]);
    if (font.colour)
        i4_text_printf(svg, " fill=\"%s\"", font.colour);
    if (font.bold)
        i4_text_add(svg, " font-weight=\"bold\"");
    if (font.upward) {
        add_point(svg, " transform=\"rotate(-90 ", at);
        i4_text_add(svg, ")\"");
    }
    i4_text_add(svg, ">");
    i4_xml_add_text(svg, i4_text_string(&text));
    i4_text_add(svg, "</text>\n");
    svg->failed |= text.failed;
    i4_text_free(&text);
}

double i4_svg_text_width(const char *text, double size)
{
    return 0.62 * size * (double)i4_utf8_width(text, strlen(text));
}

struct i4_pen i4_svg_series_pen(size_t index)
{
    /* All are dark enough for a photocopier. */
    static const char *const colours[] = {"#0068a8", "#c85200", "#00845f", "#a8397f",
                                          "#8a6d00", "#5b48c2", "#333333"};
    static const char *const dashes[] = {NULL,  "9 4",  "2 3",         "11 3 2 3",
                                         "5 3", "18 5", "9 3 2 3 2 3", "2 3 2 8"};
    return (struct i4_pen){colours[index % I4_COUNT(colours)], 2.4,
                           dashes[index % I4_COUNT(dashes)], NULL};
}
