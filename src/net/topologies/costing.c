#include <stdlib.h>

#include "base/random.h"
#include "net/topologies/topology.h"

I4_VECTORISED static void count_from(uint32_t first, size_t count, uint32_t *numbers)
{
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = first + i;
}

bool i4_word_batch_next(const struct i4_words *words, struct i4_word_batch *batch)
{
    const size_t first = batch->first + batch->count;
    const size_t count = I4_MIN(words->count - first, I4_BATCH);
    if (count == 0)
        return false;
    if (words->lists) {
        *batch = (struct i4_word_batch){first, count, words->lists->sources + first,
                                        words->lists->destinations + first};
        return true;
    }
    uint32_t *images = words->room + I4_BATCH;
    count_from((uint32_t)first, count, words->room);
    memcpy(images, words->room, count * sizeof *images);
    words->permutation->apply(words->permutation->context, images, count);
    *batch = (struct i4_word_batch){first, count, words->room, images};
    return true;
}

bool i4_words_move(const struct i4_words *words)
{
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);)
        if (memcmp(batch.sources, batch.destinations, batch.count * sizeof *batch.sources) != 0)
            return true;
    return false;
}

/* ---- Any links ---- */

/* A permutation is costed only once, so it spends time to save memory: its links are counted a
 * window at a time. */
static size_t window_for(const struct i4_words *words, size_t links)
{
    enum { MIN_WINDOW = 1 << 14, MAX_WINDOWS = 4 };
    const size_t wanted = I4_MAX(words->count / 2, links / MAX_WINDOWS + 1);
    return words->lists || links <= MIN_WINDOW ? links : I4_MIN(wanted, links);
}

bool i4_tally_words(struct i4_network *network, const struct i4_words *words, struct i4_tally tally,
                    uint32_t *max_load)
{
    enum { DENSE_LINKS_A_WORD = 16 };
    struct i4_loads *loads = &network->loads;
    const size_t counters = tally.links + tally.runs;
    if (!i4_loads_open(loads, window_for(words, counters)))
        return false;
    if (loads->size == counters && counters / DENSE_LINKS_A_WORD <= words->count)
        i4_loads_touch_all(loads);
    do {
        for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);) {
            const uint32_t longest = tally.load(tally.context, batch, loads);
            *max_load = I4_MAX(*max_load, longest);
        }
        *max_load = tally.runs ? i4_loads_take_deepest(loads, *max_load)
                               : i4_loads_take_max(loads, *max_load);
        loads->first += loads->size;
    } while (loads->first < tally.links);
    return true;
}

struct routes {
    const struct i4_network *network;
    i4_route_loader *load_route;
};

static uint32_t load_routes(const void *context, struct i4_word_batch batch,
                            const struct i4_loads *loads)
{
    const struct routes *routes = context;
    uint32_t longest = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t length =
            routes->load_route(routes->network, loads, batch.sources[i], batch.destinations[i]);
        longest = I4_MAX(longest, length);
    }
    return longest;
}

bool i4_tally_routes(struct i4_network *network, const struct i4_words *words,
                     i4_route_loader *load_route, bool runs, uint32_t *max_load)
{
    const struct routes routes = {network, load_route};
    const size_t links = (size_t)network->shape.nodes * network->shape.ports;
    return i4_tally_words(network, words, (struct i4_tally){links, runs, load_routes, &routes},
                          max_load);
}

struct walk {
    const struct i4_network *network;
    uint64_t *keys; /* a hash table of link + 1; NULL if a link's number is its counter's */
    size_t counters;
};

/* With more links than this, only those in use get a counter. */
enum { MAX_DENSE_LINKS = 1 << 24 };

static bool start_walk(const struct i4_network *network, const struct i4_words *words,
                       struct walk *walk)
{
    const uint64_t links = (uint64_t)network->shape.nodes * network->shape.ports;
    *walk = (struct walk){.network = network, .counters = (size_t)links};
    if (links <= MAX_DENSE_LINKS)
        return true;
    size_t crossings = 1;
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);)
        for (size_t i = 0; i < batch.count; i++)
            crossings += i4_network_hops(network, i4_network_node(network, batch.sources[i]),
                                         batch.destinations[i]);
    walk->counters = (size_t)1 << i4_log2_ceil(crossings + crossings / 2);
    walk->keys = calloc(walk->counters, sizeof *walk->keys);
    return walk->keys != NULL;
}

static size_t counter_of(const struct walk *walk, uint64_t link)
{
    if (!walk->keys)
        return (size_t)link;
    size_t slot = i4_random_mix(link) & (walk->counters - 1);
    while (walk->keys[slot] && walk->keys[slot] != link + 1)
        slot = (slot + 1) & (walk->counters - 1);
    walk->keys[slot] = link + 1;
    return slot;
}

static uint32_t load_walks(const void *context, struct i4_word_batch batch,
                           const struct i4_loads *loads)
{
    const struct walk *walk = context;
    const struct i4_network *network = walk->network;
    const struct i4_shape *shape = &network->shape;
    const struct i4_wiring *wiring = network->topology->wiring;
    uint32_t longest = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t terminal = batch.destinations[i];
        const uint32_t end = i4_network_node(network, terminal);
        uint32_t hops = 0;
        for (uint32_t node = i4_network_node(network, batch.sources[i]); node != end; hops++) {
            const uint32_t port = wiring->next_port(shape, node, terminal);
            i4_loads_add(*loads, counter_of(walk, (uint64_t)node * shape->ports + port), 1);
            node = wiring->neighbour(shape, node, port);
        }
        longest = I4_MAX(longest, hops);
    }
    return longest;
}

bool i4_walk_steps(struct i4_network *network, const struct i4_words *words, uint32_t *max_load)
{
    struct walk walk;
    const bool counted =
        start_walk(network, words, &walk) &&
        i4_tally_words(network, words, (struct i4_tally){walk.counters, false, load_walks, &walk},
                       max_load);
    free(walk.keys);
    return counted;
}

/* ---- Links that are named by bits ---- */

I4_VECTORISED static uint32_t load_keys(const void *context, struct i4_word_batch batch,
                                        const struct i4_loads *loads)
{
    const struct i4_bit_key key = *(const struct i4_bit_key *)context;
    uint32_t links[I4_BATCH];
    uint32_t counted[I4_BATCH];
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t from = batch.sources[i] >> key.source_shift;
        const uint32_t to = batch.destinations[i] >> key.destination_shift;
        links[i] = (to & key.settled) | (from & ~key.settled);
        counted[i] = (((from ^ to) & key.moving) | (key.moving == 0)) != 0;
    }
    i4_loads_add_each(loads, batch.count, links, counted);
    return 0;
}

bool i4_tally_bits(struct i4_network *network, const struct i4_words *words, struct i4_bit_key key,
                   uint32_t *max_load)
{
    return i4_tally_words(network, words, (struct i4_tally){key.links, false, load_keys, &key},
                          max_load);
}

I4_VECTORISED static struct i4_flips add_flips(struct i4_flips so_far, struct i4_word_batch batch,
                                               unsigned shift)
{
    uint32_t any = so_far.any;
    uint32_t max_bits = so_far.max_bits;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t flips = (batch.sources[i] ^ batch.destinations[i]) >> shift;
        const uint32_t count = i4_ones(flips);
        any |= flips;
        max_bits = I4_MAX(max_bits, count);
    }
    return (struct i4_flips){any, max_bits};
}

struct i4_flips i4_words_flips(const struct i4_words *words, unsigned shift)
{
    struct i4_flips flips = {0};
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);)
        flips = add_flips(flips, batch, shift);
    return flips;
}

uint32_t i4_words_bound(const struct i4_words *words, uint32_t source_bits,
                        uint32_t destination_bits)
{
    size_t bound = words->count;
    if (words->distinct_sources)
        bound = I4_MIN(bound, (size_t)1 << source_bits);
    if (words->distinct_destinations)
        bound = I4_MIN(bound, (size_t)1 << destination_bits);
    return (uint32_t)bound;
}

/* ---- Rings ---- */

I4_VECTORISED static uint32_t load_whole_rings(const void *context, struct i4_word_batch batch,
                                               const struct i4_loads *loads)
{
    const struct i4_rings *rings = context;
    struct i4_arcs arcs;
    rings->plan(rings->context, batch, &arcs);
    for (size_t i = 0; i < batch.count; i++)
        arcs.lengths[i] = arcs.lengths[i] != 0;
    i4_loads_add_each(loads, batch.count, arcs.rings, arcs.lengths);
    return 0;
}

/* An arc that wraps is the whole ring, less the run from its end to its start. */
I4_VECTORISED static uint32_t load_arcs(const void *context, struct i4_word_batch batch,
                                        const struct i4_loads *loads)
{
    const struct i4_rings *rings = context;
    const uint32_t size = rings->size;
    struct i4_arcs arcs;
    uint32_t firsts[I4_BATCH];
    uint32_t ends[I4_BATCH];
    rings->plan(rings->context, batch, &arcs);
    uint32_t wrapping = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t wraps = arcs.firsts[i] + arcs.lengths[i] > size;
        firsts[i] = arcs.rings[i] * size + arcs.firsts[i];
        ends[i] = firsts[i] + arcs.lengths[i] - (size & -wraps);
        wrapping += wraps;
    }
    i4_loads_add_runs(loads, batch.count, firsts, ends);
    for (size_t i = 0, found = 0; found < wrapping; i++) {
        firsts[found] = arcs.rings[i] * size;
        ends[found] = arcs.rings[i] * size + size;
        found += arcs.firsts[i] + arcs.lengths[i] > size;
    }
    i4_loads_add_runs(loads, wrapping, firsts, ends);
    return 0;
}

/* Where words are scattered over many rings, a whole ring seldom has as many as the longest route
 * has links. That is far quicker to find out than the load on each link. */
bool i4_tally_rings(struct i4_network *network, const struct i4_words *words, struct i4_rings rings,
                    uint32_t *max_load)
{
    enum { MANY_RINGS = 8 };
    if (rings.count >= MANY_RINGS) {
        uint32_t busiest = 0;
        if (!i4_tally_words(network, words,
                            (struct i4_tally){rings.count, false, load_whole_rings, &rings},
                            &busiest))
            return false;
        if (busiest <= *max_load)
            return true;
    }
    return i4_tally_words(
        network, words,
        (struct i4_tally){(size_t)rings.count * rings.size, true, load_arcs, &rings}, max_load);
}
