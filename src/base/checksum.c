#include "base/checksum.h"

enum { SLICES = 8 };

/* tables[k][b] is the remainder of byte b followed by k zero bytes. */
static void fill_tables(uint32_t tables[SLICES][256])
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
        tables[0][byte] = crc;
    }
    for (size_t k = 1; k < SLICES; k++)
        for (size_t byte = 0; byte < 256; byte++)
            tables[k][byte] = tables[k - 1][byte] >> 8 ^ tables[0][tables[k - 1][byte] & 0xFF];
}

uint32_t i4_crc32(const void *bytes, size_t length)
{
    uint32_t tables[SLICES][256];
    fill_tables(tables);
    const unsigned char *next = bytes;
    uint32_t crc = UINT32_MAX;
    for (; length >= SLICES; length -= SLICES, next += SLICES) {
        uint64_t carried = crc;
        crc = 0;
        for (size_t i = 0; i < SLICES; i++, carried >>= 8)
            crc ^= tables[SLICES - 1 - i][(next[i] ^ carried) & 0xFF];
    }
    for (size_t i = 0; i < length; i++)
        crc = crc >> 8 ^ tables[0][(crc ^ next[i]) & 0xFF];
    return ~crc;
}
