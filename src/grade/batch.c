/* Marking each student's work: which files are programs, and which of those counts. */
#include <stdlib.h>

#include "base/pool.h"
#include "base/scope.h"
#include "grade/mark.h"
#include "grade/wrapping.h"

enum { NAMES_LISTED = 5 };

/* One student's turn. */
struct turn {
    const struct i4_marking *marking;
    struct i4_student *student;
    struct i4_confinement confinement;
    size_t *includers; /* for each file, the number of a mark that includes it, from 1; or 0 */
    double effort;
};

static struct i4_mark *add_refusal(struct i4_student *student, const char *path, const char *why)
{
    struct i4_mark *mark = &student->marks[student->mark_count++];
    *mark = (struct i4_mark){.path = path, .verdict = I4_VERDICT_ERROR, .is_unreadable = true};
    i4_text_add(&mark->message, why);
    return mark;
}

/* An image is the by-product of a source beside it. */
static bool has_source(const struct i4_student *student, const struct i4_submission *image)
{
    const size_t stem = i4_file_stem_length(image->alias);
    for (const struct i4_submission *file = student->files;
         file < student->files + student->file_count; file++)
        if (file->is_program && i4_file_role(file->alias) == I4_ROLE_SOURCE &&
            i4_file_stem_length(file->alias) == stem &&
            strncmp(file->alias, image->alias, stem) == 0)
            return true;
    return false;
}

/* A student who hands in the lab's whole folder must not get the points of its reference. */
static bool is_copy_of_reference(const struct turn *turn, const struct i4_submission *file)
{
    const struct i4_lab *lab = turn->marking->lab;
    const struct i4_student *student = turn->student;
    if (file->is_named || file->size == 0 || file->size != lab->reference_bytes.length ||
        strcmp(i4_path_name(file->alias), i4_path_name(lab->reference)) != 0 ||
        memcmp(file->bytes, lab->reference_bytes.bytes, file->size) != 0)
        return false;
    for (const struct i4_submission *other = student->files;
         other < student->files + student->file_count; other++)
        if (other != file && other->is_program)
            return true;
    return false;
}

/* NULL if the file is to be marked. */
static const char *refusal_of(const struct turn *turn, const struct i4_submission *file)
{
    if (file->refusal)
        return file->refusal;
    if (is_copy_of_reference(turn, file))
        return "it was not marked: it is a copy of the lab's reference";
    if (turn->effort >= I4_STUDENT_SHARES)
        return "it was not marked: the student's other programs used all the work that is allowed";
    return NULL;
}

static bool mark_file(struct turn *turn, const struct i4_submission *file, struct i4_error *error)
{
    struct i4_student *student = turn->student;
    const char *refusal = refusal_of(turn, file);
    if (refusal) {
        add_refusal(student, file->path, refusal)->submission = file;
        return true;
    }
    struct i4_mark *mark = &student->marks[student->mark_count++];
    *mark = (struct i4_mark){0};
    if (!i4_mark_submission(turn->marking, &turn->confinement, file, mark, error))
        return false;
    turn->effort += mark->effort;
    for (size_t i = 0; i < turn->confinement.included_count; i++)
        turn->includers[turn->confinement.included[i] - student->files] = student->mark_count;
    return true;
}

static bool looks_like_program(const struct turn *turn, const struct i4_submission *file,
                               bool *is_program, struct i4_error *error)
{
    const char *encoding = turn->marking->lab->setup.assembler.encoding;
    struct i4_text text = {0};
    *error = (struct i4_error){0};
    i4_source_unwrap(&text, file->bytes, file->size, encoding);
    *is_program = !text.failed && i4_source_decode(&text, encoding, false, error) &&
                  i4_source_looks_like_program(i4_text_string(&text));
    const bool good = !text.failed && error->kind != I4_ERROR_MEMORY;
    i4_text_free(&text);
    return good || i4_fail_memory(error);
}

/* A text file under any name is a program if it assembles, or if it only has mistakes. */
static bool mark_texts(struct turn *turn, struct i4_error *error)
{
    struct i4_student *student = turn->student;
    size_t tried = 0;
    for (const struct i4_submission *file = student->files;
         file < student->files + student->file_count; file++) {
        if (!file->bytes || file->is_program || i4_file_role(file->path) == I4_ROLE_MACROS)
            continue;
        if (tried++ == I4_MAX_STUDENT_PROGRAMS || turn->effort >= I4_STUDENT_SHARES)
            break;
        if (!mark_file(turn, file, error))
            return false;
        struct i4_mark *mark = &student->marks[student->mark_count - 1];
        bool is_program = mark->has_code;
        if (!is_program && !looks_like_program(turn, file, &is_program, error))
            return false;
        if (!is_program)
            i4_mark_free(&student->marks[--student->mark_count]);
    }
    return true;
}

/* Only now is it known what an included source is. One that does not run by itself is a helper. One
 * that does may be another student's, if nothing shows that the folder is not a class's. */
static void settle_includes(struct turn *turn)
{
    struct i4_student *student = turn->student;
    for (struct i4_mark *included = student->marks; included < student->marks + student->mark_count;
         included++) {
        const size_t includer = turn->includers[included->submission - student->files];
        if (includer == 0 || includer > student->mark_count)
            continue;
        struct i4_mark *mark = &student->marks[includer - 1];
        if (!included->has_run) {
            included->includer = mark->path;
        } else if (student->folder && !student->platform && !student->id) {
            mark->verdict = I4_VERDICT_ERROR;
            mark->passed = mark->over_budget = mark->trial = 0;
            i4_text_truncate(&mark->message, 0);
            i4_text_printf(
                &mark->message,
                "it includes %s, a whole program that may be another student's; if that is "
                "your own, give it a name that ends in .inc",
                included->path);
        }
    }
}

bool i4_mark_is_better(const struct i4_lab *lab, const struct i4_mark *mark,
                       const struct i4_mark *other)
{
    if (!mark || !other)
        return mark;
    const double gain = i4_mark_score(lab, mark) - i4_mark_score(lab, other);
    return gain != 0                         ? gain > 0
           : mark->verdict != other->verdict ? mark->verdict > other->verdict
                                             : mark->stats.clocks < other->stats.clocks;
}

static void choose_best(const struct i4_lab *lab, struct i4_student *student)
{
    for (const struct i4_mark *mark = student->marks; mark < student->marks + student->mark_count;
         mark++)
        if (!mark->is_unreadable && !mark->includer && i4_mark_is_better(lab, mark, student->best))
            student->best = mark;
}

void i4_student_add_files(const struct i4_student *student, struct i4_text *out)
{
    for (size_t i = 0; i < student->file_count && i < NAMES_LISTED; i++) {
        const struct i4_submission *file = &student->files[i];
        i4_text_printf(out, "%s%s", i ? ", " : "", i4_path_name(file->alias));
        if (file->refusal)
            i4_text_printf(out, " (%s)", file->refusal);
    }
    if (student->file_count > NAMES_LISTED)
        i4_text_printf(out, " and %zu more", student->file_count - NAMES_LISTED);
}

static bool mark_programs(struct turn *turn, struct i4_error *error)
{
    struct i4_student *student = turn->student;
    bool has_program = false;
    for (const struct i4_submission *file = student->files;
         file < student->files + student->file_count; file++) {
        if (!file->is_program || (i4_file_role(file->path) == I4_ROLE_IMAGE && !file->is_named &&
                                  has_source(student, file)))
            continue;
        if (!mark_file(turn, file, error))
            return false;
        has_program |= !student->marks[student->mark_count - 1].is_unreadable;
    }
    if (!has_program && !mark_texts(turn, error))
        return false;
    settle_includes(turn);
    choose_best(turn->marking->lab, student);
    if (student->mark_count == 0 && student->folder) {
        struct i4_text *message =
            &add_refusal(student, student->folder, "no program was found")->message;
        i4_text_add(message, student->file_count ? " in " : "");
        i4_student_add_files(student, message);
    }
    return true;
}

bool i4_mark_student(const struct i4_marking *marking, struct i4_student *student,
                     struct i4_error *error)
{
    struct turn turn = {.marking = marking,
                        .student = student,
                        .confinement = {.lab = marking->lab, .student = student}};
    student->marks = calloc(I4_MIN(student->file_count, (size_t)2 * I4_MAX_STUDENT_PROGRAMS) + 1,
                            sizeof *student->marks);
    turn.includers = calloc(student->file_count + 1, sizeof *turn.includers);
    bool good = (student->marks && turn.includers) || i4_fail_memory(error);
    if (good && student->refusal)
        add_refusal(student, student->folder ? student->folder : student->key, student->refusal);
    else if (good)
        good = mark_programs(&turn, error);
    for (size_t i = 0; good && i < student->mark_count; i++)
        good = !student->marks[i].message.failed || i4_fail_memory(error);
    student->is_marked = good;
    free(turn.includers);
    i4_confine_free(&turn.confinement);
    return good;
}

void i4_student_free_marks(struct i4_student *student)
{
    for (size_t i = 0; i < student->mark_count; i++)
        i4_mark_free(&student->marks[i]);
    free(student->marks);
    student->marks = NULL;
    student->mark_count = 0;
    student->best = NULL;
}

struct batch {
    const struct i4_marking *marking;
    struct i4_class_work *work;
};

static bool run_job(void *context, size_t index, struct i4_error *error)
{
    const struct batch *batch = context;
    return i4_mark_student(batch->marking, &batch->work->students[index], error) ||
           error->kind == I4_ERROR_INTERRUPTED;
}

/* Loose macros, rosters and old marks are nobody's work. */
static void leave_out_strays(struct i4_student *student, struct i4_diagnostics *diagnostics)
{
    student->is_left_out = !student->folder && student->mark_count == 0;
    for (size_t i = 0; i < student->file_count && student->is_left_out; i++) {
        const enum i4_file_role role = i4_file_role(student->files[i].path);
        student->is_left_out = role == I4_ROLE_MACROS || role == I4_ROLE_TEACHERS;
    }
    for (size_t i = 0; i < student->file_count && student->is_left_out; i++)
        if (i4_file_role(student->files[i].path) == I4_ROLE_TEACHERS)
            i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE,
                               (struct i4_location){.file = student->files[i].path},
                               "skipped: it does not look like a student's work");
}

bool i4_mark_class(const struct i4_marking *marking, struct i4_class_work *work,
                   struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    const struct i4_jobs jobs = {.count = work->count,
                                 .threads = marking->jobs,
                                 .context = &(struct batch){marking, work},
                                 .run = run_job,
                                 .label = "Marking"};
    if (!i4_pool_run(&jobs, error))
        return false;
    bool has_student = false;
    for (struct i4_student *student = work->students; student < work->students + work->count;
         student++) {
        student->is_left_out = !student->is_marked;
        if (student->is_marked)
            leave_out_strays(student, diagnostics);
        has_student |= !student->is_left_out;
        for (size_t i = 0; i < student->mark_count; i++)
            if (student->marks[i].includer)
                i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE,
                                   (struct i4_location){.file = student->marks[i].path},
                                   "not marked by itself, as %s includes it",
                                   student->marks[i].includer);
    }
    return has_student || i4_cancelled() ||
           i4_fail(error, "there is nothing to mark: no student's work was found");
}
