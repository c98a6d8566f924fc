/* Times the figures of large networks, and the costing of a random GET as the machine grows. Exits
 * 1 if a network's figures take a second or more. */
#include <stdio.h>
#include <stdlib.h>

#include "../clock.h"
#include "base/array.h"
#include "base/random.h"
#include "net/facts.h"

enum { MOST_PES = 1 << 20 };

static bool time_facts(void)
{
    static const char *const specs[] = {"hypercube:65536", "illiac:1048576", "dragonfly:16,32,16"};
    bool quick = true;
    printf("%-20s %10s\n", "net info", "seconds");
    for (size_t i = 0; i < I4_COUNT(specs); i++) {
        struct i4_error error;
        struct i4_facts facts;
        const double start = bench_seconds();
        struct i4_network *network = i4_network_new(specs[i], NULL, &error);
        quick &= network && i4_facts_find(network, &facts, &error);
        const double seconds = bench_seconds() - start;
        printf("%-20s %10.4f\n", specs[i], seconds);
        quick &= seconds < 1;
        i4_network_free(network);
    }
    return quick;
}

/* `words` has room for the sources and the destinations. A network too small for the PEs gets "-".
 */
static void time_get(const char *name, uint32_t pes, uint32_t *words)
{
    struct i4_error error;
    struct i4_network *network =
        i4_network_new(name, &(struct i4_fit){pes, i4_default_width(pes)}, &error);
    struct i4_random random = {1};
    const struct i4_transfer transfer = {pes, words, words + pes, true};
    const uint32_t rounds = pes < MOST_PES / 4 ? MOST_PES / 4 / pes : 1;
    double seconds = 0;
    bool costed = network != NULL;
    for (uint32_t round = 0; costed && round < rounds; round++) {
        for (uint32_t pe = 0; pe < pes; pe++) {
            words[pe] = i4_random_below(&random, pes);
            words[pes + pe] = pe;
        }
        uint64_t steps = 0;
        const double start = bench_seconds();
        costed = i4_network_steps(network, &transfer, &steps);
        seconds += bench_seconds() - start;
    }
    if (costed)
        printf(" %10.1f", seconds * 1e9 / rounds / pes);
    else
        printf(" %10s", "-");
    i4_network_free(network);
}

int main(void)
{
    static const uint32_t sizes[] = {64, 1024, 16384, MOST_PES};
    const bool quick = time_facts();
    uint32_t *words = calloc(MOST_PES, 2 * sizeof *words);
    if (!words)
        return EXIT_FAILURE;
    printf("\n%-20s", "GET, ns a word");
    for (size_t i = 0; i < I4_COUNT(sizes); i++)
        printf(" %10u", sizes[i]);
    for (enum i4_net_kind kind = 0; kind < I4_NET_KINDS; kind++) {
        printf("\n%-20s", i4_network_describe(kind)->name);
        for (size_t i = 0; i < I4_COUNT(sizes); i++)
            time_get(i4_network_describe(kind)->name, sizes[i], words);
    }
    printf("\n");
    free(words);
    return quick ? EXIT_SUCCESS : EXIT_FAILURE;
}
