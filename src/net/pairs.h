/* PAIRS: who sends to whom, written as a function or as a list such as "1->5,5->4",
 * "(1,5),(5,4)" or "2->*". */
#ifndef I4_NET_PAIRS_H
#define I4_NET_PAIRS_H

#include "net/network.h"

/* In the order written; a function gives one pair for each terminal, x -> x included. */
struct i4_pairs {
    size_t count;
    uint32_t *sources;
    uint32_t *destinations;
    bool multicast; /* some source has several destinations */
    bool merging;   /* some destination has several sources */
};

/* Refuses a pair that is given twice, and more than I4_MAX_TERMINALS pairs. On failure *pairs is
 * empty. */
bool i4_pairs_parse(const char *text, uint32_t size, struct i4_pairs *pairs,
                    struct i4_error *error);
void i4_pairs_free(struct i4_pairs *pairs);

/* Fails if the pairs are `merging`, naming two sources and the destination that they share. */
bool i4_pairs_check_outputs(const struct i4_pairs *pairs, struct i4_error *error);

static inline struct i4_transfer i4_pairs_transfer(const struct i4_pairs *pairs)
{
    return (struct i4_transfer){pairs->count, pairs->sources, pairs->destinations, false};
}

#endif
