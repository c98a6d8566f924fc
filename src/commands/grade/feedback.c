/* A text file for each student. */
#include <inttypes.h>

#include "base/file.h"
#include "base/pool.h"
#include "base/unicode.h"
#include "commands/grade/grade.h"

enum { MAX_NAME_BYTES = 120 };

static void add_text(struct i4_text *out, const char *before, const char *text, const char *after)
{
    if (!*text)
        return;
    i4_text_add(out, before);
    i4_text_add_printable(out, text, strlen(text));
    i4_text_add(out, after);
}

void i4_add_result(const json_t *result, struct i4_text *out)
{
    i4_text_printf(out, "%s: %" PRIu64 " of %" PRIu64 " trials passed\n",
                   i4_json_string_of(result, "verdict"), i4_json_count_of(result, "passed"),
                   i4_json_count_of(result, "trials"));
    add_text(out, "", i4_json_string_of(result, "message"), "\n");
    add_text(out, "", i4_json_string_of(result, "details"), "");
    add_text(out, "\nTo step through that trial, put your file in the lab's folder and type:\n    ",
             i4_json_string_of(result, "replay"), "\n");
}

/* Keeps what every file system accepts, and no shell takes for an option. It adds no underscore,
 * since Moodle splits a name at those. */
static void add_file_name(struct i4_text *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length && out->length < MAX_NAME_BYTES;) {
        const int32_t character = i4_utf8_next(text, length, &at);
        const bool is_joiner =
            character > 0 && character < 0x80 && strchr(" -_.", character) && out->length > 0;
        if (is_joiner || (character > 0 && i4_char_is_wordlike(character)))
            i4_utf8_add(out, character);
    }
}

void i4_add_feedback_name(struct i4_text *out, const struct i4_student *student, const char *name,
                          const char *id, json_t *taken)
{
    /* Moodle hands out the files of a zip by these names. */
    const bool is_moodle = student && student->platform == I4_PLATFORM_MOODLE && student->id;
    if (is_moodle) {
        add_file_name(out, student->name, strcspn(student->name, "_"));
        i4_text_printf(out, "_%.20s_assignsubmission_file_feedback", student->id);
    } else {
        if (id && strcmp(id, name) != 0) {
            add_file_name(out, id, strlen(id));
            i4_text_add(out, "-");
        }
        add_file_name(out, name, strlen(name));
    }
    /* A student's name never has brackets here, so the numbered names are new. */
    struct i4_text key = {0};
    i4_utf8_add_key(&key, i4_text_string(out), out->length);
    const json_int_t count = json_integer_value(json_object_get(taken, i4_text_string(&key))) + 1;
    json_object_set_new(taken, i4_text_string(&key), json_integer(count));
    if (count > 1)
        i4_text_printf(out, " (%d)", (int)count);
    i4_text_add(out, out->length ? ".txt" : "_.txt");
    out->failed |= key.failed;
    i4_text_free(&key);
}

static void add_feedback(struct i4_text *out, const json_t *answer, const json_t *student)
{
    const json_t *lab = json_object_get(answer, "lab");
    const json_t *result = i4_result_of(answer, student);
    add_text(out, "", i4_json_string_of(lab, "title"), "\n");
    add_text(out, "", i4_json_string_of(student, "student"), "\n");
    if (!result) {
        add_text(out, "\nThere is no mark yet: ", i4_json_string_of(student, "message"), ".\n");
        i4_text_add(out, "Hand in your program as a plain text file whose name ends in .asm.\n");
        return;
    }
    i4_text_printf(out, "\nPoints: %.6g of %.6g%s\n", i4_json_float_of(student, "points"),
                   i4_json_float_of(lab, "points"),
                   json_is_true(json_object_get(student, "late")) ? " (handed in late)" : "");
    add_text(out, "File: ", i4_path_name(i4_json_string_of(student, "file")), "\n");
    if (!json_object_get(result, "mismatch") && json_object_get(result, "stats"))
        i4_text_printf(
            out, "Clocks: %" PRIu64 " in trial %" PRIu64 "; the reference takes %" PRIu64 "\n",
            i4_json_count_of(json_object_get(result, "stats"), "clocks"),
            i4_json_count_of(result, "trial"), i4_json_count_of(result, "reference_clocks"));
    i4_text_add(out, "\n");
    i4_add_result(result, out);
}

struct feedback_job {
    const json_t *answer;
    const char *folder;
};

static bool write_one(void *context, size_t index, struct i4_error *error)
{
    const struct feedback_job *job = context;
    const json_t *student = json_array_get(json_object_get(job->answer, "students"), index);
    struct i4_text path = {0};
    struct i4_text text = {0};
    i4_text_printf(&path, "%s/%s", job->folder, i4_json_string_of(student, "feedback"));
    add_feedback(&text, job->answer, student);
    text.failed |= path.failed;
    const bool good = i4_file_write(i4_text_string(&path), &text, error);
    i4_text_free(&text);
    i4_text_free(&path);
    return good;
}

/* Each file waits for the disk, so several are written at once. In-memory files take no lock. */
bool i4_write_feedback(const json_t *answer, const char *folder, struct i4_error *error)
{
    const struct i4_jobs jobs = {.count = json_array_size(json_object_get(answer, "students")),
                                 .threads = i4_scope()->no_disk ? 1 : 8,
                                 .context = &(struct feedback_job){answer, folder},
                                 .run = write_one,
                                 .label = "Writing feedback"};
    return i4_folder_make(folder, error) && i4_pool_run(&jobs, error);
}
