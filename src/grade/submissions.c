#include "grade/submissions.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/decode.h"
#include "base/file.h"
#include "base/number.h"
#include "base/unicode.h"
#include "setup/setup.h"

struct walk {
    struct i4_submissions *found;
    const struct i4_search *search;
    struct i4_text path;
    const char *student; /* the folder that is being walked, or NULL for a class's */
    size_t visited;      /* within it */
    bool is_too_deep;
    size_t skipped; /* within students' folders */
    const char *first_skipped;
    struct i4_strings strays; /* what was skipped in a class's folder */
    bool out_of_memory;
};

static const char *keep(struct walk *walk, const char *text)
{
    const char *copy = i4_arena_copy(&walk->found->arena, text, strlen(text));
    walk->out_of_memory |= !copy || walk->path.failed;
    return copy ? copy : "";
}

static const char *here(const struct walk *walk)
{
    return i4_text_string(&walk->path);
}

static void add_decoded(struct i4_text *out, const char *bytes, size_t length)
{
    struct i4_text text = {0};
    struct i4_error error = {0};
    i4_text_append(&text, bytes, length);
    if (!i4_utf8_is_valid(bytes, length) && i4_text_decode(&text, NULL, &error))
        i4_text_append(out, text.bytes, text.length - strlen("\n"));
    else
        i4_text_append(out, bytes, length);
    out->failed |= error.kind == I4_ERROR_MEMORY;
    i4_text_free(&text);
}

/* An archive made on Windows unpacks to names in GBK or Windows-1252, within folders that may be
 * named in UTF-8. Undecoded, all the Chinese names of a class would look alike. */
static const char *keep_name(struct walk *walk)
{
    struct i4_text name = {0};
    for (const char *at = here(walk); *at;) {
        const size_t length = *at == '/' ? 1 : strcspn(at, "/");
        add_decoded(&name, at, length);
        at += length;
    }
    walk->out_of_memory |= name.failed;
    const char *kept = keep(walk, i4_text_string(&name));
    i4_text_free(&name);
    return kept;
}

static void add(struct walk *walk, const char *refusal)
{
    struct i4_submissions *found = walk->found;
    if (I4_RESERVE(found->items, found->capacity, found->count + 1))
        found->items[found->count++] =
            (struct i4_submission){keep(walk, here(walk)), keep_name(walk), walk->student,
                                   refusal ? keep(walk, refusal) : NULL};
    else
        walk->out_of_memory = true;
}

static void add_unreadable(struct walk *walk)
{
    struct i4_error error;
    walk->out_of_memory |= errno == ENOMEM;
    i4_fail(&error, "it cannot be read: %s", strerror(errno));
    add(walk, error.message);
}

static void skip(struct walk *walk)
{
    struct i4_strings *strays = &walk->strays;
    if (i4_file_ids_have(walk->search->ignored, here(walk)))
        return;
    const char *name = keep_name(walk);
    if (walk->student) {
        if (walk->skipped++ == 0 || strcmp(name, walk->first_skipped) < 0)
            walk->first_skipped = name;
    } else if (I4_RESERVE(strays->items, strays->capacity, strays->count + 1)) {
        strays->items[strays->count++] = name;
    } else {
        walk->out_of_memory = true;
    }
}

static void add_file(struct walk *walk, const struct stat *status)
{
    add(walk, S_ISREG(status->st_mode)   ? NULL
              : S_ISLNK(status->st_mode) ? "it is a symbolic link; hand in the file itself"
                                         : "it is not a regular file");
}

static void visit_folder(struct walk *walk, size_t depth);

static void visit_student(struct walk *walk)
{
    struct i4_submissions *found = walk->found;
    const size_t before = found->count;
    walk->student = keep(walk, here(walk));
    walk->visited = 0;
    walk->is_too_deep = false;
    visit_folder(walk, 1);
    if (walk->is_too_deep || walk->visited > I4_MAX_STUDENT_FILES ||
        found->count - before > I4_MAX_STUDENT_PROGRAMS) {
        found->count = before;
        add(walk, "one student's folder may hold 100 programs and 10000 files, 16 folders deep; if "
                  "this is a class's folder, name it on the command line");
    } else if (found->count == before) {
        add(walk, "this folder holds no program; a source's name ends in .asm");
    }
    walk->student = NULL;
}

static void visit_entry(struct walk *walk, size_t depth)
{
    struct stat status;
    if (lstat(here(walk), &status) != 0)
        add_unreadable(walk);
    else if (S_ISDIR(status.st_mode) && !walk->student)
        visit_student(walk);
    else if (S_ISDIR(status.st_mode))
        visit_folder(walk, depth + 1);
    else if (S_ISLNK(status.st_mode) ? !walk->student || i4_file_is_program(here(walk))
                                     : i4_file_is_program(here(walk)) &&
                                           !i4_file_ids_have(walk->search->ignored, here(walk)))
        add_file(walk, &status);
    else if (!i4_file_is_helper(here(walk)))
        skip(walk);
}

static void visit_folder(struct walk *walk, size_t depth)
{
    walk->is_too_deep |= depth > I4_MAX_FOLDER_DEPTH;
    if (depth > I4_MAX_FOLDER_DEPTH || walk->path.failed)
        return;
    DIR *folder = opendir(here(walk));
    if (!folder) {
        add_unreadable(walk);
        return;
    }
    const size_t length = walk->path.length;
    const char *slash = i4_path_has_suffix(here(walk), "/") ? "" : "/";
    for (const struct dirent *entry; !walk->out_of_memory && (entry = readdir(folder));) {
        if (walk->student && walk->visited > I4_MAX_STUDENT_FILES)
            break;
        /* Archives made on a Mac have a shadow of each file. */
        if (entry->d_name[0] == '.' || strcmp(entry->d_name, "__MACOSX") == 0)
            continue;
        walk->visited++;
        i4_text_printf(&walk->path, "%s%s", slash, entry->d_name);
        walk->out_of_memory |= walk->path.failed;
        if (!walk->out_of_memory)
            visit_entry(walk, depth);
        i4_text_truncate(&walk->path, length);
    }
    closedir(folder);
}

/* A shell pattern may have matched a student's link, so one is followed only if it stands alone. */
static bool visit_argument(struct walk *walk, const char *path)
{
    struct stat status = {.st_mode = S_IFREG};
    struct stat target;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    i4_text_truncate(&walk->path, 0);
    i4_text_append(&walk->path, path, length);
    if (strcmp(path, "-") != 0 && lstat(here(walk), &status) != 0) {
        add_unreadable(walk);
        return false;
    }
    const bool is_folder =
        S_ISDIR(status.st_mode) || (S_ISLNK(status.st_mode) && walk->search->path_count == 1 &&
                                    stat(path, &target) == 0 && S_ISDIR(target.st_mode));
    if (!is_folder)
        add_file(walk, &status);
    else if (walk->search->student_folders)
        visit_student(walk);
    else
        visit_folder(walk, 0);
    return true;
}

/* Of two for one file, that which may include less comes first, and is kept. */
static int compare_paths(const void *left, const void *right)
{
    const struct i4_submission *a = left;
    const struct i4_submission *b = right;
    const int order = strcmp(a->path, b->path);
    return order ? order : (a->own_folder != NULL) - (b->own_folder != NULL);
}

static void sort(struct i4_submissions *found)
{
    size_t kept = 0;
    qsort(found->items, found->count, sizeof *found->items, compare_paths);
    for (size_t i = 0; i < found->count; i++)
        if (kept == 0 || strcmp(found->items[kept - 1].path, found->items[i].path) != 0)
            found->items[kept++] = found->items[i];
    found->count = kept;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A stray in a class's folder may be all that a student handed in, so each one is named. */
static void note_skipped(const struct walk *walk, struct i4_diagnostics *diagnostics)
{
    const struct i4_strings *strays = &walk->strays;
    if (strays->count > 0)
        qsort(strays->items, strays->count, sizeof *strays->items, compare_names);
    for (size_t i = 0; i < strays->count; i++)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE,
                           (struct i4_location){.file = strays->items[i]},
                           "passed over as no student's program; name it on the command line to "
                           "mark it");
    if (walk->skipped > 0)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE,
                           (struct i4_location){.file = walk->first_skipped},
                           "passed over as no program (%zu file%s in all, in students' folders); "
                           "name a file on the command line to mark it",
                           walk->skipped, i4_plural(walk->skipped));
}

bool i4_submissions_find(struct i4_submissions *found, const struct i4_search *search,
                         struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct walk walk = {.found = found, .search = search};
    bool any_exists = false;
    for (size_t i = 0; i < search->path_count; i++)
        any_exists |= visit_argument(&walk, search->paths[i]);
    walk.out_of_memory |= walk.path.failed;
    i4_text_free(&walk.path);
    note_skipped(&walk, diagnostics);
    free(walk.strays.items);
    if (walk.out_of_memory)
        return i4_fail_memory(error);
    if (found->count == 0)
        return i4_fail(error, "there is nothing to mark: no file's name ends in .asm");
    sort(found);
    return any_exists || i4_fail(error, "%s: %s", found->items->path, found->items->refusal);
}

void i4_submissions_free(struct i4_submissions *found)
{
    free(found->items);
    i4_arena_free(&found->arena);
    *found = (struct i4_submissions){0};
}
