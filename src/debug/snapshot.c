/* The state is cut into blocks: the registers, the masks, each row and each shared page. A snapshot
 * is a two-level table of them, and counts references to both levels. A new snapshot shares every
 * group of 64 blocks with the last one, and copies only the groups and blocks that have changed:
 *
 *     snapshot 1 → group A → blocks 0 … 63        after a store into block 70,
 *                ↘ group B → blocks 64 … 127      snapshot 2 has A, and a copy of B with a new 70
 */
#include "debug/snapshot.h"

#include <stdlib.h>

enum { GROUP_SIZE = 64, CONTROL_HEAD = offsetof(struct i4_control, calls) };

/* The numbering of the blocks. No flag tells when those before FIRST_ROW change. */
enum {
    FIRST_MODE = I4_REGISTERS,
    CALL_STACK = FIRST_MODE + I4_BITS,
    MASK_STACK,
    FIRST_ROW,
};

struct block {
    size_t references;
    size_t size;
    uint8_t flags;
    unsigned char bytes[];
};

struct group {
    size_t references;
    struct block *blocks[GROUP_SIZE]; /* NULL for memory never touched */
};

struct i4_snapshot {
    unsigned char control[CONTROL_HEAD];
    struct i4_counters counters;
    uint64_t touched_bytes;
    struct group *groups[]; /* NULL for a group of such blocks */
};

/* Where a block lies in the machine. */
struct extent {
    void *start;
    size_t size;
};

static size_t block_count(const struct i4_machine *machine)
{
    const size_t pages = (machine->program->shared_words + I4_SHARED_PAGE - 1) / I4_SHARED_PAGE;
    return FIRST_ROW + machine->config.memory + pages;
}

static size_t group_count(const struct i4_machine *machine)
{
    return (block_count(machine) + GROUP_SIZE - 1) / GROUP_SIZE;
}

static size_t table_size(const struct i4_machine *machine)
{
    return sizeof(struct i4_snapshot) + group_count(machine) * sizeof(struct group *);
}

static struct extent extent_of(struct i4_machine *machine, size_t number)
{
    const size_t row = machine->config.pes * sizeof(uint64_t);
    const size_t mask = machine->mask_words * sizeof(uint64_t);
    struct i4_control *control = &machine->control;
    if (number < FIRST_MODE)
        return (struct extent){machine->registers[number], row};
    if (number < CALL_STACK)
        return (struct extent){machine->modes[number - FIRST_MODE], mask};
    if (number == CALL_STACK)
        return (struct extent){control->calls, control->call_depth * sizeof *control->calls};
    if (number == MASK_STACK)
        return (struct extent){machine->mask_stack, control->mask_depth * mask};
    if (number - FIRST_ROW < machine->config.memory)
        return (struct extent){i4_machine_row(machine, number - FIRST_ROW), row};
    const size_t page = number - FIRST_ROW - machine->config.memory;
    return (struct extent){machine->shared + page * I4_SHARED_PAGE,
                           I4_SHARED_PAGE * sizeof(uint64_t)};
}

static uint8_t *flags_of(const struct i4_machine *machine, size_t number)
{
    const size_t row = number - FIRST_ROW;
    return row < machine->config.memory ? &machine->row_flags[row]
                                        : &machine->page_flags[row - machine->config.memory];
}

static bool may_differ(const struct i4_machine *machine, size_t number)
{
    return number < FIRST_ROW || *flags_of(machine, number) & I4_ROW_DIRTY;
}

static struct block *block_in(const struct i4_snapshot *snapshot, size_t number)
{
    const struct group *group = snapshot ? snapshot->groups[number / GROUP_SIZE] : NULL;
    return group ? group->blocks[number % GROUP_SIZE] : NULL;
}

static void release_block(struct i4_snapshots *store, struct block *block)
{
    if (!block || --block->references > 0)
        return;
    store->bytes -= sizeof *block + block->size;
    free(block);
}

static void release_group(struct i4_snapshots *store, struct group *group)
{
    if (!group || --group->references > 0)
        return;
    for (size_t i = 0; i < GROUP_SIZE; i++)
        release_block(store, group->blocks[i]);
    store->bytes -= sizeof *group;
    free(group);
}

void i4_snapshot_free(struct i4_snapshots *store, struct i4_snapshot *snapshot)
{
    for (size_t i = 0; i < group_count(store->machine); i++)
        release_group(store, snapshot->groups[i]);
    store->bytes -= table_size(store->machine);
    free(snapshot);
}

/* Makes *slot a group that no other snapshot has. */
static bool own_group(struct i4_snapshots *store, struct group **slot)
{
    struct group *old = *slot;
    if (old && old->references == 1)
        return true;
    struct group *group = calloc(1, sizeof *group);
    if (!group)
        return false;
    group->references = 1;
    for (size_t i = 0; old && i < GROUP_SIZE; i++) {
        group->blocks[i] = old->blocks[i];
        if (group->blocks[i])
            group->blocks[i]->references++;
    }
    if (old)
        old->references--;
    store->bytes += sizeof *group;
    *slot = group;
    return true;
}

static bool save_block(struct i4_snapshots *store, struct i4_snapshot *snapshot, size_t number)
{
    const struct extent extent = extent_of(store->machine, number);
    const uint8_t flags =
        number < FIRST_ROW ? 0 : *flags_of(store->machine, number) & (uint8_t)~I4_ROW_DIRTY;
    struct block *old = block_in(snapshot, number);
    if (old && old->flags == flags && old->size == extent.size &&
        memcmp(old->bytes, extent.start, extent.size) == 0)
        return true;
    struct group **group = &snapshot->groups[number / GROUP_SIZE];
    struct block *block = own_group(store, group) ? malloc(sizeof *block + extent.size) : NULL;
    if (!block)
        return false;
    *block = (struct block){.references = 1, .size = extent.size, .flags = flags};
    memcpy(block->bytes, extent.start, extent.size);
    store->bytes += sizeof *block + extent.size;
    release_block(store, old);
    (*group)->blocks[number % GROUP_SIZE] = block;
    return true;
}

struct i4_snapshot *i4_snapshot_take(struct i4_snapshots *store)
{
    const struct i4_machine *machine = store->machine;
    struct i4_snapshot *snapshot = calloc(1, table_size(machine));
    if (!snapshot)
        return NULL;
    store->bytes += table_size(machine);
    memcpy(snapshot->control, &machine->control, CONTROL_HEAD);
    snapshot->counters = machine->counters;
    snapshot->touched_bytes = machine->touched_bytes;
    for (size_t i = 0; store->base && i < group_count(machine); i++) {
        snapshot->groups[i] = store->base->groups[i];
        if (snapshot->groups[i])
            snapshot->groups[i]->references++;
    }
    for (size_t number = 0, count = block_count(machine); number < count; number++) {
        if (may_differ(machine, number) && !save_block(store, snapshot, number)) {
            i4_snapshot_free(store, snapshot);
            return NULL;
        }
    }
    i4_snapshot_adopt(store, snapshot);
    return snapshot;
}

size_t i4_snapshot_cost(const struct i4_snapshots *store, const struct i4_snapshot *base)
{
    size_t bytes = table_size(store->machine);
    size_t last_group = SIZE_MAX;
    for (size_t number = 0, count = block_count(store->machine); number < count; number++) {
        if (!may_differ(store->machine, number) &&
            block_in(base, number) == block_in(store->base, number))
            continue;
        bytes += sizeof(struct block) + extent_of(store->machine, number).size;
        bytes += number / GROUP_SIZE == last_group ? 0 : sizeof(struct group);
        last_group = number / GROUP_SIZE;
    }
    return bytes;
}

void i4_snapshot_adopt(struct i4_snapshots *store, const struct i4_snapshot *snapshot)
{
    for (size_t number = FIRST_ROW, count = block_count(store->machine); number < count; number++)
        *flags_of(store->machine, number) &= (uint8_t)~I4_ROW_DIRTY;
    store->base = snapshot;
}

void i4_snapshot_rebase(struct i4_snapshots *store, const struct i4_snapshot *snapshot)
{
    for (size_t number = FIRST_ROW, count = block_count(store->machine); number < count; number++)
        if (block_in(snapshot, number) != block_in(store->base, number))
            *flags_of(store->machine, number) |= I4_ROW_DIRTY;
    store->base = snapshot;
}

void i4_snapshot_restore(struct i4_snapshots *store, const struct i4_snapshot *snapshot)
{
    struct i4_machine *machine = store->machine;
    memcpy(&machine->control, snapshot->control, CONTROL_HEAD);
    machine->counters = snapshot->counters;
    machine->touched_bytes = snapshot->touched_bytes;
    i4_snapshot_rebase(store, snapshot);
    for (size_t number = 0, count = block_count(machine); number < count; number++) {
        if (!may_differ(machine, number))
            continue;
        const struct extent extent = extent_of(machine, number);
        const struct block *block = block_in(snapshot, number);
        if (block)
            memcpy(extent.start, block->bytes, extent.size);
        else
            memset(extent.start, 0, extent.size);
        if (number >= FIRST_ROW)
            *flags_of(machine, number) = block ? block->flags : 0;
    }
}
