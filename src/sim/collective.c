/* Runs a schedule, and follows the data. Which blocks a rank has is a row of bits. A piece of a
 * vector is a sum of random 64-bit words, one from each rank, so a share that is missed or counted
 * twice shows. */
#include "sim/collective.h"

#include <stdlib.h>

struct gate {
    uint32_t missing; /* messages */
    uint32_t first;   /* of those that await it */
};

struct parcel {
    uint32_t next;  /* at the same gate */
    uint64_t value; /* the sender's sum; or whether it had the blocks */
};

struct run {
    const struct i4_schedule *schedule;
    struct i4_post post;
    struct gate *gates;
    struct parcel *parcels;
    uint64_t *data; /* a row for each rank */
    size_t row;     /* words */
};

static uint64_t *data_of(const struct run *run, uint32_t rank)
{
    return run->data + rank * run->row;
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

static void open_gate(struct run *run, uint32_t gate, uint32_t cycle)
{
    const struct i4_schedule *schedule = run->schedule;
    for (uint32_t i = run->gates[gate].first; i != I4_SIM_NONE; i = run->parcels[i].next) {
        const struct i4_errand *errand = &schedule->errands[i];
        const uint64_t *row = data_of(run, schedule->job->rank_at[schedule->messages[i].source]);
        run->parcels[i].value = errand->effect == I4_EFFECT_COPY
                                    ? has_blocks(row, errand->first, errand->count)
                                    : row[errand->first];
        i4_post_send(&run->post, i, cycle);
    }
}

static void arrived(void *context, uint32_t message)
{
    struct run *run = context;
    const struct i4_schedule *schedule = run->schedule;
    const struct i4_errand *errand = &schedule->errands[message];
    const uint64_t value = run->parcels[message].value;
    uint64_t *row = data_of(run, schedule->job->rank_at[schedule->messages[message].destination]);
    if (errand->effect != I4_EFFECT_COPY)
        row[errand->first] = value + (errand->effect == I4_EFFECT_ADD ? row[errand->first] : 0);
    else if (value)
        give_blocks(row, errand->first, errand->count);
    if (--run->gates[errand->signals].missing == 0)
        open_gate(run, errand->signals, run->post.fabric->now + 1);
}

static void deal_data(struct run *run)
{
    const struct i4_schedule *schedule = run->schedule;
    const enum i4_operation operation = schedule->collective.operation;
    const uint32_t ranks = schedule->job->ranks;
    if (operation == I4_OPERATION_BROADCAST || operation == I4_OPERATION_SCATTER) {
        give_blocks(data_of(run, schedule->collective.root), 0,
                    operation == I4_OPERATION_SCATTER ? ranks : 1);
        return;
    }
    for (uint32_t rank = 0; rank < ranks; rank++) {
        if (operation < I4_OPERATION_REDUCE)
            give_blocks(data_of(run, rank), schedule->block_of[rank], 1);
        else
            for (uint32_t piece = 0; piece < schedule->pieces; piece++)
                data_of(run, rank)[piece] = share_of(rank, piece);
    }
}

static bool is_owed_a_result(const struct i4_collective *collective, uint32_t rank)
{
    return rank == collective->root || (collective->operation != I4_OPERATION_GATHER &&
                                        collective->operation != I4_OPERATION_REDUCE);
}

static bool sums_are_right(const struct run *run)
{
    const struct i4_schedule *schedule = run->schedule;
    for (uint32_t piece = 0; piece < schedule->pieces; piece++) {
        uint64_t sum = 0;
        for (uint32_t rank = 0; rank < schedule->job->ranks; rank++)
            sum += share_of(rank, piece);
        for (uint32_t rank = 0; rank < schedule->job->ranks; rank++)
            if (is_owed_a_result(&schedule->collective, rank) && data_of(run, rank)[piece] != sum)
                return false;
    }
    return true;
}

static bool blocks_are_right(const struct run *run)
{
    const struct i4_schedule *schedule = run->schedule;
    const enum i4_operation operation = schedule->collective.operation;
    const bool one_each = operation == I4_OPERATION_BROADCAST || operation == I4_OPERATION_SCATTER;
    for (uint32_t rank = 0; rank < schedule->job->ranks; rank++) {
        const uint32_t first = operation == I4_OPERATION_SCATTER ? schedule->block_of[rank] : 0;
        if (is_owed_a_result(&schedule->collective, rank) &&
            !has_blocks(data_of(run, rank), first, one_each ? 1 : schedule->job->ranks))
            return false;
    }
    return true;
}

static void start(struct run *run)
{
    const struct i4_schedule *schedule = run->schedule;
    run->post.arrived = arrived;
    run->post.context = run;
    deal_data(run);
    for (uint32_t gate = 0; gate < schedule->gates; gate++)
        run->gates[gate].first = I4_SIM_NONE;
    for (uint32_t i = (uint32_t)schedule->count; i-- > 0;) {
        struct gate *gate = &run->gates[schedule->errands[i].awaits];
        run->parcels[i].next = gate->first;
        gate->first = i;
        run->gates[schedule->errands[i].signals].missing++;
    }
    for (uint32_t gate = 0; gate < schedule->gates; gate++)
        if (run->gates[gate].missing == 0)
            open_gate(run, gate, 0);
}

bool i4_schedule_run(const struct i4_schedule *schedule, const struct i4_model *model,
                     const struct i4_monitor *monitor, struct i4_outcome *outcome, bool *verified,
                     struct i4_error *error)
{
    const uint32_t ranks = schedule->job->ranks;
    const uint32_t packet = model->settings.packet;
    const bool sums = schedule->collective.operation >= I4_OPERATION_REDUCE;
    *outcome = (struct i4_outcome){0};
    if (!i4_model_check_packet(model, packet, error))
        return false;
    struct run run = {.schedule = schedule, .row = sums ? schedule->pieces : (ranks + 63) / 64};
    run.gates = calloc(schedule->gates, sizeof *run.gates);
    run.parcels = calloc(schedule->count + 1, sizeof *run.parcels);
    run.data = calloc(ranks * run.row, sizeof *run.data);
    bool done = ((run.gates && run.parcels && run.data) || i4_fail_memory(error)) &&
                i4_post_open(&run.post, model, schedule->messages, schedule->count, packet, error);
    if (done) {
        start(&run);
        done = i4_post_finish(&run.post, monitor, outcome, error);
        *verified = sums ? sums_are_right(&run) : blocks_are_right(&run);
    }
    i4_post_close(&run.post);
    free(run.gates);
    free(run.parcels);
    free(run.data);
    return done;
}
