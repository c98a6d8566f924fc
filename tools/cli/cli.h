/* What the commands of `illiac` share: options, output and failure. */
#ifndef I4_CLI_CLI_H
#define I4_CLI_CLI_H

#include <jansson.h>
#include <stdatomic.h>

#include "base/diagnostics.h"
#include "base/number.h"

enum cli_exit {
    CLI_OK = 0,
    CLI_WRONG = 1,
    CLI_REFUSED = 2,
    CLI_NOT_ASSEMBLED = 3,
    CLI_FAULT = 4,
    CLI_LIMIT = 5,
    CLI_INTERRUPTED = 130,
};

/* Help, the man page and shell completion all come from these tables. */
struct cli_option {
    const char *name;  /* NULL ends a table */
    const char *value; /* as help shows it; NULL for a flag */
    const char *help;
    char letter; /* 0 if it has no short form */
};

enum { CLI_OPTION_TABLES = 4, CLI_MANY = -1 };

struct cli;

struct cli_command {
    const char *name;
    const char *arguments; /* as help shows them */
    const char *summary;   /* one line, in lower case */
    const char *details;   /* lines of at most 80 columns, or NULL */
    const char *example;   /* a whole command line */
    int least_arguments;
    int most_arguments;                                  /* or CLI_MANY */
    const struct cli_option *options[CLI_OPTION_TABLES]; /* --json and --help need no entry */
    enum cli_exit (*run)(struct cli *cli);
    const struct cli_command *const *subcommands; /* in place of `run`; ends with NULL */
};

struct cli_given {
    const struct cli_option *option;
    const char *value; /* "" for a flag */
};

/* A command fills `answer` if `json` is set, and else `out`; main prints the one that is wanted. */
struct cli {
    const struct cli_command *command;
    char **argv; /* the whole command line */
    const char **arguments;
    size_t argument_count;
    struct cli_given *given; /* in the order typed */
    size_t given_count;
    bool json;
    bool colour;        /* of standard output */
    bool streams_dumps; /* the command ends with cli_stream_dumps */
    json_t *answer;     /* a command that prints its own JSON lines frees it and sets it to NULL */
    struct i4_text out;
    struct i4_diagnostics diagnostics;
    size_t diagnostics_shown;
};

/* ---- options.c ---- */

extern const struct cli_option cli_common_options[];

/* Reads the words after the command's name. Reports a failure itself, as do the others below. */
bool cli_parse(struct cli *cli, int count, char **words);

/* The last value given for an option, or NULL. */
const char *cli_value(const struct cli *cli, const char *name);

/* These leave the result alone if the option was not given. */
bool cli_count(struct cli *cli, const char *name, uint64_t least, uint64_t most, uint64_t *count);
bool cli_size(struct cli *cli, const char *name, uint64_t *bytes);

/* ---- output.c ---- */

/* Both record an error and give the exit status that goes with it. */
enum cli_exit cli_fail(struct cli *cli, const struct i4_error *error);
enum cli_exit cli_refuse(struct cli *cli, const char *format, ...) I4_PRINTF(2, 3);

/* Adds to the text output. What is not printable in a user's text is replaced. */
void cli_print(struct cli *cli, const char *format, ...) I4_PRINTF(2, 3);

enum cli_style { CLI_PLAIN, CLI_BOLD, CLI_DIM, CLI_GOOD, CLI_BAD, CLI_ACCENT };

/* Changes the style of what follows, if standard output is coloured. */
void cli_style(struct cli *cli, enum cli_style style);
void cli_print_styled(struct cli *cli, enum cli_style style, const char *format, ...)
    I4_PRINTF(3, 4);

/* Writes the new diagnostics to standard error, and then the text output unless JSON is wanted.
 * False if standard output has failed. */
bool cli_flush(struct cli *cli);

/* Writes the text output now if much of it has gathered, unless JSON is wanted. */
void cli_flush_if_long(struct cli *cli);

/* Prints the answer but for its closing brace, and frees it; the caller prints the rest. False,
 * with nothing printed, if memory has run out. */
bool cli_begin_answer(struct cli *cli, enum cli_exit status);

/* Prints whatever is left, and gives the final exit status. */
enum cli_exit cli_finish(struct cli *cli, enum cli_exit status);

bool cli_wants_colour(int descriptor);

/* Draws a bar on standard error, if that is a terminal; done == total clears it. */
void cli_progress(const char *label, uint64_t done, uint64_t total);

/* From now on Ctrl-C raises the flag that is returned, in place of ending the process. */
atomic_bool *cli_catch_interrupt(void);

/* ---- json.c ---- */

/* After this, a value that jansson failed to allocate makes the command fail as a whole, so no
 * caller need check for one. */
void cli_json_watch_memory(void);
bool cli_json_lost_memory(void);

/* Takes over the value. */
void cli_answer(struct cli *cli, const char *key, json_t *value);

json_t *cli_json_text(const char *text); /* of any bytes */
json_t *cli_json_float(double value);    /* "nan", "inf" and "-inf" are strings */
json_t *cli_json_count(uint64_t count);  /* a string above 2⁵³ */
json_t *cli_json_word(uint64_t word, enum i4_type type);
json_t *cli_json_diagnostics(const struct i4_diagnostics *diagnostics);

/* The text of cli_json_word, made without allocating. Returns out. */
char *cli_json_word_text(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE]);

/* Adds the value on one line, with floats as short as will read back. */
void cli_json_format(json_t *value, struct i4_text *out);

/* ---- dispatch.c, help.c, commands.c ---- */

/* Runs the command, or the one below it that the arguments name, and gives the exit status. */
int cli_main(const struct cli_command *command, const char *path, int argc, char **argv);

/* `path` is "illiac net map". */
void cli_help(struct cli *cli, const struct cli_command *command, const char *path);

extern const struct cli_command cli_root;

#endif
