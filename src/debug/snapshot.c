/* The state is cut into blocks: the registers, the masks, each row and each shared page. A snapshot
 * is a two-level table of them, and counts references to both levels. */
#include "debug/snapshot.h"

#include <stdlib.h>

enum { SHELF_SIZE = 64, CONTROL_HEAD = offsetof(struct i4_control, calls) };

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

struct shelf {
    size_t references;
    struct block *blocks[SHELF_SIZE]; /* NULL for memory never touched */
};

struct i4_snapshot {
    unsigned char control[CONTROL_HEAD];
    struct i4_counters counters;
    uint64_t touched_bytes;
    struct shelf *shelves[]; /* NULL for a shelf of such blocks */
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

static size_t shelf_count(const struct i4_machine *machine)
{
    return (block_count(machine) + SHELF_SIZE - 1) / SHELF_SIZE;
}

static size_t table_size(const struct i4_machine *machine)
{
    return sizeof(struct i4_snapshot) + shelf_count(machine) * sizeof(struct shelf *);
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
    const struct shelf *shelf = snapshot ? snapshot->shelves[number / SHELF_SIZE] : NULL;
    return shelf ? shelf->blocks[number % SHELF_SIZE] : NULL;
}

static void release_block(struct i4_store *store, struct block *block)
{
    if (!block || --block->references > 0)
        return;
    store->bytes -= sizeof *block + block->size;
    free(block);
}

static void release_shelf(struct i4_store *store, struct shelf *shelf)
{
    if (!shelf || --shelf->references > 0)
        return;
    for (size_t i = 0; i < SHELF_SIZE; i++)
        release_block(store, shelf->blocks[i]);
    store->bytes -= sizeof *shelf;
    free(shelf);
}

void i4_snapshot_free(struct i4_store *store, struct i4_snapshot *snapshot)
{
    for (size_t i = 0; i < shelf_count(store->machine); i++)
        release_shelf(store, snapshot->shelves[i]);
    store->bytes -= table_size(store->machine);
    free(snapshot);
}

/* Makes *slot a shelf that no other snapshot has. */
static bool own_shelf(struct i4_store *store, struct shelf **slot)
{
    struct shelf *old = *slot;
    if (old && old->references == 1)
        return true;
    struct shelf *shelf = calloc(1, sizeof *shelf);
    if (!shelf)
        return false;
    shelf->references = 1;
    for (size_t i = 0; old && i < SHELF_SIZE; i++) {
        shelf->blocks[i] = old->blocks[i];
        if (shelf->blocks[i])
            shelf->blocks[i]->references++;
    }
    if (old)
        old->references--;
    store->bytes += sizeof *shelf;
    *slot = shelf;
    return true;
}

static bool save_block(struct i4_store *store, struct i4_snapshot *snapshot, size_t number)
{
    const struct extent extent = extent_of(store->machine, number);
    const uint8_t flags =
        number < FIRST_ROW ? 0 : *flags_of(store->machine, number) & (uint8_t)~I4_ROW_DIRTY;
    struct block *old = block_in(snapshot, number);
    if (old && old->flags == flags && old->size == extent.size &&
        memcmp(old->bytes, extent.start, extent.size) == 0)
        return true;
    struct shelf **shelf = &snapshot->shelves[number / SHELF_SIZE];
    struct block *block = own_shelf(store, shelf) ? malloc(sizeof *block + extent.size) : NULL;
    if (!block)
        return false;
    *block = (struct block){.references = 1, .size = extent.size, .flags = flags};
    memcpy(block->bytes, extent.start, extent.size);
    store->bytes += sizeof *block + extent.size;
    release_block(store, old);
    (*shelf)->blocks[number % SHELF_SIZE] = block;
    return true;
}

struct i4_snapshot *i4_snapshot_take(struct i4_store *store)
{
    const struct i4_machine *machine = store->machine;
    struct i4_snapshot *snapshot = calloc(1, table_size(machine));
    if (!snapshot)
        return NULL;
    store->bytes += table_size(machine);
    memcpy(snapshot->control, &machine->control, CONTROL_HEAD);
    snapshot->counters = machine->counters;
    snapshot->touched_bytes = machine->touched_bytes;
    for (size_t i = 0; store->base && i < shelf_count(machine); i++) {
        snapshot->shelves[i] = store->base->shelves[i];
        if (snapshot->shelves[i])
            snapshot->shelves[i]->references++;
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

size_t i4_snapshot_cost(const struct i4_store *store, const struct i4_snapshot *base)
{
    size_t bytes = table_size(store->machine);
    size_t last_shelf = SIZE_MAX;
    for (size_t number = 0, count = block_count(store->machine); number < count; number++) {
        if (!may_differ(store->machine, number) &&
            block_in(base, number) == block_in(store->base, number))
            continue;
        bytes += sizeof(struct block) + extent_of(store->machine, number).size;
        bytes += number / SHELF_SIZE == last_shelf ? 0 : sizeof(struct shelf);
        last_shelf = number / SHELF_SIZE;
    }
    return bytes;
}

void i4_snapshot_adopt(struct i4_store *store, const struct i4_snapshot *snapshot)
{
    for (size_t number = FIRST_ROW, count = block_count(store->machine); number < count; number++)
        *flags_of(store->machine, number) &= (uint8_t)~I4_ROW_DIRTY;
    store->base = snapshot;
}

void i4_snapshot_rebase(struct i4_store *store, const struct i4_snapshot *snapshot)
{
    for (size_t number = FIRST_ROW, count = block_count(store->machine); number < count; number++)
        if (block_in(snapshot, number) != block_in(store->base, number))
            *flags_of(store->machine, number) |= I4_ROW_DIRTY;
    store->base = snapshot;
}

void i4_snapshot_restore(struct i4_store *store, const struct i4_snapshot *snapshot)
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
