#include "grade/confine.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "asm/library.h"
#include "base/file.h"

struct confinement {
    const struct i4_lab *lab;
    const struct i4_submission *submission;
    struct i4_file_ids *included;
    size_t bytes; /* read so far */
    bool is_too_large;
    bool out_of_memory;
};

/* The part of the path below the submission's folder, or NULL if it lies elsewhere. */
static const char *path_within(struct confinement *confinement, const char *real_path)
{
    const struct i4_submission *submission = confinement->submission;
    char folder[PATH_MAX];
    if (!realpath(submission->own_folder ? submission->own_folder : submission->path, folder)) {
        confinement->out_of_memory |= errno == ENOMEM;
        return NULL;
    }
    const size_t length =
        submission->own_folder ? strlen(folder) : (size_t)(strrchr(folder, '/') - folder);
    const bool is_within = strncmp(real_path, folder, length) == 0 && real_path[length] == '/';
    return is_within ? real_path + length + 1 : NULL;
}

static const struct i4_library_file *find_standard(const char *name)
{
    const struct i4_library_file *file = i4_library;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->name ? file : NULL;
}

/* The contents decide, since a student's file may have been saved over a copy of a handout. */
static bool is_handout(struct confinement *confinement, const char *real_path)
{
    const struct i4_lab *lab = confinement->lab;
    struct stat status;
    if (lab->handout_count == 0 || stat(real_path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct i4_text copy = {0};
    struct i4_error error = {0};
    const bool is_read = i4_file_read(real_path, I4_MAX_LAB_BYTES, "a handout", &copy, &error);
    bool is_same = false;
    for (size_t i = 0; is_read && !is_same && i < lab->handout_count; i++) {
        const struct i4_text *original = &lab->handouts[i].contents;
        is_same = copy.length == original->length &&
                  memcmp(i4_text_string(&copy), i4_text_string(original), copy.length) == 0;
    }
    confinement->out_of_memory |= error.kind == I4_ERROR_MEMORY;
    i4_text_free(&copy);
    return is_same;
}

/* Where students share a folder, only its name can show whose a file of macros is. None may stand
 * in for a standard file there, as anybody might have put it in. */
static bool is_own(const struct i4_submission *submission, const char *real_path, const char *name)
{
    return submission->own_folder || (!strchr(name, '/') && !find_standard(name) &&
                                      i4_file_is_helper_of(real_path, submission->path));
}

static bool is_allowed(struct confinement *confinement, const char *real_path)
{
    const char *name = path_within(confinement, real_path);
    return name && ((is_own(confinement->submission, real_path, name) &&
                     !i4_file_ids_have(&confinement->lab->files, real_path)) ||
                    is_handout(confinement, real_path));
}

static bool may_include(void *context, const char *real_path)
{
    struct confinement *confinement = context;
    struct stat status;
    if (i4_file_ids_have(confinement->included, real_path))
        return true;
    if (!is_allowed(confinement, real_path) || stat(real_path, &status) != 0)
        return false;
    confinement->bytes += (size_t)status.st_size;
    confinement->is_too_large |= confinement->bytes > confinement->lab->max_file_bytes;
    confinement->out_of_memory |= !i4_file_ids_add(confinement->included, real_path);
    return !confinement->is_too_large;
}

static bool check_macros(const struct i4_lab *lab, const struct i4_program *program,
                         struct i4_error *error)
{
    for (uint32_t i = 0; i < program->source_count && lab->forbids_standard_macros; i++) {
        const struct i4_source *source = &program->sources[i];
        const struct i4_library_file *file =
            strncmp(source->name, "lib/", 4) == 0 ? find_standard(source->name + 4) : NULL;
        if (file && strcmp(file->text, source->text) == 0)
            return i4_fail(error,
                           "it includes %s, but this lab is to be done without the standard macros",
                           file->name);
    }
    return true;
}

struct i4_program *i4_confine_assemble(const struct i4_lab *lab,
                                       const struct i4_submission *submission,
                                       struct i4_file_ids *included,
                                       struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    const char *path = submission->path;
    const struct i4_file_ids reference = {.items = lab->files.items, .count = lab->files.count > 0};
    struct confinement confinement = {.lab = lab, .submission = submission, .included = included};
    struct i4_setup setup = lab->setup;
    struct i4_text contents = {0};
    struct i4_program *program = NULL;
    /* A teacher may mark the reference itself, with all that it includes. */
    if (!i4_file_ids_have(&reference, path))
        setup.assembler.may_include = may_include;
    setup.assembler.include_context = &confinement;
    if (i4_file_read(path, lab->max_file_bytes, "a submission", &contents, error)) {
        confinement.bytes = contents.length;
        program = i4_setup_program_from(&setup, path, &contents, diagnostics, error);
    }
    i4_text_free(&contents);
    const bool is_cut_short = confinement.out_of_memory || confinement.is_too_large;
    if (!is_cut_short && (!program || check_macros(lab, program, error)))
        return program;
    i4_program_free(program);
    i4_diagnostics_free(diagnostics);
    if (confinement.out_of_memory)
        i4_fail_memory(error);
    else if (confinement.is_too_large)
        i4_fail(error, "too much is included: the limit for a submission is %zu MB",
                lab->max_file_bytes >> 20);
    return NULL;
}
