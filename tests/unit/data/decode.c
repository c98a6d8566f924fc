/* The decoder of text files. */
#include "base/decode.h"

#include "base/array.h"
#include "support/test.h"

struct sample {
    const char *bytes;
    size_t length;
    const char *expected; /* the text, or a part of the message */
    const char *encoding;
};

#define BYTES(literal) literal, sizeof(literal) - 1

static void check(const struct sample *samples, size_t count, bool decodes)
{
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        struct i4_text text = {0};
        struct i4_error error = {0};
        i4_text_append(&text, sample->bytes, sample->length);
        const bool good = i4_text_decode(&text, sample->encoding, &error);
        if (decodes)
            assert_string_equal(good ? i4_text_string(&text) : error.message, sample->expected);
        else
            assert_contains(good ? "(decoded)" : error.message, sample->expected);
        i4_text_free(&text);
    }
}

static void every_line_ends_in_one_newline(void **state)
{
    static const struct sample samples[] = {
        {BYTES(""), "\n", NULL},
        {BYTES("a\r\nb\rc\n\r\nd"), "a\nb\nc\n\nd\n", NULL},
        {BYTES("a\r"), "a\n", NULL},
        {BYTES("; x\vy\n"), "; x\ny\n", NULL},
        {BYTES("−1\u2028…\u2029z"), "−1\n…\nz\n", NULL},
        {BYTES("a\r\n\x1A"), "a\n", NULL},
        {BYTES("a\x1A\x1A\r\n"), "a\n", NULL},
        {BYTES("a\x1Az\n"), "a\x1Az\n", NULL},
        {BYTES("\xFF\xFEz\0\x1A"), "z\n", NULL},
    };
    (void)state;
    check(samples, I4_COUNT(samples), true);
}

static void encodings_are_told_by_content(void **state)
{
    static const struct sample samples[] = {
        {BYTES("\xEF\xBB\xBFLDA 矩阵"), "LDA 矩阵\n", NULL},
        {BYTES("\xFF\xFEL\0\xE9\x77\r\0\n\0"), "L矩\n", NULL},
        {BYTES("\xFE\xFF\0L\x77\xE9"), "L矩\n", NULL},
        {BYTES("L\0S\0\xE9\x77"), "LS矩\n", NULL},
        {BYTES("\0L\0S"), "LS\n", NULL},
        {BYTES("\xFF\xFE\0\0L\0\0\0"), "L\n", NULL},
        {BYTES("\0\0\xFE\xFF\0\0\0L"), "L\n", NULL},
        {BYTES("LDA\xA1\xA1X\xA3\xBB\xBE\xD8\xD5\xF3"), "LDA　X；矩阵\n", NULL},
        {BYTES("; \x96\x7C\xD5\x5C"), "; 東誠\n", NULL},
        {BYTES("; \x95\x32\x82\x36"), "; 𠀀\n", NULL},
        {BYTES("\x84\x31\x95\x33L"), "L\n", NULL},
        {BYTES("; caf\xE9"), "; café\n", NULL},
        {BYTES("; Gr\xF6\xDF"
               "e"),
         "; Größe\n", NULL},
        {BYTES("LDA\xA0\xA0\xA0X"), "LDA\u00A0\u00A0\u00A0X\n", NULL},
        {BYTES("\x96"
               "5\x96"
               "3"),
         "–5–3\n", NULL},
        {BYTES("5\x80"), "5€\n", NULL},
    };
    (void)state;
    check(samples, I4_COUNT(samples), true);
}

static void a_named_encoding_holds_unless_the_bytes_rule_it_out(void **state)
{
    static const struct sample samples[] = {
        {BYTES("\xAF\x78\xB0\x7D"), "矩陣\n", "BIG5"}, {BYTES("1,2\n"), "1,2\n", "utf-16le"},
        {BYTES("STA X"), "STA X\n", "CP1258"},         {BYTES("é"), "Ã©\n", "latin1"},
        {BYTES("\xEF\xBB\xBFé"), "é\n", "GBK"},
    };
    (void)state;
    check(samples, I4_COUNT(samples), true);
}

static void what_is_not_text_is_named(void **state)
{
    static const struct sample samples[] = {
        {BYTES("PK\3\4\0\0"), "such as an .xlsx", NULL},
        {BYTES("\xD0\xCF\x11\xE0"), "an .xls or .doc file", NULL},
        {BYTES("{\\rtf1 LDA}"), "rich text", NULL},
        {BYTES("%PDF-1.7"), "a PDF document", NULL},
        {BYTES("\x1F\x8B\x08"), "gzip", NULL},
        {BYTES("MATLAB 5.0 MAT-file"), "writematrix", NULL},
        {BYTES("\x93NUMPY"), "only --load reads", NULL},
        {BYTES("one line\nand a second\0 one"), "line 2 holds a zero byte", NULL},
        {BYTES("\xEF\xBB\xBFx\n\ny\xE9"), "line 3 is not valid UTF-8", NULL},
        {BYTES("x\n\x81 "), "line 2 is not valid WINDOWS-1252", NULL},
        {BYTES("\xFF\xFEx\0y"), "line 1 is not valid UTF-16LE", NULL},
        {BYTES("x"), "unknown encoding 'klingon'", "klingon"},
    };
    (void)state;
    check(samples, I4_COUNT(samples), false);
}

static void a_cut_may_fall_anywhere(void **state)
{
    static const struct sample samples[] = {
        {BYTES("; one\r\n矩阵\r\nz"), "; one\n矩阵\nz\n", NULL},
        {BYTES("; one\r\n\xBE\xD8\xD5\xF3\xBE\xD8\r\nz"), "; one\n矩阵矩\nz\n", NULL},
        {BYTES("\xFF\xFEx\0\r\0\n\0\x40\xD8\x00\xDC"), "x\n𠀀\n", NULL},
    };
    (void)state;
    for (const struct sample *sample = samples; sample < samples + I4_COUNT(samples); sample++) {
        for (size_t cut = 4; cut <= sample->length; cut++) {
            struct i4_decoder decoder = {0};
            struct i4_text bytes = {0};
            struct i4_text out = {0};
            struct i4_error error;
            i4_text_append(&bytes, sample->bytes, cut);
            assert_true(i4_decoder_feed(&decoder, &bytes, false, &out, &error));
            i4_text_append(&bytes, sample->bytes + cut, sample->length - cut);
            assert_true(i4_decoder_feed(&decoder, &bytes, true, &out, &error));
            assert_string_equal(out.bytes, sample->expected);
            i4_decoder_free(&decoder);
            i4_text_free(&bytes);
            i4_text_free(&out);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_ends_in_one_newline),
        cmocka_unit_test(encodings_are_told_by_content),
        cmocka_unit_test(a_named_encoding_holds_unless_the_bytes_rule_it_out),
        cmocka_unit_test(what_is_not_text_is_named),
        cmocka_unit_test(a_cut_may_fall_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
