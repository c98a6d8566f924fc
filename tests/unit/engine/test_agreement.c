/* The fast engine, on every vector path, against the plain one. */
#include "unit/engine/random.h"

static void every_instruction_agrees_on_64_pes(void **state)
{
    (void)state;
    uint64_t ran[I4_OPCODES] = {0};
    compare_engines((struct comparison){.pes = 64, .programs = 250, .steps = 1200}, ran);
    for (size_t opcode = 0; opcode < I4_OPCODES; opcode++)
        if (i4_opcodes[opcode].mnemonic && ran[opcode] < 5)
            fail_msg("%s hardly ran", i4_opcodes[opcode].mnemonic);
}

static void part_of_a_tile_agrees(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {1, 7, 16, 48};
    for (size_t i = 0; i < 4; i++)
        compare_engines((struct comparison){.pes = sizes[i], .programs = 50, .steps = 1000}, NULL);
}

static void a_few_tiles_agree(void **state)
{
    (void)state;
    compare_engines((struct comparison){.pes = 100, .programs = 100, .steps = 1000}, NULL);
    compare_engines((struct comparison){.pes = 256, .programs = 100, .steps = 1000}, NULL);
    compare_engines((struct comparison){.pes = 600, .programs = 15, .steps = 1000}, NULL);
    compare_engines((struct comparison){.pes = 512, .programs = 20, .steps = 1000}, NULL);
}

static void many_tiles_agree(void **state)
{
    (void)state;
    compare_engines((struct comparison){.pes = 1152, .programs = 25, .steps = 600}, NULL);
    compare_engines((struct comparison){.pes = 1050, .programs = 15, .steps = 600}, NULL);
    compare_engines((struct comparison){.pes = 4096, .programs = 6, .steps = 600}, NULL);
}

static void crowds_of_routes_agree(void **state)
{
    (void)state;
    compare_engines(
        (struct comparison){.pes = 128, .programs = 60, .steps = 300, .moves_only = true}, NULL);
    compare_engines(
        (struct comparison){.pes = 1152, .programs = 10, .steps = 300, .moves_only = true}, NULL);
}

/* These runs are long enough for the JIT to compile some blocks and leave others. */
static void hot_programs_agree(void **state)
{
    (void)state;
    compare_engines((struct comparison){.pes = 16, .programs = 6, .steps = 60000}, NULL);
    compare_engines((struct comparison){.pes = 192, .programs = 3, .steps = 20000}, NULL);
}

/* A thousand programs, so that ILLIAC_TEST_SCALE=1000 makes a million. */
static void spread_over_the_paths(void **state)
{
    (void)state;
    static const uint32_t mix[][2] = {{64, 480}, {12, 310}, {100, 100}, {128, 100}, {1088, 10}};
    for (size_t i = 0; i < 5; i++)
        compare_engines(
            (struct comparison){
                .pes = mix[i][0], .programs = mix[i][1], .steps = 300, .takes_turns = true},
            NULL);
}

/* The others try the paths that the host has. This one shows whether those were all. */
static void the_widest_path_agrees(void **state)
{
    (void)state;
    require_path("avx512");
    compare_engines((struct comparison){.pes = 72, .programs = 20, .steps = 1000}, NULL);
}

/* An argument chooses the tests, by a pattern with * and ?. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_agrees_on_64_pes),
        cmocka_unit_test(part_of_a_tile_agrees),
        cmocka_unit_test(a_few_tiles_agree),
        cmocka_unit_test(many_tiles_agree),
        cmocka_unit_test(crowds_of_routes_agree),
        cmocka_unit_test(hot_programs_agree),
        cmocka_unit_test(spread_over_the_paths),
        cmocka_unit_test(the_widest_path_agrees),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
