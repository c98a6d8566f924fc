/* Recirculating networks: schedules are legal, "fewest" is true, and the programs do the transfer.
 */
#include "net/recirculate/recirculate.h"

#include <stdlib.h>

#include "base/random.h"
#include "samples.h"

enum { MAX_NODES = 128 };

struct transfer {
    uint32_t sources[MAX_NODES];
    uint32_t destinations[MAX_NODES];
    struct i4_pairs pairs;
};

/* Distinct destinations, and with `multicast` only a few sources. */
static void draw_transfer(struct transfer *transfer, struct i4_random *random, uint32_t nodes,
                          uint32_t count, bool multicast)
{
    uint32_t *const lists[] = {transfer->sources, transfer->destinations};
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < nodes; i++) {
            const uint32_t place = i4_random_below(random, i + 1);
            lists[side][i] = i;
            lists[side][i] = lists[side][place];
            lists[side][place] = i;
        }
    }
    for (uint32_t i = 2; multicast && i < count; i++)
        transfer->sources[i] = transfer->sources[i % 2];
    transfer->pairs =
        (struct i4_pairs){count, transfer->sources, transfer->destinations, multicast, false};
}

static void check_program(const struct i4_recirculation *schedule)
{
    struct i4_error error;
    struct i4_text source = {0};
    require(i4_recirculation_program(schedule, &source, &error));
    struct test_program program = test_run(source.bytes, "");
    assert_on(schedule->network, program.diagnostics.count, 0);
    size_t filled = 0;
    for (uint32_t node = 0; node < i4_network_shape(schedule->network)->nodes; node++)
        filled += test_word(&program, "RESULT", node) != UINT64_MAX;
    assert_on(schedule->network, filled, schedule->pairs->count);
    for (size_t i = 0; i < schedule->pairs->count; i++)
        assert_on(schedule->network,
                  test_word(&program, "RESULT", schedule->pairs->destinations[i]),
                  schedule->pairs->sources[i]);
    test_close(&program);
    i4_text_free(&source);
}

/* The program has one register in each PE for a pass, so it works only if the schedule is legal. */
static void programs_deliver_every_word(void **state)
{
    (void)state;
    static const char *const specs[] = {
        "hypercube:1",
        "hypercube:4",
        "hypercube:8",
        "hypercube:128",
        "pm2i:2",
        "pm2i:16",
        "illiac:4",
        "illiac:12",
        "ring:2",
        "ring:7",
        "uring:5",
        "torus:2x3",
        "utorus:3x4",
        "xnet:3x4",
        "debruijn:8",
        "shuffle-exchange:2",
        "shuffle-exchange:8",
        "shuffle-exchange:128",
    };
    struct i4_random random = {7};
    for (size_t i = 0; i < 3 * I4_COUNT(specs); i++) {
        struct i4_network *network = sample_open(specs[i / 3]);
        const uint32_t nodes = i4_network_shape(network)->nodes;
        struct transfer transfer;
        struct i4_recirculation schedule;
        struct i4_error error;
        draw_transfer(&transfer, &random, nodes, i % 3 == 1 ? (nodes + 1) / 2 : nodes, i % 3 == 2);
        require(i4_recirculation_find(network, &transfer.pairs, &schedule, &error));
        assert_on(network, schedule.lower_bound <= schedule.passes, true);
        check_program(&schedule);
        i4_recirculation_free(&schedule);
        i4_network_free(network);
    }
}

enum { WORDS = 4, BITS = 3, STATES = 1 << WORDS * BITS };

static uint32_t node_of(uint32_t places, uint32_t word)
{
    return places >> word * BITS & ((1U << BITS) - 1);
}

/* The places after the words in `movers` take a port, or the same places if they cannot. */
static uint32_t move(const struct i4_network *network, uint32_t places, uint32_t port,
                     uint32_t movers)
{
    uint32_t after = places;
    uint32_t senders = 0;
    for (uint32_t word = 0; word < WORDS; word++) {
        const uint32_t node = node_of(places, word);
        const uint32_t next = i4_network_neighbour(network, node, port);
        if (!(movers >> word & 1))
            continue;
        if (next == I4_NO_NODE || senders >> node & 1)
            return places;
        senders |= 1U << node;
        after ^= (node ^ next) << word * BITS;
    }
    return after;
}

/* A breadth-first search over the places of all four words at once. */
static uint32_t fewest_passes(const struct i4_network *network, const struct transfer *transfer)
{
    uint32_t passes[STATES] = {0};
    uint32_t queue[STATES] = {0};
    uint32_t goal = 0;
    for (uint32_t word = 0; word < WORDS; word++) {
        queue[0] |= transfer->sources[word] << word * BITS;
        goal |= transfer->destinations[word] << word * BITS;
    }
    passes[queue[0]] = 1;
    for (uint32_t head = 0, tail = 1; !passes[goal]; head++) {
        for (uint32_t i = 0; i < i4_network_shape(network)->ports << WORDS; i++) {
            const uint32_t after = move(network, queue[head], i >> WORDS, i);
            if (!passes[after]) {
                passes[after] = passes[queue[head]] + 1;
                queue[tail++] = after;
            }
        }
    }
    return passes[goal] - 1;
}

static void the_count_is_the_least_on_small_networks(void **state)
{
    (void)state;
    static const char *const specs[] = {"hypercube:8", "pm2i:8",     "shuffle-exchange:8",
                                        "illiac:8",    "debruijn:8", "ring:8"};
    struct i4_random random = {3};
    for (size_t i = 0; i < 12 * I4_COUNT(specs); i++) {
        struct i4_network *network = sample_open(specs[i % I4_COUNT(specs)]);
        struct transfer transfer;
        struct i4_recirculation schedule;
        struct i4_error error;
        draw_transfer(&transfer, &random, 8, WORDS, false);
        require(i4_recirculation_find(network, &transfer.pairs, &schedule, &error));
        assert_on(network, schedule.passes, fewest_passes(network, &transfer));
        assert_on(network, schedule.lower_bound, schedule.passes);
        i4_recirculation_free(&schedule);
        i4_network_free(network);
    }
}

static void the_command_gives_textbook_counts(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"hypercube:8 'cube0(cube2)'", "schedule.1.function", "\"cube2\""},
        {"hypercube:8 '4->5,6->7'", "schedule.0.mask", "\"00001010\""},
        {"hypercube:8 '4->5,6->7'", "schedule.0.pattern", "\"1X0\""},
        {"hypercube:1024 shift+1", "passes", "10"},
        {"hypercube:1024 '0->*'", "passes", "10"},
        {"hypercube:1024 '0->*'", "program", "null"},
        {"pm2i:16 cube1", "passes", "2"},
        {"illiac:64 shift+28", "passes", "7"},
        {"illiac:64 shift-8", "schedule.0.function", "\"shift-8\""},
        {"shuffle-exchange:256 bitcomp", "passes", "16"},
        {"pm2i:256 reverse", "passes_exact", "false"},
        {"ring:4 identity", "schedule", "[]"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_string_equal(
            test_json(test_illiac("net permute %s --recirculate --json", cases[i][0]), cases[i][1]),
            cases[i][2]);
    assert_contains(test_illiac("net permute omega:8 shuffle --recirculate")->err, "single-stage");
    assert_contains(test_illiac("net permute pm2i:2048 '0->1' --recirculate")->err,
                    "the limit is 1024");
    assert_contains(test_illiac("net permute pm2i:512 '0->1' --recirculate --program p.asm")->err,
                    "a limit of 256 nodes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_deliver_every_word),
        cmocka_unit_test(the_count_is_the_least_on_small_networks),
        cmocka_unit_test(the_command_gives_textbook_counts),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
