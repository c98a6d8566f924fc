/* illiac examples */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/builtin.h"
#include "base/file.h"
#include "base/suggest.h"
#include "commands/request.h"

static const struct i4_option options[] = {
    {"output", "FILE", "where the copy goes (default: its own name, here; - shows it)", 'o'},
    {0},
};

/* What lies between the prefix and the suffix of a path, if that names no subfolder; or NULL. */
static json_t *name_between(const char *path, const char *prefix, const char *suffix)
{
    const size_t start = strlen(prefix);
    if (strncmp(path, prefix, start) != 0 || !i4_path_has_suffix(path + start, suffix))
        return NULL;
    const size_t length = strlen(path) - start - strlen(suffix);
    return memchr(path + start, '/', length) ? NULL : json_stringn(path + start, length);
}

/* A program's first line says what it shows, and a sheet's is its title. */
static json_t *first_line(const char *text)
{
    text += strspn(text, ";#/* ");
    return json_stringn(text, strcspn(text, "\n"));
}

static json_t *list_of(const char *prefix, const char *suffix, const char *line_key)
{
    json_t *list = json_array();
    for (const struct i4_builtin *file = i4_builtins; file->path; file++) {
        json_t *name = name_between(file->path, prefix, suffix);
        if (name && line_key)
            name = json_pack("{so so}", "name", name, line_key, first_line(file->text));
        if (name)
            json_array_append_new(list, name);
    }
    return list;
}

static void list_all(struct i4_request *request)
{
    i4_answer_set(request, "examples", list_of("", ".asm", "summary"));
    i4_answer_set(request, "labs", list_of("labs/", "/README.md", "title"));
    i4_answer_set(request, "data", list_of("data/", "", NULL));
    i4_answer_set(request, "mpi", list_of("mpi/", ".c", "summary"));
}

static enum i4_exit refuse_unknown(struct i4_request *request, const char *wanted)
{
    static const char *const lists[] = {"examples", "labs", "mpi"};
    struct i4_suggestion suggestion = {.typed = wanted};
    list_all(request);
    for (size_t i = 0; i < I4_COUNT(lists); i++) {
        const json_t *list = json_object_get(request->answer, lists[i]);
        for (size_t j = 0; j < json_array_size(list); j++)
            i4_suggestion_consider(&suggestion, i4_json_string_of(json_array_get(list, j), "name"));
    }
    return suggestion.best
               ? i4_refuse(request, "there is no example '%s'; did you mean %s?", wanted,
                           suggestion.best)
               : i4_refuse(request, "there is no example '%s'; 'illiac examples' lists them",
                           wanted);
}

static enum i4_exit check_target(struct i4_request *request, const char *path)
{
    return i4_file_is(path, I4_FILE_REGULAR)
               ? i4_refuse(request,
                           "%s exists already, and may hold your work; name another "
                           "with -o",
                           path)
               : I4_EXIT_OK;
}

static enum i4_exit write_copy(struct i4_request *request, const char *path, const char *source)
{
    struct i4_text text = {0};
    struct i4_error error;
    i4_text_add(&text, source);
    const bool good = i4_file_write(path, &text, &error);
    i4_text_free(&text);
    return good ? I4_EXIT_OK : i4_request_fail(request, &error);
}

static enum i4_exit copy_file(struct i4_request *request, const struct i4_builtin *file)
{
    const char *slash = strrchr(file->path, '/');
    const char *target = i4_option_value(request, "output");
    target = target ? target : slash ? slash + 1 : file->path;
    if (strcmp(target, "-") == 0) {
        i4_answer_set(request, "source", i4_json_text(file->text));
        return I4_EXIT_OK;
    }
    enum i4_exit status = check_target(request, target);
    if (status == I4_EXIT_OK)
        status = write_copy(request, target, file->text);
    if (status == I4_EXIT_OK)
        i4_answer_set(request, "file", i4_json_text(target));
    return status;
}

/* Checks, or else writes, each of the sources in the folder. */
static enum i4_exit visit_targets(struct i4_request *request, json_t *sources, const char *folder,
                                  bool writes)
{
    enum i4_exit status = I4_EXIT_OK;
    struct i4_text path = {0};
    json_t *written = json_array();
    const char *name = NULL;
    const json_t *source = NULL;
    json_object_foreach (sources, name, source) {
        i4_text_truncate(&path, 0);
        i4_text_printf(&path, "%s/%s", folder, name);
        status = path.failed ? i4_refuse(request, "out of memory")
                 : writes    ? write_copy(request, path.bytes, json_string_value(source))
                             : check_target(request, path.bytes);
        if (status != I4_EXIT_OK)
            break;
        if (writes)
            json_array_append_new(written, i4_json_text(path.bytes));
    }
    i4_answer_set(request, "files", written);
    i4_text_free(&path);
    return status;
}

static enum i4_exit copy_lab(struct i4_request *request, const struct i4_builtin *lab_file)
{
    const size_t start = strlen(lab_file->path) - strlen("lab.json");
    const char *folder = i4_option_value(request, "output");
    json_t *name = name_between(lab_file->path, "labs/", "/lab.json");
    json_t *sources = json_object();
    for (const struct i4_builtin *file = i4_builtins; file->path; file++)
        if (strncmp(file->path, lab_file->path, start) == 0)
            json_object_set_new(sources, file->path + start, i4_json_text(file->text));
    i4_answer_set(request, "lab", name);
    folder = folder ? folder : i4_json_string_of(request->answer, "lab");
    if (strcmp(folder, "-") == 0) {
        i4_answer_set(request, "sources", sources);
        return I4_EXIT_OK;
    }
    enum i4_exit status = visit_targets(request, sources, folder, false);
    struct i4_error error;
    if (status == I4_EXIT_OK)
        status = i4_folder_make(folder, &error) ? visit_targets(request, sources, folder, true)
                                                : i4_request_fail(request, &error);
    json_decref(sources);
    return status;
}

static const struct i4_builtin *find(const char *prefix, const char *name, const char *suffix)
{
    const size_t start = strlen(prefix);
    const size_t length = strlen(name);
    for (const struct i4_builtin *file = i4_builtins; file->path; file++)
        if (strncmp(file->path, prefix, start) == 0 &&
            strncmp(file->path + start, name, length) == 0 &&
            strcmp(file->path + start + length, suffix) == 0)
            return file;
    return NULL;
}

/* By its name, or as lab3 by its number. */
static const struct i4_builtin *find_lab(const char *name)
{
    char prefix[32];
    const struct i4_builtin *file = i4_builtins;
    snprintf(prefix, sizeof prefix, "labs/%.20s-", strncmp(name, "lab", 3) == 0 ? name + 3 : "");
    while (file->path && (strncmp(file->path, prefix, strlen(prefix)) != 0 ||
                          !i4_path_has_suffix(file->path, "/lab.json")))
        file++;
    return file->path ? file : find("labs/", name, "/lab.json");
}

/* Where the same files lie on disk: near an installed or unpacked program, or above one in a build
 * tree. */
static json_t *find_folder(void)
{
    static const char *const places[] = {"../share/illiac/programs", "programs",
                                         "../../../programs", I4_DATA_FOLDER "/illiac/programs"};
    char *self = i4_scope()->no_disk ? NULL : i4_host_own_path();
    char *found = NULL;
    for (size_t i = 0; self && !found && i < I4_COUNT(places); i++) {
        struct i4_text path = {0};
        i4_path_add_beside(&path, self, places[i]);
        i4_text_add(&path, "/labs/..");
        found = i4_file_real_path(i4_text_string(&path));
        i4_text_free(&path);
    }
    json_t *folder = found ? i4_json_text(found) : json_null();
    free(found);
    free(self);
    return folder;
}

static enum i4_exit run(struct i4_request *request)
{
    static const char *const forms[][2] = {{"", ".asm"},   {"", ""},     {"data/", ""},
                                           {"mpi/", ".c"}, {"mpi/", ""}, {"", ".c"}};
    i4_answer_set(request, "folder", find_folder());
    if (request->argument_count == 0) {
        list_all(request);
        return I4_EXIT_OK;
    }
    const char *name = request->arguments[0];
    for (size_t i = 0; i < I4_COUNT(forms); i++) {
        const struct i4_builtin *file = find(forms[i][0], name, forms[i][1]);
        if (file)
            return copy_file(request, file);
    }
    const struct i4_builtin *lab = find_lab(name);
    return lab ? copy_lab(request, lab) : refuse_unknown(request, name);
}

static void render_list(struct i4_request *request, const json_t *list, const char *heading,
                        const char *line_key)
{
    if (heading && json_array_size(list) > 0)
        i4_print_styled(request, I4_STYLE_BOLD, "\n%s\n", heading);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        i4_print_styled(request, I4_STYLE_ACCENT, "%-19s", i4_json_string_of(item, "name"));
        i4_print(request, " %s\n", i4_json_string_of(item, line_key));
    }
}

static void render(struct i4_request *request, const json_t *answer)
{
    const json_t *files = json_object_get(answer, "files");
    json_t *sources = json_object_get(answer, "sources");
    const char *name = NULL;
    const json_t *source = NULL;
    render_list(request, json_object_get(answer, "examples"), NULL, "summary");
    render_list(request, json_object_get(answer, "labs"), "Labs", "title");
    render_list(request, json_object_get(answer, "mpi"), "Message-passing programs", "summary");
    i4_print(request, "%s", i4_json_string_of(answer, "source"));
    json_object_foreach (sources, name, source)
        i4_print(request, "==> %s <==\n%s", name, json_string_value(source));
    if (*i4_json_string_of(answer, "file"))
        i4_print(request, "Wrote %s\n", i4_json_string_of(answer, "file"));
    for (size_t i = 0; i < json_array_size(files); i++)
        i4_print(request, "Wrote %s\n", json_string_value(json_array_get(files, i)));
}

const struct i4_command i4_examples_command = {
    .name = "examples",
    .arguments = "[NAME]",
    .summary = "list the example programs and the labs, or copy one out",
    .details = "NAME may also be a data file such as a.csv. A lab, such as 3-sum or lab3, is\n"
               "copied to a folder. No file of yours is replaced.",
    .example = "illiac examples matrix_add",
    .max_arguments = 1,
    .options = {options},
    .run = run,
    .render = render,
};
