/* Our MPI behaves as the standard says, and as MPICH does. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "support/test.h"

static const char *const programs[][3] = {
    {"programs/mpi/pingpong.c", "", "the message came back 10 times\n"},
    {"programs/mpi/pi.c", "", "pi is about 3.1415926536\n"},
    {"programs/mpi/heat.c", "50 9", "after 9 steps the hottest cell is at "},
    {"programs/mpi/cannon.c", "8", "C[0,0] is 140, and the sum of C is 2688\n"},
    {"programs/mpi/deadlock.c", "100", "rank 0 got the list of rank 3\n"},
    {"programs/mpi/lu.c", "150", "150 equations solved, and 0 unknowns are wrong\n"},
    {"tests/mpi/messages.c", "", "passed\n"},
    {"tests/mpi/collectives.c", "", "passed\n"},
};

/* Each program's executable is named by its place in the table. */
static int build_programs(void **state)
{
    int status = test_enter_scratch(state);
    for (size_t i = 0; status == 0 && i < I4_COUNT(programs); i++)
        status = test_illiac("mpi cc -Wall -Wextra -Wpedantic -Werror -o %zu \"$ILLIAC_ROOT/%s\"",
                             i, programs[i][0])
                     ->status;
    return status;
}

static void expect_pass(size_t program, const char *options)
{
    const struct test_result *result = test_illiac("mpi run %zu -q %s", program, options);
    if (strcmp(result->out, "passed\n") != 0 || *result->err)
        fail_msg("%s %s: %s", programs[program][0], options, result->err);
}

static void messages_hold_on_any_machine(void **state)
{
    (void)state;
    static const char *const machines[] = {
        "-n 3",
        "-n 5 --eager 0",
        "-n 4 --eager 1M --model formula --startup 0",
        "-n 9 --net torus --routing valiant --startup 0",
        "-n 6 --net omega",
        "-n 7 --net fattree",
    };
    for (size_t i = 0; i < I4_COUNT(machines); i++)
        expect_pass(6, machines[i]);
}

static void collectives_hold_for_every_algorithm(void **state)
{
    (void)state;
    static const char *const algorithms[] = {
        "linear", "tree", "ring", "recursive-doubling", "aware-ring", "llf", "llf-forest", "glf"};
    static const char *const jobs[] = {"-n 1", "-n 4 --model formula --startup 0",
                                       "-n 11 --eager 0 --placement random"};
    for (size_t i = 0; i < I4_COUNT(algorithms) * I4_COUNT(jobs); i++) {
        struct i4_text options = {0};
        i4_text_printf(&options, "--net dragonfly:2,2,1 --algorithm %s %s",
                       algorithms[i / I4_COUNT(jobs)], jobs[i % I4_COUNT(jobs)]);
        expect_pass(7, i4_text_string(&options));
        i4_text_free(&options);
    }
}

static void programs_print_the_right_answers(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(programs); i++)
        assert_contains(test_illiac("mpi run %zu -n 4 -- %s", i, programs[i][1])->out,
                        programs[i][2]);
    assert_string_equal(test_shell("for n in 1 6 16; do \"$ILLIAC\" mpi run 2 -n $n -- 50 9 | grep "
                                   "hottest; done | uniq | wc -l")
                            ->out,
                        "1\n");
}

/* Only the lines that report times may differ. */
static void programs_print_the_same_under_mpich(void **state)
{
    (void)state;
    if (test_shell("command -v mpicc.mpich && command -v mpiexec.mpich")->status != 0) {
        print_message("MPICH is not installed\n");
        skip();
    }
    /* MPICH's transport would print its complaints about a container on standard output. */
    require(setenv("UCX_LOG_FILE", "stderr", 1) == 0);
    for (size_t i = 0; i < I4_COUNT(programs); i++) {
        const struct test_result *result =
            test_shell("mpicc.mpich -w -o real \"$ILLIAC_ROOT/%s\" -lm && mpiexec.mpich -launcher "
                       "fork -host 127.0.0.1 -n 4 ./real %s >theirs && "
                       "\"$ILLIAC\" mpi run %zu -q -n 4 -- %s | grep -v ^time >ours && grep -v "
                       "^time theirs | diff - ours",
                       programs[i][0], programs[i][1], i, programs[i][1]);
        if (result->status != 0)
            fail_msg("%s: %s%s", programs[i][0], result->out, result->err);
    }
}

static void cxx_programs_run(void **state)
{
    (void)state;
    if (test_shell("command -v c++")->status != 0) {
        print_message("no C++ compiler is installed\n");
        skip();
    }
    test_write(
        "hello.cpp",
        "#include <mpi.h>\n#include <chrono>\n#include <iostream>\n"
        "int main() {\n"
        "    ::MPI_Init(nullptr, nullptr);\n"
        "    illiac_compute(600e6);\n"
        "    std::cout << std::chrono::steady_clock::now().time_since_epoch().count() << ' ';\n"
        "    MPI_Barrier(MPI_COMM_SELF);\n"
        "    return MPI_Finalize();\n"
        "}\n");
    assert_string_equal(test_illiac("mpi run hello.cpp -q -n 2")->out, "1000000000 1000000000 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_hold_on_any_machine),
        cmocka_unit_test(collectives_hold_for_every_algorithm),
        cmocka_unit_test(programs_print_the_right_answers),
        cmocka_unit_test(programs_print_the_same_under_mpich),
        cmocka_unit_test(cxx_programs_run),
    };
    return cmocka_run_group_tests(tests, build_programs, test_leave_scratch);
}
