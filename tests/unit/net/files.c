/* Networks from files, failed links and routing tables. */
#include <stdio.h>

#include "base/random.h"
#include "net/search.h"
#include "samples.h"

static void every_format_gives_the_same_network(void **state)
{
    (void)state;
    static const char *const files[] = {
        "0 1\n1 2\n2 0\n2 3\n",
        "\xEF\xBB\xBFsource,target\r\n0,1\r\n1,2\r\n2,0\r\n2,3\r\n",
        "0,1\n1,2\n2,0\n3,2\n",
        "id,from,to\n1,0,1\n2,1,2\n3,2,0\n4,3,2\n",
        "source,target,km,cost\n0,1,0.5,1\n1,2,7,1\n2,0,7,1\n3,2,7,1\n",
        "# both ways\n0\t1\n1\t0\n1\t2\n2\t1\n2\t0\n0\t2\n2\t3\n3\t2\n",
        "0 1 {}\n1 2 {}\n0 2 {}\n2 3 {}\n",
        "[[0, 1], [1, 2], [2, 0], [2, 3]]",
        ("{\"nodes\": [{\"id\": 3}, {\"id\": 0}, {\"id\": 1}, {\"id\": 2}], \"links\": ["
         "{\"source\": 0, \"target\": 1}, {\"source\": 1, \"target\": 2},"
         "{\"source\": 2, \"target\": 0}, {\"source\": 2, \"target\": 3}]}"),
        ("{\"nodes\": [{\"id\": \"a\"}, {\"id\": [0, 1]}, {\"id\": \"c\"}, {\"id\": 0}], "
         "\"edges\": "
         "["
         "{\"source\": \"a\", \"target\": [0, 1]}, {\"source\": [0, 1], \"target\": \"c\"},"
         "{\"source\": \"c\", \"target\": \"a\"}, {\"source\": \"c\", \"target\": 0}]}"),
        ("router 0 node 0 router 1 router 2\r\nrouter 1 node 1 router 2 router 0\r\n\r\n"
         "// a leaf\r\nrouter 2 node 2 router 3\r\nnode 3 router 3"),
    };
    uint64_t digest = 0;
    for (size_t i = 0; i < I4_COUNT(files); i++) {
        test_write("my net.txt", files[i]);
        struct i4_network *network = sample_open("file:my net.txt");
        assert_int_equal(i4_network_shape(network)->nodes, 4);
        assert_int_equal(i4_network_hops(network, 0, 3), 2);
        digest = i ? digest : i4_network_shape(network)->digest;
        assert_int_equal(i4_network_shape(network)->digest, digest);
        i4_network_free(network);
    }
}

static void delays_and_terminals_are_kept(void **state)
{
    (void)state;
    test_write("a.txt", "0 1 5\n1 2 2.0\n2 1 7\n");
    struct i4_network *network = sample_open("line:2 of file:a.txt");
    assert_int_equal(i4_network_link_delay(network, 4, i4_network_port_to(network, 4, 3)), 5);
    assert_int_equal(i4_network_link_delay(network, 1, i4_network_port_to(network, 1, 2)), 2);
    assert_int_equal(i4_network_link_delay(network, 2, 0), 7);
    assert_int_equal(i4_network_link_delay(network, 0, i4_network_port_to(network, 0, 3)), 0);
    i4_network_free(network);
    test_write("a.txt", "delay,to,from\n9,0,1\n");
    network = sample_open("file:a.txt");
    assert_int_equal(i4_network_link_delay(network, 0, 0), 9);
    i4_network_free(network);
    test_write("a.txt", "router 0 node 2 node 0 router 1 15\nrouter 2 router 1 node 1\n");
    network = sample_open("file:a.txt");
    assert_int_equal(i4_network_link_delay(network, 0, 0), 15);
    assert_int_equal(i4_network_link_delay(network, 1, 0), 0);
    assert_int_equal(i4_network_node(network, 1), 2);
    assert_int_equal(i4_network_node(network, 2), 0);
    assert_int_equal(i4_network_first_terminal(network, 1), I4_NO_NODE);
    i4_network_free(network);
}

static void bad_files_get_exit_2_with_the_place_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "no values"},
        {"0 1\n\n1 1\n", "network 'file:bad': line 3: node 1 is linked to itself"},
        {"1 2\n2 3\n", "node 0 has no link; number the nodes from 0"},
        {"0 1\n1 3\n", "node 2 has no link"},
        {"0 1\n2 3\n", "disconnected: no path leads from node 0 to node 2"},
        {"0 1\n1 4096\n", "line 2: node 4096 is past the limit of 4096 nodes"},
        {"0 1\n1 -2\n", "line 2: -2 is not a whole number"},
        {"0 1\n1 2.5\n", "line 2: 2.5 is not a whole number"},
        {"0 1\n1 2\n2 3 4\n", "line 3: this row has 3 values"},
        {"0 1 1 0\n1 0 0 1\n", "two node numbers, and may have a delay; this has 4 values"},
        {"0 1 0\n", "line 1: a delay is a whole number of cycles from 1 to 10000, not 0"},
        {"0 1 2\n0 1 3\n", "link 0-1 is given with two delays"},
        {"delay,a,b\n1,0,1\n", "the order of the columns, so it must also name 'source'"},
        {"[[0, 1], [2, 2]]", "row 2: node 2 is linked to itself"},
        {"0 1 {'weight': 2}\n", "data=False"},
        {"{\"nodes\": ]", "line 1: this is not valid JSON"},
        {"{\"nodes\": []}", "needs the lists"},
        {"{\"nodes\": [], \"links\": []}", "it has no links"},
        {"{\"directed\": true, \"nodes\": [], \"links\": []}", "the graph is directed"},
        {"{\"nodes\": [{\"id\": 0}, {\"id\": 0}], \"links\": []}", "nodes[1]: id 0 is used twice"},
        {"{\"nodes\": [{\"id\": 0}], \"links\": [{\"source\": 0, \"target\": 5}]}",
         "links[0]: its target, 5, is not in \"nodes\""},
        {"router 0 node 0\nrouter 1 switch 2\n", "line 2: expected 'router N' or 'node N'"},
        {"router 0 node 0 router 1\nrouter 1 node 0\n", "node 0 is joined to both router 0 and 1"},
        {"router 0 node 1\n", "node 0 has no router"},
        {"router 0 node 1048576\n", "past the limit of 1048576"},
        {"node 0 node 1\n", "two nodes cannot be joined"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        test_write("bad", cases[i][0]);
        const struct test_result *result = test_illiac("net info file:bad");
        assert_contains(result->err, cases[i][1]);
        assert_int_equal(result->status, 2);
    }
    test_write("twice", "0 1\n0 1\n");
    assert_contains(test_illiac("net info file:twice")->err, "warning: link 0-1 is given twice");
}

/* A ring of 4,096 nodes, each linked to the next 32, is at both limits. */
static void the_limits_hold_on_both_sides(void **state)
{
    (void)state;
    test_shell("awk 'BEGIN { for (i = 0; i < 4096; i++) for (j = 1; j <= 32; j++) "
               "print i, (i + j) %% 4096 }' >full; (cat full; echo 0 99) >over; "
               "head -c 16777217 /dev/zero >huge");
    assert_string_equal(test_json(test_illiac("net path file:full 0 2048 --json"), "hops"), "64");
    assert_contains(test_illiac("net info file:over")->err, "the limit of 131072 (2^17) links");
    assert_contains(test_illiac("net info file:huge")->err, "the limit for a network is 16 MB");
    test_shell("truncate -s 67108865 huge");
    assert_contains(test_illiac("net info ring:4 --routes huge")->err, "a routing table is 64 MB");
    test_write("slow", "0 1 10000\n");
    assert_int_equal(test_illiac("net info file:slow")->status, 0);
    test_write("slow", "0 1 10001\n");
    assert_contains(test_illiac("net info file:slow")->err, "from 1 to 10000");
    assert_contains(test_illiac("net info file:%01019d", 0)->err, "the limit of 1023 bytes");
    assert_int_equal(test_illiac("net path mesh:64x64 0 1 --fail 0-1")->status, 0);
    assert_contains(test_illiac("net info mesh:64x65 --fail 0-1")->err, "at most 4096 nodes");
    assert_contains(test_illiac("net info complete:513 --fail 0-1")->err, "(2^17) links");
}

/* Fails one link at random. Either every route avoids it and is a shortest one, or it is refused.
 */
static void check_one_failure(struct i4_network *network)
{
    const struct i4_shape shape = *i4_network_shape(network);
    struct i4_random random = {shape.nodes};
    const uint32_t from = i4_random_below(&random, shape.nodes);
    const uint32_t to = i4_network_neighbour(network, from, 0);
    char link[32];
    struct i4_error error;
    if (to == I4_NO_NODE || shape.kind == I4_NET_TOKEN_RING || shape.nodes > 100)
        return;
    snprintf(link, sizeof link, "%u-%u", from, to);
    if (!i4_network_fail(network, link, &error)) {
        assert_contains(error.message, "disconnected");
        return;
    }
    assert_on(network, i4_network_port_to(network, from, to), I4_NO_PORT);
    assert_on(network, i4_network_port_to(network, to, from), I4_NO_PORT);
    for (uint32_t source = 0; source < shape.nodes; source++) {
        struct i4_reach reach;
        require(i4_reach_find(network, source, &reach, &error));
        for (uint32_t terminal = 0; terminal < shape.terminals; terminal++) {
            uint32_t node = source;
            for (uint32_t left = reach.distances[i4_network_node(network, terminal)]; left > 0;
                 left--)
                node = i4_network_neighbour(network, node,
                                            i4_network_next_port(network, node, terminal));
            assert_on(network, node, i4_network_node(network, terminal));
        }
        i4_reach_free(&reach);
    }
}

static void routes_avoid_failed_links(void **state)
{
    (void)state;
    sample_each(check_one_failure);
    assert_string_equal(test_json(test_illiac("net path mesh:4x4 15 0 --fail 5-6 --json"), "path"),
                        "[15, 14, 13, 12, 8, 4, 0]");
    assert_string_equal(test_json(test_illiac("net path torus:4x4 0 10 --fail 8-9 --json"), "path"),
                        "[0, 1, 2, 6, 10]");
    const struct test_result *result =
        test_illiac("net info mesh:4x4 --fail 5-6,0-1 --fail 6-5 --json");
    assert_string_equal(test_json(result, "links"), "22");
    assert_string_equal(test_json(result, "failed_links"), "2");
    assert_string_equal(test_json(result, "connectivity"), "1");
    assert_contains(test_illiac("net draw ring:4 --fail 0-1 --format dot -o -")->out,
                    "0 -- 1 [style=dotted, label=failed];");
    assert_contains(test_illiac("net info ring:4 --fail 0-2")->err, "no link between 0 and 2");
    assert_contains(test_illiac("net info ring:4 --fail 0-1,2-3")->err, "disconnected");
    assert_contains(test_illiac("net info bus:4 --fail 0-1")->err, "routers and links, not bus:4");
}

static void a_routing_table_is_followed_and_checked(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0 1 5\n", "the route to node 1 has a loop: 0 → 5 → 0"},
        {"0 1 3\n", "--routes: table: line 1: no link leads from 0 to 3"},
        {"0 9 1\n", "ring:6 has no node 9"},
        {"0 2 1\n0 2 5\n", "line 2: node 0 already has a route to 2"},
        {"2 2 3\n", "node 2 is the destination"},
        {"0 1\n", "a route is three numbers"},
    };
    test_write("table", "destination,node,next\n1,0,5\n1,5,4\n1,4,3\n1,1,1\n");
    const struct test_result *result = test_illiac("net path ring:6 0 1 --routes table --json");
    assert_string_equal(test_json(result, "path"), "[0, 5, 4, 3, 2, 1]");
    assert_string_equal(test_json(result, "distance"), "1");
    assert_contains(test_illiac("net path ring:6 0 1 --routes table --fail 4-5")->err,
                    "no link leads from 5 to 4");
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        test_write("table", cases[i][0]);
        result = test_illiac("net path ring:6 0 1 --routes table");
        assert_contains(result->err, cases[i][1]);
        assert_int_equal(result->status, 2);
    }
}

static void a_program_runs_on_a_file(void **state)
{
    (void)state;
    test_shell("mkdir -p nets && printf '0 1\\n1 2\\n2 3\\n' >'nets/a \"line\" of four.txt'");
    test_write("p.asm", "PES 4\nRTL $A, 1\n");
    const struct test_result *result =
        test_illiac("run p.asm --net 'ring/file:nets/a \"line\" of four.txt/bus' --json");
    assert_string_equal(test_json(result, "networks.1.stats.route_steps"), "3");
    test_write("named.csv", "a,b\n0,1\n1,2\n2,3\n");
    assert_contains(test_illiac("run p.asm --net file:named.csv")->err, "are not known");
    assert_contains(test_illiac("run p.asm --net bus/file:named.csv")->err, "are not known");
    assert_contains(
        test_illiac("net draw 'file:nets/a \"line\" of four.txt' --format dot -o -")->out,
        "graph \"file:nets/a \\\"line\\\" of four.txt\" {");
}

static void a_list_of_specs_keeps_paths_whole(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"ring", "/mesh"},
        {"file:nets/ring/a.txt", "/ring:4/bus"},
        {"file:../mesh/a.txt", ""},
        {"file:./ring/links", ""},
        {"file:/tmp/v1.2/a.txt", "/file:b.txt"},
        {"ring:4 of file:a/b.txt", "/torus"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        char list[64];
        snprintf(list, sizeof list, "%s%s", cases[i][0], cases[i][1]);
        assert_string_equal(list + i4_network_spec_length(list), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_network),
        cmocka_unit_test(delays_and_terminals_are_kept),
        cmocka_unit_test(bad_files_get_exit_2_with_the_place_and_the_cause),
        cmocka_unit_test(the_limits_hold_on_both_sides),
        cmocka_unit_test(routes_avoid_failed_links),
        cmocka_unit_test(a_routing_table_is_followed_and_checked),
        cmocka_unit_test(a_program_runs_on_a_file),
        cmocka_unit_test(a_list_of_specs_keeps_paths_whole),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
