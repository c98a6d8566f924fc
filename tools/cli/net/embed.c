/* illiac net embed */
#include "net/embed.h"

#include <inttypes.h>

#include "cli/net/net.h"

static const char *const method_names[] = {
    [I4_EMBED_PLAIN] = "plain",
    [I4_EMBED_GRAY] = "gray",
    [I4_EMBED_SNAKE] = "snake",
    [I4_EMBED_GIVEN] = "given",
};

struct pairing {
    struct i4_network *guest;
    struct i4_network *host;
    struct i4_embedding embedding;
};

static void print_gray_rule(struct cli *cli, const struct i4_grid_shape *grid)
{
    static const char letters[] = "ijklmnpqrstuvwxyzabcdefh";
    cli_print(cli, "(");
    for (unsigned i = 0; i < grid->dimensions; i++)
        cli_print(cli, "%s%c", i ? ", " : "", letters[i]);
    cli_print(cli, ") ↔ ");
    for (unsigned i = 0; i < grid->dimensions; i++)
        cli_print(cli, "%sG(%c, %u)", i ? " ‖ " : "", letters[i], i4_log2_ceil(grid->sizes[i]));
    cli_print(cli, ", where G(i, r) is the reflected Gray code i XOR (i >> 1) in r bits");
}

static void print_rule(struct cli *cli, const struct pairing *pairing)
{
    const struct i4_shape *guest = i4_network_shape(pairing->guest);
    const struct i4_shape *host = i4_network_shape(pairing->host);
    const enum i4_embed_method method = pairing->embedding.method;
    cli_print(cli, "Map: ");
    if (method == I4_EMBED_GRAY)
        print_gray_rule(cli, guest->grid.plain ? &guest->grid : &host->grid);
    else if (method == I4_EMBED_SNAKE)
        cli_print(cli, "the line snakes through the rows, backward in every second one");
    else if (method == I4_EMBED_GIVEN)
        cli_print(cli, "as given");
    else if (guest->kind == I4_NET_HYPERCUBE && host->grid.plain && host->grid.dimensions > 1 &&
             guest->nodes == host->nodes)
        cli_print(cli, "i goes to i, so each row is a subcube; --method gray orders it otherwise");
    else
        cli_print(cli, "i goes to i; --map gives another");
    cli_print(cli, ".\n\n");
}

static void print_map(struct cli *cli, const struct pairing *pairing)
{
    const uint32_t nodes = i4_network_shape(pairing->guest)->nodes;
    struct i4_text rows = {0};
    i4_text_add(&rows, "guest\t\thost\n");
    for (uint32_t node = 0; node < cli_net_shown(cli, nodes); node++) {
        const uint32_t terminal = pairing->embedding.map[node];
        i4_text_printf(&rows, "%" PRIu32 "\t", node);
        cli_net_add_place(&rows, pairing->guest, node);
        i4_text_printf(&rows, "\t%" PRIu32 "\t", terminal);
        cli_net_add_place(&rows, pairing->host, i4_network_node(pairing->host, terminal));
        i4_text_add(&rows, "\n");
    }
    cli_net_print_table(cli, &rows, true, 1U << 0 | 1U << 2);
    cli_net_print_rest(cli, nodes, "nodes");
    cli_print(cli, "\n");
}

static void print_figures(struct cli *cli, const struct pairing *pairing)
{
    const struct i4_embedding *embedding = &pairing->embedding;
    const uint32_t *longest = embedding->longest;
    struct i4_text rows = {0};
    i4_text_printf(&rows, "dilation\t%" PRIu32, embedding->dilation);
    if (embedding->dilation)
        i4_text_printf(&rows,
                       "\tthe longest route of a guest link: %" PRIu32 "–%" PRIu32
                       " runs from %" PRIu32 " to %" PRIu32,
                       longest[0], longest[1], embedding->map[longest[0]],
                       embedding->map[longest[1]]);
    i4_text_printf(&rows, "\ncongestion\t%" PRIu32, embedding->congestion);
    if (embedding->congestion)
        i4_text_printf(&rows,
                       "\tthe most guest links on a host link, either way: on %" PRIu32 "–%" PRIu32,
                       embedding->busiest[0], embedding->busiest[1]);
    i4_text_printf(&rows, "\nexpansion\t%.7g\thost size / guest size = %" PRIu32 " / %" PRIu32 "\n",
                   embedding->expansion, i4_network_shape(pairing->host)->terminals,
                   i4_network_shape(pairing->guest)->nodes);
    if (embedding->links)
        i4_text_printf(
            &rows, "mean dilation\t%.4g\thops / guest links = %" PRIu64 " / %" PRIu64 "\n",
            (double)embedding->hops / (double)embedding->links, embedding->hops, embedding->links);
    cli_net_print_table(cli, &rows, false, 1U << 1);
}

static void print(struct cli *cli, const struct pairing *pairing)
{
    cli_print_styled(cli, CLI_BOLD, "%s into %s\n", i4_network_spec(pairing->guest),
                     i4_network_spec(pairing->host));
    print_rule(cli, pairing);
    print_map(cli, pairing);
    print_figures(cli, pairing);
    cli_print(cli, "\nA guest link is routed from its lower end. Route: %s.\n",
              i4_network_describe(i4_network_shape(pairing->host)->kind)->route);
}

static void answer(struct cli *cli, const struct pairing *pairing)
{
    const struct i4_embedding *embedding = &pairing->embedding;
    cli_answer(cli, "method", json_string(method_names[embedding->method]));
    cli_answer(cli, "dilation", json_integer(embedding->dilation));
    cli_answer(cli, "congestion", json_integer(embedding->congestion));
    cli_answer(cli, "expansion", json_real(embedding->expansion));
    cli_net_json_begin(cli, "ok");
    i4_text_add(&cli->out, ", \"map\": ");
    cli_net_json_list(cli, embedding->map, i4_network_shape(pairing->guest)->nodes);
    cli_net_json_end(cli);
}

static bool choose_method(struct cli *cli, const struct pairing *pairing,
                          enum i4_embed_method *method, struct i4_error *error)
{
    const char *name = cli_value(cli, "method");
    *method = cli_value(cli, "map") ? I4_EMBED_GIVEN
                                    : i4_embed_usual_method(pairing->guest, pairing->host);
    if (!name)
        return true;
    if (*method == I4_EMBED_GIVEN)
        return i4_fail(error, "give --method or --map, not both");
    for (*method = 0; *method < I4_EMBED_GIVEN; ++*method)
        if (strcmp(name, method_names[*method]) == 0)
            return true;
    return i4_fail(error, "unknown method '%s'; the methods are gray, snake and plain", name);
}

static enum cli_exit run(struct cli *cli)
{
    struct i4_error error;
    enum i4_embed_method method;
    struct pairing pairing = {.guest = i4_network_new(cli->arguments[0], NULL, &error)};
    if (pairing.guest)
        pairing.host = i4_network_new(cli->arguments[1], NULL, &error);
    const bool embedded = pairing.host && choose_method(cli, &pairing, &method, &error) &&
                          i4_embed(pairing.guest, pairing.host, method, cli_value(cli, "map"),
                                   &pairing.embedding, &error);
    if (embedded && cli->json)
        answer(cli, &pairing);
    else if (embedded)
        print(cli, &pairing);
    i4_embedding_free(&pairing.embedding);
    i4_network_free(pairing.guest);
    i4_network_free(pairing.host);
    return embedded ? CLI_OK : cli_fail(cli, &error);
}

static const struct cli_option options[] = {
    {"method", "NAME", "gray, snake or plain (i goes to i); by default the textbook's", 0},
    {"map", "MAP", "your own: a host node for each guest node, pairs, or a function", 0},
    {0},
};

const struct cli_command cli_net_embed_command = {
    .name = "embed",
    .arguments = "GUEST HOST",
    .summary = "one network mapped into another: dilation, congestion and expansion",
    .example = "illiac net embed torus:2x4 hypercube:8",
    .least_arguments = 2,
    .most_arguments = 2,
    .options = {options, cli_net_list_options},
    .run = run,
};
