/* Characters of UTF-8 text: walking, measuring and folding them. */
#ifndef I4_BASE_UNICODE_H
#define I4_BASE_UNICODE_H

#include "base/text.h"

enum { I4_CHAR_BROKEN = -1, I4_CHAR_DROPPED = -2 };

/* The character at *at (< length), which moves past it; I4_CHAR_BROKEN for one bad byte. */
int32_t i4_utf8_next(const char *bytes, size_t length, size_t *at);

/* The start of the character that holds byte `at`. */
size_t i4_utf8_floor(const char *bytes, size_t at);

bool i4_utf8_is_valid(const char *bytes, size_t length);
size_t i4_utf8_count(const char *bytes, size_t length);

/* In terminal columns; a tab counts as one. */
size_t i4_utf8_width(const char *bytes, size_t length);

void i4_utf8_add(struct i4_text *text, int32_t character);

bool i4_char_is_printable(int32_t character);

/* A letter, a mark on one, or a digit, of any script. */
bool i4_char_is_wordlike(int32_t character);

/* The ASCII character that a full-width or typographic form stands for, else the character itself.
 * An invisible one, such as a zero-width space, gives I4_CHAR_DROPPED. */
int32_t i4_char_fold(int32_t character);

/* Adds the text with each character folded. */
void i4_utf8_add_folded(struct i4_text *text, const char *bytes, size_t length);

/* Adds the form in which names are compared: composed and without case. */
void i4_utf8_add_key(struct i4_text *text, const char *bytes, size_t length);

#endif
