/* The table and the chart of a run's ranks, or of several runs. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/csv.h"
#include "commands/mpi/command.h"
#include "draw/chart.h"

enum { MAX_BARS = 128 };

static void add_cells(struct i4_text *csv, const json_t *object, const char *const *keys)
{
    for (; *keys; keys++) {
        char number[I4_NUMBER_SIZE];
        const json_t *value = json_object_get(object, *keys);
        if (json_is_string(value))
            i4_csv_add_text(csv, json_string_value(value));
        else if (json_is_number(value))
            i4_text_add(csv, i4_float_format(json_number_value(value), number));
        i4_text_add(csv, ",");
    }
}

static void add_headings(struct i4_text *csv, const char *const *keys)
{
    for (; *keys; keys++)
        i4_text_printf(csv, "%s,", *keys);
}

static void end_row(struct i4_text *csv)
{
    if (!csv->failed)
        csv->bytes[csv->length - 1] = '\n';
}

void i4_mpi_format_csv(const json_t *answer, struct i4_text *csv)
{
    static const char *const of_rank[] = {"rank", "terminal", "messages", "bytes", NULL};
    static const char *const of_run[] = {"network",    "size",     "status", "seconds", "speedup",
                                         "efficiency", "messages", "bytes",  NULL};
    static const char *const times[] = {"computing", "sending", "waiting", "ratio", NULL};
    const json_t *runs = json_object_get(answer, "runs");
    const json_t *rows = runs ? runs : json_object_get(answer, "ranks");
    add_headings(csv, runs ? of_run : of_rank);
    add_headings(csv, times);
    end_row(csv);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        add_cells(csv, row, runs ? of_run : of_rank);
        add_cells(csv, runs ? json_object_get(row, "mean") : row, times);
        end_row(csv);
    }
    i4_csv_finish(csv);
}

static double milliseconds(const json_t *object, const char *key)
{
    return 1000 * i4_json_float_of(object, key);
}

/* A row for each rank, or for each network. */
static void plot_bars(const json_t *rows, bool are_runs, struct i4_text *svg)
{
    char names[MAX_BARS][16];
    const char *labels[MAX_BARS];
    double values[1 + I4_MPI_ACTIVITIES][MAX_BARS];
    const size_t count = I4_MIN(json_array_size(rows), MAX_BARS);
    for (size_t i = 0; i < count; i++) {
        const json_t *row = json_array_get(rows, i);
        snprintf(names[i], sizeof names[i], "rank %u", (unsigned)i);
        labels[i] = are_runs ? i4_json_string_of(row, "network") : names[i];
        values[0][i] = milliseconds(row, "seconds");
        for (int a = 0; a < I4_MPI_ACTIVITIES; a++)
            values[1 + a][i] = milliseconds(are_runs ? json_object_get(row, "mean") : row,
                                            i4_mpi_activity_names[a]);
    }
    const struct i4_bar_column columns[] = {{"time (ms)", values[0]},
                                            {"computing (ms)", values[1]},
                                            {"sending (ms)", values[2]},
                                            {"waiting (ms)", values[3]}};
    const char *of_ranks =
        count < json_array_size(rows) ? "The time of the first 128 ranks" : "The time of each rank";
    const struct i4_bar_chart chart = {
        are_runs ? "The time on each network, and a rank's mean share" : of_ranks,
        labels,
        count,
        columns + !are_runs,
        I4_COUNT(columns) - !are_runs,
        0};
    i4_chart_bars(&chart, svg);
}

/* A line for each network. Runs come network by network, `sizes` of each. */
static void plot_scaling(const json_t *runs, size_t sizes, struct i4_text *svg)
{
    const size_t count = json_array_size(runs);
    const size_t networks = count / sizes;
    struct i4_chart_point *times = calloc(2 * count + sizes, sizeof *times);
    struct i4_chart_series *series = calloc(2 * (networks + 1), sizeof *series);
    svg->failed |= !times || !series;
    if (times && series) {
        struct i4_chart_point *speedups = times + count;
        struct i4_chart_point *ideal = speedups + count;
        for (size_t i = 0; i < count; i++) {
            const json_t *run = json_array_get(runs, i);
            const bool has_halted = strcmp(i4_json_string_of(run, "status"), "halted") == 0;
            const double ranks = (double)i4_json_count_of(run, "size");
            times[i] = (struct i4_chart_point){.x = ranks,
                                               has_halted ? milliseconds(run, "seconds") : NAN};
            speedups[i] = (struct i4_chart_point){.x = ranks, i4_json_float_of(run, "speedup")};
            ideal[i % sizes] = (struct i4_chart_point){.x = ranks, ranks / times[0].x};
        }
        for (size_t n = 0; n < networks; n++) {
            const char *name = i4_json_string_of(json_array_get(runs, n * sizes), "series");
            series[n] = (struct i4_chart_series){.name = name, speedups + n * sizes, sizes};
            series[networks + 1 + n] =
                (struct i4_chart_series){.name = name, times + n * sizes, sizes};
        }
        series[networks] = (struct i4_chart_series){.name = "ideal", ideal, sizes, I4_CHART_IDEAL};
        const struct i4_chart_axis x = {"ranks", I4_SCALE_LOG2, 0};
        const struct i4_chart_panel panels[] = {
            {x, {"speed-up", I4_SCALE_LOG2, 0}, series, networks + 1},
            {x, {"time (ms)", I4_SCALE_LOG10, 0}, series + networks + 1, networks},
        };
        i4_chart_lines(&(struct i4_line_chart){"Speed-up and time", NULL, panels, I4_COUNT(panels)},
                       svg);
    }
    free(times);
    free(series);
}

void i4_mpi_format_plot(const json_t *answer, struct i4_text *svg)
{
    const json_t *runs = json_object_get(answer, "runs");
    const size_t sizes = json_array_size(json_object_get(answer, "sizes"));
    if (runs && sizes > 1)
        plot_scaling(runs, sizes, svg);
    else
        plot_bars(runs ? runs : json_object_get(answer, "ranks"), runs != NULL, svg);
}
