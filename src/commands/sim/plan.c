#include "commands/sim/plan.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "net/function.h"

enum { MAX_FILE_BYTES = 256 << 20 };

static const char matrix_prefix[] = "matrix:";

/* ---- Numbers ---- */

static bool read_load(const char **text, double *load)
{
    char *end = NULL;
    *load = i4_float_read(*text, &end);
    *text = end;
    return *load > 0 && *load <= 1;
}

/* One load or one range. */
static bool add_loads(struct i4_sweep_plan *plan, const char **text, struct i4_error *error)
{
    const char *start = *text;
    double from = 0;
    bool is_valid = read_load(text, &from);
    double to = from;
    double step = 1;
    const bool is_range = is_valid && **text == ':';
    if (is_range) {
        ++*text;
        is_valid =
            read_load(text, &to) && to >= from && *(*text)++ == ':' && read_load(text, &step);
    }
    if (!is_valid || (**text != ',' && **text != '\0'))
        return i4_fail(error,
                       "'%.*s' is not a load above 0 and at most 1, or a range such as 0.1:0.5:0.1",
                       (int)strcspn(start, ","), start);
    const double steps = floor((to - from) / step + 1e-9);
    if (steps >= (double)(I4_SIM_MAX_LOADS - plan->load_count))
        return i4_fail(error, "a sweep may have at most %d loads", I4_SIM_MAX_LOADS);
    plan->loads[plan->load_count++] = from;
    for (unsigned i = 1; i <= (unsigned)steps; i++) /* 0.1 + 2 × 0.1 is to be 0.3 */
        plan->loads[plan->load_count++] = fmin(to, round((from + i * step) * 1e12) / 1e12);
    return true;
}

static bool read_loads(struct i4_request *request, struct i4_sweep_plan *plan)
{
    plan->searches = i4_option_value(request, "saturation") != NULL;
    for (const char *text = i4_option_value(request, "load"); text;
         text = *text ? text + 1 : NULL) {
        struct i4_error error;
        if (!add_loads(plan, &text, &error)) {
            i4_error_prefix(&error, "--load");
            return i4_sim_fail(request, &error);
        }
    }
    if (plan->load_count == 0 && !plan->searches)
        i4_refuse(request, "say what to run: --load 0.1,0.2, --saturation, --message SRC,DST, or "
                           "--traffic with a trace file");
    return plan->load_count > 0 || plan->searches;
}

static bool read_shard(struct i4_request *request, struct i4_sweep_plan *plan)
{
    const char *text = i4_option_value(request, "shard");
    plan->shard = plan->shards = 1;
    if (!text)
        return true;
    const char *slash = strchr(text, '/');
    char index[I4_NUMBER_SIZE] = "";
    struct i4_error error;
    if (slash && (size_t)(slash - text) < sizeof index)
        memcpy(index, text, (size_t)(slash - text));
    if (slash && i4_count_parse(slash + 1, 1, I4_SIM_MAX_SHARDS, &plan->shards, &error) &&
        i4_count_parse(index, 1, plan->shards, &plan->shard, &error))
        return true;
    i4_refuse(request, "--shard: '%s' is not I/N, with I from 1 to N and N at most %d", text,
              I4_SIM_MAX_SHARDS);
    return false;
}

static bool parse_seed(const char *text, size_t length, uint64_t *seed, struct i4_error *error)
{
    char number[2 * I4_NUMBER_SIZE + 4] = "";
    if (length >= sizeof number)
        return i4_fail(error, "the number is too long");
    memcpy(number, text, length);
    return i4_count_parse(number, 0, UINT64_MAX, seed, error);
}

/* One seed, or FROM:TO. */
static bool add_seeds(struct i4_sweep_plan *plan, const char *text, size_t length,
                      struct i4_error *error)
{
    const size_t colon = strcspn(text, ":,");
    const size_t second = colon < length ? colon + 1 : 0;
    uint64_t from = 0;
    uint64_t to = 0;
    if (!parse_seed(text, colon, &from, error) ||
        !parse_seed(text + second, length - second, &to, error))
        return false;
    if (to < from)
        return i4_fail(error, "a range must go upward, as in 1:5");
    if (to - from >= I4_SIM_MAX_SEEDS - plan->seed_count)
        return i4_fail(error, "a sweep may have at most %d seeds", I4_SIM_MAX_SEEDS);
    for (size_t i = 0; i < plan->seed_count; i++)
        if (plan->seeds[i] >= from && plan->seeds[i] <= to)
            return i4_fail(error, "%llu is listed twice", (unsigned long long)plan->seeds[i]);
    for (uint64_t i = 0; i <= to - from; i++)
        plan->seeds[plan->seed_count++] = from + i;
    return true;
}

static bool read_seeds(struct i4_request *request, struct i4_sweep_plan *plan)
{
    for (const char *text = i4_option_value(request, "seed") ? i4_option_value(request, "seed")
                                                             : "1";
         text;) {
        struct i4_error error;
        const size_t length = strcspn(text, ",");
        if (!add_seeds(plan, text, length, &error)) {
            i4_error_prefix(&error, "--seed");
            return i4_sim_fail(request, &error);
        }
        text = text[length] ? text + length + 1 + strspn(text + length + 1, " ") : NULL;
    }
    return true;
}

/* ---- Traffic ---- */

/* A pattern's name comes first, so that no file in the folder can change what a command means. */
static bool detect_trace(struct i4_sweep_plan *plan, struct i4_error *error)
{
    const char *pattern = plan->pattern;
    struct i4_file_info info;
    if (i4_traffic_is_named(pattern) || !(strcmp(pattern, "-") == 0 || strpbrk(pattern, "./") ||
                                          i4_file_info(pattern, true, &info)))
        return true;
    struct i4_function *function = i4_function_new(pattern, plan->networks[0].sim.ranks, error);
    plan->has_trace = function == NULL;
    i4_function_free(function);
    return !plan->has_trace || error->kind != I4_ERROR_MEMORY;
}

/* Each network checks the ranks for itself, but only the first reports what was skipped. */
static bool read_trace(struct i4_request *request, struct i4_sweep_plan *plan,
                       struct i4_error *error)
{
    struct i4_text text = {0};
    bool done = i4_file_read(plan->pattern, MAX_FILE_BYTES, "a trace", &text, error);
    for (size_t i = 0; done && i < plan->network_count; i++) {
        struct i4_planned_network *network = &plan->networks[i];
        const size_t known = request->diagnostics.count;
        done = i4_trace_parse(&network->trace, plan->pattern, &text, network->sim.ranks,
                              &request->diagnostics, error);
        if (done && i > 0)
            request->diagnostics.count = known;
    }
    i4_text_free(&text);
    return done;
}

static bool read_matrix(struct i4_request *request, struct i4_sweep_plan *plan,
                        struct i4_table *matrix, struct i4_error *error)
{
    const char *path = plan->pattern + strlen(matrix_prefix);
    struct i4_text text = {0};
    const bool done = i4_file_read(path, MAX_FILE_BYTES, "a traffic matrix", &text, error) &&
                      i4_table_parse(path, i4_text_string(&text), text.length, matrix,
                                     &request->diagnostics, error);
    i4_text_free(&text);
    for (size_t i = 0; i < matrix->count; i++)
        plan->matrix_digest = i4_random_mix(plan->matrix_digest + matrix->words[i] + 1);
    return done;
}

static bool place_traffic(const struct i4_sweep_plan *plan, struct i4_planned_network *network,
                          const struct i4_table *matrix, struct i4_error *error)
{
    const struct i4_sim_request *sim = &network->sim;
    const size_t count = sim->placements.count * plan->seed_count;
    network->placed = calloc(count, sizeof *network->placed);
    if (!network->placed)
        return i4_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        struct i4_placed_traffic *placed = &network->placed[network->placed_count++];
        const uint64_t seed = plan->seeds[i % plan->seed_count];
        placed->placement = (enum i4_placement)sim->placements.items[i / plan->seed_count];
        if (!i4_job_open(&placed->job, sim->network, sim->ranks, placed->placement, seed, error))
            return false;
        if (matrix->words &&
            !i4_traffic_open_matrix(&placed->traffic, &placed->job, matrix, error)) {
            i4_error_prefix(error, "%s", plan->pattern + strlen(matrix_prefix));
            return false;
        }
        if (!matrix->words && !plan->has_trace &&
            !i4_traffic_open(&placed->traffic, &placed->job, plan->pattern, seed, error))
            return false;
    }
    return true;
}

static bool read_traffic(struct i4_request *request, struct i4_sweep_plan *plan)
{
    const char *typed = i4_option_value(request, "traffic");
    struct i4_table matrix = {.type = I4_TYPE_FLOAT};
    struct i4_error error;
    plan->pattern = typed ? typed : "uniform";
    bool done = strncmp(plan->pattern, matrix_prefix, strlen(matrix_prefix)) == 0
                    ? read_matrix(request, plan, &matrix, &error)
                    : detect_trace(plan, &error);
    done = done && (!plan->has_trace || read_trace(request, plan, &error));
    for (size_t i = 0; done && i < plan->network_count; i++)
        done = place_traffic(plan, &plan->networks[i], &matrix, &error);
    free(matrix.words);
    return done || i4_sim_fail(request, &error);
}

static bool check_trace_options(struct i4_request *request)
{
    static const char *const unused[] = {"load", "warmup", "cycles", "packet", NULL};
    for (const char *const *option = unused; *option; option++)
        if (i4_option_value(request, *option))
            i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                               "--%s is ignored: a trace sets its own packets and times", *option);
    return i4_sim_exclude(request, (const char *const[]){"saturation", "burst", NULL}, "a trace");
}

/* ---- Series ---- */

static bool open_networks(struct i4_request *request, struct i4_sweep_plan *plan)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        struct i4_sim_request *sim = &plan->networks[plan->network_count++].sim;
        if (!i4_sim_open(request, request->arguments[i], plan->seeds[0], sim))
            return false;
        for (size_t j = 0; j < i; j++) {
            const char *spec = i4_network_spec(sim->network);
            if (strcmp(spec, i4_network_spec(plan->networks[j].sim.network)) == 0) {
                i4_refuse(request, "%s is listed twice", spec);
                return false;
            }
        }
    }
    return plan->networks[0].sim.settings.switching != I4_SWITCHING_DROP ||
           i4_sim_exclude(request, (const char *const[]){"saturation", "burst", NULL},
                          "drop switching");
}

static bool list_series(struct i4_sweep_plan *plan, struct i4_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->network_count; i++)
        count += plan->networks[i].sim.routings.count * plan->networks[i].placed_count;
    plan->runs = count * (plan->has_trace ? 1 : plan->load_count + plan->searches);
    if (plan->runs > I4_SIM_MAX_RUNS)
        return i4_fail(error, "a sweep may have at most %d runs, not %zu", I4_SIM_MAX_RUNS,
                       plan->runs);
    plan->series = calloc(count + 1, sizeof *plan->series);
    if (!plan->series)
        return i4_fail_memory(error);
    for (size_t i = 0; i < plan->network_count; i++) {
        const struct i4_planned_network *network = &plan->networks[i];
        for (size_t j = 0; j < network->sim.routings.count * network->placed_count; j++) {
            struct i4_series *series = &plan->series[plan->series_count++];
            *series = (struct i4_series){*network->sim.models[j / network->placed_count],
                                         &network->placed[j % network->placed_count],
                                         plan->has_trace ? &network->trace : NULL};
            series->model.settings.seed = plan->seeds[j % plan->seed_count];
        }
    }
    return true;
}

bool i4_sweep_plan_read(struct i4_request *request, struct i4_sweep_plan *plan)
{
    struct i4_error error;
    return read_seeds(request, plan) && open_networks(request, plan) && read_shard(request, plan) &&
           read_traffic(request, plan) &&
           (plan->has_trace ? check_trace_options(request) : read_loads(request, plan)) &&
           (list_series(plan, &error) || i4_sim_fail(request, &error));
}

void i4_sweep_plan_close(struct i4_sweep_plan *plan)
{
    for (size_t i = 0; i < plan->network_count; i++) {
        struct i4_planned_network *network = &plan->networks[i];
        for (size_t j = 0; j < network->placed_count; j++) {
            i4_traffic_close(&network->placed[j].traffic);
            i4_job_close(&network->placed[j].job);
        }
        free(network->placed);
        i4_trace_free(&network->trace);
        i4_sim_close(&network->sim);
    }
    free(plan->series);
}

/* ---- The settings in the answer ---- */

static json_t *json_names(const struct i4_choices *choices, const char *const *names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < choices->count; i++)
        json_array_append_new(list, json_string(names[choices->items[i]]));
    return list;
}

static json_t *json_network(const struct i4_sweep_plan *plan,
                            const struct i4_planned_network *network)
{
    const struct i4_sim_request *sim = &network->sim;
    const uint32_t vcs = sim->settings.vcs;
    json_t *object = i4_sim_json_settings(sim);
    json_object_set_new(object, "vcs", vcs ? json_integer(vcs) : json_null());
    json_object_set_new(object, "routings", json_names(&sim->routings, i4_routing_names));
    json_object_set_new(object, "placements", json_names(&sim->placements, i4_placement_names));
    json_object_set_new(object, "traffic", i4_json_text(plan->pattern));
    if (plan->has_trace) {
        json_object_set_new(object, "trace_packets", i4_json_count(network->trace.count));
        json_object_set_new(object, "trace_digest",
                            i4_json_word(i4_trace_digest(&network->trace), I4_TYPE_HEX));
        return object;
    }
    json_t *loads = json_array();
    for (size_t i = 0; i < plan->load_count; i++)
        json_array_append_new(loads, json_real(plan->loads[i]));
    json_object_set_new(object, "loads", loads);
    json_object_set_new(object, "saturation", json_boolean(plan->searches));
    json_object_set_new(object, "warmup", json_integer(sim->settings.warmup));
    json_object_set_new(object, "cycles", json_integer(sim->settings.cycles));
    if (plan->matrix_digest)
        json_object_set_new(object, "matrix_digest",
                            i4_json_word(plan->matrix_digest, I4_TYPE_HEX));
    if (sim->settings.burst > 1)
        json_object_set_new(object, "burst", json_integer(sim->settings.burst));
    return object;
}

/* A key that release 1.0 lacks is left out unless it is needed, so that its shards still fit. */
json_t *i4_sweep_plan_json(const struct i4_sweep_plan *plan)
{
    json_t *object = json_network(plan, &plan->networks[0]);
    if (plan->network_count > 1)
        json_object_set_new(object, "networks", json_array());
    for (size_t i = 0; plan->network_count > 1 && i < plan->network_count; i++)
        json_array_append_new(json_object_get(object, "networks"),
                              json_network(plan, &plan->networks[i]));
    if (plan->seed_count > 1)
        json_object_set_new(object, "seeds", json_array());
    for (size_t i = 0; plan->seed_count > 1 && i < plan->seed_count; i++)
        json_array_append_new(json_object_get(object, "seeds"), i4_json_count(plan->seeds[i]));
    return object;
}
