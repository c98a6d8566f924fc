/* Sweeps and collectives as SVG. */
#include <math.h>

#include "commands/sim/sim.h"
#include "draw/svg.h"

enum {
    PANEL_WIDTH = 330,
    PANEL_HEIGHT = 250,
    LEFT = 64,
    TOP = 48,
    GAP = 76,
    LEGEND_ROW = 18,
    LEGEND_COLUMNS = 4,
    BAR_ROW = 22,
    PAGE_WIDTH = LEFT + 2 * PANEL_WIDTH + GAP + 24,
};

static const struct i4_pen grid_pen = {.stroke = "#dddddd", .width = 1};
static const struct i4_pen frame_pen = {.stroke = "#444444", .width = 1};
static const struct i4_font title_font = {.size = 14, .anchor = I4_ANCHOR_START, .bold = true};
static const struct i4_font label_font = {.size = 12};
static const struct i4_font start_font = {.size = 12, .anchor = I4_ANCHOR_START};
static const struct i4_font end_font = {.size = 12, .anchor = I4_ANCHOR_END};

/* From 0 to steps × step. */
struct axis {
    double step;
    unsigned steps;
};

struct panel {
    struct i4_text *svg;
    double left;
    struct axis x;
    struct axis y;
    const char *key;      /* of the value drawn */
    const char *interval; /* and of its confidence interval */
    bool shows_saturated; /* the latency of such a run says only how long it ran */
};

static struct axis axis_for(double most)
{
    if (!(most > 1e-12 && most < 1e15))
        most = 1;
    const double power = pow(10, floor(log10(most / 6)));
    const double ratio = most / 6 / power;
    const double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    return (struct axis){step, (unsigned)ceil(most / step - 1e-9)};
}

static double fraction(struct axis axis, double value)
{
    return fmin(1, fmax(0, value / (axis.step * axis.steps)));
}

static struct i4_point place(const struct panel *panel, double x, double y)
{
    return (struct i4_point){panel->left + PANEL_WIDTH * fraction(panel->x, x),
                             TOP + PANEL_HEIGHT * (1 - fraction(panel->y, y))};
}

static void draw_axes(const struct panel *panel, const char *label)
{
    for (unsigned i = 0; i <= panel->x.steps; i++) {
        const struct i4_point at = place(panel, i * panel->x.step, 0);
        i4_svg_line(panel->svg, at, (struct i4_point){at.x, TOP}, grid_pen);
        i4_svg_text(panel->svg, (struct i4_point){at.x, at.y + 13}, label_font, "%g",
                    i * panel->x.step);
    }
    for (unsigned i = 0; i <= panel->y.steps; i++) {
        const struct i4_point at = place(panel, 0, i * panel->y.step);
        i4_svg_line(panel->svg, at, (struct i4_point){at.x + PANEL_WIDTH, at.y}, grid_pen);
        i4_svg_text(panel->svg, (struct i4_point){at.x - 6, at.y}, end_font, "%g",
                    i * panel->y.step);
    }
    i4_svg_rectangle(panel->svg, (struct i4_point){panel->left, TOP}, PANEL_WIDTH, PANEL_HEIGHT,
                     frame_pen);
    i4_svg_text(panel->svg,
                (struct i4_point){panel->left + PANEL_WIDTH / 2.0, TOP + PANEL_HEIGHT + 32},
                label_font, "offered load (flits per terminal per cycle)");
    i4_svg_text(panel->svg, (struct i4_point){panel->left - 48, TOP + PANEL_HEIGHT / 2.0},
                (struct i4_font){.size = 12, .upward = true}, "%s", label);
}

static bool is_steady(json_t *point)
{
    return !json_is_true(json_object_get(point, "saturated")) &&
           !json_is_true(json_object_get(point, "deadlock"));
}

static bool is_drawn(const struct panel *panel, json_t *point)
{
    return !isnan(i4_sim_number(point, panel->key)) && (is_steady(point) || panel->shows_saturated);
}

static struct i4_point place_point(const struct panel *panel, json_t *point)
{
    return place(panel, i4_sim_number(point, "offered"), i4_sim_number(point, panel->key));
}

/* The points of one series that the panel shows, by rising load; the caller releases the list. */
static json_t *list_drawn(const struct panel *panel, json_t *points, json_t *series)
{
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *point = json_array_get(points, i);
        if (!i4_sim_is_same_series(point, series) || !is_drawn(panel, point))
            continue;
        const double offered = i4_sim_number(point, "offered");
        size_t at = json_array_size(list);
        while (at > 0 && i4_sim_number(json_array_get(list, at - 1), "offered") > offered)
            at--;
        if (at == 0 || i4_sim_number(json_array_get(list, at - 1), "offered") < offered)
            json_array_insert(list, at, point);
    }
    return list;
}

static void draw_marker(const struct panel *panel, json_t *point, const char *colour)
{
    const double offered = i4_sim_number(point, "offered");
    const double value = i4_sim_number(point, panel->key);
    const double interval = i4_sim_number(point, panel->interval);
    if (interval > 0)
        i4_svg_line(panel->svg, place(panel, offered, value - interval),
                    place(panel, offered, value + interval),
                    (struct i4_pen){.stroke = colour, .width = 1});
    if (fraction(panel->y, value) < 1 || panel->shows_saturated)
        i4_svg_circle(panel->svg, place_point(panel, point), 2.5,
                      (struct i4_pen){colour, 1, NULL, is_steady(point) ? colour : "#ffffff"});
}

static void draw_series(const struct panel *panel, json_t *points, json_t *series,
                        struct i4_pen pen)
{
    const double bound = i4_sim_number(series, "bound");
    if (fraction(panel->x, bound) < 1 && bound > 0 && !panel->shows_saturated)
        i4_svg_line(panel->svg, place(panel, bound, 0), place(panel, bound, INFINITY),
                    (struct i4_pen){pen.stroke, 1, "1 3", NULL});
    json_t *drawn = list_drawn(panel, points, series);
    for (size_t i = 0; i < json_array_size(drawn); i++) {
        json_t *point = json_array_get(drawn, i);
        json_t *next = json_array_get(drawn, i + 1);
        if (next &&
            (panel->shows_saturated || fraction(panel->y, i4_sim_number(point, panel->key)) < 1))
            i4_svg_line(panel->svg, place_point(panel, point), place_point(panel, next), pen);
        draw_marker(panel, point, pen.stroke);
    }
    json_decref(drawn);
}

static void draw_legend_item(struct i4_text *svg, json_t *series, size_t index, bool with_placement)
{
    const size_t row = index / LEGEND_COLUMNS;
    const struct i4_point at = {LEFT + 188.0 * (double)(index % LEGEND_COLUMNS),
                                TOP + PANEL_HEIGHT + 60 + LEGEND_ROW * (double)row};
    i4_svg_line(svg, at, (struct i4_point){at.x + 28, at.y}, i4_svg_series_pen(index));
    i4_svg_text(svg, (struct i4_point){at.x + 34, at.y}, start_font, "%s%s%s",
                i4_sim_string(series, "routing"), with_placement ? ", " : "",
                with_placement ? i4_sim_string(series, "placement") : "");
}

/* The first point of each series; the caller releases the list. */
static json_t *list_series(json_t *points)
{
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(points); i++) {
        size_t known = 0;
        while (known < json_array_size(list) &&
               !i4_sim_is_same_series(json_array_get(list, known), json_array_get(points, i)))
            known++;
        if (known == json_array_size(list))
            json_array_append(list, json_array_get(points, i));
    }
    return list;
}

/* The latencies near saturation are cut off, so that they do not flatten the rest. */
static void scale_panels(json_t *points, struct panel *latency, struct panel *accepted)
{
    double loads = 0;
    double most_accepted = 0;
    double slowest = 0;
    double fastest = INFINITY;
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *point = json_array_get(points, i);
        loads = fmax(loads, i4_sim_number(point, "offered"));
        most_accepted = fmax(most_accepted, i4_sim_number(point, "accepted"));
        if (is_drawn(latency, point)) {
            slowest = fmax(slowest, i4_sim_number(point, "latency"));
            fastest = fmin(fastest, i4_sim_number(point, "latency"));
        }
    }
    latency->x = accepted->x = axis_for(loads);
    latency->y = axis_for(fmin(1.05 * slowest, 10 * fastest));
    accepted->y = axis_for(most_accepted);
}

void i4_sim_plot_sweep(json_t *answer, struct i4_text *svg)
{
    json_t *settings = json_object_get(answer, "settings");
    json_t *points = json_array();
    json_array_extend(points, json_object_get(answer, "points"));
    json_array_extend(points, json_object_get(answer, "saturation"));
    json_t *series = list_series(points);
    struct panel latency = {svg, LEFT, .key = "latency", .interval = "latency_ci"};
    struct panel accepted = {svg, LEFT + PANEL_WIDTH + GAP, .key = "accepted",
                             .interval = "accepted_ci", .shows_saturated = true};
    scale_panels(points, &latency, &accepted);
    const size_t rows = (json_array_size(series) + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS;
    const double height = TOP + PANEL_HEIGHT + 80 + LEGEND_ROW * (double)rows;
    i4_svg_begin(svg, (struct i4_point){0, 0}, PAGE_WIDTH, height, "Latency and accepted load");
    i4_svg_text(svg, (struct i4_point){LEFT, 22}, title_font, "%s, %s traffic",
                i4_sim_string(settings, "network"), i4_sim_string(settings, "traffic"));
    draw_axes(&latency, "mean latency (cycles)");
    draw_axes(&accepted, "accepted load");
    for (size_t i = 0; i < json_array_size(series); i++) {
        draw_series(&latency, points, json_array_get(series, i), i4_svg_series_pen(i));
        draw_series(&accepted, points, json_array_get(series, i), i4_svg_series_pen(i));
        draw_legend_item(svg, json_array_get(series, i), i,
                         json_array_size(json_object_get(settings, "placements")) > 1);
    }
    i4_svg_text(svg, (struct i4_point){LEFT, height - 16},
                (struct i4_font){.size = 11, .anchor = I4_ANCHOR_START, .colour = "#555555"},
                "Dotted verticals: channel-load bounds. Bars: 95%% confidence. Hollow points: "
                "saturated or deadlocked.");
    i4_svg_end(svg);
    json_decref(series);
    json_decref(points);
}

static void draw_bar(struct i4_text *svg, struct i4_point start, json_t *results, size_t row,
                     const char *key, size_t colour)
{
    double most = 1;
    for (size_t i = 0; i < json_array_size(results); i++)
        most = fmax(most, i4_sim_number(json_array_get(results, i), key));
    const double value = i4_sim_number(json_array_get(results, row), key);
    const double width = 220 * value / most;
    i4_svg_rectangle(svg, (struct i4_point){start.x, start.y - 7}, width, 14,
                     (struct i4_pen){.fill = i4_svg_series_pen(colour).stroke});
    i4_svg_text(svg, (struct i4_point){start.x + width + 5, start.y}, start_font, "%.0f", value);
}

void i4_sim_plot_collectives(json_t *answer, struct i4_text *svg)
{
    enum { CYCLES_AT = 236, FLITS_AT = 530, FIRST_ROW = 72 };
    json_t *settings = json_object_get(answer, "settings");
    json_t *results = json_object_get(answer, "results");
    json_t *series = list_series(results);
    i4_svg_begin(svg, (struct i4_point){0, 0}, PAGE_WIDTH,
                 FIRST_ROW + BAR_ROW * (double)json_array_size(results), "Collectives compared");
    i4_svg_text(svg, (struct i4_point){16, 22}, title_font, "%s, %s of %.0f flits among %.0f ranks",
                i4_sim_string(settings, "network"), i4_sim_string(settings, "operation"),
                i4_sim_number(settings, "flits"), i4_sim_number(settings, "ranks"));
    i4_svg_text(svg, (struct i4_point){CYCLES_AT, 50}, start_font, "cycles");
    i4_svg_text(svg, (struct i4_point){FLITS_AT, 50}, start_font, "flits on global links");
    for (size_t i = 0, colour = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        const double y = FIRST_ROW + BAR_ROW * (double)i;
        i4_svg_text(svg, (struct i4_point){CYCLES_AT - 8, y}, end_font, "%s, %s, %s",
                    i4_sim_string(result, "algorithm"), i4_sim_string(result, "routing"),
                    i4_sim_string(result, "placement"));
        draw_bar(svg, (struct i4_point){CYCLES_AT, y}, results, i, "cycles", colour);
        draw_bar(svg, (struct i4_point){FLITS_AT, y}, results, i, "global_flits", colour);
        colour = colour + 1 < json_array_size(series) ? colour + 1 : 0;
    }
    i4_svg_end(svg);
    json_decref(series);
}
