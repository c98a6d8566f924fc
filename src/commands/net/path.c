/* illiac net path */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/net/net.h"
#include "net/paths.h"

struct trip {
    const struct i4_network *network;
    uint32_t source;
    uint32_t destination;
    struct i4_node_path path; /* the route, or the path to check */
    struct i4_shortest_paths shortest;
};

/* ---- The answer ---- */

/* The first `count` nodes of the path, each with the link that leads to it. */
static void set_walk(struct i4_request *request, const struct trip *trip, size_t count)
{
    json_t *walk = json_array();
    for (size_t i = 0; i < i4_net_shown(request, count); i++) {
        const uint32_t *node = &trip->path.nodes[i];
        char link[I4_PORT_NAME_SIZE] = "";
        if (i > 0)
            i4_network_port_name(trip->network, node[-1],
                                 i4_network_port_to(trip->network, node[-1], *node), link);
        json_array_append_new(walk,
                              json_pack("{ss sI so}", "link", link, "node", (json_int_t)*node,
                                        "place", i4_net_place(request, trip->network, *node)));
    }
    i4_answer_set(request, "walk", walk);
}

static void set_paths(struct i4_request *request, const struct trip *trip)
{
    const struct i4_shortest_paths *shortest = &trip->shortest;
    const struct i4_shape *shape = i4_network_shape(trip->network);
    char text[I4_NUMBER_SIZE];
    json_t *listed = json_array();
    for (size_t i = 0; i < shortest->listed; i++)
        json_array_append_new(listed,
                              i4_json_numbers(shortest->paths[i], (size_t)shortest->distance + 1));
    i4_answer_set(request, "through_routers",
                  json_boolean(shape->concentration > 1 || shape->terminals != shape->nodes));
    i4_answer_set(request, "path", i4_json_numbers(trip->path.nodes, trip->path.count));
    i4_answer_set(request, "hops", i4_json_count(trip->path.count - 1));
    i4_answer_set(request, "distance", json_integer(shortest->distance));
    i4_answer_set(request, "shortest_paths",
                  i4_path_count_is_exact(shortest->count)
                      ? i4_json_count((uint64_t)shortest->count.value)
                      : json_string(i4_path_count_format(shortest->count, text)));
    i4_answer_set(request, "listed_paths", listed);
}

static void explain_missing_link(const struct trip *trip, size_t step, struct i4_text *out)
{
    enum { MAX_NAMED = 16 };
    const uint32_t from = trip->path.nodes[step - 1];
    const uint32_t ports = i4_network_ports(trip->network, from);
    i4_text_printf(out, "step %zu, %" PRIu32 " → %" PRIu32 ", is no link", step, from,
                   trip->path.nodes[step]);
    for (uint32_t port = 0, named = 0; ports <= MAX_NAMED && port < ports; port++) {
        const uint32_t end = i4_network_neighbour(trip->network, from, port);
        if (end == I4_NO_NODE)
            continue;
        if (named++ == 0)
            i4_text_printf(out, "; %" PRIu32 " leads only to", from);
        i4_text_printf(out, "%s %" PRIu32, named > 1 ? "," : "", end);
    }
}

static void explain(const struct trip *trip, enum i4_path_verdict verdict, size_t step,
                    struct i4_text *out)
{
    const bool start = verdict == I4_PATH_WRONG_START;
    if (verdict == I4_PATH_NO_LINK)
        explain_missing_link(trip, step, out);
    else if (verdict != I4_PATH_VALID)
        i4_text_printf(out, "it %s at %" PRIu32 ", not at %" PRIu32, start ? "starts" : "ends",
                       trip->path.nodes[step],
                       i4_network_node(trip->network, start ? trip->source : trip->destination));
    else if (step == trip->shortest.distance)
        i4_text_printf(out, "it is a shortest path, of %zu hop%s", step, i4_plural(step));
    else
        i4_text_printf(out,
                       "but it is not a shortest path: it has %zu hops where %" PRIu32 " will do",
                       step, trip->shortest.distance);
}

static enum i4_exit check_path(struct i4_request *request, const struct trip *trip)
{
    size_t step = 0;
    const enum i4_path_verdict verdict =
        i4_path_check(trip->network, trip->source, trip->destination, &trip->path, &step);
    const bool valid = verdict == I4_PATH_VALID;
    struct i4_text reason = {0};
    explain(trip, verdict, step, &reason);
    set_walk(request, trip, verdict == I4_PATH_NO_LINK ? step : step + 1);
    i4_answer_set(request, "valid", json_boolean(valid));
    i4_answer_set(request, "shortest", json_boolean(valid && step == trip->shortest.distance));
    i4_answer_set(request, "bad_step", valid ? json_null() : i4_json_count(step));
    i4_answer_set(request, "reason", i4_net_take_text(request, &reason));
    return valid ? I4_EXIT_OK : I4_EXIT_WRONG;
}

static enum i4_exit travel(struct i4_request *request, struct trip *trip)
{
    const struct i4_network *network = trip->network;
    const char *claimed = i4_option_value(request, "check");
    const bool reversed = i4_option_value(request, "highest-first");
    struct i4_error error;
    if (!i4_network_parse_terminal(network, request->arguments[1], &trip->source, &error) ||
        !i4_network_parse_terminal(network, request->arguments[2], &trip->destination, &error) ||
        !i4_network_check_pair(network, trip->source, trip->destination, &error))
        return i4_request_fail(request, &error);
    if (reversed && !i4_path_is_reversible(network))
        return i4_refuse(request, "--highest-first is for meshes, tori and hypercubes, not %s%s",
                         i4_network_spec(network),
                         i4_network_intact(network) == network ? "" : " with --fail or --routes");
    i4_answer_set(request, "network", i4_json_text(i4_network_spec(network)));
    i4_answer_set(request, "source", json_integer(trip->source));
    i4_answer_set(request, "destination", json_integer(trip->destination));
    if (i4_network_multistage(network))
        return i4_net_stage_path(request, network, trip->source, trip->destination);
    const bool found =
        claimed ? i4_path_parse(claimed, i4_network_shape(network)->nodes, &trip->path, &error)
                : i4_path_route(network, trip->source, trip->destination, reversed, &trip->path,
                                &error);
    if (!found ||
        !i4_shortest_paths_find(network, trip->source, trip->destination, &trip->shortest, &error))
        return i4_request_fail(request, &error);
    set_paths(request, trip);
    if (claimed)
        return check_path(request, trip);
    set_walk(request, trip, trip->path.count);
    i4_answer_set(request, "route",
                  json_string(reversed ? "the first-named dimension, or the highest bit, first"
                                       : i4_net_route_rule(network)));
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_network *network = i4_open_network(request, request->arguments[0], NULL);
    if (!network)
        return I4_EXIT_REFUSED;
    struct trip trip = {.network = network};
    const enum i4_exit status = travel(request, &trip);
    free(trip.path.nodes);
    i4_network_free(network);
    return status;
}

/* ---- The text ---- */

static void print_title(struct i4_request *request, const json_t *answer)
{
    struct i4_text text = {0};
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(answer, "network"));
    if (i4_net_flag(answer, "through_routers"))
        i4_print(request, "  from terminal %" PRIu64 " to terminal %" PRIu64 ", by the nodes",
                 i4_json_count_of(answer, "source"), i4_json_count_of(answer, "destination"));
    i4_text_add(&text, "  ");
    i4_net_add_nodes(request, &text, i4_json_numbers_of(answer, "path"), " → ");
    i4_text_add(&text, "\n\n");
    i4_net_print_text(request, &text);
}

static void print_walk(struct i4_request *request, const json_t *answer)
{
    const json_t *walk = json_object_get(answer, "walk");
    struct i4_text rows = {0};
    i4_text_add(&rows, "hop\tlink\tnode\n");
    for (size_t i = 0; i < json_array_size(walk); i++) {
        const json_t *hop = json_array_get(walk, i);
        if (i > 0)
            i4_text_printf(&rows, "%zu", i);
        i4_text_printf(&rows, "\t%s\t%" PRIu64 "\t%s\n", i4_json_string_of(hop, "link"),
                       i4_json_count_of(hop, "node"), i4_json_string_of(hop, "place"));
    }
    i4_net_print_table(request, &rows, true, 1U << 0 | 1U << 2);
    const size_t nodes = i4_json_numbers_of(answer, "path").count;
    if (json_array_size(walk) == i4_net_shown(request, nodes))
        i4_net_print_rest(request, nodes, "nodes");
    i4_print(request, "\n");
}

static void print_shortest(struct i4_request *request, const json_t *answer)
{
    const json_t *count = json_object_get(answer, "shortest_paths");
    const json_t *listed = json_object_get(answer, "listed_paths");
    const uint64_t distance = i4_json_count_of(answer, "distance");
    const bool one = json_integer_value(count) == 1;
    struct i4_text text = {0};
    i4_text_printf(&text, "There %s %s", one ? "is" : "are",
                   i4_json_string_of(answer, "shortest_paths"));
    if (json_is_integer(count))
        i4_text_printf(&text, "%" PRIu64, i4_json_count_of(answer, "shortest_paths"));
    i4_text_printf(&text, " shortest path%s, of %" PRIu64 " hop%s%s\n", one ? "" : "s", distance,
                   i4_plural(distance), json_array_size(listed) ? ":" : ".");
    for (size_t i = 0; i < json_array_size(listed); i++) {
        i4_text_add(&text, "  ");
        i4_net_add_nodes(request, &text, i4_json_unpack_numbers(json_array_get(listed, i)), " → ");
        i4_text_add(&text, "\n");
    }
    i4_net_print_text(request, &text);
}

void i4_net_print_verdict(struct i4_request *request, const json_t *answer)
{
    const bool valid = i4_net_flag(answer, "valid");
    i4_print_styled(request, valid ? I4_STYLE_GOOD : I4_STYLE_BAD, valid ? "Valid:" : "Wrong:");
    i4_print(request, " %s.\n", i4_json_string_of(answer, "reason"));
}

static void render(struct i4_request *request, const json_t *answer)
{
    if (json_object_get(answer, "convention")) {
        i4_net_render_stage_path(request, answer);
        return;
    }
    print_title(request, answer);
    print_walk(request, answer);
    if (json_object_get(answer, "valid")) {
        i4_net_print_verdict(request, answer);
        return;
    }
    const uint64_t hops = i4_json_count_of(answer, "hops");
    i4_print_styled(request, I4_STYLE_GOOD, "%" PRIu64 " hop%s.", hops, i4_plural(hops));
    i4_print(request, " Route: %s.\n", i4_json_string_of(answer, "route"));
    print_shortest(request, answer);
}

static const struct i4_option options[] = {
    {"check", "NODES", "judge this path, such as \"63 7 8 9 10\"; exit 1 if it is not valid", 0},
    {"highest-first", NULL, "route Y before X, or on a hypercube from the highest bit", 0},
    {0},
};

const struct i4_command i4_net_path_command = {
    .name = "path",
    .arguments = "NET SRC DST",
    .summary = "the route between two terminals, or a check of your own path",
    .details = "SRC and DST are terminals, written as 13, 0b1101 or 0xD. A path lists the nodes\n"
               "between them: routers on a fat tree or a dragonfly, and on a multistage network\n"
               "switches, such as \"B H K\".",
    .example = "illiac net path illiac:64 63 10 --check '63 0 1 2 10'",
    .min_arguments = 3,
    .max_arguments = 3,
    .options = {options, i4_network_options, i4_net_list_options},
    .run = run,
    .render = render,
};
