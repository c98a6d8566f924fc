/* What the files of `illiac mpi` share. */
#ifndef I4_COMMANDS_MPI_COMMAND_H
#define I4_COMMANDS_MPI_COMMAND_H

#include "commands/request.h"
#include "mpi/run.h"

/* ---- machine.c ---- */

extern const struct i4_option i4_mpi_machine_options[];

struct i4_mpi_machine {
    struct i4_network *network;
    struct i4_model *model;
    struct i4_job job;
    struct i4_mpi_settings settings; /* without the program */
};

/* Reads the options, and reports a failure itself. The machine starts zeroed, must stay where it
 * is, and is to be closed either way. */
bool i4_mpi_machine_open(struct i4_request *request, const char *spec, uint32_t ranks,
                         struct i4_mpi_machine *machine);
void i4_mpi_machine_close(struct i4_mpi_machine *machine);

/* Reads a time such as "10us" into picoseconds. */
bool i4_mpi_read_time(struct i4_request *request, const char *option, const char *text,
                      uint64_t *time);

/* ---- compile.c ---- */

/* The executable that `mpi run` is given, or builds in a folder of its own. */
struct i4_mpi_program {
    struct i4_text path;
    struct i4_text name;
    const char **arguments;
    char *scratch;
};

/* The program starts zeroed, and is to be closed either way. */
enum i4_exit i4_mpi_program_open(struct i4_request *request, struct i4_mpi_program *program);
void i4_mpi_program_close(struct i4_mpi_program *program);

/* ---- answer.c ---- */

/* What every run has. `details` adds the traffic between each pair of ranks. */
json_t *i4_mpi_json_run(const struct i4_mpi_settings *settings, const struct i4_mpi_result *result,
                        bool details);

/* Adds the error that says why a run did not halt. */
void i4_mpi_explain(struct i4_request *request, const struct i4_mpi_result *result,
                    const char *which_run);

/* ---- text.c, charts.c ---- */

void i4_mpi_render(struct i4_request *request, const json_t *answer);

struct i4_mpi_time_text {
    char text[32];
};

/* Four digits and a unit: "12.13 ms". */
struct i4_mpi_time_text i4_mpi_format_time(double seconds);

void i4_mpi_format_csv(const json_t *answer, struct i4_text *csv);
void i4_mpi_format_plot(const json_t *answer, struct i4_text *svg);

/* ---- timeline.c, trace.c: too long for the answer, so made from the result ---- */

extern const char *const i4_mpi_activity_names[];

void i4_mpi_draw_timeline(const struct i4_mpi_result *result, const char *title, uint64_t from,
                          uint64_t to, struct i4_text *svg);
void i4_mpi_draw_traffic(const struct i4_mpi_result *result, const char *title,
                         struct i4_text *svg);
bool i4_mpi_write_trace(const struct i4_mpi_result *result, const char *path,
                        struct i4_error *error);

#endif
