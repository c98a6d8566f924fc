/* Moving data between the program's memory and the packed form in which it travels. */
#include "runtime.h"

struct i4_rank_data i4_rank_data(const void *address, int count, MPI_Datatype type)
{
    const struct i4_rank_data data = {(char *)address, i4_rank_count(count), i4_rank_type(type)};
    if (!data.type->is_committed)
        i4_rank_raise(MPI_ERR_TYPE, "the datatype has not been given to MPI_Type_commit");
    if (address == MPI_IN_PLACE)
        i4_rank_raise(MPI_ERR_BUFFER, "MPI_IN_PLACE is not allowed for this buffer on this rank");
    if (data.type->size > 0 && data.count > I4_MPI_MAX_BYTES / data.type->size)
        i4_rank_raise(MPI_ERR_COUNT, "%d elements of %zu bytes pass the limit of 1 GiB a message",
                      count, data.type->size);
    if (!address && i4_rank_data_size(data) > 0 && data.type->data_lower == 0)
        i4_rank_raise(MPI_ERR_BUFFER, "a buffer is NULL, but its count is %d", count);
    return data;
}

struct i4_rank_data i4_rank_bytes(void *address, size_t count)
{
    return (struct i4_rank_data){address, count, i4_rank_type(MPI_BYTE)};
}

static void move(char *memory, char *packed, size_t bytes, bool packs)
{
    memcpy(packs ? packed : memory, packs ? memory : packed, bytes);
}

static void walk(struct i4_rank_data data, char *packed, size_t bytes, bool packs)
{
    const struct i4_rank_type *type = data.type;
    if (bytes > 0 && i4_rank_is_dense(type)) {
        move(data.address, packed, bytes, packs);
        return;
    }
    for (MPI_Aint element = 0; bytes > 0; element += i4_rank_extent(type)) {
        for (size_t i = 0; i < type->run_count && bytes > 0; i++) {
            const size_t part = type->runs[i].bytes < bytes ? type->runs[i].bytes : bytes;
            move(data.address + element + type->runs[i].offset, packed, part, packs);
            packed += part;
            bytes -= part;
        }
    }
}

void i4_rank_pack(struct i4_rank_data data, char *packed)
{
    walk(data, packed, i4_rank_data_size(data), true);
}

char *i4_rank_pack_new(struct i4_rank_data data)
{
    char *packed = i4_rank_resize(NULL, data.count, data.type->size);
    i4_rank_pack(data, packed);
    return packed;
}

void i4_rank_unpack(struct i4_rank_data data, const char *packed, size_t bytes)
{
    walk(data, (char *)packed, bytes, false);
}

/* Moves the position past the data, and gives where it was. */
static int claim(struct i4_rank_data data, int size, int *position)
{
    const int start = *position;
    const size_t bytes = i4_rank_data_size(data);
    if (start < 0 || start > size || bytes > (size_t)(size - start))
        i4_rank_raise(MPI_ERR_TRUNCATE,
                      "%zu bytes from position %d on do not fit in a buffer of %d", bytes, start,
                      size);
    *position += (int)bytes;
    return start;
}

int MPI_Pack(const void *in, int count, MPI_Datatype type, void *out, int size, int *position,
             MPI_Comm comm)
{
    I4_ENTER();
    i4_rank_comm(comm);
    const struct i4_rank_data data = i4_rank_data(in, count, type);
    i4_rank_pack(data, (char *)out + claim(data, size, position));
    return MPI_SUCCESS;
}

int MPI_Unpack(const void *in, int size, int *position, void *out, int count, MPI_Datatype type,
               MPI_Comm comm)
{
    I4_ENTER();
    i4_rank_comm(comm);
    const struct i4_rank_data data = i4_rank_data(out, count, type);
    i4_rank_unpack(data, (const char *)in + claim(data, size, position), i4_rank_data_size(data));
    return MPI_SUCCESS;
}

int MPI_Pack_size(int count, MPI_Datatype type, MPI_Comm comm, int *size)
{
    I4_ENTER();
    i4_rank_comm(comm);
    if (__builtin_mul_overflow(i4_rank_count(count), i4_rank_type(type)->size, size))
        *size = MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype type, int *count)
{
    I4_ENTER();
    i4_rank_need(status, "the status");
    const size_t size = i4_rank_type(type)->size;
    if (size == 0)
        *count = 0;
    else
        *count = status->illiac_bytes % size ? MPI_UNDEFINED : (int)(status->illiac_bytes / size);
    return MPI_SUCCESS;
}

int MPI_Get_elements(const MPI_Status *status, MPI_Datatype type, int *count)
{
    I4_ENTER();
    i4_rank_need(status, "the status");
    const struct i4_rank_type *layout = i4_rank_type(type);
    const size_t whole = layout->size ? status->illiac_bytes / layout->size : 0;
    size_t rest = status->illiac_bytes - whole * layout->size;
    size_t elements = 0;
    for (size_t i = 0; i < layout->run_count; i++) {
        const struct i4_rank_run run = layout->runs[i];
        const size_t part = run.bytes < rest ? run.bytes : rest;
        elements += (whole * run.bytes + part) / i4_rank_type(run.basic)->size;
        rest -= part;
    }
    *count = (int)elements;
    return MPI_SUCCESS;
}
