/* The steps of a transfer, against a walk along every route. */
#include <stdlib.h>

#include "base/random.h"
#include "net/function.h"
#include "net/pairs.h"
#include "samples.h"

enum { MAX_WORDS = 1 << 15 };

static uint32_t sources[MAX_WORDS];
static uint32_t destinations[MAX_WORDS];

static uint64_t steps_of(struct i4_network *network, size_t count, bool addressed)
{
    uint64_t steps = 0;
    require(i4_network_steps(
        network, &(struct i4_transfer){count, sources, destinations, addressed}, &steps));
    return steps;
}

static uint32_t walk(const struct i4_network *network, size_t count)
{
    const struct i4_shape *shape = i4_network_shape(network);
    uint32_t *loads = calloc((size_t)shape->nodes * shape->ports + 1, sizeof *loads);
    require(loads);
    uint32_t most = 0;
    for (size_t i = 0; i < count && shape->kind == I4_NET_TOKEN_RING; i++)
        most += sources[i] != destinations[i];
    for (size_t i = 0; i < count; i++) {
        uint32_t node = i4_network_node(network, sources[i]);
        for (uint32_t hops = 1, port;
             (port = i4_network_next_port(network, node, destinations[i])) != I4_NO_PORT; hops++) {
            const uint32_t load = ++loads[node * shape->ports + port];
            most = load > most ? load : most;
            most = hops > most ? hops : most;
            node = i4_network_neighbour(network, node, port);
        }
    }
    free(loads);
    return most;
}

/* Rounds alternate between few words, where the longest route decides, and many, where load does.
 */
static void check_random_transfers(struct i4_network *network)
{
    const uint32_t terminals = i4_network_shape(network)->terminals;
    struct i4_random random = {terminals};
    for (uint32_t round = 0; round < 24; round++) {
        const size_t count = i4_random_below(&random, round % 2 ? 4 : 300);
        const uint32_t senders = round % 3 ? terminals : 1 + terminals / 4;
        for (size_t i = 0; i < count; i++) {
            sources[i] = terminals - 1 - i4_random_below(&random, senders);
            destinations[i] = i4_random_below(&random, terminals);
        }
        assert_on(network, steps_of(network, count, false), walk(network, count));
    }
}

static void steps_are_the_longest_route_or_the_heaviest_link(void **state)
{
    (void)state;
    sample_each(check_random_transfers);
}

static void look_up(const void *images, uint32_t *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        points[i] = ((const uint32_t *)images)[points[i]];
}

static uint64_t permutation_steps(struct i4_network *network, uint32_t count)
{
    uint64_t steps = 0;
    require(i4_network_permutation_steps(
        network, &(struct i4_permutation){count, look_up, destinations}, &steps));
    return steps;
}

/* Each terminal in turn changes places with one at most `reach` before it. */
static void scramble(struct i4_random *random, uint32_t count, uint32_t reach)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = i - i4_random_below(random, I4_MIN(i, reach) + 1);
        sources[i] = i;
        destinations[i] = destinations[other];
        destinations[other] = i;
    }
}

/* These take short cuts, since one side of each has no terminal twice. */
static void check_machine_transfers(struct i4_network *network)
{
    const uint32_t terminals = i4_network_shape(network)->terminals;
    struct i4_random random = {terminals};
    for (uint32_t round = 0; round < 24; round++) {
        const uint32_t count = round % 4 ? terminals : 1 + i4_random_below(&random, terminals);
        scramble(&random, count, round % 3 ? count : 1 + round / 6);
        assert_on(network, permutation_steps(network, count), walk(network, count));
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t partner =
                i4_random_below(&random, 1 + (terminals - 1) / (1 + round / 8));
            sources[i] = round % 2 ? i : partner;
            destinations[i] = round % 2 ? partner : i;
        }
        assert_on(network, steps_of(network, count, false), walk(network, count));
    }
}

static void permutations_gets_and_sends_cost_what_their_routes_do(void **state)
{
    (void)state;
    sample_each(check_machine_transfers);
}

/* With its words out of order, a transfer has all its links counted at once, by no short cut. */
static void a_large_permutation_costs_the_same_a_window_at_a_time(void **state)
{
    (void)state;
    static const char *const specs[] = {"mesh:8x64x64", "torus:32x32x32", "hypercube:32768",
                                        "cm2:32768",    "xnet:64x64",     "pm2i:32768",
                                        "omega:32768",  "baseline:32768", "fattree:2,15",
                                        "tree:32768",   "ccc:10",         "dragonfly:4,16,4"};
    static const char *const functions[] = {"reverse", "cube11(shift+77(butterfly))"};
    for (size_t i = 0; i < I4_COUNT(specs) * I4_COUNT(functions); i++) {
        struct i4_error error;
        struct i4_network *network = sample_open(specs[i / I4_COUNT(functions)]);
        const uint32_t count = (1U << i4_log2_ceil(i4_network_shape(network)->terminals + 1)) / 2;
        struct i4_function *function =
            i4_function_new(functions[i % I4_COUNT(functions)], count, &error);
        require(function);
        for (uint32_t x = 0; x < count; x++)
            destinations[x] = x;
        i4_function_apply_each(function, destinations, count);
        const uint64_t steps = permutation_steps(network, count);
        for (uint32_t x = 0; x < count; x++) {
            sources[x] = x ^ 1;
            destinations[x] = i4_function_apply(function, x ^ 1);
        }
        assert_on(network, steps, steps_of(network, count, false));
        i4_function_free(function);
        i4_network_free(network);
    }
}

static void check_shifts(struct i4_network *network)
{
    const uint32_t terminals = i4_network_shape(network)->terminals;
    for (uint32_t distance = 0; distance < terminals; distance++) {
        uint64_t steps = 0;
        if (!i4_network_shift_steps(network, terminals, distance, &steps))
            continue;
        for (uint32_t i = 0; i < terminals; i++) {
            sources[i] = i;
            destinations[i] = (i + distance) % terminals;
        }
        assert_on(network, steps, steps_of(network, terminals, false));
    }
}

static void a_shift_in_closed_form_costs_what_its_words_do(void **state)
{
    (void)state;
    static const char *const others[] = {"bus:5",    "crossbar:6",  "cube:32", "omega:32",
                                         "benes:16", "baseline:16", "adm:32",  "baseline:2"};
    sample_each(check_shifts);
    for (size_t i = 0; i < I4_COUNT(others); i++) {
        struct i4_network *network = sample_open(others[i]);
        check_shifts(network);
        i4_network_free(network);
    }
}

static void a_shift_of_only_some_terminals_has_no_closed_form(void **state)
{
    (void)state;
    uint64_t steps = 0;
    struct i4_network *network = sample_open("ring:16");
    assert_true(i4_network_shift_steps(network, 16, 11, &steps));
    assert_int_equal(steps, 5);
    assert_false(i4_network_shift_steps(network, 12, 11, &steps));
    i4_network_free(network);
}

static void textbook_transfers_cost_what_they_should(void **state)
{
    (void)state;
    static const struct {
        const char *spec, *pairs;
        bool addressed;
        uint64_t steps;
    } cases[] = {
        {"illiac:64", "shift+28", false, 7},
        {"illiac:64", "shift+16", false, 2},
        {"hypercube:64", "cube5", false, 1},
        {"hypercube:64", "identity", false, 0},
        {"line:64", "shift+1", false, 63},
        {"complete:8", "shuffle", false, 1},
        {"complete:8", "identity", false, 0},
        {"crossbar:8", "1->5,2->5,5->5", true, 2},
        {"crossbar:8", "2->*", true, 1},
        {"bus:8", "shuffle", false, 6},
        {"omega:8", "identity", false, 1},
        {"omega:8", "2->*", true, 8},
        {"omega:64", "reverse", false, 8},
        {"benes:64", "reverse", false, 1},
        {"xnet:8x8", "shift+24", false, 3},
        {"cm2:256", "cube3", false, 0},
        {"cm2:256", "cube4", false, 16},
        {"mp1:1024", "shift+32", false, 1},
        {"mp1:1024", "shift+32", true, 16},
        {"mp1:1024", "0->*", true, 1024},
        {"fattree:4,3", "shift+21", false, 4},
        {"dragonfly:2,4,2", "shift+8", false, 8},
        /* These two have too many links for a counter each. */
        {"complete:100000", "9->1,3->2,5->0", true, 1},
        {"dragonfly:1,128,16", "0->262000,1->262001,2->262002,3->262003", false, 4},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_error error;
        struct i4_pairs pairs;
        uint64_t steps = 0;
        struct i4_network *network = sample_open(cases[i].spec);
        require(
            i4_pairs_parse(cases[i].pairs, i4_network_shape(network)->terminals, &pairs, &error));
        struct i4_transfer transfer = i4_pairs_transfer(&pairs);
        transfer.addressed = cases[i].addressed;
        require(i4_network_steps(network, &transfer, &steps));
        assert_on(network, steps, cases[i].steps);
        i4_pairs_free(&pairs);
        i4_network_free(network);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_the_longest_route_or_the_heaviest_link),
        cmocka_unit_test(permutations_gets_and_sends_cost_what_their_routes_do),
        cmocka_unit_test(a_large_permutation_costs_the_same_a_window_at_a_time),
        cmocka_unit_test(a_shift_in_closed_form_costs_what_its_words_do),
        cmocka_unit_test(a_shift_of_only_some_terminals_has_no_closed_form),
        cmocka_unit_test(textbook_transfers_cost_what_they_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
