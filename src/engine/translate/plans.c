/* Making plans. For each tile it works out where the 64 PEs read, and keeps the cheapest
 * description that fits. For RTL 1 on 192 PEs:
 *
 *     tile 0    RUNS: 1 word from PE 191, and 63 from PE 0
 *     tile 1    RUN, at a distance of −1
 *     tile 2    RUN, at a distance of −1
 *
 * Offsets in a record count from the tile's first PE, so neighbours that read alike share one. */
#include "engine/translate/plans.h"

#include <stdlib.h>

#include "base/array.h"
#include "engine/translate/block.h"

enum {
    MAX_RUNS = 3,
    MIN_BUDGET = 1 << 18,
};

/* Where the PEs of one tile read. */
struct sources {
    uint32_t first; /* the tile's first PE */
    uint32_t count;
    int32_t offsets[I4_TILE];
};

struct record {
    enum i4_plan_kind kind;
    union {
        struct i4_picks picks;
        int32_t words[I4_TILE];
    };
};

bool i4_plans_reset(struct i4_plans *plans, struct i4_machine *machine)
{
    struct i4_known_pattern *known =
        calloc(i4_pattern_count(&machine->config, machine->program), sizeof *known);
    if (!known) {
        machine->out_of_memory = true;
        return false;
    }
    free(plans->known);
    plans->known = known;
    plans->used = 0;
    plans->budget = MIN_BUDGET + machine->config.pes / 2;
    return true;
}

void i4_plans_free(struct i4_plans *plans)
{
    free(plans->known);
    free(plans->pool);
}

/* Most tiles of a large array are known to be runs from their two ends alone. */
static bool is_plainly_run(const struct i4_machine *machine, struct i4_pattern pattern,
                           uint32_t first)
{
    const uint32_t width = machine->config.width;
    const uint32_t last = first + I4_TILE - 1;
    if (pattern.opcode == I4_OP_ROUTE || last >= machine->config.pes ||
        (pattern.opcode == I4_OP_GRID && pattern.k % width != 0 && first / width != last / width))
        return false;
    return i4_pattern_source(machine, pattern, first) + I4_TILE - 1 ==
           i4_pattern_source(machine, pattern, last);
}

/* The first vector sets the picks: a lane comes from the aligned vector that its word is in. */
static bool choose_lanes(const struct sources *sources, int32_t lanes, int32_t *picks)
{
    int32_t starts[2] = {sources->offsets[0] & -lanes, sources->offsets[0] & -lanes};
    for (int32_t lane = 0; lane < lanes && lane < (int32_t)sources->count; lane++) {
        const int32_t start = sources->offsets[lane] & -lanes;
        if (start != starts[0] && starts[1] == starts[0])
            starts[1] = start;
        if (start != starts[0] && start != starts[1])
            return false;
        picks[lane] = sources->offsets[lane] - start + (start == starts[0] ? 0 : lanes);
    }
    return true;
}

/* Finds the vectors to load so that every PE picks its word, without reading outside the line. */
static bool fit_picks(const struct sources *sources, int32_t lanes, size_t stride,
                      struct record *record)
{
    int32_t picks[I4_MAX_LANES] = {0};
    bool fixed[I4_MAX_VECTORS][2] = {{false}};
    if (!choose_lanes(sources, lanes, picks))
        return false;
    record->kind = I4_PLAN_SINGLE;
    for (int32_t pe = 0; pe < (int32_t)sources->count; pe++) {
        const int32_t pick = picks[pe & (lanes - 1)];
        const int32_t start = sources->offsets[pe] - (pick & (lanes - 1));
        const int64_t in_line = (int64_t)sources->first + start;
        const bool second = pick >= lanes;
        int32_t *offset = &record->picks.offsets[pe / lanes][second];
        if (in_line < 0 || in_line + lanes > (int64_t)stride ||
            (fixed[pe / lanes][second] && *offset != start))
            return false;
        *offset = start;
        fixed[pe / lanes][second] = true;
        record->kind = second ? I4_PLAN_PAIR : record->kind;
    }
    for (int32_t lane = 0; lane < lanes; lane++)
        memcpy(&record->picks.lanes[2 * (size_t)lane], &(int64_t){picks[lane]}, sizeof(int64_t));
    return true;
}

static bool fit_runs(const struct sources *sources, struct record *record)
{
    size_t runs = 0;
    for (uint32_t pe = 0; pe < sources->count; pe++) {
        if (pe == 0 || sources->offsets[pe] != sources->offsets[pe - 1] + 1) {
            if (runs++ == MAX_RUNS)
                return false;
            record->words[2 * runs - 1] = sources->offsets[pe];
        }
        record->words[2 * runs - 2]++;
    }
    record->kind = I4_PLAN_RUNS;
    return true;
}

/* Eight lanes are picked faster than runs can be copied, and two no faster than single words. */
static bool fit_record(const struct sources *sources, int32_t lanes, size_t stride,
                       struct record *record)
{
    struct record runs = {0};
    const bool has_runs = fit_runs(sources, &runs);
    memset(record, 0, sizeof *record);
    if ((has_runs ? lanes == I4_MAX_LANES : lanes > 2) && fit_picks(sources, lanes, stride, record))
        return true;
    *record = runs;
    return has_runs;
}

static void describe_tile(const struct i4_plans *plans, const struct i4_machine *machine,
                          struct i4_pattern pattern, uint32_t first, struct record *record)
{
    const uint32_t left = machine->config.pes - first;
    struct sources sources = {.first = first, .count = I4_MIN(left, I4_TILE)};
    for (uint32_t pe = 0; pe < sources.count; pe++)
        sources.offsets[pe] =
            (int32_t)i4_pattern_source(machine, pattern, first + pe) - (int32_t)first;
    if (!fit_record(&sources, (int32_t)plans->lanes, machine->stride, record)) {
        record->kind = I4_PLAN_WORDS;
        memcpy(record->words, sources.offsets, sizeof sources.offsets);
    }
}

static size_t record_words(const struct i4_plans *plans, enum i4_plan_kind kind)
{
    if (kind == I4_PLAN_RUNS)
        return 2 * MAX_RUNS + 1;
    return kind == I4_PLAN_WORDS ? I4_TILE : 2 * (I4_MAX_LANES + I4_TILE / (size_t)plans->lanes);
}

/* *entry is that of the last tile with a record, which this one may well share. */
static bool add_record(struct i4_plans *plans, const struct record *record, int32_t *entry)
{
    const size_t words = record_words(plans, record->kind);
    if (i4_plan_kind(*entry) == record->kind &&
        memcmp(plans->pool + *entry / I4_PLAN_KINDS, record->words, words * sizeof(int32_t)) == 0)
        return true;
    if (plans->used + words > INT32_MAX / I4_PLAN_KINDS ||
        !I4_RESERVE(plans->pool, plans->capacity, plans->used + words))
        return false;
    memcpy(plans->pool + plans->used, record->words, words * sizeof(int32_t));
    *entry = (int32_t)(plans->used * I4_PLAN_KINDS + record->kind);
    plans->used += words;
    return true;
}

/* CUBE keeps within a sub-cube, and a move along the grid's lines within a line. */
static int32_t reach_of(const struct i4_config *config, struct i4_pattern pattern)
{
    const uint32_t width = config->width;
    const bool in_lines =
        pattern.opcode == I4_OP_GRID && pattern.k < width && (width & (width - 1)) == 0;
    if (config->pes % I4_TILE != 0 || (pattern.opcode != I4_OP_CUBE && !in_lines))
        return I4_ALL_TILES;
    return (int32_t)I4_MAX(1, (in_lines ? width : 2U << pattern.k) / I4_TILE);
}

static bool make_plan(struct i4_plans *plans, const struct i4_machine *machine,
                      struct i4_pattern pattern, struct i4_known_pattern *known)
{
    const size_t plan = plans->used + 1;
    int32_t entry = I4_PLAN_RUN;
    if (!I4_RESERVE(plans->pool, plans->capacity, plan + machine->mask_words))
        return false;
    plans->used = plan + machine->mask_words;
    plans->pool[plan - 1] = reach_of(&machine->config, pattern);
    for (uint32_t first = 0; first < machine->config.pes; first += I4_TILE) {
        struct record record;
        if (is_plainly_run(machine, pattern, first)) {
            plans->pool[plan + first / I4_TILE] =
                ((int32_t)i4_pattern_source(machine, pattern, first) - (int32_t)first) *
                I4_PLAN_KINDS;
            continue;
        }
        describe_tile(plans, machine, pattern, first, &record);
        if (!add_record(plans, &record, &entry))
            return false;
        plans->pool[plan + first / I4_TILE] = entry;
    }
    /* A program has only so many functions and cubes, but an ACAR can name a new shift at every
     * step. */
    const size_t spent = i4_is_shift(pattern.opcode) ? plans->used - plan : 0;
    plans->budget -= I4_MIN(spent, plans->budget);
    known->plan = (uint32_t)plan;
    return true;
}

const struct i4_known_pattern *i4_plans_find(struct i4_plans *plans, struct i4_machine *machine,
                                             struct i4_pattern pattern, bool costed)
{
    struct i4_known_pattern *known = &plans->known[i4_pattern_number(&machine->config, pattern)];
    uint64_t steps = 0;
    if (!known->plan && !make_plan(plans, machine, pattern, known)) {
        machine->out_of_memory = true;
        return NULL;
    }
    if (costed && !known->steps) {
        if (!i4_pattern_steps(machine, pattern, &steps))
            return NULL;
        known->steps = (uint32_t)steps + 1;
    }
    return known;
}

unsigned i4_plan_source(const struct i4_plans *plans, size_t plan, unsigned pe)
{
    const int32_t entry = plans->pool[plan];
    if (i4_plan_kind(entry) == I4_PLAN_RUN)
        return pe + (unsigned)(entry / I4_PLAN_KINDS);
    const int32_t *record = plans->pool + entry / I4_PLAN_KINDS;
    if (i4_plan_kind(entry) == I4_PLAN_WORDS)
        return (unsigned)record[pe];
    if (i4_plan_kind(entry) == I4_PLAN_RUNS) {
        for (; pe >= (unsigned)record[0]; record += 2)
            pe -= (unsigned)record[0];
        return (unsigned)record[1] + pe;
    }
    const struct i4_picks *picks = (const struct i4_picks *)record;
    const unsigned pick = (unsigned)picks->lanes[2 * (size_t)(pe % plans->lanes)];
    return (unsigned)picks->offsets[pe / plans->lanes][pick / plans->lanes] + pick % plans->lanes;
}
