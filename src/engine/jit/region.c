/* The region is one function that holds the blocks which have run most. Between them the ACARs, the
 * clocks and, in an array of one tile, the PEs' registers stay in the host's. It is made anew
 * whenever the handlers have had enough work to pay for that. */
#include <stdlib.h>

#include "base/array.h"
#include "engine/jit/compiler.h"

/* What compiling costs, in steps of the handlers: for the host's pages, and for each op. */
enum { STEPS_FOR_PAGES = 20000, STEPS_FOR_AN_OP = 200 };

/* More ops than this outgrow the host's caches, and then run no faster than the handlers. */
enum { MAX_OPS = 1 << 13 };

/* If hot blocks were left out, the handlers stay busy, but a new region would be no better. */
enum { PATIENCE_WHEN_FULL = 16 };

enum { MIN_HEAT = 2, LOOP_ALIGNMENT = 32 };

typedef void entry(struct i4_worker *worker, const void *code);

struct i4_region {
    struct i4_pages pages;
    entry *enter;
    uint64_t recompile_countdown; /* steps until it is made anew */
    bool eager;
};

struct member {
    struct i4_block *block;
    size_t start;
};

struct members {
    struct member *items;
    size_t count, capacity;
    size_t ops;
    bool full; /* some hot blocks did not fit */
};

struct i4_region *i4_region_new(bool eager)
{
    struct i4_region *region = malloc(sizeof *region);
    if (region)
        *region =
            (struct i4_region){.recompile_countdown = eager ? 0 : STEPS_FOR_PAGES, .eager = eager};
    return region;
}

void i4_region_free(struct i4_region *region)
{
    if (region)
        i4_pages_free(&region->pages);
    free(region);
}

static uint64_t heat_of(const struct i4_block *block)
{
    return block->heat + block->runs;
}

static bool is_hot(const struct i4_block *block, uint64_t min)
{
    return block->ops && !(block->context & I4_ONE_STEP) && heat_of(block) >= min;
}

static size_t count_hot_ops(const struct i4_fast *fast, uint64_t min)
{
    size_t ops = 0;
    for (const struct i4_block *block = fast->newest; block; block = block->older)
        ops += is_hot(block, min) ? block->length : 0;
    return ops;
}

static int compare_members(const void *a, const void *b)
{
    const struct i4_block *first = ((const struct member *)a)->block;
    const struct i4_block *second = ((const struct member *)b)->block;
    if (first->pc != second->pc)
        return first->pc < second->pc ? -1 : 1;
    return first->context - second->context;
}

/* In the program's order, so that most blocks need no jump to the next. */
static bool choose_members(const struct i4_fast *fast, struct members *members)
{
    uint64_t min = fast->region->eager ? 0 : MIN_HEAT;
    while ((members->ops = count_hot_ops(fast, min)) > MAX_OPS) {
        min = 2 * min + 1;
        members->full = true;
    }
    for (struct i4_block *block = fast->newest; block; block = block->older) {
        if (!is_hot(block, min))
            continue;
        if (!I4_RESERVE(members->items, members->capacity, members->count + 1))
            return false;
        members->items[members->count++] = (struct member){.block = block};
    }
    if (members->count > 0)
        qsort(members->items, members->count, sizeof *members->items, compare_members);
    return members->count > 0;
}

static void move_state(struct compiler *c, unsigned opcode)
{
    const struct i4_machine *machine = c->machine;
    op2(c, opcode, FUEL, WORKER_FIELD(fuel));
    op2(c, opcode, TC, i4_native_absolute(c, &machine->counters.tc));
    op2(c, opcode, TA, i4_native_absolute(c, &machine->counters.ta));
    for (unsigned acar = 0; acar < I4_ACARS; acar++)
        op2(c, opcode, FIRST_ACAR + acar, i4_native_absolute(c, &machine->control.acars[acar]));
}

/* Gives where the function begins. */
static size_t compile_ends(struct compiler *c)
{
    const size_t start = i4_native_enter(c);
    op2(c, X_LOAD, RAX, reg(RSI));
    i4_native_set(c, BASE, (uintptr_t)c->machine->registers[I4_RGA]);
    move_state(c, X_LOAD);
    if (i4_is_one_tile(c->fast))
        i4_native_fetch_held(c);
    PUT(c, X_JUMP_AT, .rm = reg(RAX));

    c->leave = c->code.size;
    op2(c, X_STORE, RAX, WORKER_FIELD(block));
    move_state(c, X_STORE);
    if (i4_is_one_tile(c->fast))
        i4_native_rest_held(c);
    i4_native_return(c);
    return start;
}

void i4_native_way_out(struct compiler *c, enum x86_condition condition, struct way_out way)
{
    way.jump = jump(c, condition);
    if (I4_RESERVE(c->ways, c->way_capacity, c->way_count + 1))
        c->ways[c->way_count++] = way;
    else
        c->code.failed = true;
}

static void compile_block(struct compiler *c, struct member *member)
{
    c->block = member->block;
    if (c->block->next[1] == c->block)
        i4_x86_align(&c->code, LOOP_ALIGNMENT);
    member->start = c->code.size;
    i4_x86_landing(&c->code);
    op2(c, X_SUB, FUEL, i4_native_absolute(c, &c->block->step_cost));
    i4_native_way_out(c, IF_BELOW, (struct way_out){.block = c->block, .entered = true});
    i4_native_prologue(c);
    i4_native_rest_of_block(c);
}

static void compile_way(struct compiler *c, const struct members *members, struct way_out way)
{
    const struct member key = {.block = (struct i4_block *)way.block};
    const struct member *member =
        bsearch(&key, members->items, members->count, sizeof key, compare_members);
    if (member && !way.entered) {
        i4_x86_aim(&c->code, way.jump, member->start);
        return;
    }
    land(c, way.jump);
    if (way.failed) {
        i4_native_set(c, RAX, (uintptr_t)way.failed);
        op2(c, X_STORE, RAX, i4_native_absolute(c, &c->fast->failed));
    }
    i4_native_set(c, RAX, (uintptr_t)way.block);
    if (way.entered)
        op2(c, X_ADD, FUEL, at(RAX, offsetof(struct i4_block, step_cost)));
    jump_to(c, ALWAYS, c->leave);
}

/* False if the host would not take the code. */
static bool compile(const struct i4_fast *fast, const struct members *members)
{
    struct i4_region *region = fast->region;
    struct member *const end = members->items + members->count;
    struct compiler c = i4_native_begin(fast);
    for (const struct member *member = members->items; i4_is_one_tile(fast) && member != end;
         member++)
        i4_native_count_uses(&c, member->block->ops, member->block->length,
                             heat_of(member->block) + 1);
    i4_native_hold(&c);
    const size_t start = compile_ends(&c);
    for (struct member *member = members->items; member != end; member++) {
        c.following = member + 1 != end ? member[1].block : NULL;
        compile_block(&c, member);
    }
    for (size_t i = 0; i < c.way_count; i++)
        compile_way(&c, members, c.ways[i]);
    const bool installed = i4_x86_install(&c.code, &region->pages);
    if (installed) {
        const uint8_t *code = region->pages.start;
        for (const struct member *member = members->items; member != end; member++)
            member->block->code = code + member->start;
        code += start;
        memcpy(&region->enter, &code, sizeof code);
    }
    free(c.code.bytes);
    free(c.ways);
    return installed;
}

/* Heat is halved each time, so that what a program has finished with can make way. */
void i4_region_warm(struct i4_fast *fast, uint64_t steps)
{
    struct i4_region *region = fast->region;
    struct members members = {0};
    if (region->recompile_countdown > steps) {
        region->recompile_countdown -= steps;
        return;
    }
    size_t blocks = 0;
    for (struct i4_block *block = fast->newest; block; block = block->older, blocks++) {
        block->code = NULL;
        block->heat -= heat_of(block) / 2;
    }
    i4_pages_free(&region->pages);
    const bool refused = choose_members(fast, &members) && !compile(fast, &members);
    const uint64_t cost = STEPS_FOR_PAGES + STEPS_FOR_AN_OP * (members.ops + blocks);
    region->recompile_countdown =
        region->eager ? 0 : cost * (members.full ? PATIENCE_WHEN_FULL : 1);
    if (refused)
        region->recompile_countdown = UINT64_MAX;
    free(members.items);
}

void i4_region_run(const struct i4_fast *fast)
{
    struct i4_worker *worker = fast->workers;
    if (i4_is_one_tile(fast))
        worker->top = fast->machine->mask_stack + fast->mask_depth;
    fast->region->enter(worker, worker->block->code);
    if (fast->failed)
        i4_block_roll_back(worker->block, fast->failed);
}
