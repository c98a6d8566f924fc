/* illiac grade: folders of submissions, and the files that it writes. */
#include "base/array.h"
#include "support/test.h"

#define GOOD "LDA A\nADRN A\nSTA C\n"

static int write_lab(void **state)
{
    const int status = test_enter_scratch(state);
    test_write("lab.json", "{\"reference\": \"ref.asm\", \"title\": \"Twice\", \"trials\": 2, "
                           "\"inputs\": {\"A\": {\"min\": 1, \"max\": 9, \"whole\": true}}, "
                           "\"outputs\": [\"C\"], \"budget\": {\"clocks\": 40}, \"points\": 10}");
    test_write("ref.asm", "INCLUDE \"secret.inc\"\n");
    test_write("secret.inc", GOOD);
    test_write("good.asm", GOOD);
    test_write("wrong.asm", "LDA A\nSTA C\n");
    return status;
}

/* "file verdict" for each result, with commas between. It lasts until the next call. */
static const char *verdicts(const struct test_result *result)
{
    static struct i4_text list;
    const json_t *results = json_object_get(result->json, "results");
    assert_int_equal(result->status, 0);
    i4_text_truncate(&list, 0);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *item = json_array_get(results, i);
        i4_text_printf(&list, "%s%s %s", i ? ", " : "",
                       json_string_value(json_object_get(item, "file")),
                       json_string_value(json_object_get(item, "verdict")));
    }
    return i4_text_string(&list);
}

#define INCLUDER "inc() { echo \"INCLUDE \\\"$1\\\"\" > \"$2\"; }; "
#define GRADE " && \"$ILLIAC\" grade lab.json "

static void in_a_shared_folder_no_neighbours_file_can_be_included(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        INCLUDER
        "mkdir f f/z && cp good.asm f/a.asm && cp good.asm f/a.inc && cp good.asm f/a.txt "
        "&& cp good.asm f/z/z.asm && cp good.asm f/z/z.inc && cp good.asm f/common.inc && "
        "ln -s ../secret.inc f/soft.inc && ln secret.inc f/hard.inc && echo RET > f/scan.inc "
        "&& inc a.asm f/b.asm && inc a.inc f/c.asm && inc a.txt f/d.asm && inc z/z.inc "
        "f/e.asm && inc ../ref.asm f/f.asm && inc soft.inc f/g.asm && inc hard.inc f/h.asm "
        "&& inc common.inc f/i.asm && inc scan.inc f/j.asm && cat good.asm >> f/j.asm" GRADE
        "f --json");
    assert_string_equal(verdicts(result),
                        "f/a.asm pass, f/b.asm error, f/c.asm error, f/d.asm error, f/e.asm error, "
                        "f/f.asm error, f/g.asm error, f/h.asm error, f/i.asm error, f/j.asm pass, "
                        "f/soft.inc error, f/z/z.asm pass");
    assert_string_equal(verdicts(test_illiac("grade lab.json f/b.asm --json")), "f/b.asm error");
}

static void in_a_shared_folder_a_helper_belongs_to_its_namesake_alone(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        INCLUDER "mkdir n && for f in ann.inc ben.mac cy.inc di.inc; do cp good.asm n/$f; done && "
                 "inc ann.inc n/ann.asm && inc ben.mac n/ben.asm.txt && inc cy.inc n/cy.asm && "
                 "inc cy.inc n/cy.s && inc di.inc n/d.asm && inc ben.mac n/ed.asm" GRADE
                 "n --json");
    assert_string_equal(verdicts(result), "n/ann.asm pass, n/ben.asm.txt pass, n/cy.asm pass, "
                                          "n/cy.s pass, n/d.asm error, n/ed.asm error");
    assert_contains(test_json(result, "results.4.message"),
                    "in a shared folder, NAME.asm owns NAME.inc and NAME.mac");
}

static void anybody_may_include_a_handout_but_not_a_changed_copy(void **state)
{
    (void)state;
    test_write("given.json", "{\"reference\": \"ref.asm\", \"outputs\": [\"A\", \"C\"], "
                             "\"handouts\": [\"wrong.asm\", \"secret.inc\"]}");
    test_shell(INCLUDER
               "mkdir h && cp secret.inc h/copy.inc && sed s/ADRN/SBRN/ secret.inc > "
               "h/secret.inc && mkfifo h/pipe.inc && inc copy.inc h/a.asm && inc secret.inc "
               "h/b.asm && inc pipe.inc h/c.asm && inc secret.inc beside.asm");
    assert_string_equal(verdicts(test_illiac("grade given.json h beside.asm --json")),
                        "beside.asm pass, h/a.asm pass, h/b.asm pass, h/c.asm error");
}

static void the_reference_passes_but_cannot_be_included_from_beside_it(void **state)
{
    (void)state;
    assert_string_equal(
        verdicts(test_shell(INCLUDER "inc ref.asm x.asm && inc secret.inc y.asm" GRADE
                                     "x.asm y.asm ref.asm ref.asm --student-folders --json")),
        "ref.asm pass, x.asm error, y.asm error");
}

static void a_students_folder_is_the_students_own(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        INCLUDER
        "mkdir -p s/ann/lib s/ben s/cy s/di s/none s/__MACOSX && echo 'K EQU 1' > "
        "s/ann/lib/k.asm && inc lib/k.asm s/ann/main.asm && cat good.asm >> s/ann/main.asm "
        "&& inc ../ann/main.asm s/ben/x.asm && cp good.asm s/cy/1.asm && inc 1.asm "
        "s/cy/2.asm && cp good.asm 's/di/作业 1.ASM' && echo x > s/di/._x.asm" GRADE "s --json");
    assert_string_equal(verdicts(result),
                        "s/ann/main.asm pass, s/ben/x.asm error, s/cy/1.asm pass, "
                        "s/cy/2.asm error, s/di/作业 1.ASM pass, s/none error");
    assert_contains(result->err,
                    "k.asm: note: not marked by itself, as s/ann/main.asm includes it");
    assert_contains(test_json(result, "results.3.message"), "may be another student's");
    assert_contains(test_json(result, "results.5.message"), "no program was found");
    assert_string_equal(verdicts(test_illiac("grade lab.json s/ann/ --student-folders --json")),
                        "s/ann/main.asm pass");
}

static void every_student_can_be_told_by_name(void **state)
{
    (void)state;
    test_shell(
        "mkdir -p 班/di && cd 班 && touch bo.zip al.txt di/a.pdf di/b.pdf && cp ../good.asm di");
    test_write("班/\xD5\xC5\xC8\xFD.asm", GOOD);
    test_write("班/Zo\xEB.asm", GOOD);
    const struct test_result *result = test_illiac("grade lab.json 班 --json");
    assert_string_equal(verdicts(result),
                        "班/Zoë.asm pass, 班/bo.zip error, 班/di/good.asm pass, 班/张三.asm pass");
    assert_contains(result->err, "班/al.txt: warning: no program could be taken");
    assert_string_equal(test_json(result, "students.1.verdict"), "\"unreadable\"");
}

static void links_pipes_and_junk_get_an_error_and_stop_nothing(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        "mkdir j && ln -s ../ref.asm j/a.asm && mkfifo j/b.asm && ln -s . j/c && printf 'PK\\3\\4' "
        "> "
        "j/d.asm && cp good.asm j/e.asm && truncate -s 1048577 j/f.asm && ln -s j class" GRADE
        "j absent.asm --json");
    assert_string_equal(verdicts(result), "absent.asm error, j/a.asm error, j/b.asm error, j/c "
                                          "error, j/d.asm error, j/e.asm pass, j/f.asm error");
    assert_contains(test_json(result, "results.1.message"), "it is a symbolic link");
    assert_contains(test_json(result, "results.2.message"), "it is not a regular file");
    assert_contains(test_json(result, "results.6.message"), "the limit for a submission is 1 MB");
    assert_string_equal(verdicts(test_illiac("grade lab.json j/a.asm j/c/ --json")),
                        "j/a.asm error, j/c error");
    assert_contains(verdicts(test_illiac("grade lab.json class --json")), "class/e.asm pass");
}

static void a_students_folder_has_limits(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        INCLUDER
        "mkdir -p m/big m/many m/deep/2/3/4/5/6/7/8/9/10/11/12/13/14/15/16/17 && (cd m/many "
        "&& seq -f %%g.asm 101 | xargs touch) && truncate -s 1M m/big/b.inc && inc b.inc "
        "m/big/a.asm" GRADE "m --json");
    assert_string_equal(verdicts(result), "m/big/a.asm error, m/deep error, m/many error");
    assert_contains(test_json(result, "results.0.message"), "too much is included");
    assert_contains(test_json(result, "results.2.message"), "may hold 100 programs");
    result = test_shell("rm m/many/101.asm && mv m/big/a.asm m/deep/2/3/4/5/6/7/8/9/10/11/12/13/14/"
                        "15/16 && rmdir m/deep/*/*/*/*/*/*/*/*/*/*/*/*/*/*/*/17" GRADE "m --json");
    assert_contains(verdicts(result), "15/16/a.asm error, m/many/1.asm error");
}

static void a_students_folder_may_hold_10000_files(void **state)
{
    (void)state;
    assert_string_equal(
        verdicts(test_shell("mkdir -p t/a && cp good.asm t/a && (cd t/a && seq -f %%g.inc 9999 | "
                            "xargs touch)" GRADE "t --json")),
        "t/a/good.asm pass");
    assert_string_equal(verdicts(test_shell("touch t/a/0.inc" GRADE "t --json")), "t/a error");
}

/* Each file is padded with spaces to the limit, and then gets one more. */
static void a_lab_a_handout_and_a_submission_may_have_1_mb(void **state)
{
    static const char *const samples[][3] = {
        {"pad.json", "pad.json good.asm", "the limit for a lab file is 1 MB"},
        {"pad.inc", "pad.json good.asm", "the limit for a handout is 1 MB"},
        {"pad.asm", "lab.json pad.asm --jobs 256", "the limit for a submission is 1 MB"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++) {
        const char *const *sample = samples[i];
        test_write("pad.json", "{\"reference\": \"ref.asm\", \"outputs\": [\"A\", \"C\"], "
                               "\"handouts\": [\"pad.inc\"]}");
        test_write("pad.inc", "");
        test_write("pad.asm", GOOD);
        test_shell("printf '%%1048576s' '' >> %s; truncate -s 1M %s", sample[0], sample[0]);
        assert_contains(verdicts(test_illiac("grade %s --json", sample[1])), ".asm pass");
        assert_contains(
            test_shell("echo >> %s; \"$ILLIAC\" grade %s 2>&1", sample[0], sample[1])->out,
            sample[2]);
    }
}

static void an_image_runs_on_the_labs_machine(void **state)
{
    (void)state;
    test_write("slow.asm", "A: BLK 1\nC: BLK 1\nDVRN $A\n" GOOD);
    assert_string_equal(
        verdicts(test_shell("mkdir i && \"$ILLIAC\" asm slow.asm --cost all=0 -o i/free.img && "
                            "\"$ILLIAC\" asm slow.asm --pes 1 -o i/one.img && cp i/one.img i/z.img "
                            "&& cp good.asm i/z.asm" GRADE "i --json")),
        "i/free.img over-budget, i/one.img error, i/z.asm pass");
}

static void marks_do_not_depend_on_the_jobs(void **state)
{
    (void)state;
    assert_int_equal(
        test_shell("mkdir p && for n in 1 2 3 4 5 6 7 8 9; do printf 'LDA A\\nMLRN =2\\n"
                   "MIN =%%s\\nSTA C\\n' 1$n > p/$n.asm; done" GRADE "p --json -j 1 > one" GRADE
                   "p --json -j 7 | cmp - one")
            ->status,
        0);
}

static void json_names_the_first_wrong_value(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("grade lab.json - --seed 1234567 --json <wrong.asm");
    assert_string_equal(test_json(result, "results.0.mismatch.place"), "\"C\"");
    assert_string_equal(test_json(result, "results.0.mismatch.pe"), "0");
    assert_string_equal(test_json(result, "results.0.mismatch.row"), "0");
    assert_true(test_json_number(result, "results.0.mismatch.got") == 1 + 6457827717110365317 % 9);
    assert_string_equal(test_json(result, "results.0.stats.clocks"), "16");
    assert_true(test_json_number(result, "results.0.score") == 0);
}

static void text_is_a_line_for_each_file(void **state)
{
    (void)state;
    test_write("two\nlines.asm", "LDA\n");
    assert_string_equal(
        test_illiac("grade lab.json good.asm two*.asm")->out,
        "Twice on illiac4: 64 PEs, illiac:64\n"
        "good.asm       pass        2/2  23 clocks, 3 steps\n"
        "two?lines.asm  error       0/2  line 1: an operand is missing; write: LDA x\n"
        "2 marked: 1 pass, 1 error\n");
    assert_contains(test_illiac("grade lab.json two*.asm")->out, "      1 | LDA\n");
}

static void no_cell_of_the_csv_is_a_formula(void **state)
{
    (void)state;
    test_write("=1+1.asm", GOOD);
    test_write(" @a;\"-b.asm", GOOD);
    assert_string_equal(
        test_illiac("grade lab.json =1+1.asm ' @'*.asm --csv -")->out,
        "file,verdict,score,points,passed,trials,steps,array_instructions,routes,route_steps,"
        "bank_cycles,clocks,array_clocks,serial_clocks,speedup,utilization,message\n"
        "\" '@a;\"\"'-b.asm\",pass,1,10,2,2,3,3,0,0,0,23,21,1344,64,1,\"\"\n"
        "\"'=1+1.asm\",pass,1,10,2,2,3,3,0,0,0,23,21,1344,64,1,\"\"\n");
}

static void gradescope_gets_the_best_files_points(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("grade lab.json good.asm ref.asm wrong.asm --gradescope r.json && cat r.json");
    assert_true(test_json_number(result, "score") == 10);
    assert_true(test_json_number(result, "tests.2.max_score") == 10);
    assert_string_equal(test_json(result, "tests.2.status"), "\"failed\"");
    assert_contains(test_json(result, "tests.2.output"), "wrong: 0 of 2 trials passed");
}

static void a_bad_command_is_refused(void **state)
{
    static const char *const samples[][2] = {
        {"none.json good.asm", "cannot read none.json"},
        {"lab.json absent", "absent: it cannot be read: No such file"},
        {"lab.json empty", "there is nothing to mark"},
        {"lab.json good.asm --jobs 257", "outside the range 1 to 256"},
        {"lab.json good.asm --seed x", "not a whole number"},
        {"lab.json good.asm --csv good.asm", "would overwrite the input good.asm"},
        {"lab.json good.asm --gradescope lab.json", "would overwrite the input lab.json"},
        {"own.json good.asm --gradescope m.json", "m.json is a file of the lab"},
        {"lab.json good.asm --gradebook m.xlsx", "names another format"},
        {"lab.json work --csv work/a.asm", "work/a.asm is a submission"},
        {"lab.json good.asm --feedback ref.asm", "ref.asm is not a folder"},
        {"lab.json good.asm --feedback absent/x", "--feedback: cannot write absent/x"},
        {"lab.json good.asm --csv x --gradescope x", "--csv and --gradescope both name x"},
        {"lab.json good.asm --csv - --json", "cannot both have standard output"},
        {"lab.json good.asm --csv absent/m.csv", "--csv: cannot write absent/m.csv"},
    };
    (void)state;
    test_shell("mkdir empty work && cp good.asm work/a.asm");
    test_write("m.json", "{\"pes\": 4}");
    test_write(
        "own.json",
        "{\"reference\": \"ref.asm\", \"outputs\": [\"A\", \"C\"], \"machine\": \"m.json\"}");
    for (size_t i = 0; i < I4_COUNT(samples); i++) {
        const struct test_result *result = test_illiac("grade %s", samples[i][0]);
        assert_int_equal(result->status, 2);
        assert_contains(result->err, samples[i][1]);
    }
}

/* The note is printed once Ctrl-C is being caught, and before marking begins. */
static void an_interruption_leaves_the_old_marks(void **state)
{
    (void)state;
    test_write("long.json", "{\"reference\": \"good.asm\", \"outputs\": [\"A\", \"C\"], "
                            "\"max_steps\": 1e12}");
    const struct test_result *result = test_shell(
        "mkdir k; touch k/x; echo old > old.csv; { cat good.asm; echo 'L: JUMP L'; } > k/a.asm; "
        "mkfifo said; \"$ILLIAC\" grade long.json k --json --csv old.csv 2> said & "
        "{ read -r _; kill -INT $!; wait $!; } < said");
    assert_int_equal(result->status, 130);
    assert_string_equal(test_json(result, "status"), "\"interrupted\"");
    assert_string_equal(test_read("old.csv"), "old\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_shared_folder_no_neighbours_file_can_be_included),
        cmocka_unit_test(in_a_shared_folder_a_helper_belongs_to_its_namesake_alone),
        cmocka_unit_test(anybody_may_include_a_handout_but_not_a_changed_copy),
        cmocka_unit_test(the_reference_passes_but_cannot_be_included_from_beside_it),
        cmocka_unit_test(a_students_folder_is_the_students_own),
        cmocka_unit_test(every_student_can_be_told_by_name),
        cmocka_unit_test(links_pipes_and_junk_get_an_error_and_stop_nothing),
        cmocka_unit_test(a_students_folder_has_limits),
        cmocka_unit_test(a_students_folder_may_hold_10000_files),
        cmocka_unit_test(a_lab_a_handout_and_a_submission_may_have_1_mb),
        cmocka_unit_test(an_image_runs_on_the_labs_machine),
        cmocka_unit_test(marks_do_not_depend_on_the_jobs),
        cmocka_unit_test(json_names_the_first_wrong_value),
        cmocka_unit_test(text_is_a_line_for_each_file),
        cmocka_unit_test(no_cell_of_the_csv_is_a_formula),
        cmocka_unit_test(gradescope_gets_the_best_files_points),
        cmocka_unit_test(a_bad_command_is_refused),
        cmocka_unit_test(an_interruption_leaves_the_old_marks),
    };
    return cmocka_run_group_tests(tests, write_lab, test_leave_scratch);
}
