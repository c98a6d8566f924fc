/* The MPI library that is linked into users' programs. Each rank is a process with its own copy.
 * It checks arguments, packs data and runs the steps of collectives. Time and the matching of
 * messages belong to the scheduler in src/mpi; mpi/protocol.h joins the two.
 *
 * Unlike the illiac library it has global state, as MPI demands. */
#ifndef I4_TOOLS_MPI_RUNTIME_H
#define I4_TOOLS_MPI_RUNTIME_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define ILLIAC_NO_LINES
#include "mpi.h"
#include "mpi/protocol.h"

/* ---- connection.c: the socket to the scheduler ---- */

struct i4_rank_site {
    const char *call;
    const char *file; /* NULL if it is not known */
    int line;
};

struct i4_rank_state {
    int rank;
    int size;
    uint64_t eager_limit;
    uint64_t seed;
    bool is_initialized;
    bool is_finalized;
    bool may_have_printed;    /* the program's own code has run since its output was checked */
    struct i4_rank_site site; /* of the MPI call under way, or else the last one */
};

extern struct i4_rank_state i4_rank;

/* Adds a call to the batch, and gives the room for its payload, which the caller fills at once. */
void *i4_rank_submit(struct i4_mpi_call call);

/* Sends the batch, sleeps until the reply, and hands its events to i4_rank_complete. */
void i4_rank_exchange(void);

/* Follows a call that needs no reply. It sends the batch only if that cannot wait. */
void i4_rank_defer(void);

void i4_rank_work(double seconds);

/* The simulated time. A loop that does nothing but read it sees it advance. */
uint64_t i4_rank_read_clock(void);

bool i4_rank_is_main_thread(void);

/* ---- errors.c ---- */

struct i4_rank_escape {
    bool is_wanted; /* some communicator has MPI_ERRORS_RETURN */
    MPI_Errhandler handler;
    int code;
    jmp_buf jump;
};

extern struct i4_rank_escape i4_rank_escape;

void i4_rank_name_call(const char *call);
void i4_rank_enter(const char *call);

/* Begins an MPI function. Under MPI_ERRORS_RETURN, i4_rank_raise returns from that function. MPI
 * functions therefore never call each other. */
#define I4_ENTER()                                                                                 \
    do {                                                                                           \
        i4_rank_enter(__func__);                                                                   \
        if (i4_rank_escape.is_wanted) {                                                            \
            if (setjmp(i4_rank_escape.jump))                                                       \
                return i4_rank_escape.code;                                                        \
        }                                                                                          \
    } while (0)

#define I4_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

_Noreturn void i4_rank_raise(int code, const char *format, ...) I4_FORMAT(2);
_Noreturn void i4_rank_fault(const char *format, ...) I4_FORMAT(1); /* whatever the handler */
void i4_rank_warn(const char *format, ...) I4_FORMAT(1);

/* Raises MPI_ERR_ARG for a NULL pointer, and MPI_ERR_COUNT for a negative count. */
void i4_rank_need(const void *pointer, const char *what);
size_t i4_rank_count(int count);

/* ---- handles.c ---- */

/* Running out of memory is a fault. New memory is zeroed only by i4_rank_allocate. */
void *i4_rank_allocate(size_t count, size_t size);
void *i4_rank_resize(void *memory, size_t count, size_t size);

/* A kind of handle is named by its null handle, such as MPI_COMM_NULL. */
int i4_rank_handle_new(int kind, void *object);
void *i4_rank_handle_object(int kind, int handle); /* raises an error for a bad handle */
void i4_rank_handle_free(int handle);
void *i4_rank_handle_find(int handle); /* of one that was given out; NULL if it has been freed */

static inline uint32_t i4_rank_handle_index(int handle)
{
    return (uint32_t)handle & 0xffffff;
}

/* ---- datatypes.c ---- */

/* Consecutive elements of one predefined type. */
struct i4_rank_run {
    MPI_Aint offset;
    size_t bytes;
    MPI_Datatype basic;
};

/* A datatype is kept flat: the runs of one element, in the order in which they are sent. */
struct i4_rank_type {
    MPI_Datatype handle;
    struct i4_rank_run *runs;
    size_t run_count;
    size_t run_capacity;
    size_t size;
    size_t alignment;
    MPI_Aint lower, upper;           /* its bounds */
    MPI_Aint data_lower, data_upper; /* those of its data */
    bool has_bounds;
    bool is_lower_fixed, is_upper_fixed; /* by MPI_Type_create_resized, MPI_LB or MPI_UB */
    bool is_committed;
    MPI_Datatype basic; /* of all its runs, or MPI_DATATYPE_NULL */
    unsigned references;
    char name[MPI_MAX_OBJECT_NAME];
};

/* Elements in the program's memory. */
struct i4_rank_data {
    char *address;
    size_t count;
    struct i4_rank_type *type;
};

void i4_rank_types_open(void);
struct i4_rank_type *i4_rank_type(MPI_Datatype handle);
void i4_rank_type_release(struct i4_rank_type *type);

static inline MPI_Aint i4_rank_extent(const struct i4_rank_type *type)
{
    return type->upper - type->lower;
}

/* Whether an array of the type is one run of bytes, from its address on. */
static inline bool i4_rank_is_dense(const struct i4_rank_type *type)
{
    return type->run_count == 1 && type->runs[0].offset == 0 &&
           (MPI_Aint)type->size == i4_rank_extent(type);
}

/* ---- pack.c ---- */

/* Checks the three arguments that describe a buffer. */
struct i4_rank_data i4_rank_data(const void *address, int count, MPI_Datatype type);
struct i4_rank_data i4_rank_bytes(void *address, size_t count);

static inline size_t i4_rank_data_size(struct i4_rank_data data)
{
    return data.count * data.type->size;
}

void i4_rank_pack(struct i4_rank_data data, char *packed);
char *i4_rank_pack_new(struct i4_rank_data data); /* the caller frees it */
void i4_rank_unpack(struct i4_rank_data data, const char *packed, size_t bytes);

/* ---- operations.c ---- */

struct i4_rank_operation {
    const char *name;
    MPI_User_function *function; /* NULL if it is predefined */
    MPI_Op handle;
    bool commutes;
};

void i4_rank_operations_open(void);

/* Raises an error unless the operation is defined for the type. */
const struct i4_rank_operation *i4_rank_operation(MPI_Op handle, const struct i4_rank_type *type);

/* right = left ∘ right, on packed elements. */
void i4_rank_combine(const struct i4_rank_operation *operation, struct i4_rank_type *type,
                     char *left, char *right, size_t count);

/* ---- groups.c, communicators.c ---- */

struct i4_rank_group {
    int size;
    int members[]; /* ranks of MPI_COMM_WORLD */
};

struct i4_rank_axis {
    int size;
    bool is_periodic;
};

struct i4_rank_comm {
    struct i4_rank_group *group;
    int rank;
    int size;
    uint64_t context;
    uint64_t collectives; /* begun so far */
    MPI_Errhandler handler;
    struct i4_rank_plan **plans[I4_MPI_PATTERNS]; /* by root; fetched when first needed */
    struct i4_rank_axis *axes;                    /* NULL without a Cartesian topology */
    int dimensions;
    char name[MPI_MAX_OBJECT_NAME];
};

void i4_rank_groups_open(void);
struct i4_rank_group *i4_rank_group(MPI_Group handle);
struct i4_rank_group *i4_rank_group_new(int capacity); /* empty; the caller frees it */
struct i4_rank_group *i4_rank_group_copy(const struct i4_rank_group *group);
int i4_rank_group_find(const struct i4_rank_group *group, int member); /* or MPI_UNDEFINED */
int i4_rank_group_compare(const struct i4_rank_group *a, const struct i4_rank_group *b);

void i4_rank_comms_open(void);

/* Also chooses the communicator's error handler for the rest of the call. */
struct i4_rank_comm *i4_rank_comm(MPI_Comm handle);

MPI_Comm i4_rank_split(struct i4_rank_comm *comm, int colour, int key);

/* ---- messages.c, requests.c ---- */

enum i4_rank_mode {
    I4_RANK_RECEIVE,
    I4_RANK_STANDARD,
    I4_RANK_SYNCHRONOUS,
    I4_RANK_BUFFERED,
};

struct i4_rank_request {
    MPI_Request handle;
    enum i4_rank_mode mode;
    struct i4_rank_data data;
    struct i4_mpi_call call; /* that starts it */
    struct i4_rank_site site;
    MPI_Errhandler handler;
    bool has_no_peer; /* MPI_PROC_NULL */
    bool is_persistent;
    bool is_active;
    bool is_abandoned; /* freed while active */
    uint64_t finish;   /* its place in the order of completion; 0 until it completes */
    struct i4_mpi_event event;
};

/* A request that has not been started. Its peer is a checked rank of the communicator. */
struct i4_rank_request *i4_rank_request_new(enum i4_rank_mode mode, struct i4_rank_data data,
                                            const struct i4_rank_comm *comm, int peer, int tag);
void i4_rank_start(struct i4_rank_request *request);
void i4_rank_wait(struct i4_rank_request *const *requests, size_t count, unsigned flags);

/* Ends a completed request: fills the status, frees the request unless it is persistent, and
 * raises its error if it has one. */
void i4_rank_retire(struct i4_rank_request *request, MPI_Status *status);

void i4_rank_complete(const struct i4_mpi_event *event, const char *payload);

/* Exchanges, and gives the answer to a probe or a plan, or NULL if there is none. The payload
 * lasts until the next exchange. */
const struct i4_mpi_event *i4_rank_ask(const char **payload);

void i4_rank_warn_of_active_requests(void);

/* ---- plans.c: collectives on packed data ---- */

/* Tells the scheduler, which checks that all ranks agree. -1 and NULL stand for "does not apply".
 */
void i4_rank_begin_collective(struct i4_rank_comm *comm, int root, int64_t bytes,
                              const struct i4_rank_operation *operation);
void i4_rank_check_root(const struct i4_rank_comm *comm, int root);

/* Messages of a collective that are under way. A zeroed one, with `comm` set, is empty. */
struct i4_rank_round {
    const struct i4_rank_comm *comm;
    struct i4_rank_request **requests;
    size_t count;
    size_t capacity;
};

void i4_rank_round_add(struct i4_rank_round *round, enum i4_rank_mode mode,
                       struct i4_rank_data data, int peer, int tag);
void i4_rank_round_finish(struct i4_rank_round *round); /* waits, and leaves it empty */

struct i4_rank_vector {
    char *packed;
    size_t count;
    struct i4_rank_type *type;
    const struct i4_rank_operation *operation; /* NULL if nothing is reduced */
};

/* Runs a broadcast, reduce, allreduce or barrier in place. */
void i4_rank_run_vector(struct i4_rank_comm *comm, enum i4_mpi_pattern pattern, int root,
                        struct i4_rank_vector vector);

/* Runs a scatter, gather or allgather. `all` has every rank's data, and is NULL where the pattern
 * gives this rank only its own. */
void i4_rank_run_blocks(struct i4_rank_comm *comm, enum i4_mpi_pattern pattern, int root,
                        struct i4_rank_data own, const struct i4_rank_data *all);

/* ---- collectives.c ---- */

/* Each rank's part of a buffer; the caller frees the list. Without `counts` every part has `count`
 * elements, and without `displacements` the parts follow each other. */
struct i4_rank_data *i4_rank_parts(const struct i4_rank_comm *comm, const void *address, int count,
                                   const int *counts, const int *displacements, MPI_Datatype type);

/* Sends each rank its part straight from the root. */
void i4_rank_scatter_directly(const struct i4_rank_comm *comm, int root, struct i4_rank_data own,
                              const struct i4_rank_data *all);

#endif
