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

void i4_tally_add(struct i4_packet_tally *tally, const struct i4_packet *packet, uint32_t latency)
{
    tally->packets++;
    tally->hops += packet->hops;
    tally->detoured += packet->detoured;
    tally->global_flits += (uint64_t)packet->global_hops * packet->length;
    tally->latency += latency;
    tally->longest = I4_MAX(tally->longest, latency);
    tally->detoured_latency += latency & -(uint32_t)packet->detoured;
    tally->bins[bin_of(latency)][packet->detoured]++;
}

/* The latency that at most one packet in `one_in` exceeds. */
static uint32_t percentile(const struct i4_packet_tally *tally, uint32_t one_in)
{
    uint32_t bin = 0;
    for (uint64_t seen = 0;; bin++) {
        seen += tally->bins[bin][0] + tally->bins[bin][1];
        if (seen >= tally->packets - tally->packets / one_in)
            return (uint32_t)I4_MIN(top_of(bin), tally->longest);
    }
}

static void fill_histogram(const struct i4_packet_tally *tally, struct i4_histogram *histogram)
{
    const uint32_t top = percentile(tally, 1000);
    *histogram = (struct i4_histogram){.width = top / I4_HISTOGRAM_BINS + 1};
    histogram->bins = top / histogram->width + 1;
    for (uint32_t bin = 0; bin <= bin_of(tally->longest); bin++)
        for (unsigned kind = 0; kind < 2; kind++)
            histogram->counts[kind][I4_MIN(top_of(bin) / histogram->width, histogram->bins - 1)] +=
                tally->bins[bin][kind];
}

static double mean(double sum, uint64_t count)
{
    return count ? sum / (double)count : NAN;
}

void i4_tally_report(const struct i4_packet_tally *tally, struct i4_sim_outcome *result)
{
    result->packets = tally->packets;
    result->global_flits = tally->global_flits;
    result->latency = mean(tally->latency, tally->packets);
    result->latency_minimal =
        mean(tally->latency - tally->detoured_latency, tally->packets - tally->detoured);
    result->latency_detoured = mean(tally->detoured_latency, tally->detoured);
    result->hops = mean((double)tally->hops, tally->packets);
    result->detoured = mean((double)tally->detoured, tally->packets);
    result->latency_max = result->latency_p99 = NAN;
    if (tally->packets == 0)
        return;
    result->latency_max = tally->longest;
    result->latency_p99 = percentile(tally, 100);
    fill_histogram(tally, &result->histogram);
}
