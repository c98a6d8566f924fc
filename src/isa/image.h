/* Images: programs as bytes. docs/image-format.md describes the format. */
#ifndef I4_ISA_IMAGE_H
#define I4_ISA_IMAGE_H

#include "isa/program.h"

#define I4_IMAGE_MAGIC "\x89I4IMG\0\n"
#define I4_MAX_IMAGE_BYTES ((size_t)2047 << 20)

enum {
    I4_IMAGE_VERSION = 2, /* the latest, which is written only for a program that has a MATRIX */
    I4_IMAGE_MAGIC_SIZE = 8,
    I4_IMAGE_HEADER_SIZE = 20, /* the magic number, the version and the size */
    I4_IMAGE_CHECKSUM_SIZE = 4,
    I4_IMAGE_NO_ACAR = 0xFF,
};

/* Whether the bytes are meant as an image, even a damaged one. */
bool i4_image_is(const void *bytes, size_t size);

/* Fills the empty *image. */
void i4_image_write(const struct i4_program *program, struct i4_text *image);

/* Checks everything that the machine relies on. Returns NULL and fills *error on failure. The
 * bytes may lose their contents as they are read. */
struct i4_program *i4_image_read(void *bytes, size_t size, struct i4_error *error);

#endif
