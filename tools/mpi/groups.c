/* Groups: ordered sets of the ranks of MPI_COMM_WORLD. */
#include "runtime.h"

struct i4_rank_group *i4_rank_group(MPI_Group handle)
{
    return i4_rank_handle_object(MPI_GROUP_NULL, handle);
}

struct i4_rank_group *i4_rank_group_new(int capacity)
{
    return i4_rank_allocate(1, sizeof(struct i4_rank_group) + (size_t)capacity * sizeof(int));
}

struct i4_rank_group *i4_rank_group_copy(const struct i4_rank_group *group)
{
    return memcpy(i4_rank_group_new(group->size), group,
                  sizeof *group + (size_t)group->size * sizeof(int));
}

void i4_rank_groups_open(void)
{
    i4_rank_handle_new(MPI_GROUP_NULL, i4_rank_group_new(0));
}

int i4_rank_group_find(const struct i4_rank_group *group, int member)
{
    for (int i = 0; i < group->size; i++)
        if (group->members[i] == member)
            return i;
    return MPI_UNDEFINED;
}

/* Adds to `result` those of `group` that are in `filter`, or those that are not. */
static void add_filtered(struct i4_rank_group *result, const struct i4_rank_group *group,
                         const struct i4_rank_group *filter, bool wants_members)
{
    bool *is_member = i4_rank_allocate((size_t)i4_rank.size, sizeof *is_member);
    for (int i = 0; i < filter->size; i++)
        is_member[filter->members[i]] = true;
    for (int i = 0; i < group->size; i++)
        if (is_member[group->members[i]] == wants_members)
            result->members[result->size++] = group->members[i];
    free(is_member);
}

static struct i4_rank_group *filtered(const struct i4_rank_group *group,
                                      const struct i4_rank_group *filter, bool wants_members)
{
    struct i4_rank_group *result = i4_rank_group_new(group->size);
    add_filtered(result, group, filter, wants_members);
    return result;
}

int i4_rank_group_compare(const struct i4_rank_group *a, const struct i4_rank_group *b)
{
    if (a->size != b->size)
        return MPI_UNEQUAL;
    if (memcmp(a->members, b->members, (size_t)a->size * sizeof(int)) == 0)
        return MPI_IDENT;
    struct i4_rank_group *common = filtered(a, b, true);
    const bool is_similar = common->size == a->size;
    free(common);
    return is_similar ? MPI_SIMILAR : MPI_UNEQUAL;
}

static int publish(struct i4_rank_group *group, MPI_Group *handle)
{
    *handle = group->size ? i4_rank_handle_new(MPI_GROUP_NULL, group) : MPI_GROUP_EMPTY;
    if (*handle == MPI_GROUP_EMPTY)
        free(group);
    return MPI_SUCCESS;
}

static int member_at(const struct i4_rank_group *group, long long rank)
{
    if (rank < 0 || rank >= group->size)
        i4_rank_raise(MPI_ERR_RANK, "invalid rank: %lld is not in a group of %d", rank,
                      group->size);
    return group->members[rank];
}

static void add_once(struct i4_rank_group *chosen, const struct i4_rank_group *group,
                     long long rank)
{
    const int member = member_at(group, rank);
    if (i4_rank_group_find(chosen, member) != MPI_UNDEFINED)
        i4_rank_raise(MPI_ERR_RANK, "rank %lld is listed twice", rank);
    chosen->members[chosen->size++] = member;
}

static struct i4_rank_group *choose(const struct i4_rank_group *group, int count, const int *ranks)
{
    struct i4_rank_group *chosen = i4_rank_group_new(group->size);
    for (size_t i = 0; i < i4_rank_count(count); i++)
        add_once(chosen, group, ranks[i]);
    return chosen;
}

static struct i4_rank_group *choose_ranges(const struct i4_rank_group *group, int count,
                                           int ranges[][3])
{
    struct i4_rank_group *chosen = i4_rank_group_new(group->size);
    for (size_t i = 0; i < i4_rank_count(count); i++) {
        const int last = ranges[i][1];
        const int stride = ranges[i][2];
        if (stride == 0)
            i4_rank_raise(MPI_ERR_ARG, "the stride of range %zu is 0", i);
        for (long long rank = ranges[i][0]; stride > 0 ? rank <= last : rank >= last;
             rank += stride)
            add_once(chosen, group, rank);
    }
    return chosen;
}

static int exclude(MPI_Group group, struct i4_rank_group *chosen, MPI_Group *created)
{
    struct i4_rank_group *rest = filtered(i4_rank_group(group), chosen, false);
    free(chosen);
    return publish(rest, created);
}

int MPI_Comm_group(MPI_Comm comm, MPI_Group *group)
{
    I4_ENTER();
    return publish(i4_rank_group_copy(i4_rank_comm(comm)->group), group);
}

int MPI_Group_incl(MPI_Group group, int count, const int ranks[], MPI_Group *created)
{
    I4_ENTER();
    return publish(choose(i4_rank_group(group), count, ranks), created);
}

int MPI_Group_excl(MPI_Group group, int count, const int ranks[], MPI_Group *created)
{
    I4_ENTER();
    return exclude(group, choose(i4_rank_group(group), count, ranks), created);
}

int MPI_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *created)
{
    I4_ENTER();
    return publish(choose_ranges(i4_rank_group(group), count, ranges), created);
}

int MPI_Group_range_excl(MPI_Group group, int count, int ranges[][3], MPI_Group *created)
{
    I4_ENTER();
    return exclude(group, choose_ranges(i4_rank_group(group), count, ranges), created);
}

int MPI_Group_union(MPI_Group a, MPI_Group b, MPI_Group *created)
{
    I4_ENTER();
    const struct i4_rank_group *first = i4_rank_group(a);
    const struct i4_rank_group *second = i4_rank_group(b);
    struct i4_rank_group *both = i4_rank_group_new(first->size + second->size);
    add_filtered(both, first, first, true);
    add_filtered(both, second, first, false);
    return publish(both, created);
}

int MPI_Group_intersection(MPI_Group a, MPI_Group b, MPI_Group *created)
{
    I4_ENTER();
    return publish(filtered(i4_rank_group(a), i4_rank_group(b), true), created);
}

int MPI_Group_difference(MPI_Group a, MPI_Group b, MPI_Group *created)
{
    I4_ENTER();
    return publish(filtered(i4_rank_group(a), i4_rank_group(b), false), created);
}

int MPI_Group_rank(MPI_Group group, int *rank)
{
    I4_ENTER();
    *rank = i4_rank_group_find(i4_rank_group(group), i4_rank.rank);
    return MPI_SUCCESS;
}

int MPI_Group_size(MPI_Group group, int *size)
{
    I4_ENTER();
    *size = i4_rank_group(group)->size;
    return MPI_SUCCESS;
}

int MPI_Group_compare(MPI_Group a, MPI_Group b, int *result)
{
    I4_ENTER();
    *result = i4_rank_group_compare(i4_rank_group(a), i4_rank_group(b));
    return MPI_SUCCESS;
}

int MPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                              int translated[])
{
    I4_ENTER();
    for (size_t i = 0; i < i4_rank_count(count); i++)
        translated[i] =
            ranks[i] == MPI_PROC_NULL
                ? MPI_PROC_NULL
                : i4_rank_group_find(i4_rank_group(to), member_at(i4_rank_group(from), ranks[i]));
    return MPI_SUCCESS;
}

int MPI_Group_free(MPI_Group *group)
{
    I4_ENTER();
    if (*group != MPI_GROUP_EMPTY) {
        free(i4_rank_group(*group));
        i4_rank_handle_free(*group);
    }
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
