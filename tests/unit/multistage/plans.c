/* Routes, conflicts and passes, against slower ways of finding the same. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "net/multistage/passable.h"
#include "net/network.h"
#include "stages.h"

enum { MOST = 1024, MAX_LINES = I4_MULTISTAGE_MAX_COLUMNS + 1 };

#define EACH_KIND(kind)                                                                            \
    for (enum i4_multistage_kind kind = I4_MULTISTAGE_CUBE; (kind) <= I4_MULTISTAGE_ADM; (kind)++)

struct transfer {
    size_t count;
    uint32_t sources[MOST];
    uint32_t destinations[MOST];
};

enum pattern { PERMUTATION, PARTIAL, MULTICAST, ANY, PATTERNS };

static struct transfer random_transfer(struct i4_random *random, uint32_t size,
                                       enum pattern pattern)
{
    struct transfer transfer = {
        .count = pattern == PERMUTATION ? size : 1 + i4_random_below(random, size)};
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t place = i4_random_below(random, i + 1);
        transfer.sources[i] = pattern >= MULTICAST ? i4_random_below(random, size) : i;
        transfer.destinations[i] = transfer.destinations[place];
        transfer.destinations[place] = pattern == ANY ? i4_random_below(random, size) : i;
    }
    return transfer;
}

static struct i4_plan *plan_of(const struct i4_multistage *net, const struct transfer *transfer,
                               struct i4_plan_options options)
{
    const struct i4_stage_pairs pairs = {transfer->count, transfer->sources,
                                         transfer->destinations};
    struct i4_error error;
    struct i4_plan *plan = i4_plan_new(net, &pairs, &options, &error);
    require(plan);
    return plan;
}

static void assert_passes_deliver(const struct i4_plan *plan)
{
    static uint8_t states[MOST * 20];
    static struct i4_setting settings[MOST * 20];
    uint32_t outputs[MOST];
    struct i4_error error;
    assert_int_equal(plan->starts[plan->pass_count], plan->pairs.count);
    for (uint32_t pass = 0; pass < plan->pass_count; pass++) {
        i4_plan_states(plan, pass, states);
        require(i4_states_apply(&plan->net, states, outputs, &error));
        assert_true(plan->starts[pass] < plan->starts[pass + 1]);
        for (uint32_t at = plan->starts[pass]; at < plan->starts[pass + 1]; at++)
            assert_int_equal(outputs[plan->pairs.destinations[plan->order[at]]],
                             plan->pairs.sources[plan->order[at]]);
        const size_t count = i4_plan_settings(plan, pass, settings);
        for (size_t i = 0; i < count; i++) {
            uint8_t *listed = &states[settings[i].column * plan->net.rows + settings[i].row];
            assert_int_equal(settings[i].state, *listed);
            *listed = 0;
        }
        for (size_t i = 0; i < (size_t)plan->net.columns * plan->net.rows; i++)
            require(states[i] == 0);
    }
}

static void every_listed_route_walks_real_links_to_its_destination(void **state)
{
    (void)state;
    EACH_KIND(kind)
    for (uint32_t size = 2; size <= 32; size *= 2) {
        const struct i4_multistage net = stages_of(kind, size);
        for (uint32_t source = 0; source < size; source++) {
            uint64_t walks[2][32] = {{0}};
            walks[0][i4_multistage_enter(&net, source)] = 1;
            for (unsigned column = 0; column < net.columns; column++) {
                memset(walks[1], 0, sizeof walks[1]);
                for (uint32_t line = 0; line < size; line++)
                    for (unsigned port = 0; port < i4_multistage_ports(&net, column); port++)
                        walks[1][i4_multistage_follow(&net, column, i4_multistage_row(&net, line),
                                                      port)] += walks[0][line];
                memcpy(walks[0], walks[1], sizeof walks[0]);
            }
            for (uint32_t destination = 0; destination < size; destination++) {
                uint64_t routes[16];
                const uint64_t count =
                    i4_multistage_list_routes(&net, source, destination, routes, 16);
                assert_int_equal(count, walks[0][destination]);
                assert_int_equal(routes[0], i4_multistage_route(&net, source, destination));
                for (size_t i = 0; i < count; i++) {
                    uint32_t lines[MAX_LINES];
                    i4_multistage_trace(&net, source, routes[i], lines);
                    assert_int_equal(lines[net.columns], destination);
                    assert_true(i == 0 || routes[i] != routes[0]);
                }
            }
        }
    }
}

static void settings_fed_back_give_the_mapping(void **state)
{
    (void)state;
    struct i4_random random = {1};
    EACH_KIND(kind)
    for (unsigned trial = 0; trial < 280; trial++) {
        const struct i4_multistage net = stages_of(kind, 2U << trial % 7);
        const struct transfer transfer = random_transfer(&random, net.size, trial % PATTERNS);
        struct i4_plan *plan =
            plan_of(&net, &transfer, (struct i4_plan_options){.multicast = true});
        assert_passes_deliver(plan);
        assert_true(plan->pass_count >= plan->steps);
        assert_int_equal(plan->blocked, plan->pass_count > 1);
        assert_int_equal(plan->blocked, plan->conflicts.count + plan->contested.count > 0);
        assert_true(plan->fewest || net.size > 16);
        i4_plan_free(plan);
    }
}

/* What a program pays, which is worked out without any route. */
static uint64_t steps_on(const struct i4_multistage *net, const struct i4_stage_pairs *pairs)
{
    struct i4_error error;
    uint64_t steps = 0;
    struct i4_network *network =
        i4_network_new(i4_multistage_name(net->kind), &(struct i4_fit){net->size, 1}, &error);
    require(network);
    require(i4_network_steps(
        network, &(struct i4_transfer){pairs->count, pairs->sources, pairs->destinations, false},
        &steps));
    i4_network_free(network);
    return steps;
}

static void closed_form_steps_match_the_walked_routes(void **state)
{
    (void)state;
    struct i4_random random = {2};
    EACH_KIND(kind)
    for (unsigned trial = 0; trial < 140; trial++) {
        const struct i4_multistage net = stages_of(kind, 2U << trial % 7);
        const struct transfer transfer = random_transfer(&random, net.size, trial % PATTERNS);
        struct i4_plan *plan = plan_of(&net, &transfer, (struct i4_plan_options){0});
        assert_int_equal(steps_on(&net, &plan->pairs), plan->steps);
        if (kind == I4_MULTISTAGE_BENES)
            assert_int_equal(plan->pass_count, plan->steps);
        i4_plan_free(plan);
    }
}

/* Compares every two paths at every switch. */
static void find_clashes_slowly(const struct i4_plan *plan, uint64_t *conflicts,
                                uint64_t *contested)
{
    const struct i4_multistage *net = &plan->net;
    for (uint32_t a = 0; a < plan->pairs.count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            uint32_t one[MAX_LINES];
            uint32_t two[MAX_LINES];
            i4_multistage_trace(net, plan->pairs.sources[a], plan->routes[a], one);
            i4_multistage_trace(net, plan->pairs.sources[b], plan->routes[b], two);
            for (unsigned c = 0; c < net->columns; c++) {
                if (one[c] / 2 != two[c] / 2 || i4_plan_word(plan, a) == i4_plan_word(plan, b))
                    continue;
                const uint64_t bit = UINT64_C(1) << (c * net->rows + one[c] / 2);
                const bool same_port = one[c + 1] == two[c + 1];
                *conflicts |= same_port && (c == 0 || one[c] != two[c]) ? bit : 0;
                *contested |= same_port != (one[c] == two[c]) ? bit : 0;
            }
        }
    }
}

static uint64_t as_bits(const struct i4_plan *plan, const struct i4_clashes *clashes)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < clashes->count; i++)
        bits |= UINT64_C(1) << (clashes->items[i].column * plan->net.rows + clashes->items[i].row);
    return bits;
}

static void clashes_match_a_comparison_of_every_two_paths(void **state)
{
    (void)state;
    struct i4_random random = {3};
    for (unsigned trial = 0; trial < 3000; trial++) {
        const struct i4_multistage net = stages_of(trial % 3, trial % 5 ? 16 : 8);
        const struct transfer transfer = random_transfer(&random, net.size, trial % PATTERNS);
        struct i4_plan *plan =
            plan_of(&net, &transfer, (struct i4_plan_options){.multicast = true});
        uint64_t conflicts = 0;
        uint64_t contested = 0;
        find_clashes_slowly(plan, &conflicts, &contested);
        assert_int_equal(as_bits(plan, &plan->conflicts), conflicts);
        assert_int_equal(as_bits(plan, &plan->contested), contested);
        i4_plan_free(plan);
    }
}

static bool share_a_line(const struct i4_plan *plan, uint32_t a, uint32_t b)
{
    uint32_t lines[2][I4_MULTISTAGE_MAX_COLUMNS + 1];
    for (unsigned i = 0; i < 2; i++) {
        const uint32_t source = plan->pairs.sources[i ? a : b];
        i4_multistage_trace(
            &plan->net, source,
            i4_multistage_route(&plan->net, source, plan->pairs.destinations[i ? a : b]), lines[i]);
    }
    for (unsigned column = 0; column <= plan->net.columns; column++)
        if (lines[0][column] == lines[1][column])
            return true;
    return false;
}

static bool splits_into(const struct i4_plan *plan, uint32_t *passes, uint32_t pair, uint32_t count)
{
    if (pair == plan->pairs.count)
        return true;
    for (passes[pair] = 0; passes[pair] < count; passes[pair]++) {
        bool fits = true;
        for (uint32_t other = 0; other < pair && fits; other++)
            fits = passes[other] != passes[pair] || !share_a_line(plan, pair, other);
        if (fits && splits_into(plan, passes, pair + 1, count))
            return true;
    }
    return false;
}

static void no_split_has_fewer_passes(void **state)
{
    (void)state;
    struct i4_random random = {4};
    const struct i4_multistage net = stages_of(I4_MULTISTAGE_OMEGA, 16);
    unsigned above_steps = 0;
    for (unsigned trial = 0; trial < 300; trial++) {
        const struct transfer transfer = random_transfer(&random, 16, PERMUTATION);
        struct i4_plan *plan = plan_of(&net, &transfer, (struct i4_plan_options){0});
        uint32_t passes[16];
        if (plan->pass_count > plan->steps) {
            above_steps++;
            assert_false(splits_into(plan, passes, 0, plan->pass_count - 1));
        }
        i4_plan_free(plan);
    }
    assert_true(above_steps > 0);
}

static void large_transfers_with_many_passes_are_split_exactly(void **state)
{
    (void)state;
    static struct transfer all_to_all = {.count = MOST};
    static struct transfer gather = {.count = MOST};
    for (uint32_t i = 0; i < MOST; i++) {
        all_to_all.sources[i] = i / 32;
        all_to_all.destinations[i] = i % 32;
        gather.sources[i] = i;
        gather.destinations[i] = i / 99;
    }
    EACH_KIND(kind)
    {
        const struct i4_multistage small = stages_of(kind, 32);
        struct i4_plan *plan = plan_of(&small, &all_to_all, (struct i4_plan_options){0});
        assert_int_equal(plan->steps, 32);
        assert_in_range(plan->pass_count, 32, kind == I4_MULTISTAGE_BENES ? 32 : 64);
        assert_passes_deliver(plan);
        i4_plan_free(plan);
    }
    const struct i4_multistage benes = stages_of(I4_MULTISTAGE_BENES, MOST);
    struct i4_plan *plan = plan_of(&benes, &gather, (struct i4_plan_options){0});
    assert_int_equal(plan->pass_count, 99);
    assert_passes_deliver(plan);
    i4_plan_free(plan);
}

/* The permutation of 8 with this rank. */
static void unrank(struct transfer *transfer, uint32_t rank)
{
    transfer->count = 8;
    for (uint32_t i = 0; i < 8; rank /= ++i) {
        transfer->sources[i] = i;
        transfer->destinations[i] = transfer->destinations[rank % (i + 1)];
        transfer->destinations[rank % (i + 1)] = i;
    }
}

static bool passes_at_once(const struct i4_multistage *net, const struct transfer *transfer)
{
    struct i4_plan *plan = plan_of(net, transfer, (struct i4_plan_options){.reroute = true});
    const bool passes = !plan->blocked;
    i4_plan_free(plan);
    return passes;
}

static void the_census_matches_a_search_of_all_permutations(void **state)
{
    (void)state;
    const struct i4_multistage adm = stages_of(I4_MULTISTAGE_ADM, 8);
    const struct i4_multistage omega = stages_of(I4_MULTISTAGE_OMEGA, 8);
    static struct transfer transfer;
    const struct i4_stage_pairs pairs = {8, transfer.sources, transfer.destinations};
    uint64_t by_omega = 0;
    uint64_t by_adm = 0;
    uint64_t turned = 0;
    for (uint32_t rank = 0; rank < 40320; rank++) {
        unrank(&transfer, rank);
        by_omega += steps_on(&omega, &pairs) == 1;
        if (passes_at_once(&adm, &transfer)) {
            by_adm++;
            continue;
        }
        for (uint32_t i = 0; i < 8; i++)
            transfer.destinations[i] = (transfer.destinations[i] + 1) % 8;
        turned += passes_at_once(&adm, &transfer);
    }
    assert_int_equal(by_omega, i4_multistage_count_passable(&omega).passable.exact);
    assert_int_equal(by_adm, i4_multistage_count_passable(&adm).passable.exact);
    const struct i4_multistage twice = stages_of(I4_MULTISTAGE_ADM, 16);
    assert_int_equal(i4_multistage_count_passable(&twice).passable.exact,
                     2205 * by_adm * by_adm + (by_adm + turned) * (by_adm + turned));
}

static void rerouted_words_avoid_failed_links(void **state)
{
    (void)state;
    struct i4_random random = {5};
    unsigned routed = 0;
    for (unsigned trial = 0; trial < 400; trial++) {
        const struct i4_multistage net =
            stages_of(trial % 3 ? I4_MULTISTAGE_ADM : I4_MULTISTAGE_BENES, 8);
        const struct transfer transfer = random_transfer(&random, 8, trial % PATTERNS);
        const struct i4_stage_pairs pairs = {transfer.count, transfer.sources,
                                             transfer.destinations};
        const struct i4_stage_link link = {1, i4_random_below(&random, net.rows), 1};
        struct i4_error error;
        struct i4_plan *plan =
            i4_plan_new(&net, &pairs, &(struct i4_plan_options){true, false, &link, 1}, &error);
        require(plan);
        assert_passes_deliver(plan);
        for (size_t pair = 0; pair < pairs.count; pair++) {
            uint32_t lines[MAX_LINES];
            i4_multistage_trace(&net, pairs.sources[pair], plan->pass_routes[pair], lines);
            assert_false(i4_multistage_row(&net, lines[1]) == link.row &&
                         i4_route_port(&net, plan->pass_routes[pair], 1) == link.port);
        }
        routed += !plan->blocked;
        i4_plan_free(plan);
    }
    assert_true(routed > 100);
}

static void pairs_are_limited_as_terminals_are(void **state)
{
    (void)state;
    static const uint32_t zeros[I4_PLAN_MAX + 1];
    const struct i4_multistage net = stages_of(I4_MULTISTAGE_ADM, 2);
    for (unsigned trial = 0; trial < 4; trial++) {
        const struct i4_plan_options options = {.reroute = trial / 2};
        const size_t most = options.reroute ? I4_REROUTE_MAX : I4_PLAN_MAX;
        struct i4_error error;
        struct i4_plan *plan = i4_plan_new(
            &net, &(struct i4_stage_pairs){most + trial % 2, zeros, zeros}, &options, &error);
        assert_int_equal(plan ? plan->pass_count : 0, trial % 2 ? 0 : most);
        if (!plan)
            assert_contains(
                error.message,
                options.reroute
                    ? "other paths are searched for at most 1024 terminals, pairs, and links"
                    : "at most 1048576 terminals, pairs, and links");
        i4_plan_free(plan);
    }
}

static void limits_hold_on_both_sides(void **state)
{
    (void)state;
    struct i4_multistage net;
    struct i4_error error;
    assert_true(i4_multistage_init(&net, I4_MULTISTAGE_BENES, 1 << 24, &error));
    assert_int_equal(net.columns, 47);
    assert_false(i4_multistage_init(&net, I4_MULTISTAGE_BENES, 1 << 25, &error));
    assert_false(i4_multistage_init(&net, I4_MULTISTAGE_OMEGA, 1, &error));
    assert_false(i4_multistage_init(&net, I4_MULTISTAGE_OMEGA, 12, &error));
    assert_string_equal(error.message, "omega needs a power of two from 2 to 16777216, not 12");

    const struct transfer none = {0};
    net = stages_of(I4_MULTISTAGE_CUBE, I4_PLAN_MAX);
    struct i4_plan *plan = plan_of(&net, &none, (struct i4_plan_options){0});
    assert_int_equal(plan->pass_count, 0);
    net = stages_of(I4_MULTISTAGE_CUBE, 2 * I4_PLAN_MAX);
    assert_null(i4_plan_new(&net, &plan->pairs, NULL, &error));
    assert_contains(error.message, "at most 1048576 terminals");
    i4_plan_free(plan);

    const struct i4_plan_options reroute = {.reroute = true};
    net = stages_of(I4_MULTISTAGE_ADM, I4_REROUTE_MAX);
    plan = plan_of(&net, &none, reroute);
    net = stages_of(I4_MULTISTAGE_ADM, 2 * I4_REROUTE_MAX);
    assert_null(i4_plan_new(&net, &plan->pairs, &reroute, &error));
    assert_contains(error.message, "at most 1024 terminals");
    i4_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_route_walks_real_links_to_its_destination),
        cmocka_unit_test(settings_fed_back_give_the_mapping),
        cmocka_unit_test(closed_form_steps_match_the_walked_routes),
        cmocka_unit_test(clashes_match_a_comparison_of_every_two_paths),
        cmocka_unit_test(no_split_has_fewer_passes),
        cmocka_unit_test(large_transfers_with_many_passes_are_split_exactly),
        cmocka_unit_test(the_census_matches_a_search_of_all_permutations),
        cmocka_unit_test(rerouted_words_avoid_failed_links),
        cmocka_unit_test(pairs_are_limited_as_terminals_are),
        cmocka_unit_test(limits_hold_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
