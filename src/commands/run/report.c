/* The runs of a sweep, or of several networks, as a table, as CSV and as a chart. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/csv.h"
#include "commands/run/run.h"
#include "draw/chart.h"

static const json_t *stats_of(const json_t *run)
{
    return json_object_get(run, "stats");
}

static uint64_t pes_of(const json_t *run)
{
    return i4_json_count_of(json_object_get(run, "machine"), "pes");
}

/* NaN if it is null or missing. */
static double number_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value) ? i4_json_float_of(object, key) : NAN;
}

/* Adds a number or a string as it is, and nothing for null. */
static void add_plain(struct i4_text *out, json_t *value)
{
    if (json_is_string(value))
        i4_text_add(out, json_string_value(value));
    else if (json_is_number(value))
        i4_json_format(value, out);
}

/* The run that a sweep's speed-ups are measured against. */
static const json_t *base_of(const json_t *answer, bool *is_baseline)
{
    const json_t *runs = json_object_get(answer, "runs");
    const json_t *base = json_object_get(answer, "baseline");
    *is_baseline = true;
    for (size_t i = 0; !base && i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        base = json_object_get(run, "baseline");
        if (!base && strcmp(i4_json_string_of(run, "status"), "halted") == 0) {
            *is_baseline = false;
            return run;
        }
    }
    return base;
}

static void describe_base(const json_t *answer, struct i4_text *out)
{
    bool is_baseline = false;
    const json_t *base = base_of(answer, &is_baseline);
    const uint64_t pes = pes_of(base);
    i4_text_printf(out, "Speed-up is measured against the %s, on %" PRIu64 " PE%s.",
                   is_baseline ? "baseline" : "first run", pes, i4_plural(pes));
    if (pes > 1)
        i4_text_add(out, " Efficiency is relative to it.");
}

/* ---- text ---- */

static void show_speedup(struct i4_request *request, const json_t *run)
{
    if (isnan(number_of(run, "speedup_measured")))
        i4_print(request, " %9s %10s", "-", "-");
    else
        i4_print(request, " %9.2f %9.1f%%", number_of(run, "speedup_measured"),
                 100 * number_of(run, "efficiency_relative"));
}

static void show_networks(struct i4_request *request, const json_t *networks, bool has_baseline)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%-24s %12s %12s %s\n", "network", "route steps",
                    "clocks", has_baseline ? " speed-up efficiency" : " speed-up at most");
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *run = json_array_get(networks, i);
        i4_print(request, "%-24s", i4_json_string_of(run, "network"));
        if (isnan(number_of(stats_of(run), "route_steps")))
            i4_print(request, " %12s", "not costed");
        else
            i4_print(request, " %12" PRIu64, i4_json_count_of(stats_of(run), "route_steps"));
        i4_print(request, " %12" PRIu64, i4_json_count_of(stats_of(run), "clocks"));
        if (has_baseline)
            show_speedup(request, run);
        else
            i4_print(request, " %17.2f", number_of(stats_of(run), "speedup"));
        i4_print(request, "\n");
    }
}

static void show_sweep(struct i4_request *request, const json_t *answer, const json_t *runs)
{
    struct i4_text text = {0};
    i4_print_styled(request, I4_STYLE_BOLD, "%10s %14s %9s %10s\n",
                    i4_json_string_of(answer, "sweep"), "clocks", "speed-up", "efficiency");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        const char *status = i4_json_string_of(run, "status");
        i4_text_truncate(&text, 0);
        add_plain(&text, json_object_get(run, "value"));
        i4_print(request, "%10s", i4_text_string(&text));
        if (strcmp(status, "halted") == 0) {
            i4_print(request, " %14" PRIu64, i4_json_count_of(stats_of(run), "clocks"));
            show_speedup(request, run);
        } else {
            i4_print_styled(request, I4_STYLE_BAD, " %14s", "no result");
        }
        i4_print(request, "\n");
    }
    i4_text_truncate(&text, 0);
    describe_base(answer, &text);
    i4_print_styled(request, I4_STYLE_DIM, "%s\n", i4_text_string(&text));
    request->out.failed |= text.failed;
    i4_text_free(&text);
}

void i4_run_show_comparison(struct i4_request *request, const json_t *answer)
{
    const json_t *baseline = json_object_get(answer, "baseline");
    const uint64_t pes = pes_of(answer);
    if (json_object_get(answer, "runs")) {
        show_sweep(request, answer, json_object_get(answer, "runs"));
    } else if (json_object_get(answer, "networks")) {
        show_networks(request, json_object_get(answer, "networks"), baseline);
    } else if (!isnan(number_of(answer, "speedup_measured"))) {
        i4_print_styled(request, I4_STYLE_BOLD, "Measured speed-up %.2f",
                        number_of(answer, "speedup_measured"));
        i4_print(request,
                 " = %" PRIu64 " clocks on %" PRIu64 " PE%s / %" PRIu64 " clocks on %" PRIu64
                 " PE%s; efficiency %.1f%%\n",
                 i4_json_count_of(stats_of(baseline), "clocks"), pes_of(baseline),
                 i4_plural(pes_of(baseline)), i4_json_count_of(stats_of(answer), "clocks"), pes,
                 i4_plural(pes), 100 * number_of(answer, "efficiency"));
    }
}

/* ---- CSV ---- */

static void add_cell(struct i4_text *out, json_t *value)
{
    if (json_is_string(value))
        i4_csv_add_text(out, json_string_value(value));
    else
        add_plain(out, value);
}

void i4_run_add_csv(const json_t *answer, struct i4_text *out)
{
    /* The heading, the member of a run that holds the value, and its key there. */
    static const char *const columns[][3] = {
        {"pes", "machine", "pes"},
        {"network", "machine", "network"},
        {"status", NULL, "status"},
        {"clocks", "stats", "clocks"},
        {"speedup_measured", NULL, "speedup_measured"},
        {"efficiency", NULL, "efficiency"},
        {"efficiency_relative", NULL, "efficiency_relative"},
        {"speedup_upper_bound", "stats", "speedup"},
        {"utilization", "stats", "utilization"},
        {"steps", "stats", "steps"},
        {"routes", "stats", "routes"},
        {"route_steps", "stats", "route_steps"},
        {"message", NULL, "message"},
    };
    const bool is_sweep = json_object_get(answer, "runs");
    const json_t *runs = json_object_get(answer, is_sweep ? "runs" : "networks");
    i4_text_add(out, is_sweep ? "value," : "");
    for (size_t i = 0; i < I4_COUNT(columns); i++)
        i4_text_printf(out, "%s%s", columns[i][0], i + 1 < I4_COUNT(columns) ? "," : "\n");
    for (size_t line = 0; line < json_array_size(runs); line++) {
        const json_t *run = json_array_get(runs, line);
        add_cell(out, json_object_get(run, "value"));
        for (size_t i = 0; i < I4_COUNT(columns); i++) {
            i4_text_add(out, i > 0 || is_sweep ? "," : "");
            add_cell(out, json_object_get(columns[i][1] ? json_object_get(run, columns[i][1]) : run,
                                          columns[i][2]));
        }
        i4_text_add(out, "\n");
    }
    i4_csv_finish(out);
}

/* ---- charts ---- */

enum { SPEEDUP, IDEAL_SPEEDUP, EFFICIENCY, IDEAL_EFFICIENCY, CURVES };

static int compare_x(const void *first, const void *second)
{
    const struct i4_chart_point *a = first;
    const struct i4_chart_point *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

/* Curve c begins at points[c * count]. Values that are not numbers are plotted as 1, 2, 3, …. */
static void fill_curves(const json_t *answer, struct i4_chart_point *points, size_t count)
{
    const json_t *runs = json_object_get(answer, "runs");
    bool is_baseline = false;
    const double base_pes = (double)pes_of(base_of(answer, &is_baseline));
    for (size_t i = 0; i < count; i++) {
        const json_t *run = json_array_get(runs, i);
        const json_t *value = json_object_get(run, "value");
        const double x = json_is_number(value) ? json_number_value(value) : (double)i + 1;
        const double speedup = number_of(run, "speedup_measured");
        const double y[CURVES] = {speedup, isnan(speedup) ? NAN : (double)pes_of(run) / base_pes,
                                  100 * number_of(run, "efficiency_relative"),
                                  isnan(speedup) ? NAN : 100};
        for (size_t curve = 0; curve < CURVES; curve++)
            points[curve * count + i] = (struct i4_chart_point){.x = x, .y = y[curve]};
    }
    for (size_t curve = 0; curve < CURVES; curve++)
        qsort(points + curve * count, count, sizeof *points, compare_x);
}

static void plot_sweep(const json_t *answer, struct i4_text *out)
{
    const size_t count = json_array_size(json_object_get(answer, "runs"));
    struct i4_chart_point *points = calloc(CURVES * count + 1, sizeof *points);
    struct i4_text note = {0};
    out->failed |= !points;
    if (!points)
        return;
    fill_curves(answer, points, count);
    describe_base(answer, &note);
    struct i4_chart_series series[CURVES];
    for (size_t curve = 0; curve < CURVES; curve++)
        series[curve] =
            (struct i4_chart_series){.name = curve % 2 ? "ideal" : "measured",
                                     .points = points + curve * count,
                                     .count = count,
                                     .style = curve % 2 ? I4_CHART_IDEAL : I4_CHART_MARKERS};
    const char *name = i4_json_string_of(answer, "sweep");
    const bool is_pes = strcmp(name, "pes") == 0;
    const bool is_wide = points[0].x > 0 && points[count - 1].x >= 16 * points[0].x;
    const struct i4_chart_axis x = {is_pes ? "PEs" : name,
                                    is_wide ? I4_SCALE_LOG2 : I4_SCALE_LINEAR, 0};
    const struct i4_chart_panel panels[] = {
        {x, {"speed-up", is_pes ? x.scale : I4_SCALE_LINEAR, 0}, series + SPEEDUP, 2},
        {x, {"efficiency (%)", I4_SCALE_LINEAR, 0}, series + EFFICIENCY, 2},
    };
    i4_chart_lines(&(struct i4_line_chart){"Speed-up and efficiency", i4_text_string(&note), panels,
                                           I4_COUNT(panels)},
                   out);
    out->failed |= note.failed;
    i4_text_free(&note);
    free(points);
}

static void plot_networks(const json_t *answer, struct i4_text *out)
{
    const json_t *runs = json_object_get(answer, "networks");
    const size_t count = json_array_size(runs);
    const char *labels[I4_MAX_COMPARED_NETWORKS];
    double values[3][I4_MAX_COMPARED_NETWORKS];
    for (size_t i = 0; i < count; i++) {
        const json_t *run = json_array_get(runs, i);
        labels[i] = i4_json_string_of(run, "network");
        values[0][i] = i4_json_float_of(stats_of(run), "clocks");
        values[1][i] = i4_json_float_of(stats_of(run), "route_steps");
        values[2][i] = i4_json_float_of(run, "speedup_measured");
    }
    const struct i4_bar_column columns[] = {
        {"clocks", values[0]}, {"route steps", values[1]}, {"measured speed-up", values[2]}};
    i4_chart_bars(&(struct i4_bar_chart){"The program on each network", labels, count, columns,
                                         json_object_get(answer, "baseline") ? 3 : 2, 0},
                  out);
}

void i4_run_add_plot(const json_t *answer, struct i4_text *out)
{
    if (json_object_get(answer, "runs"))
        plot_sweep(answer, out);
    else
        plot_networks(answer, out);
}
