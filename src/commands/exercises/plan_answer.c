/* The answer of `net permute` on a multistage network. */
#include <stdlib.h>

#include "commands/exercises/subject.h"

/* Pairs times columns. Beneš on 65,536 terminals fits, and takes a few hundred megabytes. */
enum { MAX_LISTED = 1 << 21 };

struct listing {
    struct i4_request *request;
    const struct i4_plan *plan;
    bool whole; /* or else only as much as the text shows */
};

static size_t listed(const struct listing *listing, size_t count, size_t shown)
{
    return listing->whole ? count : I4_MIN(count, shown);
}

static json_t *json_pair(const struct i4_plan *plan, uint32_t pair)
{
    return json_pack("[II]", (json_int_t)plan->pairs.sources[pair],
                     (json_int_t)plan->pairs.destinations[pair]);
}

static json_t *json_path(const struct i4_plan *plan, uint32_t pair)
{
    const struct i4_multistage *net = &plan->net;
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    json_t *ports = json_array();
    json_t *switches = json_array();
    i4_multistage_trace(net, plan->pairs.sources[pair], plan->routes[pair], lines);
    for (unsigned column = 0; column < net->columns; column++) {
        char name[I4_SWITCH_NAME_SIZE];
        char move[I4_SWITCH_NAME_SIZE];
        const unsigned port = i4_route_port(net, plan->routes[pair], column);
        i4_switch_name(net, column, i4_multistage_row_at(net, column, lines[column]), name);
        json_array_append_new(ports, json_integer(port));
        json_array_append_new(
            switches,
            json_pack("[ss]", name, i4_switch_move_name(net, column, lines[column], port, move)));
    }
    return json_pack("{so so so}", "pair", json_pair(plan, pair), "ports", ports, "switches",
                     switches);
}

static void set_clashes(const struct listing *listing, const char *const keys[3],
                        const struct i4_clashes *clashes)
{
    const struct i4_plan *plan = listing->plan;
    json_t *names = json_array();
    json_t *pairs = json_array();
    for (size_t i = 0; i < listed(listing, clashes->count, I4_MAX_SHOWN); i++) {
        const struct i4_clash *clash = &clashes->items[i];
        char name[I4_SWITCH_NAME_SIZE];
        i4_switch_name(&plan->net, clash->column, clash->row, name);
        json_array_append_new(names, json_string(name));
        json_array_append_new(pairs, json_pack("[oo]", json_pair(plan, clash->pairs[0]),
                                               json_pair(plan, clash->pairs[1])));
    }
    i4_answer_set(listing->request, keys[0], names);
    i4_answer_set(listing->request, keys[1], pairs);
    i4_answer_set(listing->request, keys[2], i4_json_count(clashes->count));
}

/* The output that both words of each conflict want. Cells have none. */
static json_t *json_conflict_ports(const struct listing *listing)
{
    const struct i4_plan *plan = listing->plan;
    const size_t count = plan->net.kind == I4_MULTISTAGE_ADM ? 0 : plan->conflicts.count;
    json_t *ports = json_array();
    for (size_t i = 0; i < listed(listing, count, I4_MAX_SHOWN); i++) {
        const struct i4_clash *clash = &plan->conflicts.items[i];
        const unsigned port =
            i4_route_port(&plan->net, plan->routes[clash->pairs[0]], clash->column);
        char name[I4_SWITCH_NAME_SIZE];
        json_array_append_new(ports, json_string(i4_port_name(&plan->net, port, name)));
    }
    return ports;
}

/* A wide switch has no named states, so it gets a list of [input, port]. */
static void add_wide_settings(json_t *object, const struct i4_plan *plan, uint32_t pair)
{
    const struct i4_multistage *net = &plan->net;
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    i4_multistage_trace(net, plan->pairs.sources[pair], plan->pass_routes[pair], lines);
    for (unsigned column = 0; column < net->columns; column++) {
        char name[I4_SWITCH_NAME_SIZE];
        i4_switch_name(net, column, i4_multistage_row_at(net, column, lines[column]), name);
        if (!json_object_get(object, name))
            json_object_set_new(object, name, json_array());
        json_array_append_new(json_object_get(object, name),
                              json_pack("[ii]",
                                        (int)(lines[column] % i4_multistage_inputs(net, column)),
                                        (int)i4_route_port(net, plan->pass_routes[pair], column)));
    }
}

static void add_settings(const struct listing *listing, json_t *object, uint32_t pass)
{
    const struct i4_plan *plan = listing->plan;
    const size_t room = (size_t)(plan->starts[pass + 1] - plan->starts[pass]) * plan->net.columns;
    struct i4_setting *settings = calloc(room + 1, sizeof *settings);
    const size_t count = settings ? i4_plan_settings(plan, pass, settings) : 0;
    listing->request->out.failed |= !settings;
    for (size_t i = 0; i < count; i++) {
        char name[I4_SWITCH_NAME_SIZE];
        json_object_set_new_nocheck(
            object, i4_switch_name(&plan->net, settings[i].column, settings[i].row, name),
            json_string_nocheck(i4_switch_state_name(settings[i].state)));
    }
    free(settings);
}

static json_t *json_settings(const struct listing *listing, uint32_t pass)
{
    const struct i4_plan *plan = listing->plan;
    json_t *object = json_object();
    if (!listing->whole && plan->net.lines > I4_MAX_SHOWN)
        return object;
    if (!i4_multistage_is_wide(&plan->net))
        add_settings(listing, object, pass);
    else
        for (uint32_t at = plan->starts[pass]; at < plan->starts[pass + 1]; at++)
            add_wide_settings(object, plan, plan->order[at]);
    return object;
}

static json_t *json_schedule(const struct listing *listing)
{
    const struct i4_plan *plan = listing->plan;
    json_t *schedule = json_array();
    for (uint32_t pass = 0; pass < listed(listing, plan->pass_count, I4_MAX_PASSES_SHOWN); pass++) {
        const uint32_t count = plan->starts[pass + 1] - plan->starts[pass];
        json_t *pairs = json_array();
        for (uint32_t i = 0; i < listed(listing, count, I4_MAX_SHOWN); i++)
            json_array_append_new(pairs, json_pair(plan, plan->order[plan->starts[pass] + i]));
        json_array_append_new(schedule, json_pack("{so so sI}", "pairs", pairs, "settings",
                                                  json_settings(listing, pass), "pair_count",
                                                  (json_int_t)count));
    }
    return schedule;
}

static void set_lists(const struct listing *listing)
{
    static const char *const conflicts[] = {"conflicts", "conflict_pairs", "conflict_count"};
    static const char *const contested[] = {"contested", "contested_pairs", "contested_count"};
    const struct i4_plan *plan = listing->plan;
    if (!plan->blocked) {
        i4_answer_set(listing->request, "settings", json_settings(listing, 0));
        return;
    }
    set_clashes(listing, conflicts, &plan->conflicts);
    i4_answer_set(listing->request, "conflict_ports", json_conflict_ports(listing));
    set_clashes(listing, contested, &plan->contested);
    i4_answer_set(listing->request, "schedule", json_schedule(listing));
}

static json_t *json_notes(const struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    const bool rerouted = subject->failed.count || i4_option_value(request, "reroute");
    json_t *notes = json_array();
    for (size_t i = 0; i < subject->failed.count; i++) {
        const struct i4_stage_link *link = &subject->failed.items[i];
        char name[I4_SWITCH_NAME_SIZE];
        char port[I4_SWITCH_NAME_SIZE];
        json_array_append_new(
            notes, json_sprintf("No path uses the failed link %s:%s.",
                                i4_switch_name(&plan->net, link->column, link->row, name),
                                i4_port_name(&plan->net, link->port, port)));
    }
    if (plan->gave_up)
        json_array_append_new(
            notes,
            json_string(
                "The search for other paths stopped early, so some may still pass at once."));
    else if (plan->blocked && plan->net.kind == I4_MULTISTAGE_ADM)
        json_array_append_new(
            notes,
            json_string(rerouted
                            ? "No choice among the other paths passes at once."
                            : "These are the destination-tag paths; --reroute tries the others."));
    if (subject->pairs.multicast && !plan->multicast)
        json_array_append_new(
            notes,
            json_string(
                "These switches cannot copy, so a source sends a word to each destination."));
    return notes;
}

void i4_answer_plan(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    const struct listing listing = {request, plan, i4_request_wants_json(request)};
    i4_answer_set(request, "kind", json_string(i4_multistage_name(plan->net.kind)));
    i4_answer_set(request, "steps", i4_json_count(plan->steps));
    i4_answer_set(request, "blocked", json_boolean(plan->blocked));
    i4_answer_set(request, "passes", json_integer(plan->pass_count));
    i4_answer_set(request, "passes_exact", json_boolean(plan->fewest));
    for (enum i4_signals_kind kind = I4_SIGNALS_STAGE; kind <= I4_SIGNALS_PARTIAL; kind++) {
        struct i4_signals control;
        if (i4_signals_for_pairs(&plan->net, kind, &plan->pairs, &control))
            i4_answer_control(request, &plan->net, &control);
    }
    i4_answer_columns(request, &plan->net);
    i4_answer_set(request, "copies",
                  json_boolean(subject->pairs.multicast && plan->net.kind == I4_MULTISTAGE_OMEGA));
    i4_answer_set(request, "notes", json_notes(request, subject));
    json_t *paths = json_array();
    for (uint32_t pair = 0; plan->pairs.count <= I4_MAX_SHOWN && pair < plan->pairs.count; pair++)
        json_array_append_new(paths, json_path(plan, pair));
    i4_answer_set(request, "paths", paths);
    if (listing.whole && plan->pairs.count * plan->net.columns > MAX_LISTED)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "switches are listed only while pairs × columns is at most %d",
                           MAX_LISTED);
    else
        set_lists(&listing);
}
