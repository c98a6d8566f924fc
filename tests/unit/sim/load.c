/* Runs under load: what is measured, and the verdicts. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

static const struct i4_sim_settings reference = {
    .vcs = 4, .router_delay = 4, .warmup = 500, .cycles = 1500};
static const struct i4_sim_settings deep = {
    .buffer = 64, .packet = 1, .speedup = 2, .warmup = 1000};

static struct i4_sim_outcome run(const char *spec, struct i4_sim_settings settings,
                                 const char *pattern, double load)
{
    return rig_run(spec, settings, pattern, I4_TASK_LOAD, load).outcome;
}

static void a_light_load_has_the_idle_latency(void **state)
{
    (void)state;
    struct i4_sim_settings settings = reference;
    settings.cycles = 20000;
    const struct i4_sim_outcome outcome = run("mesh:8x8", settings, "uniform", 0.01);
    assert_near(outcome.hops, 16.0 / 3, 0.15);
    assert_near(outcome.latency, 5 * outcome.hops + 7.2, 0.2);
    assert_near(outcome.accepted, 0.01, 2 * outcome.accepted_ci);
    assert_near(outcome.latency_ci, 0.5, 0.3);
    assert_false(outcome.saturated);
}

static void a_few_packets_under_way_are_not_saturation(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 50; seed++) {
        const struct i4_sim_settings settings = {.router_delay = 10, .cycles = 200, .seed = seed};
        assert_false(run("mesh:4x4", settings, "uniform", 0.02).saturated);
    }
}

/* The loads that BookSim 2 carries. These runs are not told the bound. */
static void the_load_carried_is_near_booksims_and_under_the_bound(void **state)
{
    (void)state;
    const struct {
        const char *spec;
        const char *pattern;
        double carried;
    } rows[] = {{"mesh:8x8", "uniform", 0.40},
                {"mesh:8x8", "bitcomp", 0.22},
                {"mesh:8x8", "transpose", 0.14},
                {"torus:8x8", "uniform", 0.56},
                {"hypercube:64", "uniform", 0.88}};
    for (size_t i = 0; i < I4_COUNT(rows); i++) {
        const struct i4_task low =
            rig_run(rows[i].spec, reference, rows[i].pattern, I4_TASK_LOAD, 0.85 * rows[i].carried);
        const struct i4_sim_outcome high =
            run(rows[i].spec, reference, rows[i].pattern, fmin(1, 1.2 * rows[i].carried));
        assert_false(low.outcome.saturated);
        assert_true(high.saturated);
        assert_true(high.accepted_min <= low.bound);
    }
}

static void a_search_ends_at_the_load_carried(void **state)
{
    (void)state;
    const struct i4_sim_settings settings = {.packet = 1, .cycles = 4000};
    const struct i4_sim_outcome bus =
        rig_run("bus:4", settings, "uniform", I4_TASK_SEARCH, 0).outcome;
    assert_near(bus.offered, 0.24, 0.009);
    assert_false(bus.saturated);
    assert_near(rig_run("ring:8", settings, "neighbor", I4_TASK_SEARCH, 0).outcome.offered, 1, 0);
}

/* The classic limit of head-of-line blocking is 2 - √2, approached from above. */
static void one_queue_an_input_blocks_a_crossbar_and_speedup_frees_it(void **state)
{
    (void)state;
    struct i4_sim_settings settings = {.vcs = 1, .packet = 1};
    assert_near(run("crossbar:64", settings, "uniform", 1).accepted, 0.6, 0.025);
    settings.speedup = 2;
    settings.buffer = 64;
    assert_false(run("crossbar:64", settings, "uniform", 0.9).saturated);
}

static void minimal_routing_collapses_where_every_other_rule_holds(void **state)
{
    (void)state;
    struct i4_sim_settings settings = deep;
    const struct i4_sim_outcome minimal = run("dragonfly:2,4,2", settings, "next-group", 0.3);
    assert_near(minimal.accepted, 0.125, 0.001);
    assert_true(minimal.saturated);
    for (settings.routing = I4_ROUTING_UGAL_L; settings.routing <= I4_ROUTING_CASCADE;
         settings.routing++) {
        const struct i4_sim_outcome outcome = run("dragonfly:2,4,2", settings, "next-group", 0.3);
        assert_false(outcome.saturated);
        assert_true(outcome.detoured > 0.55);
    }
}

static void short_detours_keep_the_throughput_under_every_group_shift(void **state)
{
    const struct {
        const char *spec;
        unsigned group_size;
        unsigned groups;
    } networks[] = {
        {"dragonfly:2,4,2", 8, 9}, {"dragonfly:2,4,2,5", 8, 5}, {"dragonfly:2,3,2,3", 6, 3}};
    const enum i4_routing pairs[][2] = {{I4_ROUTING_UGAL_L, I4_ROUTING_T_UGAL},
                                        {I4_ROUTING_PAR, I4_ROUTING_T_PAR}};
    (void)state;
    for (size_t i = 0; i < 2 * I4_COUNT(networks); i++) {
        for (unsigned shift = 1; shift < networks[i / 2].groups; shift++) {
            char pattern[32];
            struct i4_sim_outcome outcomes[2];
            snprintf(pattern, sizeof pattern, "shift+%u", shift * networks[i / 2].group_size);
            for (unsigned j = 0; j < 2; j++)
                outcomes[j] =
                    run(networks[i / 2].spec,
                        (struct i4_sim_settings){pairs[i % 2][j], .buffer = 16, .packet = 1,
                                                 .speedup = 2, .cycles = 400},
                        pattern, 0.9);
            assert_true(outcomes[1].accepted > 0.96 * outcomes[0].accepted);
            assert_true(i < 2 || outcomes[1].hops < outcomes[0].hops);
        }
    }
}

/* One detour in seven shares the minimal path's port, and its empty VC must not attract it. */
static void counting_vcs_apart_costs_little_under_uniform_traffic(void **state)
{
    (void)state;
    struct i4_sim_settings settings = deep;
    settings.routing = I4_ROUTING_UGAL_L;
    const double plain = run("dragonfly:3,6,3", settings, "uniform", 0.6).detoured;
    settings.routing = I4_ROUTING_UGAL_L_VCH;
    assert_near(run("dragonfly:3,6,3", settings, "uniform", 0.6).detoured, plain, 0.015);
}

static void ugal_carries_tornado_traffic_that_min_cannot(void **state)
{
    (void)state;
    for (int is_graph = 0; is_graph < 2; is_graph++) {
        struct i4_sim_settings settings = deep;
        const char *spec = is_graph ? "hyperx:8x2,4" : "ring:8";
        const char *pattern = is_graph ? "shift+8" : "tornado";
        assert_true(run(spec, settings, pattern, 0.4).saturated);
        settings.routing = I4_ROUTING_UGAL_L;
        assert_false(run(spec, settings, pattern, 0.4).saturated);
        assert_true(run(spec, settings, pattern, 0.02).detoured < 0.2);
    }
}

static void bursts_keep_the_load_and_raise_the_latency(void **state)
{
    (void)state;
    struct i4_sim_settings settings = {.cycles = 40000};
    const struct i4_sim_outcome smooth = run("crossbar:8", settings, "hotspot:0,1", 0.08);
    settings.burst = 10;
    const struct i4_sim_outcome bursty = run("crossbar:8", settings, "hotspot:0,1", 0.08);
    assert_near(bursty.generated, 0.08, 0.008);
    assert_true(bursty.latency > 4 * smooth.latency);
    assert_false(bursty.saturated);
}

/* A short run takes the bound for a load that is carried. */
static void the_load_that_a_search_finds_is_carried_in_a_much_longer_run(void **state)
{
    const char *const specs[] = {"ring:8", "omega:8", "crossbar:6", "mesh:4x4"};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(specs); i++) {
        struct i4_sim_settings settings = {.warmup = 500, .cycles = 2000, .seed = 1};
        const struct i4_task found = rig_run(specs[i], settings, "uniform", I4_TASK_SEARCH, 0);
        settings = (struct i4_sim_settings){.warmup = 10000, .cycles = 80000, .seed = 2};
        assert_false(run(specs[i], settings, "uniform", found.outcome.offered).saturated);
        assert_true(run(specs[i], settings, "uniform", found.limit + 0.01).saturated);
        assert_true(found.outcome.offered > 0.85 * found.limit);
    }
}

static void delayed_credits_tell_of_congestion_sooner(void **state)
{
    (void)state;
    struct i4_sim_settings settings = deep;
    settings.routing = I4_ROUTING_UGAL_L_VCH;
    const double plain = run("dragonfly:2,4,2", settings, "next-group", 0.3).latency_p99;
    settings.routing = I4_ROUTING_UGAL_L_CR;
    assert_true(run("dragonfly:2,4,2", settings, "next-group", 0.3).latency_p99 < 0.8 * plain);
}

static void starvation_saturation_and_deadlock_are_told_apart(void **state)
{
    (void)state;
    const struct i4_sim_outcome fair =
        run("line:12", (struct i4_sim_settings){0}, "hotspot:0,1", 0.5);
    assert_true(fair.saturated);
    assert_int_equal(fair.starved, 0);
    const struct i4_sim_outcome unfair =
        run("line:12", (struct i4_sim_settings){.arbitration = I4_ARBITRATION_LOCAL}, "hotspot:0,1",
            0.5);
    assert_true(unfair.saturated);
    assert_in_range(unfair.starved, 3, 8);
    assert_int_equal(unfair.deadlock.count, 0);
    const struct i4_sim_settings risky = {.vcs = 1, .buffer = 2, .allows_deadlock = true};
    const struct i4_sim_outcome stuck =
        rig_run("ring:8", risky, "tornado", I4_TASK_SEARCH, 0).outcome;
    assert_int_equal(stuck.deadlock.count, 8);
    assert_false(stuck.saturated);
    free(stuck.deadlock.channels);
}

/* Four of the 28 senders lose a sixth of their packets, which is under 3% of the whole. */
static void one_growing_queue_is_saturation(void **state)
{
    (void)state;
    const struct i4_sim_outcome outcome = run(
        "line:64", (struct i4_sim_settings){.packet = 1},
        "(0 2)(1 3)(4 5)(6 7)(8 9)(10 11)(12 13)(14 15)(16 17)(18 19)(20 21)(22 23)(24 25)(26 27)",
        0.6);
    assert_true(outcome.accepted > 0.97 * outcome.generated);
    assert_true(outcome.saturated);
}

static void long_latencies_have_a_percentile_within_a_thousandth(void **state)
{
    (void)state;
    struct i4_packet_tally *tally = calloc(1, sizeof *tally);
    struct i4_sim_outcome outcome;
    require(tally);
    i4_tally_report(tally, &outcome);
    assert_true(isnan(outcome.latency) && isnan(outcome.latency_p99));
    for (uint32_t i = 1; i <= 200; i++)
        i4_tally_add(tally, &(struct i4_packet){0}, i);
    i4_tally_report(tally, &outcome);
    assert_near(outcome.latency_p99, 198, 0);
    for (uint32_t i = 0; i < 100; i++)
        i4_tally_add(tally, &(struct i4_packet){0}, i ? 1000000 : UINT32_MAX);
    i4_tally_report(tally, &outcome);
    assert_near(outcome.latency_p99, 1000500, 500);
    assert_near(outcome.latency_max, UINT32_MAX, 0);
    free(tally);
}

static void an_interrupt_ends_a_long_run(void **state)
{
    (void)state;
    struct rig rig;
    struct i4_traffic traffic;
    struct i4_sim_outcome outcome;
    struct i4_error error;
    const atomic_bool raised = true;
    rig_open(&rig, "mesh:4x4", (struct i4_sim_settings){.cycles = I4_SIM_MAX_CYCLES});
    require(i4_traffic_open(&traffic, &rig.job, "uniform", 1, &error));
    require(i4_load_run(rig.model, &traffic, 0.1, &(struct i4_monitor){.interrupt = &raised},
                        &outcome, &error));
    assert_true(outcome.interrupted);
    assert_true(outcome.cycles < 1000);
    i4_traffic_close(&traffic);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_light_load_has_the_idle_latency),
        cmocka_unit_test(a_few_packets_under_way_are_not_saturation),
        cmocka_unit_test(the_load_carried_is_near_booksims_and_under_the_bound),
        cmocka_unit_test(a_search_ends_at_the_load_carried),
        cmocka_unit_test(one_queue_an_input_blocks_a_crossbar_and_speedup_frees_it),
        cmocka_unit_test(minimal_routing_collapses_where_every_other_rule_holds),
        cmocka_unit_test(short_detours_keep_the_throughput_under_every_group_shift),
        cmocka_unit_test(counting_vcs_apart_costs_little_under_uniform_traffic),
        cmocka_unit_test(ugal_carries_tornado_traffic_that_min_cannot),
        cmocka_unit_test(bursts_keep_the_load_and_raise_the_latency),
        cmocka_unit_test(the_load_that_a_search_finds_is_carried_in_a_much_longer_run),
        cmocka_unit_test(delayed_credits_tell_of_congestion_sooner),
        cmocka_unit_test(starvation_saturation_and_deadlock_are_told_apart),
        cmocka_unit_test(one_growing_queue_is_saturation),
        cmocka_unit_test(long_latencies_have_a_percentile_within_a_thousandth),
        cmocka_unit_test(an_interrupt_ends_a_long_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
