/* Line charts and bar charts as SVG. The caller gives numbers and labels; the scales, the ticks,
 * the colours and the legend are chosen here. Labels may be any text. Like draw/svg.h, these add to
 * an i4_text, so the caller checks for lost memory once. */
#ifndef I4_DRAW_CHART_H
#define I4_DRAW_CHART_H

#include "base/text.h"

enum i4_chart_scale { I4_SCALE_LINEAR, I4_SCALE_LOG2, I4_SCALE_LOG10 };

/* A linear axis starts at 0. */
struct i4_chart_axis {
    const char *label;
    enum i4_chart_scale scale;
    double max; /* lines are cut off there; 0 shows all the data */
};

/* A point that its axes cannot show (NaN, or 0 on a logarithmic axis) is left out. */
struct i4_chart_point {
    double x;
    double y;
    double error; /* half the height of its error bar, or 0 */
    bool is_hollow;
};

enum i4_chart_style {
    I4_CHART_MARKERS, /* a line with a marker at each point */
    I4_CHART_LINE,
    I4_CHART_IDEAL, /* a grey dashed line for comparison, such as the ideal speed-up */
};

struct i4_chart_series {
    const char *name;                    /* for the legend, or NULL */
    const struct i4_chart_point *points; /* joined in this order */
    size_t count;
    enum i4_chart_style style;
    double limit; /* if above 0, a dotted vertical line at this x */
};

struct i4_chart_panel {
    struct i4_chart_axis x;
    struct i4_chart_axis y;
    const struct i4_chart_series *series;
    size_t series_count;
};

/* Panels stand side by side. The nth series of each has the same colour, and the legend shows the
 * names in the first panel. */
struct i4_line_chart {
    const char *title;
    const char *note; /* a line at the bottom, or NULL */
    const struct i4_chart_panel *panels;
    size_t panel_count;
};

void i4_chart_lines(const struct i4_line_chart *chart, struct i4_text *svg);

/* A column of horizontal bars, one for each row. */
struct i4_bar_column {
    const char *heading;
    const double *values;
};

struct i4_bar_chart {
    const char *title;
    const char *const *labels; /* of the rows */
    size_t rows;
    const struct i4_bar_column *columns;
    size_t column_count;
    size_t colours; /* the rows take this many colours in turn; 0 means one */
};

void i4_chart_bars(const struct i4_bar_chart *chart, struct i4_text *svg);

#endif
