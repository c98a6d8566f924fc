/* illiac grade on a class: downloads, rosters, and the files that go back to the platform. */
#include <stdlib.h>

#include "base/array.h"
#include "grade/archive.h"
#include "support/test.h"

#define GOOD "LDA A\nADRN A\nSTA C\n"
#define WRONG "LDA A\nCHSA\nADRN $A\nSTA C\n"
#define SLOW "LDA A\nDVRN =0.5\nSTA C\n"
#define MOODLE "_assignsubmission_file"

static int write_lab(void **state)
{
    const int status = test_enter_scratch(state);
    test_write("lab.json", "{\"reference\": \"ref.asm\", \"title\": \"Twice\", \"trials\": 2, "
                           "\"inputs\": {\"A\": {\"min\": 1, \"max\": 9}}, \"outputs\": [\"C\"], "
                           "\"budget\": {\"clocks\": 40}, \"over_budget\": 0.5, \"points\": 10}");
    test_write("ref.asm", GOOD);
    return status;
}

/* Skips the test in a build without libarchive. */
static void write_zip(const char *path, const char *const (*entries)[2], size_t count)
{
    struct i4_file files[32];
    struct i4_error error;
    require(count <= I4_COUNT(files));
    for (size_t i = 0; i < count; i++)
        files[i] = (struct i4_file){entries[i][0], entries[i][1], strlen(entries[i][1])};
    if (i4_archive_write(path, files, count, &error))
        return;
    assert_contains(error.message, "without libarchive");
    skip();
}

#define ZIP(path, ...)                                                                             \
    do {                                                                                           \
        static const char *const entries[][2] = {__VA_ARGS__};                                     \
        write_zip(path, entries, I4_COUNT(entries));                                               \
    } while (0)

/* "id student verdict" for each student, with commas between. It lasts until the next call. */
static const char *students(const struct test_result *result)
{
    static struct i4_text list;
    const json_t *all = json_object_get(result->json, "students");
    if (result->status != 0)
        fail_msg("exit %d: %s", result->status, result->err);
    i4_text_truncate(&list, 0);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *student = json_array_get(all, i);
        const char *id = json_string_value(json_object_get(student, "id"));
        i4_text_printf(&list, "%s%s %s %s%s%s", i ? ", " : "", id ? id : "-",
                       json_string_value(json_object_get(student, "student")),
                       json_string_value(json_object_get(student, "verdict")),
                       json_is_true(json_object_get(student, "late")) ? " late" : "",
                       json_is_string(json_object_get(student, "doubt")) ? "?" : "");
    }
    return i4_text_string(&list);
}

static void check_packed_and_unpacked(const char *name, const char *expected)
{
    assert_string_equal(students(test_illiac("grade lab.json %s.zip --json", name)), expected);
    assert_string_equal(
        students(
            test_shell("LC_ALL=C.UTF-8 unzip -q %s.zip -d %s; \"$ILLIAC\" grade lab.json %s --json",
                       name, name, name)),
        expected);
}

static void a_moodle_download_is_read_as_it_is(void **state)
{
    (void)state;
    ZIP("moodle.zip", {"Ann Lee_51" MOODLE "_/old.asm", WRONG},
        {"Ann Lee_51" MOODLE "_/new.asm", GOOD},
        {"Ann Lee_51_assignsubmission_onlinetext_/onlinetext.html", "<p>Sorry</p>"},
        {"张三_52" MOODLE "/作业.txt", "lda a\nadrn a\nsta c"},
        {"张三_52" MOODLE "/notes.txt", "Add the row to itself.\n"},
        {"Cy_53" MOODLE "/lab.asm", "{\\rtf1 LDA A}"},
        {"Di_54" MOODLE "/lab.txt", "LDA A\nADDRN A\nSTA C\n"},
        {"Ed_55" MOODLE "/notes.txt", "Add the row to itself, and store it.\nEnd of report\n"},
        {"Flo_56" MOODLE "_main.asm", "INCLUDE \"lib\\\\Body.inc\"\n"},
        {"Flo_56" MOODLE "_body.inc", SLOW}, {"Gus_57" MOODLE "/.asm", GOOD},
        {"Hal_58" MOODLE "/lab.asm", ""}, {"__MACOSX/x/._lab.asm", "x"});
    check_packed_and_unpacked(
        "moodle",
        "51 Ann Lee pass, 53 Cy unreadable, 54 Di error, 55 Ed unreadable, 56 Flo over-budget, "
        "57 Gus unreadable, 58 Hal unreadable, 52 张三 pass");
    const struct test_result *result = test_illiac("grade lab.json moodle.zip --json");
    assert_string_equal(test_json(result, "students.0.file"),
                        "\"moodle.zip/Ann Lee_51" MOODLE "_/new.asm\"");
    assert_string_equal(test_json(result, "students.1.points"), "null");
    assert_contains(test_json(result, "students.1.message"), "\"lab.asm: this is rich text");
    assert_string_equal(test_json(result, "students.6.message"), "\"lab.asm: it is empty\"");
    assert_true(test_json_number(result, "students.4.points") == 5);
}

static void canvas_renaming_is_undone(void **state)
{
    (void)state;
    ZIP("canvas.zip", {"leeann_51_9001_main-2.asm", "INCLUDE \"body.inc\"\n"},
        {"leeann_51_9002_body-1.inc", GOOD}, {"o_neilbo_LATE_52_9003_my_lab_1_234_x.asm", GOOD},
        {"cy_53_9004_main.asm", "INCLUDE \"body.inc\"\n"}, {"di_54_text.html", "<p>LDA A</p>"},
        {"LATE_anon_x7Qk2_9005_a.md", "Answer:\n```\n" GOOD "```\n"});
    check_packed_and_unpacked("canvas", "- anon_x7Qk2 pass late, 53 cy error, 54 di unreadable, 51 "
                                        "leeann pass, 52 o_neilbo pass late");
    assert_contains(students(test_illiac("grade lab.json canvas/* --json")),
                    "54 di unreadable, 51 leeann pass");
}

static void each_student_may_have_an_archive_inside_a_wrapping_folder(void **state)
{
    (void)state;
    ZIP("one.zip", {"work/a.asm", "INCLUDE \"../B.INC\"\n"}, {"b.inc", GOOD});
    test_shell("mkdir -p 'w/Lab 3/s1234567 Bo' && cd w && cp ../one.zip 'Lab 3/20240001-张三.zip' "
               "&& cp ../ref.asm "
               "'Lab 3/s1234567 Bo' && tar czf 'Lab 3/Cy_20240003.tar.gz' -C .. ./ref.asm && head "
               "-c 99 ../one.zip "
               "> 'Lab 3/di.zip' && zip -qr ../each.zip .");
    check_packed_and_unpacked(
        "each", "20240001 张三 pass, 20240003 Cy pass, - di unreadable, s1234567 Bo pass");
    assert_string_equal(students(test_illiac("grade lab.json w/*/2024*.zip --json")),
                        "20240001 张三 pass");
    assert_string_equal(students(test_illiac("grade lab.json one.zip --student-folders --json")),
                        "- one pass");
    ZIP("two.zip", {"work/a.asm", WRONG}, {"report.pdf", "%PDF-"});
    assert_string_equal(students(test_illiac("grade lab.json one.zip two.zip --json")),
                        "- one pass, - two wrong");
    ZIP("alone.zip", {"all/20240001-Ann/a.asm", WRONG}, {"all/20240001-Ann/b.asm", GOOD});
    assert_string_equal(students(test_illiac("grade lab.json alone.zip --json")),
                        "20240001 Ann pass");
}

static void names_in_other_encodings_are_decoded(void **state)
{
    (void)state;
    ZIP("probe.zip", {"a", "a"});
    test_shell("mkdir gbk sjis");
    test_write("gbk/\xD5\xC5\xC8\xFD.asm", GOOD);
    test_write("sjis/\x93\x63\x92\x86.asm", "\x92\x6C: BLK 1\n" GOOD);
    test_write("sjis/山田.asm", "値: BLK 1\nLDA　A\nADRN A\nSTA C\n");
    test_shell("LC_ALL=C zip -qr gbk.zip gbk; LC_ALL=C zip -qr sjis.zip sjis");
    assert_string_equal(students(test_illiac("grade lab.json gbk.zip --json")), "- 张三 pass");
    assert_string_equal(
        students(test_illiac("grade lab.json sjis.zip --encoding shift_jis --json")),
        "- 山田 pass, - 田中 pass");
}

static void a_bad_archive_affects_only_its_student(void **state)
{
    (void)state;
    ZIP("dots.zip", {"ann/a.asm", GOOD}, {"bo/../ann/b.inc", GOOD},
        {"bo/x.asm", "INCLUDE \"../ann/a.asm\"\n"}, {"cy/../../escaped.txt", "x"});
    assert_string_equal(students(test_illiac("grade lab.json dots.zip --json")),
                        "- ann pass, - bo error, - cy unreadable");
    const struct test_result *result =
        test_shell("mkdir -p b && cd b && cp ../ref.asm ann.asm && ln -s ../ref.asm l.asm && zip "
                   "-qym link.zip l.asm && "
                   "truncate -s 257M big.asm && tar cSzf sparse.tgz big.asm && truncate -s 2M "
                   "big.asm && zip -qm big.zip big.asm && "
                   "zip -qP secret locked.zip ann.asm && zip -q 1.zip ann.asm && zip -qm 2.zip "
                   "1.zip && zip -qm three.zip 2.zip && "
                   "zip -q four.zip three.zip && : > empty.zip && zip -qm ../bad.zip * && cd .. && "
                   "\"$ILLIAC\" grade lab.json bad.zip --json");
    assert_string_equal(
        students(result),
        "- ann pass, - big unreadable, - empty unreadable, - four unreadable, - link unreadable, "
        "- locked unreadable, - sparse unreadable, - three pass");
    static const char *const reasons[] = {"the limit for a submission is 1 MB", "only 3 deep",
                                          "symbolic link", "protected by a password",
                                          "the limit for one student is 256 MB"};
    for (size_t i = 0; i < I4_COUNT(reasons); i++)
        assert_contains(test_json(result, "students"), reasons[i]);
}

static void a_damaged_download_gives_no_marks_at_all(void **state)
{
    (void)state;
    ZIP("whole.zip", {"ann/a.asm", GOOD}, {"bo/a.asm", GOOD});
    const struct test_result *result =
        test_shell("head -c -30 whole.zip > cut.zip; \"$ILLIAC\" grade lab.json cut.zip");
    assert_int_equal(result->status, 2);
    assert_contains(result->err, "cut.zip: it is damaged or incomplete");
    ZIP("inner.zip", {"ann_51_9001_a.asm", GOOD}, {"bo_52_9002_a.asm", GOOD});
    assert_contains(test_shell("mkdir dl; mv inner.zip dl; \"$ILLIAC\" grade lab.json dl")->err,
                    "looks like a whole class");
}

static void write_class(const char *folder, const char *names)
{
    test_shell("mkdir %s && for name in %s; do mkdir \"%s/$name\" && cp ref.asm \"%s/$name\"; done",
               folder, names, folder, folder);
}

static const char *with_roster(const char *folder, const char *roster)
{
    test_write("roster.csv", roster);
    return students(test_illiac("grade lab.json %s --roster roster.csv --json", folder));
}

static void a_student_is_matched_by_id_or_name_and_never_guessed(void **state)
{
    (void)state;
    write_class("m",
                "'Ann Marie Lee_1" MOODLE "' 'Wang Wei_2" MOODLE "' 'Zoe\xCC\x88_3" MOODLE "'");
    assert_string_equal(
        with_roster("m", "id,name\n3,Z\n002,Wang Wei\n7,Wang Wei\n9,\"LEE, Ann-Marie\"\n"),
        "3 Z pass, 002 Wang Wei pass, 7 Wang Wei missing, 9 LEE, Ann-Marie pass");
    assert_string_equal(
        with_roster("m", "Class of 2026\r\n\r\n姓名\r\nZOË\r\nWang Wei\r\nWang Wei\r\n"),
        "3 ZOË pass, - Wang Wei missing, - Wang Wei missing, 1 Ann Marie Lee pass?, 2 Wang Wei "
        "pass?");
    /* Moodle's numbers have nothing to do with the university's. */
    assert_string_equal(
        with_roster("m", "First name;Last name;ID number\nAnn Marie;Lee;2\nWei;Wang;3\nYan;Xu;1\n"),
        "2 Ann Marie Lee pass, 3 Wei Wang pass, 1 Yan Xu missing, 3 Zoe\xCC\x88 pass?");
    assert_contains(with_roster("m", "id,name\n1,Wang Wei\n2,Ann Marie Lee\n"),
                    "1 Ann Marie Lee pass?, 2 Wang Wei pass?");
    assert_contains(with_roster("m", "```\nid\n1.0\n2\n3\n---\n```\n"),
                    "1.0 Ann Marie Lee pass, 2");
    assert_null(strstr(with_roster("m", "id\n1\n2\n3\n---\n```\n"), "missing"));
    write_class("p", "'20240001-Ann' '20240001-Ann (1)' 17-Bo Cy cy");
    test_write("p/20240001-Ann/ref.asm", WRONG);
    assert_string_equal(with_roster("p", "学号\t姓名\n20240001\tAnn\n17\tBob\n18\tCy\n"),
                        "20240001 Ann pass, 17 Bob pass, 18 Cy missing, - Cy pass?, - cy pass?");
}

static void the_reference_in_a_copy_of_the_labs_folder_does_not_count(void **state)
{
    (void)state;
    write_class("whole", "ann bo cy");
    test_write("whole/ann/starter.asm", WRONG);
    test_write("whole/bo/starter.asm", WRONG);
    test_write("whole/bo/ref.asm", "LDA A\nadrn A\nSTA C\n");
    const struct test_result *result = test_illiac("grade lab.json whole --json");
    assert_string_equal(students(result), "- ann wrong, - bo pass, - cy pass");
    assert_contains(test_json(result, "results.0.message"), "a copy of the lab's reference");
}

static void a_roster_may_have_100000_students_and_32_mb(void **state)
{
    static const char grade[] = "\"$ILLIAC\" grade lab.json ref.asm --roster big.csv | tail -n 1";
    (void)state;
    assert_contains(test_shell("{ echo id; seq 100000; } > big.csv; %s", grade)->out,
                    "100000 missing");
    assert_contains(test_shell("echo x >> big.csv; %s", grade)->err, "the limit is 100000");
    assert_contains(
        test_shell("{ echo id; echo 1; yes ''; } | head -c 33554432 > big.csv; %s", grade)->out,
        "1 missing");
    assert_contains(test_shell("echo >> big.csv; %s", grade)->err, "32 MB");
}

/* Zeros after the end of a tar file are padding. */
static void a_students_archive_may_have_64_mb(void **state)
{
    (void)state;
    ZIP("probe.zip", {"a", "a"});
    const struct test_result *result =
        test_shell("mkdir t && tar cf t/ann.tar ref.asm && cp t/ann.tar t/bo.tar && "
                   "truncate -s 67108864 t/ann.tar && truncate -s 67108865 t/bo.tar && "
                   "\"$ILLIAC\" grade lab.json t --json");
    assert_string_equal(students(result), "- ann pass, - bo unreadable");
    assert_contains(test_json(result, "students.1.message"), "64 MB");
}

static void a_bad_roster_is_refused(void **state)
{
    static const char *const samples[][2] = {
        {"a,b\n1,2\n", "needs a header with a column \"name\", \"id\" or both"},
        {"name\n", "it lists no student"},
        {"name\nAnn\n\"Bo\"x\n", "roster.csv: line 3: a double quote"},
        {"PK\3\4", "a ZIP archive"},
        {"name\nAnn\n", "--upload needs --roster with Moodle's grading worksheet"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++) {
        test_write("roster.csv", samples[i][0]);
        const struct test_result *result =
            test_illiac("grade lab.json ref.asm --roster roster.csv --upload u.csv");
        assert_int_equal(result->status, 2);
        assert_contains(result->err, samples[i][1]);
    }
}

static void the_marks_go_back_in_each_platforms_own_form(void **state)
{
    (void)state;
    write_class("u", "'Zoë_51" MOODLE "'");
    test_write("u/Zoë_51" MOODLE "/ref.asm", SLOW);
    test_write(
        "sheet.csv",
        "\xEF\xBB\xBFIdentifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum "
        "grade\",\"Feedback comments\"\n"
        "\"Participant 51\",Zoë,z@example.org,\"Submitted for grading - 2 hours late\",,100.00,\n"
        "\"Participant 52\",=Bo,,\"No submission\",7.00,100.00,\n");
    assert_int_equal(
        test_illiac("grade lab.json u --roster sheet.csv --upload up.csv --gradebook book.csv")
            ->status,
        0);
    assert_string_equal(strstr(test_read("up.csv"), "late\""),
                        "late\",50,\"100.00\",\"trial 1: clocks = 72, over the budget of 40\"\n");
    test_write("kept.csv",
               "Identifier,Grade,Feedback comments\nParticipant 51,,\"- a, +b\n\"\"c\"\"\"\n");
    assert_contains(test_illiac("grade lab.json u --roster kept.csv --upload -")->out,
                    ",5,\"- a, +b\n\"\"c\"\"\"\n");
    assert_string_equal(test_read("book.csv"),
                        "\xEF\xBB\xBFstudent,id,file,verdict,points,late,email,message,doubt\n"
                        "\"Zoë\",\"51\",\"u/Zoë_51" MOODLE
                        "/ref.asm\",over-budget,5,true,\"z@example.org\","
                        "\"trial 1: clocks = 72, over the budget of 40\",\n"
                        "\"'=Bo\",\"52\",,missing,,false,,\"nothing was handed in\",\n");
    test_shell("mkdir v && cp ref.asm v/leeann_51_9001_a.asm");
    test_write(
        "export.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Current Score\n,,,,,Manual Posting,\n"
        "    Points Possible,,,,,5.00,(read only)\n\"Lee, Ann\",51,2024,al,A,4,80\n\"Xu, "
        "Bo\",52,,bx,A,,\n");
    assert_string_equal(test_illiac("grade lab.json v --roster export.csv --upload -")->out,
                        "\"Student\",\"ID\",\"SIS User ID\",\"SIS Login "
                        "ID\",\"Section\",\"Twice\"\nPoints Possible,,,,,10\n"
                        "\"Lee, Ann\",\"51\",\"2024\",\"al\",\"A\",10\n");
}

static void the_feedback_gives_a_command_that_replays_the_trial(void **state)
{
    (void)state;
    write_class("f", "\"O'Neil_51" MOODLE "\" Bo bo");
    test_write("f/Bo/it's $(x).asm", "LDA A\nADRN A\nMIN =17\nSTA C\n");
    test_write("names.csv", "name\n../../x\n");
    const struct test_result *result =
        test_shell("rm f/Bo/ref.asm; \"$ILLIAC\" grade lab.json f --seed 3 --roster names.csv "
                   "--feedback f/out --json");
    char *message = strdup(test_json(result, "students.1.message"));
    require(message);
    assert_string_equal(test_shell("LC_ALL=C ls f/out")->out,
                        "Bo.txt\nONeil_51" MOODLE "_feedback.txt\nbo (2).txt\nx.txt\n");
    result = test_shell("cp f/Bo/* . && eval \"$(sed -n 's/^    illiac debug/\"$ILLIAC\" run/p' "
                        "f/out/Bo.txt)\" --json");
    assert_string_equal(test_json(result, "trial.verdict"), "\"wrong\"");
    assert_contains(message, test_json(result, "trial.message") + 1);
    free(message);
    assert_string_equal(students(test_illiac("grade lab.json f --feedback f/out --json")),
                        "- Bo wrong, 51 O'Neil pass, - bo pass");
    assert_contains(test_illiac("grade lab.json f --feedback f")->err, "holds the students' work");
    assert_contains(test_illiac("run ref.asm --lab lab.json --trial 3")->err,
                    "outside the range 1 to 2");
    assert_contains(test_illiac("run ref.asm --lab lab.json --pes 16")->err,
                    "trial 1 is for 64 PEs");
    assert_contains(test_illiac("run ref.asm --trial 1")->err, "need --lab");
}

static void the_report_counts_mistakes_and_keeps_text_as_text(void **state)
{
    (void)state;
    write_class("r", "'<img src=x>' b c");
    test_write("r/b/ref.asm", WRONG);
    test_write("r/c/ref.asm", "\n" WRONG);
    test_write("r/d.asm", "ERROR \"<script>\"\n");
    const char *page = test_illiac("grade lab.json r --report -")->out;
    assert_contains(page, "4 students, 4 with a mark. The mean is 2.5 of 10 points.");
    assert_contains(page, "<td>C: every value has the wrong sign</td><td class=n>2<");
    assert_contains(page, "<td>the same</td><td class=n>1<");
    assert_contains(page, "&lt;img src=x&gt;");
    assert_null(strstr(page, "<script"));
}

static void similar_sees_through_renaming_and_ignores_the_starter(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("\"$ILLIAC\" examples lab8 -o fft > /dev/null && cd fft && mkdir c && cp "
                   "reference.asm c/ann.asm && "
                   "sed 's/;.*//; s/SPARE/tmp/; s/STAGE/again/; s/(0)/(2)/; s/I0/I2/; s/^  */\\t/; "
                   "s/ENDM/NOP\\nENDM/' reference.asm > c/bo.asm && "
                   "sed 's/^STAGE: /&CLRA\\n/' reference.asm > c/cy.asm && cp starter.asm c/di.asm "
                   "&& cp starter.asm c/ed.asm && "
                   "\"$ILLIAC\" examples fft -o c/flo.asm > /dev/null && \"$ILLIAC\" grade "
                   "lab.json c --similar");
    assert_contains(result->out,
                    "2 similar pairs, among 4 programs long enough to compare\n100%  ann and bo\n");
    assert_null(strstr(result->err, "too short"));
    result = test_shell(
        "cd fft && cp reference.asm starter.asm && \"$ILLIAC\" grade lab.json c/[abc]* --similar");
    assert_contains(result->out, "0 similar pairs");
    assert_contains(result->err, "too short");
}

static void one_students_programs_share_a_limit_on_work(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("mkdir -p e/ann && cd e/ann && for n in $(seq 10 29); do { cat ../../ref.asm; "
                   "echo 'L: JUMP L'; } > $n.asm; done && "
                   "cd ../.. && \"$ILLIAC\" grade lab.json e --json");
    assert_string_equal(test_json(result, "results.15.verdict"), "\"limit\"");
    assert_contains(test_json(result, "results.16.message"), "used all the work that is allowed");
    result = test_shell("mkdir -p s/ann && for n in $(seq 10 29); do printf 'REPEAT 200000\\nNOP"
                        "\\nENDR\\n' > s/ann/$n.asm; done && \"$ILLIAC\" grade lab.json s --json");
    assert_contains(test_json(result, "results.3.message"), "the program is too long");
    assert_contains(test_json(result, "results.4.message"), "used all the work that is allowed");
    result = test_shell("mkdir -p n/ann && cd n/ann && for n in $(seq 257); do : > $n.inc; echo "
                        "\"INCLUDE \\\"$n.inc\\\"\"; done > b.asm && "
                        "{ sed 1d b.asm; cat ../../ref.asm; } > a.asm && cd ../.. && \"$ILLIAC\" "
                        "grade lab.json n --json");
    assert_string_equal(test_json(result, "results.0.verdict"), "\"pass\"");
    assert_contains(test_json(result, "results.1.message"), "the limit for a submission is 256");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moodle_download_is_read_as_it_is),
        cmocka_unit_test(canvas_renaming_is_undone),
        cmocka_unit_test(each_student_may_have_an_archive_inside_a_wrapping_folder),
        cmocka_unit_test(names_in_other_encodings_are_decoded),
        cmocka_unit_test(a_bad_archive_affects_only_its_student),
        cmocka_unit_test(a_damaged_download_gives_no_marks_at_all),
        cmocka_unit_test(a_student_is_matched_by_id_or_name_and_never_guessed),
        cmocka_unit_test(the_reference_in_a_copy_of_the_labs_folder_does_not_count),
        cmocka_unit_test(a_roster_may_have_100000_students_and_32_mb),
        cmocka_unit_test(a_students_archive_may_have_64_mb),
        cmocka_unit_test(a_bad_roster_is_refused),
        cmocka_unit_test(the_marks_go_back_in_each_platforms_own_form),
        cmocka_unit_test(the_feedback_gives_a_command_that_replays_the_trial),
        cmocka_unit_test(the_report_counts_mistakes_and_keeps_text_as_text),
        cmocka_unit_test(similar_sees_through_renaming_and_ignores_the_starter),
        cmocka_unit_test(one_students_programs_share_a_limit_on_work),
    };
    return cmocka_run_group_tests(tests, write_lab, test_leave_scratch);
}
