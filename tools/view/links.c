/* The links between nodes, and the words that hop along them. */
#include "view/stage.h"

enum { MAX_LINKS = 1 << 14 };
enum {
    CORNER_POINTS = 4,
    ARC_POINTS = 10,
    MAX_IDLE_ARCS = 100,
    MIN_LINKED_PITCH = 16,
    MAX_LIT = 2 * I4_MAX_ANIMATED
};

static struct point place_of(const struct view_map *map, uint32_t node)
{
    if (map->layout)
        return (struct point){map->layout->points[node].x, map->layout->points[node].y};
    const uint32_t row = node / map->columns;
    return (struct point){node % map->columns, row};
}

static struct point on_screen(const struct view_map *map, struct point place)
{
    return (struct point){map->origin.x + place.x * map->pitch.x,
                          map->origin.y + place.y * map->pitch.y};
}

struct box view_map_cell(const struct view_map *map, uint32_t node)
{
    return box_around(on_screen(map, place_of(map, node)), map->cell.x, map->cell.y);
}

/* ---- Paths ---- */

void view_path_add(struct view_path *path, struct point point)
{
    path->points[path->count++] = point;
}

static double path_length(const struct view_path *path)
{
    double length = 0;
    for (size_t i = 1; i < path->count; i++)
        length += point_distance(path->points[i - 1], path->points[i]);
    return length;
}

static struct point path_at(const struct view_path *path, double share)
{
    double left = share * path_length(path);
    for (size_t i = 1; i < path->count; i++) {
        const double length = point_distance(path->points[i - 1], path->points[i]);
        if (left < length)
            return point_between(path->points[i - 1], path->points[i], left / length);
        left -= length;
    }
    return path->points[path->count - 1];
}

void view_path_stroke(struct view *view, const struct view_path *path, double thickness,
                      uint32_t colour)
{
    for (size_t i = 1; i < path->count; i++)
        view_stroke_line(&view->canvas, path->points[i - 1], path->points[i], thickness, colour);
}

static void add_curve(struct view_path *path, struct point from, struct point pull, struct point to,
                      int pieces)
{
    for (int i = 0; i <= pieces; i++) {
        const double t = (double)i / pieces;
        view_path_add(path,
                      point_between(point_between(from, pull, t), point_between(pull, to, t), t));
    }
}

static void add_rounded(struct view_path *path, const struct point *corners, size_t count)
{
    const double radius = 0.2;
    view_path_add(path, corners[0]);
    for (size_t i = 1; i + 1 < count; i++) {
        const struct point at = corners[i];
        add_curve(
            path, point_between(at, corners[i - 1], radius / point_distance(at, corners[i - 1])),
            at, point_between(at, corners[i + 1], radius / point_distance(at, corners[i + 1])),
            CORNER_POINTS);
    }
    view_path_add(path, corners[count - 1]);
}

/* A link that wraps around leaves by one edge, runs back between the PEs and enters by the other.
 * That of the spiral enters a row lower, and its last one goes round the outside. `a` has the lower
 * number. */
static bool add_wrap(struct view_path *path, const struct view_map *map, struct point a,
                     struct point b)
{
    const double right = map->columns - 1.0;
    const double bottom = map->rows - 1.0;
    const bool is_torus = a.x == 0 && b.x == right && a.y == b.y;
    if (is_torus || (a.x == right && b.x == 0 && b.y == a.y + 1)) {
        const double out = is_torus ? -0.68 : 0.68;
        const struct point corners[] = {
            a, {a.x + out, a.y}, {a.x + out, a.y + 0.5}, {b.x - out, a.y + 0.5}, {b.x - out, b.y},
            b};
        add_rounded(path, corners, 6);
    } else if (a.x == b.x && a.y == 0 && b.y == bottom) {
        const struct point corners[] = {
            a, {a.x, -0.62}, {a.x + 0.5, -0.62}, {a.x + 0.5, b.y + 0.62}, {b.x, b.y + 0.62}, b};
        add_rounded(path, corners, 6);
    } else if (a.x == 0 && a.y == 0 && b.x == map->last_column && b.y == bottom) {
        const struct point corners[] = {
            a, {-0.86, 0}, {-0.86, b.y + 0.74}, {b.x + 0.68, b.y + 0.74}, {b.x + 0.68, b.y}, b};
        add_rounded(path, corners, 6);
    }
    return path->count > 0;
}

enum shape { STRAIGHT, WRAP, ARC };

/* A long link is curved, so that it is not hidden by the nodes that lie in its way. */
static enum shape trace(const struct view_map *map, uint32_t from, uint32_t to,
                        struct view_path *path)
{
    const struct point a = place_of(map, I4_MIN(from, to));
    const struct point b = place_of(map, I4_MAX(from, to));
    const double length = point_distance(a, b);
    const bool is_slanted = fabs(a.x - b.x) > 0.01 && fabs(a.y - b.y) > 0.01;
    enum shape shape = WRAP;
    path->count = 0;
    if (length < 1.5 || map->is_straight || (map->layout && is_slanted)) {
        shape = STRAIGHT;
        add_curve(path, a, a, b, 1);
    } else if (map->layout || !add_wrap(path, map, a, b)) {
        const struct point middle = point_between(a, b, 0.5);
        const double bow = fmin(0.75 + length * 0.1, map->layout ? 1.4 : 1.3) / length;
        shape = ARC;
        add_curve(path, a,
                  (struct point){middle.x + (b.y - a.y) * bow, middle.y - (b.x - a.x) * bow}, b,
                  ARC_POINTS);
    }
    for (size_t i = 0; i < path->count; i++)
        path->points[i] = on_screen(map, path->points[i]);
    for (size_t i = 0; from > to && i < path->count / 2; i++) {
        const struct point first = path->points[i];
        path->points[i] = path->points[path->count - 1 - i];
        path->points[path->count - 1 - i] = first;
    }
    return shape;
}

/* ---- Links ---- */

static double wire_thickness(const struct view_map *map)
{
    return clamp(fmin(map->pitch.x, map->pitch.y) * 0.045, 1, 4);
}

/* Among many nodes the long links would hide everything, so only the chosen PE's are drawn. */
static void draw_idle_links(struct view *view, const struct view_map *map)
{
    const struct i4_network *network = view->routes.network;
    const struct i4_shape *shape = view->routes.shape;
    const uint64_t ports = (uint64_t)shape->nodes * shape->ports;
    const bool all_arcs = ports <= (map->layout ? MAX_LINKS / 4 : MAX_IDLE_ARCS);
    const uint32_t chosen = i4_network_node(network, view->pe);
    const uint32_t faint = view_colour_mix(view->theme->panel, view->theme->link, 0.65);
    /* Between small cells the links would be too small to see. */
    if (!map->layout && (shape->kind == I4_NET_BUS || shape->kind == I4_NET_CROSSBAR ||
                         map->pitch.y < MIN_LINKED_PITCH))
        return;
    for (uint32_t node = 0; node < shape->nodes; node++) {
        const uint32_t count =
            ports <= MAX_LINKS || node == chosen ? i4_network_ports(network, node) : 0;
        for (uint32_t port = 0; port < count; port++) {
            const uint32_t other = i4_network_neighbour(network, node, port);
            struct view_path path;
            if (other == I4_NO_NODE || (other < node && node != chosen && !shape->one_way))
                continue;
            const enum shape drawn = trace(map, node, other, &path);
            if (drawn == STRAIGHT && (!map->layout || ports <= MAX_IDLE_ARCS))
                view_path_stroke(view, &path, wire_thickness(map), view->theme->link);
            else if (drawn != ARC || all_arcs || node == chosen)
                view_path_stroke(view, &path, fmax(wire_thickness(map) / 2, 1), faint);
        }
    }
}

/* The head stops at the edge of the node. */
static void draw_arrow(struct view *view, const struct view_map *map, const struct view_path *path,
                       uint32_t node, uint32_t colour)
{
    const struct box cell = view_map_cell(map, node);
    size_t last = path->count - 1;
    while (last > 1 && box_holds(cell, path->points[last - 1]))
        last--;
    struct point outside = path->points[last - 1];
    struct point inside = path->points[last];
    for (int i = 0; i < 10; i++) {
        const struct point middle = point_between(outside, inside, 0.5);
        *(box_holds(cell, middle) ? &inside : &outside) = middle;
    }
    view_fill_arrowhead(&view->canvas, path->points[last - 1], inside, 3.6 * wire_thickness(map),
                        colour);
}

static void draw_hop(struct view *view, const struct view_map *map, uint32_t from, uint32_t to,
                     double weight, uint32_t colour)
{
    struct view_path path;
    trace(map, from, to, &path);
    view_path_stroke(view, &path, fmax(wire_thickness(map) * weight, 1), colour);
    if (wire_thickness(map) > 1.4)
        draw_arrow(view, map, &path, to, colour);
}

static void draw_chosen_route(struct view *view, const struct view_map *map, uint32_t colour)
{
    const struct i4_routes *routes = &view->routes;
    const uint32_t word = i4_routes_word_of(routes, view->pe);
    if (word == I4_NOWHERE)
        return;
    const uint32_t pe = routes->transfer->destinations[word];
    uint32_t node = i4_network_node(routes->network, routes->transfer->sources[word]);
    while (node != i4_network_node(routes->network, pe)) {
        const uint32_t next = i4_routes_next(routes, node, pe);
        draw_hop(view, map, node, next, 1.4, colour);
        node = next;
    }
}

void view_draw_links(struct view *view, const struct view_map *map)
{
    struct i4_routes *routes = &view->routes;
    draw_idle_links(view, map);
    if (routes->legs == 0 || !view_is_slow(view))
        return;
    /* At rest, the links of the earlier hops are lit too, as far as a frame has time for. */
    const uint32_t last = view_leg_at(routes->legs, view->player.phase).index;
    const uint32_t earlier =
        view->player.phase < 1 ? 0 : (uint32_t)(MAX_LIT / routes->transfer->count) - 1;
    for (uint32_t hop = last > earlier ? last - earlier : 0; hop <= last; hop++) {
        i4_routes_go_to_hop(routes, hop);
        for (size_t i = 0; i < routes->transfer->count; i++)
            if (routes->from[i] != routes->to[i])
                draw_hop(view, map, routes->from[i], routes->to[i], 0.8, view->theme->route);
    }
    draw_chosen_route(view, map, view->theme->text);
}

/* ---- Words ---- */

uint64_t view_moving_word(const struct view *view, size_t index)
{
    const struct i4_step *effect = view->run->effect;
    return effect->registers[effect->instruction->unit][effect->transfer.sources[index]];
}

void view_draw_token(struct view *view, struct box box, const struct view_heat *heat,
                     const struct view_lettering *lettering, uint64_t word)
{
    const uint32_t colour = view_heat_colour(heat, word);
    const double ring = clamp(box.height * 0.06, 1, 3);
    view_fill_round(&view->canvas, box_inset(box, -ring, -ring), box.height / 2 + ring,
                    view->theme->route);
    view_fill_round(&view->canvas, box, box.height / 2, colour);
    view_draw_value(view, box, lettering, word, view_theme_ink(colour));
}

void view_draw_words(struct view *view, const struct view_map *map)
{
    struct i4_routes *routes = &view->routes;
    if (routes->legs == 0 || view->player.phase >= 1)
        return;
    const struct i4_place landed = view_place_of_register(view, I4_RGR);
    struct view_heat heat;
    view_heat_fit(&heat, view, &landed, false);
    i4_routes_go_to_hop(routes, view_leg_at(routes->legs, view->player.phase).index);
    const struct point size = {map->cell.x * 0.86, map->cell.y * 0.62};
    const double share = ease(view_leg_at(routes->legs, view->player.phase).share * 1.15);
    struct view_lettering lettering =
        view_lettering_for((struct point){size.x * 0.92, size.y * 1.1}, heat.format);
    for (size_t i = 0; i < routes->transfer->count; i++)
        view_lettering_admit(&lettering, view_moving_word(view, i));
    /* Downwards, so that where several meet, the one on top is the one that wins. */
    for (size_t i = routes->transfer->count; i-- > 0;) {
        struct view_path path;
        trace(map, routes->from[i], routes->to[i], &path);
        view_draw_token(view, box_around(path_at(&path, share), size.x, size.y), &heat, &lettering,
                        view_moving_word(view, i));
    }
}
