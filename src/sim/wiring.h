/* Any network as flat tables of routers and one-way links. A switch of a multistage network is a
 * router; a crossbar is one router; a bus is one link, with every injection channel before it and
 * every ejection channel after it. */
#ifndef I4_SIM_WIRING_H
#define I4_SIM_WIRING_H

#include "net/multistage/multistage.h"
#include "net/network.h"

enum { I4_SIM_MAX_CHANNELS = 1 << 22 };

struct i4_sim_wiring {
    const struct i4_network *network;
    const struct i4_shape *shape;
    const struct i4_shape *intact; /* the shape before any link failed */
    struct i4_multistage stages;   /* no columns, on other networks */
    uint32_t routers;
    uint32_t terminals;
    uint32_t links;       /* unused ports included, which lead back to their own router */
    uint32_t *first_link; /* of each router, and one more; a link is this plus a port */
    uint32_t *from; /* the routers at the ends of each link; `from` has the ejection channels too */
    uint32_t *to;
    uint32_t *entry; /* the routers at which each terminal sends and receives */
    uint32_t *exit;
};

/* The network must outlast the wiring, which is to be closed even if this fails. */
bool i4_wiring_open(struct i4_sim_wiring *wiring, const struct i4_network *network,
                    struct i4_error *error);
void i4_wiring_close(struct i4_sim_wiring *wiring);

/* The link by which the network's own route goes on; the router is not the terminal's exit. At the
 * exit of a multistage network it is the link that leads back to the terminal's input. */
uint32_t i4_wiring_next(const struct i4_sim_wiring *wiring, uint32_t router, uint32_t terminal);

/* False if the routes to a terminal are those to another at its router. */
bool i4_wiring_has_own_routes(const struct i4_sim_wiring *wiring, uint32_t terminal);

/* Whether this switch has several outputs, all equally good, as in the first half of a Beneš. */
bool i4_wiring_has_choice(const struct i4_sim_wiring *wiring, uint32_t router);

static inline bool i4_wiring_is_global(const struct i4_sim_wiring *wiring, uint32_t link)
{
    const uint32_t routers = wiring->intact->dragonfly.routers;
    return routers && wiring->from[link] / routers != wiring->to[link] / routers;
}

static inline uint32_t i4_wiring_injection(const struct i4_sim_wiring *wiring, uint32_t terminal)
{
    return wiring->links + terminal;
}

static inline uint32_t i4_wiring_ejection(const struct i4_sim_wiring *wiring, uint32_t terminal)
{
    return wiring->links + wiring->terminals + terminal;
}

static inline uint32_t i4_wiring_queue(const struct i4_sim_wiring *wiring, uint32_t terminal)
{
    return wiring->links + 2 * wiring->terminals + terminal;
}

static inline uint32_t i4_wiring_channels(const struct i4_sim_wiring *wiring)
{
    return wiring->links + 3 * wiring->terminals;
}

#endif
