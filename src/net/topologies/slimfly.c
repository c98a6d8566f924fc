/* Slim Fly: the McKay–Miller–Širáň graph for a prime q, with 2q² routers and diameter 2.
 *
 * Router (s, a, b) is node s·q² + a·q + b, and all arithmetic is modulo q. Take g as the least
 * primitive root, and X as a set of its powers that is closed under negation. The links are
 *
 *     (0, x, y) — (0, x, y')   if y - y' is in X
 *     (1, m, c) — (1, m, c')   if c - c' is in g·X
 *     (0, x, y) — (1, m, c)    if y = m·x + c
 *
 * For q = 5, X is {1, 4} and the result is the Hoffman–Singleton graph. */
#include "net/stored.h"

/* The largest prime whose graph is within the limits of a stored one. */
enum { MAX_PRIME = 43 };

static bool is_prime(uint32_t number)
{
    for (uint32_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

static void fit_prime(const struct i4_fit *fit, struct i4_size *size)
{
    uint32_t q = 2;
    while (q < MAX_PRIME && (!is_prime(q) || 2 * q * q < fit->pes))
        q++;
    size->of[0] = q;
    size->of[1] = (fit->pes - 1) / (2 * q * q) + 1;
    size->count += size->of[1] > 1;
}

static uint32_t primitive_root(uint32_t q)
{
    for (uint32_t root = 1;; root++) {
        uint32_t order = 1;
        for (uint32_t power = root; power != 1; power = power * root % q)
            order++;
        if (order == q - 1)
            return root;
    }
}

/* X has the even powers. If q = 4w - 1, it has the odd ones instead from g^(2w - 1) on. */
static void find_differences(uint32_t q, bool differences[2][MAX_PRIME])
{
    const uint32_t root = primitive_root(q);
    for (uint32_t exponent = 0, power = 1; exponent < q - 1; exponent++, power = power * root % q) {
        const bool wants_odd = q % 4 == 3 && exponent >= (q - 1) / 2;
        if (exponent % 2 == wants_odd)
            differences[0][power] = differences[1][power * root % q] = true;
    }
}

static bool list_links(uint32_t q, struct i4_link_list *list, struct i4_error *error)
{
    bool differences[2][MAX_PRIME] = {{false}};
    find_differences(q, differences);
    bool listed = true;
    for (uint32_t node = 0; listed && node < 2 * q * q; node++) {
        const uint32_t side = node / (q * q);
        const uint32_t x = node / q % q;
        const uint32_t y = node % q;
        for (uint32_t step = 1; listed && y + step < q; step++)
            listed =
                !differences[side][step] || i4_link_list_add(list, node, node + step, 0, 0, error);
        for (uint32_t m = 0; listed && side == 0 && m < q; m++)
            listed = i4_link_list_add(list, node, (q + m) * q + (y + m * (q - x)) % q, 0, 0, error);
    }
    return listed;
}

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    const uint32_t q = size->of[0];
    if (q > MAX_PRIME || !is_prime(q))
        return i4_fail(error, "Q must be a prime from 2 to %d", MAX_PRIME);
    shape->concentration = size->count > 1 ? size->of[1] : 1;
    struct i4_link_list list = {0};
    const bool built = list_links(q, &list, error) && i4_stored_build(shape, &list, NULL, error);
    i4_link_list_free(&list);
    return built;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t degree = shape->ports;
    i4_facts_set(facts, I4_FACT_DEGREE, degree, "Q to the other half, and about Q/2 in its own");
    i4_facts_set(facts, I4_FACT_DIAMETER, 2, "by construction; Moore's bound is %" PRIu32 " nodes",
                 degree * degree + 1);
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, 2 - (double)degree / (shape->nodes - 1),
                 "2 - degree/(N - 1)");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, degree, "the degree, as in any graph of diameter 2");
}

const struct i4_topology i4_topology_slimfly = {
    .description = {"slimfly", "Q[,T]",
                    "Slim Fly: 2Q² routers for a prime Q, diameter 2, T terminals a router",
                    "the lowest-numbered neighbour that lies on a shortest path", "slimfly:5"},
    .family = I4_FAMILY_DIRECT,
    .fit = fit_prime,
    .build = build,
    .wiring = &i4_stored_wiring,
    .formulas = formulas,
};
