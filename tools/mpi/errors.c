/* Where the program is, and what happens when a call goes wrong. */
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime.h"

struct i4_rank_escape i4_rank_escape;

static struct i4_rank_site next_site;

void illiac_mpi_at(const char *file, int line)
{
    next_site = (struct i4_rank_site){.file = file, .line = line};
}

void i4_rank_name_call(const char *call)
{
    i4_rank.site = (struct i4_rank_site){call, next_site.file, next_site.line};
    next_site = (struct i4_rank_site){0};
    i4_rank.may_have_printed = true;
}

void i4_rank_enter(const char *call)
{
    i4_rank_name_call(call);
    if (!i4_rank.is_initialized)
        i4_rank_fault("MPI_Init has not been called");
    if (i4_rank.is_finalized)
        i4_rank_fault("MPI_Finalize has already been called");
    i4_rank_comm(MPI_COMM_WORLD);
}

__attribute__((format(printf, 2, 0))) static void report(enum i4_mpi_call_kind kind,
                                                         const char *format, va_list arguments)
{
    char text[MPI_MAX_ERROR_STRING];
    vsnprintf(text, sizeof text, format, arguments);
    const size_t size = strlen(text) + 1;
    memcpy(i4_rank_submit((struct i4_mpi_call){.kind = (uint16_t)kind, .size = size}), text, size);
    i4_rank_exchange();
}

void i4_rank_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(I4_MPI_CALL_WARNING, format, arguments);
    va_end(arguments);
}

void i4_rank_fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(I4_MPI_CALL_FAULT, format, arguments);
    va_end(arguments);
    _exit(1);
}

void i4_rank_raise(int code, const char *format, ...)
{
    if (i4_rank_escape.handler == MPI_ERRORS_RETURN) {
        i4_rank_escape.code = code;
        longjmp(i4_rank_escape.jump, 1);
    }
    va_list arguments;
    va_start(arguments, format);
    report(I4_MPI_CALL_FAULT, format, arguments);
    va_end(arguments);
    _exit(1);
}

void i4_rank_need(const void *pointer, const char *what)
{
    if (!pointer)
        i4_rank_raise(MPI_ERR_ARG, "the pointer to %s is NULL", what);
}

size_t i4_rank_count(int count)
{
    if (count < 0)
        i4_rank_raise(MPI_ERR_COUNT, "a count is negative (%d)", count);
    return (size_t)count;
}

int illiac_mpi_lacks(const char *call, ...)
{
    i4_rank_name_call(call);
    i4_rank_fault("illiac's MPI does not have %s", call);
}

int MPI_Abort(MPI_Comm comm, int code)
{
    (void)comm;
    i4_rank_name_call(__func__);
    i4_rank_fault("the program aborted with code %d", code);
}

int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler handler)
{
    I4_ENTER();
    if (handler != MPI_ERRORS_ARE_FATAL && handler != MPI_ERRORS_RETURN)
        i4_rank_raise(MPI_ERR_ARG, "the handler must be MPI_ERRORS_ARE_FATAL or MPI_ERRORS_RETURN");
    i4_rank_comm(comm)->handler = handler;
    i4_rank_escape.is_wanted |= handler == MPI_ERRORS_RETURN;
    return MPI_SUCCESS;
}

int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *handler)
{
    I4_ENTER();
    *handler = i4_rank_comm(comm)->handler;
    return MPI_SUCCESS;
}

int MPI_Errhandler_free(MPI_Errhandler *handler)
{
    *handler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}

int MPI_Error_class(int code, int *error_class)
{
    *error_class = code;
    return MPI_SUCCESS;
}

int MPI_Error_string(int code, char *string, int *length)
{
    static const char *const texts[MPI_ERR_LASTCODE + 1] = {
        [MPI_SUCCESS] = "no error",
        [MPI_ERR_BUFFER] = "invalid buffer",
        [MPI_ERR_COUNT] = "invalid count",
        [MPI_ERR_TYPE] = "invalid datatype",
        [MPI_ERR_TAG] = "invalid tag",
        [MPI_ERR_COMM] = "invalid communicator",
        [MPI_ERR_RANK] = "invalid rank",
        [MPI_ERR_REQUEST] = "invalid request",
        [MPI_ERR_ROOT] = "invalid root",
        [MPI_ERR_GROUP] = "invalid group",
        [MPI_ERR_OP] = "invalid operation",
        [MPI_ERR_TOPOLOGY] = "invalid topology",
        [MPI_ERR_DIMS] = "invalid dimensions",
        [MPI_ERR_ARG] = "invalid argument",
        [MPI_ERR_TRUNCATE] = "message truncated",
        [MPI_ERR_IN_STATUS] = "the error is in a status",
        [MPI_ERR_NO_MEM] = "out of memory",
    };
    const char *text = code >= 0 && code <= MPI_ERR_LASTCODE ? texts[code] : NULL;
    *length = snprintf(string, MPI_MAX_ERROR_STRING, "%s", text ? text : "unknown error");
    return MPI_SUCCESS;
}
