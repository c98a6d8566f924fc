/* Images and their disassembly. */
#include "isa/image.h"

#include <glob.h>

#include "base/bytes.h"
#include "base/checksum.h"
#include "base/file.h"
#include "isa/disassemble.h"
#include "support/test.h"

static struct i4_text stored_image(void)
{
    struct i4_text image = {0};
    struct i4_error error;
    require(i4_file_read(test_source_path("tests/images/version1.img"), 1 << 20, "an image", &image,
                         &error));
    return image;
}

static struct test_program open_image(struct i4_text *image, const char *options)
{
    struct test_program test = test_assemble("", options);
    i4_program_free(test.program);
    test.program =
        i4_setup_program_from(&test.setup, "x.img", image, &test.diagnostics, &test.error);
    return test;
}

static void version_1_loads_for_ever(void **state)
{
    (void)state;
    struct i4_text image = stored_image();
    struct test_program test = open_image(&image, "");
    require(test.program);
    test.machine = i4_setup_machine(&test.setup, test.program, &test.diagnostics, &test.error);
    require(test.machine);
    assert_int_equal(i4_machine_run(test.machine, 1000), I4_STOP_HALT);
    assert_string_equal(test_dump(&test, "A"), "1.5 -2 1e+300 -0 5 0 0 0");
    assert_string_equal(test_dump(&test, "结果"), "-4 9 16 14 -1 2 5 8");
    assert_string_equal(test_dump(&test, "M"), "-4 0 16 0 9 0 14 0");
    assert_string_equal(test.machine->output.bytes, "a\t\"b\" -4 -4 -4 -4\n");
    assert_contains(i4_program_locate(test.program, 0).text, "L3:     HALT");
    test_close(&test);
    i4_text_free(&image);
}

static void image_read_and_written_is_unchanged(void **state)
{
    (void)state;
    struct i4_text image = stored_image();
    struct i4_text again = {0};
    struct test_program test = open_image(&image, "");
    require(test.program);
    i4_image_write(test.program, &again);
    assert_int_equal(again.length, image.length);
    assert_memory_equal(again.bytes, image.bytes, image.length);
    test_close(&test);
    i4_text_free(&image);
    i4_text_free(&again);
}

static void expect_refusal(struct i4_text *image, const char *options, const char *cause)
{
    struct test_program test = open_image(image, options);
    assert_null(test.program);
    assert_contains(test.error.message, cause);
    test_close(&test);
}

static void every_damaged_byte_is_refused(void **state)
{
    (void)state;
    struct i4_text image = stored_image();
    for (size_t at = 0; at < image.length; at += at < 32 ? 1 : 37) {
        image.bytes[at] ^= 0x10;
        expect_refusal(&image, "",
                       at >= 8 && at < 12 ? "this release reads versions 1 to 2"
                                          : "x.img: the image is ");
        image.bytes[at] ^= 0x10;
    }
    i4_text_truncate(&image, image.length - 1);
    expect_refusal(&image, "", "cut short");
    i4_text_truncate(&image, 5);
    expect_refusal(&image, "", "cut short");
    i4_text_free(&image);
}

/* With the checksum put right, whatever the loader still takes must be safe to run and to show. */
static void forged_images_are_refused_or_harmless(void **state)
{
    (void)state;
    struct i4_text image = stored_image();
    const size_t end = image.length - I4_IMAGE_CHECKSUM_SIZE;
    size_t refused = 0;
    for (size_t at = I4_IMAGE_HEADER_SIZE; at < end; at++) {
        const unsigned char flip = (unsigned char)(1 << at % 7);
        ((unsigned char *)image.bytes)[at] ^= flip;
        i4_bytes_store(image.bytes + end, i4_crc32(image.bytes, end), I4_IMAGE_CHECKSUM_SIZE);
        struct test_program test = {.setup.plain = true};
        struct i4_text source = {0};
        test.program =
            i4_setup_program_from(&test.setup, "x.img", &image, &test.diagnostics, &test.error);
        refused += !test.program;
        if (test.program && test.program->config.pes < 100) {
            i4_disassemble(test.program, &source);
            test.machine =
                i4_setup_machine(&test.setup, test.program, &test.diagnostics, &test.error);
            require(test.machine);
            i4_machine_run(test.machine, 100);
        }
        i4_text_free(&source);
        test_close(&test);
        ((unsigned char *)image.bytes)[at] ^= flip;
    }
    assert_in_range(refused, 900, image.length - 900);
    i4_text_free(&image);
}

static void image_keeps_its_size_but_may_change_network(void **state)
{
    (void)state;
    struct i4_text image = stored_image();
    expect_refusal(&image, "pes=8", "built for 4 PEs, 2 wide, not for 8");
    expect_refusal(&image, "width=4", "not for 4, 4 wide");
    expect_refusal(&image, "machine=illiac4", "not for 64");
    expect_refusal(&image, "memory=5", "6 rows, which do not fit in 5 words");
    expect_refusal(&image, "define=K=1", "-D cannot change an image");
    struct test_program test = open_image(&image, "pes=4 net=ring cost=add=1 memory=6");
    require(test.program);
    assert_string_equal(test.program->config.network, "ring:4");
    assert_int_equal(test.program->config.costs[I4_CLASS_ADD], 1);
    test_close(&test);
    i4_text_free(&image);
}

static void expect_same_code(const struct i4_program *a, const struct i4_program *b)
{
    assert_int_equal(a->length, b->length);
    assert_int_equal(a->entry, b->entry);
    for (uint32_t pc = 0; pc < a->length; pc++) {
        assert_int_equal(a->code[pc].opcode, b->code[pc].opcode);
        assert_int_equal(a->code[pc].unit, b->code[pc].unit);
        for (size_t i = 0; i < 2; i++) {
            const struct i4_operand *x = &a->code[pc].operands[i];
            const struct i4_operand *y = &b->code[pc].operands[i];
            assert_true(x->kind == y->kind && x->value == y->value && x->indexed == y->indexed &&
                        x->acar == y->acar);
        }
    }
    for (uint32_t i = 0; i < a->string_count; i++)
        assert_string_equal(a->strings[i], b->strings[i]);
}

static void expect_round_trip(const char *text)
{
    struct test_program first = test_start(text, "shape=A:13x13 shape=B:13x13 shape=PICTURE:3x3");
    struct i4_text source = {0};
    i4_disassemble(first.program, &source);
    struct test_program second = test_start(source.bytes, "");
    expect_same_code(first.program, second.program);
    assert_int_equal(first.program->rows, second.program->rows);
    assert_int_equal(first.program->shared_words, second.program->shared_words);
    assert_string_equal(first.program->config.network, second.program->config.network);
    assert_memory_equal(first.machine->memory, second.machine->memory,
                        first.program->rows * first.machine->stride * sizeof(uint64_t));
    for (uint32_t i = 0; i < first.program->symbol_count; i++) {
        const struct i4_symbol *symbol = &first.program->symbols[i];
        const struct i4_symbol *again =
            i4_program_find(second.program, symbol->name, &second.error);
        require(again);
        assert_int_equal(again->address, symbol->address);
        assert_int_equal(again->type, symbol->type);
        assert_int_equal(again->size, symbol->size);
        assert_true(i4_dimensions_equal(again->shape, symbol->shape));
    }
    i4_text_free(&source);
    test_close(&first);
    test_close(&second);
}

static void disassembly_assembles_to_the_same_code_and_data(void **state)
{
    (void)state;
    glob_t programs;
    require(glob(test_source_path("programs/*.asm"), 0, NULL, &programs) == 0);
    for (size_t i = 0; i < programs.gl_pathc; i++)
        expect_round_trip(test_read(programs.gl_pathv[i]));
    globfree(&programs);
    expect_round_trip(test_read(test_source_path("tests/images/version1.asm")));
    expect_round_trip("A: ISHARED 3\nB: SHARED 2\nC: IBLK 2\nD: IFILL PE\nIFILL 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_loads_for_ever),
        cmocka_unit_test(image_read_and_written_is_unchanged),
        cmocka_unit_test(every_damaged_byte_is_refused),
        cmocka_unit_test(forged_images_are_refused_or_harmless),
        cmocka_unit_test(image_keeps_its_size_but_may_change_network),
        cmocka_unit_test(disassembly_assembles_to_the_same_code_and_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
