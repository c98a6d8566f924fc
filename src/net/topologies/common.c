/* What several topologies need. */
#include <stdarg.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/assert.h"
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

void i4_facts_add(struct i4_facts *facts, const char *key, uint64_t value, const char *working, ...)
{
    I4_ASSERT(facts->detail_count < I4_COUNT(facts->details));
    struct i4_fact_detail *detail = &facts->details[facts->detail_count++];
    *detail = (struct i4_fact_detail){.key = key, .value = value};
    va_list arguments;
    va_start(arguments, working);
    vsnprintf(detail->working, sizeof detail->working, working, arguments);
    va_end(arguments);
}
