/* What a program pays for its routing instructions. */
#include <stdio.h>

#include "base/array.h"
#include "machine/router.h"
#include "support/test.h"

enum { PES = 1152 }; /* more than two batches, in rows that straddle them */

static void check_pattern(struct i4_machine *machine, struct i4_pattern pattern)
{
    uint32_t sources[PES];
    uint32_t destinations[PES];
    for (uint32_t pe = 0; pe < PES; pe++) {
        sources[pe] = pe ^ 1;
        destinations[pe] = i4_pattern_destination(machine, pattern, pe ^ 1);
    }
    uint64_t listed = 0;
    uint64_t steps = 0;
    require(i4_network_steps(i4_router_network(machine->router),
                             &(struct i4_transfer){PES, sources, destinations, false}, &listed));
    require(i4_pattern_steps(machine, pattern, &steps));
    assert_int_equal(steps, listed);
}

static void a_fixed_pattern_costs_what_its_words_do(void **state)
{
    (void)state;
    static const struct i4_pattern patterns[] = {
        {I4_OP_CUBE, 0}, {I4_OP_CUBE, 6},    {I4_OP_RTL, 1},   {I4_OP_RTL, 700},
        {I4_OP_GRID, 1}, {I4_OP_GRID, 1151}, {I4_OP_GRID, 96}, {I4_OP_GRID, 500},
    };
    for (enum i4_net_kind kind = 0; kind < I4_NET_KINDS; kind++) {
        char options[64];
        if (kind == I4_NET_DAWNING1000 || kind == I4_NET_HYBRID || kind == I4_NET_FILE)
            continue;
        snprintf(options, sizeof options, "pes=%d width=48 net=%s", PES,
                 i4_network_describe(kind)->name);
        struct test_program program = test_start("HALT\n", options);
        for (size_t i = 0; i < I4_COUNT(patterns); i++)
            check_pattern(program.machine, patterns[i]);
        test_close(&program);
    }
}

/* PE 0 alone reads from PEs 1 to 60 in turn, and then 40 times from PE 7. */
static void a_get_costs_the_same_whether_or_not_it_is_remembered(void **state)
{
    (void)state;
    struct test_program program = test_start("GET $A\n", "pes=64 net=line");
    struct i4_machine *machine = program.machine;
    machine->modes[I4_E][0] = 1;
    for (uint64_t round = 1; round <= 100; round++) {
        struct i4_transfer transfer;
        uint64_t steps = 0;
        machine->registers[I4_RGS][0] = round <= 60 ? round : 7;
        machine->registers[I4_RGS][1] = UINT64_MAX;
        require(i4_router_transfer(machine, program.program->code, &transfer));
        require(i4_router_steps(machine, program.program->code, &transfer, &steps));
        assert_int_equal(steps, machine->registers[I4_RGS][0]);
    }
    test_close(&program);
}

static void a_route_that_cannot_be_made_is_a_fault(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"LIT(0) 2\nCUBE 0(0)\n", "132 PEs cannot be paired along cube dimension 2"},
        {"X: IFILL 2 * PE\nLDS X\nGET $A\n",
         "RGS of PE 66 holds 132, which is not a PE number from 0 to 131"},
        {"X: IFILL 130 - PE\nLDS X\nSEND $A\n", "RGS of PE 131 holds -1, which"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct test_program program = test_run(cases[i][0], "pes=132");
        assert_int_equal(program.stop, I4_STOP_FAULT);
        assert_contains(program.machine->fault.message, cases[i][1]);
        test_close(&program);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fixed_pattern_costs_what_its_words_do),
        cmocka_unit_test(a_get_costs_the_same_whether_or_not_it_is_remembered),
        cmocka_unit_test(a_route_that_cannot_be_made_is_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
