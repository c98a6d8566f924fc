/* Small networks of every kind that has links, with the odd and degenerate sizes among them. */
#ifndef I4_TESTS_NET_SAMPLES_H
#define I4_TESTS_NET_SAMPLES_H

#include "base/array.h"
#include "net/network.h"
#include "support/test.h"

/* Fails the test if the spec is refused. */
struct i4_network *sample_open(const char *spec);

void sample_each(void (*check)(struct i4_network *network));

/* Like assert_int_equal, but a failure names the network. */
#define assert_on(network, got, wanted)                                                            \
    sample_compare(network, (double)(got), (double)(wanted), #got, __LINE__)
void sample_compare(const struct i4_network *network, double got, double wanted, const char *what,
                    int line);

#endif
