/* The options that name output files. A mistake in one is found before the work, not after it. */
#include "base/file.h"
#include "commands/request.h"

static bool is_output(const struct i4_option *option)
{
    return option->value && (!strcmp(option->value, "OUT") || !strncmp(option->value, "OUT.", 4));
}

/* An option's value may name a file by itself, as PLACE=FILE or as file:PATH. */
static bool names_file(const char *value, const char *path)
{
    const char *inner = strpbrk(value, "=:");
    return i4_path_is_same(value, path) || (inner && i4_path_is_same(inner + 1, path));
}

static bool is_input(const struct i4_request *request, const char *path)
{
    for (size_t i = 0; i < request->argument_count; i++)
        if (names_file(request->arguments[i], path))
            return true;
    for (size_t i = 0; i < request->given_count; i++) {
        const struct i4_given_option *given = &request->given[i];
        if (!is_output(given->option) && strpbrk(given->value, "./") &&
            names_file(given->value, path))
            return true;
    }
    return false;
}

bool i4_request_check_output(struct i4_request *request, const char *option, const char *path)
{
    struct i4_error error;
    if (is_input(request, path))
        i4_refuse(request, "--%s would overwrite the input %s", option, path);
    else if (request->json && strcmp(path, "-") == 0)
        i4_refuse(request, "--%s and --json cannot both have standard output", option);
    else if (!i4_file_check_writable(path, &error))
        i4_refuse(request, "--%s: %s", option, error.message);
    else
        return true;
    return false;
}

/* If an option is repeated, only its last value counts. */
static bool is_written(const struct i4_request *request, const struct i4_given_option *given)
{
    return is_output(given->option) &&
           i4_option_value(request, given->option->name) == given->value;
}

static bool check(struct i4_request *request, const struct i4_given_option *given)
{
    const char *name = given->option->name;
    const char *path = given->value;
    const char *suffix = given->option->value + strlen("OUT");
    const bool is_device = strcmp(path, "-") != 0 && i4_file_is(path, I4_FILE_SPECIAL);
    if (strcmp(suffix, ".svg") == 0 && strcmp(path, "-") != 0 && !is_device &&
        !i4_path_has_suffix(path, suffix)) {
        i4_refuse(request, "--%s draws SVG, so the name must end in .svg: %s", name, path);
        return false;
    }
    if (*suffix && !i4_path_allows_format(path, suffix)) {
        i4_refuse(request, "--%s writes a %s file, but %s names another format", name, suffix,
                  path);
        return false;
    }
    for (const struct i4_given_option *other = request->given; other < given && !is_device; other++)
        if (other->option != given->option && is_written(request, other) &&
            (strcmp(other->value, path) == 0 || i4_path_is_same(other->value, path))) {
            i4_refuse(request, "--%s and --%s both name %s", other->option->name, name, path);
            return false;
        }
    return i4_request_check_output(request, name, path);
}

bool i4_options_check_outputs(struct i4_request *request)
{
    for (size_t i = 0; i < request->given_count; i++)
        if (is_written(request, &request->given[i]) && !check(request, &request->given[i]))
            return false;
    return true;
}

bool i4_request_save(struct i4_request *request, const char *option,
                     void (*format)(const json_t *answer, struct i4_text *out))
{
    const char *path = i4_option_value(request, option);
    if (!path)
        return true;
    struct i4_text contents = {0};
    struct i4_error error;
    format(request->answer, &contents);
    contents.failed |= i4_json_lost_memory();
    const bool done = i4_file_write(path, &contents, &error);
    if (!done)
        i4_refuse(request, "--%s: %s", option, error.message);
    request->is_text_replaced |= strcmp(path, "-") == 0;
    request->has_results = true;
    i4_text_free(&contents);
    return done;
}
