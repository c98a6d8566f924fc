/* A station that has a packet keeps the token, sends that one packet, and passes the token on
 * straight after its last flit ("early release").
 *
 * A free token is not moved cycle by cycle. If it left station 2 in cycle 100, and a hop takes 2
 * cycles, then station 5 works out that it will pass in cycle 106, and sleeps until then. If
 * another station has taken it meanwhile, station 5 works out a new time. */
#include "sim/token.h"

#include <stdlib.h>

#include "base/number.h"

struct i4_token {
    struct i4_workload workload;
    uint32_t stations;
    uint32_t hop;
    uint32_t holder; /* or the last one */
    bool is_held;
    uint64_t release; /* the cycle in which it left the holder, or the earliest in which it can */
    struct i4_packet waiting[]; /* at each station; of length 0 if there is none */
};

static uint64_t next_visit(const struct i4_token *token, uint32_t station, uint32_t now)
{
    const uint64_t lap = (uint64_t)token->stations * token->hop;
    const uint64_t hops = 1 + (station + token->stations - token->holder - 1) % token->stations;
    const uint64_t first =
        (token->is_held ? I4_MAX(token->release, now) : token->release) + hops * token->hop;
    return first >= now ? first : first + (now - first + lap - 1) / lap * lap;
}

static bool take(void *context, uint32_t terminal, uint32_t now, struct i4_packet *packet,
                 uint32_t *again)
{
    struct i4_token *token = context;
    struct i4_packet *waiting = &token->waiting[terminal];
    if (token->is_held && token->holder == terminal) { /* its last flit leaves in this cycle */
        token->is_held = false;
        token->release = I4_MAX(token->release, (uint64_t)now + 1);
    }
    if (waiting->length == 0 &&
        !token->workload.take(token->workload.context, terminal, now, waiting, again))
        return false;
    const uint64_t visit = next_visit(token, terminal, now);
    if (visit > now) {
        *again = (uint32_t)I4_MIN(visit, I4_SIM_NONE - 1);
        return false;
    }
    packet->destination = waiting->destination;
    packet->tag = waiting->tag;
    packet->length = waiting->length;
    token->holder = terminal;
    token->is_held = true;
    token->release = (uint64_t)now + waiting->length;
    waiting->length = 0;
    return true;
}

static void deliver(void *context, const struct i4_packet *packet, uint32_t now, bool is_tail)
{
    const struct i4_token *token = context;
    token->workload.deliver(token->workload.context, packet, now, is_tail);
}

struct i4_token *i4_token_new(const struct i4_model *model, struct i4_workload *workload)
{
    const uint32_t stations = model->wiring.terminals;
    struct i4_token *token = calloc(1, sizeof *token + stations * sizeof token->waiting[0]);
    if (!token)
        return NULL;
    token->workload = *workload;
    token->stations = stations;
    token->hop = i4_token_hop(&model->settings);
    token->holder = stations - 1;
    *workload = (struct i4_workload){token, take, deliver};
    return token;
}
