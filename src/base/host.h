/* What the host offers. */
#ifndef I4_BASE_HOST_H
#define I4_BASE_HOST_H

#include <stdint.h>

/* The cores that this process may use, from 1 to `most`. */
uint32_t i4_host_cores(uint32_t most);

/* In bytes; UINT64_MAX if it is not known. */
uint64_t i4_host_memory(void);

/* Wall time, from an arbitrary start. It never goes back. */
double i4_host_seconds(void);

#endif
