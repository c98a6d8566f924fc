/* Builds one vector path. Define LANES (see vector.h), PATH, the variable to define, and
 * PATH_NAME; then include. */
#include "engine/kernels/control.h"
#include "engine/kernels/indexed.h"
#include "engine/kernels/masks.h"

#define FORM(kernel, opcode, access)                                                               \
    HANDLER(run_##opcode##_##access, kernel(f, I4_OP_##opcode, I4_FROM_##access))
#define PLAIN(kernel, opcode) HANDLER(run_##opcode, kernel(f, I4_OP_##opcode))
#define OTHER(code, call) HANDLER(run_##code, call)
#include "engine/kernels/handlers.def"

/* The two that return from a chain of handlers. */
LAST_HANDLER(end_tile, (void)f)
LAST_HANDLER(leave, i4_is_one_tile(worker->fast) ? rest_rga(f) : (void)0)

KERNEL void take_tile(struct frame *f, size_t tile, size_t mask_depth)
{
    struct i4_worker *worker = f->worker;
    i4_worker_take_tile(worker, tile, mask_depth);
    f->base = worker->machine->registers[I4_RGA] + tile * I4_TILE;
    f->stride = worker->stride;
    hold_mask(f, *worker->modes);
}

static void sweep(struct i4_worker *worker, const struct i4_phase *phase, size_t first, size_t end)
{
    struct frame frame = {.next = phase->ops, .worker = worker};
    for (size_t tile = first; tile < end; tile++) {
        take_tile(&frame, tile, phase->mask_depth);
        dispatch(&frame);
    }
}

static void run(struct i4_worker *worker)
{
    struct frame frame = {.worker = worker, .rga.overflow = worker->overflow};
    if (i4_is_one_tile(worker->fast)) {
        take_tile(&frame, 0, worker->fast->mask_depth);
        hold_rga(&frame, I4_RGA);
    }
    enter(&frame, worker->block);
    dispatch(&frame);
}

static uint64_t census(const struct i4_worker *worker, const struct i4_op *op)
{
    return op->code == I4_OP_SETC    ? take_census(worker, op, I4_OP_SETC)
           : op->code == I4_OP_COUNT ? take_census(worker, op, I4_OP_COUNT)
                                     : take_census(worker, op, I4_OP_FIRST);
}

const struct i4_path PATH = {
    .name = PATH_NAME,
    .lanes = LANES,
    .run = run,
    .sweep = sweep,
    .census = census,
    .handlers =
        {
            [I4_DO_END_TILE] = {(i4_handler)end_tile},
            [I4_DO_LEAVE] = {(i4_handler)leave},
#define FORM(kernel, opcode, access)                                                               \
    [I4_OP_##opcode][I4_FROM_##access] = (i4_handler)run_##opcode##_##access,
#define PLAIN(kernel, opcode) [I4_OP_##opcode][0] = (i4_handler)run_##opcode,
#define OTHER(code, call) [code][0] = (i4_handler)run_##code,
#include "engine/kernels/handlers.def"
        },
};
