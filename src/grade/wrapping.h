/* Programs as students hand them in: under any name, and perhaps pasted from a chat or a web page.
 */
#ifndef I4_GRADE_WRAPPING_H
#define I4_GRADE_WRAPPING_H

#include "base/text.h"

/* Whether at least half of the lines that are not blank or comments are statements. */
bool i4_source_looks_like_program(const char *text);

/* Adds a file's bytes for the assembler. If it has Markdown fences, all but the fenced code is left
 * out, and the lines keep their numbers. UTF-8 gets a byte-order mark, so that it overrides the
 * `encoding` which is meant for the rest of the class. */
void i4_source_unwrap(struct i4_text *out, const char *bytes, size_t size, const char *encoding);

#endif
