/* What the commands of `illiac` share: options, output and failure. */
#ifndef I4_COMMANDS_REQUEST_H
#define I4_COMMANDS_REQUEST_H

#include <jansson.h>
#include <stdatomic.h>

#include "base/diagnostics.h"
#include "base/number.h"

enum i4_exit {
    I4_EXIT_OK = 0,
    I4_EXIT_WRONG = 1,
    I4_EXIT_REFUSED = 2,
    I4_EXIT_NOT_ASSEMBLED = 3,
    I4_EXIT_FAULT = 4,
    I4_EXIT_LIMIT = 5,
    I4_EXIT_INTERRUPTED = 130,
};

/* Help, the man page and shell completion all come from these tables. */
struct i4_option {
    const char *name;  /* NULL ends a table */
    const char *value; /* as help shows it; NULL for a flag */
    const char *help;
    char letter; /* 0 if it has no short form */
};

enum { I4_OPTION_TABLES = 4, I4_MANY_ARGUMENTS = -1 };

struct i4_request;

struct i4_command {
    const char *name;
    const char *arguments; /* as help shows them */
    const char *summary;   /* one line, in lower case */
    const char *details;   /* lines of at most 80 columns, or NULL */
    const char *example;   /* a whole command line */
    int min_arguments;
    int max_arguments;                                 /* or I4_MANY_ARGUMENTS */
    const struct i4_option *options[I4_OPTION_TABLES]; /* --json and --help need no entry */
    enum i4_exit (*run)(struct i4_request *request);
    const struct i4_command *const *subcommands; /* in place of `run`; ends with NULL */
};

struct i4_given_option {
    const struct i4_option *option;
    const char *value; /* "" for a flag */
};

/* A command fills `answer` if `json` is set, and else `out`; main prints the one that is wanted. */
struct i4_request {
    const struct i4_command *command;
    char **argv; /* the whole command line */
    const char **arguments;
    size_t argument_count;
    struct i4_given_option *given; /* in the order typed */
    size_t given_count;
    bool json;
    bool colour;        /* of standard output */
    bool streams_dumps; /* the command ends with i4_stream_dumps */
    json_t *answer;     /* a command that prints its own JSON lines frees it and sets it to NULL */
    struct i4_text out;
    struct i4_diagnostics diagnostics;
    size_t diagnostics_shown;
};

/* ---- options.c ---- */

extern const struct i4_option i4_common_options[];

/* Reads the words after the command's name. Reports a failure itself, as do the others below. */
bool i4_options_parse(struct i4_request *request, int count, char **words);

/* The last value given for an option, or NULL. */
const char *i4_option_value(const struct i4_request *request, const char *name);

/* These leave the result alone if the option was not given. */
bool i4_option_count(struct i4_request *request, const char *name, uint64_t least, uint64_t most,
                     uint64_t *count);
bool i4_option_size(struct i4_request *request, const char *name, uint64_t *bytes);

/* ---- output.c ---- */

/* Both record an error and give the exit status that goes with it. */
enum i4_exit i4_request_fail(struct i4_request *request, const struct i4_error *error);
enum i4_exit i4_refuse(struct i4_request *request, const char *format, ...) I4_PRINTF(2, 3);

/* Adds to the text output. What is not printable in a user's text is replaced. */
void i4_print(struct i4_request *request, const char *format, ...) I4_PRINTF(2, 3);

enum i4_style {
    I4_STYLE_PLAIN,
    I4_STYLE_BOLD,
    I4_STYLE_DIM,
    I4_STYLE_GOOD,
    I4_STYLE_BAD,
    I4_STYLE_ACCENT
};

/* Changes the style of what follows, if standard output is coloured. */
void i4_style(struct i4_request *request, enum i4_style style);
void i4_print_styled(struct i4_request *request, enum i4_style style, const char *format, ...)
    I4_PRINTF(3, 4);

/* Writes the new diagnostics to standard error, and then the text output unless JSON is wanted.
 * False if standard output has failed. */
bool i4_request_flush(struct i4_request *request);

/* Writes the text output now if much of it has gathered, unless JSON is wanted. */
void i4_request_flush_if_long(struct i4_request *request);

/* Prints the answer but for its closing brace, and frees it; the caller prints the rest. False,
 * with nothing printed, if memory has run out. */
bool i4_begin_answer(struct i4_request *request, enum i4_exit status);

/* Prints whatever is left, and gives the final exit status. */
enum i4_exit i4_request_finish(struct i4_request *request, enum i4_exit status);

bool i4_wants_colour(int descriptor);

/* Draws a bar on standard error, if that is a terminal; done == total clears it. */
void i4_progress(const char *label, uint64_t done, uint64_t total);

/* From now on Ctrl-C raises the flag that is returned, in place of ending the process. */
atomic_bool *i4_catch_interrupt(void);

/* ---- json.c ---- */

/* After this, a value that jansson failed to allocate makes the command fail as a whole, so no
 * caller need check for one. */
void i4_json_watch_memory(void);
bool i4_json_lost_memory(void);

/* Takes over the value. */
void i4_answer_set(struct i4_request *request, const char *key, json_t *value);

json_t *i4_json_text(const char *text); /* of any bytes */
json_t *i4_json_float(double value);    /* "nan", "inf" and "-inf" are strings */
json_t *i4_json_count(uint64_t count);  /* a string above 2⁵³ */
json_t *i4_json_word(uint64_t word, enum i4_type type);
json_t *i4_json_diagnostics(const struct i4_diagnostics *diagnostics);

/* The text of i4_json_word, made without allocating. Returns out. */
char *i4_json_word_text(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE]);

/* Adds the value on one line, with floats as short as will read back. */
void i4_json_format(json_t *value, struct i4_text *out);

/* ---- dispatch.c, help.c, commands.c ---- */

/* Runs the command, or the one below it that the arguments name, and gives the exit status. */
int i4_main(const struct i4_command *command, const char *path, int argc, char **argv);

/* `path` is "illiac net map". */
void i4_help(struct i4_request *request, const struct i4_command *command, const char *path);

extern const struct i4_command i4_root_command;

#endif
