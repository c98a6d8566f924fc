/* Where the nodes of a network go on a page or a screen, as a textbook would place them. */
#ifndef I4_DRAW_LAYOUT_H
#define I4_DRAW_LAYOUT_H

#include "base/number.h"
#include "draw/svg.h"
#include "net/network.h"

enum { I4_LAYOUT_MAX_NODES = 1 << 20 };

/* The unit is a node's room: no two are closer than 1. Every point lies from (0, 0) to `extent`,
 * either of whose sides may be 0. */
struct i4_layout {
    uint32_t count;
    struct i4_point *points; /* of each node */
    struct i4_point extent;
};

/* For any network but a multistage one. On failure the layout is empty. */
bool i4_layout_init(struct i4_layout *layout, const struct i4_network *network,
                    struct i4_error *error);
void i4_layout_free(struct i4_layout *layout);

/* springs.c: places the points of a network from a file. False if some would overlap. */
bool i4_layout_by_springs(struct i4_layout *layout, const struct i4_network *network);

#endif
