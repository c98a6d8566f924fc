/* A compiled phase is a loop over tiles. It reads the operands that vary from the ops that it is
 * given, and so serves every phase of the same shape. A shape is compiled once the interpreter has
 * spent on it about as long as that takes. */
#include <stdlib.h>

#include "engine/jit/lower.h"

/* What compiling costs, in the interpreter's ops on one tile: for the pages, and for each op. */
enum { WORK_FOR_PAGES = 10000, WORK_PER_OP = 300 };

/* Past these, the shapes that have had least work are dropped. */
enum { SLOTS = 1024, MAX_SHAPES = SLOTS / 2, MAX_BYTES = 8 << 20 };

struct shape {
    uint64_t hash; /* 0 in a free slot */
    uint64_t work;
    struct i4_op *ops; /* NULL until it is compiled */
    size_t length;
    struct i4_code_pages pages; /* none if the phase proved too large */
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

static size_t size_of(const struct shape *shape)
{
    return shape->length * sizeof *shape->ops + shape->pages.size;
}

/* Drops the shapes with no more work than this, and halves the work of the others. Each of those is
 * entered again, since a slot before it may now be free. */
static void drop_shapes(struct i4_phases *phases, uint64_t work)
{
    size_t first = 0;
    while (phases->shapes[first].hash)
        first++;
    for (size_t i = first + 1; i < first + SLOTS; i++) {
        struct shape shape = phases->shapes[i % SLOTS];
        phases->shapes[i % SLOTS] = (struct shape){0};
        if (shape.work > work) {
            size_t slot = shape.hash % SLOTS;
            while (phases->shapes[slot].hash)
                slot = (slot + 1) % SLOTS;
            shape.work /= 2;
            phases->shapes[slot] = shape;
        } else if (shape.hash) {
            phases->count--;
            phases->bytes -= size_of(&shape);
            free(shape.ops);
            i4_code_release(&shape.pages);
        }
    }
}

size_t i4_phases_compiled(const struct i4_phases *phases)
{
    size_t count = 0;
    for (size_t slot = 0; slot < SLOTS; slot++)
        count += phases->shapes[slot].pages.start != NULL;
    return count;
}

void i4_phases_clear(struct i4_phases *phases)
{
    drop_shapes(phases, UINT64_MAX);
}

void i4_phases_make_room(struct i4_phases *phases)
{
    if (phases->count < MAX_SHAPES && phases->bytes <= MAX_BYTES)
        return;
    for (uint64_t work = WORK_PER_OP;
         phases->count > MAX_SHAPES / 2 || phases->bytes > MAX_BYTES / 2; work *= 2)
        drop_shapes(phases, work);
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

static bool has_details(const struct i4_op *a, const struct i4_op *b)
{
    enum { FIRST = offsetof(struct i4_op, work_cost), END = offsetof(struct i4_op, flips) + 1 };
    return memcmp((const char *)a + FIRST, (const char *)b + FIRST, END - FIRST) == 0;
}

static bool has_shape(const struct i4_phase *phase, const struct shape *shape)
{
    if (phase->length != shape->length)
        return false;
    for (const struct i4_op *a = phase->ops, *b = shape->ops; b != shape->ops + shape->length;
         a++, b++)
        if (!has_details(a, b) ||
            (fixed(a, a->x ^ b->x, I4_X_VARIES) | fixed(a, a->y ^ b->y, I4_Y_VARIES) |
             fixed(a, a->z ^ b->z, I4_Z_VARIES)))
            return false;
    return true;
}

static void lower_phase(struct i4_builder *b, const struct i4_fast *fast,
                        const struct i4_phase *phase)
{
    struct i4_lowering l = {.b = b, .fast = fast, .machine = fast->machine, .ops = phase->ops};
    b->is_phase = true;
    if (b->listing) {
        i4_text_add(b->listing, "phase\n");
        i4_ops_print(b->listing, fast->machine, phase->ops, phase->length);
    }
    i4_uop_bind_label(b, i4_uop_new_label(b), I4_LABEL_ENTRY);
    i4_uop_add(b, (struct i4_uop){.code = I4_U_ENTER});
    l.ops_address = i4_lower_load(&l, I4_WORKER_FIELD(&l, phase.ops));
    const i4_ref mask_depth = i4_lower_load(&l, I4_WORKER_FIELD(&l, phase.mask_depth));
    i4_lower_sweep(&l, phase->ops, phase->length - 1, mask_depth,
                   i4_lower_load(&l, I4_WORKER_FIELD(&l, end_tile)));
    i4_uop_add(b, (struct i4_uop){.code = I4_U_RETURN});
}

static void compile(const struct i4_fast *fast, const struct i4_phase *phase, struct shape *shape)
{
    struct i4_builder b;
    const bool ready = i4_builder_init(&b, fast);
    shape->ops = ready ? malloc(phase->length * sizeof *phase->ops) : NULL;
    fast->phases->refused = !shape->ops;
    if (shape->ops) {
        memcpy(shape->ops, phase->ops, phase->length * sizeof *phase->ops);
        shape->length = phase->length;
        lower_phase(&b, fast, phase);
        if (i4_uops_emit(&b))
            fast->phases->refused = !i4_code_install(&b.code, &shape->pages);
        fast->phases->bytes += size_of(shape);
    }
    i4_builder_free(&b);
}

i4_compiled *i4_phases_find(struct i4_fast *fast, const struct i4_phase *phase)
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
    shape->work += (uint64_t)phase->length * fast->machine->mask_words;
    if (!shape->ops && !phases->refused &&
        (phases->eager || shape->work >= WORK_FOR_PAGES + WORK_PER_OP * phase->length))
        compile(fast, phase, shape);
    return i4_code_function(&shape->pages);
}
