/* The interpreter's two loops. One runs blocks: it does the control unit's ops itself, and calls
 * the handlers of the array ops (see tile.h). The other takes each tile through a phase. Every
 * handler returns to its loop, so the depth of the stack does not depend on the program. */
#include "machine/control.h"
#include "engine/fast.h"

#define INLINE static inline __attribute__((always_inline))

void i4_interpret_phase(struct i4_worker *worker, const struct i4_phase *phase, size_t first,
                        size_t end)
{
    const struct i4_op *last = phase->ops + phase->length - 1;
    for (size_t tile = first; tile < end; tile++) {
        i4_worker_take_tile(worker, tile);
        worker->top = worker->machine->mask_stack + phase->mask_depth * worker->mask_words + tile;
        for (const struct i4_op *op = phase->ops; op != last; op++)
            op->run(worker, op);
    }
}

/* ---- The prologue ---- */

INLINE void change_acar(struct i4_op *op, enum i4_opcode opcode)
{
    const uint64_t old = *op->to;
    *op->to = i4_acar_compute(opcode, op->to[(ptrdiff_t)op->y], *op->from);
    op->z = old;
}

static uint64_t indexed(const struct i4_op *op)
{
    return op->x + (uint64_t)(int64_t)i4_acar_index(*op->from);
}

/* The route's steps go to z. */
static bool find_plan(struct i4_fast *fast, struct i4_op *op, enum i4_opcode opcode)
{
    const struct i4_config *config = &fast->machine->config;
    const int64_t count = (int64_t)indexed(op);
    if (opcode == I4_OP_CUBE && !i4_cube_exists(config, count))
        return false;
    const struct i4_pattern pattern = i4_pattern_of(config, opcode, count, (int64_t)op->y);
    const struct i4_known_pattern *known = &fast->plans.known[i4_pattern_number(config, pattern)];
    const bool has_room = known->plan || fast->plans.budget > 0 || !i4_is_shift(opcode);
    if (known->steps == 0 &&
        (!has_room || !i4_plans_find(&fast->plans, fast->machine, pattern, true)))
        return false;
    *op->to = known->plan;
    op->z = known->steps - 1U;
    return true;
}

static bool find_word(struct i4_control *control, struct i4_op *op)
{
    const uint64_t word = indexed(op);
    if (word >= I4_BUFFER_WORDS)
        return false;
    if (op->code == I4_DO_FIND_WORD)
        *op->to = control->buffer[word];
    else
        op[1].to = &control->buffer[word];
    return true;
}

static bool check_depth(struct i4_op *op)
{
    op->z = *op->to;
    if (op->z - op->x > op->y)
        return false;
    *op->to += (uint64_t)(int64_t)op->nesting;
    return true;
}

static uint64_t take_found(struct i4_worker *worker)
{
    const uint64_t found = worker->found;
    worker->found = 0;
    return found;
}

/* ---- The tail ---- */

INLINE void pass_time(struct i4_counters *counters, struct i4_span span)
{
    const int64_t tc = (int64_t)counters->tc;
    counters->tc = (uint64_t)(tc + span.control);
    counters->ta = (uint64_t)I4_MAX((int64_t)counters->ta + span.array, tc + span.floor);
}

static void delay(struct i4_fast *fast, const struct i4_op *op)
{
    const uint64_t cost = *op->from * fast->machine->config.costs[I4_CLASS_HOP];
    fast->route_steps += *op->from;
    pass_time(&fast->machine->counters,
              (struct i4_span){(int64_t)op->x, (int64_t)(op->y + cost), (int64_t)(op->z + cost)});
}

INLINE struct i4_block *finish(struct i4_machine *machine, struct i4_block *block, bool taken)
{
    block->runs++;
    pass_time(&machine->counters, block->span);
    /* The empty statement keeps this a branch, which the host predicts. After a conditional move
     * the next block would wait for the test. */
    if (taken) {
        __asm__ volatile("");
        return block->next[1];
    }
    return block->next[0];
}

INLINE bool test_acar(const struct i4_op *op, enum i4_opcode opcode, bool loops)
{
    const uint64_t acar = *op->to;
    const bool taken = i4_acar_branches(opcode, acar, *op->from);
    if (loops)
        *op->to = i4_acar_step(acar);
    return taken;
}

static void bring_rga_home(struct i4_worker *worker)
{
    if (i4_is_one_tile(worker->fast) && worker->rga != worker->rga_home)
        worker->rga = memcpy(worker->rga_home, worker->rga, I4_TILE * sizeof *worker->rga);
}

/* Line x, in PE y. */
static uint64_t *word_reached(const struct i4_worker *worker, const struct i4_op *op)
{
    return worker->machine->registers[I4_RGA] + (size_t)op->x * worker->stride + op->y;
}

bool i4_interpret_query(struct i4_worker *worker, const struct i4_op *op)
{
    const struct i4_vector_path *path = worker->fast->path;
    switch (op->code) {
    case I4_OP_ANY:
    case I4_OP_NONE:
        return (path->count_mask(worker, op) != UINT64_MAX) == (op->code == I4_OP_ANY);
    case I4_OP_ASSERT:
        break;
    case I4_OP_LDC:
        *op->to = take_found(worker);
        break;
    case I4_OP_FETCH:
        *op->to = *word_reached(worker, op);
        break;
    case I4_OP_PUT:
        bring_rga_home(worker);
        *word_reached(worker, op) = *op->to;
        i4_worker_note_store(worker, op->x - I4_LINE_ROWS);
        break;
    default:
        *op->to = path->count_mask(worker, op);
    }
    return false;
}

static struct i4_block *finish_query(struct i4_worker *worker, struct i4_block *block,
                                     const struct i4_op *op)
{
    struct i4_counters *counters = &worker->machine->counters;
    struct i4_block *next = finish(worker->machine, block, i4_interpret_query(worker, op));
    counters->tc = i4_counters_clocks(counters) + (uint64_t)block->wait;
    return next;
}

/* ---- The loop ---- */

/* The rarer ops that do not end a block. False if a check fails. */
static bool run_other_op(struct i4_worker *worker, struct i4_op *op)
{
    struct i4_fast *fast = worker->fast;
    struct i4_machine *machine = worker->machine;
    switch (op->code) {
    case I4_DO_FIND_FLOAT:
        *op->to = i4_float_word((double)(int64_t)indexed(op));
        return true;
    case I4_DO_FIND_WORD:
    case I4_DO_FIND_PLACE:
        return find_word(&machine->control, op);
    case I4_DO_FIND_SHIFT:
        return find_plan(fast, op, I4_OP_RTL);
    case I4_DO_FIND_CUBE:
        return find_plan(fast, op, I4_OP_CUBE);
    case I4_DO_FIND_GRID:
        return find_plan(fast, op, I4_OP_GRID);
    case I4_DO_CHECK_DIVISOR:
        return op->x != 0;
    case I4_DO_CHECK_DEPTH:
        return check_depth(op);
    case I4_DO_CHECK_CALLS:
        return machine->control.call_depth != op->x;
    case I4_DO_CHECK_PROBES:
        return take_found(worker) == 0;
    case I4_DO_FLUSH:
        i4_queue_flush(fast);
        return true;
    default:
        I4_ASSERT(op->code == I4_DO_DELAY);
        delay(fast, op);
        return true;
    }
}

static void sweep_all(struct i4_worker *worker, struct i4_op *op)
{
    const struct i4_phase phase = {op + 1, (size_t)op->x,
                                   (size_t)(worker->fast->mask_depth + op->y), NULL};
    i4_interpret_phase(worker, &phase, 0, worker->mask_words);
}

/* Each opcode gets a case of its own, in which the compiler knows it. */
// clang-format off
#define CHANGE(name) case I4_OP_##name: change_acar(op, I4_OP_##name); continue
#define BRANCH(name, loops) \
    case I4_OP_##name: return finish(machine, block, test_acar(op, I4_OP_##name, loops))
#define BRANCHES(name) BRANCH(name##T, false); BRANCH(name##F, false)
#define LOOPS(on_true, on_false) BRANCH(on_true, true); BRANCH(on_false, true)

/* Gives the next block, or NULL if the loop must stop; worker->block is then up to date. */
INLINE struct i4_block *run_block(struct i4_worker *worker, struct i4_block *block)
{
    struct i4_machine *machine = worker->machine;
    for (struct i4_op *op = block->ops;; op++) {
        for (; op->run; op++)
            op->run(worker, op);
        switch (op->code) {
        CHANGE(LIT); CHANGE(SLIT); CHANGE(ALIT); CHANGE(SLIM); CHANGE(CLC); CHANGE(COMPC);
        CHANGE(LDL); CHANGE(CADD); CHANGE(CSUB); CHANGE(CAND); CHANGE(COR); CHANGE(CEXOR);
        CHANGE(CSHL); CHANGE(CSHR); CHANGE(CROTL); CHANGE(CROTR); CHANGE(INCRXC); CHANGE(LEADO);
        BRANCHES(ZER); BRANCHES(ONES); BRANCHES(ZERX); BRANCHES(EQLX); BRANCHES(GRTR);
        BRANCHES(LESS); BRANCHES(WEQL); BRANCHES(WGRT); BRANCHES(WLES); BRANCHES(FEQL);
        BRANCHES(FGRT); BRANCHES(FLES);
        LOOPS(TXLTM, TXLFM); LOOPS(TXGTM, TXGFM); LOOPS(TXETM, TXEFM);
        // clang-format on
        case I4_DO_FIND_INTEGER:
            *op->to = indexed(op);
            continue;
        case I4_DO_FIND_ROW:
            *op->to = I4_LINE_ROWS + indexed(op) % I4_ADDRESS_SPACE;
            if (indexed(op) % I4_ADDRESS_SPACE < worker->rows)
                continue;
            break;
        case I4_DO_FIND_PE:
            *op->to = indexed(op);
            if (indexed(op) < machine->config.pes)
                continue;
            break;
        case I4_DO_SWEEP:
            sweep_all(worker, op);
            op += op->x;
            continue;
        case I4_DO_ENQUEUE:
            i4_queue_add(worker->fast, op + 1, (size_t)op->x);
            op += op->x;
            continue;
        case I4_OP_NOP:
            return finish(machine, block, false);
        case I4_OP_JUMP:
            return finish(machine, block, true);
        case I4_OP_CALL:
            machine->control.calls[machine->control.call_depth++] = block->next[0]->pc;
            return finish(machine, block, true);
        case I4_OP_RET:
            finish(machine, block, false);
            return worker->block = i4_block_return(worker->fast, (unsigned)op->x);
        case I4_DO_CHECK_CAP:
            worker->block = finish(machine, block, false);
            return worker->fast->near_cap ? NULL : worker->block;
        default:
            if (op->code < I4_OPCODES)
                return finish_query(worker, block, op);
            if (run_other_op(worker, op))
                continue;
        }
        i4_block_roll_back(block, op);
        worker->fast->failed = true;
        worker->fuel += block->steps;
        worker->block = block;
        return NULL;
    }
}

void i4_interpret(struct i4_worker *worker)
{
    struct i4_block *block = worker->block;
    if (i4_is_one_tile(worker->fast)) {
        worker->top = worker->machine->mask_stack + worker->fast->mask_depth;
        worker->rga = worker->rga_home;
    }
    while (block && block->step_cost <= worker->fuel) {
        worker->fuel -= block->step_cost;
        block = run_block(worker, block);
    }
    if (block)
        worker->block = block;
    bring_rga_home(worker);
}
