/* Any network in Graphviz's language. A path is a chain of extra, coloured edges. */
#include <inttypes.h>
#include <string.h>

#include "draw/layout.h"
#include "draw/page.h"

static void add_escaped(struct i4_text *out, const char *text)
{
    while (*text) {
        const size_t plain = strcspn(text, "\"\\&");
        i4_text_add_printable(out, text, plain);
        text += plain;
        if (*text == '&')
            i4_text_add(out, "&amp;");
        else if (*text)
            i4_text_printf(out, "\\%c", *text);
        text += *text != '\0';
    }
}

static void begin(const struct i4_diagram *figure, bool directed, struct i4_text *out)
{
    const char *spec = i4_network_spec(figure->network);
    i4_text_add(out, directed ? "digraph \"" : "graph \"");
    add_escaped(out, spec);
    i4_text_add(out, "\" {\n  labelloc=t;\n  label=\"");
    add_escaped(out, spec);
    if (figure->caption && *figure->caption) {
        i4_text_add(out, " — ");
        add_escaped(out, figure->caption);
    }
    i4_text_add(out, "\";\n");
}

static void end_path(const struct i4_diagram *figure, size_t pair, struct i4_text *out)
{
    static const char *const styles[] = {"solid", "dashed", "dotted"};
    i4_text_printf(out,
                   " [color=\"%s\", style=%s, penwidth=2.5, dir=forward, tooltip=\"%" PRIu32
                   "→%" PRIu32 "\"];\n",
                   i4_diagram_pen(figure, pair).stroke, styles[pair % 3],
                   figure->pairs->sources[pair], figure->pairs->destinations[pair]);
}

static void add_graph_path(const struct i4_diagram *figure, size_t pair, const char *edge,
                           struct i4_text *out)
{
    const struct i4_network *network = figure->network;
    const uint32_t destination = figure->pairs->destinations[pair];
    uint32_t node = i4_network_node(network, figure->pairs->sources[pair]);
    if (node == i4_network_node(network, destination))
        return;
    i4_text_printf(out, "  %" PRIu32, node);
    if (i4_network_shape(network)->kind == I4_NET_BUS)
        i4_text_printf(out, " %s bus", edge);
    for (uint32_t port; (port = i4_network_next_port(network, node, destination)) != I4_NO_PORT;) {
        node = i4_network_neighbour(network, node, port);
        i4_text_printf(out, " %s %" PRIu32, edge, node);
    }
    end_path(figure, pair, out);
}

static void add_links(const struct i4_diagram *figure, uint32_t node, const char *edge,
                      struct i4_text *out)
{
    const struct i4_network *network = i4_network_intact(figure->network);
    const struct i4_shape *shape = i4_network_shape(network);
    if (shape->kind == I4_NET_BUS) {
        i4_text_printf(out, "  %" PRIu32 " -- bus;\n", node);
        return;
    }
    for (uint32_t port = 0; port < i4_network_ports(network, node); port++) {
        if (!i4_link_starts_here(network, node, port))
            continue;
        const bool failed = i4_network_neighbour(figure->network, node, port) == I4_NO_NODE;
        const bool both = shape->one_way && i4_network_back_port(network, node, port) != I4_NO_PORT;
        i4_text_printf(out, "  %" PRIu32 " %s %" PRIu32 "%s%s;\n", node, edge,
                       i4_network_neighbour(network, node, port), both ? " [dir=both]" : "",
                       failed ? " [style=dotted, label=failed]" : "");
    }
}

static bool add_graph(const struct i4_diagram *figure, struct i4_text *out, struct i4_error *error)
{
    const struct i4_shape *shape = i4_network_shape(figure->network);
    const char *edge = shape->one_way ? "->" : "--";
    const double points_per_unit = 72;
    struct i4_layout layout;
    if (!i4_layout_init(&layout, figure->network, error))
        return false;
    begin(figure, shape->one_way, out);
    i4_text_add(out, "  splines=true;\n  node [shape=circle];\n");
    if (shape->kind == I4_NET_BUS)
        i4_text_printf(out, "  bus [shape=box, pos=\"%.0f,%.0f\"];\n",
                       layout.extent.x / 2 * points_per_unit, -2 * points_per_unit);
    for (uint32_t node = 0; node < layout.count; node++)
        i4_text_printf(out, "  %" PRIu32 " [pos=\"%.0f,%.0f\"];\n", node,
                       layout.points[node].x * points_per_unit,
                       (layout.extent.y - layout.points[node].y) * points_per_unit);
    for (uint32_t node = 0; node < layout.count; node++)
        add_links(figure, node, edge, out);
    for (size_t pair = 0; pair < i4_diagram_pair_count(figure); pair++)
        add_graph_path(figure, pair, edge, out);
    i4_layout_free(&layout);
    return true;
}

/* The switch that a line enters, or the output that it is. */
static void add_end(const struct i4_multistage *net, const char *before, unsigned column,
                    uint32_t line, struct i4_text *out)
{
    char name[I4_SWITCH_NAME_SIZE];
    if (column == net->columns)
        i4_text_printf(out, "%sout%" PRIu32, before, line);
    else
        i4_text_printf(out, "%s\"%s\"", before,
                       i4_switch_name(net, column, i4_multistage_row_at(net, column, line), name));
}

static void add_switch(const struct i4_diagram *figure, unsigned column, uint32_t row,
                       struct i4_text *out)
{
    const struct i4_multistage *net = figure->stages;
    const unsigned state = figure->states ? figure->states[(size_t)column * net->rows + row] : 0;
    char name[I4_SWITCH_NAME_SIZE];
    i4_switch_name(net, column, row, name);
    if (state)
        i4_text_printf(out, "  \"%s\" [label=\"%s\\n%s\"];\n", name, name,
                       i4_switch_state_name(state));
    for (unsigned port = 0; port < i4_multistage_ports(net, column); port++) {
        i4_text_printf(out, "  \"%s\"", name);
        add_end(net, " -> ", column + 1, i4_multistage_follow(net, column, row, port), out);
        i4_text_add(out, i4_diagram_has_failed(figure, column, row, port)
                             ? " [style=dotted, label=failed];\n"
                             : ";\n");
    }
}

static void add_plan(const struct i4_diagram *figure, struct i4_text *out)
{
    const struct i4_multistage *net = figure->stages;
    for (size_t pair = 0; pair < figure->pairs->count; pair++) {
        if (!i4_diagram_shows(figure, pair))
            continue;
        uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
        i4_multistage_trace(net, figure->pairs->sources[pair], i4_diagram_route(figure, pair),
                            lines);
        i4_text_printf(out, "  in%" PRIu32, figure->pairs->sources[pair]);
        for (unsigned column = 0; column <= net->columns; column++)
            add_end(net, " -> ", column, lines[column], out);
        end_path(figure, pair, out);
    }
    for (size_t i = 0; figure->pass == 0 && i < figure->plan->conflicts.count; i++) {
        const struct i4_clash *clash = &figure->plan->conflicts.items[i];
        add_end(net, "  ", clash->column, clash->row * i4_multistage_inputs(net, clash->column),
                out);
        i4_text_add(out, " [color=\"" I4_ALARM "\", penwidth=3, label=\"\\N !\"];\n");
    }
}

static void add_stages(const struct i4_diagram *figure, struct i4_text *out)
{
    const struct i4_multistage *net = figure->stages;
    begin(figure, true, out);
    i4_text_add(out, "  rankdir=LR;\n  node [shape=plaintext];\n");
    for (uint32_t i = 0; i < net->size; i++)
        i4_text_printf(out, "  in%" PRIu32 ", out%" PRIu32 " [label=%" PRIu32 "];\n", i, i, i);
    i4_text_add(out, "  node [shape=box];\n");
    for (uint32_t input = 0; input < net->size; input++) {
        i4_text_printf(out, "  in%" PRIu32, input);
        add_end(net, " -> ", 0, i4_multistage_enter(net, input), out);
        i4_text_add(out, ";\n");
    }
    for (unsigned column = 0; column < net->columns; column++)
        for (uint32_t row = 0; row < i4_multistage_rows(net, column); row++)
            add_switch(figure, column, row, out);
    if (figure->pairs)
        add_plan(figure, out);
}

bool i4_diagram_dot(const struct i4_diagram *figure, struct i4_text *out, struct i4_error *error)
{
    if (!i4_diagram_check_size(figure->network, i4_diagram_pair_count(figure), true, error))
        return false;
    if (figure->stages)
        add_stages(figure, out);
    else if (!add_graph(figure, out, error))
        return false;
    i4_text_add(out, "}\n");
    return !out->failed || i4_fail_memory(error);
}
