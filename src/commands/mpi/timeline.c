/* Pictures of one run: the ranks over time, and who talks to whom. Their size does not grow with
 * the length of the run: where spans are narrower than a pixel, the longest activity colours it. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands/mpi/command.h"
#include "draw/svg.h"

enum {
    LEFT = 64,
    TOP = 64,
    WIDTH = 880,
    RIGHT = 36,
    DEADLOCK_RIGHT = 280,
    MAX_ROWS = 256,
    MAX_ARROWS = 1000,
    MAX_TITLED_SPANS = 4000,
    MAX_CELLS = 128, /* along a side of the matrix */
    MATRIX_SIDE = 512,
};

static const char *const colours[I4_MPI_ACTIVITIES] = {"#4c9f70", "#e8a33d", "#dfe3e8"};
static const struct i4_pen arrow_pen = {.stroke = "#34495e", .width = 0.8};
static const struct i4_pen path_pen = {.stroke = "#d0021b", .width = 2};
static const struct i4_font small_font = {.size = 11};

struct timeline {
    const struct i4_mpi_result *result;
    struct i4_text *svg;
    uint64_t from;
    uint64_t to;
    uint32_t rows;
    double row_height;
};

static double x_of(const struct timeline *chart, uint64_t time)
{
    const uint64_t shown = I4_MIN(I4_MAX(time, chart->from), chart->to);
    return LEFT + WIDTH * (double)(shown - chart->from) / (double)(chart->to - chart->from);
}

static double y_of(const struct timeline *chart, int32_t rank)
{
    return TOP + (rank + 0.5) * chart->row_height;
}

static bool overlaps(const struct timeline *chart, uint64_t start, uint64_t end)
{
    return end > chart->from && start < chart->to;
}

static void draw_bar(const struct timeline *chart, int32_t rank, double left, double right,
                     enum i4_mpi_activity activity)
{
    const double height = 0.62 * chart->row_height;
    i4_svg_rectangle(chart->svg, (struct i4_point){left, y_of(chart, rank) - height / 2},
                     right - left, height, (struct i4_pen){.fill = colours[activity]});
}

/* Each span has a tooltip with its call and its line. */
static void draw_spans(const struct timeline *chart, int32_t rank)
{
    const struct i4_mpi_rank_result *record = &chart->result->ranks[rank];
    for (size_t i = 0; i < record->span_count; i++) {
        const struct i4_mpi_span *span = &record->spans[i];
        const struct i4_mpi_site *site = &chart->result->sites[span->site];
        if (!overlaps(chart, span->start, span->end))
            continue;
        struct i4_text title = {0};
        i4_text_printf(&title, "%s for %s", i4_mpi_activity_names[span->activity],
                       i4_mpi_format_time(i4_mpi_seconds(span->end - span->start)).text);
        if (site->line)
            i4_text_printf(&title, " in %s at %s:%" PRIu32, site->call, site->file, site->line);
        i4_svg_begin_group(chart->svg, i4_text_string(&title));
        draw_bar(chart, rank, x_of(chart, span->start), x_of(chart, span->end), span->activity);
        i4_svg_end_group(chart->svg);
        chart->svg->failed |= title.failed;
        i4_text_free(&title);
    }
}

static int longest_activity(const double shares[I4_MPI_ACTIVITIES])
{
    int longest = 0;
    for (int i = 1; i < I4_MPI_ACTIVITIES; i++)
        longest = shares[i] > shares[longest] ? i : longest;
    return shares[longest] > 0 ? longest : -1;
}

static void draw_pixels(const struct timeline *chart, int32_t rank)
{
    const struct i4_mpi_rank_result *record = &chart->result->ranks[rank];
    double shares[WIDTH + 1][I4_MPI_ACTIVITIES] = {{0}};
    for (size_t i = 0; i < record->span_count; i++) {
        const double left = x_of(chart, record->spans[i].start) - LEFT;
        const double right = x_of(chart, record->spans[i].end) - LEFT;
        for (int x = (int)left; x < right && x < WIDTH; x++)
            shares[x][record->spans[i].activity] += fmin(right, x + 1) - fmax(left, x);
    }
    for (int start = 0, x = 1; x <= WIDTH; x++) {
        const int activity = longest_activity(shares[start]);
        if (longest_activity(shares[x]) == activity)
            continue;
        if (activity >= 0)
            draw_bar(chart, rank, LEFT + start, LEFT + x, (enum i4_mpi_activity)activity);
        start = x;
    }
}

static void draw_ranks(const struct timeline *chart)
{
    size_t spans = 0;
    for (uint32_t rank = 0; rank < chart->rows; rank++)
        for (size_t i = 0; i < chart->result->ranks[rank].span_count; i++)
            spans += overlaps(chart, chart->result->ranks[rank].spans[i].start,
                              chart->result->ranks[rank].spans[i].end);
    const int32_t label_step = 1 << i4_log2_ceil((uint64_t)ceil(13 / chart->row_height));
    for (int32_t rank = 0; rank < (int32_t)chart->rows; rank++) {
        (spans <= MAX_TITLED_SPANS ? draw_spans : draw_pixels)(chart, rank);
        if (rank % label_step == 0)
            i4_svg_text(chart->svg, (struct i4_point){LEFT - 6, y_of(chart, rank)},
                        (struct i4_font){.size = 11, .anchor = I4_ANCHOR_END}, "rank %d",
                        (int)rank);
    }
}

static bool is_shown(const struct timeline *chart, struct i4_mpi_moment from,
                     struct i4_mpi_moment to)
{
    return (uint32_t)from.rank < chart->rows && (uint32_t)to.rank < chart->rows &&
           to.time >= chart->from && from.time <= chart->to;
}

/* Where a line between two moments is at a time, or at the edge of the window if that is nearer. */
static struct i4_point point_on(const struct timeline *chart, struct i4_mpi_moment from,
                                struct i4_mpi_moment to, struct i4_mpi_moment end)
{
    const uint64_t time = I4_MIN(I4_MAX(end.time, chart->from), chart->to);
    if (time == end.time)
        return (struct i4_point){x_of(chart, time), y_of(chart, end.rank)};
    const double share = (double)(time - from.time) / (double)(to.time - from.time);
    return (struct i4_point){x_of(chart, time),
                             y_of(chart, from.rank) +
                                 share * (y_of(chart, to.rank) - y_of(chart, from.rank))};
}

/* Gives the number of messages in the window. Too many to tell apart are not drawn. */
static size_t draw_messages(const struct timeline *chart, bool only_counts)
{
    size_t count = 0;
    for (size_t i = 0; i < chart->result->flight_count; i++) {
        const struct i4_mpi_flight *flight = &chart->result->flights[i];
        const struct i4_mpi_moment from = {flight->from, flight->departure};
        const struct i4_mpi_moment to = {flight->to, flight->arrival};
        if (from.rank == to.rank || !is_shown(chart, from, to))
            continue;
        count++;
        if (only_counts)
            continue;
        char title[96];
        snprintf(title, sizeof title, "%" PRIu64 " bytes from rank %d to rank %d", flight->bytes,
                 (int)from.rank, (int)to.rank);
        const struct i4_point start = point_on(chart, from, to, from);
        const struct i4_point tip = point_on(chart, from, to, to);
        i4_svg_begin_group(chart->svg, title);
        i4_svg_line(chart->svg, start, tip, arrow_pen);
        if (chart->row_height >= 12 && to.time <= chart->to)
            i4_svg_arrowhead(chart->svg, start, tip, arrow_pen.stroke);
        i4_svg_end_group(chart->svg);
    }
    return count;
}

/* One line, of at most two points for each column of pixels. */
static void draw_critical_path(const struct timeline *chart)
{
    struct i4_point points[2 * WIDTH + 4];
    size_t count = 0;
    for (size_t i = 0; i < chart->result->leg_count; i++) {
        const struct i4_mpi_leg leg = chart->result->path[i];
        if (!is_shown(chart, leg.from, leg.to)) {
            if (count > 1)
                i4_svg_polyline(chart->svg, points, count, path_pen);
            count = 0;
            continue;
        }
        if (count == 0)
            points[count++] = point_on(chart, leg.from, leg.to, leg.to);
        const struct i4_point next = point_on(chart, leg.from, leg.to, leg.from);
        count -= count > 1 && floor(points[count - 2].x) == floor(next.x);
        points[count++] = next;
    }
    if (count > 1)
        i4_svg_polyline(chart->svg, points, count, path_pen);
}

/* Beside each stuck rank: its call, and an arrow to the rank that it waits for. */
static void draw_deadlock(const struct timeline *chart)
{
    const struct i4_mpi_result *result = chart->result;
    const struct i4_font font = {.size = 11, .anchor = I4_ANCHOR_START, .colour = path_pen.stroke};
    const struct i4_pen pen = {.stroke = path_pen.stroke, .width = 1.2};
    for (size_t i = 0; i < result->blocked_count; i++) {
        const struct i4_mpi_loose_end *wait = &result->blocked[i];
        const struct i4_mpi_site *site = &result->sites[wait->site];
        if ((uint32_t)wait->rank >= chart->rows)
            break;
        const double shift = chart->row_height / 8; /* keeps the arrows in and out apart */
        const struct i4_point from = {LEFT + WIDTH + 4, y_of(chart, wait->rank) + shift};
        i4_svg_circle(chart->svg, from, fmin(3, 3 * shift), (struct i4_pen){.fill = pen.stroke});
        if (chart->row_height >= 12)
            i4_svg_text(chart->svg, (struct i4_point){from.x + 76, from.y - shift}, font,
                        site->line ? "%s, line %" PRIu32 : "%s", site->call, site->line);
        if ((uint32_t)wait->peer >= chart->rows)
            continue;
        const struct i4_point tip = {from.x, y_of(chart, wait->peer) - shift};
        const struct i4_point bend = {from.x + fmin(140, 30 + fabs(tip.y - from.y) / 2),
                                      (from.y + tip.y) / 2};
        i4_svg_curve(chart->svg, from, bend, tip, pen);
        if (chart->row_height >= 12)
            i4_svg_arrowhead(chart->svg, bend, tip, pen.stroke);
    }
    i4_svg_text(chart->svg, (struct i4_point){LEFT + WIDTH, TOP - 18}, font,
                "deadlock: who waits for whom");
}

static void draw_axis(const struct timeline *chart, double bottom)
{
    uint64_t step = 1;
    for (int i = 0; (chart->to - chart->from) / step > 9; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    for (uint64_t time = (chart->from + step - 1) / step * step; time <= chart->to; time += step) {
        const double x = x_of(chart, time);
        i4_svg_line(chart->svg, (struct i4_point){x, TOP}, (struct i4_point){x, bottom + 4},
                    (struct i4_pen){.stroke = "#c8ccd0", .width = 0.5});
        i4_svg_text(chart->svg, (struct i4_point){x, bottom + 14}, small_font, "%s",
                    i4_mpi_format_time(i4_mpi_seconds(time)).text);
    }
}

static void draw_legend(struct i4_text *svg, bool has_path)
{
    const struct i4_font font = {.size = 11, .anchor = I4_ANCHOR_START};
    const double y = TOP - 18;
    for (int i = 0; i < I4_MPI_ACTIVITIES + 1 + has_path; i++) {
        const double x = LEFT + 110.0 * i;
        const bool is_message = i == I4_MPI_ACTIVITIES;
        if (i < I4_MPI_ACTIVITIES)
            i4_svg_rectangle(svg, (struct i4_point){x, y - 5}, 18, 10,
                             (struct i4_pen){.fill = colours[i]});
        else
            i4_svg_line(svg, (struct i4_point){x, y}, (struct i4_point){x + 18, y},
                        is_message ? arrow_pen : path_pen);
        i4_svg_text(svg, (struct i4_point){x + 24, y}, font, "%s",
                    i < I4_MPI_ACTIVITIES ? i4_mpi_activity_names[i]
                    : is_message          ? "message"
                                          : "critical path");
    }
}

static void draw_title(struct i4_text *svg, const char *title)
{
    i4_svg_text(svg, (struct i4_point){LEFT, 20},
                (struct i4_font){.size = 15, .anchor = I4_ANCHOR_START, .bold = true}, "%s", title);
}

void i4_mpi_draw_timeline(const struct i4_mpi_result *result, const char *title, uint64_t from,
                          uint64_t to, struct i4_text *svg)
{
    const uint32_t rows = I4_MIN(result->rank_count, MAX_ROWS);
    const struct timeline chart = {
        result, svg, from, I4_MAX(to, from + 1), rows, fmin(fmax(640.0 / rows, 4), 36)};
    const double bottom = TOP + rows * chart.row_height;
    const struct i4_font note_font = {.size = 11, .anchor = I4_ANCHOR_START};
    const bool shows_deadlock = result->blocked_count > 0 && chart.to >= result->time;
    i4_svg_begin(svg, (struct i4_point){0, 0},
                 LEFT + WIDTH + (shows_deadlock ? DEADLOCK_RIGHT : RIGHT), bottom + 50, title);
    draw_title(svg, title);
    draw_legend(svg, result->leg_count > 0);
    draw_axis(&chart, bottom);
    draw_ranks(&chart);
    const size_t messages = draw_messages(&chart, true);
    if (messages <= MAX_ARROWS)
        draw_messages(&chart, false);
    else
        i4_svg_text(svg, (struct i4_point){LEFT, bottom + 36}, note_font,
                    "%zu messages are too many to draw: choose a shorter time with --window.",
                    messages);
    if (rows < result->rank_count)
        i4_svg_text(svg, (struct i4_point){LEFT + 0.7 * WIDTH, bottom + 36}, note_font,
                    "The first %d ranks are shown.", MAX_ROWS);
    draw_critical_path(&chart);
    if (shows_deadlock)
        draw_deadlock(&chart);
    i4_svg_end(svg);
}

/* ---- Who talks to whom ---- */

static void draw_cell(struct i4_text *svg, struct i4_point corner, double side, double share,
                      const char *title)
{
    char colour[8];
    const double depth = 0.12 + 0.88 * share;
    snprintf(colour, sizeof colour, "#%02x%02x%02x", (uint8_t)(255 - 247 * depth),
             (uint8_t)(255 - 190 * depth), (uint8_t)(255 - 120 * depth));
    i4_svg_begin_group(svg, title);
    i4_svg_rectangle(svg, corner, side, side, (struct i4_pen){.fill = colour});
    i4_svg_end_group(svg);
}

/* With many ranks, a cell stands for a square of neighbouring pairs. */
void i4_mpi_draw_traffic(const struct i4_mpi_result *result, const char *title, struct i4_text *svg)
{
    const uint32_t group = (result->rank_count + MAX_CELLS - 1) / MAX_CELLS;
    const uint32_t cells = (result->rank_count + group - 1) / group;
    const double side = (double)MATRIX_SIDE / cells;
    struct i4_mpi_traffic *sums = calloc((size_t)cells * cells, sizeof *sums);
    uint64_t max = 0;
    svg->failed |= !sums;
    for (size_t i = 0; sums && i < result->traffic_count; i++) {
        const struct i4_mpi_traffic *pair = &result->traffic[i];
        struct i4_mpi_traffic *sum =
            &sums[(uint32_t)pair->from / group * cells + (uint32_t)pair->to / group];
        sum->messages += pair->messages;
        sum->bytes += pair->bytes;
        max = I4_MAX(max, sum->bytes);
    }
    i4_svg_begin(svg, (struct i4_point){0, 0}, LEFT + MATRIX_SIDE + 24, TOP + MATRIX_SIDE + 40,
                 title);
    draw_title(svg, title);
    for (uint32_t i = 0; sums && i < cells * cells; i++) {
        const uint32_t row = i / cells;
        const uint32_t column = i % cells;
        char text[128];
        snprintf(text, sizeof text, "%u to %u: %" PRIu64 " messages, %" PRIu64 " bytes",
                 row * group, column * group, sums[i].messages, sums[i].bytes);
        if (sums[i].messages > 0)
            draw_cell(svg, (struct i4_point){LEFT + side * column, TOP + side * row}, side,
                      max ? (double)sums[i].bytes / (double)max : 0, text);
    }
    for (uint32_t i = 0; i < cells; i += 1U << i4_log2_ceil((cells + 15) / 16)) {
        i4_svg_text(svg, (struct i4_point){LEFT + side * (i + 0.5), TOP - 9}, small_font, "%u",
                    i * group);
        i4_svg_text(svg, (struct i4_point){LEFT - 16, TOP + side * (i + 0.5)}, small_font, "%u",
                    i * group);
    }
    i4_svg_rectangle(svg, (struct i4_point){LEFT, TOP}, MATRIX_SIDE, MATRIX_SIDE, arrow_pen);
    i4_svg_text(svg, (struct i4_point){LEFT + MATRIX_SIDE / 2.0, TOP - 24}, small_font, "receiver");
    i4_svg_text(svg, (struct i4_point){LEFT - 44, TOP + MATRIX_SIDE / 2.0},
                (struct i4_font){.size = 11, .upward = true}, "sender");
    i4_svg_text(svg, (struct i4_point){LEFT + MATRIX_SIDE / 2.0, TOP + MATRIX_SIDE + 20},
                small_font, "The darkest cell is %" PRIu64 " bytes.", max);
    i4_svg_end(svg);
    free(sums);
}
