/* What a user chooses about a simulation, and the names and limits of the choices. */
#ifndef I4_SIM_SETTINGS_H
#define I4_SIM_SETTINGS_H

#include "base/random.h"
#include "net/network.h"

enum i4_switching {
    I4_SWITCHING_WORMHOLE,
    I4_SWITCHING_CUT_THROUGH,
    I4_SWITCHING_STORE_AND_FORWARD,
    I4_SWITCHING_CIRCUIT,
    I4_SWITCHING_DROP,
};

/* Which of the packets that wait for a VC gets it: the one created first, or the one that came to
 * this router first. */
enum i4_arbitration { I4_ARBITRATION_OLDEST, I4_ARBITRATION_LOCAL };

enum i4_routing {
    I4_ROUTING_MIN,
    I4_ROUTING_VALIANT,
    I4_ROUTING_ADAPTIVE,
    I4_ROUTING_UGAL_L,
    I4_ROUTING_UGAL_G,
    I4_ROUTING_UGAL_SUM,
    I4_ROUTING_UGAL_L_VC,
    I4_ROUTING_UGAL_L_VCH,
    I4_ROUTING_UGAL_L_CR,
    I4_ROUTING_PAR,
    I4_ROUTING_T_UGAL,
    I4_ROUTING_T_PAR,
    I4_ROUTING_CASCADE,
    I4_ROUTING_O1TURN,
    I4_ROUTING_ROMM,
    I4_ROUTING_WEST_FIRST,
    I4_ROUTINGS
};

enum {
    I4_SIM_MAX_VCS = 32,
    I4_SIM_MAX_FLITS = 32768, /* in a buffer or a packet */
    I4_SIM_MAX_DELAY = 10000,
    I4_SIM_MAX_BURST = 1000000,
    I4_SIM_MAX_SPEEDUP = 16,
    I4_SIM_MAX_THRESHOLD = 1000000000,
    I4_SIM_MAX_CYCLES = 1000000000, /* of a warm-up or a measurement; the last cycle of a trace */
};

struct i4_sim_settings {
    enum i4_routing routing;
    enum i4_switching switching;
    enum i4_arbitration arbitration;
    uint32_t vcs;    /* 0: the default for the network and the routing */
    uint32_t buffer; /* flits for each VC */
    uint32_t packet; /* flits */
    uint32_t burst;  /* the mean number of packets in one; 0 or 1 for no bursts */
    uint32_t router_delay;
    uint32_t link_delay;
    uint32_t global_delay;
    uint32_t speedup;
    double interface_rate; /* the flits a cycle that a terminal can send, if below 1; or 0 */
    int64_t threshold;
    bool allows_deadlock; /* with fewer VCs than the routing needs */
    uint64_t seed;
    uint32_t warmup;
    uint32_t cycles;
};

struct i4_sim_settings i4_sim_defaults(const struct i4_network *network);

/* The length of a cycle and the size of a flit on a real machine; zeros for other networks. */
struct i4_sim_units {
    double microseconds;
    uint32_t flit_bytes;
};

struct i4_sim_units i4_sim_units(const struct i4_network *network);

/* The names of an enum's values, in its order, and then NULL. */
extern const char *const i4_switching_names[];
extern const char *const i4_arbitration_names[];
extern const char *const i4_routing_names[];

/* Finds a name in such a list, or another usual name for it. `what` is for the message: "routing
 * rule". */
bool i4_sim_choose(const char *const *names, const char *what, const char *typed, unsigned *index,
                   struct i4_error *error);

/* Each use of chance has its own stream, so that two rules are compared on the same packets. */
enum i4_random_stream {
    I4_STREAM_ROUTING,
    I4_STREAM_TIMES,
    I4_STREAM_TARGETS,
    I4_STREAM_PLACEMENT,
    I4_STREAM_PERMUTATION
};

static inline struct i4_random i4_sim_stream(uint64_t seed, enum i4_random_stream stream,
                                             uint32_t index)
{
    return (struct i4_random){
        i4_random_mix(i4_random_mix(seed) + ((uint64_t)stream << 32 | index))};
}

#endif
