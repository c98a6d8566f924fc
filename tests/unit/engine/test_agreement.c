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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_agrees_on_64_pes),
        cmocka_unit_test(part_of_a_tile_agrees),
        cmocka_unit_test(a_few_tiles_agree),
        cmocka_unit_test(many_tiles_agree),
        cmocka_unit_test(crowds_of_routes_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
