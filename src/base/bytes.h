/* Numbers in files, whatever the host's byte order. */
#ifndef I4_BASE_BYTES_H
#define I4_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>

/* Writes the low `size` bytes of the value, the least significant first. Returns their end. */
static inline char *i4_bytes_store(char *at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (char)(unsigned char)(value >> 8 * i);
    return at + size;
}

#endif
