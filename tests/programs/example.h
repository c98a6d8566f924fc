/* Runs the programs in programs/ on data of the test's choosing. */
#ifndef I4_TESTS_EXAMPLE_H
#define I4_TESTS_EXAMPLE_H

#include "base/array.h"
#include "support/test.h"

/* The most values that a test puts in one place. */
enum { MAX_VALUES = 1024 };

/* Fails unless programs/NAME.asm assembles without a warning. The options are test_start's. */
struct test_program example_start(const char *name, const char *options, ...) I4_PRINTF(2, 3);

/* Fails unless the program halts. */
void example_finish(struct test_program *example);

void example_load(struct test_program *example, const char *place, const double *values,
                  size_t count);

/* Loads seeded whole numbers from `min` to `max`, and leaves them in `values`. Their sums and
 * products are exact in any order. */
void example_randomize(struct test_program *example, const char *place, double *values,
                       size_t count, int min, int max);

/* Compares the first values of a place, whether it holds floats or integers. */
void example_expect(const struct test_program *example, const char *place, const double *expected,
                    size_t count, double tolerance);

int test_any_size(void);
int test_grids(void);
int test_macros(void);
int test_matrices(void);
int test_vectors(void);

#endif
