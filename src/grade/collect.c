#include "grade/collect.h"

#include <errno.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/decode.h"
#include "base/scope.h"
#include "base/unicode.h"

static const char too_much[] =
    "one student's folder may hold 100 programs and 10000 files, 16 folders deep; if this is a "
    "class's folder, name it on the command line";

bool i4_collector_is_stopped(struct i4_collector *collector)
{
    if (collector->error.kind == I4_ERROR_NONE && i4_cancelled())
        i4_error_set(&collector->error, I4_ERROR_INTERRUPTED, "interrupted");
    return collector->error.kind != I4_ERROR_NONE;
}

static bool check_memory(struct i4_collector *collector, bool has_memory)
{
    return has_memory || i4_fail_memory(&collector->error);
}

const char *i4_collector_keep(struct i4_collector *collector, const char *text, size_t length)
{
    const char *copy = i4_arena_copy(&collector->work->arena, text, length);
    return check_memory(collector, copy) ? copy : "";
}

static const char *keep(struct i4_collector *collector, const char *text)
{
    return text ? i4_collector_keep(collector, text, strlen(text)) : NULL;
}

/* An archive made on Windows has names in GBK or Windows-1252, within folders that may be named in
 * UTF-8. Undecoded, all the Chinese names of a class would look alike. */
static void add_decoded(struct i4_text *out, const char *bytes, size_t length, const char *encoding)
{
    struct i4_text text = {0};
    struct i4_error error = {0};
    if (!i4_utf8_is_valid(bytes, length))
        i4_text_append(&text, bytes, length);
    if (text.length > 0 && i4_text_decode(&text, encoding, &error) && text.length > 0)
        i4_text_append(out, text.bytes, text.length - strlen("\n"));
    else
        i4_text_append(out, bytes, length);
    out->failed |= text.failed || error.kind == I4_ERROR_MEMORY;
    i4_text_free(&text);
}

void i4_collector_add_decoded(const struct i4_collector *collector, struct i4_text *out,
                              const char *path)
{
    for (const char *at = path; *at;) {
        const size_t length = *at == '/' ? 1 : strcspn(at, "/");
        add_decoded(out, at, length, collector->search->encoding);
        at += length;
    }
}

bool i4_collector_add_path(const struct i4_collector *collector, struct i4_text *out,
                           const char *relative)
{
    for (const char *at = relative; *(at += strspn(at, "/"));) {
        const size_t length = strcspn(at, "/");
        const bool is_here = length == 1 && *at == '.';
        if (!is_here && i4_file_is_hidden(at, length))
            return false;
        if (!is_here) {
            i4_text_add(out, i4_path_has_suffix(i4_text_string(out), "/") ? "" : "/");
            add_decoded(out, at, length, collector->search->encoding);
        }
        at += length;
    }
    return true;
}

struct listing {
    struct i4_collector *collector;
    struct i4_arena *arena;
    struct i4_strings *names;
};

static bool add_name(void *context, const char *name)
{
    const struct listing *listing = context;
    struct i4_strings *names = listing->names;
    if (i4_file_is_hidden(name, strlen(name)))
        return true;
    const char *copy = i4_arena_copy(listing->arena, name, strlen(name));
    if (!check_memory(listing->collector,
                      copy && I4_RESERVE(names->items, names->capacity, names->count + 1)))
        return false;
    names->items[names->count++] = copy;
    return true;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool i4_collector_list(struct i4_collector *collector, const char *folder, struct i4_arena *arena,
                       struct i4_strings *names)
{
    if (!i4_folder_list(folder, add_name, &(struct listing){collector, arena, names})) {
        check_memory(collector, errno != ENOMEM);
        return false;
    }
    if (names->count > 0)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    return true;
}

static void add_file(struct i4_collector *collector, struct i4_student *student,
                     struct i4_submission file)
{
    file.path = keep(collector, file.path);
    file.alias = file.alias ? keep(collector, file.alias) : file.path;
    file.refusal = keep(collector, file.refusal);
    if (file.bytes)
        file.bytes = i4_collector_keep(collector, file.bytes, file.size);
    if (check_memory(collector,
                     I4_RESERVE(student->files, student->file_capacity, student->file_count + 1)))
        student->files[student->file_count++] = file;
}

void i4_collect_refused(struct i4_collector *collector, struct i4_student *student,
                        const char *path, const char *refusal)
{
    add_file(collector, student,
             (struct i4_submission){.path = path, .refusal = refusal, .is_program = true});
}

static void refuse_unreadable(struct i4_collector *collector, struct i4_student *student,
                              const char *path)
{
    struct i4_error error;
    check_memory(collector, errno != ENOMEM);
    i4_error_set(&error, I4_ERROR_INPUT, "it cannot be read: %s", strerror(errno));
    i4_collect_refused(collector, student, path, error.message);
}

static void collect_folder(struct i4_collector *collector, struct i4_student *student,
                           const struct i4_found_entry *folder)
{
    struct i4_arena arena = {0};
    struct i4_strings names = {0};
    struct i4_text disk_path = {0};
    struct i4_text path = {0};
    if (folder->folder_depth >= I4_MAX_FOLDER_DEPTH)
        student->refusal = too_much;
    else if (!i4_collector_list(collector, folder->disk_path, &arena, &names))
        refuse_unreadable(collector, student, folder->path);
    for (size_t i = 0; i < names.count && !student->refusal; i++) {
        i4_text_truncate(&disk_path, 0);
        i4_text_printf(&disk_path, "%s/%s", folder->disk_path, names.items[i]);
        i4_text_truncate(&path, 0);
        i4_text_add(&path, folder->path);
        i4_collector_add_path(collector, &path, names.items[i]);
        if (!check_memory(collector, !path.failed && !disk_path.failed))
            break;
        struct i4_found_entry entry = {.path = path.bytes,
                                       .disk_path = disk_path.bytes,
                                       .folder_depth = folder->folder_depth + 1};
        if (i4_file_info(entry.disk_path, false, &entry.info))
            i4_collect(collector, student, &entry);
        else
            refuse_unreadable(collector, student, entry.path);
    }
    i4_text_free(&path);
    i4_text_free(&disk_path);
    free(names.items);
    i4_arena_free(&arena);
}

static bool spend(struct i4_student *student, uint64_t bytes, struct i4_error *error)
{
    student->unpacked_bytes += I4_MIN(bytes, (uint64_t)I4_MAX_UNPACKED_BYTES + 1);
    return student->unpacked_bytes <= I4_MAX_UNPACKED_BYTES ||
           i4_fail(error, "it unpacks to too much: the limit for one student is %d MB",
                   I4_MAX_UNPACKED_BYTES >> 20);
}

static bool read_entry(struct i4_student *student, const struct i4_found_entry *entry, size_t limit,
                       const char *kind, struct i4_text *contents, struct i4_error *error)
{
    bool good = entry->info.size > limit ||
                (spend(student, 0, error) &&
                 (entry->archive ? i4_archive_read(entry->archive, limit, contents, error)
                                 : i4_file_read(entry->disk_path, limit, kind, contents, error)));
    if (good && (entry->info.size > limit || contents->length > limit))
        good = i4_fail(error, "it is too large: the limit for %s is %zu MB", kind, limit >> 20);
    student->unpacked_bytes += entry->archive ? contents->length : 0;
    return good;
}

static bool unpack(struct i4_collector *collector, struct i4_student *student,
                   const struct i4_found_entry *outer, struct i4_input *input,
                   struct i4_error *error)
{
    struct i4_archive *archive = i4_archive_open(input, error);
    struct i4_archive_entry inner;
    struct i4_text path = {0};
    while (archive && !student->refusal && !i4_collector_is_stopped(collector) &&
           i4_archive_next(archive, &inner, error) && spend(student, inner.skip_cost, error)) {
        i4_text_truncate(&path, 0);
        i4_text_add(&path, outer->path);
        const bool is_shown = i4_collector_add_path(collector, &path, inner.name);
        /* An editor's or git's hidden files are many, so they count for their names alone. */
        if (!check_memory(collector, !path.failed) ||
            !spend(student, 1024 + strlen(inner.name), error))
            break;
        if (is_shown && inner.kind != I4_FILE_FOLDER)
            i4_collect(collector, student,
                       &(struct i4_found_entry){.path = path.bytes,
                                                .info = {.kind = inner.kind, .size = inner.size},
                                                .archive = archive,
                                                .archive_depth = outer->archive_depth + 1});
    }
    i4_text_free(&path);
    i4_archive_close(archive);
    return error->kind == I4_ERROR_NONE;
}

static bool collect_archive(struct i4_collector *collector, struct i4_student *student,
                            const struct i4_found_entry *entry, struct i4_error *error)
{
    struct i4_text contents = {0};
    if (entry->archive_depth >= I4_MAX_ARCHIVE_DEPTH)
        return i4_fail(error, "archives may lie only %d deep", I4_MAX_ARCHIVE_DEPTH);
    const bool good =
        read_entry(student, entry, I4_MAX_ARCHIVE_BYTES, "a student's archive", &contents, error) &&
        unpack(collector, student, entry,
               &(struct i4_input){.name = entry->path,
                                  .size = contents.length,
                                  .file = -1,
                                  .bytes = i4_text_string(&contents)},
               error);
    i4_text_free(&contents);
    return good;
}

static bool may_be_text(const struct i4_text *contents)
{
    const char *bytes = i4_text_string(contents);
    return strlen(bytes) == contents->length || strncmp(bytes, "\xFF\xFE", 2) == 0 ||
           strncmp(bytes, "\xFE\xFF", 2) == 0;
}

/* Data files have an allowance of their own, so that they cannot crowd out the program. */
static bool collect_file(struct i4_collector *collector, struct i4_student *student,
                         const struct i4_found_entry *entry, struct i4_submission file,
                         struct i4_error *error)
{
    const size_t limit = collector->search->max_file_bytes;
    const bool is_code = file.is_program || i4_file_role(entry->path) == I4_ROLE_MACROS;
    size_t *kept = &student->kept_bytes[is_code];
    struct i4_text contents = {0};
    const bool good = (*kept / limit < I4_STUDENT_SHARES ||
                       i4_fail(error, "the student's other files have reached the limit of %zu MB",
                               (limit >> 20) * I4_STUDENT_SHARES)) &&
                      read_entry(student, entry, limit, "a submission", &contents, error);
    if (good && (is_code || may_be_text(&contents))) {
        file.bytes = i4_text_string(&contents);
        file.size = contents.length;
        *kept += contents.length;
    }
    if (good)
        add_file(collector, student, file);
    i4_text_free(&contents);
    return good;
}

/* False for a file of the lab's, and for one that another argument has led to. */
static bool is_wanted(struct i4_collector *collector, const struct i4_found_entry *entry,
                      bool is_work)
{
    const struct i4_search *search = collector->search;
    if (entry->archive)
        return true;
    if (is_work && i4_file_ids_have(search->outputs, entry->info.identity))
        return i4_fail(&collector->error, "%s is a submission, so no output may replace it",
                       entry->path);
    if (!entry->is_named && i4_file_ids_have(search->ignored, entry->info.identity))
        return false;
    return search->path_count == 1 ||
           (!json_object_get(collector->seen, entry->disk_path) &&
            check_memory(collector, json_object_set_new_nocheck(collector->seen, entry->disk_path,
                                                                json_null()) == 0));
}

void i4_collect(struct i4_collector *collector, struct i4_student *student,
                const struct i4_found_entry *entry)
{
    const enum i4_file_role role = i4_file_role(entry->path);
    const struct i4_file_ids reference = {.items = collector->search->ignored->items,
                                          .count = collector->search->ignored->count > 0};
    struct i4_submission file = {
        .path = entry->path,
        .alias = entry->alias,
        .is_named = entry->is_named,
        .is_program = entry->is_named || role <= I4_ROLE_IMAGE,
        .is_reference = !entry->archive && i4_file_ids_have(&reference, entry->info.identity)};
    struct i4_error error = {0};
    if ((entry->folder_depth > 0 || entry->archive) && ++student->entries > I4_MAX_STUDENT_FILES)
        student->refusal = too_much;
    if (student->refusal || i4_collector_is_stopped(collector) ||
        !is_wanted(collector, entry, file.is_program || role == I4_ROLE_ARCHIVE))
        return;
    if (entry->info.kind == I4_FILE_FOLDER)
        collect_folder(collector, student, entry);
    else if (entry->info.kind != I4_FILE_REGULAR)
        i4_error_set(&error, I4_ERROR_INPUT, "%s",
                     entry->info.kind == I4_FILE_LINK
                         ? "it is a symbolic link; hand in the file itself"
                         : "it is not a regular file");
    else if (role == I4_ROLE_ARCHIVE)
        collect_archive(collector, student, entry, &error);
    else
        collect_file(collector, student, entry, file, &error);
    file.refusal = error.message;
    if (error.kind == I4_ERROR_INPUT)
        add_file(collector, student, file);
    else if (error.kind != I4_ERROR_NONE)
        collector->error = error;
}

void i4_student_check_programs(struct i4_student *student)
{
    size_t programs = 0;
    for (size_t i = 0; i < student->file_count; i++)
        programs += student->files[i].is_program;
    if (programs > I4_MAX_STUDENT_PROGRAMS)
        student->refusal = too_much;
}
