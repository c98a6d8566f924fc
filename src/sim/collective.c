/* Runs a schedule, and follows the data. For each piece, a rank has a row of bits that says which
 * blocks it has. In a reduction it has one word instead: a sum of random 64-bit words, one from
 * each rank, so a share that is missed or counted twice shows. */
#include "sim/collective.h"

#include <stdlib.h>

#include "base/number.h"
#include "sim/transport.h"

struct rank {
    size_t sent; /* messages */
    size_t applied;
    uint64_t busy_until;
};

struct payload {
    uint64_t value; /* the sender's sum; or whether it had the blocks */
    bool has_arrived;
};

struct run {
    const struct i4_schedule *schedule;
    struct i4_transport *transport;
    uint32_t overhead;
    struct rank *ranks;
    struct payload *payloads; /* for each message */
    uint64_t *data;           /* a row for each rank and piece */
    size_t row;               /* words */
};

/* ---- The data ---- */

static uint64_t *data_of(const struct run *run, uint32_t rank, uint32_t piece)
{
    return run->data + ((size_t)rank * run->schedule->pieces + piece) * run->row;
}

/* The bits of one word of a row that a range of blocks covers. */
static uint64_t bits_in_word(uint32_t word, uint32_t first, uint32_t count)
{
    const uint32_t last = first + count - 1;
    return (word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX) &
           (word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX);
}

static bool has_blocks(const uint64_t *row, uint32_t first, uint32_t count)
{
    for (uint32_t word = first / 64; word * 64 < first + count; word++)
        if (~row[word] & bits_in_word(word, first, count))
            return false;
    return true;
}

static void give_blocks(uint64_t *row, uint32_t first, uint32_t count)
{
    for (uint32_t word = first / 64; word * 64 < first + count; word++)
        row[word] |= bits_in_word(word, first, count);
}

static uint64_t share_of(uint32_t rank, uint32_t piece)
{
    return i4_random_mix(((uint64_t)rank + 1) << 32 | piece);
}

static uint32_t count_blocks(const struct i4_schedule *schedule)
{
    const enum i4_operation operation = schedule->collective.operation;
    return operation == I4_OPERATION_BROADCAST || i4_operation_reduces(operation)
               ? 1
               : schedule->job->ranks;
}

static void deal_piece(struct run *run, uint32_t piece)
{
    const struct i4_schedule *schedule = run->schedule;
    const enum i4_operation operation = schedule->collective.operation;
    if (operation == I4_OPERATION_BROADCAST || operation == I4_OPERATION_SCATTER) {
        give_blocks(data_of(run, schedule->collective.root, piece), 0, count_blocks(schedule));
        return;
    }
    for (uint32_t rank = 0; rank < schedule->job->ranks; rank++) {
        if (i4_operation_reduces(operation))
            *data_of(run, rank, piece) = share_of(rank, piece);
        else
            give_blocks(data_of(run, rank, piece), schedule->block_of[rank], 1);
    }
}

static bool piece_is_right(const struct run *run, uint32_t piece)
{
    const struct i4_schedule *schedule = run->schedule;
    const enum i4_operation operation = schedule->collective.operation;
    const bool is_for_root = operation == I4_OPERATION_GATHER || operation == I4_OPERATION_REDUCE;
    uint64_t sum = 0;
    for (uint32_t rank = 0; rank < schedule->job->ranks; rank++)
        sum += share_of(rank, piece);
    for (uint32_t rank = 0; rank < schedule->job->ranks; rank++) {
        const uint64_t *row = data_of(run, rank, piece);
        const bool is_right = i4_operation_reduces(operation) ? *row == sum
                              : operation == I4_OPERATION_SCATTER
                                  ? has_blocks(row, schedule->block_of[rank], 1)
                                  : has_blocks(row, 0, count_blocks(schedule));
        if (!is_right && (!is_for_root || rank == schedule->collective.root))
            return false;
    }
    return true;
}

static void apply(struct run *run, uint32_t number)
{
    const struct i4_send *send = &run->schedule->sends[number];
    const uint64_t value = run->payloads[number].value;
    uint64_t *row = data_of(run, send->to, send->piece);
    if (send->effect != I4_EFFECT_COPY)
        *row = value + (send->effect == I4_EFFECT_ADD ? *row : 0);
    else if (value)
        give_blocks(row, send->first, send->count);
}

/* ---- The messages ---- */

/* The rank's next message, or I4_SIM_NONE if it has none or must first receive another. */
static uint32_t ready_message(const struct run *run, uint32_t rank)
{
    const struct i4_schedule *schedule = run->schedule;
    const struct i4_send_list sends = i4_schedule_sends(schedule, rank);
    const struct i4_send_list receives = i4_schedule_receives(schedule, rank);
    const struct rank *state = &run->ranks[rank];
    if (state->sent == sends.count)
        return I4_SIM_NONE;
    const uint32_t number = sends.items[state->sent];
    const bool waits =
        state->applied < receives.count &&
        schedule->sends[receives.items[state->applied]].round < schedule->sends[number].round;
    return waits ? I4_SIM_NONE : number;
}

static bool send_message(struct run *run, uint32_t number, struct i4_error *error)
{
    const struct i4_send *send = &run->schedule->sends[number];
    const uint32_t *terminals = run->schedule->job->terminals;
    const uint64_t *row = data_of(run, send->from, send->piece);
    struct rank *sender = &run->ranks[send->from];
    run->payloads[number].value =
        send->effect == I4_EFFECT_COPY ? has_blocks(row, send->first, send->count) : *row;
    sender->sent++;
    sender->busy_until = I4_MAX(sender->busy_until, run->transport->now) + run->overhead;
    const struct i4_message message = {terminals[send->from], terminals[send->to],
                                       send->length * send->count, sender->busy_until, number};
    return i4_transport_send(run->transport, message, error);
}

/* Sends and applies messages until the rank has to wait. */
static bool make_progress(struct run *run, uint32_t rank, struct i4_error *error)
{
    const struct i4_send_list receives = i4_schedule_receives(run->schedule, rank);
    struct rank *state = &run->ranks[rank];
    for (;;) {
        for (uint32_t number; (number = ready_message(run, rank)) != I4_SIM_NONE;)
            if (!send_message(run, number, error))
                return false;
        if (state->applied == receives.count ||
            !run->payloads[receives.items[state->applied]].has_arrived)
            return true;
        apply(run, receives.items[state->applied++]);
    }
}

/* The first messages start in the schedule's order, so that no rank's are all older than
 * another's. */
static bool exchange(struct run *run, struct i4_error *error)
{
    const struct i4_schedule *schedule = run->schedule;
    for (uint32_t i = 0; i < schedule->count; i++)
        if (ready_message(run, schedule->sends[i].from) == i && !send_message(run, i, error))
            return false;
    for (uint32_t rank = 0; rank < schedule->job->ranks; rank++)
        if (!make_progress(run, rank, error))
            return false;
    for (struct i4_transport_event event;;) {
        if (!i4_transport_advance(run->transport, I4_NEVER, &event, error))
            return false;
        if (event.kind == I4_TRANSPORT_SENT)
            continue;
        if (event.kind != I4_TRANSPORT_DELIVERED)
            return true;
        run->payloads[event.message.id].has_arrived = true;
        if (!make_progress(run, schedule->sends[event.message.id].to, error))
            return false;
    }
}

bool i4_schedule_check_size(const struct i4_schedule *schedule, struct i4_error *error)
{
    return schedule->units <= I4_COLLECTIVE_MAX_FLITS ||
           i4_fail(error, "%s by %s would send %.3g flits, and the limit is %d",
                   i4_operation_names[schedule->collective.operation],
                   i4_algorithm_names[schedule->collective.algorithm], (double)schedule->units,
                   I4_COLLECTIVE_MAX_FLITS);
}

bool i4_schedule_run(const struct i4_schedule *schedule, const struct i4_model *model,
                     uint32_t overhead, const struct i4_monitor *monitor,
                     struct i4_sim_outcome *outcome, bool *verified, struct i4_error *error)
{
    const uint32_t ranks = schedule->job->ranks;
    *outcome = (struct i4_sim_outcome){0};
    *verified = true;
    if (!i4_schedule_check_size(schedule, error) ||
        !i4_model_check_packet(model, model->settings.packet, error))
        return false;
    if (ranks == 1)
        return true;
    struct run run = {schedule, i4_transport_new(model, error), overhead,
                      .row = (count_blocks(schedule) + 63) / 64};
    run.ranks = calloc(ranks, sizeof *run.ranks);
    run.payloads = calloc(schedule->count, sizeof *run.payloads);
    run.data = calloc((size_t)ranks * schedule->pieces, run.row * sizeof *run.data);
    bool done = run.transport && ((run.ranks && run.payloads && run.data) || i4_fail_memory(error));
    if (done) {
        run.transport->monitor = *monitor;
        for (uint32_t piece = 0; piece < schedule->pieces; piece++)
            deal_piece(&run, piece);
        done = exchange(&run, error);
        *outcome = i4_transport_take_outcome(run.transport);
        for (uint32_t piece = 0; piece < schedule->pieces; piece++)
            *verified = *verified && piece_is_right(&run, piece);
    }
    i4_transport_free(run.transport);
    free(run.ranks);
    free(run.payloads);
    free(run.data);
    return done;
}
