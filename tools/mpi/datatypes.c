/* Datatypes. Every constructor copies the runs of the old types into a new, flat list, and joins
 * runs that touch. MPI_Type_vector(3, 2, 4, MPI_INT) becomes three runs of 8 bytes, at offsets 0,
 * 16 and 32, with bounds 0 and 40. Packing is then one loop over the runs. */
#include <limits.h>
#include <stdio.h>

#include "runtime.h"

enum { MAX_RUNS = 1 << 24 };

struct i4_rank_type *i4_rank_type(MPI_Datatype handle)
{
    return i4_rank_handle_object(MPI_DATATYPE_NULL, handle);
}

void i4_rank_type_release(struct i4_rank_type *type)
{
    if (--type->references > 0)
        return;
    free(type->runs);
    free(type);
}

static struct i4_rank_type *begin(void)
{
    struct i4_rank_type *type = i4_rank_allocate(1, sizeof *type);
    type->alignment = 1;
    type->references = 1;
    type->basic = MPI_DATATYPE_NULL;
    type->handle = i4_rank_handle_new(MPI_DATATYPE_NULL, type);
    return type;
}

static void add_run(struct i4_rank_type *type, struct i4_rank_run run)
{
    const MPI_Aint end = run.offset + (MPI_Aint)run.bytes;
    const bool is_first = type->run_count == 0;
    type->basic = is_first || type->basic == run.basic ? run.basic : MPI_DATATYPE_NULL;
    if (is_first || run.offset < type->data_lower)
        type->data_lower = run.offset;
    if (is_first || end > type->data_upper)
        type->data_upper = end;
    type->size += run.bytes;
    struct i4_rank_run *last = is_first ? NULL : &type->runs[type->run_count - 1];
    if (!is_first && last->basic == run.basic &&
        last->offset + (MPI_Aint)last->bytes == run.offset) {
        last->bytes += run.bytes;
        return;
    }
    if (type->run_count == MAX_RUNS)
        i4_rank_raise(MPI_ERR_TYPE, "a datatype may have at most %d separate blocks", MAX_RUNS);
    if (type->run_count == type->run_capacity) {
        type->run_capacity = 2 * type->run_capacity + 1;
        type->runs = i4_rank_resize(type->runs, type->run_capacity, sizeof run);
    }
    type->runs[type->run_count++] = run;
}

/* A bound that was fixed overrides any that merely follows from data. */
static void widen(struct i4_rank_type *type, const struct i4_rank_type *old, MPI_Aint offset)
{
    const MPI_Aint lower = offset + old->lower;
    const MPI_Aint upper = offset + old->upper;
    if (!type->has_bounds || old->is_lower_fixed > type->is_lower_fixed ||
        (old->is_lower_fixed == type->is_lower_fixed && lower < type->lower))
        type->lower = lower;
    if (!type->has_bounds || old->is_upper_fixed > type->is_upper_fixed ||
        (old->is_upper_fixed == type->is_upper_fixed && upper > type->upper))
        type->upper = upper;
    type->is_lower_fixed |= old->is_lower_fixed;
    type->is_upper_fixed |= old->is_upper_fixed;
    type->has_bounds = true;
}

/* Adds `length` consecutive elements of `old`, at an offset in bytes. */
static void add_block(struct i4_rank_type *type, const struct i4_rank_type *old, int length,
                      MPI_Aint offset)
{
    if (i4_rank_count(length) == 0 || !old->has_bounds)
        return;
    const MPI_Aint extent = i4_rank_extent(old);
    widen(type, old, offset);
    widen(type, old, offset + (length - 1) * extent);
    if (old->alignment > type->alignment)
        type->alignment = old->alignment;
    if (i4_rank_is_dense(old)) {
        add_run(type, (struct i4_rank_run){offset, old->size * (size_t)length, old->basic});
        return;
    }
    for (int i = 0; i < length; i++) {
        for (size_t r = 0; r < old->run_count; r++) {
            struct i4_rank_run run = old->runs[r];
            run.offset += offset + i * extent;
            add_run(type, run);
        }
    }
}

/* Pads the extent as a C compiler pads a struct. */
static void pad(struct i4_rank_type *type)
{
    const MPI_Aint excess = i4_rank_extent(type) % (MPI_Aint)type->alignment;
    if (!type->is_upper_fixed && excess > 0)
        type->upper += (MPI_Aint)type->alignment - excess;
}

static void fix_bounds(struct i4_rank_type *type, MPI_Aint lower, MPI_Aint extent)
{
    type->lower = lower;
    type->upper = lower + extent;
    type->has_bounds = type->is_lower_fixed = type->is_upper_fixed = true;
}

/* ---- Predefined types ---- */

static struct i4_rank_type *predefine(const char *name)
{
    struct i4_rank_type *type = begin();
    snprintf(type->name, sizeof type->name, "%s", name);
    type->is_committed = type->has_bounds = true;
    return type;
}

static void define_basic(const char *name, size_t size, size_t alignment)
{
    struct i4_rank_type *type = predefine(name);
    add_run(type, (struct i4_rank_run){0, size, type->handle});
    type->upper = (MPI_Aint)size;
    type->alignment = alignment;
}

static void define_pair(const char *name, MPI_Datatype value)
{
    struct i4_rank_type *type = predefine(name);
    add_block(type, i4_rank_type(value), 1, 0);
    const size_t offset = type->size > sizeof(int) ? type->size : sizeof(int);
    add_block(type, i4_rank_type(MPI_INT), 1, (MPI_Aint)offset);
    pad(type);
}

void i4_rank_types_open(void)
{
#define BASIC(name, c_type, class) define_basic("MPI_" #name, sizeof(c_type), _Alignof(c_type));
#define PAIR(name, c_type, value) define_pair("MPI_" #name, MPI_##value);
#include "types.def"
    predefine("MPI_LB")->is_lower_fixed = true;
    predefine("MPI_UB")->is_upper_fixed = true;
}

/* ---- Constructors ---- */

/* Blocks of one old type. Each list, where it is given, replaces the single value before it. */
struct layout {
    int count;
    int length;
    const int *lengths;
    MPI_Aint stride; /* in bytes */
    const int *displacements;
    const MPI_Aint *byte_displacements;
};

static struct i4_rank_type *build(struct layout layout, const struct i4_rank_type *old)
{
    const size_t count = i4_rank_count(layout.count);
    struct i4_rank_type *type = begin();
    for (size_t i = 0; i < count; i++) {
        MPI_Aint offset = (MPI_Aint)i * layout.stride;
        if (layout.displacements)
            offset = layout.displacements[i] * i4_rank_extent(old);
        if (layout.byte_displacements)
            offset = layout.byte_displacements[i];
        add_block(type, old, layout.lengths ? layout.lengths[i] : layout.length, offset);
    }
    return type;
}

static int create(struct layout layout, MPI_Datatype old, MPI_Datatype *type)
{
    i4_rank_need(type, "the new datatype");
    *type = build(layout, i4_rank_type(old))->handle;
    return MPI_SUCCESS;
}

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *type)
{
    I4_ENTER();
    return create((struct layout){.count = 1, .length = count}, old, type);
}

int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *type)
{
    I4_ENTER();
    const MPI_Aint bytes = stride * i4_rank_extent(i4_rank_type(old));
    return create((struct layout){.count = count, .length = length, .stride = bytes}, old, type);
}

int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                            MPI_Datatype *type)
{
    I4_ENTER();
    return create((struct layout){.count = count, .length = length, .stride = stride}, old, type);
}

int MPI_Type_indexed(int count, const int lengths[], const int displacements[], MPI_Datatype old,
                     MPI_Datatype *type)
{
    I4_ENTER();
    return create((struct layout){count, .lengths = lengths, .displacements = displacements}, old,
                  type);
}

int MPI_Type_create_hindexed(int count, const int lengths[], const MPI_Aint displacements[],
                             MPI_Datatype old, MPI_Datatype *type)
{
    I4_ENTER();
    return create((struct layout){count, .lengths = lengths, .byte_displacements = displacements},
                  old, type);
}

int MPI_Type_create_indexed_block(int count, int length, const int displacements[],
                                  MPI_Datatype old, MPI_Datatype *type)
{
    I4_ENTER();
    return create((struct layout){count, length, .displacements = displacements}, old, type);
}

int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint displacements[],
                                   MPI_Datatype old, MPI_Datatype *type)
{
    I4_ENTER();
    return create((struct layout){count, length, .byte_displacements = displacements}, old, type);
}

int MPI_Type_create_struct(int count, const int lengths[], const MPI_Aint displacements[],
                           const MPI_Datatype types[], MPI_Datatype *type)
{
    I4_ENTER();
    i4_rank_need(type, "the new datatype");
    struct i4_rank_type *created = begin();
    for (size_t i = 0; i < i4_rank_count(count); i++)
        add_block(created, i4_rank_type(types[i]), lengths[i], displacements[i]);
    pad(created);
    *type = created->handle;
    return MPI_SUCCESS;
}

static void discard(struct i4_rank_type *type)
{
    i4_rank_handle_free(type->handle);
    i4_rank_type_release(type);
}

/* Builds outward from the dimension that varies fastest; each step is a slice of a whole row. */
int MPI_Type_create_subarray(int dimensions, const int sizes[], const int subsizes[],
                             const int starts[], int order, MPI_Datatype old, MPI_Datatype *type)
{
    I4_ENTER();
    if (dimensions < 1 || (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN))
        i4_rank_raise(MPI_ERR_ARG, "the number of dimensions or the order is not valid");
    struct i4_rank_type *inner = i4_rank_type(old);
    for (int i = 0; i < dimensions; i++) {
        const int d = order == MPI_ORDER_C ? dimensions - 1 - i : i;
        if (starts[d] < 0 || subsizes[d] < 0 || (long long)starts[d] + subsizes[d] > sizes[d])
            i4_rank_raise(MPI_ERR_ARG,
                          "in dimension %d, %d elements from %d on do not lie within %d", d,
                          subsizes[d], starts[d], sizes[d]);
        struct i4_rank_type *outer =
            build((struct layout){1, subsizes[d], .displacements = &starts[d]}, inner);
        fix_bounds(outer, 0, sizes[d] * i4_rank_extent(inner));
        if (i > 0)
            discard(inner);
        inner = outer;
    }
    *type = inner->handle;
    return MPI_SUCCESS;
}

int MPI_Type_create_resized(MPI_Datatype old, MPI_Aint lower, MPI_Aint extent, MPI_Datatype *type)
{
    I4_ENTER();
    create((struct layout){.count = 1, .length = 1}, old, type);
    fix_bounds(i4_rank_type(*type), lower, extent);
    return MPI_SUCCESS;
}

int MPI_Type_dup(MPI_Datatype old, MPI_Datatype *type)
{
    I4_ENTER();
    create((struct layout){.count = 1, .length = 1}, old, type);
    i4_rank_type(*type)->is_committed = i4_rank_type(old)->is_committed;
    return MPI_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the standard fixes the type. */
int MPI_Type_commit(MPI_Datatype *type)
{
    I4_ENTER();
    i4_rank_type(*type)->is_committed = true;
    return MPI_SUCCESS;
}

int MPI_Type_free(MPI_Datatype *type)
{
    I4_ENTER();
    struct i4_rank_type *freed = i4_rank_type(*type);
    if (*type <= MPI_UB)
        i4_rank_raise(MPI_ERR_TYPE, "%s is predefined, and cannot be freed", freed->name);
    discard(freed);
    *type = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

/* ---- Questions ---- */

int MPI_Type_size(MPI_Datatype type, int *size)
{
    I4_ENTER();
    const size_t bytes = i4_rank_type(type)->size;
    *size = bytes > INT_MAX ? MPI_UNDEFINED : (int)bytes;
    return MPI_SUCCESS;
}

int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint *lower, MPI_Aint *extent)
{
    I4_ENTER();
    *lower = i4_rank_type(type)->lower;
    *extent = i4_rank_extent(i4_rank_type(type));
    return MPI_SUCCESS;
}

int MPI_Type_get_true_extent(MPI_Datatype type, MPI_Aint *lower, MPI_Aint *extent)
{
    I4_ENTER();
    *lower = i4_rank_type(type)->data_lower;
    *extent = i4_rank_type(type)->data_upper - *lower;
    return MPI_SUCCESS;
}

int MPI_Type_extent(MPI_Datatype type, MPI_Aint *extent)
{
    I4_ENTER();
    *extent = i4_rank_extent(i4_rank_type(type));
    return MPI_SUCCESS;
}

int MPI_Type_lb(MPI_Datatype type, MPI_Aint *lower)
{
    I4_ENTER();
    *lower = i4_rank_type(type)->lower;
    return MPI_SUCCESS;
}

int MPI_Type_ub(MPI_Datatype type, MPI_Aint *upper)
{
    I4_ENTER();
    *upper = i4_rank_type(type)->upper;
    return MPI_SUCCESS;
}

int MPI_Type_get_name(MPI_Datatype type, char *name, int *length)
{
    I4_ENTER();
    *length = sprintf(name, "%s", i4_rank_type(type)->name);
    return MPI_SUCCESS;
}

int MPI_Type_set_name(MPI_Datatype type, const char *name)
{
    I4_ENTER();
    snprintf(i4_rank_type(type)->name, MPI_MAX_OBJECT_NAME, "%s", name);
    return MPI_SUCCESS;
}

int MPI_Get_address(const void *location, MPI_Aint *address)
{
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}
