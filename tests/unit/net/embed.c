#include "net/embed.h"

#include <stdlib.h>

#include "base/random.h"
#include "samples.h"

/* Gives "map; dilation congestion", or the error. */
static const char *embed(const char *guest_spec, const char *host_spec, int method, const char *map)
{
    static char result[sizeof(struct i4_error)];
    struct i4_network *guest = sample_open(guest_spec);
    struct i4_network *host = sample_open(host_spec);
    struct i4_error error;
    struct i4_embedding embedding;
    struct i4_text text = {0};
    if (i4_embed(guest, host,
                 method < 0 ? i4_embed_usual_method(guest, host) : (enum i4_embed_method)method,
                 map, &embedding, &error)) {
        for (uint32_t node = 0; node < i4_network_shape(guest)->nodes && node < 16; node++)
            i4_text_printf(&text, "%s%u", node ? " " : "", embedding.map[node]);
        i4_text_printf(&text, "; %u %u", embedding.dilation, embedding.congestion);
    } else {
        i4_text_add(&text, error.message);
    }
    memcpy(result, i4_text_string(&text), text.length + 1);
    i4_text_free(&text);
    i4_embedding_free(&embedding);
    i4_network_free(guest);
    i4_network_free(host);
    return result;
}

enum { USUAL = -1 };

static void the_textbook_maps_are_chosen(void **state)
{
    (void)state;
    assert_string_equal(embed("ring:8", "hypercube:8", USUAL, NULL), "0 1 3 2 6 7 5 4; 1 1");
    assert_string_equal(embed("line:5", "hypercube:16", USUAL, NULL), "0 1 3 2 6; 1 1");
    assert_string_equal(embed("torus:2x4", "hypercube:8", USUAL, NULL), "0 1 3 2 4 5 7 6; 1 1");
    assert_string_equal(embed("mesh:3x3", "hypercube:16", USUAL, NULL),
                        "0 1 3 4 5 7 12 13 15; 1 1");
    assert_string_equal(embed("line:9", "mesh:3x3", USUAL, NULL), "0 1 2 5 4 3 6 7 8; 1 1");
    assert_contains(embed("line:60", "mesh:3x4x5", USUAL, NULL), "; 1 1");
    assert_string_equal(embed("mesh:4x4", "line:16", USUAL, NULL),
                        "0 1 2 3 7 6 5 4 8 9 10 11 15 14 13 12; 7 5");
    assert_string_equal(embed("hypercube:16", "mesh:4x4", USUAL, NULL),
                        "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15; 2 2");
    assert_string_equal(embed("hypercube:16", "mesh:4x4", I4_EMBED_GRAY, NULL),
                        "0 1 3 2 4 5 7 6 12 13 15 14 8 9 11 10; 3 2");
    assert_string_equal(embed("tree:7", "ring:8", USUAL, NULL), "0 1 2 3 4 5 6; 4 4");
    assert_string_equal(embed("uring:4", "line:4", USUAL, NULL), "0 1 2 3; 3 2");
}

static void a_given_map_is_a_list_pairs_or_a_function(void **state)
{
    (void)state;
    static const char *const maps[] = {"0 1 3 2", "[0, 1, 3, 2]", "0->0 1->1 3->2 2->3", "gray",
                                       "(2 3)"};
    for (size_t i = 0; i < I4_COUNT(maps); i++)
        assert_string_equal(embed("ring:4", "hypercube:8", I4_EMBED_GIVEN, maps[i]),
                            "0 1 3 2; 1 1");
}

static void bad_embeddings_are_refused(void **state)
{
    (void)state;
    static const char *const maps[][2] = {
        {"0 1 2", "lists 3 nodes, and the guest has 4"},
        {"0 1 2 1", "puts both 1 and 3 on 1"},
        {"0 1 2 8", "8 is outside the range 0 to 7"},
        {"0->1,5->2", "places 5, but the guest's nodes are 0 to 3"},
        {"0->1,0->2", "places guest node 0 twice"},
        {"0->1,1->2", "gives guest node 2 no place"},
        {"grey", "did you mean 'gray'"},
        {"", "expected a number"},
    };
    for (size_t i = 0; i < I4_COUNT(maps); i++)
        assert_contains(embed("ring:4", "hypercube:8", I4_EMBED_GIVEN, maps[i][0]), maps[i][1]);
    assert_contains(embed("ring:9", "hypercube:8", USUAL, NULL), "9 nodes of ring:9 do not fit");
    assert_contains(embed("ring:8", "omega:8", USUAL, NULL), "no fixed links");
    assert_contains(embed("ring:8", "tree:8", I4_EMBED_SNAKE, NULL), "a snake needs");
    assert_contains(embed("mesh:3x5", "hypercube:16", I4_EMBED_GRAY, NULL), "bits enough");
    assert_contains(embed("ring:4", "line:1048576", USUAL, NULL), "; 3 2");
    assert_contains(embed("ring:4", "line:1048577", USUAL, NULL), "past the limit");
    assert_contains(embed("ring:4", "complete:5793", USUAL, NULL), "; 1 1");
    assert_contains(embed("ring:4", "complete:5794", USUAL, NULL), "past the limit");
    assert_contains(embed("complete:1200", "illiac:1201", USUAL, NULL),
                    "past the limit of 134217728");
}

static uint32_t congestion_by_walking(const struct i4_network *host, const uint32_t *map,
                                      uint32_t count)
{
    const size_t nodes = i4_network_shape(host)->nodes;
    uint32_t *loads = calloc(nodes * nodes, sizeof *loads);
    require(loads);
    uint32_t most = 0;
    for (uint32_t pair = 0; pair < count * count; pair++) {
        uint32_t path[32];
        if (pair / count >= pair % count)
            continue;
        const size_t length =
            i4_network_route(host, map[pair / count], map[pair % count], path, 32);
        for (size_t i = 1; i < length; i++) {
            const bool turn =
                path[i] < path[i - 1] &&
                i4_network_back_port(host, path[i - 1],
                                     i4_network_port_to(host, path[i - 1], path[i])) != I4_NO_PORT;
            const uint32_t load = ++loads[path[i - !turn] * nodes + path[i - turn]];
            most = load > most ? load : most;
        }
    }
    free(loads);
    return most;
}

static void check_congestion(struct i4_network *host)
{
    enum { GUESTS = 6 };
    const struct i4_shape *shape = i4_network_shape(host);
    if (shape->family == I4_FAMILY_DRAGONFLY)
        return;
    struct i4_network *guest = sample_open("complete:6");
    struct i4_random random = {shape->terminals};
    for (int round = 0; round < 8; round++) {
        uint32_t map[GUESTS];
        for (size_t i = 0; i < GUESTS; i++)
            map[i] = i4_random_below(&random, shape->terminals);
        struct i4_error error;
        struct i4_embedding embedding = {.map = map};
        require(i4_embedding_measure(guest, host, &embedding, &error));
        assert_on(host, embedding.congestion, congestion_by_walking(host, map, GUESTS));
    }
    i4_network_free(guest);
}

static void congestion_follows_the_routes_of_the_host(void **state)
{
    (void)state;
    sample_each(check_congestion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_textbook_maps_are_chosen),
        cmocka_unit_test(a_given_map_is_a_list_pairs_or_a_function),
        cmocka_unit_test(bad_embeddings_are_refused),
        cmocka_unit_test(congestion_follows_the_routes_of_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
