/* A compiled phase is a loop over tiles. It reads the operands that vary from the ops that it is
 * given, and so serves every phase of the same shape. A shape is compiled once the handlers have
 * spent on it about as long as that takes. */
#include <stdlib.h>

#include "engine/jit/compiler.h"

/* What compiling costs, in ops on a tile: for the host's pages, and for each op. */
enum { WORK_FOR_PAGES = 20000, WORK_FOR_AN_OP = 400 };

/* Past these, all is forgotten. */
enum { SLOTS = 1024, MAX_SHAPES = SLOTS / 2, MAX_BYTES = 4 << 20 };

struct shape {
    uint64_t hash; /* 0 in a free slot */
    uint64_t work;
    struct i4_op *ops; /* NULL until it is compiled */
    size_t length;
    struct i4_pages pages;
    i4_sweep sweep;
};

struct i4_phases {
    size_t count;
    size_t bytes;
    bool eager;
    bool refused; /* the host would not take some code, and is not asked again */
    struct shape shapes[SLOTS];
};

struct i4_phases *i4_phases_new(bool eager)
{
    struct i4_phases *phases = calloc(1, sizeof *phases);
    if (phases)
        phases->eager = eager;
    return phases;
}

void i4_phases_clear(struct i4_phases *phases)
{
    for (struct shape *shape = phases->shapes; phases->count > 0; shape++) {
        phases->count -= shape->hash != 0;
        free(shape->ops);
        i4_pages_free(&shape->pages);
        *shape = (struct shape){0};
    }
    phases->bytes = 0;
}

void i4_phases_make_room(struct i4_phases *phases)
{
    if (phases->count >= MAX_SHAPES || phases->bytes > MAX_BYTES)
        i4_phases_clear(phases);
}

void i4_phases_free(struct i4_phases *phases)
{
    if (phases)
        i4_phases_clear(phases);
    free(phases);
}

static uint64_t fixed(const struct i4_op *op, uint64_t word, unsigned varies)
{
    return op->traits & varies ? 0 : word;
}

static uint64_t hash_of(const struct i4_phase *phase)
{
    uint64_t hash = 0;
    for (const struct i4_op *op = phase->ops; op != phase->ops + phase->length; op++)
        hash = hash * 0x9E3779B97F4A7C15U +
               ((uintptr_t)op->run ^ fixed(op, op->x, I4_X_VARIES) * 3 ^
                fixed(op, op->y, I4_Y_VARIES) << 20 ^ fixed(op, op->z, I4_Z_VARIES) << 36 ^
                (uint64_t)op->traits << 48);
    return (hash ^ hash >> 32) | SLOTS; /* never 0, and that bit chooses no slot */
}

static bool has_shape(const struct i4_phase *phase, const struct shape *shape)
{
    enum { DETAILS = sizeof(struct i4_op) - offsetof(struct i4_op, work_cost) };
    if (phase->length != shape->length)
        return false;
    for (const struct i4_op *a = phase->ops, *b = shape->ops; b != shape->ops + shape->length;
         a++, b++)
        if (memcmp(&a->work_cost, &b->work_cost, DETAILS) != 0 ||
            (fixed(a, a->x ^ b->x, I4_X_VARIES) | fixed(a, a->y ^ b->y, I4_Y_VARIES) |
             fixed(a, a->z ^ b->z, I4_Z_VARIES)))
            return false;
    return true;
}

static void compile(const struct i4_fast *fast, const struct i4_phase *phase, struct shape *shape)
{
    const size_t size = phase->length * sizeof *phase->ops;
    struct compiler c = i4_native_begin(fast);
    const size_t start = i4_native_enter(&c);
    c.phase = phase;
    op2(&c, X_LOAD, OPS, at(RSI, offsetof(struct i4_phase, ops)));
    op2(&c, X_LOAD, RSI, at(RSI, offsetof(struct i4_phase, mask_depth)));
    i4_native_sweep(&c, phase->ops, phase->length - 1);
    i4_native_return(&c);
    shape->ops = malloc(size);
    if (shape->ops && i4_x86_install(&c.code, &shape->pages)) {
        const uint8_t *code = (const uint8_t *)shape->pages.start + start;
        memcpy(&shape->sweep, &code, sizeof code);
        memcpy(shape->ops, phase->ops, size);
        shape->length = phase->length;
        fast->phases->bytes += size + shape->pages.size;
    } else {
        free(shape->ops);
        shape->ops = NULL;
        fast->phases->refused = true;
    }
    free(c.code.bytes);
}

i4_sweep i4_phases_find(struct i4_fast *fast, const struct i4_phase *phase)
{
    struct i4_phases *phases = fast->phases;
    const uint64_t hash = hash_of(phase);
    size_t slot = hash % SLOTS;
    for (; phases->shapes[slot].hash; slot = (slot + 1) % SLOTS) {
        const struct shape *shape = &phases->shapes[slot];
        if (shape->hash == hash && (!shape->ops || has_shape(phase, shape)))
            break;
    }
    struct shape *shape = &phases->shapes[slot];
    phases->count += shape->hash == 0;
    shape->hash = hash;
    shape->work += phase->length * fast->machine->mask_words;
    if (!shape->ops && !phases->refused &&
        (phases->eager || shape->work >= WORK_FOR_PAGES + WORK_FOR_AN_OP * phase->length))
        compile(fast, phase, shape);
    return shape->ops ? shape->sweep : i4_interpret_phase;
}
