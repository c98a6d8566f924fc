/* The multistage networks whose switches are wider than 2×2: delta and Clos. Their wiring is in
 * src/net/multistage. */
#include "net/topologies/topology.h"

/* A word's line is source / `source_unit` mod `sources`, and then destination / `unit`. */
struct line_key {
    uint32_t source_unit;
    uint32_t sources;
    uint32_t unit;
    uint32_t destinations;
};

static uint32_t load_lines(const void *context, struct i4_word_batch batch,
                           const struct i4_loads *loads)
{
    const struct line_key key = *(const struct line_key *)context;
    for (size_t i = 0; i < batch.count; i++) {
        const size_t source = batch.sources[i] / key.source_unit % key.sources;
        i4_loads_add(*loads, source * key.destinations + batch.destinations[i] / key.unit, 1);
    }
    return 0;
}

static bool tally_lines(struct i4_network *network, const struct i4_words *words,
                        struct line_key key, uint32_t *max_load)
{
    const struct i4_tally tally = {(size_t)key.sources * key.destinations, false, load_lines, &key};
    return i4_tally_words(network, words, tally, max_load);
}

static bool set_terminals(struct i4_shape *shape)
{
    shape->terminals = shape->multistage.size;
    return true;
}

/* ---- Delta ---- */

static void fit_delta(const struct i4_fit *fit, struct i4_size *size)
{
    *size = (struct i4_size){.count = 2, .of = {4, 4}, .fit = fit};
    while (size->of[0] < fit->pes)
        size->of[0] *= 4;
}

static bool build_delta(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    return i4_delta_init(&shape->multistage, size->of[0], size->of[1], error) &&
           set_terminals(shape);
}

/* After each column, one more digit of the line comes from the destination. */
static bool delta_steps(struct i4_network *network, const struct i4_words *words, uint32_t *steps)
{
    const struct i4_multistage *net = &network->shape.multistage;
    for (uint32_t left = net->size; left > 0; left /= net->radix)
        if (!tally_lines(network, words, (struct line_key){1, left, left, net->size / left}, steps))
            return false;
    return true;
}

const struct i4_topology i4_topology_delta = {
    .description = {"delta", "N,K", "delta network of K×K switches",
                    "destination tags in base K, highest digit first", "delta:9,3"},
    .family = I4_FAMILY_MULTISTAGE,
    .fit = fit_delta,
    .build = build_delta,
    .steps = delta_steps,
    .shift_steps = i4_shift_in_one_step,
    .formulas = i4_stages_formulas,
};

/* ---- Clos ---- */

static void fit_clos(const struct i4_fit *fit, struct i4_size *size)
{
    uint32_t n = 1;
    while (n * n < fit->pes)
        n++;
    *size = (struct i4_size){.count = 3, .of = {n, n, (fit->pes - 1) / n + 1}, .fit = fit};
}

static bool build_clos(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    return i4_clos_init(&shape->multistage, size->of[0], size->of[1], size->of[2], error) &&
           set_terminals(shape);
}

/* The words of an outer switch can always be shared evenly among the middle switches. */
static bool clos_steps(struct i4_network *network, const struct i4_words *words, uint32_t *steps)
{
    const struct i4_multistage *net = &network->shape.multistage;
    const uint32_t size = net->size;
    const uint32_t outer = size / net->radix;
    uint32_t busiest = 0;
    if (!tally_lines(network, words, (struct line_key){net->radix, outer, size, 1}, &busiest) ||
        !tally_lines(network, words, (struct line_key){1, 1, net->radix, outer}, &busiest))
        return false;
    *steps = (busiest + net->middle - 1) / net->middle;
    return tally_lines(network, words, (struct line_key){1, size, size, 1}, steps) &&
           tally_lines(network, words, (struct line_key){1, 1, 1, size}, steps);
}

const struct i4_topology i4_topology_clos = {
    .description = {"clos", "M,N,R",
                    "Clos network: R input switches N×M, M middle switches, R output switches",
                    "a middle switch is chosen for each word by edge colouring", "clos:3,2,4"},
    .family = I4_FAMILY_MULTISTAGE,
    .fit = fit_clos,
    .build = build_clos,
    .steps = clos_steps,
    .formulas = i4_stages_formulas,
};
