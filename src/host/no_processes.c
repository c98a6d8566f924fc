/* For hosts that cannot start other programs. */
#include <errno.h>

#include "host/processes.h"

bool i4_host_has_processes(void)
{
    return false;
}

struct i4_processes *i4_processes_new(size_t count)
{
    (void)count;
    errno = ENOSYS;
    return NULL;
}

void i4_processes_free(struct i4_processes *processes)
{
    (void)processes;
}

bool i4_process_start(struct i4_processes *processes, size_t index, const struct i4_launch *launch)
{
    (void)processes, (void)index, (void)launch;
    return false;
}

ptrdiff_t i4_process_read(struct i4_processes *processes, size_t index, void *bytes, size_t room)
{
    (void)processes, (void)index, (void)bytes, (void)room;
    return I4_PROCESS_ENDED;
}

ptrdiff_t i4_process_write(struct i4_processes *processes, size_t index, const void *bytes,
                           size_t size)
{
    (void)processes, (void)index, (void)bytes, (void)size;
    return I4_PROCESS_ENDED;
}

struct i4_process_end i4_process_reap(struct i4_processes *processes, size_t index)
{
    (void)processes, (void)index;
    return (struct i4_process_end){0};
}

uint64_t i4_processes_written(const struct i4_processes *processes, enum i4_process_stream stream)
{
    (void)processes, (void)stream;
    return 0;
}

bool i4_processes_peek(const struct i4_processes *processes, enum i4_process_stream stream,
                       uint64_t offset, void *bytes, size_t size)
{
    (void)processes, (void)stream, (void)offset, (void)bytes, (void)size;
    return false;
}

void i4_processes_clear(struct i4_processes *processes, enum i4_process_stream stream)
{
    (void)processes, (void)stream;
}

bool i4_host_input_is_terminal(void)
{
    return false;
}

const char *i4_host_variable(const char *name)
{
    (void)name;
    return NULL;
}

char *i4_host_library_path(void)
{
    return NULL;
}

char *i4_host_scratch_new(void)
{
    errno = ENOSYS;
    return NULL;
}

void i4_host_scratch_remove(const char *path)
{
    (void)path;
}
