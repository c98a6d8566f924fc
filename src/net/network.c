/* Puts each question to the network's topology, or answers it the slow, general way. */
#include "net/network.h"

#include "net/notation.h"
#include "net/stored.h"

const char *i4_network_spec(const struct i4_network *network)
{
    return network->spec;
}

const struct i4_shape *i4_network_shape(const struct i4_network *network)
{
    return &network->shape;
}

const struct i4_multistage *i4_network_multistage(const struct i4_network *network)
{
    return network->shape.family == I4_FAMILY_MULTISTAGE ? &network->shape.multistage : NULL;
}

bool i4_network_has_links(const struct i4_network *network)
{
    const struct i4_shape *shape = &network->shape;
    return shape->family != I4_FAMILY_MULTISTAGE && shape->kind != I4_NET_BUS &&
           shape->kind != I4_NET_CROSSBAR;
}

const struct i4_network *i4_network_intact(const struct i4_network *network)
{
    const struct i4_stored_graph *stored = network->shape.stored;
    return stored && stored->intact ? stored->intact : network;
}

void i4_network_add_notes(const struct i4_network *network, struct i4_diagnostics *diagnostics)
{
    for (size_t i = 0; i < network->notes.count; i++) {
        const struct i4_diagnostic *note = &network->notes.items[i];
        i4_diagnostics_add(diagnostics, note->severity,
                           (struct i4_location){.file = note->file, .line = note->line}, "%s",
                           note->message);
    }
    diagnostics->failed |= network->notes.failed;
}

bool i4_number_parse(const char *text, uint32_t count, uint32_t *number, struct i4_error *error)
{
    struct i4_text plain = {0};
    bool parsed = i4_notation_normalise(text, &plain, error);
    if (parsed) {
        i4_text_truncate(&plain, plain.length - strlen(" "));
        parsed = i4_notation_word(i4_notation_skip_prefix(plain.bytes), count, number, error);
    }
    i4_text_free(&plain);
    return parsed;
}

bool i4_network_parse_terminal(const struct i4_network *network, const char *text,
                               uint32_t *terminal, struct i4_error *error)
{
    const struct i4_shape *shape = &network->shape;
    if (i4_number_parse(text, shape->terminals, terminal, error))
        return true;
    i4_error_prefix(error, "no such %s on %s",
                    shape->nodes == shape->terminals ? "node" : "terminal", network->spec);
    return false;
}

bool i4_network_check_pair(const struct i4_network *network, uint32_t source, uint32_t destination,
                           struct i4_error *error)
{
    const struct i4_shape *shape = &network->shape;
    return (source < shape->inputs && destination < shape->outputs) ||
           i4_fail(error,
                   "%s cannot carry %" PRIu32 "->%" PRIu32 ": its inputs are 0 to %" PRIu32
                   ", and its outputs 0 to %" PRIu32,
                   network->spec, source, destination, shape->inputs - 1, shape->outputs - 1);
}

uint32_t i4_network_node(const struct i4_network *network, uint32_t terminal)
{
    const struct i4_shape *shape = &network->shape;
    if (shape->stored)
        return shape->stored->terminal_nodes[terminal];
    const uint32_t leaf = terminal / shape->concentration;
    if (shape->dragonfly.leaves == shape->dragonfly.routers)
        return leaf;
    return leaf / shape->dragonfly.leaves * shape->dragonfly.routers +
           leaf % shape->dragonfly.leaves;
}

uint32_t i4_network_first_terminal(const struct i4_network *network, uint32_t node)
{
    const struct i4_shape *shape = &network->shape;
    const struct i4_dragonfly_shape *dragonfly = &shape->dragonfly;
    if (shape->stored)
        return shape->stored->first_terminals[node];
    if (dragonfly->leaves != dragonfly->routers) {
        if (node % dragonfly->routers >= dragonfly->leaves)
            return I4_NO_NODE;
        node = node / dragonfly->routers * dragonfly->leaves + node % dragonfly->routers;
    }
    return node < shape->terminals / shape->concentration ? node * shape->concentration
                                                          : I4_NO_NODE;
}

uint32_t i4_network_ports(const struct i4_network *network, uint32_t node)
{
    const struct i4_wiring *wiring = network->topology->wiring;
    return wiring->ports ? wiring->ports(&network->shape, node) : network->shape.ports;
}

uint32_t i4_network_neighbour(const struct i4_network *network, uint32_t node, uint32_t port)
{
    if (port >= i4_network_ports(network, node))
        return I4_NO_NODE;
    return network->topology->wiring->neighbour(&network->shape, node, port);
}

uint32_t i4_network_port_to(const struct i4_network *network, uint32_t node, uint32_t to)
{
    const uint32_t ports = i4_network_ports(network, node);
    /* A node with a link to every other may have millions, but its route names the one. */
    if (network->topology->wiring == &i4_complete_wiring ||
        (network->shape.kind == I4_NET_STAR && node == 0))
        return i4_network_next_port(network, node, to);
    for (uint32_t port = 0; port < ports; port++)
        if (network->topology->wiring->neighbour(&network->shape, node, port) == to)
            return port;
    return I4_NO_PORT;
}

uint32_t i4_network_back_port(const struct i4_network *network, uint32_t node, uint32_t port)
{
    const struct i4_wiring *wiring = network->topology->wiring;
    const uint32_t neighbour = i4_network_neighbour(network, node, port);
    if (neighbour == I4_NO_NODE)
        return I4_NO_PORT;
    return wiring->back_port ? wiring->back_port(&network->shape, node, port)
                             : i4_network_port_to(network, neighbour, node);
}

uint32_t i4_network_link_delay(const struct i4_network *network, uint32_t node, uint32_t port)
{
    const struct i4_wiring *wiring = network->topology->wiring;
    return wiring && wiring->delay && port < i4_network_ports(network, node)
               ? wiring->delay(&network->shape, node, port)
               : 0;
}

uint32_t i4_network_next_port(const struct i4_network *network, uint32_t node, uint32_t terminal)
{
    if (node == i4_network_node(network, terminal))
        return I4_NO_PORT;
    return network->topology->wiring->next_port(&network->shape, node, terminal);
}

static uint32_t next_node(const struct i4_network *network, uint32_t node, uint32_t terminal)
{
    return i4_network_neighbour(network, node, i4_network_next_port(network, node, terminal));
}

uint32_t i4_network_hops(const struct i4_network *network, uint32_t node, uint32_t terminal)
{
    if (network->topology->wiring->hops)
        return network->topology->wiring->hops(&network->shape, node, terminal);
    uint32_t hops = 0;
    while ((node = next_node(network, node, terminal)) != I4_NO_NODE)
        hops++;
    return hops;
}

size_t i4_network_route(const struct i4_network *network, uint32_t source, uint32_t destination,
                        uint32_t *nodes, size_t capacity)
{
    uint32_t node = i4_network_node(network, source);
    const size_t count = (size_t)i4_network_hops(network, node, destination) + 1;
    for (size_t i = 0; i < count && i < capacity; i++) {
        nodes[i] = node;
        node = next_node(network, node, destination);
    }
    return count;
}

char *i4_network_port_name(const struct i4_network *network, uint32_t node, uint32_t port,
                           char out[I4_PORT_NAME_SIZE])
{
    if (network->topology->wiring->port_name)
        network->topology->wiring->port_name(&network->shape, node, port, out);
    else
        snprintf(out, I4_PORT_NAME_SIZE, "direct");
    return out;
}

static bool cost_words(struct i4_network *network, const struct i4_words *words, uint64_t *steps)
{
    uint32_t max_load = 0;
    const bool costed =
        words->count == 0 || (network->topology->steps ? network->topology->steps
                                                       : i4_walk_steps)(network, words, &max_load);
    *steps = max_load;
    return costed;
}

/* Cheap, and it finds the side of a GET or a SEND that lists the enabled PEs. */
I4_VECTORISED static bool ascends(const uint32_t *numbers, size_t count)
{
    uint32_t falls = 0;
    for (size_t first = 1; first < count && !falls; first += I4_BATCH)
        for (size_t i = first, end = I4_MIN(first + I4_BATCH, count); i < end; i++)
            falls |= numbers[i - 1] >= numbers[i];
    return !falls;
}

bool i4_network_steps(struct i4_network *network, const struct i4_transfer *transfer,
                      uint64_t *steps)
{
    const struct i4_words words = {
        .count = transfer->count,
        .addressed = transfer->addressed,
        .distinct_sources = ascends(transfer->sources, transfer->count),
        .distinct_destinations = ascends(transfer->destinations, transfer->count),
        .lists = transfer,
    };
    return cost_words(network, &words, steps);
}

bool i4_network_permutation_steps(struct i4_network *network,
                                  const struct i4_permutation *permutation, uint64_t *steps)
{
    uint32_t room[2 * I4_BATCH];
    const struct i4_words words = {
        .count = permutation->count,
        .distinct_sources = true,
        .distinct_destinations = true,
        .permutation = permutation,
        .room = room,
    };
    const bool costed = cost_words(network, &words, steps);
    i4_loads_release(&network->loads);
    return costed;
}

bool i4_network_shift_steps(const struct i4_network *network, uint32_t pes, uint32_t distance,
                            uint64_t *steps)
{
    if (distance == 0) {
        /* A multistage network takes even a word that stays through its stages. */
        *steps = network->shape.family == I4_FAMILY_MULTISTAGE;
        return network->shape.kind != I4_NET_BASELINE && network->shape.kind != I4_NET_CLOS &&
               network->shape.inputs == network->shape.outputs;
    }
    return pes == network->shape.terminals && network->topology->shift_steps &&
           network->topology->shift_steps(&network->shape, distance, steps);
}
