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
    assert_string_equal(rig_parse_trace(&trace, text, 4), "");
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
        "7 1 2 5  # one packet\n",
        "sep=;\nMy trace\nfrom;to;time;size\n1;2;7;5\n",
        ",dst,src,cycle,flits\n0,2,1,7,5\n",
        "[[7, 1, 2, 5]]",
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(texts); i++) {
        const struct i4_trace_packet expected = {
            .source = 1, .destination = 2, .flits = 5, .cycle = 7};
        struct i4_trace trace = {0};
        assert_string_equal(rig_parse_trace(&trace, texts[i], 4), "");
        assert_int_equal(trace.count, 1);
        assert_memory_equal(trace.packets, &expected, sizeof expected);
        i4_trace_free(&trace);
    }
}

static void a_bad_trace_is_refused_by_line_and_column(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"#DIV/0!,0,1,1\n0,0,1,1", "line 1: "},
        {"0;0;1;1\n#N/A;0;1;1", "line 2: "},
        {"1,200;0;1;1", "line 1: "},
        {"", "has no values"},
        {"0,1,2", "line 1: a row is cycle,source,destination,flits, but this has 3 values"},
        {"0,1,2,3\n0,1,2,3\n\n0,1,2,3,4", "line 4: this row has 5 values"},
        {"0,4,2,3", "line 1: source must be from 0 to 3, not 4"},
        {"0,1,,3", "line 1: "},
        {"0,1,2,3\n0,1,2,0", "line 2: flits must be from 1 to 32768, not 0"},
        {"0,1,2,32769", "line 1: flits must be"},
        {"1000000001,1,2,1", "line 1: cycle must be"},
        {"-1,1,2,1", "line 1: cycle must be from 0 to 1000000000, not -1"},
        {"0.5,1,2,1", "line 1: "},
        {"from,to,when,flits\n0,1,2,3", "it must also name 'cycle'"},
        {"[[0, 1, 2, 3], [0, 9, 2, 3]]", "row 2: source must be"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_trace trace = {0};
        assert_contains(rig_parse_trace(&trace, cases[i][0], 4), cases[i][1]);
        i4_trace_free(&trace);
    }
}

static void a_trace_has_a_limit(void **state)
{
    (void)state;
    struct i4_trace trace = {0};
    struct i4_text text = {0};
    for (uint32_t i = 0; i <= I4_TRACE_MAX_PACKETS; i++)
        i4_text_add(&text, "0 0 1 1\n");
    assert_string_equal(rig_parse_trace(&trace, text.bytes, 4),
                        "line 4194305: a trace may have at most 4194304 packets");
    i4_text_free(&text);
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
