/* What the parts of the compiler share. Each op becomes a few host instructions that do what its
 * handler does, in the same places, so that compiled code and handlers can take turns. */
#ifndef I4_ENGINE_JIT_COMPILER_H
#define I4_ENGINE_JIT_COMPILER_H

#include "engine/jit/jit.h"
#include "engine/jit/x86.h"

/* General registers. RAX, RCX, RDX and RSI hold nothing from one op to the next. */
enum {
    WORKER = RBX,
    BASE = RBP,  /* the tile's first word in line 0 */
    ANCHOR = R9, /* the engine, which most other things lie near */
    FAR = RDI,   /* whatever does not */

    /* In a region. */
    FUEL = R8,
    TC = R10,
    TA = R11,
    FIRST_ACAR = R12,

    MODES = FUEL, /* in a sweep: the tile's word of E */
    OPS = TC,     /* in a phase of the queue's */
};

/* Vector registers. */
enum {
    LANES = 8,
    VECTORS = I4_TILE / LANES,
    FIRST_RGA = 0,
    FIRST_STAGED = FIRST_RGA + VECTORS, /* the buffer, or an operand on its way */
    SCALAR = FIRST_STAGED + VECTORS,    /* one word in every lane */
    SPARE,
    FIRST_HELD, /* the rest stand in for the lines that are used most */
    VECTOR_REGISTERS = 32,
};

/* Mask registers. Numbers 1 to 6 keep the first bytes of E once they are loaded. */
enum { RESULT_MASK = 0, SPARE_MASK = 7 };

/* The lines that may be held: those below the rows, and their local twins. */
enum { HOLDABLE = 2 * I4_LINE_ROWS };

/* Where the words of a tile are. */
struct vectors {
    struct place at[VECTORS];
};

/* A jump out of a block, to be aimed when all have been compiled. */
struct way_out {
    size_t jump;
    const struct i4_block *block;
    bool entered;               /* the block's step_cost was taken, and must be given back */
    const struct i4_op *failed; /* if that is for a check that failed */
};

struct compiler {
    struct i4_x86 code;
    const struct i4_fast *fast;
    const struct i4_machine *machine;
    size_t vectors;     /* those of a tile that have PEs */
    struct place modes; /* the tile's word of E */

    int64_t uses[HOLDABLE];
    struct {
        uint8_t first, count;
    } held[HOLDABLE];

    unsigned loaded_masks; /* bit i: a register has byte i of E */
    size_t plan_follower;  /* where that routine begins */

    const struct i4_phase *phase; /* NULL in a region */

    /* In a region. */
    const struct i4_block *block;
    const struct i4_block *following; /* the block whose code will come next, or NULL */
    size_t leave;                     /* the code that leaves for the block in RAX */
    struct way_out *ways;
    size_t way_count, way_capacity;
};

/* ---- Writing instructions ---- */

#define PUT(c, ...) i4_x86_put(&(c)->code, &(struct x86_instruction){.opcode = __VA_ARGS__})

#define WORKER_FIELD(field) at(WORKER, offsetof(struct i4_worker, field))

static inline void op2(struct compiler *c, unsigned opcode, unsigned target, struct place rm)
{
    PUT(c, opcode, .reg = target, .rm = rm);
}

static inline void op3(struct compiler *c, unsigned opcode, unsigned target, unsigned source,
                       struct place rm)
{
    PUT(c, opcode, .reg = target, .source = source, .rm = rm);
}

static inline void op_number(struct compiler *c, unsigned opcode, struct place rm, int64_t number)
{
    PUT(c, opcode, .rm = rm, .immediate = number);
}

/* The number of the tile's first PE. */
static inline void load_first_pe(struct compiler *c, unsigned target)
{
    PUT(c, X_IMUL_IMM, .reg = target, .rm = WORKER_FIELD(tile), .immediate = I4_TILE);
}

static inline size_t jump(struct compiler *c, enum x86_condition condition)
{
    return i4_x86_jump(&c->code, condition);
}

static inline void land(struct compiler *c, size_t from)
{
    i4_x86_aim(&c->code, from, c->code.size);
}

static inline void jump_to(struct compiler *c, enum x86_condition condition, size_t target)
{
    i4_x86_aim(&c->code, jump(c, condition), target);
}

/* ---- frame.c ---- */

/* The caller frees the result's `code.bytes`. */
struct compiler i4_native_begin(const struct i4_fast *fast);

/* The two ends of a function whose first argument is the worker. Gives where it begins. */
size_t i4_native_enter(struct compiler *c);
void i4_native_return(struct compiler *c);

/* Calls a C function on up to three constants. Its result is in RAX, and no vector is kept. */
void i4_native_call(struct compiler *c, uintptr_t function, const void *first, const void *second,
                    uint64_t third);

/* These leave the flags alone. */
void i4_native_set(struct compiler *c, unsigned target, uint64_t word);
void i4_native_splat(struct compiler *c, unsigned target, uint64_t word);

/* The memory at a fixed address. It may go through FAR, so use it before asking for another, or for
 * a splat. */
struct place i4_native_absolute(struct compiler *c, const void *address);

/* The same for one of an op's x, y and z. */
static inline struct place field(struct compiler *c, const uint64_t *word)
{
    return c->phase ? at(OPS, (const char *)word - (const char *)c->phase->ops)
                    : i4_native_absolute(c, word);
}

static inline void load_field(struct compiler *c, unsigned target, const uint64_t *word)
{
    op2(c, X_LOAD, target, field(c, word));
}

/* ---- lines.c ---- */

/* Counts what the ops would gain, at `runs` runs each, from holding each line. */
void i4_native_count_uses(struct compiler *c, const struct i4_op *ops, size_t count, uint64_t runs);

/* Then gives the registers to the best, which in a sweep must be local, and clears the counts. */
void i4_native_hold(struct compiler *c);

/* Moves RGA and the held registers from their lines to the host's, or back. */
void i4_native_fetch_held(struct compiler *c);
void i4_native_rest_held(struct compiler *c);

/* The first takes a line that is known when compiling, and the second an op's x or y, which may
 * vary. The result may go through the general register `pointer`. */
struct vectors i4_native_line(struct compiler *c, uint64_t line, unsigned pointer);
struct vectors i4_native_line_of(struct compiler *c, const struct i4_op *op, const uint64_t *line,
                                 unsigned pointer);

/* The tile's first word in line x, which is brought up to date if it is held. May use RSI. */
struct place i4_native_in_memory(struct compiler *c, const struct i4_op *op);

struct vectors i4_native_registers(unsigned first);
struct vectors i4_native_words(struct place first);

/* Copies under the op's mask; in every PE if `op` is NULL. */
void i4_native_copy(struct compiler *c, const struct vectors *to, const struct vectors *from,
                    const struct i4_op *op);

/* The register that has the vector, which is SPARE if it had to be loaded. */
unsigned i4_native_in_register(struct compiler *c, struct place vector);

/* Stages a op x. The second form stages word op a. */
struct vectors i4_native_stage(struct compiler *c, unsigned opcode, const struct vectors *a,
                               const struct vectors *x);
struct vectors i4_native_stage_with(struct compiler *c, unsigned opcode, const struct vectors *a,
                                    uint64_t word);

/* A vector register, for every vector of the tile. */
struct vectors i4_native_repeated(unsigned vector);

/* ---- masks.c ---- */

/* The mask register that has E for vector i. */
unsigned i4_native_enabled(struct compiler *c, size_t i);

/* The same, or 0 if the op needs no mask. */
unsigned i4_native_mask(struct compiler *c, const struct i4_op *op, size_t i);

/* These work on RAX, and may use RCX and RDX. */
void i4_native_condition(struct compiler *c, const struct i4_op *op);
void i4_native_keep_present(struct compiler *c);
void i4_native_reverse(struct compiler *c);
void i4_native_compare(struct compiler *c, unsigned opcode, enum x86_predicate predicate,
                       const struct vectors *a, const struct vectors *x);

void i4_native_mask_op(struct compiler *c, const struct i4_op *op);

/* ---- routes.c ---- */

/* Writes the routine that follows a plan which only a run can tell. */
void i4_native_plan_follower(struct compiler *c);

/* Whether the op's route is known, and can be made between registers. */
bool i4_native_routes_in_registers(const struct compiler *c, const struct i4_op *op);

/* Stages line x as the plan z delivers it. */
struct vectors i4_native_route(struct compiler *c, const struct i4_op *op);

/* The address of PE 0's word in line x, in RSI. */
void i4_native_line_start(struct compiler *c, const struct i4_op *op);

/* ---- indexed.c ---- */

void i4_native_gather(struct compiler *c, const struct i4_op *op);
void i4_native_scatter(struct compiler *c, const struct i4_op *op);
void i4_native_get(struct compiler *c, const struct i4_op *op);

/* These give the PEs at fault, enabled or not, in RAX. */
void i4_native_probe_rows(struct compiler *c, const struct i4_op *op);
void i4_native_probe_partners(struct compiler *c);

/* Notes a store into the line that a general register names. */
void i4_native_note_store(struct compiler *c, unsigned line);

/* ---- arithmetic.c ---- */

/* RGA becomes RGA op x, under the mask. */
void i4_native_compute(struct compiler *c, const struct i4_op *op, unsigned code,
                       const struct vectors *x);

/* The PEs in which the opcode would trap, in RAX. */
void i4_native_probe_trap(struct compiler *c, unsigned code, const struct vectors *x);

/* ---- work.c ---- */

/* Any array ops, in a row. */
void i4_native_array_ops(struct compiler *c, const struct i4_op *ops, size_t count);

/* ---- sweep.c ---- */

/* Runs the ops on the tiles from RDX up to RCX, which are one at min, with RSI masks on the
 * stack. */
void i4_native_sweep(struct compiler *c, const struct i4_op *ops, size_t count);

/* ---- prologue.c, tail.c ---- */

/* An ACAR's register, or else the word's place in memory. */
struct place i4_native_word(struct compiler *c, const uint64_t *word);

void i4_native_step_acar(struct compiler *c, unsigned acar);

void i4_native_prologue(struct compiler *c);

/* The ops after the prologue, array ops among them. */
void i4_native_rest_of_block(struct compiler *c);

/* ---- region.c ---- */

void i4_native_way_out(struct compiler *c, enum x86_condition condition, struct way_out way);

/* Has the block rolled back, for the sake of this op, if the condition holds. */
static inline void fail_if(struct compiler *c, enum x86_condition condition, const struct i4_op *op)
{
    i4_native_way_out(c, condition,
                      (struct way_out){.block = c->block, .entered = true, .failed = op});
}

#endif
