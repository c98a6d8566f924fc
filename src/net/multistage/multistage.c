#include "net/multistage/multistage.h"

#include <inttypes.h>

#include "base/number.h"

static const struct {
    const char *name;
    const char *convention;
} kinds[] = {
    [I4_MULTISTAGE_CUBE] = {"cube", "Stage 0 is at the inputs; stage i pairs the lines that "
                                    "differ in bit i."},
    [I4_MULTISTAGE_OMEGA] = {"omega", "A shuffle comes before each column; stage 0 is at the "
                                      "outputs."},
    [I4_MULTISTAGE_BASELINE] = {"baseline", "After column c the lowest n − c bits are unshuffled."},
    [I4_MULTISTAGE_BENES] = {"benes", "A baseline network and its mirror image share the middle "
                                      "column."},
    [I4_MULTISTAGE_ADM] = {"adm", "Stage i goes straight or ±2^i, stage 0 last; a cell holds one "
                                  "word."},
    [I4_MULTISTAGE_DELTA] =
        {"delta", "A K-way shuffle comes before each column; stage 0 is at the outputs."},
    [I4_MULTISTAGE_CLOS] =
        {"clos",
         "Port j of a switch leads to switch j of the next stage; stage 0 is at the inputs."},
};

bool i4_multistage_init(struct i4_multistage *net, enum i4_multistage_kind kind, uint64_t size,
                        struct i4_error *error)
{
    const uint32_t max = 1U << I4_MULTISTAGE_MAX_BITS;
    if (size < 2 || size > max || (size & (size - 1)))
        return i4_fail(error, "%s needs a power of two from 2 to %" PRIu32 ", not %" PRIu64,
                       kinds[kind].name, max, size);
    const unsigned bits = i4_log2_ceil(size);
    *net = (struct i4_multistage){
        .kind = kind,
        .size = (uint32_t)size,
        .bits = bits,
        .columns = kind == I4_MULTISTAGE_BENES ? 2 * bits - 1 : bits,
        .rows = (uint32_t)(kind == I4_MULTISTAGE_ADM ? size : size / 2),
        .lines = (uint32_t)size,
        .radix = kind == I4_MULTISTAGE_ADM ? 1 : 2,
        .port_bits = kind == I4_MULTISTAGE_ADM ? 2 : 1,
    };
    return true;
}

bool i4_delta_init(struct i4_multistage *net, uint32_t size, uint32_t radix, struct i4_error *error)
{
    if (radix < 2)
        return i4_fail(error, "K must be at least 2");
    unsigned columns = 1;
    uint64_t power = radix;
    for (; power < size; power *= radix)
        columns++;
    if (power != size)
        return i4_fail(error, "N must be a power of K, such as %" PRIu64, power);
    *net = (struct i4_multistage){
        .kind = I4_MULTISTAGE_DELTA,
        .size = size,
        .bits = i4_log2_ceil(size),
        .columns = columns,
        .rows = size / radix,
        .lines = size,
        .radix = radix,
        .port_bits = i4_log2_ceil(radix),
    };
    return true;
}

bool i4_clos_init(struct i4_multistage *net, uint32_t m, uint32_t n, uint32_t r,
                  struct i4_error *error)
{
    enum { MAX_PORT_BITS = 12 };
    if (I4_MAX(m, I4_MAX(n, r)) > 1U << MAX_PORT_BITS)
        return i4_fail(error, "M, N and R each have a limit of %u", 1U << MAX_PORT_BITS);
    *net = (struct i4_multistage){
        .kind = I4_MULTISTAGE_CLOS,
        .size = n * r,
        .bits = i4_log2_ceil((uint64_t)n * r),
        .columns = 3,
        .rows = I4_MAX(m, r),
        .lines = I4_MAX(m, n) * r,
        .radix = n,
        .middle = m,
        .port_bits = MAX_PORT_BITS,
    };
    return true;
}

const char *i4_multistage_name(enum i4_multistage_kind kind)
{
    return kinds[kind].name;
}

const char *i4_multistage_convention(enum i4_multistage_kind kind)
{
    return kinds[kind].convention;
}

unsigned i4_multistage_stage(const struct i4_multistage *net, unsigned column)
{
    const bool down = net->kind == I4_MULTISTAGE_OMEGA || net->kind == I4_MULTISTAGE_ADM ||
                      net->kind == I4_MULTISTAGE_DELTA;
    return down ? net->columns - 1 - column : column;
}

uint32_t i4_multistage_rows(const struct i4_multistage *net, unsigned column)
{
    return net->kind == I4_MULTISTAGE_CLOS && column == 1 ? net->middle : net->size / net->radix;
}

unsigned i4_multistage_inputs(const struct i4_multistage *net, unsigned column)
{
    return net->kind == I4_MULTISTAGE_CLOS && column > 0 ? i4_multistage_rows(net, column - 1)
                                                         : net->radix;
}

unsigned i4_multistage_ports(const struct i4_multistage *net, unsigned column)
{
    if (net->kind == I4_MULTISTAGE_ADM)
        return column > 0 ? 3 : 2;
    return net->kind == I4_MULTISTAGE_CLOS && column < 2 ? i4_multistage_rows(net, column + 1)
                                                         : net->radix;
}

bool i4_multistage_has_choice(const struct i4_multistage *net, unsigned column)
{
    return net->kind == I4_MULTISTAGE_CLOS
               ? column == 0
               : net->kind == I4_MULTISTAGE_BENES && column + 1 < net->bits;
}

/* Rotates a delta network's line left by one digit in base K. */
static uint32_t shuffle_digits(const struct i4_multistage *net, uint32_t line)
{
    return line % net->rows * net->radix + line / net->rows;
}

static uint32_t shuffle_low(uint32_t line, unsigned bits)
{
    const uint32_t mask = (1U << bits) - 1;
    return (line & ~mask) | (line << 1 & mask) | (line & mask) >> (bits - 1);
}

static uint32_t unshuffle_low(uint32_t line, unsigned bits)
{
    const uint32_t mask = (1U << bits) - 1;
    return (line & ~mask) | (line & mask) >> 1 | (line & 1) << (bits - 1);
}

uint32_t i4_multistage_enter(const struct i4_multistage *net, uint32_t terminal)
{
    if (net->kind == I4_MULTISTAGE_DELTA)
        return shuffle_digits(net, terminal);
    return net->kind == I4_MULTISTAGE_OMEGA ? shuffle_low(terminal, net->bits) : terminal;
}

static uint32_t follow_cell(const struct i4_multistage *net, unsigned column, uint32_t row,
                            unsigned port)
{
    const uint32_t stride = net->size >> (column + 1);
    if (port == I4_ADM_STRAIGHT)
        return row;
    return (port == I4_ADM_PLUS ? row + stride : row - stride) & (net->size - 1);
}

uint32_t i4_multistage_follow(const struct i4_multistage *net, unsigned column, uint32_t row,
                              unsigned port)
{
    if (net->kind == I4_MULTISTAGE_ADM)
        return follow_cell(net, column, row, port);
    const uint32_t line = net->radix * row + port;
    const bool last = column + 1 == net->columns;
    if (net->kind == I4_MULTISTAGE_CUBE) {
        /* Bit `column` goes back to its place, and the next bit comes down to choose the port. */
        const uint32_t label = unshuffle_low(line, column + 1);
        return last ? label : shuffle_low(label, column + 2);
    }
    if (last)
        return line;
    if (net->kind == I4_MULTISTAGE_DELTA)
        return shuffle_digits(net, line);
    if (net->kind == I4_MULTISTAGE_CLOS)
        return port * i4_multistage_rows(net, column) + row;
    if (net->kind == I4_MULTISTAGE_OMEGA)
        return shuffle_low(line, net->bits);
    return column + 1 < net->bits ? unshuffle_low(line, net->bits - column)
                                  : shuffle_low(line, column + 3 - net->bits);
}
