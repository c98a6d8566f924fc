/* One sweep, run in threads or in shards, and illiac net merge. */
#include "base/array.h"
#include "support/test.h"

#define SWEEP                                                                                      \
    "net sim dragonfly:1,2,1 --routing min,par --placement contiguous,random --load 0.1:0.9:0.4 "  \
    "--saturation --warmup 50 --cycles 200"

static int make_files(void **state)
{
    return test_enter_scratch(state) ||
           test_illiac(SWEEP " --jobs 1 --json --csv whole.csv --plot whole.svg > whole.json")
               ->status ||
           test_shell("for i in 1 2 3; do \"$ILLIAC\" " SWEEP
                      " --shard $i/3 --json > $i.json; done")
               ->status;
}

static void the_numbers_depend_on_the_seed_and_not_on_the_threads(void **state)
{
    (void)state;
    assert_int_equal(test_illiac(SWEEP " --jobs 7 --json | cmp - whole.json")->status, 0);
    assert_int_equal(
        test_illiac(SWEEP " --seed 2 --csv other.csv && ! cmp -s other.csv whole.csv")->status, 0);
}

static void merged_shards_are_the_whole_sweep(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac(
        "net merge 3.json 1.json 2.json --json --csv m.csv --plot m.svg | cmp - whole.json && "
        "cmp m.csv whole.csv && cmp m.svg whole.svg");
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
}

/* There are more shards than runs, so some are empty. */
static void gnu_parallel_can_run_the_shards(void **state)
{
    (void)state;
    if (test_shell("parallel --version | grep -q 'GNU parallel'")->status != 0)
        skip();
    const struct test_result *result =
        test_shell("seq 17 | PARALLEL_HOME=. parallel --plain -j 2 '\"$ILLIAC\" " SWEEP
                   " --jobs 1 --shard {}/17 --json > part-{}.json' && \"$ILLIAC\" net merge "
                   "part-*.json --json | cmp - whole.json");
    assert_int_equal(result->status, 0);
}

static void shards_that_do_not_make_the_sweep_are_refused(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"", "1.json 3.json", "shard 2/3 is missing or incomplete (2 of the 3 were given)"},
        {"", "1.json 2.json x.json", "x.json: shard 2 came already, in 2.json"},
        {"", "whole.json", "whole.json: this is not the answer of"},
        {"", "whole.csv", "whole.csv: line 1: "},
        {"", "none.json", "none.json"},
        {"", "1.json 2.json 3.json --csv 2.json", "would overwrite the input"},
        {"s/\"seed\": 1/\"seed\": 2/", "1.json x.json",
         "another sweep than 1.json: they differ in \"seed\""},
        {"s/\"count\": 3/\"count\": 4/", "1.json x.json", "they differ in \"shard\""},
        {"s/\"version\": 1/\"version\": 2/", "x.json",
         "version 2, and this illiac reads version 1"},
        {"s/\"ok\"/\"interrupted\"/", "x.json", "this shard was interrupted"},
        {"s/\"tasks\": 16/\"tasks\": 100001/", "x.json", "this is not the answer of"},
        {"s/\"task\": 1}/\"task\": 16}/", "x.json", "item 1 of \"points\" has no valid \"task\""},
        {"s/\"routing\": \"min\"/\"routing\": \"=1+1\"/", "x.json", "has no valid \"routing\""},
        {"s/\"vcs\": 2/\"vcs\": []/", "x.json", "has no valid \"vcs\""},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_shell(
            "sed '%s' 2.json > x.json && \"$ILLIAC\" net merge %s", cases[i][0], cases[i][1]);
        assert_contains(result->err, cases[i][2]);
        assert_int_equal(result->status, 2);
    }
}

static void shards_of_several_networks_and_seeds_make_one_table(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        "s='net sim ring:4 dawning2000:2x2 --seed 7,9 --load 0.1,0.2 --cycles 99 --json'; "
        "for i in 1 2 3; do \"$ILLIAC\" $s --shard $i/3 > n$i.json; done; \"$ILLIAC\" $s > n.json; "
        "\"$ILLIAC\" net merge n?.json --json --csv n.csv --plot n.svg | cmp - n.json");
    assert_int_equal(result->status, 0);
    assert_contains(test_read("n.csv"), "\"ring:4\",,,4,4,9,\"wormhole\",\"oldest\",8,");
    assert_contains(test_read("n.csv"), "\"dawning2000:2x2\",,,4,4,7,\"wormhole\",\"oldest\",4,");
    assert_contains(test_read("n.svg"), ">ring:4, min, seed 9</text>");
}

/* The file is what release 1.0 printed for the first shard. */
static void a_shard_of_release_1_0_merges_with_a_new_one(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("\"$ILLIAC\" net sim ring:4 --load 0.1,0.2 --shard 2/2 --json > new.json; "
                   "\"$ILLIAC\" net merge '%s' new.json --csv both.csv",
                   test_source_path("tests/unit/sim/shard-1.0.json"));
    assert_int_equal(result->status, 0);
    assert_contains(result->out, "0%\n   0.2000");
    assert_contains(test_read("both.csv"), ",false,,,,,\"uniform\",,1000,4000,\"ring:4\",,,4,4,1,");
}

static void shards_of_different_traces_are_refused(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        "for i in 1 2; do echo 0,0,$i,1 | \"$ILLIAC\" net sim line:4 --traffic - --routing "
        "min,valiant --shard $i/2 --json > t$i.json; done; \"$ILLIAC\" net merge t1.json t2.json");
    assert_int_equal(result->status, 2);
    assert_contains(result->err, "they differ in \"trace_digest\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_numbers_depend_on_the_seed_and_not_on_the_threads),
        cmocka_unit_test(merged_shards_are_the_whole_sweep),
        cmocka_unit_test(gnu_parallel_can_run_the_shards),
        cmocka_unit_test(shards_that_do_not_make_the_sweep_are_refused),
        cmocka_unit_test(shards_of_several_networks_and_seeds_make_one_table),
        cmocka_unit_test(a_shard_of_release_1_0_merges_with_a_new_one),
        cmocka_unit_test(shards_of_different_traces_are_refused),
    };
    return cmocka_run_group_tests(tests, make_files, test_leave_scratch);
}
