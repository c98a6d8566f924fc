#include "commands/program.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "data/table.h"

const struct i4_option i4_machine_options[] = {
    {"machine", "NAME", "a preset (default illiac4), or a machine file FILE.json", 0},
    {"pes", "N", "the number of PEs, 1 to 1048576", 0},
    {"width", "W", "PEs across the grid", 0},
    {"memory", "WORDS", "words in each PE, up to 65536", 0},
    {"banks", "M", "banks of shared memory", 0},
    {"net", "SPEC", "the network, such as ring or mesh:8x8", 0},
    {"cost", "LIST", "clocks, such as add=2,mul=4 or all=0", 0},
    {"define", "NAME=VALUE", "override or supply a constant", 'D'},
    {"ask", NULL, "read the ASK dialect, in which ';' ends a statement", 0},
    {"encoding", "NAME", "of the text files, if it is not to be told by their content", 0},
    {0},
};

const struct i4_option i4_data_options[] = {
    {"load", "PLACE=FILE", "fill a place from a table or .npy file; repeatable", 0},
    {"dump", "PLACE", "show a place afterwards; repeatable", 0},
    {"save", "PLACE=FILE", "write a place afterwards, as .csv or .npy; repeatable", 0},
    {"max-steps", "K", "stop after K instructions (default 1e9; 0 for no limit)", 0},
    {"max-memory", "SIZE", "the most that written rows may take (default half the host's)", 0},
    {"engine", "plain|fast", "the reference engine, or the tuned one (default)", 0},
    {"threads", "T", "threads for a large array (default: the cores available)", 0},
    {0},
};

static bool is_in(const struct i4_option *option, const struct i4_option *table)
{
    while (table->name && table != option)
        table++;
    return table->name != NULL;
}

static bool is_option(const struct i4_given_option *given, const char *name)
{
    return strcmp(given->option->name, name) == 0;
}

/* The place that a --dump or a --save names. */
static const char *place_text(const struct i4_given_option *given, struct i4_text *text)
{
    i4_text_truncate(text, 0);
    i4_text_append(text, given->value,
                   is_option(given, "save") ? strcspn(given->value, "=") : strlen(given->value));
    return i4_text_string(text);
}

static bool apply(struct i4_setup *setup, const struct i4_given_option *given,
                  struct i4_error *error)
{
    if (is_option(given, "max-steps"))
        return true;
    if (!is_option(given, "dump") && !is_option(given, "save"))
        return i4_setup_set(setup, given->option->name, given->value, error);
    const char *equals = strchr(given->value, '=');
    if (is_option(given, "save") && (!equals || !equals[1]))
        return i4_fail(error, "write PLACE=FILE, such as C=c.csv, not '%s'", given->value);
    struct i4_text text = {0};
    const bool good = i4_setup_set(setup, "place", place_text(given, &text), error) &&
                      (!text.failed || i4_fail_memory(error));
    i4_text_free(&text);
    return good;
}

static bool reads_input_twice(const struct i4_request *request, const struct i4_setup *setup)
{
    size_t readers = request->argument_count > 0 && strcmp(request->arguments[0], "-") == 0;
    for (size_t i = 0; i < setup->load_files.count; i++)
        readers += strcmp(setup->load_files.items[i], "-") == 0;
    return readers > 1;
}

enum i4_exit i4_request_configure(struct i4_request *request, struct i4_session_program *program)
{
    for (size_t i = 0; i < request->given_count; i++) {
        const struct i4_given_option *given = &request->given[i];
        struct i4_error error;
        if ((is_in(given->option, i4_machine_options) || is_in(given->option, i4_data_options)) &&
            !apply(&program->setup, given, &error))
            return i4_refuse(request, "--%s: %s", given->option->name, error.message);
    }
    if (reads_input_twice(request, &program->setup))
        return i4_refuse(request, "--load: standard input can be read only once");
    program->max_steps = I4_DEFAULT_MAX_STEPS;
    if (!i4_option_count(request, "max-steps", 0, UINT64_MAX, &program->max_steps))
        return I4_EXIT_REFUSED;
    if (program->max_steps == 0)
        program->max_steps = UINT64_MAX;
    return I4_EXIT_OK;
}

enum i4_exit i4_request_assemble(struct i4_request *request, struct i4_session_program *program)
{
    struct i4_error error;
    program->program =
        i4_setup_program(&program->setup, request->arguments[0], &request->diagnostics, &error);
    return program->program ? I4_EXIT_OK : i4_request_fail(request, &error);
}

struct saved {
    const struct i4_machine *machine;
    const struct i4_place *place;
};

static uint64_t saved_word(const void *context, size_t index)
{
    const struct saved *saved = context;
    return i4_place_get(saved->machine, saved->place, index);
}

static bool save(const struct i4_machine *machine, const struct i4_place *place, const char *path,
                 struct i4_error *error)
{
    const struct i4_table shape = {.type = place->type,
                                   .count = place->words,
                                   .columns = i4_place_saved_shape(machine, place).columns};
    return i4_table_write_from(path, &shape, saved_word, &(struct saved){machine, place}, error);
}

/* A device or a pipe takes one table after another, but a file would keep only the last. */
static bool is_saved_before(const struct i4_request *request, const struct i4_given_option *given,
                            const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return false;
    for (const struct i4_given_option *other = request->given; other < given; other++) {
        const char *earlier = is_option(other, "save") ? strchr(other->value, '=') + 1 : "";
        if (strcmp(earlier, path) == 0 || i4_path_is_same(earlier, path))
            return true;
    }
    return false;
}

static bool check_target(const struct i4_request *request, const struct i4_given_option *given,
                         struct i4_error *error)
{
    if (!is_option(given, "save"))
        return true;
    const char *path = strchr(given->value, '=') + 1;
    if (request->json && strcmp(path, "-") == 0)
        return i4_fail(error, "standard output is taken by --json; use --dump");
    if (i4_path_is_same(path, request->arguments[0]))
        return i4_fail(error, "%s is the program itself", path);
    if (is_saved_before(request, given, path))
        return i4_fail(error, "%s is named twice; give each place a file of its own", path);
    return i4_table_check_path(path, error);
}

static bool deliver(struct i4_request *request, const struct i4_machine *machine,
                    const struct i4_given_option *given, const char *text,
                    const struct i4_place *place, struct i4_error *error)
{
    if (is_option(given, "save")) {
        i4_place_warn_if_unwritten(machine, place, text, &request->diagnostics);
        i4_request_flush(request);
        return save(machine, place, strchr(given->value, '=') + 1, error);
    }
    if (place->shape.rows)
        json_object_set_new(json_object_get(request->answer, "shapes"), given->value,
                            i4_json_shape(place->shape));
    if (!request->json)
        i4_show_place(request, machine, given->value, place);
    else
        json_object_set_new(json_object_get(request->answer, "dumps"), given->value,
                            request->streams_dumps ? json_null() : i4_json_place(machine, place));
    return true;
}

/* One failure does not keep the other places from being written. */
static enum i4_exit visit_places(struct i4_request *request, const struct i4_machine *machine,
                                 bool delivers)
{
    enum i4_exit status = I4_EXIT_OK;
    struct i4_text text = {0};
    for (size_t i = 0; i < request->given_count; i++) {
        const struct i4_given_option *given = &request->given[i];
        struct i4_place place;
        struct i4_error error;
        if (!is_option(given, "dump") && !is_option(given, "save"))
            continue;
        if (!i4_place_parse(machine, place_text(given, &text), &place, &error) ||
            !(delivers ? deliver(request, machine, given, text.bytes, &place, &error)
                       : check_target(request, given, &error)))
            status = i4_refuse(request, "--%s: %s", given->option->name,
                               text.failed ? "out of memory" : error.message);
    }
    i4_text_free(&text);
    return status;
}

enum i4_exit i4_request_start_program(struct i4_request *request,
                                      struct i4_session_program *program)
{
    struct i4_error error;
    program->machine =
        program->is_only_machine
            ? i4_setup_last_machine(&program->setup, program->program, &request->diagnostics,
                                    &error)
            : i4_setup_machine(&program->setup, program->program, &request->diagnostics, &error);
    return program->machine ? visit_places(request, program->machine, false)
                            : i4_request_fail(request, &error);
}

enum i4_exit i4_request_deliver(struct i4_request *request, const struct i4_machine *machine)
{
    i4_answer_set(request, "dumps", json_object());
    i4_answer_set(request, "shapes", json_object());
    return visit_places(request, machine, true);
}

enum i4_exit i4_request_open_program(struct i4_request *request, struct i4_session_program *program)
{
    enum i4_exit status = i4_request_configure(request, program);
    if (status == I4_EXIT_OK)
        status = i4_request_assemble(request, program);
    return status == I4_EXIT_OK ? i4_request_start_program(request, program) : status;
}

void i4_request_close_program(struct i4_session_program *program)
{
    i4_machine_free(program->machine);
    i4_program_free(program->program);
    i4_setup_free(&program->setup);
    *program = (struct i4_session_program){0};
}
