/* Times the figures of large networks, and the costing of transfers as the machine grows. Exits 1
 * if a network's figures take a second or more. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/random.h"
#include "host/system.h"
#include "net/facts.h"
#include "net/function.h"

enum { MAX_PES = 1 << 20 };

static bool time_facts(void)
{
    static const char *const specs[] = {"hypercube:65536", "illiac:1048576", "dragonfly:16,32,16"};
    bool quick = true;
    printf("%-20s %10s\n", "net info", "seconds");
    for (size_t i = 0; i < I4_COUNT(specs); i++) {
        struct i4_error error;
        struct i4_facts facts;
        const double start = i4_host_seconds();
        struct i4_network *network = i4_network_new(specs[i], NULL, &error);
        quick &= network && i4_facts_find(network, &facts, &error);
        const double seconds = i4_host_seconds() - start;
        printf("%-20s %10.4f\n", specs[i], seconds);
        quick &= seconds < 1;
        i4_network_free(network);
    }
    return quick;
}

static double time_random(struct i4_network *network, uint32_t pes, bool reads, uint32_t *words)
{
    struct i4_random random = {1};
    const struct i4_transfer transfer = {pes, words + (reads ? 0 : pes), words + (reads ? pes : 0),
                                         true};
    const uint32_t rounds = pes < MAX_PES / 4 ? MAX_PES / 4 / pes : 1;
    double seconds = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t pe = 0; pe < pes; pe++) {
            words[pe] = i4_random_below(&random, pes);
            words[pes + pe] = pe;
        }
        uint64_t steps = 0;
        const double start = i4_host_seconds();
        if (!i4_network_steps(network, &transfer, &steps))
            return NAN;
        seconds += i4_host_seconds() - start;
    }
    return seconds / rounds;
}

static void apply(const void *function, uint32_t *points, size_t count)
{
    i4_function_apply_each(function, points, count);
}

static double time_function(struct i4_network *network, uint32_t pes, const char *text)
{
    struct i4_error error;
    uint64_t steps = 0;
    struct i4_function *function = i4_function_new(text, pes, &error);
    const double start = i4_host_seconds();
    const bool costed =
        function && i4_network_permutation_steps(
                        network, &(struct i4_permutation){pes, apply, function}, &steps);
    const double seconds = i4_host_seconds() - start;
    i4_function_free(function);
    return costed ? seconds : NAN;
}

/* `words` has room for the sources and the destinations. A network too small for the PEs gets "-".
 */
static void time_transfer(const char *name, uint32_t pes, const char *transfer, uint32_t *words)
{
    struct i4_error error;
    struct i4_network *network =
        i4_network_new(name, &(struct i4_fit){pes, i4_default_width(pes)}, &error);
    const bool reads = strcmp(transfer, "GET") == 0;
    if (!network)
        printf(" %10s", "-");
    else if (reads || strcmp(transfer, "SEND") == 0)
        printf(" %10.1f", time_random(network, pes, reads, words) * 1e9 / pes);
    else
        printf(" %10.1f", time_function(network, pes, transfer) * 1e9 / pes);
    i4_network_free(network);
}

/* The argument is GET, which is the default, SEND or a function. Partners are drawn at random. */
int main(int count, char **arguments)
{
    static const uint32_t sizes[] = {64, 1024, 65536, MAX_PES};
    const char *transfer = count > 1 ? arguments[1] : "GET";
    const bool quick = time_facts();
    uint32_t *words = calloc(MAX_PES, 2 * sizeof *words);
    if (!words)
        return EXIT_FAILURE;
    printf("\n%s\n%-20s", transfer, "ns a word");
    for (size_t i = 0; i < I4_COUNT(sizes); i++)
        printf(" %10u", sizes[i]);
    for (enum i4_net_kind kind = 0; kind < I4_NET_KINDS; kind++) {
        printf("\n%-20s", i4_network_describe(kind)->name);
        for (size_t i = 0; i < I4_COUNT(sizes); i++)
            time_transfer(i4_network_describe(kind)->name, sizes[i], transfer, words);
    }
    printf("\n");
    free(words);
    return quick ? EXIT_SUCCESS : EXIT_FAILURE;
}
