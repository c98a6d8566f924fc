#include "sim/trace.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/number.h"
#include "sim/transport.h"

enum { CYCLE, SOURCE, DESTINATION, FLITS, COLUMNS };

static const char *const column_names[COLUMNS] = {"cycle", "source", "destination", "flits"};
static const char *const short_names[COLUMNS] = {"time", "src", "dst", "length"};

struct reading {
    struct i4_trace *trace;
    uint32_t ranks;
    struct csv_parser parser;
    unsigned field_of[COLUMNS]; /* a heading may give the columns in any order */
};

struct row {
    char fields[COLUMNS][I4_NUMBER_SIZE];
    size_t count;
    size_t width; /* up to the last field that is not empty */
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
    row->width = length > 0 ? row->count : row->width;
}

/* Unknown names might mean any order, so a row is a heading only if it names every column. */
static bool take_heading(struct reading *reading, const struct row *row)
{
    unsigned field_of[COLUMNS];
    for (unsigned column = 0; column < COLUMNS; column++) {
        unsigned field = 0;
        while (field < COLUMNS && i4_strcasecmp(row->fields[field], column_names[column]) != 0 &&
               i4_strcasecmp(row->fields[field], short_names[column]) != 0)
            field++;
        if (field == COLUMNS)
            return false;
        field_of[column] = field;
    }
    memcpy(reading->field_of, field_of, sizeof field_of);
    return true;
}

static bool add_row(const struct reading *reading, const struct row *row, struct i4_error *error)
{
    struct i4_trace *trace = reading->trace;
    const uint64_t most[COLUMNS] = {I4_SIM_MAX_CYCLES, reading->ranks - 1, reading->ranks - 1,
                                    I4_SIM_MAX_FLITS};
    uint64_t values[COLUMNS] = {0};
    for (unsigned i = 0; i < COLUMNS; i++) {
        const char *field = row->fields[reading->field_of[i]];
        if (!i4_count_parse(field, i == FLITS, most[i], &values[i], error)) {
            i4_error_prefix(error, "%s", column_names[i]);
            return false;
        }
    }
    if (trace->count == I4_TRACE_MAX_PACKETS)
        return i4_fail(error, "a trace may have at most %d packets", I4_TRACE_MAX_PACKETS);
    if (!I4_RESERVE(trace->packets, trace->capacity, trace->count + 1))
        return i4_fail_memory(error);
    const struct i4_trace_packet message = {(uint32_t)values[SOURCE], (uint32_t)values[DESTINATION],
                                            (uint32_t)values[FLITS], (uint32_t)values[CYCLE]};
    trace->packets[trace->count++] = message;
    trace->longest = I4_MAX(trace->longest, message.flits);
    return true;
}

static char separator_of(const char *line, size_t length)
{
    if (memchr(line, ';', length))
        return ';';
    return memchr(line, ',', length) ? ',' : '\t';
}

/* A spreadsheet's #DIV/0!, #NAME?, #N/A or #### is a damaged first field, and not a comment. */
static bool is_comment(const char *line, size_t length)
{
    if (length == 0 || line[0] != '#')
        return false;
    const char *end = memchr(line, separator_of(line, length), length);
    const size_t size = end ? (size_t)(end - line) : 0;
    if (size < 2 || memchr(line, ' ', size))
        return true;
    return !strchr("!?#", end[-1]) && !(size == 4 && memcmp(line, "#N/A", size) == 0);
}

static bool read_line(struct reading *reading, const char *line, size_t length,
                      struct i4_error *error)
{
    struct csv_parser *parser = &reading->parser;
    struct row row = {0};
    if (is_comment(line, length))
        return true;
    csv_set_delim(parser, (unsigned char)separator_of(line, length));
    if (csv_parse(parser, line, length, add_field, NULL, &row) != length ||
        csv_fini(parser, add_field, NULL, &row) != 0)
        return csv_error(parser) == CSV_EPARSE ? i4_fail(error, "a quotation mark is out of place")
                                               : i4_fail_memory(error);
    if (row.width == 0)
        return true;
    if (row.count < COLUMNS || row.width > COLUMNS)
        return i4_fail(error, "a row is cycle,source,destination,flits, but this has %zu field%s",
                       row.width, i4_plural(row.width));
    if (row.is_garbled)
        return i4_fail(error, "a field is not a number");
    return (reading->trace->count == 0 && take_heading(reading, &row)) ||
           add_row(reading, &row, error);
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

bool i4_trace_parse(struct i4_trace *trace, const char *text, size_t length, uint32_t ranks,
                    struct i4_error *error)
{
    struct reading reading = {trace, ranks, .field_of = {CYCLE, SOURCE, DESTINATION, FLITS}};
    bool done =
        csv_init(&reading.parser, CSV_STRICT | CSV_STRICT_FINI) == 0 || i4_fail_memory(error);
    for (size_t at = 0, line = 1; done && at < length; line++) {
        const char *newline = memchr(text + at, '\n', length - at);
        const size_t end = newline ? (size_t)(newline - text) : length;
        done = read_line(&reading, text + at, end - at, error);
        if (!done)
            i4_error_prefix(error, "line %zu", line);
        at = end + 1;
    }
    csv_free(&reading.parser);
    if (done && trace->count == 0)
        return i4_fail(error, "the trace has no packets; a row is cycle,source,destination,flits");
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
                         const struct i4_job *job, bool *sends, struct i4_outcome *outcome)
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
                  struct i4_outcome *outcome, struct i4_error *error)
{
    *outcome = (struct i4_outcome){0};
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
