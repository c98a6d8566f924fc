/* Traffic patterns: to whom each rank of a job sends. */
#ifndef I4_SIM_TRAFFIC_H
#define I4_SIM_TRAFFIC_H

#include "base/random.h"
#include "data/table.h"
#include "sim/job.h"

/* A rank sends a share of its packets to its partner, and spreads the rest evenly over a range of
 * ranks, as a rule leaving itself out. A rank with neither is silent. */
struct i4_sender {
    uint32_t partner;
    uint32_t first;
    uint32_t count;
    double partner_share;
    bool includes_itself;
};

enum { I4_MATRIX_MAX_RANKS = 4096 };

enum i4_traffic_pattern {
    I4_PATTERN_OTHER,
    I4_PATTERN_UNIFORM_ALL,
    I4_PATTERN_HOTSPOT,
    I4_PATTERN_NEXT_GROUP
};

struct i4_traffic {
    const struct i4_job *job;
    struct i4_sender *senders; /* by rank */
    uint32_t sender_count;     /* that are not silent */
    uint64_t seed;
    enum i4_traffic_pattern pattern; /* if a formula is known for it */

    /* From a traffic matrix, or NULL: by [from][to], the running sum of the load that a rank sends,
     * where the mean sender's whole load is 1. */
    double *sums;
};

/* Whether the text begins like one of the patterns that have a name of their own. */
bool i4_traffic_is_named(const char *text);

/* Reads a pattern, such as "uniform", "hotspot:5,0.2" or "cube0(shuffle)". The job must outlast the
 * traffic, which is to be closed either way. */
bool i4_traffic_open(struct i4_traffic *traffic, const struct i4_job *job, const char *pattern,
                     uint64_t seed, struct i4_error *error);

/* The same for a matrix with a row for each sender and a column for each receiver. */
bool i4_traffic_open_matrix(struct i4_traffic *traffic, const struct i4_job *job,
                            const struct i4_table *matrix, struct i4_error *error);
void i4_traffic_close(struct i4_traffic *traffic);

static inline bool i4_sender_is_silent(const struct i4_sender *sender)
{
    return sender->partner_share == 0 && sender->count == 0;
}

/* How many ranks share what does not go to the partner. */
static inline uint32_t i4_sender_spread(const struct i4_sender *sender, uint32_t rank)
{
    return sender->count - (!sender->includes_itself && rank - sender->first < sender->count);
}

/* The rank that the next packet of a rank that is not silent goes to. */
uint32_t i4_traffic_draw(const struct i4_traffic *traffic, uint32_t rank, struct i4_random *random);

/* A rank's load, and the part of it that goes to another, where the mean sender's load is 1. */
double i4_traffic_weight(const struct i4_traffic *traffic, uint32_t rank);
double i4_traffic_share(const struct i4_traffic *traffic, uint32_t from, uint32_t to);

#endif
