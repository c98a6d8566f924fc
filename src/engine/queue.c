/* For an array of several tiles the control unit runs ahead, as it did in the real machine, and its
 * array ops wait here with their operands resolved. A flush drops the writes that a later op makes
 * needless, even one of another pass through a loop, and cuts the rest into phases. Each tile then
 * runs through a whole phase while its words are in the cache. */
#include <stdlib.h>

#include "engine/native/native.h"

/* A flush is due at ENOUGH, which keeps a phase's ops in the host's first cache. */
enum { ENOUGH = 192, ROOM = ENOUGH + I4_BLOCK_STEPS * I4_OPS_A_STEP };

/* From this many tiles on, a few registers fill that cache. */
enum { TILES_PAST_CACHE = 8 };

/* The last phases in which these happened. A count that wraps only ends a phase early. */
struct history {
    uint32_t written;
    uint32_t read_far;
};

struct i4_queue {
    struct i4_op waiting[ROOM];
    size_t count;
    size_t mask_depth; /* after the ops that have joined a phase */

    struct i4_op ops[ROOM + 3];
    size_t length;
    struct i4_phase phase;
    uint32_t number;

    uint64_t temp;     /* the line that stands for I4_LINE_TEMP */
    uint64_t rga_line; /* one that equals RGA, unless `rga_changed` */
    bool rga_changed;
    bool rga_held;

    uint32_t scattered;
    uint32_t row_read_far;
    struct history lines[];
};

struct i4_queue *i4_queue_new(const struct i4_machine *machine)
{
    const size_t lines = I4_LINE_ROWS + (size_t)machine->config.memory;
    struct i4_queue *queue = calloc(1, sizeof *queue + lines * sizeof *queue->lines);
    if (queue) {
        queue->phase.ops = queue->ops;
        queue->number = 1;
        queue->temp = I4_LINE_TEMP;
    }
    return queue;
}

void i4_queue_free(struct i4_queue *queue)
{
    free(queue);
}

void i4_queue_add(struct i4_fast *fast, const struct i4_op *ops, size_t count)
{
    struct i4_queue *queue = fast->queue;
    memcpy(queue->waiting + queue->count, ops, count * sizeof *ops);
    queue->count += count;
    if (queue->count >= ENOUGH)
        i4_queue_flush(fast);
}

static void add_own_op(struct i4_fast *fast, enum i4_code code, uint64_t x)
{
    struct i4_op *op = &fast->queue->ops[fast->queue->length++];
    *op = i4_fast_op(fast, code);
    op->x = x;
    op->traits = x >= I4_LINE_ROWS ? I4_X_VARIES : 0;
}

static void hold_rga(struct i4_fast *fast)
{
    if (!fast->queue->rga_held)
        add_own_op(fast, I4_DO_HOLD_RGA, fast->queue->rga_line);
    fast->queue->rga_held = true;
}

static unsigned use_of(uint64_t line)
{
    return line < I4_LINE_TEMP ? 1U << line : line < I4_LINE_ROWS ? I4_USE_TEMP : 0;
}

/* A value that a register takes and loses within a phase need not pass through its line, and so
 * through the cache. `wanted` are the lines that must hold their last values. */
static void keep_local(struct i4_op *ops, size_t count, unsigned wanted)
{
    for (struct i4_op *op = ops + count; op-- != ops;) {
        const unsigned replaced = op->traits & I4_PUTS ? op->writes & ~op->reads : 0U;
        if (replaced & ~wanted & ~op->pins)
            op->traits |= I4_LOCAL;
        wanted = (wanted & ~replaced) | op->pins | (op->traits & I4_READS_FAR ? use_of(op->x) : 0);
    }
    unsigned local = 0;
    for (struct i4_op *op = ops; op != ops + count; op++) {
        if ((op->traits & I4_READS_LINE) && (local & use_of(op->x)))
            op->x = I4_LINE_LOCAL(op->x);
        if (!(op->traits & I4_PUTS))
            continue;
        if (op->writes & ~op->reads)
            local = op->traits & I4_LOCAL ? local | op->writes : local & ~(unsigned)op->writes;
        if (local & use_of(op->y))
            op->y = I4_LINE_LOCAL(op->y);
    }
}

static void end_phase(struct i4_fast *fast, unsigned live)
{
    struct i4_queue *queue = fast->queue;
    const bool rga_live = live & I4_USE_RGA;
    if (fast->machine->mask_words >= TILES_PAST_CACHE)
        keep_local(queue->ops, queue->length,
                   live | (rga_live && !queue->rga_changed ? use_of(queue->rga_line) : 0));
    if (rga_live && queue->rga_changed) {
        add_own_op(fast, I4_DO_REST_RGA, 0);
        queue->rga_line = I4_RGA;
    }
    add_own_op(fast, I4_DO_END_TILE, 0);
    queue->phase.length = queue->length;
    const i4_sweep sweep = fast->phases ? i4_phases_find(fast, &queue->phase) : fast->path->sweep;
    if (fast->team)
        i4_team_sweep(fast->team, sweep, &queue->phase);
    else
        sweep(fast->workers, &queue->phase, 0, fast->machine->mask_words);
    queue->phase.mask_depth = queue->mask_depth;
    queue->length = 0;
    queue->number++;
    queue->rga_held = queue->rga_changed = false;
}

/* A route of a new value need not wait until all tiles have read the last one. */
static void rename_temp(struct i4_queue *queue, struct i4_op *op)
{
    if (op->reads & I4_USE_TEMP)
        op->x = queue->temp;
    if (op->writes & I4_USE_TEMP) {
        if (queue->lines[queue->temp].read_far == queue->number)
            queue->temp = I4_LINE_TEMP + I4_LINE_SPARE - queue->temp;
        op->y = queue->temp;
    }
}

/* Tiles run in any order, so no phase both writes a line and reads it across tiles. */
static bool must_wait(const struct i4_queue *queue, const struct i4_op *op)
{
    const uint32_t now = queue->number;
    if ((op->traits & I4_READS_FAR) &&
        (queue->lines[op->x].written == now || (op->x >= I4_LINE_ROWS && queue->scattered == now)))
        return true;
    if (op->traits & I4_SCATTERS)
        return queue->row_read_far == now;
    return (op->traits & I4_PUTS) && queue->lines[op->y].read_far == now;
}

static void note_lines(struct i4_queue *queue, const struct i4_op *op)
{
    if (op->traits & I4_READS_FAR) {
        queue->lines[op->x].read_far = queue->number;
        if (op->x >= I4_LINE_ROWS)
            queue->row_read_far = queue->number;
    }
    if (op->traits & I4_PUTS)
        queue->lines[op->y].written = queue->number;
    if (op->traits & I4_SCATTERS)
        queue->scattered = queue->number;
    queue->mask_depth += (size_t)op->nesting;
}

/* Between phases RGA needs no store of its own if the program has just stored it somewhere. */
static void follow_rga(struct i4_fast *fast, const struct i4_op *op)
{
    struct i4_queue *queue = fast->queue;
    const bool loses_copy = op->traits & I4_SCATTERS
                                ? queue->rga_line >= I4_LINE_ROWS
                                : (op->traits & I4_PUTS) && op->y == queue->rga_line;
    const bool rescues = loses_copy && (op->live & I4_USE_RGA);
    if ((op->reads & I4_USE_RGA) || rescues)
        hold_rga(fast);
    if ((op->writes & I4_USE_RGA) || rescues)
        queue->rga_held = queue->rga_changed = true;
    if (op->traits & I4_COPIES_RGA) {
        queue->rga_line = op->y;
        queue->rga_changed = false;
    }
}

static void cut_into_phases(struct i4_fast *fast)
{
    struct i4_queue *queue = fast->queue;
    i4_ops_find_dead(queue->waiting, queue->count);
    for (struct i4_op *op = queue->waiting; op != queue->waiting + queue->count; op++) {
        if (op->traits & I4_DEAD)
            continue;
        if ((op->traits & I4_ROUTES) && i4_plan_is_local(&fast->plans, op->z))
            op->traits &= (uint16_t) ~(I4_READS_FAR | I4_Z_VARIES);
        rename_temp(queue, op);
        /* The buffer does not outlast a phase, so its writer waits along with its reader. */
        if (must_wait(queue, op->writes & I4_USE_BUFFER ? op + 1 : op))
            end_phase(fast, op->live);
        follow_rga(fast, op);
        note_lines(queue, op);
        queue->ops[queue->length++] = *op;
    }
    if (queue->rga_line != I4_RGA) {
        hold_rga(fast);
        queue->rga_changed = true;
    }
}

/* For a few tiles, studying the ops costs more than it saves. False if they need more phases. */
static bool take_as_one_phase(struct i4_fast *fast)
{
    struct i4_queue *queue = fast->queue;
    size_t mask_depth = queue->mask_depth;
    for (const struct i4_op *op = queue->waiting; op != queue->waiting + queue->count; op++) {
        if (op->traits & I4_READS_FAR)
            return false;
        mask_depth += (size_t)op->nesting;
    }
    hold_rga(fast);
    memcpy(queue->ops + queue->length, queue->waiting, queue->count * sizeof *queue->ops);
    queue->length += queue->count;
    queue->mask_depth = mask_depth;
    queue->rga_changed = true;
    return true;
}

void i4_queue_flush(struct i4_fast *fast)
{
    struct i4_queue *queue = fast->queue;
    if (!queue || queue->count == 0)
        return;
    uint32_t *mask_depth = &fast->machine->control.mask_depth;
    queue->phase.mask_depth = queue->mask_depth = *mask_depth;
    if (fast->machine->mask_words >= TILES_PAST_CACHE || !take_as_one_phase(fast))
        cut_into_phases(fast);
    end_phase(fast, I4_USE_REGISTERS);
    queue->count = 0;
    *mask_depth = (uint32_t)queue->mask_depth;
    for (uint32_t i = 1; i < fast->worker_count; i++) {
        if (fast->workers[i].found) {
            fast->workers[0].found |= fast->workers[i].found;
            fast->workers[i].found = 0;
        }
    }
}
