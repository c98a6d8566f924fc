/* The MasPar MP-1: an X-Net, and for GET and SEND a router that we model as an Omega network. */
#include "net/topologies/topology.h"

enum { PES_AT_PORT = 16, XNET_PORTS = 8 };

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    const uint32_t clusters = I4_MAX(2, (size->of[0] + PES_AT_PORT - 1) / PES_AT_PORT);
    shape->ports = XNET_PORTS;
    return i4_shape_rows(shape, size, error) &&
           i4_multistage_init(&shape->multistage, I4_MULTISTAGE_OMEGA, 1U << i4_log2_ceil(clusters),
                              error);
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    return words->addressed ? i4_stages_steps(network, words, i4_log2_ceil(PES_AT_PORT), steps)
                            : i4_xnet_steps(network, words, steps);
}

static void details(const struct i4_shape *shape, struct i4_facts *facts)
{
    i4_facts_add(facts, "router_ports", shape->multistage.size, "of an Omega network of %u stages",
                 shape->multistage.columns);
}

const struct i4_topology i4_topology_mp1 = {
    .description = {"mp1", "N[,WIDTH]",
                    "MasPar MP-1: an X-Net, and for GET and SEND a router with a port for 16 PEs",
                    "the first of SE, SW, NE, NW, E, W, S, N that lies on a shortest path",
                    "mp1:64"},
    .family = I4_FAMILY_MACHINE,
    .build = build,
    .wiring = &i4_xnet_wiring,
    .steps = transfer_steps,
    .shift_steps = i4_xnet_shift_steps,
    .formulas = i4_xnet_formulas,
    .details = details,
};
