/* Every instruction, with a result worked out from its definition, on both engines. */
#include <stdio.h>

#include "base/array.h"
#include "support/test.h"

struct example {
    const char *code; /* statements end in ';' */
    const char *place;
    const char *expected;
};

/* Four PEs, two wide. */
static const char preamble[] =
    "F: DATA 1, -2, 4, 0.5; N: INT 7, -7, 0, 3; T: IBLK 4; M: ISHARED 12;";

static const struct example work[] = {
    {"LDA F", "RGA", "1 -2 4 0.5"},
    {"ENABLE 1, 2; LDA N; LDS N; LDX N; ENABLE; ADD $S; ADD $X", "RGA:int", "0 65515 0 0"},
    {"ENABLE 1, 2; LDB N", "RGB:int", "7 -7 0 3"},
    {"ENABLE 1, 2; LDR N", "RGR:int", "7 -7 0 3"},
    {"LDA =1; LDB =2; LDR =3; LDS =4; ENABLE 0, 2; STA T; STB T+1; STR T+2; STS T+3", "T",
     "1 1 1 0 2 2 2 0 3 3 3 0 4 4 4 0"},
    {"LDX $PE; STX *T", "T", "0 0 0 0 0 1 0 0 0 0 2 0 0 0 0 3"},
    {"LDS =0x10001; LIT(2) -1; LDA #N(2)", "RGA:int", "7 -7 0 3"},
    {"LDX =-1; LDA *N+1", "RGA:int", "7 -7 0 3"},
    {"ENABLE 9, 9; LDB =1; LDB [4000]", "RGB:int", "0 0 0 0"},
    {"LIT(1) 3, 9, -2; LDA $I1; ADD =10(1)", "RGA:int", "6 6 6 6"},
    {"LIT(1) 3; LDA =1.5; MLRN =1(1)", "RGA", "6 6 6 6"},
    {"LIT(0) 2.5; LIT(1) 2; STL(0) $D5; LDA $D3(1); ADRN ACAR0", "RGA", "5 5 5 5"},
    {"LDA N; LDB =9; ENABLE 0, 1; SWAP", "RGA:int", "9 9 0 3"},
    {"LDA N; LDB =9; ENABLE 0, 1; SWAP", "RGB:int", "7 -7 0 3"},
    {"LDA N; ENABLE 2, 3; BCAST 1", "RGA:int", "7 -7 -7 -7"},
    {"LDS N; BCAST $S, 3", "RGA:int", "3 3 3 3"},
    {"LIT(0) 2; BCAST F, $C0", "RGA", "4 4 4 4"},
    {"LDA N; STV M+9, -3; LDV 0, 3", "RGA:int", "3 0 -7 7"},
    {"LDA N; ENABLE 1, 3; STV 2, 0", "M:4", "0 0 -7 0"},
    {"LDA F; ADRN =1/4", "RGA", "1.25 -1.75 4.25 0.75"},
    {"LDA F; SBRN =1", "RGA", "0 -3 3 -0.5"},
    {"LDA F; MLRN F", "RGA", "1 4 16 0.25"},
    {"LDA F; DVRN =0", "RGA", "inf -inf inf inf"},
    {"LDA F; SQRT", "RGA", "1 nan 2 0.7071067811865476"},
    {"LDA F; SQRT; LDS $A; LDA =1.5; MAX $S", "RGA", "1.5 nan 2 1.5"},
    {"LDA F; SQRT; MIN =1.5", "RGA", "1 nan 1.5 0.7071067811865476"},
    {"LDA =-0.0; MAX =0", "RGA", "-0 -0 -0 -0"},
    {"LDA F; CHSA", "RGA", "-1 2 -4 -0.5"},
    {"LDA F; SAP", "RGA", "1 2 4 0.5"},
    {"LDA F; SAN", "RGA", "-1 -2 -4 -0.5"},
    {"LDA N; FLT", "RGA", "7 -7 0 3"},
    {"LDA F; MLRN =1.4; FIX", "RGA:int", "1 -2 5 0"},
    {"LDA N; FLT; DVRN =0; FIX", "RGA:int",
     "9223372036854775807 -9223372036854775808 0 9223372036854775807"},
    {"LDA =0x7FFFFFFFFFFFFFFF; ADD $PE; SHAR 63", "RGA:int", "0 1 1 1"},
    {"LDA N; SUB $PE", "RGA:int", "7 -8 -2 0"},
    {"LDA N; MUL =-3", "RGA:int", "-21 21 0 -9"},
    {"LDA N; DIV =2", "RGA:int", "3 -3 0 1"},
    {"LDA N; MOD =-2", "RGA:int", "1 -1 0 1"},
    {"LDA =-9223372036854775808; ENABLE 0, 0; DIV =-1; ENABLE 1, 3; MOD =-1", "RGA:int",
     "-9223372036854775808 0 0 0"},
    {"LDA N; IMAX =1", "RGA:int", "7 1 1 3"},
    {"LDA N; IMIN =1", "RGA:int", "1 -7 0 1"},
    {"LDA N; IABS", "RGA:int", "7 7 0 3"},
    {"LDA N; INEG", "RGA:int", "-7 7 0 -3"},
    {"LDA N; AND =6", "RGA:int", "6 0 0 2"},
    {"LDA N; OR =4", "RGA:int", "7 -3 4 7"},
    {"LDA N; EOR =1", "RGA:int", "6 -8 1 2"},
    {"LDA N; MASK \"0\"; CLRA", "RGA:int", "0 -7 0 3"},
    {"LDA N; COMPA", "RGA:int", "-8 6 -1 -4"},
    {"LDA N; SHAL 2", "RGA:int", "28 -28 0 12"},
    {"LDA N; SHAR 60", "RGA:int", "0 15 0 0"},
    {"LDA N; ENABLE 0, 0; SHAL 64; ENABLE 1, 1; SHAR -1", "RGA:int", "0 0 0 3"},
    {"LDX =65534; XI $PE", "RGX", "65534 65535 0 1"},
    {"XD N", "RGX", "65529 7 0 65533"},
};

/* Each is run into I and into J, and with every PE disabled, which makes no difference. */
static const struct {
    const char *before;
    const char *test;
    const char *bits;
} tests[] = {
    {"LDA F", "AG =1", "0010"},     {"LDA F", "AL =1", "0101"},  {"LDA F; SQRT", "AE $A", "1011"},
    {"LDA N", "LG =3", "1100"},     {"LDA N", "LL =3", "0010"},  {"LDA N", "EQ =3", "0001"},
    {"LDA N", "NG =0", "1001"},     {"LDA N", "NL =0", "0100"},  {"LDX N", "XG =3", "1100"},
    {"LDX N", "XL =65539", "0010"}, {"LDX N", "XE =-7", "0100"}, {"LDA N", "LZ", "0010"},
    {"LDA F", "SN", "0100"},
};

static const struct example masks[] = {
    {"", "RGD", "192 192 192 192"},
    {"LDA N; ISN; JLZ; SETE I.OR.J; SETE1 -I; SETF I; SETF1 -I.AND.-J", "RGD", "80 162 193 80"},
    {"LDA N; ISN; SETG I; SETH -G; SETI -E; SETJ H.AND.E", "RGD", "197 200 197 197"},
    {"LIT(0) 0xA000000000000000; LDE $C0", "RGD", "192 64 192 64"},
    {"LIT(0) 0xA000000000000000; LDE1 $C0; LDG $C0; LDJ $C0", "RGD", "201 128 201 128"},
    {"LIT(0) 0x3000000000000000; LDEE1 $C0; LDH $C0; LDI $C0", "RGD", "0 0 198 198"},
    {"ENABLE -5, 1", "RGD", "192 192 64 64"},
    {"ENABLE 2, 1", "RGD", "64 64 64 64"},
    {"MASK \"1X\"", "RGD", "64 64 192 192"},
    {"MASK -\"001\"", "RGD", "192 64 192 192"},
    {"MASK \"1XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX\"", "RGD", "64 64 64 64"},
    {"LDA N; ING =0; ENABLE 0, 2; WHERE I; LDA =1; ELSEWHERE; LDA =2; ENDWHERE; ADD =10", "RGA:int",
     "11 12 12 3"},
};

static const struct example routes[] = {
    {"LDR N; ENABLE 0, 0; RTL 1", "RGR:int", "3 7 -7 0"},
    {"LDX N; RTL $X, -9", "RGR:int", "65529 0 3 7"},
    {"LDA N; CUBE $A, 1", "RGR:int", "0 3 7 -7"},
    {"LDA N; GRID $A, 0, 1", "RGR:int", "-7 7 3 0"},
    {"LDA N; GRID $A, -1, 3", "RGR:int", "3 0 -7 7"},
    {"LDA N; ROUTE $A, \"shuffle\"", "RGR:int", "7 0 -7 3"},
    {"LDR N; LDS =3; ENABLE 0, 1; GET", "RGR:int", "3 3 0 3"},
    {"LDA N; LDR =9; LDS =0; ENABLE 1, 3; SEND $A", "RGR:int", "-7 9 9 9"},
};

static const struct example control[] = {
    {"LIT(0) -1, 2, -3", "ACAR0:hex", "0xffff000002fffffd"},
    {"LIT(0) =1.0", "ACAR0:float", "1"},
    {"LIT(0) 1, 2, 3; LIT(1) 4; SLIT(0) 1(1); SLIM(0) -1", "ACAR0:hex", "0x0001ffffff000005"},
    {"LIT(0) 1, 2, 3; ALIT(0) -4", "ACAR0:hex", "0x0001000002ffffff"},
    {"LIT(0) 5; CLC(0); COMPC(0)", "ACAR0", "-1"},
    {"LIT(1) 1, 2, -3; LDL(0) $I1", "ACAR0", "-3"},
    {"LIT(0) 5; STL(0) $D9; LIT(0) 6; EXCHL(0) $D9; CSHL(0) 4; COR(0) $D9", "ACAR0", "86"},
    {"LIT(0) 1, 2, 3; LIT(1) 7, 7, 7; CADD(0) $C1; CSUB(0) =11", "ACAR0:hex", "0x0001000002ffffff"},
    {"LIT(0) 12; CAND(0) =10; CEXOR(0) =3", "ACAR0", "11"},
    {"LIT(0) -1; CSHR(0) 60", "ACAR0", "15"},
    {"LIT(0) -1; CSHL(0) 64", "ACAR0", "0"},
    {"LIT(0) 3; CROTR(0) 65; CROTL(0) -3", "ACAR0:hex", "0x3000000000000000"},
    {"LIT(0) -2, 0, 1; INCRXC(0)", "ACAR0:hex", "0xfffe000000ffffff"},
    {"LEADO(0); LEADO(0)", "ACAR0", "57"},
    {"JUMP A; LDA =1; A: SKIP B; LDA =1; B: NOP; CALL C; ADD =2; HALT; C: ADD =5; RET", "RGA:int",
     "7 7 7 7"},
    {"LIT(0) 1, 7, 0; L: ADD =1; TXLTM(0) ,L", "RGA:int", "8 8 8 8"},
    {"TRAPON H; LDA F; SQRT; DVRN =0; HALT; H: ALIT(0) 1; RET", "RGD", "192 224 192 192"},
    {"TRAPON H; TRAPOFF; LDA F; SQRT; HALT; H: ALIT(0) 1; RET", "ACAR0", "0"},
    {"LDA F; DVRN =0; TRAPON H; ADRN =1; HALT; H: ALIT(0) 1; RET", "ACAR0", "0"},
    {"LDA N; ING =0; SETC(0) I", "ACAR0:hex", "0x9000000000000000"},
    {"LDA N; ING =0; COUNT(0) -I", "ACAR0", "2"},
    {"LDA N; ILZ; FIRST(0) I", "ACAR0", "2"},
    {"FIRST(0) J", "ACAR0", "-1"},
    {"ANY J, A; ALIT(0) 1; A: ANY E, B; ALIT(0) 2; B: NONE J, C; ALIT(0) 4; C: NONE E, D; ALIT(0) "
     "8; D:",
     "ACAR0", "9"},
    {"LDA $PE; ENABLE 0, 2; LDC(0) $A", "ACAR0", "3"},
    {"ENABLE 0, 0; FETCH(0) N, 1; LIT(1) 1; PUT(0) T(1), 2", "T+1", "0 0 -7 0"},
    {"ENABLE 0, 1; ASSERT E; ALIT(0) 1", "ACAR0", "1"},
};

/* The branches on true and on false, an ACAR for which the test holds, and one for which it fails.
 */
static const char *const branches[][5] = {
    {"ZERT", "ZERF", "", "0", "0, 1, 0"},           {"ONEST", "ONESF", "", "-1", "0, 0, -1"},
    {"ZERXT", "ZERXF", "", "1, 1, 0", "1"},         {"EQLXT", "EQLXF", "=-2", "1, 1, -2", "2"},
    {"GRTRT", "GRTRF", "=-2", "1", "-2"},           {"LESST", "LESSF", "=1", "0, 0, -1", "1"},
    {"TXLTM", "TXLFM", "", "5, 0, -1", "-5, 0, 0"}, {"TXGTM", "TXGFM", "", "-5, -1, 0", "5, 0, 0"},
    {"TXETM", "TXEFM", "", "1, -3, -3", "1, 3, 2"}, {"WEQLT", "WEQLF", "=2", "2", "1, 0, 2"},
    {"WGRTT", "WGRTF", "=-1", "1 << 40", "-1"},     {"WLEST", "WLESF", "=0", "-(1 << 40)", "0"},
    {"FEQLT", "FEQLF", "=0", "-0.0", "0.5"},        {"FGRTT", "FGRTF", "=-2", "-1.0", "-2.0"},
    {"FLEST", "FLESF", "=1/2", "0.25", "0.5"},
};

static bool was_run[I4_OPCODES];

static void expect(const char *code, const char *place, const char *expected)
{
    static const char *const options[] = {"ask pes=4 engine=plain", "ask pes=4 engine=fast"};
    char source[512];
    snprintf(source, sizeof source, "%s%s", preamble, code);
    for (size_t i = 0; i < I4_COUNT(options); i++) {
        struct test_program test = test_run(source, options[i]);
        if (test.stop != I4_STOP_HALT || strcmp(test_dump(&test, place), expected) != 0)
            fail_msg("%s (%s): %s is %s, not %s", code, options[i], place, test_dump(&test, place),
                     expected);
        for (uint32_t pc = 0; pc < test.program->length; pc++)
            was_run[test.program->code[pc].opcode] = true;
        test_close(&test);
    }
}

static void expect_all(const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect(examples[i].code, examples[i].place, examples[i].expected);
}

static void work_instructions_compute_under_the_mask(void **state)
{
    (void)state;
    expect_all(work, I4_COUNT(work));
}

static void tests_set_their_bit_in_every_pe(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * I4_COUNT(tests); i++) {
        const char *bits = tests[i / 2].bits;
        const int weight = i % 2 ? 1 : 2;
        char code[64];
        char modes[64];
        snprintf(code, sizeof code, "%s; SETE -E; %c%s", tests[i / 2].before, "IJ"[i % 2],
                 tests[i / 2].test);
        snprintf(modes, sizeof modes, "%d %d %d %d", 64 + weight * (bits[0] - '0'),
                 64 + weight * (bits[1] - '0'), 64 + weight * (bits[2] - '0'),
                 64 + weight * (bits[3] - '0'));
        expect(code, "RGD", modes);
    }
}

static void masks_set_mode_bits(void **state)
{
    (void)state;
    expect_all(masks, I4_COUNT(masks));
}

static void routes_land_in_rgr(void **state)
{
    (void)state;
    expect_all(routes, I4_COUNT(routes));
}

static void control_unit_computes_on_its_words(void **state)
{
    (void)state;
    expect_all(control, I4_COUNT(control));
}

static void branches_follow_their_test(void **state)
{
    (void)state;
    for (size_t i = 0; i < 4 * I4_COUNT(branches); i++) {
        const char *const *branch = branches[i / 4];
        const size_t on_false = i % 2;
        const size_t fails = i / 2 % 2;
        char code[128];
        snprintf(code, sizeof code, "LIT(0) %s; %s(0) %s, OUT; LIT(1) 1; OUT:", branch[3 + fails],
                 branch[on_false], branch[2]);
        expect(code, "ACAR1", on_false == fails ? "0" : "1");
    }
}

static void print_writes_lines(void **state)
{
    (void)state;
    struct test_program test =
        test_run("PES 3\nLIT(0) 2\nPRINT \"和，\\\"x\\\"\"\nPRINT =1/4\nPRINT \"i =\", $I0\n"
                 "ENABLE 1, 2\nIPRINT $PE\n",
                 "");
    assert_string_equal(test.machine->output.bytes, "和，\"x\"\n0.25\ni = 2\n1 2\n");
    was_run[I4_OP_PRINT] = was_run[I4_OP_IPRINT] = true;
    test_close(&test);
}

static void no_instruction_is_left_out(void **state)
{
    (void)state;
    for (size_t code = 0; code < I4_OPCODES; code++)
        if (i4_opcodes[code].mnemonic && !was_run[code])
            fail_msg("%s has no example", i4_opcodes[code].mnemonic);
}

int main(void)
{
    const struct CMUnitTest list[] = {
        cmocka_unit_test(work_instructions_compute_under_the_mask),
        cmocka_unit_test(tests_set_their_bit_in_every_pe),
        cmocka_unit_test(masks_set_mode_bits),
        cmocka_unit_test(routes_land_in_rgr),
        cmocka_unit_test(control_unit_computes_on_its_words),
        cmocka_unit_test(branches_follow_their_test),
        cmocka_unit_test(print_writes_lines),
        cmocka_unit_test(no_instruction_is_left_out),
    };
    return cmocka_run_group_tests(list, NULL, NULL);
}
