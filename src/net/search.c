#include "net/search.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Every network is connected, so the search can stop at the last node: on a dense one that is long
 * before the last link. */
static void spread(const struct i4_network *network, uint32_t source, struct i4_reach *reach)
{
    const uint32_t nodes = i4_network_shape(network)->nodes;
    memset(reach->distances, 0xFF, nodes * sizeof *reach->distances);
    reach->distances[source] = 0;
    reach->nodes[0] = source;
    for (uint32_t head = 0, tail = 1; head < tail && tail < nodes; head++) {
        const uint32_t node = reach->nodes[head];
        const uint32_t ports = i4_network_ports(network, node);
        for (uint32_t port = 0; port < ports; port++) {
            const uint32_t next = i4_network_neighbour(network, node, port);
            if (next == I4_NO_NODE || reach->distances[next] != UINT32_MAX)
                continue;
            reach->farthest = reach->distances[next] = reach->distances[node] + 1;
            reach->nodes[tail++] = next;
        }
    }
}

static bool sort_by_distance(struct i4_reach *reach, uint32_t nodes)
{
    uint32_t *starts = calloc((size_t)reach->farthest + 2, sizeof *starts);
    if (!starts)
        return false;
    for (uint32_t node = 0; node < nodes; node++)
        starts[reach->distances[node] + 1]++;
    for (uint32_t distance = 0; distance < reach->farthest; distance++)
        starts[distance + 1] += starts[distance];
    for (uint32_t node = 0; node < nodes; node++)
        reach->nodes[starts[reach->distances[node]]++] = node;
    free(starts);
    return true;
}

bool i4_reach_find(const struct i4_network *network, uint32_t source, struct i4_reach *reach,
                   struct i4_error *error)
{
    const uint32_t nodes = i4_network_shape(network)->nodes;
    *reach = (struct i4_reach){0};
    if (nodes > I4_MAX_SEARCHED_NODES)
        return i4_fail(error, "%s has %" PRIu32 " nodes, and a search has a limit of %d (2^24)",
                       i4_network_spec(network), nodes, I4_MAX_SEARCHED_NODES);
    reach->distances = malloc(2 * (size_t)nodes * sizeof *reach->distances);
    if (!reach->distances)
        return i4_fail_memory(error);
    reach->nodes = reach->distances + nodes;
    spread(network, source, reach);
    if (sort_by_distance(reach, nodes))
        return true;
    i4_reach_free(reach);
    return i4_fail_memory(error);
}

void i4_reach_free(struct i4_reach *reach)
{
    free(reach->distances);
    *reach = (struct i4_reach){0};
}
