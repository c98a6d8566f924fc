/* Threaded dispatch. Each op's handler ends by jumping to the next one's, and passes on in the
 * host's registers what they all need, RGA among it. A handler gathers its arguments into a frame
 * for the kernels to work on, which the compiler dissolves again. */
#ifndef I4_ENGINE_KERNELS_FRAME_H
#define I4_ENGINE_KERNELS_FRAME_H

#include "engine/kernels/vector.h"

/* A tile is VECTORS vectors, and the calling convention has registers for HELD of them. */
enum { VECTORS = I4_TILE / LANES, HELD = 8 };

struct tile {
    vec held[HELD];
    uint64_t *overflow; /* the others, at their places in a whole tile */
};

struct frame {
    struct i4_op *op;
    struct i4_op *next;
    struct i4_worker *worker;
    uint64_t *base; /* the tile's first word in line 0 */
    size_t stride;
    uint64_t enabled;
    uint64_t disabled;
    struct tile rga;
};

#define PARAMETERS                                                                                 \
    struct i4_op *op, struct i4_worker *worker, void *base, size_t stride, uint64_t enabled,       \
        uint64_t disabled, vec a0, vec a1, vec a2, vec a3, vec a4, vec a5, vec a6, vec a7

typedef void handler(PARAMETERS);

KERNEL void dispatch(const struct frame *f)
{
    const vec *a = f->rga.held;
    ((handler *)f->next->run)(f->next, f->worker, f->base, f->stride, f->enabled, f->disabled, a[0],
                              a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

/* Defines a handler that makes a call, in which f is its frame. */
#define LAST_HANDLER(name, call)                                                                   \
    static void name(PARAMETERS)                                                                   \
    {                                                                                              \
        struct frame frame = {                                                                     \
            op,     op + 1,  worker,   base,                                                       \
            stride, enabled, disabled, {{a0, a1, a2, a3, a4, a5, a6, a7}, worker->overflow}};      \
        struct frame *f = &frame;                                                                  \
        call;                                                                                      \
    }

/* The same, and then it goes on to f->next. */
#define HANDLER(name, call) LAST_HANDLER(name, (call); dispatch(f))

/* Does something for each vector i of a tile. The held ones need constant subscripts. */
#define EACH_VECTOR(statement)                                                                     \
    do {                                                                                           \
        UNROLLED                                                                                   \
        for (size_t i = 0; i < HELD; i++)                                                          \
            (statement);                                                                           \
        for (size_t i = HELD; i < VECTORS; i++)                                                    \
            (statement);                                                                           \
    } while (0)

KERNEL vec get(const struct tile *tile, size_t i)
{
    return i < HELD ? tile->held[i] : load(tile->overflow + i * LANES);
}

KERNEL void set(struct tile *tile, size_t i, vec value)
{
    if (i < HELD)
        tile->held[i] = value;
    else
        store(tile->overflow + i * LANES, value);
}

KERNEL uint64_t *line_at(const struct frame *f, uint64_t line)
{
    return f->base + line * f->stride;
}

/* The same for a line that may be local, and so negative. */
KERNEL uint64_t *place_of(const struct frame *f, uint64_t line)
{
    if (__builtin_expect((int64_t)line < 0, 0))
        return f->worker->locals + ~line * I4_TILE;
    return line_at(f, line);
}

KERNEL uint64_t *buffer_of(const struct frame *f)
{
    return place_of(f, I4_LINE_BUFFER);
}

/* The word of PE 0. */
KERNEL const uint64_t *line_start(const struct frame *f, uint64_t line)
{
    return line_at(f, line) - f->worker->tile * I4_TILE;
}

KERNEL void hold_mask(struct frame *f, uint64_t enabled)
{
    f->enabled = enabled;
    f->disabled = f->worker->present & ~enabled;
}

KERNEL bool all_enabled(const struct frame *f)
{
    return __builtin_expect(f->disabled == 0, 1);
}

/* The rows' flags are shared, and so are raised later, by one thread. */
KERNEL void note_store(struct i4_worker *worker, uint64_t row)
{
    worker->stored[row] = worker->has_stored = true;
}

KERNEL uint64_t flip(const struct i4_op *op, unsigned which, uint64_t bits)
{
    return bits ^ (0 - (uint64_t)(op->flips / which % 2));
}

KERNEL uint64_t condition_at(const struct i4_op *op, const uint64_t *modes)
{
    return flip(op, I4_FLIP_RESULT,
                flip(op, I4_FLIP_FIRST, modes[op->x]) & flip(op, I4_FLIP_SECOND, modes[op->y]));
}

/* A pattern has PE 0 in its top bit, and a mask in its lowest. */
KERNEL uint64_t reverse_bits(uint64_t word)
{
    word = (word & 0x5555555555555555U) << 1 | (word >> 1 & 0x5555555555555555U);
    word = (word & 0x3333333333333333U) << 2 | (word >> 2 & 0x3333333333333333U);
    word = (word & 0x0F0F0F0F0F0F0F0FU) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0FU);
    return __builtin_bswap64(word);
}

#endif
