/* What several topologies need. */
#include <stdarg.h>
#include <stdlib.h>

#include "base/random.h"
#include "net/topologies/topology.h"

bool i4_shape_count(struct i4_shape *shape, uint64_t terminals, struct i4_error *error)
{
    if (terminals > I4_MAX_TERMINALS)
        return i4_fail(error, "it has more than the limit of %d (2^24) terminals",
                       I4_MAX_TERMINALS);
    shape->terminals = shape->nodes = (uint32_t)terminals;
    return true;
}

bool i4_shape_power_of_two(struct i4_shape *shape, uint32_t terminals, struct i4_error *error)
{
    shape->order = i4_log2_ceil(terminals);
    const uint32_t above = 1U << shape->order;
    if (terminals != above)
        return i4_fail(error, "the size must be a power of two, such as %" PRIu32 " or %" PRIu32,
                       above / 2, above);
    return i4_shape_count(shape, terminals, error);
}

uint32_t i4_default_width(uint32_t nodes)
{
    uint32_t height = 1;
    for (uint32_t divisor = 2; divisor * divisor <= nodes; divisor++)
        if (nodes % divisor == 0)
            height = divisor;
    return nodes / height;
}

bool i4_shape_rows(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    const uint32_t nodes = size->of[0];
    const uint32_t width = size->count > 1                        ? size->of[1]
                           : size->fit && size->fit->pes == nodes ? size->fit->width
                                                                  : i4_default_width(nodes);
    if (nodes % width != 0)
        return i4_fail(error, "a width of %" PRIu32 " does not divide %" PRIu32 " nodes", width,
                       nodes);
    shape->grid =
        (struct i4_grid_shape){.dimensions = 2, .sizes = {nodes / width, width}, .wraps = true};
    return i4_shape_count(shape, nodes, error);
}

void i4_fit_power_of_two(const struct i4_fit *fit, struct i4_size *size)
{
    size->of[0] = 1U << i4_log2_ceil(fit->pes);
}

void i4_fit_rows(const struct i4_fit *fit, struct i4_size *size)
{
    size->count = 2;
    size->of[0] = fit->pes / fit->width;
    size->of[1] = fit->width;
}

void *i4_network_table(struct i4_network *network, size_t size)
{
    if (!network->table || size > network->table_size) {
        free(network->table);
        network->table = calloc(size + 1, 1);
        network->table_size = size;
    }
    return network->table;
}

/* With more links than this, only those in use get a counter. */
enum { MOST_DENSE_LINKS = 1 << 24 };

struct link_index {
    uint64_t *keys; /* a hash table of link + 1; NULL if a link's number is its counter's */
    size_t size;
};

static bool open_index(struct i4_network *network, const struct i4_transfer *transfer,
                       struct link_index *index)
{
    const uint64_t links = (uint64_t)network->shape.nodes * network->shape.ports;
    *index = (struct link_index){.size = (size_t)links};
    if (links <= MOST_DENSE_LINKS)
        return true;
    size_t crossings = 1;
    for (size_t i = 0; i < transfer->count; i++)
        crossings += i4_network_hops(network, i4_network_node(network, transfer->sources[i]),
                                     transfer->destinations[i]);
    index->size = (size_t)1 << i4_log2_ceil(crossings + crossings / 2);
    index->keys = calloc(index->size, sizeof *index->keys);
    return index->keys != NULL;
}

static size_t counter_of(const struct link_index *index, uint64_t link)
{
    if (!index->keys)
        return (size_t)link;
    size_t slot = i4_random_mix(link) & (index->size - 1);
    while (index->keys[slot] && index->keys[slot] != link + 1)
        slot = (slot + 1) & (index->size - 1);
    index->keys[slot] = link + 1;
    return slot;
}

bool i4_walk_steps(struct i4_network *network, const struct i4_transfer *transfer, uint64_t *steps)
{
    const struct i4_shape *shape = &network->shape;
    const struct i4_wiring *wiring = network->topology->wiring;
    struct link_index index;
    if (!open_index(network, transfer, &index) || !i4_loads_reserve(&network->loads, index.size)) {
        free(index.keys);
        return false;
    }
    uint32_t longest = 0;
    for (size_t i = 0; i < transfer->count; i++) {
        const uint32_t terminal = transfer->destinations[i];
        const uint32_t end = i4_network_node(network, terminal);
        uint32_t hops = 0;
        for (uint32_t node = i4_network_node(network, transfer->sources[i]); node != end; hops++) {
            const uint32_t port = wiring->next_port(shape, node, terminal);
            i4_loads_add(network->loads, counter_of(&index, (uint64_t)node * shape->ports + port),
                         1);
            node = wiring->neighbour(shape, node, port);
        }
        longest = i4_max(longest, hops);
    }
    free(index.keys);
    *steps = i4_max(longest, i4_loads_take_most(network->loads));
    return true;
}

bool i4_shift_in_one_step(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    (void)shape;
    (void)distance;
    *steps = 1;
    return true;
}

void i4_facts_set(struct i4_facts *facts, enum i4_fact fact, double value, const char *working, ...)
{
    struct i4_figure *figure = &facts->of[fact];
    *figure = (struct i4_figure){.known = true, .exact = true, .value = value};
    va_list arguments;
    va_start(arguments, working);
    vsnprintf(figure->working, sizeof figure->working, working, arguments);
    va_end(arguments);
}
