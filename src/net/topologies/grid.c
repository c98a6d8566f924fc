/* Meshes and tori of any dimension. Lines, rings and the Dawning machines are special cases. */
#include "net/topologies/topology.h"

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->grid.wraps = shape->one_way || shape->kind == I4_NET_RING || shape->kind == I4_NET_TORUS;
    shape->grid.plain = true;
    shape->grid.dimensions = size->count;
    shape->ports = 2 * size->count - shape->one_way;
    shape->nodes = 1;
    for (unsigned i = 0; i < size->count; i++) {
        shape->grid.sizes[i] = size->of[i];
        if (!i4_shape_count(shape, (uint64_t)shape->nodes * size->of[i], error))
            return false;
    }
    return true;
}

static bool build_one_way(struct i4_shape *shape, const struct i4_size *size,
                          struct i4_error *error)
{
    shape->one_way = true;
    return build(shape, size, error);
}

static bool build_dawning1000(struct i4_shape *shape, const struct i4_size *size,
                              struct i4_error *error)
{
    (void)size;
    return build(shape, &(struct i4_size){.count = 2, .of = {6, 6}}, error);
}

/* Axes are counted in the order of routing: axis 0 is the last dimension. */
static uint32_t axis_size(const struct i4_shape *shape, uint32_t axis)
{
    return shape->grid.sizes[shape->grid.dimensions - 1 - axis];
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    uint32_t stride = 1;
    for (uint32_t axis = 0; axis < port / 2; axis++)
        stride *= axis_size(shape, axis);
    const uint32_t size = axis_size(shape, port / 2);
    const uint32_t place = node / stride % size;
    const bool down = port % 2;
    if (size == 1 || (down && (shape->one_way || (shape->grid.wraps && size == 2))))
        return I4_NO_NODE;
    if (place != (down ? 0 : size - 1))
        return down ? node - stride : node + stride;
    if (!shape->grid.wraps)
        return I4_NO_NODE;
    return down ? node + (size - 1) * stride : node - (size - 1) * stride;
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    (void)node;
    if (shape->one_way)
        return I4_NO_PORT;
    return shape->grid.wraps && axis_size(shape, port / 2) == 2 ? port : port ^ 1;
}

struct leg {
    uint32_t length;
    uint32_t down; /* 0 or 1 */
};

static inline struct leg leg_along(bool wraps, bool one_way, uint32_t size, uint32_t from,
                                   uint32_t to)
{
    const uint32_t ahead = i4_ring_ahead(from, to, size);
    const uint32_t max_up = i4_choose(wraps, one_way ? size : size / 2, size - 1 - from);
    return (struct leg){i4_choose(ahead > max_up, size - ahead, ahead), ahead > max_up};
}

static struct leg leg_between(const struct i4_shape *shape, uint32_t size, uint32_t from,
                              uint32_t to)
{
    return leg_along(shape->grid.wraps, shape->one_way, size, from, to);
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    for (uint32_t axis = 0;; axis++) {
        const uint32_t size = axis_size(shape, axis);
        const struct leg leg = leg_between(shape, size, node % size, terminal % size);
        if (leg.length)
            return 2 * axis + leg.down;
        node /= size;
        terminal /= size;
    }
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    uint32_t total = 0;
    for (uint32_t axis = 0; node != terminal; axis++) {
        const uint32_t size = axis_size(shape, axis);
        total += leg_between(shape, size, node % size, terminal % size).length;
        node /= size;
        terminal /= size;
    }
    return total;
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)node;
    const char sign = port % 2 ? '-' : '+';
    if (shape->grid.dimensions <= 3)
        snprintf(out, I4_PORT_NAME_SIZE, "%c%c", sign,
                 shape->grid.dimensions == 1 ? '1' : "XYZ"[port / 2]);
    else
        snprintf(out, I4_PORT_NAME_SIZE, "%cD%" PRIu32, sign, port / 2);
}

struct axis {
    struct i4_node_divisor stride;
    struct i4_node_divisor size;
    bool wraps;
    bool one_way;
};

static inline uint32_t place_on(struct axis axis, uint32_t node)
{
    return i4_remainder(i4_quotient(node, axis.stride), axis.size);
}

I4_VECTORISED static uint32_t longest_route(const struct axis *axes, size_t count,
                                            struct i4_word_batch batch, uint32_t longest)
{
    uint32_t ends[2][I4_BATCH]; /* less the digits of the axes that are done */
    uint32_t lengths[I4_BATCH];
    for (size_t i = 0; i < batch.count; i++) {
        ends[0][i] = batch.sources[i];
        ends[1][i] = batch.destinations[i];
        lengths[i] = 0;
    }
    for (const struct axis *next = axes; next < axes + count; next++) {
        const struct axis axis = *next;
        for (size_t i = 0; i < batch.count; i++) {
            const uint32_t from = i4_remainder(ends[0][i], axis.size);
            const uint32_t to = i4_remainder(ends[1][i], axis.size);
            ends[0][i] = i4_quotient(ends[0][i], axis.size);
            ends[1][i] = i4_quotient(ends[1][i], axis.size);
            lengths[i] += leg_along(axis.wraps, axis.one_way, axis.size.value, from, to).length;
            longest = I4_MAX(longest, lengths[i]);
        }
    }
    return longest;
}

/* Along one axis, a word is where its destination is on the axes before and where its source is on
 * those after. Each line of nodes is a ring in each direction. */
I4_VECTORISED static void plan_axis(const void *context, struct i4_word_batch batch,
                                    struct i4_arcs *restrict arcs)
{
    const struct axis axis = *(const struct axis *)context;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t from = place_on(axis, batch.sources[i]);
        const uint32_t to = place_on(axis, batch.destinations[i]);
        const struct leg leg = leg_along(axis.wraps, axis.one_way, axis.size.value, from, to);
        const uint32_t after = i4_quotient(i4_quotient(batch.sources[i], axis.stride), axis.size);
        const uint32_t before = i4_remainder(batch.destinations[i], axis.stride);
        arcs->rings[i] = 2 * (after * axis.stride.value + before) + leg.down;
        arcs->firsts[i] = i4_choose(leg.down, to, from);
        arcs->lengths[i] = leg.length;
    }
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const struct i4_shape *shape = &network->shape;
    struct axis axes[I4_MAX_DIMENSIONS];
    size_t count = 0;
    for (uint32_t axis = 0, stride = 1; stride < shape->nodes; stride *= axis_size(shape, axis++))
        if (axis_size(shape, axis) > 1)
            axes[count++] = (struct axis){i4_node_divisor_of(stride),
                                          i4_node_divisor_of(axis_size(shape, axis)),
                                          shape->grid.wraps, shape->one_way};
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);)
        *steps = longest_route(axes, count, batch, *steps);
    for (size_t i = words->distinct_sources; i + words->distinct_destinations < count; i++) {
        const uint32_t size = axes[i].size.value;
        const struct i4_rings lines = {2 * (shape->nodes / size), size, plan_axis, &axes[i]};
        if (!i4_tally_rings(network, words, lines, steps))
            return false;
    }
    return true;
}

/* A shift adds digit by digit. All the words in one line have the same carry, so they rotate as one
 * and no link carries more words than the longest of their legs has links. That leaves the longest
 * route to find, over the carries that can occur. */
bool i4_grid_shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    uint32_t longest[2] = {1, 0}; /* by carry: one more than the links so far, or 0 if impossible */
    for (uint32_t axis = 0; axis < shape->grid.dimensions; axis++) {
        const uint32_t size = axis_size(shape, axis);
        uint32_t next[2] = {0, 0};
        for (uint32_t carry = 0; carry < 2; carry++) {
            const uint32_t digit = distance % size + carry;
            if (longest[carry] && digit < size)
                next[0] =
                    I4_MAX(next[0], longest[carry] + leg_between(shape, size, 0, digit).length);
            if (longest[carry] && digit > 0)
                next[1] = I4_MAX(next[1],
                                 longest[carry] + leg_between(shape, size, size - digit, 0).length);
        }
        memcpy(longest, next, sizeof longest);
        distance /= size;
    }
    *steps = I4_MAX(longest[0], longest[1]) - 1;
    return true;
}

/* Cuts across the longest dimension. If that is odd, the middle layer is halved in the same way.
 * This is the least for meshes (Azizoğlu and Eğecioğlu) and tori (Arjona Aroca and Fernández
 * Anta), but neither result covers a torus with odd rings and rings of two. */
static void bisect(const struct i4_shape *shape, struct i4_facts *facts)
{
    struct i4_grid_shape grid = shape->grid;
    uint32_t layer = shape->nodes;
    uint32_t links = 0;
    unsigned cuts = 0;
    bool has_pair = false;
    for (uint32_t size = 1; size % 2 && layer > 1; cuts++) {
        uint32_t *longest = grid.sizes;
        for (unsigned i = 0; i < grid.dimensions; i++) {
            longest = grid.sizes[i] > *longest ? &grid.sizes[i] : longest;
            has_pair |= grid.sizes[i] == 2;
        }
        size = *longest;
        *longest = 1;
        layer /= size;
        links += grid.wraps && (size > 2 || shape->one_way) ? 2 * layer : layer;
    }
    i4_facts_set(facts, I4_FACT_BISECTION, links, "%s%s",
                 grid.dimensions == 1 ? "a cut in the middle"
                                      : "a cut across the longest dimension",
                 cuts > 1 ? ", with a step in it because that is odd" : "");
    facts->of[I4_FACT_BISECTION].exact = !(grid.wraps && has_pair && cuts > 1);
}

struct totals {
    double links;
    double distances; /* from an average node to all the others */
    uint32_t degree;
    uint32_t min_degree;
    uint32_t diameter;
};

static struct totals add_up_axes(const struct i4_shape *shape)
{
    struct totals totals = {0};
    for (unsigned i = 0; i < shape->grid.dimensions; i++) {
        const uint64_t size = shape->grid.sizes[i];
        const uint64_t lines = shape->nodes / size;
        const uint32_t ends = I4_MIN((uint32_t)size - 1, 2);
        const uint64_t round_ring = shape->one_way ? size * (size - 1) / 2 : size * size / 4;
        totals.links += (double)(lines * (shape->grid.wraps && size > 2 ? size : size - 1));
        totals.distances += shape->grid.wraps ? (double)(lines * round_ring)
                                              : (double)(lines * (size * size - 1)) / 3;
        totals.degree += ends;
        totals.min_degree += shape->grid.wraps ? ends : size > 1;
        totals.diameter += (uint32_t)(shape->grid.wraps && !shape->one_way ? size / 2 : size - 1);
    }
    return totals;
}

static void line_formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct totals totals = add_up_axes(shape);
    const uint32_t n = shape->nodes;
    const bool ring = shape->grid.wraps && !shape->one_way;
    i4_facts_set(facts, I4_FACT_LINKS, shape->one_way ? n : totals.links,
                 shape->one_way || totals.links == n ? "N" : "N - 1");
    i4_facts_set(facts, I4_FACT_DEGREE, shape->one_way ? 2 : totals.degree,
                 shape->one_way ? "one link in and one out" : "a link to each side");
    i4_facts_set(facts, I4_FACT_DIAMETER, totals.diameter, ring ? "⌊N/2⌋" : "N - 1");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, totals.distances / (n - 1),
                 ring             ? "⌊N²/4⌋ / (N - 1)"
                 : shape->one_way ? "N/2"
                                  : "(N + 1)/3");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, shape->one_way ? 1 : totals.min_degree,
                 ring ? "a node's own links" : "every link is needed");
}

/* Writes a term for each dimension, such as "⌊8/2⌋ + ⌊8/2⌋", unless there are many. */
static void set_diameter(const struct i4_shape *shape, uint32_t diameter, struct i4_facts *facts)
{
    const char *before = shape->grid.wraps ? "⌊" : "(";
    const char *after = shape->grid.wraps ? "/2⌋" : " - 1)";
    i4_facts_set(facts, I4_FACT_DIAMETER, diameter, "Σ %sk%s over the sizes k", before, after);
    char *working = facts->of[I4_FACT_DIAMETER].working;
    for (unsigned i = 0; shape->grid.dimensions <= 4 && i < shape->grid.dimensions; i++)
        snprintf(working + strlen(working), sizeof facts->of->working - strlen(working),
                 " %c %s%" PRIu32 "%s", i ? '+' : '=', before, shape->grid.sizes[i], after);
}

static void mesh_formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct totals totals = add_up_axes(shape);
    const bool wraps = shape->grid.wraps;
    i4_facts_set(facts, I4_FACT_LINKS, totals.links,
                 wraps ? "N × degree / 2" : "Σ (k - 1) N/k over the sizes k");
    i4_facts_set(facts, I4_FACT_DEGREE, totals.degree, "2 for each dimension%s",
                 totals.degree < shape->ports ? ", but 1 if its size is 2 and none if 1" : "");
    set_diameter(shape, totals.diameter, facts);
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, totals.distances / (shape->nodes - 1),
                 "N/(N - 1) × Σ %s", wraps ? "⌊k²/4⌋/k" : "(k² - 1)/3k");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, totals.min_degree,
                 wraps ? "a node's own links" : "a corner's links");
}

static void one_way_formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct totals totals = add_up_axes(shape);
    uint32_t rings = 0;
    for (unsigned i = 0; i < shape->grid.dimensions; i++)
        rings += shape->grid.sizes[i] > 1;
    i4_facts_set(facts, I4_FACT_LINKS, (double)rings * shape->nodes, "N for each dimension");
    i4_facts_set(facts, I4_FACT_DEGREE, 2 * rings, "one link in and one out for each dimension");
    i4_facts_set(facts, I4_FACT_DIAMETER, totals.diameter, "Σ (k - 1) over the sizes k");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, totals.distances / (shape->nodes - 1),
                 "N/(N - 1) × Σ (k - 1)/2");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, rings, "the links that leave a node");
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    if (shape->grid.dimensions == 1)
        line_formulas(shape, facts);
    else if (shape->one_way)
        one_way_formulas(shape, facts);
    else
        mesh_formulas(shape, facts);
    bisect(shape, facts);
    const struct totals totals = add_up_axes(shape);
    const bool symmetric = totals.min_degree == totals.degree;
    i4_facts_set(facts, I4_FACT_SYMMETRIC, symmetric,
                 symmetric ? "a shift takes any node to any other"
                           : "the outermost nodes have fewer links");
}

const struct i4_wiring i4_grid_wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .back_port = back_port,
    .hops = hops,
    .port_name = port_name,
};

#define GRID                                                                                       \
    .wiring = &i4_grid_wiring, .steps = transfer_steps, .shift_steps = i4_grid_shift_steps,        \
    .formulas = formulas

const struct i4_topology i4_topology_line = {
    .description = {"line", "N", "linear array", "the only path", "line:8"},
    .family = I4_FAMILY_DIRECT,
    .build = build,
    GRID,
};

const struct i4_topology i4_topology_ring = {
    .description = {"ring", "N", "ring", "the shorter way round, upward on a tie", "ring:8"},
    .family = I4_FAMILY_DIRECT,
    .build = build,
    GRID,
};

const struct i4_topology i4_topology_uring = {
    .description = {"uring", "N", "one-way ring", "upward, the only way", "uring:8"},
    .family = I4_FAMILY_DIRECT,
    .build = build_one_way,
    GRID,
};

const struct i4_topology i4_topology_mesh = {
    .description = {"mesh", "AxB[xC…]", "mesh", "X then Y: the last-named dimension first",
                    "mesh:4x4"},
    .family = I4_FAMILY_DIRECT,
    .fit = i4_fit_rows,
    .build = build,
    GRID,
};

const struct i4_topology i4_topology_torus = {
    .description = {"torus", "AxB[xC…]", "torus (k-ary n-cube)",
                    "X then Y, each the shorter way round and upward on a tie", "torus:4x4"},
    .family = I4_FAMILY_DIRECT,
    .fit = i4_fit_rows,
    .build = build,
    GRID,
};

const struct i4_topology i4_topology_utorus = {
    .description = {"utorus", "AxB[xC…]", "one-way torus", "X then Y, always upward", "utorus:4x4"},
    .family = I4_FAMILY_DIRECT,
    .fit = i4_fit_rows,
    .build = build_one_way,
    GRID,
};

const struct i4_topology i4_topology_dawning1000 = {
    .description = {"dawning1000", "",
                    "Dawning 1000: a 6×6 wormhole mesh of 32 compute, 2 service and 2 I/O nodes, "
                    "each joined to it at 33 MB/s",
                    "X then Y", "dawning1000"},
    .family = I4_FAMILY_MACHINE,
    .build = build_dawning1000,
    GRID,
};

const struct i4_topology i4_topology_dawning2000 = {
    .description = {"dawning2000", "AxB",
                    "Dawning 2000: a wormhole mesh with 16-bit channels at 50 MHz and 4-flit "
                    "buffers",
                    "X then Y", "dawning2000:4x4"},
    .family = I4_FAMILY_MACHINE,
    .fit = i4_fit_rows,
    .build = build,
    GRID,
};
