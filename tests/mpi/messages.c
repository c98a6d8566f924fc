/* Point-to-point calls and datatypes. It needs at least 3 ranks. */
#include <stddef.h>

#include "check.h"

static void messages_keep_their_order(void)
{
    enum { COUNT = 12, LONG = 20000 };
    static int data[COUNT][LONG];
    MPI_Request requests[COUNT];
    MPI_Status status;
    for (int i = 0; i < COUNT; i++) {
        const int length = i % 3 == 0 ? LONG : i % 3 == 1 ? 3000 : 1;
        int count = 0;
        if (rank == 0) {
            data[i][length - 1] = i;
            MPI_Isend(data[i], length, MPI_INT, size - 1, 100 - i, WORLD, &requests[i]);
        } else if (rank == size - 1) {
            MPI_Recv(data[i], LONG, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
            MPI_Get_count(&status, MPI_INT, &count);
            CHECK(count == length && data[i][length - 1] == i);
            CHECK(status.MPI_SOURCE == 0 && status.MPI_TAG == 100 - i);
        }
    }
    if (rank == 0)
        MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
}

static void tags_and_communicators_select(void)
{
    MPI_Comm other;
    MPI_Request requests[3];
    int values[3] = {10, 11, 12};
    MPI_Comm_dup(WORLD, &other);
    if (rank == 0) {
        MPI_Isend(&values[0], 1, MPI_INT, 1, 1, other, &requests[0]);
        MPI_Isend(&values[1], 1, MPI_INT, 1, 1, WORLD, &requests[1]);
        MPI_Issend(&values[2], 1, MPI_INT, 1, 2, WORLD, &requests[2]);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        CHECK(requests[2] == MPI_REQUEST_NULL);
    } else if (rank == 1) {
        MPI_Recv(&values[0], 1, MPI_INT, 0, 2, WORLD, IGNORE);
        MPI_Recv(&values[2], 1, MPI_INT, 0, MPI_ANY_TAG, WORLD, IGNORE);
        MPI_Recv(&values[1], 1, MPI_INT, 0, 1, other, IGNORE);
        CHECK(values[0] == 12 && values[1] == 10 && values[2] == 11);
    }
    MPI_Comm_free(&other);
}

static void probes_leave_the_message(void)
{
    char text[8] = "abcdefg";
    MPI_Status status;
    int count = 0, flag = 0;
    if (rank > 0)
        MPI_Ssend(text, rank % 7 + 1, MPI_CHAR, 0, rank, WORLD);
    for (int i = 1; rank == 0 && i < size; i++) {
        for (flag = 0; i % 2 && !flag;)
            MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, &status);
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        MPI_Get_count(&status, MPI_CHAR, &count);
        CHECK(count == status.MPI_SOURCE % 7 + 1 && status.MPI_TAG == status.MPI_SOURCE);
        MPI_Recv(text, count, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, WORLD, IGNORE);
    }
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, &status);
    CHECK(!flag);
}

static int finish_by(int way, MPI_Request *requests, int *indices, MPI_Status *statuses)
{
    int done = 1, flag = 1;
    if (way == 0)
        MPI_Waitany(size, requests, indices, statuses);
    else if (way == 1)
        MPI_Testany(size, requests, indices, &flag, statuses);
    else if (way == 2)
        MPI_Waitsome(size, requests, &done, indices, statuses);
    else
        MPI_Testsome(size, requests, &done, indices, statuses);
    return way < 2 && flag && indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : flag * done;
}

static void each_request_completes_once(void)
{
    for (int way = 0; way < 4; way++) {
        MPI_Request requests[MAX_RANKS], sends[MAX_RANKS];
        MPI_Status statuses[MAX_RANKS];
        int values[MAX_RANKS], indices[MAX_RANKS], seen = 0, flag = 0;
        for (int i = 0; i < size; i++) {
            MPI_Irecv(&values[i], 1, MPI_INT, i, way, WORLD, &requests[i]);
            MPI_Isend(&rank, 1, MPI_INT, i, way, WORLD, &sends[i]);
        }
        for (int done; (done = finish_by(way, requests, indices, statuses)) != MPI_UNDEFINED;
             seen += done)
            for (int i = 0; i < done; i++)
                CHECK(values[indices[i]] == indices[i] && statuses[i].MPI_SOURCE == indices[i]);
        CHECK(seen == size);
        while (!flag)
            MPI_Testall(size, sends, &flag, statuses);
    }
}

static void special_requests_and_ranks(void)
{
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    MPI_Request requests[2];
    MPI_Status status;
    int out = 0, in = 0, flag = 0;
    MPI_Send_init(&out, 1, MPI_INT, next, 0, WORLD, &requests[0]);
    MPI_Recv_init(&in, 1, MPI_INT, previous, 0, WORLD, &requests[1]);
    for (int i = 0; i < 3; i++) {
        out = 10 * rank + i;
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        CHECK(in == 10 * previous + i && requests[0] != MPI_REQUEST_NULL);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);

    MPI_Irecv(&in, 1, MPI_INT, next, 77, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], &status);
    MPI_Test_cancelled(&status, &flag);
    CHECK(flag);

    MPI_Sendrecv(&out, 1, MPI_INT, MPI_PROC_NULL, 0, &in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD,
                 &status);
    MPI_Get_count(&status, MPI_INT, &in);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG && in == 0);

    static char buffer[1000];
    void *detached = NULL;
    MPI_Buffer_attach(buffer, sizeof buffer);
    MPI_Bsend(&rank, 1, MPI_INT, next, 5, WORLD);
    MPI_Recv(&in, 1, MPI_INT, previous, 5, WORLD, IGNORE);
    MPI_Buffer_detach(&detached, &out);
    CHECK(in == previous && detached == buffer && out == sizeof buffer);
    MPI_Sendrecv_replace(&in, 1, MPI_INT, previous, 6, next, 6, WORLD, IGNORE);
    CHECK(in == rank);
}

/* Sends the numbers 0 to 63 through a type, and compares what arrives. */
static void expect_picks(MPI_Datatype type, int count, const char *picks,
                         MPI_Aint elements_of_extent)
{
    int numbers[64], got[64], length = 0;
    char text[256] = "";
    MPI_Aint lower, extent;
    MPI_Status status;
    for (int i = 0; i < 64; i++)
        numbers[i] = i;
    MPI_Type_commit(&type);
    MPI_Sendrecv(numbers + 8, count, type, rank, 0, got, 64, MPI_INT, rank, 0, WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &length);
    for (int i = 0; i < length; i++)
        sprintf(text + strlen(text), "%d ", got[i] - 8);
    CHECK(strcmp(text, picks) == 0);
    MPI_Type_get_extent(type, &lower, &extent);
    CHECK(extent == elements_of_extent * (MPI_Aint)sizeof(int));
    MPI_Type_free(&type);
}

static void datatypes_pick_their_elements(void)
{
    MPI_Datatype type, column;
    MPI_Type_contiguous(3, MPI_INT, &type);
    expect_picks(type, 2, "0 1 2 3 4 5 ", 3);
    MPI_Type_vector(2, 2, 4, MPI_INT, &type);
    expect_picks(type, 2, "0 1 4 5 6 7 10 11 ", 6);
    MPI_Type_vector(3, 1, -2, MPI_INT, &type);
    expect_picks(type, 2, "0 -2 -4 5 3 1 ", 5);
    MPI_Type_indexed(3, (int[]){2, 0, 1}, (int[]){5, 20, 1}, MPI_INT, &type);
    expect_picks(type, 2, "5 6 1 11 12 7 ", 6);
    MPI_Type_create_indexed_block(2, 2, (int[]){3, 0}, MPI_INT, &type);
    expect_picks(type, 1, "3 4 0 1 ", 5);
    MPI_Type_create_subarray(2, (int[]){3, 4}, (int[]){2, 2}, (int[]){1, 1}, MPI_ORDER_C, MPI_INT,
                             &type);
    expect_picks(type, 2, "5 6 9 10 17 18 21 22 ", 12);
    MPI_Type_create_subarray(2, (int[]){3, 4}, (int[]){2, 2}, (int[]){1, 1}, MPI_ORDER_FORTRAN,
                             MPI_INT, &type);
    expect_picks(type, 1, "4 5 7 8 ", 12);
    MPI_Type_create_hvector(2, 1, 3 * sizeof(int), MPI_INT, &column);
    MPI_Type_create_resized(column, 0, sizeof(int), &type);
    MPI_Type_free(&column);
    MPI_Type_contiguous(3, type, &column);
    expect_picks(type, 3, "0 3 1 4 2 5 ", 1);
    expect_picks(column, 1, "0 3 1 4 2 5 ", 3);
}

static void structs_travel_and_pack(void)
{
    struct record {
        double weight;
        char name[3];
    } out[2] = {{1.5, "ab"}, {2.5, "cd"}}, in[3] = {{0, ""}};
    MPI_Datatype type;
    MPI_Status status;
    MPI_Request request;
    char packed[64];
    int count = 0, position = 0;
    MPI_Type_create_struct(2, (int[]){1, 3}, (MPI_Aint[]){0, offsetof(struct record, name)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &type);
    MPI_Type_commit(&type);
    MPI_Pack(out, 2, type, packed, sizeof packed, &position, WORLD);
    MPI_Irecv(in, 3, type, rank, 0, WORLD, &request);
    MPI_Send(packed, position, MPI_PACKED, rank, 0, WORLD);
    MPI_Wait(&request, &status);
    MPI_Get_elements(&status, type, &count);
    CHECK(count == 8 && in[1].weight == 2.5 && strcmp(in[1].name, "cd") == 0 && in[2].weight == 0);
    count = 0;
    MPI_Unpack(packed, position, &count, &in[2], 1, type, WORLD);
    CHECK(in[2].weight == 1.5 && count == 11);
    MPI_Type_free(&type);
}

static void errors_can_be_returned(void)
{
    MPI_Comm comm;
    int values[2] = {1, 2}, error_class = 0;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Error_class(MPI_Send(values, 1, MPI_INT, size, 0, comm), &error_class);
    CHECK(error_class == MPI_ERR_RANK);
    if (rank == 0)
        MPI_Send(values, 2, MPI_INT, 1, 0, comm);
    if (rank == 1) {
        MPI_Error_class(MPI_Recv(values, 1, MPI_INT, 0, 0, comm, IGNORE), &error_class);
        CHECK(error_class == MPI_ERR_TRUNCATE);
    }
    MPI_Comm_free(&comm);
}

int main(void)
{
    return run_all((void (*const[])(void)){
        messages_keep_their_order, tags_and_communicators_select, probes_leave_the_message,
        each_request_completes_once, special_requests_and_ranks, datatypes_pick_their_elements,
        structs_travel_and_pack, errors_can_be_returned, NULL});
}
