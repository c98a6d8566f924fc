/* The token of a token ring, as a filter between a fabric and its workload. */
#ifndef I4_SIM_TOKEN_H
#define I4_SIM_TOKEN_H

#include "sim/fabric.h"

/* Replaces *workload by one in which only the token's holder sends. The result is to be freed with
 * free, after the last run. NULL if memory runs out. */
struct i4_token *i4_token_new(const struct i4_model *model, struct i4_workload *workload);

/* The cycles that the token takes from one station to the next. */
static inline uint32_t i4_token_hop(const struct i4_sim_settings *settings)
{
    return settings->router_delay + settings->link_delay;
}

/* The load of a sender that has a packet in every round of the token, if a round has this many. */
static inline double i4_token_capacity(const struct i4_model *model, double packets)
{
    const double flits = model->settings.packet;
    return flits /
           (packets * flits + (double)model->wiring.terminals * i4_token_hop(&model->settings));
}

#endif
