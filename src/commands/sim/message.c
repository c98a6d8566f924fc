/* illiac net sim --message */
#include <stdlib.h>

#include "base/array.h"
#include "commands/sim/sim.h"
#include "sim/trace.h"

/* The head leaving a router. */
struct stop {
    uint32_t router;
    uint32_t cycle;
    uint32_t channel;
};

struct journey {
    const struct i4_model *model;
    struct i4_trace_packet packet;
    struct stop *stops;
    size_t count;
    size_t capacity;
    bool failed;
};

static void see(void *context, const struct i4_flit_move *move)
{
    struct journey *journey = context;
    const struct i4_model *model = journey->model;
    const struct i4_sim_wiring *wiring = &model->wiring;
    const uint32_t from = move->from >> model->lane_bits;
    if (move->flit != 0 || from >= i4_wiring_queue(wiring, 0))
        return;
    if (!I4_RESERVE(journey->stops, journey->capacity, journey->count + 1)) {
        journey->failed = true;
        return;
    }
    journey->stops[journey->count++] = (struct stop){
        from < wiring->links ? wiring->to[from] : wiring->entry[move->packet->source],
        move->departure - (model->settings.router_delay == 0), move->to >> model->lane_bits};
}

static bool read_ends(const struct i4_network *network, const char *text,
                      struct i4_trace_packet *message, struct i4_error *error)
{
    const char *comma = strchr(text, ',');
    char source[I4_NUMBER_SIZE] = "";
    if (!comma || (size_t)(comma - text) >= sizeof source)
        return i4_fail(error, "'%s' is not SRC,DST, such as 0,63", text);
    memcpy(source, text, (size_t)(comma - text));
    return i4_network_parse_terminal(network, source, &message->source, error) &&
           i4_network_parse_terminal(network, comma + 1, &message->destination, error);
}

static json_t *json_stop(const struct i4_sim_wiring *wiring, struct stop stop)
{
    const struct i4_multistage *stages = &wiring->stages;
    const char *way = stop.channel >= wiring->links               ? "terminal"
                      : i4_wiring_is_global(wiring, stop.channel) ? "global"
                                                                  : "link";
    json_t *object = json_pack("{sI si ss}", "cycle", (json_int_t)stop.cycle, "router",
                               (int)stop.router, "output", way);
    char name[I4_SWITCH_NAME_SIZE];
    if (stages->columns)
        json_object_set_new(object, "switch",
                            json_string(i4_switch_name(stages, stop.router / stages->rows,
                                                       stop.router % stages->rows, name)));
    return object;
}

static void fill_answer(struct i4_request *request, const struct i4_sim_request *sim,
                        const struct journey *journey, const struct i4_sim_outcome *outcome)
{
    const struct i4_sim_units units = i4_sim_units(sim->network);
    json_t *path = json_array();
    json_t *stops = json_array();
    for (size_t i = 0; i < journey->count; i++) {
        json_array_append_new(path, json_integer(journey->stops[i].router));
        json_array_append_new(stops, json_stop(&journey->model->wiring, journey->stops[i]));
    }
    if (units.flit_bytes)
        i4_answer_set(request, "latency_us", json_real(outcome->latency * units.microseconds));
    i4_answer_set(request, "latency", json_integer((json_int_t)outcome->latency));
    i4_answer_set(request, "hops", json_integer((json_int_t)outcome->hops));
    i4_answer_set(request, "path", path);
    i4_answer_set(request, "stops", stops);
    i4_answer_set(request, "source", json_integer(journey->packet.source));
    i4_answer_set(request, "destination", json_integer(journey->packet.destination));
    i4_answer_set(request, "routing", json_string(i4_routing_names[sim->routings.items[0]]));
    i4_answer_set(request, "settings", i4_sim_json_settings(sim));
}

/* A long packet on a detour can meet its own tail, if it has too few VCs. */
static enum i4_exit answer_deadlock(struct i4_request *request,
                                    const struct i4_sim_outcome *outcome)
{
    i4_answer_set(request, "status", json_string("deadlock"));
    i4_answer_set(request, "cycles", i4_json_count(outcome->cycles));
    i4_answer_set(request, "deadlock_cycle", i4_sim_json_deadlock(&outcome->deadlock));
    return I4_EXIT_FAULT;
}

static enum i4_exit follow(struct i4_request *request, const struct i4_sim_request *sim)
{
    if (sim->routings.count > 1)
        return i4_refuse(request, "--message takes one routing rule");
    struct journey journey = {sim->models[0], .packet.flits = sim->settings.packet};
    struct i4_error error;
    if (!read_ends(sim->network, i4_option_value(request, "message"), &journey.packet, &error))
        return i4_refuse(request, "--message: %s", error.message);
    const struct i4_trace trace = {&journey.packet, 1, 1, journey.packet.flits};
    const struct i4_monitor monitor = {.interrupt = i4_catch_interrupt(),
                                       .watcher = {&journey, .see = see}};
    struct i4_job job;
    struct i4_sim_outcome outcome = {0};
    enum i4_exit status = I4_EXIT_OK;
    if (!i4_job_open(&job, sim->network, 0, I4_PLACEMENT_CONTIGUOUS, 0, &error) ||
        !i4_trace_run(journey.model, &trace, &job, &monitor, &outcome, &error) ||
        (journey.failed && !i4_fail_memory(&error)))
        status = i4_request_fail(request, &error);
    else if (outcome.interrupted)
        status = I4_EXIT_INTERRUPTED;
    else if (outcome.deadlock.count > 0)
        status = answer_deadlock(request, &outcome);
    else
        fill_answer(request, sim, &journey, &outcome);
    free(outcome.deadlock.channels);
    free(journey.stops);
    i4_job_close(&job);
    return status;
}

enum i4_exit i4_sim_message(struct i4_request *request)
{
    static const char *const unused[] = {
        "traffic", "load", "burst",     "saturation", "shard",   "ranks",   "placement",
        "csv",     "plot", "histogram", "links",      "heatmap", "packets", NULL};
    if (request->argument_count > 1)
        return i4_refuse(request, "--message takes one network");
    uint64_t seed = 1;
    struct i4_sim_request sim = {0};
    const bool is_open = i4_sim_exclude(request, unused, "--message") &&
                         i4_option_count(request, "seed", 0, UINT64_MAX, &seed) &&
                         i4_sim_open(request, request->arguments[0], seed, &sim);
    const enum i4_exit status = is_open ? follow(request, &sim) : I4_EXIT_REFUSED;
    i4_sim_close(&sim);
    return status;
}

static void print_stop(struct i4_request *request, const json_t *stop)
{
    const char *output = i4_json_string_of(stop, "output");
    i4_print(request, "%7.0f  ", i4_sim_number(stop, "cycle"));
    if (json_object_get(stop, "switch"))
        i4_print(request, "switch %s", i4_json_string_of(stop, "switch"));
    else
        i4_print(request, "router %.0f", i4_sim_number(stop, "router"));
    i4_print(request, "%s\n",
             strcmp(output, "terminal") == 0 ? " for the terminal"
             : strcmp(output, "global") == 0 ? " by a global link"
                                             : "");
}

void i4_sim_render_message(struct i4_request *request, const json_t *answer)
{
    if (json_object_get(answer, "deadlock_cycle")) {
        i4_sim_print_deadlock(request, answer);
        return;
    }
    const json_t *settings = json_object_get(answer, "settings");
    const json_t *stops = json_object_get(answer, "stops");
    const double latency = i4_sim_number(answer, "latency");
    const double hops = i4_sim_number(answer, "hops");
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(settings, "network"));
    i4_print(request, ", one packet from %.0f to %.0f by %s routing\n",
             i4_sim_number(answer, "source"), i4_sim_number(answer, "destination"),
             i4_json_string_of(answer, "routing"));
    i4_sim_print_routers(request, settings);
    i4_print_styled(request, I4_STYLE_BOLD, "\n  cycle  the head leaves\n");
    for (size_t i = 0; i < json_array_size(stops); i++)
        print_stop(request, json_array_get(stops, i));
    i4_print(request, "\nlatency ");
    i4_print_styled(request, I4_STYLE_BOLD, "%.0f cycle%s", latency, latency == 1 ? "" : "s");
    if (json_object_get(answer, "latency_us"))
        i4_print(request, " = %.4g µs", i4_sim_number(answer, "latency_us"));
    i4_print(request, " to the last flit, over %.0f link%s\n", hops, hops == 1 ? "" : "s");
}
