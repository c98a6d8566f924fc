/* Cartesian topologies. Ranks are numbered in row-major order, and are never reordered. */
#include "runtime.h"

/* Finds `count` factors of `product`, largest first and none above `limit`. Each is the smallest
 * that lets the rest succeed, which makes them as equal as they can be. */
static bool factorise(int product, int count, int limit, int *factors)
{
    if (count == 0 || product == 1) {
        for (int i = 0; i < count; i++)
            factors[i] = 1;
        return product == 1;
    }
    for (long long factor = count == 1 ? product : 2; factor <= limit && factor <= product;
         factor++) {
        factors[0] = (int)factor;
        if (product % factor == 0 &&
            factorise(product / factors[0], count - 1, factors[0], factors + 1))
            return true;
    }
    return false;
}

int MPI_Dims_create(int nodes, int dimensions, int sizes[])
{
    I4_ENTER();
    int rest = nodes;
    int open = 0;
    for (size_t i = 0; i < i4_rank_count(dimensions); i++) {
        if (sizes[i] < 0 || rest < 1 || (sizes[i] > 0 && rest % sizes[i] != 0))
            i4_rank_raise(MPI_ERR_DIMS,
                          "%d nodes cannot have %d in dimension %zu; set it to 0 to leave it open",
                          nodes, sizes[i], i);
        open += sizes[i] == 0;
        rest /= sizes[i] ? sizes[i] : 1;
    }
    if (open == 0 && rest != 1)
        i4_rank_raise(MPI_ERR_DIMS, "the given sizes do not multiply to %d", nodes);
    int *factors = i4_rank_allocate((size_t)open, sizeof *factors);
    factorise(rest, open, rest, factors);
    for (int i = 0, used = 0; i < dimensions; i++)
        if (sizes[i] == 0)
            sizes[i] = factors[used++];
    free(factors);
    return MPI_SUCCESS;
}

static struct i4_rank_comm *grid_of(MPI_Comm handle)
{
    struct i4_rank_comm *comm = i4_rank_comm(handle);
    if (!comm->axes)
        i4_rank_raise(MPI_ERR_TOPOLOGY, "the communicator does not come from MPI_Cart_create");
    return comm;
}

/* The difference in rank between neighbours along a dimension. */
static int stride_of(const struct i4_rank_comm *grid, int dimension)
{
    int stride = 1;
    for (int i = dimension + 1; i < grid->dimensions; i++)
        stride *= grid->axes[i].size;
    return stride;
}

static int coordinate_of(const struct i4_rank_comm *grid, int rank, int dimension)
{
    return rank / stride_of(grid, dimension) % grid->axes[dimension].size;
}

/* -1 beyond the edge of an axis that is not periodic. */
static int wrap(struct i4_rank_axis axis, long long coordinate)
{
    if (axis.is_periodic)
        return (int)((coordinate % axis.size + axis.size) % axis.size);
    return coordinate < 0 || coordinate >= axis.size ? -1 : (int)coordinate;
}

int MPI_Cart_create(MPI_Comm comm, int dimensions, const int sizes[], const int periods[],
                    int reorder, MPI_Comm *created)
{
    (void)reorder;
    I4_ENTER();
    struct i4_rank_comm *old = i4_rank_comm(comm);
    long long nodes = 1;
    for (size_t i = 0; i < i4_rank_count(dimensions); i++) {
        if (sizes[i] < 1)
            i4_rank_raise(MPI_ERR_DIMS, "dimension %zu has the size %d", i, sizes[i]);
        nodes *= sizes[i];
        if (nodes > old->size)
            i4_rank_raise(MPI_ERR_DIMS, "the grid needs more ranks than the communicator's %d",
                          old->size);
    }
    *created = i4_rank_split(old, old->rank < nodes ? 0 : MPI_UNDEFINED, 0);
    if (*created == MPI_COMM_NULL)
        return MPI_SUCCESS;
    struct i4_rank_comm *grid = i4_rank_comm(*created);
    grid->axes = i4_rank_allocate((size_t)dimensions, sizeof *grid->axes);
    grid->dimensions = dimensions;
    for (int i = 0; i < dimensions; i++)
        grid->axes[i] = (struct i4_rank_axis){sizes[i], periods[i] != 0};
    return MPI_SUCCESS;
}

int MPI_Cart_sub(MPI_Comm comm, const int keep[], MPI_Comm *created)
{
    I4_ENTER();
    struct i4_rank_comm *grid = grid_of(comm);
    int colour = 0;
    for (int i = 0; i < grid->dimensions; i++)
        if (!keep[i])
            colour += coordinate_of(grid, grid->rank, i) * stride_of(grid, i);
    *created = i4_rank_split(grid, colour, 0);
    struct i4_rank_comm *part = i4_rank_comm(*created);
    part->axes = i4_rank_allocate((size_t)grid->dimensions, sizeof *part->axes);
    for (int i = 0; i < grid->dimensions; i++)
        if (keep[i])
            part->axes[part->dimensions++] = grid->axes[i];
    return MPI_SUCCESS;
}

int MPI_Cart_get(MPI_Comm comm, int capacity, int sizes[], int periods[], int coordinates[])
{
    I4_ENTER();
    const struct i4_rank_comm *grid = grid_of(comm);
    for (int i = 0; i < grid->dimensions && i < capacity; i++) {
        sizes[i] = grid->axes[i].size;
        periods[i] = grid->axes[i].is_periodic;
        coordinates[i] = coordinate_of(grid, grid->rank, i);
    }
    return MPI_SUCCESS;
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int capacity, int coordinates[])
{
    I4_ENTER();
    const struct i4_rank_comm *grid = grid_of(comm);
    if (rank < 0 || rank >= grid->size)
        i4_rank_raise(MPI_ERR_RANK, "invalid rank: %d is not in a grid of %d", rank, grid->size);
    for (int i = 0; i < grid->dimensions && i < capacity; i++)
        coordinates[i] = coordinate_of(grid, rank, i);
    return MPI_SUCCESS;
}

int MPI_Cart_rank(MPI_Comm comm, const int coordinates[], int *rank)
{
    I4_ENTER();
    const struct i4_rank_comm *grid = grid_of(comm);
    *rank = 0;
    for (int i = 0; i < grid->dimensions; i++) {
        const int coordinate = wrap(grid->axes[i], coordinates[i]);
        if (coordinate < 0)
            i4_rank_raise(MPI_ERR_ARG,
                          "coordinate %d is outside dimension %d, which is not periodic",
                          coordinates[i], i);
        *rank = *rank * grid->axes[i].size + coordinate;
    }
    return MPI_SUCCESS;
}

static int neighbour(const struct i4_rank_comm *grid, int dimension, long long distance)
{
    const int here = coordinate_of(grid, grid->rank, dimension);
    const int there = wrap(grid->axes[dimension], here + distance);
    return there < 0 ? MPI_PROC_NULL : grid->rank + (there - here) * stride_of(grid, dimension);
}

int MPI_Cart_shift(MPI_Comm comm, int dimension, int distance, int *from, int *to)
{
    I4_ENTER();
    const struct i4_rank_comm *grid = grid_of(comm);
    if (dimension < 0 || dimension >= grid->dimensions)
        i4_rank_raise(MPI_ERR_DIMS, "a grid of %d dimensions has no dimension %d", grid->dimensions,
                      dimension);
    *from = neighbour(grid, dimension, -(long long)distance);
    *to = neighbour(grid, dimension, distance);
    return MPI_SUCCESS;
}

int MPI_Cartdim_get(MPI_Comm comm, int *dimensions)
{
    I4_ENTER();
    *dimensions = grid_of(comm)->dimensions;
    return MPI_SUCCESS;
}

int MPI_Topo_test(MPI_Comm comm, int *topology)
{
    I4_ENTER();
    *topology = i4_rank_comm(comm)->axes ? MPI_CART : MPI_UNDEFINED;
    return MPI_SUCCESS;
}
