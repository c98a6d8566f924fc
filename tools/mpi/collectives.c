/* Collectives that move data. Most follow a plan. MPI_Gatherv and MPI_Scatterv send straight to or
 * from the root, since only the root knows the counts, and the all-to-all calls exchange in pairs.
 */
#include "runtime.h"

enum { PAIRS_AT_ONCE = 32 };

struct i4_rank_data *i4_rank_parts(const struct i4_rank_comm *comm, const void *address, int count,
                                   const int *counts, const int *displacements, MPI_Datatype type)
{
    struct i4_rank_data *parts = i4_rank_allocate((size_t)comm->size, sizeof *parts);
    MPI_Aint next = 0;
    for (int i = 0; i < comm->size; i++) {
        parts[i] = i4_rank_data(address, counts ? counts[i] : count, type);
        parts[i].address +=
            (displacements ? displacements[i] : next) * i4_rank_extent(parts[i].type);
        next += (MPI_Aint)parts[i].count;
    }
    return parts;
}

static struct i4_rank_data *uneven_parts(const struct i4_rank_comm *comm, const void *address,
                                         const int *counts, const int *displacements,
                                         MPI_Datatype type)
{
    i4_rank_need(counts, "the counts");
    i4_rank_need(displacements, "the displacements");
    return i4_rank_parts(comm, address, 0, counts, displacements, type);
}

static void check_own_size(struct i4_rank_data own, struct i4_rank_data part)
{
    if (i4_rank_data_size(own) != i4_rank_data_size(part))
        i4_rank_raise(
            MPI_ERR_COUNT,
            "mismatched counts: this rank's own data has %zu bytes, but its part of the whole "
            "has %zu; both counts are for one rank",
            i4_rank_data_size(own), i4_rank_data_size(part));
}

/* With MPI_IN_PLACE, a rank's own data is its part of the whole. */
static struct i4_rank_data own_data(const struct i4_rank_comm *comm, const void *address, int count,
                                    MPI_Datatype type, const struct i4_rank_data *all)
{
    if (all && address == MPI_IN_PLACE)
        return all[comm->rank];
    const struct i4_rank_data own = i4_rank_data(address, count, type);
    if (all)
        check_own_size(own, all[comm->rank]);
    return own;
}

static void copy(struct i4_rank_data from, struct i4_rank_data to)
{
    if (from.address == to.address)
        return;
    char *packed = i4_rank_pack_new(from);
    i4_rank_unpack(to, packed, i4_rank_data_size(from));
    free(packed);
}

static struct i4_rank_comm *rooted(MPI_Comm handle, int root)
{
    struct i4_rank_comm *comm = i4_rank_comm(handle);
    i4_rank_check_root(comm, root);
    return comm;
}

int MPI_Barrier(MPI_Comm comm)
{
    I4_ENTER();
    char nothing = 0;
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    i4_rank_begin_collective(ranks, -1, -1, NULL);
    i4_rank_run_vector(ranks, I4_MPI_BARRIER, 0,
                       (struct i4_rank_vector){&nothing, 0, i4_rank_type(MPI_BYTE), NULL});
    return MPI_SUCCESS;
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = rooted(comm, root);
    const struct i4_rank_data data = i4_rank_data(buffer, count, type);
    const size_t bytes = i4_rank_data_size(data);
    i4_rank_begin_collective(ranks, root, (int64_t)bytes, NULL);
    char *packed = ranks->rank == root ? i4_rank_pack_new(data) : i4_rank_resize(NULL, bytes, 1);
    i4_rank_run_vector(ranks, I4_MPI_BROADCAST, root,
                       (struct i4_rank_vector){packed, bytes, i4_rank_type(MPI_BYTE), NULL});
    if (ranks->rank != root)
        i4_rank_unpack(data, packed, bytes);
    free(packed);
    return MPI_SUCCESS;
}

/* Frees `all`. */
static int run_even(struct i4_rank_comm *comm, enum i4_mpi_pattern pattern, int root,
                    struct i4_rank_data own, struct i4_rank_data *all)
{
    i4_rank_begin_collective(comm, root, (int64_t)i4_rank_data_size(own), NULL);
    i4_rank_run_blocks(comm, pattern, root, own, all);
    free(all);
    return MPI_SUCCESS;
}

int MPI_Gather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
               int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = rooted(comm, root);
    struct i4_rank_data *all =
        ranks->rank == root ? i4_rank_parts(ranks, receive, receive_count, NULL, NULL, receive_type)
                            : NULL;
    return run_even(ranks, I4_MPI_GATHER, root, own_data(ranks, send, send_count, send_type, all),
                    all);
}

int MPI_Scatter(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = rooted(comm, root);
    struct i4_rank_data *all =
        ranks->rank == root ? i4_rank_parts(ranks, send, send_count, NULL, NULL, send_type) : NULL;
    return run_even(ranks, I4_MPI_SCATTER, root,
                    own_data(ranks, receive, receive_count, receive_type, all), all);
}

int MPI_Allgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                  int receive_count, MPI_Datatype receive_type, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    struct i4_rank_data *all =
        i4_rank_parts(ranks, receive, receive_count, NULL, NULL, receive_type);
    return run_even(ranks, I4_MPI_ALLGATHER, 0, own_data(ranks, send, send_count, send_type, all),
                    all);
}

int MPI_Allgatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                   const int receive_counts[], const int displacements[], MPI_Datatype receive_type,
                   MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    struct i4_rank_data *all =
        uneven_parts(ranks, receive, receive_counts, displacements, receive_type);
    const struct i4_rank_data own = own_data(ranks, send, send_count, send_type, all);
    int64_t total = 0;
    for (int i = 0; i < ranks->size; i++)
        total += (int64_t)i4_rank_data_size(all[i]);
    i4_rank_begin_collective(ranks, -1, total, NULL);
    i4_rank_run_blocks(ranks, I4_MPI_ALLGATHER, 0, own, all);
    free(all);
    return MPI_SUCCESS;
}

/* The root sends or receives each rank's part, and the others do the opposite with their own. */
static void meet_root(const struct i4_rank_comm *comm, int root, bool root_sends,
                      struct i4_rank_data own, const struct i4_rank_data *all)
{
    const enum i4_rank_mode mode = (all != NULL) == root_sends ? I4_RANK_STANDARD : I4_RANK_RECEIVE;
    struct i4_rank_round round = {.comm = comm};
    if (all)
        copy(root_sends ? all[root] : own, root_sends ? own : all[root]);
    else
        i4_rank_round_add(&round, mode, own, root, 0);
    for (int rank = 0; all && rank < comm->size; rank++)
        if (rank != root)
            i4_rank_round_add(&round, mode, all[rank], rank, 0);
    i4_rank_round_finish(&round);
}

void i4_rank_scatter_directly(const struct i4_rank_comm *comm, int root, struct i4_rank_data own,
                              const struct i4_rank_data *all)
{
    meet_root(comm, root, true, own, all);
}

/* Frees `all`. */
static int run_uneven(struct i4_rank_comm *comm, bool root_sends, int root, struct i4_rank_data own,
                      struct i4_rank_data *all)
{
    i4_rank_begin_collective(comm, root, -1, NULL);
    meet_root(comm, root, root_sends, own, all);
    free(all);
    return MPI_SUCCESS;
}

int MPI_Gatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                const int receive_counts[], const int displacements[], MPI_Datatype receive_type,
                int root, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = rooted(comm, root);
    struct i4_rank_data *all = ranks->rank == root ? uneven_parts(ranks, receive, receive_counts,
                                                                  displacements, receive_type)
                                                   : NULL;
    return run_uneven(ranks, false, root, own_data(ranks, send, send_count, send_type, all), all);
}

int MPI_Scatterv(const void *send, const int send_counts[], const int displacements[],
                 MPI_Datatype send_type, void *receive, int receive_count,
                 MPI_Datatype receive_type, int root, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = rooted(comm, root);
    struct i4_rank_data *all =
        ranks->rank == root ? uneven_parts(ranks, send, send_counts, displacements, send_type)
                            : NULL;
    return run_uneven(ranks, true, root, own_data(ranks, receive, receive_count, receive_type, all),
                      all);
}

/* ---- All to all ---- */

/* Packed copies of the parts, to be sent while the originals are overwritten. */
static struct i4_rank_data *copy_parts(const struct i4_rank_data *parts, int count)
{
    struct i4_rank_data *copies = i4_rank_allocate((size_t)count, sizeof *copies);
    for (int i = 0; i < count; i++)
        copies[i] = i4_rank_bytes(i4_rank_pack_new(parts[i]), i4_rank_data_size(parts[i]));
    return copies;
}

/* In step d, each rank sends to the rank d above it. `sends` is NULL for MPI_IN_PLACE. Frees both
 * lists. */
static int exchange(struct i4_rank_comm *comm, struct i4_rank_data *sends,
                    struct i4_rank_data *receives)
{
    const bool is_in_place = !sends;
    if (is_in_place)
        sends = copy_parts(receives, comm->size);
    check_own_size(sends[comm->rank], receives[comm->rank]);
    i4_rank_begin_collective(comm, -1, -1, NULL);
    copy(sends[comm->rank], receives[comm->rank]);
    struct i4_rank_round round = {.comm = comm};
    for (int distance = 1; distance < comm->size; distance++) {
        const int to = (comm->rank + distance) % comm->size;
        const int from = (comm->rank + comm->size - distance) % comm->size;
        i4_rank_round_add(&round, I4_RANK_RECEIVE, receives[from], from, 0);
        i4_rank_round_add(&round, I4_RANK_STANDARD, sends[to], to, 0);
        if (distance % PAIRS_AT_ONCE == 0)
            i4_rank_round_finish(&round);
    }
    i4_rank_round_finish(&round);
    for (int i = 0; is_in_place && i < comm->size; i++)
        free(sends[i].address);
    free(sends);
    free(receives);
    return MPI_SUCCESS;
}

int MPI_Alltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 int receive_count, MPI_Datatype receive_type, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    struct i4_rank_data *sends =
        send == MPI_IN_PLACE ? NULL : i4_rank_parts(ranks, send, send_count, NULL, NULL, send_type);
    return exchange(ranks, sends,
                    i4_rank_parts(ranks, receive, receive_count, NULL, NULL, receive_type));
}

int MPI_Alltoallv(const void *send, const int send_counts[], const int send_displacements[],
                  MPI_Datatype send_type, void *receive, const int receive_counts[],
                  const int receive_displacements[], MPI_Datatype receive_type, MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    struct i4_rank_data *sends = send == MPI_IN_PLACE ? NULL
                                                      : uneven_parts(ranks, send, send_counts,
                                                                     send_displacements, send_type);
    return exchange(
        ranks, sends,
        uneven_parts(ranks, receive, receive_counts, receive_displacements, receive_type));
}

static struct i4_rank_data *typed_parts(const struct i4_rank_comm *comm, const void *address,
                                        const int *counts, const int *offsets,
                                        const MPI_Datatype *types)
{
    struct i4_rank_data *parts = i4_rank_allocate((size_t)comm->size, sizeof *parts);
    for (int i = 0; i < comm->size; i++) {
        parts[i] = i4_rank_data(address, counts[i], counts[i] ? types[i] : MPI_BYTE);
        parts[i].address += offsets[i];
    }
    return parts;
}

int MPI_Alltoallw(const void *send, const int send_counts[], const int send_displacements[],
                  const MPI_Datatype send_types[], void *receive, const int receive_counts[],
                  const int receive_displacements[], const MPI_Datatype receive_types[],
                  MPI_Comm comm)
{
    I4_ENTER();
    struct i4_rank_comm *ranks = i4_rank_comm(comm);
    struct i4_rank_data *sends = send == MPI_IN_PLACE ? NULL
                                                      : typed_parts(ranks, send, send_counts,
                                                                    send_displacements, send_types);
    return exchange(
        ranks, sends,
        typed_parts(ranks, receive, receive_counts, receive_displacements, receive_types));
}
