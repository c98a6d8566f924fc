/* illiac net reach */
#include <inttypes.h>

#include "commands/net/net.h"
#include "net/search.h"

/* The nodes are already in order of distance, so each step's first is marked in place. */
static void set_steps(struct i4_request *request, struct i4_reach *reach, uint32_t nodes)
{
    for (uint32_t i = 1, distance = 0; i < nodes; i++) {
        if (reach->distances[reach->nodes[i]] > distance) {
            distance++;
            reach->nodes[i] |= I4_JSON_GROUP_START;
        }
    }
    i4_answer_set(request, "farthest", json_integer(reach->farthest));
    i4_answer_set(request, "steps", i4_json_groups(reach->nodes + 1, nodes - 1));
}

static bool read_source(struct i4_request *request, const struct i4_network *network,
                        uint32_t *source, struct i4_error *error)
{
    const char *text = request->arguments[1];
    if (i4_network_multistage(network))
        return i4_option_value(request, "node")
                   ? i4_fail(error, "--node is not for a multistage network; give an input")
                   : i4_network_parse_terminal(network, text, source, error);
    if (i4_option_value(request, "node")) {
        if (i4_number_parse(text, i4_network_shape(network)->nodes, source, error))
            return true;
        i4_error_prefix(error, "no such node on %s", i4_network_spec(network));
        return false;
    }
    if (!i4_network_parse_terminal(network, text, source, error))
        return false;
    *source = i4_network_node(network, *source);
    return true;
}

static enum i4_exit spread(struct i4_request *request, const struct i4_network *network)
{
    struct i4_error error;
    struct i4_reach reach;
    uint32_t source = 0;
    if (!read_source(request, network, &source, &error))
        return i4_request_fail(request, &error);
    i4_answer_set(request, "network", i4_json_text(i4_network_spec(network)));
    i4_answer_set(request, "source", json_integer(source));
    if (i4_network_multistage(network))
        return i4_net_stage_reach(request, i4_network_multistage(network), source);
    if (!i4_reach_find(network, source, &reach, &error))
        return i4_request_fail(request, &error);
    set_steps(request, &reach, i4_network_shape(network)->nodes);
    i4_reach_free(&reach);
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_network *network = i4_open_network(request, request->arguments[0], NULL);
    const enum i4_exit status = network ? spread(request, network) : I4_EXIT_REFUSED;
    i4_network_free(network);
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    if (json_object_get(answer, "stages")) {
        i4_net_render_stage_reach(request, answer);
        return;
    }
    const struct i4_json_numbers nodes = i4_json_numbers_of(answer, "steps");
    const size_t farthest = (size_t)i4_json_count_of(answer, "farthest");
    struct i4_text rows = {0};
    i4_text_add(&rows, "steps\tcount\tnodes first reached\n");
    for (size_t step = 1, first = 0; step <= i4_net_shown(request, farthest); step++) {
        size_t count = 1;
        while (first + count < nodes.count && !(nodes.items[first + count] & I4_JSON_GROUP_START))
            count++;
        i4_text_printf(&rows, "%zu\t%zu\t", step, count);
        i4_net_add_nodes(request, &rows, (struct i4_json_numbers){nodes.items + first, count}, " ");
        i4_text_add(&rows, "\n");
        first += count;
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(answer, "network"));
    i4_print(request, "  from node %" PRIu64 "\n\n", i4_json_count_of(answer, "source"));
    i4_net_print_table(request, &rows, true, 1U << 0 | 1U << 1);
    i4_net_print_rest(request, farthest, "steps");
    i4_print_styled(request, I4_STYLE_GOOD, "\nEvery node is reached within %zu step%s.\n",
                    farthest, i4_plural(farthest));
}

static const struct i4_option options[] = {
    {"node", NULL, "SRC is a router's number, where routers have several terminals or none", 0},
    {0},
};

const struct i4_command i4_net_reach_command = {
    .name = "reach",
    .arguments = "NET SRC",
    .summary = "the nodes first reached in 1, 2, … steps from a terminal",
    .example = "illiac net reach illiac:16 0",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = {options, i4_network_options, i4_net_list_options},
    .run = run,
    .render = render,
};
