/* Collectives, groups, communicators and grids, on any number of ranks. */
#include "check.h"

enum { MAX_ITEMS = 4 * MAX_RANKS * MAX_RANKS };

static int out[MAX_ITEMS], in[MAX_ITEMS];

static void reset(void)
{
    for (int i = 0; i < MAX_ITEMS; i++) {
        out[i] = 1000 * rank + i;
        in[i] = -1;
    }
}

static void rooted_collectives_on(MPI_Comm comm)
{
    int me, count;
    MPI_Comm_rank(comm, &me);
    MPI_Comm_size(comm, &count);
    for (int root = 0; root < count; root++) {
        int pair[2] = {me == root ? 7 : 0, me};
        MPI_Bcast(pair, 2, MPI_INT, root, comm);
        CHECK(pair[0] == 7 && pair[1] == root);
        pair[1] = 3 * me;
        MPI_Gather(pair, 2, MPI_INT, in, 2, MPI_INT, root, comm);
        for (int i = 0; me == root && i < count; i++)
            CHECK(in[2 * i + 1] == 3 * i), in[2 * (size_t)i] = i + root;
        MPI_Scatter(in, 2, MPI_INT, pair, 2, MPI_INT, root, comm);
        CHECK(pair[0] == me + root && pair[1] == 3 * me);
        MPI_Reduce(me == root ? MPI_IN_PLACE : pair, pair, 2, MPI_INT, MPI_SUM, root, comm);
        CHECK(pair[1] == (me == root ? 3 * count * (count - 1) / 2 : 3 * me));
    }
}

static void rooted_collectives(void)
{
    MPI_Comm half;
    rooted_collectives_on(WORLD);
    rooted_collectives_on(MPI_COMM_SELF);
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    rooted_collectives_on(half);
    MPI_Comm_free(&half);
}

/* Rank i has i % 3 items, and the parts lie in reverse order with gaps. */
static void uneven_collectives(void)
{
    int counts[MAX_RANKS], places[MAX_RANKS];
    const int root = size / 2;
    for (int i = 0; i < size; i++) {
        counts[i] = i % 3;
        places[i] = 3 * (size - 1 - i);
    }
    for (int way = 0; way < 3; way++) {
        reset();
        memcpy(in + places[rank], out, way == 2 ? (size_t)counts[rank] * sizeof *in : 0);
        if (way == 0)
            MPI_Gatherv(out, counts[rank], MPI_INT, in, counts, places, MPI_INT, root, WORLD);
        else
            MPI_Allgatherv(way == 2 ? MPI_IN_PLACE : out, counts[rank], MPI_INT, in, counts, places,
                           MPI_INT, WORLD);
        for (int i = 0; (way > 0 || rank == root) && i < 3 * size; i++)
            CHECK(in[places[i / 3] + i % 3] == (i % 3 < counts[i / 3] ? i / 3 * 1000 + i % 3 : -1));
    }
    reset();
    MPI_Scatterv(out, counts, places, MPI_INT, in, counts[rank], MPI_INT, root, WORLD);
    for (int i = 0; i < 3; i++)
        CHECK(in[i] == (i < counts[rank] ? 1000 * root + places[rank] + i : -1));
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_MAX, WORLD);
    CHECK(counts[rank] == 0 || in[0] == 1000 * (size - 1) + rank / 3 * 3 + (rank % 3 == 2));
}

static void everyone_with_everyone(void)
{
    int ones[MAX_RANKS], places[MAX_RANKS], reversed[MAX_RANKS], bytes[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
    for (int i = 0; i < size; i++) {
        ones[i] = 1;
        places[i] = i;
        reversed[i] = size - 1 - i;
        bytes[i] = i * (int)sizeof(int);
        types[i] = MPI_INT;
    }
    reset();
    MPI_Allgather(out, 2, MPI_INT, in, 2, MPI_INT, WORLD);
    for (int i = 0; i < 2 * size; i++)
        CHECK(in[i] == i / 2 * 1000 + i % 2);
    MPI_Alltoallv(out, ones, places, MPI_INT, in, ones, reversed, MPI_INT, WORLD);
    for (int i = 0; i < size; i++)
        CHECK(in[reversed[i]] == 1000 * i + rank);
    MPI_Alltoallw(out, ones, bytes, types, in, ones, bytes, types, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, 1, MPI_INT, WORLD);
    for (int i = 0; i < size; i++)
        CHECK(in[i] == 1000 * i + rank && out[i] == in[i]);
}

static void predefined_operations(void)
{
    for (int count = 0; count < 3 * size; count += 1 + count / 2) {
        reset();
        MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, WORLD);
        for (int i = 0; i <= count; i++)
            CHECK(in[i] == (i < count ? 500 * size * (size - 1) + i * size : -1));
    }
    const unsigned long bit = 1UL << rank;
    unsigned long bits = 0;
    MPI_Allreduce(&bit, &bits, 1, MPI_UNSIGNED_LONG, MPI_BXOR, WORLD);
    CHECK(bits == (2UL << (size - 1)) - 1);
    int truth[2] = {rank + 2, rank > 0};
    MPI_Allreduce(MPI_IN_PLACE, truth, 2, MPI_INT, MPI_LAND, WORLD);
    CHECK(truth[0] && !truth[1]);
    struct {
        double value;
        int index;
    } own[2] = {{rank > 0, rank}, {-rank, rank}}, best[2];
    MPI_Allreduce(own, best, 2, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    CHECK(best[0].index == (size > 1) && best[1].index == 0);
    MPI_Allreduce(own, best, 2, MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
    CHECK(best[1].index == size - 1 && best[1].value == 1 - size);
}

/* Joins two ranges of ranks, which works only in the order of the ranks. A range is the first and
 * the third of three numbers. NOLINTNEXTLINE(readability-non-const-parameter) */
static void join(void *left, void *right, int *count, MPI_Datatype *type)
{
    const int *a = left;
    int *b = right;
    (void)type;
    for (int i = 0; i < 3 * *count; i += 3)
        b[i] = a[i + 2] + 1 == b[i] ? a[i] : -99;
}

static void operations_that_do_not_commute(void)
{
    MPI_Datatype range;
    MPI_Op op;
    const int own[6] = {rank, 0, rank, rank + 5, 0, rank + 5};
    int result[6] = {0, 42, 0, 0, 42, 0};
    MPI_Type_vector(2, 1, 2, MPI_INT, &range);
    MPI_Type_commit(&range);
    MPI_Op_create(join, 0, &op);
    MPI_Reduce(own, result, 2, range, op, size / 2, WORLD);
    CHECK(rank != size / 2 || (result[0] == 0 && result[2] == size - 1));
    MPI_Allreduce(own, result, 2, range, op, WORLD);
    CHECK(result[3] == 5 && result[5] == size + 4 && result[1] == 42);
    MPI_Scan(own, result, 2, range, op, WORLD);
    CHECK(result[0] == 0 && result[2] == rank);
    MPI_Exscan(own, result, 2, range, op, WORLD);
    CHECK(rank == 0 || (result[3] == 5 && result[5] == rank + 4));
    MPI_Op_free(&op);
    MPI_Type_free(&range);
}

static void groups_make_communicators(void)
{
    MPI_Group all, even, odd, joined, none;
    MPI_Comm comm;
    int number = 0;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{0, size - 1, 2}}, &even);
    MPI_Group_difference(all, even, &odd);
    MPI_Group_union(odd, even, &joined);
    MPI_Group_intersection(odd, even, &none);
    MPI_Group_compare(none, MPI_GROUP_EMPTY, &number);
    CHECK(number == MPI_IDENT);
    MPI_Group_compare(joined, all, &number);
    CHECK(number == (size > 1 ? MPI_SIMILAR : MPI_IDENT));
    MPI_Group_translate_ranks(all, 1, &rank, joined, &number);
    CHECK(number == rank / 2 + (rank % 2 ? 0 : size / 2));
    MPI_Comm_create(WORLD, odd, &comm);
    CHECK((comm == MPI_COMM_NULL) == (rank % 2 == 0));
    if (rank % 2 == 0)
        MPI_Comm_create_group(WORLD, even, 0, &comm);
    MPI_Allreduce(&rank, &number, 1, MPI_INT, MPI_MIN, comm);
    CHECK(number == rank % 2);
    MPI_Comm_free(&comm);
}

static void grids_number_their_ranks(void)
{
    int three[3] = {0, 0, 0}, sizes[2] = {0, 0}, place[2], from, to;
    MPI_Comm grid, row;
    MPI_Dims_create(72, 3, three);
    CHECK(three[0] == 6 && three[1] == 4 && three[2] == 3);
    MPI_Dims_create(size, 2, sizes);
    MPI_Cart_create(WORLD, 2, sizes, (int[]){1, 0}, 0, &grid);
    MPI_Cart_coords(grid, rank, 2, place);
    CHECK(place[0] * sizes[1] + place[1] == rank);
    MPI_Cart_rank(grid, (int[]){place[0] - 1, place[1]}, &to);
    CHECK(to == (rank + size - sizes[1]) % size);
    MPI_Cart_shift(grid, 1, 1, &from, &to);
    CHECK(from == (place[1] ? rank - 1 : MPI_PROC_NULL));
    CHECK(to == (place[1] + 1 < sizes[1] ? rank + 1 : MPI_PROC_NULL));
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    MPI_Allreduce(&rank, &to, 1, MPI_INT, MPI_MIN, row);
    CHECK(to == rank - place[1]);
    MPI_Comm_free(&row);
    MPI_Comm_free(&grid);
}

int main(void)
{
    return run_all((void (*const[])(void)){
        rooted_collectives, uneven_collectives, everyone_with_everyone, predefined_operations,
        operations_that_do_not_commute, groups_make_communicators, grids_number_their_ranks, NULL});
}
