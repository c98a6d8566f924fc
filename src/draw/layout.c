#include "draw/layout.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_NODES_ON_SPRINGS = 1024 };

/* The step from one node to the next along each dimension, the fastest first. */
struct axes {
    unsigned count;
    uint32_t sizes[I4_MAX_DIMENSIONS];
    struct i4_point steps[I4_MAX_DIMENSIONS];
};

static struct i4_point moved(struct i4_point point, struct i4_point step, double times)
{
    return (struct i4_point){point.x + step.x * times, point.y + step.y * times};
}

/* The third dimension recedes obliquely. Further ones repeat the whole figure across and down in
 * turn, a little askew so that their links do not lie on top of others. */
static void choose_steps(struct axes *axes)
{
    const struct i4_point depth = {0.85, -0.6};
    const double pitch = axes->count < 3 ? 1 : 0.85 * axes->sizes[2] + 0.6;
    struct i4_point extent = {0, 0};
    for (unsigned i = 0; i < axes->count; i++) {
        struct i4_point *step = &axes->steps[i];
        if (i < 2)
            *step = (struct i4_point){i ? 0 : pitch, i ? pitch : 0};
        else if (i == 2)
            *step = depth;
        else
            *step = i % 2 ? (struct i4_point){extent.x + 1.4, 1.15}
                          : (struct i4_point){1.3, extent.y + 1.2};
        extent = moved(extent, (struct i4_point){step->x, fabs(step->y)}, axes->sizes[i] - 1);
    }
}

static struct i4_point point_on(const struct axes *axes, uint32_t node)
{
    struct i4_point point = {0, 0};
    for (unsigned i = 0; i < axes->count; i++) {
        point = moved(point, axes->steps[i], node % axes->sizes[i]);
        node /= axes->sizes[i];
    }
    return point;
}

static void place_grid(struct i4_layout *layout, const struct i4_grid_shape *grid, double pitch)
{
    struct axes axes = {.count = grid->dimensions};
    for (unsigned i = 0; i < axes.count; i++)
        axes.sizes[i] = grid->sizes[axes.count - 1 - i];
    choose_steps(&axes);
    for (uint32_t node = 0; node < layout->count; node++)
        layout->points[node] = moved((struct i4_point){0, 0}, point_on(&axes, node), pitch);
}

/* A large hypercube as a Karnaugh map: every link lies in a row or a column, and the long ones
 * nest. */
static void place_gray_grid(struct i4_layout *layout, unsigned order)
{
    const unsigned across = (order + 1) / 2;
    const double pitch = 1.5;
    for (uint32_t row = 0; row < layout->count >> across; row++)
        for (uint32_t column = 0; column < 1U << across; column++)
            layout->points[(row ^ row >> 1) << across | (column ^ column >> 1)] =
                (struct i4_point){column * pitch, row * pitch};
}

/* Clockwise from the top. */
static struct i4_point on_circle(double radius, double share)
{
    return (struct i4_point){radius * sin(2 * M_PI * share), -radius * cos(2 * M_PI * share)};
}

static double radius_for(double places)
{
    return places < 2 ? 0 : 0.5 / sin(M_PI / places);
}

static void place_circle(struct i4_point *points, uint32_t count)
{
    const double radius = fmax(radius_for(count), 1) * (count <= 16 ? 1.3 : 1);
    for (uint32_t i = 0; i < count; i++)
        points[i] = on_circle(radius, (double)i / count);
}

static struct i4_point cut_corner(struct i4_point corner, struct i4_point edge, bool far_end)
{
    const double scale = 4.6;
    const double cut = 1.7 / hypot(edge.x, edge.y);
    return moved((struct i4_point){corner.x * scale, corner.y * scale}, edge, far_end ? -cut : cut);
}

/* Up to order 3 the cycles are the cut-off corners of the cube; past it, small circles. */
static void place_cycles(struct i4_layout *layout, unsigned order)
{
    struct axes axes = {.count = order};
    for (unsigned i = 0; i < order; i++)
        axes.sizes[i] = 2;
    choose_steps(&axes);
    const double radius = radius_for(order);
    for (uint32_t corner = 0; corner < 1U << order; corner++) {
        const struct i4_point centre = point_on(&axes, corner);
        for (unsigned place = 0; place < order; place++)
            layout->points[corner * order + place] =
                order > 3
                    ? moved(on_circle(radius, (place + 0.3) / order), centre, 2 * radius + 1.2)
                    : cut_corner(centre, axes.steps[place], corner >> place & 1);
    }
}

static void place_tree(struct i4_layout *layout)
{
    const unsigned levels = i4_log2_ceil((uint64_t)layout->count + 1);
    for (uint32_t node = 0; node < layout->count; node++) {
        const unsigned level = i4_log2_ceil((uint64_t)node + 2) - 1;
        const double span = ldexp(1, (int)(levels - 1 - level));
        const double drop = fmax(1.1, ldexp(0.25, (int)levels) / levels);
        layout->points[node] =
            (struct i4_point){(node + 1 - (1U << level) + 0.5) * span, level * drop};
    }
}

static void place_rows(struct i4_layout *layout, uint32_t width, double pitch)
{
    const double rise = fmax(2, width / 5.0);
    for (uint32_t node = 0; node < layout->count; node++) {
        const uint32_t level = node / width;
        layout->points[node] = (struct i4_point){node % width * pitch, -rise * level};
    }
}

/* The groups lie round a circle with a gap between them; Dragonfly+ has its leaves outside. */
static void place_groups(struct i4_layout *layout, const struct i4_dragonfly_shape *shape)
{
    const uint32_t slots = shape->leaves + (shape->groups > 1);
    const double places = (double)slots * shape->groups;
    const double radius = fmax(radius_for(places), 1);
    const double outward = shape->leaves < shape->routers ? 2 : 0;
    for (uint32_t group = 0; group < shape->groups; group++) {
        for (uint32_t place = 0; place < shape->routers; place++) {
            const bool leaf = place < shape->leaves;
            const uint32_t slot = group * slots + (leaf ? place : place - shape->leaves);
            layout->points[group * shape->routers + place] =
                on_circle(leaf ? radius + outward : radius, slot / places);
        }
    }
}

static void place(struct i4_layout *layout, const struct i4_shape *shape)
{
    const bool is_ring = shape->grid.dimensions == 1 && shape->grid.wraps;
    if (shape->family == I4_FAMILY_DRAGONFLY)
        place_groups(layout, &shape->dragonfly);
    else if ((shape->kind == I4_NET_HYPERCUBE || shape->kind == I4_NET_CM2) && shape->order > 4)
        place_gray_grid(layout, shape->order);
    else if (shape->grid.dimensions && !is_ring)
        place_grid(layout, &shape->grid, shape->kind == I4_NET_HYPERX ? 1.4 : 1);
    else if (shape->kind == I4_NET_CCC)
        place_cycles(layout, shape->order);
    else if (shape->kind == I4_NET_TREE)
        place_tree(layout);
    else if (shape->kind == I4_NET_STAR)
        place_circle(layout->points + 1, layout->count - 1);
    else if (shape->kind == I4_NET_FATTREE)
        place_rows(layout, shape->fat_tree.width, 1.3);
    else if (shape->kind == I4_NET_BUS ||
             (shape->kind == I4_NET_SHUFFLE_EXCHANGE && layout->count <= 16))
        place_rows(layout, layout->count, 1.2);
    else
        place_circle(layout->points, layout->count);
}

/* Each cluster has its own room, and the rows are a little askew so that outer links do not lie on
 * top of inner ones. */
static bool place_hybrid(struct i4_layout *layout, const struct i4_shape *shape,
                         struct i4_error *error)
{
    struct i4_layout outer = {0};
    struct i4_layout inner = {0};
    const bool placed = i4_layout_init(&outer, shape->parts[0], error) &&
                        i4_layout_init(&inner, shape->parts[1], error);
    const double room = hypot(inner.extent.x, inner.extent.y) + 1.3;
    for (uint32_t node = 0; placed && node < layout->count; node++) {
        const struct i4_point at = inner.points[node % inner.count];
        const struct i4_point turned = {at.x * cos(0.3) - at.y * sin(0.3),
                                        at.x * sin(0.3) + at.y * cos(0.3)};
        layout->points[node] = moved(turned, outer.points[node / inner.count], room);
    }
    i4_layout_free(&outer);
    i4_layout_free(&inner);
    return placed;
}

static void move_to_corner(struct i4_layout *layout)
{
    struct i4_point min = layout->points[0];
    for (uint32_t i = 0; i < layout->count; i++)
        min = (struct i4_point){fmin(min.x, layout->points[i].x), fmin(min.y, layout->points[i].y)};
    for (uint32_t i = 0; i < layout->count; i++) {
        const struct i4_point point = moved(layout->points[i], min, -1);
        layout->points[i] = point;
        layout->extent =
            (struct i4_point){fmax(layout->extent.x, point.x), fmax(layout->extent.y, point.y)};
    }
}

bool i4_layout_init(struct i4_layout *layout, const struct i4_network *network,
                    struct i4_error *error)
{
    network = i4_network_intact(network);
    const struct i4_shape *shape = i4_network_shape(network);
    *layout = (struct i4_layout){0};
    if (shape->family == I4_FAMILY_MULTISTAGE)
        return i4_fail(error, "%s has columns of switches, not nodes", i4_network_spec(network));
    if (shape->nodes > I4_LAYOUT_MAX_NODES)
        return i4_fail(error, "a layout has at most %d nodes", I4_LAYOUT_MAX_NODES);
    layout->points = calloc(shape->nodes, sizeof *layout->points);
    if (!layout->points)
        return i4_fail_memory(error);
    layout->count = shape->nodes;
    const bool on_springs = shape->kind == I4_NET_FILE && shape->nodes <= MAX_NODES_ON_SPRINGS;
    if (shape->kind == I4_NET_HYBRID && !place_hybrid(layout, shape, error)) {
        i4_layout_free(layout);
        return false;
    }
    if (shape->kind != I4_NET_HYBRID && !(on_springs && i4_layout_by_springs(layout, network)))
        place(layout, shape);
    move_to_corner(layout);
    return true;
}

void i4_layout_free(struct i4_layout *layout)
{
    free(layout->points);
    *layout = (struct i4_layout){0};
}
