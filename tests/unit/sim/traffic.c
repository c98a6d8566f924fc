/* Patterns, placements and traces. */
#include "rig.h"

static const char *partners(const char *spec, const char *pattern)
{
    static char line[256];
    struct rig rig;
    struct i4_traffic traffic;
    struct i4_error error;
    struct i4_text text = {0};
    rig_open(&rig, spec, (struct i4_sim_settings){0});
    require(i4_traffic_open(&traffic, &rig.job, pattern, 1, &error));
    for (uint32_t rank = 0; rank < rig.job.ranks; rank++) {
        if (i4_sender_is_silent(&traffic.senders[rank]))
            i4_text_add(&text, " -");
        else
            i4_text_printf(&text, " %u", i4_traffic_draw(&traffic, rank, &(struct i4_random){1}));
    }
    require(text.length < sizeof line);
    memcpy(line, i4_text_string(&text), text.length + 1);
    i4_text_free(&text);
    i4_traffic_close(&traffic);
    rig_close(&rig);
    return line + 1;
}

static void fixed_patterns_pair_the_right_terminals(void **state)
{
    (void)state;
    assert_string_equal(partners("ring:8", "bitcomp"), "7 6 5 4 3 2 1 0");
    assert_string_equal(partners("ring:8", "tornado"), "3 4 5 6 7 0 1 2");
    assert_string_equal(partners("torus:2x5", "tornado"), "2 3 4 0 1 7 8 9 5 6");
    assert_string_equal(partners("mesh:2x3", "Neighbour"), "4 5 3 1 2 0");
    assert_string_equal(partners("star:4", "neighbor"), "1 2 3 0");
    assert_string_equal(partners("mesh:2x2", "transpose"), "- 2 1 -");
    assert_string_equal(partners("omega:4", "transpose"), "0 2 1 3");
}

static void random_patterns_draw_as_their_shares_say(void **state)
{
    (void)state;
    enum { DRAWS = 20000, RANKS = 12, SENDER = 9 };
    const struct {
        const char *pattern;
        uint32_t to;
        double share;
    } cases[] = {{"uniform", 3, 1.0 / 11},       {"uniform", SENDER, 0},
                 {"next-group", 3, 0.25},        {"next-group", 4, 0},
                 {"hotspot", 0, 0.1 + 0.9 / 11}, {"hotspot:5,0.5", 5, 0.5 + 0.5 / 11},
                 {"hotspot:9", SENDER, 0}};
    struct rig rig;
    struct i4_random random = {3};
    rig_open(&rig, "dragonfly:2,2,1", (struct i4_sim_settings){0});
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_traffic traffic;
        struct i4_error error;
        unsigned counts[RANKS] = {0};
        require(i4_traffic_open(&traffic, &rig.job, cases[i].pattern, 1, &error));
        assert_near(i4_traffic_share(&traffic, SENDER, cases[i].to), cases[i].share, 1e-12);
        for (unsigned draw = 0; draw < DRAWS; draw++)
            counts[i4_traffic_draw(&traffic, SENDER, &random)]++;
        for (uint32_t to = 0; to < RANKS; to++) {
            const double share = i4_traffic_share(&traffic, SENDER, to);
            assert_near((double)counts[to] / DRAWS, share, 0.1 * share);
        }
        i4_traffic_close(&traffic);
    }
    rig_close(&rig);
}

static void placements_put_each_rank_at_a_terminal_of_its_own(void **state)
{
    (void)state;
    struct i4_error error;
    struct i4_network *network = i4_network_new("dragonfly:2,2,1", NULL, &error);
    struct i4_job job;
    require(network && i4_job_open(&job, network, 5, I4_PLACEMENT_ROUND_ROBIN, 1, &error));
    assert_memory_equal(job.terminals, ((uint32_t[]){0, 4, 8, 1, 5}), 5 * sizeof(uint32_t));
    assert_int_equal(job.rank_at[9], UINT32_MAX);
    i4_job_close(&job);
    require(i4_job_open(&job, network, 0, I4_PLACEMENT_RANDOM, 1, &error));
    unsigned moved = 0;
    for (uint32_t rank = 0; rank < 12; rank++) {
        assert_int_equal(job.rank_at[job.terminals[rank]], rank);
        moved += job.terminals[rank] != rank;
    }
    assert_true(moved > 6);
    i4_job_close(&job);
    i4_network_free(network);
}

static void a_trace_is_sorted_by_cycle_and_keeps_the_order_of_equals(void **state)
{
    (void)state;
    const char *text = "# a comment\nCycle, Source, Destination, Flits\r\n\n70000,1,2,3\n"
                       "5,\"3\",0x2,32768\n 5 , 0 , 1 , 1 \n1e9,0,0,1";
    const struct i4_trace_packet expected[] = {
        {3, 2, 32768, 5}, {0, 1, 1, 5}, {1, 2, 3, 70000}, {0, 0, 1, 1000000000}};
    struct i4_trace trace = {0};
    struct i4_error error;
    require(i4_trace_parse(&trace, text, strlen(text), 4, &error));
    require(trace.count == 4);
    assert_memory_equal(trace.packets, expected, sizeof expected);
    assert_int_equal(trace.longest, 32768);
    i4_trace_free(&trace);
}

static void a_trace_may_be_saved_from_a_spreadsheet(void **state)
{
    static const char *const texts[] = {
        "7;1;2;5;\n;;;;\n",
        "# made; by hand!\n####\n#0,0,1,1\n7\t1\t2\t5\n",
        "Flits,dst,src,cycle,\n5,2,1,7,\n",
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(texts); i++) {
        const struct i4_trace_packet expected = {
            .source = 1, .destination = 2, .flits = 5, .cycle = 7};
        struct i4_trace trace = {0};
        struct i4_error error;
        require(i4_trace_parse(&trace, texts[i], strlen(texts[i]), 4, &error));
        assert_int_equal(trace.count, 1);
        assert_memory_equal(trace.packets, &expected, sizeof expected);
        i4_trace_free(&trace);
    }
}

static void a_bad_trace_is_refused_by_line_and_column(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"#DIV/0!,0,1,1\n0,0,1,1", "line 1: cycle: '#DIV/0!' is not"},
        {"0,0,1,1\n#N/A;0;1;1", "line 2: cycle: '#N/A' is not"},
        {"1,200;0;1;1", "line 1: cycle: '1,200' is not"},
        {"", "has no packets"},
        {"0,1,2", "line 1: a row is cycle,source,destination,flits, but this has 3 fields"},
        {"0,1,2,3\n\n0,1,2,3,4", "line 3: a row is"},
        {"0,4,2,3", "line 1: source: "},
        {"0,1,,3", "line 1: destination: "},
        {"0,1,2,0", "line 1: flits: "},
        {"0,1,2,32769", "line 1: flits: "},
        {"1000000001,1,2,1", "line 1: cycle: "},
        {"0.5,1,2,1", "line 1: cycle: "},
        {"from,to,cycle,flits\n0,1,2,3", "line 1: cycle: "},
        {"0,1,2,\"3", "line 1: a quotation mark is out of place"},
        {"0,1,2,0000000000000000000000000000000003x", "line 1: a field is not a number"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_trace trace = {0};
        struct i4_error error;
        assert_false(i4_trace_parse(&trace, cases[i][0], strlen(cases[i][0]), 4, &error));
        assert_contains(error.message, cases[i][1]);
        i4_trace_free(&trace);
    }
}

/* The trace is all but full beforehand; its pages are never touched. */
static void a_trace_has_a_limit(void **state)
{
    (void)state;
    struct i4_trace trace = {0};
    struct i4_error error;
    require(I4_RESERVE(trace.packets, trace.capacity, I4_TRACE_MAX_PACKETS));
    trace.count = I4_TRACE_MAX_PACKETS - 1;
    assert_false(i4_trace_parse(&trace, "0,0,1,1\n0,0,1,1", 15, 4, &error));
    assert_string_equal(error.message, "line 2: a trace may have at most 4194304 packets");
    i4_trace_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_patterns_pair_the_right_terminals),
        cmocka_unit_test(random_patterns_draw_as_their_shares_say),
        cmocka_unit_test(placements_put_each_rank_at_a_terminal_of_its_own),
        cmocka_unit_test(a_trace_is_sorted_by_cycle_and_keeps_the_order_of_equals),
        cmocka_unit_test(a_trace_may_be_saved_from_a_spreadsheet),
        cmocka_unit_test(a_bad_trace_is_refused_by_line_and_column),
        cmocka_unit_test(a_trace_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
