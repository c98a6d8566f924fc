/* illiac net sim --message */
#include <stdlib.h>

#include "base/array.h"
#include "cli/sim/sim.h"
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
                      struct i4_message *message, struct i4_error *error)
{
    const char *comma = strchr(text, ',');
    char source[I4_NUMBER_SIZE] = "";
    if (!comma || (size_t)(comma - text) >= sizeof source)
        return i4_fail(error, "'%s' is not SRC,DST, such as 0,63", text);
    memcpy(source, text, (size_t)(comma - text));
    return i4_network_parse_terminal(network, source, &message->source, error) &&
           i4_network_parse_terminal(network, comma + 1, &message->destination, error);
}

static void print_journey(struct cli *cli, const struct journey *journey)
{
    const struct i4_wiring *wiring = &journey->model->wiring;
    const struct i4_multistage *stages = &wiring->stages;
    cli_print_styled(cli, CLI_BOLD, "\n  cycle  the head leaves\n");
    for (size_t i = 0; i < journey->count; i++) {
        const struct stop stop = journey->stops[i];
        char name[I4_SWITCH_NAME_SIZE];
        if (stages->columns)
            cli_print(cli, "%7u  switch %s", stop.cycle,
                      i4_switch_name(stages, stop.router / stages->rows, stop.router % stages->rows,
                                     name));
        else
            cli_print(cli, "%7u  router %u", stop.cycle, stop.router);
        if (stop.channel >= wiring->links)
            cli_print(cli, " for the terminal");
        else if (i4_wiring_is_global(wiring, stop.channel))
            cli_print(cli, " by a global link");
        cli_print(cli, "\n");
    }
}

static void answer(struct cli *cli, const struct cli_sim_request *request,
                   const struct journey *journey, struct i4_message message,
                   const struct i4_outcome *outcome)
{
    const struct i4_sim_units units = i4_sim_units(request->network);
    json_t *settings = cli_sim_json_settings(request);
    json_t *path = json_array();
    for (size_t i = 0; i < journey->count; i++)
        json_array_append_new(path, json_integer(journey->stops[i].router));
    cli_print_styled(cli, CLI_BOLD, "%s", i4_network_spec(request->network));
    cli_print(cli, ", one packet from %u to %u by %s routing\n", message.source,
              message.destination, i4_routing_names[journey->model->settings.routing]);
    cli_sim_print_routers(cli, settings);
    print_journey(cli, journey);
    cli_print(cli, "\nlatency ");
    cli_print_styled(cli, CLI_BOLD, "%.0f cycle%s", outcome->latency,
                     outcome->latency == 1 ? "" : "s");
    if (units.flit_bytes) {
        cli_print(cli, " = %.4g µs", outcome->latency * units.microseconds);
        cli_answer(cli, "latency_us", json_real(outcome->latency * units.microseconds));
    }
    cli_print(cli, " to the last flit, over %.0f link%s\n", outcome->hops,
              outcome->hops == 1 ? "" : "s");
    cli_answer(cli, "latency", json_integer((json_int_t)outcome->latency));
    cli_answer(cli, "hops", json_integer((json_int_t)outcome->hops));
    cli_answer(cli, "path", path);
    cli_answer(cli, "settings", settings);
}

/* A long packet on a detour can meet its own tail, if it has too few VCs. */
static enum cli_exit answer_deadlock(struct cli *cli, const struct i4_outcome *outcome)
{
    cli_answer(cli, "status", json_string("deadlock"));
    cli_answer(cli, "cycles", json_integer(outcome->cycles));
    cli_answer(cli, "deadlock_cycle", cli_sim_json_deadlock(&outcome->deadlock));
    cli_sim_print_deadlock(cli, cli->answer);
    return CLI_FAULT;
}

enum cli_exit cli_sim_message(struct cli *cli, const struct cli_sim_request *request)
{
    static const char *const unused[] = {"traffic",   "load", "saturation", "shard", "ranks",
                                         "placement", "csv",  "plot",       NULL};
    if (!cli_sim_exclude(cli, unused, "--message"))
        return CLI_REFUSED;
    if (request->routings.count > 1)
        return cli_refuse(cli, "--message takes one routing rule");
    struct i4_message message = {.flits = request->settings.packet};
    struct i4_error error;
    if (!read_ends(request->network, cli_value(cli, "message"), &message, &error))
        return cli_refuse(cli, "--message: %s", error.message);
    const struct i4_trace trace = {&message, 1, 1, message.flits};
    struct journey journey = {.model = request->models[0]};
    const struct i4_monitor monitor = {.interrupt = cli_catch_interrupt(),
                                       .watcher = {&journey, see}};
    struct i4_outcome outcome;
    enum cli_exit status = CLI_OK;
    if (!i4_trace_run(journey.model, &trace, &request->jobs[0], &monitor, &outcome, &error) ||
        (journey.failed && !i4_fail_memory(&error)))
        status = cli_fail(cli, &error);
    else if (outcome.interrupted)
        status = CLI_INTERRUPTED;
    else if (outcome.deadlock.count > 0)
        status = answer_deadlock(cli, &outcome);
    else
        answer(cli, request, &journey, message, &outcome);
    free(outcome.deadlock.channels);
    free(journey.stops);
    return status;
}
