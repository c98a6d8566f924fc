/* CRC-32, as in zip and PNG. */
#ifndef I4_BASE_CHECKSUM_H
#define I4_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

uint32_t i4_crc32(const void *bytes, size_t length);

#endif
