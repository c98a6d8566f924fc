/* The life of a request: created, started, completed by an event from the scheduler, and retired
 * by a wait or a test. Blocking calls use requests too. */
#include "runtime.h"

static uint64_t completions;
static uint32_t highest_index;
static bool has_answer;
static struct i4_mpi_event answer;
static const char *answer_payload;

/* ---- The life cycle ---- */

struct i4_rank_request *i4_rank_request_new(enum i4_rank_mode mode, struct i4_rank_data data,
                                            const struct i4_rank_comm *comm, int peer, int tag)
{
    struct i4_rank_request *request = i4_rank_resize(NULL, 1, sizeof *request);
    const MPI_Request handle = i4_rank_handle_new(MPI_REQUEST_NULL, request);
    *request = (struct i4_rank_request){
        .handle = handle,
        .mode = mode,
        .data = data,
        .call = {.context = comm->context,
                 .request = i4_rank_handle_index(handle),
                 .peer = peer < 0 ? I4_MPI_ANY : comm->group->members[peer],
                 .source = comm->rank,
                 .tag = tag},
        .handler = comm->handler,
        .has_no_peer = peer == MPI_PROC_NULL,
    };
    data.type->references++;
    if (request->call.request > highest_index)
        highest_index = request->call.request;
    return request;
}

static void destroy(struct i4_rank_request *request)
{
    i4_rank_type_release(request->data.type);
    i4_rank_handle_free(request->handle);
    free(request);
}

/* Bytes may stand for anything, and mixed types are not compared. */
static uint16_t checked_type(const struct i4_rank_type *type)
{
    const bool is_raw = type->basic == MPI_BYTE || type->basic == MPI_PACKED;
    return is_raw ? 0 : (uint16_t)i4_rank_handle_index(type->basic);
}

void i4_rank_start(struct i4_rank_request *request)
{
    request->is_active = true;
    request->site = i4_rank.site;
    request->event = (struct i4_mpi_event){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
    request->finish = request->has_no_peer ? ++completions : 0;
    if (request->has_no_peer)
        return;
    struct i4_mpi_call call = request->call;
    if (request->mode == I4_RANK_RECEIVE) {
        call.kind = I4_MPI_CALL_RECEIVE;
        i4_rank_submit(call);
    } else {
        call.kind = I4_MPI_CALL_SEND;
        call.size = i4_rank_data_size(request->data);
        call.type = checked_type(request->data.type);
        const bool is_small = call.size <= i4_rank.eager_limit && i4_rank.eager_limit > 0;
        if (request->mode == I4_RANK_BUFFERED || (request->mode == I4_RANK_STANDARD && is_small)) {
            call.flags = I4_MPI_EAGER;
            request->finish = ++completions;
        }
        i4_rank_pack(request->data, i4_rank_submit(call));
    }
    i4_rank_defer();
}

void i4_rank_complete(const struct i4_mpi_event *event, const char *payload)
{
    if (event->request == I4_MPI_ANSWER) {
        has_answer = true;
        answer = *event;
        answer_payload = payload;
        return;
    }
    struct i4_rank_request *request =
        i4_rank_handle_object(MPI_REQUEST_NULL, MPI_REQUEST_NULL + (int)event->request);
    const size_t room = i4_rank_data_size(request->data);
    i4_rank_unpack(request->data, payload, event->size < room ? (size_t)event->size : room);
    request->event = *event;
    request->finish = ++completions;
    if (request->is_abandoned)
        destroy(request);
}

const struct i4_mpi_event *i4_rank_ask(const char **payload)
{
    has_answer = false;
    i4_rank_exchange();
    *payload = answer_payload;
    return has_answer ? &answer : NULL;
}

static bool is_pending(const struct i4_rank_request *request)
{
    return request && request->is_active && !request->finish;
}

static bool is_complete(const struct i4_rank_request *request)
{
    return request && request->is_active && request->finish;
}

void i4_rank_wait(struct i4_rank_request *const *requests, size_t count, unsigned flags)
{
    size_t pending = 0;
    for (size_t i = 0; i < count; i++) {
        if ((flags & I4_MPI_WAIT_ANY) && is_complete(requests[i]))
            return;
        pending += is_pending(requests[i]);
    }
    if (pending == 0)
        return;
    char *list = i4_rank_submit((struct i4_mpi_call){
        .kind = I4_MPI_CALL_WAIT, .flags = (uint16_t)flags, .size = pending * sizeof(uint32_t)});
    for (size_t i = 0; i < count; i++) {
        if (is_pending(requests[i])) {
            memcpy(list, &requests[i]->call.request, sizeof(uint32_t));
            list += sizeof(uint32_t);
        }
    }
    i4_rank_exchange();
}

static void check_type(const struct i4_rank_request *request)
{
    const uint16_t sent = request->event.type;
    const uint16_t expected = checked_type(request->data.type);
    if (sent && expected && sent != expected && request->event.bytes > 0)
        i4_rank_warn("the message from rank %d holds %s, but was received as %s",
                     request->event.source, i4_rank_type(MPI_DATATYPE_NULL + sent)->name,
                     i4_rank_type(request->data.type->basic)->name);
}

void i4_rank_retire(struct i4_rank_request *request, MPI_Status *status)
{
    const struct i4_mpi_event event = request->event;
    const size_t room = i4_rank_data_size(request->data);
    if (status) {
        status->MPI_SOURCE = event.source;
        status->MPI_TAG = event.tag;
        status->illiac_cancelled = event.is_cancelled;
        status->illiac_bytes = event.bytes < room ? (size_t)event.bytes : room;
    }
    check_type(request);
    i4_rank_escape.handler = request->handler;
    request->is_active = false;
    if (!request->is_persistent)
        destroy(request);
    if (event.bytes > room)
        i4_rank_raise(
            MPI_ERR_TRUNCATE,
            "message truncated: rank %d sent %zu bytes with tag %d, but the buffer holds %zu",
            event.source, (size_t)event.bytes, event.tag, room);
}

void i4_rank_warn_of_active_requests(void)
{
    const struct i4_rank_site site = i4_rank.site;
    for (uint32_t index = 1; index <= highest_index; index++) {
        const struct i4_rank_request *request = i4_rank_handle_find(MPI_REQUEST_NULL + (int)index);
        if (request && request->is_active && !request->is_abandoned) {
            i4_rank.site = request->site;
            i4_rank_warn("this request was never completed by MPI_Wait or MPI_Test");
            break;
        }
    }
    i4_rank.site = site;
}

/* ---- Waiting and testing ---- */

/* The requests behind a list of handles, with NULL for null and inactive ones. The list lasts until
 * the next call. */
static struct i4_rank_request **look_up(int count, const MPI_Request *handles)
{
    static struct i4_rank_request **list;
    static size_t capacity;
    if (i4_rank_count(count) > 0)
        i4_rank_need(handles, "the request");
    if ((size_t)count >= capacity) {
        capacity = 2 * (size_t)count + 1;
        list = i4_rank_resize(list, capacity, sizeof *list);
    }
    for (int i = 0; i < count; i++) {
        list[i] = handles[i] == MPI_REQUEST_NULL
                      ? NULL
                      : i4_rank_handle_object(MPI_REQUEST_NULL, handles[i]);
        if (list[i] && !list[i]->is_active)
            list[i] = NULL;
    }
    return list;
}

static void set_empty(MPI_Status *status)
{
    if (status)
        *status = (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
}

/* Looks the handle up again, because a faulty list may hold it twice. */
static void retire(MPI_Request *handle, MPI_Status *status)
{
    struct i4_rank_request *request = i4_rank_handle_object(MPI_REQUEST_NULL, *handle);
    if (!request->is_persistent)
        *handle = MPI_REQUEST_NULL;
    i4_rank_retire(request, status);
}

static bool finish_all(int count, MPI_Request *handles, MPI_Status *statuses, unsigned flags)
{
    struct i4_rank_request **requests = look_up(count, handles);
    i4_rank_wait(requests, (size_t)count, flags);
    for (int i = 0; i < count; i++)
        if (is_pending(requests[i]))
            return false;
    for (int i = 0; i < count; i++) {
        MPI_Status *status = statuses ? &statuses[i] : NULL;
        set_empty(status);
        if (requests[i])
            retire(&handles[i], status);
    }
    return true;
}

/* Takes the request that completed first. */
static bool finish_any(int count, MPI_Request *handles, int *index, MPI_Status *status,
                       unsigned flags)
{
    struct i4_rank_request **requests = look_up(count, handles);
    i4_rank_wait(requests, (size_t)count, flags | I4_MPI_WAIT_ANY);
    bool has_pending = false;
    int first = MPI_UNDEFINED;
    for (int i = 0; i < count; i++) {
        has_pending |= is_pending(requests[i]);
        if (is_complete(requests[i]) &&
            (first < 0 || requests[i]->finish < requests[first]->finish))
            first = i;
    }
    *index = first;
    if (first >= 0)
        retire(&handles[first], status);
    else if (!has_pending)
        set_empty(status);
    return first >= 0 || !has_pending;
}

static int finish_some(int count, MPI_Request *handles, int *indices, MPI_Status *statuses,
                       unsigned flags)
{
    struct i4_rank_request **requests = look_up(count, handles);
    i4_rank_wait(requests, (size_t)count, flags | I4_MPI_WAIT_ANY);
    bool has_active = false;
    int done = 0;
    for (int i = 0; i < count; i++) {
        has_active |= requests[i] != NULL;
        if (is_complete(requests[i]))
            indices[done++] = i;
    }
    for (int i = 0; i < done; i++)
        retire(&handles[indices[i]], statuses ? &statuses[i] : NULL);
    return has_active ? done : MPI_UNDEFINED;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    I4_ENTER();
    finish_all(1, request, status, 0);
    return MPI_SUCCESS;
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status *statuses)
{
    I4_ENTER();
    finish_all(count, requests, statuses, 0);
    return MPI_SUCCESS;
}

int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    I4_ENTER();
    finish_any(count, requests, index, status, 0);
    return MPI_SUCCESS;
}

int MPI_Waitsome(int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses)
{
    I4_ENTER();
    *done = finish_some(count, requests, indices, statuses, 0);
    return MPI_SUCCESS;
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    I4_ENTER();
    *flag = finish_all(1, request, status, I4_MPI_POLL);
    return MPI_SUCCESS;
}

int MPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status *statuses)
{
    I4_ENTER();
    *flag = finish_all(count, requests, statuses, I4_MPI_POLL);
    return MPI_SUCCESS;
}

int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    I4_ENTER();
    *flag = finish_any(count, requests, index, status, I4_MPI_POLL);
    return MPI_SUCCESS;
}

int MPI_Testsome(int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses)
{
    I4_ENTER();
    *done = finish_some(count, requests, indices, statuses, I4_MPI_POLL);
    return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request *request)
{
    I4_ENTER();
    struct i4_rank_request *freed = i4_rank_handle_object(MPI_REQUEST_NULL, *request);
    if (is_pending(freed))
        freed->is_abandoned = true;
    else
        destroy(freed);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the standard fixes the type. */
int MPI_Cancel(MPI_Request *request)
{
    I4_ENTER();
    const struct i4_rank_request *cancelled = i4_rank_handle_object(MPI_REQUEST_NULL, *request);
    if (is_pending(cancelled)) {
        i4_rank_submit(
            (struct i4_mpi_call){.kind = I4_MPI_CALL_CANCEL, .request = cancelled->call.request});
        i4_rank_defer();
    }
    return MPI_SUCCESS;
}

int MPI_Test_cancelled(const MPI_Status *status, int *flag)
{
    *flag = status->illiac_cancelled;
    return MPI_SUCCESS;
}
