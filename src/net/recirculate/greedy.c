/* Quick schedules. A *guide* says which functions would help each word, and an *order* chooses the
 * next function among those. Each node then sends the word that has the farthest to go.
 *
 * No one rule suits every network, so all are tried. On a hypercube, OWN_ROUTE with STAY_UPWARD is
 * the textbook's method, one dimension at a time. On shuffle-exchange, IN_STEP with ALTERNATE
 * imitates an Omega network: a shuffle, and then an exchange where the destination's bit needs it.
 */
#include <stdlib.h>

#include "net/recirculate/recirculate.h"

enum guide { OWN_ROUTE, NEARER, IN_STEP_FROM_EXCHANGE, IN_STEP, GUIDES };
enum order { STAY_UPWARD, STAY_DOWNWARD, ALTERNATE, MOST_WANTED, ORDERS };

struct word {
    uint32_t node;
    uint32_t distance; /* still to go */
    uint32_t wanted;   /* a bit for each port that would help */
    uint32_t shuffles; /* still to make, for the guides that keep in step */
};

struct run {
    struct i4_recirculation schedule;
    enum guide guide;
    enum order order;
    struct word words[I4_RECIRCULATE_MAX];
};

/* The low bit will be rotated to place `shuffles`, so it is set to the destination's bit there. */
static uint32_t wanted_in_step(const struct run *run, struct word *word, uint32_t destination)
{
    const struct i4_network *network = run->schedule.network;
    const uint32_t exchange = i4_network_port_to(network, 0, 1);
    for (;; word->shuffles--) {
        if (word->shuffles < i4_network_shape(network)->order &&
            (word->node ^ destination >> word->shuffles) & 1)
            return 1U << exchange;
        if (word->shuffles == 0)
            return 0;
        /* A shuffle leaves nodes 0 and N - 1 where they are. */
        if (i4_network_neighbour(network, word->node, !exchange) != I4_NO_NODE)
            return 1U << !exchange;
    }
}

static void look_ahead(struct run *run, size_t pair)
{
    const struct i4_network *network = run->schedule.network;
    const uint32_t destination = run->schedule.pairs->destinations[pair];
    struct word *word = &run->words[pair];
    word->distance = i4_network_hops(network, word->node, destination);
    word->wanted = 0;
    if (word->distance == 0)
        return;
    if (run->guide == OWN_ROUTE)
        word->wanted = 1U << i4_network_next_port(network, word->node, destination);
    else if (run->guide != NEARER)
        word->wanted = wanted_in_step(run, word, destination);
    for (uint32_t port = 0; run->guide == NEARER && port < i4_network_shape(network)->ports;
         port++) {
        const uint32_t next = i4_network_neighbour(network, word->node, port);
        if (next != I4_NO_NODE && i4_network_hops(network, next, destination) < word->distance)
            word->wanted |= 1U << port;
    }
}

/* I4_NO_PORT once every word has arrived. */
static uint32_t choose_port(const struct run *run)
{
    const struct i4_recirculation *schedule = &run->schedule;
    const uint32_t ports = i4_network_shape(schedule->network)->ports;
    const bool downward = run->order == STAY_DOWNWARD;
    const uint32_t first = schedule->passes == 0
                               ? (downward ? ports - 1 : 0)
                               : schedule->ports[schedule->passes - 1] + (run->order == ALTERNATE);
    uint32_t best = I4_NO_PORT;
    uint32_t best_demand = 0;
    for (uint32_t i = 0; i < ports && (best == I4_NO_PORT || run->order == MOST_WANTED); i++) {
        const uint32_t port = (downward ? first + ports - i : first + i) % ports;
        uint32_t demand = 0;
        for (size_t pair = 0; pair < schedule->pairs->count; pair++)
            demand += (run->words[pair].wanted >> port & 1) * run->words[pair].distance;
        if (demand > best_demand) {
            best = port;
            best_demand = demand;
        }
    }
    return best;
}

/* Pairs with one source are one word, so a node sends them together. */
static void move_words(struct run *run, uint32_t port, bool *moves)
{
    const struct i4_network *network = run->schedule.network;
    const struct i4_pairs *pairs = run->schedule.pairs;
    uint16_t chosen[I4_RECIRCULATE_MAX] = {0}; /* at each node: a pair, plus one */
    for (size_t pair = 0; pair < pairs->count; pair++) {
        const struct word *word = &run->words[pair];
        const uint16_t rival = chosen[word->node];
        if (word->wanted >> port & 1 && (!rival || word->distance > run->words[rival - 1].distance))
            chosen[word->node] = (uint16_t)(pair + 1);
    }
    for (size_t pair = 0; pair < pairs->count; pair++) {
        struct word *word = &run->words[pair];
        if (!(word->wanted >> port & 1) ||
            pairs->sources[pair] != pairs->sources[chosen[word->node] - 1])
            continue;
        moves[pair] = true;
        word->node = i4_network_neighbour(network, word->node, port);
        word->shuffles -=
            run->guide >= IN_STEP_FROM_EXCHANGE && port != i4_network_port_to(network, 0, 1);
        look_ahead(run, pair);
    }
}

/* Stops early if the schedule reaches `limit` passes. */
static bool make_schedule(struct run *run, uint32_t limit)
{
    const struct i4_pairs *pairs = run->schedule.pairs;
    const uint32_t bits = i4_network_shape(run->schedule.network)->order;
    run->schedule.passes = 0;
    for (size_t pair = 0; pair < pairs->count; pair++) {
        run->words[pair] = (struct word){.node = pairs->sources[pair],
                                         .shuffles = bits - (run->guide == IN_STEP_FROM_EXCHANGE)};
        look_ahead(run, pair);
    }
    for (uint32_t port; run->schedule.passes < limit && (port = choose_port(run)) != I4_NO_PORT;) {
        bool *moves = i4_recirculation_add_pass(&run->schedule, port);
        if (!moves)
            return false;
        move_words(run, port, moves);
    }
    return true;
}

bool i4_recirculation_schedule_greedily(struct i4_recirculation *schedule)
{
    const bool shuffles = i4_network_shape(schedule->network)->kind == I4_NET_SHUFFLE_EXCHANGE;
    struct run *run = calloc(1, sizeof *run);
    if (!run)
        return false;
    run->schedule = *schedule;
    uint32_t best = UINT32_MAX;
    bool made = true;
    for (unsigned i = 0; made && i < (shuffles ? GUIDES : IN_STEP_FROM_EXCHANGE) * ORDERS; i++) {
        run->guide = (enum guide)(i / ORDERS);
        run->order = (enum order)(i % ORDERS);
        made = make_schedule(run, best);
        if (!made || run->schedule.passes >= best)
            continue;
        const struct i4_recirculation worse = *schedule;
        *schedule = run->schedule;
        run->schedule = worse;
        best = schedule->passes;
    }
    i4_recirculation_free(&run->schedule);
    free(run);
    return made;
}
