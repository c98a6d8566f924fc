/* The size and the checksum are put right first, or nothing behind them would be reached. */
#include "isa/image.h"

#include "base/bytes.h"
#include "base/checksum.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!i4_image_is(data, size))
        return 0;
    struct i4_text image = {0};
    i4_text_append(&image, data, size);
    if (size >= I4_IMAGE_HEADER_SIZE + I4_IMAGE_CHECKSUM_SIZE) {
        const size_t end = size - I4_IMAGE_CHECKSUM_SIZE;
        i4_bytes_store(image.bytes + I4_IMAGE_HEADER_SIZE - 8, size, 8);
        i4_bytes_store(image.bytes + end, i4_crc32(image.bytes, end), I4_IMAGE_CHECKSUM_SIZE);
    }
    struct i4_program *program = fuzz_program(image.bytes, size);
    if (program)
        fuzz_exercise(program, false);
    i4_program_free(program);
    i4_text_free(&image);
    return 0;
}
