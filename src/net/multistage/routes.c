#include "net/multistage/looping.h"
#include "net/multistage/planning.h"

/* The bit of the destination that a column settles. */
static unsigned tag_bit(const struct i4_multistage *net, unsigned column)
{
    return net->kind == I4_MULTISTAGE_CUBE ? column : net->columns - 1 - column;
}

/* From the last column back, each takes the next digit of the destination. */
static uint64_t route_by_digits(const struct i4_multistage *net, uint32_t destination)
{
    uint64_t route = 0;
    for (unsigned column = net->columns; destination > 0;) {
        const unsigned ports = i4_multistage_ports(net, --column);
        route |= i4_route_of_port(net, column, destination % ports);
        destination /= ports;
    }
    return route;
}

uint64_t i4_multistage_route(const struct i4_multistage *net, uint32_t source, uint32_t destination)
{
    if (i4_multistage_is_wide(net))
        return route_by_digits(net, destination);
    uint64_t route = 0;
    for (unsigned column = net->columns - net->bits; column < net->columns; column++) {
        const unsigned bit = tag_bit(net, column);
        unsigned port = destination >> bit & 1;
        if (net->kind == I4_MULTISTAGE_ADM) {
            const unsigned move = port || column == 0 ? I4_ADM_PLUS : I4_ADM_MINUS;
            port = port == (source >> bit & 1) ? I4_ADM_STRAIGHT : move;
        }
        route |= i4_route_of_port(net, column, port);
    }
    return route;
}

struct listing {
    const struct i4_multistage *net;
    uint64_t first;
    uint64_t *routes;
    size_t capacity;
    uint64_t count;
};

/* Writes a distance in the digits −1, 0 and 1, from stage 0 upward: an odd one has two ways on. */
static void list_digits(struct listing *listing, unsigned columns, uint32_t distance,
                        uint64_t route)
{
    if (columns == 0) {
        if (route != listing->first && listing->count++ < listing->capacity)
            listing->routes[listing->count - 1] = route;
        return;
    }
    const unsigned column = columns - 1;
    if (distance % 2 == 0) {
        list_digits(listing, column, distance / 2, route);
        return;
    }
    list_digits(listing, column, distance / 2,
                route | i4_route_of_port(listing->net, column, I4_ADM_PLUS));
    if (column > 0)
        list_digits(listing, column, distance / 2 + 1,
                    route | i4_route_of_port(listing->net, column, I4_ADM_MINUS));
}

uint64_t i4_multistage_list_routes(const struct i4_multistage *net, uint32_t source,
                                   uint32_t destination, uint64_t *routes, size_t capacity)
{
    const uint64_t first = i4_multistage_route(net, source, destination);
    uint64_t count = 1;
    for (unsigned column = 0; i4_multistage_has_choice(net, column); column++)
        count *= i4_multistage_ports(net, column);
    for (uint64_t choice = 0; choice < count && choice < capacity; choice++)
        routes[choice] = first | choice;
    if (net->kind != I4_MULTISTAGE_ADM)
        return count;
    struct listing listing = {net, first, routes, capacity, 1};
    list_digits(&listing, net->columns, (destination - source) & (net->size - 1), 0);
    return listing.count;
}

void i4_multistage_trace(const struct i4_multistage *net, uint32_t source, uint64_t route,
                         uint32_t *lines)
{
    lines[0] = i4_multistage_enter(net, source);
    for (unsigned column = 0; column < net->columns; column++)
        lines[column + 1] = i4_multistage_step(net, column, lines[column], route);
}

bool i4_multistage_route_all(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                             uint64_t *routes)
{
    if (net->kind == I4_MULTISTAGE_BENES)
        return i4_looping_route(net, pairs, NULL, pairs->count, routes);
    if (net->kind == I4_MULTISTAGE_CLOS)
        return i4_clos_route(net, pairs, routes);
    for (size_t i = 0; i < pairs->count; i++)
        routes[i] = i4_multistage_route(net, pairs->sources[i], pairs->destinations[i]);
    return true;
}
