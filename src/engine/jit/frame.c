/* Functions, calls, constants and addresses in compiled code. It follows the System V convention.
 */
#include "base/array.h"
#include "engine/jit/compiler.h"

/* R15 comes twice: an odd number of words and the return address keep the stack aligned. */
static const uint8_t saved_by_callee[] = {RBX, RBP, R12, R13, R14, R15, R15};
static const uint8_t saved_by_caller[] = {R8, R9, R10, R11};

struct compiler i4_native_begin(const struct i4_fast *fast)
{
    const struct i4_machine *machine = fast->machine;
    struct compiler c = {.fast = fast, .machine = machine};
    c.vectors = I4_MIN((machine->config.pes + LANES - 1) / LANES, (uint32_t)VECTORS);
    c.modes = !i4_is_one_tile(fast)
                  ? at(MODES, 0)
                  : at(BASE, (machine->modes[I4_E] - machine->registers[I4_RGA]) * 8);
    i4_native_plan_follower(&c);
    return c;
}

size_t i4_native_enter(struct compiler *c)
{
    const size_t start = c->code.size;
    i4_x86_landing(&c->code);
    for (size_t i = 0; i < I4_COUNT(saved_by_callee); i++)
        PUT(c, X_PUSH, .reg = saved_by_callee[i]);
    op2(c, X_LOAD, WORKER, reg(RDI));
    i4_native_set(c, ANCHOR, (uintptr_t)c->fast);
    return start;
}

void i4_native_return(struct compiler *c)
{
    for (size_t i = I4_COUNT(saved_by_callee); i-- > 0;)
        PUT(c, X_POP, .reg = saved_by_callee[i]);
    PUT(c, X_VZEROUPPER);
    PUT(c, X_RET);
}

void i4_native_call(struct compiler *c, uintptr_t function, const void *first, const void *second,
                    uint64_t third)
{
    for (size_t i = 0; i < I4_COUNT(saved_by_caller); i++)
        PUT(c, X_PUSH, .reg = saved_by_caller[i]);
    i4_native_set(c, RDI, (uintptr_t)first);
    i4_native_set(c, RSI, (uintptr_t)second);
    i4_native_set(c, RDX, third);
    i4_native_set(c, RAX, function);
    PUT(c, X_CALL_AT, .rm = reg(RAX));
    for (size_t i = I4_COUNT(saved_by_caller); i-- > 0;)
        PUT(c, X_POP, .reg = saved_by_caller[i]);
}

void i4_native_set(struct compiler *c, unsigned target, uint64_t word)
{
    if ((int64_t)word == (int32_t)word)
        op_number(c, X_SET, reg(target), (int64_t)word);
    else
        PUT(c, X_SET_64, .reg = target, .immediate = (int64_t)word);
}

void i4_native_splat(struct compiler *c, unsigned target, uint64_t word)
{
    if (word == 0) {
        op3(c, V_XOR, target, target, reg(target));
        return;
    }
    i4_native_set(c, FAR, word);
    op2(c, V_SPLAT_GENERAL, target, reg(FAR));
}

/* The margin leaves room for an offset within the thing addressed. */
struct place i4_native_absolute(struct compiler *c, const void *address)
{
    const int64_t distance = (int64_t)((uintptr_t)address - (uintptr_t)c->fast);
    if (distance > INT32_MIN / 2 && distance < INT32_MAX / 2)
        return at(ANCHOR, distance);
    i4_native_set(c, FAR, (uintptr_t)address);
    return at(FAR, 0);
}
