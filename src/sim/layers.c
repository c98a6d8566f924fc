/* Virtual channels for an irregular network, in layers of up-down routing.
 *
 * A layer numbers the routers breadth first from its root, and a link to a lower number leads up. A
 * packet may go up and then down within a layer, which leaves no cycle to wait in. To turn from
 * down to up, it moves on to the next layer, which has another root:
 *
 *     layer 0, root at the top left    south, west: south led down and west leads up, so move on
 *     layer 1, root at the top right   west, south, west, south: all of these lead down
 *
 * Each root is the router farthest from the earlier ones. A route that zigzags in one layer is then
 * likely to be straight in a later one. But where routes are short it is better to keep the first
 * root in all layers, since two turns in a row then cannot both move on. Both ways are counted. */
#include <stdlib.h>

#include "base/number.h"
#include "sim/model.h"

enum roots { MOVING, FIXED, WAYS };

/* A router, in the search of one layer or on the routes to one terminal. */
struct node {
    uint32_t depth;        /* from the root, plus 1 */
    uint32_t number;       /* in the order of the search */
    uint32_t nearest_root; /* its distance, over all the layers so far */
    uint32_t link;         /* of the route, or I4_SIM_NONE */
    uint32_t feeders;      /* routers whose routes have yet to be brought here */
    uint32_t layers[WAYS]; /* in which packets take `link`, a bit each */
};

/* Gives the next root. */
static uint32_t add_layer(struct i4_model *model, uint32_t layer, uint32_t root, struct node *nodes,
                          uint32_t *queue)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    for (uint32_t i = 0; i < wiring->routers; i++)
        nodes[i].depth = 0;
    nodes[queue[0] = root].depth = 1;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        struct node *node = &nodes[queue[i]];
        node->number = i;
        node->nearest_root = layer == 0 ? node->depth : I4_MIN(node->nearest_root, node->depth);
        for (uint32_t link = wiring->first_link[queue[i]]; link < wiring->first_link[queue[i] + 1];
             link++)
            if (nodes[wiring->to[link]].depth == 0)
                nodes[queue[count++] = wiring->to[link]].depth = node->depth + 1;
    }
    for (uint32_t link = 0; link < wiring->links; link++)
        if (nodes[wiring->to[link]].number < nodes[wiring->from[link]].number)
            model->upward[link] |= 1U << layer;
    for (uint32_t i = 0; i < wiring->routers; i++)
        root = nodes[i].nearest_root > nodes[root].nearest_root ? i : root;
    return root;
}

static uint32_t like_first_layer(uint32_t layers)
{
    return layers & 1 ? UINT32_MAX : 0;
}

/* Adds the layers that the routes to a terminal use, a bit each. Bit 32 means too many. */
static void follow_routes(const struct i4_model *model, uint32_t terminal, struct node *nodes,
                          uint32_t *queue, uint64_t used[WAYS])
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    for (uint32_t i = 0; i < wiring->routers; i++) {
        nodes[i].layers[MOVING] = nodes[i].layers[FIXED] = 1;
        nodes[i].link =
            i == wiring->exit[terminal] ? I4_SIM_NONE : i4_wiring_next(wiring, i, terminal);
        if (nodes[i].link != I4_SIM_NONE)
            nodes[wiring->to[nodes[i].link]].feeders++;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < wiring->routers; i++)
        if (nodes[i].feeders == 0 && nodes[i].link != I4_SIM_NONE)
            queue[count++] = i;
    for (uint32_t i = 0; i < count; i++) {
        const struct node *node = &nodes[queue[i]];
        struct node *next = &nodes[wiring->to[node->link]];
        next->feeders--;
        if (next->link == I4_SIM_NONE)
            continue;
        const uint32_t left = i4_layers_left(model->upward, node->link, next->link);
        for (enum roots way = 0; way < WAYS; way++) {
            const uint64_t leaving =
                node->layers[way] & (way == FIXED ? like_first_layer(left) : left);
            next->layers[way] |= (uint32_t)((node->layers[way] & ~leaving) | leaving << 1);
            used[way] |= leaving << 1;
        }
        if (next->feeders == 0)
            queue[count++] = wiring->to[node->link];
    }
}

bool i4_layers_find(struct i4_model *model, uint32_t *count)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    model->upward = calloc((size_t)wiring->links + 1, sizeof *model->upward);
    struct node *nodes = calloc(wiring->routers, sizeof *nodes);
    uint32_t *queue = calloc(wiring->routers, sizeof *queue);
    const bool has_memory = model->upward && nodes && queue;
    for (uint32_t layer = 0, root = 0; has_memory && layer < I4_SIM_MAX_VCS; layer++)
        root = add_layer(model, layer, root, nodes, queue);
    uint64_t used[WAYS] = {1, 1};
    for (uint32_t terminal = 0; has_memory && terminal < wiring->terminals; terminal++)
        if (i4_wiring_has_own_routes(wiring, terminal))
            follow_routes(model, terminal, nodes, queue, used);
    for (uint32_t link = 0; has_memory && used[FIXED] < used[MOVING] && link < wiring->links;
         link++)
        model->upward[link] = like_first_layer(model->upward[link]);
    *count = i4_log2_ceil(I4_MIN(used[FIXED], used[MOVING]) + 1);
    free(nodes);
    free(queue);
    return has_memory;
}
