/* illiac net embed */
#include "net/embed.h"

#include <inttypes.h>

#include "commands/net/net.h"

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

static void print_gray_rule(struct i4_request *request, const struct i4_grid_shape *grid)
{
    static const char letters[] = "ijklmnpqrstuvwxyzabcdefh";
    i4_print(request, "(");
    for (unsigned i = 0; i < grid->dimensions; i++)
        i4_print(request, "%s%c", i ? ", " : "", letters[i]);
    i4_print(request, ") ↔ ");
    for (unsigned i = 0; i < grid->dimensions; i++)
        i4_print(request, "%sG(%c, %u)", i ? " ‖ " : "", letters[i], i4_log2_ceil(grid->sizes[i]));
    i4_print(request, ", where G(i, r) is the reflected Gray code i XOR (i >> 1) in r bits");
}

static void print_rule(struct i4_request *request, const struct pairing *pairing)
{
    const struct i4_shape *guest = i4_network_shape(pairing->guest);
    const struct i4_shape *host = i4_network_shape(pairing->host);
    const enum i4_embed_method method = pairing->embedding.method;
    i4_print(request, "Map: ");
    if (method == I4_EMBED_GRAY)
        print_gray_rule(request, guest->grid.plain ? &guest->grid : &host->grid);
    else if (method == I4_EMBED_SNAKE)
        i4_print(request, "the line snakes through the rows, backward in every second one");
    else if (method == I4_EMBED_GIVEN)
        i4_print(request, "as given");
    else if (guest->kind == I4_NET_HYPERCUBE && host->grid.plain && host->grid.dimensions > 1 &&
             guest->nodes == host->nodes)
        i4_print(request,
                 "i goes to i, so each row is a subcube; --method gray orders it otherwise");
    else
        i4_print(request, "i goes to i; --map gives another");
    i4_print(request, ".\n\n");
}

static void print_map(struct i4_request *request, const struct pairing *pairing)
{
    const uint32_t nodes = i4_network_shape(pairing->guest)->nodes;
    struct i4_text rows = {0};
    i4_text_add(&rows, "guest\t\thost\n");
    for (uint32_t node = 0; node < i4_net_shown(request, nodes); node++) {
        const uint32_t terminal = pairing->embedding.map[node];
        i4_text_printf(&rows, "%" PRIu32 "\t", node);
        i4_net_add_place(&rows, pairing->guest, node);
        i4_text_printf(&rows, "\t%" PRIu32 "\t", terminal);
        i4_net_add_place(&rows, pairing->host, i4_network_node(pairing->host, terminal));
        i4_text_add(&rows, "\n");
    }
    i4_net_print_table(request, &rows, true, 1U << 0 | 1U << 2);
    i4_net_print_rest(request, nodes, "nodes");
    i4_print(request, "\n");
}

static void print_figures(struct i4_request *request, const struct pairing *pairing)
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
    i4_net_print_table(request, &rows, false, 1U << 1);
}

static void print(struct i4_request *request, const struct pairing *pairing)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%s into %s\n", i4_network_spec(pairing->guest),
                    i4_network_spec(pairing->host));
    print_rule(request, pairing);
    print_map(request, pairing);
    print_figures(request, pairing);
    i4_print(request, "\nA guest link is routed from its lower end. Route: %s.\n",
             i4_network_describe(i4_network_shape(pairing->host)->kind)->route);
}

static void answer(struct i4_request *request, const struct pairing *pairing)
{
    const struct i4_embedding *embedding = &pairing->embedding;
    i4_answer_set(request, "method", json_string(method_names[embedding->method]));
    i4_answer_set(request, "dilation", json_integer(embedding->dilation));
    i4_answer_set(request, "congestion", json_integer(embedding->congestion));
    i4_answer_set(request, "expansion", json_real(embedding->expansion));
    i4_net_json_begin(request, "ok");
    i4_text_add(&request->out, ", \"map\": ");
    i4_net_json_list(request, embedding->map, i4_network_shape(pairing->guest)->nodes);
    i4_net_json_end(request);
}

static bool choose_method(struct i4_request *request, const struct pairing *pairing,
                          enum i4_embed_method *method, struct i4_error *error)
{
    const char *name = i4_option_value(request, "method");
    *method = i4_option_value(request, "map")
                  ? I4_EMBED_GIVEN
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

static enum i4_exit run(struct i4_request *request)
{
    struct i4_error error;
    enum i4_embed_method method;
    struct pairing pairing = {.guest = i4_network_new(request->arguments[0], NULL, &error)};
    if (pairing.guest)
        pairing.host = i4_network_new(request->arguments[1], NULL, &error);
    const bool embedded = pairing.host && choose_method(request, &pairing, &method, &error) &&
                          i4_embed(pairing.guest, pairing.host, method,
                                   i4_option_value(request, "map"), &pairing.embedding, &error);
    if (embedded && request->json)
        answer(request, &pairing);
    else if (embedded)
        print(request, &pairing);
    i4_embedding_free(&pairing.embedding);
    i4_network_free(pairing.guest);
    i4_network_free(pairing.host);
    return embedded ? I4_EXIT_OK : i4_request_fail(request, &error);
}

static const struct i4_option options[] = {
    {"method", "NAME", "gray, snake or plain (i goes to i); by default the textbook's", 0},
    {"map", "MAP", "your own: a host node for each guest node, pairs, or a function", 0},
    {0},
};

const struct i4_command i4_net_embed_command = {
    .name = "embed",
    .arguments = "GUEST HOST",
    .summary = "one network mapped into another: dilation, congestion and expansion",
    .example = "illiac net embed torus:2x4 hypercube:8",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = {options, i4_net_list_options},
    .run = run,
};
