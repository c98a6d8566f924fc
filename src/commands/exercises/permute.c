/* illiac net permute */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/exercises/subject.h"

/* The busiest link is named if the routes are short enough to walk. */
enum { MAX_HOPS_WALKED = 1 << 20, MAX_NODES_SHOWN = 24 };

static uint32_t hops_of(const struct i4_subject *subject, size_t pair)
{
    return i4_network_hops(subject->network,
                           i4_network_node(subject->network, subject->pairs.sources[pair]),
                           subject->pairs.destinations[pair]);
}

static void print_route(struct i4_request *request, const struct i4_subject *subject, size_t pair)
{
    const uint32_t source = subject->pairs.sources[pair];
    const uint32_t destination = subject->pairs.destinations[pair];
    const int width = i4_digits(i4_network_shape(subject->network)->terminals - 1);
    uint32_t nodes[MAX_NODES_SHOWN];
    const size_t count =
        i4_network_route(subject->network, source, destination, nodes, MAX_NODES_SHOWN);
    i4_print(request, "  %*" PRIu32 " → %-*" PRIu32 "  %4zu  ", width, source, width, destination,
             count - 1);
    for (size_t i = 0; i < count && i < MAX_NODES_SHOWN; i++)
        i4_print(request, " %" PRIu32, nodes[i]);
    i4_print(request, "%s\n", count > MAX_NODES_SHOWN ? " …" : "");
}

static int compare_links(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct i4_port));
}

static bool print_busiest_link(struct i4_request *request, const struct i4_subject *subject,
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
    size_t most = 1;
    struct i4_port busiest = links[0];
    for (size_t i = 1; i < hops; i++) {
        if (compare_links(&links[i], &links[i - most]) == 0) {
            most++;
            busiest = links[i];
        }
    }
    i4_print(request, "The busiest link, %" PRIu32 " → %" PRIu32 ", carries %zu word%s.\n",
             busiest.node, i4_network_neighbour(network, busiest.node, busiest.port), most,
             i4_plural(most));
    free(links);
    return true;
}

static enum i4_exit explain_links(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_pairs *pairs = &subject->pairs;
    const struct i4_shape *shape = i4_network_shape(subject->network);
    if (pairs->count <= I4_MAX_SHOWN) {
        i4_print_styled(request, I4_STYLE_DIM, "\n  %-*s  hops   nodes\n",
                        2 * i4_digits(shape->terminals - 1) + 3, "pair");
        for (size_t pair = 0; pair < pairs->count; pair++)
            print_route(request, subject, pair);
        i4_print(request, "\n");
    }
    size_t longest = 0;
    uint32_t most = 0;
    uint64_t total = 0;
    for (size_t pair = 0; pair < pairs->count; pair++) {
        const uint32_t hops = hops_of(subject, pair);
        longest = hops > most ? pair : longest;
        most = I4_MAX(most, hops);
        total += hops;
    }
    if (total == 0) {
        i4_print(request, "No word leaves its node.\n");
        return I4_EXIT_OK;
    }
    i4_print(request, "The longest route, %" PRIu32 " → %" PRIu32 ", has %" PRIu32 " hop%s.\n",
             pairs->sources[longest], pairs->destinations[longest], most, i4_plural(most));
    if (total <= MAX_HOPS_WALKED && !print_busiest_link(request, subject, (size_t)total))
        return i4_refuse(request, "out of memory");
    i4_print_styled(request, I4_STYLE_DIM,
                    "Steps are the larger of the longest route and the most words on one link, "
                    "one way.\nRoute: %s.\n",
                    i4_network_describe(shape->kind)->route);
    return I4_EXIT_OK;
}

static enum i4_exit permute_on_links(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_transfer transfer = i4_pairs_transfer(&subject->pairs);
    uint64_t steps;
    if (!i4_network_steps(subject->network, &transfer, &steps))
        return i4_refuse(request, "out of memory");
    i4_answer_set(request, "steps", i4_json_count(steps));
    if (request->json)
        return I4_EXIT_OK;
    i4_print(request, "%s, %zu pair%s: ", i4_network_spec(subject->network), transfer.count,
             i4_plural(transfer.count));
    i4_print_styled(request, I4_STYLE_BOLD, "%" PRIu64 " step%s\n", steps, i4_plural(steps));
    const enum i4_net_kind kind = i4_network_shape(subject->network)->kind;
    if (kind != I4_NET_BUS && kind != I4_NET_CROSSBAR)
        return explain_links(request, subject);
    i4_print_styled(request, I4_STYLE_DIM, "Steps are %s; a word that stays costs nothing.\n",
                    kind == I4_NET_BUS ? "the words that move" : "the most words for one output");
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_subject subject = {0};
    enum i4_exit status = I4_EXIT_REFUSED;
    if (i4_subject_open(request, &subject) && i4_subject_read_pairs(request, &subject) &&
        i4_subject_plan(request, &subject)) {
        if (!subject.plan)
            status = permute_on_links(request, &subject);
        else
            status = request->json ? i4_answer_plan(request, subject.plan)
                                   : i4_print_plan(request, &subject);
    }
    i4_subject_close(&subject);
    return status;
}

const struct i4_command i4_net_permute_command = {
    .name = "permute",
    .arguments = "NET PAIRS",
    .summary = "send words all at once: the steps, switch settings, conflicts and passes",
    .details = "PAIRS is a function such as shuffle or '(0 7 6)(1 3)', a list such as\n"
               "'1->5,5->4' or '2->*', or - to read either from standard input.",
    .example = "illiac net permute omega:8 '(0 6 4 7 3)(1 5)'",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = {i4_transfer_options},
    .run = run,
};
