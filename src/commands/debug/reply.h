/* The debugger's replies. A reply becomes a JSON answer, and the text is made from that. */
#ifndef I4_COMMANDS_DEBUG_REPLY_H
#define I4_COMMANDS_DEBUG_REPLY_H

#include "commands/program.h"
#include "debug/console.h"

/* ---- json.c; these add to request->answer ---- */

/* What every answer holds. */
void i4_debug_answer_position(struct i4_request *request, const struct i4_debugger *debugger);

/* What a move adds: the enabled PEs and the next instruction. */
void i4_debug_answer_next(struct i4_request *request, const struct i4_machine *machine);

/* The console's last reply. */
void i4_debug_answer(struct i4_request *request, const struct i4_console *console);

/* ---- values.c ---- */

/* {"place": "A+2", "pe": 5}, where the PE may be null. A word of a matrix has its "element" too. */
json_t *i4_debug_json_word(struct i4_request *request, const struct i4_machine *machine,
                           const struct i4_selection *word);

/* Sets a key to the word's value. If it was taken for an integer, so does KEY_integer. */
void i4_debug_set_value(json_t *object, const char *key, const struct i4_selection *word,
                        uint64_t value);

/* Adds the selection to "dumps" and "places". */
void i4_debug_answer_values(struct i4_request *request, const struct i4_machine *machine,
                            const char *title, const struct i4_selection *selection);
void i4_debug_answer_mask(struct i4_request *request, const struct i4_machine *machine);
void i4_debug_answer_pe(struct i4_request *request, struct i4_debugger *debugger, uint32_t pe);

/* ---- text.c ---- */

/* The words of a whole table are read from the machine, as they are for --dump. All else comes from
 * the answer. */
void i4_debug_render(struct i4_request *request, const json_t *answer,
                     const struct i4_machine *machine);

/* The text of the console's last reply, for a front end that has no request. */
void i4_debug_add_text(struct i4_text *out, const struct i4_console *console);

#endif
