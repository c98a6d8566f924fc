/* In a large array the control unit runs ahead, as it did in the real machine, and its array ops
 * wait here with their operands resolved. Phases can so span blocks, and a write is dropped even if
 * what makes it needless comes in another pass through a loop. */
#include <stdlib.h>

#include "engine/jit/jit.h"
#include "engine/translate/splitter.h"

/* A flush is due at this many ops, which keeps a phase's in the host's first cache. */
enum { ENOUGH = 192 };

enum { GROUPS_PER_WORKER = 2 };

/* Guesses about the cache that each core has to itself. */
enum { CACHE_BYTES = 1 << 20, PHASES_TO_COOL = 4 };

_Static_assert(ENOUGH + I4_BLOCK_STEPS * I4_OPS_PER_STEP <= I4_SPLITTER_CAPACITY,
               "a block must fit");

struct i4_queue {
    size_t count;
    struct i4_op waiting[I4_SPLITTER_CAPACITY];
    struct i4_phase_batch batch;
    size_t length; /* of `ops`, which are the batch's */
    struct i4_op ops[I4_SPLITTER_CAPACITY + I4_BATCH_CAPACITY * I4_OPS_PER_PHASE];
    uint32_t phases;
    uint32_t read_in[]; /* by line, the last phase that read it */
};

struct i4_queue *i4_queue_new(const struct i4_machine *machine)
{
    const size_t lines = I4_LINE_ROWS + (size_t)machine->config.memory;
    return calloc(1, sizeof(struct i4_queue) + lines * sizeof(uint32_t));
}

void i4_queue_add(struct i4_fast *fast, const struct i4_op *ops, size_t count)
{
    struct i4_queue *queue = fast->queue;
    memcpy(queue->waiting + queue->count, ops, count * sizeof *ops);
    queue->count += count;
    if (queue->count >= ENOUGH)
        i4_queue_flush(fast);
}

static void run_batch(struct i4_fast *fast)
{
    struct i4_phase_batch *batch = &fast->queue->batch;
    if (batch->count == 0)
        return;
    if (fast->pool)
        i4_tile_pool_run(fast->pool, batch);
    else
        i4_batch_run(batch, fast->workers, 0, fast->machine->mask_words);
    batch->count = fast->queue->length = 0;
    if (fast->phases)
        i4_phases_make_room(fast->phases);
}

static size_t reach_of(const struct i4_fast *fast, const struct i4_phase *phase)
{
    size_t reach = 1;
    for (const struct i4_op *op = phase->ops; op != phase->ops + phase->length; op++) {
        if (op->traits & I4_READS_FAR) {
            const size_t far =
                op->traits & I4_ROUTES ? i4_plan_reach(&fast->plans, op->z) : I4_ALL_TILES;
            reach = I4_MAX(reach, far);
        }
    }
    return reach;
}

/* Marks the rows to fetch ahead. The host's own prefetcher loses track when a phase reads a tile
 * from each of many rows. */
static void find_cold_rows(const struct i4_fast *fast, struct i4_phase *phase)
{
    struct i4_queue *queue = fast->queue;
    if (fast->machine->touched_bytes / fast->worker_count <= CACHE_BYTES)
        return;
    queue->phases++;
    for (struct i4_op *op = phase->ops; op != phase->ops + phase->length; op++) {
        if ((op->traits & (I4_READS_LINE | I4_READS_FAR | I4_ROUTES)) != I4_READS_LINE ||
            (int64_t)op->x < I4_LINE_ROWS)
            continue;
        if (queue->phases - queue->read_in[op->x] >= PHASES_TO_COOL)
            op->traits |= I4_COLD;
        queue->read_in[op->x] = queue->phases;
    }
}

/* A phase that reaches too far for each worker to have groups of its own runs alone. */
static void add_phase(struct i4_fast *fast, const struct i4_phase *phase)
{
    struct i4_queue *queue = fast->queue;
    struct i4_phase_batch *batch = &queue->batch;
    const size_t reach = reach_of(fast, phase);
    const bool alone = reach > fast->machine->mask_words / fast->worker_count / GROUPS_PER_WORKER;
    if (alone || batch->count == I4_BATCH_CAPACITY)
        run_batch(fast);
    struct i4_batched *batched = &batch->phases[batch->count++];
    *batched = (struct i4_batched){*phase, reach};
    batched->phase.ops =
        memcpy(queue->ops + queue->length, phase->ops, phase->length * sizeof *phase->ops);
    queue->length += phase->length;
    batch->reach = batch->count == 1 ? reach : I4_MAX(batch->reach, reach);
    if (fast->phases) {
        find_cold_rows(fast, &batched->phase);
        batched->phase.code = i4_phases_find(fast, &batched->phase);
    }
    if (alone)
        run_batch(fast);
}

void i4_queue_flush(struct i4_fast *fast)
{
    struct i4_queue *queue = fast->queue;
    if (!queue || queue->count == 0)
        return;
    uint32_t *mask_depth = &fast->machine->control.mask_depth;
    *mask_depth = (uint32_t)i4_split(fast, queue->waiting, queue->count, *mask_depth, add_phase);
    run_batch(fast);
    queue->count = 0;
    for (uint32_t i = 1; i < fast->worker_count; i++) {
        if (fast->workers[i].found) {
            fast->workers[0].found |= fast->workers[i].found;
            fast->workers[i].found = 0;
        }
    }
}
