/* The one decoder for sources, tables, lab files and scripts. */
#ifndef I4_BASE_DECODE_H
#define I4_BASE_DECODE_H

#include <iconv.h>

#include "base/text.h"

/* Turns a file's bytes, in place, into UTF-8 without a BOM or a NUL, each line ended by "\n".
 * `encoding` is a name that iconv knows, or NULL to tell by the content; a BOM overrides it. The
 * message of a failure does not name the file. */
bool i4_text_decode(struct i4_text *text, const char *encoding, struct i4_error *error);

/* The same, a piece at a time. Set `encoding` and zero the rest. */
struct i4_decoder {
    const char *encoding; /* stays NULL while all has been ASCII */
    bool started;
    bool converts;
    iconv_t converter;
    bool after_return;
    bool in_line;
    size_t lines;
};

/* Moves what it can from *bytes to the end of *out, leaving any character that is cut short. The
 * first piece should be long enough to tell the encoding by. */
bool i4_decoder_feed(struct i4_decoder *decoder, struct i4_text *bytes, bool is_last,
                     struct i4_text *out, struct i4_error *error);
void i4_decoder_free(struct i4_decoder *decoder);

#endif
