/* illiac grade */
#include "commands/grade/grade.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/pool.h"

static const struct i4_option options[] = {
    {"roster", "FILE", "the class list, as CSV; a platform's own export will do", 0},
    {"gradebook", "OUT.csv", "write a CSV line for each student", 0},
    {"upload", "OUT.csv", "write Moodle's or Canvas's roster back, with the marks in it", 0},
    {"feedback", "DIR", "write a text file for each student", 0},
    {"report", "OUT.html", "write a page about the whole class", 0},
    {"similar", NULL, "list the pairs of programs whose code is alike", 0},
    {"csv", "OUT.csv", "write a CSV line for each file, with its statistics", 0},
    {"gradescope", "OUT.json", "write Gradescope's results.json", 0},
    {"seed", "S", "draw the inputs from this seed, in place of the lab's", 0},
    {"encoding", "NAME", "of the text files and file names that are not UTF-8", 0},
    {"student-folders", NULL, "each folder or archive named is one student's, not a class's", 0},
    {"jobs", "J", "students to mark at once (default: the cores available)", 'j'},
    {0},
};

static const struct {
    const char *option;
    void (*format)(const json_t *answer, struct i4_text *out);
} exports[] = {{"gradebook", i4_format_gradebook},
               {"csv", i4_format_marks},
               {"gradescope", i4_format_gradescope},
               {"report", i4_format_report},
               {"upload", NULL}};

static enum i4_exit read_roster(struct i4_request *request, struct i4_grading *grading)
{
    const char *path = i4_option_value(request, "roster");
    struct i4_error error;
    if (path &&
        !i4_roster_read(&grading->roster, path, grading->lab.setup.assembler.encoding, &error))
        return i4_request_fail(request, &error);
    if (i4_option_value(request, "upload") && !i4_roster_is_uploadable(&grading->roster))
        return i4_refuse(
            request,
            "--upload needs --roster with Moodle's grading worksheet or Canvas's gradebook export");
    return I4_EXIT_OK;
}

/* The folder itself is made only when there is feedback to put in it. */
static bool check_folder(const char *folder, struct i4_error *error)
{
    struct i4_file_info info;
    struct i4_text path = {0};
    const bool exists = i4_file_info(folder, true, &info);
    i4_text_add(&path, folder);
    while (path.length > 1 && i4_host_is_separator(path.bytes[path.length - 1]))
        i4_text_truncate(&path, path.length - 1);
    i4_text_add(&path, exists ? "/feedback.txt" : "");
    const bool good =
        (!exists || info.kind == I4_FILE_FOLDER || i4_fail(error, "%s is not a folder", folder)) &&
        (!path.failed || i4_fail_memory(error)) &&
        i4_file_check_writable(i4_text_string(&path), error);
    i4_text_free(&path);
    return good;
}

/* Collects the outputs that exist already, so that none is replaced if it is somebody's work. */
static enum i4_exit check_outputs(struct i4_request *request, struct i4_lab *lab,
                                  struct i4_file_ids *outputs)
{
    const char *feedback = i4_option_value(request, "feedback");
    const char *roster = i4_option_value(request, "roster");
    struct i4_error error;
    for (size_t i = 0; i < I4_COUNT(exports); i++) {
        const char *path = i4_option_value(request, exports[i].option);
        struct i4_file_info info;
        if (!path || !i4_file_info(path, true, &info) || info.kind != I4_FILE_REGULAR)
            continue;
        if (i4_file_ids_have(&lab->files, info.identity))
            return i4_refuse(request, "--%s: %s is a file of the lab", exports[i].option, path);
        if (!i4_file_ids_add(outputs, path))
            return i4_refuse(request, "out of memory");
    }
    if (feedback && !check_folder(feedback, &error))
        return i4_refuse(request, "--feedback: %s", error.message);
    if ((feedback && !i4_file_ids_add(&lab->files, feedback)) ||
        (roster && !i4_file_ids_add(&lab->files, roster)))
        return i4_refuse(request, "out of memory");
    for (size_t i = 1; feedback && i < request->argument_count; i++) {
        struct i4_file_info info;
        if (i4_file_info(request->arguments[i], true, &info) && info.kind == I4_FILE_FOLDER &&
            i4_file_ids_have(&lab->files, info.identity))
            return i4_refuse(request, "--feedback: %s holds the students' work; name a new folder",
                             feedback);
    }
    return I4_EXIT_OK;
}

static enum i4_exit find_students(struct i4_request *request, struct i4_grading *grading)
{
    struct i4_lab *lab = &grading->lab;
    struct i4_file_ids outputs = {0};
    struct i4_error error;
    const struct i4_search search = {.paths = request->arguments + 1,
                                     .path_count = request->argument_count - 1,
                                     .student_folders = i4_option_value(request, "student-folders"),
                                     .ignored = &lab->files,
                                     .outputs = &outputs,
                                     .max_file_bytes = lab->max_file_bytes,
                                     .encoding = lab->setup.assembler.encoding};
    enum i4_exit status = check_outputs(request, lab, &outputs);
    if (status == I4_EXIT_OK &&
        !i4_class_find(&grading->work, &search, &request->diagnostics, &error))
        status = i4_request_fail(request, &error);
    free(outputs.items);
    return status;
}

static enum i4_exit mark_students(struct i4_request *request, struct i4_grading *grading,
                                  unsigned jobs)
{
    const struct i4_marking marking = {.lab = &grading->lab,
                                       .jobs = jobs,
                                       .keeps_outcomes = grading->work.count == 1,
                                       .keeps_fingerprints = i4_option_value(request, "similar")};
    struct i4_error error;
    i4_request_flush(request);
    if (!i4_mark_class(&marking, &grading->work, &request->diagnostics, &error))
        return i4_request_fail(request, &error);
    if (grading->roster.count > 0 &&
        !i4_roster_match(&grading->roster, &grading->lab, &grading->work))
        return i4_refuse(request, "out of memory");
    i4_answer_marks(request, grading);
    if (request->diagnostics.failed || i4_json_lost_memory())
        return i4_refuse(request, "out of memory");
    /* A part of the marks must not replace a whole set. */
    if (i4_cancelled())
        return I4_EXIT_INTERRUPTED;
    return marking.keeps_fingerprints ? i4_answer_similar(request, grading) : I4_EXIT_OK;
}

static bool write_upload(struct i4_request *request, const struct i4_roster *roster,
                         const char *path, struct i4_error *error)
{
    struct i4_text text = {0};
    i4_format_upload(request->answer, roster, &text);
    request->is_text_replaced |= strcmp(path, "-") == 0;
    const bool good = i4_file_write(path, &text, error);
    i4_text_free(&text);
    return good;
}

/* One failure does not keep the other files from being written. */
static enum i4_exit write_outputs(struct i4_request *request, const struct i4_grading *grading)
{
    const char *upload = i4_option_value(request, "upload");
    const char *feedback = i4_option_value(request, "feedback");
    enum i4_exit status = I4_EXIT_OK;
    struct i4_error error;
    request->has_results = true;
    for (size_t i = 0; i < I4_COUNT(exports); i++)
        if (exports[i].format && !i4_request_save(request, exports[i].option, exports[i].format))
            status = I4_EXIT_REFUSED;
    if (upload && !write_upload(request, &grading->roster, upload, &error))
        status = i4_refuse(request, "--upload: %s", error.message);
    if (feedback && !i4_write_feedback(request->answer, feedback, &error))
        status = i4_refuse(request, "--feedback: %s", error.message);
    return feedback && i4_cancelled() ? I4_EXIT_INTERRUPTED : status;
}

static enum i4_exit grade(struct i4_request *request)
{
    uint64_t jobs = 0;
    struct i4_grading grading = {0};
    if (!i4_option_count(request, "jobs", 1, I4_MAX_POOL_THREADS, &jobs))
        return I4_EXIT_REFUSED;
    enum i4_exit status = i4_request_open_lab(request, request->arguments[0], &grading.lab);
    if (status == I4_EXIT_OK)
        status = read_roster(request, &grading);
    if (status == I4_EXIT_OK)
        status = find_students(request, &grading);
    if (status == I4_EXIT_OK)
        status = mark_students(request, &grading, (unsigned)jobs);
    if (status == I4_EXIT_OK)
        status = write_outputs(request, &grading);
    i4_class_free(&grading.work);
    i4_roster_free(&grading.roster);
    i4_lab_free(&grading.lab);
    return status;
}

const struct i4_command i4_grade_command = {
    .name = "grade",
    .arguments = "LAB.json FILE-FOLDER-OR-ZIP...",
    .summary = "mark submissions against a lab's reference solution",
    .details = "Give it Moodle's or Canvas's download as it is, or any folder or archive with a\n"
               "file, a folder or an archive for each student. The verdicts are pass,\n"
               "over-budget, wrong, limit, fault and error; a student may also be unreadable\n"
               "or missing. The exit status is 0 once marking has finished, whatever the marks.",
    .example = "illiac grade lab.json download.zip --roster class.csv --gradebook marks.csv",
    .min_arguments = 2,
    .max_arguments = I4_MANY_ARGUMENTS,
    .options = {options},
    .run = grade,
    .render = i4_render_marks,
};
