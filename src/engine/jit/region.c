/* The region is the compiled code of the blocks that have run most. They jump straight to each
 * other, and the ACARs stay in the host's registers.
 *
 * Whenever the interpreter has spent about as long on some blocks as compiling them takes, they are
 * added as one more chunk of code. So compiling can at worst double a run's time. When the region
 * is full, the hottest blocks are compiled again as a single chunk, and the rest lose their code.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "engine/jit/lower.h"

/* What compiling costs, in the interpreter's steps on one tile: for the pages, and for each op. */
enum { STEPS_FOR_PAGES = 10000, STEPS_PER_OP = 300 };

/* A block that has run on fewer tiles than this is unlikely to repay its compiling. */
enum { MIN_RUNS = 32 };

/* More ops than this outgrow the host's caches, and then run no faster than the interpreter. */
enum { MAX_OPS = 1 << 13 };

/* Compiling a full region again gains little, so that waits this many times as long. */
enum { DELAY_WHEN_FULL = 16 };

enum { MAX_CHUNKS = 16 };

struct i4_region {
    struct i4_code_pages chunks[MAX_CHUNKS]; /* each begins with the function that enters it */
    size_t chunk_count;
    size_t ops;
    uint64_t next_look; /* when to look for hot blocks, as a value of `spent` */
    uint64_t spent;     /* the interpreter's steps on one tile, since the last chunk */
    bool eager;
};

struct member {
    struct i4_block *block;
    uint32_t label;
    struct i4_block_exits exits;
    bool is_compiled;
};

struct members {
    struct member *items;
    size_t count, capacity;
    size_t ops;
};

struct i4_region *i4_region_new(bool eager)
{
    struct i4_region *region = malloc(sizeof *region);
    if (region)
        *region = (struct i4_region){.next_look = eager ? 0 : STEPS_FOR_PAGES, .eager = eager};
    return region;
}

void i4_region_clear(struct i4_region *region)
{
    while (region->chunk_count > 0)
        i4_code_release(&region->chunks[--region->chunk_count]);
    region->ops = 0;
}

void i4_region_free(struct i4_region *region)
{
    if (region)
        i4_region_clear(region);
    free(region);
}

/* ---- Choosing blocks ---- */

static uint64_t heat_of(const struct i4_block *block)
{
    return block->heat + block->runs;
}

static bool is_candidate(const struct i4_block *block, uint64_t min_heat)
{
    return block->ops && !block->code && !(block->context & I4_ONE_STEP) &&
           heat_of(block) >= min_heat;
}

static size_t count_hot_ops(const struct i4_fast *fast, uint64_t min_heat)
{
    size_t ops = 0;
    for (const struct i4_block *block = fast->newest; block; block = block->older)
        ops += is_candidate(block, min_heat) ? block->length : 0;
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
static bool choose_members(const struct i4_fast *fast, uint64_t min_heat, struct members *members)
{
    while ((members->ops = count_hot_ops(fast, min_heat)) > MAX_OPS)
        min_heat += min_heat / 2 + 1;
    for (struct i4_block *block = fast->newest; block; block = block->older) {
        if (!is_candidate(block, min_heat))
            continue;
        if (!I4_RESERVE(members->items, members->capacity, members->count + 1))
            return false;
        members->items[members->count++] = (struct member){.block = block};
    }
    if (members->count > 0)
        qsort(members->items, members->count, sizeof *members->items, compare_members);
    return members->count > 0;
}

static const struct member *find_member(const struct members *members, struct i4_block *block)
{
    const struct member key = {.block = block};
    return bsearch(&key, members->items, members->count, sizeof key, compare_members);
}

/* ---- Compiling ---- */

/* The function's two ends. It starts at the worker's block. */
static void lower_ends(const struct i4_lowering *l, uint32_t leave)
{
    struct i4_builder *b = l->b;
    const uint64_t *acars = l->machine->control.acars;
    i4_uop_bind_label(b, i4_uop_new_label(b), I4_LABEL_ENTRY);
    i4_uop_add(b, (struct i4_uop){.code = I4_U_ENTER});
    i4_uop_add(b, (struct i4_uop){
                      I4_U_SET, .args = {i4_uop_const(b, (uintptr_t)l->machine->registers[I4_RGA])},
                      .imm = I4_BASE});
    for (int64_t acar = 0; acar < I4_ACARS; acar++)
        i4_uop_add(b, (struct i4_uop){I4_U_SET,
                                      .args = {i4_lower_load(l, i4_lower_address(l, acars + acar))},
                                      .imm = I4_FIRST_ACAR + acar});
    const i4_ref block = i4_lower_load(l, I4_WORKER_FIELD(l, block));
    const i4_ref code =
        i4_uop_access(b, I4_U_LOAD, sizeof(void *), block, offsetof(struct i4_block, code), 0);
    i4_uop_add(b, (struct i4_uop){I4_U_JUMP_TO, .args = {code}});

    i4_uop_bind_label(b, leave, I4_LABEL_PLAIN);
    for (int64_t acar = 0; acar < I4_ACARS; acar++)
        i4_lower_store(l, i4_lower_address(l, acars + acar),
                       i4_uop_add(b, (struct i4_uop){I4_U_GET, .imm = I4_FIRST_ACAR + acar}));
    i4_uop_add(b, (struct i4_uop){.code = I4_U_RETURN});
}

/* Code that leaves the region, for the interpreter to go on with the block. */
static void lower_side_exit(const struct i4_lowering *l, uint32_t label,
                            const struct i4_block *block, uint32_t leave)
{
    i4_uop_bind_label(l->b, label, I4_LABEL_PLAIN);
    i4_lower_store(l, I4_WORKER_FIELD(l, block), i4_uop_const(l->b, (uintptr_t)block));
    i4_uop_add(l->b, (struct i4_uop){I4_U_JUMP, .imm = leave});
}

/* The same, unless the block has code in another chunk by then. */
static void lower_far_jump(const struct i4_lowering *l, uint32_t label,
                           const struct i4_block *block, uint32_t leave)
{
    const uint32_t no_code = i4_uop_new_label(l->b);
    i4_uop_bind_label(l->b, label, I4_LABEL_PLAIN);
    const i4_ref code = i4_lower_load(l, i4_lower_address(l, &block->code));
    i4_uop_branch(l->b, I4_U_EXIT, (struct i4_uop_test){code, I4_IF_EQUAL, i4_uop_const(l->b, 0)},
                  no_code);
    i4_uop_add(l->b, (struct i4_uop){I4_U_JUMP_TO, .args = {code}});
    lower_side_exit(l, no_code, block, leave);
}

static void lower_side_exits(const struct i4_lowering *l, const struct members *members,
                             const struct member *member)
{
    const struct i4_block_exits *exits = &member->exits;
    i4_uop_bind_label(l->b, exits->failed, I4_LABEL_PLAIN);
    i4_uop_access(l->b, I4_U_STORE, 1, i4_lower_address(l, &l->fast->failed), 0,
                  i4_uop_const(l->b, true));
    lower_side_exit(l, exits->no_fuel, member->block, exits->leave);
    for (size_t i = 0; i < 2; i++)
        if (member->block->next[i] && !find_member(members, member->block->next[i]))
            lower_far_jump(l, exits->next[i], member->block->next[i], exits->leave);
}

static void compile_block(const struct i4_lowering *l, const struct members *members,
                          struct member *member, uint32_t leave)
{
    struct i4_builder *b = l->b;
    const struct i4_block *block = member->block;
    struct i4_block_exits *exits = &member->exits;
    exits->no_fuel = i4_uop_new_label(b);
    exits->failed = i4_uop_new_label(b);
    exits->leave = leave;
    for (size_t i = 0; i < 2 && block->next[i]; i++) {
        const struct member *next = find_member(members, block->next[i]);
        exits->next[i] = next ? next->label : i4_uop_new_label(b);
        exits->falls_through = exits->falls_through || (i == 0 && next == member + 1);
    }
    if (b->listing) {
        i4_text_printf(b->listing, "block at %" PRIu32 ", %" PRIu64 " steps\n", block->pc,
                       block->steps);
        i4_ops_print(b->listing, l->machine, block->ops, block->length);
    }
    if (block->next[1] == block)
        i4_uop_bind_label(b, i4_uop_new_label(b), I4_LABEL_LOOP);
    i4_uop_bind_label(b, member->label, I4_LABEL_ENTRY);
    i4_lower_block(b, l->fast, block, exits);
    member->is_compiled = i4_uops_emit(b);
    if (!member->is_compiled) {
        lower_side_exit(l, member->label, block, leave);
        i4_uops_emit(b);
    }
}

static void compile_members(struct i4_builder *b, const struct i4_fast *fast,
                            const struct members *members)
{
    const struct i4_lowering l = {.b = b, .fast = fast, .machine = fast->machine};
    struct member *const end = members->items + members->count;
    const uint32_t leave = i4_uop_new_label(b);
    for (struct member *member = members->items; member != end; member++)
        member->label = i4_uop_new_label(b);
    b->listing = NULL;
    lower_ends(&l, leave);
    i4_uops_emit(b);
    b->listing = fast->listing;
    for (struct member *member = members->items; member != end; member++)
        compile_block(&l, members, member, leave);
    b->listing = NULL;
    for (const struct member *member = members->items; member != end; member++)
        lower_side_exits(&l, members, member);
    i4_uops_emit(b);
}

/* False if the host would not take the code. */
static bool compile(const struct i4_fast *fast, const struct members *members)
{
    struct i4_code_pages *pages = &fast->region->chunks[fast->region->chunk_count];
    struct i4_builder b;
    bool installed = false;
    if (i4_builder_init(&b, fast)) {
        compile_members(&b, fast, members);
        installed = i4_code_install(&b.code, pages);
    }
    for (size_t i = 0; installed && i < members->count; i++)
        if (members->items[i].is_compiled)
            members->items[i].block->code = pages->start + b.code.labels[members->items[i].label];
    fast->region->chunk_count += installed;
    fast->region->ops += members->ops;
    i4_builder_free(&b);
    return installed;
}

/* Heat is halved, so that code which the program has finished with makes way. */
static void drop_code(const struct i4_fast *fast)
{
    for (struct i4_block *block = fast->newest; block; block = block->older) {
        block->code = NULL;
        block->heat -= heat_of(block) / 2;
    }
    i4_region_clear(fast->region);
}

void i4_region_warm(struct i4_fast *fast, uint64_t steps)
{
    struct i4_region *region = fast->region;
    const uint64_t tiles = fast->queue ? 1 : fast->machine->mask_words;
    region->spent += steps * tiles;
    if (region->spent < region->next_look)
        return;
    const uint64_t min_heat = region->eager ? 0 : 1 + MIN_RUNS / tiles;
    const size_t ops = count_hot_ops(fast, min_heat);
    const bool is_full = region->ops + ops > MAX_OPS || region->chunk_count == MAX_CHUNKS;
    const uint64_t cost =
        STEPS_FOR_PAGES + (is_full ? (uint64_t)DELAY_WHEN_FULL * MAX_OPS : ops) * STEPS_PER_OP;
    /* Looking through the blocks has a cost too, so the next look comes half as late again. */
    region->next_look = region->eager ? 0 : region->spent + region->spent / 2;
    if (ops == 0 || (!region->eager && region->spent < cost))
        return;
    struct members members = {0};
    if (is_full)
        drop_code(fast);
    const bool refused =
        choose_members(fast, min_heat / (is_full ? 2 : 1), &members) && !compile(fast, &members);
    region->next_look = refused ? UINT64_MAX : region->eager ? 0 : STEPS_FOR_PAGES;
    region->spent = 0;
    free(members.items);
}

void i4_region_run(const struct i4_fast *fast)
{
    I4_ASSERT(fast->region->chunk_count > 0);
    i4_code_function (&fast->region->chunks[0])(fast->workers);
}
