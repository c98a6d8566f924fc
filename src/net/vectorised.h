/* Helpers for the inner loops that cost and simulate transfers. */
#ifndef I4_NET_VECTORISED_H
#define I4_NET_VECTORISED_H

#include <stdbool.h>
#include <stdint.h>

/* Marks a static function whose loops gain from wide vectors. Where the compiler and the loader
 * can, it is built several times, and the host's processor decides which one runs. The loader asks
 * before ThreadSanitizer is ready, so that gets the plain one. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define I4_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define I4_VECTORISED
#endif

/* `condition ? a : b` without a branch, for conditions that no processor can predict. */
static inline uint32_t i4_choose(bool condition, uint32_t a, uint32_t b)
{
    return b ^ ((a ^ b) & -(uint32_t)condition);
}

#endif
