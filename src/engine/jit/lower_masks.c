/* Lowering whatever reads or writes the mode bits. In memory a tile's mask is one word, but a blend
 * needs a mask for each vector. Both forms are built, and the one that nothing uses is dropped:
 *
 *     IAL   =4.0     a FLESS for each vector; their bits, packed, are the word of I
 *     WHERE I        E's word is I's word, and E's masks are those FLESSes
 *     ADRN  X        a FADD and a BLEND for each vector, which need not wait for the word */
#include "engine/jit/lower.h"
#include "machine/arithmetic.h"

static i4_ref word_address(const struct i4_tile *t, size_t which)
{
    const struct i4_lowering *l = t->l;
    const struct i4_machine *machine = l->machine;
    const uint64_t mask_bytes = machine->mask_words * sizeof(uint64_t);
    const uint64_t *first = which < I4_BITS ? machine->modes[I4_E] : machine->mask_stack;
    i4_ref word = i4_lower_element(l, i4_lower_address(l, first), t->index, sizeof(uint64_t));
    if (which >= I4_BITS)
        word = i4_lower_element(l, word, t->mask_depth, mask_bytes);
    const int64_t place = (int64_t)which - (which < I4_BITS ? 0 : I4_FIRST_TOP);
    return i4_uop_word_with(t->b, I4_U_ADD, word, (uint64_t)place * mask_bytes);
}

struct i4_tile_mask *i4_tile_mask(struct i4_tile *t, size_t which)
{
    I4_ASSERT(which < I4_TILE_MASKS);
    if (!t->masks[which].word)
        t->masks[which].word = i4_lower_load(t->l, word_address(t, which));
    return &t->masks[which];
}

void i4_tile_store_masks(struct i4_tile *t)
{
    for (size_t which = 0; which < t->top; which++) {
        if (t->masks[which].must_store)
            i4_lower_store(t->l, word_address(t, which), t->masks[which].word);
        t->masks[which].must_store = false;
    }
}

static void set_mask(struct i4_tile *t, size_t which, struct i4_tile_mask mask)
{
    t->masks[which] = mask;
    t->masks[which].must_store = true;
}

static void set_present_pes(struct i4_tile *t, size_t which, struct i4_tile_mask mask)
{
    mask.word = i4_uop_word(t->b, I4_U_AND, mask.word, t->present);
    set_mask(t, which, mask);
}

/* The word that this one is the complement of, or 0. WHERE and ELSEWHERE so share their lanes. */
static i4_ref complemented(const struct i4_tile *t, i4_ref word)
{
    const struct i4_uop *uop = &t->b->uops[word];
    return uop->code == I4_U_XOR && i4_uop_is_const(t->b, uop->args[1]) &&
                   i4_uop_value(t->b, uop->args[1]) == UINT64_MAX
               ? uop->args[0]
               : 0;
}

static bool is_inverted(const struct i4_tile *t, const struct i4_tile_mask *mask)
{
    return mask->has_lanes ? mask->inverted : complemented(t, mask->word) != 0;
}

/* The present vector's mask, or its complement if is_inverted(). */
static i4_ref lanes_of(const struct i4_tile *t, const struct i4_tile_mask *mask)
{
    if (mask->has_lanes)
        return mask->lanes[t->b->vector];
    return i4_uop_mask_of(t->b, is_inverted(t, mask) ? complemented(t, mask->word) : mask->word);
}

static bool is_full(const struct i4_tile *t, const struct i4_tile_mask *mask)
{
    return i4_uop_same(t->b, mask->word, t->present);
}

static struct i4_tile_mask invert_if(const struct i4_tile *t, struct i4_tile_mask mask,
                                     bool inverts)
{
    mask.word = i4_uop_word_with(t->b, I4_U_XOR, mask.word, inverts ? UINT64_MAX : 0);
    mask.inverted ^= inverts;
    return mask;
}

static struct i4_tile_mask both(const struct i4_tile *t, struct i4_tile_mask a,
                                struct i4_tile_mask b)
{
    struct i4_tile_mask mask = is_full(t, &a) ? b : a;
    mask.word = i4_uop_word(t->b, I4_U_AND, a.word, b.word);
    if (a.word == b.word || is_full(t, &a) || is_full(t, &b))
        return mask;
    mask.has_lanes = (a.has_lanes || b.has_lanes) && !i4_uop_is_const(t->b, mask.word);
    mask.inverted = is_inverted(t, &a) && is_inverted(t, &b);
    if (!mask.has_lanes)
        return mask;
    I4_EACH_VECTOR(t, i)
    {
        const i4_ref first = lanes_of(t, is_inverted(t, &b) ? &b : &a);
        const i4_ref second = lanes_of(t, is_inverted(t, &b) ? &a : &b);
        const bool one_inverted = is_inverted(t, &a) != is_inverted(t, &b);
        mask.lanes[i] = i4_uop_vector(t->b,
                                      mask.inverted  ? I4_U_KOR
                                      : one_inverted ? I4_U_KANDN
                                                     : I4_U_KAND,
                                      first, second);
    }
    return mask;
}

static struct i4_tile_mask condition(struct i4_tile *t, const struct i4_op *op)
{
    const size_t words = t->l->machine->mask_words;
    const struct i4_tile_mask first =
        invert_if(t, *i4_tile_mask(t, (size_t)op->x / words), op->flips & I4_FLIP_FIRST);
    const struct i4_tile_mask second =
        invert_if(t, *i4_tile_mask(t, (size_t)op->y / words), op->flips & I4_FLIP_SECOND);
    return invert_if(t, both(t, first, second), op->flips & I4_FLIP_RESULT);
}

i4_ref i4_tile_condition(struct i4_tile *t, const struct i4_op *op)
{
    return condition(t, op).word;
}

/* ---- Work under a mask ---- */

/* What a value is in the lanes where `mask` is `set`. A run of ops so needs only its last blend. */
static i4_ref where_mask_is(const struct i4_builder *b, i4_ref value, i4_ref mask, bool set)
{
    const struct i4_uop *uop = &b->uops[value];
    return uop->code == I4_U_BLEND && uop->args[2] == mask ? uop->args[set] : value;
}

i4_ref i4_tile_update(struct i4_tile *t, enum i4_opcode opcode, i4_ref old, i4_ref x)
{
    struct i4_builder *b = t->b;
    const struct i4_tile_mask *enabled = i4_tile_mask(t, I4_E);
    const uint64_t all = (1U << b->target->lanes) - 1;
    const uint64_t bits = i4_uop_value(b, enabled->word) >> b->vector * b->target->lanes & all;
    const bool is_known = i4_uop_is_const(b, enabled->word);
    if (is_full(t, enabled) || (is_known && bits == all))
        return i4_uop_compute(b, opcode, old, x);
    if (is_known && bits == 0)
        return old;
    const i4_ref mask = lanes_of(t, enabled);
    const bool set = !is_inverted(t, enabled);
    const i4_ref kept = where_mask_is(b, old, mask, !set);
    const i4_ref result =
        i4_uop_compute(b, opcode, where_mask_is(b, old, mask, set), where_mask_is(b, x, mask, set));
    return set ? i4_uop_blend(b, mask, result, kept) : i4_uop_blend(b, mask, kept, result);
}

/* Tests of $PE in an array of one tile are known when compiling. */
static bool test_constants(const struct i4_tile *t, const struct i4_op *op, const i4_ref *a,
                           const i4_ref *x, uint64_t *bits)
{
    const unsigned lanes = t->b->target->lanes;
    for (unsigned pe = 0; pe < t->vectors * lanes; pe++) {
        const uint64_t *words = i4_uop_const_lanes(t->b, a[pe / lanes]);
        const uint64_t *operands = i4_uop_const_lanes(t->b, x[pe / lanes]);
        if (!words || !operands)
            return false;
        const uint64_t word = words[pe % lanes];
        *bits |= (uint64_t)i4_pe_test(op->code, word, word, operands[pe % lanes]) << pe;
    }
    return true;
}

void i4_tile_test(struct i4_tile *t, const struct i4_op *op, const i4_ref *a, const i4_ref *x)
{
    struct i4_builder *b = t->b;
    uint64_t bits = 0;
    struct i4_tile_mask mask = {.has_lanes = !test_constants(t, op, a, x, &bits)};
    mask.word = i4_uop_const(b, mask.has_lanes ? 0 : bits);
    I4_EACH_VECTOR(t, i)
    {
        if (!mask.has_lanes)
            continue;
        mask.lanes[i] = i4_uop_compare(b, op->code, a[i], x[i]);
        const i4_ref part = i4_uop_vector(b, I4_U_TO_BITS, mask.lanes[i], 0);
        mask.word =
            i4_uop_word(b, I4_U_OR, mask.word,
                        i4_uop_word_with(b, I4_U_SHL, part, (uint64_t)i * b->target->lanes));
    }
    set_present_pes(t, (size_t)op->y / t->l->machine->mask_words, mask);
}

/* ---- Ops that set a mask ---- */

static void count_work(struct i4_tile *t, const struct i4_op *op)
{
    const i4_ref count = i4_uop_word_with(t->b, I4_U_POPCOUNT, i4_tile_mask(t, I4_E)->word, 0);
    t->enabled = i4_lower_element(t->l, t->enabled, count, op->work);
    t->serial_clocks = i4_lower_element(t->l, t->serial_clocks, count, op->work_cost);
}

static i4_ref reverse_bits(struct i4_builder *b, i4_ref word)
{
    uint64_t low = UINT32_MAX;
    for (unsigned width = 32; width > 0; width /= 2, low ^= low << width) {
        const i4_ref up =
            i4_uop_word_with(b, I4_U_SHL, i4_uop_word_with(b, I4_U_AND, word, low), width);
        const i4_ref down = i4_uop_word_with(b, I4_U_SHR, word, width);
        word = i4_uop_word(b, I4_U_OR, up, i4_uop_word_with(b, I4_U_AND, down, low));
    }
    return word;
}

/* The tile's PEs whose numbers are at least `bound`, or greater if `strictly`. */
static i4_ref pes_from(const struct i4_tile *t, i4_ref bound, bool strictly)
{
    struct i4_builder *b = t->b;
    const i4_ref first = i4_uop_word_with(b, I4_U_MUL, t->index, I4_TILE);
    const i4_ref count = i4_uop_word(b, I4_U_SUB, bound, first);
    const i4_ref some = i4_uop_word(b, I4_U_SHL, i4_uop_const(b, UINT64_MAX << strictly), count);
    const i4_ref bits =
        i4_uop_select(b, (struct i4_uop_test){count, I4_IF_BELOW, i4_uop_const(b, I4_TILE)}, some,
                      i4_uop_const(b, 0));
    return i4_uop_select(b, (struct i4_uop_test){bound, I4_IF_LESS, first},
                         i4_uop_const(b, UINT64_MAX), bits);
}

static i4_ref enable_range(const struct i4_tile *t, const struct i4_op *op)
{
    struct i4_builder *b = t->b;
    const bool is_open_below = !(op->traits & I4_X_VARIES) && (int64_t)op->x <= 0;
    const bool is_open_above =
        !(op->traits & I4_Y_VARIES) && (int64_t)op->y >= (int64_t)t->l->machine->config.pes - 1;
    const i4_ref from = is_open_below ? i4_uop_const(b, UINT64_MAX)
                                      : pes_from(t, i4_lower_field(t->l, op, &op->x), false);
    const i4_ref beyond =
        is_open_above ? i4_uop_const(b, 0) : pes_from(t, i4_lower_field(t->l, op, &op->y), true);
    return i4_uop_word(b, I4_U_AND, from, i4_uop_word_with(b, I4_U_XOR, beyond, UINT64_MAX));
}

static i4_ref match_addresses(const struct i4_tile *t, const struct i4_op *op)
{
    struct i4_builder *b = t->b;
    const uint64_t flip = op->flips & I4_FLIP_RESULT ? UINT64_MAX : 0;
    const struct i4_uop_test matches = {i4_uop_word_with(b, I4_U_AND, t->index, op->x), I4_IF_EQUAL,
                                        i4_uop_const(b, op->y)};
    return i4_uop_select(b, matches, i4_uop_const(b, op->z ^ flip), i4_uop_const(b, flip));
}

void i4_tile_mask_op(struct i4_tile *t, const struct i4_op *op)
{
    const size_t target = (size_t)op->z / t->l->machine->mask_words;
    count_work(t, op);
    switch (op->code) {
    case I4_OP_SETE:
        set_present_pes(t, target, condition(t, op));
        break;
    case I4_OP_LDE:
        set_present_pes(
            t, target,
            (struct i4_tile_mask){.word = reverse_bits(t->b, i4_lower_field(t->l, op, &op->x))});
        break;
    case I4_OP_ENABLE:
        set_present_pes(t, I4_E, (struct i4_tile_mask){.word = enable_range(t, op)});
        break;
    case I4_OP_MASK:
        set_present_pes(t, op->bit, (struct i4_tile_mask){.word = match_addresses(t, op)});
        break;
    case I4_OP_WHERE:
        set_mask(t, t->top++, *i4_tile_mask(t, I4_E));
        set_mask(t, I4_E, both(t, t->masks[I4_E], condition(t, op)));
        break;
    case I4_OP_ELSEWHERE:
        set_mask(t, I4_E,
                 both(t, *i4_tile_mask(t, t->top - 1), invert_if(t, t->masks[I4_E], true)));
        break;
    case I4_OP_ENDWHERE:
        set_mask(t, I4_E, *i4_tile_mask(t, --t->top));
        break;
    default:
        I4_ASSERT(op->code == I4_DO_COUNT_WORK);
    }
}
