/* A run as JSON. */
#include <stdlib.h>

#include "base/file.h"
#include "commands/mpi/command.h"

enum { MAX_LISTED = 4096, MAX_SOURCE = 16 << 20 };

const char *const i4_mpi_activity_names[] = {"computing", "sending", "waiting", "network"};

static json_t *json_seconds(uint64_t time)
{
    return i4_json_float(i4_mpi_seconds(time));
}

static json_t *json_unless_negative(int32_t number)
{
    return number < 0 ? json_null() : json_integer(number);
}

/* ---- Places in the program ---- */

/* The last source that was read. One that cannot be read is empty. */
struct source_cache {
    const char *file;
    struct i4_text text;
};

/* The line ends with a newline or NUL. */
static const char *find_line(struct source_cache *cache, const struct i4_mpi_site *site)
{
    struct i4_error error;
    if (site->line == 0)
        return NULL;
    if (!cache->file || strcmp(cache->file, site->file) != 0) {
        cache->file = site->file;
        i4_text_truncate(&cache->text, 0);
        if (!i4_file_is(site->file, I4_FILE_REGULAR) ||
            !i4_file_read(site->file, MAX_SOURCE, "a source", &cache->text, &error))
            i4_text_truncate(&cache->text, 0);
    }
    const char *line = i4_text_string(&cache->text);
    for (uint32_t number = 1; line && number < site->line; number++)
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    return line && *line ? line : NULL;
}

static void add_site(json_t *object, const struct i4_mpi_site *site)
{
    json_object_set_new(object, "call", *site->call ? i4_json_text(site->call) : json_null());
    json_object_set_new(object, "file", site->line ? i4_json_text(site->file) : json_null());
    json_object_set_new(object, "line", site->line ? json_integer(site->line) : json_null());
}

static json_t *json_source(struct source_cache *cache, const struct i4_mpi_site *site)
{
    const char *line = find_line(cache, site);
    if (!line)
        return json_null();
    struct i4_text text = {0};
    line += strspn(line, " \t");
    i4_text_printf(&text, "%.*s", (int)I4_MIN(strcspn(line, "\r\n"), 200), line);
    json_t *source = i4_json_text(i4_text_string(&text));
    i4_text_free(&text);
    return source;
}

void i4_mpi_explain(struct i4_request *request, const struct i4_mpi_result *result,
                    const char *which_run)
{
    if (result->status == I4_MPI_HALTED)
        return;
    const struct i4_mpi_site *site = &result->sites[result->culprit_site];
    struct source_cache cache = {0};
    const struct i4_location location = {site->line ? site->file : NULL, site->line,
                                         .text = find_line(&cache, site)};
    i4_diagnostics_add(&request->diagnostics,
                       result->status == I4_MPI_INTERRUPTED ? I4_SEVERITY_NOTE : I4_SEVERITY_ERROR,
                       location, "%s%s%s%s", which_run ? which_run : "", which_run ? ": " : "",
                       result->status == I4_MPI_DEADLOCK ? "deadlock: " : "",
                       i4_text_string(&result->message));
    i4_text_free(&cache.text);
}

/* ---- What went wrong ---- */

static json_t *json_loose_ends(const struct i4_mpi_result *result,
                               const struct i4_mpi_loose_end *ends, size_t count)
{
    json_t *list = json_array();
    struct source_cache cache = {0};
    for (size_t i = 0; i < I4_MIN(count, MAX_LISTED); i++) {
        const struct i4_mpi_loose_end *end = &ends[i];
        json_t *item = json_pack("{si so so ss}", "rank", (int)end->rank, "peer",
                                 json_unless_negative(end->peer), "tag",
                                 json_unless_negative(end->tag), "kind",
                                 end->is_collective ? "collective"
                                 : end->is_send     ? "send"
                                                    : "receive");
        add_site(item, &result->sites[end->site]);
        json_object_set_new(item, "bytes", end->is_send ? i4_json_count(end->bytes) : json_null());
        json_object_set_new(item, "source", json_source(&cache, &result->sites[end->site]));
        json_array_append_new(list, item);
    }
    i4_text_free(&cache.text);
    return list;
}

/* Each rank waits for one other, so a walk of as many steps as there are ranks ends in a cycle if
 * it ends at all. The cycle is listed from its lowest rank. */
static json_t *json_cycle(const struct i4_mpi_result *result)
{
    int32_t awaited[I4_MPI_MAX_RANKS];
    for (uint32_t i = 0; i < result->rank_count; i++)
        awaited[i] = I4_MPI_NO_RANK;
    for (size_t i = 0; i < result->blocked_count; i++)
        awaited[result->blocked[i].rank] = result->blocked[i].peer;
    json_t *cycle = json_array();
    for (int32_t first = 0; first < (int32_t)result->rank_count; first++) {
        int32_t rank = awaited[first];
        for (uint32_t steps = 0; rank > first && steps < result->rank_count; steps++)
            rank = awaited[rank];
        if (rank != first)
            continue;
        do {
            json_array_append_new(cycle, json_integer(rank));
            rank = awaited[rank];
        } while (rank != first);
        break;
    }
    return cycle;
}

static void add_outcome(json_t *run, const struct i4_mpi_result *result, const char *status)
{
    if (result->status == I4_MPI_DEADLOCK) {
        json_object_set_new(run, "deadlock",
                            json_loose_ends(result, result->blocked, result->blocked_count));
        json_object_set_new(run, "cycle", json_cycle(result));
    } else if (result->status != I4_MPI_HALTED) {
        json_t *reason = json_pack("{so so}", "rank", json_unless_negative(result->culprit),
                                   "message", i4_json_text(i4_text_string(&result->message)));
        add_site(reason, &result->sites[result->culprit_site]);
        json_object_set_new(run, status, reason);
    }
    json_object_set_new(run, "unreceived",
                        json_loose_ends(result, result->unreceived, result->unreceived_count));
}

/* ---- Times and traffic ---- */

/* `ratio` is that of computation to communication, which includes waiting. */
static void add_times(json_t *object, const double seconds[I4_MPI_ACTIVITIES])
{
    const double communicating = seconds[I4_MPI_SENDING] + seconds[I4_MPI_WAITING];
    for (int i = 0; i < I4_MPI_ACTIVITIES; i++)
        json_object_set_new(object, i4_mpi_activity_names[i], i4_json_float(seconds[i]));
    json_object_set_new(object, "ratio",
                        communicating > 0 ? i4_json_float(seconds[I4_MPI_COMPUTING] / communicating)
                                          : json_null());
}

static void add_ranks(json_t *run, const struct i4_job *job, const struct i4_mpi_result *result)
{
    json_t *ranks = json_array();
    double means[I4_MPI_ACTIVITIES] = {0};
    uint64_t messages = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < result->rank_count; i++) {
        const struct i4_mpi_rank_result *rank = &result->ranks[i];
        json_t *item = json_pack("{si si so so}", "rank", (int)i, "terminal",
                                 (int)job->terminals[i], "messages", i4_json_count(rank->messages),
                                 "bytes", i4_json_count(rank->bytes));
        double seconds[I4_MPI_ACTIVITIES];
        for (int a = 0; a < I4_MPI_ACTIVITIES; a++) {
            seconds[a] = i4_mpi_seconds(rank->times[a]);
            means[a] += seconds[a] / result->rank_count;
        }
        add_times(item, seconds);
        json_array_append_new(ranks, item);
        messages += rank->messages;
        bytes += rank->bytes;
    }
    json_t *mean = json_object();
    add_times(mean, means);
    json_object_set_new(run, "messages", i4_json_count(messages));
    json_object_set_new(run, "bytes", i4_json_count(bytes));
    json_object_set_new(run, "mean", mean);
    json_object_set_new(run, "ranks", ranks);
}

static int heaviest_first(const void *left, const void *right)
{
    const struct i4_mpi_traffic *a = left;
    const struct i4_mpi_traffic *b = right;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static json_t *json_traffic(const struct i4_mpi_result *result)
{
    json_t *list = json_array();
    if (result->traffic_count > 0)
        qsort(result->traffic, result->traffic_count, sizeof *result->traffic, heaviest_first);
    for (size_t i = 0; i < I4_MIN(result->traffic_count, MAX_LISTED); i++) {
        const struct i4_mpi_traffic *pair = &result->traffic[i];
        json_array_append_new(list,
                              json_pack("{si si so so}", "from", (int)pair->from, "to",
                                        (int)pair->to, "messages", i4_json_count(pair->messages),
                                        "bytes", i4_json_count(pair->bytes)));
    }
    return list;
}

static json_t *json_critical_path(const struct i4_mpi_result *result)
{
    if (result->leg_count == 0)
        return json_null();
    uint64_t times[I4_MPI_IN_NETWORK + 1] = {0};
    uint64_t messages = 0;
    for (const struct i4_mpi_leg *leg = result->path; leg < result->path + result->leg_count;
         leg++) {
        times[leg->activity] += leg->to.time - leg->from.time;
        messages += leg->activity == I4_MPI_IN_NETWORK && leg->to.time > leg->from.time;
    }
    json_t *path = json_pack("{so}", "messages", i4_json_count(messages));
    for (int i = 0; i <= I4_MPI_IN_NETWORK; i++)
        json_object_set_new(path, i4_mpi_activity_names[i], json_seconds(times[i]));
    return path;
}

static json_t *json_machine(const struct i4_mpi_settings *settings)
{
    return json_pack(
        "{ss so so so so ss so ss}", "model", settings->model ? "flit" : "formula", "startup",
        json_seconds(settings->startup), "bandwidth", i4_json_float(settings->bandwidth),
        "hop_time", json_seconds(settings->hop_time), "eager", i4_json_count(settings->eager_limit),
        "algorithm", i4_algorithm_names[settings->algorithm], "flops",
        i4_json_count(settings->flops), "compute", settings->cpu_scale ? "host" : "none");
}

/* Output that is UTF-8 is kept exactly. */
static json_t *json_stream(const struct i4_text *stream)
{
    json_t *exact = json_stringn(i4_text_string(stream), stream->length);
    if (exact)
        return exact;
    struct i4_text text = {0};
    i4_text_add_printable(&text, i4_text_string(stream), stream->length);
    json_t *string = i4_json_text(i4_text_string(&text));
    i4_text_free(&text);
    return string;
}

json_t *i4_mpi_json_run(const struct i4_mpi_settings *settings, const struct i4_mpi_result *result,
                        bool details)
{
    static const char *const statuses[] = {"halted", "deadlock", "fault", "limit", "interrupted"};
    json_t *run = json_pack("{ss so si so so so so}", "status", statuses[result->status], "network",
                            i4_json_text(i4_network_spec(settings->job->network)), "size",
                            (int)result->rank_count, "machine", json_machine(settings), "output",
                            json_stream(&result->streams[I4_PROCESS_OUTPUT]), "errors",
                            json_stream(&result->streams[I4_PROCESS_ERRORS]), "seconds",
                            json_seconds(result->time));
    add_ranks(run, settings->job, result);
    add_outcome(run, result, statuses[result->status]);
    json_object_set_new(run, "critical_path", json_critical_path(result));
    json_object_set_new(run, "pairs", i4_json_count(result->traffic_count));
    if (details)
        json_object_set_new(run, "traffic", json_traffic(result));
    return run;
}
