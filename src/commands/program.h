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
    bool is_only_machine; /* set by the caller, so that the declared data is not held twice */
    uint64_t max_steps;   /* UINT64_MAX for no limit */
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

/* Shows each --dump, as text or as "dumps" in the answer, and writes each --save. */
enum i4_exit i4_request_deliver(struct i4_request *request, const struct i4_machine *machine);

/* For a command that set request->streams_dumps, so that i4_request_deliver noted only the names of
 * the dumps: prints the whole answer, with their words. Nothing may be added to it afterwards. */
void i4_stream_dumps(struct i4_request *request, const struct i4_machine *machine,
                     enum i4_exit status);

/* ---- show.c ---- */

/* Each row as the PE grid. */
void i4_show_place(struct i4_request *request, const struct i4_machine *machine, const char *title,
                   const struct i4_place *place);
void i4_show_stats(struct i4_request *request, const struct i4_machine *machine);

/* Adds "all", "none" or a picture of the enabled PEs. */
void i4_add_mask(struct i4_text *out, const struct i4_machine *machine);

json_t *i4_json_place(const struct i4_machine *machine, const struct i4_place *place);
json_t *i4_json_shape(struct i4_dimensions shape); /* [rows, columns], or null */
json_t *i4_json_stats(const struct i4_machine *machine);
json_t *i4_json_config(const struct i4_config *config);
json_t *i4_json_fault(const struct i4_machine *machine);

#endif
