/* The ILLIAC spiral: links to ±1 and ±WIDTH, modulo N. */
#include "net/network.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

struct i4_network {
    char spec[32];
    uint32_t nodes;
    uint32_t width;
};

enum { LINKS = 4 };

struct i4_network *i4_network_new(const char *spec, const struct i4_fit *fit,
                                  struct i4_error *error)
{
    struct i4_network spiral = {.nodes = fit->pes, .width = fit->width};
    snprintf(spiral.spec, sizeof spiral.spec, "illiac:%u", fit->pes);
    if (strcmp(spec, "illiac") != 0 && strcmp(spec, spiral.spec) != 0) {
        i4_fail(error, "unknown network '%s'", spec);
        return NULL;
    }
    struct i4_network *network = malloc(sizeof *network);
    if (!network) {
        i4_fail_memory(error);
        return NULL;
    }
    *network = spiral;
    return network;
}

void i4_network_free(struct i4_network *network)
{
    free(network);
}

const char *i4_network_spec(const struct i4_network *network)
{
    return network->spec;
}

static uint32_t across(const struct i4_network *network, uint32_t node, unsigned link)
{
    const int64_t offsets[LINKS] = {network->width, -(int64_t)network->width, 1, -1};
    return i4_wrap(node + offsets[link], network->nodes);
}

/* distances[v] is one more than the distance between 0 and v. */
static void search(const struct i4_network *network, uint32_t *distances, uint32_t *queue)
{
    distances[0] = 1;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        for (unsigned link = 0; link < LINKS; link++) {
            const uint32_t next = across(network, queue[head], link);
            if (!distances[next]) {
                distances[next] = distances[queue[head]] + 1;
                queue[tail++] = next;
            }
        }
    }
}

bool i4_network_steps(struct i4_network *network, const struct i4_transfer *transfer,
                      uint64_t *steps)
{
    const uint32_t nodes = network->nodes;
    uint32_t *distances = calloc((size_t)nodes * (2 + LINKS), sizeof *distances);
    if (!distances)
        return false;
    uint32_t *loads = distances + 2 * (size_t)nodes;
    search(network, distances, distances + nodes);
    *steps = 0;
    for (size_t i = 0; i < transfer->count; i++) {
        uint32_t node = transfer->sources[i];
        uint32_t left = i4_wrap((int64_t)node - transfer->destinations[i], nodes);
        if (distances[left] - 1 > *steps)
            *steps = distances[left] - 1;
        for (unsigned link = 0; left != 0;) {
            if (distances[across(network, left, link)] >= distances[left]) {
                link++;
                continue;
            }
            if (++loads[node * LINKS + link] > *steps)
                ++*steps;
            node = across(network, node, link);
            left = across(network, left, link);
        }
    }
    free(distances);
    return true;
}
