/* The classic results, the user's own networks and traffic, and the files of detail. */
#include <math.h>
#include <stdio.h>

#include "base/array.h"
#include "support/test.h"

static double first(const struct test_result *result, const char *key)
{
    char path[64];
    snprintf(path, sizeof path, "points.0.%s", key);
    return test_json_number(result, path);
}

static void runs_agree_with_the_formulas_beside_them(void **state)
{
    const struct {
        const char *arguments;
        double theory;
    } cases[] = {
        {"omega:64 --switching drop --traffic uniform-all --packet 1", 0.35940},
        {"delta:64,4 --switching drop --traffic uniform-all", 0.43200},
        {"crossbar:8x4 --switching drop --packet 1", 0.44994},
        {"crossbar:2 --traffic uniform-all --vcs 1 --packet 1", 0.75},
        {"crossbar:5 --traffic uniform-all --vcs 1 --packet 1", 0.6399},
        {"crossbar:128 --traffic uniform-all --vcs 1 --packet 1", 0.58579},
        {"omega:32 --traffic hotspot:3,0.1 --packet 1", 0.25},
        {"token-ring:8 --packet 32", 32.0 / (8 * 32 + 8 * 2)},
        {"token-ring:8 --traffic '(0 5)' --link-delay 2", 4.0 / (2 * 4 + 8 * 3)},
        {"dragonfly:2,4,2 --traffic next-group", 0.125},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result =
            test_illiac("net sim %s --load 1 --cycles 8000 --json", cases[i].arguments);
        if (fabs(first(result, "theory") - cases[i].theory) > 1e-5 ||
            fabs(first(result, "accepted") / cases[i].theory - 1) > 0.02)
            fail_msg("%s: %g, in theory %g", cases[i].arguments, first(result, "accepted"),
                     first(result, "theory"));
    }
    assert_contains(
        test_illiac("net sim omega:4 --switching drop --traffic uniform-all --load 1")->out,
        "theory: Patel's");
}

/* The token starts just before station 0, and takes 2 cycles a hop. */
static void a_station_waits_for_the_token(void **state)
{
    (void)state;
    test_write("t.csv", "0 3 4 10\n0 1 2 10\n");
    assert_string_equal(test_illiac("net sim token-ring:8 --traffic t.csv --packets -")->out,
                        "created,source,destination,flits,arrived,latency,hops,detoured\n"
                        "0,1,2,10,16,16,1,0\n0,3,4,10,30,30,1,0\n");
}

static void a_file_gives_its_links_their_delays_and_a_table_its_routes(void **state)
{
    (void)state;
    test_write("net.txt", "0 1 20\n1 2 5\n2 0 1\n");
    test_write("routes.txt", "0 2 1\n");
    const char *const cases[][2] = {{"", "3"},
                                    {"--fail 0-2", "28"},
                                    {"--routes routes.txt", "28"},
                                    {"--routes routes.txt --switching circuit --packet 2", "82"}};
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_string_equal(
            test_json(
                test_illiac("net sim file:net.txt --message 0,2 --packet 1 %s --json", cases[i][0]),
                "latency"),
            cases[i][1]);
    assert_contains(test_illiac("net sim file:net.txt --load 0.1")->err,
                    "takes up to 41 cycles, so one virtual channel can use only 19.5% of such a "
                    "link; --buffer 41 would fill it");
    assert_string_equal(test_illiac("net sim file:net.txt --load 0.1 --buffer 41")->err, "");
}

/* The two senders have the weights 3 and 1, so at a mean load of 0.4 they offer 0.6 and 0.2. */
static void a_matrix_sets_each_senders_load_and_the_links_show_it(void **state)
{
    (void)state;
    test_write("m.csv", "0,10,20\n0,0,0\n10,0,0\n");
    const struct test_result *result =
        test_illiac("net sim line:3 --traffic matrix:m.csv --load 0.4 --packet 1 --cycles 50000 "
                    "--links l.csv --heatmap h.svg --json");
    assert_true(fabs(first(result, "bound") - 2.0 / 3) < 1e-8);
    assert_string_equal(
        test_shell("LC_ALL=C awk -F, 'NR > 1 { printf \"%%s>%%s %%.1f \", $1, $2, $7 }' "
                   "l.csv")
            ->out,
        "0>1 0.6 1>2 0.4 1>0 0.2 2>1 0.2 ");
    assert_contains(test_read("h.svg"), "the use of each link under min routing");
}

static void the_packets_and_the_histogram_add_up_to_the_point(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("net sim dragonfly:1,2,1 --routing ugal-l --load 0.3 --packets p.csv "
                    "--histogram h.svg --json");
    const double detoured = first(result, "detoured");
    assert_true(detoured > 0.05 &&
                first(result, "latency_detoured") > first(result, "latency_minimal"));
    assert_true(fabs(detoured * first(result, "latency_detoured") +
                     (1 - detoured) * first(result, "latency_minimal") - first(result, "latency")) <
                1e-9);
    const double packets = first(result, "packets");
    char expected[64];
    snprintf(expected, sizeof expected, "%.0f %.0f %.0f", first(result, "packets"),
             first(result, "packets") * first(result, "latency"),
             first(result, "packets") * detoured);
    /* A packet of 4 flits takes 10 cycles over three idle links, as the shortest detours do. */
    assert_true(first(result, "histogram.detoured.9") == 0 &&
                first(result, "histogram.detoured.10") > 0);
    assert_string_equal(test_shell("awk -F, 'NR > 1 { n++; sum += $6; far += $8 } "
                                   "END { printf \"%%d %%d %%d\", n, sum, far }' p.csv")
                            ->out,
                        expected);
    assert_true(first(test_illiac("net sim dragonfly:1,2,1 --traffic p.csv --json"), "packets") ==
                packets);
    assert_contains(test_read("h.svg"), ">ugal-l, load 0.3: detoured packets</text>");
}

static const char *list_pairs(const char *options)
{
    return test_illiac("net sim omega:16 --load 0.2 --packets - %s | cut -d, -f2,3 | sort -u",
                       options)
        ->out;
}

static void a_random_permutation_follows_its_seed(void **state)
{
    (void)state;
    char pairs[256];
    snprintf(pairs, sizeof pairs, "%s", list_pairs("--traffic permutation --seed 5"));
    assert_string_equal(list_pairs("--traffic permutation:5"), pairs);
    assert_string_not_equal(list_pairs("--traffic permutation:6"), pairs);
    assert_int_equal(
        test_shell("test $(echo '%s' | cut -d, -f2 | sort -u | grep -c '[0-9]') = 16", pairs)
            ->status,
        0);
}

static void the_text_says_what_a_number_leaves_out(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("net sim dragonfly:1,2,1 --routing all --load 0.1 --cycles 10");
    assert_contains(result->out, "min routing, 2 VCs; channel-load bound 1\n");
    assert_contains(result->out, "cascade routing, 4 VCs; channel-load bound 1*\n");
    assert_contains(result->out, "* This bound ignores local links");
    test_write("t.csv", "100 0 15 4\n");
    assert_contains(test_illiac("net sim mesh:4x4 --routing xy --traffic t.csv")->out,
                    "the last packet arrives in cycle 116\n");
}

/* Through a crossbar a message takes its overhead and its length, and is answered a cycle later. */
static void overhead_and_segments_move_the_best_algorithm(void **state)
{
    const char *const cases[][2] = {
        {"broadcast --algorithm ring --flits 100 --overhead 50", "1056"},
        {"broadcast --algorithm ring --flits 100 --segment 10", "166"},
        {"broadcast --algorithm linear --flits 1 --overhead 50", "351"},
        {"allreduce --algorithm recursive-doubling --flits 8 --overhead 50", "176"},
        {"allreduce --algorithm ring --flits 8 --overhead 50", "727"},
        {"allreduce --algorithm recursive-doubling --flits 800 --overhead 50", "2552"},
        {"allreduce --algorithm ring --flits 800 --overhead 50", "2113"},
        {"alltoall --algorithm ring --flits 10", "76"},
        {"barrier --algorithm recursive-doubling", "5"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_string_equal(
            test_json(test_illiac("net collective crossbar:8 %s --json", cases[i][0]), "cycles"),
            cases[i][1]);
    assert_contains(test_illiac("net collective ring:4 allreduce --flits 4,64 --plot s.svg")->out,
                    "\n        64  tree");
    assert_contains(test_read("s.svg"), "flits in a block");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_agree_with_the_formulas_beside_them),
        cmocka_unit_test(a_station_waits_for_the_token),
        cmocka_unit_test(a_file_gives_its_links_their_delays_and_a_table_its_routes),
        cmocka_unit_test(a_matrix_sets_each_senders_load_and_the_links_show_it),
        cmocka_unit_test(the_packets_and_the_histogram_add_up_to_the_point),
        cmocka_unit_test(a_random_permutation_follows_its_seed),
        cmocka_unit_test(the_text_says_what_a_number_leaves_out),
        cmocka_unit_test(overhead_and_segments_move_the_best_algorithm),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
