/* Running a BookSim 2 binary for comparison. */
#ifndef I4_BENCH_SIM_BOOKSIM_H
#define I4_BENCH_SIM_BOOKSIM_H

#include "base/error.h"

struct bench_run {
    double flit_hops; /* over links between routers, in the whole run */
    double seconds;   /* of processor time, setting up included */
    double setup_seconds;
    double accepted;
    uint32_t terminals;
    unsigned repeats;
};

/* `settings` are lines of its configuration language, and the caller sets `terminals`. It uses
 * two files in the current folder. */
bool bench_booksim(const char *binary, const char *settings, struct bench_run *run,
                   struct i4_error *error);

/* The processor time of this process (RUSAGE_SELF) or of its ended children (RUSAGE_CHILDREN). */
double bench_processor_seconds(int who);

#endif
