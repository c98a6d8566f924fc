/* The files that are written from the tables of commands, instructions and directives. */
#ifndef I4_MANUAL_MANUAL_H
#define I4_MANUAL_MANUAL_H

#include "commands/request.h"

/* Visits the root and every command below it. `path` is "illiac net map". */
typedef void manual_visitor(struct i4_text *out, const struct i4_command *command,
                            const char *path);
void manual_visit(struct i4_text *out, manual_visitor *visit);

/* A command's options in turn, from 0; NULL after the last. --json and --help are the last two. */
const struct i4_option *manual_option(const struct i4_command *command, size_t index);

/* Adds the text, with `escape` before each character that is in `specials`. */
void manual_add_escaped(struct i4_text *out, const char *text, const char *specials,
                        const char *escape);

void manual_commands_page(struct i4_text *out);
void manual_man_page(struct i4_text *out);
void manual_bash(struct i4_text *out);
void manual_zsh(struct i4_text *out);
void manual_instructions_page(struct i4_text *out);
void manual_vim(struct i4_text *out);
void manual_vscode(struct i4_text *out);

#endif
