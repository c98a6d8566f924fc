/* INCLUDE is answered from the student's files in memory, and from the lab's handouts. The path is
 * tried as written, then in any letter case, as it was on the student's Windows or Mac. Platforms
 * rename files and drop their folders, so for those the bare name is tried last:
 *
 *     INCLUDE "Lib/Sum.inc"   finds   leeann_512_9001_sum-1.inc */
#include "grade/confine.h"

#include "base/unicode.h"
#include "grade/wrapping.h"

/* The strictest comes first. */
enum spelling { EXACT, ANY_CASE, BARE_NAME, FIRST_UPLOAD, SPELLINGS };

/* Canvas adds -1, -2, … to the name of a file that the student has uploaded before. */
static void drop_upload_number(struct i4_text *name)
{
    const size_t stem = i4_file_stem_length(i4_text_string(name));
    size_t start = stem;
    while (start > 0 && i4_is_digit(name->bytes[start - 1]))
        start--;
    if (start == stem || start == 0 || name->bytes[start - 1] != '-')
        return;
    memmove(name->bytes + start - 1, name->bytes + stem, name->length - stem);
    i4_text_truncate(name, name->length - (stem - start + 1));
}

static const char *spell(struct i4_confinement *confinement, const char *path,
                         enum spelling spelling, bool is_upload)
{
    struct i4_text *key = &confinement->name;
    struct i4_text slashed = {0};
    struct i4_text normal = {0};
    i4_text_add(&slashed, path);
    for (size_t i = 0; i < slashed.length; i++)
        if (slashed.bytes[i] == '\\')
            slashed.bytes[i] = '/';
    i4_path_add_normal(&normal, i4_text_string(&slashed));
    const char *text =
        spelling >= BARE_NAME ? i4_path_name(i4_text_string(&normal)) : i4_text_string(&normal);
    i4_text_truncate(key, 0);
    i4_text_printf(key, "%d %s", spelling, spelling == EXACT ? text : "");
    if (spelling != EXACT)
        i4_utf8_add_key(key, text, strlen(text));
    if (spelling == FIRST_UPLOAD && is_upload)
        drop_upload_number(key);
    if (slashed.failed || normal.failed || key->failed)
        (void)i4_fail_memory(&confinement->failure);
    i4_text_free(&slashed);
    i4_text_free(&normal);
    return i4_text_string(key);
}

static void make_index(struct i4_confinement *confinement)
{
    const struct i4_student *student = confinement->student;
    confinement->index = json_object();
    for (size_t i = 0; i < student->file_count; i++) {
        const struct i4_submission *file = &student->files[i];
        const enum spelling last = file->alias != file->path ? FIRST_UPLOAD : ANY_CASE;
        for (enum spelling spelling = EXACT; spelling <= last && !file->is_reference; spelling++)
            if (json_object_set_new_nocheck(confinement->index,
                                            spell(confinement, file->alias, spelling, true),
                                            json_integer((json_int_t)i)) != 0)
                (void)i4_fail_memory(&confinement->failure);
    }
}

static const struct i4_submission *find_own(struct i4_confinement *confinement, const char *path)
{
    if (!confinement->index)
        make_index(confinement);
    for (enum spelling spelling = EXACT; spelling < SPELLINGS; spelling++) {
        const json_t *number =
            json_object_get(confinement->index, spell(confinement, path, spelling, false));
        const struct i4_submission *file =
            number ? &confinement->student->files[json_integer_value(number)] : NULL;
        if (file)
            return file == confinement->submission ? NULL : file;
    }
    return NULL;
}

/* A copy may lie under another name beside a lone file, whose neighbours were not read. */
static bool is_copy_beside(struct i4_confinement *confinement, const char *path,
                           const struct i4_text *original)
{
    const char *own = confinement->submission->path;
    const size_t folder = (size_t)(i4_path_name(own) - own);
    struct i4_file_info info;
    struct i4_text copy = {0};
    struct i4_error error = {0};
    const bool is_same = !confinement->student->folder && strncmp(path, own, folder) == 0 &&
                         !i4_host_is_absolute(path + folder) && !strstr(path + folder, "..") &&
                         i4_file_info(path, false, &info) && info.kind == I4_FILE_REGULAR &&
                         info.size == original->length &&
                         i4_file_read(path, I4_MAX_LAB_BYTES, "a handout", &copy, &error) &&
                         copy.length == original->length &&
                         memcmp(i4_text_string(&copy), i4_text_string(original), copy.length) == 0;
    if (error.kind == I4_ERROR_MEMORY)
        confinement->failure = error;
    i4_text_free(&copy);
    return is_same;
}

static const struct i4_handout *find_handout(struct i4_confinement *confinement, const char *path)
{
    const struct i4_lab *lab = confinement->lab;
    for (size_t i = 0; i < lab->handout_count; i++)
        if (i4_strcasecmp(i4_path_name(lab->handouts[i].name), i4_path_name(path)) == 0)
            return &lab->handouts[i];
    for (size_t i = 0; i < lab->handout_count; i++)
        if (is_copy_beside(confinement, path, &lab->handouts[i].contents))
            return &lab->handouts[i];
    return NULL;
}

static bool note_included(struct i4_confinement *confinement, const struct i4_submission *file)
{
    struct i4_error *failure = &confinement->failure;
    if (!file->bytes)
        return i4_fail(failure, "cannot include %s: %s", file->path,
                       file->refusal ? file->refusal : "it is not text");
    if (confinement->included_count == I4_MAX_SUBMISSION_INCLUDES)
        return i4_fail(failure, "too many files are included: the limit for a submission is %d",
                       I4_MAX_SUBMISSION_INCLUDES);
    confinement->included[confinement->included_count++] = file;
    return true;
}

static const char *find_include(void *context, const char *path)
{
    struct i4_confinement *confinement = context;
    if (confinement->failure.kind != I4_ERROR_NONE)
        return NULL;
    const struct i4_submission *file = find_own(confinement, path);
    const struct i4_handout *handout = file ? NULL : find_handout(confinement, path);
    return file ? file->path : handout ? handout->name : NULL;
}

static bool read_include(void *context, const char *name, struct i4_text *contents)
{
    struct i4_confinement *confinement = context;
    const struct i4_lab *lab = confinement->lab;
    const char *encoding = lab->setup.assembler.encoding;
    for (size_t i = 0; i < lab->handout_count; i++)
        if (name == lab->handouts[i].name)
            i4_source_unwrap(contents, i4_text_string(&lab->handouts[i].contents),
                             lab->handouts[i].contents.length, encoding);
    for (size_t i = 0; i < confinement->student->file_count; i++) {
        const struct i4_submission *file = &confinement->student->files[i];
        if (name == file->path && note_included(confinement, file))
            i4_source_unwrap(contents, file->bytes, file->size, encoding);
    }
    confinement->bytes += contents->length;
    if (confinement->bytes > lab->max_file_bytes)
        return i4_fail(&confinement->failure,
                       "too much is included: the limit for a submission is %zu MB",
                       lab->max_file_bytes >> 20);
    return confinement->failure.kind == I4_ERROR_NONE;
}

struct i4_program *i4_confine_assemble(struct i4_confinement *confinement,
                                       const struct i4_lab *part,
                                       const struct i4_submission *submission,
                                       struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    const struct i4_include_provider provider = {find_include, read_include, confinement};
    struct i4_setup setup = part->setup;
    struct i4_text contents = {0};
    struct i4_program *program = NULL;
    confinement->submission = submission;
    confinement->included_count = 0;
    confinement->bytes = submission->size;
    confinement->share_used = 0;
    confinement->failure = (struct i4_error){0};
    setup.assembler.share_used = &confinement->share_used;
    setup.assembler.provider = submission->is_reference ? NULL : &provider;
    i4_source_unwrap(&contents, submission->bytes, submission->size, setup.assembler.encoding);
    if (!contents.failed || i4_fail_memory(error))
        program = i4_setup_program_from(&setup, submission->path, &contents, diagnostics, error);
    i4_text_free(&contents);
    if (confinement->failure.kind == I4_ERROR_NONE)
        return program;
    i4_program_free(program);
    i4_diagnostics_free(diagnostics);
    *error = confinement->failure;
    return NULL;
}

void i4_confine_free(struct i4_confinement *confinement)
{
    json_decref(confinement->index);
    i4_text_free(&confinement->name);
}
