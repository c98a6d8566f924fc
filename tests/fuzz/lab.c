/* The lab file's reader. */
#include "grade/lab.h"

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct i4_lab lab = {0};
    struct i4_text text = {0};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error = {0};
    i4_text_append(&text, data, size);
    if (i4_lab_parse(&lab, "lab.json", &text, &diagnostics, &error))
        fuzz_require(lab.reference && lab.place_count > lab.input_count &&
                     lab.trials <= I4_MAX_TRIALS);
    else
        fuzz_require(error.kind != I4_ERROR_NONE);
    i4_lab_free(&lab);
    i4_diagnostics_free(&diagnostics);
    i4_text_free(&text);
    return 0;
}
