/* `illiac mpi`: times, reports and faults, with the programs of cases.c. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "support/test.h"

#define run_case(options, name) test_illiac("mpi run cases --json " options " -- %s", name)

static int build_cases(void **state)
{
    return test_enter_scratch(state) ||
           test_shell(
               "cp \"$ILLIAC_ROOT\"/tests/mpi/*.[ch] . && \"$ILLIAC\" mpi cc -c cases.c && "
               "\"$ILLIAC\" mpi cc -o cases cases.o && \"$ILLIAC\" mpi cc -o streams streams.c")
               ->status;
}

static void expect_near(const struct test_result *result, const char *path, double wanted,
                        double tolerance)
{
    const double got = test_json_number(result, path);
    if (!(fabs(got - wanted) <= tolerance * wanted))
        fail_msg("%s is %.9g, not %.9g", path, got, wanted);
}

static void output_is_in_the_order_of_simulated_time(void **state)
{
    (void)state;
    assert_string_equal(test_json(run_case("-n 4", "ordered"), "output"), "\"3:1 2:1 1:1 0:1 \"");
    assert_string_equal(test_illiac("mpi run cases -n 3 -q -- ordered")->out, "2:1 1:1 0:1 ");
    assert_string_equal(
        test_json(run_case("-n 3 --net complete --model formula", "race"), "output"), "\"2 1\"");
    assert_string_equal(
        test_shell("printf 'a\\nb\\n' | \"$ILLIAC\" mpi run cases -n 3 -q -- echo")->out, "a\n--");
}

static void the_formula_gives_each_part_of_the_time(void **state)
{
    (void)state;
    const struct test_result *result =
        run_case("-n 3 --net line --model formula --startup 20us --hop-time 3us", "relay");
    expect_near(result, "seconds", 3123e-6, 1e-12);
    expect_near(result, "ranks.0.sending", 20e-6, 1e-12);
    expect_near(result, "ranks.1.computing", 2e-3, 1e-12);
    expect_near(result, "ranks.1.waiting", 1123e-6, 1e-12);
    expect_near(result, "ranks.1.ratio", 2000.0 / 1123, 1e-12);
    expect_near(result, "ranks.2.waiting", 3123e-6, 1e-12);
    expect_near(result, "critical_path.computing", 3e-3, 1e-12);
    expect_near(result, "critical_path.network", 103e-6, 1e-12);
    assert_string_equal(test_json(result, "traffic.0.bytes"), "10000");

    result = run_case("-n 2 --model formula --eager 0 --mflops 300 --bandwidth 10MB/s", "relay");
    expect_near(result, "seconds", 7010e-6, 1e-12);
    expect_near(result, "ranks.0.sending", 1010e-6, 1e-12);
}

static void the_dawning1000_has_its_published_figures(void **state)
{
    (void)state;
    /* The receiver is ready after 0.5 ms of work and 50 µs of startup. */
    expect_near(test_illiac("mpi run streams -n 2 --net dawning1000 --json -- 3300000"), "seconds",
                0.10055, 1e-4);
    const struct test_result *result =
        run_case("-n 32 --net dawning1000 --placement random", "relay");
    expect_near(result, "ranks.0.computing", 0.01, 1e-12);
    json_t *ranks = json_object_get(result->json, "ranks");
    for (size_t i = 0; i < 32; i++)
        assert_in_range(json_integer_value(json_object_get(json_array_get(ranks, i), "terminal")),
                        0, 31);
    assert_contains(run_case("-n 33 --net dawning1000", "relay")->err, "has 32 compute nodes");
}

static void messages_compete_for_links(void **state)
{
    (void)state;
    static const char run[] = "\"$ILLIAC\" mpi run streams -n 8 --json %s -- 160000";
    /* On a bus they take turns, from 210 µs on, and their lengths add up to 1,000,000 bytes. */
    expect_near(test_shell(run, "--net bus"), "seconds", 0.01021, 0.001);
    expect_near(test_shell(run, "--net complete"), "seconds", 0.00181, 0.001);
}

/* On all but the first machine chance decides the rates, and another seed moves them by 4%. */
static void extrapolation_agrees_with_every_flit(void **state)
{
    (void)state;
    static const char *const machines[] = {"dawning1000", "ring --arbitration local",
                                           "torus --routing valiant",
                                           "dragonfly:2,4,2 --routing ugal-l --global-delay 20"};
    for (size_t i = 0; i < I4_COUNT(machines); i++) {
        static const char run[] = "\"$ILLIAC\" mpi run streams -n 8 --json --net %s %s -- 100000";
        const double exact = test_json_number(test_shell(run, machines[i], "--exact"), "seconds");
        expect_near(test_shell(run, machines[i], ""), "seconds", exact, i == 0 ? 0.001 : 0.08);
    }
}

static void polling_and_sleeping_advance_time(void **state)
{
    (void)state;
    const struct test_result *result = run_case("-n 2 --seed 10", "polls");
    expect_near(result, "ranks.1.waiting", 3, 0.002);
    expect_near(result, "seconds", 5, 0.002);
    assert_string_equal(test_json(result, "output"), "\"15\"");
    assert_string_equal(test_json(run_case("-n 1", "burns"), "seconds"), "0.0");
    assert_true(test_json_number(run_case("-n 1 --compute host:1000", "burns"), "seconds") > 1);
}

static void a_deadlock_shows_its_cycle_and_lines(void **state)
{
    (void)state;
    const struct test_result *result = run_case("-n 4", "cycle");
    assert_int_equal(result->status, 4);
    assert_string_equal(test_json(result, "status"), "\"deadlock\"");
    assert_string_equal(test_json(result, "cycle"), "[1, 2, 3]");
    assert_string_equal(test_json(result, "deadlock.3.peer"), "1");
    assert_string_equal(test_json(result, "deadlock.3.tag"), "7");
    assert_string_equal(test_json(result, "deadlock.3.file"), "\"cases.c\"");
    result = test_illiac("mpi run cases -n 4 --timeline cycle.svg -- cycle");
    assert_contains(test_read("cycle.svg"), ">MPI_Recv, line ");
    assert_contains(result->out,
                    "rank 3 waits in MPI_Recv for a message from rank 1 with tag 7\n    cases.c:");
    assert_contains(result->out, ": MPI_Recv(data, count, MPI_INT, from, 7, WORLD, &status);\n");
    assert_contains(result->out, "1 → 2 → 3 → 1\n");
    assert_string_equal(test_json(run_case("-n 2", "synchronous"), "deadlock.1.call"),
                        "\"MPI_Ssend\"");
    result = run_case("-n 2 --max-polls 100", "polls-for-ever");
    assert_string_equal(test_json(result, "deadlock.0.call"), "\"MPI_Finalize\"");
    assert_string_equal(test_json(result, "deadlock.1.call"), "\"MPI_Iprobe\"");
}

static void a_fault_names_its_rank_and_cause(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"truncate", "1", "in MPI_Recv: message truncated: rank 0 sent 12 bytes"},
        {"bad-rank", "0", "the destination is -1, but the communicator has ranks 0 to 1"},
        {"swapped", "0", "the datatype argument was given the handle of a communicator"},
        {"abort", "1", "aborted with code 9"},
        {"crash", "1", "crashed (segmentation fault), some time after MPI_Comm_size"},
        {"killed", "1", "crashed (killed"},
        {"exit", "1", "exited with status 3"},
        {"no-finalize", "0", "exited without calling MPI_Finalize"},
        {"garbage", "0", "damaged MPI's own data"},
        {"lacking", "0", "does not have MPI_Win_fence"},
        {"other-call", "1", "it called MPI_Bcast, but rank 0 called MPI_Barrier at cases.c:"},
        {"other-root", "1", "with root 1, but rank 0 called MPI_Bcast with root 0"},
        {"other-op", "1", "with MPI_MAX, but rank 0 called MPI_Allreduce with MPI_SUM"},
        {"other-count", "0", "rank 1 sent 4 bytes, but this rank expects 8"},
        {"absent", "1", "MPI_Reduce was called by only 1 of its 2 ranks, and not by rank 0"},
    };
    for (size_t i = 0; i < I4_COUNT(faults); i++) {
        const struct test_result *result = run_case("-n 2", faults[i][0]);
        assert_contains(test_json(result, "fault.message"), faults[i][2]);
        assert_string_equal(test_json(result, "fault.rank"), faults[i][1]);
        assert_int_equal(result->status, 4);
    }
    assert_string_equal(test_json(run_case("-n 3", "crash"), "output"), "\"01\"");
    assert_string_equal(test_json(run_case("-n 3", "no-finalize"), "output"), "\"012\"");
}

static void loose_ends_draw_warnings(void **state)
{
    (void)state;
    static const char *const warnings[][2] = {
        {"unreceived", "warning: rank 1 never received the message from rank 0 with tag 7"},
        {"unwaited", "in MPI_Isend: this request was never completed"},
        {"other-type", "holds MPI_FLOAT, but was received as MPI_INT"},
    };
    for (size_t i = 0; i < I4_COUNT(warnings); i++) {
        const struct test_result *result = run_case("-n 2", warnings[i][0]);
        assert_contains(result->err, warnings[i][1]);
        assert_int_equal(result->status, 0);
    }
    assert_string_equal(test_json(run_case("-n 2", "unreceived"), "unreceived.0.bytes"), "20");
}

static void limits_stop_a_run(void **state)
{
    (void)state;
    static const char *const limits[][3] = {
        {"polls", "--max-time 2s", "limit of 2 s of simulated time"},
        {"babbles", "", "rank 0 passed the limit of 64 MiB of output"},
        {"floods", "--model formula", "rank 0 sends faster than rank 1 receives"},
    };
    for (size_t i = 0; i < I4_COUNT(limits); i++) {
        const struct test_result *result =
            test_illiac("mpi run cases -n 2 %s -- %s >/dev/null", limits[i][1], limits[i][0]);
        assert_contains(result->err, limits[i][2]);
        assert_int_equal(result->status, 5);
    }
    assert_contains(
        test_illiac("mpi run cases -n 2 --model formula --max-time 20ms -- floods")->err,
        "warning: 2001 messages were waiting; the oldest is from rank 0 to rank 1");
}

/* The ranks, and the child that one of them starts, inherit a pipe. `cat` ends only when all have.
 */
static const struct test_result *spin(const char *options, const char *action)
{
    return test_shell("rm -f spinning; mkdir -p tmp; (TMPDIR=$PWD/tmp \"$ILLIAC\" mpi run cases.c "
                      "-n 3 %s -- spins 9>&1 & "
                      "until [ -e spinning ] || ! kill -0 $!; do sleep 0.05; done; %s; wait $!; "
                      "echo $?; ls tmp) | timeout 60 cat",
                      options, action);
}

static void no_process_is_left_behind(void **state)
{
    (void)state;
    const struct test_result *result = spin("--timeout 2s", ":");
    assert_string_equal(result->out, "last words\n5\n");
    assert_contains(result->err, "rank 2 was still running at the limit of 2 s");
    assert_int_equal(result->status, 0);
    result = spin("", "sleep 0.2; kill -TERM $!");
    assert_contains(result->err, "rank 2 was interrupted");
    assert_null(strstr(result->out, "illiac-"));
    assert_int_equal(result->status, 0);
}

static void a_run_repeats_and_writes_its_files(void **state)
{
    (void)state;
    static const char run[] =
        "\"$ILLIAC\" mpi run streams -n 9 --net torus --routing valiant --placement random --json "
        "--timeline %d.svg --trace %d.json --matrix m.svg --csv t.csv --plot p.svg -- 3000 >%d.out";
    for (int i = 1; i <= 2; i++)
        assert_int_equal(test_shell(run, i, i, i)->status, 0);
    assert_int_equal(test_shell("cmp 1.out 2.out && cmp 1.svg 2.svg && cmp 1.json 2.json")->status,
                     0);
    assert_contains(test_read("1.svg"), "<title>3000 bytes from rank 0 to rank 4</title>");
    assert_contains(test_read("m.svg"), "<title>0 to 4: 1 messages, 3000 bytes</title>");
    assert_contains(test_read("t.csv"),
                    "rank,terminal,messages,bytes,computing,sending,waiting,ratio\n0,");
    json_t *trace = json_load_file("1.json", 0, NULL);
    json_t *events = json_object_get(trace, "traceEvents");
    size_t flows = 0;
    for (size_t i = 0; i < json_array_size(events); i++)
        flows +=
            strcmp(json_string_value(json_object_get(json_array_get(events, i), "ph")), "f") == 0;
    assert_int_equal(flows, 9);
    json_decref(trace);
}

static void several_runs_make_one_table(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("mpi run \"$ILLIAC_ROOT/programs/mpi/pi.c\" -n 2,6 --net hypercube/mesh "
                    "--startup 0 --json --csv r.csv --plot r.svg");
    assert_string_equal(test_json(result, "runs.1.network"), "\"hypercube:8\"");
    assert_string_equal(test_json(result, "runs.3.network"), "\"mesh:2x3\"");
    expect_near(result, "runs.3.speedup", 3, 0.01);
    expect_near(result, "runs.3.efficiency", 1, 0.01);
    assert_string_equal(test_shell("wc -l <r.csv")->out, "5\n");
    assert_contains(test_read("r.svg"), "ideal");
    result = test_illiac("mpi run cases -n 2,3 -- synchronous");
    assert_contains(result->out, "deadlock");
    assert_int_equal(result->status, 4);
}

static void mistakes_are_refused_with_their_cause(void **state)
{
    (void)state;
    static const char *const refusals[][2] = {
        {"cases", "give the number of ranks"},
        {"cases -n 4097", "4096"},
        {"cases 100 -n 2", "arguments go after '--'"},
        {"absent.c -n 2", "cannot read absent.c"},
        {"check.h -n 2", "cannot start rank 0 of check.h"},
        {"cases -n 9 --net mesh:2x4", "9 ranks do not fit"},
        {"cases -n 2 --startup 10", "--startup"},
        {"cases -n 2 --hop-time 1us", "add --model formula"},
        {"cases -n 2 --compute host:0", "--compute"},
        {"cases -n 2 --algorithm llf", "needs a dragonfly"},
        {"cases -n 2,4 --timeline t.svg", "no use with several runs"},
        {"cases -n 2 --timeline t.svg --window 2ms:1ms", "a later end"},
    };
    for (size_t i = 0; i < I4_COUNT(refusals); i++) {
        const struct test_result *result = test_illiac("mpi run %s", refusals[i][0]);
        assert_contains(result->err, refusals[i][1]);
        assert_int_equal(result->status, 2);
    }
    assert_contains(test_shell("ILLIAC_CC=absent-cc \"$ILLIAC\" mpi cc cases.c")->err,
                    "name it in ILLIAC_CC");
    assert_contains(run_case("-n 2 --model formula --vcs 4", "relay")->err,
                    "--vcs changes nothing");
    assert_contains(test_shell("./cases")->err, "illiac mpi run PROGRAM");
    test_write("new.c", "#include <mpi.h>\nint main(void) { return MPI_Session_init(0); }\n");
    const struct test_result *result = test_illiac("mpi run new.c -n 2");
    assert_contains(result->err, "error: illiac's MPI does not have MPI_Session_init\n");
    assert_int_equal(result->status, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_is_in_the_order_of_simulated_time),
        cmocka_unit_test(the_formula_gives_each_part_of_the_time),
        cmocka_unit_test(the_dawning1000_has_its_published_figures),
        cmocka_unit_test(messages_compete_for_links),
        cmocka_unit_test(extrapolation_agrees_with_every_flit),
        cmocka_unit_test(polling_and_sleeping_advance_time),
        cmocka_unit_test(a_deadlock_shows_its_cycle_and_lines),
        cmocka_unit_test(a_fault_names_its_rank_and_cause),
        cmocka_unit_test(loose_ends_draw_warnings),
        cmocka_unit_test(limits_stop_a_run),
        cmocka_unit_test(no_process_is_left_behind),
        cmocka_unit_test(a_run_repeats_and_writes_its_files),
        cmocka_unit_test(several_runs_make_one_table),
        cmocka_unit_test(mistakes_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, build_cases, test_leave_scratch);
}
