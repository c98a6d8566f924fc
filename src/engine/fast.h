/* The fast engine's state, and what its parts ask of each other. */
#ifndef I4_ENGINE_FAST_H
#define I4_ENGINE_FAST_H

#include <stdalign.h>

#include "base/assert.h"
#include "engine/divisor.h"
#include "engine/translate/block.h"
#include "engine/translate/plans.h"

#if defined(__x86_64__)
#define I4_X86_PATHS 1
#else
#define I4_X86_PATHS 0
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define I4_SANITIZED 1
#elif defined(__has_feature)
#define I4_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define I4_SANITIZED 0
#endif

/* Compiled code, and what it calls, has the same calling convention on every x86-64 host. On
 * Windows the C compiler adapts at the boundary, and saves the registers that differ. */
#if I4_X86_PATHS
#define I4_JIT_ABI __attribute__((sysv_abi))
#else
#define I4_JIT_ABI
#endif

enum { I4_CACHE_LINE = 64 };

/* The room that compiled code has in a worker. */
enum { I4_ROUTE_BUFFERS = 8, I4_VECTOR_SLOTS = 256, I4_WORD_SLOTS = 1024 };

typedef I4_JIT_ABI void i4_compiled(struct i4_worker *worker);

/* Array ops that need no word from another tile that any of them writes. */
struct i4_phase {
    struct i4_op *ops; /* the last is I4_DO_END_TILE */
    size_t length;
    size_t mask_depth;
    i4_compiled *code; /* or NULL */
};

/* What one thread needs to run array ops. */
struct i4_worker {
    struct i4_fast *fast;
    struct i4_machine *machine;
    uint64_t last_present; /* the PEs of the last tile */
    size_t stride;
    size_t mask_words;
    size_t rows;
    struct i4_word_divisor divisor; /* the last scalar one */

    /* The current tile. */
    size_t tile;
    uint64_t present;    /* its PEs */
    uint64_t *base;      /* its first word in line 0 */
    uint64_t *modes;     /* its word of E */
    uint64_t *top;       /* its word of the first free mask on the stack */
    const uint64_t *rga; /* words that equal its RGA; see interp/tile.h */
    uint64_t *rga_home;  /* RGA's line if the array is one tile, else a local line */

    /* The first worker's, which is the control unit too. */
    struct i4_block *block; /* the one running or wanted; NULL if only control.pc is known */
    uint64_t fuel;          /* steps */

    /* Results, until they are collected. */
    uint64_t found; /* the OR of what probes and LDC saw */
    uint64_t enabled;
    uint64_t serial_clocks;
    bool has_stored;

    /* For compiled code. */
    struct i4_phase phase;
    size_t end_tile;
    const uint64_t *route_words[I4_ROUTE_BUFFERS];

    alignas(I4_CACHE_LINE) uint64_t locals[I4_LOCAL_LINES * I4_TILE];
    uint64_t routed[I4_TILE]; /* the words that a route has collected */

    /* Nothing below is zeroed, except the flags of rows that exist. */
    uint64_t route_buffers[I4_ROUTE_BUFFERS][I4_TILE];
    uint64_t word_slots[2][I4_WORD_SLOTS]; /* a block's, and those of a phase that it calls */
    uint64_t vector_slots[I4_VECTOR_SLOTS * I4_MAX_LANES];
    bool stored[I4_ADDRESS_SPACE]; /* rows whose flags must be raised */
};

/* It leaves `top` to the caller. */
static inline void i4_worker_take_tile(struct i4_worker *worker, size_t tile)
{
    I4_ASSERT(tile < worker->mask_words);
    worker->tile = tile;
    worker->present = tile + 1 < worker->mask_words ? UINT64_MAX : worker->last_present;
    worker->base = worker->machine->registers[I4_RGA] + tile * I4_TILE;
    worker->modes = worker->machine->modes[I4_E] + tile;
    worker->rga = worker->rga_home;
}

/* The rows' flags are shared, and so one thread raises them later. */
static inline void i4_worker_note_store(struct i4_worker *worker, uint64_t row)
{
    I4_ASSERT(row < worker->rows);
    worker->stored[row] = worker->has_stored = true;
}

/* Phases that are run together, because no tile reads outside its aligned group of `reach`. */
enum { I4_BATCH_CAPACITY = 32 };

struct i4_phase_batch {
    size_t count;
    size_t reach;
    struct i4_batched {
        struct i4_phase phase;
        size_t reach;
    } phases[I4_BATCH_CAPACITY];
};

/* The handlers, as built for one set of vector instructions. */
struct i4_vector_path {
    const char *name;
    unsigned lanes;

    /* The answer of SETC, COUNT or FIRST. ANY and NONE get that of FIRST. */
    uint64_t (*count_mask)(const struct i4_worker *worker, const struct i4_op *op);

    /* Collects a tile's words in `out`, for a plan's entry that is not I4_PLAN_RUN. */
    void (*follow_record)(uint64_t *out, const uint64_t *words, const int32_t *pool, int32_t entry);

    i4_handler *handlers[I4_CODES][I4_ACCESSES];
};

extern const struct i4_vector_path i4_avx512_path, i4_avx2_path, i4_portable_path;

struct i4_fast {
    struct i4_engine engine;
    struct i4_machine *machine;
    const struct i4_vector_path *path;
    const struct i4_target *target; /* the JIT's, or NULL */
    struct i4_text *listing;        /* of what is compiled, or NULL */
    struct i4_plans plans;
    struct i4_worker *workers; /* the first is the caller's */
    uint32_t worker_count;
    struct i4_splitter *splitter; /* NULL if the array is one tile, whose ops run as they come */
    struct i4_queue *queue; /* NULL too for a few tiles, whose blocks are split when translated */
    struct i4_tile_pool *pool; /* NULL for one worker */
    struct i4_translation *translation;
    struct i4_region *region; /* NULL if nothing is compiled */
    struct i4_phases *phases; /* NULL then too, and without a queue */

    struct i4_arena arena;    /* of the blocks */
    size_t code_bytes;        /* in it */
    struct i4_block **blocks; /* by pc */
    uint8_t *visits; /* by pc: its runs without a translation, or UINT8_MAX once it has one */
    uint64_t misses; /* steps on one tile that a full store has left to the reference */
    struct i4_block *newest;
    struct i4_block *validated;

    /* The part of the machine's state that is kept here during a call. */
    uint64_t mask_depth;
    uint64_t route_steps; /* of routes whose pattern depends on an ACAR */
    bool near_cap;        /* the program could pass max_bytes */

    bool failed; /* the last block was rolled back */
};

static inline bool i4_is_one_tile(const struct i4_fast *fast)
{
    return !fast->splitter;
}

static inline struct i4_op i4_fast_op(const struct i4_fast *fast, unsigned code)
{
    return (struct i4_op){.run = fast->path->handlers[code][0], .code = (uint16_t)code};
}

/* A function below that runs out of memory records that in the machine. */

/* ---- paths.c ---- */

/* The host's best if `name` is NULL. Returns NULL and fills *error if the host lacks the path. */
const struct i4_vector_path *i4_vector_path_find(const char *name, struct i4_error *error);

/* NULL if the path has no JIT. */
const struct i4_target *i4_vector_path_target(const struct i4_vector_path *path);

/* ---- run.c ---- */

enum i4_stop i4_fast_run(struct i4_engine *engine, struct i4_machine *machine, uint64_t steps);

/* ---- interp/control.c ---- */

/* Runs the worker's block and those that follow, while they are validated and its fuel lasts. */
void i4_interpret(struct i4_worker *worker);

/* Does an op that waits for the array, apart from its clocks. Gives whether it branches. */
bool i4_interpret_query(struct i4_worker *worker, const struct i4_op *op);

/* Runs a phase on the tiles from `first` up to `end`. */
void i4_interpret_phase(struct i4_worker *worker, const struct i4_phase *phase, size_t first,
                        size_t end);

/* ---- translate/blocks.c ---- */

/* The block, which may not be translated yet; NULL on failure. */
struct i4_block *i4_block_find(struct i4_fast *fast, uint32_t pc, unsigned context);

/* Pops a return address, and finds its block. */
struct i4_block *i4_block_return(struct i4_fast *fast, unsigned context);

/* The context of the machine's present state, which must be whole. */
unsigned i4_context_now(const struct i4_machine *machine);

/* Undoes the prologue as far as the op that failed. */
void i4_block_roll_back(const struct i4_block *block, const struct i4_op *failed);

void i4_blocks_clear(struct i4_fast *fast);

/* ---- translate/translate.c ---- */

bool i4_block_translate(struct i4_fast *fast, struct i4_block *block);

/* ---- translate/print.c ---- */

void i4_ops_print(struct i4_text *text, const struct i4_machine *machine, const struct i4_op *ops,
                  size_t count);

/* ---- exchange.c ---- */

/* Runs the next instruction if it is a usual LDV, STV, SEND, RTL or GRID. Else it changes
 * nothing. */
bool i4_exchange_step(struct i4_machine *machine);

/* ---- queue.c ---- */

/* Returns NULL when out of memory; free() frees it. */
struct i4_queue *i4_queue_new(const struct i4_machine *machine);

/* The ops are copied, to be run by the next flush at the latest. */
void i4_queue_add(struct i4_fast *fast, const struct i4_op *ops, size_t count);

/* Afterwards the array has caught up, and the first worker has what all have found. */
void i4_queue_flush(struct i4_fast *fast);

/* ---- batch.c ---- */

/* Runs it on the tiles from `first` up to `end`, which must be whole groups. */
void i4_batch_run(const struct i4_phase_batch *batch, struct i4_worker *worker, size_t first,
                  size_t end);

/* ---- threads.c ---- */

/* Returns NULL when out of memory. The threads start with the first batch. */
struct i4_tile_pool *i4_tile_pool_new(struct i4_fast *fast);
void i4_tile_pool_free(struct i4_tile_pool *pool);

/* Shares the tiles among the workers, and returns when all are done. */
void i4_tile_pool_run(struct i4_tile_pool *pool, const struct i4_phase_batch *batch);

#endif
