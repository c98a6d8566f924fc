/* Point-to-point calls. */
#include "runtime.h"

static void *attached_buffer;
static int attached_size;

static void check_envelope(const struct i4_rank_comm *comm, int peer, int tag, bool receives)
{
    const bool is_special = peer == MPI_PROC_NULL || (receives && peer == MPI_ANY_SOURCE);
    if (!is_special && (peer < 0 || peer >= comm->size))
        i4_rank_raise(MPI_ERR_RANK,
                      "invalid rank: the %s is %d, but the communicator has ranks 0 to %d",
                      receives ? "source" : "destination", peer, comm->size - 1);
    if (tag < 0 && !(receives && tag == MPI_ANY_TAG))
        i4_rank_raise(MPI_ERR_TAG, "invalid tag: %d is negative%s", tag,
                      tag == MPI_ANY_TAG ? ", and MPI_ANY_TAG is only for receives" : "");
}

static struct i4_rank_request *prepare(enum i4_rank_mode mode, const void *buffer, int count,
                                       MPI_Datatype type, int peer, int tag, MPI_Comm handle)
{
    const struct i4_rank_comm *comm = i4_rank_comm(handle);
    const struct i4_rank_data data = i4_rank_data(buffer, peer == MPI_PROC_NULL ? 0 : count, type);
    check_envelope(comm, peer, tag, mode == I4_RANK_RECEIVE);
    if (mode == I4_RANK_BUFFERED && i4_rank_data_size(data) > (size_t)attached_size)
        i4_rank_raise(MPI_ERR_BUFFER, "the message has %zu bytes, but MPI_Buffer_attach gave %d",
                      i4_rank_data_size(data), attached_size);
    return i4_rank_request_new(mode, data, comm, peer, tag);
}

static int run(struct i4_rank_request *request, MPI_Status *status)
{
    i4_rank_start(request);
    i4_rank_wait(&request, 1, 0);
    i4_rank_retire(request, status);
    return MPI_SUCCESS;
}

static int launch(struct i4_rank_request *request, MPI_Request *handle)
{
    i4_rank_need(handle, "the request");
    *handle = request->handle;
    i4_rank_start(request);
    return MPI_SUCCESS;
}

static int persist(struct i4_rank_request *request, MPI_Request *handle)
{
    i4_rank_need(handle, "the request");
    *handle = request->handle;
    request->is_persistent = true;
    return MPI_SUCCESS;
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    I4_ENTER();
    return run(prepare(I4_RANK_STANDARD, buffer, count, type, to, tag, comm), NULL);
}

int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    I4_ENTER();
    return run(prepare(I4_RANK_SYNCHRONOUS, buffer, count, type, to, tag, comm), NULL);
}

int MPI_Bsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    I4_ENTER();
    return run(prepare(I4_RANK_BUFFERED, buffer, count, type, to, tag, comm), NULL);
}

int MPI_Rsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    I4_ENTER();
    return run(prepare(I4_RANK_STANDARD, buffer, count, type, to, tag, comm), NULL);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    I4_ENTER();
    return run(prepare(I4_RANK_RECEIVE, buffer, count, type, from, tag, comm), status);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    I4_ENTER();
    return launch(prepare(I4_RANK_STANDARD, buffer, count, type, to, tag, comm), request);
}

int MPI_Issend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    I4_ENTER();
    return launch(prepare(I4_RANK_SYNCHRONOUS, buffer, count, type, to, tag, comm), request);
}

int MPI_Ibsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    I4_ENTER();
    return launch(prepare(I4_RANK_BUFFERED, buffer, count, type, to, tag, comm), request);
}

int MPI_Irsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    I4_ENTER();
    return launch(prepare(I4_RANK_STANDARD, buffer, count, type, to, tag, comm), request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    I4_ENTER();
    return launch(prepare(I4_RANK_RECEIVE, buffer, count, type, from, tag, comm), request);
}

int MPI_Send_init(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    I4_ENTER();
    return persist(prepare(I4_RANK_STANDARD, buffer, count, type, to, tag, comm), request);
}

int MPI_Ssend_init(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                   MPI_Request *request)
{
    I4_ENTER();
    return persist(prepare(I4_RANK_SYNCHRONOUS, buffer, count, type, to, tag, comm), request);
}

int MPI_Recv_init(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    I4_ENTER();
    return persist(prepare(I4_RANK_RECEIVE, buffer, count, type, from, tag, comm), request);
}

static int start_all(int count, const MPI_Request *handles)
{
    for (size_t i = 0; i < i4_rank_count(count); i++) {
        struct i4_rank_request *request = i4_rank_handle_object(MPI_REQUEST_NULL, handles[i]);
        if (request->is_active)
            i4_rank_raise(MPI_ERR_REQUEST, "the request is still active");
        i4_rank_start(request);
    }
    return MPI_SUCCESS;
}

int MPI_Start(MPI_Request *request)
{
    I4_ENTER();
    return start_all(1, request);
}

int MPI_Startall(int count, MPI_Request requests[])
{
    I4_ENTER();
    return start_all(count, requests);
}

/* A send copies its data when it starts, so the receive may use the same buffer. */
static int swap(struct i4_rank_request *send, struct i4_rank_request *receive, MPI_Status *status)
{
    i4_rank_start(send);
    i4_rank_start(receive);
    i4_rank_wait((struct i4_rank_request *[]){receive, send}, 2, 0);
    i4_rank_retire(send, NULL);
    i4_rank_retire(receive, status);
    return MPI_SUCCESS;
}

int MPI_Sendrecv(const void *send, int send_count, MPI_Datatype send_type, int to, int send_tag,
                 void *receive, int receive_count, MPI_Datatype receive_type, int from,
                 int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    I4_ENTER();
    struct i4_rank_request *first =
        prepare(I4_RANK_STANDARD, send, send_count, send_type, to, send_tag, comm);
    return swap(
        first,
        prepare(I4_RANK_RECEIVE, receive, receive_count, receive_type, from, receive_tag, comm),
        status);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int send_tag, int from,
                         int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    I4_ENTER();
    struct i4_rank_request *first =
        prepare(I4_RANK_STANDARD, buffer, count, type, to, send_tag, comm);
    return swap(first, prepare(I4_RANK_RECEIVE, buffer, count, type, from, receive_tag, comm),
                status);
}

static bool probe(int from, int tag, MPI_Comm handle, MPI_Status *status, uint16_t flags)
{
    const struct i4_rank_comm *comm = i4_rank_comm(handle);
    check_envelope(comm, from, tag, true);
    const struct i4_mpi_event *found = &(struct i4_mpi_event){.source = from, .tag = MPI_ANY_TAG};
    if (from != MPI_PROC_NULL) {
        const char *payload = NULL;
        i4_rank_submit((struct i4_mpi_call){
            .kind = I4_MPI_CALL_PROBE,
            .flags = flags,
            .context = comm->context,
            .peer = from < 0 ? I4_MPI_ANY : comm->group->members[from],
            .tag = tag,
        });
        found = i4_rank_ask(&payload);
    }
    if (found && status)
        *status = (MPI_Status){found->source, found->tag, .illiac_bytes = (size_t)found->bytes};
    return found != NULL;
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status *status)
{
    I4_ENTER();
    probe(from, tag, comm, status, 0);
    return MPI_SUCCESS;
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    I4_ENTER();
    *flag = probe(from, tag, comm, status, I4_MPI_POLL);
    return MPI_SUCCESS;
}

int MPI_Buffer_attach(void *buffer, int size)
{
    I4_ENTER();
    if (attached_buffer)
        i4_rank_raise(MPI_ERR_BUFFER, "a buffer is attached already");
    attached_size = (int)i4_rank_count(size);
    attached_buffer = buffer;
    return MPI_SUCCESS;
}

int MPI_Buffer_detach(void *pointer, int *size)
{
    I4_ENTER();
    memcpy(pointer, &attached_buffer, sizeof attached_buffer);
    *size = attached_size;
    attached_buffer = NULL;
    attached_size = 0;
    return MPI_SUCCESS;
}
