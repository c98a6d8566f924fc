/* Collectives that combine data. A plan may combine in any order, so an operation that does not
 * commute is applied by the root instead, in the order of the ranks. */
#include <limits.h>

#include "runtime.h"

/* Begins the collective, and packs this rank's input. */
static struct i4_rank_vector begin(struct i4_rank_comm *comm, int root, struct i4_rank_data input,
                                   MPI_Op op)
{
    const struct i4_rank_operation *operation = i4_rank_operation(op, input.type);
    i4_rank_begin_collective(comm, root, (int64_t)i4_rank_data_size(input), operation);
    return (struct i4_rank_vector){i4_rank_pack_new(input), input.count, input.type, operation};
}

static size_t size_of(struct i4_rank_vector vector)
{
    return vector.count * vector.type->size;
}

static void reduce(struct i4_rank_comm *comm, int root, struct i4_rank_vector vector)
{
    if (vector.operation->commutes) {
        i4_rank_run_vector(comm, I4_MPI_REDUCE, root, vector);
        return;
    }
    const struct i4_rank_data own = i4_rank_bytes(vector.packed, size_of(vector));
    if (comm->rank != root) {
        i4_rank_run_blocks(comm, I4_MPI_GATHER, root, own, NULL);
        return;
    }
    char *inputs = i4_rank_resize(NULL, (size_t)comm->size, own.count);
    struct i4_rank_data *all = i4_rank_parts(comm, inputs, (int)own.count, NULL, NULL, MPI_BYTE);
    i4_rank_run_blocks(comm, I4_MPI_GATHER, root, own, all);
    memcpy(vector.packed, all[comm->size - 1].address, own.count);
    for (int rank = comm->size - 1; rank-- > 0;)
        i4_rank_combine(vector.operation, vector.type, all[rank].address, vector.packed,
                        vector.count);
    free(all);
    free(inputs);
}

static int deliver(struct i4_rank_vector vector, struct i4_rank_data output)
{
    i4_rank_unpack(output, vector.packed, i4_rank_data_size(output));
    free(vector.packed);
    return MPI_SUCCESS;
}

static struct i4_rank_data input_for(const void *send, struct i4_rank_data output)
{
    if (send == output.address && output.count > 0 && send != MPI_BOTTOM)
        i4_rank_raise(MPI_ERR_BUFFER, "the two buffers are the same: send MPI_IN_PLACE instead");
    return send == MPI_IN_PLACE ? output
                                : i4_rank_data(send, (int)output.count, output.type->handle);
}

int MPI_Reduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    i4_rank_check_root(ranks, root);
    const bool is_root = ranks->rank == root;
    const struct i4_rank_data output =
        is_root ? i4_rank_data(receive, count, type) : i4_rank_bytes(NULL, 0);
    const struct i4_rank_vector vector =
        begin(ranks, root, is_root ? input_for(send, output) : i4_rank_data(send, count, type), op);
    reduce(ranks, root, vector);
    return deliver(vector, output);
}

int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    const struct i4_rank_data output = i4_rank_data(receive, count, type);
    const struct i4_rank_vector vector = begin(ranks, -1, input_for(send, output), op);
    if (!vector.operation->commutes)
        reduce(ranks, 0, vector);
    i4_rank_run_vector(ranks, vector.operation->commutes ? I4_MPI_ALLREDUCE : I4_MPI_BROADCAST, 0,
                       vector);
    return deliver(vector, output);
}

static int reduce_scatter(const void *send, void *receive, int count, const int *counts,
                          MPI_Datatype type, MPI_Op op, struct i4_rank_comm *comm)
{
    uint64_t total = 0;
    for (int rank = 0; rank < comm->size; rank++)
        total += i4_rank_count(counts ? counts[rank] : count);
    const struct i4_rank_data output =
        i4_rank_data(receive, counts ? counts[comm->rank] : count, type);
    const struct i4_rank_data input = i4_rank_data(send == MPI_IN_PLACE ? receive : send,
                                                   total > INT_MAX ? INT_MAX : (int)total, type);
    const struct i4_rank_vector vector = begin(comm, -1, input, op);
    reduce(comm, 0, vector);
    struct i4_rank_data *all =
        comm->rank == 0 ? i4_rank_allocate((size_t)comm->size, sizeof *all) : NULL;
    char *next = vector.packed;
    for (int rank = 0; all && rank < comm->size; rank++) {
        all[rank] =
            i4_rank_bytes(next, (size_t)(counts ? counts[rank] : count) * vector.type->size);
        next += all[rank].count;
    }
    i4_rank_scatter_directly(comm, 0, output, all);
    free(all);
    free(vector.packed);
    return MPI_SUCCESS;
}

int MPI_Reduce_scatter(const void *send, void *receive, const int counts[], MPI_Datatype type,
                       MPI_Op op, MPI_Comm comm)
{
    I4_ENTER();
    i4_rank_need(counts, "the counts");
    return reduce_scatter(send, receive, 0, counts, type, op, i4_rank_comm(comm));
}

int MPI_Reduce_scatter_block(const void *send, void *receive, int count, MPI_Datatype type,
                             MPI_Op op, MPI_Comm comm)
{
    I4_ENTER();
    return reduce_scatter(send, receive, count, NULL, type, op, i4_rank_comm(comm));
}

/* Recursive doubling: after the step of distance d, a rank holds the result for itself and the
 * 2d - 1 ranks below it. `below` gets the same without the rank's own input. */
static void scan(const struct i4_rank_comm *comm, struct i4_rank_vector vector, char *below)
{
    const struct i4_rank_data partial = i4_rank_bytes(vector.packed, size_of(vector));
    const struct i4_rank_data received =
        i4_rank_bytes(i4_rank_resize(NULL, partial.count, 1), partial.count);
    struct i4_rank_round round = {.comm = comm};
    for (int distance = 1; distance < comm->size; distance *= 2) {
        if (comm->rank + distance < comm->size)
            i4_rank_round_add(&round, I4_RANK_STANDARD, partial, comm->rank + distance, 0);
        if (comm->rank < distance)
            continue;
        i4_rank_round_add(&round, I4_RANK_RECEIVE, received, comm->rank - distance, 0);
        i4_rank_round_finish(&round);
        if (below && distance == 1)
            memcpy(below, received.address, received.count);
        else if (below)
            i4_rank_combine(vector.operation, vector.type, received.address, below, vector.count);
        i4_rank_combine(vector.operation, vector.type, received.address, vector.packed,
                        vector.count);
    }
    i4_rank_round_finish(&round);
    free(received.address);
}

int MPI_Scan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
             MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    const struct i4_rank_data output = i4_rank_data(receive, count, type);
    const struct i4_rank_vector vector = begin(ranks, -1, input_for(send, output), op);
    scan(ranks, vector, NULL);
    return deliver(vector, output);
}

int MPI_Exscan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
               MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    const struct i4_rank_data input =
        i4_rank_data(send == MPI_IN_PLACE ? receive : send, count, type);
    const struct i4_rank_data output = i4_rank_data(receive, ranks->rank > 0 ? count : 0, type);
    struct i4_rank_vector vector = begin(ranks, -1, input, op);
    char *below = i4_rank_resize(NULL, size_of(vector), 1);
    scan(ranks, vector, below);
    free(vector.packed);
    vector.packed = below;
    return deliver(vector, output);
}
