/* The decoder and the readers of text tables, .npy files and pictures, for each type of place. */
#include "data/table.h"

#include "base/unicode.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* With no place to bound it, a small PNG may hold more pixels than the fuzzer has memory for.
     */
    const bool is_png = size > 0 && data[0] == 0x89;
    for (enum i4_type type = I4_TYPE_FLOAT; type <= I4_TYPE_HEX; type++) {
        struct i4_table table = {
            .type = type, .row_words = type == I4_TYPE_HEX && !is_png ? 0 : 4, .room = 16};
        struct i4_diagnostics diagnostics = {0};
        struct i4_error error = {0};
        const bool read =
            i4_table_parse("f.csv", (const char *)data, size, &table, &diagnostics, &error);
        fuzz_require(read ? diagnostics.errors == 0 && (table.white || table.count <= size)
                          : error.kind != I4_ERROR_NONE);
        for (size_t i = 0; i < diagnostics.count; i++)
            fuzz_require(i4_utf8_is_valid(diagnostics.items[i].message,
                                          strlen(diagnostics.items[i].message)));
        i4_diagnostics_free(&diagnostics);
        free(table.words);
    }
    return 0;
}
