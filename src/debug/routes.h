/* The way that the last routing instruction's words took through the network. */
#ifndef I4_DEBUG_ROUTES_H
#define I4_DEBUG_ROUTES_H

#include "debug/step.h"
#include "draw/layout.h"
#include "net/multistage/plan.h"

enum { I4_MAX_ANIMATED = 1024, I4_MAX_DRAWN_NODES = 2048 };

struct i4_routes {
    const struct i4_network *network;
    const struct i4_shape *shape;
    bool on_grid;      /* each PE is a node, so that its links can be drawn on the array */
    bool has_switches; /* `stages` holds a multistage network that is small enough to draw */
    struct i4_multistage stages;
    struct i4_layout layout; /* empty if the network is multistage or too large */

    uint64_t serial;                    /* the step's, when the rest was worked out */
    const struct i4_transfer *transfer; /* NULL unless the last step is a route that is animated */
    bool off_links;                     /* it went through a router of its own, in one jump */
    struct i4_plan *plan;               /* on a multistage network */
    uint32_t legs;                      /* the hops of the longest route, or the passes */

    /* During hop `hop`, word i goes from node from[i] to node to[i]; once there it stays. */
    uint32_t hop;
    uint32_t from[I4_MAX_ANIMATED];
    uint32_t to[I4_MAX_ANIMATED];
};

/* Both fail only when out of memory. A zeroed one may be freed. */
bool i4_routes_init(struct i4_routes *routes, const struct i4_machine *machine);
bool i4_routes_update(struct i4_routes *routes, const struct i4_step *step);
void i4_routes_free(struct i4_routes *routes);

static inline bool i4_routes_has_diagram(const struct i4_routes *routes)
{
    return routes->has_switches || routes->layout.count > 0;
}

/* These two are not for multistage networks. */
void i4_routes_go_to_hop(struct i4_routes *routes, uint32_t hop);

/* The node after `node` on the way to a PE; at the PE, the same node. */
uint32_t i4_routes_next(const struct i4_routes *routes, uint32_t node, uint32_t pe);

/* The word that ends in a PE's RGR, or else the first that the PE sends; or I4_NOWHERE. */
uint32_t i4_routes_word_of(const struct i4_routes *routes, uint32_t pe);

#endif
