/* Register allocation, in one forward pass over the micro-ops in their final order.
 *
 * A value may be in a register, at a home in memory, or both. A load emits nothing: it only gives
 * the value its home, and the instruction that uses it can often read it there. A store also gives
 * the stored value a home. When registers run out, the value whose next use is furthest away loses
 * its register (Belady's rule), and is spilled to a slot only if it has no home.
 *
 *     v1 = VLOAD  X          nothing; v1's home is X
 *     v2 = FADD   v0, v1     vaddpd  ymm0, ymm0, [X]
 *          VSTORE Y, v2      vmovdqu [Y], ymm0; v2's home is Y
 *
 * Before a store or a call that may overwrite a home, the value there is rescued. Values that live
 * across a label wait in their slots, so that every path finds them in the same place. */
#include <stdlib.h>

#include "base/array.h"
#include "engine/jit/target.h"

/* A value in memory is worth a register if it is used again within this many micro-ops. */
enum { SOON = 24 };

enum { REGISTERS = 32, NO_REGISTER = -1 };

enum home { NO_HOME, IN_SLOT, AT_ADDRESS, IN_CONSTANTS };

struct value {
    uint32_t position; /* of its micro-op */
    uint32_t next;     /* the position of its next use */
    uint32_t end;      /* of its last */
    int reg;
    enum home home;
    i4_ref access;  /* AT_ADDRESS: the load or store that has the address */
    int64_t offset; /* in the worker, or in the constants */
};

struct step {
    i4_ref ref;
    uint32_t next[I4_UOP_ARGS]; /* each argument's next use after this one, or 0 */
    uint32_t label;             /* for a BRANCH, the position of its label */
};

struct allocator {
    struct i4_builder *b;
    const struct i4_uop *uops;
    struct value *values;
    struct step *steps; /* from position 1 */
    uint32_t count;
    uint32_t now;
    bool overflowed;

    uint32_t usable[I4_UOP_TYPES], locked[I4_UOP_TYPES];
    i4_ref owners[I4_UOP_TYPES][REGISTERS];
    i4_ref *addressed; /* values that are, or were, AT_ADDRESS */
    size_t addressed_count;
    uint32_t word_slots[I4_WORD_SLOTS]; /* until when each is taken */
    uint32_t vector_slots[I4_VECTOR_SLOTS];
};

static size_t count_args(const struct i4_uop *uop)
{
    size_t count = 0;
    while (count < I4_UOP_ARGS && i4_uop_infos[uop->code].args[count] && uop->args[count])
        count++;
    return count;
}

/* ---- Order and lifetimes ---- */

static bool takes_a_step(const struct i4_uop *uop)
{
    return uop->is_live && !(i4_uop_infos[uop->code].flags & I4_UOP_FLOATING);
}

/* Drops the dead micro-ops, and sorts the rest by counting. */
static bool schedule(struct allocator *a)
{
    struct i4_uop *uops = a->b->uops;
    uint32_t orders = 0;
    for (size_t ref = a->b->count; ref-- > 1;) {
        for (size_t i = uops[ref].is_live ? count_args(&uops[ref]) : 0; i-- > 0;)
            uops[uops[ref].args[i]].is_live = true;
        orders = I4_MAX(orders, uops[ref].order + 1);
    }
    uint32_t *starts = calloc(orders + 1, sizeof *starts);
    if (!starts)
        return false;
    for (size_t ref = 1; ref < a->b->count; ref++)
        starts[uops[ref].order + 1] += takes_a_step(&uops[ref]);
    for (uint32_t order = 0; order < orders; order++)
        starts[order + 1] += starts[order];
    a->count = starts[orders];
    for (i4_ref ref = 1; ref < a->b->count; ref++) {
        a->values[ref].reg = NO_REGISTER;
        if (takes_a_step(&uops[ref])) {
            a->values[ref].position = ++starts[uops[ref].order];
            a->steps[a->values[ref].position].ref = ref;
        }
        if (uops[ref].code == I4_U_LABEL) /* until the label has its place in the code */
            a->b->code.labels[uops[ref].imm] = a->values[ref].position;
    }
    free(starts);
    return true;
}

static bool is_lazy_load(const struct i4_uop *uop)
{
    return (uop->code == I4_U_LOAD || uop->code == I4_U_VLOAD) && uop->detail >= sizeof(uint64_t);
}

/* A value from before a loop lasts to the loop's end, and an address as long as what is there. */
static void find_lifetimes(struct allocator *a)
{
    uint32_t loop_start = 0;
    uint32_t loop_end = 0;
    for (uint32_t now = a->count; now > 0; now--) {
        struct step *step = &a->steps[now];
        const struct i4_uop *uop = &a->uops[step->ref];
        if (uop->code == I4_U_BRANCH)
            step->label = (uint32_t)a->b->code.labels[uop->imm];
        if (uop->code == I4_U_BRANCH && step->label < now) {
            loop_start = step->label;
            loop_end = now;
        }
        const size_t count = count_args(uop);
        for (size_t i = 0; i < count; i++)
            step->next[i] = a->values[uop->args[i]].next;
        for (size_t i = 0; i < count; i++) {
            struct value *arg = &a->values[uop->args[i]];
            const uint32_t end = now > loop_start && arg->position < loop_start ? loop_end + 1
                                 : is_lazy_load(uop) ? a->values[step->ref].end
                                                     : now;
            arg->end = I4_MAX(arg->end, end);
            arg->next = now;
        }
    }
}

/* ---- Registers and homes ---- */

static enum i4_uop_type class_of(const struct allocator *a, i4_ref ref)
{
    const enum i4_uop_type type = i4_uop_infos[a->uops[ref].code].result;
    return type == I4_MASK && !a->b->target->masks ? I4_VECTOR : type;
}

static bool has_home(const struct allocator *a, i4_ref ref)
{
    return a->values[ref].home != NO_HOME || a->values[ref].position == 0;
}

static unsigned use_register(struct allocator *a, i4_ref ref);

static void add_constant(struct allocator *a, i4_ref ref)
{
    struct i4_machine_code *code = &a->b->code;
    const size_t lanes = a->b->target->lanes;
    a->values[ref].home = IN_CONSTANTS;
    a->values[ref].offset = (int64_t)(code->constant_count * sizeof(uint64_t));
    if (!I4_RESERVE(code->constants, code->constant_capacity, code->constant_count + lanes)) {
        code->failed = true;
        return;
    }
    memcpy(code->constants + code->constant_count, i4_uop_const_lanes(a->b, ref),
           lanes * sizeof(uint64_t));
    code->constant_count += lanes;
}

static struct i4_jit_place home_of(struct allocator *a, i4_ref ref)
{
    const struct value *value = &a->values[ref];
    const struct i4_uop *access = &a->uops[value->access];
    if (a->uops[ref].code == I4_U_CONST)
        return (struct i4_jit_place){I4_IMMEDIATE, 0, a->uops[ref].imm};
    if (a->uops[ref].code == I4_U_VCONST && value->home == NO_HOME)
        add_constant(a, ref);
    I4_ASSERT(value->home != NO_HOME);
    if (value->home == AT_ADDRESS)
        return i4_in_memory(use_register(a, access->args[0]), access->imm);
    return (struct i4_jit_place){value->home == IN_SLOT ? I4_IN_MEMORY : I4_IN_CONSTANTS,
                                 a->b->target->registers->globals[I4_WORKER], value->offset};
}

/* The value is in a register. */
static void spill(struct allocator *a, i4_ref ref)
{
    struct value *value = &a->values[ref];
    const bool is_vector = class_of(a, ref) == I4_VECTOR;
    uint32_t *slots = is_vector ? a->vector_slots : a->word_slots;
    const size_t last = (is_vector ? I4_VECTOR_SLOTS : I4_WORD_SLOTS) - 1;
    size_t slot = 0;
    while (slot < last && slots[slot] >= a->now)
        slot++;
    a->overflowed = a->overflowed || slot == last;
    slots[slot] = value->end;
    value->home = IN_SLOT;
    const size_t word =
        is_vector ? slot * a->b->target->lanes : slot + (a->b->is_phase ? I4_WORD_SLOTS : 0);
    value->offset =
        (int64_t)(word * sizeof(uint64_t) + (is_vector ? offsetof(struct i4_worker, vector_slots)
                                                       : offsetof(struct i4_worker, word_slots)));
    a->b->target->move(&a->b->code, class_of(a, ref), home_of(a, ref),
                       i4_in_register((unsigned)value->reg));
}

static void evict(struct allocator *a, enum i4_uop_type class, unsigned reg)
{
    const i4_ref owner = a->owners[class][reg];
    if (owner && a->values[owner].end >= a->now && !has_home(a, owner))
        spill(a, owner);
    a->values[owner].reg = NO_REGISTER;
    a->owners[class][reg] = 0;
}

static void assign(struct allocator *a, i4_ref ref, unsigned reg)
{
    a->owners[class_of(a, ref)][reg] = ref;
    a->locked[class_of(a, ref)] |= 1U << reg;
    a->values[ref].reg = (int)reg;
}

static unsigned take_register(struct allocator *a, i4_ref ref)
{
    const enum i4_uop_type class = class_of(a, ref);
    unsigned best = 0;
    uint32_t best_gain = 0;
    I4_ASSERT(a->usable[class] & ~a->locked[class]);
    for (uint32_t left = a->usable[class] & ~a->locked[class]; left; left &= left - 1) {
        const unsigned reg = (unsigned)__builtin_ctz(left);
        const i4_ref owner = a->owners[class][reg];
        if (a->values[owner].end < a->now) {
            best = reg;
            break;
        }
        const uint32_t next = a->values[owner].next > a->now ? a->values[owner].next : a->now + 1;
        const uint32_t gain = (next - a->now) * (has_home(a, owner) ? 4 : 1);
        best = gain > best_gain ? reg : best;
        best_gain = I4_MAX(gain, best_gain);
    }
    evict(a, class, best);
    assign(a, ref, best);
    return best;
}

/* The register stays the value's until the locks are cleared. */
static unsigned use_register(struct allocator *a, i4_ref ref)
{
    if (a->uops[ref].code == I4_U_PINNED)
        return a->b->target->registers->globals[a->uops[ref].imm];
    if (a->values[ref].reg == NO_REGISTER) {
        const uint32_t locked = a->locked[I4_WORD];
        const struct i4_jit_place home = home_of(a, ref);
        a->b->target->move(&a->b->code, class_of(a, ref), i4_in_register(take_register(a, ref)),
                           home);
        a->locked[I4_WORD] = locked;
    }
    assign(a, ref, (unsigned)a->values[ref].reg);
    return (unsigned)a->values[ref].reg;
}

static void unlock(struct allocator *a)
{
    memset(a->locked, 0, sizeof a->locked);
}

static void set_address(struct allocator *a, i4_ref ref, i4_ref access)
{
    a->values[ref].home = AT_ADDRESS;
    a->values[ref].access = access;
    a->addressed[a->addressed_count++] = ref;
}

static bool is_worker(const struct allocator *a, i4_ref ref)
{
    return a->uops[ref].code == I4_U_PINNED && a->uops[ref].imm == I4_WORKER;
}

/* The worker's local lines are reached only through its own register. */
static bool may_overlap(const struct allocator *a, const struct i4_uop *x, const struct i4_uop *y)
{
    if (x->in_lines != y->in_lines)
        return false;
    if (x->args[0] == y->args[0] || (is_worker(a, x->args[0]) && is_worker(a, y->args[0])))
        return x->imm < y->imm + y->detail && y->imm < x->imm + x->detail;
    return !x->in_lines || is_worker(a, x->args[0]) == is_worker(a, y->args[0]);
}

/* Takes values away from their addresses, if they last to `end` and the store may overwrite them.
 * With no store, any address may be overwritten. */
static void rescue(struct allocator *a, const struct i4_uop *store, uint32_t end)
{
    size_t kept = 0;
    for (size_t i = 0; i < a->addressed_count; i++) {
        const i4_ref ref = a->addressed[i];
        struct value *value = &a->values[ref];
        if (value->end < a->now)
            continue;
        if (value->end < end || (store && !may_overlap(a, store, &a->uops[value->access]))) {
            a->addressed[kept++] = ref;
            continue;
        }
        use_register(a, ref);
        value->home = NO_HOME;
        unlock(a);
    }
    a->addressed_count = kept;
}

/* Gives a slot to every value that lasts to `end`. */
static void spill_all(struct allocator *a, uint32_t end)
{
    rescue(a, NULL, end);
    for (enum i4_uop_type class = I4_WORD; class < I4_UOP_TYPES; class ++) {
        for (unsigned reg = 0; reg < REGISTERS; reg++) {
            const i4_ref owner = a->owners[class][reg];
            if (owner && a->values[owner].end >= end && !has_home(a, owner))
                spill(a, owner);
        }
    }
}

static void clear_registers(struct allocator *a)
{
    spill_all(a, a->now);
    for (enum i4_uop_type class = I4_WORD; class < I4_UOP_TYPES; class ++)
        for (unsigned reg = 0; reg < REGISTERS; reg++)
            evict(a, class, reg);
}

/* ---- Placing a micro-op ---- */

static struct i4_jit_place place_argument(struct allocator *a, i4_ref ref, unsigned allowed,
                                          uint32_t next)
{
    const struct i4_uop *uop = &a->uops[ref];
    if (uop->code == I4_U_CONST) {
        if ((allowed & I4_MAY_BE_IMMEDIATE) && uop->imm == (int32_t)uop->imm)
            return home_of(a, ref);
    } else if ((allowed & I4_MAY_BE_MEMORY) && a->values[ref].reg == NO_REGISTER &&
               uop->code != I4_U_PINNED &&
               (next == 0 || next > a->now + SOON || class_of(a, ref) == I4_WORD)) {
        return home_of(a, ref);
    }
    return i4_in_register(use_register(a, ref));
}

static void place_arguments(struct allocator *a, const struct step *step,
                            struct i4_placed_uop *placed)
{
    const struct i4_uop *uop = placed->uop;
    const struct i4_uop_info *info = &i4_uop_infos[uop->code];
    const size_t count = count_args(uop);
    const bool swaps = (info->flags & I4_UOP_COMMUTES) && a->values[uop->args[1]].reg >= 0 &&
                       (a->values[uop->args[0]].reg < 0 || a->values[uop->args[1]].end == a->now);
    for (size_t i = 0; i < count; i++)
        if (a->values[uop->args[i]].reg != NO_REGISTER)
            use_register(a, uop->args[i]);
    for (size_t i = 0; i < count; i++)
        placed->args[i] =
            place_argument(a, uop->args[i ^ swaps], info->args[i], step->next[i ^ swaps]);
    for (size_t i = 0; i < count; i++)
        a->values[uop->args[i]].next = step->next[i] ? step->next[i] : a->count;
    if (!info->result)
        return;
    const i4_ref first = uop->args[swaps];
    if (first && a->values[first].reg >= 0 && a->values[first].end == a->now &&
        class_of(a, first) == class_of(a, step->ref) && uop->code != I4_U_SELECT) {
        placed->result = (unsigned)a->values[first].reg;
        a->values[first].reg = NO_REGISTER;
        assign(a, step->ref, placed->result);
    } else {
        placed->result = take_register(a, step->ref);
    }
}

static void place_call(struct allocator *a, i4_ref ref)
{
    const struct i4_host_registers *registers = a->b->target->registers;
    const struct i4_uop *uop = &a->uops[ref];
    clear_registers(a);
    for (size_t i = 0; i < count_args(uop); i++) {
        const i4_ref arg = uop->args[i];
        a->b->target->move(&a->b->code, I4_WORD, i4_in_register(registers->arguments[i]),
                           a->uops[arg].code == I4_U_PINNED ? i4_in_register(use_register(a, arg))
                                                            : home_of(a, arg));
    }
    assign(a, ref, registers->result);
}

static void emit_step(struct allocator *a, const struct step *step)
{
    const struct i4_uop *uop = &a->uops[step->ref];
    struct i4_placed_uop placed = {.uop = uop};
    if (is_lazy_load(uop)) {
        set_address(a, step->ref, step->ref);
        return;
    }
    if (uop->code == I4_U_STORE || uop->code == I4_U_VSTORE || uop->code == I4_U_ADD_TO)
        rescue(a, uop, a->now + 1);
    if (uop->code == I4_U_BRANCH && step->label > a->now)
        spill_all(a, step->label);
    if (uop->code == I4_U_LABEL)
        clear_registers(a);
    if (uop->code == I4_U_CALL)
        place_call(a, step->ref);
    else
        place_arguments(a, step, &placed);
    a->b->target->encode(&a->b->code, &placed);
    unlock(a);
    if (uop->code == I4_U_VSTORE && !has_home(a, uop->args[1])) {
        struct value *base = &a->values[uop->args[0]];
        if (base->position == 0 || base->end >= a->values[uop->args[1]].end)
            set_address(a, uop->args[1], step->ref);
    }
}

static bool allocate(struct allocator *a)
{
    struct i4_builder *b = a->b;
    if (!a->values || !a->steps || !a->addressed || b->code.failed || !schedule(a)) {
        b->code.failed = true;
        return false;
    }
    find_lifetimes(a);
    for (a->now = 1; a->now <= a->count; a->now++) {
        if (b->listing)
            i4_uop_print(b, a->steps[a->now].ref);
        emit_step(a, &a->steps[a->now]);
    }
    return !a->overflowed && !b->code.failed;
}

bool i4_uops_emit(struct i4_builder *b)
{
    const struct i4_machine_code before = b->code;
    struct allocator a = {
        .b = b,
        .uops = b->uops,
        .values = calloc(b->count, sizeof *a.values),
        .steps = calloc(b->count, sizeof *a.steps),
        .addressed = calloc(2 * b->count, sizeof *a.addressed),
        .usable = {0, b->target->registers->words, b->target->vectors, b->target->masks},
    };
    const bool emitted = allocate(&a);
    if (!emitted) {
        b->code.size = before.size;
        b->code.patch_count = before.patch_count;
    }
    free(a.values);
    free(a.steps);
    free(a.addressed);
    b->count = 1;
    b->vector_count = b->stage = b->scope = 0;
    return emitted;
}
