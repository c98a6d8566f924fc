#include "sim/trace.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "base/number.h"

enum { CYCLE, SOURCE, DESTINATION, FLITS, COLUMNS };

static const char *const column_names[COLUMNS] = {"cycle", "source", "destination", "flits"};
static const char *const short_names[COLUMNS] = {"time", "src", "dst", "length"};

struct row {
    char fields[COLUMNS][I4_NUMBER_SIZE];
    size_t count;
    bool is_garbled;
};

static void add_field(void *bytes, size_t length, void *context)
{
    struct row *row = context;
    if (length >= I4_NUMBER_SIZE || (length > 0 && memchr(bytes, '\0', length)))
        row->is_garbled = true;
    else if (row->count < COLUMNS && length > 0)
        memcpy(row->fields[row->count], bytes, length);
    row->count++;
}

/* Other names might mean another order, so they are not taken for a heading. */
static bool is_heading(const struct row *row)
{
    for (unsigned i = 0; i < COLUMNS; i++)
        if (strcasecmp(row->fields[i], column_names[i]) != 0 &&
            strcasecmp(row->fields[i], short_names[i]) != 0)
            return false;
    return true;
}

static bool add_row(struct i4_trace *trace, const struct row *row, uint32_t ranks,
                    struct i4_error *error)
{
    const uint64_t most[COLUMNS] = {I4_SIM_MAX_CYCLES, ranks - 1, ranks - 1, I4_SIM_MAX_FLITS};
    uint64_t values[COLUMNS] = {0};
    for (unsigned i = 0; i < COLUMNS; i++) {
        if (!i4_count_parse(row->fields[i], i == FLITS, most[i], &values[i], error)) {
            i4_error_prefix(error, "%s", column_names[i]);
            return false;
        }
    }
    if (trace->count == I4_SIM_MAX_MESSAGES)
        return i4_fail(error, "a trace may have at most %d packets", I4_SIM_MAX_MESSAGES);
    if (!I4_RESERVE(trace->messages, trace->capacity, trace->count + 1))
        return i4_fail_memory(error);
    const struct i4_message message = {(uint32_t)values[SOURCE], (uint32_t)values[DESTINATION],
                                       (uint32_t)values[FLITS], (uint32_t)values[CYCLE]};
    trace->messages[trace->count++] = message;
    trace->longest = message.flits > trace->longest ? message.flits : trace->longest;
    return true;
}

static bool read_line(struct i4_trace *trace, struct csv_parser *parser, const char *line,
                      size_t length, uint32_t ranks, struct i4_error *error)
{
    struct row row = {0};
    if (length > 0 && line[0] == '#')
        return true;
    if (csv_parse(parser, line, length, add_field, NULL, &row) != length ||
        csv_fini(parser, add_field, NULL, &row) != 0)
        return csv_error(parser) == CSV_EPARSE ? i4_fail(error, "a quotation mark is out of place")
                                               : i4_fail_memory(error);
    if (row.count == 0)
        return true;
    if (row.count != COLUMNS)
        return i4_fail(error, "a row is cycle,source,destination,flits, but this has %zu field%s",
                       row.count, row.count == 1 ? "" : "s");
    if (row.is_garbled)
        return i4_fail(error, "a field is not a number");
    return (trace->count == 0 && is_heading(&row)) || add_row(trace, &row, ranks, error);
}

/* A radix sort, since qsort need not keep the order of equals. */
static bool sort_by_cycle(struct i4_trace *trace)
{
    struct i4_message *from = trace->messages;
    struct i4_message *spare = calloc(trace->count, sizeof *spare);
    struct i4_message *to = spare;
    for (unsigned shift = 0; spare && shift < 32; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < trace->count; i++)
            starts[(from[i].cycle >> shift & 255) + 1]++;
        for (unsigned i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (size_t i = 0; i < trace->count; i++)
            to[starts[from[i].cycle >> shift & 255]++] = from[i];
        struct i4_message *sorted = to;
        to = from;
        from = sorted;
    }
    free(spare);
    return to != NULL;
}

bool i4_trace_parse(struct i4_trace *trace, const char *text, size_t length, uint32_t ranks,
                    struct i4_error *error)
{
    struct csv_parser parser;
    bool done = csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI) == 0 || i4_fail_memory(error);
    for (size_t at = 0, line = 1; done && at < length; line++) {
        const char *newline = memchr(text + at, '\n', length - at);
        const size_t end = newline ? (size_t)(newline - text) : length;
        done = read_line(trace, &parser, text + at, end - at, ranks, error);
        if (!done)
            i4_error_prefix(error, "line %zu", line);
        at = end + 1;
    }
    csv_free(&parser);
    if (done && trace->count == 0)
        return i4_fail(error, "the trace has no packets; a row is cycle,source,destination,flits");
    return done && (sort_by_cycle(trace) || i4_fail_memory(error));
}

void i4_trace_free(struct i4_trace *trace)
{
    free(trace->messages);
    *trace = (struct i4_trace){0};
}

static void report_loads(const struct i4_post *post, size_t count, bool *sends,
                         struct i4_outcome *outcome)
{
    double flits = 0;
    double delivered = 0;
    double least = INFINITY;
    uint32_t senders = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t source = post->messages[i].source;
        flits += post->messages[i].flits;
        if (sends[source])
            continue;
        sends[source] = true;
        senders++;
        delivered += (double)i4_post_delivered(post, source);
        least = fmin(least, (double)i4_post_delivered(post, source));
    }
    outcome->offered = flits / senders / (post->messages[count - 1].cycle + 1.0);
    outcome->generated = outcome->offered;
    outcome->accepted = delivered / senders / (outcome->cycles + 1.0);
    outcome->accepted_min = least / (outcome->cycles + 1.0);
    outcome->accepted_ci = outcome->latency_ci = NAN;
}

static bool play(struct i4_post *post, size_t count, const struct i4_monitor *monitor,
                 struct i4_outcome *outcome, struct i4_error *error)
{
    for (uint32_t i = 0; i < count && !i4_outcome_is_cut_short(outcome); i++) {
        if (!i4_run_until(post->fabric, post->messages[i].cycle, monitor, outcome, error))
            return false;
        i4_post_send(post, i, post->fabric->now);
    }
    return i4_post_finish(post, monitor, outcome, error);
}

bool i4_trace_run(const struct i4_model *model, const struct i4_trace *trace,
                  const struct i4_job *job, const struct i4_monitor *monitor,
                  struct i4_outcome *outcome, struct i4_error *error)
{
    *outcome = (struct i4_outcome){0};
    if (!i4_model_check_packet(model, trace->longest, error))
        return false;
    struct i4_message *placed = calloc(trace->count, sizeof *placed);
    bool *sends = calloc(model->wiring.terminals, sizeof *sends);
    struct i4_post post = {0};
    bool done = (placed && sends) || i4_fail_memory(error);
    for (size_t i = 0; done && i < trace->count; i++) {
        placed[i] = trace->messages[i];
        placed[i].source = job->terminals[placed[i].source];
        placed[i].destination = job->terminals[placed[i].destination];
    }
    done = done && i4_post_open(&post, model, placed, trace->count, trace->longest, error) &&
           play(&post, trace->count, monitor, outcome, error);
    if (done)
        report_loads(&post, trace->count, sends, outcome);
    i4_post_close(&post);
    free(placed);
    free(sends);
    return done;
}
