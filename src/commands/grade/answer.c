/* The marks as JSON: "results" has an entry for each file, and "students" one for each student. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "commands/grade/grade.h"
#include "commands/program.h"

static json_t *text_or_null(const char *text)
{
    return text && *text ? i4_json_text(text) : json_null();
}

/* Frees the text. */
static json_t *json_of_text(struct i4_request *request, struct i4_text *text)
{
    json_t *value = i4_json_text(i4_text_string(text));
    request->diagnostics.failed |= text->failed;
    i4_text_free(text);
    return value;
}

static json_t *json_of_stats(const struct i4_lab *lab, const struct i4_stats *stats)
{
    json_t *object = json_object();
    for (size_t i = 0; i < I4_STATISTICS; i++) {
        const double value = i4_statistic(stats, i);
        const bool is_counted =
            lab->config.costs[I4_CLASS_HOP] || strcmp(i4_statistic_names[i], "route_steps") != 0;
        json_object_set_new(object, i4_statistic_names[i],
                            !is_counted                 ? json_null()
                            : i < I4_COUNTED_STATISTICS ? i4_json_count((uint64_t)value)
                                                        : json_real(value));
    }
    return object;
}

static json_t *json_of_mismatch(const struct i4_lab *part, const struct i4_mismatch *mismatch)
{
    const struct i4_lab_place *output = &part->places[mismatch->place];
    const struct i4_place *place = &output->place;
    const size_t pes = part->config.pes;
    return json_pack(
        "{so so so so so so}", "place", i4_json_text(output->text), "index",
        i4_json_count(mismatch->index), "row",
        place->kind == I4_PLACE_ROWS ? i4_json_count(mismatch->index / pes) : json_null(), "pe",
        i4_place_is_spread(place) ? i4_json_count(mismatch->index % pes) : json_null(), "expected",
        i4_json_word(mismatch->expected, place->type), "got",
        i4_json_word(mismatch->got, place->type));
}

static json_t *json_of_outcomes(const struct i4_mark *mark)
{
    json_t *outcomes = json_array();
    for (size_t i = 0; i < mark->outcome_count; i++) {
        const struct i4_outcome *outcome = &mark->outcomes[i];
        json_array_append_new(outcomes,
                              json_pack("{so ss so so}", "trial", i4_json_count(i + 1), "verdict",
                                        i4_verdict_name(outcome->verdict), "message",
                                        i4_json_text(i4_text_string(&outcome->message)), "clocks",
                                        outcome->verdict == I4_VERDICT_ERROR
                                            ? json_null()
                                            : i4_json_count(outcome->stats.clocks)));
    }
    return outcomes;
}

/* A file from a download is replayed by its student, who has the lab's files in the same folder. */
static json_t *json_of_replay(struct i4_request *request, const struct i4_lab *lab,
                              const struct i4_mark *mark)
{
    const bool is_here = mark->submission->is_named;
    struct i4_text command = {0};
    i4_text_add(&command, "illiac debug ");
    i4_add_shell_word(&command, is_here ? mark->path : i4_path_name(mark->submission->alias));
    i4_text_add(&command, " --lab ");
    i4_add_shell_word(&command, is_here ? lab->path : i4_path_name(lab->path));
    i4_text_printf(&command, " --trial %zu", mark->trial + 1);
    if (!is_here || i4_option_value(request, "seed"))
        i4_text_printf(&command, " --seed %" PRIu64, lab->seed);
    return json_of_text(request, &command);
}

static json_t *json_of_mark(struct i4_request *request, const struct i4_lab *lab,
                            const struct i4_mark *mark)
{
    size_t trial = mark->trial;
    const struct i4_lab *part = i4_lab_part(lab, &trial);
    json_t *result = json_pack(
        "{so ss sf sf so so so so so}", "file", i4_json_text(mark->path), "verdict",
        i4_verdict_name(mark->verdict), "score", i4_mark_score(lab, mark), "points",
        i4_mark_points(lab, mark), "passed", i4_json_count(mark->passed), "trials",
        i4_json_count(i4_lab_trial_count(lab)), "message",
        i4_json_text(i4_text_string(&mark->message)), "details",
        i4_json_text(i4_text_string(&mark->details)), "mistake", text_or_null(mark->mistake.bytes));
    if (mark->verdict != I4_VERDICT_ERROR) {
        json_object_set_new(result, "trial", i4_json_count(mark->trial + 1));
        json_object_set_new(result, "stats", json_of_stats(lab, &mark->stats));
        json_object_set_new(result, "reference_clocks", i4_json_count(part->stats[trial].clocks));
    }
    if (mark->verdict == I4_VERDICT_WRONG)
        json_object_set_new(result, "mismatch", json_of_mismatch(part, &mark->mismatch));
    if (mark->verdict != I4_VERDICT_PASS && (mark->verdict != I4_VERDICT_ERROR || mark->trial > 0))
        json_object_set_new(result, "replay", json_of_replay(request, lab, mark));
    if (mark->outcomes)
        json_object_set_new(result, "outcomes", json_of_outcomes(mark));
    return result;
}

struct ranked_mark {
    const struct i4_mark *mark;
    size_t student;
};

static int compare_paths(const void *left, const void *right)
{
    const struct ranked_mark *a = left;
    const struct ranked_mark *b = right;
    const int order = strcmp(a->mark->path, b->mark->path);
    return order ? order : (a->mark > b->mark) - (a->mark < b->mark);
}

/* Sets each student's entry of `numbers` to that of the result which counts. */
static void answer_results(struct i4_request *request, const struct i4_grading *grading,
                           size_t *numbers)
{
    const struct i4_class_work *work = &grading->work;
    struct ranked_mark *marks = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (size_t i = 0; i < work->count; i++) {
        const struct i4_student *student = &work->students[i];
        request->diagnostics.failed |= !I4_RESERVE(marks, capacity, count + student->mark_count);
        for (size_t j = 0;
             j < student->mark_count && student->is_marked && !request->diagnostics.failed; j++)
            if (!student->marks[j].includer)
                marks[count++] = (struct ranked_mark){&student->marks[j], i};
    }
    if (count > 0)
        qsort(marks, count, sizeof *marks, compare_paths);
    json_t *results = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(results, json_of_mark(request, &grading->lab, marks[i].mark));
        if (marks[i].mark == work->students[marks[i].student].best)
            numbers[marks[i].student] = i;
    }
    i4_answer_set(request, "results", results);
    free(marks);
}

const json_t *i4_result_of(const json_t *answer, const json_t *student)
{
    const json_t *number = json_object_get(student, "result");
    return json_is_integer(number) ? json_array_get(json_object_get(answer, "results"),
                                                    (size_t)json_integer_value(number))
                                   : NULL;
}

static const char *name_of(const struct i4_student *student, const struct i4_roster_row *row)
{
    return row && *row->name ? row->name : student ? student->name : row->id;
}

static const char *id_of(const struct i4_student *student, const struct i4_roster_row *row)
{
    return row && *row->id ? row->id : student ? student->id : NULL;
}

/* The file has the name that its student gave it, without the download's folders. */
static void add_cause(struct i4_text *out, const struct i4_mark *mark)
{
    const struct i4_submission *file = mark->submission;
    const char *message = i4_text_string(&mark->message);
    const size_t length = strlen(mark->path);
    if (file && strncmp(message, mark->path, length) == 0 && message[length] == ':')
        message += length + strspn(message + length, ": ");
    if (file && !strstr(message, mark->path))
        i4_text_printf(out, "%s: ", i4_path_name(file->alias));
    i4_text_add(out, file && !file->refusal && file->size == 0 ? "it is empty" : message);
}

static void describe_unreadable(struct i4_request *request, const struct i4_student *student,
                                json_t *entry)
{
    const struct i4_mark *first = student->marks;
    const char *path = student->mark_count ? first->path : student->files->path;
    struct i4_text why = {0};
    if (student->mark_count > 0) {
        add_cause(&why, first);
    } else {
        i4_text_add(&why, "no program was found in ");
        i4_student_add_files(student, &why);
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_WARNING,
                           (struct i4_location){.file = path},
                           "no program could be taken from this file");
    }
    json_object_set_new(entry, "file",
                        i4_json_text(student->file_count == 1 ? student->files->path : path));
    json_object_set_new(entry, "verdict", json_string("unreadable"));
    json_object_set_new(entry, "message", json_of_text(request, &why));
}

struct listing {
    struct i4_request *request;
    const struct i4_grading *grading;
    const size_t *numbers;
    json_t *students;
    json_t *feedback_names;
};

/* Either the student or the row may be NULL. */
static void list_student(const struct listing *listing, const struct i4_student *student,
                         const struct i4_roster_row *row)
{
    const struct i4_grading *grading = listing->grading;
    const char *email = row ? i4_roster_cell(&grading->roster, row, I4_COLUMN_EMAIL) : NULL;
    const bool is_late =
        student &&
        (student->is_late ||
         (row && strstr(i4_roster_cell(&grading->roster, row, I4_COLUMN_STATUS), " late")));
    json_t *entry =
        json_pack("{so so sn ss sn sb sn ss so so}", "student", i4_json_text(name_of(student, row)),
                  "id", text_or_null(id_of(student, row)), "file", "verdict", "missing", "points",
                  "late", is_late, "score", "message", "nothing was handed in", "email",
                  text_or_null(email), "doubt", text_or_null(student ? student->doubt : NULL));
    if (student && student->best) {
        static const char *const keys[] = {"file", "verdict", "points", "score", "message"};
        json_object_set_new(entry, "result",
                            i4_json_count(listing->numbers[student - grading->work.students]));
        for (size_t i = 0; i < I4_COUNT(keys); i++)
            json_object_set(
                entry, keys[i],
                json_object_get(i4_result_of(listing->request->answer, entry), keys[i]));
    } else if (student) {
        describe_unreadable(listing->request, student, entry);
    }
    if (student && student->doubt)
        i4_diagnostics_add(
            &listing->request->diagnostics, I4_SEVERITY_WARNING,
            (struct i4_location){.file = student->folder ? student->folder : student->files->path},
            "%s: %s; the mark is kept on a line of its own", student->name, student->doubt);
    if (i4_option_value(listing->request, "feedback")) {
        struct i4_text name = {0};
        i4_add_feedback_name(&name, student, name_of(student, row), id_of(student, row),
                             listing->feedback_names);
        json_object_set_new(entry, "feedback", json_of_text(listing->request, &name));
    }
    json_array_append_new(listing->students, entry);
}

static json_t *json_of_lab(const struct i4_lab *lab)
{
    return json_pack("{so sf so so}", "title", i4_json_text(lab->title ? lab->title : lab->path),
                     "points", lab->points, "trials", i4_json_count(i4_lab_trial_count(lab)),
                     "seed", i4_json_count(lab->seed));
}

/* The roster's rows come first, in its order. */
void i4_answer_marks(struct i4_request *request, const struct i4_grading *grading)
{
    const struct i4_class_work *work = &grading->work;
    size_t *numbers = calloc(work->count + 1, sizeof *numbers);
    request->diagnostics.failed |= !numbers;
    if (!numbers)
        return;
    const struct listing listing = {request, grading, numbers, json_array(), json_object()};
    i4_answer_set(request, "machine", i4_json_config(&grading->lab.config));
    i4_answer_set(request, "lab", json_of_lab(&grading->lab));
    i4_answer_set(request, "by_student",
                  json_boolean(work->is_download || grading->roster.count > 0));
    answer_results(request, grading, numbers);
    /* After an interruption, a student who was not reached must not be called missing. */
    for (size_t i = 0; i < grading->roster.count; i++)
        if (grading->roster.rows[i].student || !i4_cancelled())
            list_student(&listing, grading->roster.rows[i].student, &grading->roster.rows[i]);
    for (size_t i = 0; i < work->count; i++)
        if (!work->students[i].is_left_out && !work->students[i].row)
            list_student(&listing, &work->students[i], NULL);
    i4_answer_set(request, "students", listing.students);
    json_decref(listing.feedback_names);
    free(numbers);
}

/* ---- --similar ---- */

/* A starter need not assemble; then nothing is subtracted for it. */
static bool fingerprint_file(const struct i4_lab *lab, const char *name,
                             struct i4_fingerprint *fingerprint)
{
    struct i4_text path = {0};
    struct i4_diagnostics ignored = {0};
    struct i4_error error = {0};
    i4_path_add_beside(&path, lab->path, name);
    struct i4_program *program =
        i4_setup_program(&lab->setup, i4_text_string(&path), &ignored, &error);
    const bool good = program ? i4_fingerprint_make(lab, program, fingerprint)
                              : !path.failed && error.kind != I4_ERROR_MEMORY;
    i4_program_free(program);
    i4_diagnostics_free(&ignored);
    i4_text_free(&path);
    return good;
}

static json_t *json_of_pairs(const struct i4_class_work *work, const struct i4_similar *similar)
{
    json_t *pairs = json_array();
    for (size_t i = 0; i < similar->count; i++) {
        const struct i4_student *a = &work->students[similar->pairs[i].first];
        const struct i4_student *b = &work->students[similar->pairs[i].second];
        json_array_append_new(
            pairs,
            json_pack("{s[oo] s[oo] sf}", "students", i4_json_text(name_of(a, a->row)),
                      i4_json_text(name_of(b, b->row)), "files", i4_json_text(a->best->path),
                      i4_json_text(b->best->path), "similarity", similar->pairs[i].similarity));
    }
    return pairs;
}

enum i4_exit i4_answer_similar(struct i4_request *request, struct i4_grading *grading)
{
    const struct i4_lab *lab = &grading->lab;
    const struct i4_class_work *work = &grading->work;
    struct i4_fingerprint starter = {0};
    struct i4_fingerprint reference = {0};
    struct i4_similar similar = {0};
    struct i4_fingerprint *fingerprints = calloc(work->count + 1, sizeof *fingerprints);
    bool good = fingerprints &&
                fingerprint_file(lab, lab->starter ? lab->starter : "starter.asm", &starter) &&
                fingerprint_file(lab, lab->reference, &reference);
    i4_fingerprint_subtract(&reference, &starter);
    for (size_t i = 0; good && i < work->count; i++) {
        if (work->students[i].best && !work->students[i].is_superseded)
            fingerprints[i] = work->students[i].best->fingerprint;
        i4_fingerprint_subtract(&fingerprints[i], &starter);
    }
    good = good && i4_similar_find(fingerprints, work->count, &similar);
    const bool is_too_short = reference.count < I4_MIN_FINGERPRINT;
    if (good && is_too_short)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE,
                           (struct i4_location){.file = lab->path},
                           "this task is too short for --similar to mean much, since honest "
                           "answers will be alike; "
                           "only longer programs were compared");
    if (good)
        i4_answer_set(request, "similar",
                      json_pack("{sb so so}", "too_short", is_too_short, "compared",
                                i4_json_count(similar.compared), "pairs",
                                json_of_pairs(work, &similar)));
    free(similar.pairs);
    free(fingerprints);
    free(reference.hashes);
    free(starter.hashes);
    return good ? I4_EXIT_OK : i4_refuse(request, "out of memory");
}
