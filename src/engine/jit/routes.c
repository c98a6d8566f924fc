/* Compiling a read through a plan (see plans.h). */
#include "engine/jit/compiler.h"

static struct place offset_of(size_t vector, size_t second)
{
    return at(RDX, (int64_t)(offsetof(struct i4_picks, offsets) +
                             (2 * vector + second) * sizeof(int32_t)));
}

static void follow_run(struct compiler *c)
{
    const struct vectors staged = i4_native_registers(FIRST_STAGED);
    const struct vectors words = i4_native_words(at(RSI, 0));
    load_first_pe(c, RAX);
    op2(c, X_SUB, RCX, reg(RAX));
    op2(c, X_LEA, RSI, indexed(at(RSI, 0), RCX, 8));
    i4_native_copy(c, &staged, &words, NULL);
    PUT(c, X_RET);
}

static void follow_picks(struct compiler *c, bool pairs)
{
    const struct place vector = indexed(at(RSI, 0), RAX, 8);
    op2(c, V_LOAD, SCALAR, at(RDX, 0));
    for (unsigned i = 0; i < c->vectors; i++) {
        op2(c, X_LOAD_SIGNED_32, RAX, offset_of(i, 0));
        if (pairs) {
            op2(c, V_LOAD, FIRST_STAGED + i, vector);
            op2(c, X_LOAD_SIGNED_32, RAX, offset_of(i, 1));
        }
        op3(c, pairs ? V_PICK_TWO : V_PICK_ONE, FIRST_STAGED + i, SCALAR, vector);
    }
    PUT(c, X_RET);
}

static void follow_words(struct compiler *c)
{
    for (unsigned i = 0; i < c->vectors; i++) {
        op2(c, V_LOAD_SIGNED_32, SPARE, past(at(RDX, 0), sizeof(int32_t) * LANES * i));
        op3(c, K_XNOR, SPARE_MASK, RESULT_MASK, reg(RESULT_MASK));
        i4_native_splat(c, FIRST_STAGED + i, 0);
        PUT(c, V_GATHER, .reg = FIRST_STAGED + i, .rm = indexed(at(RSI, 0), SPARE, 8),
            .mask = SPARE_MASK);
    }
    PUT(c, X_RET);
}

/* It takes the plan in RCX and the tile's words in RSI, and stages what the tile receives. */
void i4_native_plan_follower(struct compiler *c)
{
    c->plan_follower = c->code.size;
    op2(c, X_LOAD, RDX, i4_native_absolute(c, &c->fast->plans.pool));
    op2(c, X_ADD, RCX, WORKER_FIELD(tile));
    op2(c, X_LOAD_32, RCX, indexed(at(RDX, 0), RCX, 4));
    op2(c, X_LOAD, RAX, reg(RCX));
    op_number(c, X_SHR_IMM, reg(RCX), i4_log2_ceil(I4_PLAN_KINDS));
    op_number(c, X_AND_IMM, reg(RAX), I4_PLAN_KINDS - 1);
    const size_t has_record = jump(c, IF_NOT_EQUAL);
    follow_run(c);
    land(c, has_record);
    op2(c, X_LEA, RDX, indexed(at(RDX, 0), RCX, 4));
    op_number(c, X_CMP_IMM, reg(RAX), I4_PLAN_PAIR);
    const size_t pairs = jump(c, IF_EQUAL);
    const size_t words = jump(c, IF_ABOVE);
    follow_picks(c, false);
    land(c, pairs);
    follow_picks(c, true);
    land(c, words);
    follow_words(c);
}

/* That of the first tile. */
static int32_t entry_of(const struct compiler *c, const struct i4_op *op)
{
    return c->fast->plans.pool[op->z];
}

static struct i4_picks picks_of(const struct compiler *c, const struct i4_op *op)
{
    struct i4_picks picks;
    memcpy(&picks, c->fast->plans.pool + entry_of(c, op) / I4_PLAN_KINDS,
           offsetof(struct i4_picks, offsets[VECTORS]));
    return picks;
}

/* Every tile must read its own words, and in the same way. */
bool i4_native_routes_in_registers(const struct compiler *c, const struct i4_op *op)
{
    if ((op->traits & I4_Z_VARIES) || (!i4_is_one_tile(c->fast) && (op->traits & I4_READS_FAR)))
        return false;
    const int32_t kind = entry_of(c, op) % I4_PLAN_KINDS;
    if (kind != I4_PLAN_SINGLE && kind != I4_PLAN_PAIR)
        return false;
    const struct i4_picks picks = picks_of(c, op);
    for (size_t i = 0; i < c->vectors; i++)
        if (picks.offsets[i][0] % LANES != 0 || picks.offsets[i][1] % LANES != 0)
            return false;
    return true;
}

static bool keeps_lanes(const struct i4_picks *picks)
{
    for (size_t lane = 0; lane < LANES; lane++)
        if (picks->lanes[2 * lane] != (int32_t)lane)
            return false;
    return true;
}

static void route_in_registers(struct compiler *c, const struct i4_op *op)
{
    const struct i4_picks picks = picks_of(c, op);
    const struct vectors line = i4_native_line_of(c, op, &op->x, RSI);
    const bool pairs = entry_of(c, op) % I4_PLAN_KINDS == I4_PLAN_PAIR;
    const bool only_moves = keeps_lanes(&picks);
    if (!only_moves) {
        op2(c, X_LOAD, RDX, i4_native_absolute(c, &c->fast->plans.pool));
        op2(c, V_LOAD, SCALAR, at(RDX, entry_of(c, op) / I4_PLAN_KINDS * (int64_t)sizeof(int32_t)));
    }
    for (unsigned i = 0; i < c->vectors; i++) {
        if (pairs || only_moves)
            op2(c, V_LOAD, FIRST_STAGED + i, line.at[picks.offsets[i][0] / LANES]);
        if (!only_moves)
            op3(c, pairs ? V_PICK_TWO : V_PICK_ONE, FIRST_STAGED + i, SCALAR,
                line.at[picks.offsets[i][pairs] / LANES]);
    }
}

struct vectors i4_native_route(struct compiler *c, const struct i4_op *op)
{
    if (i4_native_routes_in_registers(c, op)) {
        route_in_registers(c, op);
    } else {
        op2(c, X_LEA, RSI, i4_native_in_memory(c, op));
        load_field(c, RCX, &op->z);
        jump_to(c, AS_CALL, c->plan_follower);
    }
    return i4_native_registers(FIRST_STAGED);
}

void i4_native_line_start(struct compiler *c, const struct i4_op *op)
{
    op2(c, X_LEA, RSI, i4_native_in_memory(c, op));
    if (!i4_is_one_tile(c->fast)) {
        PUT(c, X_IMUL_IMM, .reg = RAX, .rm = WORKER_FIELD(tile),
            .immediate = I4_TILE * sizeof(uint64_t));
        op2(c, X_SUB, RSI, reg(RAX));
    }
}
