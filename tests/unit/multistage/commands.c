/* net permute, apply, count, banks, latency, draw and quiz, as a user runs them. */
#include <string.h>

#include "base/array.h"
#include "support/test.h"

#define BLOCKED "omega:8 '(0 6 4 7 3)(1 5)'"

static void answers_have_their_textbook_values(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"permute " BLOCKED, "conflicts", "[\"A\", \"D\", \"G\"]"},
        {"permute " BLOCKED, "contested", "[\"A\", \"D\", \"G\", \"I\", \"L\"]"},
        {"permute " BLOCKED, "conflict_pairs.2", "[[3, 0], [5, 1]]"},
        {"permute " BLOCKED, "schedule.1.pairs", "[[4, 7], [5, 1], [7, 3]]"},
        {"permute " BLOCKED, "settings", "missing"},
        {"permute omega:8 '1->5'", "settings",
         "{\"B\": \"cross\", \"H\": \"straight\", \"K\": \"straight\"}"},
        {"permute omega:8 '2->*'", "settings",
         "{\"C\": \"upper\", \"E\": \"lower\", \"F\": \"lower\", \"I\": \"upper\", \"J\": "
         "\"upper\", \"K\": \"upper\", \"L\": \"upper\"}"},
        {"permute cube:8 '2->*'", "passes", "8"},
        {"permute cube:16 '1->5'", "settings",
         "{\"0.0\": \"straight\", \"1.1\": \"straight\", \"2.1\": \"cross\", \"3.5\": "
         "\"straight\"}"},
        {"permute cube:8 'cube2(cube0)'", "control", "\"101\""},
        {"permute cube:8 shift+1", "partial", "\"110100\""},
        {"permute benes:8 '(0 6 4 7 3)(1 5)'", "blocked", "false"},
        {"permute crossbar:8 '0->1,2->1'", "steps", "2"},
        {"permute benes:8 '0->1,2->1,3->1' --many-to-one", "passes", "3"},
        {"permute omega:4096 reverse", "passes", "64"},
        {"permute adm:8 shuffle", "blocked", "true"},
        {"permute adm:8 shuffle --reroute", "blocked", "false"},
        {"permute adm:8 '0->7' --fail 2.6-3.7", "settings",
         "{\"0.0\": \"straight\", \"1.0\": \"straight\", \"2.0\": \"minus\"}"},
        {"permute adm:8 '0->*'", "passes", "1"},
        {"permute illiac:64 shift+28", "steps", "7"},
        {"permute omega:8 - <pairs.txt", "conflicts", "[\"B\"]"},
        {"apply cube:8 --control 101", "outputs", "[5, 4, 7, 6, 1, 0, 3, 2]"},
        {"apply cube:8 --partial 011110", "outputs", "[6, 7, 0, 1, 2, 3, 4, 5]"},
        {"apply cube:8 --shift 1 --modulo 4", "partial", "\"110000\""},
        {"apply omega:8 --set C=upper,E=lower --set I=upper", "outputs",
         "[2, 2, 2, 3, 4, 5, 2, 7]"},
        {"apply adm:4 --set 1.0=plus", "outputs", "[null, 0, 2, 3]"},
        {"count omega:8", "passable", "4096"},
        {"count omega:32", "permutations", "\"2.631e35\""},
        {"banks --banks 5 --skew 2,1 --matrix 4x4", "layout",
         "[[0, 1, 2, 3], [2, 3, 4, 0], [4, 0, 1, 2], [1, 2, 3, 4]]"},
        {"banks --banks 4 --skew 1,1 --matrix 4x4", "conflict_free",
         "{\"rows\": true, \"columns\": true, \"diagonal\": false, \"antidiagonal\": false}"},
        {"latency --bandwidth 1kb/s --length 1000B --send 500ms", "seconds", "8.5"},
        {"latency --ts 10 --tw 2 --words 100", "time", "210.0"},
        {"latency --switching cut-through --ts 10.5 --th 1 --tw 2 --words 100 --links 4", "time",
         "214.5"},
        {"quiz path --seed 7", "answer", "\"44 43 42 34\""},
        {"quiz path --seed 7 --blank", "answer", "missing"},
        {"quiz paths --seed 7 --check '44 36 35 34'", "correct", "true"},
        {"draw omega:4 -o a.svg", "states", "[\"straight\", \"cross\", \"upper\", \"lower\"]"},
        {"draw clos:2,2,2 -o a.svg", "states", "[]"},
        {"draw ring:4 -o ring.gv", "format", "\"dot\""},
    };
    test_write("pairs.txt", "1->5,\n5->4\n");
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_illiac("net %s --json", cases[i][0]);
        assert_string_equal(result->err, "");
        assert_string_equal(test_json(result, cases[i][1]), cases[i][2]);
        assert_int_equal(result->status, 0);
    }
}

static void text_shows_the_working(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"permute " BLOCKED, "blocked; 2 steps, 2 passes (the fewest)"},
        {"permute " BLOCKED, "  0→6  110  A cross     F cross     L straight\n"},
        {"permute " BLOCKED, "  G  3→0 and 5→1 both want its upper output\n"},
        {"permute " BLOCKED, "  L  0→6 wants it straight, and 4→7 crossed\n"},
        {"permute " BLOCKED, "Pass 2, 3 pairs: 4→7 5→1 7→3\n  stage 2      stage 1      stage 0\n  "
                             "A straight   E -          I straight\n"},
        {"permute omega:1024 reverse", "… and 16 more passes"},
        {"permute omega:8 '2->*'", "upper and lower copy that input"},
        {"permute cube:8 '2->0,2->1'", "These switches cannot copy"},
        {"permute cube:8 shift+2", "  stage 2: 1 → I; 1 → J; 0 → K L\n"},
        {"permute cube:8 shift-1", "Neither stage nor partial stage control"},
        {"permute adm:8 shuffle", "  1.0  0→0 and 4→1 both enter this cell\n"},
        {"permute adm:8 reverse --reroute", "No choice among the other paths passes at once."},
        {"permute benes:8 '0->0' --fail A:upper", "No path uses the failed link A:upper."},
        {"permute mesh:4x4 '0->15,1->7,2->11'", "The busiest link, 2 → 3, carries 3 words."},
        {"permute line:40 '0->39'", " 22 23 …\n"},
        {"permute ring:4 identity", "No word leaves its node."},
        {"permute bus:8 shuffle", "bus:8, 8 pairs: 6 steps\nSteps are the words that move"},
        {"apply cube:16 --exchange 4,8,16",
         "cube3(cube1(cube0)): it reverses groups of 4, then of 8, then of 16."},
        {"apply cube:8 --partial 110000", "This is a shift by +1 modulo 4."},
        {"apply omega:8 --set A=straight", "This is the identity."},
        {"apply adm:4 --set 1.0=plus", "  from input  -  0  2  3\n"},
        {"count omega:8", "passes 4096 of the 8! = 40320 permutations at once: 10.16%."},
        {"count benes:8", "at once: 100%."},
        {"count adm:64",
         "passes at least 3.243e75 of the 64! = 1.269e89 permutations at once: 1 in 3.913e13."},
        {"banks --banks 4 --skew 1,1 --matrix 4x4",
         "δ1 + δ2 ≡ 2  4/gcd(2, 4) = 2  2 memory cycles"},
        {"latency --switching wormhole --bandwidth 1b/s --length 512b --header 8b --links 4",
         "  = 536 s\n"},
        {"quiz staran --seed 7", "Answer: 0101 13 0000001111\n"},
        {"draw omega:8 '1->5,5->4' --pass 2 -o -", "omega:8 — 1-&gt;5,5-&gt;4, pass 2 of 2"},
        {"draw omega:8 '0->0,2->4,2->5' -o -", "fill=\"#c85200\">from 2<"},
        {"permute adm:8 '0->0,0->4'", "  0.0 straight+plus   1.0 straight "},
        {"draw cube:8 --control 101 -o -", ">from 5<"},
        {"draw cube:8 --set C=cross -o -", "data-switch=\"C\" data-state=\"cross\">"},
        {"draw adm:8 --set 0.0=plus --fail 1.0:minus,0.4:plus -o -", "stroke-dasharray=\"1 3\""},
        {"draw omega:8 --set A=upper --fail A-E --format dot -o -",
         "\"A\" [label=\"A\\nupper\"];\n  \"A\" -> \"E\" [style=dotted, label=failed];"},
        {"draw omega:8 - -o - <pairs.txt", "omega:8 — 2 pairs, blocked (! marks a conflict)"},
        {"draw ring:4 --title 'a \"b\" \\N &lt;' --format dot -o -",
         "ring:4 — a \\\"b\\\" \\\\N &amp;lt;\";"},
    };
    test_write("pairs.txt", "1->5,5->4");
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_illiac("net %s", cases[i][0]);
        assert_string_equal(result->err, "");
        assert_contains(result->out, cases[i][1]);
        assert_int_equal(result->status, 0);
    }
}

static void bad_input_is_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"permute omega:12 shuffle", "power of two"},
        {"permute omega:8 '1->8'", "8 is outside the range"},
        {"permute omega:8 '1->5,2->5'", "(--many-to-one allows it)"},
        {"permute omega:8 - <nul.txt", "save the file as UTF-8\n"},
        {"permute omega:2097152 '1->5'", "at most 1048576 terminals"},
        {"permute omega:8 '1->5' --fail B-H", "1 cannot reach 5: its only path uses a failed link"},
        {"permute benes:8 '1->5' --fail A:upper --fail A:lower",
         "each of its paths uses a failed link"},
        {"permute omega:8 '1->5' --fail B:plus", "--fail: a port is upper or lower, not 'plus'"},
        {"permute ring:8 '1->5' --fail A-E", "--fail: expected a number"},
        {"permute ring:8 '1->5' --reroute", "--reroute needs a multistage network"},
        {"apply cube:8", "give --control, --partial, --set, --exchange or --shift"},
        {"apply ring:8 --control 1", "apply needs a multistage network"},
        {"apply cube:8 --control 1010", "--control: cube:8 takes 3 signals (one a stage), not 4"},
        {"apply cube:8 --partial 012110", "only 0s and 1s"},
        {"apply omega:8 --partial 011110", "partial stage control is STARAN's: use cube:8"},
        {"apply adm:8 --control 101", "one bit cannot set them"},
        {"apply benes:8 --exchange 2", "exchanges are worked out for cube and omega"},
        {"apply cube:8 --exchange 16", "a power of two from 2 to 8, not 16"},
        {"apply cube:8 --shift 3", "a power of two below the modulus 8, not by 3"},
        {"apply adm:8 --set 0.0=plus,0.4=straight", "--set: inputs 0 and 4 are both sent to"},
        {"draw ring:8 --control 1 -o a.svg", "setting switches needs a multistage network"},
        {"apply cube:8 --modulo 4", "--modulo goes with --shift"},
        {"apply cube:8 --control 101 --set A=cross", "--control and --set both set the switches"},
        {"apply cube:2097152 --shift 1", "switches are set for at most 1048576 terminals"},
        {"count mesh:4x4", "count needs a multistage network"},
        {"banks --matrix 4x4", "give --banks"},
        {"banks --banks 4", "give --matrix"},
        {"banks --banks 4 --matrix 4", "expected ROWSxCOLUMNS"},
        {"latency --bandwidth 10 --length 1B", "--bandwidth: '10' needs a unit"},
        {"quiz path", "give --seed"},
        {"quiz path --seed ' '", "give --seed, such as the student's number"},
        {"quiz chess --seed 1", "skew, function, path, staran, omega, metrics or latency"},
        {"draw omega:8", "give -o"},
        {"draw omega:8 -o a.png", "name the figure .svg or .dot"},
        {"draw omega:8 -o a --format png", "--format is svg or dot, not 'png'"},
        {"draw omega:8 -o - --json", "cannot both have standard output"},
        {"draw omega:8 -o nowhere/a.svg", "nowhere/a.svg"},
        {"draw omega:2048 -o a.svg", "at most 1024 inputs"},
        {"draw ring:8 shift+1 --pass 1 -o a.svg", "--pass needs a multistage network and PAIRS"},
        {"draw " BLOCKED " --pass 3 -o a.svg", "3 is outside the range 1 to 2"},
        {"draw cube:8 cube0 --control 101 -o a.svg", "give them or settings, not both"},
    };
    test_shell("printf '1->5\\0' >nul.txt");
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_illiac("net %s", cases[i][0]);
        assert_contains(result->err, cases[i][1]);
        assert_int_equal(result->status, 2);
    }
}

static void a_wrong_answer_exits_1_and_keeps_the_right_one_back(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac("net quiz function --seed 7 --check 60");
    assert_int_equal(result->status, 1);
    assert_contains(result->out, "Wrong: it does not go to 60.");
    assert_null(strstr(result->out, "61"));
}

static void a_blank_sheet_names_the_task_and_shows_no_answer(void **state)
{
    (void)state;
    assert_int_equal(test_illiac("net draw " BLOCKED " --blank -o sheet.svg")->status, 0);
    const char *sheet = test_read("sheet.svg");
    assert_contains(sheet, ">omega:8 — (0 6 4 7 3)(1 5)<");
    assert_contains(sheet, ">L<");
    assert_null(strstr(sheet, "<g>"));
    assert_null(strstr(test_illiac("net draw cube:8 --shift 2 --blank -o -")->out, "011110"));
}

static void a_search_that_is_cut_short_says_so(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac("net permute benes:64 shuffle --fail 5.3:upper");
    assert_contains(result->out, "passes (an upper bound)");
    assert_contains(result->out, "The search for other paths stopped early");
}

static void json_leaves_out_lists_past_the_limit(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac("net permute cube:131072 identity --json");
    assert_string_equal(test_json(result, "passes"), "1");
    assert_string_equal(test_json(result, "settings"), "missing");
    assert_contains(result->err,
                    "switches are listed only while pairs × columns is at most 2097152");
}

static void text_is_cut_just_past_its_limits(void **state)
{
    (void)state;
    /* A command at the limit, one past it, and what only the first of them prints. */
    static const char *const cases[][3] = {
        {"permute omega:64 '0->*'", "permute omega:64 '0->*,1->0' --many-to-one", "\nPaths"},
        {"permute ring:64 shift+1", "permute ring:65 shift+1", "hops   nodes"},
        {"permute omega:64 '1->5'", "permute omega:128 '1->5'", "\nSettings"},
        {"permute omega:16 '0->0,8->1'", "permute omega:32 '0->0,16->1'", "  stage 3 "},
        {"banks --banks 16777216 --matrix 64x32", "banks --banks 5 --matrix 65x32", "i \\ j"},
        {"banks --banks 5 --matrix 64x32", "banks --banks 5 --matrix 64x33", "i \\ j"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        assert_contains(test_illiac("net %s", cases[i][0])->out, cases[i][2]);
        const struct test_result *result = test_illiac("net %s", cases[i][1]);
        assert_int_equal(result->status, 0);
        assert_null(strstr(result->out, cases[i][2]));
    }
}

static void text_shows_16_passes_and_64_conflicts(void **state)
{
    (void)state;
    for (int over = 0; over < 2; over++) {
        const char *out = test_illiac("net permute cube:32 \"0->{$(seq 0 %d)}\"", 15 + over)->out;
        assert_contains(out, "Pass 16,");
        assert_int_equal(strstr(out, "… and 1 more pass\n") != NULL, over);
        /* Each two pairs meet at a switch of their own, and go on together. */
        out = test_illiac("net permute cube:256 --many-to-one \"$(seq 0 %d | awk '{ print $1 "
                          "\"->\" $1 - $1 %% 2 }')\"",
                          127 + 2 * over)
                  ->out;
        assert_contains(out, "126→126 and 127→126 both want");
        assert_int_equal(strstr(out, "  … and 1 more\n") != NULL, over);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_have_their_textbook_values),
        cmocka_unit_test(text_shows_the_working),
        cmocka_unit_test(bad_input_is_refused_with_the_cause),
        cmocka_unit_test(a_wrong_answer_exits_1_and_keeps_the_right_one_back),
        cmocka_unit_test(a_blank_sheet_names_the_task_and_shows_no_answer),
        cmocka_unit_test(a_search_that_is_cut_short_says_so),
        cmocka_unit_test(text_is_cut_just_past_its_limits),
        cmocka_unit_test(text_shows_16_passes_and_64_conflicts),
        cmocka_unit_test(json_leaves_out_lists_past_the_limit),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
