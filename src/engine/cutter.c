#include "engine/cutter.h"

#include <limits.h>
#include <stdlib.h>

/* In a large array, a phase that reads more rows than this waits for memory, since the host fetches
 * ahead along only a few. */
enum { MAX_ROWS = 16 };

enum event { WRITTEN, READ_FAR, USED, EVENTS };

/* The last op that did each thing to a line. Ops count from 1, over all that were ever cut. */
struct history {
    uint64_t last[EVENTS];
};

struct i4_cutter {
    struct i4_fast *fast;
    i4_phase_taker *take;
    struct i4_phase phase;
    uint64_t earlier;  /* the ops before those in hand */
    size_t mask_depth; /* after the ops that have joined a phase */

    uint64_t temp;     /* the line that stands for I4_LINE_TEMP */
    uint64_t rga_line; /* one that equals RGA, unless `rga_changed` */
    bool rga_changed;
    bool rga_held;

    /* Op i conflicts with op `follows[i] - 1`, so a cut must fall between them; 0 if with none. */
    uint16_t follows[I4_CUTTER_ROOM];
    bool is_followed[I4_CUTTER_ROOM]; /* whether `follows` holds this number */

    /* Op i has the row of op `last_use[i] - 1`; 0 for a new row, and UINT16_MAX for none. */
    uint16_t last_use[I4_CUTTER_ROOM];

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
    cutter->rga_held = cutter->rga_changed = false;
}

static void note(struct i4_cutter *cutter, enum event event, uint64_t line, size_t i)
{
    cutter->lines[line].last[event] = cutter->earlier + i + 1;
    if (line >= I4_LINE_ROWS)
        cutter->rows.last[event] = cutter->earlier + i + 1;
}

/* The place after the last op in hand that may have done this to the line; 0 for none. */
static size_t after_last(const struct i4_cutter *cutter, enum event event, uint64_t line)
{
    uint64_t last = (line == cutter->any_row ? cutter->rows : cutter->lines[line]).last[event];
    if (line >= I4_LINE_ROWS)
        last = I4_MAX(last, cutter->lines[cutter->any_row].last[event]);
    return last > cutter->earlier ? last - cutter->earlier : 0;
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
        i4_plan_reach(&cutter->fast->plans, op->z) == 1)
        op->traits &= (uint16_t) ~(I4_READS_FAR | I4_Z_VARIES);
}

/* A route of a new value need not wait until all tiles have read the last one. */
static void rename_temp(struct i4_cutter *cutter, struct i4_op *op)
{
    if (op->reads & I4_USE_TEMP)
        op->x = cutter->temp;
    if (op->writes & I4_USE_TEMP) {
        if (after_last(cutter, READ_FAR, cutter->temp) > 0)
            cutter->temp = I4_LINE_TEMP + I4_LINE_SPARE - cutter->temp;
        op->y = cutter->temp;
    }
}

/* Tiles run in any order, so no phase both writes a line and reads it across tiles. */
static void find_conflicts(struct i4_cutter *cutter, const struct i4_op *op, size_t i)
{
    size_t follows = 0;
    if (op->traits & I4_READS_FAR)
        follows = after_last(cutter, WRITTEN, op->x);
    if (writes_line(op)) {
        const size_t read = after_last(cutter, READ_FAR, line_written(cutter, op));
        follows = I4_MAX(follows, read);
        note(cutter, WRITTEN, line_written(cutter, op), i);
    }
    if (op->traits & I4_READS_FAR)
        note(cutter, READ_FAR, op->x, i);
    cutter->follows[i] = (uint16_t)follows;
    cutter->is_followed[follows] = true;
}

static void follow_row(struct i4_cutter *cutter, const struct i4_op *op, size_t i)
{
    const uint64_t line = op->code == I4_OP_STA ? op->y : op->traits & I4_READS_LINE ? op->x : 0;
    cutter->last_use[i] = UINT16_MAX;
    if ((int64_t)line >= I4_LINE_ROWS && cutter->fast->queue) {
        cutter->last_use[i] = (uint16_t)after_last(cutter, USED, line);
        note(cutter, USED, line, i);
    }
}

/* The lines that would carry values over a cut before this op. The buffer cannot. */
static int count_carried(const struct i4_op *op)
{
    const unsigned stored = op[-1].traits & I4_COPIES_RGA ? I4_USE_RGA : 0;
    return op->live & I4_USE_BUFFER ? INT_MAX : __builtin_popcount(op->live & ~stored);
}

/* A phase must end before its first op that conflicts with an earlier one, or that would take one
 * row too many. The cut may move back from there to where fewer lines are live, but not past an op
 * that some later one must follow, nor more than half way. */
static size_t choose_cut(const struct i4_cutter *cutter, const struct i4_op *ops, size_t start,
                         size_t count)
{
    size_t cut = start;
    for (size_t rows = 0; cut < count && cutter->follows[cut] <= start; cut++)
        if (cutter->last_use[cut] <= start && ++rows > MAX_ROWS)
            break;
    if (cut == count)
        return count;
    const size_t least = cutter->follows[cut] > start ? start : (start + cut) / 2;
    for (size_t earlier = cut; earlier > least && !cutter->is_followed[earlier--];)
        if (count_carried(&ops[earlier]) < count_carried(&ops[cut]))
            cut = earlier;
    return cut;
}

/* The two places of I4_LINE_TEMP count as one, since keep_local saves only the last write to
 * either. */
static bool spoils(const struct i4_cutter *cutter, uint64_t written, uint64_t line)
{
    if (written == cutter->any_row)
        return line >= I4_LINE_ROWS;
    return written == line || (use_of(written) & use_of(line));
}

/* Between phases RGA needs no store of its own if the program has just stored it somewhere. */
static void follow_rga(struct i4_cutter *cutter, const struct i4_op *op)
{
    const uint64_t line = line_written(cutter, op);
    const bool loses_copy = writes_line(op) && spoils(cutter, line, cutter->rga_line);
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

/* Gives the number of live ops, which it moves to the front. */
static size_t study(struct i4_cutter *cutter, struct i4_op *ops, size_t count)
{
    size_t live = 0;
    i4_ops_find_dead(ops, count);
    memset(cutter->is_followed, false, count);
    for (size_t i = 0; i < count; i++) {
        if (ops[i].traits & I4_DEAD)
            continue;
        ops[live] = ops[i];
        resolve(cutter, &ops[live]);
        rename_temp(cutter, &ops[live]);
        find_conflicts(cutter, &ops[live], live);
        follow_row(cutter, &ops[live], live);
        live++;
    }
    cutter->earlier += live;
    return live;
}

size_t i4_cut(struct i4_fast *fast, struct i4_op *ops, size_t count, size_t mask_depth,
              i4_phase_taker *take)
{
    struct i4_cutter *cutter = fast->cutter;
    cutter->fast = fast;
    cutter->take = take;
    cutter->phase.mask_depth = cutter->mask_depth = mask_depth;
    count = study(cutter, ops, count);
    for (size_t i = 0; i < count;) {
        for (const size_t cut = choose_cut(cutter, ops, i, count); i < cut; i++) {
            follow_rga(cutter, &ops[i]);
            cutter->mask_depth += (size_t)ops[i].nesting;
            cutter->ops[cutter->phase.length++] = ops[i];
        }
        if (i == count && cutter->rga_line != I4_RGA) {
            hold_rga(cutter);
            cutter->rga_changed = true;
        }
        end_phase(cutter, i < count ? ops[i].live : I4_USE_REGISTERS);
    }
    return cutter->mask_depth;
}
