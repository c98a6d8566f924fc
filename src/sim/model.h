/* A network with its routers and its routing rule. It does not change once it is made, so any
 * number of runs, in any threads, may share it. */
#ifndef I4_SIM_MODEL_H
#define I4_SIM_MODEL_H

#include "sim/channel.h"
#include "sim/settings.h"
#include "sim/wiring.h"

enum { I4_SIM_MAX_LANES = 1 << 24, I4_ANY_CLASS = I4_SIM_MAX_VCS };

/* Where a packet's head is, and how it came there. */
struct i4_position {
    uint32_t router;
    uint32_t channel;
};

/* Where it goes next, and the VCs that it may take there, a bit each. */
struct i4_hop {
    uint32_t channel;
    uint32_t vcs;
};

struct i4_model;

/* Asked once at each router that a packet's head reaches. */
typedef struct i4_hop i4_route(const struct i4_model *model, struct i4_channels *channels,
                               struct i4_packet *packet, struct i4_position at);

/* A node's coordinates, packed into one word with the fastest dimension lowest. */
struct i4_grid_tables {
    uint64_t *coordinates;
    uint64_t fields[I4_MAX_DIMENSIONS]; /* a mask for each dimension */
    uint64_t sizes[I4_MAX_DIMENSIONS];  /* shifted like the field */
    uint8_t dimension_of_bit[64];
    uint8_t ports; /* for each dimension */
    bool wraps;
    uint32_t two_way; /* a bit for each dimension whose rings have links downward */
};

/* For each link, its place in the graph of the turns that routes take (see datelines.c). */
struct i4_dateline {
    uint32_t component;
    uint32_t rank;
};

struct i4_local_route {
    uint16_t port; /* the first */
    uint16_t hops;
};

struct i4_dragonfly_tables {
    uint32_t *gates;                     /* global links, by [from group][to group][index] */
    struct i4_local_route *local_routes; /* by [from][to], as places in a group */
};

struct i4_model {
    struct i4_sim_settings settings; /* with `vcs` filled in */
    struct i4_sim_wiring wiring;
    i4_route *route;
    uint32_t vcs_needed;
    uint32_t leg_classes;                 /* that one minimal route needs, outside dragonflies */
    uint32_t class_vcs[I4_ANY_CLASS + 1]; /* the VCs of each of the `vcs_needed` classes */
    uint32_t all_vcs;
    uint32_t longest_delay; /* of a link */
    unsigned lane_bits;
    bool needs_room_for_packet;
    bool delays_credits;
    struct i4_grid_tables grid;
    struct i4_dateline *datelines; /* a network has at most one of these two */
    uint32_t *upward; /* for each link, the layers in which it leads up (see layers.c) */
    struct i4_dragonfly_tables dragonfly;
};

/* The settings are within the limits of settings.h, and the network must outlast the model. Returns
 * NULL and fills *error on failure: a rule that the network lacks, too few VCs, and so on. */
struct i4_model *i4_model_new(const struct i4_network *network,
                              const struct i4_sim_settings *settings, struct i4_error *error);
void i4_model_free(struct i4_model *model);

bool i4_network_has_routing(const struct i4_network *network, enum i4_routing routing);

uint32_t i4_model_link_delay(const struct i4_model *model, uint32_t link);

/* The cycles from sending a flit over the longest link until its credit is back; 0 without links.
 */
uint32_t i4_model_round_trip(const struct i4_model *model);

/* Refuses a packet that the switching mode cannot carry through these buffers. */
bool i4_model_check_packet(const struct i4_model *model, uint32_t flits, struct i4_error *error);

static inline bool i4_model_may_deadlock(const struct i4_model *model)
{
    return model->settings.vcs < model->vcs_needed;
}

static inline struct i4_hop i4_hop_out(const struct i4_model *model, const struct i4_packet *packet)
{
    return (struct i4_hop){i4_wiring_ejection(&model->wiring, packet->destination), model->all_vcs};
}

/* Neighbouring links that are equally likely. */
struct i4_link_choice {
    uint32_t first;
    uint32_t count;
};

/* The links that `min` may take from a router other than the exit. `reverses` takes a grid's
 * dimensions in the opposite order. */
struct i4_link_choice i4_model_minimal_links(const struct i4_model *model, uint32_t router,
                                             uint32_t terminal, bool reverses);

/* ---- The families of rules. Each sets `route` and `vcs_needed`, and makes its tables. ---- */

bool i4_grid_prepare(struct i4_model *model, struct i4_error *error);
bool i4_graph_prepare(struct i4_model *model, struct i4_error *error);
bool i4_dragonfly_prepare(struct i4_model *model, struct i4_error *error);

/* The link of the network's own route, or a random one where any will do. */
uint32_t i4_graph_link(const struct i4_sim_wiring *wiring, struct i4_random *random,
                       uint32_t router, uint32_t terminal);

/* The link of a dimension-order route. Bit i of `ties` sends a tie in dimension i downward. */
uint32_t i4_grid_link(const struct i4_model *model, uint32_t router, uint32_t target,
                      uint32_t ties);

/* The link of a route that takes the dimensions in the opposite order. */
uint32_t i4_grid_reverse_link(const struct i4_model *model, uint32_t router, uint32_t target,
                              uint32_t ties);

/* For `valiant` and UGAL outside dragonflies: the terminal by way of whose router a packet is to go
 * from its source, or I4_SIM_NONE for its minimal route. That route is like a detour's second leg,
 * and takes the same VCs. */
uint32_t i4_choose_detour(const struct i4_model *model, struct i4_channels *channels,
                          const struct i4_packet *packet, uint32_t router);

/* The first sets `datelines` and `leg_classes`, for at most 64 ports. The second sets `upward` and
 * the count of layers. Both fail only if memory runs out. */
bool i4_datelines_find(struct i4_model *model);
bool i4_layers_find(struct i4_model *model, uint32_t *count);

/* The layers that a packet leaves on this turn, a bit each. */
static inline uint32_t i4_layers_left(const uint32_t *upward, uint32_t in, uint32_t out)
{
    return ~upward[in] & upward[out];
}

/* The class of a packet on link `out`, if it had `vc_class` on link `in`. */
static inline unsigned i4_datelines_class(const struct i4_dateline *datelines, uint32_t in,
                                          uint32_t out, unsigned vc_class)
{
    if (datelines[in].component != datelines[out].component)
        return 0;
    return vc_class + (datelines[out].rank >= datelines[in].rank);
}

#endif
