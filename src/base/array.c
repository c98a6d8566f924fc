#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "host/memory.h"

bool i4_array_reserve(void *array_address, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return true;
    if (needed > SIZE_MAX / 2 / item_size)
        return false;
    size_t wanted = *capacity < 8 ? 16 : *capacity * 2;
    if (wanted < needed)
        wanted = needed;
    void *items = NULL;
    memcpy(&items, array_address, sizeof items);
    items = realloc(items, wanted * item_size);
    if (!items)
        return false;
    i4_pages_expect(items, wanted * item_size);
    memcpy(array_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
