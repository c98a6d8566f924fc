/* Lays out a graph that has no shape of its own, so that distance on the page follows distance in
 * hops. This is stress minimisation by stochastic gradient descent (Zheng, Pawar and Goodman): take
 * two nodes at random, and move them part of the way to their ideal distance. The part shrinks in
 * each round, and is smaller for nodes that are many hops apart. */
#include <math.h>

#include "base/random.h"
#include "draw/layout.h"

enum { ROUNDS = 30, SPREADING_ROUNDS = 60, MIN_MOVES = 2000 };

static const double link_length = 1.5;

/* Moves both by `share` of what would put them `wanted` apart. */
static void relax(struct i4_point *a, struct i4_point *b, double wanted, double share)
{
    const double dx = a->x - b->x;
    const double dy = a->y - b->y;
    const double length = fmax(sqrt(dx * dx + dy * dy), 1e-9);
    const double move = share * (length - wanted) / (2 * length);
    *a = (struct i4_point){a->x - move * dx, a->y - move * dy};
    *b = (struct i4_point){b->x + move * dx, b->y + move * dy};
}

static void minimise_stress(struct i4_layout *layout, const struct i4_network *network)
{
    const uint32_t count = layout->count;
    struct i4_random random = {1};
    for (uint32_t node = 0; node < count; node++)
        layout->points[node] = (struct i4_point){i4_random_below(&random, 1 << 20) / 0x1p20,
                                                 i4_random_below(&random, 1 << 20) / 0x1p20};
    uint32_t farthest = 1;
    for (uint32_t node = 0; node < count; node++)
        farthest = I4_MAX(farthest, i4_network_distance(network, 0, node));
    const double first_rate = 4.0 * farthest * farthest;
    for (int round = 0; round < ROUNDS; round++) {
        const double rate = first_rate * pow(0.01 / first_rate, (double)round / (ROUNDS - 1));
        for (uint32_t move = 0; move < MIN_MOVES + count * count / 4; move++) {
            const uint32_t a = i4_random_below(&random, count);
            const uint32_t b = i4_random_below(&random, count);
            const double hops = i4_network_distance(network, a, b);
            if (a != b)
                relax(&layout->points[a], &layout->points[b], hops * link_length,
                      fmin(1, rate / (hops * hops)));
        }
    }
}

/* Pushes crowded nodes apart, and gives the least distance that it found. */
static double spread(struct i4_layout *layout, double share)
{
    double nearest = 1;
    for (struct i4_point *a = layout->points; a < layout->points + layout->count; a++) {
        for (struct i4_point *b = layout->points; b < a; b++) {
            const double square = (a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y);
            if (square >= 1)
                continue;
            nearest = fmin(nearest, sqrt(square));
            relax(a, b, 1.1, share);
        }
    }
    return nearest;
}

/* The angle by which most links miss being level or upright. */
static double find_tilt(const struct i4_layout *layout, const struct i4_network *network)
{
    struct i4_point sum = {0, 0};
    for (uint32_t node = 0; node < layout->count; node++) {
        for (uint32_t port = 0; port < i4_network_ports(network, node); port++) {
            const struct i4_point end = layout->points[i4_network_neighbour(network, node, port)];
            const double angle =
                4 * atan2(end.y - layout->points[node].y, end.x - layout->points[node].x);
            sum = (struct i4_point){sum.x + cos(angle), sum.y + sin(angle)};
        }
    }
    return atan2(sum.y, sum.x) / 4;
}

bool i4_layout_by_springs(struct i4_layout *layout, const struct i4_network *network)
{
    minimise_stress(layout, network);
    for (int round = 0; round < SPREADING_ROUNDS && spread(layout, 1) < 1; round++)
        continue;
    const double nearest = spread(layout, 0);
    const double tilt = find_tilt(layout, network);
    for (struct i4_point *at = layout->points; at < layout->points + layout->count; at++)
        *at = (struct i4_point){(at->x * cos(tilt) + at->y * sin(tilt)) / nearest,
                                (at->y * cos(tilt) - at->x * sin(tilt)) / nearest};
    return nearest > 0.3;
}
