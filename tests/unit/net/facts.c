/* The figures of `net info`: formulas against search, and both against known values. */
#include "net/facts.h"

#include "samples.h"

static void check_against_search(struct i4_network *network)
{
    struct i4_error error;
    struct i4_facts found;
    struct i4_facts searched;
    require(i4_facts_find(network, &found, &error));
    require(i4_facts_search(network, &searched, &error));
    for (enum i4_fact fact = 0; fact < I4_FACTS; fact++) {
        const struct i4_figure *figure = &found.of[fact];
        if (fact == I4_FACT_CONNECTIVITY && i4_network_shape(network)->parts[0] &&
            i4_network_shape(network)->one_way)
            continue;
        assert_on(network, figure->known && *figure->working, true);
        if (searched.of[fact].exact) {
            assert_on(network, figure->value + 1000 * fact, searched.of[fact].value + 1000 * fact);
            assert_on(network, figure->exact, true);
        } else if (searched.of[fact].known) {
            assert_on(network, figure->value <= searched.of[fact].value, true);
        }
    }
}

static void formulas_agree_with_search(void **state)
{
    (void)state;
    sample_each(check_against_search);
}

/* A search would hide a bound that is too high, but not one that is too low. */
static void bounds_by_formula_are_cuts_that_exist(void **state)
{
    (void)state;
    static const char *const specs[] = {"xnet:5x6",    "xnet:5x7", "illiac:35",
                                        "illiac:49",   "pm2i:32",  "illiac:48,4",
                                        "fattree:4,3", "tree:100", "torus:2x3x5"};
    for (size_t i = 0; i < I4_COUNT(specs); i++) {
        struct i4_error error;
        struct i4_facts found;
        struct i4_facts searched;
        struct i4_network *network = sample_open(specs[i]);
        require(i4_facts_find(network, &found, &error));
        require(i4_facts_search(network, &searched, &error));
        assert_on(network, found.of[I4_FACT_BISECTION].value, searched.of[I4_FACT_BISECTION].value);
        i4_network_free(network);
    }
}

static void figures_have_their_known_values(void **state)
{
    (void)state;
    static const struct {
        const char *spec;
        enum i4_fact fact;
        double value;
    } cases[] = {
        {"illiac:64", I4_FACT_MEAN_DISTANCE, 4},
        {"illiac:64", I4_FACT_BISECTION, 16},
        {"illiac:65536", I4_FACT_DIAMETER, 255},
        {"torus:8x8", I4_FACT_MEAN_DISTANCE, 256.0 / 63},
        {"mesh:4x4", I4_FACT_SYMMETRIC, false},
        {"uring:8", I4_FACT_DIAMETER, 7},
        {"uring:8", I4_FACT_CONNECTIVITY, 1},
        {"pm2i:8", I4_FACT_LINKS, 20},
        {"pm2i:8", I4_FACT_BISECTION, 8},
        {"pm2i:512", I4_FACT_DIAMETER, 5},
        {"shuffle-exchange:8", I4_FACT_DIAMETER, 5},
        {"debruijn:8", I4_FACT_DIAMETER, 3},
        {"ccc:3", I4_FACT_DIAMETER, 6},
        {"ccc:4", I4_FACT_DIAMETER, 8},
        {"ccc:5", I4_FACT_DIAMETER, 10},
        {"ccc:6", I4_FACT_DIAMETER, 13},
        {"tree:8191", I4_FACT_BISECTION, 1},
        {"hypercube:65536", I4_FACT_LINKS, 524288},
        {"complete:16777216", I4_FACT_LINKS, 140737479966720},
        {"bus:8", I4_FACT_BISECTION, 1},
        {"crossbar:8", I4_FACT_BISECTION, 4},
        {"omega:8", I4_FACT_LINKS, 16},
        {"dragonfly:4,8,4", I4_FACT_LINKS, 1452},
        {"dragonfly:4,8,4", I4_FACT_SYMMETRIC, false},
        {"dragonfly:1,4,1", I4_FACT_SYMMETRIC, true},
        {"dragonfly:1,2,8,2", I4_FACT_CONNECTIVITY, 2},
        {"dragonfly:1,8,1,6", I4_FACT_CONNECTIVITY, 5},
        {"dragonfly:1,128,128", I4_FACT_DIAMETER, 3},
        {"dragonfly:1,17,15", I4_FACT_BISECTION, 128 * 128},
        {"dawning1000", I4_FACT_LINKS, 60},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_error error;
        struct i4_facts facts;
        struct i4_network *network = sample_open(cases[i].spec);
        require(i4_facts_find(network, &facts, &error));
        assert_on(network, facts.of[cases[i].fact].known, true);
        assert_on(network, facts.of[cases[i].fact].value, cases[i].value);
        i4_network_free(network);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_agree_with_search),
        cmocka_unit_test(bounds_by_formula_are_cuts_that_exist),
        cmocka_unit_test(figures_have_their_known_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
