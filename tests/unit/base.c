/* Numbers, text, diagnostics and files. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/file.h"
#include "base/random.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "support/test.h"

static void floats_read_back_to_the_same_bits(void **state)
{
    (void)state;
    struct i4_random random = {1};
    char text[I4_NUMBER_SIZE];
    assert_string_equal(i4_float_format(0.1, text), "0.1");
    assert_string_equal(i4_float_format(0.1 + 0.2, text), "0.30000000000000004");
    for (int i = 0; i < 2000; i++) {
        const uint64_t word = i4_random_next(&random) & ~(1ULL << 52);
        assert_int_equal(i4_float_word(strtod(i4_word_format(word, I4_TYPE_FLOAT, text), NULL)),
                         word);
    }
}

static void check_as_the_c_library(double value)
{
    char expected[I4_NUMBER_SIZE];
    char text[I4_NUMBER_SIZE];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(expected, sizeof expected, "%.*g", digits, value);
        if (strtod(expected, NULL) == value)
            break;
    }
    assert_string_equal(i4_float_format(value, text), expected);
}

static void decimal_conversions_agree_with_the_c_library(void **state)
{
    struct i4_random random = {3};
    (void)state;
    for (int power = -20; power < 55; power++)
        for (uint64_t offset = 0; offset < 5; offset++) {
            check_as_the_c_library(i4_word_float(i4_float_word(ldexp(1, power)) + offset - 2));
            check_as_the_c_library(i4_word_float(i4_float_word(pow(10, power)) + offset - 2));
        }
    for (int i = 0; i < 20000; i++) {
        const uint64_t digits = (i4_random_next(&random) >> i % 64) | 1;
        const int exponent = -(int)i4_random_below(&random, 28);
        char text[2 * I4_NUMBER_SIZE];
        double value = 0;
        snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, exponent);
        assert_true(i4_float_from_decimal(digits, exponent, &value));
        assert_true(value == strtod(text, NULL));
        check_as_the_c_library(i % 2 ? value : -value);
        check_as_the_c_library(ldexp((double)(digits >> 11), exponent));
    }
}

static void counts_and_sizes_are_read_whole_or_refused(void **state)
{
    (void)state;
    static const char *const wrong[] = {"",   "x",  "1.5",  "12 ",  " 1",  "0x",
                                        "1k", "-1", "2001", "1e30", "inf", "99999999999999999999"};
    struct i4_error error;
    uint64_t value = 0;
    assert_true(i4_count_parse("1e3", 0, 2000, &value, &error) && value == 1000);
    assert_true(i4_count_parse("0b101", 0, 2000, &value, &error) && value == 5);
    assert_true(i4_count_parse("010", 0, 2000, &value, &error) && value == 10);
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(i4_count_parse(wrong[i], 0, 2000, &value, &error));
    assert_true(i4_size_parse("1.5 KiB", &value, &error) && value == 1536);
    assert_true(i4_size_parse("2g", &value, &error) && value == 1ULL << 31);
    assert_false(i4_size_parse("2 apples", &value, &error));
    assert_false(i4_size_parse("-1", &value, &error));
}

static void generator_and_checksum_have_their_published_values(void **state)
{
    (void)state;
    struct i4_random random = {0};
    assert_int_equal(i4_random_next(&random), 0xE220A8397B1DCDAFU);
    assert_int_equal(i4_crc32("123456789", 9), 0xCBF43926U);
}

static void swapped_letters_are_the_nearest_slip(void **state)
{
    (void)state;
    struct i4_suggestion suggestion = {.typed = "adnr"};
    i4_suggestion_consider(&suggestion, "HALT");
    assert_null(suggestion.best);
    i4_suggestion_consider(&suggestion, "ADDR");
    i4_suggestion_consider(&suggestion, "ADRN");
    assert_string_equal(suggestion.best, "ADRN");
}

static void users_text_cannot_drive_a_terminal(void **state)
{
    (void)state;
    static const char raw[] = "a\033[2J\xC2\x9B\xFF\t和\n";
    struct i4_text text = {0};
    i4_text_add_printable(&text, raw, sizeof raw - 1);
    assert_string_equal(text.bytes, "a\uFFFD[2J\uFFFD\uFFFD\t和\n");
    i4_text_free(&text);
}

static void long_messages_are_cut_between_characters(void **state)
{
    (void)state;
    struct i4_text text = {0};
    struct i4_error error;
    struct i4_diagnostics list = {0};
    for (int i = 0; i < 500; i++)
        i4_text_add(&text, "和");
    i4_fail(&error, "%s", text.bytes);
    i4_error_prefix(&error, "%s", text.bytes);
    assert_true(i4_utf8_is_valid(error.message, strlen(error.message)));
    i4_diagnostics_add(&list, I4_SEVERITY_NOTE, (struct i4_location){"f", 1, 250, 1, text.bytes},
                       "%s", text.bytes);
    assert_int_equal(strlen(list.items->message), 999 + 3);
    assert_int_equal(strlen(list.items->excerpt), 3 + 200 * 3 + 3);
    assert_int_equal(strcspn(list.items->caret, "^"), 3 + 100 * 2);
    i4_diagnostics_free(&list);
    i4_text_free(&text);
}

static void replaced_file_keeps_its_link_and_permissions(void **state)
{
    (void)state;
    struct i4_text text = {0};
    struct i4_error error;
    struct stat status;
    test_write("old", "old");
    require(chmod("old", 0640) == 0 && symlink("old", "link") == 0);
    i4_text_add(&text, "new");
    assert_true(i4_file_write("link", &text, &error));
    assert_string_equal(test_read("old"), "new");
    assert_true(stat("old", &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_false(i4_file_write("absent/file", &text, &error));
    assert_string_equal(error.message, "cannot write absent/file: No such file or directory");
    text.failed = true;
    assert_false(i4_file_write("old", &text, &error));
    i4_text_free(&text);
}

static void endless_stream_is_refused_at_its_limit(void **state)
{
    (void)state;
    struct i4_text text = {0};
    struct i4_error error;
    assert_false(i4_file_read("/dev/zero", 1 << 20, "a source", &text, &error));
    assert_string_equal(error.message, "/dev/zero is too large: the limit for a source is 1 MB");
    i4_text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_read_back_to_the_same_bits),
        cmocka_unit_test(decimal_conversions_agree_with_the_c_library),
        cmocka_unit_test(counts_and_sizes_are_read_whole_or_refused),
        cmocka_unit_test(generator_and_checksum_have_their_published_values),
        cmocka_unit_test(swapped_letters_are_the_nearest_slip),
        cmocka_unit_test(users_text_cannot_drive_a_terminal),
        cmocka_unit_test(long_messages_are_cut_between_characters),
        cmocka_unit_test(replaced_file_keeps_its_link_and_permissions),
        cmocka_unit_test(endless_stream_is_refused_at_its_limit),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
