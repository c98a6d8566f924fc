/* Tables of text, in each dialect. */
#include <stdio.h>

#include "base/array.h"
#include "base/random.h"
#include "outcome.h"

/* An expectation that ends in "…" is the start of the outcome. */
struct sample {
    const char *text;
    const char *expected;
};

static void check(const struct sample *samples, size_t count, struct i4_table table)
{
    size_t wrong = 0;
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        const char *outcome = outcome_of(sample->text, strlen(sample->text), table);
        const char *dots = strstr(sample->expected, "…");
        if (strncmp(outcome, sample->expected,
                    dots ? (size_t)(dots - sample->expected) : SIZE_MAX) == 0)
            continue;
        print_error("%s\n  gives %s\n    not %s\n", sample->text, outcome, sample->expected);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

#define CHECK(samples, ...) check(samples, I4_COUNT(samples), (struct i4_table){__VA_ARGS__})
#define SIX "1.5 -2 3 4 5 6"

static void any_separator_gives_the_same_values(void **state)
{
    static const struct sample samples[] = {
        {"1.5,-2,3\n4,5,6\n", SIX},
        {"1.5;-2;3\r\n4;5;6", SIX},
        {"1.5\t-2\t3\t\n4\t5\t6\t\n", SIX},
        {"  1.5   -2 3\n    4    5 6 \n\n \n", SIX},
        {"1.5 -2\t3\n4 5\t6\n", SIX},
        {"1.5, -2 ,\t3,\n4, 5, 6,,\n,,,\n", SIX},
        {"\"1.5\",\"-2\",\" 3\"\n'4','5','6'\n", SIX},
        {"1.5 -2 3;\n4 5 6;\n", SIX},
        {"1.5,-2,3;\n4,5,6;\n", SIX},
        {"1.5 -2 3\n4\t5\t6\n", SIX},
        {"1\u00A0234\u00A0567\n", "1 234 567"},
        {"1.5\n-2\n3\n4\n5\n6\n", SIX},
        {"sep=|\n1.5|-2|3\n4|5|6\n", SIX},
        {"１．５，−2，3\n4、5、\u200B6\n", SIX},
        {"1.5\u00A0–2　3\n4 5 6\n", SIX},
        {".15e1 -2. +3\n0.4D+01 500e-2 6.000000000000000000e+00\n", SIX},
        {"01,02,10\n10,01,02\n", "1 2 10 10 1 2"},
        {"100,200,300\n400,500,600\n", "100 200 300 400 500 600"},
        {"9007199254740993 9007199254740993.001 4503599627370497.5\n",
         "9007199254740992 9007199254740994 4503599627370498"},
        {"nan,-Inf,+infinity,∞,-0,5e-324\n", "nan -inf inf inf -0 4.94065645841247e-324"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

static void a_decimal_comma_is_read_where_it_can_be_nothing_else(void **state)
{
    static const struct sample samples[] = {
        {"1,5;-2;3\n4;5;6\n", SIX " | 1: the comma in '1,5' is read as a decimal point"},
        {"1,5\t-2\t3\n4\t5\t6,0\n", SIX " | 1: the comma…"},
        {"1,5 -2,0 3,0\n4,0 5,0 6,0\n", SIX " | 1: the comma…"},
        {"\"1,5\",-2,3\n4,5,6\n", SIX " | 1: the comma…"},
        {"1,234;2\n0,125;3\n", "1.234 2 0.125 3 | 1: the comma…"},
        {"1,5\n7\n3,05\n", "1.5 7 3.05 | 1: the comma…"},
        {"sep=;\n1,5\n2,5\n", "1.5 2.5 | 2: the comma…"},
        {"1,2\n3,4\n", "1 2 3 4 | 1: commas were read as separators; if they are…"},
        {"x,y\n1,234\n5,678\n", "1 234 5 678 | 1: skipped this header row"},
        {"1, 234\n5, 678\n", "1 234 5 678"},
        {"1.125;2.000\n", "1.125 2"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

static void an_ambiguous_mark_is_refused(void **state)
{
    static const struct sample samples[] = {
        {"1,234\n",
         "refused | 1: this could be several values, or one with a thousands separator…"},
        {"17\n1,234.5\n12,000\n", "refused | 2: this could be several values…"},
        {"123,456,789\n1,234,567\n", "refused | 2: this could be several values…"},
        {"1 000\n2 000\n", "refused | 1: '000' looks like the end of the number before it…"},
        {"1\u00A0234\n", "refused | 1: '1\u00A0234' is not one number…"},
        {"5;6\n1,234;7\n", "refused | 2: '1,234' could have a thousands separator or a decimal…"},
        {"5,6,7\n8,\"1,234\",9\n", "refused | 2: '1,234' could have a thousands separator…"},
        {"987;1.234\n",
         "refused | 1: '1.234' could have a thousands separator or a decimal point…"},
        {"2.5;3\n1,234;7\n", "refused | 2: '1,234' and '2.5' on line 1 cannot both have…"},
        {"2.5,1,000,2\n", "refused | 1: '000' looks like the end of the number before…"},
        {"1;\"1,234.50\"\n", "refused | 1: '1,234.50' is not one number; save numbers without…"},
        {"1\t2 345\n", "refused | 1: '2 345' is not one number…"},
        {"1\u202F234\n5\u202F678\n", "refused | 1: '1\u202F234' is not one number…"},
        {"1,5, 2,5\n3,5, 4,5\n", "refused | 2: every other comma seems to be inside a number…"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

#define HEADER " | 1: skipped this header row"
#define LABELS " | 2: skipped the first column, which labels the rows"

static void what_is_skipped_is_noted(void **state)
{
    static const struct sample samples[] = {
        {"Matrix 1\n\n1.5 -2 3\n4 5 6\n",
         SIX " | 1: skipped this title | 2: skipped this empty line"},
        {"矩阵 A,,\n1.5,-2,3\n4,5,6\n", SIX " | 1: skipped this title"},
        {"8x8 matrix\nRows,2\nDate,2024-01-05\na,b,c\n1.5,-2,3\n4,5,6\n",
         SIX " | 1: skipped this title and 2 more lines | 4: skipped this header row"},
        {"# a\n% b\n// c\n; d\n1.5,-2,3 # first\n4,5,6 ; last\n",
         SIX " | 1: skipped this comment and 5 more"},
        {"```csv\n1.5,-2,3\n,,\n4,5,6\n```\n",
         SIX " | 1: skipped this comment and 1 more | 3: skipped this empty line"},
        {"col 0,\"col \"\"1\"\", m\",col 2\n1.5,-2,3\n4,5,6\n", SIX HEADER},
        {"x\n1.5\n2\n", "1.5 2" HEADER},
        {",0,1,2\n0,1.5,-2,3\n1,4,5,6\n", SIX HEADER LABELS},
        {"\t0\t1\t2\n0\t1.5\t-2\t3\n1\t4\t5\t6\n", SIX HEADER LABELS},
        {";a;b;c\n7;1.5;-2;3\n3;4;5;6\n", SIX HEADER LABELS},
        {",0\n0,15\n1,2\n", "15 2" HEADER LABELS},
        {"Unnamed: 0,a,b,c\n0,1.5,-2,3\n1,4,5,6\n", SIX HEADER LABELS},
        {"     0  1  2\n0  1.5 -2  3\n1  4  5  6\n", SIX HEADER LABELS},
        {"     a  b  c\n0  1.5 -2  3\n1  4  5  6\n", SIX HEADER LABELS},
        {"\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,5,6\n", SIX HEADER LABELS},
        {"\"a\" \"b\" \"c\"\n\"1\" 1.5 -2 3\n\"2\" 4 5 6\n", SIX HEADER LABELS},
        {"\"V1\" \"V2\"\n\"1\" 7 8\n", "7 8" HEADER LABELS},
        {"#,a,b,c\n1,1.5,-2,3\n2,4,5,6\n", SIX HEADER LABELS},
        {"a,b\n1,5,2,5\n", "1 5 2 5 | 1: skipped this title | 1: the rows have twice as many…"},
        {"V1 V2 V3\n1 1.5 -2 3\n2 4 5 6\n", SIX HEADER LABELS},
        {"name,a,b,c\ntop,1.5,-2,3\nlow,4,5,6\n", SIX HEADER LABELS},
        {"     [,1] [,2] [,3]\n[1,]  1.5 -2 3\n[2,]  4 5 6\n", SIX HEADER},
        {"Matrix A\n1 2 3\n2 3 4\n", "1 2 3 2 3 4 | 1: skipped this title"},
        {",,1.5,-2,3\n,,4,5,6\n", SIX " | 1: skipped the empty cells before each row"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

static void only_the_place_tells_a_numbered_header_from_data(void **state)
{
    static const struct sample fitting[] = {
        {"0,1,2\n1.5,-2,3\n4,5,6\n", SIX " | 1: skipped this row, which only counts up…"},
        {"0,1.5,-2\n1,3,4\n2,5,6\n", SIX " | 1: skipped the first column, which only counts up…"},
        {"0\n1.5\n-2\n3\n4\n5\n6\n", SIX " | 1: skipped this row…"},
        {"1,5\n2,5\n3,5\n4,5\n5,5\n6,5\n", "refused | 1: each line could be an index and a value…"},
        {"sep=,\n1,5\n2,5\n3,5\n4,5\n5,5\n6,5\n", "5 5 5 5 5 5 | 2: skipped the first column…"},
        {"0,1,2\n7,8,9\n", "0 1 2 7 8 9"},
        {"0,1,2\n3,4,5\n6,7,8\n", "0 1 2 3 4 5 6 7 8"},
    };
    static const struct sample roomy[] = {
        {"0,1,2\n1.5,-2,3\n4,5,6\n", "0 1 2 " SIX " | 1: this row only counts up, but is loaded…"},
    };
    (void)state;
    CHECK(fitting, .row_words = 6, .room = 6);
    CHECK(roomy, .row_words = 6, .room = 60);
}

static void a_damaged_row_is_refused_even_if_it_is_the_first(void **state)
{
    static const struct sample samples[] = {
        {"", "refused | 0: the file has no values…"},
        {"a,b\n", "refused | 1: no row of numbers was found…"},
        {",2,3\n4,5,6\n", "refused | 1: this cell is empty; write 0 or nan…"},
        {",1,2\n3,4,5\n6,7,8\n", "refused | 1: this cell is empty…"},
        {",1,2,3\n", "refused | 1: this cell is empty…"},
        {"1,2,3\n4,5,\n", "refused | 2: this cell is empty…"},
        {"1\t\t3\n4\t5\t6\n", "refused | 1: this cell is empty…"},
        {"1\n\"\"\n3\n", "refused | 2: this cell is empty…"},
        {"a,b,c\n1,2,\n4,5,\n", "refused | 2: this cell is empty…"},
        {"a,b,c\n,2,3\n,5,6\n", "refused | 2: this cell is empty…"},
        {"1,2,3\n4,5\n", "refused | 2: this row has 2 values, but the others have 3…"},
        {"1 2\n3 4 5\n6 7 8\n", "refused | 1: this row has 2 values, but the others have 3…"},
        {"1,2,3\n4,5,6,7\n", "refused | 2: this row has 4 values…"},
        {"1,2\n3\n5,6\n", "refused | 2: this row has 1 value,…"},
        {"about 1,2,3\n4,5,6\n", "refused | 1: 'about 1' is not a number; remove any word…"},
        {"a,b,c\nx,2,3\n", "refused | 2: 'x' is not a number…"},
        {"x,y,3\n4,5,6\n", "refused | 1: 'x' is not a number…"},
        {"1,2,3\ntotal,2,3\n", "refused | 2: 'total' is not a number…"},
        {"1,2,3\n4,5,6\nthe end\n", "refused | 3: 'the end' is not a number…"},
        {"#DIV/0!,2,3\n4,5,6\n", "refused | 1: '#DIV/0!' is not a number; write 0, 1 or nan…"},
        {"1 2 #N/A\n4 5 #N/A\n", "refused | 1: '#N/A' is not a number…"},
        {"####,2,3\n4,5,6\n", "refused | 1: '####' is not a number…"},
        {"NA\n2\n3\n", "refused | 1: 'NA' is not a number…"},
        {"1O\n2\n3\n", "refused | 1: '1O' is not a number…"},
        {"$1,$2,$3\n4,5,6\n", "refused | 1: '$1' is not a number…"},
        {"5 %;6 %\n", "refused | 1: '5 %' is a percentage…"},
        {"1,(2),3\n", "refused | 1: '(2)' is not a number; a negative one has a minus sign…"},
        {"1,\"2,3\n", "refused | 1: '\"2' is not a number…"},
        {"1,2,3\n4;5;6\n7,8,9\n", "refused | 2: '4;5;6' is not one number…"},
        {"1 1e999\n", "refused | 1: '1e999' is out of range…"},
        {"1 1e-999\n", "refused | 1: '1e-999' is out of range…"},
        {"0x10\n", "refused | 1: '0x10' is a pattern of bits…"},
        {"A =\n 1.0e+03 *\n 1.5 2.5\n", "refused | 2: '*' marks a factor that was taken out…"},
        {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n",
         "refused | 1: this is a Matrix Market file…"},
        {"PK\3\4", "refused | 0: this is a ZIP archive, such as an .xlsx…"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

static void a_single_column_is_read_with_care(void **state)
{
    static const struct sample samples[] = {
        {"1.5,\n-2,\n3, \n", "1.5 -2 3"},
        {"\"1,5\"\n\"2,5\"\n", "1.5 2.5 | 1: the comma in '1,5' is read as a decimal point"},
        {"x\nabout 1.5\n-2\n3\n", "-2 3 | 1: skipped this title | 2: skipped this header row | 2: "
                                  "this line is skipped, but holds a number…"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

static void brackets_hold_an_array(void **state)
{
    static const struct sample samples[] = {
        {"[1.5 -2 3; 4 5 6]", SIX},
        {"A = [\n1.5, -2, 3 % top\n4, 5, 6\n];\n", SIX " | 2: skipped this comment"},
        {"[1.5 -2 ...\n 3; 4 5 6]", SIX},
        {"[[ 1.5 -2.\n   3. ]\n [ 4.   5.\n   6. ]]\n", SIX},
        {"[1.5 -2 3 4\n 5 6]\n", SIX},
        {"[1.5,\n-2, 3, 4,\n5, 6,]\n", SIX},
        {"array([[1.5, -2, 3],\n       [4, 5, 6]], dtype=float32)\n", SIX},
        {"double a[2][3] = {{1.5,-2,3},{4,5,6}};", SIX},
        {"Rows\n[1.5, -2, 3]\n[\"4\", 5, 6]\n", SIX " | 1: skipped this title"},
        {"[m],[s],[g]\n1.5,-2,3\n4,5,6\n", SIX HEADER},
        {"[1 2 3;\n4 5;\n6 7 8]",
         "refused | 2: this row is not as long as the first, which has 3…"},
        {"[1 2 3\n4 5\n6 7 8]", "refused | 2: this row is not as long…"},
        {"[[1, 2], [3]]", "refused | 1: this row is not as long…"},
        {"[1, , 3]", "refused | 1: this cell is empty…"},
        {"[1,5 2,5]", "refused | 1: both commas and spaces separate the values…"},
        {"[0 1 2 ... 7 8 9]", "refused | 1: '...' stands for values that were left out…"},
        {"[0 1 2 ...\n 7 8 9]", "refused | 1: '...' stands for values…"},
        {"[1 2; 3 4]'", "refused | 1: this comes after the array's last bracket…"},
        {"A = [1 2]\nB = [3 4]\n", "refused | 2: this comes after…"},
        {"A = 2 * [1 2]", "refused…"},
        {"[[1 2]\n[3 4]\n", "refused | 1: a bracket of this array is never closed…"},
        {"[]", "refused | 1: the array has no values"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

static void integers_keep_all_their_bits(void **state)
{
    static const struct sample signed_words[] = {
        {"9223372036854775807 -9223372036854775808", "9223372036854775807 -9223372036854775808"},
        {"9.007199254740993000e+15 3.0 1e3 0e999", "9007199254740993 3 1000 0"},
        {"1.000000000000000000000000 0xFFFFFFFFFFFFFFFF -0x10 0b101", "1 -1 -16 5"},
        {"9223372036854775808", "refused | 1: '9223372036854775808' is out of range…"},
        {"-9223372036854775809", "refused | 1: '-9223372036854775809' is out of range…"},
        {"1e20", "refused | 1: '1e20' is out of range…"},
        {"2.5", "refused | 1: '2.5' is not a whole number…"},
        {"1.00000000000000000000001", "refused | 1: '1.00000000000000000000001' is not a whole…"},
        {"nan", "refused | 1: 'nan' is not a whole number…"},
        {"1;1,234", "refused | 1: '1,234' could have a thousands separator…"},
        {"1;1,000", "refused | 1: '1,000' could have a thousands separator…"},
    };
    static const struct sample patterns[] = {
        {"18446744073709551615 -2 0xaB",
         "0xffffffffffffffff 0xfffffffffffffffe 0x00000000000000ab"},
        {"18446744073709551616", "refused | 1: '18446744073709551616' is out of range…"},
        {"0x10000000000000000", "refused | 1: '0x10000000000000000' does not fit in a word…"},
        {"1 0010", "refused | 1: '0010' could be decimal or hexadecimal…"},
        {"1 ff", "refused | 1: 'ff' is not a decimal number; write 0x…"},
    };
    (void)state;
    CHECK(signed_words, .type = I4_TYPE_INT);
    CHECK(patterns, .type = I4_TYPE_HEX);
}

static void floats_round_as_strtod_does(void **state)
{
    struct i4_random random = {1};
    (void)state;
    for (int i = 0; i < 20000; i++) {
        char text[64];
        struct i4_numeral numeral;
        const double value = i % 2 ? i4_random_unit(&random) * 1e4
                                   : i4_word_float(i4_random_next(&random) % (0x7FEULL << 52));
        snprintf(text, sizeof text, "%.*g", 1 + i % 25, value);
        assert_null(i4_numeral_read(text, strlen(text), I4_TYPE_FLOAT, &numeral));
        assert_int_equal(numeral.word, i4_float_word(strtod(text, NULL)));
    }
}

static const char *outcome_of_repeats(const char *piece, size_t count, const char *end,
                                      struct i4_table table)
{
    struct i4_text text = {0};
    for (size_t i = 0; i < count; i++)
        i4_text_add(&text, piece);
    i4_text_add(&text, end);
    const char *outcome = outcome_of(text.bytes, text.length, table);
    i4_text_free(&text);
    return outcome;
}

static void a_fault_far_down_has_its_line(void **state)
{
    const struct i4_table any = {0};
    (void)state;
    assert_contains(outcome_of_repeats("1,2,3\r\n", 30000, "4,x,6", any), "refused | 30001: 'x'");
    assert_contains(outcome_of_repeats(",2,3\n", 1000, "4,5,6", any),
                    "refused | 1001: the rows above have nothing in this column");
    assert_string_equal(outcome_of_repeats("0", 1099, "7", any), "7");
    assert_contains(outcome_of_repeats("0", 1100, "7", any), "the limit for a number is 1100");
}

static void memory_follows_the_place(void **state)
{
    enum { VALUES = 1048580, LINES = 2 * VALUES, LINE_BYTES = (1 << 20) + 4 * 32 };
    const struct i4_table small = {.type = I4_TYPE_INT, .row_words = 4, .room = 4};
    (void)state;
    assert_int_equal(strlen(outcome_of_repeats("1 1 1 1\n", VALUES / 4, "", small)),
                     2 * VALUES - 1);
    assert_string_equal(outcome_of_repeats("1 1 1 1\n", VALUES / 4, "1", small),
                        "refused | 0: there are more than 1048580 values, but the place has room "
                        "for 4; " I4_ANY_SIZE_HINT);
    assert_string_equal(outcome_of_repeats("\n", LINES - 1, "1\n", small), "1");
    assert_string_equal(outcome_of_repeats("\n", LINES, "1", small),
                        "refused | 0: there are more than 2097160 lines, but the place has room "
                        "for only 4 values");
    assert_string_equal(outcome_of_repeats(" ", LINE_BYTES - 1, "1\n", small), "1");
    assert_string_equal(outcome_of_repeats(" ", LINE_BYTES, "1\n", small),
                        "refused | 1: this line is over 1 MB long, but the place has room for only "
                        "4 values");
}

#define OCTAVE "# Created by Octave 7.3.0\n# name: A\n# type: "

static void only_plain_matrices_of_octave_are_read(void **state)
{
    static const struct sample samples[] = {
        {OCTAVE "matrix\n# rows: 2\n# columns: 2\n 1 2\n 3 4\n\n\n", "1 2 3 4 | 1: skipped…"},
        {OCTAVE "scalar\n5\n", "5 | 1: skipped…"},
        {OCTAVE "diagonal matrix\n# rows: 2\n# columns: 2\n1\n1\n",
         "refused | 3: Octave saved a variable of type diagonal matrix…"},
        {OCTAVE "double_range\n# base, limit, increment\n1 64 1\n", "refused | 3: Octave…"},
        {OCTAVE "sparse matrix\n# nnz: 1\n# rows: 2\n# columns: 2\n1 1 5\n",
         "refused | 3: Octave…"},
        {OCTAVE "permutation matrix\n# size: 2\n# orient: c\n2\n1\n", "refused | 3: Octave…"},
        {OCTAVE "int32 matrix\n# ndims: 2\n 1 2\n 3\n 4\n",
         "refused | 4: Octave saved an array column…"},
        {OCTAVE "scalar\n5\n\n\n# name: B\n# type: scalar\n6\n",
         "refused | 8: Octave saved a second…"},
        {"# name: r\n# type: range\n1 64 1\n", "refused | 2: Octave…"},
        {"# name: station 4\n# type: wind speed\n1 2\n", "1 2 | 1: skipped…"},
    };
    (void)state;
    CHECK(samples, .type = I4_TYPE_FLOAT);
}

static void totals_are_loaded_with_a_warning(void **state)
{
    static const char *const tables[][2] = {
        {"a,1,2\nb,3,4\nTotal,4,6\n", "3: the row 'Total' is loaded as data"},
        {"a;1\nb;3\nSUM:;4\nmean;2\n", "3: the row 'SUM:' is loaded as data"},
        {"x,y,total\n1,2,3\n", "1: the column 'total' is loaded as data"},
    };
    const struct i4_table place = {.row_words = 1, .room = 9};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(tables); i++)
        assert_contains(outcome_of(tables[i][0], strlen(tables[i][0]), place), tables[i][1]);
    const char *inner = "a,1\nsum,2\nb,3\n";
    assert_null(strstr(outcome_of(inner, strlen(inner), place), "as data"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_separator_gives_the_same_values),
        cmocka_unit_test(a_decimal_comma_is_read_where_it_can_be_nothing_else),
        cmocka_unit_test(an_ambiguous_mark_is_refused),
        cmocka_unit_test(what_is_skipped_is_noted),
        cmocka_unit_test(only_the_place_tells_a_numbered_header_from_data),
        cmocka_unit_test(a_damaged_row_is_refused_even_if_it_is_the_first),
        cmocka_unit_test(a_single_column_is_read_with_care),
        cmocka_unit_test(brackets_hold_an_array),
        cmocka_unit_test(only_plain_matrices_of_octave_are_read),
        cmocka_unit_test(totals_are_loaded_with_a_warning),
        cmocka_unit_test(integers_keep_all_their_bits),
        cmocka_unit_test(floats_round_as_strtod_does),
        cmocka_unit_test(a_fault_far_down_has_its_line),
        cmocka_unit_test(memory_follows_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
