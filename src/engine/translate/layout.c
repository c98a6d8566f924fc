/* Laying a translated block out: the live ops of its parts, one after another. */
#include "engine/translate/translation.h"

static struct i4_op *part_of(struct i4_translation *t, enum i4_block_part part)
{
    return t->ops + (size_t)part * I4_PART_CAPACITY;
}

/* A producer writes straight to its first user, and any others get copies from there. */
static void connect_producers(struct i4_translation *t)
{
    for (size_t i = 0; i < t->binding_count; i++) {
        const struct i4_op_binding *binding = &t->bindings[i];
        struct i4_op *producer = binding->producer;
        if (binding->user->traits & I4_DEAD)
            continue;
        if (producer->to != &producer->z)
            producer = i4_emit_producer(t, I4_OP_LDL, producer->to);
        producer->to = binding->field;
    }
}

static struct i4_op *place_own_op(struct i4_translation *t, enum i4_code code)
{
    t->laid_out[t->length] = i4_fast_op(t->fast, code);
    return &t->laid_out[t->length++];
}

static void place_live_ops(struct i4_translation *t, enum i4_block_part part)
{
    for (const struct i4_op *op = part_of(t, part); op != part_of(t, part) + t->counts[part];
         op++) {
        if (!(op->traits & I4_DEAD)) {
            t->moved_to[op - t->ops] = t->length;
            t->laid_out[t->length++] = *op;
        }
    }
}

/* An array op has no other use for `from`, so it tells here which op the splitter has copied. */
static void place_phase(struct i4_fast *fast, const struct i4_phase *phase)
{
    struct i4_translation *t = fast->translation;
    struct i4_op *sweep = place_own_op(t, I4_DO_SWEEP);
    sweep->x = phase->length;
    sweep->y = phase->mask_depth;
    for (const struct i4_op *op = phase->ops; op != phase->ops + phase->length; op++) {
        if (op->from)
            t->moved_to[((uintptr_t)op->from - (uintptr_t)t->ops) / sizeof *op] = t->length;
        t->laid_out[t->length] = *op;
        t->laid_out[t->length++].from = NULL;
    }
}

static void place_array_ops(struct i4_translation *t, enum i4_block_part part)
{
    struct i4_op *ops = part_of(t, part);
    if (t->counts[part] == 0)
        return;
    if (t->fast->queue) {
        struct i4_op *enqueue = place_own_op(t, I4_DO_ENQUEUE);
        place_live_ops(t, part);
        enqueue->x = (uint64_t)(t->laid_out + t->length - (enqueue + 1));
    } else if (t->fast->splitter) {
        for (struct i4_op *op = ops; op != ops + t->counts[part]; op++)
            op->from = &op->x;
        const int64_t nesting = t->depth_check ? t->depth_check->nesting : 0;
        i4_split(t->fast, ops, t->counts[part], (size_t)-nesting, place_phase);
    } else {
        place_live_ops(t, part);
    }
}

/* The place in the block of a field of one of the ops; NULL for any other word. */
static uint64_t *follow(const struct i4_translation *t, const uint64_t *word)
{
    const uintptr_t offset = (uintptr_t)word - (uintptr_t)t->ops;
    if (offset >= sizeof t->ops)
        return NULL;
    const size_t field = offset % sizeof(struct i4_op);
    struct i4_op *op = &t->block->ops[t->moved_to[offset / sizeof(struct i4_op)]];
    return field == offsetof(struct i4_op, x)   ? &op->x
           : field == offsetof(struct i4_op, y) ? &op->y
                                                : &op->z;
}

static bool move_to_block(struct i4_translation *t)
{
    struct i4_block *block = t->block;
    const size_t size = t->length * sizeof *block->ops;
    block->ops = i4_arena_alloc(&t->fast->arena, size);
    if (!block->ops)
        return false;
    memcpy(block->ops, t->laid_out, size);
    for (struct i4_op *op = block->ops; op != block->ops + t->length; op++) {
        const uint64_t *from = follow(t, op->from);
        uint64_t *to = follow(t, op->to);
        op->from = from ? from : op->from;
        op->to = to ? to : op->to;
    }
    block->length = t->length;
    block->prologue = (uint32_t)t->counts[I4_PROLOGUE];
    t->fast->code_bytes += size;
    return true;
}

bool i4_translation_finish(struct i4_translation *t)
{
    i4_ops_find_dead(part_of(t, I4_PROBES), t->counts[I4_PROBES]);
    i4_ops_find_dead(part_of(t, I4_BODY), t->counts[I4_BODY]);
    connect_producers(t);
    place_live_ops(t, I4_PROLOGUE);
    place_array_ops(t, I4_PROBES);
    if (t->counts[I4_PROBES] > 0) {
        if (t->fast->queue)
            place_own_op(t, I4_DO_FLUSH);
        place_own_op(t, I4_DO_CHECK_PROBES);
    }
    place_array_ops(t, I4_BODY);
    place_live_ops(t, I4_TAIL);
    return move_to_block(t);
}
