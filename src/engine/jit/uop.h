/* The JIT's intermediate code. A micro-op works on one word, or on one of the host's vectors, and
 * is in SSA form: its result is named by its own number, and never changes.
 *
 *     lower_*.c     ops become micro-ops, for every vector of a tile
 *     build.c       folds constants, shares equal results, and decides the order
 *     expand.c      replaces what the target lacks
 *     allocate.c    drops dead micro-ops, gives the others registers, and hands them to the target
 *     target_*.c    writes the host's instructions */
#ifndef I4_ENGINE_JIT_UOP_H
#define I4_ENGINE_JIT_UOP_H

#include "engine/jit/jit.h"

enum i4_uop_code {
    I4_U_NONE,
#define I4_UOP(name, result, a, b, c, d, flags) I4_U_##name,
#include "engine/jit/uops.def"
    I4_UOP_CODES,
};

enum i4_uop_type { I4_NO_TYPE, I4_WORD, I4_VECTOR, I4_MASK, I4_UOP_TYPES };

/* Added to an argument's type. */
enum { I4_MAY_BE_MEMORY = 4, I4_MAY_BE_IMMEDIATE = 8 };

enum {
    I4_UOP_COMMUTES = 1,
    I4_UOP_OPTIONAL = 2,
    I4_UOP_READS = 4,     /* its result depends on more than its arguments */
    I4_UOP_BARRIER = 8,   /* it has an effect, and nothing moves past it */
    I4_UOP_FLOATING = 16, /* it has no place in the order */
};

enum { I4_UOP_ARGS = 4 };

extern const struct i4_uop_info {
    const char *name;
    uint8_t result;
    uint8_t args[I4_UOP_ARGS];
    uint8_t flags;
} i4_uop_infos[I4_UOP_CODES];

/* The lowest bit negates a condition. BELOW is unsigned. */
enum i4_uop_condition {
    I4_IF_EQUAL,
    I4_IF_NOT_EQUAL,
    I4_IF_LESS,
    I4_IF_NOT_LESS,
    I4_IF_GREATER,
    I4_IF_NOT_GREATER,
    I4_IF_BELOW,
    I4_IF_NOT_BELOW,
};

enum i4_label_use { I4_LABEL_PLAIN, I4_LABEL_LOOP, I4_LABEL_ENTRY /* reached through a pointer */ };

/* Words that keep a register throughout. BASE is the tile's first word in line 0. */
enum i4_global { I4_WORKER, I4_BASE, I4_FIRST_ACAR, I4_GLOBALS = I4_FIRST_ACAR + I4_ACARS };

/* The number of a micro-op, and so of its result; 0 for none. */
typedef uint32_t i4_ref;

struct i4_uop {
    uint8_t code;
    uint8_t detail;
    bool is_live;
    bool in_lines; /* it reads or writes the PEs' words, which never overlap any others */
    uint32_t order;
    i4_ref args[I4_UOP_ARGS];
    int64_t imm;
};

/* A tile is up to this many vectors. They run in strips of a few at a time; see build.c. */
enum { I4_TILE_VECTORS = 16, I4_STRIP_VECTORS = 4 };

struct i4_lanes {
    uint64_t words[I4_MAX_LANES];
};

/* Machine code as it is written. It may run at any address, and its constants follow it. */
struct i4_machine_code {
    uint8_t *bytes;
    size_t size, capacity;
    size_t *labels; /* where each is */
    size_t label_count, label_capacity;
    struct i4_patch {
        size_t at;      /* a 32-bit number, to which the label's place must be added */
        uint32_t label; /* 0 stands for the constants */
    } * patches;
    size_t patch_count, patch_capacity;
    uint64_t *constants;
    size_t constant_count, constant_capacity;
    bool failed; /* memory ran out; further calls then do nothing */
};

enum { I4_RECENT_UOPS = 1024 };

/* Code is built and emitted one piece at a time: a block, or a phase. */
struct i4_builder {
    const struct i4_target *target;
    struct i4_machine_code code;
    struct i4_text *listing; /* or NULL */
    bool is_phase;

    struct i4_uop *uops;
    size_t count, capacity;
    struct i4_lanes *vectors; /* the piece's constants */
    size_t vector_count, vector_capacity;

    uint32_t stage;
    unsigned vector; /* the one of the tile that is being lowered */
    i4_ref scope;    /* no result from before this label may be shared */
    i4_ref recent[I4_RECENT_UOPS];
};

/* ---- build.c ---- */

/* False when out of memory. Whatever the result, i4_builder_free follows. */
bool i4_builder_init(struct i4_builder *b, const struct i4_fast *fast);
void i4_builder_free(struct i4_builder *b);

/* Adds the micro-op as it is, unless an earlier one has the same result. */
i4_ref i4_uop_add(struct i4_builder *b, struct i4_uop uop);

/* Whatever is added from now on runs after all that was added before, on every strip. */
void i4_uop_barrier(struct i4_builder *b);

/* Whether the micro-op belongs to the present stage, and runs no later than the present strip. */
bool i4_uop_is_at_hand(const struct i4_builder *b, i4_ref ref);

i4_ref i4_uop_const(struct i4_builder *b, uint64_t word);
i4_ref i4_uop_pinned(struct i4_builder *b, enum i4_global global);
i4_ref i4_uop_lanes(struct i4_builder *b, struct i4_lanes lanes);
i4_ref i4_uop_splat(struct i4_builder *b, i4_ref word);

/* An operation on two words; on a word and a constant. */
i4_ref i4_uop_word(struct i4_builder *b, enum i4_uop_code code, i4_ref x, i4_ref y);
i4_ref i4_uop_word_with(struct i4_builder *b, enum i4_uop_code code, i4_ref x, uint64_t word);

struct i4_uop_test {
    i4_ref x;
    enum i4_uop_condition condition;
    i4_ref y;
};

i4_ref i4_uop_select(struct i4_builder *b, struct i4_uop_test test, i4_ref chosen, i4_ref other);

/* A load, a store, ADD_TO or PREFETCH, of `size` bytes at the address plus the offset. */
i4_ref i4_uop_access(struct i4_builder *b, enum i4_uop_code code, unsigned size, i4_ref address,
                     size_t offset, i4_ref value);

uint32_t i4_uop_new_label(struct i4_builder *b);
void i4_uop_bind_label(struct i4_builder *b, uint32_t label, enum i4_label_use use);

/* BRANCH or EXIT. */
void i4_uop_branch(struct i4_builder *b, enum i4_uop_code code, struct i4_uop_test test,
                   uint32_t label);

static inline bool i4_uop_is_const(const struct i4_builder *b, i4_ref ref)
{
    return b->uops[ref].code == I4_U_CONST;
}

/* That of a CONST. */
static inline uint64_t i4_uop_value(const struct i4_builder *b, i4_ref ref)
{
    return (uint64_t)b->uops[ref].imm;
}

static inline bool i4_uop_same(const struct i4_builder *b, i4_ref x, i4_ref y)
{
    return x == y || (i4_uop_is_const(b, x) && i4_uop_is_const(b, y) &&
                      i4_uop_value(b, x) == i4_uop_value(b, y));
}

/* Those of a VCONST, until the next is added; NULL for any other micro-op. */
static inline const uint64_t *i4_uop_const_lanes(const struct i4_builder *b, i4_ref ref)
{
    return b->uops[ref].code == I4_U_VCONST ? b->vectors[b->uops[ref].imm].words : NULL;
}

/* ---- expand.c ---- */

/* An operation on one or two vectors or masks, whether or not the target has it. */
i4_ref i4_uop_vector(struct i4_builder *b, enum i4_uop_code code, i4_ref x, i4_ref y);

i4_ref i4_uop_blend(struct i4_builder *b, i4_ref mask, i4_ref chosen, i4_ref other);

/* The mask of the present vector, from a word that has a bit for each PE of the tile. */
i4_ref i4_uop_mask_of(struct i4_builder *b, i4_ref word);

/* A vector whose lane i is lane `lanes[i]` of `sources[i]`. */
i4_ref i4_uop_shuffle(struct i4_builder *b, const i4_ref *sources, const unsigned *lanes);

/* What i4_pe_compute gives; also for the loads and stores, and for LDX, XI and XD. A divisor must
 * be the same constant in every lane. */
i4_ref i4_uop_compute(struct i4_builder *b, enum i4_opcode opcode, i4_ref a, i4_ref x);

/* The mask of a test into I. `a` is RGX for the tests on RGX. */
i4_ref i4_uop_compare(struct i4_builder *b, enum i4_opcode opcode, i4_ref a, i4_ref x);

/* ---- allocate.c ---- */

/* Turns the micro-ops into machine code, and starts a new piece. False, with nothing written, if
 * the piece needs more than the worker's spill slots, or memory ran out. */
bool i4_uops_emit(struct i4_builder *b);

/* ---- code.c ---- */

/* Pages that can be run and never written. */
struct i4_code_pages {
    uint8_t *start;
    size_t size;
};

/* Copies the code to new pages. False if it is incomplete or the host refuses. */
bool i4_code_install(const struct i4_machine_code *code, struct i4_code_pages *pages);
void i4_code_release(struct i4_code_pages *pages);

/* The function at the start of the pages. */
i4_compiled *i4_code_function(const struct i4_code_pages *pages);

#endif
