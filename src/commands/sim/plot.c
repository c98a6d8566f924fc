/* Sweeps and collectives as charts. */
#include <math.h>
#include <stdlib.h>

#include "commands/sim/sim.h"
#include "draw/chart.h"

enum { LATENCY, ACCEPTED, PANELS };

/* Each array has room for every point, since each might be a series of its own. */
struct curves {
    struct i4_chart_series *series[PANELS];
    struct i4_chart_point *points[PANELS];
    struct i4_text *names;
    size_t count;
    size_t used;
};

static int compare_loads(const void *a, const void *b)
{
    const struct i4_chart_point *first = a;
    const struct i4_chart_point *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

/* The latency of a saturated run says only how long it ran, so it is left out. */
static void add_point(struct curves *curves, json_t *point)
{
    const double offered = i4_sim_number(point, "offered");
    const bool is_steady = !json_is_true(json_object_get(point, "saturated")) &&
                           !json_is_true(json_object_get(point, "deadlock"));
    if (isnan(offered))
        return;
    curves->points[LATENCY][curves->used] =
        (struct i4_chart_point){offered, is_steady ? i4_sim_number(point, "latency") : NAN,
                                i4_sim_number(point, "latency_ci"), false};
    curves->points[ACCEPTED][curves->used++] = (struct i4_chart_point){
        offered, i4_sim_number(point, "accepted"), i4_sim_number(point, "accepted_ci"), !is_steady};
}

/* Moves the first point's series out of the list. */
static void take_series(struct curves *curves, json_t *points, json_t *settings)
{
    json_t *first = json_incref(json_array_get(points, 0));
    struct i4_text *name = &curves->names[curves->count];
    const size_t start = curves->used;
    for (size_t i = 0; i < json_array_size(points);) {
        if (i4_sim_is_same_series(first, json_array_get(points, i))) {
            add_point(curves, json_array_get(points, i));
            json_array_remove(points, i);
        } else {
            i++;
        }
    }
    i4_text_add(name, i4_sim_string(first, "routing"));
    if (json_array_size(json_object_get(settings, "placements")) > 1)
        i4_text_printf(name, ", %s", i4_sim_string(first, "placement"));
    for (unsigned i = 0; i < PANELS; i++) {
        qsort(curves->points[i] + start, curves->used - start, sizeof *curves->points[i],
              compare_loads);
        curves->series[i][curves->count] = (struct i4_chart_series){
            i4_text_string(name), curves->points[i] + start, curves->used - start,
            .limit = i == LATENCY ? i4_sim_number(first, "bound") : 0};
    }
    curves->count++;
    json_decref(first);
}

/* The latencies near saturation are cut off, so that they do not flatten the rest. */
static void draw_curves(const struct curves *curves, const char *title, struct i4_text *svg)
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
    i4_chart_lines(&(struct i4_line_chart){title, note, panels, PANELS}, svg);
}

void i4_sim_plot_sweep(json_t *answer, struct i4_text *svg)
{
    json_t *settings = json_object_get(answer, "settings");
    json_t *points = json_array();
    json_array_extend(points, json_object_get(answer, "points"));
    json_array_extend(points, json_object_get(answer, "saturation"));
    const size_t room = json_array_size(points) + 1;
    struct curves curves = {.names = calloc(room, sizeof *curves.names)};
    svg->failed |= !curves.names;
    for (unsigned i = 0; i < PANELS; i++) {
        curves.series[i] = calloc(room, sizeof *curves.series[i]);
        curves.points[i] = calloc(room, sizeof *curves.points[i]);
        svg->failed |= !curves.series[i] || !curves.points[i];
    }
    while (!svg->failed && json_array_size(points) > 0)
        take_series(&curves, points, settings);
    struct i4_text title = {0};
    i4_text_printf(&title, "%s, %s traffic", i4_sim_string(settings, "network"),
                   i4_sim_string(settings, "traffic"));
    draw_curves(&curves, i4_text_string(&title), svg);
    svg->failed |= title.failed;
    for (size_t i = 0; i < curves.count; i++) {
        svg->failed |= curves.names[i].failed;
        i4_text_free(&curves.names[i]);
    }
    for (unsigned i = 0; i < PANELS; i++) {
        free(curves.series[i]);
        free(curves.points[i]);
    }
    free(curves.names);
    i4_text_free(&title);
    json_decref(points);
}

void i4_sim_plot_collectives(json_t *answer, struct i4_text *svg)
{
    json_t *settings = json_object_get(answer, "settings");
    json_t *results = json_object_get(answer, "results");
    const size_t rows = json_array_size(results);
    double *values = calloc(2 * rows + 1, sizeof *values);
    const char **labels = calloc(rows + 1, sizeof *labels);
    json_t *names = json_array();
    svg->failed |= !values || !labels;
    struct i4_bar_chart chart = {.labels = labels, .rows = rows, .column_count = 2};
    for (size_t i = 0; values && labels && i < rows; i++) {
        json_t *result = json_array_get(results, i);
        const char *algorithm = i4_sim_string(result, "algorithm");
        json_array_append_new(names, json_sprintf("%s, %s, %s", algorithm,
                                                  i4_sim_string(result, "routing"),
                                                  i4_sim_string(result, "placement")));
        labels[i] = json_string_value(json_array_get(names, i));
        svg->failed |= !labels[i];
        values[i] = i4_sim_number(result, "cycles");
        values[rows + i] = i4_sim_number(result, "global_flits");
        chart.colours +=
            strcmp(algorithm, i4_sim_string(json_array_get(results, 0), "algorithm")) == 0;
    }
    struct i4_text title = {0};
    i4_text_printf(&title, "%s, %s of %.0f flits among %.0f ranks",
                   i4_sim_string(settings, "network"), i4_sim_string(settings, "operation"),
                   i4_sim_number(settings, "flits"), i4_sim_number(settings, "ranks"));
    svg->failed |= title.failed;
    if (!svg->failed) {
        chart.title = title.bytes;
        chart.columns =
            (struct i4_bar_column[]){{"cycles", values}, {"flits on global links", values + rows}};
        i4_chart_bars(&chart, svg);
    }
    i4_text_free(&title);
    json_decref(names);
    free(labels);
    free(values);
}
