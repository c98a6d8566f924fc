/* The tools with which a topology costs a transfer. Words are read a batch at a time, so that a
 * permutation is never listed whole, and the arithmetic on a batch can run in vectors.
 *
 * Functions that take `max_load` raise it to what they find, and fail only if memory runs out. */
#ifndef I4_NET_COSTING_H
#define I4_NET_COSTING_H

#include "net/loads.h"
#include "net/network.h"
#include "net/vectorised.h"

enum { I4_BATCH = 512 };

struct i4_words {
    size_t count;
    bool addressed;
    bool distinct_sources; /* known to be so: false says nothing */
    bool distinct_destinations;
    const struct i4_transfer *lists; /* if NULL, the words are those of the permutation */
    const struct i4_permutation *permutation;
    uint32_t *room; /* for both ends of one batch of the permutation */
};

struct i4_word_batch {
    size_t first; /* the number of its first word among them all */
    size_t count;
    const uint32_t *sources;
    const uint32_t *destinations;
};

/* Start with a batch of zeros. False after the last. */
bool i4_word_batch_next(const struct i4_words *words, struct i4_word_batch *batch);

/* Whether any word leaves its terminal. */
bool i4_words_move(const struct i4_words *words);

/* ---- Any links ---- */

struct i4_tally {
    size_t links;
    bool runs; /* `load` adds runs, and not words on single links */

    /* Puts a batch on the links, and gives its longest route or 0. It may be asked several times,
     * each time with another window. */
    uint32_t (*load)(const void *context, struct i4_word_batch batch, const struct i4_loads *loads);
    const void *context;
};

/* Finds the longest route and the heaviest link. */
bool i4_tally_words(struct i4_network *network, const struct i4_words *words, struct i4_tally tally,
                    uint32_t *max_load);

/* Puts one word on the links, of which there is one for each port of each node, and gives the
 * length of its route. */
typedef uint32_t i4_route_loader(const struct i4_network *network, const struct i4_loads *loads,
                                 uint32_t source, uint32_t destination);

/* The same a word at a time. */
bool i4_tally_routes(struct i4_network *network, const struct i4_words *words,
                     i4_route_loader *load_route, bool runs, uint32_t *max_load);

/* The same by walking along each route, which will do if routes are short. */
bool i4_walk_steps(struct i4_network *network, const struct i4_words *words, uint32_t *max_load);

/* ---- Links that are named by some bits of a word's destination and the rest of its source ---- */

struct i4_bit_key {
    size_t links;
    uint32_t settled; /* the bits that come from the destination, once it is shifted */
    unsigned source_shift;
    unsigned destination_shift;
    uint32_t moving; /* if not 0, only words whose ends differ in one of these bits count */
};

bool i4_tally_bits(struct i4_network *network, const struct i4_words *words, struct i4_bit_key key,
                   uint32_t *max_load);

/* What the ends of words differ in, once both are shifted. */
struct i4_flips {
    uint32_t any;      /* the bits that some word flips */
    uint32_t max_bits; /* the most bits that one word flips */
};

struct i4_flips i4_words_flips(const struct i4_words *words, unsigned shift);

/* The most words that can share a link, if the sources of those on one link can differ in only so
 * many bits, and their destinations likewise. */
uint32_t i4_words_bound(const struct i4_words *words, uint32_t source_bits,
                        uint32_t destination_bits);

/* ---- Links that form one-way rings of equal size ---- */

/* For each word of a batch, `lengths` links of one ring, upward from `firsts`. */
struct i4_arcs {
    uint32_t rings[I4_BATCH];
    uint32_t firsts[I4_BATCH];
    uint32_t lengths[I4_BATCH];
};

struct i4_rings {
    uint32_t count;
    uint32_t size;

    void (*plan)(const void *context, struct i4_word_batch batch, struct i4_arcs *arcs);
    const void *context;
};

/* Finds the heaviest link, most quickly if `max_load` is the longest route already. There is no
 * need if the arcs all start at different nodes, or all end at different nodes: no link then has
 * more of them than the longest has links. */
bool i4_tally_rings(struct i4_network *network, const struct i4_words *words, struct i4_rings rings,
                    uint32_t *max_load);

#endif
