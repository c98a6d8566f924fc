#include "sim/wiring.h"

#include <stdlib.h>

static bool is_bus(const struct i4_sim_wiring *wiring)
{
    return wiring->shape->kind == I4_NET_BUS;
}

static bool is_one_switch(const struct i4_sim_wiring *wiring)
{
    return is_bus(wiring) || wiring->shape->kind == I4_NET_CROSSBAR;
}

/* The data manipulator's outputs gather three lines each, so they are a column of routers too. */
static unsigned last_column(const struct i4_multistage *stages)
{
    return stages->columns - (stages->kind != I4_MULTISTAGE_ADM);
}

static uint64_t count_routers(const struct i4_sim_wiring *wiring)
{
    if (wiring->stages.columns)
        return (uint64_t)(last_column(&wiring->stages) + 1) * wiring->stages.rows;
    return is_one_switch(wiring) ? 1U + is_bus(wiring) : wiring->shape->nodes;
}

static uint32_t count_ports(const struct i4_sim_wiring *wiring, uint32_t router)
{
    const struct i4_multistage *stages = &wiring->stages;
    if (stages->columns) {
        const unsigned column = router / stages->rows;
        if (router % stages->rows >= i4_multistage_rows(stages, column))
            return 0;
        return column == stages->columns ? 1 : i4_multistage_ports(stages, column);
    }
    if (is_one_switch(wiring))
        return is_bus(wiring) && router == 0;
    return i4_network_ports(wiring->network, router);
}

static uint32_t stage_entry(const struct i4_multistage *stages, uint32_t terminal)
{
    return i4_multistage_row_at(stages, 0, i4_multistage_enter(stages, terminal));
}

static uint32_t far_end(const struct i4_sim_wiring *wiring, uint32_t router, uint32_t port)
{
    const struct i4_multistage *stages = &wiring->stages;
    if (is_one_switch(wiring))
        return 1;
    if (!stages->columns) {
        const uint32_t neighbour = i4_network_neighbour(wiring->network, router, port);
        return neighbour == I4_NO_NODE ? router : neighbour;
    }
    const unsigned column = router / stages->rows;
    const uint32_t row = router % stages->rows;
    const uint32_t line =
        column == stages->columns ? row : i4_multistage_follow(stages, column, row, port);
    if (column == last_column(stages))
        return stage_entry(stages, line);
    return (column + 1) * stages->rows + i4_multistage_row_at(stages, column + 1, line);
}

static void attach_terminals(struct i4_sim_wiring *wiring)
{
    const struct i4_multistage *stages = &wiring->stages;
    for (uint32_t i = 0; i < wiring->terminals; i++) {
        if (stages->columns)
            wiring->entry[i] = stage_entry(stages, i);
        else
            wiring->entry[i] = is_one_switch(wiring) ? 0 : i4_network_node(wiring->network, i);
        wiring->exit[i] = wiring->entry[i] + is_bus(wiring);
    }
    for (uint32_t row = 0; row < stages->rows; row++) {
        const unsigned column = last_column(stages);
        const uint32_t router = column * stages->rows + row;
        for (unsigned port = 0; port < count_ports(wiring, router); port++)
            wiring->exit[column == stages->columns
                             ? row
                             : i4_multistage_follow(stages, column, row, port)] = router;
    }
}

static bool count_links(struct i4_sim_wiring *wiring, struct i4_error *error)
{
    const uint64_t routers = count_routers(wiring);
    const uint64_t fixed = 3 * (uint64_t)wiring->terminals;
    uint64_t links = 0;
    for (uint32_t i = 0; i < routers && links + fixed <= I4_SIM_MAX_CHANNELS; i++)
        links += count_ports(wiring, i);
    if (links + fixed > I4_SIM_MAX_CHANNELS)
        return i4_fail(error,
                       "%s is too large to simulate: the limit is %d channels (one for each port "
                       "of a router, and three for each terminal)",
                       i4_network_spec(wiring->network), I4_SIM_MAX_CHANNELS);
    wiring->routers = (uint32_t)routers;
    wiring->links = (uint32_t)links;
    return true;
}

bool i4_wiring_open(struct i4_sim_wiring *wiring, const struct i4_network *network,
                    struct i4_error *error)
{
    const struct i4_shape *shape = i4_network_shape(network);
    *wiring =
        (struct i4_sim_wiring){.network = network, .shape = shape, .terminals = shape->terminals};
    wiring->intact = i4_network_shape(i4_network_intact(network));
    if (shape->family == I4_FAMILY_MULTISTAGE)
        wiring->stages = *i4_network_multistage(network);
    if (!count_links(wiring, error))
        return false;
    wiring->first_link = calloc((size_t)wiring->routers + 1, sizeof(uint32_t));
    wiring->from = calloc(i4_wiring_queue(wiring, 0), sizeof(uint32_t));
    wiring->to = calloc((size_t)wiring->links + 1, sizeof(uint32_t));
    wiring->entry = calloc(wiring->terminals, sizeof(uint32_t));
    wiring->exit = calloc(wiring->terminals, sizeof(uint32_t));
    if (!wiring->first_link || !wiring->from || !wiring->to || !wiring->entry || !wiring->exit)
        return i4_fail_memory(error);
    uint32_t link = 0;
    for (uint32_t router = 0; router < wiring->routers; router++) {
        for (uint32_t port = 0, ports = count_ports(wiring, router); port < ports; port++, link++) {
            wiring->from[link] = router;
            wiring->to[link] = far_end(wiring, router, port);
        }
        wiring->first_link[router + 1] = link;
    }
    attach_terminals(wiring);
    for (uint32_t i = 0; i < wiring->terminals; i++)
        wiring->from[i4_wiring_ejection(wiring, i)] = wiring->exit[i];
    return true;
}

void i4_wiring_close(struct i4_sim_wiring *wiring)
{
    free(wiring->first_link);
    free(wiring->from);
    free(wiring->to);
    free(wiring->entry);
    free(wiring->exit);
}

uint32_t i4_wiring_next(const struct i4_sim_wiring *wiring, uint32_t router, uint32_t terminal)
{
    const struct i4_multistage *stages = &wiring->stages;
    const uint32_t first = wiring->first_link[router];
    if (is_bus(wiring))
        return first;
    if (!stages->columns)
        return first + i4_network_next_port(wiring->network, router, terminal);
    const unsigned column = router / stages->rows;
    if (column == stages->columns)
        return first;
    /* A destination tag does not depend on the source, and a cell goes on as if it were one. */
    const uint64_t route = i4_multistage_route(stages, router % stages->rows, terminal);
    return first + i4_route_port(stages, route, column);
}

bool i4_wiring_has_own_routes(const struct i4_sim_wiring *wiring, uint32_t terminal)
{
    const enum i4_net_kind kind = wiring->intact->kind;
    return (kind != I4_NET_FILE && kind != I4_NET_SLIMFLY && kind != I4_NET_HYPERX) ||
           i4_network_first_terminal(wiring->network, wiring->exit[terminal]) == terminal;
}

bool i4_wiring_has_choice(const struct i4_sim_wiring *wiring, uint32_t router)
{
    const struct i4_multistage *stages = &wiring->stages;
    return stages->columns && i4_multistage_has_choice(stages, router / stages->rows) &&
           i4_multistage_ports(stages, 0) > 1;
}
