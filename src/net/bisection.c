/* Halving a graph: a small one exactly, by branch and bound, and a larger one by Kernighan and
 * Lin's method. That moves the node with the best gain from each side in turn, even at a loss, and
 * then goes back to the smallest cut that it met. If the cut goes 10, 12, 11, 8, 9 as pairs are
 * swapped, the first three swaps are kept. */
#include <stdlib.h>

#include "base/number.h"
#include "base/random.h"
#include "net/graph.h"

/* A start costs about the square of the nodes, so a small graph can have more of them. */
enum { FEWEST_STARTS = 8, STARTS_TIMES_NODES = 1 << 13, MAX_MOVES_WITHOUT_GAIN = 100 };

uint64_t i4_graph_plain_cut(const struct i4_graph *graph)
{
    const uint32_t half = graph->nodes / 2;
    uint64_t links = 0;
    for (size_t slot = 0; slot < (size_t)half * graph->width; slot++)
        links += graph->ends[slot] != I4_NO_NODE && graph->ends[slot] >= half;
    return links;
}

/* ---- Every split ---- */

struct splits {
    uint32_t nodes;
    uint32_t links[I4_MAX_EXACTLY_BISECTED][I4_MAX_EXACTLY_BISECTED];
    bool sides[I4_MAX_EXACTLY_BISECTED];
    uint64_t best;
};

/* `wanted` of the nodes from `node` on are still to go to the smaller side. */
static void try_splits(struct splits *splits, uint32_t node, uint32_t wanted, uint64_t cut)
{
    if (cut >= splits->best || wanted > splits->nodes - node)
        return;
    if (node == splits->nodes) {
        splits->best = cut;
        return;
    }
    uint32_t links_to[2] = {0, 0};
    for (uint32_t earlier = 0; earlier < node; earlier++)
        links_to[splits->sides[earlier]] += splits->links[node][earlier];
    for (uint32_t side = 0; side < 2 && side <= wanted; side++) {
        splits->sides[node] = side;
        try_splits(splits, node + 1, wanted - side, cut + links_to[!side]);
    }
}

static uint64_t bisect_exactly(const struct i4_graph *graph)
{
    struct splits splits = {.nodes = graph->nodes, .best = i4_graph_plain_cut(graph)};
    for (uint32_t node = 0; node < graph->nodes; node++)
        for (uint32_t slot = 0; slot < graph->width; slot++)
            if (i4_graph_row(graph, node)[slot] != I4_NO_NODE)
                splits.links[node][i4_graph_row(graph, node)[slot]]++;
    try_splits(&splits, 0, graph->nodes / 2, 0);
    return splits.best;
}

/* ---- Improving a split ---- */

struct member {
    int32_t gain; /* the links that leave the cut if the node changes sides */
    bool side;
    bool moved;
};

struct split {
    const struct i4_graph *graph;
    struct member *members;
    uint32_t *order; /* of the moves in a pass, or of a growing half */
    int64_t cut;
};

static void change_sides(struct split *split, uint32_t node)
{
    struct member *member = &split->members[node];
    split->cut -= member->gain;
    member->gain = -member->gain;
    member->side = !member->side;
    for (uint32_t slot = 0; slot < split->graph->width; slot++) {
        const uint32_t end = i4_graph_row(split->graph, node)[slot];
        if (end != I4_NO_NODE)
            split->members[end].gain += split->members[end].side == member->side ? -2 : 2;
    }
}

/* The best node of that side to move, the first from `start` on a tie. */
static uint32_t best_to_move(const struct split *split, bool side, uint32_t start)
{
    const uint32_t nodes = split->graph->nodes;
    uint32_t best = start;
    int32_t best_gain = INT32_MIN;
    for (uint32_t i = 0, node = start; i < nodes; i++, node = node + 1 < nodes ? node + 1 : 0) {
        const struct member member = split->members[node];
        const int32_t gain = member.side == side && !member.moved ? member.gain : INT32_MIN;
        if (gain > best_gain) {
            best_gain = gain;
            best = node;
        }
    }
    return best;
}

/* Swaps the best pairs, uphill too, and then goes back to the lowest cut that it met. */
static bool improve(struct split *split, struct i4_random *random)
{
    const uint32_t nodes = split->graph->nodes;
    int64_t lowest = split->cut;
    uint32_t kept = 0;
    uint32_t moves = 0;
    while (moves < nodes / 2 * 2 && moves - kept < MAX_MOVES_WITHOUT_GAIN) {
        const uint32_t node = best_to_move(split, moves % 2, i4_random_below(random, nodes));
        change_sides(split, node);
        split->members[node].moved = true;
        split->order[moves++] = node;
        if (moves % 2 == 0 && split->cut < lowest) {
            lowest = split->cut;
            kept = moves;
        }
    }
    while (moves-- > 0) {
        split->members[split->order[moves]].moved = false;
        if (moves >= kept)
            change_sides(split, split->order[moves]);
    }
    return kept > 0;
}

/* The first start is the plain split; the others grow a half greedily from a random node. */
static void start_split(struct split *split, unsigned start, struct i4_random *random)
{
    const uint32_t nodes = split->graph->nodes;
    split->cut = 0;
    for (uint32_t node = 0; node < nodes; node++)
        split->members[node] =
            (struct member){.gain = -(int32_t)i4_graph_degree(split->graph, node)};
    uint32_t node = start ? i4_random_below(random, nodes) : 0;
    for (uint32_t i = 0; i < nodes / 2; i++) {
        change_sides(split, node);
        node = start ? best_to_move(split, false, start % 2 ? node : i4_random_below(random, nodes))
                     : node + 1;
    }
}

bool i4_graph_bisect(const struct i4_graph *graph, uint64_t *links)
{
    if (graph->nodes <= I4_MAX_EXACTLY_BISECTED) {
        *links = bisect_exactly(graph);
        return true;
    }
    struct split split = {.graph = graph,
                          .members = calloc(graph->nodes, sizeof *split.members),
                          .order = calloc(graph->nodes, sizeof *split.order)};
    const bool allocated = split.members && split.order;
    struct i4_random random = {1};
    *links = UINT64_MAX;
    const unsigned starts = FEWEST_STARTS + STARTS_TIMES_NODES / graph->nodes;
    for (unsigned start = 0; allocated && start < starts; start++) {
        start_split(&split, start, &random);
        while (improve(&split, &random))
            continue;
        *links = I4_MIN(*links, (uint64_t)split.cut);
    }
    free(split.members);
    free(split.order);
    return allocated;
}
