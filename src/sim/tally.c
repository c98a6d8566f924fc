#include "sim/tally.h"

#include <math.h>

#include "base/number.h"

enum { HALF_BITS = I4_TALLY_EXACT_BITS - 1 };

/* Bins are numbered like small floating-point numbers. */
static uint32_t bin_of(uint32_t latency)
{
    const unsigned shift = 31 - (unsigned)__builtin_clz(latency | 1U << HALF_BITS) - HALF_BITS;
    return (shift << HALF_BITS) + (latency >> shift);
}

static uint64_t top_of(uint32_t bin)
{
    const unsigned shift = bin >> HALF_BITS ? (bin >> HALF_BITS) - 1 : 0;
    return (((uint64_t)bin - (shift << HALF_BITS) + 1) << shift) - 1;
}

void i4_tally_add(struct i4_tally *tally, const struct i4_packet *packet, uint32_t latency)
{
    tally->packets++;
    tally->hops += packet->hops;
    tally->detoured += packet->detoured;
    tally->global_flits += (uint64_t)packet->global_hops * packet->length;
    tally->latency += latency;
    tally->longest = I4_MAX(tally->longest, latency);
    tally->bins[bin_of(latency)]++;
}

void i4_tally_report(const struct i4_tally *tally, struct i4_outcome *result)
{
    const double packets = tally->packets ? (double)tally->packets : NAN;
    result->packets = tally->packets;
    result->global_flits = tally->global_flits;
    result->latency = tally->latency / packets;
    result->hops = (double)tally->hops / packets;
    result->detoured = (double)tally->detoured / packets;
    result->latency_max = result->latency_p99 = NAN;
    if (tally->packets == 0)
        return;
    uint32_t bin = 0;
    for (uint64_t seen = tally->bins[0]; seen < tally->packets - tally->packets / 100;)
        seen += tally->bins[++bin];
    result->latency_max = tally->longest;
    result->latency_p99 = fmin((double)top_of(bin), tally->longest);
}
