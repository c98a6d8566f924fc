/* Lowering array ops, for every vector of a tile. The few that go PE by PE, and the probes, become
 * calls to their handlers in the interpreter. */
#include <stdlib.h>

#include "engine/jit/lower.h"
#include "isa/effects.h"

/* Masked ops are worth a test for a disabled tile, if there are this many in a row. */
enum { WORTH_SKIPPING = 4 };

/* What an op can name: x, y and RGA or RGX. */
enum { LINES_PER_OP = 3 };

enum { TILE_BYTES = I4_TILE * sizeof(uint64_t), PREFETCH_TILES = 8 };

typedef i4_ref tile_values[I4_TILE_VECTORS];

static struct i4_tile_line *fixed_line(struct i4_tile *t, uint64_t line)
{
    return i4_tile_line(t, i4_uop_const(t->b, line));
}

static struct i4_tile_line *rga_line(struct i4_tile *t)
{
    return fixed_line(t, i4_is_one_tile(t->l->fast) ? I4_RGA : I4_LINE_LOCAL_RGA);
}

static struct i4_tile_line *line_of(struct i4_tile *t, const struct i4_op *op,
                                    const uint64_t *field)
{
    return i4_tile_line(t, i4_lower_field(t->l, op, field));
}

static void read_line(struct i4_tile *t, struct i4_tile_line *line, tile_values values)
{
    I4_EACH_VECTOR(t, i)
    values[i] = i4_tile_read(t, line, i);
}

static void repeat_word(struct i4_tile *t, i4_ref word, tile_values values)
{
    I4_EACH_VECTOR(t, i)
    values[i] = i % I4_STRIP_VECTORS ? values[i - 1] : i4_uop_splat(t->b, word);
}

/* ---- Routes ---- */

/* Every tile reads only its own words, and in the same way, which is known now. */
static bool is_shuffle(const struct i4_tile *t, const struct i4_op *op)
{
    return !(op->traits & I4_Z_VARIES) &&
           (i4_is_one_tile(t->l->fast) || !(op->traits & I4_READS_FAR));
}

static void shuffle(struct i4_tile *t, const struct i4_op *op, tile_values values)
{
    struct i4_tile_line *line = line_of(t, op, &op->x);
    const unsigned count = t->b->target->lanes;
    const unsigned last_pe = t->l->machine->config.pes - 1;
    I4_EACH_VECTOR(t, i)
    {
        i4_ref sources[I4_MAX_LANES];
        unsigned lanes[I4_MAX_LANES];
        for (unsigned lane = 0; lane < count; lane++) {
            const unsigned pe = i4_plan_source(&t->l->fast->plans, (size_t)op->z,
                                               I4_MIN(i * count + lane, last_pe));
            sources[lane] = i4_tile_read(t, line, pe / count);
            lanes[lane] = pe % count;
        }
        values[i] = i4_uop_shuffle(t->b, sources, lanes);
    }
}

static I4_JIT_ABI void collect_route(struct i4_worker *worker, uint64_t buffer,
                                     const uint64_t *words, uint64_t entry)
{
    uint64_t *out = worker->route_buffers[buffer];
    worker->fast->path->follow_record(out, words, worker->fast->plans.pool, (int32_t)entry);
    worker->route_words[buffer] = out;
}

static i4_ref route_pointer(const struct i4_tile *t, size_t buffer)
{
    return i4_uop_word_with(t->b, I4_U_ADD, I4_WORKER_FIELD(t->l, route_words),
                            buffer * sizeof(uint64_t *));
}

/* Leaves in the worker the address of the words that this tile receives. */
static void find_route(struct i4_tile *t, const struct i4_op *op, size_t buffer)
{
    const struct i4_lowering *l = t->l;
    struct i4_builder *b = t->b;
    struct i4_tile_line *line = line_of(t, op, &op->x);
    const uint32_t done = i4_uop_new_label(b);
    const i4_ref pool = i4_lower_load(l, i4_lower_address(l, &l->fast->plans.pool));
    const i4_ref entries = i4_lower_element(l, pool, t->index, sizeof(int32_t));
    const i4_ref entry = i4_uop_access(
        b, I4_U_LOAD, sizeof(int32_t),
        i4_lower_element(l, entries, i4_lower_field(l, op, &op->z), sizeof(int32_t)), 0, 0);
    const i4_ref words = i4_tile_line_address(t, line->number);
    _Static_assert(I4_PLAN_KINDS == sizeof(uint64_t), "a run's entry is its distance in bytes");
    i4_tile_flush_line(t, line);
    i4_lower_store(l, route_pointer(t, buffer), i4_uop_word(b, I4_U_ADD, entry, words));
    i4_uop_branch(b, I4_U_BRANCH,
                  (struct i4_uop_test){i4_uop_word_with(b, I4_U_AND, entry, I4_PLAN_KINDS - 1),
                                       I4_IF_EQUAL, i4_uop_const(b, I4_PLAN_RUN)},
                  done);
    I4_LOWER_CALL(l, collect_route, i4_uop_pinned(b, I4_WORKER), i4_uop_const(b, buffer), words,
                  entry);
    i4_uop_bind_label(b, done, I4_LABEL_PLAIN);
}

static bool follows_plan(const struct i4_tile *t, const struct i4_op *op)
{
    return op->access == I4_FROM_ROUTE && !is_shuffle(t, op);
}

/* No phase writes a line that it reads across tiles. So several routes can be found in advance,
 * while no vectors are in registers. */
static void find_routes(struct i4_tile *t, const struct i4_op *op, const struct i4_op *end)
{
    const size_t max = i4_is_one_tile(t->l->fast) ? 1 : I4_ROUTE_BUFFERS;
    t->routes_used = t->routes_found = 0;
    for (; op != end && t->routes_found < max; op++)
        if (follows_plan(t, op))
            find_route(t, op, t->routes_found++);
    i4_tile_drop_vectors(t);
}

static void read_route(struct i4_tile *t, tile_values values)
{
    const unsigned size = t->b->target->lanes * (unsigned)sizeof(uint64_t);
    I4_ASSERT(t->routes_used < t->routes_found);
    const i4_ref words = i4_lower_load(t->l, route_pointer(t, t->routes_used++));
    I4_EACH_VECTOR(t, i)
    values[i] = i4_uop_access(t->b, I4_U_VLOAD, size, words, (size_t)i * size, 0);
}

/* ---- Ops ---- */

static void prefetch(struct i4_tile *t, const struct i4_tile_line *line)
{
    const i4_ref words = i4_tile_line_address(t, line->number);
    I4_EACH_VECTOR(t, i)
    {
        const size_t offset = (size_t)i * t->b->target->lanes * sizeof(uint64_t);
        const i4_ref ref = i4_uop_access(t->b, I4_U_PREFETCH, 1, words,
                                         (size_t)PREFETCH_TILES * TILE_BYTES + offset, 0);
        t->b->uops[ref].is_live = offset % I4_CACHE_LINE == 0;
    }
}

static void read_operand(struct i4_tile *t, const struct i4_op *op, tile_values values)
{
    if (op->code == I4_OP_BCAST) {
        const struct i4_lowering *l = t->l;
        struct i4_tile_line *line = line_of(t, op, &op->x);
        const i4_ref start = i4_lower_element(l, i4_lower_address(l, l->machine->registers[I4_RGA]),
                                              line->number, l->machine->stride * sizeof(uint64_t));
        i4_tile_flush_line(t, line);
        const i4_ref word = i4_lower_load(
            l, i4_lower_element(l, start, i4_lower_field(l, op, &op->y), sizeof(uint64_t)));
        t->b->uops[word].in_lines = true;
        repeat_word(t, word, values);
    } else if (op->access == I4_FROM_SCALAR) {
        repeat_word(t, i4_lower_field(t->l, op, &op->x), values);
    } else if (op->access != I4_FROM_ROUTE) {
        struct i4_tile_line *line =
            op->access == I4_FROM_RGA ? rga_line(t) : line_of(t, op, &op->x);
        if (op->traits & I4_COLD)
            prefetch(t, line);
        read_line(t, line, values);
    } else if (is_shuffle(t, op)) {
        shuffle(t, op, values);
    } else {
        read_route(t, values);
    }
}

/* line = line op x, under the mask. */
static void update(struct i4_tile *t, struct i4_tile_line *line, enum i4_opcode opcode,
                   tile_values values)
{
    const bool replaces = i4_uop_same(t->b, i4_tile_mask(t, I4_E)->word, t->present) &&
                          (i4_opcode_is_store(opcode) || i4_opcode_is_load(opcode));
    I4_EACH_VECTOR(t, i)
    values[i] = i4_tile_update(t, opcode, replaces ? 0 : i4_tile_read(t, line, i), values[i]);
    i4_tile_write(t, line, values);
}

static void swap(struct i4_tile *t, const struct i4_op *op)
{
    tile_values a;
    tile_values b;
    read_line(t, rga_line(t), a);
    read_line(t, fixed_line(t, op->y), b);
    update(t, rga_line(t), I4_OP_LDA, b);
    i4_tile_write(t, fixed_line(t, op->y), a);
}

static void number_pes(struct i4_tile *t)
{
    struct i4_builder *b = t->b;
    tile_values values;
    repeat_word(t, i4_uop_word_with(b, I4_U_MUL, t->index, I4_TILE), values);
    I4_EACH_VECTOR(t, i)
    {
        struct i4_lanes numbers;
        for (unsigned lane = 0; lane < I4_MAX_LANES; lane++)
            numbers.words[lane] = i * b->target->lanes + lane;
        values[i] = i4_uop_compute(b, I4_OP_ADD, values[i], i4_uop_lanes(b, numbers));
    }
    i4_tile_write(t, fixed_line(t, I4_LINE_BUFFER), values);
}

static I4_JIT_ABI void run_handler(struct i4_worker *worker, const struct i4_op *op)
{
    i4_worker_take_tile(worker, worker->tile);
    op->run(worker, op);
}

static bool needs_handler(const struct i4_op *op)
{
    switch (op->code) {
    case I4_OP_DIV:
    case I4_OP_MOD:
        return op->access != I4_FROM_SCALAR || (op->traits & I4_X_VARIES) || op->x == 0;
    case I4_DO_LOAD_RGA:
    case I4_DO_SPILL_RGA:
    case I4_DO_NUMBER_PES:
    case I4_DO_COUNT_WORK:
        return false;
    default:
        return op->code == I4_OP_GET || op->code >= I4_OPCODES;
    }
}

static void call_handler(struct i4_tile *t, const struct i4_op *op)
{
    i4_tile_flush_uses(t, op->reads, op->code == I4_DO_GATHER || (op->traits & I4_SCATTERS));
    if (op->traits & I4_READS_LINE)
        i4_tile_flush_line(t, line_of(t, op, &op->x));
    i4_tile_store_masks(t);
    I4_LOWER_CALL(t->l, run_handler, i4_uop_pinned(t->b, I4_WORKER), i4_lower_op_address(t->l, op));
    i4_tile_drop_vectors(t);
}

static void lower_work(struct i4_tile *t, const struct i4_op *op)
{
    tile_values x;
    tile_values a;
    read_operand(t, op, x);
    if (i4_opcode_is_test(op->code)) {
        read_line(t, op->pins & I4_USE_RGA ? rga_line(t) : fixed_line(t, I4_RGX), a);
        i4_tile_test(t, op, a, x);
    } else if (op->code == I4_OP_LDB) {
        i4_tile_write(t, line_of(t, op, &op->y), x);
    } else if (op->traits & I4_WRITES_LINE) {
        update(t, line_of(t, op, &op->y), op->code, x);
    } else {
        update(t, rga_line(t), op->code == I4_OP_BCAST ? I4_OP_LDA : op->code, x);
    }
}

static void lower_op(struct i4_tile *t, const struct i4_op *op)
{
    tile_values values;
    if (needs_handler(op)) {
        call_handler(t, op);
    } else if (op->code == I4_DO_LOAD_RGA || op->code == I4_DO_SPILL_RGA) {
        const bool loads = op->code == I4_DO_LOAD_RGA;
        read_line(t, loads ? line_of(t, op, &op->x) : rga_line(t), values);
        i4_tile_write(t, loads ? rga_line(t) : fixed_line(t, I4_RGA), values);
    } else if (op->code == I4_DO_NUMBER_PES) {
        number_pes(t);
    } else if (op->code == I4_DO_COUNT_WORK || i4_opcodes[op->code].cost == I4_CLASS_MODE) {
        i4_tile_mask_op(t, op);
    } else if (op->code == I4_OP_SWAP) {
        swap(t, op);
    } else {
        lower_work(t, op);
    }
}

/* ---- Tiles ---- */

/* Whether it does nothing that lasts, in a tile that is wholly disabled. */
static bool may_skip(const struct i4_op *op)
{
    if (op->writes & I4_USE_BUFFER)
        op++;
    if ((op->traits & I4_UNMASKED) || op->code == I4_OP_LDB || op->code == I4_OP_SWAP)
        return false;
    return op->writes == I4_USE_RGA || (op->traits & (I4_WRITES_LINE | I4_SCATTERS));
}

/* Lowers the ops that a disabled tile can skip, and gives their end. A store must be skipped, since
 * its row may be one that the program never touches. */
static const struct i4_op *lower_masked_ops(struct i4_tile *t, const struct i4_op *op,
                                            const struct i4_op *end)
{
    struct i4_builder *b = t->b;
    const struct i4_tile_mask *enabled = i4_tile_mask(t, I4_E);
    const struct i4_op *last = op;
    size_t routes = t->routes_used;
    bool stores = false;
    bool calls = false;
    for (; last != end && may_skip(last); last++) {
        routes += follows_plan(t, last);
        if (routes > t->routes_found)
            break;
        stores = stores || last->code == I4_OP_STA;
        calls = calls || needs_handler(last);
    }
    const bool is_known = i4_uop_is_const(b, enabled->word);
    const bool pays =
        last - op >= WORTH_SKIPPING && !enabled->has_lanes && !i4_is_one_tile(t->l->fast);
    const bool tests = (stores || pays) && !(is_known && i4_uop_value(b, enabled->word) != 0);
    const uint32_t label = tests ? i4_uop_new_label(b) : 0;
    if (tests) {
        if (calls)
            i4_tile_store_masks(t);
        i4_tile_note_stores(t);
        i4_uop_branch(b, I4_U_BRANCH,
                      (struct i4_uop_test){enabled->word, I4_IF_EQUAL, i4_uop_const(b, 0)}, label);
        t->skip = (i4_ref)b->count;
    }
    while (op != last)
        lower_op(t, op++);
    if (tests) {
        i4_tile_note_stores(t);
        i4_uop_bind_label(b, label, I4_LABEL_PLAIN);
        i4_tile_drop_vectors(t);
        t->skip = 0;
    }
    return last;
}

static void add_to_worker(const struct i4_tile *t, i4_ref counter, i4_ref amount)
{
    if (!i4_uop_same(t->b, amount, i4_uop_const(t->b, 0)))
        i4_uop_access(t->b, I4_U_ADD_TO, sizeof(uint64_t), counter, 0, amount);
}

static void lower_ops(struct i4_tile *t, const struct i4_op *op, const struct i4_op *end)
{
    if (!i4_is_one_tile(t->l->fast))
        find_routes(t, op, end);
    while (op != end) {
        if (op->traits & I4_UNMASKED)
            t->masks[I4_E] =
                (struct i4_tile_mask){t->present, .must_store = t->masks[I4_E].must_store};
        if (follows_plan(t, op) && t->routes_used == t->routes_found)
            find_routes(t, op, end);
        if (may_skip(op))
            op = lower_masked_ops(t, op, end);
        else
            lower_op(t, op++);
    }
    i4_tile_flush_uses(t, 0, true);
    for (uint64_t line = 0; line < I4_LINE_ROWS; line++)
        if (line < I4_LINE_TEMP || !i4_is_one_tile(t->l->fast))
            i4_tile_flush_line(t, fixed_line(t, line));
    i4_tile_note_stores(t);
    i4_tile_store_masks(t);
    add_to_worker(t, I4_WORKER_FIELD(t->l, enabled), t->enabled);
    add_to_worker(t, I4_WORKER_FIELD(t->l, serial_clocks), t->serial_clocks);
}

struct i4_tile i4_tile_begin(const struct i4_lowering *l, i4_ref index, i4_ref mask_depth)
{
    struct i4_builder *b = l->b;
    const struct i4_machine *machine = l->machine;
    const unsigned lanes = b->target->lanes;
    const struct i4_uop_test is_last = {index, I4_IF_EQUAL,
                                        i4_uop_const(b, machine->mask_words - 1)};
    const i4_ref last_pes = i4_uop_const(b, i4_mask_present(machine, machine->mask_words - 1));
    return (struct i4_tile){
        .l = l,
        .b = b,
        .vectors = (I4_MIN(machine->config.pes, (unsigned)I4_TILE) + lanes - 1) / lanes,
        .index = index,
        .present = machine->config.pes % I4_TILE == 0
                       ? last_pes
                       : i4_uop_select(b, is_last, last_pes, i4_uop_const(b, UINT64_MAX)),
        .mask_depth = mask_depth,
        .top = I4_FIRST_TOP,
        .enabled = i4_uop_const(b, 0),
        .serial_clocks = i4_uop_const(b, 0),
    };
}

static void lower_tile(const struct i4_lowering *l, const struct i4_op *ops, size_t count,
                       i4_ref mask_depth, i4_ref index)
{
    struct i4_tile t = i4_tile_begin(l, index, mask_depth);
    t.lines = malloc((LINES_PER_OP * count + I4_LINE_ROWS + I4_LOCAL_LINES) * sizeof *t.lines);
    if (t.lines)
        lower_ops(&t, ops, ops + count);
    else
        l->b->code.failed = true;
    free(t.lines);
}

void i4_lower_tile(const struct i4_lowering *l, const struct i4_op *ops, size_t count,
                   i4_ref mask_depth)
{
    lower_tile(l, ops, count, mask_depth, i4_uop_const(l->b, 0));
}

static void set_base(struct i4_builder *b, i4_ref base)
{
    i4_uop_add(b, (struct i4_uop){I4_U_SET, .args = {base}, .imm = I4_BASE});
}

void i4_lower_sweep(const struct i4_lowering *l, const struct i4_op *ops, size_t count,
                    i4_ref mask_depth, i4_ref end)
{
    struct i4_builder *b = l->b;
    const uint32_t loop = i4_uop_new_label(b);
    set_base(b, i4_lower_element(l, i4_lower_address(l, l->machine->registers[I4_RGA]),
                                 i4_lower_load(l, I4_WORKER_FIELD(l, tile)), TILE_BYTES));
    i4_uop_bind_label(b, loop, I4_LABEL_LOOP);
    lower_tile(l, ops, count, mask_depth, i4_lower_load(l, I4_WORKER_FIELD(l, tile)));
    i4_uop_barrier(b);
    const i4_ref next =
        i4_uop_word_with(b, I4_U_ADD, i4_lower_load(l, I4_WORKER_FIELD(l, tile)), 1);
    i4_lower_store(l, I4_WORKER_FIELD(l, tile), next);
    set_base(b, i4_uop_word_with(b, I4_U_ADD, i4_uop_pinned(b, I4_BASE), TILE_BYTES));
    i4_uop_branch(b, I4_U_BRANCH, (struct i4_uop_test){next, I4_IF_BELOW, end}, loop);
}
