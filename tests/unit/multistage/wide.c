/* Delta and Clos networks, whose switches are wider than 2×2. */
#include "base/array.h"
#include "base/random.h"
#include "net/multistage/plan.h"
#include "net/network.h"
#include "support/test.h"

enum { MAX_PAIRS = 64 };

static void check_passes(const struct i4_plan *plan)
{
    uint32_t lines[MAX_PAIRS][I4_MULTISTAGE_MAX_COLUMNS + 1];
    for (size_t a = 0; a < plan->pairs.count; a++) {
        i4_multistage_trace(&plan->net, plan->pairs.sources[a], plan->pass_routes[a], lines[a]);
        assert_int_equal(lines[a][plan->net.columns], plan->pairs.destinations[a]);
        assert_in_range(plan->passes[a], 0, plan->pass_count - 1);
        for (size_t b = 0; b < a; b++)
            for (unsigned gap = 0; plan->passes[a] == plan->passes[b] && gap <= plan->net.columns;
                 gap++)
                assert_int_not_equal(lines[a][gap], lines[b][gap]);
    }
}

/* Even rounds are permutations; in the others, terminals repeat. */
static void check_random_transfers(struct i4_network *network)
{
    const struct i4_multistage *net = i4_network_multistage(network);
    struct i4_random random = {net->size};
    for (uint32_t round = 0; round < 20; round++) {
        uint32_t sources[MAX_PAIRS];
        uint32_t destinations[MAX_PAIRS] = {0};
        for (uint32_t i = 0; i < net->size; i++) {
            const uint32_t place = i4_random_below(&random, i + 1);
            sources[i] = round % 2 ? i4_random_below(&random, net->size) : i;
            destinations[i] = destinations[place];
            destinations[place] = round % 2 ? i4_random_below(&random, net->size) : i;
        }
        struct i4_error error;
        uint64_t steps = 0;
        struct i4_plan *plan = i4_plan_new(
            net, &(struct i4_stage_pairs){net->size, sources, destinations}, NULL, &error);
        require(plan && i4_network_steps(
                            network, &(struct i4_transfer){net->size, sources, destinations, false},
                            &steps));
        assert_int_equal(plan->steps, steps);
        check_passes(plan);
        if (net->kind == I4_MULTISTAGE_CLOS && round % 2 == 0)
            assert_int_equal(plan->pass_count, (net->radix + net->middle - 1) / net->middle);
        i4_plan_free(plan);
    }
}

static void passes_arrive_and_share_no_line(void **state)
{
    (void)state;
    static const char *const specs[] = {"delta:3,3",  "delta:16,2", "delta:27,3", "delta:64,4",
                                        "delta:25,5", "clos:1,1,1", "clos:2,2,4", "clos:5,5,7",
                                        "clos:9,3,2", "clos:2,5,3", "clos:1,4,1", "clos:3,8,8"};
    for (size_t i = 0; i < I4_COUNT(specs); i++) {
        struct i4_error error;
        struct i4_network *network = i4_network_new(specs[i], NULL, &error);
        require(network);
        check_random_transfers(network);
        i4_network_free(network);
    }
}

static void answers_have_their_textbook_values(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"info clos:11,6,6", "crosspoints", "1188"},
        {"info clos:11,6,6", "class", "\"non-blocking\""},
        {"info clos:10,6,6", "class", "\"rearrangeable\""},
        {"info clos:5,6,6", "class", "\"blocking\""},
        {"info clos:2,4,4", "bisection", "8"},
        {"info delta:64,4", "switches", "48"},
        {"info omega:64", "diameter", "6"},
        {"info omega:64", "bisection", "32"},
        {"info omega:64", "crosspoints", "768"},
        {"info benes:64", "class", "\"rearrangeable\""},
        {"info crossbar:8x4", "crosspoints", "32"},
        {"count delta:9,3", "passable", "46656"},
        {"count clos:2,2,3", "passable", "720"},
        {"count clos:1,2,3", "passable", "0"},
        {"path clos:3,2,4 1 6", "listed_paths.2", "[\"0.0\", \"1.2\", \"2.3\"]"},
        {"path clos:3,2,4 1 6 --check '0.0 1.1 2.3'", "valid", "true"},
        {"reach clos:3,2,4 5", "stages.1.switches", "[\"1.0\", \"1.1\", \"1.2\"]"},
        {"permute delta:9,3 '2->7'", "settings", "{\"0.2\": [[0, 2]], \"1.2\": [[2, 1]]}"},
        {"permute delta:8,2 '(0 6 4 7 3)(1 5)'", "conflicts", "[\"0.0\", \"0.3\", \"1.2\"]"},
        {"permute clos:3,2,4 reverse --fail 0.0-1.0,1.1:3", "blocked", "false"},
        {"permute clos:2,2,4 reverse --fail 0.0:1", "blocked", "true"},
        {"permute crossbar:8x4 '0->0,7->0'", "steps", "2"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_string_equal(test_json(test_illiac("net %s --json", cases[i][0]), cases[i][1]),
                            cases[i][2]);
    assert_contains(test_illiac("net permute clos:2,2,2 reverse")->out, "  0.0 0→0 1→1    1.0 ");
}

static void bad_sizes_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"info delta:10,3", "N must be a power of K, such as 27"},
        {"info delta:1,1", "K must be at least 2"},
        {"info clos:4097,1,1", "a limit of 4096"},
        {"info slimfly:9", "Q must be a prime from 2 to 43"},
        {"info hyperx:4x4,", "write its size as hyperx:AxB[xC…][,T]"},
        {"info 'ring:4 of bus:4'", "must be a direct network"},
        {"info 'ring:4096 of ring:4097'", "more than the limit of 16777216"},
        {"apply delta:9,3 --set 0.0=cross", "no named states"},
        {"path crossbar:8x4 0 4", "its inputs are 0 to 7, and its outputs 0 to 3"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_illiac("net %s", cases[i][0]);
        assert_contains(result->err, cases[i][1]);
        assert_int_equal(result->status, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_arrive_and_share_no_line),
        cmocka_unit_test(answers_have_their_textbook_values),
        cmocka_unit_test(bad_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
