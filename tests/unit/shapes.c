/* MATRIX, shaped places, and shapes through loading, saving and images. */
#include "base/array.h"
#include "base/bytes.h"
#include "base/checksum.h"
#include "isa/disassemble.h"
#include "isa/image.h"
#include "support/test.h"

static int write_tables(void **state)
{
    const int status = test_enter_scratch(state);
    test_write("2x3.csv", "1,2,3\n4,5,6\n");
    test_write("3x2.csv", "1,2\n7,4\n5,6\n");
    test_write("line.csv", "1,2,3,4,5,6\n");
    test_write("column.csv", "1\n2\n3\n4\n5\n6\n");
    test_write("numbered.csv", "0,1,2\n7,8,9\n4,5,6\n");
    test_write("damaged.csv", "1,2\n3,x\n");
    return status;
}

static struct i4_place place_of(const struct test_program *test, const char *text)
{
    struct i4_place place;
    struct i4_error error;
    require(i4_place_parse(test->machine, text, &place, &error));
    return place;
}

static void expect_shape(struct i4_dimensions shape, uint32_t rows, uint32_t columns)
{
    assert_int_equal(shape.rows, rows);
    assert_int_equal(shape.columns, columns);
}

static void sizes_may_be_asked_before_or_after_the_declaration(void **state)
{
    (void)state;
    struct test_program test = test_start("EARLY: BLK extent(A)\n"
                                          "T: IMATRIX ncols(A), nrows(A)\n"
                                          "A: MATRIX 2, 5\n"
                                          "L: DATA 1, 2, 3\n DATA 4, 5\n"
                                          "B: BLK 2\n BLK 3\n"
                                          "M: SHARED 7\n"
                                          "ALIAS EQU A\n"
                                          "END_OF MACRO name\n INT name + extent(name), 0\n ENDM\n"
                                          "X: INT extent(EARLY), nrows(T), extent(L), extent(B)\n"
                                          "   INT extent(M), ncols(ALIAS)\n"
                                          "   END_OF A\n"
                                          "Y: IFILL PE mod ncols(T)\n",
                                          "pes=4");
    assert_string_equal(test_dump(&test, "X"), "3 5 2 5 7 5 9 0");
    assert_string_equal(test_dump(&test, "Y"), "0 1 0 1");
    assert_int_equal(place_of(&test, "T").type, I4_TYPE_INT);
    test_close(&test);
}

static void new_words_do_not_clash_with_a_programs_own(void **state)
{
    (void)state;
    struct test_program test = test_run(
        "extent EQU 3\nMATRIX: IFILL extent\nnrows: IBLK 1\nLDA MATRIX\nSTA nrows\n", "pes=2");
    assert_string_equal(test_dump(&test, "nrows"), "3 3");
    test_close(&test);
}

static void wrong_declarations_give_one_error(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"A: MATRIX\nC: MATRIX nrows(A), ncols(A)\nLIT(0) 1, extent(C), 0", "--load A=FILE"},
        {"MATRIX 2, 2", "the name is missing"},
        {"A: MATRIX 2", "an operand is missing"},
        {"A: MATRIX 0, 2", "the number of rows must"},
        {"A: MATRIX 100000, 100000", "the limit is 268435456 elements"},
        {"A: MATRIX 2, nrows(A)", "in terms of itself"},
        {"A: BLK extent(A)", "in terms of itself"},
        {"A: BLK 1\nLDA =nrows(A)", "A has no shape"},
        {"A: BLK 2\nLDA =extent(A + 1)", "take a name alone"},
        {"L: LDA =extent(L)", "take the name of data"},
        {"A: MATRIX 512, 512\nB: BLK 9\nLDA B", "write MEMORY 4105"},
        {"A: MATRIX 4096, 4096\nB: BLK 9\nLDA B\nSTA B", "use more PEs"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct test_program test = test_assemble(cases[i][0], "");
        assert_int_equal(test.error.kind, I4_ERROR_SOURCE);
        assert_int_equal(test.diagnostics.count, 1);
        assert_contains(test.diagnostics.items->message, cases[i][1]);
        test_close(&test);
    }
}

static void matrix_takes_the_shape_that_it_is_given(void **state)
{
    (void)state;
    static const char *const options[] = {"shape=A:9x9 load=a=2x3.csv", "load=A:2x3=line.csv",
                                          "shape=A:2x3"};
    for (size_t i = 0; i < I4_COUNT(options); i++) {
        struct test_program test = test_start("PES 4\nA: MATRIX\n", options[i]);
        expect_shape(place_of(&test, "A").shape, 2, 3);
        assert_string_equal(test_dump(&test, "A:2"), i < 2 ? "1 2 3 4 5 6 0 0" : "0 0 0 0 0 0 0 0");
        assert_int_equal(test.diagnostics.count, 0);
        test_close(&test);
    }
    struct test_program test = test_assemble("A: MATRIX\n", "load=A=damaged.csv");
    assert_int_equal(test.error.kind, I4_ERROR_INPUT);
    test_close(&test);
}

static void header_of_numbers_is_dropped_or_warned_of(void **state)
{
    (void)state;
    struct test_program test = test_start("A: MATRIX 2, 3\n", "load=A=numbered.csv");
    assert_string_equal(test_dump(&test, "A"), "7 8 9 4 5 6");
    test_close(&test);
    test = test_start("A: MATRIX\n", "load=A=numbered.csv");
    require(test.diagnostics.count == 1);
    assert_contains(test.diagnostics.items->message, "only counts up, but is loaded as data");
    test_close(&test);
}

static void table_of_another_shape_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"load=A=column.csv", NULL},
        {"load=A:1=3x2.csv", NULL},
        {"load=A=3x2.csv", "the table is 3x2, but the matrix is 2x3; transpose"},
        {"load=B:2x2=line.csv", "the table is 1x6, but the matrix is 2x2"},
        {"load=B=line.csv pes=4", "illiac examples matrix_add_any"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct test_program test = test_assemble("A: MATRIX 2, 3\nB: BLK 1\n", cases[i][0]);
        test.machine = i4_setup_machine(&test.setup, test.program, &test.diagnostics, &test.error);
        assert_int_equal(test.machine == NULL, cases[i][1] != NULL);
        if (cases[i][1])
            assert_contains(test.error.message, cases[i][1]);
        test_close(&test);
    }
}

static void places_take_a_shape(void **state)
{
    (void)state;
    struct test_program test = test_start("A: INT 1, 2, 3, 4, 5, 6, 7, 8\nB: BLK 1\n", "pes=4");
    assert_string_equal(test_dump(&test, "A:3x2"), "1 2 3 4 5 6");
    assert_string_equal(test_dump(&test, "A+1:1×3:int"), "5 6 7");
    expect_shape(place_of(&test, "RGA:1X4").shape, 1, 4);
    static const char *const wrong[][2] = {{"A:3x3", "needs 3 rows of memory, but A has 2"},
                                           {"A:0x3", "range 1 to"},
                                           {"A:2x", "not a whole number"},
                                           {"0:99999x99999", "the limit is"},
                                           {"RGA:3x2", "has only 4 words"}};
    for (size_t i = 0; i < I4_COUNT(wrong); i++) {
        struct i4_place place;
        assert_false(i4_place_parse(test.machine, wrong[i][0], &place, &test.error));
        assert_contains(test.error.message, wrong[i][1]);
    }
    test_close(&test);
}

static void saved_place_takes_the_shape_of_loads_that_agree(void **state)
{
    (void)state;
    static const struct {
        const char *options;
        struct i4_dimensions shape;
    } cases[] = {
        {"pes=6 load=A=3x2.csv load=B=3x2.csv", {3, 2}},
        {"pes=6 load=A=3x2.csv width=6", {1, 6}},
        {"pes=6 load=B=2x3.csv load=A=3x2.csv", {2, 3}},
        {"pes=6 load=A=column.csv", {2, 3}},
        {"pes=8 load=A=3x2.csv", {2, 4}},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct test_program test = test_start("A: BLK 1\nB: BLK 1\nC: BLK 1\n", cases[i].options);
        const struct i4_place place = place_of(&test, "C");
        expect_shape(i4_place_saved_shape(test.machine, &place), cases[i].shape.rows,
                     cases[i].shape.columns);
        test_close(&test);
    }
}

static void rows_that_a_program_ignores_are_warned_of(void **state)
{
    (void)state;
    test_write("add.asm", "LDA A\nSTA C\n");
    const struct test_result *result =
        test_illiac("run add.asm --pes 2 --load A:3=2x3.csv --save C:3=c.csv");
    assert_contains(result->err, "2 of the 3 memory rows of C:3 were never written");
    test_write("add.asm", "A: BLK 1\nC: BLK 1\n");
    result = test_illiac("run add.asm --pes 2 --load A:3=2x3.csv");
    assert_contains(result->err, "runs past the 1 row of A, and overwrites C");
}

static void shape_goes_from_a_pipe_to_a_file_and_to_json(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("run \"$ILLIAC_ROOT\"/programs/matrix_add_any.asm --pes 4 --load A=- --load "
                    "B=3x2.csv --save C=c.csv --dump C --json <3x2.csv");
    assert_string_equal(test_json(result, "shapes.C.0"), "3");
    assert_string_equal(test_json(result, "dumps.C.6"), "missing");
    assert_string_equal(test_read("c.csv"), "2,4\n14,8\n10,12\n");
}

static void shapes_pass_through_images_and_disassembly(void **state)
{
    (void)state;
    struct test_program test = test_assemble("X: BLK 1\nA: IMATRIX 3, 5\nLDA A\n", "pes=4");
    struct i4_text image = {0};
    struct i4_text source = {0};
    i4_image_write(test.program, &image);
    struct i4_program *read = i4_image_read(image.bytes, image.length, &test.error);
    require(read);
    expect_shape(read->symbols[1].shape, 3, 5);
    i4_disassemble(read, &source);
    assert_contains(source.bytes, "A:      IMATRIX  3, 5\n");
    /* A shape larger than its rows would let a dump read outside memory. */
    const size_t end = image.length - I4_IMAGE_CHECKSUM_SIZE;
    i4_bytes_store(image.bytes + end - 4, 6, 4);
    i4_bytes_store(image.bytes + end, i4_crc32(image.bytes, end), I4_IMAGE_CHECKSUM_SIZE);
    assert_null(i4_image_read(image.bytes, image.length, &test.error));
    assert_contains(test.error.message, "bad shape");
    i4_program_free(read);
    i4_text_free(&source);
    i4_text_free(&image);
    test_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_may_be_asked_before_or_after_the_declaration),
        cmocka_unit_test(new_words_do_not_clash_with_a_programs_own),
        cmocka_unit_test(wrong_declarations_give_one_error),
        cmocka_unit_test(matrix_takes_the_shape_that_it_is_given),
        cmocka_unit_test(header_of_numbers_is_dropped_or_warned_of),
        cmocka_unit_test(table_of_another_shape_is_refused),
        cmocka_unit_test(places_take_a_shape),
        cmocka_unit_test(saved_place_takes_the_shape_of_loads_that_agree),
        cmocka_unit_test(rows_that_a_program_ignores_are_warned_of),
        cmocka_unit_test(shape_goes_from_a_pipe_to_a_file_and_to_json),
        cmocka_unit_test(shapes_pass_through_images_and_disassembly),
    };
    return cmocka_run_group_tests(tests, write_tables, test_leave_scratch);
}
