/* The user's own network. graph_file.c reads it, and stored.c holds and routes it. */
#include "base/file.h"
#include "net/graph_file.h"

enum { MAX_BYTES = 16 << 20 };

static bool read_file(struct i4_network *network, const char *path, struct i4_error *error)
{
    if (!*path)
        return i4_fail(error, "write it as file:PATH");
    struct i4_graph_file file = {.name = path, .notes = &network->notes, .error = error};
    struct i4_link_list list = {0};
    const bool read = i4_file_read(path, MAX_BYTES, "a network", &file.contents, error) &&
                      i4_graph_file_parse(&file, &list) &&
                      i4_stored_build(&network->shape, &list, &network->notes, error) &&
                      i4_stored_balance_routes(&network->shape, error);
    i4_link_list_free(&list);
    i4_text_free(&file.contents);
    snprintf(network->spec, sizeof network->spec, "file:%s", path);
    return read;
}

static void details(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct i4_network *intact = shape->stored->intact;
    uint64_t failed = 0;
    for (uint32_t node = 0; intact && node < shape->nodes; node++) {
        for (uint32_t port = 0; port < i4_network_ports(intact, node); port++) {
            const uint32_t next = i4_network_neighbour(intact, node, port);
            const struct i4_stored_port *now = i4_stored_port(shape, node, port);
            failed += now->neighbour != next && (node < next || now->back_port == I4_NO_PORT);
        }
    }
    if (failed > 0)
        i4_facts_add(facts, "failed_links", failed, "the figures below leave them out");
}

const struct i4_topology i4_topology_file = {
    .description = {"file", "PATH",
                    "your own network: a list of links, node-link JSON or BookSim's anynet",
                    "a shortest path, chosen so that all the routes together load the links evenly",
                    NULL},
    .family = I4_FAMILY_DIRECT,
    .read = read_file,
    .wiring = &i4_stored_wiring,
    .formulas = i4_stored_formulas,
    .details = details,
};
