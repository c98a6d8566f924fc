/* Evaluates and names functions. function_reader.c makes them. */
#include "net/function.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "net/stage.h"
#include "net/vectorised.h"

void i4_function_free(struct i4_function *function)
{
    if (!function)
        return;
    free(function->stages);
    free(function->points);
    free(function);
}

size_t i4_function_stages(const struct i4_function *function)
{
    return function->stage_count;
}

static uint32_t rotate_left(uint32_t x, uint32_t by, uint32_t bits)
{
    return (x << by | x >> (bits - by)) & ((1U << bits) - 1);
}

static uint32_t reverse_bits(uint32_t x, uint32_t bits)
{
    x = (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
    x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
    x = (x & 0x0F0F0F0FU) << 4 | (x >> 4 & 0x0F0F0F0FU);
    return __builtin_bswap32(x) >> (32 - bits);
}

static uint32_t move_bits(const struct i4_function *function, const struct i4_stage *stage,
                          bool inverse, uint32_t x)
{
    const uint32_t bits = stage->number;
    if (bits < 2)
        return x;
    const uint32_t low = stage->field == I4_FIELD_SUPER ? function->bits - bits : 0;
    const uint32_t field = x >> low & ((1U << bits) - 1);
    uint32_t moved;
    if (stage->kind == I4_STAGE_SHUFFLE)
        moved = rotate_left(field, inverse ? bits - 1 : 1, bits);
    else if (stage->kind == I4_STAGE_REVERSE)
        moved = reverse_bits(field, bits);
    else
        moved = field ^ ((field ^ field >> (bits - 1)) & 1) * (1U << (bits - 1) | 1);
    return x ^ (field ^ moved) << low;
}

static uint32_t shift(uint32_t x, uint32_t by, bool inverse, uint32_t size)
{
    by %= size;
    x += inverse ? size - by : by;
    return x >= size ? x - size : x;
}

static uint32_t gray(uint32_t x, bool inverse)
{
    for (uint32_t by = 1; by < (inverse ? 32 : 2); by *= 2)
        x ^= x >> by;
    return x;
}

static uint32_t follow_cycle(const struct i4_function *function, const struct i4_stage *stage,
                             bool inverse, uint32_t x)
{
    size_t low = stage->first;
    for (size_t high = low + stage->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (function->points[middle].point == x)
            return function->points[middle].to[inverse];
        if (function->points[middle].point < x)
            low = middle + 1;
        else
            high = middle;
    }
    return x;
}

static uint32_t evaluate(const struct i4_function *function, const struct i4_stage *stage,
                         bool inverse, uint32_t x)
{
    switch (stage->kind) {
    case I4_STAGE_IDENTITY:
        return x;
    case I4_STAGE_CUBE:
        return x ^ 1U << stage->number;
    case I4_STAGE_PM2:
        return shift(x, 1U << stage->number, inverse, function->size);
    case I4_STAGE_SHIFT:
        return shift(x, stage->number, inverse, function->size);
    case I4_STAGE_TRANSPOSE:
        return rotate_left(x, function->bits / 2, function->bits);
    case I4_STAGE_GRAY:
        return gray(x, inverse);
    case I4_STAGE_COMPLEMENT:
        return x ^ (function->size - 1);
    case I4_STAGE_CYCLES:
        return follow_cycle(function, stage, inverse, x);
    default:
        return move_bits(function, stage, inverse, x);
    }
}

uint32_t i4_function_apply_stage(const struct i4_function *function, size_t stage, uint32_t x)
{
    return evaluate(function, &function->stages[stage], function->stages[stage].inverse, x);
}

uint32_t i4_function_apply(const struct i4_function *function, uint32_t x)
{
    for (size_t i = 0; i < function->stage_count; i++)
        x = i4_function_apply_stage(function, i, x);
    return x;
}

/* Each call names its kind as a constant, so that the compiler makes a loop for that kind alone. */
static inline void apply_kind(struct i4_function function, struct i4_stage stage,
                              enum i4_stage_kind kind, uint32_t *points, size_t count)
{
    stage.kind = kind;
    for (size_t i = 0; i < count; i++)
        points[i] = evaluate(&function, &stage, stage.inverse, points[i]);
}

I4_VECTORISED static void apply_stage_to_each(const struct i4_function *function,
                                              const struct i4_stage *stage, uint32_t *points,
                                              size_t count)
{
    if (stage->kind == I4_STAGE_CUBE)
        apply_kind(*function, *stage, I4_STAGE_CUBE, points, count);
    else if (stage->kind == I4_STAGE_SHUFFLE)
        apply_kind(*function, *stage, I4_STAGE_SHUFFLE, points, count);
    else if (stage->kind == I4_STAGE_BUTTERFLY)
        apply_kind(*function, *stage, I4_STAGE_BUTTERFLY, points, count);
    else if (stage->kind == I4_STAGE_REVERSE)
        apply_kind(*function, *stage, I4_STAGE_REVERSE, points, count);
    else if (stage->kind == I4_STAGE_TRANSPOSE)
        apply_kind(*function, *stage, I4_STAGE_TRANSPOSE, points, count);
    else
        apply_kind(*function, *stage, stage->kind, points, count);
}

void i4_function_apply_each(const struct i4_function *function, uint32_t *points, size_t count)
{
    for (size_t i = 0; i < function->stage_count; i++)
        apply_stage_to_each(function, &function->stages[i], points, count);
}

uint32_t i4_function_invert(const struct i4_function *function, uint32_t y)
{
    for (size_t i = function->stage_count; i-- > 0;)
        y = evaluate(function, &function->stages[i], !function->stages[i].inverse, y);
    return y;
}

void i4_function_reverse(struct i4_function *function)
{
    struct i4_stage *stages = function->stages;
    for (size_t i = 0, j = function->stage_count - 1; i < j; i++, j--) {
        const struct i4_stage kept = stages[i];
        stages[i] = stages[j];
        stages[j] = kept;
    }
    for (size_t i = 0; i < function->stage_count; i++)
        stages[i].inverse = !stages[i].inverse;
}

/* Each cycle is written once, from its least point. */
static void name_cycles(const struct i4_function *function, const struct i4_stage *stage,
                        struct i4_text *out)
{
    const size_t start = out->length;
    for (size_t i = stage->first; i < stage->first + stage->count; i++) {
        const uint32_t lowest = function->points[i].point;
        uint32_t ahead = function->points[i].to[0];
        uint32_t behind = function->points[i].to[1];
        /* Looking both ways finds a smaller point soon, if there is one. */
        while (ahead > lowest && behind > lowest) {
            ahead = follow_cycle(function, stage, false, ahead);
            behind = follow_cycle(function, stage, true, behind);
        }
        if (ahead != lowest || function->points[i].to[0] == lowest)
            continue;
        i4_text_printf(out, "(%" PRIu32, lowest);
        for (uint32_t x = lowest; (x = follow_cycle(function, stage, stage->inverse, x)) != lowest;)
            i4_text_printf(out, " %" PRIu32, x);
        i4_text_add(out, ")");
    }
    if (out->length == start)
        i4_text_add(out, "identity");
}

void i4_function_stage_name(const struct i4_function *function, size_t stage, struct i4_text *out)
{
    static const char *const fields[] = {"", "sub", "super"};
    static const char *const names[] = {
        [I4_STAGE_IDENTITY] = "identity", [I4_STAGE_CUBE] = "cube",
        [I4_STAGE_PM2] = "pm2",           [I4_STAGE_SHIFT] = "shift",
        [I4_STAGE_SHUFFLE] = "shuffle",   [I4_STAGE_BUTTERFLY] = "butterfly",
        [I4_STAGE_REVERSE] = "reverse",   [I4_STAGE_TRANSPOSE] = "transpose",
        [I4_STAGE_GRAY] = "gray",         [I4_STAGE_COMPLEMENT] = "bitcomp",
    };
    const struct i4_stage *s = &function->stages[stage];
    if (s->kind == I4_STAGE_CYCLES) {
        name_cycles(function, s, out);
        return;
    }
    i4_text_printf(out, "%s%s%s", fields[s->field],
                   s->kind == I4_STAGE_SHUFFLE && s->inverse ? "un" : "", names[s->kind]);
    if (s->kind == I4_STAGE_PM2 || s->kind == I4_STAGE_SHIFT)
        i4_text_printf(out, "%c%" PRIu32, s->inverse ? '-' : '+', s->number);
    else if (s->kind == I4_STAGE_CUBE || s->field != I4_FIELD_ALL)
        i4_text_printf(out, "%" PRIu32, s->number);
    else if (s->kind == I4_STAGE_GRAY && s->inverse)
        i4_text_add(out, "^-1");
}

static void field_rule(const struct i4_stage *stage, struct i4_text *out)
{
    if (stage->kind == I4_STAGE_BUTTERFLY)
        i4_text_add(out, "the top and bottom of ");
    i4_text_printf(out, "the %s%" PRIu32 " bit%s",
                   stage->field == I4_FIELD_SUB     ? "lowest "
                   : stage->field == I4_FIELD_SUPER ? "highest "
                                                    : "",
                   stage->number, i4_plural(stage->number));
    i4_text_add(out, stage->kind == I4_STAGE_BUTTERFLY ? " swapped"
                     : stage->kind == I4_STAGE_REVERSE ? " reversed"
                     : stage->inverse                  ? " rotated right"
                                                       : " rotated left");
}

void i4_function_stage_rule(const struct i4_function *function, size_t stage, struct i4_text *out)
{
    const struct i4_stage *s = &function->stages[stage];
    switch (s->kind) {
    case I4_STAGE_IDENTITY:
        i4_text_add(out, "x stays");
        break;
    case I4_STAGE_CUBE:
        i4_text_printf(out, "bit %" PRIu32 " flipped", s->number);
        break;
    case I4_STAGE_PM2:
    case I4_STAGE_SHIFT:
        i4_text_printf(out, "(x %c %s%" PRIu32 ") mod %" PRIu32, s->inverse ? '-' : '+',
                       s->kind == I4_STAGE_PM2 ? "2^" : "", s->number, function->size);
        break;
    case I4_STAGE_TRANSPOSE:
        i4_text_add(out, "the two halves of the bits swapped");
        break;
    case I4_STAGE_GRAY:
        i4_text_add(out, s->inverse ? "each bit XOR all those above it" : "x XOR (x >> 1)");
        break;
    case I4_STAGE_COMPLEMENT:
        i4_text_add(out, "every bit flipped");
        break;
    case I4_STAGE_CYCLES:
        i4_text_add(out, "each point goes to the next in its cycle");
        break;
    default:
        field_rule(s, out);
    }
}

void i4_function_name(const struct i4_function *function, struct i4_text *out)
{
    for (size_t i = function->stage_count; i-- > 0;) {
        i4_function_stage_name(function, i, out);
        i4_text_add(out, i ? "(" : "");
    }
    i4_text_repeat(out, ')', function->stage_count - 1);
}
