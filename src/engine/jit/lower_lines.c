/* What is known of a tile's lines. A write is a store, and is also remembered, so that later reads
 * need no load. The store stays dead until a load, a call or the end of the tile needs it:
 *
 *     LDS  $A     v1 → RGS, dead
 *     ADRN $S     reads v1 itself
 *     LDS  $A     v2 → RGS, and live at the end of the tile. The first store is never emitted
 *
 * A row whose number only a run can tell may be any row. */
#include "engine/jit/lower.h"

static unsigned vector_bytes(const struct i4_tile *t)
{
    return t->b->target->lanes * (unsigned)sizeof(uint64_t);
}

static bool is_row(const struct i4_tile *t, const struct i4_tile_line *line)
{
    return !i4_uop_is_const(t->b, line->number) ||
           (int64_t)i4_uop_value(t->b, line->number) >= I4_LINE_ROWS;
}

static bool may_be_same(const struct i4_tile *t, const struct i4_tile_line *a,
                        const struct i4_tile_line *b)
{
    return a == b || ((!i4_uop_is_const(t->b, a->number) || !i4_uop_is_const(t->b, b->number)) &&
                      is_row(t, a) && is_row(t, b));
}

struct i4_tile_line *i4_tile_line(struct i4_tile *t, i4_ref number)
{
    for (size_t i = 0; i < t->line_count; i++)
        if (i4_uop_same(t->b, t->lines[i].number, number))
            return &t->lines[i];
    t->lines[t->line_count] = (struct i4_tile_line){.number = number};
    return &t->lines[t->line_count++];
}

i4_ref i4_tile_line_address(const struct i4_tile *t, i4_ref number)
{
    const uint64_t line = i4_uop_value(t->b, number);
    if (i4_uop_is_const(t->b, number) && (int64_t)line < 0)
        return i4_lower_worker_field(t->l, offsetof(struct i4_worker, locals) +
                                               (size_t)~line * I4_TILE * sizeof(uint64_t));
    return i4_lower_element(t->l, i4_uop_pinned(t->b, I4_BASE), number,
                            (uint64_t)t->l->machine->stride * sizeof(uint64_t));
}

/* A store's third argument is the one before it in the chain. */
static void keep_stores(const struct i4_tile *t, const struct i4_tile_line *line, unsigned vector)
{
    for (i4_ref store = line->stores[vector]; store; store = t->b->uops[store].args[2])
        t->b->uops[store].is_live = true;
}

/* A load from another strip must wait for the next stage, if this one writes the line. */
static void prepare_load(struct i4_tile *t, const struct i4_tile_line *line, unsigned vector,
                         bool across)
{
    for (const struct i4_tile_line *other = t->lines; other != t->lines + t->line_count; other++) {
        if (!may_be_same(t, line, other))
            continue;
        keep_stores(t, other, vector);
        if (across && other->written == t->b->stage + 1)
            i4_uop_barrier(t->b);
    }
}

i4_ref i4_tile_read(struct i4_tile *t, struct i4_tile_line *line, unsigned vector)
{
    const i4_ref known = line->values[vector];
    const bool across = vector / I4_STRIP_VECTORS != t->b->vector / I4_STRIP_VECTORS;
    if (known && (line->stores[vector] && t->b->uops[line->stores[vector]].args[1] == known))
        return known;
    if (known && i4_uop_is_at_hand(t->b, known))
        return known;
    prepare_load(t, line, vector, across);
    line->values[vector] =
        i4_uop_access(t->b, I4_U_VLOAD, vector_bytes(t), i4_tile_line_address(t, line->number),
                      (size_t)vector * vector_bytes(t), 0);
    if (across)
        line->read_across = t->b->stage + 1;
    return line->values[vector];
}

void i4_tile_write(struct i4_tile *t, struct i4_tile_line *line, const i4_ref *values)
{
    struct i4_builder *b = t->b;
    const i4_ref address = i4_tile_line_address(t, line->number);
    for (struct i4_tile_line *other = t->lines; other != t->lines + t->line_count; other++) {
        if (!may_be_same(t, line, other))
            continue;
        memset(other->values, 0, sizeof other->values);
        if (other->read_across == b->stage + 1)
            i4_uop_barrier(b);
    }
    I4_EACH_VECTOR(t, i)
    {
        const i4_ref store = i4_uop_access(b, I4_U_VSTORE, vector_bytes(t), address,
                                           (size_t)i * vector_bytes(t), values[i]);
        /* A store that may be skipped does not replace those from before the skip. */
        i4_ref earlier = t->skip ? line->stores[i] : 0;
        if (earlier >= t->skip && earlier)
            earlier = b->uops[earlier].args[2];
        if (store)
            b->uops[store].args[2] = earlier;
        line->stores[i] = store;
        line->values[i] = values[i];
    }
    line->written = b->stage + 1;
    line->must_note = is_row(t, line);
}

void i4_tile_flush_line(struct i4_tile *t, struct i4_tile_line *line)
{
    for (unsigned vector = 0; vector < t->vectors; vector++)
        prepare_load(t, line, vector, true);
}

/* A local line counts as the register that it stands in for. */
static unsigned use_of(uint64_t line)
{
    if (line == I4_LINE_BUFFER || line == I4_LINE_LOCAL_RGA)
        return line == I4_LINE_BUFFER ? I4_USE_BUFFER : I4_USE_RGA;
    line = (int64_t)line < 0 ? ~line : line;
    return line < I4_REGISTERS ? 1U << line : I4_USE_TEMP;
}

void i4_tile_flush_uses(struct i4_tile *t, unsigned uses, bool rows)
{
    for (const struct i4_tile_line *line = t->lines; line != t->lines + t->line_count; line++) {
        const bool wanted =
            is_row(t, line) ? rows : uses & use_of(i4_uop_value(t->b, line->number));
        for (unsigned vector = 0; wanted && vector < t->vectors; vector++)
            keep_stores(t, line, vector);
    }
}

void i4_tile_drop_vectors(struct i4_tile *t)
{
    for (size_t i = 0; i < t->line_count; i++)
        memset(t->lines[i].values, 0, sizeof t->lines[i].values);
    for (size_t i = 0; i < I4_TILE_MASKS; i++)
        t->masks[i].has_lanes = false;
}

void i4_tile_note_stores(struct i4_tile *t)
{
    const i4_ref flags =
        i4_lower_worker_field(t->l, offsetof(struct i4_worker, stored) - I4_LINE_ROWS);
    const i4_ref yes = i4_uop_const(t->b, true);
    bool any = false;
    for (struct i4_tile_line *line = t->lines; line != t->lines + t->line_count; line++) {
        if (line->must_note)
            i4_uop_access(t->b, I4_U_STORE, 1, i4_lower_element(t->l, flags, line->number, 1), 0,
                          yes);
        any = any || line->must_note;
        line->must_note = false;
    }
    if (any)
        i4_uop_access(t->b, I4_U_STORE, 1, I4_WORKER_FIELD(t->l, has_stored), 0, yes);
}
