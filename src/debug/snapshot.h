/* Copies of a machine's whole state, which share whatever did not change between them. */
#ifndef I4_DEBUG_SNAPSHOT_H
#define I4_DEBUG_SNAPSHOT_H

#include "machine/machine.h"

struct i4_snapshot;

/* Set `machine` and zero the rest. The machine differs from `base` only in its registers and in
 * what carries I4_ROW_DIRTY; nobody else may clear that flag. */
struct i4_snapshots {
    struct i4_machine *machine;
    const struct i4_snapshot *base;
    size_t bytes; /* that all the snapshots take together */
};

/* The snapshot becomes the base. The program's output is not in it, nor a fault. Returns NULL,
 * having changed nothing, when out of memory. */
struct i4_snapshot *i4_snapshot_take(struct i4_snapshots *store);

/* The most bytes that a snapshot would add now, if `base` were the base. */
size_t i4_snapshot_cost(const struct i4_snapshots *store, const struct i4_snapshot *base);

/* Puts the machine in the snapshot's state. */
void i4_snapshot_restore(struct i4_snapshots *store, const struct i4_snapshot *snapshot);

/* These two change the base and leave the machine as it is. The first is for a machine that is
 * known to be in the snapshot's state. */
void i4_snapshot_adopt(struct i4_snapshots *store, const struct i4_snapshot *snapshot);
void i4_snapshot_rebase(struct i4_snapshots *store, const struct i4_snapshot *snapshot);

/* The base may be freed only when the store is not used again. */
void i4_snapshot_free(struct i4_snapshots *store, struct i4_snapshot *snapshot);

#endif
