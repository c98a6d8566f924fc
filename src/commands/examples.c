/* illiac examples */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "base/suggest.h"
#include "commands/request.h"

enum { MAX_EXAMPLE_BYTES = 1 << 20, PATH_SIZE = 2 * PATH_MAX };

static const struct i4_option options[] = {
    {"output", "FILE", "where the copy goes (default: its own name, here; - shows it)", 'o'},
    {0},
};

static bool holds_examples(const char *folder)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/matrix_add.asm", folder);
    return access(path, R_OK) == 0;
}

/* Beside an installed program, wherever that was moved to; above one in a build tree; or where the
 * build was told to install. */
static bool find_folder(char folder[PATH_MAX])
{
    static const char *const relatives[] = {"../share/illiac/programs", "../../../programs"};
    const char *chosen = getenv("ILLIAC_PROGRAMS");
    char self[PATH_MAX];
    char path[PATH_SIZE];
    if (chosen && *chosen)
        return realpath(chosen, folder);
    if (realpath("/proc/self/exe", self)) {
        *strrchr(self, '/') = '\0';
        for (size_t i = 0; i < I4_COUNT(relatives); i++) {
            snprintf(path, sizeof path, "%s/%s", self, relatives[i]);
            if (realpath(path, folder) && holds_examples(folder))
                return true;
        }
    }
    return realpath(I4_DATA_FOLDER "/illiac/programs", folder);
}

static int is_program(const struct dirent *entry)
{
    return i4_path_has_suffix(entry->d_name, ".asm");
}

/* A program's first line says what it shows. */
static bool list_program(struct i4_request *request, const char *path, const char *name,
                         struct i4_error *error)
{
    struct i4_text text = {0};
    const bool good = i4_file_read(path, MAX_EXAMPLE_BYTES, "an example", &text, error);
    if (good) {
        i4_text_truncate(&text, strcspn(text.bytes, "\n"));
        const char *summary = text.bytes + strspn(text.bytes, "; ");
        i4_print_styled(request, I4_STYLE_ACCENT, "%-18s", name);
        i4_print(request, " %s\n", summary);
        json_array_append_new(
            json_object_get(request->answer, "examples"),
            json_pack("{so so}", "name", i4_json_text(name), "summary", i4_json_text(summary)));
    }
    i4_text_free(&text);
    return good;
}

/* Lists the programs, or, if `wanted` is given, says that it is not among them. */
static enum i4_exit survey(struct i4_request *request, const char *folder, const char *wanted)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_program, alphasort);
    struct i4_suggestion suggestion = {.typed = wanted};
    struct i4_error error;
    bool good = count >= 0 || i4_fail(&error, "cannot list %s", folder);
    i4_answer_set(request, "examples", json_array());
    for (int i = 0; i < count && good; i++) {
        char path[PATH_SIZE];
        char *name = entries[i]->d_name;
        snprintf(path, sizeof path, "%s/%s", folder, name);
        name[strlen(name) - strlen(".asm")] = '\0';
        if (wanted)
            i4_suggestion_consider(&suggestion, name);
        else
            good = list_program(request, path, name, &error);
    }
    if (good && wanted)
        good =
            suggestion.best
                ? i4_fail(&error, "there is no example '%s'; did you mean %s?", wanted,
                          suggestion.best)
                : i4_fail(&error, "there is no example '%s'; 'illiac examples' lists them", wanted);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    if (good)
        i4_print_styled(request, I4_STYLE_DIM, "\nThese, their data and the labs are in %s\n",
                        folder);
    return good ? I4_EXIT_OK : i4_request_fail(request, &error);
}

static enum i4_exit copy_out(struct i4_request *request, const char *path)
{
    const char *target = i4_option_value(request, "output") ? i4_option_value(request, "output")
                                                            : strrchr(path, '/') + 1;
    const bool shows = strcmp(target, "-") == 0;
    struct stat status;
    if (!shows && stat(target, &status) == 0 && S_ISREG(status.st_mode))
        return i4_refuse(request, "%s exists already, and may hold your work; name another with -o",
                         target);
    struct i4_text text = {0};
    struct i4_error error;
    const bool good = i4_file_read(path, MAX_EXAMPLE_BYTES, "an example", &text, &error) &&
                      (shows || i4_file_write(target, &text, &error));
    if (good) {
        i4_print(request, shows ? "%s" : "Wrote %s\n", shows ? text.bytes : target);
        i4_answer_set(request, shows ? "source" : "file",
                      i4_json_text(shows ? text.bytes : target));
    }
    i4_text_free(&text);
    return good ? I4_EXIT_OK : i4_request_fail(request, &error);
}

static enum i4_exit run(struct i4_request *request)
{
    static const char *const forms[][2] = {{"", ".asm"}, {"", ""}, {"data/", ""}};
    char folder[PATH_MAX];
    if (!find_folder(folder))
        return i4_refuse(request,
                         "the examples are not installed; set ILLIAC_PROGRAMS to their folder");
    i4_answer_set(request, "folder", i4_json_text(folder));
    if (request->argument_count == 0)
        return survey(request, folder, NULL);
    for (size_t i = 0; i < I4_COUNT(forms); i++) {
        char path[PATH_SIZE];
        struct stat status;
        snprintf(path, sizeof path, "%s/%s%.255s%s", folder, forms[i][0], request->arguments[0],
                 forms[i][1]);
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return copy_out(request, path);
    }
    return survey(request, folder, request->arguments[0]);
}

const struct i4_command i4_examples_command = {
    .name = "examples",
    .arguments = "[NAME]",
    .summary = "list the example programs, or copy one out",
    .details = "NAME may also be a data file such as a.csv. No file of yours is replaced.",
    .example = "illiac examples matrix_add",
    .max_arguments = 1,
    .options = {options},
    .run = run,
};
