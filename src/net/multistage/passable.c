#include "net/multistage/passable.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { EXACT_BITS = 53, EXACT_SIZE = 16 };

static struct i4_amount exactly(uint64_t count)
{
    return (struct i4_amount){count, log10((double)count)};
}

static struct i4_amount factorial(uint32_t size)
{
    if (size > EXACT_SIZE) {
        /* Stirling's series; the next term is under 10⁻⁷. */
        const double n = size;
        return (struct i4_amount){0,
                                  (n * log(n) - n + log(2 * M_PI * n) / 2 + 1 / (12 * n)) / M_LN10};
    }
    uint64_t product = 1;
    for (uint32_t factor = 2; factor <= size; factor++)
        product *= factor;
    return exactly(product);
}

/* The base is at least 2. */
static struct i4_amount power(struct i4_amount base, uint64_t exponent)
{
    const struct i4_amount rough = {0, (double)exponent * base.log10};
    uint64_t product = 1;
    for (; exponent > 0; exponent--) {
        if (!base.exact || product > (UINT64_C(1) << EXACT_BITS) / base.exact)
            return rough;
        product *= base.exact;
    }
    return exactly(product);
}

static uint64_t lucas(uint32_t index)
{
    uint64_t current = 2;
    uint64_t next = 1;
    while (index-- > 0) {
        next += current;
        current = next - current;
    }
    return current;
}

/* Before stage 0 the even cells and the odd cells are two data manipulators of half the size. Stage
 * 0 then swaps neighbours round the ring, in one of Lucas(N) ways, or turns the whole ring. All but
 * the four ways that move every word are told apart by which words move, so
 *
 *     P(N) = (Lucas(N) − 2)·P(N/2)² + U(N/2)²,
 *
 * where U counts what passes either as it is or turned by one. U is N! up to N = 4. At N = 8 both
 * depend only on which words change parity, and 62 of the 70 possible sets will do. Beyond that
 * only U ≥ P is used. */
static struct i4_amount count_data_manipulator(uint32_t size)
{
    uint64_t passable = 2;
    for (uint32_t half = 2; half < size && half < EXACT_SIZE; half *= 2) {
        const uint64_t either = half < 8 ? passable : factorial(half).exact / 70 * 62;
        passable = (lucas(2 * half) - 2) * passable * passable + either * either;
    }
    struct i4_amount amount = exactly(passable);
    for (uint32_t whole = 2 * EXACT_SIZE; whole <= size; whole *= 2) {
        const double ways = whole * log10((1 + sqrt(5)) / 2);
        amount = (struct i4_amount){0, 2 * amount.log10 + ways + log10(1 - pow(10, -ways))};
    }
    return amount;
}

struct i4_passable i4_multistage_count_passable(const struct i4_multistage *net)
{
    struct i4_passable counts = {.permutations = factorial(net->size)};
    const uint64_t switches = (uint64_t)net->columns * net->rows;
    if (net->kind == I4_MULTISTAGE_BENES || net->kind == I4_MULTISTAGE_CLOS) {
        const bool passes_all = net->kind == I4_MULTISTAGE_BENES || net->middle >= net->radix;
        counts.passable = passes_all ? counts.permutations : exactly(0);
    } else if (net->kind == I4_MULTISTAGE_ADM) {
        counts.passable = count_data_manipulator(net->size);
        counts.lower_bound = net->size > EXACT_SIZE;
    } else {
        counts.passable = power(factorial(net->radix), switches);
    }
    return counts;
}

char *i4_amount_format(struct i4_amount amount, char out[I4_NUMBER_SIZE])
{
    if (i4_amount_is_exact(amount)) {
        snprintf(out, I4_NUMBER_SIZE, "%" PRIu64, amount.exact);
        return out;
    }
    int exponent = (int)floor(amount.log10);
    int digits = (int)lround(pow(10, amount.log10 - exponent + 3));
    if (digits == 10000) {
        digits /= 10;
        exponent++;
    }
    snprintf(out, I4_NUMBER_SIZE, "%d.%03de%d", digits / 1000, digits % 1000, exponent);
    return out;
}
