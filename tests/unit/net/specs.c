/* Reading specs, and fitting bare names to a machine. */
#include "base/array.h"
#include "net/network.h"
#include "support/test.h"

/* The full spec, or the error. */
static const char *read_spec(const char *spec, uint32_t pes, uint32_t width)
{
    static struct i4_error result;
    const struct i4_fit fit = {pes, width};
    struct i4_network *network = i4_network_new(spec, pes ? &fit : NULL, &result);
    if (network)
        i4_fail(&result, "%s", i4_network_spec(network));
    i4_network_free(network);
    return result.message;
}

static void specs_are_read_as_people_type_them(void **state)
{
    (void)state;
    assert_string_equal(read_spec(" Mesh : 4 X 8 ", 0, 0), "mesh:4x8");
    assert_string_equal(read_spec("torus：4×4×2", 0, 0), "torus:4x4x2");
    assert_string_equal(read_spec("dragonfly:2，4, 2", 0, 0), "dragonfly:2,4,2");
    assert_string_equal(read_spec("dawning1000", 32, 8), "dawning1000");
}

static void bare_names_fit_the_machine(void **state)
{
    (void)state;
    assert_string_equal(read_spec("illiac", 64, 16), "illiac:64");
    assert_string_equal(read_spec("mesh", 64, 16), "mesh:4x16");
    assert_string_equal(read_spec("xnet", 13, 13), "xnet:1x13");
    assert_string_equal(read_spec("hypercube", 100, 10), "hypercube:128");
    assert_string_equal(read_spec("omega", 1, 1), "omega:2");
    assert_string_equal(read_spec("ccc", 65, 13), "ccc:5");
    assert_string_equal(read_spec("fattree", 64, 8), "fattree:4,3");
    assert_string_equal(read_spec("dragonfly", 72, 9), "dragonfly:2,4,2,9");
    assert_string_equal(read_spec("dragonfly+", 64, 8), "dragonfly+:6,8");
    assert_string_equal(read_spec("cascade", 1024, 32), "cascade:3");
    assert_string_equal(read_spec("cm2", 4, 2), "cm2:16");
    assert_contains(read_spec("percs", 16385, 145), "16384 terminals are too few for 16385 PEs");
    assert_contains(read_spec("ring:8", 9, 3), "8 terminals are too few for 9 PEs");
}

static void the_full_spec_gives_the_same_network_again(void **state)
{
    (void)state;
    static const struct i4_fit fits[] = {{1, 1},   {2, 1},   {7, 7},       {36, 3},
                                         {64, 16}, {97, 97}, {16384, 128}, {1048576, 1024}};
    for (enum i4_net_kind kind = 0; kind < I4_NET_KINDS; kind++) {
        if (kind == I4_NET_FILE || kind == I4_NET_HYBRID)
            continue;
        const uint32_t most = kind == I4_NET_DAWNING1000                       ? 36
                              : kind == I4_NET_SLIMFLY                         ? 97
                              : kind == I4_NET_CASCADE || kind == I4_NET_PERCS ? 16384
                                                                               : UINT32_MAX;
        for (const struct i4_fit *fit = fits; fit < fits + I4_COUNT(fits) && fit->pes <= most;
             fit++) {
            struct i4_error error;
            struct i4_network *bare = i4_network_new(i4_network_describe(kind)->name, fit, &error);
            require(bare);
            struct i4_network *full = i4_network_new(i4_network_spec(bare), fit, &error);
            require(full);
            const struct i4_shape *shapes[] = {i4_network_shape(bare), i4_network_shape(full)};
            assert_int_equal(shapes[0]->kind, kind);
            assert_string_equal(i4_network_spec(bare), i4_network_spec(full));
            assert_int_equal(shapes[0]->terminals, shapes[1]->terminals);
            assert_memory_equal(shapes[0]->grid.sizes, shapes[1]->grid.sizes,
                                sizeof shapes[0]->grid.sizes);
            if (kind == I4_NET_ILLIAC || kind == I4_NET_MP1)
                assert_int_equal(shapes[1]->grid.sizes[1], fit->width);
            i4_network_free(bare);
            i4_network_free(full);
        }
    }
}

static void each_limit_holds_on_both_sides(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"ring:16777216", "ring:16777217", "outside the range 1 to 16777216"},
        {"mesh:4096x4096", "mesh:4096x4097", "limit of 16777216 (2^24) terminals"},
        {"xnet:4096x4096", "xnet:16777216x16777216", "limit of 16777216"},
        {"ccc:19", "ccc:20", "K up to 19"},
        {"fattree:2,24", "fattree:2,25", "limit of 16777216"},
        {"fattree:2,1", "fattree:1,2", "at least 2"},
        {"cm2:16", "cm2:8", "the least size"},
        {"dragonfly:2,4,2,9", "dragonfly:2,4,2,10", "at most 9 groups"},
        {"dragonfly:256,256,256,256", "dragonfly:256,256,256,257", "limit of 16777216"},
        {"dragonfly:1,256,1", "dragonfly:1,257,1", "limit of 256"},
        {"dragonfly+:512,2", "dragonfly+:514,2", "limit of 512"},
        {"dragonfly+:4,5", "dragonfly+:4,6", "at most 5 groups"},
        {"cascade:241", "cascade:242", "at most 241 groups"},
        {"percs:512", "percs:513", "at most 512 groups"},
        {"mesh:2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2",
         "mesh:1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1", "limit of 24 dimensions"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        assert_string_equal(read_spec(cases[i][0], 0, 0), cases[i][0]);
        assert_contains(read_spec(cases[i][1], 0, 0), cases[i][2]);
    }
}

static void bad_specs_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"hypercub:8", "did you mean 'hypercube'?"},
        {"links.txt", "name a network's file as file:PATH"},
        {"", "unknown network ''; 'illiac net info --list'"},
        {"ring", "network 'ring': write its size as ring:N"},
        {"ring:", "write its size as ring:N"},
        {"ring:0", "0 is outside the range"},
        {"ring:-3", "write its size"},
        {"ring:4,4", "write its size"},
        {"mesh:64", "write its size as mesh:AxB"},
        {"mesh:4x", "write its size"},
        {"hypercube:12", "a power of two, such as 8 or 16"},
        {"omega:12", "a power of two"},
        {"illiac:64,5", "a width of 5 does not divide 64"},
        {"dragonfly+:7", "must be even"},
        {"dawning1000:36", "write just dawning1000"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_contains(read_spec(cases[i][0], 0, 0), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(specs_are_read_as_people_type_them),
        cmocka_unit_test(bare_names_fit_the_machine),
        cmocka_unit_test(the_full_spec_gives_the_same_network_again),
        cmocka_unit_test(each_limit_holds_on_both_sides),
        cmocka_unit_test(bad_specs_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
