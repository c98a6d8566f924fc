/* illiac net permute */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/exercises/subject.h"

/* The busiest link is named if the routes are short enough to walk. */
enum { MAX_HOPS_WALKED = 1 << 20, MAX_NODES_SHOWN = 24 };

/* ---- The answer, on a network that is not multistage ---- */

static uint32_t hops_of(const struct i4_subject *subject, size_t pair)
{
    return i4_network_hops(subject->network,
                           i4_network_node(subject->network, subject->pairs.sources[pair]),
                           subject->pairs.destinations[pair]);
}

static json_t *json_route(const struct i4_subject *subject, size_t pair)
{
    const uint32_t source = subject->pairs.sources[pair];
    const uint32_t destination = subject->pairs.destinations[pair];
    uint32_t nodes[MAX_NODES_SHOWN];
    const size_t count =
        i4_network_route(subject->network, source, destination, nodes, MAX_NODES_SHOWN);
    return json_pack("{sI sI sI so}", "source", (json_int_t)source, "destination",
                     (json_int_t)destination, "hops", (json_int_t)count - 1, "nodes",
                     i4_json_numbers(nodes, I4_MIN(count, MAX_NODES_SHOWN)));
}

static int compare_links(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct i4_port));
}

static bool set_busiest_link(struct i4_request *request, const struct i4_subject *subject,
                             size_t hops)
{
    const struct i4_network *network = subject->network;
    struct i4_port *links = calloc(hops, sizeof *links);
    if (!links)
        return false;
    struct i4_port *next = links;
    for (size_t pair = 0; pair < subject->pairs.count; pair++) {
        uint32_t node = i4_network_node(network, subject->pairs.sources[pair]);
        for (uint32_t left = hops_of(subject, pair); left > 0; left--, next++) {
            *next = (struct i4_port){
                node, i4_network_next_port(network, node, subject->pairs.destinations[pair])};
            node = i4_network_neighbour(network, node, next->port);
        }
    }
    qsort(links, hops, sizeof *links, compare_links);
    size_t words = 1;
    struct i4_port busiest = links[0];
    for (size_t i = 1; i < hops; i++) {
        if (compare_links(&links[i], &links[i - words]) == 0) {
            words++;
            busiest = links[i];
        }
    }
    free(links);
    i4_answer_set(request, "busiest",
                  json_pack("{sI sI sI}", "from", (json_int_t)busiest.node, "to",
                            (json_int_t)i4_network_neighbour(network, busiest.node, busiest.port),
                            "words", (json_int_t)words));
    return true;
}

static bool set_routes(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_pairs *pairs = &subject->pairs;
    json_t *routes = json_array();
    size_t longest = 0;
    uint32_t max_hops = 0;
    uint64_t total = 0;
    for (size_t pair = 0; pair < pairs->count; pair++) {
        const uint32_t hops = hops_of(subject, pair);
        longest = hops > max_hops ? pair : longest;
        max_hops = I4_MAX(max_hops, hops);
        total += hops;
        if (pairs->count <= I4_MAX_SHOWN)
            json_array_append_new(routes, json_route(subject, pair));
    }
    i4_answer_set(request, "route", json_string(i4_net_route_rule(subject->network)));
    i4_answer_set(request, "routes", routes);
    if (total > 0)
        i4_answer_set(request, "longest", json_route(subject, longest));
    return total == 0 || total > MAX_HOPS_WALKED ||
           set_busiest_link(request, subject, (size_t)total);
}

static const char *rule_for_steps(const struct i4_shape *shape)
{
    if (shape->kind == I4_NET_BUS)
        return "the words that move; a word that stays costs nothing";
    if (shape->kind == I4_NET_CROSSBAR)
        return shape->inputs == shape->outputs
                   ? "the most words for one output; a word that stays costs nothing"
                   : "the most words for one output";
    if (shape->kind == I4_NET_TOKEN_RING)
        return "the larger of the longest route and the words that move";
    return "the larger of the longest route and the most words on one link, one way";
}

static enum i4_exit permute_on_links(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_transfer transfer = i4_pairs_transfer(&subject->pairs);
    uint64_t steps = 0;
    if (!i4_network_steps(subject->network, &transfer, &steps) ||
        (i4_network_has_links(subject->network) && !set_routes(request, subject)))
        return i4_refuse(request, "out of memory");
    i4_answer_set(request, "steps", i4_json_count(steps));
    i4_answer_set(request, "rule", json_string(rule_for_steps(i4_network_shape(subject->network))));
    return I4_EXIT_OK;
}

static enum i4_exit permute(struct i4_request *request, struct i4_subject *subject)
{
    i4_answer_set(request, "terminals",
                  json_integer(i4_network_shape(subject->network)->terminals));
    i4_answer_set(request, "pair_count", i4_json_count(subject->pairs.count));
    if (i4_option_value(request, "recirculate"))
        return i4_answer_recirculation(request, subject);
    if (!subject->stages)
        return permute_on_links(request, subject);
    if (!i4_subject_plan(request, subject))
        return I4_EXIT_REFUSED;
    i4_answer_plan(request, subject);
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    if (i4_option_value(request, "program") && !i4_option_value(request, "recirculate"))
        return i4_refuse(request, "--program goes with --recirculate");
    struct i4_subject subject = {0};
    const enum i4_exit status =
        i4_subject_open(request, &subject) && i4_subject_read_pairs(request, &subject)
            ? permute(request, &subject)
            : I4_EXIT_REFUSED;
    i4_subject_close(&subject);
    return status;
}

/* ---- The text ---- */

static void print_routes(struct i4_request *request, const json_t *answer)
{
    const json_t *routes = json_object_get(answer, "routes");
    const int width = i4_digits(i4_json_count_of(answer, "terminals") - 1);
    if (json_array_size(routes) == 0)
        return;
    i4_print_styled(request, I4_STYLE_DIM, "\n  %-*s  hops   nodes\n", 2 * width + 3, "pair");
    for (size_t i = 0; i < json_array_size(routes); i++) {
        const json_t *route = json_array_get(routes, i);
        const struct i4_json_numbers nodes = i4_json_numbers_of(route, "nodes");
        const uint64_t hops = i4_json_count_of(route, "hops");
        i4_print(request, "  %*" PRIu64 " → %-*" PRIu64 "  %4" PRIu64 "  ", width,
                 i4_json_count_of(route, "source"), width, i4_json_count_of(route, "destination"),
                 hops);
        for (size_t k = 0; k < nodes.count; k++)
            i4_print(request, " %" PRIu32, nodes.items[k]);
        i4_print(request, "%s\n", hops >= nodes.count ? " …" : "");
    }
    i4_print(request, "\n");
}

static void render_links(struct i4_request *request, const json_t *answer)
{
    const json_t *longest = json_object_get(answer, "longest");
    const json_t *busiest = json_object_get(answer, "busiest");
    const uint64_t steps = i4_json_count_of(answer, "steps");
    const uint64_t hops = i4_json_count_of(longest, "hops");
    const uint64_t words = i4_json_count_of(busiest, "words");
    i4_print_styled(request, I4_STYLE_BOLD, "%" PRIu64 " step%s\n", steps, i4_plural(steps));
    print_routes(request, answer);
    if (json_object_get(answer, "routes") && !longest) {
        i4_print(request, "No word leaves its node.\n");
        return;
    }
    if (longest)
        i4_print(request, "The longest route, %" PRIu64 " → %" PRIu64 ", has %" PRIu64 " hop%s.\n",
                 i4_json_count_of(longest, "source"), i4_json_count_of(longest, "destination"),
                 hops, i4_plural(hops));
    if (busiest)
        i4_print(request,
                 "The busiest link, %" PRIu64 " → %" PRIu64 ", carries %" PRIu64 " word%s.\n",
                 i4_json_count_of(busiest, "from"), i4_json_count_of(busiest, "to"), words,
                 i4_plural(words));
    i4_print_styled(request, I4_STYLE_DIM, "Steps are %s.\n", i4_json_string_of(answer, "rule"));
    if (longest)
        i4_print_styled(request, I4_STYLE_DIM, "Route: %s.\n", i4_json_string_of(answer, "route"));
}

static void render(struct i4_request *request, const json_t *answer)
{
    const uint64_t pairs = i4_json_count_of(answer, "pair_count");
    i4_print(request, "%s, %" PRIu64 " pair%s: ", i4_json_string_of(answer, "network"), pairs,
             i4_plural(pairs));
    if (json_object_get(answer, "blocked"))
        i4_render_plan(request, answer);
    else if (json_object_get(answer, "schedule"))
        i4_render_recirculation(request, answer);
    else
        render_links(request, answer);
}

static const struct i4_option options[] = {
    {"recirculate", NULL, "on a single-stage network, use one function a pass, with masks", 0},
    {"program", "OUT.asm", "save that schedule as an assembly program", 0},
    {0},
};

const struct i4_command i4_net_permute_command = {
    .name = "permute",
    .arguments = "NET PAIRS",
    .summary = "send words all at once: the steps, switch settings, conflicts and passes",
    .details = "PAIRS is a function such as shuffle, '(0 7 6)(1 3)' or '3 0 1 2'; a list such as\n"
               "'1->5,5->4', '(1,5),(5,4)' or '2->*'; or - to read either from standard input.",
    .example = "illiac net permute omega:8 '(0 6 4 7 3)(1 5)'",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = {options, i4_transfer_options},
    .run = run,
    .render = render,
};
