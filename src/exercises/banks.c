#include "exercises/banks.h"

#include <inttypes.h>

#include "base/number.h"
#include "net/multistage/items.h"

/* Two steps, as in "2,-1"; or two sizes, as in "4x4". */
static bool parse_two(const char *text, const char *form, bool sizes, int64_t numbers[2],
                      struct i4_error *error)
{
    struct i4_items items;
    bool good = i4_items_open(&items, text, form, error);
    for (char *at = items.next; good && sizes && *at; at++)
        if (strchr("xX*", *at))
            *at = ' ';
    for (size_t i = 0; good && i < 2; i++) {
        const char *item = i4_items_next(&items);
        uint64_t size = 0;
        const bool negative = item && *item == '-' && !sizes;
        good = item && (i == 0 || !i4_items_next(&items))
                   ? i4_count_parse(item + negative, sizes, UINT32_MAX, &size, error)
                   : i4_fail(error, "expected %s, not '%s'", form, text);
        numbers[i] = negative ? -(int64_t)size : (int64_t)size;
    }
    i4_items_close(&items);
    return good;
}

static bool parse_skew(const char *text, struct i4_banks *banks, struct i4_error *error)
{
    int64_t steps[2];
    if (!parse_two(text, "DOWN,ACROSS", false, steps, error))
        return false;
    banks->down = i4_wrap(steps[0], banks->count);
    banks->across = i4_wrap(steps[1], banks->count);
    return true;
}

static bool parse_matrix(const char *text, struct i4_banks *banks, struct i4_error *error)
{
    int64_t sizes[2];
    if (!parse_two(text, "ROWSxCOLUMNS", true, sizes, error))
        return false;
    banks->rows = (uint32_t)sizes[0];
    banks->columns = (uint32_t)sizes[1];
    const uint64_t elements = (uint64_t)banks->rows * banks->columns;
    return elements <= I4_BANKS_MAX_ELEMENTS ||
           i4_fail(error, "a matrix has at most %d elements, not %" PRIu64, I4_BANKS_MAX_ELEMENTS,
                   elements);
}

static bool blame(struct i4_error *error, const char *option)
{
    i4_error_prefix(error, "--%s", option);
    return false;
}

bool i4_banks_parse(const char *count, const char *skew, const char *matrix, struct i4_banks *banks,
                    struct i4_error *error)
{
    uint64_t number;
    if (!i4_count_parse(count, 1, I4_BANKS_MAX, &number, error))
        return blame(error, "banks");
    banks->count = (uint32_t)number;
    if (!parse_matrix(matrix, banks, error))
        return blame(error, "matrix");
    banks->down = banks->columns % banks->count;
    banks->across = 1 % banks->count;
    return !skew || parse_skew(skew, banks, error) || blame(error, "skew");
}

uint32_t i4_banks_of(const struct i4_banks *banks, uint32_t row, uint32_t column)
{
    return (uint32_t)(((uint64_t)row * banks->down + (uint64_t)column * banks->across) %
                      banks->count);
}

struct i4_slice_access i4_banks_access(const struct i4_banks *banks, enum i4_slice slice)
{
    const uint32_t shorter = I4_MIN(banks->rows, banks->columns);
    const uint32_t lengths[] = {banks->columns, banks->rows, shorter, shorter};
    const int64_t down = banks->down;
    const int64_t strides[] = {banks->across, down, down + banks->across, down - banks->across};
    const uint32_t stride = i4_wrap(strides[slice], banks->count);
    const uint32_t reached = banks->count / i4_common_divisor(banks->count, stride);
    return (struct i4_slice_access){lengths[slice], stride, reached,
                                    (lengths[slice] + reached - 1) / reached};
}
