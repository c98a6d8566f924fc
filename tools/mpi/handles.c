/* Memory, and the tables that turn handles into objects. Handles are given out from 1 upward, so
 * the predefined ones of mpi.h come from creating those objects first, in order. */
#include "runtime.h"

struct slot {
    void *object;
    uint32_t next_free;
};

struct table {
    const char *noun;
    const char *null_name;
    struct slot *slots;
    int error;
    uint32_t last; /* the highest index in use so far */
    uint32_t capacity;
    uint32_t first_free;
};

static struct table tables[] = {
    {.noun = "communicator", .null_name = "MPI_COMM_NULL", .error = MPI_ERR_COMM},
    {.noun = "group", .null_name = "MPI_GROUP_NULL", .error = MPI_ERR_GROUP},
    {.noun = "datatype", .null_name = "MPI_DATATYPE_NULL", .error = MPI_ERR_TYPE},
    {.noun = "operation", .null_name = "MPI_OP_NULL", .error = MPI_ERR_OP},
    {.noun = "request", .null_name = "MPI_REQUEST_NULL", .error = MPI_ERR_REQUEST},
};

void *i4_rank_resize(void *memory, size_t count, size_t size)
{
    size_t bytes = 0;
    void *resized =
        __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(memory, bytes ? bytes : 1);
    if (!resized)
        i4_rank_fault("out of memory");
    return resized;
}

void *i4_rank_allocate(size_t count, size_t size)
{
    void *memory = i4_rank_resize(NULL, count, size);
    return memset(memory, 0, count * size);
}

/* NULL if the number is no kind of handle. */
static struct table *table_of(int handle)
{
    const uint32_t kind = ((uint32_t)handle - MPI_COMM_NULL) >> 24;
    return kind < sizeof tables / sizeof *tables ? &tables[kind] : NULL;
}

int i4_rank_handle_new(int kind, void *object)
{
    struct table *table = table_of(kind);
    uint32_t index = table->first_free;
    if (index) {
        table->first_free = table->slots[index].next_free;
    } else {
        index = ++table->last;
        if (index == I4_MPI_MAX_REQUESTS)
            i4_rank_fault("more than %u %ss are in use: is each one completed or freed?", index - 1,
                          table->noun);
        if (index >= table->capacity) {
            table->capacity = 2 * index + 16;
            table->slots = i4_rank_resize(table->slots, table->capacity, sizeof *table->slots);
        }
    }
    table->slots[index].object = object;
    return kind + (int)index;
}

void *i4_rank_handle_object(int kind, int handle)
{
    const struct table *table = table_of(kind);
    const struct table *given = table_of(handle);
    const uint32_t index = i4_rank_handle_index(handle);
    if (handle == kind)
        i4_rank_raise(table->error, "the %s is %s", table->noun, table->null_name);
    if (given && given != table)
        i4_rank_raise(table->error, "the %s argument was given the handle of a%s %s", table->noun,
                      given->error == MPI_ERR_OP ? "n" : "", given->noun);
    if (!given || index > table->last)
        i4_rank_raise(table->error, "the %s is not valid: was it ever set?", table->noun);
    if (!table->slots[index].object)
        i4_rank_raise(table->error, "the %s has been freed", table->noun);
    return table->slots[index].object;
}

void i4_rank_handle_free(int handle)
{
    struct table *table = table_of(handle);
    const uint32_t index = i4_rank_handle_index(handle);
    table->slots[index] = (struct slot){NULL, table->first_free};
    table->first_free = index;
}

void *i4_rank_handle_find(int handle)
{
    return table_of(handle)->slots[i4_rank_handle_index(handle)].object;
}
