/* The SVG writer, the layouts and the figures. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "draw/diagram.h"
#include "draw/layout.h"
#include "support/test.h"

static const char *const specs[] = {
    "line:8",
    "ring:16",
    "uring:8",
    "star:9",
    "complete:8",
    "tree:15",
    "mesh:4x4",
    "mesh:3x3x3",
    "mesh:2x2x3x3x2",
    "torus:2x5",
    "torus:8x8",
    "torus:4x4x4",
    "hypercube:8",
    "hypercube:16",
    "hypercube:64",
    "ccc:3",
    "ccc:4",
    "xnet:4x4",
    "illiac:16",
    "illiac:64",
    "pm2i:16",
    "shuffle-exchange:8",
    "shuffle-exchange:64",
    "bus:8",
    "crossbar:8",
    "fattree:2,3",
    "dragonfly:2,4,2",
    "dragonfly:2,2,4,3",
    "dragonfly+:4",
    "dawning1000",
    "cm2:128",
    "cube:8",
    "cube:64",
    "omega:16",
    "omega:64",
    "baseline:16",
    "benes:8",
    "benes:64",
    "adm:8",
    "adm:16",
    "adm:64",
    "delta:27,3",
    "clos:3,2,4",
    "clos:2,5,3",
    "crossbar:9x8",
    "utorus:3x4",
    "hyperx:3x4,2",
    "slimfly:3",
    "hypercube:8 of mesh:2x2",
    "file:wheel.txt",
};

static struct i4_network *network_of(const char *spec)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(spec, NULL, &error);
    require(network);
    return network;
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}

/* The caller frees it. */
static struct i4_text figure_of(const char *spec, const char *pairs_text, bool dot)
{
    struct i4_error error;
    struct i4_pairs pairs = {0};
    struct i4_plan *plan = NULL;
    struct i4_network *network = network_of(spec);
    struct i4_diagram figure = {.network = network, .stages = i4_network_multistage(network)};
    if (pairs_text) {
        require(i4_pairs_parse(pairs_text, i4_network_shape(network)->terminals, &pairs, &error));
        figure.pairs = &pairs;
    }
    if (pairs_text && figure.stages) {
        const struct i4_stage_pairs list = {pairs.count, pairs.sources, pairs.destinations};
        figure.plan = plan = i4_plan_new(figure.stages, &list, NULL, &error);
    }
    struct i4_text out = {0};
    require((dot ? i4_diagram_dot : i4_diagram_svg)(&figure, &out, &error));
    i4_plan_free(plan);
    i4_pairs_free(&pairs);
    i4_network_free(network);
    return out;
}

static void text_stays_text(void **state)
{
    (void)state;
    struct i4_text svg = {0};
    i4_svg_text(&svg, (struct i4_point){-0.26, 6.5},
                (struct i4_font){.size = 10, .anchor = I4_ANCHOR_END}, "%s", "<b>&\"\x01\xff");
    assert_string_equal(svg.bytes, "<text x=\"-0.3\" y=\"10\" font-size=\"10\" text-anchor=\"end\">"
                                   "&lt;b&gt;&amp;&quot;\uFFFD\uFFFD</text>\n");
    i4_text_free(&svg);
}

static void eight_paths_differ_without_colour(void **state)
{
    (void)state;
    for (size_t a = 1; a < 8; a++)
        for (size_t b = 0; b < a; b++)
            assert_string_not_equal(i4_svg_series_pen(a).dashes,
                                    b ? i4_svg_series_pen(b).dashes : "");
    assert_null(i4_svg_series_pen(0).dashes);
}

static void nodes_are_a_unit_apart_and_inside_the_extent(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(specs); i++) {
        struct i4_network *network = network_of(specs[i]);
        struct i4_layout layout;
        struct i4_error error;
        if (!i4_layout_init(&layout, network, &error))
            assert_contains(error.message, "has columns of switches, not nodes");
        assert_int_equal(layout.count == 0, i4_network_multistage(network) != NULL);
        for (uint32_t a = 0; a < layout.count; a++) {
            const struct i4_point at = layout.points[a];
            assert_true(at.x >= 0 && at.x <= layout.extent.x && at.y >= 0 &&
                        at.y <= layout.extent.y);
            for (uint32_t b = 0; b < a; b++)
                if (hypot(at.x - layout.points[b].x, at.y - layout.points[b].y) < 0.999)
                    fail_msg("%s: %u is too near %u", specs[i], a, b);
        }
        i4_layout_free(&layout);
        i4_network_free(network);
    }
}

struct box {
    double left, top, right, bottom;
};

static double attribute(const char *element, const char *name)
{
    const char *at = strstr(element, name);
    require(at);
    return strtod(at + strlen(name), NULL);
}

/* Of one line of SVG that is a <text>. */
static struct box box_of(char *element)
{
    *strrchr(element, '<') = '\0';
    const double size = attribute(element, " font-size=\"");
    const double width = i4_svg_text_width(strchr(element, '>') + 1, size);
    const double share = strstr(element, "\"start\"") ? 0 : strstr(element, "\"end\"") ? 1 : 0.5;
    const double left = attribute(element, " x=\"") - share * width;
    const double bottom = attribute(element, " y=\"");
    return (struct box){left, bottom - 0.75 * size, left + width, bottom};
}

static struct box page_of(const char *svg)
{
    char *at = strstr(svg, "viewBox=\"");
    require(at);
    struct box page = {.left = strtod(at + strlen("viewBox=\""), &at)};
    page.top = strtod(at, &at);
    page.right = page.left + strtod(at, &at);
    page.bottom = page.top + strtod(at, &at);
    return page;
}

static void labels_neither_overlap_nor_leave_the_page(void **state)
{
    (void)state;
    static struct box boxes[1024];
    for (size_t i = 0; i < I4_COUNT(specs); i++) {
        struct i4_text svg = figure_of(specs[i], "0->7,4->6,5->0,3->3", false);
        const struct box page = page_of(svg.bytes);
        size_t count = 0;
        char *rest;
        for (char *line = strtok_r(svg.bytes, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest)) {
            if (strncmp(line, "<text", 5) != 0 || strstr(line, "rotate"))
                continue;
            require(count < I4_COUNT(boxes));
            const struct box box = box_of(line);
            if (box.left < page.left || box.right > page.right || box.top < page.top ||
                box.bottom > page.bottom)
                fail_msg("%s: %s leaves the page", specs[i], line);
            for (size_t j = 0; j < count; j++)
                if (box.left < boxes[j].right && boxes[j].left < box.right &&
                    box.top < boxes[j].bottom && boxes[j].top < box.bottom)
                    fail_msg("%s: %s overlaps another label", specs[i], line);
            boxes[count++] = box;
        }
        assert_true(count > 8);
        i4_text_free(&svg);
    }
}

static void a_figure_has_what_the_network_has(void **state)
{
    (void)state;
    static const struct {
        const char *spec;
        const char *pairs;
        bool dot;
        const char *part;
        size_t count;
    } cases[] = {
        {"omega:8", NULL, false, "<rect", 1 + 12},
        {"omega:8", NULL, false, "<path", 4UL * 8},
        {"omega:8", "(0 6 4 7 3)(1 5)", false, "<title>conflict<", 3},
        {"omega:8", "(0 6 4 7 3)(1 5)", false, ">from ", 8},
        {"omega:8", "1->5,2->5", false, ">from 1…<", 1},
        {"adm:8", NULL, false, ">a<", 2},
        {"hypercube:16", NULL, false, "<path", 32},
        {"torus:4x4", NULL, false, "<path", 32 + 8},
        {"torus:4x4", NULL, false, ">0<", 3},
        {"xnet:4x4", NULL, false, ">0<", 4},
        {"crossbar:4", "shuffle", false, "<circle", 16 + 4},
        {"fattree:2,3", NULL, false, ">6–7<", 1},
        {"dragonfly+:2", NULL, false, ">1<", 2},
        {"hypercube:16", NULL, true, " -- ", 32},
        {"hypercube:8", "1->6,2->2", true, "1 -- 0 -- 2 -- 6 [color", 1},
        {"shuffle-exchange:8", NULL, true, "[dir=both]", 4},
        {"bus:4", "0->3", true, "-- bus", 4 + 1},
        {"omega:8", "1->5,5->4", true, "in1 -> \"B\" -> \"H\" -> \"K\" -> out5 [color", 1},
        {"omega:8", "1->5,5->4", true, "\"B\" [color=\"#d00000\"", 1},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_text out = figure_of(cases[i].spec, cases[i].pairs, cases[i].dot);
        if (occurrences(out.bytes, cases[i].part) != cases[i].count)
            fail_msg("%s has %zu of %s", cases[i].spec, occurrences(out.bytes, cases[i].part),
                     cases[i].part);
        i4_text_free(&out);
    }
}

static void limits_hold_on_both_sides(void **state)
{
    (void)state;
    static const struct {
        const char *spec;
        size_t pairs;
        bool dot;
        const char *message; /* NULL if it fits */
    } cases[] = {
        {"ring:1024", 1024, false, NULL},
        {"ring:1024", 1025, false, "a figure shows at most 1024 pairs, not 1025"},
        {"ring:1025", 0, false, "an SVG figure has at most 1024 nodes, and ring:1025 has more"},
        {"omega:2048", 0, false, "at most 1024 inputs"},
        {"complete:128", 0, false, NULL},
        {"complete:129", 0, false, "at most 8192 links"},
        {"ring:16384", 0, true, NULL},
        {"ring:16385", 0, true, "a DOT file has at most 16384 nodes"},
        {"complete:1448", 0, true, NULL},
        {"complete:1449", 0, true, "at most 1048576 links"},
    };
    struct i4_error error;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_network *network = network_of(cases[i].spec);
        assert_int_equal(i4_diagram_check_size(network, cases[i].pairs, cases[i].dot, &error),
                         !cases[i].message);
        if (cases[i].message)
            assert_contains(error.message, cases[i].message);
        i4_network_free(network);
    }
    for (unsigned over = 0; over < 2; over++) {
        struct i4_layout layout;
        struct i4_network *network = network_of(over ? "line:1048577" : "line:1048576");
        assert_int_equal(i4_layout_init(&layout, network, &error), !over);
        i4_layout_free(&layout);
        i4_network_free(network);
    }
    assert_string_equal(error.message, "a layout has at most 1048576 nodes");
}

static int enter_scratch(void **state)
{
    const int status = test_enter_scratch(state);
    test_write("wheel.txt",
               "0 1\n0 2\n0 3\n0 4\n0 5\n0 6\n0 7\n0 8\n1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n7 8\n8 1\n");
    return status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(eight_paths_differ_without_colour),
        cmocka_unit_test(nodes_are_a_unit_apart_and_inside_the_extent),
        cmocka_unit_test(labels_neither_overlap_nor_leave_the_page),
        cmocka_unit_test(a_figure_has_what_the_network_has),
        cmocka_unit_test(limits_hold_on_both_sides),
    };
    return cmocka_run_group_tests(tests, enter_scratch, test_leave_scratch);
}
