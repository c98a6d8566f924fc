/* Communicators. Each has a context, a number that its messages carry and that no other has.
 *
 * A context is made of the first member's world rank and a serial number that this member uses only
 * once. The members learn it from the messages that create the communicator. */
#include <limits.h>
#include <stdio.h>

#include "runtime.h"

enum { RANK_BITS = 20, WORLD_SERIAL = 0, SELF_SERIAL = 1, GROUP_TAG = INT_MAX };

struct entry {
    int32_t colour;
    int32_t key;
    int32_t rank;
    uint32_t serial;
};

static uint32_t next_serial = SELF_SERIAL + 1;

struct i4_rank_comm *i4_rank_comm(MPI_Comm handle)
{
    struct i4_rank_comm *comm = i4_rank_handle_object(MPI_COMM_NULL, handle);
    i4_rank_escape.handler = comm->handler;
    return comm;
}

/* Takes over the group. */
static MPI_Comm create(struct i4_rank_group *group, uint32_t serial, MPI_Errhandler handler,
                       const char *name)
{
    struct i4_rank_comm *comm = i4_rank_allocate(1, sizeof *comm);
    comm->group = group;
    comm->rank = i4_rank_group_find(group, i4_rank.rank);
    comm->size = group->size;
    comm->context = (uint64_t)serial << RANK_BITS | (uint64_t)group->members[0];
    comm->handler = handler;
    snprintf(comm->name, sizeof comm->name, "%s", name);
    return i4_rank_handle_new(MPI_COMM_NULL, comm);
}

void i4_rank_comms_open(void)
{
    struct i4_rank_group *world = i4_rank_group_new(i4_rank.size);
    for (; world->size < i4_rank.size; world->size++)
        world->members[world->size] = world->size;
    create(world, WORLD_SERIAL, MPI_ERRORS_ARE_FATAL, "MPI_COMM_WORLD");
    struct i4_rank_group *self = i4_rank_group_new(1);
    self->members[self->size++] = i4_rank.rank;
    create(self, SELF_SERIAL, MPI_ERRORS_ARE_FATAL, "MPI_COMM_SELF");
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

MPI_Comm i4_rank_split(struct i4_rank_comm *comm, int colour, int key)
{
    if (colour < 0 && colour != MPI_UNDEFINED)
        i4_rank_raise(MPI_ERR_ARG, "the colour is negative (%d)", colour);
    struct entry own = {colour, key, comm->rank, next_serial++};
    struct entry *entries = i4_rank_allocate((size_t)comm->size, sizeof *entries);
    struct i4_rank_data *all = i4_rank_parts(comm, entries, sizeof own, NULL, NULL, MPI_BYTE);
    i4_rank_begin_collective(comm, -1, -1, NULL);
    i4_rank_run_blocks(comm, I4_MPI_ALLGATHER, 0, i4_rank_bytes(&own, sizeof own), all);
    free(all);

    int size = 0;
    for (int i = 0; i < comm->size; i++)
        if (entries[i].colour == colour)
            entries[size++] = entries[i];
    qsort(entries, (size_t)size, sizeof *entries, compare_entries);
    MPI_Comm created = MPI_COMM_NULL;
    if (colour != MPI_UNDEFINED) {
        struct i4_rank_group *group = i4_rank_group_new(size);
        for (; group->size < size; group->size++)
            group->members[group->size] = comm->group->members[entries[group->size].rank];
        created = create(group, entries[0].serial, comm->handler, "");
    }
    free(entries);
    return created;
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm *created)
{
    I4_ENTER();
    *created = i4_rank_split(i4_rank_comm(comm), colour, key);
    return MPI_SUCCESS;
}

/* Every rank has a node of its own, and shares memory with no other. */
int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *created)
{
    (void)info;
    I4_ENTER();
    *created = i4_rank_split(i4_rank_comm(comm), type == MPI_UNDEFINED ? type : i4_rank.rank, key);
    return MPI_SUCCESS;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *created)
{
    I4_ENTER();
    struct i4_rank_comm *old = i4_rank_comm(comm);
    *created = i4_rank_split(old, 0, 0);
    if (old->axes) {
        struct i4_rank_comm *copy = i4_rank_comm(*created);
        copy->dimensions = old->dimensions;
        copy->axes = i4_rank_allocate((size_t)old->dimensions, sizeof *old->axes);
        memcpy(copy->axes, old->axes, (size_t)old->dimensions * sizeof *old->axes);
    }
    return MPI_SUCCESS;
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *created)
{
    I4_ENTER();
    struct i4_rank_comm *old = i4_rank_comm(comm);
    const struct i4_rank_group *members = i4_rank_group(group);
    const int rank = i4_rank_group_find(members, i4_rank.rank);
    *created = i4_rank_split(old, rank == MPI_UNDEFINED ? rank : members->members[0], rank);
    return MPI_SUCCESS;
}

/* Only the members call this, so the first of them sends its serial number to each. */
int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *created)
{
    (void)tag; /* it tells threads apart, and only one makes calls */
    I4_ENTER();
    struct i4_rank_comm carrier = *i4_rank_comm(comm);
    carrier.group = i4_rank_group(group);
    carrier.rank = i4_rank_group_find(carrier.group, i4_rank.rank);
    *created = MPI_COMM_NULL;
    if (carrier.rank == MPI_UNDEFINED)
        return MPI_SUCCESS;
    uint32_t serial = next_serial++;
    const struct i4_rank_data data = i4_rank_bytes(&serial, sizeof serial);
    struct i4_rank_round round = {.comm = &carrier};
    if (carrier.rank > 0)
        i4_rank_round_add(&round, I4_RANK_RECEIVE, data, 0, GROUP_TAG);
    for (int i = 1; carrier.rank == 0 && i < carrier.group->size; i++)
        i4_rank_round_add(&round, I4_RANK_STANDARD, data, i, GROUP_TAG);
    i4_rank_round_finish(&round);
    *created = create(i4_rank_group_copy(carrier.group), serial, carrier.handler, "");
    return MPI_SUCCESS;
}

int MPI_Comm_free(MPI_Comm *comm)
{
    I4_ENTER();
    struct i4_rank_comm *freed = i4_rank_comm(*comm);
    if (*comm <= MPI_COMM_SELF)
        i4_rank_raise(MPI_ERR_COMM, "%s is predefined, and cannot be freed", freed->name);
    for (int pattern = 0; pattern < I4_MPI_PATTERNS; pattern++) {
        for (int root = 0; freed->plans[pattern] && root < freed->size; root++)
            free(freed->plans[pattern][root]);
        free(freed->plans[pattern]);
    }
    free(freed->axes);
    free(freed->group);
    free(freed);
    i4_rank_handle_free(*comm);
    *comm = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    I4_ENTER();
    i4_rank_need(rank, "the rank");
    *rank = i4_rank_comm(comm)->rank;
    return MPI_SUCCESS;
}

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    I4_ENTER();
    i4_rank_need(size, "the size");
    *size = i4_rank_comm(comm)->size;
    return MPI_SUCCESS;
}

int MPI_Comm_compare(MPI_Comm a, MPI_Comm b, int *result)
{
    I4_ENTER();
    const int groups = i4_rank_group_compare(i4_rank_comm(a)->group, i4_rank_comm(b)->group);
    *result = groups == MPI_IDENT && a != b ? MPI_CONGRUENT : groups;
    return MPI_SUCCESS;
}

int MPI_Comm_test_inter(MPI_Comm comm, int *flag)
{
    I4_ENTER();
    i4_rank_comm(comm);
    *flag = false;
    return MPI_SUCCESS;
}

int MPI_Comm_get_name(MPI_Comm comm, char *name, int *length)
{
    I4_ENTER();
    *length = sprintf(name, "%s", i4_rank_comm(comm)->name);
    return MPI_SUCCESS;
}

int MPI_Comm_set_name(MPI_Comm comm, const char *name)
{
    I4_ENTER();
    snprintf(i4_rank_comm(comm)->name, MPI_MAX_OBJECT_NAME, "%s", name);
    return MPI_SUCCESS;
}

int MPI_Comm_get_attr(MPI_Comm comm, int key, void *pointer, int *flag)
{
    static const int values[] = {
        [MPI_TAG_UB] = INT_MAX,
        [MPI_HOST] = MPI_PROC_NULL,
        [MPI_IO] = MPI_ANY_SOURCE,
        [MPI_WTIME_IS_GLOBAL] = true,
    };
    I4_ENTER();
    i4_rank_comm(comm);
    *flag = key >= MPI_TAG_UB && key <= MPI_WTIME_IS_GLOBAL;
    if (*flag)
        *(const int **)pointer = &values[key];
    return MPI_SUCCESS;
}
