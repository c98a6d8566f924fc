/* What the commands that take a program share: its options, and showing a machine. */
#ifndef I4_CLI_PROGRAM_H
#define I4_CLI_PROGRAM_H

#include "cli/cli.h"
#include "data/place.h"
#include "setup/setup.h"

/* The machine and the assembler; then data, limits and the engine. */
extern const struct cli_option cli_machine_options[];
extern const struct cli_option cli_data_options[];

/* A zeroed one is empty. */
struct cli_program {
    struct i4_setup setup;
    struct i4_program *program;
    struct i4_machine *machine;
    bool is_only_machine; /* set by the caller, so that the declared data is not held twice */
    uint64_t max_steps;   /* UINT64_MAX for no limit */
};

/* The three stages of opening the first argument; each reports its own failure. The first reads the
 * options of the two tables, and the last also checks the places of --dump and --save. */
enum cli_exit cli_program_configure(struct cli *cli, struct cli_program *program);
enum cli_exit cli_program_assemble(struct cli *cli, struct cli_program *program);
enum cli_exit cli_program_start(struct cli *cli, struct cli_program *program);

/* All three. */
enum cli_exit cli_program_open(struct cli *cli, struct cli_program *program);
void cli_program_close(struct cli_program *program);

/* Shows each --dump, as text or as "dumps" in the answer, and writes each --save. */
enum cli_exit cli_program_deliver(struct cli *cli, const struct i4_machine *machine);

/* For a command that set cli->streams_dumps, so that cli_program_deliver noted only the names of
 * the dumps: prints the whole answer, with their words. Nothing may be added to it afterwards. */
void cli_stream_dumps(struct cli *cli, const struct i4_machine *machine, enum cli_exit status);

/* ---- show.c ---- */

/* Each row as the PE grid. */
void cli_show_place(struct cli *cli, const struct i4_machine *machine, const char *title,
                    const struct i4_place *place);
void cli_show_stats(struct cli *cli, const struct i4_machine *machine);

/* Adds "all", "none" or a picture of the enabled PEs. */
void cli_add_mask(struct i4_text *out, const struct i4_machine *machine);

json_t *cli_json_place(const struct i4_machine *machine, const struct i4_place *place);
json_t *cli_json_stats(const struct i4_machine *machine);
json_t *cli_json_config(const struct i4_config *config);
json_t *cli_json_fault(const struct i4_machine *machine);

#endif
