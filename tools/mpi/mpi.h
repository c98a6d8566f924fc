/* The C interface of MPI, for programs that run on illiac's simulated networks.
 * Build them with `illiac mpi cc`, or give their source to `illiac mpi run`. */
#ifndef ILLIAC_MPI_H
#define ILLIAC_MPI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ILLIAC_MPI 1
#define MPI_VERSION 3
#define MPI_SUBVERSION 1

/* Our own addition: this rank spends the time that so many floating-point operations take. */
void illiac_compute(double flops);

/* A handle is a number whose top byte tells its kind, so that a wrong argument can be named. */
typedef int MPI_Comm;
typedef int MPI_Group;
typedef int MPI_Datatype;
typedef int MPI_Op;
typedef int MPI_Request;
typedef int MPI_Errhandler;
typedef int MPI_Info;
typedef int MPI_Win;
typedef int MPI_File;
typedef int MPI_Message;

typedef int MPI_Fint;
typedef ptrdiff_t MPI_Aint;
typedef long long MPI_Offset;
typedef long long MPI_Count;

typedef struct MPI_Status {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    int illiac_cancelled;
    size_t illiac_bytes;
} MPI_Status;

typedef void MPI_User_function(void *in, void *inout, int *count, MPI_Datatype *type);

#define MPI_COMM_NULL 0x41000000
#define MPI_COMM_WORLD 0x41000001
#define MPI_COMM_SELF 0x41000002
#define MPI_GROUP_NULL 0x42000000
#define MPI_GROUP_EMPTY 0x42000001

#define MPI_DATATYPE_NULL 0x43000000
#define MPI_CHAR 0x43000001
#define MPI_SIGNED_CHAR 0x43000002
#define MPI_UNSIGNED_CHAR 0x43000003
#define MPI_BYTE 0x43000004
#define MPI_WCHAR 0x43000005
#define MPI_SHORT 0x43000006
#define MPI_UNSIGNED_SHORT 0x43000007
#define MPI_INT 0x43000008
#define MPI_UNSIGNED 0x43000009
#define MPI_LONG 0x4300000a
#define MPI_UNSIGNED_LONG 0x4300000b
#define MPI_LONG_LONG 0x4300000c
#define MPI_UNSIGNED_LONG_LONG 0x4300000d
#define MPI_FLOAT 0x4300000e
#define MPI_DOUBLE 0x4300000f
#define MPI_LONG_DOUBLE 0x43000010
#define MPI_INT8_T 0x43000011
#define MPI_INT16_T 0x43000012
#define MPI_INT32_T 0x43000013
#define MPI_INT64_T 0x43000014
#define MPI_UINT8_T 0x43000015
#define MPI_UINT16_T 0x43000016
#define MPI_UINT32_T 0x43000017
#define MPI_UINT64_T 0x43000018
#define MPI_C_BOOL 0x43000019
#define MPI_C_FLOAT_COMPLEX 0x4300001a
#define MPI_C_DOUBLE_COMPLEX 0x4300001b
#define MPI_C_LONG_DOUBLE_COMPLEX 0x4300001c
#define MPI_AINT 0x4300001d
#define MPI_OFFSET 0x4300001e
#define MPI_COUNT 0x4300001f
#define MPI_PACKED 0x43000020
#define MPI_FLOAT_INT 0x43000021
#define MPI_DOUBLE_INT 0x43000022
#define MPI_LONG_INT 0x43000023
#define MPI_2INT 0x43000024
#define MPI_SHORT_INT 0x43000025
#define MPI_LONG_DOUBLE_INT 0x43000026
#define MPI_LB 0x43000027
#define MPI_UB 0x43000028
#define MPI_LONG_LONG_INT MPI_LONG_LONG
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_CXX_BOOL MPI_C_BOOL
#define MPI_CXX_FLOAT_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_CXX_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX
#define MPI_CXX_LONG_DOUBLE_COMPLEX MPI_C_LONG_DOUBLE_COMPLEX
/* Fortran's types, which C programs often borrow. */
#define MPI_CHARACTER MPI_CHAR
#define MPI_INTEGER MPI_INT
#define MPI_REAL MPI_FLOAT
#define MPI_DOUBLE_PRECISION MPI_DOUBLE
#define MPI_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX

#define MPI_OP_NULL 0x44000000
#define MPI_MAX 0x44000001
#define MPI_MIN 0x44000002
#define MPI_SUM 0x44000003
#define MPI_PROD 0x44000004
#define MPI_LAND 0x44000005
#define MPI_LOR 0x44000006
#define MPI_LXOR 0x44000007
#define MPI_BAND 0x44000008
#define MPI_BOR 0x44000009
#define MPI_BXOR 0x4400000a
#define MPI_MAXLOC 0x4400000b
#define MPI_MINLOC 0x4400000c
#define MPI_REPLACE 0x4400000d
#define MPI_NO_OP 0x4400000e

#define MPI_REQUEST_NULL 0x45000000
#define MPI_ERRHANDLER_NULL 0x46000000
#define MPI_ERRORS_ARE_FATAL 0x46000001
#define MPI_ERRORS_RETURN 0x46000002
#define MPI_INFO_NULL 0x47000000
#define MPI_WIN_NULL 0x48000000
#define MPI_FILE_NULL 0x49000000

/* Neither is -1, so that sending to "rank - 1" from rank 0 is found to be an error. */
#define MPI_ANY_SOURCE (-101)
#define MPI_PROC_NULL (-102)
#define MPI_ANY_TAG (-1)
#define MPI_UNDEFINED (-32766)
#define MPI_BOTTOM ((void *)0)
#define MPI_IN_PLACE ((void *)1)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)

#define MPI_MAX_PROCESSOR_NAME 128
#define MPI_MAX_OBJECT_NAME 128
#define MPI_MAX_ERROR_STRING 256
#define MPI_MAX_LIBRARY_VERSION_STRING 256
#define MPI_BSEND_OVERHEAD 64

enum { MPI_IDENT, MPI_CONGRUENT, MPI_SIMILAR, MPI_UNEQUAL };
enum { MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE };
enum { MPI_GRAPH = 1, MPI_CART, MPI_DIST_GRAPH };
enum { MPI_ORDER_C = 1, MPI_ORDER_FORTRAN };
enum { MPI_TAG_UB = 1, MPI_HOST, MPI_IO, MPI_WTIME_IS_GLOBAL };
enum { MPI_COMM_TYPE_SHARED = 1 };

/* These belong to calls that illiac lacks. They let a program compile that only mentions them. */
enum { MPI_LOCK_EXCLUSIVE = 1, MPI_LOCK_SHARED };
enum { MPI_SEEK_SET, MPI_SEEK_CUR, MPI_SEEK_END };
enum {
    MPI_MODE_RDONLY = 1 << 0,
    MPI_MODE_RDWR = 1 << 1,
    MPI_MODE_WRONLY = 1 << 2,
    MPI_MODE_CREATE = 1 << 3,
    MPI_MODE_EXCL = 1 << 4,
    MPI_MODE_DELETE_ON_CLOSE = 1 << 5,
    MPI_MODE_APPEND = 1 << 6,
    MPI_MODE_NOCHECK = 1 << 7,
    MPI_MODE_NOSTORE = 1 << 8,
    MPI_MODE_NOPUT = 1 << 9,
    MPI_MODE_NOPRECEDE = 1 << 10,
    MPI_MODE_NOSUCCEED = 1 << 11
};
#define MPI_UNWEIGHTED ((int *)0)

#define MPI_SUCCESS 0
enum {
    MPI_ERR_BUFFER = 1,
    MPI_ERR_COUNT,
    MPI_ERR_TYPE,
    MPI_ERR_TAG,
    MPI_ERR_COMM,
    MPI_ERR_RANK,
    MPI_ERR_REQUEST,
    MPI_ERR_ROOT,
    MPI_ERR_GROUP,
    MPI_ERR_OP,
    MPI_ERR_TOPOLOGY,
    MPI_ERR_DIMS,
    MPI_ERR_ARG,
    MPI_ERR_UNKNOWN,
    MPI_ERR_TRUNCATE,
    MPI_ERR_OTHER,
    MPI_ERR_INTERN,
    MPI_ERR_IN_STATUS,
    MPI_ERR_PENDING,
    MPI_ERR_NO_MEM,
    MPI_ERR_LASTCODE = MPI_ERR_NO_MEM
};

/* ---- The environment ---- */

int MPI_Init(int *argc, char ***argv);
int MPI_Init_thread(int *argc, char ***argv, int required, int *provided);
int MPI_Initialized(int *flag);
int MPI_Finalize(void);
int MPI_Finalized(int *flag);
int MPI_Abort(MPI_Comm comm, int code);
int MPI_Query_thread(int *provided);
int MPI_Is_thread_main(int *flag);
int MPI_Get_version(int *version, int *subversion);
int MPI_Get_library_version(char *version, int *length);
int MPI_Get_processor_name(char *name, int *length);
int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *pointer);
int MPI_Free_mem(void *memory);
int MPI_Pcontrol(int level, ...);
int MPI_Error_string(int code, char *string, int *length);
int MPI_Error_class(int code, int *error_class);
int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler handler);
int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *handler);
int MPI_Errhandler_free(MPI_Errhandler *handler);
double MPI_Wtime(void);
double MPI_Wtick(void);

/* ---- Point-to-point messages ---- */

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Bsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Rsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status);
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request);
int MPI_Issend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request);
int MPI_Ibsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request);
int MPI_Irsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request);
int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *request);
int MPI_Send_init(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request *request);
int MPI_Ssend_init(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                   MPI_Request *request);
int MPI_Recv_init(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Request *request);
int MPI_Start(MPI_Request *request);
int MPI_Startall(int count, MPI_Request requests[]);
int MPI_Sendrecv(const void *send, int send_count, MPI_Datatype send_type, int to, int send_tag,
                 void *receive, int receive_count, MPI_Datatype receive_type, int from,
                 int receive_tag, MPI_Comm comm, MPI_Status *status);
int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int send_tag, int from,
                         int receive_tag, MPI_Comm comm, MPI_Status *status);
int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status *status);
int MPI_Iprobe(int from, int tag, MPI_Comm comm, int *flag, MPI_Status *status);
int MPI_Buffer_attach(void *buffer, int size);
int MPI_Buffer_detach(void *pointer, int *size);

int MPI_Wait(MPI_Request *request, MPI_Status *status);
int MPI_Waitall(int count, MPI_Request requests[], MPI_Status *statuses);
int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status);
int MPI_Waitsome(int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses);
int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status);
int MPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status *statuses);
int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status);
int MPI_Testsome(int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses);
int MPI_Request_free(MPI_Request *request);
int MPI_Cancel(MPI_Request *request);
int MPI_Test_cancelled(const MPI_Status *status, int *flag);
int MPI_Get_count(const MPI_Status *status, MPI_Datatype type, int *count);
int MPI_Get_elements(const MPI_Status *status, MPI_Datatype type, int *count);

/* ---- Collectives ---- */

int MPI_Barrier(MPI_Comm comm);
int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Gather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
               int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Gatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                const int receive_counts[], const int displacements[], MPI_Datatype receive_type,
                int root, MPI_Comm comm);
int MPI_Scatter(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Scatterv(const void *send, const int send_counts[], const int displacements[],
                 MPI_Datatype send_type, void *receive, int receive_count,
                 MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Allgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                  int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Allgatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                   const int receive_counts[], const int displacements[], MPI_Datatype receive_type,
                   MPI_Comm comm);
int MPI_Alltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Alltoallv(const void *send, const int send_counts[], const int send_displacements[],
                  MPI_Datatype send_type, void *receive, const int receive_counts[],
                  const int receive_displacements[], MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Alltoallw(const void *send, const int send_counts[], const int send_displacements[],
                  const MPI_Datatype send_types[], void *receive, const int receive_counts[],
                  const int receive_displacements[], const MPI_Datatype receive_types[],
                  MPI_Comm comm);
int MPI_Reduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm);
int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm);
int MPI_Reduce_scatter(const void *send, void *receive, const int counts[], MPI_Datatype type,
                       MPI_Op op, MPI_Comm comm);
int MPI_Reduce_scatter_block(const void *send, void *receive, int count, MPI_Datatype type,
                             MPI_Op op, MPI_Comm comm);
int MPI_Scan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
             MPI_Comm comm);
int MPI_Exscan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
               MPI_Comm comm);
int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);
int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op);
int MPI_Op_commutative(MPI_Op op, int *commutes);
int MPI_Op_free(MPI_Op *op);

/* ---- Datatypes ---- */

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *type);
int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *type);
int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                            MPI_Datatype *type);
int MPI_Type_indexed(int count, const int lengths[], const int displacements[], MPI_Datatype old,
                     MPI_Datatype *type);
int MPI_Type_create_hindexed(int count, const int lengths[], const MPI_Aint displacements[],
                             MPI_Datatype old, MPI_Datatype *type);
int MPI_Type_create_indexed_block(int count, int length, const int displacements[],
                                  MPI_Datatype old, MPI_Datatype *type);
int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint displacements[],
                                   MPI_Datatype old, MPI_Datatype *type);
int MPI_Type_create_struct(int count, const int lengths[], const MPI_Aint displacements[],
                           const MPI_Datatype types[], MPI_Datatype *type);
int MPI_Type_create_subarray(int dimensions, const int sizes[], const int subsizes[],
                             const int starts[], int order, MPI_Datatype old, MPI_Datatype *type);
int MPI_Type_create_resized(MPI_Datatype old, MPI_Aint lower, MPI_Aint extent, MPI_Datatype *type);
int MPI_Type_dup(MPI_Datatype old, MPI_Datatype *type);
int MPI_Type_commit(MPI_Datatype *type);
int MPI_Type_free(MPI_Datatype *type);
int MPI_Type_size(MPI_Datatype type, int *size);
int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint *lower, MPI_Aint *extent);
int MPI_Type_get_true_extent(MPI_Datatype type, MPI_Aint *lower, MPI_Aint *extent);
int MPI_Type_get_name(MPI_Datatype type, char *name, int *length);
int MPI_Type_set_name(MPI_Datatype type, const char *name);
int MPI_Get_address(const void *location, MPI_Aint *address);
int MPI_Pack(const void *in, int count, MPI_Datatype type, void *out, int size, int *position,
             MPI_Comm comm);
int MPI_Unpack(const void *in, int size, int *position, void *out, int count, MPI_Datatype type,
               MPI_Comm comm);
int MPI_Pack_size(int count, MPI_Datatype type, MPI_Comm comm, int *size);
#define MPI_Aint_add(base, displacement) ((MPI_Aint)(base) + (MPI_Aint)(displacement))
#define MPI_Aint_diff(a, b) ((MPI_Aint)(a) - (MPI_Aint)(b))

/* ---- Groups and communicators ---- */

int MPI_Comm_rank(MPI_Comm comm, int *rank);
int MPI_Comm_size(MPI_Comm comm, int *size);
int MPI_Comm_group(MPI_Comm comm, MPI_Group *group);
int MPI_Comm_compare(MPI_Comm a, MPI_Comm b, int *result);
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *created);
int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm *created);
int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *created);
int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *created);
int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *created);
int MPI_Comm_free(MPI_Comm *comm);
int MPI_Comm_test_inter(MPI_Comm comm, int *flag);
int MPI_Comm_get_name(MPI_Comm comm, char *name, int *length);
int MPI_Comm_set_name(MPI_Comm comm, const char *name);
int MPI_Comm_get_attr(MPI_Comm comm, int key, void *pointer, int *flag);

int MPI_Group_rank(MPI_Group group, int *rank);
int MPI_Group_size(MPI_Group group, int *size);
int MPI_Group_compare(MPI_Group a, MPI_Group b, int *result);
int MPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                              int translated[]);
int MPI_Group_incl(MPI_Group group, int count, const int ranks[], MPI_Group *created);
int MPI_Group_excl(MPI_Group group, int count, const int ranks[], MPI_Group *created);
int MPI_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *created);
int MPI_Group_range_excl(MPI_Group group, int count, int ranges[][3], MPI_Group *created);
int MPI_Group_union(MPI_Group a, MPI_Group b, MPI_Group *created);
int MPI_Group_intersection(MPI_Group a, MPI_Group b, MPI_Group *created);
int MPI_Group_difference(MPI_Group a, MPI_Group b, MPI_Group *created);
int MPI_Group_free(MPI_Group *group);

/* ---- Cartesian topologies ---- */

int MPI_Dims_create(int nodes, int dimensions, int sizes[]);
int MPI_Cart_create(MPI_Comm comm, int dimensions, const int sizes[], const int periods[],
                    int reorder, MPI_Comm *created);
int MPI_Cart_sub(MPI_Comm comm, const int keep[], MPI_Comm *created);
int MPI_Cart_get(MPI_Comm comm, int capacity, int sizes[], int periods[], int coordinates[]);
int MPI_Cart_coords(MPI_Comm comm, int rank, int capacity, int coordinates[]);
int MPI_Cart_rank(MPI_Comm comm, const int coordinates[], int *rank);
int MPI_Cart_shift(MPI_Comm comm, int dimension, int distance, int *from, int *to);
int MPI_Cartdim_get(MPI_Comm comm, int *dimensions);
int MPI_Topo_test(MPI_Comm comm, int *topology);

/* ---- MPI-1 names, which older textbooks use ---- */

int MPI_Type_extent(MPI_Datatype type, MPI_Aint *extent);
int MPI_Type_lb(MPI_Datatype type, MPI_Aint *lower);
int MPI_Type_ub(MPI_Datatype type, MPI_Aint *upper);
#define MPI_Address MPI_Get_address
#define MPI_Attr_get MPI_Comm_get_attr
#define MPI_Errhandler_set MPI_Comm_set_errhandler
#define MPI_Errhandler_get MPI_Comm_get_errhandler
#define MPI_Type_hindexed MPI_Type_create_hindexed
#define MPI_Type_hvector MPI_Type_create_hvector
#define MPI_Type_struct MPI_Type_create_struct

/* ---- Source lines ----
 * Each call above is also a macro that notes its file and line, for the reports of deadlocks and
 * errors. A program that declares MPI functions itself must define ILLIAC_NO_LINES. */

void illiac_mpi_at(const char *file, int line);
int illiac_mpi_lacks(const char *call, ...);

#ifdef __cplusplus
}

extern "C++" {
template <typename Function> Function illiac_mpi_call(Function call, const char *file, int line)
{
    illiac_mpi_at(file, line);
    return call;
}
}
#define ILLIAC_AT(call) illiac_mpi_call(call, __FILE__, __LINE__)
#else
#define ILLIAC_AT(call) (illiac_mpi_at(__FILE__, __LINE__), call)
#endif

#ifndef ILLIAC_NO_LINES
#include "mpi_calls.h"
#endif

#endif
