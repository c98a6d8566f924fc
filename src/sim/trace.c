#include "sim/trace.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "data/columns.h"
#include "data/table.h"
#include "sim/transport.h"

enum { CYCLE, SOURCE, DESTINATION, FLITS, COLUMNS };

static const char *const column_names[COLUMNS][I4_COLUMN_NAMES] = {
    {"cycle", "time", "created", "timestamp"},
    {"source", "src", "from", "sender"},
    {"destination", "dst", "to", "dest"},
    {"flits", "length", "size", "len"},
};

struct reading {
    struct i4_trace *trace;
    uint32_t ranks;
    struct i4_table table;
    struct i4_columns columns;
};

static void name_column(void *context, size_t place, const char *name, size_t length)
{
    struct reading *reading = context;
    i4_columns_name(&reading->columns, place, name, length);
}

static bool check_columns(const struct reading *reading, struct i4_error *error)
{
    const size_t width = reading->table.columns;
    if (width < COLUMNS || (width > COLUMNS && !i4_columns_are_named(&reading->columns, COLUMNS)))
        return i4_fail(error, "a row is cycle,source,destination,flits, but this has %zu value%s",
                       width, i4_plural(width));
    return i4_columns_check(&reading->columns, COLUMNS, width, error);
}

/* Takes the first row of the table that is not yet in the trace. */
static bool add_row(void *context, struct i4_error *error)
{
    const struct reading *reading = context;
    struct i4_trace *trace = reading->trace;
    const uint32_t max[COLUMNS] = {I4_SIM_MAX_CYCLES, reading->ranks - 1, reading->ranks - 1,
                                   I4_SIM_MAX_FLITS};
    uint32_t values[COLUMNS];
    if (!check_columns(reading, error))
        return false;
    for (unsigned i = 0; i < COLUMNS; i++) {
        const uint64_t value = reading->table.words[trace->count * reading->table.columns +
                                                    i4_columns_place(&reading->columns, i)];
        if (value > max[i] || (i == FLITS && value == 0))
            return i4_fail(error, "%s must be from %d to %u, not %lld", column_names[i][0],
                           i == FLITS, max[i], (long long)value);
        values[i] = (uint32_t)value;
    }
    if (trace->count == I4_TRACE_MAX_PACKETS)
        return i4_fail(error, "a trace may have at most %d packets", I4_TRACE_MAX_PACKETS);
    if (!I4_RESERVE(trace->packets, trace->capacity, trace->count + 1))
        return i4_fail_memory(error);
    trace->packets[trace->count++] =
        (struct i4_trace_packet){values[SOURCE], values[DESTINATION], values[FLITS], values[CYCLE]};
    trace->longest = I4_MAX(trace->longest, values[FLITS]);
    return true;
}

/* A radix sort, since qsort need not keep the order of equals. */
static bool sort_by_cycle(struct i4_trace *trace)
{
    struct i4_trace_packet *from = trace->packets;
    struct i4_trace_packet *spare = calloc(trace->count, sizeof *spare);
    struct i4_trace_packet *to = spare;
    for (unsigned shift = 0; spare && shift < 32; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < trace->count; i++)
            starts[(from[i].cycle >> shift & 255) + 1]++;
        for (unsigned i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (size_t i = 0; i < trace->count; i++)
            to[starts[from[i].cycle >> shift & 255]++] = from[i];
        struct i4_trace_packet *sorted = to;
        to = from;
        from = sorted;
    }
    free(spare);
    return to != NULL;
}

/* An array in brackets or in NumPy's format has no lines, so its rows are taken at the end. */
static bool add_other_rows(struct reading *reading, const char *name, struct i4_error *error)
{
    const struct i4_table *table = &reading->table;
    while (reading->trace->count * table->columns < table->count) {
        if (table->count % I4_MAX(table->columns, 1) != 0)
            return i4_fail(error, "%s: the last row is too short", name);
        if (!add_row(reading, error)) {
            i4_error_prefix(error, "%s: row %zu", name, reading->trace->count + 1);
            return false;
        }
    }
    return reading->trace->count > 0 || i4_fail(error, "%s has no packets", name);
}

bool i4_trace_parse(struct i4_trace *trace, const char *name, const struct i4_text *contents,
                    uint32_t ranks, struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct reading reading = {trace, ranks, .columns = {column_names, .count = COLUMNS}};
    reading.table = (struct i4_table){I4_TYPE_INT, .name_column = name_column, .check_row = add_row,
                                      .context = &reading};
    const bool done = i4_table_parse(name, i4_text_string(contents), contents->length,
                                     &reading.table, diagnostics, error) &&
                      add_other_rows(&reading, name, error);
    free(reading.table.words);
    if (done && reading.columns.has_header && reading.columns.named == 0)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_WARNING, (struct i4_location){.file = name},
                           "the header's names are not known, so the columns are read as cycle, "
                           "source, destination, flits");
    return done && (sort_by_cycle(trace) || i4_fail_memory(error));
}

void i4_trace_free(struct i4_trace *trace)
{
    free(trace->packets);
    *trace = (struct i4_trace){0};
}

uint64_t i4_trace_digest(const struct i4_trace *trace)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const struct i4_trace_packet *message = &trace->packets[i];
        digest = i4_random_mix(digest + ((uint64_t)message->cycle << 32 | message->flits));
        digest = i4_random_mix(digest + ((uint64_t)message->source << 32 | message->destination));
    }
    return digest;
}

static void report_loads(const struct i4_transport *transport, const struct i4_trace *trace,
                         const struct i4_job *job, bool *sends, struct i4_sim_outcome *outcome)
{
    double flits = 0;
    double delivered = 0;
    double lowest = INFINITY;
    uint32_t senders = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const uint32_t source = trace->packets[i].source;
        flits += trace->packets[i].flits;
        if (sends[source])
            continue;
        const double own = (double)i4_transport_delivered(transport, job->terminals[source]);
        sends[source] = true;
        senders++;
        delivered += own;
        lowest = fmin(lowest, own);
    }
    outcome->offered = flits / senders / (trace->packets[trace->count - 1].cycle + 1.0);
    outcome->generated = outcome->offered;
    outcome->accepted = delivered / senders / (double)(outcome->cycles + 1);
    outcome->accepted_min = lowest / (double)(outcome->cycles + 1);
    outcome->accepted_ci = outcome->latency_ci = NAN;
}

static bool advance_to(struct i4_transport *transport, uint64_t cycle, struct i4_error *error)
{
    struct i4_transport_event event;
    do {
        if (!i4_transport_advance(transport, cycle, &event, error))
            return false;
    } while (event.kind == I4_TRANSPORT_SENT || event.kind == I4_TRANSPORT_DELIVERED);
    return true;
}

static bool play(struct i4_transport *transport, const struct i4_trace *trace,
                 const struct i4_job *job, struct i4_error *error)
{
    for (size_t i = 0; i < trace->count && !i4_outcome_is_cut_short(&transport->outcome); i++) {
        const struct i4_trace_packet *packet = &trace->packets[i];
        const struct i4_message message = {job->terminals[packet->source],
                                           job->terminals[packet->destination],
                                           .flits = packet->flits};
        if (!advance_to(transport, packet->cycle, error) ||
            !i4_transport_send(transport, message, error))
            return false;
    }
    return advance_to(transport, I4_NEVER, error);
}

bool i4_trace_run(const struct i4_model *model, const struct i4_trace *trace,
                  const struct i4_job *job, const struct i4_monitor *monitor,
                  struct i4_sim_outcome *outcome, struct i4_error *error)
{
    *outcome = (struct i4_sim_outcome){0};
    if (!i4_model_check_packet(model, trace->longest, error))
        return false;
    struct i4_transport *transport = i4_transport_new(model, error);
    bool *sends = calloc(job->ranks, sizeof *sends);
    bool done = transport && (sends || i4_fail_memory(error));
    if (done) {
        transport->monitor = *monitor;
        transport->packet = trace->longest;
        done = play(transport, trace, job, error);
        *outcome = i4_transport_take_outcome(transport);
        report_loads(transport, trace, job, sends, outcome);
    }
    i4_transport_free(transport);
    free(sends);
    return done;
}
