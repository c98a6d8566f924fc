/* `illiac mpi run`: one run, or one for each network and each number of ranks. */
#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"
#include "commands/mpi/command.h"
#include "commands/net/net.h"
#include "commands/sim/sim.h"

enum { MAX_NETWORKS = 16, MAX_SIZES = 32 };

static const struct i4_option run_options[] = {
    {"ranks", "N[,N…]", "the number of ranks; several are compared", 'n'},
    {"net", "SPEC[/SPEC…]", "the network (default dawning2000); several are compared", 0},
    {"define", "NAME=VALUE", "define a macro for the compiler", 'D'},
    {"cflags", "FLAGS", "more words for the compiler, with spaces between them", 0},
    {"quiet", NULL, "print only what the program prints", 'q'},
    {"timeline", "OUT.svg", "draw each rank over time, with messages and the critical path", 0},
    {"window", "FROM:TO", "the part of the run that the timeline shows, such as 1ms:2ms", 0},
    {"trace", "OUT.json", "write the run in the Trace Event format, which Perfetto opens", 0},
    {"matrix", "OUT.svg", "draw how many bytes each rank sent to each other", 0},
    {"csv", "OUT.csv", "write a table of the ranks, or of the runs that are compared", 0},
    {"plot", "OUT.svg", "draw the same as a chart", 0},
    {0},
};

struct study {
    const char *networks[MAX_NETWORKS];
    size_t network_count;
    uint32_t sizes[MAX_SIZES];
    size_t size_count;
    uint64_t window[2];
    struct i4_arena arena;
    struct i4_mpi_program program;
};

/* ---- Options ---- */

/* Copies the text up to a separator, and moves past it; *rest becomes NULL after the last piece. */
static const char *next_piece(struct i4_request *request, struct study *study, const char **rest,
                              const char *separators)
{
    const size_t length = strcspn(*rest, separators);
    const char *piece = i4_arena_copy(&study->arena, *rest, length);
    *rest = (*rest)[length] ? *rest + length + 1 : NULL;
    if (!piece)
        i4_refuse(request, "out of memory");
    return piece;
}

static bool read_sizes(struct i4_request *request, struct study *study)
{
    const char *rest = i4_option_value(request, "ranks");
    if (!rest)
        i4_refuse(request, "give the number of ranks, such as -n 4");
    while (rest) {
        struct i4_error error;
        uint64_t size = 0;
        const char *piece = next_piece(request, study, &rest, ",");
        if (!piece)
            return false;
        if (!i4_count_parse(piece, 1, I4_MPI_MAX_RANKS, &size, &error) ||
            !(study->size_count < MAX_SIZES ||
              i4_fail(&error, "at most %d numbers can be compared", MAX_SIZES))) {
            i4_refuse(request, "-n: %s", error.message);
            return false;
        }
        study->sizes[study->size_count++] = (uint32_t)size;
    }
    return study->size_count > 0;
}

/* A path has slashes of its own, so files are compared by repeating the option. */
static bool read_networks(struct i4_request *request, struct study *study)
{
    for (size_t i = 0; i < request->given_count; i++) {
        const char *rest =
            strcmp(request->given[i].option->name, "net") == 0 ? request->given[i].value : NULL;
        while (rest) {
            const char *file = strstr(rest, "file:");
            const char *spec = next_piece(request, study, &rest,
                                          file && file < rest + strcspn(rest, "/") ? "" : "/");
            if (spec && study->network_count == MAX_NETWORKS)
                i4_refuse(request, "--net: at most %d networks can be compared", MAX_NETWORKS);
            if (!spec || study->network_count == MAX_NETWORKS)
                return false;
            study->networks[study->network_count++] = spec;
        }
    }
    if (study->network_count == 0)
        study->networks[study->network_count++] = "dawning2000";
    return true;
}

static bool read_window(struct i4_request *request, struct study *study)
{
    const char *rest = i4_option_value(request, "window");
    if (!rest)
        return true;
    const char *from = next_piece(request, study, &rest, ":");
    if (!from || (rest && !(i4_mpi_read_time(request, "window", from, &study->window[0]) &&
                            i4_mpi_read_time(request, "window", rest, &study->window[1]))))
        return false;
    if (study->window[0] >= study->window[1])
        i4_refuse(request, "--window needs a start and a later end, such as 1ms:2ms");
    else if (!i4_option_value(request, "timeline"))
        i4_refuse(request, "--window has no use without --timeline");
    return request->diagnostics.errors == 0;
}

/* So that a mistake in the last run is found before the first. */
static bool check_machines(struct i4_request *request, const struct study *study)
{
    bool done = true;
    for (size_t i = 0; done && i < study->network_count * study->size_count; i++) {
        struct i4_mpi_machine machine = {0};
        done = i4_mpi_machine_open(request, study->networks[i / study->size_count],
                                   study->sizes[i % study->size_count], &machine);
        i4_mpi_machine_close(&machine);
    }
    return done;
}

static void note_unused_options(struct i4_request *request)
{
    const char *model = i4_option_value(request, "model");
    if (!model || strcmp(model, "formula") != 0)
        return;
    for (const struct i4_option *option = i4_sim_router_options; option->name; option++)
        if (i4_option_value(request, option->name) && strcmp(option->name, "seed") != 0)
            i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                               "the formula has no routers, so --%s changes nothing", option->name);
}

/* ---- Runs ---- */

/* The program's bytes are passed on as they are, so that it can write a picture or use colours. */
static bool print_live(void *context, enum i4_process_stream stream, const char *bytes, size_t size)
{
    struct i4_request *request = context;
    if (stream == I4_PROCESS_OUTPUT)
        return i4_request_print_file(request, bytes, size);
    i4_request_print_message(request, bytes, size);
    return true;
}

static enum i4_exit exit_for(enum i4_mpi_status status)
{
    static const enum i4_exit exits[] = {I4_EXIT_OK, I4_EXIT_FAULT, I4_EXIT_FAULT, I4_EXIT_LIMIT,
                                         I4_EXIT_INTERRUPTED};
    return exits[status];
}

static bool save_records(struct i4_request *request, const struct study *study,
                         const struct i4_mpi_result *result, const char *title)
{
    const char *timeline = i4_option_value(request, "timeline");
    const char *trace = i4_option_value(request, "trace");
    const char *matrix = i4_option_value(request, "matrix");
    struct i4_text pictures[2] = {{0}};
    struct i4_error error;
    if (timeline)
        i4_mpi_draw_timeline(result, title, study->window[0],
                             study->window[1] ? study->window[1] : result->time, &pictures[0]);
    if (matrix)
        i4_mpi_draw_traffic(result, title, &pictures[1]);
    if ((timeline || trace) && result->is_record_full)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "only the first %d spans and messages were recorded",
                           I4_MPI_MAX_RECORDS);
    const bool done = (!timeline || i4_file_write(timeline, &pictures[0], &error)) &&
                      (!matrix || i4_file_write(matrix, &pictures[1], &error)) &&
                      (!trace || i4_mpi_write_trace(result, trace, &error));
    i4_text_free(&pictures[0]);
    i4_text_free(&pictures[1]);
    return done || i4_sim_fail(request, &error);
}

/* With `runs`, the run is one of several and is added there. Otherwise it is the answer. */
static enum i4_exit run_machine(struct i4_request *request, const struct study *study,
                                struct i4_mpi_settings settings, json_t *runs)
{
    settings.program = study->program.path.bytes;
    settings.arguments = study->program.arguments;
    settings.print = runs || request->json || !request->client->write ? NULL : print_live;
    settings.context = request;
    struct i4_mpi_result result;
    struct i4_error error;
    struct i4_text title = {0};
    i4_text_printf(&title, "%u rank%s on %s", settings.job->ranks, i4_plural(settings.job->ranks),
                   i4_network_spec(settings.job->network));
    const bool has_run = i4_mpi_run(&settings, &result, &request->diagnostics, &error);
    enum i4_exit status = has_run ? exit_for(result.status) : i4_request_fail(request, &error);
    if (has_run) {
        json_t *run = i4_mpi_json_run(&settings, &result, !runs);
        if (runs) {
            json_array_append(runs, run);
        } else {
            json_object_update(request->answer, run);
            i4_answer_set(request, "output_printed", json_boolean(settings.print));
        }
        json_decref(run);
        i4_mpi_explain(request, &result, runs ? i4_text_string(&title) : NULL);
        request->has_results = true;
        if (status != I4_EXIT_INTERRUPTED &&
            !save_records(request, study, &result, i4_text_string(&title)))
            status = I4_EXIT_REFUSED;
    }
    request->diagnostics.failed |= title.failed;
    i4_text_free(&title);
    i4_mpi_result_free(&result);
    return status;
}

static enum i4_exit run_once(struct i4_request *request, const struct study *study, size_t index,
                             json_t *runs)
{
    struct i4_mpi_machine machine = {0};
    const enum i4_exit status =
        i4_mpi_machine_open(request, study->networks[index / study->size_count],
                            study->sizes[index % study->size_count], &machine)
            ? run_machine(request, study, machine.settings, runs)
            : I4_EXIT_REFUSED;
    i4_mpi_machine_close(&machine);
    return status;
}

static bool has_halted(const json_t *run)
{
    return strcmp(i4_json_string_of(run, "status"), "halted") == 0;
}

/* Several sizes are compared with the first size on the same network; else all with the first. */
static void add_speedup(const struct study *study, json_t *runs, size_t index)
{
    json_t *run = json_array_get(runs, index);
    const json_t *base =
        json_array_get(runs, study->size_count > 1 ? index - index % study->size_count : 0);
    const double seconds = i4_json_float_of(run, "seconds");
    const double speedup = i4_json_float_of(base, "seconds") / seconds;
    const bool is_known = has_halted(run) && has_halted(base) && seconds > 0 && speedup > 0;
    json_object_set_new(run, "series", i4_json_text(study->networks[index / study->size_count]));
    json_object_set_new(run, "speedup", is_known ? i4_json_float(speedup) : json_null());
    json_object_set_new(run, "efficiency",
                        is_known ? i4_json_float(speedup * study->sizes[0] /
                                                 study->sizes[index % study->size_count])
                                 : json_null());
}

static enum i4_exit compare(struct i4_request *request, const struct study *study)
{
    const size_t count = study->network_count * study->size_count;
    json_t *runs = json_array();
    if (!runs)
        return I4_EXIT_REFUSED;
    enum i4_exit status = I4_EXIT_OK;
    for (size_t i = 0; i < count && status != I4_EXIT_REFUSED && status != I4_EXIT_INTERRUPTED;
         i++) {
        i4_progress("runs", i, count);
        const enum i4_exit own = run_once(request, study, i, runs);
        add_speedup(study, runs, i);
        if (status == I4_EXIT_OK || own == I4_EXIT_REFUSED || own == I4_EXIT_INTERRUPTED) {
            status = own;
            json_object_set(request->answer, "status",
                            json_object_get(json_array_get(runs, i), "status"));
        }
    }
    i4_progress("runs", count, count);
    json_t *sizes = json_array();
    for (size_t i = 0; i < study->size_count; i++)
        json_array_append_new(sizes, json_integer(study->sizes[i]));
    i4_answer_set(request, "sizes", sizes);
    i4_answer_set(request, "runs", runs);
    return status;
}

static enum i4_exit run_study(struct i4_request *request, struct study *study)
{
    if (!read_sizes(request, study) || !read_networks(request, study) ||
        !read_window(request, study))
        return I4_EXIT_REFUSED;
    const bool is_single = study->network_count * study->size_count == 1;
    if (!is_single &&
        !i4_sim_exclude(request, (const char *const[]){"timeline", "trace", "matrix", NULL},
                        "several runs"))
        return I4_EXIT_REFUSED;
    enum i4_exit status = check_machines(request, study)
                              ? i4_mpi_program_open(request, &study->program)
                              : I4_EXIT_REFUSED;
    if (status != I4_EXIT_OK)
        return status;
    note_unused_options(request);
    status = is_single ? run_once(request, study, 0, NULL) : compare(request, study);
    if (status != I4_EXIT_REFUSED && status != I4_EXIT_INTERRUPTED &&
        !(i4_request_save(request, "csv", i4_mpi_format_csv) &&
          i4_request_save(request, "plot", i4_mpi_format_plot)))
        return I4_EXIT_REFUSED;
    return status;
}

static enum i4_exit run(struct i4_request *request)
{
    struct study study = {0};
    const enum i4_exit status = run_study(request, &study);
    i4_mpi_program_close(&study.program);
    i4_arena_free(&study.arena);
    return status;
}

static const struct i4_command run_command = {
    .name = "run",
    .arguments = "PROGRAM.c… [-- ARGUMENT…]",
    .summary = "run an MPI program on a simulated network",
    .details = "The program is C or C++ source, or an executable from 'illiac mpi cc'. Each rank\n"
               "is a process that runs native code with all your rights: this is no sandbox.",
    .example = "illiac mpi run heat.c -n 16 --net dawning1000 --timeline heat.svg",
    .min_arguments = 1,
    .max_arguments = I4_MANY_ARGUMENTS,
    .options = {run_options, i4_mpi_machine_options, i4_sim_router_options, i4_network_options},
    .run = run,
    .render = i4_mpi_render,
};

extern const struct i4_command i4_mpi_cc_command;
extern const struct i4_command i4_mpi_cxx_command;

const struct i4_command i4_mpi_command = {
    .name = "mpi",
    .arguments = "COMMAND",
    .summary = "message-passing programs on the Dawning machines and other networks",
    .example = "illiac mpi run pi.c -n 8",
    .subcommands = (const struct i4_command *const[]){&run_command, &i4_mpi_cc_command,
                                                      &i4_mpi_cxx_command, NULL},
};
