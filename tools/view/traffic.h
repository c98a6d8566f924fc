/* The way that the last routing instruction's words took through the network. */
#ifndef I4_VIEW_TRAFFIC_H
#define I4_VIEW_TRAFFIC_H

#include "draw/layout.h"
#include "net/multistage/plan.h"
#include "view/run.h"

enum { VIEW_MAX_ANIMATED = 1024, VIEW_MAX_NODES = 2048, VIEW_MAX_LINKS = 1 << 14 };

struct view_traffic {
    const struct i4_network *network;
    const struct i4_shape *shape;
    bool on_grid;      /* each PE is a node, so that its links can be drawn on the array */
    bool has_switches; /* `stages` holds a multistage network that is small enough to draw */
    struct i4_multistage stages;
    struct i4_layout layout; /* empty if the network is multistage or too large */

    uint64_t effects;                   /* the run's count when the rest was worked out */
    const struct i4_transfer *transfer; /* NULL unless the last step is a route that is animated */
    bool off_links;                     /* it went through a router of its own, in one leap */
    struct i4_plan *plan;               /* on a multistage network */
    uint32_t legs;                      /* the hops of the longest route, or the passes */

    /* During hop `hop`, word i goes from node from[i] to node to[i]; once there it stays. */
    uint32_t hop;
    uint32_t from[VIEW_MAX_ANIMATED];
    uint32_t to[VIEW_MAX_ANIMATED];
};

/* Both fail only for want of memory. A zeroed one may be freed. */
bool view_traffic_init(struct view_traffic *traffic, const struct i4_machine *machine);
bool view_traffic_update(struct view_traffic *traffic, const struct view_run *run);
void view_traffic_free(struct view_traffic *traffic);

static inline bool view_traffic_has_diagram(const struct view_traffic *traffic)
{
    return traffic->has_switches || traffic->layout.count > 0;
}

/* The leg that is under way at a phase of the animation, and how much of it is done. */
struct view_leg {
    uint32_t index;
    double share;
};

struct view_leg view_leg_at(uint32_t legs, double phase);

/* These two are not for multistage networks. */
void view_traffic_go_to_hop(struct view_traffic *traffic, uint32_t hop);

/* The node after `node` on the way to a PE; at the PE, the same node. */
uint32_t view_traffic_next(const struct view_traffic *traffic, uint32_t node, uint32_t pe);

/* The word that ends in a PE's RGR, or else the first that the PE sends; or VIEW_NOWHERE. */
uint32_t view_traffic_word_of(const struct view_traffic *traffic, uint32_t pe);

#endif
