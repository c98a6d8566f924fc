/* Arrays, fixed and growing. */
#ifndef I4_BASE_ARRAY_H
#define I4_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define I4_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Makes room for `needed` items in the malloc'ed array whose pointer lies at `array_address`.
 * On failure the array is as it was. */
bool i4_array_reserve(void *array_address, size_t *capacity, size_t needed, size_t item_size);

#define I4_RESERVE(array, capacity, needed)                                                        \
    ((needed) <= (capacity) || i4_array_reserve(&(array), &(capacity), needed, sizeof *(array)))

#endif
