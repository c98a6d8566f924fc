/* Channel-load bounds, against values worked out from the link loads, and against runs. */
#include <math.h>

#include "rig.h"

static void bounds_are_the_textbook_ones(void **state)
{
    (void)state;
    const struct {
        const char *spec;
        enum i4_routing routing;
        const char *pattern;
        double bound;
    } cases[] = {
        /* Uniform traffic leaves the sender out, so 32 of 63 packets cross the middle. */
        {"mesh:8x8", I4_ROUTING_MIN, "uniform", 0.5 * 63 / 64},
        {"mesh:8x8", I4_ROUTING_MIN, "bitcomp", 0.25},
        {"mesh:8x8", I4_ROUTING_MIN, "transpose", 1.0 / 7},
        {"mesh:8x8", I4_ROUTING_ADAPTIVE, "transpose", 0.5},
        {"mesh:8x8", I4_ROUTING_VALIANT, "bitcomp", 0.25},
        {"mesh:8x8", I4_ROUTING_O1TURN, "transpose", 2.0 / 7},
        {"ring:8", I4_ROUTING_UGAL_L, "tornado", 2.0 / 3},
        {"clos:2,4,4", I4_ROUTING_MIN, "uniform-all", 0.5},
        {"crossbar:8x2", I4_ROUTING_MIN, "uniform", 0.25},
        {"token-ring:8", I4_ROUTING_MIN, "uniform", 4.0 / (8 * 4 + 8 * 2)},
        {"torus:8x8", I4_ROUTING_MIN, "uniform", 63.0 / 64},
        {"torus:8x8", I4_ROUTING_MIN, "tornado", 1.0 / 3},
        {"hypercube:64", I4_ROUTING_MIN, "uniform", 1},
        {"bus:8", I4_ROUTING_MIN, "uniform", 0.125},
        {"crossbar:9", I4_ROUTING_MIN, "hotspot:3,1", 0.125},
        {"omega:16", I4_ROUTING_MIN, "reverse", 0.25},
        {"omega:16", I4_ROUTING_VALIANT, "reverse", 0.5},
        {"benes:16", I4_ROUTING_MIN, "reverse", 1},
        {"dragonfly:2,4,2", I4_ROUTING_MIN, "next-group", 0.125},
        {"dragonfly:2,4,2", I4_ROUTING_VALIANT, "next-group", 0.4375},
        {"dragonfly:2,4,2", I4_ROUTING_UGAL_L, "next-group", 0.5625},
        {"dragonfly:2,4,2", I4_ROUTING_VALIANT, "uniform", 71.0 / 128},
        {"dragonfly:2,4,2", I4_ROUTING_PAR, "shift+8", 0.5625},
        {"dragonfly:4,2,1,2", I4_ROUTING_VALIANT, "next-group", 0.25},
        {"dragonfly:2,4,2,1", I4_ROUTING_UGAL_G, "uniform", 1},
        {"dragonfly:6,12,6", I4_ROUTING_MIN, "next-group", 1.0 / 72},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct i4_sim_settings settings = {cases[i].routing, .warmup = 1, .cycles = 1};
        assert_near(rig_run(cases[i].spec, settings, cases[i].pattern, I4_TASK_LOAD, 0).bound,
                    cases[i].bound, 2e-9);
    }
}

/* Dimension order gives 63/128, the most that any routes can. */
static void the_routes_of_a_file_share_its_links_evenly(void **state)
{
    struct i4_text links = {0};
    (void)state;
    rig_add_grid(&links, 8, false);
    rig_set_graph(links.bytes);
    const struct i4_sim_settings settings = {.warmup = 1, .cycles = 1};
    assert_near(rig_run("file:graph", settings, "uniform", I4_TASK_LOAD, 0).bound, 0.47, 0.025);
    i4_text_free(&links);
}

static void a_large_mesh_has_no_bound(void **state)
{
    (void)state;
    const struct i4_sim_settings settings = {.warmup = 1, .cycles = 1};
    assert_true(isnan(rig_run("mesh:17x241", settings, "uniform", I4_TASK_LOAD, 0).bound));
}

static void no_overloaded_network_gives_every_terminal_more_than_its_bound(void **state)
{
    (void)state;
    for (const char *const *spec = rig_networks; *spec; spec++) {
        for (enum i4_routing rule = 0; rule <= I4_ROUTING_UGAL_G; rule++) {
            if (!rig_has_rule(*spec, rule))
                continue;
            const struct i4_sim_settings settings = {rule, .speedup = 2, .warmup = 100,
                                                     .cycles = 300};
            const struct i4_task task = rig_run(*spec, settings, "uniform", I4_TASK_LOAD, 1);
            assert_int_equal(task.outcome.deadlock.count, 0);
            assert_true(task.outcome.accepted > 0);
            if (task.outcome.accepted_min > 1.02 * task.bound)
                fail_msg("%s on %s: %g", i4_routing_names[rule], *spec, task.outcome.accepted_min);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_the_textbook_ones),
        cmocka_unit_test(the_routes_of_a_file_share_its_links_evenly),
        cmocka_unit_test(a_large_mesh_has_no_bound),
        cmocka_unit_test(no_overloaded_network_gives_every_terminal_more_than_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
