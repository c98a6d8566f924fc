/* PNG and PGM files, in and out. */
#include <math.h>
#include <png.h>

#include "base/array.h"
#include "base/file.h"
#include "data/picture.h"
#include "outcome.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct i4_table any = {.type = I4_TYPE_FLOAT};

struct png_sample {
    uint32_t width;
    uint32_t height;
    int depth;
    int colours;
    int interlace;
    const char *rows;
};

static void append(png_structp png, png_bytep bytes, size_t count)
{
    i4_text_append(png_get_io_ptr(png), bytes, count);
}

/* Without rows, the file ends after the start of its pixels. */
static struct i4_text make_png(struct png_sample sample)
{
    static const png_color palette[] = {{255, 0, 0}, {9, 9, 9}};
    struct i4_text file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, NULL);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, sample.width, sample.height, sample.depth, sample.colours,
                 sample.interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    if (sample.colours == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 2);
    png_write_info(png, info);
    for (int passes = png_set_interlace_handling(png); sample.rows && passes > 0; passes--)
        for (size_t y = 0; y < sample.height; y++)
            png_write_row(png, (png_const_bytep)sample.rows + y * png_get_rowbytes(png, info));
    if (sample.rows)
        png_write_end(png, NULL);
    else
        i4_text_append(&file, BYTES("\0\0\0\1IDAT"));
    png_destroy_write_struct(&png, &info);
    return file;
}

static const char *outcome_of_png(struct png_sample sample)
{
    struct i4_text file = make_png(sample);
    const char *outcome = outcome_of(file.bytes, file.length, any);
    i4_text_free(&file);
    return outcome;
}

static void every_kind_of_png_gives_its_grey_levels(void **state)
{
    static const struct {
        struct png_sample png;
        const char *start;
    } samples[] = {
        {{2, 2, 8, PNG_COLOR_TYPE_GRAY, 0, "\0\1\x80\xFF"}, "0 1 128 255"},
        {{3, 3, 8, PNG_COLOR_TYPE_GRAY, 1, "\1\2\3\4\5\6\7\10\11"}, "1 2 3 4 5 6 7 8 9"},
        {{2, 1, 16, PNG_COLOR_TYPE_GRAY, 0, "\1\2\xFF\xFF"}, "258 65535"},
        {{2, 1, 1, PNG_COLOR_TYPE_GRAY, 0, "\x80"}, "255 0"},
        {{3, 1, 8, PNG_COLOR_TYPE_RGB, 0, "\xFF\0\0\0\xFF\0\0\0\xFF"}, "76 150 29 | 0: the colour"},
        {{2, 1, 8, PNG_COLOR_TYPE_PALETTE, 0, "\1\0"}, "9 76 | 0: the colour"},
        {{2, 1, 8, PNG_COLOR_TYPE_GA, 0, "\0\0\7\xFF"}, "255 7 | 0: the transparent"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++) {
        const char *outcome = outcome_of_png(samples[i].png);
        const size_t length = strchr(samples[i].start, '|') ? strlen(samples[i].start) : SIZE_MAX;
        if (strncmp(outcome, samples[i].start, length) != 0)
            fail_msg("%s is not %s", outcome, samples[i].start);
    }
    assert_string_equal(
        outcome_of_png((struct png_sample){1, 1, 8, PNG_COLOR_TYPE_RGBA, 0, "\5\5\5\xFF"}), "5");
}

static void a_png_that_is_cut_or_changed_anywhere_is_refused(void **state)
{
    struct i4_text file =
        make_png((struct png_sample){2, 2, 8, PNG_COLOR_TYPE_GRAY, 0, "\1\2\3\4"});
    (void)state;
    for (size_t at = 4; at < file.length; at++) {
        assert_contains(outcome_of(file.bytes, at, any), "this PNG file is damaged");
        file.bytes[at] ^= 1;
        const char *outcome = outcome_of(file.bytes, file.length, any);
        assert_true(!strncmp(outcome, "refused", 7) || !strcmp(outcome, "1 2 3 4"));
        file.bytes[at] ^= 1;
    }
    i4_text_free(&file);
}

static void sizes_are_checked_before_any_pixel_is_read(void **state)
{
    (void)state;
    assert_contains(outcome_of_png((struct png_sample){8192, 8192, .depth = 8}), "cut short");
    assert_contains(outcome_of_png((struct png_sample){8192, 8193, .depth = 8}),
                    "too large, at 8192 x 8193");
    assert_contains(outcome_of(BYTES("P5\n1048576 1\n255\n"), any), "cut short");
    assert_contains(outcome_of(BYTES("P5\n1048577 1\n255\n"), any), "too large");
    assert_contains(
        outcome_of(BYTES("P5\n2000 2000\n255\n"), (struct i4_table){.row_words = 4, .room = 4}),
        "4000000 pixels, but the place has room for 4");
}

static void pgm_is_read_in_both_forms(void **state)
{
    (void)state;
    assert_string_equal(outcome_of(BYTES("P5\n# made by hand\n2 1\n255\n\n\0"), any), "10 0");
    assert_string_equal(outcome_of(BYTES("P5\n1 1\n65535\n\1\2"), any), "258");
    assert_string_equal(outcome_of(BYTES("P2\r\n2 2\r\n255\r\n1 2\r\n3 4\r\n\r\n"), any),
                        "1 2 3 4");
    assert_string_equal(outcome_of(BYTES("P2\n2 1\n15\n1 15"), any),
                        "17 255 | 0: the levels 0 to 15 are scaled to 0 to 255");
    assert_contains(outcome_of(BYTES("P6\n1 1\n255\n\xFF\0\0"), any), "76 | 0: the colour");
    assert_contains(outcome_of(BYTES("P2\n2 1\n255\n1"), any), "cut short, after 1 pixel;");
    assert_contains(outcome_of(BYTES("P2\n1 1\n255\n256"), any), "above the header's maximum");
    assert_contains(outcome_of(BYTES("P2\n1 1\n255\n1.5"), any), "not a whole one");
    assert_contains(outcome_of(BYTES("P5\r\n2 1\r\n255\r\nAB"), any), "more follows the picture");
    assert_contains(outcome_of(BYTES("P2\n0 1\n255\n"), any), "no pixels");
    assert_string_equal(outcome_of(BYTES("P2\n1\n1\n9\n5\n"), any),
                        "1 1 9 5 | 1: skipped this header row");
    assert_contains(outcome_of(BYTES("\xFF\xD8\xFF\xE0\0\x10JFIF"), any),
                    "a JPEG picture; save it as PNG");
}

static uint64_t float_at(const void *values, size_t index)
{
    return i4_float_word(((const double *)values)[index]);
}

static void check_saved(struct i4_table_source source, const char *levels, const char *note)
{
    static const char *const paths[] = {"t.png", "t.PGM"};
    source.word = float_at;
    source.count = 4;
    source.columns = 2;
    for (size_t i = 0; i < I4_COUNT(paths); i++) {
        struct i4_diagnostics notes = {0};
        struct i4_text file = {0};
        struct i4_error error;
        source.diagnostics = &notes;
        assert_true(i4_table_write_from(paths[i], &source, &error));
        assert_true(i4_file_read(paths[i], 1000, "it", &file, &error));
        assert_int_equal(i4_png_is(&file), i == 0);
        assert_string_equal(outcome_of(file.bytes, file.length, any), levels);
        assert_string_equal(notes.count ? notes.items->message : "", note);
        i4_diagnostics_free(&notes);
        i4_text_free(&file);
    }
}

static void saved_values_are_rounded_and_clamped_or_stretched(void **state)
{
    const double plain[] = {-0.4, 1.5, 100.4, 255.4};
    const double wide[] = {-100, 0, 300, NAN};
    const double extreme[] = {-1e308, 0, 1e308, 1e308};
    (void)state;
    check_saved((struct i4_table_source){.context = plain}, "0 2 100 255", "");
    check_saved((struct i4_table_source){.context = wide}, "0 0 255 0",
                "3 values outside 0 to 255 were clamped; --stretch scales all the values to fit");
    check_saved((struct i4_table_source){.context = wide, .stretch = true}, "0 64 255 0",
                "1 value outside 0 to 255 was clamped");
    check_saved((struct i4_table_source){.context = extreme, .stretch = true, .white = 65535},
                "0 32768 65535 65535", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_gives_its_grey_levels),
        cmocka_unit_test(a_png_that_is_cut_or_changed_anywhere_is_refused),
        cmocka_unit_test(sizes_are_checked_before_any_pixel_is_read),
        cmocka_unit_test(pgm_is_read_in_both_forms),
        cmocka_unit_test(saved_values_are_rounded_and_clamped_or_stretched),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
