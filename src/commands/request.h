/* What all commands share: their options, their answer and their text.
 *
 *     words → options.c → command->run → request->answer → command->render → text
 *                                                        ↘ JSON
 */
#ifndef I4_COMMANDS_REQUEST_H
#define I4_COMMANDS_REQUEST_H

#include "base/json.h"
#include "base/scope.h"

enum i4_exit {
    I4_EXIT_OK = 0,
    I4_EXIT_WRONG = 1,
    I4_EXIT_REFUSED = 2,
    I4_EXIT_NOT_ASSEMBLED = 3,
    I4_EXIT_FAULT = 4,
    I4_EXIT_LIMIT = 5,
    I4_EXIT_INTERRUPTED = 130,
};

/* Help, the man page and shell completion all come from these tables. An option whose `value` is
 * "OUT" or "OUT.suffix" names an output file. It is checked before the
 * command runs: it must be writable, and be neither an input nor another output. */
struct i4_option {
    const char *name;  /* NULL ends a table */
    const char *value; /* as help shows it; NULL for a flag */
    const char *help;
    char letter; /* 0 if it has no short form */
};

enum { I4_OPTION_TABLES = 6, I4_MANY_ARGUMENTS = -1 };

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
    bool is_raw; /* all words after its name are arguments, unless the first is --help */

    /* Does the work, fills request->answer and writes the output files. */
    enum i4_exit (*run)(struct i4_request *request);

    /* Prints the answer as text. It is not called after a refusal or an assembly error, unless
     * request->has_results is set. */
    void (*render)(struct i4_request *request, const json_t *answer);

    /* Carries on after `run` has set request->is_open. A NULL line must close it. */
    enum i4_exit (*resume)(struct i4_request *request, const char *line);

    const struct i4_command *const *subcommands; /* in place of `run`; ends with NULL */
};

struct i4_given_option {
    const struct i4_option *option;
    const char *value; /* "" for a flag */
};

/* What a request has printed, if its client has no `write` hook. */
struct i4_printed {
    struct i4_text json;
    struct i4_text text;
    struct i4_text messages;
};

struct i4_request {
    const struct i4_command *command;
    const char **arguments;
    size_t argument_count;
    size_t passed_count;           /* the last arguments, which came after "--" */
    struct i4_given_option *given; /* in the order typed */
    size_t given_count;
    bool json;   /* --json was given, so no text is wanted */
    bool colour; /* of the text */

    /* The command fills these. */
    json_t *answer;
    struct i4_diagnostics diagnostics;
    size_t late_diagnostics; /* this many of the last are printed after the text */
    bool has_results;        /* render the answer even though the command has failed */
    bool is_text_replaced;   /* a file went to standard output instead, so do not render */
    bool is_json_complete;   /* i4_request_send has said it all, so print no more JSON */
    bool is_open;

    /* What outlives `run`, such as a machine whose words are still to be printed. */
    void *state;
    void (*free_state)(void *state);

    /* Adds members that are too large for jansson to request->out, each after a ", ". */
    void (*add_bulk)(struct i4_request *request, const void *source);
    const void *bulk_source;

    /* Only output.c uses these, but for `out`, the text that is waiting to be printed. */
    struct i4_text out;
    const struct i4_client *client;
    struct i4_printed *printed;
    size_t diagnostics_shown;
    bool is_printing_json;
    bool has_printed_json;
    bool output_failed;
};

/* ---- options.c ---- */

extern const struct i4_option i4_common_options[];

/* The command's options one by one, the common ones last, and then NULL. */
const struct i4_option *i4_command_option(const struct i4_command *command, size_t index);

/* Reads the words after the command's name. Reports a failure itself, as do the others below. */
bool i4_options_parse(struct i4_request *request, const char *const *words, size_t count);

/* The last value given for an option, or NULL. */
const char *i4_option_value(const struct i4_request *request, const char *name);

/* These leave the result alone if the option was not given. */
bool i4_option_count(struct i4_request *request, const char *name, uint64_t min, uint64_t max,
                     uint64_t *count);
bool i4_option_size(struct i4_request *request, const char *name, uint64_t *bytes);

/* ---- targets.c ---- */

/* Checks the options that name output files. */
bool i4_options_check_outputs(struct i4_request *request);

/* Checks one output file that is named in another way. `option` is for the message. */
bool i4_request_check_output(struct i4_request *request, const char *option, const char *path);

/* Writes the file that an output option names, if it was given, from what `format` adds. */
bool i4_request_save(struct i4_request *request, const char *option,
                     void (*format)(const json_t *answer, struct i4_text *out));

/* ---- output.c ---- */

#define I4_OUT_OF_MEMORY_MESSAGE "illiac: error: out of memory\n"
#define I4_OUT_OF_MEMORY_JSON                                                                      \
    "{\"status\": \"error\", \"diagnostics\": [{\"severity\": \"error\", "                         \
    "\"message\": \"out of memory\"}]}\n"

/* Takes over the value. */
void i4_answer_set(struct i4_request *request, const char *key, json_t *value);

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

/* Changes the style of what follows, if the text is coloured. */
void i4_style(struct i4_request *request, enum i4_style style);
void i4_print_styled(struct i4_request *request, enum i4_style style, const char *format, ...)
    I4_PRINTF(3, 4);

/* Prints the new diagnostics and then the text so far. False if the client takes no more output. */
bool i4_request_flush(struct i4_request *request);

/* The same, but only if much has gathered. A long `render` or `add_bulk` calls it in its loop. */
bool i4_request_flush_if_long(struct i4_request *request);

/* Prints bytes among the messages. */
void i4_request_print_message(struct i4_request *request, const char *bytes, size_t size);

/* Prints the bytes of the file "-", after the text so far. `context` is the request. */
bool i4_request_print_file(void *context, const char *bytes, size_t size);

/* False if only text is wanted, so that a costly part of the answer can be left out. */
bool i4_request_wants_json(const struct i4_request *request);

/* For a command that answers several times: prints the text so far, or the answer as one line of
 * JSON, and then empties the answer and the diagnostics. False if it could not. */
bool i4_request_send(struct i4_request *request);

/* Renders and prints the answer, and gives the final exit status. */
enum i4_exit i4_request_finish(struct i4_request *request, enum i4_exit status);

/* ---- dispatch.c, help.c, table.c ---- */

/* Runs request->command, or the one below it that the words name. `path` is "illiac net map". */
enum i4_exit i4_request_dispatch(struct i4_request *request, const char *path,
                                 const char *const *words, size_t count);
void i4_request_free(struct i4_request *request);

/* Prints the help of a command. */
void i4_help(struct i4_request *request, const struct i4_command *command, const char *path);

extern const struct i4_command i4_root_command;

#endif
