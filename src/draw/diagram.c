#include <inttypes.h>

#include "draw/page.h"

static bool has_more_links(const struct i4_network *network, uint32_t limit)
{
    uint32_t links = 0;
    for (uint32_t node = 0; node < i4_network_shape(network)->nodes && links <= limit; node++)
        for (uint32_t port = 0; port < i4_network_ports(network, node); port++)
            links += i4_link_starts_here(network, node, port);
    return links > limit;
}

bool i4_diagram_check_size(const struct i4_network *network, size_t pairs, bool dot,
                           struct i4_error *error)
{
    const struct i4_shape *shape = i4_network_shape(network);
    const bool staged = shape->family == I4_FAMILY_MULTISTAGE;
    const char *figure = dot ? "a DOT file" : "an SVG figure";
    const uint32_t nodes = dot ? I4_DOT_MAX_NODES : I4_SVG_MAX_NODES;
    const uint32_t links = dot ? I4_DOT_MAX_LINKS : I4_SVG_MAX_LINKS;
    if (pairs > I4_DIAGRAM_MAX_PAIRS)
        return i4_fail(error, "a figure shows at most %d pairs, not %zu", I4_DIAGRAM_MAX_PAIRS,
                       pairs);
    if ((staged ? shape->multistage.lines : shape->nodes) > nodes)
        return i4_fail(error, "%s has at most %" PRIu32 " %s, and %s has more", figure, nodes,
                       staged ? "inputs, or links between two stages" : "nodes",
                       i4_network_spec(network));
    if (!staged && shape->kind != I4_NET_BUS && has_more_links(i4_network_intact(network), links))
        return i4_fail(error, "%s has at most %" PRIu32 " links, and %s has more", figure, links,
                       i4_network_spec(network));
    return true;
}

bool i4_diagram_svg(const struct i4_diagram *figure, struct i4_text *out, struct i4_error *error)
{
    if (!i4_diagram_check_size(figure->network, i4_diagram_pair_count(figure), false, error))
        return false;
    const enum i4_net_kind kind = i4_network_shape(figure->network)->kind;
    if (figure->stages)
        out->failed |= !i4_draw_stages(figure, out);
    else if (kind == I4_NET_BUS)
        i4_draw_bus(figure, out);
    else if (kind == I4_NET_CROSSBAR)
        i4_draw_crossbar(figure, out);
    else if (!i4_draw_graph(figure, out, error))
        return false;
    i4_svg_end(out);
    return !out->failed || i4_fail_memory(error);
}
