/* How many of the N! permutations a multistage network passes at once. */
#ifndef I4_NET_MULTISTAGE_PASSABLE_H
#define I4_NET_MULTISTAGE_PASSABLE_H

#include "base/number.h"
#include "net/multistage/multistage.h"

struct i4_amount {
    uint64_t exact; /* 0 above 2⁵³ */
    double log10;
};

static inline bool i4_amount_is_exact(struct i4_amount amount)
{
    return amount.exact || amount.log10 < 0;
}

struct i4_passable {
    struct i4_amount passable;
    struct i4_amount permutations;
    bool lower_bound; /* `passable` is only that: on the data manipulator, from N = 32 */
};

struct i4_passable i4_multistage_count_passable(const struct i4_multistage *net);

/* "40320" or "2.631e35". Returns out. */
char *i4_amount_format(struct i4_amount amount, char out[I4_NUMBER_SIZE]);

#endif
