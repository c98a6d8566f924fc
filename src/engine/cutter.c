#include "engine/cutter.h"

#include <stdlib.h>

enum event { WRITTEN, READ_FAR, EVENTS };

/* The last phases in which these happened. A count that wraps only ends a phase early. */
struct history {
    uint32_t last[EVENTS];
};

struct i4_cutter {
    struct i4_fast *fast;
    i4_phase_taker *take;
    struct i4_phase phase;
    uint32_t number;
    size_t mask_depth; /* after the ops that have joined a phase */

    uint64_t temp;     /* the line that stands for I4_LINE_TEMP */
    uint64_t rga_line; /* one that equals RGA, unless `rga_changed` */
    bool rga_changed;
    bool rga_held;

    struct i4_op ops[I4_CUTTER_ROOM + I4_OPS_A_PHASE];

    uint64_t any_row; /* the line after the last, which stands for rows that are not known */
    struct history rows;
    struct history lines[];
};

struct i4_cutter *i4_cutter_new(const struct i4_machine *machine)
{
    const size_t lines = I4_LINE_ROWS + (size_t)machine->config.memory;
    struct i4_cutter *cutter = calloc(1, sizeof *cutter + (lines + 1) * sizeof *cutter->lines);
    if (cutter) {
        cutter->phase.ops = cutter->ops;
        cutter->number = 1;
        cutter->temp = I4_LINE_TEMP;
        cutter->any_row = lines;
    }
    return cutter;
}

static void add_own_op(struct i4_cutter *cutter, enum i4_code code, uint64_t x)
{
    struct i4_op *op = &cutter->ops[cutter->phase.length++];
    *op = i4_fast_op(cutter->fast, code);
    op->x = x;
    op->traits = x >= I4_LINE_ROWS && cutter->fast->queue ? I4_X_VARIES : 0;
}

static void hold_rga(struct i4_cutter *cutter)
{
    if (!cutter->rga_held)
        add_own_op(cutter, I4_DO_HOLD_RGA, cutter->rga_line);
    cutter->rga_held = true;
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

static void end_phase(struct i4_cutter *cutter, unsigned live)
{
    const bool rga_live = live & I4_USE_RGA;
    keep_local(cutter->ops, cutter->phase.length,
               live | (rga_live && !cutter->rga_changed ? use_of(cutter->rga_line) : 0));
    if (rga_live && cutter->rga_changed) {
        add_own_op(cutter, I4_DO_REST_RGA, I4_RGA);
        cutter->rga_line = I4_RGA;
    }
    add_own_op(cutter, I4_DO_END_TILE, 0);
    cutter->take(cutter->fast, &cutter->phase);
    cutter->phase.mask_depth = cutter->mask_depth;
    cutter->phase.length = 0;
    cutter->number++;
    cutter->rga_held = cutter->rga_changed = false;
}

static void note(struct i4_cutter *cutter, enum event event, uint64_t line)
{
    cutter->lines[line].last[event] = cutter->number;
    if (line >= I4_LINE_ROWS)
        cutter->rows.last[event] = cutter->number;
}

static bool may_have_been(const struct i4_cutter *cutter, enum event event, uint64_t line)
{
    if (line == cutter->any_row)
        return cutter->rows.last[event] == cutter->number;
    return cutter->lines[line].last[event] == cutter->number ||
           (line >= I4_LINE_ROWS && cutter->lines[cutter->any_row].last[event] == cutter->number);
}

static bool writes_line(const struct i4_op *op)
{
    return op->traits & (I4_PUTS | I4_SCATTERS);
}

static uint64_t line_written(const struct i4_cutter *cutter, const struct i4_op *op)
{
    return op->traits & I4_SCATTERS ? cutter->any_row : op->y;
}

/* Puts in the op what is known of its lines and its plan. */
static void resolve(struct i4_cutter *cutter, struct i4_op *op)
{
    const unsigned unknown = cutter->fast->queue ? 0 : op->traits;
    if ((op->traits & I4_READS_LINE) && (unknown & I4_X_VARIES))
        op->x = cutter->any_row;
    if ((op->traits & I4_PUTS) && (unknown & I4_Y_VARIES))
        op->y = cutter->any_row;
    if ((op->traits & I4_ROUTES) && !(unknown & I4_Z_VARIES) &&
        i4_plan_is_local(&cutter->fast->plans, op->z))
        op->traits &= (uint16_t) ~(I4_READS_FAR | I4_Z_VARIES);
}

/* A route of a new value need not wait until all tiles have read the last one. */
static void rename_temp(struct i4_cutter *cutter, struct i4_op *op)
{
    if (op->reads & I4_USE_TEMP)
        op->x = cutter->temp;
    if (op->writes & I4_USE_TEMP) {
        if (may_have_been(cutter, READ_FAR, cutter->temp))
            cutter->temp = I4_LINE_TEMP + I4_LINE_SPARE - cutter->temp;
        op->y = cutter->temp;
    }
}

/* Tiles run in any order, so no phase both writes a line and reads it across tiles. */
static bool must_wait(const struct i4_cutter *cutter, const struct i4_op *op)
{
    return ((op->traits & I4_READS_FAR) && may_have_been(cutter, WRITTEN, op->x)) ||
           (writes_line(op) && may_have_been(cutter, READ_FAR, line_written(cutter, op)));
}

/* Between phases RGA needs no store of its own if the program has just stored it somewhere. */
static void follow_rga(struct i4_cutter *cutter, const struct i4_op *op)
{
    const uint64_t line = line_written(cutter, op);
    const bool loses_copy =
        writes_line(op) &&
        (line == cutter->any_row ? cutter->rga_line >= I4_LINE_ROWS : line == cutter->rga_line);
    const bool rescues = loses_copy && (op->live & I4_USE_RGA);
    if ((op->reads & I4_USE_RGA) || rescues)
        hold_rga(cutter);
    if ((op->writes & I4_USE_RGA) || rescues)
        cutter->rga_held = cutter->rga_changed = true;
    if ((op->traits & I4_COPIES_RGA) && line != cutter->any_row) {
        cutter->rga_line = line;
        cutter->rga_changed = false;
    }
}

static void add_op(struct i4_cutter *cutter, struct i4_op *op)
{
    rename_temp(cutter, op);
    /* The buffer does not outlast a phase, so its writer waits along with its reader. */
    if (must_wait(cutter, op) || ((op->writes & I4_USE_BUFFER) && must_wait(cutter, op + 1)))
        end_phase(cutter, op->live);
    follow_rga(cutter, op);
    if (op->traits & I4_READS_FAR)
        note(cutter, READ_FAR, op->x);
    if (writes_line(op))
        note(cutter, WRITTEN, line_written(cutter, op));
    cutter->mask_depth += (size_t)op->nesting;
    cutter->ops[cutter->phase.length++] = *op;
}

size_t i4_cut(struct i4_fast *fast, struct i4_op *ops, size_t count, size_t mask_depth,
              i4_phase_taker *take)
{
    struct i4_cutter *cutter = fast->cutter;
    cutter->fast = fast;
    cutter->take = take;
    cutter->phase.mask_depth = cutter->mask_depth = mask_depth;
    i4_ops_find_dead(ops, count);
    for (struct i4_op *op = ops; op != ops + count; op++)
        resolve(cutter, op);
    for (struct i4_op *op = ops; op != ops + count; op++)
        if (!(op->traits & I4_DEAD))
            add_op(cutter, op);
    if (cutter->rga_line != I4_RGA) {
        hold_rga(cutter);
        cutter->rga_changed = true;
    }
    end_phase(cutter, I4_USE_REGISTERS);
    return cutter->mask_depth;
}
