/* Takes each figure from the cheapest source that has it: a formula, symmetry, or a search. */
#include "net/facts.h"

#include "net/graph.h"
#include "net/topologies/topology.h"

/* Up to this many nodes every search is made. Beyond, each has a budget, in slots of the graph that
 * it would visit, which keeps it to about a second. */
enum { ALWAYS_SEARCHED = 4096, MAX_SLOTS = 1 << 24, MAX_FLOW_VISITS = 1 << 26 };

static bool knows(const struct i4_facts *facts, enum i4_fact fact)
{
    return facts->of[fact].known;
}

static void set_unless_known(struct i4_facts *facts, enum i4_fact fact, double value,
                             const char *working)
{
    if (!knows(facts, fact))
        i4_facts_set(facts, fact, value, "%s", working);
}

/* A symmetric network has as many disjoint paths as a node has links (Mader). */
static void use_symmetry(const struct i4_network *network, struct i4_facts *facts)
{
    const uint32_t nodes = network->shape.nodes;
    if (!knows(facts, I4_FACT_DEGREE)) {
        uint32_t degree = 0;
        for (uint32_t port = 0; port < network->shape.ports; port++)
            degree += i4_network_neighbour(network, 0, port) != I4_NO_NODE;
        i4_facts_set(facts, I4_FACT_DEGREE, degree, "node 0's links, parallel ones counted once");
    }
    const double degree = facts->of[I4_FACT_DEGREE].value;
    if (!knows(facts, I4_FACT_LINKS))
        i4_facts_set(facts, I4_FACT_LINKS, nodes * degree / 2,
                     "N × degree / 2 = %" PRIu32 " × %.0f / 2", nodes, degree);
    set_unless_known(facts, I4_FACT_CONNECTIVITY, degree, "a node's own links");
    if (knows(facts, I4_FACT_DIAMETER) && knows(facts, I4_FACT_MEAN_DISTANCE))
        return;
    uint64_t sum = 0;
    uint32_t farthest = 0;
    for (uint32_t node = 1; node < nodes; node++) {
        const uint32_t distance = i4_network_hops(network, node, 0);
        sum += distance;
        farthest = I4_MAX(farthest, distance);
    }
    set_unless_known(facts, I4_FACT_DIAMETER, farthest, "the farthest node from 0");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, (double)sum / (nodes - 1),
                 "%" PRIu64 " / %" PRIu32 ": the distances from one node", sum, nodes - 1);
}

static bool fits_budget(const struct i4_graph *graph, uint64_t passes, uint64_t budget)
{
    return graph->nodes <= ALWAYS_SEARCHED || passes * graph->nodes * graph->width <= budget;
}

static void count_links(const struct i4_graph *graph, struct i4_facts *facts)
{
    uint64_t ends = 0;
    uint32_t max_degree = 0;
    uint32_t min_degree = UINT32_MAX;
    for (uint32_t node = 0; node < graph->nodes; node++) {
        const uint32_t degree = i4_graph_degree(graph, node);
        ends += degree;
        max_degree = I4_MAX(max_degree, degree);
        min_degree = I4_MIN(min_degree, degree);
    }
    set_unless_known(facts, I4_FACT_LINKS, (double)ends / 2, "counted");
    set_unless_known(facts, I4_FACT_DEGREE, max_degree, "counted");
    if (min_degree < max_degree)
        set_unless_known(facts, I4_FACT_SYMMETRIC, false, "some nodes have fewer links");
}

static bool search_distances(const struct i4_graph *graph, struct i4_facts *facts)
{
    if (knows(facts, I4_FACT_MEAN_DISTANCE) ||
        !fits_budget(graph, (graph->kinds + 63) / 64, MAX_SLOTS))
        return true;
    uint32_t diameter = 0;
    double mean = 0;
    if (!i4_graph_distances(graph, &diameter, &mean))
        return false;
    const char *working = graph->kinds < graph->nodes ? "by search from each router of one group"
                                                      : "by search from every node";
    set_unless_known(facts, I4_FACT_DIAMETER, diameter, working);
    set_unless_known(facts, I4_FACT_MEAN_DISTANCE, mean, working);
    return true;
}

static bool search_connectivity(const struct i4_graph *graph, struct i4_facts *facts)
{
    if (knows(facts, I4_FACT_CONNECTIVITY) || graph->width != graph->ports ||
        !fits_budget(graph, graph->width, MAX_FLOW_VISITS))
        return true;
    uint32_t links = 0;
    if (!i4_graph_connectivity(graph, &links))
        return false;
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, links, "the least maximum flow between two nodes");
    return true;
}

/* If the budget covers only some of the nodes, they can disprove symmetry but not show it. */
static bool search_symmetry(const struct i4_graph *graph, struct i4_facts *facts)
{
    if (knows(facts, I4_FACT_SYMMETRIC) || !knows(facts, I4_FACT_DIAMETER))
        return true;
    const double visits =
        facts->of[I4_FACT_DIAMETER].value * graph->kinds * graph->nodes * graph->width;
    const bool whole =
        fits_budget(graph, graph->kinds, 2 * (uint64_t)MAX_SLOTS) && visits <= 0x1p30;
    const uint32_t count = whole ? graph->kinds : 2;
    bool unlike = false;
    if (!i4_graph_has_unlike_nodes(graph, count, (uint32_t)facts->of[I4_FACT_DIAMETER].value,
                                   &unlike))
        return false;
    if (unlike || count == graph->kinds)
        i4_facts_set(facts, I4_FACT_SYMMETRIC, !unlike, "colour refinement tells %s apart",
                     unlike ? "two nodes" : "no two nodes");
    return true;
}

static bool search_bisection(const struct i4_graph *graph, struct i4_facts *facts)
{
    struct i4_figure *figure = &facts->of[I4_FACT_BISECTION];
    if (figure->known && figure->exact)
        return true;
    const bool searched = graph->nodes <= ALWAYS_SEARCHED;
    uint64_t links = i4_graph_plain_cut(graph);
    if (searched && !i4_graph_bisect(graph, &links))
        return false;
    const bool exact = graph->nodes <= I4_MAX_EXACTLY_BISECTED;
    if (!figure->known || (double)links < figure->value)
        i4_facts_set(facts, I4_FACT_BISECTION, (double)links, "%s",
                     exact      ? "the best of all the ways to halve it"
                     : searched ? "the best cut that a local search found"
                                : "the lower-numbered half against the rest");
    figure->exact = exact;
    return true;
}

static bool search(const struct i4_network *network, uint32_t kinds, struct i4_facts *facts,
                   struct i4_error *error)
{
    struct i4_graph graph;
    if (!i4_graph_init(&graph, network))
        return i4_fail_memory(error);
    graph.kinds = kinds;
    count_links(&graph, facts);
    const bool searched = search_distances(&graph, facts) && search_connectivity(&graph, facts) &&
                          search_symmetry(&graph, facts) && search_bisection(&graph, facts);
    i4_graph_free(&graph);
    return searched || i4_fail_memory(error);
}

static bool wants_search(const struct i4_shape *shape, const struct i4_facts *facts)
{
    bool lacking = !facts->of[I4_FACT_BISECTION].exact && shape->nodes <= ALWAYS_SEARCHED;
    for (enum i4_fact fact = 0; fact < I4_FACTS; fact++)
        lacking |= !knows(facts, fact);
    return lacking && (uint64_t)shape->nodes * shape->ports <= MAX_SLOTS;
}

/* Gives true if there is just one node, and so nothing more to find. */
static bool settle_lone_node(const struct i4_network *network, struct i4_facts *facts)
{
    for (enum i4_fact fact = 0; network->shape.nodes == 1 && fact < I4_FACTS; fact++)
        i4_facts_set(facts, fact, fact == I4_FACT_SYMMETRIC, "there is only one node");
    return network->shape.nodes == 1;
}

bool i4_facts_find(const struct i4_network *network, struct i4_facts *facts, struct i4_error *error)
{
    const struct i4_shape *shape = &network->shape;
    *facts = (struct i4_facts){0};
    if (network->topology->details)
        network->topology->details(shape, facts);
    if (settle_lone_node(network, facts))
        return true;
    if (network->topology->formulas)
        network->topology->formulas(shape, facts);
    if (shape->family == I4_FAMILY_MULTISTAGE)
        return true;
    if (knows(facts, I4_FACT_SYMMETRIC) && facts->of[I4_FACT_SYMMETRIC].value != 0)
        use_symmetry(network, facts);
    /* Renumbering the groups round their ring changes nothing in a dragonfly. */
    const uint32_t kinds = shape->dragonfly.routers ? shape->dragonfly.routers : shape->nodes;
    if (wants_search(shape, facts) && !search(network, kinds, facts, error))
        return false;
    /* No cut at all is smaller than the connectivity. */
    struct i4_figure *bisection = &facts->of[I4_FACT_BISECTION];
    bisection->exact |= bisection->known && knows(facts, I4_FACT_CONNECTIVITY) &&
                        bisection->value == facts->of[I4_FACT_CONNECTIVITY].value;
    return true;
}

bool i4_facts_search(const struct i4_network *network, struct i4_facts *facts,
                     struct i4_error *error)
{
    *facts = (struct i4_facts){0};
    return settle_lone_node(network, facts) || search(network, network->shape.nodes, facts, error);
}
