/* What happened, for the reports.
 *
 * The critical path is the chain of work and messages that decided the time of the run. It is found
 * backward from the end. It follows a rank's spans until it meets a wait, and then jumps to the
 * rank and the time at which the awaited message set out. */
#include "base/array.h"
#include "mpi/world.h"

bool i4_mpi_name_site(struct i4_mpi_world *world, struct i4_mpi_site site, uint32_t *number)
{
    struct i4_mpi_result *result = world->result;
    for (*number = 0; *number < result->site_count; ++*number) {
        const struct i4_mpi_site *known = &result->sites[*number];
        if (known->line == site.line && strcmp(known->call, site.call) == 0 &&
            strcmp(known->file, site.file) == 0)
            return true;
    }
    site.call = i4_arena_copy(&result->arena, site.call, strlen(site.call));
    site.file = i4_arena_copy(&result->arena, site.file, strlen(site.file));
    if (!site.call || !site.file ||
        !I4_RESERVE(result->sites, world->site_capacity, result->site_count + 1))
        return i4_mpi_fail_memory(world);
    result->sites[result->site_count++] = site;
    return true;
}

static bool has_room(struct i4_mpi_world *world)
{
    world->result->is_record_full |= world->records++ == I4_MPI_MAX_RECORDS;
    return !world->result->is_record_full;
}

bool i4_mpi_spend(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                  enum i4_mpi_activity activity, uint64_t end, struct i4_mpi_moment cause)
{
    if (end <= rank->clock)
        return true;
    struct i4_mpi_rank_result *record = &world->result->ranks[rank->number];
    const struct i4_mpi_span span = {rank->clock, end, cause,
                                     activity == I4_MPI_COMPUTING ? 0 : rank->site, activity};
    record->times[activity] += end - rank->clock;
    rank->clock = end;
    struct i4_mpi_span *last = record->span_count ? &record->spans[record->span_count - 1] : NULL;
    if (last && last->end == span.start && last->activity == activity && last->site == span.site &&
        last->cause.rank == I4_MPI_NO_RANK) {
        last->end = end;
        last->cause = cause;
        return true;
    }
    if (!has_room(world))
        return true;
    if (!I4_RESERVE(record->spans, record->span_capacity, record->span_count + 1))
        return i4_mpi_fail_memory(world);
    record->spans[record->span_count++] = span;
    return true;
}

bool i4_mpi_record_send(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    struct i4_mpi_result *result = world->result;
    const int32_t to = message->call.peer;
    message->pair =
        i4_mpi_map_number(&world->pairs, (uint64_t)message->from * I4_MPI_MAX_RANKS + (uint64_t)to);
    if (message->pair == SIZE_MAX ||
        !I4_RESERVE(result->traffic, world->traffic_capacity, message->pair + 1))
        return i4_mpi_fail_memory(world);
    if (message->pair == result->traffic_count)
        result->traffic[result->traffic_count++] = (struct i4_mpi_traffic){message->from, to, 0, 0};
    result->traffic[message->pair].messages++;
    result->traffic[message->pair].bytes += message->call.size;
    result->ranks[message->from].messages++;
    result->ranks[message->from].bytes += message->call.size;
    return true;
}

bool i4_mpi_record_flight(struct i4_mpi_world *world, const struct i4_mpi_message *message)
{
    struct i4_mpi_result *result = world->result;
    const struct i4_mpi_call *send = &message->call;
    if (!has_room(world))
        return true;
    if (!I4_RESERVE(result->flights, world->flight_capacity, result->flight_count + 1))
        return i4_mpi_fail_memory(world);
    result->flights[result->flight_count++] = (struct i4_mpi_flight){
        .departure = message->launch.time,
        .arrival = world->now,
        .bytes = send->size,
        .from = message->from,
        .to = send->peer,
        .tag = send->context & I4_MPI_COLLECTIVE_CONTEXT ? I4_MPI_ANY : send->tag,
    };
    return true;
}

/* The span that ends at that time, or goes on through it. */
static const struct i4_mpi_span *span_before(const struct i4_mpi_result *result,
                                             struct i4_mpi_moment moment)
{
    const struct i4_mpi_rank_result *rank = &result->ranks[moment.rank];
    size_t low = 0;
    size_t high = rank->span_count - 1;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (rank->spans[middle].end < moment.time)
            low = middle + 1;
        else
            high = middle;
    }
    return &rank->spans[low];
}

bool i4_mpi_find_critical_path(struct i4_mpi_world *world, struct i4_mpi_moment end)
{
    struct i4_mpi_result *result = world->result;
    size_t capacity = 0;
    for (struct i4_mpi_moment at = end; at.time > 0;) {
        const struct i4_mpi_span *span = span_before(result, at);
        struct i4_mpi_leg leg = {{at.rank, span->start}, at, span->activity};
        if (span->cause.rank != I4_MPI_NO_RANK && at.time == span->end)
            leg = (struct i4_mpi_leg){span->cause, at, I4_MPI_IN_NETWORK};
        if (leg.from.rank == at.rank && leg.from.time == at.time)
            leg = (struct i4_mpi_leg){{at.rank, span->start}, at, span->activity};
        if (!I4_RESERVE(result->path, capacity, result->leg_count + 1))
            return i4_mpi_fail_memory(world);
        result->path[result->leg_count++] = leg;
        at = leg.from;
    }
    return true;
}
