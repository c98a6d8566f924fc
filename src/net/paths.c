#include "net/paths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "net/notation.h"
#include "net/search.h"

/* ---- Large counts ---- */

enum { RESCALE_BITS = 512 };

static struct i4_path_count rescaled(double value, int32_t scale)
{
    if (value < 0x1p600)
        return (struct i4_path_count){value, scale};
    return (struct i4_path_count){ldexp(value, -RESCALE_BITS), scale + RESCALE_BITS};
}

static struct i4_path_count sum_of(struct i4_path_count a, struct i4_path_count b)
{
    if (a.scale == b.scale)
        return rescaled(a.value + b.value, a.scale);
    const int32_t scale = I4_MAX(a.scale, b.scale);
    return rescaled(ldexp(a.value, a.scale - scale) + ldexp(b.value, b.scale - scale), scale);
}

bool i4_path_count_is_exact(struct i4_path_count count)
{
    return count.scale == 0 && count.value <= 0x1p53;
}

/* For a quotient that is a whole number. */
static struct i4_path_count times_ratio(struct i4_path_count count, uint32_t above, uint32_t below)
{
    if (!i4_path_count_is_exact(count))
        return rescaled(count.value * above / below, count.scale);
    const uint64_t whole = (uint64_t)count.value / below;
    const uint64_t rest = (uint64_t)count.value % below * above / below;
    return (struct i4_path_count){(double)whole * above + (double)rest, 0};
}

char *i4_path_count_format(struct i4_path_count count, char out[I4_NUMBER_SIZE])
{
    if (i4_path_count_is_exact(count)) {
        snprintf(out, I4_NUMBER_SIZE, "%.0f", count.value);
        return out;
    }
    const double digits = log10(count.value) + count.scale * log10(2);
    const double exponent = floor(digits + 1e-7); /* so that 9.9999999 does not print as 10 */
    snprintf(out, I4_NUMBER_SIZE, "%.5fe%.0f", pow(10, digits - exponent), exponent);
    return out;
}

/* ---- Shortest paths ---- */

struct goal {
    const struct i4_network *network;
    uint32_t terminal;
    struct i4_reach reach; /* only on a dragonfly, whose route may not be the shortest */
};

static uint32_t distance_left(const struct goal *goal, uint32_t node)
{
    if (i4_network_shape(goal->network)->stored)
        return i4_network_distance(goal->network, node,
                                   i4_network_node(goal->network, goal->terminal));
    return goal->reach.distances ? goal->reach.distances[node]
                                 : i4_network_hops(goal->network, node, goal->terminal);
}

/* The neighbour at that port if it is one link nearer than `left`, and else I4_NO_NODE. */
static uint32_t nearer_neighbour(const struct goal *goal, uint32_t node, uint32_t port,
                                 uint32_t left)
{
    const uint32_t next = i4_network_neighbour(goal->network, node, port);
    return next != I4_NO_NODE && distance_left(goal, next) < left ? next : I4_NO_NODE;
}

bool i4_path_is_reversible(const struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    return shape->grid.plain || shape->kind == I4_NET_HYPERCUBE || shape->kind == I4_NET_CM2;
}

/* The legs can be interleaved in any order, and one half-way round a ring can go either way. */
static struct i4_path_count count_in_grid(const struct i4_network *network, uint32_t node,
                                          uint32_t to)
{
    const struct i4_shape *shape = i4_network_shape(network);
    struct i4_path_count count = {1, 0};
    uint32_t total = 0;
    for (uint32_t i = shape->grid.dimensions, stride = 1; i-- > 0; stride *= shape->grid.sizes[i]) {
        const uint32_t size = shape->grid.sizes[i];
        const uint32_t turn = node + (to / stride % size - node / stride % size) * stride;
        const uint32_t length = i4_network_hops(network, node, turn * shape->concentration);
        for (uint32_t step = 1; step <= length; step++)
            count = times_ratio(count, ++total, step);
        if (shape->grid.wraps && !shape->one_way && size > 2 && 2 * length == size)
            count = times_ratio(count, 2, 1);
    }
    return count;
}

struct tally {
    double value;
    int32_t scale;
    uint32_t added; /* the node last added in, plus one, to pass over its parallel links */
};

static void add_onward(const struct goal *goal, uint32_t node, struct tally *tallies,
                       uint32_t *queue, uint32_t *tail)
{
    const uint32_t left = distance_left(goal, node);
    const struct i4_path_count here = {tallies[node].value, tallies[node].scale};
    for (uint32_t port = 0; port < i4_network_ports(goal->network, node); port++) {
        const uint32_t next = nearer_neighbour(goal, node, port, left);
        if (next == I4_NO_NODE || tallies[next].added == node + 1)
            continue;
        if (!tallies[next].added)
            queue[(*tail)++] = next;
        const struct i4_path_count sum =
            sum_of(here, (struct i4_path_count){tallies[next].value, tallies[next].scale});
        tallies[next] = (struct tally){sum.value, sum.scale, node + 1};
    }
}

static bool count_by_search(const struct goal *goal, uint32_t node, struct i4_path_count *count)
{
    const uint32_t nodes = i4_network_shape(goal->network)->nodes;
    const uint32_t end = i4_network_node(goal->network, goal->terminal);
    struct tally *tallies = calloc(nodes, sizeof *tallies + sizeof(uint32_t));
    if (!tallies)
        return false;
    uint32_t *queue = (uint32_t *)(tallies + nodes);
    tallies[node].value = 1;
    queue[0] = node;
    for (uint32_t head = 0, tail = 1; queue[head] != end; head++)
        add_onward(goal, queue[head], tallies, queue, &tail);
    *count = (struct i4_path_count){tallies[end].value, tallies[end].scale};
    free(tallies);
    return true;
}

static bool count_paths(const struct goal *goal, uint32_t node, struct i4_shortest_paths *found)
{
    const struct i4_shape *shape = i4_network_shape(goal->network);
    found->count = (struct i4_path_count){1, 0};
    if (shape->kind == I4_NET_FATTREE)
        for (uint32_t level = 0; level < found->distance / 2; level++)
            found->count.value *= shape->fat_tree.arity;
    else if (i4_path_is_reversible(goal->network))
        found->count = count_in_grid(goal->network, node, goal->terminal / shape->concentration);
    else if (found->distance > 1)
        return count_by_search(goal, node, &found->count);
    return true;
}

/* `path` holds the nodes up to path[hops]. */
static void list_paths(const struct goal *goal, uint32_t *path, uint32_t hops,
                       struct i4_shortest_paths *found)
{
    const uint32_t node = path[hops];
    if (hops == found->distance) {
        memcpy(found->paths[found->listed++], path, sizeof *found->paths);
        return;
    }
    for (uint32_t port = 0;
         port < i4_network_ports(goal->network, node) && (double)found->listed < found->count.value;
         port++) {
        path[hops + 1] = nearer_neighbour(goal, node, port, found->distance - hops);
        if (path[hops + 1] != I4_NO_NODE &&
            i4_network_port_to(goal->network, node, path[hops + 1]) == port)
            list_paths(goal, path, hops + 1, found);
    }
}

bool i4_shortest_paths_find(const struct i4_network *network, uint32_t source, uint32_t destination,
                            struct i4_shortest_paths *found, struct i4_error *error)
{
    struct goal goal = {.network = network, .terminal = destination};
    if (i4_network_shape(network)->family == I4_FAMILY_DRAGONFLY &&
        !i4_reach_find(network, i4_network_node(network, destination), &goal.reach, error))
        return false;
    uint32_t path[I4_MAX_LISTED_HOPS + 1] = {i4_network_node(network, source)};
    found->distance = distance_left(&goal, path[0]);
    found->listed = 0;
    const bool counted = count_paths(&goal, path[0], found);
    if (counted && found->distance <= I4_MAX_LISTED_HOPS && found->count.scale == 0 &&
        found->count.value <= I4_MAX_LISTED_PATHS)
        list_paths(&goal, path, 0, found);
    i4_reach_free(&goal.reach);
    return counted || i4_fail_memory(error);
}

/* ---- One path ---- */

static bool read_nodes(const char *at, uint32_t limit, struct i4_node_path *path,
                       struct i4_error *error)
{
    size_t capacity = 0;
    const bool bracketed = i4_notation_accept(&at, "[");
    do {
        if (!I4_RESERVE(path->nodes, capacity, path->count + 1))
            return i4_fail_memory(error);
        if (!i4_notation_node(&at, limit, &path->nodes[path->count++], error))
            return false;
        if (!i4_notation_accept(&at, "->") && !i4_notation_accept(&at, "-"))
            i4_notation_accept(&at, ",");
        at += strspn(at, " ");
    } while (*at && !(bracketed && *at == ']'));
    if (bracketed && !i4_notation_accept(&at, "]"))
        return i4_fail_expected(error, at, "']'");
    return !at[strspn(at, " ")] || i4_fail_expected(error, at, "the end");
}

bool i4_path_parse(const char *text, uint32_t limit, struct i4_node_path *path,
                   struct i4_error *error)
{
    struct i4_text plain = {0};
    *path = (struct i4_node_path){0};
    const bool read =
        i4_notation_normalise(text, &plain, error) && read_nodes(plain.bytes, limit, path, error);
    i4_text_free(&plain);
    if (!read) {
        free(path->nodes);
        *path = (struct i4_node_path){0};
        i4_notation_blame(error, "nodes", text);
    }
    return read;
}

/* Each leg is the network's own route to the node where it ends. */
static void route_reversed(const struct i4_network *network, uint32_t node, uint32_t to,
                           struct i4_node_path *path)
{
    const struct i4_shape *shape = i4_network_shape(network);
    size_t done = 0;
    path->nodes[0] = node;
    for (uint32_t i = 0, stride = shape->nodes; i < shape->grid.dimensions; i++) {
        stride /= shape->grid.sizes[i];
        const uint32_t turn = to - to % stride + node % stride;
        done += i4_network_route(network, node * shape->concentration, turn * shape->concentration,
                                 path->nodes + done, path->count - done) -
                1;
        node = turn;
    }
}

bool i4_path_route(const struct i4_network *network, uint32_t source, uint32_t destination,
                   bool reversed, struct i4_node_path *path, struct i4_error *error)
{
    path->count = i4_network_route(network, source, destination, NULL, 0);
    path->nodes = malloc(path->count * sizeof *path->nodes);
    if (!path->nodes)
        return i4_fail_memory(error);
    if (reversed)
        route_reversed(network, i4_network_node(network, source),
                       i4_network_node(network, destination), path);
    else
        i4_network_route(network, source, destination, path->nodes, path->count);
    return true;
}

enum i4_path_verdict i4_path_check(const struct i4_network *network, uint32_t source,
                                   uint32_t destination, const struct i4_node_path *path,
                                   size_t *step)
{
    *step = 0;
    if (path->nodes[0] != i4_network_node(network, source))
        return I4_PATH_WRONG_START;
    while (++*step < path->count)
        if (i4_network_port_to(network, path->nodes[*step - 1], path->nodes[*step]) == I4_NO_PORT)
            return I4_PATH_NO_LINK;
    return path->nodes[--*step] == i4_network_node(network, destination) ? I4_PATH_VALID
                                                                         : I4_PATH_WRONG_END;
}
