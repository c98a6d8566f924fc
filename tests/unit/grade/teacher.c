/* Setting work: illiac lab, the quizzes on the array, and illiac exam. */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "exercises/quiz.h"
#include "support/test.h"

static void a_new_lab_has_the_references_inputs_outputs_and_a_budget(void **state)
{
    (void)state;
    test_shell("mkdir new");
    test_write("new/model.asm", "K EQU 1\nX: MATRIX 2, 3\nTMP: BLK 1\nY: IBLK 1\nLDA X\nSTA "
                                "TMP\nADRN TMP\nMLRN =K\nFIX\nSTA Y\nIPRINT Y\n");
    const struct test_result *result =
        test_illiac("lab new new/model.asm --pes 8 -D K=3 --title 'Six times' --json");
    assert_string_equal(test_json(result, "reference_clocks"), "46");
    assert_string_equal(
        test_read("new/lab.json"),
        "{\n  \"version\": 1,\n  \"title\": \"Six times\",\n  \"reference\": \"model.asm\",\n"
        "  \"inputs\": {\"X\": {\"min\": -100, \"max\": 100}},\n  \"outputs\": [\"Y\"],\n  "
        "\"trials\": 5,\n"
        "  \"points\": 10,\n  \"pes\": 8,\n  \"define\": {\"K\": 3},\n  \"budget\": {\"clocks\": "
        "70}\n}\n");
    assert_contains(test_read("new/starter.asm"), "\nX:      MATRIX 2, 3\nY:      IBLK 1\n");
    assert_contains(test_read("new/README.md"), "at most 70 clocks");
    assert_contains(test_illiac("grade new/lab.json new/*.asm")->out, "2 marked: 1 pass, 1 wrong");
    assert_contains(test_illiac("lab new new/model.asm")->err, "new/lab.json exists already");
    test_write("new/starter.asm", "mine");
    result =
        test_shell("rm new/lab.json; \"$ILLIAC\" lab new new/model.asm --input RGB --output TMP");
    assert_contains(result->err, "does nothing");
    assert_string_equal(test_read("new/starter.asm"), "mine");
    test_write("any.asm", "A: MATRIX\nLDA A\nCHSA\nSTA A\n");
    assert_contains(test_illiac("lab new any.asm")->err, "as in --input A:4x3");
    assert_contains(test_illiac("lab new any.asm --input A:4x3")->out, "Outputs: A\n");
}

static void a_copied_lab_can_be_marked_and_replaces_nothing(void **state)
{
    (void)state;
    assert_contains(test_illiac("examples lab4")->out, "Wrote 4-prefix-sum/starter.asm\n");
    assert_contains(test_shell("cd 4-prefix-sum && \"$ILLIAC\" grade lab.json starter.asm")->out,
                    "illiac debug starter.asm --lab lab.json --trial 1\n");
    assert_contains(test_illiac("examples 4-prefix-sum")->err, "exists already");
    const struct test_result *result =
        test_shell("cd 4-prefix-sum && echo 'print HEAD' | \"$ILLIAC\" debug starter.asm --lab "
                   "lab.json --trial 5");
    assert_int_equal(result->status, 0);
    assert_contains(result->out, "PE  8:  0  0  0  1\n");
}

/* The scripts run as on Gradescope, but for the folder. */
static void the_autograder_sets_itself_up_and_marks(void **state)
{
    (void)state;
    test_shell("mkdir -p 'my lab/lib' && cd 'my lab' && seq 4 > a.csv && echo 'ADRN A' > "
               "lib/add.inc && printf '0 1\\n1 2\\n2 3\\n' > links.txt");
    test_write("my lab/it's.asm", "LDA A\nINCLUDE \"lib/add.inc\"\nSTA C\n");
    test_write("my lab/lab.json",
               "{\"reference\": \"it's.asm\", \"pes\": 4, \"net\": \"file:links.txt\", \"points\": "
               "0.1, \"trials\": 3, "
               "\"inputs\": {\"A\": {\"file\": \"a.csv\"}}, \"outputs\": [\"C\"]}");
    const struct test_result *result =
        test_illiac("lab gradescope 'my lab/lab.json' --binary \"$ILLIAC\" --seed 7");
    if (strstr(result->err, "without libarchive"))
        skip();
    assert_int_equal(result->status, 0);
    result =
        test_shell("mkdir -p ag/submission && unzip -q autograder.zip -d ag/source && rm -r 'my "
                   "lab' && export AUTOGRADER=$PWD/ag && "
                   "printf 'NETWORK \"file:absent\"\\nLDA A\\nMLRN =2\\nSTA C\\n' > "
                   "ag/submission/answer.txt && "
                   "ag/source/setup.sh && ag/source/run_autograder && cat ag/results/results.json");
    assert_int_equal(result->status, 0);
    assert_true(test_json_number(result, "score") == 0.1);
    assert_true(test_json_number(result, "tests.0.max_score") == 0.1);
    result = test_shell("rm ag/submission/*; AUTOGRADER=$PWD/ag ag/source/run_autograder && cat "
                        "ag/results/results.json");
    assert_contains(test_json(result, "tests.0.output"), "no program was found");
    test_write("ag/lab.json",
               "{\"reference\": \"../4-prefix-sum/reference.asm\", \"outputs\": [\"SUMS\"]}");
    assert_contains(test_illiac("lab gradescope ag/lab.json --binary \"$ILLIAC\"")->err,
                    "move it into the lab's folder");
}

static struct i4_quiz quiz_of(const char *kind, uint64_t seed, enum i4_language language)
{
    struct i4_quiz quiz;
    struct i4_error error;
    require(i4_quiz_make(kind, seed, language, &quiz, &error));
    return quiz;
}

/* The listing is what lies between the question's blank lines. */
static struct test_program run_listing(const struct i4_quiz *quiz, const char *options)
{
    char source[1024];
    const char *start = strstr(quiz->question.bytes, "\n\n") + 2;
    snprintf(source, sizeof source, "%.*s\n", (int)(strstr(start, "\n\n") - start), start);
    return test_run(source, options);
}

static void the_emulator_agrees_with_the_traces_and_the_clocks(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        char counts[64];
        struct i4_quiz quiz = quiz_of("trace", seed * 7919, I4_ENGLISH);
        struct test_program program = run_listing(&quiz, "pes=8");
        assert_string_equal(test_dump(&program, "RGA:int"), quiz.answer.bytes);
        test_close(&program);
        i4_quiz_free(&quiz);
        quiz = quiz_of("clocks", seed * 7919, I4_CHINESE);
        program = run_listing(&quiz, "place=X place=Y");
        const struct i4_stats stats = i4_machine_stats(program.machine);
        snprintf(counts, sizeof counts, "%d %d %d", (int)stats.route_steps, (int)stats.array_clocks,
                 (int)stats.clocks);
        assert_string_equal(counts, quiz.answer.bytes);
        test_close(&program);
        i4_quiz_free(&quiz);
    }
}

static void a_seed_keeps_its_exercise_in_both_languages(void **state)
{
    static const char *const samples[][2] = {{"trace", "4 39 8 75 14 74 8 36"},
                                             {"clocks", "12 101 103"},
                                             {"speedup", "71 4.634 0.5792"},
                                             {"skew", "0 2 1 1"},
                                             {"staran", "1101 15 1100000000"},
                                             {"metrics", "4 136 22 4 3 1022 18 1"},
                                             {"latency", "22.4 µs"},
                                             {"omega", "passes"}};
    (void)state;
    for (size_t i = 0; i < 2 * I4_COUNT(samples); i++) {
        struct i4_quiz quiz = quiz_of(samples[i / 2][0], 5, i % 2 ? I4_CHINESE : I4_ENGLISH);
        assert_string_equal(quiz.answer.bytes, samples[i / 2][1]);
        assert_int_equal(strstr(quiz.question.bytes, "。") != NULL, i % 2);
        i4_quiz_free(&quiz);
    }
}

static void three_figures_are_enough_and_two_are_not(void **state)
{
    static const char *const samples[][2] = {
        {"(a) 71 (b) 4.63 (c) 57.9%", "Right"},   {"71, 4.6, 0.579", "(b): not 4.6"},
        {"72 4.63 0.579", "(a): not 72"},         {"71 nan 0.579", "(b): not nan"},
        {"71 4.63", "expected 3 numbers, not 2"}, {"71 x 1", "'x' is not a number"}};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++)
        assert_contains(test_illiac("quiz speedup --seed 5 --check '%s'", samples[i][0])->out,
                        samples[i][1]);
}

static void each_student_gets_a_paper_that_the_key_answers(void **state)
{
    (void)state;
    test_write("class.csv", "id,name\n7,<b>Ann</b>\n8,张三\n");
    const struct test_result *result =
        test_illiac("exam trace omega trace path --roster class.csv --secret x -o p.html --key "
                    "k.html --moodle m.xml --json");
    char *answer = strdup(test_json(result, "papers.1.questions.2.answer"));
    require(answer);
    assert_string_not_equal(answer, test_json(result, "papers.1.questions.0.answer"));
    assert_string_not_equal(answer, test_json(result, "papers.0.questions.2.answer"));
    assert_int_equal(test_illiac("quiz trace --seed x-8-3 --check %s", answer)->status, 0);
    answer[strlen(answer) - 1] = '\0';
    assert_contains(test_read("k.html"), answer + 1);
    assert_null(strstr(test_read("p.html"), answer + 1));
    assert_null(strstr(test_read("p.html"), "x-8"));
    assert_contains(test_read("p.html"), "&lt;b&gt;Ann");
    assert_contains(test_read("p.html"), "<svg");
    free(answer);
    assert_string_equal(
        test_shell("grep -o 'question type=\"[a-z]*' m.xml | cut -d'\"' -f2 | tr '\\n' ' '")->out,
        "category cloze cloze category cloze cloze category cloze cloze category essay essay ");
    assert_contains(test_illiac("exam skew --count 5001 --secret x --json")->err,
                    "outside the range 1 to 5000");
    assert_contains(test_illiac("exam skew --count 5000 --secret x -o p.html")->out, "5000 papers");
    assert_contains(test_illiac("exam $(yes skew | head -20) --count 1 --secret x -o p.html")->out,
                    "20 questions");
    assert_int_equal(test_illiac("exam $(yes skew | head -21) --secret x -o p.html")->status, 2);
    assert_contains(test_illiac("exam skew --secret x")->err, "name a file to write");
    assert_contains(test_illiac("exam skwe --secret x --json")->err, "a quiz is trace");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_lab_has_the_references_inputs_outputs_and_a_budget),
        cmocka_unit_test(a_copied_lab_can_be_marked_and_replaces_nothing),
        cmocka_unit_test(the_autograder_sets_itself_up_and_marks),
        cmocka_unit_test(the_emulator_agrees_with_the_traces_and_the_clocks),
        cmocka_unit_test(a_seed_keeps_its_exercise_in_both_languages),
        cmocka_unit_test(three_figures_are_enough_and_two_are_not),
        cmocka_unit_test(each_student_gets_a_paper_that_the_key_answers),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
