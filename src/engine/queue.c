/* In a large array the control unit runs ahead, as it did in the real machine, and its array ops
 * wait here with their operands resolved. Phases can so span blocks, and a write is dropped even if
 * what makes it needless comes in another pass through a loop. */
#include <stdlib.h>

#include "engine/cutter.h"
#include "engine/native/native.h"

/* A flush is due at this many ops, which keeps a phase's in the host's first cache. */
enum { ENOUGH = 192 };

_Static_assert(ENOUGH + I4_BLOCK_STEPS * I4_OPS_A_STEP <= I4_CUTTER_ROOM, "a block must fit");

struct i4_queue {
    size_t count;
    struct i4_op waiting[I4_CUTTER_ROOM];
};

struct i4_queue *i4_queue_new(void)
{
    struct i4_queue *queue = malloc(sizeof *queue);
    if (queue)
        queue->count = 0;
    return queue;
}

void i4_queue_add(struct i4_fast *fast, const struct i4_op *ops, size_t count)
{
    struct i4_queue *queue = fast->queue;
    memcpy(queue->waiting + queue->count, ops, count * sizeof *ops);
    queue->count += count;
    if (queue->count >= ENOUGH)
        i4_queue_flush(fast);
}

static void run_phase(struct i4_fast *fast, const struct i4_phase *phase)
{
    const i4_sweep sweep = fast->phases ? i4_phases_find(fast, phase) : fast->path->sweep;
    if (fast->team)
        i4_team_sweep(fast->team, sweep, phase);
    else
        sweep(fast->workers, phase, 0, fast->machine->mask_words);
}

void i4_queue_flush(struct i4_fast *fast)
{
    struct i4_queue *queue = fast->queue;
    if (!queue || queue->count == 0)
        return;
    uint32_t *mask_depth = &fast->machine->control.mask_depth;
    *mask_depth = (uint32_t)i4_cut(fast, queue->waiting, queue->count, *mask_depth, run_phase);
    queue->count = 0;
    for (uint32_t i = 1; i < fast->worker_count; i++) {
        if (fast->workers[i].found) {
            fast->workers[0].found |= fast->workers[i].found;
            fast->workers[i].found = 0;
        }
    }
}
