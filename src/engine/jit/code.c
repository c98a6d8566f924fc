/* Finishing machine code, and giving it executable pages. */
#include "base/array.h"
#include "engine/jit/target.h"
#include "host/memory.h"

enum { PAGE_BYTES = 4096 };

void i4_code_patch_later(struct i4_machine_code *code, size_t at, uint32_t label)
{
    if (I4_RESERVE(code->patches, code->patch_capacity, code->patch_count + 1))
        code->patches[code->patch_count++] = (struct i4_patch){at, label};
    else
        code->failed = true;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

bool i4_code_install(const struct i4_machine_code *code, struct i4_code_pages *pages)
{
    const size_t constants = round_up(code->size, I4_CACHE_LINE);
    const size_t constant_bytes = code->constant_count * sizeof *code->constants;
    pages->size = round_up(constants + constant_bytes, PAGE_BYTES);
    pages->start = code->failed ? NULL : i4_pages_reserve(pages->size);
    if (!pages->start)
        return false;
    memcpy(pages->start, code->bytes, code->size);
    if (constant_bytes > 0)
        memcpy(pages->start + constants, code->constants, constant_bytes);
    for (size_t i = 0; i < code->patch_count; i++) {
        const struct i4_patch patch = code->patches[i];
        uint32_t number;
        memcpy(&number, pages->start + patch.at, sizeof number);
        number += (uint32_t)(patch.label ? code->labels[patch.label] : constants);
        memcpy(pages->start + patch.at, &number, sizeof number);
    }
    if (i4_pages_make_executable(pages->start, pages->size))
        return true;
    i4_code_release(pages);
    return false;
}

void i4_code_release(struct i4_code_pages *pages)
{
    if (pages->start)
        i4_pages_release(pages->start, pages->size);
    *pages = (struct i4_code_pages){0};
}

i4_compiled *i4_code_function(const struct i4_code_pages *pages)
{
    i4_compiled *function;
    memcpy(&function, &pages->start, sizeof function);
    return function;
}
