/* The figures by which textbooks compare networks, each with its working. */
#ifndef I4_NET_FACTS_H
#define I4_NET_FACTS_H

#include "net/network.h"

enum i4_fact {
    I4_FACT_LINKS,
    I4_FACT_DEGREE,        /* the most links that meet at a node */
    I4_FACT_DIAMETER,      /* like the mean, of the graph and not of the routes */
    I4_FACT_MEAN_DISTANCE, /* over distinct pairs of nodes */
    I4_FACT_CONNECTIVITY,  /* the fewest links whose loss cuts some node off */
    I4_FACT_BISECTION,     /* the fewest links between ⌊N/2⌋ nodes and the rest */
    I4_FACT_SYMMETRIC,     /* 1 if every node sees the same network, else 0 */
    I4_FACTS
};

struct i4_figure {
    bool known; /* false only past 4,096 nodes, or where the figure has no meaning */
    bool exact; /* else an upper bound */
    double value;
    char working[160];
};

/* A figure that only some kinds of network have, such as "groups". */
struct i4_fact_detail {
    const char *key;
    uint64_t value;
    char working[160];
};

struct i4_facts {
    struct i4_figure of[I4_FACTS];
    struct i4_fact_detail details[6];
    size_t detail_count;
    uint32_t stages; /* these two are of multistage networks */
    uint64_t switches;
    const char *blocking; /* of those and crossbars: "blocking", "rearrangeable", "non-blocking" */
    char blocking_reason[160];
};

/* Takes each figure from a formula if there is one, and else from a search. Fails only if memory
 * runs out. */
bool i4_facts_find(const struct i4_network *network, struct i4_facts *facts,
                   struct i4_error *error);

/* The same without formulas or symmetry, to check them against on a small network of links. */
bool i4_facts_search(const struct i4_network *network, struct i4_facts *facts,
                     struct i4_error *error);

#endif
