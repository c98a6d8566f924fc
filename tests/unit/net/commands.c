/* net map, info, path, reach and embed, as a user runs them. */
#include "base/array.h"
#include "support/test.h"

/* Runs the command with --json, and checks pairs of a key and its value. NULL ends them. */
static void answers(const char *command, int status, ...)
{
    const struct test_result *result = test_illiac("net %s --json", command);
    assert_int_equal(result->status, status);
    va_list pairs;
    va_start(pairs, status);
    for (const char *key; (key = va_arg(pairs, const char *));)
        assert_string_equal(test_json(result, key), va_arg(pairs, const char *));
    va_end(pairs);
}

/* The same for parts of the text. */
static void prints(const char *command, int status, ...)
{
    const struct test_result *result = test_illiac("net %s", command);
    assert_int_equal(result->status, status);
    assert_null(strstr(result->out, " \n"));
    va_list parts;
    va_start(parts, status);
    for (const char *part; (part = va_arg(parts, const char *));)
        assert_contains(result->out, part);
    va_end(parts);
}

static void map_gives_a_table_cycles_and_steps(void **state)
{
    (void)state;
    answers("map '(07642)(13)' --size 8", 0, "map", "[7, 3, 0, 1, 2, 5, 4, 6]", "cycles",
            "[[0, 7, 6, 4, 2], [1, 3], [5]]", "status", "\"ok\"", NULL);
    answers("map 'Cube3(Cube1)' --size 16 0b1101", 0, "value", "7", "trace", "[13, 15, 7]", NULL);
    answers("map shuffle --size 16 9 --inverse", 0, "value", "12", "function", "\"unshuffle\"",
            NULL);
    answers("map reverse --size 16777216 1", 0, "value", "8388608", "map", "missing", NULL);
    answers("map identity --size 65536 1", 0, "map.65535", "65535", NULL);
    answers("map identity --size 65537 1", 0, "map", "missing", "cycles", "missing", NULL);
    prints("map 'cube0(σ)' --size 8", 0, "  x      shuffle  then cube0\n",
           "  5 101  3 011    2 010\n", "Cycles: (0 1 3 7 6 4)(2 5)\n", NULL);
    prints("map 'cube3(pm2+1)' --size 16 13", 0, "  pm2+1  15 1111  (x + 2^1) mod 16\n",
           "f(13) = 7\n", NULL);
    prints("map shift+1 --size 300", 0, "300 rows in all; --all shows them", " 255 …\n", NULL);
    prints("map shift+1 --size 300 --all", 0, "  299 100101011    0 000000000\n", " 299)\n", NULL);
}

static void info_gives_figures_with_their_working(void **state)
{
    (void)state;
    answers("info illiac:64", 0, "nodes", "64", "links", "128", "degree", "4", "diameter", "7",
            "mean_distance", "4.0", "connectivity", "4", "bisection", "16", "bisection_exact",
            "true", "symmetric", "true", NULL);
    answers("info benes:8", 0, "stages", "5", "switches", "20", "diameter", "5", NULL);
    answers("info dragonfly:4,8,4,9", 0, "terminals", "288", "groups", "9", "radix", "15",
            "links_per_group_pair", "4", "bisection_exact", "false", NULL);
    answers("info ring hypercube --size 64", 0, "networks.0.diameter", "32", "networks.1.network",
            "\"hypercube:64\"", NULL);
    answers("info --list", 0, "kinds.1.name", "\"ring\"", NULL);
    prints("info mesh:5x7", 0,
           "  diameter       10  Σ (k - 1) over the sizes k = (5 - 1) + (7 - 1)\n", NULL);
    prints("info cascade:3", 0, "bundles of 4 × ⌊240/(3 - 1)⌋", NULL);
    prints("info dragonfly:2,4,2", 0, "; balanced", "≤ ", NULL);
    prints("info mp1:1024", 0, "WIDTH = 32", "router ports", NULL);
    prints("info adm:8", 0, "3 stages × 8 cells", NULL);
    prints("info shuffle-exchange:65536", 0, "too large to search", NULL);
    prints("info ring:8 omega:8", 0, "  network  terminals  nodes  stages  links  degree",
           "  omega:8          8     12       3     16       -", NULL);
}

static void path_gives_the_route(void **state)
{
    (void)state;
    answers("path illiac:64 63 10", 0, "path", "[63, 7, 8, 9, 10]", "hops", "4", "shortest_paths",
            "4", NULL);
    answers("path illiac:64 PU63 PU₁₀ --check 'PU63->PU7->PU8→PE_9-10'", 0, "hops", "4", NULL);
    answers("path hypercube:16 0b0110 0xD", 0, "path", "[6, 7, 5, 13]", NULL);
    answers("path hypercube:16 6 13 --highest-first", 0, "path", "[6, 14, 12, 13]", NULL);
    answers("path hypercube:16 0001 11", 0, "path", "[1, 3, 11]", NULL);
    answers("path mesh:4x4 0 14", 0, "path", "[0, 1, 2, 6, 10, 14]", NULL);
    answers("path mesh:4x4 0 14 --highest-first", 0, "path", "[0, 4, 8, 12, 13, 14]", NULL);
    answers("path ring:8 6 2", 0, "path", "[6, 7, 0, 1, 2]", "shortest_paths", "2", NULL);
    answers("path mesh:30x30 0 899", 0, "shortest_paths", "\"3.00673e16\"", NULL);
    answers("path omega:8 1 5", 0, "settings",
            "{\"B\": \"cross\", \"H\": \"straight\", \"K\": \"straight\"}", "path",
            "[\"B\", \"H\", \"K\"]", "shortest_paths", "1", "distance", "2", NULL);
    prints("path illiac:64 63 10", 0, "    1  +8       7  (0,7)\n", "  63 → 0 → 1 → 2 → 10\n",
           NULL);
    prints("path dragonfly:2,4,2 0 51", 0, "global    25  group 6, router 1\n", NULL);
    prints("path fattree:2,3 0 7", 0, "up 1", "level 2, switch 3", "4 shortest paths", NULL);
    prints("path ccc:3 0 23", 0, "cube0", "111, place 2", NULL);
    prints("path line:1000 0 999", 0, "254 → … → 999\n", "1000 nodes in all", NULL);
    prints("path omega:8 1 5", 0, "2  B       upper  lower  cross\n", "the only path", NULL);
    prints("path adm:8 1 6", 0, "There are 3 paths:", "1 → 0.1 → 1.1 → 2.7 → 6\n", NULL);
}

static void check_names_the_first_bad_step(void **state)
{
    (void)state;
    answers("path illiac:64 63 10 --check '63 0 1 2 10'", 0, "valid", "true", "shortest", "true",
            NULL);
    answers("path illiac:64 63 10 --check '63 7 15 9 10'", 1, "status", "\"wrong\"", "bad_step",
            "3", NULL);
    prints("path illiac:64 63 10 --check '63→7→15→9→10'", 1,
           "Wrong: step 3, 15 → 9, is no link; 15 leads only to 23, 7, 16, 14.\n", NULL);
    prints("path ring:5 0 2 --check 0,4,3,2", 0,
           "not a shortest path: it has 3 hops where 2 will do", NULL);
    prints("path complete:16777216 0 5 --check \"0 $(seq 16776000 16777000) 5\"", 0,
           "it has 1002 hops where 1 will do", NULL);
    prints("path complete:4 0 1 --check '0 0 1'", 1, "0 → 0, is no link", NULL);
    prints("path uring:5 1 0 --check '1 0'", 1, "1 → 0, is no link", NULL);
    prints("path ring:5 0 2 --check '1 2'", 1, "it starts at 1, not at 0", NULL);
    prints("path ring:5 0 2 --check '0 1'", 1, "it ends at 1, not at 2", NULL);
    prints("path omega:8 1 5 --check '1 → B → H → K → 5'", 0, "Valid", NULL);
    prints("path adm:8 1 6 --check '0.1 1.1 2.7'", 0, "1.1   minus\n", NULL);
    prints("path omega:8 1 5 --check 'A H K'", 1, "input 1 enters at B", NULL);
    prints("path omega:8 1 5 --check 'B E K'", 1, "step 1: B does not lead to E", NULL);
    prints("path omega:8 1 5 --check 'B H L'", 1, "step 3: L does not lead to output 5", NULL);
    prints("path omega:8 1 5 --check 'B H K K K'", 1, "step 3: K does not lead to K", NULL);
    prints("path omega:8 1 5 --check '1 B H K 4'", 1, "it runs from 1 to 4", NULL);
}

static void reach_lists_the_nodes_by_distance(void **state)
{
    (void)state;
    answers("reach illiac:16 0", 0, "steps",
            "[[1, 4, 12, 15], [2, 3, 5, 8, 11, 13, 14], [6, 7, 9, 10]]", NULL);
    answers("reach uring:4 2", 0, "steps", "[[3], [0], [1]]", NULL);
    answers("reach line:1 0", 0, "steps", "[]", NULL);
    answers("reach fattree:2,2 2", 0, "steps", "[[2, 3], [0]]", NULL);
    answers("reach fattree:2,2 2 --node", 0, "steps", "[[0, 1], [3]]", NULL);
    answers("reach omega:4 1", 0, "steps", "[[0, 2, 3]]", NULL);
    prints("reach pm2i:8 0", 0, "      1      5  1 2 4 6 7\n", "within 2 steps", NULL);
    prints("reach omega:8 1", 0, "      1  G H\n", NULL);
}

static void embed_shows_the_map_and_its_figures(void **state)
{
    (void)state;
    answers("embed ring:8 hypercube:16", 0, "map", "[0, 1, 3, 2, 6, 7, 5, 4]", "dilation", "1",
            "congestion", "1", "expansion", "2.0", NULL);
    answers("embed ring:8 hypercube:8 --method plain", 0, "dilation", "3", NULL);
    prints("embed torus:2x4 hypercube:8", 0, "G(i, 1) ‖ G(j, 2)", "      6  (1,2)     7  111\n",
           NULL);
    prints("embed mesh:4x4 line:16", 0, "snakes", "0–4 runs from 0 to 7", "16 / 16", NULL);
    prints("embed hypercube:16 mesh:4x4", 0, "each row is a subcube", NULL);
    prints("embed tree:3 line:3", 0, "i goes to i; --map", NULL);
    prints("embed tree:3 line:3 --map '1 0 2'", 0, "as given", "dilation       1", NULL);
}

static void bad_input_gets_exit_2_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"map shuffle", "add --size N"},
        {"map shuffle --size 16777217", "outside the range"},
        {"map shuffle --size 12", "power of two"},
        {"map shuffle --size 8 8", "the input: 8 is outside the range 0 to 7"},
        {"map shuffle --size 16 0011", "0011 looks binary; write 0b0011, or the number in decimal"},
        {"path hypercube:16 1101 0", "1101 looks binary"},
        {"permute omega:8 '001->010'", "010 looks binary"},
        {"info", "a network is missing"},
        {"info --list ring:4", "takes no network"},
        {"info ring:4 mesh:4", "write its size as mesh:AxB"},
        {"path ring:0 0 0", "network 'ring:0'"},
        {"path ring:8 0 8", "no such node on ring:8"},
        {"path cm2:64 64 0", "no such terminal on cm2:64"},
        {"path ring:8 0 2 --check '0 one'", "expected a number, but found 'one'"},
        {"path ring:8 0 2 --check '[0 1] 2'", "expected the end"},
        {"path ring:8 0 2 --check '[0 1 2'", "expected ']' at the end"},
        {"path tree:8 0 2 --highest-first", "for meshes, tori and hypercubes"},
        {"path omega:8 1 5 --check '1 5'", "lists its switches"},
        {"path omega:8 1 5 --check 'B 3 H K'", "only at either end"},
        {"reach ring:8 9", "no such node"},
        {"reach fattree:2,2 4 --node", "no such node on fattree:2,2"},
        {"reach omega:8 1 --node", "give an input"},
        {"reach fattree:2,22 0", "a search has a limit of 16777216"},
        {"embed ring:4 ring:4 --method best", "unknown method"},
        {"embed ring:4 ring:4 --method gray --map gray", "not both"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_illiac("net %s", cases[i][0]);
        assert_int_equal(result->status, 2);
        assert_contains(result->err, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(map_gives_a_table_cycles_and_steps),
        cmocka_unit_test(info_gives_figures_with_their_working),
        cmocka_unit_test(path_gives_the_route),
        cmocka_unit_test(check_names_the_first_bad_step),
        cmocka_unit_test(reach_lists_the_nodes_by_distance),
        cmocka_unit_test(embed_shows_the_map_and_its_figures),
        cmocka_unit_test(bad_input_gets_exit_2_and_the_cause),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
