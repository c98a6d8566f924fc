/* The requests of illiac.h, as a front end makes them. */
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/array.h"
#include "support/test.h"

static const char *const files[][2] = {
    {"work/add.asm",
     "INCLUDE \"half.inc\"\nX: int 1, 2\nA: BLK 1\nLDA A\nADRN =HALF\nSTA A\nPRINT \"done\"\n"},
    {"work/half.inc", "HALF EQU 5.0e-1\n"},
    {"a.csv", "1.25,2\n"},
    {"traffic.csv", "0 1.5\n0.5 0\n"},
    {"ref.asm", "LDA A\nADRN =0.5\nSTA C\n"},
    {"class/ann.asm", "LDA A\nADRN =0.5\nSTA C\n"},
    {"class/bob.asm", "LDA A\nSTA C\n"},
    {"lab.json", "{\"reference\": \"ref.asm\", \"points\": 2.5, \"outputs\": [\"C\"], \"inputs\": "
                 "{\"A\": {\"values\": [0.25]}}}"},
    {"roster.csv", "ID,NAME\n1,ANN\n"},
    {"endless.asm", "L: JUMP L\n"},
};

/* One of each family of commands. Each reads or prints a fraction, or a name in the wrong case. */
static const char *const commands[] = {
    "run work/add.asm --pes 2 --load A=a.csv --dump A --stats --profile",
    "run work/add.asm --sweep pes=2,4 --plot -",
    "asm work/add.asm --listing -o a.img",
    "asm work/add.asm --no-image --listing",
    "explain",
    "help LIT",
    "dis work/add.asm",
    "machine ILLIAC4",
    "examples",
    "grade lab.json class --roster roster.csv --similar --feedback notes --report -",
    "run class/bob.asm --lab lab.json --trial 2",
    "lab new work/add.asm",
    "quiz SPEEDUP --seed 5 --check 71,4.63,57.9%",
    "exam speedup latency --count 2 --secret I --moodle -",
    "examples lab3",
    "net info RING:9",
    "net map shuffle --size 8",
    "net path illiac:64 63 10",
    "net permute omega:8 (0,5),(1,4)",
    "net permute pm2i:8 shuffle --recirculate",
    "net reach slimfly:3 0 --fail 0-1",
    "net embed ring:6 hyperx:2x4",
    "net apply cube:8 --shift 1",
    "net count delta:9,3",
    "net banks --banks 5 --matrix 4x4",
    "net latency --ts 1.5 --tw 0.25 --words 3",
    "net draw ring:5 -o -",
    "net quiz path --seed 3",
    "net sim mesh:2x2 --load 0.1,0.25 --cycles 500 --warmup 100",
    "net sim line:2 --traffic matrix:traffic.csv --routing XY --load 0.5 --cycles 99 --links -",
    "net collective ring:4 broadcast",
};

static struct i4_session *new_session(struct i4_client client)
{
    struct i4_session *session = i4_session_new();
    struct i4_error error;
    require(session);
    client.flags |= I4_NO_DISK;
    i4_session_connect(session, &client);
    for (size_t i = 0; i < I4_COUNT(files); i++)
        require(
            i4_session_add_file(session, files[i][0], files[i][1], strlen(files[i][1]), &error));
    return session;
}

static const struct i4_answer *request(struct i4_session *session, const char *line)
{
    char copy[256];
    const char *words[24];
    char *rest = NULL;
    size_t count = 0;
    memcpy(copy, line, strlen(line) + 1);
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    return i4_session_request(session, words, count);
}

static void a_request_uses_the_callers_files_and_returns_its_own(void **state)
{
    struct i4_session *session = new_session((struct i4_client){0});
    struct i4_error error;
    (void)state;
    const struct i4_answer *answer =
        request(session, "run work/add.asm --pes 2 --load A=a.csv --dump A --save A=out/c.csv");
    assert_int_equal(answer->status, 0);
    assert_contains(answer->json, "\"dumps\": {\"A\": [1.75, 2.5]}}\n");
    assert_contains(answer->text, "done\nA\n");
    require(answer->file_count == 1);
    assert_string_equal(answer->files->name, "out/c.csv");
    assert_string_equal(answer->files->bytes, "1.75,2.5\n");
    assert_string_equal(test_shell("ls")->out, "");

    assert_true(i4_session_add_file(session, "work/half.inc", NULL, 0, &error));
    test_shell("mkdir work; echo 'HALF EQU 8.0' >work/half.inc");
    answer = request(session, "run work/add.asm --json");
    assert_true(answer->status == 3 && answer->file_count == 0 && !*answer->text);
    assert_contains(answer->messages, "cannot include work/half.inc");
    i4_session_connect(session, &(struct i4_client){0});
    assert_contains(request(session, "run work/add.asm --pes 1 --dump A")->json, "[8.0]");
    test_shell("rm -r work");
    i4_session_free(session);
}

static void the_debugger_takes_one_command_a_call(void **state)
{
    struct i4_session *session = new_session((struct i4_client){0});
    size_t start = 0;
    (void)state;
    assert_true(request(session, "debug work/add.asm --pes 1 --save A=a.tsv")->is_open);
    assert_contains(i4_session_debug(session, "step 3")->json, "\"step\": 3");
    assert_contains(i4_session_debug(session, "print A")->text, "0.5");
    assert_contains(i4_session_debug(session, "nonsense")->messages, "unknown command");
    assert_string_equal(i4_session_complete(session, "print RGX ACAR3", &start), "ACAR3\n");
    assert_int_equal(start, 10);
    const struct i4_answer *answer = i4_session_debug(session, NULL);
    require(!answer->is_open && answer->file_count == 1);
    assert_string_equal(answer->files->bytes, "0.5\n");
    assert_int_equal(i4_session_debug(session, "step")->status, 2);
    assert_true(request(session, "debug work/add.asm")->is_open);
    assert_false(request(session, "machine")->is_open);
    assert_true(request(session, "debug work/add.asm")->is_open);
    i4_session_free(session);
}

static void cancel_when_told(void *context, const char *label, uint64_t done, uint64_t total)
{
    (void)label;
    if (done < total || total == 0)
        i4_session_cancel(*(struct i4_session **)context);
}

static void long_work_reports_progress_and_can_be_cancelled(void **state)
{
    static const char *const endless[] = {
        "run endless.asm --max-steps 0",
        "run endless.asm --max-steps 0 --sweep pes=1,2",
        "net sim mesh:16x16 --load 0.1 --cycles 100000000",
    };
    struct i4_session *session = NULL;
    (void)state;
    session = new_session((struct i4_client){.context = &session, .progress = cancel_when_told});
    for (size_t i = 0; i < I4_COUNT(endless); i++) {
        const struct i4_answer *answer = request(session, endless[i]);
        assert_int_equal(answer->status, 130);
        assert_contains(answer->json, "\"interrupted\"");
    }
    assert_int_equal(request(session, "run work/add.asm")->status, 0);
    i4_session_free(session);
}

/* A new thread is in no scope, so it starts in the process's locale. */
static void *answer_all(void *transcript)
{
    struct i4_session *session = new_session((struct i4_client){0});
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        const struct i4_answer *answer = request(session, commands[i]);
        const bool is_whole = answer->status <= 1 && *answer->text && *answer->json == '{';
        i4_text_printf(transcript, "%s %s\n%s%s%s", is_whole ? "answered" : "FAILED", commands[i],
                       answer->messages, answer->text, answer->json);
    }
    i4_session_free(session);
    return NULL;
}

static void expect_the_same_on_threads(size_t count, const char *locale)
{
    struct i4_text expected = {0};
    struct i4_text transcripts[4] = {{0}};
    pthread_t threads[4];
    answer_all(&expected);
    if (strstr(expected.bytes, "FAILED"))
        fail_msg("%.600s", strstr(expected.bytes, "FAILED"));
    require(setlocale(LC_ALL, locale));
    for (size_t i = 0; i < count; i++)
        require(pthread_create(&threads[i], NULL, answer_all, &transcripts[i]) == 0);
    for (size_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        assert_string_equal(transcripts[i].bytes, expected.bytes);
        i4_text_free(&transcripts[i]);
    }
    setlocale(LC_ALL, "C");
    i4_text_free(&expected);
}

static void every_command_answers_alike_on_several_threads(void **state)
{
    (void)state;
    expect_the_same_on_threads(4, "C");
}

/* German has a decimal comma, and in Turkish "I" is not the capital of "i". */
static void no_answer_depends_on_the_callers_locale(void **state)
{
    (void)state;
    if (test_shell("localedef -i de_DE -f ISO-8859-1 ../comma && localedef -i tr_TR -f ISO-8859-9 "
                   "../dotless")
            ->status != 0) {
        print_message("localedef or its sources are missing\n");
        skip();
    }
    const char *scratch = getenv("SCRATCH");
    require(scratch && setenv("LOCPATH", scratch, 1) == 0);
    expect_the_same_on_threads(1, "comma");
    expect_the_same_on_threads(1, "dotless");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_uses_the_callers_files_and_returns_its_own),
        cmocka_unit_test(the_debugger_takes_one_command_a_call),
        cmocka_unit_test(long_work_reports_progress_and_can_be_cancelled),
        cmocka_unit_test(every_command_answers_alike_on_several_threads),
        cmocka_unit_test(no_answer_depends_on_the_callers_locale),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
