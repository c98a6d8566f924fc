/* Collectives run in the ranks, as ordinary messages. This file checks that the ranks of a
 * communicator make the same calls in the same order, and gives each rank its steps of the schedule
 * that sim/schedule.h makes. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "mpi/world.h"

/* A collective that some of its ranks have yet to begin, as the first of them described it. */
struct open_collective {
    struct i4_mpi_collective details;
    int32_t first_rank;
    uint32_t site;
    int32_t begun;
};

/* It is kept until every member has had its steps. */
struct shared_plan {
    int32_t pattern;
    int32_t root;
    uint32_t fetched;
    struct i4_job job;
    struct i4_schedule schedule;
    struct shared_plan *next;
};

struct i4_mpi_context {
    uint64_t key;
    struct open_collective *open; /* in order; those before `closed` are done with */
    size_t closed;
    size_t count;
    size_t capacity;
    struct shared_plan *plans;
};

static struct i4_mpi_context *find_context(struct i4_mpi_world *world, uint64_t key)
{
    const size_t number = i4_mpi_map_number(&world->contexts, key);
    if (number == SIZE_MAX ||
        !I4_RESERVE(world->context_list, world->context_capacity, number + 1)) {
        i4_mpi_fail_memory(world);
        return NULL;
    }
    if (number == world->context_count)
        world->context_list[world->context_count++] = (struct i4_mpi_context){.key = key};
    return &world->context_list[number];
}

/* ---- Agreement ---- */

static void describe(struct i4_text *text, const char *call,
                     const struct i4_mpi_collective *details, const struct i4_mpi_collective *other,
                     bool is_same_call)
{
    i4_text_add(text, call);
    if (is_same_call && details->root != other->root)
        i4_text_printf(text, " with root %" PRId32, details->root);
    else if (is_same_call && details->bytes != other->bytes)
        i4_text_printf(text, " with %" PRId64 " bytes", details->bytes);
    else if (is_same_call)
        i4_text_printf(text, " with %s", details->operation);
}

static bool check_agreement(struct i4_mpi_world *world, const struct i4_mpi_rank *rank,
                            const struct i4_mpi_collective *own,
                            const struct open_collective *first)
{
    const struct i4_mpi_site *here = &world->result->sites[rank->site];
    const struct i4_mpi_site *there = &world->result->sites[first->site];
    const bool is_same_call = strcmp(here->call, there->call) == 0;
    if (is_same_call && own->root == first->details.root && own->bytes == first->details.bytes &&
        strcmp(own->operation, first->details.operation) == 0)
        return true;
    struct i4_text text = {0};
    describe(&text, here->call, own, &first->details, is_same_call);
    i4_text_printf(&text, ", but rank %" PRId32 " called ", first->first_rank);
    describe(&text, there->call, &first->details, own, is_same_call);
    if (there->line)
        i4_text_printf(&text, " at %s:%" PRIu32, there->file, there->line);
    const bool result = text.failed
                            ? i4_mpi_fail_memory(world)
                            : i4_mpi_stop(world, I4_MPI_FAULT, rank,
                                          "has a mismatched collective: it called %s", text.bytes);
    i4_text_free(&text);
    return result;
}

bool i4_mpi_begin_collective(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                             const struct i4_mpi_call *call, const char *payload)
{
    struct i4_mpi_collective details;
    if (call->size != sizeof details)
        return i4_mpi_reject(world, rank);
    memcpy(&details, payload, sizeof details);
    details.operation[sizeof details.operation - 1] = '\0';
    rank->world_collectives += call->context == 0;
    struct i4_mpi_context *context = find_context(world, call->context);
    if (!context)
        return false;
    const uint64_t place =
        context->count ? details.sequence - context->open[0].details.sequence : 0;
    if (place < context->closed || place > context->count)
        return i4_mpi_reject(world, rank);
    if (!I4_RESERVE(context->open, context->capacity, (size_t)place + 1))
        return i4_mpi_fail_memory(world);
    if (place == context->count)
        context->open[context->count++] =
            (struct open_collective){details, rank->number, rank->site, 0};
    struct open_collective *collective = &context->open[place];
    if (!check_agreement(world, rank, &details, collective))
        return false;
    context->closed += ++collective->begun == collective->details.ranks;
    if (2 * context->closed >= context->count) {
        context->count -= context->closed;
        memmove(context->open, context->open + context->closed,
                context->count * sizeof *context->open);
        context->closed = 0;
    }
    return true;
}

/* Only for MPI_COMM_WORLD is it known which ranks are behind. */
static const struct i4_mpi_rank *find_absent(const struct i4_mpi_world *world, uint64_t context,
                                             uint64_t sequence)
{
    for (uint32_t i = 0; context == 0 && i < world->rank_count; i++)
        if (world->ranks[i].world_collectives <= sequence)
            return &world->ranks[i];
    return NULL;
}

void i4_mpi_check_collectives(struct i4_mpi_world *world)
{
    for (size_t i = 0; i < world->context_count; i++) {
        const struct i4_mpi_context *context = &world->context_list[i];
        if (context->closed == context->count)
            continue;
        const struct open_collective *open = &context->open[context->closed];
        const struct i4_mpi_rank *absent = find_absent(world, context->key, open->details.sequence);
        struct i4_text text = {0};
        i4_text_printf(&text, "%s was called by only %" PRId32 " of its %" PRId32 " ranks",
                       world->result->sites[open->site].call, open->begun, open->details.ranks);
        if (absent)
            i4_text_printf(&text, ", and not by rank %" PRId32, absent->number);
        if (text.failed) {
            i4_mpi_fail_memory(world);
        } else if (world->result->status == I4_MPI_HALTED) {
            i4_mpi_blame(world, I4_MPI_FAULT, &world->ranks[open->first_rank],
                         "has a mismatched collective: %s", text.bytes);
            world->result->culprit_site = open->site;
        } else {
            i4_mpi_warn(world, open->site, "%s", text.bytes);
        }
        i4_text_free(&text);
    }
}

/* ---- Plans ---- */

static void free_plan(struct shared_plan *plan)
{
    i4_schedule_close(&plan->schedule);
    i4_job_close(&plan->job);
    free(plan);
}

/* A vector has one unit for each rank. The ranks scale the units to their own count of elements. */
static bool make_plan(struct i4_mpi_world *world, const struct i4_mpi_rank *rank,
                      struct shared_plan *plan, const char *payload, uint32_t count)
{
    static const enum i4_operation operations[I4_MPI_PATTERNS] = {
        I4_OPERATION_BROADCAST, I4_OPERATION_SCATTER, I4_OPERATION_GATHER,
        I4_OPERATION_ALLGATHER, I4_OPERATION_REDUCE,  I4_OPERATION_ALLREDUCE,
        I4_OPERATION_BARRIER,
    };
    uint32_t members[I4_MPI_MAX_RANKS];
    memcpy(members, payload, count * sizeof *members);
    for (uint32_t i = 0; i < count; i++)
        if (members[i] >= world->rank_count)
            return i4_mpi_reject(world, rank);
    const struct i4_collective collective = {.operation = operations[plan->pattern],
                                             .algorithm = world->settings->algorithm,
                                             .length = count,
                                             .root = (uint32_t)plan->root};
    return (i4_job_open_subset(&plan->job, world->settings->job, members, count, world->error) &&
            i4_schedule_open(&plan->schedule, &plan->job, collective, world->error)) ||
           i4_mpi_fail(world);
}

static void add_step(struct i4_text *steps, const struct shared_plan *plan, uint32_t item,
                     bool is_send)
{
    const struct i4_send *send = &plan->schedule.sends[item];
    const bool has_blocks = i4_mpi_pattern_has_blocks((enum i4_mpi_pattern)plan->pattern);
    const enum i4_mpi_action on_receipt =
        send->effect == I4_EFFECT_ADD ? I4_MPI_STEP_COMBINE : I4_MPI_STEP_COPY;
    const struct i4_mpi_step step = {
        .action = is_send ? I4_MPI_STEP_SEND : on_receipt,
        .peer = (int32_t)(is_send ? send->to : send->from),
        .tag = (int32_t)item,
        .first = has_blocks ? send->first : send->offset,
        .count = has_blocks ? send->count : send->length,
    };
    i4_text_append(steps, &step, sizeof step);
}

/* In the order of rounds, and within a round the sends first. */
static bool reply_with_steps(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                             const struct shared_plan *plan, uint32_t member)
{
    const struct i4_schedule *schedule = &plan->schedule;
    const struct i4_send_list sends = i4_schedule_sends(schedule, member);
    const struct i4_send_list receives = i4_schedule_receives(schedule, member);
    struct i4_text payload = {0};
    for (size_t s = 0, r = 0; s < sends.count || r < receives.count;) {
        const bool is_send = r == receives.count ||
                             (s < sends.count && schedule->sends[sends.items[s]].round <=
                                                     schedule->sends[receives.items[r]].round);
        add_step(&payload, plan, is_send ? sends.items[s++] : receives.items[r++], is_send);
    }
    if (i4_mpi_pattern_has_blocks((enum i4_mpi_pattern)plan->pattern))
        i4_text_append(&payload, schedule->block_of, plan->job.ranks * sizeof *schedule->block_of);
    const struct i4_mpi_event event = {payload.length, sends.count + receives.count,
                                       .request = I4_MPI_ANSWER};
    const bool done = payload.failed ? i4_mpi_fail_memory(world)
                                     : i4_mpi_reply(world, rank, event, payload.bytes);
    i4_text_free(&payload);
    return done;
}

bool i4_mpi_plan(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                 const struct i4_mpi_call *call, const char *payload)
{
    const uint64_t count = call->size / sizeof(uint32_t);
    if (count > world->rank_count || (uint32_t)call->source >= count ||
        (uint32_t)call->tag >= I4_MPI_PATTERNS)
        return i4_mpi_reject(world, rank);
    struct i4_mpi_context *context = find_context(world, call->context);
    if (!context)
        return false;
    struct shared_plan **link = &context->plans;
    while (*link && ((*link)->pattern != call->tag || (*link)->root != call->peer))
        link = &(*link)->next;
    if (!*link) {
        *link = calloc(1, sizeof **link);
        if (!*link)
            return i4_mpi_fail_memory(world);
        **link = (struct shared_plan){.pattern = call->tag, .root = call->peer};
        if (!make_plan(world, rank, *link, payload, (uint32_t)count))
            return false;
    }
    struct shared_plan *plan = *link;
    if (plan->job.ranks != count)
        return i4_mpi_reject(world, rank);
    if (!reply_with_steps(world, rank, plan, (uint32_t)call->source))
        return false;
    if (++plan->fetched == count) {
        *link = plan->next;
        free_plan(plan);
    }
    return true;
}

void i4_mpi_collectives_close(struct i4_mpi_world *world)
{
    for (size_t i = 0; i < world->context_count; i++) {
        struct i4_mpi_context *context = &world->context_list[i];
        while (context->plans) {
            struct shared_plan *plan = context->plans;
            context->plans = plan->next;
            free_plan(plan);
        }
        free(context->open);
    }
    free(world->context_list);
    i4_mpi_map_free(&world->contexts);
}
