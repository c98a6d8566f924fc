/* A multistage network: inputs on the left, a column of switches for each stage. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "draw/page.h"
#include "net/multistage/control.h"

enum {
    TOP = 34,  /* the stages' headings */
    SIDE = 36, /* the terminals' numbers */
    LEAD = 16, /* the level part of a wire beside a switch */
    BOX_WIDTH = 44,
    BOX_HEIGHT = 40,
    BOX_GAP = 24,
    PORT_PITCH = 22,
    CELL_HEIGHT = 22,
    CELL_PITCH = 44,
    LABELLED_SIZE = 16, /* up to which lines and cut links are labelled */
};

/* Words that share a line are drawn side by side. */
struct lanes {
    uint16_t count;
    uint16_t latest; /* pair */
};

struct drawing {
    const struct i4_diagram *figure;
    const struct i4_multistage *net;
    struct i4_text *svg;
    bool cells;
    double height;                              /* of a column of switches */
    double left[I4_MULTISTAGE_MAX_COLUMNS + 1]; /* of each column, and of the outputs */
    struct lanes *lanes;                        /* of each line into each column */
    uint16_t *lane_of;                          /* of each pair in each column */
    unsigned cuts;                              /* links lettered so far */
};

static double box_height(const struct drawing *drawing, unsigned column)
{
    const unsigned ports = I4_MAX(i4_multistage_inputs(drawing->net, column),
                                  i4_multistage_ports(drawing->net, column));
    return drawing->cells ? CELL_HEIGHT : BOX_HEIGHT + (ports - 2.0) * PORT_PITCH;
}

/* Every column of switches is spread over the height of the tallest. */
static double row_y(const struct drawing *drawing, unsigned column, double row)
{
    if (drawing->cells)
        return TOP + (row + 1.25) * CELL_PITCH;
    return TOP + 4 + (row + 0.5) * drawing->height / i4_multistage_rows(drawing->net, column);
}

static double port_y(const struct drawing *drawing, unsigned column, uint32_t row, unsigned port)
{
    const double middle = (i4_multistage_ports(drawing->net, column) - 1) / 2.0;
    return row_y(drawing, column, row) + (drawing->cells ? 0 : (port - middle) * PORT_PITCH);
}

/* Where a line enters a column. An output is level with the port that it leaves. */
static double line_y(const struct drawing *drawing, unsigned column, uint32_t line)
{
    column = column == drawing->net->columns ? 0 : column;
    const unsigned inputs = i4_multistage_inputs(drawing->net, column);
    const uint32_t row = line / inputs;
    return row_y(drawing, column, row) + (line % inputs - (inputs - 1) / 2.0) * PORT_PITCH;
}

/* The farther the wires of a gap climb, the more room they get. */
static double gap_width(const struct drawing *drawing, unsigned gap)
{
    const struct i4_multistage *net = drawing->net;
    if (drawing->cells)
        return gap == 0 ? 0 : fmax(110, 36 * pow(net->size >> gap, 0.75) + 70);
    double climb = 0;
    const unsigned before = gap ? gap - 1 : 0;
    const unsigned ports = gap ? i4_multistage_ports(net, before) : net->radix;
    for (uint32_t line = 0; line < i4_multistage_rows(net, before) * ports; line++) {
        const uint32_t next = gap ? i4_multistage_follow(net, before, line / ports, line % ports)
                                  : i4_multistage_enter(net, line);
        const double start =
            gap ? port_y(drawing, before, line / ports, line % ports) : line_y(drawing, 0, line);
        climb = fmax(climb, fabs(line_y(drawing, gap, next) - start));
    }
    return 2 * LEAD + (climb > 0 ? 30 + 1.5 * pow(climb, 0.8) : 0);
}

static struct i4_point measure(struct drawing *drawing)
{
    const struct i4_multistage *net = drawing->net;
    for (unsigned column = 0; column < net->columns; column++)
        drawing->height = fmax(drawing->height, i4_multistage_rows(net, column) *
                                                    (box_height(drawing, column) + BOX_GAP));
    double x = drawing->cells ? 0 : SIDE;
    for (unsigned gap = 0; gap <= net->columns; gap++) {
        drawing->left[gap] = x + gap_width(drawing, gap);
        x = drawing->left[gap] + BOX_WIDTH;
    }
    const bool arrivals = drawing->figure->pairs || drawing->figure->outputs;
    return (struct i4_point){x + (arrivals ? 60 : 0), drawing->cells
                                                          ? row_y(drawing, 0, net->rows + 0.25)
                                                          : TOP + 4 + drawing->height};
}

/* A link of the data manipulator that goes round the ring leaves by one edge of the figure and
 * comes back by the other, with the same letter at both. */
static void draw_cut_link(struct drawing *drawing, struct i4_point from, struct i4_point to,
                          bool downward, struct i4_pen pen, bool lettered)
{
    const double turn = (downward ? 1.0 : -1.0) * drawing->net->size * CELL_PITCH;
    const double slope = (to.x - from.x) / (to.y + turn - from.y);
    const double edges[] = {row_y(drawing, 0, -0.75), row_y(drawing, 0, drawing->net->size - 0.25)};
    const struct i4_point out = {from.x + slope * (edges[downward] - from.y), edges[downward]};
    const struct i4_point in = {to.x + slope * (edges[!downward] - to.y), edges[!downward]};
    i4_svg_line(drawing->svg, from, out, pen);
    i4_svg_line(drawing->svg, in, to, pen);
    if (!lettered || drawing->net->size > LABELLED_SIZE)
        return;
    const double beyond = downward ? 9 : -9;
    const struct i4_font font = {.size = 11, .colour = "#555555"};
    const int letter = 'a' + (int)drawing->cuts++;
    i4_svg_text(drawing->svg, (struct i4_point){out.x, out.y + beyond}, font, "%c", letter);
    i4_svg_text(drawing->svg, (struct i4_point){in.x, in.y - beyond}, font, "%c", letter);
}

static void draw_wire(struct drawing *drawing, struct i4_point from, struct i4_point to,
                      struct i4_pen pen)
{
    const struct i4_point points[] = {from, {from.x + LEAD, from.y}, {to.x - LEAD, to.y}, to};
    i4_svg_polyline(drawing->svg, points, 4, pen);
}

static void draw_link(struct drawing *drawing, struct i4_stage_link link, double offset,
                      struct i4_pen pen, bool lettered)
{
    const uint32_t next = i4_multistage_follow(drawing->net, link.column, link.row, link.port);
    const struct i4_point from = {drawing->left[link.column] + BOX_WIDTH,
                                  port_y(drawing, link.column, link.row, link.port) + offset};
    const struct i4_point to = {drawing->left[link.column + 1],
                                line_y(drawing, link.column + 1, next) + offset};
    if (!drawing->cells)
        draw_wire(drawing, from, to, pen);
    else if (link.column > 0 && (link.port == I4_ADM_PLUS ? next < link.row : next > link.row))
        draw_cut_link(drawing, from, to, link.port == I4_ADM_PLUS, pen, lettered);
    else
        i4_svg_line(drawing->svg, from, to, pen);
}

static void draw_entry(struct drawing *drawing, uint32_t input, double offset, struct i4_pen pen)
{
    if (drawing->cells)
        return;
    const uint32_t line = i4_multistage_enter(drawing->net, input);
    draw_wire(drawing, (struct i4_point){SIDE, line_y(drawing, 0, input) + offset},
              (struct i4_point){drawing->left[0], line_y(drawing, 0, line) + offset}, pen);
}

/* Near the link's start, where it is not yet among the others. */
static void mark_failure(struct drawing *drawing, struct i4_stage_link link)
{
    struct i4_point at = {drawing->left[link.column] + BOX_WIDTH + LEAD / 2.0,
                          port_y(drawing, link.column, link.row, link.port)};
    if (drawing->cells) {
        const uint32_t next = i4_multistage_follow(drawing->net, link.column, link.row, link.port);
        const bool up = link.column ? link.port == I4_ADM_MINUS : next < link.row;
        const double rows = link.port ? drawing->net->size >> (link.column + 1) : 0;
        const double angle = atan2(rows * CELL_PITCH, gap_width(drawing, link.column + 1));
        at.x += 30 * cos(angle) - LEAD / 2.0;
        at.y += (up ? -30 : 30) * sin(angle);
    }
    i4_draw_cross(drawing->svg, at);
}

static void draw_wiring(struct drawing *drawing)
{
    const struct i4_multistage *net = drawing->net;
    const struct i4_pen wire = i4_diagram_wire(drawing->figure);
    for (uint32_t input = 0; input < net->size; input++)
        draw_entry(drawing, input, 0, wire);
    for (unsigned column = 0; column < net->columns; column++) {
        for (uint32_t row = 0; row < i4_multistage_rows(net, column); row++) {
            for (unsigned port = 0; port < i4_multistage_ports(net, column); port++) {
                const struct i4_stage_link link = {column, row, port};
                const bool failed = i4_diagram_has_failed(drawing->figure, column, row, port);
                const struct i4_pen pen =
                    drawing->figure->heat
                        ? i4_diagram_heat_pen(drawing->figure, column * net->rows + row, port)
                        : wire;
                draw_link(drawing, link, 0, failed ? I4_FAILED_PEN : pen, true);
                if (failed)
                    mark_failure(drawing, link);
            }
        }
    }
}

static void draw_box(struct drawing *drawing, unsigned column, uint32_t row, struct i4_pen pen)
{
    const double height = box_height(drawing, column);
    i4_svg_rectangle(
        drawing->svg,
        (struct i4_point){drawing->left[column], row_y(drawing, column, row) - height / 2},
        BOX_WIDTH, height, pen);
}

static void draw_switch(struct drawing *drawing, unsigned column, uint32_t row)
{
    const struct i4_multistage *net = drawing->net;
    const uint8_t *states = drawing->figure->states;
    const bool settable = column < net->columns && !i4_multistage_is_wide(net);
    const unsigned state = settable && states ? states[(size_t)column * net->rows + row] : 0;
    const struct i4_point label = {drawing->left[column] + BOX_WIDTH / 2.0,
                                   row_y(drawing, column, row) -
                                       (drawing->cells ? 0 : box_height(drawing, column) / 2 + 9)};
    char name[I4_SWITCH_NAME_SIZE];
    i4_switch_name(net, column, row, name);
    if (settable)
        i4_svg_begin_switch(drawing->svg, name,
                            i4_switch_state_name(state ? state : I4_SWITCH_STRAIGHT));
    draw_box(drawing, column, row, (struct i4_pen){I4_INK, 1.2, NULL, "#fff"});
    i4_svg_text(drawing->svg, label, (struct i4_font){.size = 12, .bold = i4_is_alpha(*name)}, "%s",
                name);
    if (settable)
        i4_svg_end_group(drawing->svg);
}

static void draw_switches(struct drawing *drawing)
{
    const struct i4_multistage *net = drawing->net;
    const struct i4_font heading = {.size = 12, .colour = "#555555"};
    for (unsigned column = 0; column < net->columns + drawing->cells; column++) {
        const double middle = drawing->left[column] + BOX_WIDTH / 2.0;
        if (column < net->columns)
            i4_svg_text(
                drawing->svg,
                (struct i4_point){drawing->cells
                                      ? (middle + drawing->left[column + 1] + BOX_WIDTH / 2.0) / 2
                                      : middle,
                                  10},
                heading, "stage %u", i4_multistage_stage(net, column));
        for (uint32_t row = 0; row < i4_multistage_rows(net, column); row++)
            draw_switch(drawing, column, row);
    }
}

/* On the cube and Omega, books number a line by the input that it carries with all straight. */
static void number_lines(struct drawing *drawing, uint32_t input)
{
    const struct i4_multistage *net = drawing->net;
    const struct i4_font font = {.size = 9, .anchor = I4_ANCHOR_END, .colour = "#666666"};
    uint32_t line = i4_multistage_enter(net, input);
    for (unsigned column = 0; column < net->columns; column++) {
        const struct i4_point at = {drawing->left[column] - 3,
                                    line_y(drawing, column, line) + (line & 1 ? 9 : -9)};
        if (column > 0 || net->kind == I4_MULTISTAGE_OMEGA)
            i4_svg_text(drawing->svg, at, font, "%" PRIu32, input);
        line = i4_multistage_follow(net, column, line >> 1, line & 1);
    }
}

static void draw_terminals(struct drawing *drawing)
{
    const struct i4_multistage *net = drawing->net;
    const bool numbered = net->kind == I4_MULTISTAGE_CUBE || net->kind == I4_MULTISTAGE_OMEGA;
    for (uint32_t terminal = 0; terminal < net->size && !drawing->cells; terminal++) {
        const double y = line_y(drawing, 0, terminal);
        i4_svg_text(drawing->svg, (struct i4_point){SIDE - 6, y},
                    (struct i4_font){.size = 13, .anchor = I4_ANCHOR_END}, "%" PRIu32, terminal);
        i4_svg_text(drawing->svg, (struct i4_point){drawing->left[net->columns] + 6, y},
                    (struct i4_font){.size = 13, .anchor = I4_ANCHOR_START}, "%" PRIu32, terminal);
        if (numbered && net->size <= LABELLED_SIZE)
            number_lines(drawing, terminal);
    }
}

static void draw_arrival(struct drawing *drawing, uint32_t output, uint32_t input, bool alone,
                         const char *colour)
{
    const double x = drawing->left[drawing->net->columns] + BOX_WIDTH + (drawing->cells ? 6 : -4);
    i4_svg_text(drawing->svg, (struct i4_point){x, line_y(drawing, 0, output)},
                (struct i4_font){.size = 12, .anchor = I4_ANCHOR_START, .colour = colour},
                "from %" PRIu32 "%s", input, alone ? "" : "…");
}

static void draw_through(struct drawing *drawing, unsigned column, double from, double to,
                         struct i4_pen pen)
{
    if (!drawing->cells)
        i4_svg_line(drawing->svg, (struct i4_point){drawing->left[column], from},
                    (struct i4_point){drawing->left[column] + BOX_WIDTH, to}, pen);
}

static void draw_states(struct drawing *drawing)
{
    const struct i4_multistage *net = drawing->net;
    const struct i4_pen pen = i4_svg_series_pen(0);
    for (unsigned column = 0; column < net->columns; column++) {
        for (uint32_t line = 0; line < net->size; line++) {
            const uint32_t row = i4_multistage_row(net, line);
            unsigned state = drawing->figure->states[(size_t)column * net->rows + row];
            if (!state && !drawing->cells)
                state = I4_SWITCH_STRAIGHT;
            for (unsigned port = 0; port < i4_multistage_ports(net, column); port++) {
                if (!i4_switch_joins(net, state, line, port))
                    continue;
                draw_through(drawing, column, line_y(drawing, column, line),
                             port_y(drawing, column, row, port), pen);
                if (drawing->cells)
                    draw_link(drawing, (struct i4_stage_link){column, row, port}, 0, pen, false);
            }
        }
    }
    for (uint32_t output = 0; output < net->size; output++)
        if (drawing->figure->outputs[output] != I4_NO_INPUT)
            draw_arrival(drawing, output, drawing->figure->outputs[output], true, NULL);
}

static void trace(const struct drawing *drawing, size_t pair, uint32_t *lines)
{
    i4_multistage_trace(drawing->net, drawing->figure->pairs->sources[pair],
                        i4_diagram_route(drawing->figure, pair), lines);
}

static void take_lanes(struct drawing *drawing, uint16_t pair)
{
    const struct i4_multistage *net = drawing->net;
    const struct i4_plan *plan = drawing->figure->plan;
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    trace(drawing, pair, lines);
    for (unsigned column = 0; column <= net->columns; column++) {
        struct lanes *lanes = &drawing->lanes[column * net->lines + lines[column]];
        if (!lanes->count || i4_plan_word(plan, lanes->latest) != i4_plan_word(plan, pair))
            lanes->count++;
        lanes->latest = pair;
        drawing->lane_of[pair * (net->columns + 1) + column] = (uint16_t)(lanes->count - 1);
    }
}

static void draw_path(struct drawing *drawing, size_t pair)
{
    const struct i4_multistage *net = drawing->net;
    const struct i4_pen pen = i4_diagram_pen(drawing->figure, pair);
    const uint32_t source = drawing->figure->pairs->sources[pair];
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    trace(drawing, pair, lines);
    i4_diagram_begin_pair(drawing->figure, pair, drawing->svg);
    double before = 0;
    for (unsigned gap = 0; gap <= net->columns; gap++) {
        const struct lanes lanes = drawing->lanes[gap * net->lines + lines[gap]];
        const unsigned lane = drawing->lane_of[pair * (net->columns + 1) + gap];
        const double offset = (lane - (lanes.count - 1) / 2.0) * fmin(5, 10.0 / lanes.count);
        if (gap == 0) {
            draw_entry(drawing, source, offset, pen);
        } else {
            const struct i4_stage_link link = {
                gap - 1, i4_multistage_row_at(net, gap - 1, lines[gap - 1]),
                i4_route_port(net, i4_diagram_route(drawing->figure, pair), gap - 1)};
            draw_through(drawing, link.column, line_y(drawing, gap - 1, lines[gap - 1]) + before,
                         port_y(drawing, link.column, link.row, link.port) + offset, pen);
            draw_link(drawing, link, offset, pen, false);
        }
        if (gap == net->columns && lane == 0)
            draw_arrival(drawing, lines[gap], source, lanes.count == 1, pen.stroke);
        before = offset;
    }
    i4_svg_end_group(drawing->svg);
}

/* A heavy frame and a badge, so that the mark does not rest on colour. */
static void mark_conflict(struct drawing *drawing, const struct i4_clash *clash)
{
    const double height = box_height(drawing, clash->column);
    const struct i4_point at = {drawing->left[clash->column] + BOX_WIDTH + 2,
                                row_y(drawing, clash->column, clash->row) - height / 2 - 4};
    i4_svg_begin_group(drawing->svg, "conflict");
    draw_box(drawing, clash->column, clash->row, (struct i4_pen){.stroke = I4_ALARM, .width = 3});
    i4_svg_circle(drawing->svg, at, 7, (struct i4_pen){.fill = I4_ALARM});
    i4_svg_text(drawing->svg, at, (struct i4_font){.size = 11, .colour = "#fff", .bold = true},
                "!");
    i4_svg_end_group(drawing->svg);
}

static bool draw_plan(struct drawing *drawing)
{
    const struct i4_diagram *figure = drawing->figure;
    const size_t gaps = drawing->net->columns + 1;
    drawing->lanes = calloc(gaps * drawing->net->lines, sizeof *drawing->lanes);
    drawing->lane_of = calloc(gaps * figure->pairs->count + 1, sizeof *drawing->lane_of);
    const bool ready = drawing->lanes && drawing->lane_of;
    for (size_t pair = 0; ready && pair < figure->pairs->count; pair++)
        if (i4_diagram_shows(figure, pair))
            take_lanes(drawing, (uint16_t)pair);
    for (size_t pair = 0; ready && pair < figure->pairs->count; pair++)
        if (i4_diagram_shows(figure, pair))
            draw_path(drawing, pair);
    for (size_t i = 0; figure->pass == 0 && i < figure->plan->conflicts.count; i++)
        mark_conflict(drawing, &figure->plan->conflicts.items[i]);
    free(drawing->lanes);
    free(drawing->lane_of);
    return ready;
}

bool i4_draw_stages(const struct i4_diagram *figure, struct i4_text *svg)
{
    struct drawing drawing = {
        .figure = figure,
        .net = figure->stages,
        .svg = svg,
        .cells = figure->stages->kind == I4_MULTISTAGE_ADM,
    };
    i4_page_begin(figure, measure(&drawing), svg);
    draw_wiring(&drawing);
    draw_switches(&drawing);
    draw_terminals(&drawing);
    if (figure->states)
        draw_states(&drawing);
    return !figure->pairs || draw_plan(&drawing);
}
