/* What the commands that take a program share: its options, and showing a machine. */
#ifndef I4_COMMANDS_PROGRAM_H
#define I4_COMMANDS_PROGRAM_H

#include "commands/request.h"
#include "data/place.h"
#include "setup/setup.h"

/* The machine and the assembler; then data, limits and the engine. */
extern const struct i4_option i4_machine_options[];
extern const struct i4_option i4_data_options[];

/* A zeroed one is empty. */
struct i4_session_program {
    struct i4_setup setup;
    struct i4_program *program;
    struct i4_machine *machine;
    struct i4_replay *replay; /* with --lab */
    bool is_only_machine;     /* set by the caller, so that the declared data is not held twice */
    uint64_t max_steps;       /* UINT64_MAX for no limit */
};

/* The three stages of opening the first argument; each reports its own failure. The first reads the
 * options of the two tables, and the last also checks the places of --dump and --save. */
enum i4_exit i4_request_configure(struct i4_request *request, struct i4_session_program *program);
enum i4_exit i4_request_assemble(struct i4_request *request, struct i4_session_program *program);
enum i4_exit i4_request_start_program(struct i4_request *request,
                                      struct i4_session_program *program);

/* All three. */
enum i4_exit i4_request_open_program(struct i4_request *request,
                                     struct i4_session_program *program);
void i4_request_close_program(struct i4_session_program *program);

/* ---- places.c: --dump and --save ---- */

/* The PLACE of a --dump or a --save, or NULL for any other option. It is kept in *text. */
const char *i4_place_option(const struct i4_given_option *given, struct i4_text *text);

/* Checks the places and the files, before the run. */
enum i4_exit i4_request_check_places(struct i4_request *request, const struct i4_machine *machine);

/* Writes each --save, and makes "dumps" part of the JSON. The machine must last as long as the
 * request, since the words do not pass through jansson. */
enum i4_exit i4_request_deliver(struct i4_request *request, const struct i4_machine *machine);

/* Writes one place now. `value` is PLACE=FILE. */
bool i4_request_save_place(struct i4_request *request, const struct i4_machine *machine,
                           const char *value, struct i4_error *error);

/* Prints each --dump, and each --save to standard output. */
void i4_show_dumps(struct i4_request *request, const struct i4_machine *machine);

/* ---- show.c ---- */

/* Each row as the PE grid. */
void i4_show_place(struct i4_request *request, const struct i4_machine *machine, const char *title,
                   const struct i4_place *place);

/* Adds "all", "none" or a picture of the enabled PEs. */
void i4_add_mask(struct i4_text *out, const struct i4_machine *machine);

json_t *i4_json_shape(struct i4_dimensions shape); /* [rows, columns], or null */
json_t *i4_json_config(const struct i4_config *config);
json_t *i4_json_fault(const struct i4_machine *machine);

/* ---- stats.c ---- */

json_t *i4_json_stats(const struct i4_machine *machine);

/* From what i4_json_config and i4_json_stats made. */
void i4_show_stats(struct i4_request *request, const json_t *machine, const json_t *stats);

#endif
