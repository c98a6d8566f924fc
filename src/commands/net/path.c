/* illiac net path */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/net/net.h"
#include "net/paths.h"

struct trip {
    const struct i4_network *network;
    uint32_t source;
    uint32_t destination;
    struct i4_path path; /* the route, or the path to check */
    struct i4_shortest_paths shortest;
};

/* The first `count` nodes of the path, each with the link that leads to it. */
static void print_hops(struct i4_request *request, const struct trip *trip, size_t count)
{
    struct i4_text rows = {0};
    i4_text_add(&rows, "hop\tlink\tnode\n");
    for (size_t i = 0; i < i4_net_shown(request, count); i++) {
        const uint32_t *node = &trip->path.nodes[i];
        char link[I4_PORT_NAME_SIZE] = "";
        if (i > 0) {
            i4_network_port_name(trip->network, node[-1],
                                 i4_network_port_to(trip->network, node[-1], *node), link);
            i4_text_printf(&rows, "%zu", i);
        }
        i4_text_printf(&rows, "\t%s\t%" PRIu32 "\t", link, *node);
        i4_net_add_place(&rows, trip->network, *node);
        i4_text_add(&rows, "\n");
    }
    i4_net_print_table(request, &rows, true, 1U << 0 | 1U << 2);
    i4_net_print_rest(request, count, "nodes");
    i4_print(request, "\n");
}

static void print_title(struct i4_request *request, const struct trip *trip)
{
    struct i4_text text = {0};
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_network_spec(trip->network));
    if (i4_network_shape(trip->network)->concentration > 1)
        i4_print(request, "  from terminal %" PRIu32 " to terminal %" PRIu32 ", by the nodes",
                 trip->source, trip->destination);
    i4_text_add(&text, "  ");
    i4_net_add_nodes(request, &text, trip->path.nodes, trip->path.count, " → ");
    i4_text_add(&text, "\n\n");
    i4_net_print_text(request, &text);
}

static void print_shortest(struct i4_request *request, const struct i4_shortest_paths *shortest)
{
    char count[I4_NUMBER_SIZE];
    const bool one = shortest->count.value == 1;
    struct i4_text text = {0};
    i4_text_printf(&text, "There %s %s shortest path%s, of %" PRIu32 " hop%s%s\n",
                   one ? "is" : "are", i4_path_count_format(shortest->count, count), one ? "" : "s",
                   shortest->distance, i4_plural(shortest->distance), shortest->listed ? ":" : ".");
    for (size_t i = 0; i < shortest->listed; i++) {
        i4_text_add(&text, "  ");
        i4_net_add_nodes(request, &text, shortest->paths[i], (size_t)shortest->distance + 1, " → ");
        i4_text_add(&text, "\n");
    }
    i4_net_print_text(request, &text);
}

static void answer(struct i4_request *request, const struct trip *trip, const char *status)
{
    const struct i4_path_count count = trip->shortest.count;
    char text[I4_NUMBER_SIZE];
    i4_answer_set(request, "hops", i4_json_count(trip->path.count - 1));
    i4_answer_set(request, "distance", json_integer(trip->shortest.distance));
    i4_answer_set(request, "shortest_paths",
                  i4_path_count_is_exact(count) ? i4_json_count((uint64_t)count.value)
                                                : json_string(i4_path_count_format(count, text)));
    i4_net_json_begin(request, status);
    i4_text_add(&request->out, ", \"path\": ");
    i4_net_json_list(request, trip->path.nodes, trip->path.count);
    i4_net_json_end(request);
}

static enum i4_exit show_route(struct i4_request *request, const struct trip *trip, bool reversed)
{
    if (request->json) {
        answer(request, trip, "ok");
        return I4_EXIT_OK;
    }
    const size_t hops = trip->path.count - 1;
    print_title(request, trip);
    print_hops(request, trip, trip->path.count);
    i4_print_styled(request, I4_STYLE_GOOD, "%zu hop%s.", hops, i4_plural(hops));
    i4_print(request, " Route: %s.\n",
             reversed ? "the first-named dimension, or the highest bit, first"
                      : i4_network_describe(i4_network_shape(trip->network)->kind)->route);
    print_shortest(request, &trip->shortest);
    return I4_EXIT_OK;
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

static enum i4_exit show_check(struct i4_request *request, const struct trip *trip)
{
    size_t step = 0;
    const enum i4_path_verdict verdict =
        i4_path_check(trip->network, trip->source, trip->destination, &trip->path, &step);
    const bool valid = verdict == I4_PATH_VALID;
    struct i4_text reason = {0};
    explain(trip, verdict, step, &reason);
    request->out.failed |= reason.failed;
    if (request->json) {
        i4_answer_set(request, "valid", json_boolean(valid));
        i4_answer_set(request, "shortest", json_boolean(valid && step == trip->shortest.distance));
        i4_answer_set(request, "bad_step", valid ? json_null() : i4_json_count(step));
        i4_answer_set(request, "reason", json_string(i4_text_string(&reason)));
        answer(request, trip, valid ? "ok" : "wrong");
    } else {
        print_title(request, trip);
        print_hops(request, trip, verdict == I4_PATH_NO_LINK ? step : step + 1);
        i4_print_styled(request, valid ? I4_STYLE_GOOD : I4_STYLE_BAD, valid ? "Valid:" : "Wrong:");
        i4_print(request, " %s.\n", i4_text_string(&reason));
    }
    i4_text_free(&reason);
    return valid ? I4_EXIT_OK : I4_EXIT_WRONG;
}

static enum i4_exit travel(struct i4_request *request, struct trip *trip)
{
    const struct i4_network *network = trip->network;
    const char *claimed = i4_option_value(request, "check");
    const bool reversed = i4_option_value(request, "highest-first");
    struct i4_error error;
    if (!i4_network_parse_terminal(network, request->arguments[1], &trip->source, &error) ||
        !i4_network_parse_terminal(network, request->arguments[2], &trip->destination, &error))
        return i4_request_fail(request, &error);
    if (reversed && !i4_path_is_reversible(network))
        return i4_refuse(request, "--highest-first is for meshes, tori and hypercubes, not %s",
                         i4_network_spec(network));
    if (i4_network_multistage(network))
        return i4_net_stage_path(request, network, trip->source, trip->destination);
    const bool found =
        claimed ? i4_path_parse(claimed, i4_network_shape(network)->nodes, &trip->path, &error)
                : i4_path_route(network, trip->source, trip->destination, reversed, &trip->path,
                                &error);
    if (!found ||
        !i4_shortest_paths_find(network, trip->source, trip->destination, &trip->shortest, &error))
        return i4_request_fail(request, &error);
    return claimed ? show_check(request, trip) : show_route(request, trip, reversed);
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(request->arguments[0], NULL, &error);
    if (!network)
        return i4_request_fail(request, &error);
    struct trip trip = {.network = network};
    const enum i4_exit status = travel(request, &trip);
    free(trip.path.nodes);
    i4_network_free(network);
    return status;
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
    .options = {options, i4_net_list_options},
    .run = run,
};
