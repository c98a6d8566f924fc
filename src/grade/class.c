/* Finding the students. An archive is read as the folder that it would unpack to, and each name at
 * the top of a class belongs to the student that owner.h reads from it:
 *
 *     lab3.zip/Lab 3/20240117-Ann.zip/work/sum.asm
 *     └─ the class ─┘└─ a student ───┘└─ collect.c
 *
 * A folder that merely wraps the whole class, such as "Lab 3" here, is stepped into. */
#include "grade/class.h"

#include <errno.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/scope.h"
#include "grade/collect.h"
#include "grade/mark.h"

static bool check_text(struct i4_collector *collector, const struct i4_text *text)
{
    return !text->failed || i4_fail_memory(&collector->error);
}

static struct i4_student *new_student(struct i4_collector *collector, const char *key,
                                      const struct i4_owner *owner)
{
    struct i4_class_work *work = collector->work;
    if (work->count == I4_MAX_STUDENTS) {
        i4_error_set(&collector->error, I4_ERROR_INPUT,
                     "there are too many students: the limit is %d", I4_MAX_STUDENTS);
        return NULL;
    }
    if (!I4_RESERVE(work->students, work->capacity, work->count + 1) ||
        json_object_set_new_nocheck(collector->students, key,
                                    json_integer((json_int_t)work->count)) != 0) {
        (void)i4_fail_memory(&collector->error);
        return NULL;
    }
    work->students[work->count] = (struct i4_student){
        .key = i4_collector_keep(collector, key, strlen(key)),
        .name = i4_collector_keep(collector, owner->name.start, owner->name.length),
        .id = owner->id.length ? i4_collector_keep(collector, owner->id.start, owner->id.length)
                               : NULL,
        .platform = owner->platform,
        .is_late = owner->is_late};
    struct i4_student *student = &work->students[work->count++];
    work->is_download |= owner->platform != I4_PLATFORM_NONE;
    if (I4_RESERVE(student->files, student->file_capacity, 1))
        return student;
    (void)i4_fail_memory(&collector->error);
    return NULL;
}

/* The owner of the name that begins at `start` in the path and runs to a slash or the end. It lasts
 * until the next call; NULL on failure. *alias gets the path before any renaming. */
static struct i4_student *find_owner(struct i4_collector *collector, const char *path, size_t start,
                                     bool is_folder, struct i4_text *alias)
{
    struct i4_text key = {0};
    struct i4_student *student = NULL;
    const size_t end = start + strcspn(path + start, "/");
    i4_text_append(&key, path, end);
    if (!check_text(collector, &key))
        return NULL;
    is_folder |= path[end] == '/';
    const struct i4_owner owner = i4_owner_of(key.bytes + start, is_folder);
    if (owner.original && !is_folder)
        i4_text_printf(alias, "%.*s%s", (int)start, path, owner.original);
    i4_text_truncate(&key, start + owner.key_length);
    const json_t *number = json_object_get(collector->students, key.bytes);
    student = number ? &collector->work->students[json_integer_value(number)]
                     : new_student(collector, key.bytes, &owner);
    if (student && !student->folder &&
        (is_folder || owner.platform || i4_file_role(path) == I4_ROLE_ARCHIVE))
        student->folder = i4_collector_keep(collector, path, end);
    i4_text_free(&key);
    return check_text(collector, alias) ? student : NULL;
}

static void give_to_owner(struct i4_collector *collector, struct i4_found_entry entry, size_t start)
{
    struct i4_text alias = {0};
    struct i4_student *student =
        find_owner(collector, entry.path, start, entry.info.kind == I4_FILE_FOLDER, &alias);
    entry.alias = alias.bytes;
    if (student && !(entry.archive && entry.info.kind == I4_FILE_FOLDER))
        i4_collect(collector, student, &entry);
    i4_text_free(&alias);
}

static size_t name_start(const char *path)
{
    return (size_t)(i4_path_name(path) - path);
}

static void refuse_unreadable(struct i4_collector *collector, const char *path, int cause)
{
    struct i4_text alias = {0};
    struct i4_error error;
    i4_error_set(&error, I4_ERROR_INPUT, "it cannot be read: %s", strerror(cause));
    struct i4_student *student = find_owner(collector, path, name_start(path), false, &alias);
    if (cause == ENOMEM)
        (void)i4_fail_memory(&collector->error);
    else if (student)
        i4_collect_refused(collector, student, path, error.message);
    i4_text_free(&alias);
}

/* Whether the first `length` bytes are a name that only a student's work would have. */
static bool names_student(struct i4_collector *collector, const char *name, size_t length)
{
    struct i4_text copy = {0};
    i4_text_append(&copy, name, length);
    const struct i4_owner owner = i4_owner_of(i4_text_string(&copy), name[length] == '/');
    const bool is_students =
        owner.platform || (owner.id.length > 0 && owner.id.start == copy.bytes);
    check_text(collector, &copy);
    i4_text_free(&copy);
    return is_students;
}

/* Whether the paths, from `start` on, begin with the names of students other than `folder`. */
static bool hold_students(struct i4_collector *collector, const struct i4_strings *paths,
                          size_t start, const char *folder)
{
    static const char ends[] = "-_ +./";
    const size_t id_length = strcspn(folder, ends);
    for (size_t i = 0; i < paths->count; i++) {
        const char *name = paths->items[i] + start;
        const bool has_same_id =
            strcspn(name, ends) == id_length && strncmp(name, folder, id_length) == 0;
        if (!has_same_id && names_student(collector, name, strcspn(name, "/")))
            return true;
    }
    return false;
}

/* ---- a class's archive ---- */

/* Sets *path to the entry's, and returns false if the entry is no part of the class. A hidden file
 * is cut back to its folder, so that a student who has nothing else is still listed. */
static bool path_of(struct i4_collector *collector, const char *archive_path,
                    struct i4_archive_entry *entry, struct i4_text *path)
{
    i4_text_truncate(path, 0);
    i4_text_add(path, archive_path);
    if (!i4_collector_add_path(collector, path, entry->name))
        entry->kind = I4_FILE_FOLDER;
    if (entry->kind == I4_FILE_FOLDER)
        i4_text_add(path, "/");
    return check_text(collector, path) &&
           path->length > strlen(archive_path) + (entry->kind == I4_FILE_FOLDER);
}

/* The first pass reads only the names. */
static bool list_archive(struct i4_collector *collector, const char *archive_path,
                         struct i4_input *input, struct i4_arena *arena, struct i4_strings *paths,
                         struct i4_error *error)
{
    struct i4_archive *archive = i4_archive_open(input, error);
    struct i4_archive_entry entry;
    struct i4_text path = {0};
    for (size_t count = 0;
         archive && !i4_collector_is_stopped(collector) && i4_archive_next(archive, &entry, error);
         count++) {
        if (count == I4_MAX_DOWNLOAD_ENTRIES) {
            i4_error_set(error, I4_ERROR_INPUT, "it has too many entries: the limit is %d",
                         I4_MAX_DOWNLOAD_ENTRIES);
            break;
        }
        if (!path_of(collector, archive_path, &entry, &path))
            continue;
        const char *copy = i4_arena_copy(arena, path.bytes, path.length);
        if (copy && I4_RESERVE(paths->items, paths->capacity, paths->count + 1))
            paths->items[paths->count++] = copy;
        else
            (void)i4_fail_memory(&collector->error);
    }
    i4_text_free(&path);
    i4_archive_close(archive);
    return error->kind == I4_ERROR_NONE;
}

/* Where the students' names begin in the paths: after the folders that all the files share, or at
 * the first of those that is a student's. That may be the archive itself. */
static size_t find_top(struct i4_collector *collector, const char *archive_path,
                       const struct i4_strings *paths)
{
    const char *longest = "";
    for (size_t i = 0; i < paths->count; i++)
        longest = strlen(paths->items[i]) > strlen(longest) ? paths->items[i] : longest;
    size_t shared = strlen(longest);
    for (size_t i = 0; i < paths->count; i++) {
        size_t length = 0;
        while (length < shared && paths->items[i][length] == longest[length])
            length++;
        if (paths->items[i][length] || longest[length - 1] != '/')
            shared = length;
    }
    while (shared > 0 && longest[shared - 1] != '/')
        shared--;
    struct i4_strings inner = {.items = paths->items};
    for (size_t i = 0; i < paths->count; i++)
        if (strlen(paths->items[i]) > shared)
            inner.items[inner.count++] = paths->items[i];
    for (size_t start = name_start(archive_path); start < shared;
         start += strcspn(longest + start, "/") + 1) {
        const char *name = longest + start;
        const size_t length = strcspn(name, "/");
        const char *tag = strstr(name, I4_MOODLE_TAG);
        if ((tag && tag < name + length) || (names_student(collector, name, length) &&
                                             !hold_students(collector, &inner, shared, name)))
            return start;
    }
    return shared;
}

/* A shell pattern such as *.zip names one archive for each student. */
static bool is_one_of_many(const struct i4_collector *collector, const struct i4_strings *paths)
{
    size_t works = 0;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (i4_file_role(path) == I4_ROLE_ARCHIVE || strstr(path, I4_MOODLE_TAG) ||
            i4_owner_of(i4_path_name(path), false).platform)
            return false;
        works += i4_file_role(path) == I4_ROLE_SOURCE;
    }
    return collector->search->path_count > 1 && works <= 1;
}

static bool read_archive(struct i4_collector *collector, const char *archive_path,
                         struct i4_input *input, size_t top, size_t total, struct i4_error *error)
{
    struct i4_archive *archive = i4_archive_open(input, error);
    struct i4_archive_entry entry;
    struct i4_text path = {0};
    collector->work->is_download = true;
    for (size_t done = 0; archive && !i4_collector_is_stopped(collector) &&
                          i4_archive_next(archive, &entry, error);) {
        if (!path_of(collector, archive_path, &entry, &path))
            continue;
        i4_progress("Reading", ++done, total);
        if (path.length > top)
            give_to_owner(collector,
                          (struct i4_found_entry){.path = path.bytes,
                                                  .info = {.kind = entry.kind, .size = entry.size},
                                                  .archive = archive},
                          top);
    }
    i4_text_free(&path);
    i4_archive_close(archive);
    return error->kind == I4_ERROR_NONE;
}

static void visit_archive(struct i4_collector *collector, const struct i4_found_entry *entry)
{
    struct i4_input input;
    struct i4_arena arena = {0};
    struct i4_strings paths = {0};
    struct i4_error error = {0};
    if (i4_file_ids_have(collector->search->outputs, entry->info.identity)) {
        i4_error_set(&collector->error, I4_ERROR_INPUT,
                     "%s is the download, so no output may replace it", entry->path);
        return;
    }
    if (!i4_input_open(&input, entry->disk_path, &collector->error))
        return;
    const bool is_listed = list_archive(collector, entry->path, &input, &arena, &paths, &error);
    const size_t top = is_listed && !is_one_of_many(collector, &paths)
                           ? find_top(collector, entry->path, &paths)
                           : name_start(entry->path);
    /* Among several, a damaged archive is more likely to be one student's than a class's. */
    if (top == name_start(entry->path) &&
        (is_listed || (collector->search->path_count > 1 && error.kind == I4_ERROR_INPUT))) {
        give_to_owner(collector, *entry, top);
    } else if (!is_listed ||
               !read_archive(collector, entry->path, &input, top, paths.count, &error)) {
        i4_error_prefix(&error, "%s", entry->path);
        collector->error = error;
    }
    free(paths.items);
    i4_arena_free(&arena);
    i4_input_close(&input);
}

/* ---- a class's folder ---- */

static bool is_wrapper(struct i4_collector *collector, const struct i4_found_entry *entry)
{
    struct i4_arena arena = {0};
    struct i4_strings names = {0};
    const char *name = i4_path_name(entry->path);
    const bool wraps = entry->info.kind == I4_FILE_FOLDER && !i4_owner_of(name, true).platform &&
                       i4_collector_list(collector, entry->disk_path, &arena, &names) &&
                       hold_students(collector, &names, 0, name);
    free(names.items);
    i4_arena_free(&arena);
    return wraps;
}

static void visit_folder(struct i4_collector *collector, const struct i4_found_entry *folder)
{
    struct i4_arena arena = {0};
    struct i4_strings names = {0};
    struct i4_text disk_path = {0};
    struct i4_text path = {0};
    if (!i4_collector_list(collector, folder->disk_path, &arena, &names))
        refuse_unreadable(collector, folder->path, errno);
    for (size_t i = 0; i < names.count && !i4_collector_is_stopped(collector); i++) {
        i4_text_truncate(&disk_path, 0);
        i4_text_printf(&disk_path, "%s/%s", folder->disk_path, names.items[i]);
        i4_text_truncate(&path, 0);
        i4_text_add(&path, folder->path);
        i4_collector_add_path(collector, &path, names.items[i]);
        if (!check_text(collector, &path) || !check_text(collector, &disk_path))
            break;
        struct i4_found_entry entry = {.path = path.bytes, .disk_path = disk_path.bytes};
        i4_progress("Reading", i + 1, names.count);
        if (!i4_file_info(entry.disk_path, false, &entry.info)) {
            refuse_unreadable(collector, entry.path, errno);
        } else if (names.count == 1 && is_wrapper(collector, &entry)) {
            visit_folder(collector, &entry);
        } else if (!i4_file_ids_have(collector->search->ignored, entry.info.identity)) {
            entry.is_named = entry.info.kind == I4_FILE_LINK;
            give_to_owner(collector, entry, name_start(entry.path));
        }
    }
    i4_text_free(&path);
    i4_text_free(&disk_path);
    free(names.items);
    i4_arena_free(&arena);
}

/* ---- the arguments ---- */

/* bob.asm owns bob.inc and bob.mac, although they were not named. */
static void visit_namesakes(struct i4_collector *collector, const struct i4_found_entry *named)
{
    static const char *const suffixes[] = {".inc", ".mac"};
    for (size_t i = 0; i < I4_COUNT(suffixes) && i4_file_role(named->path) == I4_ROLE_SOURCE; i++) {
        struct i4_text disk_path = {0};
        struct i4_text path = {0};
        i4_text_printf(&disk_path, "%.*s%s", (int)i4_file_stem_length(named->disk_path),
                       named->disk_path, suffixes[i]);
        i4_text_printf(&path, "%.*s%s", (int)i4_file_stem_length(named->path), named->path,
                       suffixes[i]);
        struct i4_found_entry entry = {.path = path.bytes, .disk_path = disk_path.bytes};
        if (check_text(collector, &path) && check_text(collector, &disk_path) &&
            i4_file_info(entry.disk_path, false, &entry.info) && entry.info.kind == I4_FILE_REGULAR)
            give_to_owner(collector, entry, name_start(entry.path));
        i4_text_free(&path);
        i4_text_free(&disk_path);
    }
}

/* A shell pattern may have matched a student's link, so one is followed only if it stands alone. */
static bool visit_argument(struct i4_collector *collector, struct i4_found_entry entry)
{
    const struct i4_search *search = collector->search;
    const bool is_archive = i4_file_role(entry.path) == I4_ROLE_ARCHIVE;
    if (strcmp(entry.disk_path, "-") != 0 && !i4_file_info(entry.disk_path, false, &entry.info)) {
        refuse_unreadable(collector, entry.path, errno);
        return false;
    }
    if (search->path_count == 1 && (is_archive || i4_file_is(entry.disk_path, I4_FILE_FOLDER)))
        i4_file_info(entry.disk_path, true, &entry.info);
    const bool is_folder = entry.info.kind == I4_FILE_FOLDER;
    const bool is_renamed = i4_owner_of(i4_path_name(entry.path), is_folder).platform;
    const bool is_class = !search->student_folders && !is_renamed;
    entry.is_named = !is_folder && !is_archive && !is_renamed;
    if (is_class && is_folder) {
        visit_folder(collector, &entry);
    } else if (is_class && is_archive && entry.info.kind == I4_FILE_REGULAR) {
        visit_archive(collector, &entry);
    } else {
        give_to_owner(collector, entry, name_start(entry.path));
        visit_namesakes(collector, &entry);
    }
    return true;
}

static bool visit_path(struct i4_collector *collector, const char *argument)
{
    struct i4_text disk_path = {0};
    struct i4_text path = {0};
    size_t length = strlen(argument);
    while (length > 1 && i4_host_is_separator(argument[length - 1]))
        length--;
    i4_text_append(&disk_path, argument, length);
    i4_collector_add_decoded(collector, &path, i4_text_string(&disk_path));
    const bool exists =
        check_text(collector, &path) && check_text(collector, &disk_path) &&
        visit_argument(collector, (struct i4_found_entry){.path = i4_text_string(&path),
                                                          .disk_path = i4_text_string(&disk_path)});
    i4_text_free(&path);
    i4_text_free(&disk_path);
    return exists;
}

static int compare_files(const void *left, const void *right)
{
    return strcmp(((const struct i4_submission *)left)->path,
                  ((const struct i4_submission *)right)->path);
}

static int compare_students(const void *left, const void *right)
{
    return strcmp(((const struct i4_student *)left)->key, ((const struct i4_student *)right)->key);
}

/* A download that lies in a class's folder would otherwise pass for one student's work. */
static void warn_of_hidden_class(const struct i4_student *student,
                                 struct i4_diagnostics *diagnostics)
{
    struct i4_name_part first = {0};
    for (size_t i = 0; i < student->file_count && student->folder && !student->platform; i++) {
        const char *rest = student->files[i].path + strlen(student->key);
        const char *name = strchr(rest, '/');
        const struct i4_owner owner = i4_owner_of(name ? name + 1 : "", true);
        if (!name || !owner.platform)
            continue;
        if (first.start && strncmp(first.start, name + 1, first.length) != 0) {
            i4_diagnostics_add(diagnostics, I4_SEVERITY_WARNING,
                               (struct i4_location){.file = student->folder},
                               "this looks like a whole class, but is marked as one student; name "
                               "it on the command line");
            return;
        }
        first = (struct i4_name_part){name + 1, owner.key_length};
    }
}

bool i4_class_find(struct i4_class_work *work, const struct i4_search *search,
                   struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct i4_collector collector = {
        .work = work, .search = search, .students = json_object(), .seen = json_object()};
    bool any_exists = false;
    for (size_t i = 0; i < search->path_count && !i4_collector_is_stopped(&collector); i++)
        any_exists |= visit_path(&collector, search->paths[i]);
    json_decref(collector.students);
    json_decref(collector.seen);
    *error = collector.error;
    if (error->kind != I4_ERROR_NONE)
        return false;
    if (work->count == 0)
        return i4_fail(error, "there is nothing to mark: no student's work was found");
    if (!any_exists)
        return i4_fail(error, "%s: %s", work->students->files->path,
                       work->students->files->refusal);
    qsort(work->students, work->count, sizeof *work->students, compare_students);
    for (struct i4_student *student = work->students; student < work->students + work->count;
         student++) {
        if (student->file_count > 0)
            qsort(student->files, student->file_count, sizeof *student->files, compare_files);
        i4_student_check_programs(student);
        warn_of_hidden_class(student, diagnostics);
    }
    return true;
}

void i4_class_free(struct i4_class_work *work)
{
    for (size_t i = 0; i < work->count; i++) {
        i4_student_free_marks(&work->students[i]);
        free(work->students[i].files);
    }
    free(work->students);
    i4_arena_free(&work->arena);
    *work = (struct i4_class_work){0};
}
