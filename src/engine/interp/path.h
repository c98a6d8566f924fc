/* Builds one vector path. Define LANES (see vector.h), PATH, the variable to define, and
 * PATH_NAME; then include. */
#include "engine/interp/indexed.h"
#include "engine/interp/masks.h"

#define HANDLER(code, access, call)                                                                \
    static void run_##code##_##access(struct i4_worker *w, const struct i4_op *op)                 \
    {                                                                                              \
        (void)op;                                                                                  \
        call;                                                                                      \
    }
#include "engine/interp/handlers.def"

static uint64_t count_mask(const struct i4_worker *worker, const struct i4_op *op)
{
    return op->code == I4_OP_SETC    ? reduce_condition(worker, op, I4_OP_SETC)
           : op->code == I4_OP_COUNT ? reduce_condition(worker, op, I4_OP_COUNT)
                                     : reduce_condition(worker, op, I4_OP_FIRST);
}

const struct i4_vector_path PATH = {
    .name = PATH_NAME,
    .lanes = LANES,
    .count_mask = count_mask,
    .follow_record = follow_record,
    .handlers =
        {
#define HANDLER(code, access, call) [code][I4_FROM_##access] = run_##code##_##access,
#include "engine/interp/handlers.def"
        },
};
