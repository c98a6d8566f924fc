/* The exact search for a schedule with one pass fewer, repeated until there is none.
 *
 * It tries every sequence of functions. For each word it keeps the set of nodes that the word could
 * have reached so far, as 64 bits, and drops a sequence once some word is too far from home. On
 * pm2i:8, the words 0->1 and 2->4 can be at {0, 4} and {2, 6} after pm2+2; neither is home, and no
 * one function helps both, so no schedule of two passes begins that way.
 *
 * For a sequence that gets every word home, it then chooses the passes in which each word moves, by
 * backtracking, so that no node sends two words at once. */
#include <stdlib.h>

#include "base/number.h"
#include "net/recirculate/recirculate.h"

/* The effort counts the steps of the inner loops, and keeps the search to a fraction of a second.
 */
enum { MAX_NODES = 64, MAX_PAIRS = 64, MAX_PORTS = 12, MAX_PASSES = 24, MAX_EFFORT = 30000000 };

struct sender {
    uint32_t source; /* of the word that it sends */
    uint32_t pairs;  /* that travel as that word */
};

struct search {
    const struct i4_pairs *pairs;
    uint32_t nodes;
    uint32_t port_count;
    uint32_t passes;
    uint64_t effort;
    uint8_t next[MAX_PORTS][MAX_NODES]; /* the node itself, if it has no such link */
    uint8_t previous[MAX_PORTS][MAX_NODES];
    uint64_t within[MAX_PASSES + 1][MAX_PAIRS]; /* the nodes at most so many hops from home */
    uint64_t reached[MAX_PASSES + 1][MAX_PAIRS];
    uint64_t in_time[MAX_PASSES + 1][MAX_PAIRS]; /* from which the remaining passes lead home */
    uint32_t ports[MAX_PASSES];
    bool moves[MAX_PASSES][MAX_PAIRS];
    struct sender senders[MAX_PASSES][MAX_NODES];
};

/* The set, with every node that it leads to. */
static uint64_t widen(struct search *search, uint64_t set, const uint8_t *function)
{
    uint64_t wider = set;
    for (; set; set &= set - 1, search->effort++)
        wider |= UINT64_C(1) << function[__builtin_ctzll(set)];
    return wider;
}

/* Finds a way on for this pair from `node` before `pass`, and then for all the later pairs. */
static bool place(struct search *search, size_t pair, uint32_t pass, uint32_t node)
{
    const struct i4_pairs *pairs = search->pairs;
    if (++search->effort > MAX_EFFORT || !(search->in_time[pass][pair] >> node & 1))
        return false;
    if (node == pairs->destinations[pair])
        return pair + 1 == pairs->count || place(search, pair + 1, 0, pairs->sources[pair + 1]);
    struct sender *sender = &search->senders[pass][node];
    const uint32_t next = search->next[search->ports[pass]][node];
    if (next != node && (sender->pairs == 0 || sender->source == pairs->sources[pair])) {
        *sender = (struct sender){pairs->sources[pair], sender->pairs + 1};
        search->moves[pass][pair] = true;
        if (place(search, pair, pass + 1, next))
            return true;
        search->moves[pass][pair] = false;
        sender->pairs--;
    }
    return place(search, pair, pass + 1, node);
}

static bool place_all(struct search *search)
{
    for (size_t pair = 0; pair < search->pairs->count; pair++) {
        search->in_time[search->passes][pair] = search->within[0][pair];
        for (uint32_t pass = search->passes; pass-- > 0;)
            search->in_time[pass][pair] = widen(search, search->in_time[pass + 1][pair],
                                                search->previous[search->ports[pass]]);
    }
    return place(search, 0, 0, search->pairs->sources[0]);
}

static bool try_functions(struct search *search, uint32_t pass)
{
    if (pass == search->passes)
        return place_all(search);
    const size_t count = search->pairs->count;
    for (uint32_t port = 0; port < search->port_count && search->effort <= MAX_EFFORT; port++) {
        size_t pair = 0;
        for (; pair < count; pair++) {
            const uint64_t reached = widen(search, search->reached[pass][pair], search->next[port]);
            search->reached[pass + 1][pair] = reached;
            if (!(reached & search->within[search->passes - pass - 1][pair]))
                break;
        }
        search->ports[pass] = port;
        if (pair == count && try_functions(search, pass + 1))
            return true;
    }
    return false;
}

static void prepare(struct search *search, const struct i4_network *network)
{
    const struct i4_pairs *pairs = search->pairs;
    for (uint32_t port = 0; port < search->port_count; port++) {
        for (uint32_t node = 0; node < search->nodes; node++) {
            const uint32_t next = i4_network_neighbour(network, node, port);
            search->next[port][node] = (uint8_t)(next == I4_NO_NODE ? node : next);
            search->previous[port][search->next[port][node]] = (uint8_t)node;
        }
    }
    for (size_t pair = 0; pair < pairs->count; pair++) {
        search->reached[0][pair] = UINT64_C(1) << pairs->sources[pair];
        for (uint32_t node = 0; node < search->nodes; node++)
            for (uint32_t hops = i4_network_hops(network, node, pairs->destinations[pair]);
                 hops <= MAX_PASSES; hops++)
                search->within[hops][pair] |= UINT64_C(1) << node;
    }
}

/* The new schedule is shorter, so it fits where the old one was. Idle passes are left out. */
static void adopt(struct search *search, struct i4_recirculation *schedule)
{
    const size_t count = search->pairs->count;
    schedule->passes = 0;
    for (uint32_t pass = 0; pass < search->passes; pass++)
        if (memchr(search->moves[pass], true, count))
            memcpy(i4_recirculation_add_pass(schedule, search->ports[pass]), search->moves[pass],
                   count);
    memset(search->moves, 0, sizeof search->moves);
    memset(search->senders, 0, sizeof search->senders);
}

bool i4_recirculation_shorten(struct i4_recirculation *schedule)
{
    const struct i4_shape *shape = i4_network_shape(schedule->network);
    if (shape->nodes > MAX_NODES || schedule->pairs->count > MAX_PAIRS ||
        schedule->passes > MAX_PASSES + 1 || schedule->passes == schedule->lower_bound)
        return true;
    struct search *search = calloc(1, sizeof *search);
    if (!search)
        return false;
    search->pairs = schedule->pairs;
    search->nodes = shape->nodes;
    search->port_count = shape->ports;
    prepare(search, schedule->network);
    while (schedule->passes > schedule->lower_bound && search->effort <= MAX_EFFORT) {
        search->passes = schedule->passes - 1;
        if (try_functions(search, 0))
            adopt(search, schedule);
        else if (search->effort <= MAX_EFFORT)
            schedule->lower_bound = schedule->passes;
    }
    free(search);
    return true;
}
