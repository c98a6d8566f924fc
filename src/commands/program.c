#include "commands/program.h"

#include "commands/grade/replay.h"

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
    {"load", "PLACE=FILE", "fill a place from a table, a .npy file or a picture; repeatable", 0},
    {"dump", "PLACE", "show a place afterwards; repeatable", 0},
    {"save", "PLACE=FILE", "write a place afterwards, as .csv, .npy, .png or .pgm; repeatable", 0},
    {"stretch", NULL, "in saved pictures, make the smallest value black and the largest white", 0},
    {"lab", "LAB.json", "use the machine and the inputs of one of this lab's trials", 0},
    {"trial", "K", "with --lab, the trial that the feedback names (default 1)", 0},
    {"seed", "S", "with --lab, the seed that it was marked with, if not its own", 0},
    {"max-steps", "K", "stop after K instructions (default 1e9; 0 for no limit)", 0},
    {"max-memory", "SIZE", "the most that written rows may take (default half the host's)", 0},
    {"engine", "plain|fast", "the reference engine, or the tuned one (default)", 0},
    {"threads", "T", "threads for a large array (default: the cores available)", 0},
    {"vector", "NAME", "the widest instructions to use: avx512, avx2, neon or portable", 0},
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

static bool apply(struct i4_setup *setup, const struct i4_given_option *given,
                  struct i4_error *error)
{
    if (is_option(given, "max-steps") || is_option(given, "lab") || is_option(given, "trial") ||
        is_option(given, "seed") || is_option(given, "stretch"))
        return true;
    if (!is_option(given, "dump") && !is_option(given, "save"))
        return i4_setup_set(setup, given->option->name, given->value, error);
    const char *equals = strchr(given->value, '=');
    if (is_option(given, "save") && (!equals || !equals[1]))
        return i4_fail(error, "write PLACE=FILE, such as C=c.csv, not '%s'", given->value);
    struct i4_text text = {0};
    const bool good = i4_setup_set(setup, "place", i4_place_option(given, &text), error) &&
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
    program->max_steps = I4_DEFAULT_MAX_STEPS;
    const enum i4_exit status = i4_replay_configure(request, program);
    if (status != I4_EXIT_OK)
        return status;
    for (size_t i = 0; i < request->given_count; i++) {
        const struct i4_given_option *given = &request->given[i];
        struct i4_error error;
        if ((is_in(given->option, i4_machine_options) || is_in(given->option, i4_data_options) ||
             is_option(given, "load")) &&
            !apply(&program->setup, given, &error))
            return i4_refuse(request, "--%s: %s", given->option->name, error.message);
    }
    if (reads_input_twice(request, &program->setup))
        return i4_refuse(request, "--load: standard input can be read only once");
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

enum i4_exit i4_request_start_program(struct i4_request *request,
                                      struct i4_session_program *program)
{
    struct i4_error error;
    program->machine =
        program->is_only_machine
            ? i4_setup_last_machine(&program->setup, program->program, &request->diagnostics,
                                    &error)
            : i4_setup_machine(&program->setup, program->program, &request->diagnostics, &error);
    return program->machine ? i4_request_check_places(request, program->machine)
                            : i4_request_fail(request, &error);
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
    i4_replay_free(program->replay);
    *program = (struct i4_session_program){0};
}
