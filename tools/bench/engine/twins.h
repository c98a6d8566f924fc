/* The benchmark's kernels, each written directly in C. */
#ifndef I4_BENCH_TWINS_H
#define I4_BENCH_TWINS_H

#include <stddef.h>
#include <stdint.h>

/* A copy of a machine's memory, with rows in the order that the kernel declares them. */
struct bench_array {
    size_t pes; /* a power of four */
    size_t width;
    size_t stride;
    void *rows;
    void *spare; /* one more */
};

struct bench_kernel {
    const char *name; /* kernels/NAME.asm is the array program */
    void (*twin)(const struct bench_array *array, size_t passes);
    size_t results;   /* the leading rows that both must agree on */
    const char *cost; /* as for --cost, or NULL */
};

extern const struct bench_kernel bench_kernels[];
extern const size_t bench_kernel_count;

#endif
