/* What the readers and writers of pictures share. A picture is a table of grey levels. */
#ifndef I4_DATA_PICTURE_H
#define I4_DATA_PICTURE_H

#include "data/reader.h"

enum {
    I4_WHITE_8 = 255,
    I4_WHITE_16 = 65535,
    I4_MAX_PICTURE_SIDE = 1 << 20,
    I4_MAX_PIXELS = 1 << 26
};

/* ---- picture.c ---- */

/* Checks the size against the limits and the place, and sets the table's columns and `white`. */
bool i4_picture_begin(struct reader *reader, uint64_t width, uint64_t height, uint32_t white);

/* Adds a pixel of 1 to 4 samples: grey, or red, green and blue; and then, if even, alpha. */
bool i4_picture_add(struct reader *reader, const uint32_t *samples, size_t count);

/* Refuses the kinds of picture that are not read. True for any other file. */
bool i4_picture_refuse_others(struct reader *reader, const struct i4_text *bytes);

/* Levels of one byte each, or of two with the high one first, row by row. */
struct grey_picture {
    size_t width;
    size_t height;
    uint32_t white;
    struct i4_text levels;
};

bool i4_picture_write(const char *path, const struct i4_table_source *source,
                      struct i4_error *error);

/* ---- png.c, pgm.c: the readers are given the first bytes of the file ---- */

bool i4_png_is(const struct i4_text *bytes);
bool i4_png_read(struct reader *reader, struct i4_text *bytes);
void i4_png_add(const struct grey_picture *picture, struct i4_text *out);

bool i4_pgm_is(const char *name, const struct i4_text *bytes);
bool i4_pgm_read(struct reader *reader, struct i4_text *bytes);
void i4_pgm_add(const struct grey_picture *picture, struct i4_text *out);

#endif
