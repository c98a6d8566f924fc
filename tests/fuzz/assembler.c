/* Whatever assembles must also survive as an image, run, and come back from its disassembly. */
#include "fuzz/fuzz.h"
#include "isa/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct i4_program *program = i4_image_is(data, size) ? NULL : fuzz_program(data, size);
    if (!program)
        return 0;
    struct i4_text image = {0};
    i4_image_write(program, &image);
    i4_program_free(program);
    program = fuzz_program(image.bytes, image.length);
    fuzz_require(program != NULL);
    fuzz_exercise(program, true);
    i4_program_free(program);
    i4_text_free(&image);
    return 0;
}
