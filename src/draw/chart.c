#include "draw/chart.h"

#include <math.h>

#include "base/number.h"
#include "draw/svg.h"

enum {
    PANEL_WIDTH = 330,
    SINGLE_PANEL_WIDTH = 480,
    PANEL_HEIGHT = 250,
    LEFT = 72,
    TOP = 48,
    GAP = 84,
    MARGIN = 24,
    LEGEND_TOP = TOP + PANEL_HEIGHT + 60,
    LEGEND_ROW = 18,
    LEGEND_SAMPLE = 28,
    BAR_WIDTH = 220,
    BAR_COLUMN = BAR_WIDTH + 84,
    BAR_ROW = 22,
    FIRST_BAR = 72,
    LINEAR_STEPS = 6,
    MAX_LOG_STEPS = 8,
};

static const struct i4_pen grid_pen = {.stroke = "#dddddd", .width = 1};
static const struct i4_pen frame_pen = {.stroke = "#444444", .width = 1};
static const struct i4_pen ideal_pen = {.stroke = "#777777", .width = 1.4, .dashes = "6 4"};
static const struct i4_font title_font = {.size = 14, .anchor = I4_ANCHOR_START, .bold = true};
static const struct i4_font note_font = {
    .size = 11, .anchor = I4_ANCHOR_START, .colour = "#555555"};
static const struct i4_font label_font = {.size = 12};
static const struct i4_font start_font = {.size = 12, .anchor = I4_ANCHOR_START};
static const struct i4_font end_font = {.size = 12, .anchor = I4_ANCHOR_END};

static double text_width(const char *text, struct i4_font font)
{
    return text ? i4_svg_text_width(text, font.size) : 0;
}

static void draw_number(struct i4_text *svg, struct i4_point at, struct i4_font font, double value)
{
    if (value == floor(value) && fabs(value) < 1e8)
        i4_svg_text(svg, at, font, "%.0f", value);
    else
        i4_svg_text(svg, at, font, "%.5g", value);
}

/* ---- Axes ---- */

/* Tick i is at first + i × step, which on a logarithmic axis is an exponent. */
struct ticks {
    enum i4_chart_scale scale;
    double first;
    double step;
    unsigned steps;
};

struct range {
    double min;
    double max;
};

struct frame {
    struct i4_text *svg;
    double left;
    double width;
    struct ticks x;
    struct ticks y;
};

static double to_scale(enum i4_chart_scale scale, double value)
{
    return scale == I4_SCALE_LOG2 ? log2(value) : scale == I4_SCALE_LOG10 ? log10(value) : value;
}

static double tick_value(struct ticks ticks, unsigned index)
{
    const double value = ticks.first + index * ticks.step;
    return ticks.scale == I4_SCALE_LINEAR ? value
                                          : pow(ticks.scale == I4_SCALE_LOG2 ? 2 : 10, value);
}

static struct ticks choose_ticks(struct i4_chart_axis axis, struct range data)
{
    double max = axis.max > 0 ? axis.max : data.max;
    if (!(max > 1e-100 && max < 1e100))
        max = 1;
    if (axis.scale == I4_SCALE_LINEAR) {
        const double power = pow(10, floor(log10(max / LINEAR_STEPS)));
        const double ratio = max / LINEAR_STEPS / power;
        const double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
        return (struct ticks){axis.scale, 0, step, (unsigned)ceil(max / step - 1e-9)};
    }
    const double first = floor(to_scale(axis.scale, fmin(data.min, max)) + 1e-9);
    const double span = fmax(1, ceil(to_scale(axis.scale, max) - 1e-9) - first);
    const double step = ceil(span / MAX_LOG_STEPS);
    return (struct ticks){axis.scale, first, step, (unsigned)ceil(span / step)};
}

static bool is_shown(const struct i4_chart_panel *panel, struct i4_chart_point point)
{
    return isfinite(to_scale(panel->x.scale, point.x)) &&
           isfinite(to_scale(panel->y.scale, point.y));
}

static void fit_frame(struct frame *frame, const struct i4_chart_panel *panel)
{
    struct range x = {INFINITY, 0};
    struct range y = {INFINITY, 0};
    for (size_t i = 0; i < panel->series_count; i++) {
        for (size_t j = 0; j < panel->series[i].count; j++) {
            const struct i4_chart_point point = panel->series[i].points[j];
            if (!is_shown(panel, point))
                continue;
            x = (struct range){fmin(x.min, point.x), fmax(x.max, point.x)};
            y = (struct range){fmin(y.min, point.y), fmax(y.max, point.y)};
        }
    }
    frame->x = choose_ticks(panel->x, x);
    frame->y = choose_ticks(panel->y, y);
}

/* 0 at the start of the axis and 1 at its end. */
static double fraction(struct ticks ticks, double value)
{
    return (to_scale(ticks.scale, value) - ticks.first) / (ticks.step * ticks.steps);
}

static struct i4_point at_fractions(const struct frame *frame, double x, double y)
{
    return (struct i4_point){frame->left + frame->width * fmin(1, fmax(0, x)),
                             TOP + PANEL_HEIGHT * (1 - fmin(1, fmax(0, y)))};
}

static struct i4_point place(const struct frame *frame, double x, double y)
{
    return at_fractions(frame, fraction(frame->x, x), fraction(frame->y, y));
}

static void draw_axes(const struct frame *frame, const struct i4_chart_panel *panel)
{
    struct i4_text *svg = frame->svg;
    for (unsigned i = 0; i <= frame->x.steps; i++) {
        const struct i4_point at = at_fractions(frame, (double)i / frame->x.steps, 0);
        i4_svg_line(svg, at, (struct i4_point){at.x, TOP}, grid_pen);
        draw_number(svg, (struct i4_point){at.x, at.y + 13}, label_font, tick_value(frame->x, i));
    }
    for (unsigned i = 0; i <= frame->y.steps; i++) {
        const struct i4_point at = at_fractions(frame, 0, (double)i / frame->y.steps);
        i4_svg_line(svg, at, (struct i4_point){at.x + frame->width, at.y}, grid_pen);
        draw_number(svg, (struct i4_point){at.x - 6, at.y}, end_font, tick_value(frame->y, i));
    }
    i4_svg_rectangle(svg, (struct i4_point){frame->left, TOP}, frame->width, PANEL_HEIGHT,
                     frame_pen);
    i4_svg_text(svg, (struct i4_point){frame->left + frame->width / 2, TOP + PANEL_HEIGHT + 32},
                label_font, "%s", panel->x.label);
    i4_svg_text(svg, (struct i4_point){frame->left - 60, TOP + PANEL_HEIGHT / 2.0},
                (struct i4_font){.size = 12, .upward = true}, "%s", panel->y.label);
}

/* ---- Lines ---- */

static struct i4_pen series_pen(const struct i4_chart_panel *panel, size_t index)
{
    size_t colour = 0;
    for (size_t i = 0; i < index; i++)
        colour += panel->series[i].style != I4_CHART_IDEAL;
    return panel->series[index].style == I4_CHART_IDEAL ? ideal_pen : i4_svg_series_pen(colour);
}

/* A segment that passes the top of the frame ends where it crosses. */
static void draw_segment(const struct frame *frame, struct i4_chart_point from,
                         struct i4_chart_point to, struct i4_pen pen)
{
    const struct i4_chart_point ends[] = {from.y <= to.y ? from : to, from.y <= to.y ? to : from};
    const double x[] = {fraction(frame->x, ends[0].x), fraction(frame->x, ends[1].x)};
    const double y[] = {fraction(frame->y, ends[0].y), fraction(frame->y, ends[1].y)};
    if (y[0] > 1 + 1e-9)
        return;
    const double share = y[1] > 1 + 1e-9 ? (1 - y[0]) / (y[1] - y[0]) : 1;
    i4_svg_line(frame->svg, at_fractions(frame, x[0], y[0]),
                at_fractions(frame, x[0] + share * (x[1] - x[0]), y[1]), pen);
}

static void draw_marker(const struct frame *frame, struct i4_chart_point point, const char *colour)
{
    if (fraction(frame->y, point.y) > 1 + 1e-9)
        return;
    if (point.error > 0)
        i4_svg_line(frame->svg, place(frame, point.x, point.y - point.error),
                    place(frame, point.x, point.y + point.error),
                    (struct i4_pen){.stroke = colour, .width = 1});
    i4_svg_circle(frame->svg, place(frame, point.x, point.y), 2.5,
                  (struct i4_pen){colour, 1, NULL, point.is_hollow ? "#ffffff" : colour});
}

static void draw_series(const struct frame *frame, const struct i4_chart_panel *panel, size_t index)
{
    const struct i4_chart_series *series = &panel->series[index];
    const struct i4_pen pen = series_pen(panel, index);
    const double limit = fraction(frame->x, series->limit);
    if (series->limit > 0 && limit < 1)
        i4_svg_line(frame->svg, at_fractions(frame, limit, 0), at_fractions(frame, limit, 1),
                    (struct i4_pen){pen.stroke, 1, "1 3", NULL});
    const struct i4_chart_point *previous = NULL;
    for (size_t i = 0; i < series->count; i++) {
        if (!is_shown(panel, series->points[i]))
            continue;
        if (previous)
            draw_segment(frame, *previous, series->points[i], pen);
        previous = &series->points[i];
    }
    for (size_t i = 0; series->style == I4_CHART_MARKERS && i < series->count; i++)
        if (is_shown(panel, series->points[i]))
            draw_marker(frame, series->points[i], pen.stroke);
}

struct legend {
    double item_width;
    size_t columns;
    size_t rows;
};

static struct legend lay_out_legend(const struct i4_chart_panel *panel, double width)
{
    size_t names = 0;
    double longest = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        names += panel->series[i].name != NULL;
        longest = fmax(longest, text_width(panel->series[i].name, start_font));
    }
    const double item_width = LEGEND_SAMPLE + longest + MARGIN;
    const size_t columns = (size_t)fmax(1, width / item_width);
    return (struct legend){item_width, columns, (names + columns - 1) / columns};
}

static void draw_legend(struct i4_text *svg, const struct i4_chart_panel *panel,
                        struct legend legend)
{
    for (size_t i = 0, item = 0; i < panel->series_count; i++) {
        if (!panel->series[i].name)
            continue;
        const size_t row = item / legend.columns;
        const struct i4_point at = {LEFT + legend.item_width * (double)(item++ % legend.columns),
                                    LEGEND_TOP + LEGEND_ROW * (double)row};
        i4_svg_line(svg, at, (struct i4_point){at.x + LEGEND_SAMPLE, at.y}, series_pen(panel, i));
        i4_svg_text(svg, (struct i4_point){at.x + LEGEND_SAMPLE + 6, at.y}, start_font, "%s",
                    panel->series[i].name);
    }
}

void i4_chart_lines(const struct i4_line_chart *chart, struct i4_text *svg)
{
    const double panel_width = chart->panel_count == 1 ? SINGLE_PANEL_WIDTH : PANEL_WIDTH;
    const double width =
        fmax((panel_width + GAP) * (double)chart->panel_count - GAP,
             fmax(text_width(chart->title, title_font), text_width(chart->note, note_font)));
    const struct legend legend = lay_out_legend(chart->panels, width);
    const double height = LEGEND_TOP + LEGEND_ROW * (double)legend.rows + (chart->note ? 20 : 0);
    i4_svg_begin(svg, (struct i4_point){0, 0}, LEFT + fmax(width, legend.item_width) + MARGIN,
                 height, chart->title);
    i4_svg_text(svg, (struct i4_point){LEFT, 22}, title_font, "%s", chart->title);
    for (size_t i = 0; i < chart->panel_count; i++) {
        const struct i4_chart_panel *panel = &chart->panels[i];
        struct frame frame = {svg, LEFT + (panel_width + GAP) * (double)i, .width = panel_width};
        fit_frame(&frame, panel);
        draw_axes(&frame, panel);
        for (size_t j = 0; j < panel->series_count; j++)
            draw_series(&frame, panel, j);
    }
    draw_legend(svg, chart->panels, legend);
    if (chart->note)
        i4_svg_text(svg, (struct i4_point){LEFT, height - 16}, note_font, "%s", chart->note);
    i4_svg_end(svg);
}

/* ---- Bars ---- */

static void draw_column(struct i4_text *svg, const struct i4_bar_chart *chart,
                        const struct i4_bar_column *column, double left)
{
    double max = 0;
    for (size_t i = 0; i < chart->rows; i++)
        max = fmax(max, column->values[i]);
    i4_svg_text(svg, (struct i4_point){left, FIRST_BAR - BAR_ROW}, start_font, "%s",
                column->heading);
    for (size_t i = 0; i < chart->rows; i++) {
        const double y = FIRST_BAR + BAR_ROW * (double)i;
        const double width = fmax(0, BAR_WIDTH * column->values[i] / max);
        const struct i4_pen pen = i4_svg_series_pen(i % I4_MAX(chart->colours, 1));
        i4_svg_rectangle(svg, (struct i4_point){left, y - 7}, width, 14,
                         (struct i4_pen){.fill = pen.stroke});
        if (!isnan(column->values[i]))
            draw_number(svg, (struct i4_point){left + width + 5, y}, start_font, column->values[i]);
    }
}

void i4_chart_bars(const struct i4_bar_chart *chart, struct i4_text *svg)
{
    double left = 0;
    for (size_t i = 0; i < chart->rows; i++)
        left = fmax(left, MARGIN + text_width(chart->labels[i], end_font));
    const double width = fmax(left + BAR_COLUMN * (double)chart->column_count,
                              2 * MARGIN + text_width(chart->title, title_font));
    i4_svg_begin(svg, (struct i4_point){0, 0}, width, FIRST_BAR + BAR_ROW * (double)chart->rows,
                 chart->title);
    i4_svg_text(svg, (struct i4_point){16, 22}, title_font, "%s", chart->title);
    for (size_t i = 0; i < chart->rows; i++)
        i4_svg_text(svg, (struct i4_point){left - 8, FIRST_BAR + BAR_ROW * (double)i}, end_font,
                    "%s", chart->labels[i]);
    for (size_t i = 0; i < chart->column_count; i++)
        draw_column(svg, chart, &chart->columns[i], left + BAR_COLUMN * (double)i);
    i4_svg_end(svg);
}
