/* Links, routes and shortest paths, against breadth-first search. */
#include <stdlib.h>

#include "net/paths.h"
#include "net/search.h"
#include "samples.h"

/* Every terminal of a small network, and a spread of those of a larger one. */
static uint32_t stride_for(const struct i4_network *network, uint32_t most)
{
    return i4_network_shape(network)->terminals / most | 1;
}

static struct i4_reach reach_from(const struct i4_network *network, uint32_t node)
{
    struct i4_error error;
    struct i4_reach reach;
    require(i4_reach_find(network, node, &reach, &error));
    return reach;
}

static void check_links(struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    for (uint32_t node = 0; node < shape->nodes; node++) {
        for (uint32_t port = 0; port <= shape->ports; port++) {
            char name[I4_PORT_NAME_SIZE];
            const uint32_t end = i4_network_neighbour(network, node, port);
            const uint32_t back = i4_network_back_port(network, node, port);
            if (end == I4_NO_NODE) {
                assert_on(network, back, I4_NO_PORT);
                continue;
            }
            assert_on(network, end < shape->nodes && end != node, true);
            assert_on(network, *i4_network_port_name(network, node, port, name) != '\0', true);
            if (shape->family != I4_FAMILY_DRAGONFLY)
                assert_on(network, i4_network_port_to(network, node, end), port);
            if (back == I4_NO_PORT && shape->one_way)
                continue;
            assert_on(network, i4_network_neighbour(network, end, back), node);
            assert_on(network, i4_network_back_port(network, end, back), port);
        }
    }
}

static void links_lead_back_and_only_dragonflies_have_parallel_ones(void **state)
{
    (void)state;
    sample_each(check_links);
}

static void check_terminals(struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    uint32_t next = 0;
    for (uint32_t node = 0; node < shape->nodes; node++) {
        if (i4_network_first_terminal(network, node) == I4_NO_NODE)
            continue;
        assert_on(network, i4_network_first_terminal(network, node), next);
        for (uint32_t i = 0; i < shape->concentration; i++)
            assert_on(network, i4_network_node(network, next++), node);
    }
    assert_on(network, next, shape->terminals);
}

static void terminals_are_numbered_node_by_node(void **state)
{
    (void)state;
    sample_each(check_terminals);
}

static void check_walks(struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    const uint32_t stride = stride_for(network, 24);
    for (uint32_t source = 0; source < shape->terminals; source += stride) {
        for (uint32_t to = source % stride; to < shape->terminals; to += stride) {
            struct i4_error error;
            struct i4_node_path path;
            size_t step = 0;
            const bool reversed = i4_path_is_reversible(network) && (source + to) % 2;
            require(i4_path_route(network, source, to, reversed, &path, &error));
            assert_on(network, i4_path_check(network, source, to, &path, &step), I4_PATH_VALID);
            if (shape->family == I4_FAMILY_DRAGONFLY)
                assert_on(network, step <= (shape->kind == I4_NET_CASCADE ? 5U : 3U), true);
            free(path.nodes);
        }
    }
}

static void every_route_is_a_walk_on_real_links(void **state)
{
    (void)state;
    sample_each(check_walks);
}

static void check_first_shortest_link(struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    if (shape->family == I4_FAMILY_DRAGONFLY)
        return;
    for (uint32_t node = 0; node < shape->nodes; node += 1 + shape->nodes / 130 * 6) {
        struct i4_reach reach = reach_from(network, node);
        for (uint32_t to = 0; to < shape->terminals; to++) {
            const uint32_t distance = reach.distances[i4_network_node(network, to)];
            assert_on(network, i4_network_hops(network, node, to), distance);
            if (distance == 0 || shape->kind == I4_NET_FATTREE)
                continue;
            uint32_t port = 0;
            while (i4_network_neighbour(network, node, port) == I4_NO_NODE ||
                   i4_network_hops(network, i4_network_neighbour(network, node, port), to) >=
                       distance)
                port++;
            assert_on(network, i4_network_next_port(network, node, to), port);
        }
        i4_reach_free(&reach);
    }
}

static void a_route_takes_the_first_link_on_a_shortest_path(void **state)
{
    (void)state;
    sample_each(check_first_shortest_link);
}

static void check_counts(struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    const uint32_t source = shape->terminals / 3;
    struct i4_reach reach = reach_from(network, i4_network_node(network, source));
    uint64_t *counts = calloc(shape->nodes, sizeof *counts);
    require(counts);
    counts[reach.nodes[0]] = 1;
    for (uint32_t i = 0; i < shape->nodes; i++) {
        const uint32_t node = reach.nodes[i];
        for (uint32_t port = 0; port < shape->ports; port++) {
            const uint32_t end = i4_network_neighbour(network, node, port);
            if (end != I4_NO_NODE && reach.distances[end] > reach.distances[node] &&
                i4_network_port_to(network, node, end) == port)
                counts[end] += counts[node];
        }
    }
    for (uint32_t to = 0; to < shape->terminals; to += stride_for(network, 32)) {
        struct i4_error error;
        struct i4_shortest_paths found;
        const uint32_t end = i4_network_node(network, to);
        require(i4_shortest_paths_find(network, source, to, &found, &error));
        assert_on(network, found.distance, reach.distances[end]);
        assert_on(network, found.count.value, counts[end]);
        assert_on(network, found.listed, counts[end] <= I4_MAX_LISTED_PATHS ? counts[end] : 0);
        for (size_t i = 0, step = 0; i < found.listed; i++) {
            const struct i4_node_path path = {found.distance + 1, found.paths[i]};
            assert_on(network, i4_path_check(network, source, to, &path, &step), I4_PATH_VALID);
        }
    }
    free(counts);
    i4_reach_free(&reach);
}

static void shortest_paths_are_counted_and_listed(void **state)
{
    (void)state;
    sample_each(check_counts);
}

static void large_counts_keep_their_size(void **state)
{
    (void)state;
    static const struct {
        const char *spec;
        uint32_t destination;
        const char *count;
    } cases[] = {
        {"mesh:29x29", 840, "7648690600760440"}, /* C(56, 28), just under 2^53 */
        {"mesh:30x30", 899, "3.00673e16"},       /* C(58, 29) */
        {"mesh:1024x1024", 1048575, "1.42497e614"},
        {"hypercube:1048576", 1048575, "2.43290e18"}, /* 20! */
        {"xnet:3x1000", 499, "4.04003e237"},          /* 3^498 */
        {"fattree:2,24", 16777215, "8388608"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        char text[I4_NUMBER_SIZE];
        struct i4_error error;
        struct i4_shortest_paths found;
        struct i4_network *network = sample_open(cases[i].spec);
        require(i4_shortest_paths_find(network, 0, cases[i].destination, &found, &error));
        assert_string_equal(i4_path_count_format(found.count, text), cases[i].count);
        i4_network_free(network);
    }
}

static void check_global_links(struct i4_network *network)
{
    const struct i4_dragonfly_shape *shape = &i4_network_shape(network)->dragonfly;
    for (uint32_t to = 1; to < shape->groups; to++) {
        for (uint32_t i = 0; i < shape->links_per_pair; i++) {
            const struct i4_port start = i4_dragonfly_global_link(network, 0, to, i);
            assert_on(network, start.node < shape->routers && start.port >= shape->local_ports,
                      true);
            const uint32_t group =
                i4_network_neighbour(network, start.node, start.port) / shape->routers;
            assert_on(network, group, to);
        }
    }
    for (uint32_t to = 1; to < shape->routers; to++) {
        uint32_t node = 0;
        for (int hop = 0; hop < 2 && node != to; hop++)
            node = i4_network_neighbour(network, node, i4_dragonfly_local_port(network, node, to));
        assert_on(network, node, to);
    }
}

static void global_ports_go_round_the_groups(void **state)
{
    (void)state;
    sample_each(check_global_links);
    /* Eight ports and three other groups: two rounds, and two ports left over. */
    struct i4_network *network = sample_open("dragonfly:1,4,2,4");
    const uint32_t groups[] = {2, 3, 0, 2, 3, 0};
    for (uint32_t j = 0; j < I4_COUNT(groups); j++)
        assert_int_equal(i4_network_neighbour(network, 4 + j / 2, 3 + j % 2) / 4, groups[j]);
    assert_int_equal(i4_network_neighbour(network, 7, 3), I4_NO_NODE);
    i4_network_free(network);
    network = sample_open("cascade:241");
    for (uint32_t j = 0; j < 960; j++)
        assert_int_equal(i4_network_neighbour(network, j / 10, 20 + j % 10) / 96, 1 + j / 4);
    i4_network_free(network);
}

static void a_search_takes_2_to_the_24_nodes(void **state)
{
    (void)state;
    struct i4_error error;
    struct i4_reach reach;
    struct i4_network *network = sample_open("star:16777216");
    require(i4_reach_find(network, 1, &reach, &error));
    assert_int_equal(reach.distances[16777215], 2);
    i4_reach_free(&reach);
    i4_network_free(network);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_lead_back_and_only_dragonflies_have_parallel_ones),
        cmocka_unit_test(terminals_are_numbered_node_by_node),
        cmocka_unit_test(every_route_is_a_walk_on_real_links),
        cmocka_unit_test(a_route_takes_the_first_link_on_a_shortest_path),
        cmocka_unit_test(shortest_paths_are_counted_and_listed),
        cmocka_unit_test(large_counts_keep_their_size),
        cmocka_unit_test(global_ports_go_round_the_groups),
        cmocka_unit_test(a_search_takes_2_to_the_24_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
