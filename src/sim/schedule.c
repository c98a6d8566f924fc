/* An operation goes up its algorithm's tree, or down it, or up and then down. Only where every rank
 * both gives and gets do the rings, and the linear allgather, have schedules of their own. */
#include <stdlib.h>

#include "base/number.h"
#include "sim/tree.h"

const char *const i4_operation_names[] = {"broadcast", "scatter",   "gather", "allgather",
                                          "reduce",    "allreduce", NULL};
const char *const i4_algorithm_names[] = {"linear", "tree",       "ring", "aware-ring",
                                          "llf",    "llf-forest", "glf",  NULL};

enum { OPEN_GATE }; /* which no message signals */

enum plan { OVER_TREE, ROUND_RING, ALL_TO_ALL };

static bool reduces(enum i4_operation operation)
{
    return operation == I4_OPERATION_REDUCE || operation == I4_OPERATION_ALLREDUCE;
}

static bool is_for_all(enum i4_operation operation)
{
    return operation == I4_OPERATION_ALLGATHER || operation == I4_OPERATION_ALLREDUCE;
}

static enum plan choose_plan(struct i4_collective collective)
{
    if (collective.algorithm == I4_ALGORITHM_LINEAR &&
        collective.operation == I4_OPERATION_ALLGATHER)
        return ALL_TO_ALL;
    const bool is_ring = collective.algorithm == I4_ALGORITHM_RING ||
                         collective.algorithm == I4_ALGORITHM_AWARE_RING;
    return is_ring && is_for_all(collective.operation) ? ROUND_RING : OVER_TREE;
}

static void add(struct i4_schedule *schedule, uint32_t from, uint32_t to, uint32_t flits,
                struct i4_errand errand)
{
    const uint32_t *terminals = schedule->job->terminals;
    const uint64_t all_flits = (uint64_t)flits * errand.count;
    schedule->flits += all_flits; /* too many are refused before any is sent */
    schedule->messages[schedule->count] =
        (struct i4_message){terminals[from], terminals[to], (uint32_t)all_flits, 0};
    schedule->errands[schedule->count++] = errand;
}

/* Counts each subtree's ranks, and numbers the blocks in preorder. */
static void number_blocks(struct i4_schedule *schedule, const struct i4_edge *edges,
                          uint32_t *sizes)
{
    const uint32_t ranks = schedule->job->ranks;
    uint32_t *taken = sizes + ranks; /* by a rank's earlier children */
    for (uint32_t i = 0; i < ranks; i++)
        sizes[i] = 1;
    for (uint32_t i = ranks - 1; i-- > 0;)
        sizes[edges[i].parent] += sizes[edges[i].child];
    for (uint32_t i = 0; i + 1 < ranks; i++) {
        const struct i4_edge edge = edges[i];
        schedule->block_of[edge.child] = schedule->block_of[edge.parent] + 1 + taken[edge.parent];
        taken[edge.parent] += sizes[edge.child];
    }
}

/* Gate 1 + rank opens when a rank has heard from below; gate 1 + ranks + rank, from above. */
static void plan_over_tree(struct i4_schedule *schedule, const struct i4_edge *edges,
                           const uint32_t *sizes)
{
    const struct i4_collective collective = schedule->collective;
    const enum i4_operation operation = collective.operation;
    const uint32_t ranks = schedule->job->ranks;
    const bool only_down = operation == I4_OPERATION_BROADCAST || operation == I4_OPERATION_SCATTER;
    for (uint32_t i = 0; !only_down && i + 1 < ranks; i++) {
        const struct i4_edge edge = edges[i];
        struct i4_errand errand = {1 + edge.child, 1 + edge.parent, 0, 1, I4_EFFECT_ADD};
        if (!reduces(operation))
            errand =
                (struct i4_errand){errand.awaits, errand.signals, schedule->block_of[edge.child],
                                   sizes[edge.child], I4_EFFECT_COPY};
        add(schedule, edge.child, edge.parent, collective.flits, errand);
    }
    for (uint32_t i = 0; (only_down || is_for_all(operation)) && i + 1 < ranks; i++) {
        const struct i4_edge edge = edges[i];
        struct i4_errand errand = {
            .awaits = 1 + edge.parent + (edge.parent == collective.root ? 0 : ranks),
            .signals = 1 + ranks + edge.child,
            .count = operation == I4_OPERATION_ALLGATHER ? ranks : 1,
            .effect = reduces(operation) ? I4_EFFECT_REPLACE : I4_EFFECT_COPY,
        };
        if (operation == I4_OPERATION_SCATTER) {
            errand.first = schedule->block_of[edge.child];
            errand.count = sizes[edge.child];
        }
        add(schedule, edge.parent, edge.child, collective.flits, errand);
    }
}

/* In a chain or a star, a rank's block is also its place in the list of edges. */
static uint32_t rank_at_place(const struct i4_schedule *schedule, const struct i4_edge *edges,
                              uint64_t place)
{
    place %= schedule->job->ranks;
    return place == 0 ? schedule->collective.root : edges[place - 1].child;
}

/* Each block goes once round. Each piece of a vector goes round twice: to be summed, and shared. */
static void plan_round_ring(struct i4_schedule *schedule, const struct i4_edge *edges)
{
    const uint32_t ranks = schedule->job->ranks;
    const uint64_t flits = schedule->collective.flits;
    const bool sums = reduces(schedule->collective.operation);
    const uint32_t items = sums ? schedule->pieces : ranks;
    for (uint32_t item = 0; item < items; item++) {
        const uint64_t start = (uint64_t)item * ranks / items;
        const uint64_t length = sums ? flits * (item + 1) / items - flits * item / items : flits;
        for (uint32_t step = 0; step < (sums ? 2 : 1) * (ranks - 1); step++) {
            const uint32_t gate = (uint32_t)schedule->count;
            const enum i4_effect on_sums = step < ranks - 1 ? I4_EFFECT_ADD : I4_EFFECT_REPLACE;
            add(schedule, rank_at_place(schedule, edges, start + step),
                rank_at_place(schedule, edges, start + step + 1), (uint32_t)length,
                (struct i4_errand){step ? gate : OPEN_GATE, gate + 1, item, 1,
                                   sums ? on_sums : I4_EFFECT_COPY});
        }
    }
}

static void plan_all_to_all(struct i4_schedule *schedule)
{
    const uint32_t ranks = schedule->job->ranks;
    for (uint32_t distance = 1; distance < ranks; distance++)
        for (uint32_t rank = 0; rank < ranks; rank++)
            add(schedule, rank, (rank + distance) % ranks, schedule->collective.flits,
                (struct i4_errand){OPEN_GATE, 1, schedule->block_of[rank], 1, I4_EFFECT_COPY});
}

static bool check(const struct i4_job *job, struct i4_collective collective, uint64_t messages,
                  struct i4_error *error)
{
    const char *algorithm = i4_algorithm_names[collective.algorithm];
    if (collective.algorithm >= I4_ALGORITHM_AWARE_RING &&
        i4_network_shape(job->network)->family != I4_FAMILY_DRAGONFLY)
        return i4_fail(error, "%s needs a dragonfly's groups; on %s try linear, tree or ring",
                       algorithm, i4_network_spec(job->network));
    if (collective.root >= job->ranks)
        return i4_fail(error, "the root must be a rank from 0 to %u, not %u", job->ranks - 1,
                       collective.root);
    if (job->ranks > I4_COLLECTIVE_MAX_RANKS)
        return i4_fail(error, "a collective may have at most %d ranks, not %u: give --ranks",
                       I4_COLLECTIVE_MAX_RANKS, job->ranks);
    if (messages > I4_SIM_MAX_MESSAGES)
        return i4_fail(error, "%s by %s among %u ranks passes the limit of %d messages",
                       i4_operation_names[collective.operation], algorithm, job->ranks,
                       I4_SIM_MAX_MESSAGES);
    return true;
}

static bool fill(struct i4_schedule *schedule, enum plan plan)
{
    const struct i4_job *job = schedule->job;
    struct i4_edge *edges = calloc(job->ranks, sizeof *edges);
    uint32_t *sizes = calloc(2 * (size_t)job->ranks, sizeof *sizes);
    const bool done =
        edges && sizes &&
        i4_tree_span(job, schedule->collective.algorithm, schedule->collective.root, edges);
    if (done) {
        number_blocks(schedule, edges, sizes);
        if (plan == OVER_TREE)
            plan_over_tree(schedule, edges, sizes);
        else if (plan == ROUND_RING)
            plan_round_ring(schedule, edges);
        else
            plan_all_to_all(schedule);
    }
    free(edges);
    free(sizes);
    return done;
}

bool i4_schedule_open(struct i4_schedule *schedule, const struct i4_job *job,
                      struct i4_collective collective, struct i4_error *error)
{
    const enum plan plan = choose_plan(collective);
    *schedule = (struct i4_schedule){.collective = collective, .job = job, .pieces = 1};
    if (plan == ROUND_RING && reduces(collective.operation))
        schedule->pieces = I4_MIN(collective.flits, job->ranks);
    const bool moves_every_block = plan != OVER_TREE && !reduces(collective.operation);
    const uint64_t most =
        (uint64_t)(job->ranks - 1) * (moves_every_block ? job->ranks : 2 * schedule->pieces);
    if (!check(job, collective, most, error))
        return false;
    schedule->gates = (uint32_t)most + 3;
    schedule->messages = calloc(most + 1, sizeof *schedule->messages);
    schedule->errands = calloc(most + 1, sizeof *schedule->errands);
    schedule->block_of = calloc(job->ranks, sizeof *schedule->block_of);
    if (!schedule->messages || !schedule->errands || !schedule->block_of || !fill(schedule, plan))
        return i4_fail_memory(error);
    if (schedule->flits > I4_COLLECTIVE_MAX_FLITS)
        return i4_fail(error, "%s by %s would send %.3g flits, and the limit is %d",
                       i4_operation_names[collective.operation],
                       i4_algorithm_names[collective.algorithm], (double)schedule->flits,
                       I4_COLLECTIVE_MAX_FLITS);
    return true;
}

void i4_schedule_close(struct i4_schedule *schedule)
{
    free(schedule->messages);
    free(schedule->errands);
    free(schedule->block_of);
}
