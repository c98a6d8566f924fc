/* illiac net reach */
#include <inttypes.h>

#include "commands/net/net.h"
#include "net/search.h"

/* The nodes at the same distance as reach->nodes[first]. */
static uint32_t ring_size(const struct i4_reach *reach, uint32_t nodes, uint32_t first)
{
    uint32_t end = first;
    while (end < nodes &&
           reach->distances[reach->nodes[end]] == reach->distances[reach->nodes[first]])
        end++;
    return end - first;
}

static void answer(struct i4_request *request, const struct i4_reach *reach, uint32_t nodes)
{
    i4_net_json_begin(request, "ok");
    i4_text_add(&request->out, ", \"steps\": [");
    for (uint32_t first = 1, count; first < nodes; first += count) {
        count = ring_size(reach, nodes, first);
        i4_text_add(&request->out, first > 1 ? ", " : "");
        i4_net_json_list(request, reach->nodes + first, count);
    }
    i4_text_add(&request->out, "]");
    i4_net_json_end(request);
}

static void print(struct i4_request *request, const struct i4_network *network,
                  const struct i4_reach *reach)
{
    const uint32_t nodes = i4_network_shape(network)->nodes;
    struct i4_text rows = {0};
    i4_text_add(&rows, "steps\tcount\tnodes first reached\n");
    for (uint32_t step = 1, first = 1; step <= i4_net_shown(request, reach->farthest); step++) {
        const uint32_t count = ring_size(reach, nodes, first);
        i4_text_printf(&rows, "%" PRIu32 "\t%" PRIu32 "\t", step, count);
        i4_net_add_nodes(request, &rows, reach->nodes + first, count, " ");
        i4_text_add(&rows, "\n");
        first += count;
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_network_spec(network));
    i4_print(request, "  from node %" PRIu32 "\n\n", reach->nodes[0]);
    i4_net_print_table(request, &rows, true, 1U << 0 | 1U << 1);
    i4_net_print_rest(request, reach->farthest, "steps");
    i4_print_styled(request, I4_STYLE_GOOD, "\nEvery node is reached within %" PRIu32 " step%s.\n",
                    reach->farthest, i4_plural(reach->farthest));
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
    if (i4_network_multistage(network))
        return i4_net_stage_reach(request, network, source);
    if (!i4_reach_find(network, source, &reach, &error))
        return i4_request_fail(request, &error);
    if (request->json)
        answer(request, &reach, i4_network_shape(network)->nodes);
    else
        print(request, network, &reach);
    i4_reach_free(&reach);
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(request->arguments[0], NULL, &error);
    const enum i4_exit status =
        network ? spread(request, network) : i4_request_fail(request, &error);
    i4_network_free(network);
    return status;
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
    .options = {options, i4_net_list_options},
    .run = run,
};
