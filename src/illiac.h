/* illiac: an ILLIAC IV-style SIMD array emulator. This is the library's one public header. */
#ifndef ILLIAC_H
#define ILLIAC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum i4_error_kind {
    I4_ERROR_NONE,
    I4_ERROR_INPUT,  /* a setting or file was refused, or could not be read or written */
    I4_ERROR_SOURCE, /* the source does not assemble; the diagnostics say why */
    I4_ERROR_MEMORY, /* the host is out of memory */
};

/* A failure of the host or of its input. A fault of the emulated program is not one. */
struct i4_error {
    enum i4_error_kind kind;
    char message[512];
};

/* Why a run ended. */
enum i4_stop {
    I4_STOP_HALT,
    I4_STOP_BUDGET,      /* the steps asked for are done, and the program can go on */
    I4_STOP_FAULT,       /* the program faulted */
    I4_STOP_MEMORY,      /* the rows written passed the cap, or the host is out of memory */
    I4_STOP_INTERRUPTED, /* the caller's interrupt flag was raised */
    I4_STOP_BREAKPOINT,
};

struct i4_stats {
    uint64_t steps; /* instructions completed */
    uint64_t array_instructions;
    uint64_t routes;
    uint64_t route_steps; /* 0 when routes are not costed */
    uint64_t bank_cycles;
    uint64_t clocks;
    uint64_t array_clocks;
    uint64_t serial_clocks;
    double speedup;
    double utilization;
};

#endif
