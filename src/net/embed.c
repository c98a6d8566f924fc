/* Where each guest node goes. embed_measure.c says how good that is. */
#include "net/embed.h"

#include <inttypes.h>
#include <stdlib.h>

#include "net/notation.h"
#include "net/pairs.h"
#include "net/paths.h"

static unsigned gray_bits(const struct i4_grid_shape *grid)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < grid->dimensions; i++)
        bits += i4_log2_ceil(grid->sizes[i]);
    return bits;
}

/* G(i, r) ‖ G(j, s) ‖ … */
static uint32_t gray_code(const struct i4_grid_shape *grid, uint32_t node)
{
    uint32_t code = 0;
    for (unsigned i = grid->dimensions, shift = 0; i-- > 0; shift += i4_log2_ceil(grid->sizes[i])) {
        const uint32_t place = node % grid->sizes[i];
        code |= (place ^ place >> 1) << shift;
        node /= grid->sizes[i];
    }
    return code;
}

/* The node at a place along the snake, which runs backward through every second row and layer. */
static uint32_t snake_node(const struct i4_grid_shape *grid, uint32_t place)
{
    uint32_t node = 0;
    for (uint32_t i = grid->dimensions, stride = 1; i-- > 0; stride *= grid->sizes[i]) {
        const uint32_t digit = place % grid->sizes[i];
        place /= grid->sizes[i];
        node += (place % 2 ? grid->sizes[i] - 1 - digit : digit) * stride;
    }
    return node;
}

static bool is_line(const struct i4_shape *shape)
{
    return shape->grid.plain && shape->grid.dimensions == 1;
}

static bool suits(enum i4_embed_method method, const struct i4_shape *guest,
                  const struct i4_shape *host)
{
    if (method == I4_EMBED_SNAKE)
        return guest->grid.plain && host->grid.plain && (is_line(guest) || is_line(host));
    if (method != I4_EMBED_GRAY)
        return true;
    if (guest->kind == I4_NET_HYPERCUBE)
        return host->grid.plain && host->nodes == guest->nodes;
    return guest->grid.plain && host->kind == I4_NET_HYPERCUBE &&
           gray_bits(&guest->grid) <= host->order;
}

enum i4_embed_method i4_embed_usual_method(const struct i4_network *guest,
                                           const struct i4_network *host)
{
    const struct i4_shape *from = i4_network_shape(guest);
    const struct i4_shape *to = i4_network_shape(host);
    if (from->grid.plain && suits(I4_EMBED_GRAY, from, to))
        return I4_EMBED_GRAY;
    return suits(I4_EMBED_SNAKE, from, to) && is_line(from) != is_line(to) ? I4_EMBED_SNAKE
                                                                           : I4_EMBED_PLAIN;
}

static void map_by_method(enum i4_embed_method method, const struct i4_shape *guest,
                          const struct i4_shape *host, uint32_t *map)
{
    for (uint32_t i = 0; i < guest->nodes; i++) {
        if (method == I4_EMBED_PLAIN)
            map[i] = i;
        else if (method == I4_EMBED_GRAY && guest->grid.plain)
            map[i] = gray_code(&guest->grid, i);
        else if (method == I4_EMBED_GRAY)
            map[gray_code(&host->grid, i)] = i;
        else if (is_line(guest))
            map[i] = snake_node(&host->grid, i);
        else
            map[snake_node(&guest->grid, i)] = i;
    }
}

/* ---- A map that the user gives ---- */

static bool read_list(const char *text, uint32_t guests, uint32_t hosts, struct i4_pairs *pairs,
                      struct i4_error *error)
{
    struct i4_node_path list;
    if (!i4_path_parse(text, hosts, &list, error))
        return false;
    *pairs = (struct i4_pairs){.count = list.count, .destinations = list.nodes};
    if (list.count != guests)
        return i4_fail(error, "the map lists %zu nodes, and the guest has %" PRIu32, list.count,
                       guests);
    pairs->sources = malloc(guests * sizeof *pairs->sources);
    for (uint32_t i = 0; pairs->sources && i < guests; i++)
        pairs->sources[i] = i;
    return pairs->sources || i4_fail_memory(error);
}

/* The caller frees *pairs, also after a failure. */
static bool read_pairs(const char *text, uint32_t guests, uint32_t hosts, struct i4_pairs *pairs,
                       struct i4_error *error)
{
    struct i4_text plain = {0};
    const bool normalised = i4_notation_normalise(text, &plain, error);
    const char *at = i4_text_string(&plain);
    const bool arrows = strstr(at, "->");
    const bool list = !arrows && strchr("0123456789[", at[strspn(at, " ")]);
    i4_text_free(&plain);
    if (!normalised)
        return false;
    if (list)
        return read_list(text, guests, hosts, pairs, error);
    if (!i4_pairs_parse(text, hosts, pairs, error))
        return false;
    /* A function acts on the host's terminals, of which the guest uses the first. */
    pairs->count = arrows ? pairs->count : guests;
    return true;
}

/* `taken` is zeros, one for each host terminal. */
static bool map_pairs(const struct i4_pairs *pairs, uint32_t guests, uint32_t *taken, uint32_t *map,
                      struct i4_error *error)
{
    memset(map, 0xFF, guests * sizeof *map);
    for (size_t i = 0; i < pairs->count; i++) {
        const uint32_t node = pairs->sources[i];
        const uint32_t place = pairs->destinations[i];
        if (node >= guests)
            return i4_fail(error,
                           "the map places %" PRIu32 ", but the guest's nodes are 0 to %" PRIu32,
                           node, guests - 1);
        if (map[node] != I4_NO_NODE)
            return i4_fail(error, "the map places guest node %" PRIu32 " twice", node);
        if (taken[place])
            return i4_fail(error, "the map puts both %" PRIu32 " and %" PRIu32 " on %" PRIu32,
                           taken[place] - 1, node, place);
        map[node] = place;
        taken[place] = node + 1;
    }
    for (uint32_t node = 0; node < guests; node++)
        if (map[node] == I4_NO_NODE)
            return i4_fail(error, "the map gives guest node %" PRIu32 " no place", node);
    return true;
}

static bool map_as_given(const char *text, uint32_t guests, uint32_t hosts, uint32_t *map,
                         struct i4_error *error)
{
    struct i4_pairs pairs = {0};
    uint32_t *taken = calloc(hosts, sizeof *taken);
    const bool mapped = taken ? read_pairs(text, guests, hosts, &pairs, error) &&
                                    map_pairs(&pairs, guests, taken, map, error)
                              : i4_fail_memory(error);
    i4_pairs_free(&pairs);
    free(taken);
    return mapped;
}

/* ---- The whole ---- */

static bool check_network(const struct i4_network *network, struct i4_error *error)
{
    const struct i4_shape *shape = i4_network_shape(network);
    const char *spec = i4_network_spec(network);
    if (!i4_network_has_links(network))
        return i4_fail(error,
                       "%s has no fixed links between its terminals, and an embedding needs them",
                       spec);
    if (shape->terminals > I4_MAX_EMBEDDED || shape->nodes > I4_MAX_EMBEDDED ||
        (uint64_t)shape->nodes * shape->ports > I4_MAX_EMBEDDED_PORTS)
        return i4_fail(error,
                       "%s is past the limit for an embedding: 2^20 nodes or terminals, and 2^25 "
                       "for the nodes times their most ports",
                       spec);
    return true;
}

static bool check_pair(const struct i4_network *guest, const struct i4_network *host,
                       enum i4_embed_method method, struct i4_error *error)
{
    const struct i4_shape *from = i4_network_shape(guest);
    const struct i4_shape *to = i4_network_shape(host);
    if (!check_network(guest, error) || !check_network(host, error))
        return false;
    if (from->nodes > to->terminals)
        return i4_fail(error, "the %" PRIu32 " nodes of %s do not fit in the %" PRIu32 " of %s",
                       from->nodes, i4_network_spec(guest), to->terminals, i4_network_spec(host));
    if (suits(method, from, to))
        return true;
    if (method == I4_EMBED_SNAKE)
        return i4_fail(error,
                       "a snake needs a line or ring on one side, and a mesh or torus on the "
                       "other");
    return i4_fail(error, "a Gray code takes a line, ring, mesh or torus to a hypercube with bits "
                          "enough for each side, or a hypercube to one of its own size");
}

bool i4_embed(const struct i4_network *guest, const struct i4_network *host,
              enum i4_embed_method method, const char *map, struct i4_embedding *embedding,
              struct i4_error *error)
{
    const struct i4_shape *from = i4_network_shape(guest);
    const struct i4_shape *to = i4_network_shape(host);
    *embedding = (struct i4_embedding){.method = method};
    if (!check_pair(guest, host, method, error))
        return false;
    embedding->map = calloc(from->nodes, sizeof *embedding->map);
    if (!embedding->map)
        return i4_fail_memory(error);
    if (method != I4_EMBED_GIVEN)
        map_by_method(method, from, to, embedding->map);
    if ((method != I4_EMBED_GIVEN ||
         map_as_given(map, from->nodes, to->terminals, embedding->map, error)) &&
        i4_embedding_measure(guest, host, embedding, error))
        return true;
    i4_embedding_free(embedding);
    return false;
}

void i4_embedding_free(struct i4_embedding *embedding)
{
    free(embedding->map);
    *embedding = (struct i4_embedding){0};
}
