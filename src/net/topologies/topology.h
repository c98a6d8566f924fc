/* What a topology supplies. To add one, define its `struct i4_topology` in a file of this folder
 * and give it a row in topologies.def. Only src/net includes this. */
#ifndef I4_NET_TOPOLOGY_H
#define I4_NET_TOPOLOGY_H

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"
#include "net/facts.h"
#include "net/topologies/costing.h"
#include "net/vectorised.h"

/* The numbers after a spec's colon. */
struct i4_size {
    unsigned count;
    uint32_t of[I4_MAX_DIMENSIONS];
    const struct i4_fit *fit; /* or NULL */
    uint32_t extra;           /* the T of "AxB[,T]", or 0 */
};

/* The graph and its route; see the functions of the same names in network.h. */
struct i4_wiring {
    uint32_t (*neighbour)(const struct i4_shape *shape, uint32_t node, uint32_t port);

    /* Never asked at the terminal's own node. */
    uint32_t (*next_port)(const struct i4_shape *shape, uint32_t node, uint32_t terminal);

    /* The rest may be NULL, which costs a search of the ports or a walk along the route. */
    uint32_t (*ports)(const struct i4_shape *shape, uint32_t node);
    uint32_t (*back_port)(const struct i4_shape *shape, uint32_t node, uint32_t port);
    uint32_t (*hops)(const struct i4_shape *shape, uint32_t node, uint32_t terminal);
    void (*port_name)(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out);
    uint32_t (*delay)(const struct i4_shape *shape, uint32_t node, uint32_t port);
};

struct i4_topology {
    /* Specs are read by its `size`: a capitalised word for each number, with commas or x between
     * them, those in brackets optional, and "…" for any more. */
    struct i4_net_description description;
    enum i4_family family;

    /* The size for a bare name. NULL means the number of PEs. */
    void (*fit)(const struct i4_fit *fit, struct i4_size *size);

    /* Fills in the shape, in which `concentration` starts as 1. */
    bool (*build)(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error);

    /* In place of both, where the spec is not numbers. Fills in the shape and the spec. */
    bool (*read)(struct i4_network *network, const char *text, struct i4_error *error);

    const struct i4_wiring *wiring;

    /* Raises *steps, which starts as 0. There is at least one word. NULL means i4_walk_steps. */
    bool (*steps)(struct i4_network *network, const struct i4_words *words, uint32_t *steps);

    /* For a shift of all the terminals, by more than 0. May be NULL. */
    bool (*shift_steps)(const struct i4_shape *shape, uint32_t distance, uint64_t *steps);

    /* Sets the figures that have a formula; a search finds the others. May be NULL. */
    void (*formulas)(const struct i4_shape *shape, struct i4_facts *facts);

    /* Adds figures of its own with i4_facts_add. May be NULL. */
    void (*details)(const struct i4_shape *shape, struct i4_facts *facts);
};

struct i4_network {
    const struct i4_topology *topology;
    struct i4_shape shape;
    char spec[I4_SPEC_SIZE];
    struct i4_diagnostics notes;
    struct i4_loads loads;
    void *table; /* the topology's own, allocated when first needed */
    size_t table_size;
};

#define TOPOLOGY(kind, name) extern const struct i4_topology i4_topology_##name;
#include "net/topologies/topologies.def"
#undef TOPOLOGY

/* The " of " that joins the parts of a hybrid's spec, or NULL. */
const char *i4_spec_find_of(const char *spec);

/* ---- common.c ---- */

/* These set the terminals and as many nodes. The first refuses too many. */
bool i4_shape_count(struct i4_shape *shape, uint64_t terminals, struct i4_error *error);
bool i4_shape_power_of_two(struct i4_shape *shape, uint32_t terminals, struct i4_error *error);

/* For a size "N" or "N,WIDTH": N nodes in rows. */
bool i4_shape_rows(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error);

void i4_fit_power_of_two(const struct i4_fit *fit, struct i4_size *size);
void i4_fit_rows(const struct i4_fit *fit, struct i4_size *size);

/* At least `size` bytes, zeroed when they are first allocated; NULL if memory runs out. */
void *i4_network_table(struct i4_network *network, size_t size);

bool i4_shift_in_one_step(const struct i4_shape *shape, uint32_t distance, uint64_t *steps);

void i4_facts_set(struct i4_facts *facts, enum i4_fact fact, double value, const char *working, ...)
    I4_PRINTF(4, 5);

/* Adds a figure that only this kind of network has. `key` is its JSON key. */
void i4_facts_add(struct i4_facts *facts, const char *key, uint64_t value, const char *working, ...)
    I4_PRINTF(4, 5);

/* Written out, so that a loop with it can run in vectors on any processor. */
static inline uint32_t i4_ones(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    bits = (bits + (bits >> 4)) & 0x0F0F0F0FU;
    bits += bits >> 8;
    return (bits + (bits >> 16)) & 0x3F;
}

/* Divides a node's number, or any other below 2²⁴, by multiplying. */
struct i4_node_divisor {
    uint32_t value;
    uint32_t shift;
    uint32_t factor;
};

static inline struct i4_node_divisor i4_node_divisor_of(uint32_t value)
{
    const uint32_t shift = 24 + i4_log2_ceil(value);
    return (struct i4_node_divisor){value, shift,
                                    (uint32_t)((((uint64_t)1 << shift) + value - 1) / value)};
}

static inline uint32_t i4_quotient(uint32_t number, struct i4_node_divisor divisor)
{
    return (uint32_t)((uint64_t)number * divisor.factor >> divisor.shift);
}

static inline uint32_t i4_remainder(uint32_t number, struct i4_node_divisor divisor)
{
    return number - i4_quotient(number, divisor) * divisor.value;
}

/* The steps upward from one place to another on a ring. */
static inline uint32_t i4_ring_ahead(uint32_t from, uint32_t to, uint32_t size)
{
    return to - from + i4_choose(to < from, size, 0);
}

/* In a complete graph, a node's ports lead to the other nodes in order. */
static inline uint32_t i4_clique_neighbour(uint32_t node, uint32_t port)
{
    return port + (port >= node);
}

static inline uint32_t i4_clique_port(uint32_t node, uint32_t to)
{
    return to - (to > node);
}

/* ---- What one topology lends to another ---- */

extern const struct i4_wiring i4_complete_wiring;
extern const struct i4_wiring i4_grid_wiring;
extern const struct i4_wiring i4_xnet_wiring;

bool i4_complete_build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error);
bool i4_grid_shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps);
bool i4_stages_steps(struct i4_network *network, const struct i4_words *words, unsigned shift,
                     uint32_t *steps);
void i4_stages_formulas(const struct i4_shape *shape, struct i4_facts *facts);
bool i4_xnet_steps(struct i4_network *network, const struct i4_words *words, uint32_t *steps);
bool i4_xnet_shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps);
void i4_xnet_formulas(const struct i4_shape *shape, struct i4_facts *facts);

#endif
