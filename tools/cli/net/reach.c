/* illiac net reach */
#include <inttypes.h>

#include "cli/net/net.h"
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

static void answer(struct cli *cli, const struct i4_reach *reach, uint32_t nodes)
{
    cli_net_json_begin(cli, "ok");
    i4_text_add(&cli->out, ", \"steps\": [");
    for (uint32_t first = 1, count; first < nodes; first += count) {
        count = ring_size(reach, nodes, first);
        i4_text_add(&cli->out, first > 1 ? ", " : "");
        cli_net_json_list(cli, reach->nodes + first, count);
    }
    i4_text_add(&cli->out, "]");
    cli_net_json_end(cli);
}

static void print(struct cli *cli, const struct i4_network *network, const struct i4_reach *reach)
{
    const uint32_t nodes = i4_network_shape(network)->nodes;
    struct i4_text rows = {0};
    i4_text_add(&rows, "steps\tcount\tnodes first reached\n");
    for (uint32_t step = 1, first = 1; step <= cli_net_shown(cli, reach->farthest); step++) {
        const uint32_t count = ring_size(reach, nodes, first);
        i4_text_printf(&rows, "%" PRIu32 "\t%" PRIu32 "\t", step, count);
        cli_net_add_nodes(cli, &rows, reach->nodes + first, count, " ");
        i4_text_add(&rows, "\n");
        first += count;
    }
    cli_print_styled(cli, CLI_BOLD, "%s", i4_network_spec(network));
    cli_print(cli, "  from node %" PRIu32 "\n\n", reach->nodes[0]);
    cli_net_print_table(cli, &rows, true, 1U << 0 | 1U << 1);
    cli_net_print_rest(cli, reach->farthest, "steps");
    cli_print_styled(cli, CLI_GOOD, "\nEvery node is reached within %" PRIu32 " step%s.\n",
                     reach->farthest, i4_plural(reach->farthest));
}

static bool read_source(struct cli *cli, const struct i4_network *network, uint32_t *source,
                        struct i4_error *error)
{
    const char *text = cli->arguments[1];
    if (i4_network_multistage(network))
        return cli_value(cli, "node")
                   ? i4_fail(error, "--node is not for a multistage network; give an input")
                   : i4_network_parse_terminal(network, text, source, error);
    if (cli_value(cli, "node")) {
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

static enum cli_exit spread(struct cli *cli, const struct i4_network *network)
{
    struct i4_error error;
    struct i4_reach reach;
    uint32_t source = 0;
    if (!read_source(cli, network, &source, &error))
        return cli_fail(cli, &error);
    if (i4_network_multistage(network))
        return cli_net_stage_reach(cli, network, source);
    if (!i4_reach_find(network, source, &reach, &error))
        return cli_fail(cli, &error);
    if (cli->json)
        answer(cli, &reach, i4_network_shape(network)->nodes);
    else
        print(cli, network, &reach);
    i4_reach_free(&reach);
    return CLI_OK;
}

static enum cli_exit run(struct cli *cli)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(cli->arguments[0], NULL, &error);
    const enum cli_exit status = network ? spread(cli, network) : cli_fail(cli, &error);
    i4_network_free(network);
    return status;
}

static const struct cli_option options[] = {
    {"node", NULL, "SRC is a router's number, where routers have several terminals or none", 0},
    {0},
};

const struct cli_command cli_net_reach_command = {
    .name = "reach",
    .arguments = "NET SRC",
    .summary = "the nodes first reached in 1, 2, … steps from a terminal",
    .example = "illiac net reach illiac:16 0",
    .least_arguments = 2,
    .most_arguments = 2,
    .options = {options, cli_net_list_options},
    .run = run,
};
