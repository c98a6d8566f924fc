/* Lowering ops to micro-ops. The result does what the interpreter would, and leaves the machine's
 * state in the same places, so that the two can take turns between blocks. */
#ifndef I4_ENGINE_JIT_LOWER_H
#define I4_ENGINE_JIT_LOWER_H

#include "engine/jit/target.h"

struct i4_lowering {
    struct i4_builder *b;
    const struct i4_fast *fast;
    const struct i4_machine *machine;
    const struct i4_op *ops; /* of the block or the phase */

    /* In a block: for each op, what the prologue has put in x, y and z; 0 if nothing. */
    i4_ref (*fields)[3];

    /* In a phase of the queue: where the ops of this run are. */
    i4_ref ops_address;
};

#define I4_WORKER_FIELD(l, member) i4_lower_worker_field(l, offsetof(struct i4_worker, member))
#define I4_LOWER_CALL(l, function, ...)                                                            \
    i4_uop_add((l)->b, (struct i4_uop){I4_U_CALL, .args = {__VA_ARGS__},                           \
                                       .imm = (int64_t)(uintptr_t)(function)})

static inline i4_ref i4_lower_worker_field(const struct i4_lowering *l, size_t offset)
{
    return i4_uop_word_with(l->b, I4_U_ADD, i4_uop_pinned(l->b, I4_WORKER), offset);
}

static inline i4_ref i4_lower_load(const struct i4_lowering *l, i4_ref address)
{
    return i4_uop_access(l->b, I4_U_LOAD, sizeof(uint64_t), address, 0, 0);
}

static inline void i4_lower_store(const struct i4_lowering *l, i4_ref address, i4_ref word)
{
    i4_uop_access(l->b, I4_U_STORE, sizeof(uint64_t), address, 0, word);
}

/* The address of element `index`, in an array of elements of `size` bytes. */
static inline i4_ref i4_lower_element(const struct i4_lowering *l, i4_ref array, i4_ref index,
                                      uint64_t size)
{
    return i4_uop_word(l->b, I4_U_ADD, array, i4_uop_word_with(l->b, I4_U_MUL, index, size));
}

/* ---- lower_control.c ---- */

/* A fixed address. */
i4_ref i4_lower_address(const struct i4_lowering *l, const void *address);

/* The value of one of an op's x, y and z. */
i4_ref i4_lower_field(const struct i4_lowering *l, const struct i4_op *op, const uint64_t *field);

/* The op's address, once its varying fields are in memory. */
i4_ref i4_lower_op_address(const struct i4_lowering *l, const struct i4_op *op);

/* The labels that a block's code leaves by. */
struct i4_block_exits {
    uint32_t next[2];
    uint32_t no_fuel;   /* it has not begun */
    uint32_t failed;    /* a check has failed, and nothing has changed */
    uint32_t leave;     /* the worker has the next block */
    bool falls_through; /* the code of next[0] follows */
};

void i4_lower_block(struct i4_builder *b, const struct i4_fast *fast, const struct i4_block *block,
                    const struct i4_block_exits *exits);

/* ---- A tile, while its ops are lowered ---- */

/* A register, a row or a local line. */
struct i4_tile_line {
    i4_ref number;
    i4_ref values[I4_TILE_VECTORS]; /* what its vectors are known to hold, or 0 */
    i4_ref stores[I4_TILE_VECTORS]; /* those that may have written them last, in a chain */
    uint32_t written, read_across;  /* the last stages in which that happened, plus one */
    bool must_note;                 /* it is a row, and its store has yet to be noted */
};

/* A word with a bit for each PE. It may also be known as a mask for each vector. */
struct i4_tile_mask {
    i4_ref word;
    i4_ref lanes[I4_TILE_VECTORS];
    bool has_lanes;
    bool inverted; /* the lanes are, and not the word */
    bool must_store;
};

/* The mode bits, and then the mask stack, whose top was in the middle when the tile began. */
enum { I4_TILE_MASKS = I4_BITS + 2 * I4_MASK_DEPTH, I4_FIRST_TOP = I4_BITS + I4_MASK_DEPTH };

struct i4_tile {
    const struct i4_lowering *l;
    struct i4_builder *b;
    unsigned vectors; /* those that have PEs */
    i4_ref index;
    i4_ref present;
    i4_ref mask_depth; /* when the tile began */

    struct i4_tile_line *lines;
    size_t line_count;
    i4_ref skip; /* while ops that a disabled tile skips are lowered: their first micro-op */

    struct i4_tile_mask masks[I4_TILE_MASKS];
    size_t top;
    i4_ref enabled, serial_clocks; /* to be added to the worker's */

    size_t routes_used, routes_found; /* of the worker's route_words */
};

/* Does something for each vector i of the tile. */
#define I4_EACH_VECTOR(t, i)                                                                       \
    for (unsigned(i) = 0; ((t)->b->vector = (i) % (t)->vectors), (i) < (t)->vectors; (i)++)

/* ---- lower_array.c ---- */

/* It has no room for lines yet. */
struct i4_tile i4_tile_begin(const struct i4_lowering *l, i4_ref index, i4_ref mask_depth);

/* Array ops, in an array of one tile. */
void i4_lower_tile(const struct i4_lowering *l, const struct i4_op *ops, size_t count,
                   i4_ref mask_depth);

/* The same for each tile from worker->tile up to `end`, which are one at least. */
void i4_lower_sweep(const struct i4_lowering *l, const struct i4_op *ops, size_t count,
                    i4_ref mask_depth, i4_ref end);

/* ---- lower_lines.c ---- */

struct i4_tile_line *i4_tile_line(struct i4_tile *t, i4_ref number);

/* The tile's first word in a line. */
i4_ref i4_tile_line_address(const struct i4_tile *t, i4_ref number);

/* Any of the line's vectors, for use in the present one. */
i4_ref i4_tile_read(struct i4_tile *t, struct i4_tile_line *line, unsigned vector);

void i4_tile_write(struct i4_tile *t, struct i4_tile_line *line, const i4_ref *values);

/* Makes sure that memory has the line's words, before anything that is added from now on. */
void i4_tile_flush_line(struct i4_tile *t, struct i4_tile_line *line);

/* The same for a set of I4_USE_…, and for every row if `rows`. */
void i4_tile_flush_uses(struct i4_tile *t, unsigned uses, bool rows);

/* No vector survives a call or a label: lines must be loaded again, and masks made from words. */
void i4_tile_drop_vectors(struct i4_tile *t);

/* Raises the worker's flags for the rows that have been stored. */
void i4_tile_note_stores(struct i4_tile *t);

/* ---- lower_masks.c ---- */

struct i4_tile_mask *i4_tile_mask(struct i4_tile *t, size_t which);

/* What the op makes of `old`, in the present vector: `x` is combined with it under E. */
i4_ref i4_tile_update(struct i4_tile *t, enum i4_opcode opcode, i4_ref old, i4_ref x);

void i4_tile_test(struct i4_tile *t, const struct i4_op *op, const i4_ref *a, const i4_ref *x);
void i4_tile_mask_op(struct i4_tile *t, const struct i4_op *op);

/* The word of the op's condition; PEs that do not exist may have any bit. */
i4_ref i4_tile_condition(struct i4_tile *t, const struct i4_op *op);

void i4_tile_store_masks(struct i4_tile *t);

#endif
