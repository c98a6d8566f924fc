/* .npy files, and writing tables. */
#include <fcntl.h>
#include <unistd.h>

#include "base/array.h"
#include "base/random.h"
#include "outcome.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const char *outcome_of_npy(const char *descr, const char *order, const char *shape,
                                  const char *data, size_t length, enum i4_type type)
{
    struct i4_text file = {0};
    i4_text_append(&file, BYTES("\x93NUMPY\1\0?\0"));
    i4_text_printf(&file, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", descr, order,
                   shape);
    file.bytes[8] = (char)(file.length - 10);
    i4_text_append(&file, data, length);
    const char *outcome = outcome_of(file.bytes, file.length,
                                     (struct i4_table){.type = type, .row_words = 1, .room = 8});
    i4_text_free(&file);
    return outcome;
}

static void npy_number_types_convert_exactly_or_not_at_all(void **state)
{
    static const struct {
        const char *descr;
        const char *data;
        size_t length;
        enum i4_type type;
        const char *expected;
    } samples[] = {
        {"'<f8'", BYTES("\0\0\0\0\0\0\xF8\x3F"), I4_TYPE_FLOAT, "1.5"},
        {"'>f4'", BYTES("\xC0\x40\0\0"), I4_TYPE_INT, "-3"},
        {"'<f2'", BYTES("\0\xBE"), I4_TYPE_FLOAT, "-1.5"},
        {"'<f2'", BYTES("\0\2"), I4_TYPE_FLOAT, "3.0517578125e-05"},
        {"'<f2'", BYTES("\0\x7C"), I4_TYPE_FLOAT, "inf"},
        {"'|i1'", BYTES("\xFE"), I4_TYPE_FLOAT, "-2"},
        {"'|u1'", BYTES("\xFE"), I4_TYPE_INT, "254"},
        {"'|b1'", BYTES("\1"), I4_TYPE_FLOAT, "1"},
        {"'|b1'", BYTES("\2"), I4_TYPE_INT, "1"},
        {"'=f8'", BYTES("\0\0\0\0\0\0\xF8\x3F"), I4_TYPE_FLOAT, "1.5"},
        {"'u1'", BYTES("\7"), I4_TYPE_INT, "7"},
        {"'>i2'", BYTES("\xFF\0"), I4_TYPE_INT, "-256"},
        {"'<u8'", BYTES("\1\0\0\0\0\0\0\x80"), I4_TYPE_HEX, "0x8000000000000001"},
        {"'<u8'", BYTES("\1\0\0\0\0\0\0\x80"), I4_TYPE_INT,
         "refused | 0: value 1 is 0x8000000000000001, which a place of signed integers cannot hold "
         "exactly; load the place as NAME:hex"},
        {"'<i8'", BYTES("\1\0\0\0\0\0\x20\0"), I4_TYPE_FLOAT,
         "refused | 0: value 1 is 9007199254740993, which a place of floats cannot hold exactly; "
         "load the place as NAME:int"},
        {"'<f2'", BYTES("\0\xBE"), I4_TYPE_INT,
         "refused | 0: value 1 is -1.5, which a place of signed integers cannot hold exactly; load "
         "the place as NAME:float"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++)
        assert_string_equal(outcome_of_npy(samples[i].descr, "False", "()", samples[i].data,
                                           samples[i].length, samples[i].type),
                            samples[i].expected);
}

static const char *outcome_of_six(const char *descr, const char *order, const char *shape)
{
    return outcome_of_npy(descr, order, shape, BYTES("\1\2\3\4\5\6"), I4_TYPE_INT);
}

static void npy_is_read_row_by_row_in_either_order(void **state)
{
    (void)state;
    assert_string_equal(outcome_of_six("'|u1'", "False", "(2, 3)"), "1 2 3 4 5 6");
    assert_string_equal(outcome_of_six("'|u1'", "True", "(2L, 3L)"), "1 3 5 2 4 6");
    assert_string_equal(outcome_of_six("'|u1'", "True", "(3, 1, 2)"), "1 4 2 5 3 6");
}

static void an_unusable_npy_is_refused_with_the_cause(void **state)
{
    static const char *const samples[][4] = {
        {"'|u1'", "False", "(7,)", "damaged: it is cut short"},
        {"'|u1'", "False", "(5,)", "damaged: more follows the array"},
        {"'|u1'", "Maybe", "(6,)", "damaged: its header cannot be read"},
        {"'|u1'", "False", "(-6,)", "damaged: its header cannot be read"},
        {"'|u1'", "False", "(0, 3)", "the array has no values"},
        {"'|u1'", "False", "(2000000,)", "there are 2000000 values, but the place has room for 8"},
        {"'|u1'", "False", "(4294967296, 4294967296)", "the limit for a data file is 1 GB"},
        {"'<c16'", "False", "(6,)", "does not hold plain floats"},
        {"'|O'", "False", "(6,)", "does not hold plain floats"},
        {"[('x', '<f8')]", "False", "(6,)", "does not hold plain floats"},
    };
    const struct i4_table any = {0};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++)
        assert_contains(outcome_of_six(samples[i][0], samples[i][1], samples[i][2]), samples[i][3]);
    assert_contains(outcome_of(BYTES("\x93NUMPY"), any), "it is cut short");
    assert_contains(outcome_of(BYTES("\x93NUMPY\4\0\0\0\0\0"), any), "version 4 of .npy");
    assert_contains(outcome_of(BYTES("\x93NUMPY\2\0\xFF\0\0\0{"), any), "header cannot be read");
}

static void check_round_trip(const char *path, const struct i4_table *table)
{
    struct i4_table back = {.type = table->type, .row_words = 1, .room = table->count};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    assert_true(i4_table_write(path, table, &error));
    assert_true(i4_table_read(path, NULL, &back, &diagnostics, &error));
    assert_int_equal(back.count, table->count);
    assert_memory_equal(back.words, table->words, table->count * sizeof *back.words);
    i4_diagnostics_free(&diagnostics);
    free(back.words);
}

static uint64_t awkward_word(struct i4_random *random, enum i4_type type, uint32_t family)
{
    const uint64_t bits = i4_random_next(random);
    const int64_t small =
        family == 0 ? (bits >> 60 ? 100 : 0) + (int64_t)(bits % 100) : (int64_t)(bits % 3);
    if (family >= 2)
        return family == 2 ? bits : (bits >> (bits % 2 * 63) << (bits % 2 * 63)) | 0x7FFULL << 52;
    return type != I4_TYPE_FLOAT ? (uint64_t)small
                                 : i4_float_word(bits >> 62 ? (double)small : -(double)small);
}

static void what_is_saved_loads_to_the_same_bits(void **state)
{
    static const char *const paths[] = {"t.csv", "t.csv", "t.TSV", "t.npy"};
    struct i4_random random = {2};
    uint64_t words[12];
    (void)state;
    for (int round = 0; round < 300; round++) {
        const uint32_t family = i4_random_below(&random, 4);
        struct i4_table table = {.type = (enum i4_type)(round % 3), .words = words};
        table.columns = 1 + i4_random_below(&random, 3);
        table.count = table.columns * (1 + i4_random_below(&random, 3)) + (round % 50 == 0);
        for (size_t i = 0; i < table.count; i++)
            words[i] = awkward_word(&random, table.type, family);
        check_round_trip(paths[round % 4], &table);
    }
}

static void a_table_longer_than_a_piece_loads_whole(void **state)
{
    struct i4_table table = {.type = I4_TYPE_INT, .count = 30000, .columns = 30000};
    (void)state;
    table.words = calloc(table.count, sizeof *table.words);
    require(table.words);
    for (size_t i = 0; i < table.count; i++)
        table.words[i] = i4_random_mix(i);
    check_round_trip("long.csv", &table);
    check_round_trip("long.npy", &table);
    free(table.words);
}

static void saved_text_is_plain_csv(void **state)
{
    uint64_t words[] = {1, 2, 1, 234};
    const struct i4_table table = {.type = I4_TYPE_INT, .words = words, .count = 4, .columns = 2};
    struct i4_error error;
    (void)state;
    assert_true(i4_table_write("t.csv", &table, &error));
    assert_string_equal(test_read("t.csv"), "1,2\n1, 234\n");
    words[0] = -words[1];
    words[1] = words[0];
    assert_true(i4_table_write("t.csv", &table, &error));
    assert_string_equal(test_read("t.csv"), "-2,-2\n1,234\n");
    assert_true(i4_table_write("t.npy", &table, &error));
    assert_false(i4_table_write("t.xlsx", &table, &error));
    assert_string_equal(error.message, "cannot write t.xlsx: tables are saved as .csv, .tsv or "
                                       ".npy, and pictures as .png or .pgm");
}

static const char *refusal_of(const char *path)
{
    static struct i4_error error;
    struct i4_table table = {0};
    struct i4_diagnostics diagnostics = {0};
    assert_false(i4_table_read(path, NULL, &table, &diagnostics, &error));
    if (diagnostics.count)
        i4_error_prefix(&error, "%s", diagnostics.items[0].message);
    i4_diagnostics_free(&diagnostics);
    free(table.words);
    return error.message;
}

static void a_file_that_cannot_be_a_table_is_refused_at_once(void **state)
{
    const int file = open("huge.csv", O_WRONLY | O_CREAT, 0600);
    (void)state;
    assert_int_equal(ftruncate(file, I4_MAX_TABLE_BYTES), 0);
    assert_contains(refusal_of("huge.csv"), "line 1 holds a zero byte");
    assert_int_equal(ftruncate(file, I4_MAX_TABLE_BYTES + 1), 0);
    assert_contains(refusal_of("huge.csv"), "the limit for a data file is 1 GB");
    close(file);
    assert_contains(refusal_of("/dev/zero"), "line 1 holds a zero byte");
    assert_contains(refusal_of("absent.csv"), "cannot read absent.csv: No such file");
    assert_contains(refusal_of("."), "cannot read .: Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(npy_number_types_convert_exactly_or_not_at_all),
        cmocka_unit_test(npy_is_read_row_by_row_in_either_order),
        cmocka_unit_test(an_unusable_npy_is_refused_with_the_cause),
        cmocka_unit_test(what_is_saved_loads_to_the_same_bits),
        cmocka_unit_test(a_table_longer_than_a_piece_loads_whole),
        cmocka_unit_test(saved_text_is_plain_csv),
        cmocka_unit_test(a_file_that_cannot_be_a_table_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
