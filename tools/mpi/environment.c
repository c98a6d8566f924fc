/* Starting and ending MPI, and questions about it. */
#include <stdio.h>

#include "runtime.h"

static int thread_level = MPI_THREAD_SINGLE;

static void initialize(const char *call)
{
    i4_rank_name_call(call);
    if (i4_rank.is_initialized)
        i4_rank_fault("MPI_Init has already been called");
    i4_rank.is_initialized = true;
    i4_rank_types_open();
    i4_rank_operations_open();
    i4_rank_groups_open();
    i4_rank_comms_open();
    (void)MPI_Wtick(); /* links clock.c, whose clocks shared libraries may use */
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the standard fixes the types. */
int MPI_Init(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    initialize(__func__);
    return MPI_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    (void)argc;
    (void)argv;
    initialize(__func__);
    *provided = thread_level = required < MPI_THREAD_FUNNELED ? required : MPI_THREAD_FUNNELED;
    return MPI_SUCCESS;
}

int MPI_Finalize(void)
{
    I4_ENTER();
    i4_rank_submit((struct i4_mpi_call){.kind = I4_MPI_CALL_FINALIZE});
    i4_rank_exchange();
    i4_rank_warn_of_active_requests();
    i4_rank.is_finalized = true;
    return MPI_SUCCESS;
}

int MPI_Initialized(int *flag)
{
    *flag = i4_rank.is_initialized;
    return MPI_SUCCESS;
}

int MPI_Finalized(int *flag)
{
    *flag = i4_rank.is_finalized;
    return MPI_SUCCESS;
}

int MPI_Query_thread(int *provided)
{
    *provided = thread_level;
    return MPI_SUCCESS;
}

int MPI_Is_thread_main(int *flag)
{
    *flag = i4_rank_is_main_thread();
    return MPI_SUCCESS;
}

int MPI_Get_version(int *version, int *subversion)
{
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int MPI_Get_library_version(char *version, int *length)
{
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "illiac %s", I4_VERSION);
    return MPI_SUCCESS;
}

int MPI_Get_processor_name(char *name, int *length)
{
    *length = sprintf(name, "node%d", i4_rank.rank);
    return MPI_SUCCESS;
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *pointer)
{
    (void)info;
    I4_ENTER();
    void *memory = size < 0 ? NULL : malloc((size_t)size + 1);
    if (!memory)
        i4_rank_raise(MPI_ERR_NO_MEM, "cannot allocate %td bytes", size);
    memcpy(pointer, &memory, sizeof memory);
    return MPI_SUCCESS;
}

int MPI_Free_mem(void *memory)
{
    free(memory);
    return MPI_SUCCESS;
}

int MPI_Pcontrol(int level, ...)
{
    (void)level;
    return MPI_SUCCESS;
}
