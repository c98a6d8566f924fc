/* A run in the Trace Event format. Each rank is a thread, each span a complete event, and each
 * message a flow from the span that sent it to the span in which it arrived. */
#include <inttypes.h>

#include "base/file.h"
#include "commands/mpi/command.h"

enum { PIECE_BYTES = 1 << 16 };

struct trace {
    const struct i4_mpi_result *result;
    uint32_t rank;
    size_t span; /* 0 is the rank's name */
    size_t flight;
};

/* In microseconds, to the picosecond. */
static void add_time(struct i4_text *out, const char *key, uint64_t time)
{
    i4_text_printf(out, ", \"%s\": %" PRIu64 ".%06" PRIu64, key, time / 1000000, time % 1000000);
}

static void add_string(struct i4_text *out, const char *text)
{
    json_t *string = i4_json_text(text);
    if (string)
        i4_json_format(string, out);
    out->failed |= !string;
    json_decref(string);
}

static void add_span(const struct trace *trace, const struct i4_mpi_span *span, struct i4_text *out)
{
    const struct i4_mpi_site *site = &trace->result->sites[span->site];
    const char *activity = i4_mpi_activity_names[span->activity];
    i4_text_printf(
        out, ",\n{\"ph\": \"X\", \"pid\": 1, \"tid\": %" PRIu32 ", \"cat\": \"%s\", \"name\": ",
        trace->rank + 1, activity);
    add_string(out, *site->call ? site->call : activity);
    add_time(out, "ts", span->start);
    add_time(out, "dur", span->end - span->start);
    if (site->line) {
        i4_text_printf(out, ", \"args\": {\"line\": %" PRIu32 ", \"file\": ", site->line);
        add_string(out, site->file);
        i4_text_add(out, "}");
    }
    i4_text_add(out, "}");
}

/* A flow binds to the span around its time. Both ends are put 1 ns early, inside the spans that
 * end there. */
static void add_flow(const struct trace *trace, struct i4_text *out)
{
    const struct i4_mpi_flight *flight = &trace->result->flights[trace->flight];
    for (int is_end = 0; is_end < 2; is_end++) {
        const uint64_t time = is_end ? flight->arrival : flight->departure;
        i4_text_printf(out,
                       ",\n{\"ph\": %s, \"pid\": 1, \"tid\": %" PRId32
                       ", \"cat\": \"message\", \"name\": \"message\", \"id\": %zu",
                       is_end ? "\"f\", \"bp\": \"e\"" : "\"s\"",
                       (is_end ? flight->to : flight->from) + 1, trace->flight + 1);
        add_time(out, "ts", time - I4_MIN(time, 1000));
        i4_text_printf(out, ", \"args\": {\"bytes\": %" PRIu64 ", \"tag\": %" PRId32 "}}",
                       flight->bytes, flight->tag);
    }
}

static void add_rank_event(struct trace *trace, struct i4_text *out)
{
    const struct i4_mpi_rank_result *rank = &trace->result->ranks[trace->rank];
    if (trace->span == 0)
        i4_text_printf(out,
                       "%s{\"ph\": \"M\", \"pid\": 1, \"tid\": %" PRIu32
                       ", \"name\": \"thread_name\", \"args\": {\"name\": \"rank %" PRIu32 "\"}}",
                       trace->rank ? ",\n" : "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n",
                       trace->rank + 1, trace->rank);
    else
        add_span(trace, &rank->spans[trace->span - 1], out);
    if (trace->span++ == rank->span_count) {
        trace->rank++;
        trace->span = 0;
    }
}

static bool add_piece(void *context, struct i4_text *out)
{
    struct trace *trace = context;
    while (out->length < PIECE_BYTES && !out->failed) {
        if (trace->rank < trace->result->rank_count) {
            add_rank_event(trace, out);
        } else if (trace->flight < trace->result->flight_count) {
            add_flow(trace, out);
            trace->flight++;
        } else {
            i4_text_add(out, "\n]}\n");
            return false;
        }
    }
    return true;
}

bool i4_mpi_write_trace(const struct i4_mpi_result *result, const char *path,
                        struct i4_error *error)
{
    struct trace trace = {.result = result};
    return i4_file_write_pieces(path, add_piece, &trace, error);
}
