/* A network of nodes and links. A link bends as little as will take it clear of the other nodes. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "draw/layout.h"
#include "draw/page.h"

enum { UNIT = 68, RADIUS = 14, CLEARANCE = 20, GHOST_REACH = 54, BENDS = 9, LANE = 5 };

/* A parabola from the middle of one node to the middle of another. */
struct arc {
    struct i4_point from;
    struct i4_point to;
    double bend; /* how far its middle lies to the right of the straight way */
};

struct drawing {
    const struct i4_diagram *figure;
    const struct i4_network *network; /* with any failed links still in it */
    const struct i4_shape *shape;
    struct i4_layout layout; /* in pixels */
    struct i4_point min;     /* with `max`, the corners of all that is drawn */
    struct i4_point max;
    float *bends;    /* of each port's link, seen from that port */
    uint16_t *words; /* drawn so far on each port's link */
    struct i4_text *svg;
};

static size_t slot(const struct drawing *drawing, uint32_t node, uint32_t port)
{
    return (size_t)node * drawing->shape->ports + port;
}

static double length_of(struct arc arc)
{
    return hypot(arc.to.x - arc.from.x, arc.to.y - arc.from.y);
}

/* The point a share of the way along, moved `aside` to the right. */
static struct i4_point point_at(struct arc arc, double share, double aside)
{
    const double dx = arc.to.x - arc.from.x;
    const double dy = arc.to.y - arc.from.y;
    const double out = (4 * share * (1 - share) * arc.bend + aside) / length_of(arc);
    return (struct i4_point){arc.from.x + share * dx - out * dy,
                             arc.from.y + share * dy + out * dx};
}

/* How near the arc comes to a node that lies beside it, up to CLEARANCE. */
static double nearest_miss(const struct drawing *drawing, struct arc arc)
{
    const double length = length_of(arc);
    const double dx = (arc.to.x - arc.from.x) / length;
    const double dy = (arc.to.y - arc.from.y) / length;
    double nearest = CLEARANCE;
    for (uint32_t node = 0; node < drawing->layout.count; node++) {
        const double x = drawing->layout.points[node].x - arc.from.x;
        const double y = drawing->layout.points[node].y - arc.from.y;
        const double share = (x * dx + y * dy) / length;
        if (share < 0.001 || share > 0.999)
            continue;
        const double gap = fabs(y * dx - x * dy - 4 * share * (1 - share) * arc.bend);
        const double slope = 4 * (1 - 2 * share) * arc.bend / length;
        if (gap < nearest * (1 + fabs(slope)))
            nearest = fmin(nearest, gap / hypot(1, slope));
    }
    return nearest;
}

/* Tries each side in turn, starting outward on a grid and inward on a circle. */
static double choose_bend(const struct drawing *drawing, struct arc arc, bool one_way)
{
    const struct i4_point middle = {drawing->layout.extent.x / 2, drawing->layout.extent.y / 2};
    const double facing = (middle.y - arc.from.y) * (arc.to.x - arc.from.x) -
                          (middle.x - arc.from.x) * (arc.to.y - arc.from.y);
    const bool in_a_row = drawing->layout.extent.y == 0;
    if (in_a_row && one_way)
        return -0.3 * length_of(arc) - 8;
    const double step = ((facing < -1) != (drawing->shape->grid.dimensions > 1) ? -1 : 1) *
                        fmax(8, length_of(arc) / 24);
    double best = 0;
    double best_miss = 0;
    for (int attempt = 0; attempt <= 2 * BENDS && best_miss < CLEARANCE; attempt++) {
        const int steps = (attempt + 1) / 2;
        arc.bend = step * (attempt % 2 ? steps : -steps);
        const double miss = nearest_miss(drawing, arc);
        if (miss > best_miss) {
            best = arc.bend;
            best_miss = miss;
        }
    }
    return best;
}

static struct arc arc_of(const struct drawing *drawing, uint32_t node, uint32_t port)
{
    const struct i4_point *points = drawing->layout.points;
    return (struct arc){points[node], points[i4_network_neighbour(drawing->network, node, port)],
                        drawing->bends[slot(drawing, node, port)]};
}

/* The way from a node to its neighbour on a flat grid, if the grid went on past its edges. */
static bool wrap_flat(const struct drawing *drawing, struct arc arc, struct i4_point *way)
{
    const double across = round((arc.to.x - arc.from.x) / UNIT);
    const double down = round((arc.to.y - arc.from.y) / UNIT);
    const bool wraps_across = fabs(across) > 1;
    const bool wraps_down = fabs(down) > 1;
    way->x = wraps_across ? -copysign(GHOST_REACH, across) : across * UNIT;
    way->y = wraps_down ? -copysign(GHOST_REACH, down) : down * UNIT;
    if (wraps_across && drawing->shape->kind == I4_NET_ILLIAC)
        way->y = 0;
    return wraps_across || wraps_down;
}

/* The same in three dimensions, with the ghost between the lines of the layers. */
static bool wrap_solid(const struct drawing *drawing, struct arc arc, struct i4_point *way)
{
    const struct i4_point *points = drawing->layout.points;
    const uint32_t *sizes = drawing->shape->grid.sizes;
    const struct i4_point depth = {points[(size_t)sizes[1] * sizes[2]].x - points[0].x,
                                   points[0].y - points[(size_t)sizes[1] * sizes[2]].y};
    const struct i4_point span = {arc.to.x - arc.from.x, arc.to.y - arc.from.y};
    const bool level = fabs(span.y) < 1;
    const bool upright = fabs(span.x) < 1;
    const double step = level || upright ? points[1].x - points[0].x : hypot(depth.x, depth.y);
    const double reach = level ? 1.5 * depth.x : upright ? 1.5 * depth.y : GHOST_REACH;
    *way = (struct i4_point){-span.x * reach / length_of(arc), -span.y * reach / length_of(arc)};
    return length_of(arc) > 1.5 * step;
}

/* A link round the edge of a grid is drawn as two stubs. Each ends at a ghost: the number of the
 * far node, where that node would be if the grid went on. */
static bool find_ghost(const struct drawing *drawing, struct arc arc, struct i4_point *ghost)
{
    const struct i4_grid_shape *grid = &drawing->shape->grid;
    const bool flat = grid->dimensions == 2 && grid->sizes[0] > 2 && grid->sizes[1] > 2 &&
                      grid->sizes[0] * grid->sizes[1] == drawing->shape->nodes;
    const bool solid = grid->dimensions == 3 && grid->sizes[0] > 1 && grid->sizes[2] > 1;
    struct i4_point way;
    if (!grid->wraps)
        return false;
    if (!(flat && wrap_flat(drawing, arc, &way)) && !(solid && wrap_solid(drawing, arc, &way)))
        return false;
    *ghost = (struct i4_point){arc.from.x + way.x, arc.from.y + way.y};
    return true;
}

static void include(struct drawing *drawing, struct i4_point point, double room)
{
    drawing->min = (struct i4_point){fmin(drawing->min.x, point.x - room),
                                     fmin(drawing->min.y, point.y - room)};
    drawing->max = (struct i4_point){fmax(drawing->max.x, point.x + room),
                                     fmax(drawing->max.y, point.y + room)};
}

static void shape_link(struct drawing *drawing, uint32_t node, uint32_t port)
{
    const uint32_t next = i4_network_neighbour(drawing->network, node, port);
    const uint32_t back = i4_network_back_port(drawing->network, node, port);
    struct arc arc = arc_of(drawing, node, port);
    struct i4_point ghost;
    if (find_ghost(drawing, arc, &ghost)) {
        include(drawing, ghost, RADIUS);
        find_ghost(drawing, (struct arc){arc.to, arc.from, 0}, &ghost);
        include(drawing, ghost, RADIUS);
        return;
    }
    arc.bend = choose_bend(drawing, arc, back == I4_NO_PORT);
    /* Links with the same ends fan out. */
    for (uint32_t other = 0; other < port; other++)
        if (i4_network_neighbour(drawing->network, node, other) == next)
            arc.bend += 2 * LANE;
    drawing->bends[slot(drawing, node, port)] = (float)arc.bend;
    if (back != I4_NO_PORT)
        drawing->bends[slot(drawing, next, back)] = (float)-arc.bend;
    for (int quarter = 1; quarter < 4; quarter++)
        include(drawing, point_at(arc, quarter / 4.0, 0), RADIUS);
}

static bool has_own_terminals(const struct i4_shape *shape)
{
    return shape->terminals != shape->nodes || shape->concentration > 1;
}

static struct i4_point arrange(struct drawing *drawing)
{
    struct i4_layout *layout = &drawing->layout;
    const double unit = drawing->shape->kind == I4_NET_CM2 ? 1.3 * UNIT : UNIT;
    const double room = has_own_terminals(drawing->shape) ? 60 : RADIUS + LANE;
    layout->extent = (struct i4_point){layout->extent.x * unit, layout->extent.y * unit};
    for (uint32_t node = 0; node < layout->count; node++) {
        struct i4_point *point = &layout->points[node];
        *point = (struct i4_point){point->x * unit, point->y * unit};
        include(drawing, *point, room);
    }
    for (uint32_t node = 0; node < layout->count; node++)
        for (uint32_t port = 0; port < i4_network_ports(drawing->network, node); port++)
            if (i4_link_starts_here(drawing->network, node, port))
                shape_link(drawing, node, port);
    for (uint32_t node = 0; node < layout->count; node++) {
        layout->points[node].x -= drawing->min.x;
        layout->points[node].y -= drawing->min.y;
    }
    return (struct i4_point){drawing->max.x - drawing->min.x, drawing->max.y - drawing->min.y};
}

/* From the rim of one node to the rim of the other. */
static void draw_arc(struct i4_text *svg, struct arc arc, double aside, struct i4_pen pen,
                     bool arrow)
{
    const double rim = fmin(0.4, RADIUS / hypot(length_of(arc), 4 * arc.bend));
    const struct i4_point from = point_at(arc, rim, aside);
    const struct i4_point to = point_at(arc, 1 - rim, aside);
    const double inner = 1 - 2 * rim;
    const struct i4_point control = point_at(arc, 0.5, aside + arc.bend * inner * inner);
    if (arc.bend == 0)
        i4_svg_line(svg, from, to, pen);
    else
        i4_svg_curve(svg, from, control, to, pen);
    if (arrow)
        i4_svg_arrowhead(svg, control, to, pen.stroke);
}

static void draw_link(struct drawing *drawing, struct arc arc, double aside, struct i4_pen pen,
                      bool arrow)
{
    struct i4_point out;
    struct i4_point in;
    if (find_ghost(drawing, arc, &out) &&
        find_ghost(drawing, (struct arc){arc.to, arc.from, 0}, &in)) {
        draw_arc(drawing->svg, (struct arc){arc.from, out, 0}, aside, pen, arrow);
        arc.from = in;
    }
    draw_arc(drawing->svg, arc, aside, pen, arrow);
}

/* On a heat map each direction keeps to its own right. */
static void draw_port(struct drawing *drawing, uint32_t node, uint32_t port)
{
    const struct i4_diagram *figure = drawing->figure;
    const struct arc arc = arc_of(drawing, node, port);
    const bool one_way = i4_network_back_port(drawing->network, node, port) == I4_NO_PORT;
    const bool failed = i4_network_neighbour(figure->network, node, port) == I4_NO_NODE;
    if (figure->heat && !failed)
        draw_link(drawing, arc, one_way ? 0 : 3, i4_diagram_heat_pen(figure, node, port), one_way);
    else if (i4_link_starts_here(drawing->network, node, port))
        draw_link(drawing, arc, 0, failed ? I4_FAILED_PEN : i4_diagram_wire(figure), one_way);
    if (!failed || !i4_link_starts_here(drawing->network, node, port))
        return;
    struct arc shown = arc;
    find_ghost(drawing, arc, &shown.to);
    i4_draw_cross(drawing->svg, point_at(shown, 0.5, 0));
}

static void draw_links(struct drawing *drawing, uint32_t node)
{
    const struct i4_network *network = drawing->network;
    for (uint32_t port = 0; port < i4_network_ports(network, node); port++) {
        const uint32_t next = i4_network_neighbour(network, node, port);
        if (next == I4_NO_NODE)
            continue;
        const struct arc arc = arc_of(drawing, node, port);
        draw_port(drawing, node, port);
        /* On an X-Net three stubs share a ghost, which only the square one labels. */
        struct i4_point ghost;
        if (find_ghost(drawing, arc, &ghost) && lround(fabs(ghost.x - arc.from.x)) != UNIT &&
            lround(fabs(ghost.y - arc.from.y)) != UNIT)
            i4_svg_text(drawing->svg, ghost, (struct i4_font){.size = 11, .colour = "#666666"},
                        "%" PRIu32, next);
    }
}

/* Words keep to the right, so those going opposite ways never meet. */
static void draw_path(struct drawing *drawing, size_t pair)
{
    const struct i4_network *network = drawing->figure->network;
    const uint32_t destination = drawing->figure->pairs->destinations[pair];
    uint32_t node = i4_network_node(network, drawing->figure->pairs->sources[pair]);
    const struct i4_pen pen = i4_diagram_pen(drawing->figure, pair);
    i4_diagram_begin_pair(drawing->figure, pair, drawing->svg);
    for (uint32_t port; (port = i4_network_next_port(network, node, destination)) != I4_NO_PORT;) {
        const unsigned lane = drawing->words[slot(drawing, node, port)]++ % 3U;
        const double aside = drawing->figure->pairs->count > 1 ? 3 + 4.0 * lane : 0;
        draw_link(drawing, arc_of(drawing, node, port), aside, pen, true);
        node = i4_network_neighbour(network, node, port);
    }
    i4_svg_end_group(drawing->svg);
}

/* Outside the circle of a dragonfly, and otherwise below the node. */
static void label_terminals(struct drawing *drawing, uint32_t node)
{
    const uint32_t first = i4_network_first_terminal(drawing->network, node);
    if (first == I4_NO_NODE)
        return;
    struct i4_point at = drawing->layout.points[node];
    double angle = M_PI / 2;
    if (drawing->shape->family == I4_FAMILY_DRAGONFLY)
        angle = atan2(at.y + drawing->min.y - drawing->layout.extent.y / 2,
                      at.x + drawing->min.x - drawing->layout.extent.x / 2);
    at.x += drawing->shape->grid.dimensions ? 28 : 42 * cos(angle);
    at.y += 26 * sin(angle);
    const struct i4_font font = {.size = 11, .colour = "#555555"};
    uint32_t last = first;
    while (last + 1 < drawing->shape->terminals &&
           i4_network_node(drawing->network, last + 1) == node)
        last++;
    if (last == first)
        i4_svg_text(drawing->svg, at, font, "%" PRIu32, first);
    else
        i4_svg_text(drawing->svg, at, font, "%" PRIu32 "–%" PRIu32, first, last);
}

static void draw_node(struct drawing *drawing, uint32_t node)
{
    const struct i4_point at = drawing->layout.points[node];
    const bool router = has_own_terminals(drawing->shape);
    i4_svg_circle(drawing->svg, at, RADIUS,
                  (struct i4_pen){I4_INK, 1.2, NULL, router ? "#e8e8e8" : "#fff"});
    i4_svg_text(drawing->svg, at, (struct i4_font){.size = drawing->layout.count > 100 ? 10 : 12},
                "%" PRIu32, node);
    if (router)
        label_terminals(drawing, node);
}

bool i4_draw_graph(const struct i4_diagram *figure, struct i4_text *svg, struct i4_error *error)
{
    struct drawing drawing = {
        .figure = figure,
        .network = i4_network_intact(figure->network),
        .shape = i4_network_shape(i4_network_intact(figure->network)),
        .svg = svg,
    };
    if (!i4_layout_init(&drawing.layout, figure->network, error))
        return false;
    const size_t slots = slot(&drawing, drawing.layout.count, 1);
    drawing.bends = calloc(slots, sizeof *drawing.bends);
    drawing.words = calloc(slots, sizeof *drawing.words);
    const bool ready = drawing.bends && drawing.words;
    if (ready) {
        i4_page_begin(figure, arrange(&drawing), svg);
        for (uint32_t node = 0; node < drawing.layout.count; node++)
            draw_links(&drawing, node);
        for (size_t pair = 0; pair < i4_diagram_pair_count(figure); pair++)
            draw_path(&drawing, pair);
        for (uint32_t node = 0; node < drawing.layout.count; node++)
            draw_node(&drawing, node);
    }
    free(drawing.bends);
    free(drawing.words);
    i4_layout_free(&drawing.layout);
    return ready || i4_fail_memory(error);
}
