/* Opens the network that a command names, with the user's changes, and describes its parts. */
#include <inttypes.h>

#include "commands/net/net.h"

const struct i4_option i4_network_options[] = {
    {.name = "fail",
     .value = "LINKS",
     .help = "take these links down, as in 5-6,0-1; routes avoid them"},
    {.name = "routes",
     .value = "FILE",
     .help = "your own routing table, with rows 'node destination next'"},
    {0},
};

static bool blame(struct i4_error *error, const char *option)
{
    if (error->kind == I4_ERROR_INPUT)
        i4_error_prefix(error, "--%s", option);
    return false;
}

bool i4_change_network(const struct i4_request *request, struct i4_network *network,
                       struct i4_error *error)
{
    struct i4_text links = {0};
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(request->given[i].option->name, "fail") == 0)
            i4_text_printf(&links, "%s ", request->given[i].value);
    const bool failed_as_asked =
        links.failed ? i4_fail_memory(error)
                     : !links.length || i4_network_fail(network, links.bytes, error);
    i4_text_free(&links);
    if (!failed_as_asked)
        return blame(error, "fail");
    const char *routes = i4_option_value(request, "routes");
    return !routes || i4_network_set_routes(network, routes, error) || blame(error, "routes");
}

struct i4_network *i4_open_network(struct i4_request *request, const char *spec,
                                   const struct i4_fit *fit)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(spec, fit, &error);
    if (network && i4_change_network(request, network, &error)) {
        i4_network_add_notes(network, &request->diagnostics);
        return network;
    }
    i4_request_fail(request, &error);
    i4_network_free(network);
    return NULL;
}

const char *i4_net_route_rule(const struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    if (i4_network_intact(network) == network)
        return i4_network_describe(shape->kind)->route;
    return shape->long_routes
               ? "your table, and a shortest path where it has no row"
               : "a shortest path that avoids the failed links, by the usual links where possible";
}

json_t *i4_net_take_text(struct i4_request *request, struct i4_text *text)
{
    json_t *string = i4_json_text(i4_text_string(text));
    request->out.failed |= text->failed;
    i4_text_free(text);
    return string;
}

static void add_coordinates(struct i4_text *out, const struct i4_shape *shape, uint32_t node)
{
    uint32_t stride = shape->nodes;
    for (unsigned i = 0; i < shape->grid.dimensions; i++) {
        stride /= shape->grid.sizes[i];
        i4_text_printf(out, "%c%" PRIu32, i ? ',' : '(', node / stride % shape->grid.sizes[i]);
    }
    i4_text_add(out, ")");
}

static void add_place(struct i4_text *out, const struct i4_network *network, uint32_t node)
{
    const struct i4_shape *shape = i4_network_shape(network);
    if (shape->parts[1]) {
        const uint32_t size = i4_network_shape(shape->parts[1])->nodes;
        i4_text_printf(out, "cluster %" PRIu32 ", node %" PRIu32, node / size, node % size);
    } else if (shape->dragonfly.routers) {
        i4_text_printf(out, "group %" PRIu32 ", router %" PRIu32, node / shape->dragonfly.routers,
                       node % shape->dragonfly.routers);
    } else if (shape->fat_tree.width) {
        i4_text_printf(out, "level %" PRIu32 ", switch %" PRIu32, node / shape->fat_tree.width,
                       node % shape->fat_tree.width);
    } else if (shape->kind == I4_NET_CCC) {
        i4_notation_add_bits(out, node / shape->order, shape->order);
        i4_text_printf(out, ", place %" PRIu32, node % shape->order);
    } else if (shape->order) {
        i4_notation_add_bits(out, node, shape->order);
    } else if (shape->grid.dimensions > 1) {
        add_coordinates(out, shape, node);
    }
}

json_t *i4_net_place(struct i4_request *request, const struct i4_network *network, uint32_t node)
{
    struct i4_text place = {0};
    add_place(&place, i4_network_intact(network), node);
    return i4_net_take_text(request, &place);
}
