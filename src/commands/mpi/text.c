/* The report of a run, or of several, as text. */
#include <inttypes.h>
#include <stdio.h>

#include "commands/mpi/command.h"

enum { MAX_ROWS = 16, MAX_PAIRS = 4, MAX_WAITS = 12 };

struct i4_mpi_time_text i4_mpi_format_time(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    size_t unit = 0;
    for (; unit < 3 && seconds > 0 && seconds < 0.99995; unit++)
        seconds *= 1000;
    struct i4_mpi_time_text out;
    snprintf(out.text, sizeof out.text, seconds >= 9999.5 ? "%.0f %s" : "%.4g %s", seconds,
             units[unit]);
    return out;
}

static struct i4_mpi_time_text time_of(const json_t *object, const char *key)
{
    return i4_mpi_format_time(i4_json_float_of(object, key));
}

static bool is_equal(const json_t *object, const char *key, const char *text)
{
    return strcmp(i4_json_string_of(object, key), text) == 0;
}

/* ---- Tables ---- */

static void print_time_cell(struct i4_request *request, const json_t *object, const char *key)
{
    const struct i4_mpi_time_text time = time_of(object, key);
    i4_print(request, "%*s", strstr(time.text, "µ") ? 12 : 11, time.text);
}

static void print_number_cell(struct i4_request *request, const json_t *object, const char *key,
                              int width)
{
    if (json_is_number(json_object_get(object, key)))
        i4_print(request, "%*.2f", width, i4_json_float_of(object, key));
    else
        i4_print(request, "%*s", width, "-");
}

static void print_times(struct i4_request *request, const json_t *times)
{
    for (int i = 0; i < I4_MPI_ACTIVITIES; i++)
        print_time_cell(request, times, i4_mpi_activity_names[i]);
    print_number_cell(request, times, "ratio", 11);
}

static void print_rank(struct i4_request *request, const json_t *rank, const char *remark)
{
    i4_print(request, "%4" PRIu64, i4_json_count_of(rank, "rank"));
    print_times(request, rank);
    i4_print(request, "%10" PRIu64 "%12" PRIu64 "%s\n", i4_json_count_of(rank, "messages"),
             i4_json_count_of(rank, "bytes"), remark);
}

static const json_t *find_extreme(const json_t *ranks, const char *key, double sign)
{
    const json_t *best = json_array_get(ranks, 0);
    for (size_t i = 1; i < json_array_size(ranks); i++)
        if (sign * i4_json_float_of(json_array_get(ranks, i), key) >
            sign * i4_json_float_of(best, key))
            best = json_array_get(ranks, i);
    return best;
}

static void print_ranks(struct i4_request *request, const json_t *answer)
{
    const json_t *ranks = json_object_get(answer, "ranks");
    i4_print_styled(request, I4_STYLE_DIM,
                    "rank  computing    sending    waiting  comp/comm  messages       bytes\n");
    if (json_array_size(ranks) > MAX_ROWS) {
        print_rank(request, find_extreme(ranks, "waiting", -1), "  waits least");
        print_rank(request, find_extreme(ranks, "waiting", 1), "  waits most");
    } else {
        for (size_t i = 0; i < json_array_size(ranks); i++)
            print_rank(request, json_array_get(ranks, i), "");
    }
    if (json_array_size(ranks) > 1) {
        i4_print(request, "mean");
        print_times(request, json_object_get(answer, "mean"));
        i4_print(request, "\n");
    }
}

static void print_critical_path(struct i4_request *request, const json_t *path)
{
    if (!json_is_object(path))
        return;
    i4_print(request, "critical path: %s computing, %s sending, %s in the network",
             time_of(path, "computing").text, time_of(path, "sending").text,
             time_of(path, "network").text);
    if (i4_json_float_of(path, "waiting") > 0)
        i4_print(request, ", %s polling", time_of(path, "waiting").text);
    i4_print(request, "\n");
}

static void print_traffic(struct i4_request *request, const json_t *answer)
{
    const json_t *traffic = json_object_get(answer, "traffic");
    const uint64_t pairs = i4_json_count_of(answer, "pairs");
    for (size_t i = 0; i < I4_MIN(json_array_size(traffic), MAX_PAIRS); i++) {
        const json_t *pair = json_array_get(traffic, i);
        i4_print(request, "%s%" PRIu64 "→%" PRIu64 " %" PRIu64,
                 i ? ", " : "most bytes: ", i4_json_count_of(pair, "from"),
                 i4_json_count_of(pair, "to"), i4_json_count_of(pair, "bytes"));
    }
    if (pairs > MAX_PAIRS)
        i4_print(request, " (of %" PRIu64 " pairs)", pairs);
    i4_print(request, "%s", pairs ? "\n" : "");
}

/* ---- Deadlocks ---- */

static void print_wait(struct i4_request *request, const json_t *wait, uint64_t last_rank)
{
    const uint64_t rank = i4_json_count_of(wait, "rank");
    const bool has_peer = json_is_integer(json_object_get(wait, "peer"));
    if (last_rank > rank)
        i4_print(request, "ranks %" PRIu64 " to %" PRIu64 " wait", rank, last_rank);
    else
        i4_print(request, "rank %" PRIu64 " waits", rank);
    i4_print(request, " in %s", i4_json_string_of(wait, "call"));
    if (is_equal(wait, "kind", "send"))
        i4_print(request, " to send %" PRIu64 " bytes to", i4_json_count_of(wait, "bytes"));
    else if (is_equal(wait, "kind", "receive"))
        i4_print(request, " for a message from%s", has_peer ? "" : " any rank");
    else if (has_peer)
        i4_print(request, " for");
    if (has_peer)
        i4_print(request, " rank %" PRIu64, i4_json_count_of(wait, "peer"));
    if (json_is_integer(json_object_get(wait, "tag")))
        i4_print(request, " with tag %" PRIu64, i4_json_count_of(wait, "tag"));
    i4_print(request, "\n");
    if (i4_json_count_of(wait, "line") > 0)
        i4_print_styled(request, I4_STYLE_DIM, "    %s:%" PRIu64 ": %s\n",
                        i4_json_string_of(wait, "file"), i4_json_count_of(wait, "line"),
                        i4_json_string_of(wait, "source"));
}

static bool continues(const json_t *wait, const json_t *next)
{
    static const char *const keys[] = {"call", "peer", "tag", "file", "line", "bytes"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (!json_equal(json_object_get(wait, keys[i]), json_object_get(next, keys[i])))
            return false;
    return i4_json_count_of(next, "rank") == i4_json_count_of(wait, "rank") + 1;
}

static const json_t *wait_of(const json_t *waits, json_int_t rank)
{
    for (size_t i = 0; i < json_array_size(waits); i++)
        if (json_integer_value(json_object_get(json_array_get(waits, i), "rank")) == rank)
            return json_array_get(waits, i);
    return NULL;
}

static void print_cycle(struct i4_request *request, const json_t *cycle, const json_t *waits,
                        uint64_t eager)
{
    bool only_sends = true;
    i4_print(request, "These ranks wait for each other: ");
    for (size_t i = 0; i < json_array_size(cycle); i++) {
        const json_int_t rank = json_integer_value(json_array_get(cycle, i));
        only_sends &= is_equal(wait_of(waits, rank), "call", "MPI_Send");
        if (i < MAX_WAITS)
            i4_print(request, "%d → ", (int)rank);
        else if (i == MAX_WAITS)
            i4_print(request, "… → ");
    }
    i4_print(request, "%d\n", (int)json_integer_value(json_array_get(cycle, 0)));
    if (only_sends)
        i4_print(request,
                 "MPI_Send may wait for its receiver, and here does above %" PRIu64
                 " bytes (--eager).\n"
                 "Let one rank receive first, or use MPI_Sendrecv or MPI_Isend.\n",
                 eager);
}

/* A long list starts at the cycle, if there is one. */
static void print_deadlock(struct i4_request *request, const json_t *answer)
{
    const json_t *waits = json_object_get(answer, "deadlock");
    const json_t *cycle = json_object_get(answer, "cycle");
    const size_t count = json_array_size(waits);
    size_t shown = 0;
    if (count > MAX_WAITS && json_array_size(cycle) > 0) {
        for (; shown < I4_MIN(json_array_size(cycle), MAX_WAITS); shown++)
            print_wait(request, wait_of(waits, json_integer_value(json_array_get(cycle, shown))),
                       0);
    } else {
        for (size_t rows = 0; shown < count && rows < MAX_WAITS; rows++) {
            const json_t *first = json_array_get(waits, shown++);
            while (shown < count &&
                   continues(json_array_get(waits, shown - 1), json_array_get(waits, shown)))
                shown++;
            print_wait(request, first, i4_json_count_of(json_array_get(waits, shown - 1), "rank"));
        }
    }
    if (shown < count)
        i4_print(request, "and %zu more, which --json lists\n", count - shown);
    if (json_array_size(cycle) > 0)
        print_cycle(request, cycle, waits,
                    i4_json_count_of(json_object_get(answer, "machine"), "eager"));
}

/* ---- Reports ---- */

static void print_run(struct i4_request *request, const json_t *answer)
{
    const json_t *output = json_object_get(answer, "output");
    const size_t length = json_string_length(output);
    const uint64_t size = i4_json_count_of(answer, "size");
    const uint64_t messages = i4_json_count_of(answer, "messages");
    if (!json_is_true(json_object_get(answer, "output_printed")))
        i4_print(request, "%s", i4_json_string_of(answer, "output"));
    const bool is_deadlock = is_equal(answer, "status", "deadlock");
    if (!is_deadlock &&
        (i4_option_value(request, "quiet") || !is_equal(answer, "status", "halted")))
        return;
    if (length > 0)
        i4_print(request, "%s", json_string_value(output)[length - 1] == '\n' ? "\n" : "\n\n");
    if (is_deadlock) {
        print_deadlock(request, answer);
        return;
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%" PRIu64 " rank%s on %s: %s", size, i4_plural(size),
                    i4_json_string_of(answer, "network"), time_of(answer, "seconds").text);
    i4_print(request, ", %" PRIu64 " message%s, %" PRIu64 " bytes\n", messages, i4_plural(messages),
             i4_json_count_of(answer, "bytes"));
    print_ranks(request, answer);
    print_critical_path(request, json_object_get(answer, "critical_path"));
    print_traffic(request, answer);
    if (i4_json_float_of(json_object_get(answer, "mean"), "computing") == 0)
        i4_print_styled(
            request, I4_STYLE_DIM,
            "Computing took no time: call illiac_compute(flops), or give --compute host.\n");
}

static void print_runs(struct i4_request *request, const json_t *runs)
{
    int width = (int)strlen("network");
    for (size_t i = 0; i < json_array_size(runs); i++)
        width = I4_MAX(width, (int)strlen(i4_json_string_of(json_array_get(runs, i), "network")));
    i4_print_styled(request, I4_STYLE_DIM,
                    "%-*s  ranks       time  speed-up  efficiency  comp/comm  messages\n", width,
                    "network");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        i4_print(request, "%-*s%7" PRIu64, width, i4_json_string_of(run, "network"),
                 i4_json_count_of(run, "size"));
        if (!is_equal(run, "status", "halted")) {
            i4_print_styled(request, I4_STYLE_BAD, "%11s\n", i4_json_string_of(run, "status"));
            continue;
        }
        print_time_cell(request, run, "seconds");
        print_number_cell(request, run, "speedup", 10);
        print_number_cell(request, run, "efficiency", 12);
        print_number_cell(request, json_object_get(run, "mean"), "ratio", 11);
        i4_print(request, "%10" PRIu64 "\n", i4_json_count_of(run, "messages"));
    }
}

void i4_mpi_render(struct i4_request *request, const json_t *answer)
{
    if (json_object_get(answer, "runs"))
        print_runs(request, json_object_get(answer, "runs"));
    else if (json_object_get(answer, "ranks"))
        print_run(request, answer);
}
