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

/* ---- The answer ---- */

static void add_gray_rule(struct i4_text *rule, const struct i4_grid_shape *grid)
{
    static const char letters[] = "ijklmnpqrstuvwxyzabcdefh";
    for (unsigned i = 0; i < grid->dimensions; i++)
        i4_text_printf(rule, "%s%c", i ? ", " : "(", letters[i]);
    for (unsigned i = 0; i < grid->dimensions; i++)
        i4_text_printf(rule, "%sG(%c, %u)", i ? " ‖ " : ") ↔ ", letters[i],
                       i4_log2_ceil(grid->sizes[i]));
    i4_text_add(rule, ", where G(i, r) is the reflected Gray code i XOR (i >> 1) in r bits");
}

static void add_rule(struct i4_text *rule, const struct pairing *pairing)
{
    const struct i4_shape *guest = i4_network_shape(pairing->guest);
    const struct i4_shape *host = i4_network_shape(pairing->host);
    const enum i4_embed_method method = pairing->embedding.method;
    if (method == I4_EMBED_GRAY)
        add_gray_rule(rule, guest->grid.plain ? &guest->grid : &host->grid);
    else if (method == I4_EMBED_SNAKE)
        i4_text_add(rule, "the line snakes through the rows, backward in every second one");
    else if (method == I4_EMBED_GIVEN)
        i4_text_add(rule, "as given");
    else if (guest->kind == I4_NET_HYPERCUBE && host->grid.plain && host->grid.dimensions > 1 &&
             guest->nodes == host->nodes)
        i4_text_add(rule,
                    "i goes to i, so each row is a subcube; --method gray orders it otherwise");
    else
        i4_text_add(rule, "i goes to i; --map gives another");
}

static json_t *json_places(struct i4_request *request, const struct pairing *pairing)
{
    json_t *places = json_array();
    const size_t shown = i4_net_shown(request, i4_network_shape(pairing->guest)->nodes);
    for (uint32_t node = 0; node < shown; node++) {
        const uint32_t host_node = i4_network_node(pairing->host, pairing->embedding.map[node]);
        json_array_append_new(places, json_pack("[oo]", i4_net_place(request, pairing->guest, node),
                                                i4_net_place(request, pairing->host, host_node)));
    }
    return places;
}

static void set_answer(struct i4_request *request, const struct pairing *pairing)
{
    const struct i4_embedding *embedding = &pairing->embedding;
    struct i4_text rule = {0};
    add_rule(&rule, pairing);
    i4_answer_set(request, "guest", i4_json_text(i4_network_spec(pairing->guest)));
    i4_answer_set(request, "host", i4_json_text(i4_network_spec(pairing->host)));
    i4_answer_set(request, "method", json_string(method_names[embedding->method]));
    i4_answer_set(request, "rule", i4_net_take_text(request, &rule));
    i4_answer_set(request, "route", json_string(i4_net_route_rule(pairing->host)));
    i4_answer_set(request, "dilation", json_integer(embedding->dilation));
    i4_answer_set(request, "longest",
                  i4_json_numbers(embedding->longest, embedding->dilation ? 2 : 0));
    i4_answer_set(request, "congestion", json_integer(embedding->congestion));
    i4_answer_set(request, "busiest",
                  i4_json_numbers(embedding->busiest, embedding->congestion ? 2 : 0));
    i4_answer_set(request, "expansion", json_real(embedding->expansion));
    i4_answer_set(request, "host_size", json_integer(i4_network_shape(pairing->host)->terminals));
    i4_answer_set(request, "guest_links", i4_json_count(embedding->links));
    i4_answer_set(request, "hops", i4_json_count(embedding->hops));
    i4_answer_set(request, "map",
                  i4_json_numbers(embedding->map, i4_network_shape(pairing->guest)->nodes));
    i4_answer_set(request, "places", json_places(request, pairing));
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
    struct pairing pairing = {.guest = i4_open_network(request, request->arguments[0], NULL)};
    if (pairing.guest)
        pairing.host = i4_open_network(request, request->arguments[1], NULL);
    const bool embedded = pairing.host && choose_method(request, &pairing, &method, &error) &&
                          i4_embed(pairing.guest, pairing.host, method,
                                   i4_option_value(request, "map"), &pairing.embedding, &error);
    if (embedded)
        set_answer(request, &pairing);
    else if (pairing.host)
        i4_request_fail(request, &error);
    i4_embedding_free(&pairing.embedding);
    i4_network_free(pairing.guest);
    i4_network_free(pairing.host);
    return embedded ? I4_EXIT_OK : I4_EXIT_REFUSED;
}

/* ---- The text ---- */

static void print_map(struct i4_request *request, const json_t *answer)
{
    const struct i4_json_numbers map = i4_json_numbers_of(answer, "map");
    const json_t *places = json_object_get(answer, "places");
    struct i4_text rows = {0};
    i4_text_add(&rows, "guest\t\thost\n");
    for (size_t node = 0; node < json_array_size(places); node++)
        i4_text_printf(&rows, "%zu\t%s\t%" PRIu32 "\t%s\n", node,
                       i4_net_string_at(json_array_get(places, node), 0), map.items[node],
                       i4_net_string_at(json_array_get(places, node), 1));
    i4_net_print_table(request, &rows, true, 1U << 0 | 1U << 2);
    i4_net_print_rest(request, map.count, "nodes");
    i4_print(request, "\n");
}

static void print_figures(struct i4_request *request, const json_t *answer)
{
    const struct i4_json_numbers map = i4_json_numbers_of(answer, "map");
    const struct i4_json_numbers longest = i4_json_numbers_of(answer, "longest");
    const struct i4_json_numbers busiest = i4_json_numbers_of(answer, "busiest");
    const uint64_t links = i4_json_count_of(answer, "guest_links");
    const uint64_t hops = i4_json_count_of(answer, "hops");
    struct i4_text rows = {0};
    i4_text_printf(&rows, "dilation\t%" PRIu64, i4_json_count_of(answer, "dilation"));
    if (longest.count)
        i4_text_printf(&rows,
                       "\tthe longest route of a guest link: %" PRIu32 "–%" PRIu32
                       " runs from %" PRIu32 " to %" PRIu32,
                       longest.items[0], longest.items[1], map.items[longest.items[0]],
                       map.items[longest.items[1]]);
    i4_text_printf(&rows, "\ncongestion\t%" PRIu64, i4_json_count_of(answer, "congestion"));
    if (busiest.count)
        i4_text_printf(&rows,
                       "\tthe most guest links on a host link, either way: on %" PRIu32 "–%" PRIu32,
                       busiest.items[0], busiest.items[1]);
    i4_text_printf(&rows, "\nexpansion\t%.7g\thost size / guest size = %" PRIu64 " / %zu\n",
                   i4_json_float_of(answer, "expansion"), i4_json_count_of(answer, "host_size"),
                   map.count);
    if (links)
        i4_text_printf(&rows,
                       "mean dilation\t%.4g\thops / guest links = %" PRIu64 " / %" PRIu64 "\n",
                       (double)hops / (double)links, hops, links);
    i4_net_print_table(request, &rows, false, 1U << 1);
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%s into %s\n", i4_json_string_of(answer, "guest"),
                    i4_json_string_of(answer, "host"));
    i4_print(request, "Map: %s.\n\n", i4_json_string_of(answer, "rule"));
    print_map(request, answer);
    print_figures(request, answer);
    i4_print(request, "\nA guest link is routed from its lower end. Route: %s.\n",
             i4_json_string_of(answer, "route"));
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
    .render = render,
};
