/* Sweeps and collectives as charts. */
#include <math.h>
#include <stdlib.h>

#include "commands/sim/sim.h"
#include "draw/chart.h"

/* A chart's data lives in one arena. Running out of memory marks the picture as failed. */
struct drawing {
    const json_t *answer;
    const json_t *settings;
    struct i4_text *svg;
    struct i4_arena arena;
};

static void *allocate(struct drawing *drawing, size_t count, size_t size)
{
    void *items = i4_arena_alloc(&drawing->arena, (count + 1) * size);
    drawing->svg->failed |= !items;
    return items;
}

/* Frees the text, and gives a copy. */
static const char *keep(struct drawing *drawing, struct i4_text *text)
{
    const char *copy = i4_arena_copy(&drawing->arena, i4_text_string(text), text->length);
    drawing->svg->failed |= !copy || text->failed;
    i4_text_free(text);
    return copy ? copy : "";
}

static void draw(const json_t *answer, struct i4_text *svg, void (*add)(struct drawing *))
{
    struct drawing drawing = {answer, json_object_get(answer, "settings"), .svg = svg};
    add(&drawing);
    i4_arena_free(&drawing.arena);
}

static int compare_x(const void *a, const void *b)
{
    const struct i4_chart_point *first = a;
    const struct i4_chart_point *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

/* ---- Sweeps ---- */

static size_t count_runs(const json_t *answer)
{
    return json_array_size(json_object_get(answer, "points")) +
           json_array_size(json_object_get(answer, "saturation"));
}

static const json_t *run_at(const json_t *answer, size_t index)
{
    const json_t *points = json_object_get(answer, "points");
    return index < json_array_size(points) ? json_array_get(points, index)
                                           : json_array_get(json_object_get(answer, "saturation"),
                                                            index - json_array_size(points));
}

static const char *sweep_title(struct drawing *drawing)
{
    struct i4_text title = {0};
    if (!json_object_get(drawing->settings, "networks"))
        i4_text_printf(&title, "%s, ", i4_json_string_of(drawing->settings, "network"));
    i4_text_printf(&title, "%s traffic", i4_json_string_of(drawing->settings, "traffic"));
    return keep(drawing, &title);
}

enum { LATENCY, ACCEPTED, PANELS };

struct curves {
    struct i4_chart_series *series[PANELS];
    struct i4_chart_point *points[PANELS];
    bool *is_taken; /* by run */
    size_t count;
    size_t used;
};

/* The latency of a saturated run says only how long it ran, so it is left out. */
static void add_point(struct curves *curves, const json_t *point)
{
    const double offered = i4_sim_number(point, "offered");
    const bool is_steady = !i4_sim_flag(point, "saturated") && !i4_sim_flag(point, "deadlock");
    if (isnan(offered))
        return;
    curves->points[LATENCY][curves->used] =
        (struct i4_chart_point){offered, is_steady ? i4_sim_number(point, "latency") : NAN,
                                i4_sim_number(point, "latency_ci"), false};
    curves->points[ACCEPTED][curves->used++] = (struct i4_chart_point){
        offered, i4_sim_number(point, "accepted"), i4_sim_number(point, "accepted_ci"), !is_steady};
}

static void take_series(struct drawing *drawing, struct curves *curves, size_t from)
{
    const json_t *first = run_at(drawing->answer, from);
    const size_t start = curves->used;
    for (size_t i = from, runs = count_runs(drawing->answer); i < runs; i++) {
        if (!curves->is_taken[i] && i4_sim_is_same_series(first, run_at(drawing->answer, i))) {
            curves->is_taken[i] = true;
            add_point(curves, run_at(drawing->answer, i));
        }
    }
    struct i4_text text = {0};
    i4_sim_add_series_name(drawing->answer, first, &text);
    const char *name = keep(drawing, &text);
    for (unsigned i = 0; i < PANELS; i++) {
        struct i4_chart_point *points = curves->points[i] + start;
        qsort(points, curves->used - start, sizeof *points, compare_x);
        curves->series[i][curves->count] =
            (struct i4_chart_series){name, points, curves->used - start,
                                     .limit = i == LATENCY ? i4_sim_number(first, "bound") : 0};
    }
    curves->count++;
}

/* The latencies near saturation are cut off, so that they do not flatten the rest. */
static void draw_curves(struct drawing *drawing, const struct curves *curves)
{
    struct i4_chart_axis load = {.label = "offered load (flits per terminal per cycle)"};
    double slowest = 0;
    double fastest = INFINITY;
    for (size_t i = 0; i < curves->used; i++) {
        load.max = fmax(load.max, curves->points[LATENCY][i].x);
        slowest = fmax(slowest, curves->points[LATENCY][i].y);
        fastest = fmin(fastest, curves->points[LATENCY][i].y);
    }
    const struct i4_chart_axis latency = {"mean latency (cycles)",
                                          .max = fmin(1.05 * slowest, 10 * fastest)};
    const struct i4_chart_panel panels[PANELS] = {
        {load, latency, curves->series[LATENCY], curves->count},
        {load, {.label = "accepted load"}, curves->series[ACCEPTED], curves->count},
    };
    const char *note = "Dotted verticals: channel-load bounds. Bars: 95% confidence. Hollow "
                       "points: saturated or deadlocked.";
    i4_chart_lines(&(struct i4_line_chart){sweep_title(drawing), note, panels, PANELS},
                   drawing->svg);
}

static void add_sweep(struct drawing *drawing)
{
    const size_t runs = count_runs(drawing->answer);
    struct curves curves = {.is_taken = allocate(drawing, runs, sizeof(bool))};
    for (unsigned i = 0; i < PANELS; i++) {
        curves.series[i] = allocate(drawing, runs, sizeof *curves.series[i]);
        curves.points[i] = allocate(drawing, runs, sizeof *curves.points[i]);
    }
    for (size_t i = 0; i < runs && !drawing->svg->failed; i++)
        if (!curves.is_taken[i])
            take_series(drawing, &curves, i);
    draw_curves(drawing, &curves);
}

void i4_sim_plot_sweep(const json_t *answer, struct i4_text *svg)
{
    draw(answer, svg, add_sweep);
}

/* ---- Histograms ---- */

enum packets { MINIMAL = 1, DETOURED = 2, ALL_PACKETS = MINIMAL | DETOURED };

/* The outline of the bars. Their height is for one cycle, so that runs with wider bins compare. */
static struct i4_chart_series outline(struct drawing *drawing, const json_t *point,
                                      enum packets packets)
{
    const json_t *histogram = json_object_get(point, "histogram");
    const json_t *minimal = json_object_get(histogram, "minimal");
    const json_t *detoured = json_object_get(histogram, "detoured");
    const size_t bins = json_array_size(minimal);
    const double width = i4_sim_number(histogram, "width");
    struct i4_chart_point *corners = allocate(drawing, 2 * bins + 1, sizeof *corners);
    for (size_t i = 0; corners && i < bins; i++) {
        const double count =
            (packets & MINIMAL ? json_number_value(json_array_get(minimal, i)) : 0) +
            (packets & DETOURED ? json_number_value(json_array_get(detoured, i)) : 0);
        corners[2 * i + 1].y = corners[2 * i + 2].y =
            100 * count / i4_sim_number(point, "packets") / width;
        corners[2 * i + 2].x = corners[2 * i + 3].x = (double)(i + 1) * width;
    }
    struct i4_text name = {0};
    i4_sim_add_series_name(drawing->answer, point, &name);
    i4_text_printf(&name, ", load %.3g%s", i4_sim_number(point, "offered"),
                   packets == ALL_PACKETS ? ""
                   : packets == MINIMAL   ? ": minimal packets"
                                          : ": detoured packets");
    return (struct i4_chart_series){keep(drawing, &name), corners, corners ? 2 * bins + 2 : 0,
                                    .style = I4_CHART_LINE};
}

static void add_histograms(struct drawing *drawing)
{
    const size_t runs = count_runs(drawing->answer);
    struct i4_chart_series *series = allocate(drawing, 2 * runs, sizeof *series);
    size_t count = 0;
    for (size_t i = 0; series && i < runs; i++) {
        const json_t *point = run_at(drawing->answer, i);
        const double detoured = i4_sim_number(point, "detoured");
        const bool is_mixed = detoured > 0 && detoured < 1;
        series[count++] = outline(drawing, point, is_mixed ? MINIMAL : ALL_PACKETS);
        if (is_mixed)
            series[count++] = outline(drawing, point, DETOURED);
    }
    const struct i4_chart_panel panel = {{.label = "latency (cycles)"},
                                         {.label = "% of packets, per cycle of latency"},
                                         series,
                                         count};
    const char *note = "The last bar also holds the slowest 0.1% of the packets.";
    i4_chart_lines(&(struct i4_line_chart){sweep_title(drawing), note, &panel, 1}, drawing->svg);
}

void i4_sim_plot_histograms(const json_t *answer, struct i4_text *svg)
{
    draw(answer, svg, add_histograms);
}

/* ---- Collectives ---- */

static const char *result_name(struct drawing *drawing, const json_t *result)
{
    struct i4_text name = {0};
    i4_text_printf(&name, "%s, %s, %s", i4_json_string_of(result, "algorithm"),
                   i4_json_string_of(result, "routing"), i4_json_string_of(result, "placement"));
    return keep(drawing, &name);
}

static const char *collective_title(struct drawing *drawing, bool with_size)
{
    struct i4_text title = {0};
    i4_text_printf(&title, "%s, %s", i4_json_string_of(drawing->settings, "network"),
                   i4_json_string_of(drawing->settings, "operation"));
    if (with_size)
        i4_text_printf(&title, " of %.0f flits", i4_sim_number(drawing->settings, "flits"));
    i4_text_printf(&title, " among %.0f ranks", i4_sim_number(drawing->settings, "ranks"));
    return keep(drawing, &title);
}

static bool has_same(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static void add_bars(struct drawing *drawing)
{
    const json_t *results = json_object_get(drawing->answer, "results");
    const size_t rows = json_array_size(results);
    double *cycles = allocate(drawing, rows, sizeof *cycles);
    double *flits = allocate(drawing, rows, sizeof *flits);
    const char **labels = allocate(drawing, rows, sizeof *labels);
    if (!cycles || !flits || !labels)
        return;
    const struct i4_bar_column columns[] = {{"cycles", cycles}, {"flits on global links", flits}};
    struct i4_bar_chart chart = {collective_title(drawing, true), labels, rows, columns, 1, 0};
    for (size_t i = 0; i < rows; i++) {
        const json_t *result = json_array_get(results, i);
        labels[i] = result_name(drawing, result);
        cycles[i] = i4_sim_number(result, "cycles");
        flits[i] = i4_sim_number(result, "global_flits");
        chart.column_count = flits[i] > 0 ? 2 : chart.column_count;
        chart.colours += has_same(result, json_array_get(results, 0), "algorithm");
    }
    i4_chart_bars(&chart, drawing->svg);
}

/* The results come size by size, each with the same series in the same order. */
static void add_sizes(struct drawing *drawing)
{
    const json_t *results = json_object_get(drawing->answer, "results");
    const json_t *first = json_array_get(results, 0);
    const size_t rows = json_array_size(results);
    size_t count = 1;
    while (count < rows && !(has_same(first, json_array_get(results, count), "algorithm") &&
                             i4_sim_is_same_series(first, json_array_get(results, count))))
        count++;
    struct i4_chart_series *series = allocate(drawing, count, sizeof *series);
    struct i4_chart_point *points = allocate(drawing, rows, sizeof *points);
    if (!series || !points)
        return;
    for (size_t i = 0; i < count; i++) {
        series[i].name = result_name(drawing, json_array_get(results, i));
        series[i].points = points;
        for (size_t row = i; row < rows; row += count)
            points[series[i].count++] = (struct i4_chart_point){
                .x = i4_sim_number(json_array_get(results, row), "block_flits"),
                .y = i4_sim_number(json_array_get(results, row), "cycles")};
        qsort(points, series[i].count, sizeof *points, compare_x);
        points += series[i].count;
    }
    const struct i4_chart_panel panel = {{"flits in a block", .scale = I4_SCALE_LOG2},
                                         {"cycles", .scale = I4_SCALE_LOG10},
                                         series,
                                         count};
    i4_chart_lines(&(struct i4_line_chart){collective_title(drawing, false), NULL, &panel, 1},
                   drawing->svg);
}

void i4_sim_plot_collectives(const json_t *answer, struct i4_text *svg)
{
    const json_t *sizes = json_object_get(json_object_get(answer, "settings"), "sizes");
    draw(answer, svg, json_array_size(sizes) > 1 ? add_sizes : add_bars);
}
