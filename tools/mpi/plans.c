/* Runs this rank's part of a collective. The scheduler makes the plan from the schedules that
 * `net collective` uses, and the rank keeps it for the next call with the same root.
 *
 * A plan is a list of steps. In a tree allreduce among four ranks, rank 2 has: combine from 3, send
 * to 0, copy from 0, send to 3. Receives are posted as they come, and are waited for and applied,
 * in the plan's order, before the next send. So sums do not depend on the order of arrival. */
#include <stdio.h>

#include "runtime.h"

struct i4_rank_plan {
    size_t count;
    const uint32_t *block_of; /* each rank's block; it lies after the steps */
    struct i4_mpi_step steps[];
};

/* Packed data, cut into blocks or pieces. */
struct workspace {
    struct i4_rank_vector vector;
    enum i4_mpi_pattern pattern;
    size_t ranks;
    uint32_t first_block; /* the one at the start of the data */
    size_t block_size;
    const size_t *starts; /* of each block, if their sizes may differ */
};

void i4_rank_check_root(const struct i4_rank_comm *comm, int root)
{
    if (root < 0 || root >= comm->size)
        i4_rank_raise(MPI_ERR_ROOT,
                      "invalid root: it is %d, but the communicator has ranks 0 to %d", root,
                      comm->size - 1);
}

void i4_rank_begin_collective(struct i4_rank_comm *comm, int root, int64_t bytes,
                              const struct i4_rank_operation *operation)
{
    struct i4_mpi_collective collective = {comm->collectives++, bytes, comm->size, root, ""};
    if (operation)
        snprintf(collective.operation, sizeof collective.operation, "%s", operation->name);
    const struct i4_mpi_call call = {
        .kind = I4_MPI_CALL_COLLECTIVE, .context = comm->context, .size = sizeof collective};
    memcpy(i4_rank_submit(call), &collective, sizeof collective);
    i4_rank_defer();
}

/* ---- Rounds of messages ---- */

void i4_rank_round_add(struct i4_rank_round *round, enum i4_rank_mode mode,
                       struct i4_rank_data data, int peer, int tag)
{
    if (i4_rank_data_size(data) > I4_MPI_MAX_BYTES)
        i4_rank_fault("a message of this collective passes the limit of 1 GiB");
    if (round->count == round->capacity) {
        round->capacity = 2 * round->capacity + 8;
        round->requests = i4_rank_resize(round->requests, round->capacity, sizeof *round->requests);
    }
    struct i4_rank_request *request = i4_rank_request_new(mode, data, round->comm, peer, tag);
    request->call.context |= I4_MPI_COLLECTIVE_CONTEXT;
    round->requests[round->count++] = request;
    i4_rank_start(request);
}

void i4_rank_round_finish(struct i4_rank_round *round)
{
    i4_rank_wait(round->requests, round->count, 0);
    for (size_t i = 0; i < round->count; i++) {
        struct i4_rank_request *request = round->requests[i];
        const size_t expected = i4_rank_data_size(request->data);
        if (request->mode == I4_RANK_RECEIVE && request->event.bytes != expected)
            i4_rank_fault("mismatched counts: rank %d sent %zu bytes, but this rank expects %zu",
                          request->event.source, (size_t)request->event.bytes, expected);
        i4_rank_retire(request, NULL);
    }
    free(round->requests);
    *round = (struct i4_rank_round){.comm = round->comm};
}

/* ---- Plans ---- */

static const struct i4_rank_plan *plan_for(struct i4_rank_comm *comm, enum i4_mpi_pattern pattern,
                                           int root)
{
    if (!comm->plans[pattern])
        comm->plans[pattern] = i4_rank_allocate((size_t)comm->size, sizeof *comm->plans[pattern]);
    struct i4_rank_plan **plan = &comm->plans[pattern][root];
    if (*plan)
        return *plan;
    const struct i4_mpi_call call = {
        .kind = I4_MPI_CALL_PLAN,
        .context = comm->context,
        .source = comm->rank,
        .peer = root,
        .tag = (int32_t)pattern,
        .size = (size_t)comm->size * sizeof(int32_t),
    };
    memcpy(i4_rank_submit(call), comm->group->members, (size_t)call.size);
    const char *payload = NULL;
    const struct i4_mpi_event *event = i4_rank_ask(&payload);
    *plan = i4_rank_allocate(1, sizeof **plan + (size_t)event->size);
    memcpy((*plan)->steps, payload, (size_t)event->size);
    (*plan)->count = (size_t)event->bytes;
    (*plan)->block_of = (const uint32_t *)((*plan)->steps + (*plan)->count);
    return *plan;
}

/* Where a block or a piece begins, in bytes. */
static size_t start_of(const struct workspace *space, size_t index)
{
    if (space->starts)
        return space->starts[index];
    if (i4_mpi_pattern_has_blocks(space->pattern))
        return (index - space->first_block) * space->block_size;
    return (size_t)((uint64_t)space->vector.count * index / space->ranks) *
           space->vector.type->size;
}

static struct i4_rank_data part_of(const struct workspace *space, struct i4_mpi_step step)
{
    const size_t start = start_of(space, step.first);
    return i4_rank_bytes(space->vector.packed + start,
                         start_of(space, step.first + step.count) - start);
}

/* Waits for the receives of steps `from` to `to`, and applies them. */
static void apply_receives(const struct workspace *space, const struct i4_rank_plan *plan,
                           struct i4_rank_round *round, char **received, size_t from, size_t to)
{
    i4_rank_round_finish(round);
    for (size_t i = from; i < to; i++) {
        if (!received[i])
            continue;
        const struct i4_rank_vector vector = space->vector;
        const struct i4_rank_data part = part_of(space, plan->steps[i]);
        if (plan->steps[i].action == I4_MPI_STEP_COMBINE)
            i4_rank_combine(vector.operation, vector.type, received[i], part.address,
                            part.count / vector.type->size);
        else
            memcpy(part.address, received[i], part.count);
        free(received[i]);
    }
}

static void run_plan(const struct i4_rank_comm *comm, const struct i4_rank_plan *plan,
                     const struct workspace *space)
{
    struct i4_rank_round sends = {.comm = comm};
    struct i4_rank_round receives = {.comm = comm};
    char **received = i4_rank_allocate(plan->count, sizeof *received);
    size_t applied = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const struct i4_mpi_step step = plan->steps[i];
        struct i4_rank_data part = part_of(space, step);
        if (part.count == 0 && space->pattern != I4_MPI_BARRIER)
            continue; /* its peer skips it too */
        if (step.action == I4_MPI_STEP_SEND) {
            apply_receives(space, plan, &receives, received, applied, i);
            applied = i;
            i4_rank_round_add(&sends, I4_RANK_STANDARD, part, step.peer, step.tag);
        } else {
            part.address = received[i] = i4_rank_resize(NULL, part.count, 1);
            i4_rank_round_add(&receives, I4_RANK_RECEIVE, part, step.peer, step.tag);
        }
    }
    apply_receives(space, plan, &receives, received, applied, plan->count);
    i4_rank_round_finish(&sends);
    free(received);
}

void i4_rank_run_vector(struct i4_rank_comm *comm, enum i4_mpi_pattern pattern, int root,
                        struct i4_rank_vector vector)
{
    const struct workspace space = {vector, pattern, .ranks = (size_t)comm->size};
    run_plan(comm, plan_for(comm, pattern, root), &space);
}

/* The workspace of a rank that only passes some blocks on, all of one size. */
static void hold_some_blocks(struct workspace *space, const struct i4_rank_plan *plan, uint32_t own)
{
    uint32_t end = own + 1;
    space->first_block = own;
    for (size_t i = 0; i < plan->count; i++) {
        const struct i4_mpi_step step = plan->steps[i];
        space->first_block = step.first < space->first_block ? step.first : space->first_block;
        end = step.first + step.count > end ? step.first + step.count : end;
    }
    space->vector.packed = i4_rank_resize(NULL, end - space->first_block, space->block_size);
}

static size_t *hold_all_blocks(struct workspace *space, const struct i4_rank_plan *plan,
                               const struct i4_rank_data *all)
{
    size_t *starts = i4_rank_allocate(space->ranks + 1, sizeof *starts);
    for (size_t rank = 0; rank < space->ranks; rank++)
        starts[plan->block_of[rank] + 1] = i4_rank_data_size(all[rank]);
    for (size_t block = 0; block < space->ranks; block++)
        starts[block + 1] += starts[block];
    space->starts = starts;
    space->vector.packed = i4_rank_resize(NULL, starts[space->ranks], 1);
    return starts;
}

void i4_rank_run_blocks(struct i4_rank_comm *comm, enum i4_mpi_pattern pattern, int root,
                        struct i4_rank_data own, const struct i4_rank_data *all)
{
    const struct i4_rank_plan *plan = plan_for(comm, pattern, root);
    struct workspace space = {
        .vector.type = i4_rank_type(MPI_BYTE),
        .pattern = pattern,
        .ranks = (size_t)comm->size,
        .block_size = i4_rank_data_size(own),
    };
    size_t *starts = all ? hold_all_blocks(&space, plan, all) : NULL;
    if (!all)
        hold_some_blocks(&space, plan, plan->block_of[comm->rank]);
    char *packed = space.vector.packed;
    char *own_block = packed + start_of(&space, plan->block_of[comm->rank]);

    const bool scatters = pattern == I4_MPI_SCATTER;
    if (!scatters)
        i4_rank_pack(own, own_block);
    for (int rank = 0; scatters && all && rank < comm->size; rank++)
        i4_rank_pack(all[rank], packed + starts[plan->block_of[rank]]);
    run_plan(comm, plan, &space);
    if (scatters && !(all && all[comm->rank].address == own.address))
        i4_rank_unpack(own, own_block, space.block_size);
    for (int rank = 0; !scatters && all && rank < comm->size; rank++)
        i4_rank_unpack(all[rank], packed + starts[plan->block_of[rank]],
                       i4_rank_data_size(all[rank]));
    free(starts);
    free(packed);
}
