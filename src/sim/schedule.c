/* An operation with a root goes up its algorithm's tree, or down it. One without a root goes up and
 * then down, unless the algorithm has a better plan: round a ring, every rank to every other,
 * recursive doubling, or every group of a dragonfly to every other.
 *
 * A broadcast from rank 0 to ranks 0 to 3 by the binomial tree has 0→2 and 0→1 in round 0, and 2→3
 * in round 1. If the vector is cut into pieces, piece p follows the same plan p rounds later. */
#include "sim/schedule.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "sim/tree.h"

const char *const i4_operation_names[] = {
    "broadcast", "scatter",  "gather",  "allgather", "reduce",
    "allreduce", "alltoall", "barrier", NULL,
};
const char *const i4_algorithm_names[] = {
    "linear", "tree", "ring", "recursive-doubling", "aware-ring", "llf", "llf-forest", "glf", NULL,
};

struct planner {
    struct i4_schedule *schedule;
    struct i4_collective collective;
    uint32_t ranks;
    bool reduces;
    struct i4_rank_order order;
    struct i4_edge *edges; /* room for a tree */
    uint32_t *depths;      /* by rank */
    uint32_t *sizes;       /* of each rank's subtree */
    uint32_t *scratch;     /* an item for each rank */
    bool is_too_long;
    bool failed; /* for that reason, or because memory ran out */
};

static void add_piece(struct planner *planner, struct i4_send send, uint32_t piece)
{
    struct i4_schedule *schedule = planner->schedule;
    const uint64_t length = planner->collective.length;
    planner->is_too_long |= schedule->count == I4_SCHEDULE_MAX_MESSAGES;
    planner->failed = planner->failed || planner->is_too_long ||
                      !I4_RESERVE(schedule->sends, schedule->capacity, schedule->count + 1);
    if (planner->failed)
        return;
    send.piece = piece;
    send.offset = (uint32_t)(length * piece / schedule->pieces);
    send.length = (uint32_t)(length * (piece + 1) / schedule->pieces) - send.offset;
    schedule->units += (uint64_t)send.length * send.count;
    schedule->sends[schedule->count++] = send;
}

struct blocks {
    uint32_t first;
    uint32_t count;
};

/* A reduction sends its vector, whatever the blocks. `combines` is false for a finished result. */
static struct i4_send message(const struct planner *planner, struct i4_edge edge, uint32_t round,
                              struct blocks blocks, bool combines)
{
    if (planner->reduces)
        return (struct i4_send){
            edge.parent, edge.child, round,
            0,           1,          .effect = combines ? I4_EFFECT_ADD : I4_EFFECT_REPLACE};
    return (struct i4_send){edge.parent,  edge.child,   round,
                            blocks.first, blocks.count, .effect = I4_EFFECT_COPY};
}

static void add(struct planner *planner, struct i4_send send)
{
    for (uint32_t piece = 0; piece < planner->schedule->pieces && !planner->failed; piece++) {
        add_piece(planner, send, piece);
        send.round++;
    }
}

/* ---- Trees ---- */

/* Counts each subtree's ranks, numbers the blocks in preorder, and gives the tree's depth. */
static uint32_t measure_tree(struct planner *planner)
{
    const struct i4_edge *edges = planner->edges;
    uint32_t *block_of = planner->schedule->block_of;
    uint32_t *taken = planner->scratch; /* by a rank's earlier children */
    uint32_t depth = 0;
    for (uint32_t i = 0; i < planner->ranks; i++) {
        planner->sizes[i] = 1;
        taken[i] = 0;
    }
    for (uint32_t i = planner->ranks - 1; i-- > 0;)
        planner->sizes[edges[i].parent] += planner->sizes[edges[i].child];
    for (uint32_t i = 0; i + 1 < planner->ranks; i++) {
        const struct i4_edge edge = edges[i];
        block_of[edge.child] = block_of[edge.parent] + 1 + taken[edge.parent];
        taken[edge.parent] += planner->sizes[edge.child];
        planner->depths[edge.child] = planner->depths[edge.parent] + 1;
        depth = I4_MAX(depth, planner->depths[edge.child]);
    }
    return depth;
}

static struct blocks subtree(const struct planner *planner, uint32_t rank)
{
    return (struct blocks){planner->schedule->block_of[rank], planner->sizes[rank]};
}

static void plan_up_tree(struct planner *planner, uint32_t depth)
{
    uint32_t *parents = planner->scratch;
    for (uint32_t i = 0; i + 1 < planner->ranks; i++)
        parents[planner->edges[i].child] = planner->edges[i].parent;
    for (uint32_t rank = 0; rank < planner->ranks; rank++)
        if (rank != planner->collective.root)
            add(planner, message(planner, (struct i4_edge){rank, parents[rank]},
                                 depth - planner->depths[rank], subtree(planner, rank), true));
}

static void plan_over_tree(struct planner *planner)
{
    const enum i4_operation operation = planner->collective.operation;
    i4_tree_span(&planner->order, planner->collective.algorithm, planner->edges);
    const uint32_t depth = measure_tree(planner);
    if (operation != I4_OPERATION_BROADCAST && operation != I4_OPERATION_SCATTER)
        plan_up_tree(planner, depth);
    if (operation == I4_OPERATION_GATHER || operation == I4_OPERATION_REDUCE)
        return;
    const struct blocks all = {0, operation == I4_OPERATION_ALLGATHER ? planner->ranks : 1};
    for (uint32_t i = 0; i + 1 < planner->ranks; i++) {
        const struct i4_edge edge = planner->edges[i];
        add(planner,
            message(planner, edge, depth + planner->depths[edge.parent],
                    operation == I4_OPERATION_SCATTER ? subtree(planner, edge.child) : all, false));
    }
}

/* ---- Plans without a root ---- */

static void number_blocks_in_order(struct planner *planner)
{
    for (uint32_t i = 0; i < planner->ranks; i++)
        planner->schedule->block_of[planner->order.ranks[i]] = i;
}

static struct i4_edge ring_edge(const struct planner *planner, uint32_t place)
{
    const uint32_t *ranks = planner->order.ranks;
    return (struct i4_edge){ranks[place % planner->ranks], ranks[(place + 1) % planner->ranks]};
}

/* Each block goes round once. Each piece of a vector goes round twice: to be summed, and shared. */
static void plan_round_ring(struct planner *planner)
{
    const uint32_t ranks = planner->ranks;
    struct i4_schedule *schedule = planner->schedule;
    if (planner->collective.algorithm == I4_ALGORITHM_AWARE_RING)
        i4_rank_order_follow_gateways(&planner->order);
    number_blocks_in_order(planner);
    if (!planner->reduces) {
        for (uint32_t block = 0; block < ranks && !planner->failed; block++)
            for (uint32_t step = 0; step + 1 < ranks; step++)
                add(planner, message(planner, ring_edge(planner, block + step), step,
                                     (struct blocks){block, 1}, false));
        return;
    }
    schedule->pieces = I4_MAX(schedule->pieces, I4_MIN(planner->collective.length, ranks));
    for (uint32_t piece = 0; piece < schedule->pieces && !planner->failed; piece++) {
        const uint32_t start = (uint32_t)((uint64_t)piece * ranks / schedule->pieces);
        for (uint32_t step = 0; step < 2 * (ranks - 1); step++)
            add_piece(planner,
                      message(planner, ring_edge(planner, start + step), step, (struct blocks){0},
                              step + 1 < ranks),
                      piece);
    }
}

/* All at once, or with `ring` as a pairwise exchange, one partner in each round. */
static void plan_all_pairs(struct planner *planner)
{
    const uint32_t ranks = planner->ranks;
    const bool takes_turns = planner->collective.algorithm == I4_ALGORITHM_RING;
    number_blocks_in_order(planner);
    for (uint32_t distance = 1; distance < ranks && !planner->failed; distance++)
        for (uint32_t rank = 0; rank < ranks; rank++)
            add(planner, message(planner, (struct i4_edge){rank, (rank + distance) % ranks},
                                 takes_turns ? distance : 0,
                                 (struct blocks){planner->schedule->block_of[rank], 1}, false));
}

/* In round k, partners that differ in bit k exchange all that they have. If the ranks are more than
 * a power of two, the first few pair up, and only the even one of each pair takes part. */
static void plan_recursive_doubling(struct planner *planner)
{
    const uint32_t ranks = planner->ranks;
    uint32_t members = 1;
    while (2 * members <= ranks)
        members *= 2;
    const uint32_t pairs = ranks - members;
    uint32_t *rank_of = planner->sizes; /* by member, and then the number of ranks */
    for (uint32_t i = 0; i <= members; i++)
        rank_of[i] = i + I4_MIN(i, pairs);
    for (uint32_t rank = 0; rank < ranks; rank++)
        planner->schedule->block_of[rank] = rank;
    for (uint32_t i = 0; i < pairs; i++)
        add(planner, message(planner, (struct i4_edge){2 * i + 1, 2 * i}, 0,
                             (struct blocks){2 * i + 1, 1}, true));
    uint32_t round = 1;
    for (uint32_t bit = 1; bit < members; bit *= 2, round++) {
        for (uint32_t i = 0; i < members; i++) {
            const uint32_t low = i & ~(bit - 1);
            add(planner,
                message(planner, (struct i4_edge){rank_of[i], rank_of[i ^ bit]}, round,
                        (struct blocks){rank_of[low], rank_of[low + bit] - rank_of[low]}, true));
        }
    }
    for (uint32_t i = 0; i < pairs; i++)
        add(planner, message(planner, (struct i4_edge){2 * i, 2 * i + 1}, round,
                             (struct blocks){0, ranks}, false));
}

static struct blocks blocks_of_group(const struct planner *planner, uint32_t group)
{
    const uint32_t *starts = planner->order.starts;
    return (struct blocks){starts[group], starts[group + 1] - starts[group]};
}

/* The rank at a place in the order broadcasts some blocks to the rest of its group. `llf` passes
 * them round a ring, on which no two messages of a round share a link. */
static void share_in_group(struct planner *planner, uint32_t group, uint32_t place,
                           struct blocks blocks, uint32_t round)
{
    const struct blocks members = blocks_of_group(planner, group);
    uint32_t *list = planner->scratch;
    for (uint32_t i = 0; i < members.count; i++)
        list[i] = planner->order.ranks[members.first + (place - members.first + i) % members.count];
    i4_tree_join(planner->collective.algorithm == I4_ALGORITHM_LLF ? I4_ALGORITHM_RING
                                                                   : I4_ALGORITHM_TREE,
                 list, members.count, planner->edges);
    planner->depths[list[0]] = 0;
    for (uint32_t i = 0; i + 1 < members.count; i++) {
        const struct i4_edge edge = planner->edges[i];
        planner->depths[edge.child] = planner->depths[edge.parent] + 1;
        add(planner, message(planner, edge, round + planner->depths[edge.parent], blocks, false));
    }
}

/* An allgather by local links first. Each group gathers its own blocks at all its ranks. Then every
 * two groups exchange theirs over the link between them, and the receivers share them at home. */
static void plan_between_groups(struct planner *planner)
{
    const size_t groups = planner->order.groups;
    const uint32_t exchange = planner->ranks; /* no local tree is deeper */
    planner->is_too_long = groups * (groups - 1) > I4_SCHEDULE_MAX_MESSAGES;
    uint32_t *delegates = planner->is_too_long ? NULL : calloc(groups * groups, sizeof *delegates);
    planner->failed = !delegates;
    number_blocks_in_order(planner);
    for (uint32_t group = 0; group < groups && !planner->failed; group++) {
        i4_rank_order_choose_delegates(&planner->order, group, delegates + group * groups);
        for (uint32_t i = planner->order.starts[group]; i < planner->order.starts[group + 1]; i++)
            share_in_group(planner, group, i, (struct blocks){i, 1}, 0);
    }
    for (uint32_t from = 0; from < groups && !planner->failed; from++) {
        for (uint32_t to = 0; to < groups; to++) {
            if (to == from)
                continue;
            const uint32_t receiver = delegates[to * groups + from];
            const struct i4_edge edge = {planner->order.ranks[delegates[from * groups + to]],
                                         planner->order.ranks[receiver]};
            add(planner, message(planner, edge, exchange, blocks_of_group(planner, from), false));
            share_in_group(planner, to, receiver, blocks_of_group(planner, from), exchange + 1);
        }
    }
    free(delegates);
}

static void plan(struct planner *planner)
{
    const enum i4_operation operation = planner->collective.operation;
    const enum i4_algorithm algorithm = planner->collective.algorithm;
    const bool is_for_all = !i4_operation_has_root(operation);
    const bool is_allgather = operation == I4_OPERATION_ALLGATHER;
    if (operation == I4_OPERATION_ALLTOALL || (is_allgather && algorithm == I4_ALGORITHM_LINEAR))
        plan_all_pairs(planner);
    else if (is_for_all && (algorithm == I4_ALGORITHM_RING || algorithm == I4_ALGORITHM_AWARE_RING))
        plan_round_ring(planner);
    else if (is_for_all && algorithm == I4_ALGORITHM_RECURSIVE_DOUBLING)
        plan_recursive_doubling(planner);
    else if (is_allgather &&
             (algorithm == I4_ALGORITHM_LLF || algorithm == I4_ALGORITHM_LLF_FOREST))
        plan_between_groups(planner);
    else
        plan_over_tree(planner);
}

/* ---- Each rank's messages ---- */

enum key { BY_ROUND, BY_SENDER, BY_RECEIVER };

static uint32_t key_of(const struct i4_send *send, enum key key)
{
    return key == BY_ROUND ? send->round : key == BY_SENDER ? send->from : send->to;
}

/* A counting sort, which keeps the order of `items` (or of the schedule) among equals. */
static bool sort_sends(const struct i4_schedule *schedule, const uint32_t *items, enum key key,
                       struct i4_send_index *sorted)
{
    size_t keys = schedule->job->ranks;
    for (size_t i = 0; i < schedule->count; i++)
        keys = I4_MAX(keys, key_of(&schedule->sends[i], key) + 1U);
    uint32_t *starts = sorted->starts = calloc(keys + 2, sizeof *starts);
    sorted->items = calloc(schedule->count + 1, sizeof *sorted->items);
    if (!starts || !sorted->items)
        return false;
    for (size_t i = 0; i < schedule->count; i++)
        starts[key_of(&schedule->sends[i], key) + 2]++;
    for (size_t i = 2; i < keys + 2; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < schedule->count; i++) {
        const uint32_t item = items ? items[i] : i;
        sorted->items[starts[key_of(&schedule->sends[item], key) + 1]++] = item;
    }
    return true;
}

static bool index_sends(struct i4_schedule *schedule)
{
    struct i4_send_index by_round;
    const bool done = sort_sends(schedule, NULL, BY_ROUND, &by_round) &&
                      sort_sends(schedule, by_round.items, BY_SENDER, &schedule->outgoing) &&
                      sort_sends(schedule, by_round.items, BY_RECEIVER, &schedule->incoming);
    free(by_round.starts);
    free(by_round.items);
    return done;
}

static struct i4_send_list list_of(const struct i4_send_index *index, uint32_t rank)
{
    return (struct i4_send_list){index->items + index->starts[rank],
                                 index->starts[rank + 1] - index->starts[rank]};
}

struct i4_send_list i4_schedule_sends(const struct i4_schedule *schedule, uint32_t rank)
{
    return list_of(&schedule->outgoing, rank);
}

struct i4_send_list i4_schedule_receives(const struct i4_schedule *schedule, uint32_t rank)
{
    return list_of(&schedule->incoming, rank);
}

/* ---- Opening ---- */

static bool check(const struct i4_job *job, struct i4_collective collective, struct i4_error *error)
{
    const char *algorithm = i4_algorithm_names[collective.algorithm];
    if (collective.operation == I4_OPERATION_ALLTOALL &&
        collective.algorithm != I4_ALGORITHM_LINEAR && collective.algorithm != I4_ALGORITHM_RING)
        return i4_fail(error, "alltoall has no %s algorithm; try linear or ring", algorithm);
    if (collective.algorithm >= I4_ALGORITHM_AWARE_RING &&
        i4_network_shape(i4_network_intact(job->network))->family != I4_FAMILY_DRAGONFLY)
        return i4_fail(error, "%s needs a dragonfly's groups; on %s try linear, tree or ring",
                       algorithm, i4_network_spec(job->network));
    if (collective.root >= job->ranks)
        return i4_fail(error, "the root must be a rank from 0 to %u, not %u", job->ranks - 1,
                       collective.root);
    if (job->ranks > I4_COLLECTIVE_MAX_RANKS)
        return i4_fail(error, "a collective may have at most %d ranks, not %u: give --ranks",
                       I4_COLLECTIVE_MAX_RANKS, job->ranks);
    return true;
}

bool i4_schedule_open(struct i4_schedule *schedule, const struct i4_job *job,
                      struct i4_collective collective, struct i4_error *error)
{
    if (collective.operation == I4_OPERATION_BARRIER)
        collective.length = 1;
    *schedule = (struct i4_schedule){.collective = collective, .job = job, .pieces = 1};
    if (!check(job, collective, error))
        return false;
    if (collective.segment > 0 && collective.length > 0)
        schedule->pieces = (collective.length - 1) / collective.segment + 1;
    const size_t size = (size_t)job->ranks + 1;
    uint32_t *tables = calloc(3 * size, sizeof *tables);
    struct planner planner = {schedule, collective, job->ranks,
                              i4_operation_reduces(collective.operation),
                              .edges = calloc(size, sizeof *planner.edges)};
    schedule->block_of = calloc(size, sizeof *schedule->block_of);
    planner.failed = !tables || !planner.edges || !schedule->block_of ||
                     !i4_rank_order_open(&planner.order, job, collective.root,
                                         collective.algorithm >= I4_ALGORITHM_AWARE_RING);
    if (!planner.failed) {
        planner.depths = tables;
        planner.sizes = tables + size;
        planner.scratch = tables + 2 * size;
        plan(&planner);
    }
    i4_rank_order_close(&planner.order);
    free(planner.edges);
    free(tables);
    if (planner.is_too_long)
        return i4_fail(error, "%s by %s among %u ranks passes the limit of %d messages",
                       i4_operation_names[collective.operation],
                       i4_algorithm_names[collective.algorithm], job->ranks,
                       I4_SCHEDULE_MAX_MESSAGES);
    return (!planner.failed && index_sends(schedule)) || i4_fail_memory(error);
}

void i4_schedule_close(struct i4_schedule *schedule)
{
    free(schedule->sends);
    free(schedule->block_of);
    free(schedule->outgoing.starts);
    free(schedule->outgoing.items);
    free(schedule->incoming.starts);
    free(schedule->incoming.items);
}
