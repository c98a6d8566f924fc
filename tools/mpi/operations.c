/* Reduction operations. The macros make one function for each predefined type, which applies any
 * operation that the standard allows on that type and gives false for the others. */
#include "runtime.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define CASE(op, type, result)                                                                     \
    case op:                                                                                       \
        for (size_t i = 0; i < count; i++)                                                         \
            b[i] = (type)(result);                                                                 \
        return true;

#define ORDERED(type)                                                                              \
    CASE(MPI_MAX, type, a[i] > b[i] ? a[i] : b[i])                                                 \
    CASE(MPI_MIN, type, a[i] < b[i] ? a[i] : b[i])
#define COMPLEX(type) CASE(MPI_SUM, type, a[i] + b[i]) CASE(MPI_PROD, type, a[i] * b[i])
#define REAL(type) ORDERED(type) COMPLEX(type)
#define LOGICAL(type)                                                                              \
    CASE(MPI_LAND, type, a[i] && b[i])                                                             \
    CASE(MPI_LOR, type, a[i] || b[i])                                                              \
    CASE(MPI_LXOR, type, !a[i] != !b[i])
#define BITS(type)                                                                                 \
    CASE(MPI_BAND, type, a[i] & b[i])                                                              \
    CASE(MPI_BOR, type, a[i] | b[i])                                                               \
    CASE(MPI_BXOR, type, a[i] ^ b[i])
#define INTEGER(type) REAL(type) LOGICAL(type) BITS(type)
#define NONE(type)

#define BASIC(name, type, class)                                                                   \
    static bool apply_##name(MPI_Op op, const void *left, void *right, size_t count)               \
    {                                                                                              \
        const type *a = left;                                                                      \
        type *b = right;                                                                           \
        (void)a, (void)b, (void)count;                                                             \
        switch (op) {                                                                              \
            class(type) default : return false;                                                    \
        }                                                                                          \
    }

/* Of equal values, the one with the lower index wins. */
#define PAIR(name, type, basic)                                                                    \
    static bool apply_##name(MPI_Op op, const void *left, void *right, size_t count)               \
    {                                                                                              \
        struct pair {                                                                              \
            type value;                                                                            \
            int index;                                                                             \
        } *b = right;                                                                              \
        const struct pair *a = left;                                                               \
        for (size_t i = 0; i < count; i++) {                                                       \
            if (a[i].value == b[i].value ? a[i].index < b[i].index                                 \
                                         : (a[i].value > b[i].value) == (op == MPI_MAXLOC)) {      \
                b[i].value = a[i].value;                                                           \
                b[i].index = a[i].index;                                                           \
            }                                                                                      \
        }                                                                                          \
        return op == MPI_MAXLOC || op == MPI_MINLOC;                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#include "types.def"
#undef BASIC
#undef PAIR

static bool apply_predefined(MPI_Op op, MPI_Datatype type, const void *left, void *right,
                             size_t count)
{
    switch (type) {
#define BASIC(name, type, class)                                                                   \
    case MPI_##name:                                                                               \
        return apply_##name(op, left, right, count);
#define PAIR BASIC
#include "types.def"
    default:
        return false;
    }
}

void i4_rank_operations_open(void)
{
    static struct i4_rank_operation predefined[] = {
        {.name = "MPI_MAX"},     {.name = "MPI_MIN"},    {.name = "MPI_SUM"},
        {.name = "MPI_PROD"},    {.name = "MPI_LAND"},   {.name = "MPI_LOR"},
        {.name = "MPI_LXOR"},    {.name = "MPI_BAND"},   {.name = "MPI_BOR"},
        {.name = "MPI_BXOR"},    {.name = "MPI_MAXLOC"}, {.name = "MPI_MINLOC"},
        {.name = "MPI_REPLACE"}, {.name = "MPI_NO_OP"},
    };
    for (size_t i = 0; i < sizeof predefined / sizeof *predefined; i++) {
        predefined[i].commutes = true;
        predefined[i].handle = i4_rank_handle_new(MPI_OP_NULL, &predefined[i]);
    }
}

const struct i4_rank_operation *i4_rank_operation(MPI_Op handle, const struct i4_rank_type *type)
{
    const struct i4_rank_operation *operation = i4_rank_handle_object(MPI_OP_NULL, handle);
    if (!operation->function && !apply_predefined(handle, type->handle, NULL, NULL, 0))
        i4_rank_raise(MPI_ERR_OP, "%s is not defined for %s", operation->name,
                      type->handle <= MPI_UB ? type->name : "derived datatypes: use MPI_Op_create");
    return operation;
}

/* On elements as they lie in a program's memory. */
static void apply(const struct i4_rank_operation *operation, MPI_Datatype type, void *left,
                  void *right, size_t count)
{
    if (!operation->function) {
        apply_predefined(operation->handle, type, left, right, count);
        return;
    }
    /* The function may make MPI calls of its own. */
    const struct i4_rank_site site = i4_rank.site;
    const struct i4_rank_escape escape = i4_rank_escape;
    int length = (int)count;
    operation->function(left, right, &length, &type);
    i4_rank.may_have_printed = true;
    i4_rank.site = site;
    i4_rank_escape = escape;
}

/* Unpacks elements into new memory, which is to be freed through *memory. */
static struct i4_rank_data spread(struct i4_rank_type *type, const char *packed, size_t count,
                                  char **memory)
{
    const MPI_Aint last = (MPI_Aint)(count - 1) * i4_rank_extent(type);
    const MPI_Aint alignment = _Alignof(max_align_t);
    const MPI_Aint lowest = (last < 0 ? last : 0) + type->data_lower;
    const MPI_Aint start = (lowest / alignment - 1) * alignment;
    const MPI_Aint end = (last > 0 ? last : 0) + type->data_upper + alignment;
    *memory = i4_rank_allocate((size_t)(end - start), 1);
    const struct i4_rank_data data = {*memory - start, count, type};
    i4_rank_unpack(data, packed, i4_rank_data_size(data));
    return data;
}

void i4_rank_combine(const struct i4_rank_operation *operation, struct i4_rank_type *type,
                     char *left, char *right, size_t count)
{
    if (count == 0)
        return;
    if (i4_rank_is_dense(type)) {
        apply(operation, type->handle, left, right, count);
        return;
    }
    char *memory[2];
    const struct i4_rank_data a = spread(type, left, count, &memory[0]);
    const struct i4_rank_data b = spread(type, right, count, &memory[1]);
    apply(operation, type->handle, a.address, b.address, count);
    i4_rank_pack(b, right);
    free(memory[0]);
    free(memory[1]);
}

int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    I4_ENTER();
    const struct i4_rank_data left = i4_rank_data(in, count, type);
    const struct i4_rank_data right = i4_rank_data(inout, count, type);
    apply(i4_rank_operation(op, left.type), type, left.address, right.address, left.count);
    return MPI_SUCCESS;
}

int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op)
{
    I4_ENTER();
    if (!function)
        i4_rank_raise(MPI_ERR_ARG, "the function is NULL");
    struct i4_rank_operation *operation = i4_rank_allocate(1, sizeof *operation);
    *op = i4_rank_handle_new(MPI_OP_NULL, operation);
    *operation = (struct i4_rank_operation){"a user's MPI_Op", function, *op, commutes != 0};
    return MPI_SUCCESS;
}

int MPI_Op_commutative(MPI_Op op, int *commutes)
{
    I4_ENTER();
    const struct i4_rank_operation *operation = i4_rank_handle_object(MPI_OP_NULL, op);
    *commutes = operation->commutes;
    return MPI_SUCCESS;
}

int MPI_Op_free(MPI_Op *op)
{
    I4_ENTER();
    struct i4_rank_operation *operation = i4_rank_handle_object(MPI_OP_NULL, *op);
    if (!operation->function)
        i4_rank_raise(MPI_ERR_OP, "%s is predefined, and cannot be freed", operation->name);
    free(operation);
    i4_rank_handle_free(*op);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}
