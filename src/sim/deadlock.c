/* Every lane that waits is presumed stuck; one that waits for a lane that is not stuck is then
 * cleared, until none is. Those that remain wait only for one another. */
#include "sim/deadlock.h"

#include <stdlib.h>

#include "base/number.h"
#include "sim/fabric.h"

struct lane_wait {
    uint32_t lane; /* the first that would do; I4_SIM_NONE if this lane is not stuck */
    uint32_t vcs;  /* all that would, while their owners hold them; 0 if it waits for room */
};

static bool waits_for_circuit(const struct i4_fabric *fabric, const struct i4_lane *lane)
{
    return fabric->model->settings.switching == I4_SWITCHING_CIRCUIT && lane->ready == 0 &&
           lane->left + 1 == fabric->packets[lane->first].length;
}

static void note_waits(const struct i4_fabric *fabric, const bool *credit_is_due,
                       struct lane_wait *waits)
{
    const struct i4_channels *channels = &fabric->channels;
    const uint32_t count = i4_wiring_channels(&fabric->model->wiring);
    for (uint32_t i = 0; i < count << channels->lane_bits; i++) {
        const struct i4_lane *lane = &channels->lanes[i];
        const bool is_held_up =
            lane->out != I4_SIM_NONE &&
            (waits_for_circuit(fabric, lane) ||
             (channels->lanes[lane->out].credits < lane->needed && !credit_is_due[lane->out]));
        waits[i] = (struct lane_wait){is_held_up ? lane->out : I4_SIM_NONE, 0};
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t at = channels->items[i].first_waiter; at != I4_SIM_NONE;) {
            const uint32_t vcs = fabric->requests[at].hop.vcs;
            const uint32_t vc = (uint32_t)__builtin_ctz(vcs);
            waits[at] = (struct lane_wait){i << channels->lane_bits | vc, vcs >> vc};
            at = fabric->requests[at].next_waiter;
        }
    }
}

static bool may_move(const struct i4_fabric *fabric, const struct lane_wait *waits,
                     struct lane_wait wait)
{
    if (wait.vcs == 0)
        return waits[wait.lane].lane == I4_SIM_NONE;
    for (uint32_t vcs = wait.vcs; vcs; vcs &= vcs - 1) {
        const uint32_t lane = wait.lane + (uint32_t)__builtin_ctz(vcs);
        const uint32_t owner = fabric->channels.lanes[lane].owner;
        if (fabric->channels.lanes[owner].out != lane || waits[owner].lane == I4_SIM_NONE)
            return true;
    }
    return false;
}

/* Gives a lane that is stuck, or I4_SIM_NONE. `suspects` has room for every lane. */
static uint32_t clear_movable(const struct i4_fabric *fabric, struct lane_wait *waits,
                              uint32_t *suspects, uint32_t lanes)
{
    size_t count = 0;
    for (uint32_t i = 0; i < lanes; i++)
        if (waits[i].lane != I4_SIM_NONE)
            suspects[count++] = i;
    for (size_t before = 0; count != before;) {
        before = count;
        count = 0;
        for (size_t i = 0; i < before; i++) {
            if (may_move(fabric, waits, waits[suspects[i]]))
                waits[suspects[i]].lane = I4_SIM_NONE;
            else
                suspects[count++] = suspects[i];
        }
    }
    return count ? suspects[0] : I4_SIM_NONE;
}

/* Follows the waits from a stuck lane into a cycle, and lists it from its lowest lane. */
static bool list_cycle(const struct i4_fabric *fabric, const struct lane_wait *waits,
                       uint32_t start, uint32_t lanes, struct i4_deadlock *deadlock)
{
    for (uint32_t i = 0; i < lanes; i++)
        start = waits[start].lane;
    size_t count = 1;
    uint32_t lowest = start;
    for (uint32_t at = waits[start].lane; at != start; at = waits[at].lane, count++)
        lowest = I4_MIN(lowest, at);
    deadlock->channels = calloc(count, sizeof *deadlock->channels);
    if (!deadlock->channels)
        return false;
    const struct i4_sim_wiring *wiring = &fabric->model->wiring;
    const unsigned bits = fabric->channels.lane_bits;
    for (uint32_t at = lowest; deadlock->count < count; at = waits[at].lane) {
        const struct i4_packet *packet = &fabric->packets[fabric->channels.lanes[at].first];
        deadlock->channels[deadlock->count++] = (struct i4_waiting_channel){
            wiring->from[at >> bits], wiring->to[at >> bits], at & ((1U << bits) - 1),
            packet->source, packet->destination};
    }
    return true;
}

bool i4_deadlock_find(const struct i4_fabric *fabric, struct i4_deadlock *deadlock,
                      struct i4_error *error)
{
    *deadlock = (struct i4_deadlock){0};
    const uint32_t lanes = i4_wiring_channels(&fabric->model->wiring) << fabric->channels.lane_bits;
    bool *credit_is_due = calloc(lanes, sizeof *credit_is_due);
    struct lane_wait *waits = calloc(lanes, sizeof *waits);
    uint32_t *suspects = calloc(lanes, sizeof *suspects);
    bool done = credit_is_due && waits && suspects;
    if (done) {
        i4_calendar_mark(&fabric->calendar, I4_EVENT_CREDIT, credit_is_due);
        note_waits(fabric, credit_is_due, waits);
        const uint32_t stuck = clear_movable(fabric, waits, suspects, lanes);
        done = stuck == I4_SIM_NONE || list_cycle(fabric, waits, stuck, lanes, deadlock);
    }
    free(credit_is_due);
    free(waits);
    free(suspects);
    return done || i4_fail_memory(error);
}
