/* Translated code. A block is a run of instructions that are sure to follow each other, as a list
 * of ops in four parts:
 *
 *     prologue   the control unit's instructions, and the values that it broadcasts
 *     probes     array ops that look for a fault or a trap, and change nothing
 *     body       array ops, which cannot fail
 *     tail       clocks, and the branch to the next block
 *
 * Whatever can go wrong is found before the body, so a block runs whole or is rolled back whole. */
#ifndef I4_ENGINE_BLOCK_H
#define I4_ENGINE_BLOCK_H

#include "machine/machine.h"

/* Array ops work on one tile at a time: the PEs of one mask word. */
enum { I4_TILE = 64 };

/* The most instructions in a block, and the most ops that one adds to any part of it. */
enum { I4_BLOCK_STEPS = 512, I4_OPS_PER_STEP = 6 };

/* A line is a register or a row, numbered as they lie in memory. RGA's line has its words only
 * between blocks and phases. */
enum {
    I4_LINE_TEMP = I4_REGISTERS, /* a copy that other tiles may read */
    I4_LINE_SPARE,               /* the splitter's second place for it */
    I4_LINE_ROWS = I4_REGISTERS + I4_SCRATCH_ROWS,
};

/* A worker has one tile of its own for each line below the rows, for values that do not outlast the
 * tile in hand. RGA's is the buffer, which passes an operand to the next op. */
#define I4_LINE_LOCAL(line) (~(uint64_t)(line))
#define I4_LINE_BUFFER I4_LINE_LOCAL(I4_RGA)

/* One more local line holds RGA itself, in an array of several tiles. */
#define I4_LINE_LOCAL_RGA I4_LINE_LOCAL(I4_LINE_ROWS)
enum { I4_LOCAL_LINES = I4_LINE_ROWS + 1 };

/* The places whose use is followed, as bits: bit r for register r, and these. */
enum {
    I4_USE_RGA = 1 << I4_RGA,
    I4_USE_REGISTERS = (1 << I4_REGISTERS) - 1,
    I4_USE_TEMP = 1 << I4_LINE_TEMP,
    I4_USE_BUFFER = 1 << I4_LINE_SPARE,
};

/* How an array op finds its operand. */
enum i4_op_access {
    I4_FROM_LINE,   /* line x */
    I4_FROM_SCALAR, /* x itself */
    I4_FROM_RGA,
    I4_FROM_ROUTE, /* line x, through the plan z */
    I4_ACCESSES,
};

/* What the splitter and the compiler must know of an op. */
enum {
    I4_READS_LINE = 1 << 0,  /* x is a line */
    I4_READS_FAR = 1 << 1,   /* that it reads in other tiles too */
    I4_ROUTES = 1 << 2,      /* through the plan z */
    I4_WRITES_LINE = 1 << 3, /* it writes line y */
    I4_COPIES_RGA = 1 << 4,  /* which afterwards equals RGA */
    I4_SCATTERS = 1 << 5,    /* it writes any rows */
    I4_DEAD = 1 << 6,        /* nothing reads what it writes */
    I4_LOCAL = 1 << 7,       /* nothing outside the tile and the phase does */
    I4_UNMASKED = 1 << 8,    /* every PE is sure to be enabled */
    I4_X_VARIES = 1 << 9,    /* the prologue writes that field; a line that varies is a row */
    I4_Y_VARIES = 1 << 10,
    I4_Z_VARIES = 1 << 11,
    I4_COLD = 1 << 12, /* line x is unlikely to be in the host's cache */
};

/* A condition is mask x and mask y, each of which may be inverted, and so may the result. */
enum { I4_FLIP_FIRST = 1, I4_FLIP_SECOND = 2, I4_FLIP_RESULT = 4 };

/* An op's code is an opcode, or one of these. */
enum i4_code {
    I4_LAST_OPCODE = I4_OPCODES - 1,
#define I4_OWN_OP(name) I4_DO_##name,
#include "engine/translate/ops.def"
    I4_CODES,
};

struct i4_op;
struct i4_worker;

/* Does an array op on the worker's current tile. */
typedef void i4_handler(struct i4_worker *worker, const struct i4_op *op);

/* A prologue op keeps the old *to in z, so that it can be rolled back. It hands a value to an array
 * op by pointing `to` at one of that op's fields. */
struct i4_op {
    i4_handler *run; /* NULL for an op of the control unit */
    const uint64_t *from;
    uint64_t *to;
    uint64_t x, y, z;
    uint32_t work_cost; /* of the work under the old mask, which an op that changes E counts */
    uint16_t work;      /* the instructions in that work */
    uint16_t traits;
    uint16_t code;         /* an opcode, or an enum i4_code */
    uint8_t reads, writes; /* I4_USE_…; a write under a mask is a read too */
    uint8_t pins;          /* those that it finds at their own lines, whatever x and y say */
    uint8_t live;          /* those that it or a later op reads as it finds them */
    int8_t nesting;        /* the change in the depth of the mask stack */
    uint8_t access;        /* to x */
    uint8_t bit;           /* the mode bit that a MASK sets */
    uint8_t flips;         /* of a condition */
};

/* The timing rule composes: over any stretch without a wait, tc grows by `control`, and ta becomes
 * the larger of ta + `array` and the old tc + `floor`. */
struct i4_span {
    int64_t control, array, floor;
};

/* What is known when a block begins. Each context has its own translation. */
enum {
    I4_ALL_ENABLED = 1,
    I4_ALL_LEVELS = 15, /* bit k: all will be enabled after k ENDWHEREs */
    I4_TRAPS_ON = 16,
    I4_ONE_STEP = 32, /* the block is to hold one instruction */
};

#define I4_NOT_VALIDATED UINT64_MAX

struct i4_block {
    struct i4_op *ops; /* NULL if the reference interpreter is to run its first instruction */
    struct i4_block *next[2]; /* after it; at its branch's label */
    const void *code;         /* its place in the compiled region, or NULL */
    uint64_t step_cost;       /* `steps` once validated in this call, else I4_NOT_VALIDATED */
    uint64_t steps;
    uint64_t runs; /* that the counters do not have yet */
    uint64_t heat; /* heat + runs, modulo 2⁶⁴, counts its runs, and the older ones for less */
    struct i4_span span;
    int64_t wait; /* the clocks of a last instruction that waits for the array */
    uint32_t pc;
    uint32_t min_pc, max_pc; /* of all its instructions */
    uint32_t length;         /* in ops */
    uint32_t prologue;       /* how many of them are the prologue's */
    uint8_t context;
    bool translated;
    struct i4_counters counters; /* of one run, but for the clocks and what only a run can tell */
    struct i4_block *sibling;    /* at the same pc */
    struct i4_block *older;      /* of all */
    struct i4_block *validated;  /* of those validated in this call */
};

/* Marks the dead ops, and what is live at each. Afterwards every register is wanted. */
static inline void i4_ops_find_dead(struct i4_op *ops, size_t count)
{
    unsigned live = I4_USE_REGISTERS;
    for (struct i4_op *op = ops + count; op-- != ops;) {
        const bool dead = op->writes && !(op->writes & live);
        if (!dead)
            live = (live & ~(unsigned)op->writes) | op->reads;
        op->traits |= dead ? I4_DEAD : 0;
        op->live = (uint8_t)live;
    }
}

#endif
