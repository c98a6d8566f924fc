/* The bus and the crossbar, which are not drawn as the complete graphs that they route like. */
#include <inttypes.h>

#include "draw/page.h"

static const struct i4_font label = {.size = 12};
static const struct i4_pen outline = {I4_INK, 1.2, NULL, "#fff"};

enum { TAP_PITCH = 56, BOX = 32, DROP = 30, LANE = 7 };

void i4_draw_bus(const struct i4_diagram *figure, struct i4_text *svg)
{
    const uint32_t count = i4_network_shape(figure->network)->terminals;
    const size_t pairs = i4_diagram_pair_count(figure);
    const double bus = BOX + DROP + (double)pairs * LANE;
    const struct i4_point extent = {(double)count * TAP_PITCH, bus + LANE};
    i4_page_begin(figure, extent, svg);
    i4_svg_line(svg, (struct i4_point){0, bus}, (struct i4_point){extent.x, bus},
                (struct i4_pen){.stroke = I4_INK, .width = 4});
    for (uint32_t terminal = 0; terminal < count; terminal++) {
        const double x = (terminal + 0.5) * TAP_PITCH;
        i4_svg_line(svg, (struct i4_point){x, BOX}, (struct i4_point){x, bus},
                    i4_diagram_wire(figure));
        i4_svg_rectangle(svg, (struct i4_point){x - BOX / 2.0, 0}, BOX, BOX, outline);
        i4_svg_text(svg, (struct i4_point){x, BOX / 2.0}, label, "%" PRIu32, terminal);
    }
    /* The words take turns, so each has a lane of its own beside the bus. */
    for (size_t pair = 0; pair < pairs; pair++) {
        const double from = (figure->pairs->sources[pair] + 0.5) * TAP_PITCH - LANE;
        const double to = (figure->pairs->destinations[pair] + 0.5) * TAP_PITCH + LANE;
        const double y = bus - (double)(pair + 1) * LANE;
        const struct i4_point points[] = {{from, BOX}, {from, y}, {to, y}, {to, BOX}};
        const struct i4_pen pen = i4_diagram_pen(figure, pair);
        if (figure->pairs->sources[pair] == figure->pairs->destinations[pair])
            continue;
        i4_diagram_begin_pair(figure, pair, svg);
        i4_svg_polyline(svg, points, 4, pen);
        i4_svg_arrowhead(svg, points[2], points[3], pen.stroke);
        i4_svg_end_group(svg);
    }
}

enum { CELL = 30, EDGE = 44 };

static double crossing(uint32_t terminal)
{
    return EDGE + (terminal + 0.5) * CELL;
}

void i4_draw_crossbar(const struct i4_diagram *figure, struct i4_text *svg)
{
    const struct i4_shape *shape = i4_network_shape(figure->network);
    const struct i4_point end = {crossing(shape->outputs) - CELL / 2.0,
                                 crossing(shape->inputs) - CELL / 2.0};
    const struct i4_font heading = {.size = 12, .colour = "#555555"};
    i4_page_begin(figure, (struct i4_point){end.x + CELL / 2.0, end.y + CELL / 2.0}, svg);
    i4_svg_text(svg, (struct i4_point){(EDGE + end.x) / 2, 6}, heading, "outputs");
    i4_svg_text(svg, (struct i4_point){6, (EDGE + end.y) / 2},
                (struct i4_font){.size = 12, .colour = heading.colour, .upward = true}, "inputs");
    for (uint32_t input = 0; input < shape->inputs; input++) {
        const double y = crossing(input);
        i4_svg_line(svg, (struct i4_point){EDGE - 4, y}, (struct i4_point){end.x, y},
                    i4_diagram_wire(figure));
        i4_svg_text(svg, (struct i4_point){EDGE - 17, y}, label, "%" PRIu32, input);
    }
    for (uint32_t output = 0; output < shape->outputs; output++) {
        const double x = crossing(output);
        i4_svg_line(svg, (struct i4_point){x, EDGE - 4}, (struct i4_point){x, end.y},
                    i4_diagram_wire(figure));
        i4_svg_text(svg, (struct i4_point){x, EDGE - 15}, label, "%" PRIu32, output);
    }
    for (uint32_t row = 0; row < shape->inputs; row++)
        for (uint32_t column = 0; column < shape->outputs; column++)
            i4_svg_circle(svg, (struct i4_point){crossing(column), crossing(row)}, 3, outline);
    for (size_t pair = 0; pair < i4_diagram_pair_count(figure); pair++) {
        const struct i4_point point = {crossing(figure->pairs->destinations[pair]),
                                       crossing(figure->pairs->sources[pair])};
        const struct i4_point points[] = {{EDGE - 4, point.y}, point, {point.x, EDGE - 6}};
        const struct i4_pen pen = i4_diagram_pen(figure, pair);
        i4_diagram_begin_pair(figure, pair, svg);
        i4_svg_polyline(svg, points, 3, pen);
        i4_svg_arrowhead(svg, point, points[2], pen.stroke);
        i4_svg_circle(svg, point, 6, (struct i4_pen){.fill = pen.stroke});
        i4_svg_end_group(svg);
    }
}
