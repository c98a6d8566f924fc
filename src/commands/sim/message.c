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
    struct stop *stops;
    size_t count;
    size_t capacity;
    bool failed;
};

static void see(void *context, const struct i4_move *move)
{
    struct journey *journey = context;
    const struct i4_model *model = journey->model;
    const struct i4_wiring *wiring = &model->wiring;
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

static void print_journey(struct i4_request *request, const struct journey *journey)
{
    const struct i4_wiring *wiring = &journey->model->wiring;
    const struct i4_multistage *stages = &wiring->stages;
    i4_print_styled(request, I4_STYLE_BOLD, "\n  cycle  the head leaves\n");
    for (size_t i = 0; i < journey->count; i++) {
        const struct stop stop = journey->stops[i];
        char name[I4_SWITCH_NAME_SIZE];
        if (stages->columns)
            i4_print(request, "%7u  switch %s", stop.cycle,
                     i4_switch_name(stages, stop.router / stages->rows, stop.router % stages->rows,
                                    name));
        else
            i4_print(request, "%7u  router %u", stop.cycle, stop.router);
        if (stop.channel >= wiring->links)
            i4_print(request, " for the terminal");
        else if (i4_wiring_is_global(wiring, stop.channel))
            i4_print(request, " by a global link");
        i4_print(request, "\n");
    }
}

static void answer(struct i4_request *request, const struct i4_sim_request *sim,
                   const struct journey *journey, struct i4_trace_packet message,
                   const struct i4_outcome *outcome)
{
    const struct i4_sim_units units = i4_sim_units(sim->network);
    json_t *settings = i4_sim_json_settings(sim);
    json_t *path = json_array();
    for (size_t i = 0; i < journey->count; i++)
        json_array_append_new(path, json_integer(journey->stops[i].router));
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_network_spec(sim->network));
    i4_print(request, ", one packet from %u to %u by %s routing\n", message.source,
             message.destination, i4_routing_names[journey->model->settings.routing]);
    i4_sim_print_routers(request, settings);
    print_journey(request, journey);
    i4_print(request, "\nlatency ");
    i4_print_styled(request, I4_STYLE_BOLD, "%.0f cycle%s", outcome->latency,
                    outcome->latency == 1 ? "" : "s");
    if (units.flit_bytes) {
        i4_print(request, " = %.4g µs", outcome->latency * units.microseconds);
        i4_answer_set(request, "latency_us", json_real(outcome->latency * units.microseconds));
    }
    i4_print(request, " to the last flit, over %.0f link%s\n", outcome->hops,
             outcome->hops == 1 ? "" : "s");
    i4_answer_set(request, "latency", json_integer((json_int_t)outcome->latency));
    i4_answer_set(request, "hops", json_integer((json_int_t)outcome->hops));
    i4_answer_set(request, "path", path);
    i4_answer_set(request, "settings", settings);
}

/* A long packet on a detour can meet its own tail, if it has too few VCs. */
static enum i4_exit answer_deadlock(struct i4_request *request, const struct i4_outcome *outcome)
{
    i4_answer_set(request, "status", json_string("deadlock"));
    i4_answer_set(request, "cycles", i4_json_count(outcome->cycles));
    i4_answer_set(request, "deadlock_cycle", i4_sim_json_deadlock(&outcome->deadlock));
    i4_sim_print_deadlock(request, request->answer);
    return I4_EXIT_FAULT;
}

enum i4_exit i4_sim_message(struct i4_request *request, const struct i4_sim_request *sim)
{
    static const char *const unused[] = {"traffic",   "load", "saturation", "shard", "ranks",
                                         "placement", "csv",  "plot",       NULL};
    if (!i4_sim_exclude(request, unused, "--message"))
        return I4_EXIT_REFUSED;
    if (sim->routings.count > 1)
        return i4_refuse(request, "--message takes one routing rule");
    struct i4_trace_packet message = {.flits = sim->settings.packet};
    struct i4_error error;
    if (!read_ends(sim->network, i4_option_value(request, "message"), &message, &error))
        return i4_refuse(request, "--message: %s", error.message);
    const struct i4_trace trace = {&message, 1, 1, message.flits};
    struct journey journey = {.model = sim->models[0]};
    const struct i4_monitor monitor = {.interrupt = i4_catch_interrupt(),
                                       .watcher = {&journey, .see = see}};
    struct i4_outcome outcome;
    enum i4_exit status = I4_EXIT_OK;
    if (!i4_trace_run(journey.model, &trace, &sim->jobs[0], &monitor, &outcome, &error) ||
        (journey.failed && !i4_fail_memory(&error)))
        status = i4_request_fail(request, &error);
    else if (outcome.interrupted)
        status = I4_EXIT_INTERRUPTED;
    else if (outcome.deadlock.count > 0)
        status = answer_deadlock(request, &outcome);
    else
        answer(request, sim, &journey, message, &outcome);
    free(outcome.deadlock.channels);
    free(journey.stops);
    return status;
}
