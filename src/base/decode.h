/* The one decoder for sources, tables, lab files and scripts. */
#ifndef I4_BASE_DECODE_H
#define I4_BASE_DECODE_H

#include "base/text.h"

/* Turns a file's bytes, in place, into UTF-8 without a BOM or a NUL, each line ended by "\n".
 * `encoding` is a name that iconv knows, or NULL to tell by the content. The message of a failure
 * does not name the file. */
bool i4_text_decode(struct i4_text *text, const char *encoding, struct i4_error *error);

#endif
