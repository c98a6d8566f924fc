#include "engine/engine.h"

#include "base/error.h"

bool i4_engine_attach_path(struct i4_machine *machine, uint32_t threads, const char *path,
                           struct i4_error *error)
{
    (void)machine;
    (void)threads;
    return strcmp(path, i4_engine_vector_path()) == 0 ||
           i4_fail(error, "this host has no vector path '%s'", path);
}

bool i4_engine_attach(struct i4_machine *machine, uint32_t threads, struct i4_error *error)
{
    return i4_engine_attach_path(machine, threads, i4_engine_vector_path(), error);
}

const char *i4_engine_vector_path(void)
{
    return "portable";
}
