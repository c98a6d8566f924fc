/* The host's cores, memory, clock and locale. */
#ifndef I4_HOST_SYSTEM_H
#define I4_HOST_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

/* The cores that this process may use, from 1 to `max`. Affinity and cgroup quotas count. */
uint32_t i4_host_cores(uint32_t max);

/* The bytes that this process may use; UINT64_MAX if unknown. Cgroup limits count. */
uint64_t i4_host_memory(void);

/* Wall time, from an arbitrary start. It never goes back. */
double i4_host_seconds(void);

/* Switches the calling thread to the "C" locale, and returns what i4_host_restore_locale needs. */
void *i4_host_use_c_locale(void);

/* The same, but with UTF-8 for characters, where the host has such a locale. */
void *i4_host_use_utf8_locale(void);
void i4_host_restore_locale(void *saved);

#endif
