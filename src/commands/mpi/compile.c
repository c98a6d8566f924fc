/* `illiac mpi cc` and `illiac mpi c++`, and building the program for `illiac mpi run`. */
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "commands/mpi/command.h"
#include "mpi/compiler.h"

static bool check_host(struct i4_request *request)
{
    if (i4_host_has_processes() && !i4_scope()->no_disk)
        return true;
    i4_refuse(request, "MPI programs need a C compiler and a POSIX host, such as Linux or macOS; "
                       "on Windows, use WSL");
    return false;
}

/* A compiler's complaints go out as they are, like those of any compiler. */
static enum i4_exit compile(struct i4_request *request, const char *const *words, size_t count,
                            bool is_cxx)
{
    struct i4_text printed[2] = {{0}};
    struct i4_error error;
    const bool done = i4_mpi_compile(words, count, is_cxx, printed, &request->diagnostics, &error);
    const struct i4_text *errors = &printed[I4_PROCESS_ERRORS];
    if (printed[I4_PROCESS_OUTPUT].length > 0)
        i4_answer_set(request, "compiler_output", i4_json_text(printed[I4_PROCESS_OUTPUT].bytes));
    if (errors->length > 0) {
        i4_answer_set(request, "compiler_messages", i4_json_text(errors->bytes));
        i4_request_print_message(request, errors->bytes, errors->length);
    }
    i4_text_free(&printed[I4_PROCESS_OUTPUT]);
    i4_text_free(&printed[I4_PROCESS_ERRORS]);
    return done ? I4_EXIT_OK : i4_request_fail(request, &error);
}

/* ---- The program of a run ---- */

static enum i4_exit build(struct i4_request *request, struct i4_mpi_program *program,
                          size_t sources)
{
    program->scratch = i4_host_scratch_new();
    if (!program->scratch)
        return i4_refuse(request, "cannot make a temporary folder: %s", strerror(errno));
    i4_text_printf(&program->path, "%s/program", program->scratch);
    struct i4_mpi_words words = {.failed = program->path.failed};
    i4_mpi_add_words(&words, "-O2 -g -ffp-contract=off -pthread -o");
    i4_mpi_add_word(&words, program->path.bytes);
    for (size_t i = 0; i < sources; i++)
        i4_mpi_add_word(&words, request->arguments[i]);
    for (size_t i = 0; i < request->given_count; i++) {
        const struct i4_given_option given = request->given[i];
        if (strcmp(given.option->name, "cflags") == 0)
            i4_mpi_add_words(&words, given.value);
        if (strcmp(given.option->name, "define") == 0) {
            i4_mpi_add_word(&words, "-D");
            i4_mpi_add_word(&words, given.value);
        }
    }
    const enum i4_exit status = words.failed ? i4_refuse(request, "out of memory")
                                             : compile(request, words.items, words.count, false);
    i4_mpi_words_free(&words);
    return status;
}

static bool check_files(struct i4_request *request, size_t count)
{
    if (count == 0)
        i4_refuse(request, "name the program before the '--'");
    for (size_t i = 0; i < count; i++) {
        const char *path = request->arguments[i];
        struct i4_file_info info;
        if (count > 1 && !i4_mpi_is_source(path))
            i4_refuse(request,
                      "'%s' is not a C or C++ source; the program's own arguments go after '--'",
                      path);
        else if (!i4_file_info(path, true, &info))
            i4_refuse(request, "cannot read %s: %s", path, strerror(errno));
        else if (info.kind == I4_FILE_FOLDER)
            i4_refuse(request, "%s is a folder; name the program's sources", path);
        else if (!i4_mpi_is_source(path) &&
                 (i4_option_value(request, "cflags") || i4_option_value(request, "define")))
            i4_refuse(request, "%s is built already, so -D and --cflags have no use", path);
        else
            continue;
        return false;
    }
    return count > 0;
}

enum i4_exit i4_mpi_program_open(struct i4_request *request, struct i4_mpi_program *program)
{
    const size_t files = request->argument_count - request->passed_count;
    if (!check_host(request) || !check_files(request, files))
        return I4_EXIT_REFUSED;
    const char *first = request->arguments[0];
    const bool is_built = !i4_mpi_is_source(first);
    i4_text_append(&program->name, first,
                   is_built ? strlen(first) : (size_t)(strrchr(first, '.') - first));
    if (is_built)
        i4_text_printf(&program->path, "%s%s", strchr(first, '/') ? "" : "./", first);
    program->arguments = calloc(request->passed_count + 2, sizeof *program->arguments);
    if (!program->arguments || program->name.failed || program->path.failed)
        return i4_refuse(request, "out of memory");
    program->arguments[0] = i4_text_string(&program->name);
    memcpy(program->arguments + 1, request->arguments + files,
           request->passed_count * sizeof *program->arguments);
    return is_built ? I4_EXIT_OK : build(request, program, files);
}

void i4_mpi_program_close(struct i4_mpi_program *program)
{
    if (program->scratch)
        i4_host_scratch_remove(program->scratch);
    free(program->scratch);
    free(program->arguments);
    i4_text_free(&program->path);
    i4_text_free(&program->name);
}

/* ---- The compiler commands ---- */

static enum i4_exit run_compiler(struct i4_request *request, bool is_cxx)
{
    if (!check_host(request))
        return I4_EXIT_REFUSED;
    return compile(request, request->arguments, request->argument_count, is_cxx);
}

static enum i4_exit run_cc(struct i4_request *request)
{
    return run_compiler(request, false);
}

static enum i4_exit run_cxx(struct i4_request *request)
{
    return run_compiler(request, true);
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print(request, "%s", i4_json_string_of(answer, "compiler_output"));
}

const struct i4_command i4_mpi_cc_command = {
    .name = "cc",
    .arguments = "ARGUMENT…",
    .summary = "compile and link an MPI program in C, as mpicc does",
    .details = "All arguments go to cc, or to the compiler that ILLIAC_CC names. A C++ source\n"
               "selects the C++ compiler.",
    .example = "illiac mpi cc -O2 -o heat heat.c",
    .min_arguments = 1,
    .max_arguments = I4_MANY_ARGUMENTS,
    .is_raw = true,
    .run = run_cc,
    .render = render,
};

const struct i4_command i4_mpi_cxx_command = {
    .name = "c++",
    .arguments = "ARGUMENT…",
    .summary = "the same for C++, as mpicxx does",
    .details = "All arguments go to c++, or to the compiler that ILLIAC_CXX names.",
    .example = "illiac mpi c++ -O2 -o walk main.o walk.o",
    .min_arguments = 1,
    .max_arguments = I4_MANY_ARGUMENTS,
    .is_raw = true,
    .run = run_cxx,
    .render = render,
};
