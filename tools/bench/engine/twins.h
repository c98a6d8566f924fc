/* The benchmark's kernels, each written directly in C. */
#ifndef I4_BENCH_TWINS_H
#define I4_BENCH_TWINS_H

#include <stddef.h>
#include <stdint.h>

enum { BENCH_KERNELS = 13 };

struct bench_kernel {
    const char *name; /* kernels/NAME.asm is the array program */

    /* `rows` is a copy of the machine's memory, and has one spare row after the declared ones. */
    void (*twin)(uint64_t *rows, size_t passes);

    size_t results;   /* the leading rows that both must agree on */
    const char *cost; /* as for --cost, or NULL */
};

/* twins.c, compiled for one size and one instruction set. */
struct bench_twins {
    size_t width;
    size_t stride;
    struct bench_kernel kernels[BENCH_KERNELS];
};

#endif
