/* The phase splitter; splitter.h has the algorithm. */
#include "engine/translate/splitter.h"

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

struct i4_splitter {
    struct i4_fast *fast;
    i4_phase_taker *take;
    struct i4_phase phase;
    uint64_t earlier;  /* the ops before those in hand */
    size_t mask_depth; /* after the ops that have joined a phase */

    uint64_t temp;     /* the line that stands for I4_LINE_TEMP */
    uint64_t rga_line; /* one that equals RGA, unless `rga_changed` */
    bool rga_changed;
    bool rga_loaded;

    /* Op i conflicts with op `follows[i] - 1`, so a cut must fall between them; 0 if with none. */
    uint16_t follows[I4_SPLITTER_CAPACITY];
    bool is_followed[I4_SPLITTER_CAPACITY]; /* whether `follows` holds this number */

    /* Op i has the row of op `last_use[i] - 1`; 0 for a new row, and UINT16_MAX for none. */
    uint16_t last_use[I4_SPLITTER_CAPACITY];

    struct i4_op ops[I4_SPLITTER_CAPACITY + I4_OPS_PER_PHASE];

    uint64_t any_row; /* the line after the last, which stands for rows that are not known */
    struct history rows;
    struct history lines[];
};

struct i4_splitter *i4_splitter_new(const struct i4_machine *machine)
{
    const size_t lines = I4_LINE_ROWS + (size_t)machine->config.memory;
    struct i4_splitter *splitter =
        calloc(1, sizeof *splitter + (lines + 1) * sizeof *splitter->lines);
    if (splitter) {
        splitter->phase.ops = splitter->ops;
        splitter->temp = I4_LINE_TEMP;
        splitter->any_row = lines;
    }
    return splitter;
}

static void add_own_op(struct i4_splitter *splitter, enum i4_code code, uint64_t x)
{
    struct i4_op *op = &splitter->ops[splitter->phase.length++];
    *op = i4_fast_op(splitter->fast, code);
    op->x = x;
    op->traits = x >= I4_LINE_ROWS && splitter->fast->queue ? I4_X_VARIES : 0;
    op->traits |= code == I4_DO_SPILL_RGA ? I4_COPIES_RGA : 0;
}

static void load_rga(struct i4_splitter *splitter)
{
    if (!splitter->rga_loaded)
        add_own_op(splitter, I4_DO_LOAD_RGA, splitter->rga_line);
    splitter->rga_loaded = true;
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
        const unsigned replaced = op->traits & I4_WRITES_LINE ? op->writes & ~op->reads : 0U;
        if (replaced & ~wanted & ~op->pins)
            op->traits |= I4_LOCAL;
        wanted = (wanted & ~replaced) | op->pins | (op->traits & I4_READS_FAR ? use_of(op->x) : 0);
    }
    unsigned local = 0;
    for (struct i4_op *op = ops; op != ops + count; op++) {
        if ((op->traits & I4_READS_LINE) && (local & use_of(op->x)))
            op->x = I4_LINE_LOCAL(op->x);
        if (!(op->traits & I4_WRITES_LINE))
            continue;
        if (op->writes & ~op->reads)
            local = op->traits & I4_LOCAL ? local | op->writes : local & ~(unsigned)op->writes;
        if (local & use_of(op->y))
            op->y = I4_LINE_LOCAL(op->y);
    }
}

static void end_phase(struct i4_splitter *splitter, unsigned live)
{
    const bool rga_live = live & I4_USE_RGA;
    keep_local(splitter->ops, splitter->phase.length,
               live | (rga_live && !splitter->rga_changed ? use_of(splitter->rga_line) : 0));
    if (rga_live && splitter->rga_changed) {
        add_own_op(splitter, I4_DO_SPILL_RGA, I4_RGA);
        splitter->rga_line = I4_RGA;
    }
    add_own_op(splitter, I4_DO_END_TILE, 0);
    splitter->take(splitter->fast, &splitter->phase);
    splitter->phase.mask_depth = splitter->mask_depth;
    splitter->phase.length = 0;
    splitter->rga_loaded = splitter->rga_changed = false;
}

static void note(struct i4_splitter *splitter, enum event event, uint64_t line, size_t i)
{
    splitter->lines[line].last[event] = splitter->earlier + i + 1;
    if (line >= I4_LINE_ROWS)
        splitter->rows.last[event] = splitter->earlier + i + 1;
}

/* The place after the last op in hand that may have done this to the line; 0 for none. */
static size_t after_last(const struct i4_splitter *splitter, enum event event, uint64_t line)
{
    uint64_t last =
        (line == splitter->any_row ? splitter->rows : splitter->lines[line]).last[event];
    if (line >= I4_LINE_ROWS)
        last = I4_MAX(last, splitter->lines[splitter->any_row].last[event]);
    return last > splitter->earlier ? last - splitter->earlier : 0;
}

static bool writes_line(const struct i4_op *op)
{
    return op->traits & (I4_WRITES_LINE | I4_SCATTERS);
}

static uint64_t line_written(const struct i4_splitter *splitter, const struct i4_op *op)
{
    return op->traits & I4_SCATTERS ? splitter->any_row : op->y;
}

/* Puts in the op what is known of its lines and its plan. */
static void resolve(struct i4_splitter *splitter, struct i4_op *op)
{
    const unsigned unknown = splitter->fast->queue ? 0 : op->traits;
    if ((op->traits & I4_READS_LINE) && (unknown & I4_X_VARIES))
        op->x = splitter->any_row;
    if ((op->traits & I4_WRITES_LINE) && (unknown & I4_Y_VARIES))
        op->y = splitter->any_row;
    if ((op->traits & I4_ROUTES) && !(unknown & I4_Z_VARIES) &&
        i4_plan_reach(&splitter->fast->plans, op->z) == 1)
        op->traits &= (uint16_t) ~(I4_READS_FAR | I4_Z_VARIES);
}

/* A route of a new value need not wait until all tiles have read the last one. */
static void rename_temp(struct i4_splitter *splitter, struct i4_op *op)
{
    if (op->reads & I4_USE_TEMP)
        op->x = splitter->temp;
    if (op->writes & I4_USE_TEMP) {
        if (after_last(splitter, READ_FAR, splitter->temp) > 0)
            splitter->temp = I4_LINE_TEMP + I4_LINE_SPARE - splitter->temp;
        op->y = splitter->temp;
    }
}

/* Tiles run in any order, so no phase both writes a line and reads it across tiles. */
static void find_conflicts(struct i4_splitter *splitter, const struct i4_op *op, size_t i)
{
    size_t follows = 0;
    if (op->traits & I4_READS_FAR)
        follows = after_last(splitter, WRITTEN, op->x);
    if (writes_line(op)) {
        const size_t read = after_last(splitter, READ_FAR, line_written(splitter, op));
        follows = I4_MAX(follows, read);
        note(splitter, WRITTEN, line_written(splitter, op), i);
    }
    if (op->traits & I4_READS_FAR)
        note(splitter, READ_FAR, op->x, i);
    splitter->follows[i] = (uint16_t)follows;
    splitter->is_followed[follows] = true;
}

static void follow_row(struct i4_splitter *splitter, const struct i4_op *op, size_t i)
{
    const uint64_t line = op->code == I4_OP_STA ? op->y : op->traits & I4_READS_LINE ? op->x : 0;
    splitter->last_use[i] = UINT16_MAX;
    if ((int64_t)line >= I4_LINE_ROWS && splitter->fast->queue) {
        splitter->last_use[i] = (uint16_t)after_last(splitter, USED, line);
        note(splitter, USED, line, i);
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
static size_t choose_cut(const struct i4_splitter *splitter, const struct i4_op *ops, size_t start,
                         size_t count)
{
    size_t cut = start;
    for (size_t rows = 0; cut < count && splitter->follows[cut] <= start; cut++)
        if (splitter->last_use[cut] <= start && ++rows > MAX_ROWS)
            break;
    if (cut == count)
        return count;
    const size_t min = splitter->follows[cut] > start ? start : (start + cut) / 2;
    for (size_t earlier = cut; earlier > min && !splitter->is_followed[earlier--];)
        if (count_carried(&ops[earlier]) < count_carried(&ops[cut]))
            cut = earlier;
    return cut;
}

/* The two places of I4_LINE_TEMP count as one, since keep_local saves only the last write to
 * either. */
static bool overwrites(const struct i4_splitter *splitter, uint64_t written, uint64_t line)
{
    if (written == splitter->any_row)
        return line >= I4_LINE_ROWS;
    return written == line || (use_of(written) & use_of(line));
}

/* Between phases RGA needs no store of its own if the program has just stored it somewhere. */
static void follow_rga(struct i4_splitter *splitter, const struct i4_op *op)
{
    const uint64_t line = line_written(splitter, op);
    const bool loses_copy = writes_line(op) && overwrites(splitter, line, splitter->rga_line);
    const bool rescues = loses_copy && (op->live & I4_USE_RGA);
    if ((op->reads & I4_USE_RGA) || rescues)
        load_rga(splitter);
    if ((op->writes & I4_USE_RGA) || rescues)
        splitter->rga_loaded = splitter->rga_changed = true;
    if ((op->traits & I4_COPIES_RGA) && line != splitter->any_row) {
        splitter->rga_line = line;
        splitter->rga_changed = false;
    }
}

/* Gives the number of live ops, which it moves to the front. */
static size_t analyse(struct i4_splitter *splitter, struct i4_op *ops, size_t count)
{
    size_t live = 0;
    i4_ops_find_dead(ops, count);
    memset(splitter->is_followed, false, count);
    for (size_t i = 0; i < count; i++) {
        if (ops[i].traits & I4_DEAD)
            continue;
        ops[live] = ops[i];
        resolve(splitter, &ops[live]);
        rename_temp(splitter, &ops[live]);
        find_conflicts(splitter, &ops[live], live);
        follow_row(splitter, &ops[live], live);
        live++;
    }
    splitter->earlier += live;
    return live;
}

size_t i4_split(struct i4_fast *fast, struct i4_op *ops, size_t count, size_t mask_depth,
                i4_phase_taker *take)
{
    struct i4_splitter *splitter = fast->splitter;
    splitter->fast = fast;
    splitter->take = take;
    splitter->phase.mask_depth = splitter->mask_depth = mask_depth;
    count = analyse(splitter, ops, count);
    for (size_t i = 0; i < count;) {
        for (const size_t cut = choose_cut(splitter, ops, i, count); i < cut; i++) {
            follow_rga(splitter, &ops[i]);
            splitter->mask_depth += (size_t)ops[i].nesting;
            splitter->ops[splitter->phase.length++] = ops[i];
        }
        if (i == count && splitter->rga_line != I4_RGA) {
            load_rga(splitter);
            splitter->rga_changed = true;
        }
        end_phase(splitter, i < count ? ops[i].live : I4_USE_REGISTERS);
    }
    return splitter->mask_depth;
}
