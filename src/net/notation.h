/* What the readers and writers of functions, pairs and paths share. */
#ifndef I4_NET_NOTATION_H
#define I4_NET_NOTATION_H

#include "base/text.h"

/* Adds the text in lower-case ASCII where it can: Greek letters become names, sub- and superscripts
 * digits and "^", arrows "->", "∘" a star, and white space a space. `out->bytes` is then not NULL.
 */
bool i4_notation_normalise(const char *text, struct i4_text *out, struct i4_error *error);

/* Decodes a file as i4_text_decode does, for a command that has no --encoding to suggest. */
bool i4_notation_decode(struct i4_text *text, struct i4_error *error);

/* Skips spaces, and then `token` if it is there. */
bool i4_notation_accept(const char **at, const char *token);

/* Reads a number below `count`, written as 13, 0b1101 or 0xd. A full address in bare bits, such as
 * 0011 among 16, is refused, since it would otherwise be read as eleven. */
bool i4_notation_word(const char *word, uint32_t count, uint32_t *number, struct i4_error *error);

/* Skips spaces, and reads such a number. */
bool i4_notation_number(const char **at, uint32_t count, uint32_t *number, struct i4_error *error);

/* The same for a node or a terminal, which may have a prefix: PU63, PE_7, P3, node 5. */
bool i4_notation_node(const char **at, uint32_t count, uint32_t *node, struct i4_error *error);

/* The text after such a prefix, in either case; or the text itself. */
const char *i4_notation_skip_prefix(const char *text);

/* Fails with "expected WHAT, but found …". */
void i4_notation_expected(const char *at, const char *what, struct i4_error *error);

#define i4_fail_expected(error, at, what) (i4_notation_expected(at, what, error), i4_failure())

/* Adds the lowest `bits` bits, at most 32, the highest first. */
void i4_notation_add_bits(struct i4_text *out, uint32_t value, unsigned bits);

/* Puts "SUBJECT 'text': " before a message about the input, and cuts a long text short. */
void i4_notation_blame(struct i4_error *error, const char *subject, const char *text);

#endif
