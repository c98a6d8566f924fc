/* The rows of the multistage networks, whose wiring is in src/net/multistage. */
#include "net/topologies/topology.h"

static void fit_inputs(const struct i4_fit *fit, struct i4_size *size)
{
    size->of[0] = 1U << i4_log2_ceil(i4_max(fit->pes, 2));
}

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    enum i4_multistage_kind kind = I4_MULTISTAGE_CUBE;
    while (strcmp(i4_multistage_name(kind), shape->name) != 0)
        kind++;
    if (!i4_shape_power_of_two(shape, size->of[0], error))
        return false;
    shape->nodes = 0;
    return i4_multistage_init(&shape->multistage, kind, size->of[0], error);
}

static bool transfer_steps(struct i4_network *network, const struct i4_transfer *transfer,
                           uint64_t *steps)
{
    if (!i4_loads_reserve(&network->loads, network->shape.terminals))
        return false;
    const struct i4_stage_pairs pairs = {transfer->count, transfer->sources,
                                         transfer->destinations};
    *steps = i4_multistage_steps(&network->shape.multistage, &pairs, network->loads.counts);
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct i4_multistage *net = &shape->multistage;
    uint64_t links = 0;
    for (unsigned column = 0; column + 1 < net->columns; column++)
        links += (uint64_t)net->rows * i4_multistage_ports(net, column);
    facts->stages = net->columns;
    facts->switches = (uint64_t)net->columns * net->rows;
    i4_facts_set(facts, I4_FACT_LINKS, (double)links, "between one stage and the next");
}

#define MULTISTAGE                                                                                 \
    .family = I4_FAMILY_MULTISTAGE, .fit = fit_inputs, .build = build, .steps = transfer_steps,    \
    .formulas = formulas

const struct i4_topology i4_topology_cube = {
    .description = {"cube", "N", "multistage cube: STARAN's flip network, the indirect n-cube",
                    "destination tags, lowest bit first"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_omega = {
    .description = {"omega", "N", "Omega network", "destination tags, highest bit first"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_baseline = {
    .description = {"baseline", "N", "baseline network", "destination tags, highest bit first"},
    MULTISTAGE,
};

const struct i4_topology i4_topology_benes = {
    .description = {"benes", "N", "Beneš network", "the looping algorithm"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_adm = {
    .description = {"adm", "N", "data manipulator: stage i goes straight or ±2^i",
                    "destination tags, highest bit first"},
    MULTISTAGE,
};
