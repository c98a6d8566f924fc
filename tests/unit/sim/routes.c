/* The routing rules, asked directly, with queues made up at random. */
#include <stdlib.h>

#include "rig.h"

enum { LONGEST_WALK = 64 };

struct walk {
    struct i4_packet packet;
    struct i4_hop hops[LONGEST_WALK]; /* the way out is not among them */
    uint32_t count;
};

struct bench {
    struct rig rig;
    struct i4_channels channels;
    uint32_t lanes;
};

static void open_bench(struct bench *bench, const char *spec, struct i4_sim_settings settings)
{
    rig_open(&bench->rig, spec, settings);
    const struct i4_model *model = bench->rig.model;
    bench->lanes = model->wiring.links << model->lane_bits;
    bench->channels = (struct i4_channels){
        calloc(model->wiring.links + 1, sizeof(struct i4_channel)),
        calloc(bench->lanes + 1, sizeof(struct i4_lane)), model->lane_bits, .random = {5}};
    require(bench->channels.items && bench->channels.lanes);
}

static void close_bench(struct bench *bench)
{
    free(bench->channels.items);
    free(bench->channels.lanes);
    rig_close(&bench->rig);
}

static void stir(struct bench *bench)
{
    struct i4_channels *channels = &bench->channels;
    for (uint32_t i = 0; i < bench->lanes; i++) {
        channels->lanes[i].queue = i4_random_below(&channels->random, 20);
        channels->lanes[i].credits = (uint16_t)bench->rig.model->settings.buffer;
        channels->items[i >> channels->lane_bits].unowned = i4_random_below(&channels->random, 256);
    }
}

static struct walk take_walk(struct bench *bench, uint32_t source, uint32_t destination)
{
    const struct i4_model *model = bench->rig.model;
    const struct i4_sim_wiring *wiring = &model->wiring;
    struct walk walk = {.packet = {.source = source, .destination = destination, .length = 1}};
    struct i4_position at = {wiring->entry[source], i4_wiring_injection(wiring, source)};
    for (;;) {
        const struct i4_hop hop = model->route(model, &bench->channels, &walk.packet, at);
        require(hop.vcs != 0 && (hop.vcs & ~model->all_vcs) == 0);
        require(wiring->from[hop.channel] == at.router);
        if (hop.channel == i4_wiring_ejection(wiring, destination))
            return walk;
        require(hop.channel < wiring->links && walk.count < LONGEST_WALK);
        walk.hops[walk.count++] = hop;
        walk.packet.hops++;
        at = (struct i4_position){wiring->to[hop.channel], hop.channel};
    }
}

/* ---- The channel dependency graph ---- */

struct dependency {
    uint32_t to;
    uint32_t next; /* from 1 */
};

struct graph {
    uint32_t *first; /* for each lane, from 1 */
    uint32_t *needed_by;
    struct dependency *edges;
    size_t count;
    size_t capacity;
};

static void add_edge(struct graph *graph, uint32_t from, uint32_t to)
{
    require(I4_RESERVE(graph->edges, graph->capacity, graph->count + 1) && graph->edges);
    for (uint32_t at = graph->first[from]; at; at = graph->edges[at - 1].next)
        if (graph->edges[at - 1].to == to)
            return;
    graph->edges[graph->count++] = (struct dependency){to, graph->first[from]};
    graph->first[from] = (uint32_t)graph->count;
    graph->needed_by[to]++;
}

/* For `adaptive` this is Duato's extended graph: from each escape lane to the next that the packet
 * takes, whatever adaptive lanes lie between. */
static void add_walk(struct graph *graph, const struct i4_model *model, const struct walk *walk)
{
    const bool has_escape =
        model->settings.routing == I4_ROUTING_ADAPTIVE && !i4_model_may_deadlock(model);
    struct i4_hop held = {0};
    for (uint32_t i = 0; i < walk->count; i++) {
        const struct i4_hop hop = walk->hops[i];
        if (has_escape && (hop.vcs & model->class_vcs[model->leg_classes]))
            continue;
        for (uint32_t from = held.vcs; from; from &= from - 1)
            for (uint32_t to = hop.vcs; to; to &= to - 1)
                add_edge(graph, held.channel << model->lane_bits | (uint32_t)__builtin_ctz(from),
                         hop.channel << model->lane_bits | (uint32_t)__builtin_ctz(to));
        held = hop;
    }
}

static bool is_acyclic(struct graph *graph, uint32_t lanes)
{
    uint32_t *order = calloc(lanes + 1, sizeof *order);
    require(order);
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (graph->needed_by[lane] == 0)
            order[count++] = lane;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t at = graph->first[order[i]]; at; at = graph->edges[at - 1].next)
            if (--graph->needed_by[graph->edges[at - 1].to] == 0)
                order[count++] = graph->edges[at - 1].to;
    free(order);
    return count == lanes;
}

/* Every pair is walked, several times if the rule has choices to make. */
static bool cannot_deadlock(const char *spec, struct i4_sim_settings settings)
{
    struct bench bench;
    open_bench(&bench, spec, settings);
    struct graph graph = {calloc(bench.lanes + 1, sizeof(uint32_t)),
                          .needed_by = calloc(bench.lanes + 1, sizeof(uint32_t))};
    require(graph.first && graph.needed_by);
    const uint32_t terminals = bench.rig.job.ranks;
    const uint32_t stride = bench.rig.model->wiring.shape->kind == I4_NET_CASCADE ? 4 : 1;
    for (uint32_t round = 0; round <= 12000 / (terminals * terminals) && round < 100; round++) {
        stir(&bench);
        for (uint32_t from = 0; from < terminals; from += stride) {
            for (uint32_t to = 0; to < terminals; to += stride) {
                const struct walk walk = take_walk(&bench, from, to);
                add_walk(&graph, bench.rig.model, &walk);
            }
        }
    }
    const bool result = is_acyclic(&graph, bench.lanes);
    free(graph.first);
    free(graph.needed_by);
    free(graph.edges);
    close_bench(&bench);
    return result;
}

static void every_rule_has_an_acyclic_dependency_graph(void **state)
{
    (void)state;
    for (enum i4_routing rule = 0; rule < I4_ROUTINGS; rule++)
        for (const char *const *spec = rig_networks; *spec; spec++)
            if (rig_has_rule(*spec, rule) &&
                !cannot_deadlock(*spec, (struct i4_sim_settings){.routing = rule}))
                fail_msg("%s on %s can deadlock", i4_routing_names[rule], *spec);
    const char *const larger[] = {"illiac:64", "ccc:4",   "shuffle-exchange:64",
                                  "xnet:8x8",  "pm2i:64", "cascade:3"};
    for (size_t i = 0; i < I4_COUNT(larger); i++)
        assert_true(cannot_deadlock(larger[i], (struct i4_sim_settings){0}));
    assert_true(cannot_deadlock("cascade:3", (struct i4_sim_settings){.routing = I4_ROUTING_PAR}));
    assert_true(
        cannot_deadlock("cascade:3", (struct i4_sim_settings){.routing = I4_ROUTING_CASCADE}));
    assert_true(
        cannot_deadlock("torus:6x6", (struct i4_sim_settings){I4_ROUTING_ADAPTIVE, .vcs = 5}));
}

/* A random tree with some more links; a mesh; a torus; or a wheel with more than 64 spokes. */
static void add_graph(struct i4_text *links, uint32_t kind)
{
    struct i4_random random = {kind};
    if (kind < 2)
        rig_add_grid(links, 7, kind == 1);
    for (uint32_t node = 1; kind == 2 && node <= 70; node++)
        i4_text_printf(links, "%u 35\n%u %u\n", node - (node <= 35), node - 1, node);
    for (uint32_t node = 1; kind > 2 && node < 40; node++)
        for (uint32_t i = 0; i <= (node % (kind - 1) == 0); i++)
            i4_text_printf(links, "%u %u\n", node, i4_random_below(&random, node));
}

static void no_graph_can_deadlock_with_or_without_failed_links(void **state)
{
    const enum i4_routing rules[] = {I4_ROUTING_MIN, I4_ROUTING_VALIANT, I4_ROUTING_UGAL_L};
    const char *const failures[][2] = {{"torus:6x6", "0-1,14-15,20-26"},
                                       {"mesh:6x6", "14-15,20-26,7-8"},
                                       {"utorus:4x4", "0-1"},
                                       {"fattree:2,3", "0-4"},
                                       {"dragonfly:2,4,2,5", "0-1,4-6"}};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(rules); i++) {
        const struct i4_sim_settings settings = {.routing = rules[i]};
        for (uint32_t kind = 0; kind < 8; kind++) {
            struct i4_text links = {0};
            add_graph(&links, kind);
            rig_set_graph(links.bytes);
            assert_true(cannot_deadlock("file:graph", settings));
            i4_text_free(&links);
        }
        for (size_t j = 0; j < I4_COUNT(failures); j++) {
            rig_fail_next(failures[j][1]);
            assert_true(cannot_deadlock(failures[j][0], settings));
        }
    }
}

static void too_few_vcs_leave_a_cycle(void **state)
{
    (void)state;
    const struct {
        const char *spec;
        enum i4_routing routing;
    } cases[] = {{"ring:6", I4_ROUTING_MIN},          {"illiac:64", I4_ROUTING_MIN},
                 {"mesh:3x4", I4_ROUTING_VALIANT},    {"mesh:3x4", I4_ROUTING_ADAPTIVE},
                 {"dragonfly:1,4,2", I4_ROUTING_MIN}, {"dragonfly:1,4,2", I4_ROUTING_UGAL_L}};
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_false(
            cannot_deadlock(cases[i].spec, (struct i4_sim_settings){cases[i].routing, .vcs = 1,
                                                                    .allows_deadlock = true}));
}

/* ---- Paths ---- */

static uint32_t vcs_needed(const char *spec, enum i4_routing routing)
{
    struct rig rig;
    rig_open(&rig, spec, (struct i4_sim_settings){.routing = routing});
    const uint32_t needed = rig.model->vcs_needed;
    rig_close(&rig);
    return needed;
}

static void each_rule_asks_for_its_vcs(void **state)
{
    (void)state;
    const uint32_t needed[I4_ROUTINGS] = {2, 3, 0, 3, 3, 3, 3, 3, 3, 4, 3, 4, 4};
    for (enum i4_routing rule = 0; rule < I4_ROUTINGS; rule++)
        if (needed[rule])
            assert_int_equal(vcs_needed("dragonfly:2,4,2", rule), needed[rule]);
    assert_int_equal(vcs_needed("mesh:4x4", I4_ROUTING_MIN), 1);
    assert_int_equal(vcs_needed("mesh:4x4", I4_ROUTING_ADAPTIVE), 2);
    assert_int_equal(vcs_needed("torus:3x3", I4_ROUTING_MIN), 1);
    assert_int_equal(vcs_needed("torus:4x4", I4_ROUTING_MIN), 2);
    assert_int_equal(vcs_needed("torus:4x4", I4_ROUTING_ADAPTIVE), 3);
    assert_int_equal(vcs_needed("torus:4x4", I4_ROUTING_VALIANT), 4);
    assert_int_equal(vcs_needed("illiac:64", I4_ROUTING_MIN), 2);
}

/* Its balanced routes zigzag, and datelines alone would need about a VC for every second turn. */
static void a_mesh_from_a_file_needs_three_vcs(void **state)
{
    struct i4_text links = {0};
    (void)state;
    rig_add_grid(&links, 16, false);
    rig_set_graph(links.bytes);
    assert_int_equal(vcs_needed("file:graph", I4_ROUTING_MIN), 3);
    i4_text_free(&links);
}

/* From the top left of a 3×3 mesh to its bottom right there are six shortest paths. */
static void the_rules_for_meshes_take_their_own_shortest_paths(void **state)
{
    const struct {
        enum i4_routing routing;
        uint32_t source;
        unsigned paths;
    } cases[] = {{I4_ROUTING_MIN, 0, 1},
                 {I4_ROUTING_O1TURN, 0, 2},
                 {I4_ROUTING_ROMM, 0, 5},
                 {I4_ROUTING_WEST_FIRST, 0, 6},
                 {I4_ROUTING_WEST_FIRST, 8, 1}};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct bench bench;
        unsigned seen = 0; /* a bit for each choice of the hops that go along a row */
        open_bench(&bench, "mesh:3x3", (struct i4_sim_settings){.routing = cases[i].routing});
        const struct i4_sim_wiring *wiring = &bench.rig.model->wiring;
        for (unsigned trial = 0; trial < 300; trial++) {
            stir(&bench);
            const struct walk walk = take_walk(&bench, cases[i].source, 8 - cases[i].source);
            unsigned along_row = 0;
            assert_int_equal(walk.count, 4);
            for (uint32_t hop = 0; hop < 4; hop++)
                along_row = 2 * along_row + (wiring->from[walk.hops[hop].channel] / 3 ==
                                             wiring->to[walk.hops[hop].channel] / 3);
            seen |= 1U << along_row;
        }
        assert_int_equal(__builtin_popcount(seen), cases[i].paths);
        close_bench(&bench);
    }
}

static void check_own_routes(const char *spec, uint32_t stride)
{
    struct bench bench;
    open_bench(&bench, spec, (struct i4_sim_settings){0});
    const struct i4_sim_wiring *wiring = &bench.rig.model->wiring;
    for (uint32_t pair = 0; pair < wiring->terminals * wiring->terminals; pair += stride) {
        const uint32_t to = pair % wiring->terminals;
        const struct walk walk = take_walk(&bench, pair / wiring->terminals, to);
        for (uint32_t i = 0; i < walk.count; i++) {
            const uint32_t link = walk.hops[i].channel;
            const struct i4_link_choice links =
                i4_model_minimal_links(bench.rig.model, wiring->from[link], to, false);
            assert_in_range(link, links.first, links.first + links.count - 1);
            if (!i4_wiring_has_choice(wiring, wiring->from[link]))
                assert_int_equal(links.first, i4_wiring_next(wiring, wiring->from[link], to));
        }
    }
    close_bench(&bench);
}

static void min_is_the_networks_own_route_but_for_ties(void **state)
{
    (void)state;
    for (const char *const *spec = rig_networks; *spec; spec++)
        check_own_routes(*spec, 1);
    check_own_routes("cascade:5", 701);
}

static void a_tie_round_a_ring_goes_either_way(void **state)
{
    (void)state;
    struct bench bench;
    open_bench(&bench, "ring:6", (struct i4_sim_settings){0});
    unsigned upward = 0;
    for (unsigned i = 0; i < 1000; i++)
        upward += take_walk(&bench, 0, 3).hops[0].channel == 0;
    assert_in_range(upward, 450, 550);
    close_bench(&bench);
}

static void a_detour_has_two_global_links_and_few_others(void **state)
{
    (void)state;
    struct bench bench;
    const enum i4_routing rules[] = {I4_ROUTING_VALIANT, I4_ROUTING_T_UGAL};
    for (uint32_t i = 0; i < 2; i++) {
        open_bench(&bench, "dragonfly:2,4,2", (struct i4_sim_settings){rules[i], .threshold = -1});
        for (uint32_t to = 8; to < 24; to++) {
            const struct walk walk = take_walk(&bench, 7, to);
            assert_true(walk.packet.detoured);
            assert_int_equal(walk.packet.global_hops, 2);
            assert_in_range(walk.count, 2, 5);
        }
        assert_false(take_walk(&bench, 7, 0).packet.detoured);
        close_bench(&bench);
    }
}

/* The minimal path from terminal 2 to terminal 8 has three links: local, global, local. With one
 * VC of one of them queued, gives how many of 200 packets make a detour. */
static unsigned count_detours(struct i4_sim_settings settings, uint32_t hop, uint32_t vc)
{
    struct bench bench;
    open_bench(&bench, "dragonfly:2,4,2", settings);
    const uint32_t link = take_walk(&bench, 2, 8).hops[hop].channel;
    bench.channels.lanes[link << bench.channels.lane_bits | vc].queue = 10;
    unsigned detours = 0;
    for (unsigned i = 0; i < 200; i++)
        detours += take_walk(&bench, 2, 8).packet.detoured;
    close_bench(&bench);
    return detours;
}

/* One detour in seven leaves by the same port as the minimal path. */
static void each_adaptive_rule_looks_at_its_own_queues(void **state)
{
    (void)state;
    enum { NONE, MOST, ALL };
    const struct {
        enum i4_routing routing;
        uint32_t hop;
        uint32_t vc;
        int threshold;
        unsigned detours;
    } cases[] = {
        {I4_ROUTING_UGAL_L, 0, 2, 0, MOST},     {I4_ROUTING_UGAL_L, 1, 1, 0, NONE},
        {I4_ROUTING_UGAL_G, 0, 1, 0, NONE},     {I4_ROUTING_UGAL_G, 1, 1, 0, ALL},
        {I4_ROUTING_UGAL_G, 1, 1, 29, ALL},     {I4_ROUTING_UGAL_G, 1, 1, 30, NONE},
        {I4_ROUTING_UGAL_G, 2, 1, 0, NONE},     {I4_ROUTING_UGAL_SUM, 1, 1, 9, ALL},
        {I4_ROUTING_UGAL_SUM, 2, 1, 0, MOST},   {I4_ROUTING_UGAL_L_VC, 0, 1, 0, ALL},
        {I4_ROUTING_UGAL_L_VC, 0, 2, 0, NONE},  {I4_ROUTING_UGAL_L_VCH, 0, 1, 0, ALL},
        {I4_ROUTING_UGAL_L_VCH, 0, 2, 0, MOST}, {I4_ROUTING_PAR, 1, 2, 0, ALL},
        {I4_ROUTING_T_PAR, 1, 2, 0, ALL},       {I4_ROUTING_T_UGAL, 1, 2, 0, NONE},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const unsigned detours = count_detours(
            (struct i4_sim_settings){cases[i].routing, .threshold = cases[i].threshold},
            cases[i].hop, cases[i].vc);
        if (cases[i].detours == MOST)
            assert_in_range(detours, 150, 190);
        else
            assert_int_equal(detours, cases[i].detours == ALL ? 200 : 0);
    }
    /* In a deep buffer, that queue is too short to choose between the VCs of one port. */
    assert_in_range(
        count_detours((struct i4_sim_settings){I4_ROUTING_UGAL_L_VCH, .buffer = 128}, 0, 1), 150,
        190);
    /* With two detours to choose from, both are that one only once in 49 times. */
    assert_in_range(count_detours((struct i4_sim_settings){.routing = I4_ROUTING_CASCADE}, 0, 2),
                    191, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_has_an_acyclic_dependency_graph),
        cmocka_unit_test(no_graph_can_deadlock_with_or_without_failed_links),
        cmocka_unit_test(a_mesh_from_a_file_needs_three_vcs),
        cmocka_unit_test(the_rules_for_meshes_take_their_own_shortest_paths),
        cmocka_unit_test(too_few_vcs_leave_a_cycle),
        cmocka_unit_test(each_rule_asks_for_its_vcs),
        cmocka_unit_test(min_is_the_networks_own_route_but_for_ties),
        cmocka_unit_test(a_tie_round_a_ring_goes_either_way),
        cmocka_unit_test(a_detour_has_two_global_links_and_few_others),
        cmocka_unit_test(each_adaptive_rule_looks_at_its_own_queues),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
