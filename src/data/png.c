/* PNG files, through libpng. Its simplified interface is not used, because that corrects for gamma
 * and so changes the stored levels. */
#include <png.h>
#include <stdlib.h>

#include "data/picture.h"

enum { PIECE = 1 << 16 };

struct decoding {
    struct reader *reader;
    struct i4_text *bytes;
    size_t used;
    bool has_reported;
    unsigned char *pixels;
};

bool i4_png_is(const struct i4_text *bytes)
{
    return bytes->length >= 4 && memcmp(bytes->bytes, "\x89PNG", 4) == 0;
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void stop_reading(png_structp png, png_const_charp message)
{
    const struct decoding *decoding = png_get_error_ptr(png);
    if (!decoding->has_reported)
        i4_reader_report(decoding->reader, I4_SEVERITY_ERROR, NULL, NULL,
                         "this PNG file is damaged (%s); save or download it again", message);
    png_longjmp(png, 1);
}

static void read_bytes(png_structp png, png_bytep out, size_t count)
{
    struct decoding *decoding = png_get_io_ptr(png);
    struct i4_text *bytes = decoding->bytes;
    while (count > 0) {
        if (decoding->used == bytes->length) {
            i4_text_truncate(bytes, 0);
            decoding->used = 0;
            decoding->has_reported = !i4_reader_fetch(decoding->reader, PIECE, bytes);
            if (decoding->has_reported || bytes->length == 0)
                png_error(png, "it is cut short");
        }
        const size_t part = I4_MIN(count, bytes->length - decoding->used);
        memcpy(out, bytes->bytes + decoding->used, part);
        decoding->used += part;
        out += part;
        count -= part;
    }
}

static bool add_row(struct reader *reader, const unsigned char *row, size_t channels)
{
    const bool is_wide = reader->table->white == I4_WHITE_16;
    for (size_t x = 0; x < reader->table->columns; x++) {
        uint32_t samples[4] = {0};
        for (size_t i = 0; i < channels; i++, row += 1 + is_wide)
            samples[i] = is_wide ? (uint32_t)row[0] << 8 | row[1] : row[0];
        if (!i4_picture_add(reader, samples, channels))
            return false;
    }
    return true;
}

/* An interlaced picture is held whole until its last pass; any other one row at a time. */
static bool decode(struct decoding *decoding, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, decoding, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    const size_t height = png_get_image_height(png, info);
    if (!i4_picture_begin(decoding->reader, png_get_image_width(png, info), height,
                          png_get_bit_depth(png, info) == 16 ? I4_WHITE_16 : I4_WHITE_8))
        return false;
    png_set_expand(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const size_t row_bytes = png_get_rowbytes(png, info);
    decoding->pixels = calloc(passes > 1 ? height : 1, row_bytes);
    if (!decoding->pixels)
        return i4_fail_memory(decoding->reader->error);
    for (int pass = 1; pass <= passes; pass++)
        for (size_t y = 0; y < height; y++) {
            unsigned char *row = decoding->pixels + (passes > 1 ? y * row_bytes : 0);
            png_read_row(png, row, NULL);
            if (pass == passes && !add_row(decoding->reader, row, png_get_channels(png, info)))
                return false;
        }
    png_read_end(png, NULL);
    return true;
}

bool i4_png_read(struct reader *reader, struct i4_text *bytes)
{
    struct decoding decoding = {.reader = reader, .bytes = bytes};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoding, stop_reading, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool good = info ? decode(&decoding, png, info) : i4_fail_memory(reader->error);
    png_destroy_read_struct(&png, &info, NULL);
    free(decoding.pixels);
    return good;
}

static void stop_writing(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t count)
{
    i4_text_append(png_get_io_ptr(png), bytes, count);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool encode(const struct grey_picture *picture, png_structp png, png_infop info,
                   struct i4_text *out)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    const size_t row_bytes = picture->levels.length / picture->height;
    png_set_write_fn(png, out, write_bytes, flush_nothing);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->white == I4_WHITE_16 ? 16 : 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t y = 0; y < picture->height; y++)
        png_write_row(png, (png_const_bytep)picture->levels.bytes + y * row_bytes);
    png_write_end(png, NULL);
    return true;
}

/* With a valid size, only memory can run out. */
void i4_png_add(const struct grey_picture *picture, struct i4_text *out)
{
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, stop_writing, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info || !encode(picture, png, info, out))
        out->failed = true;
    png_destroy_write_struct(&png, &info);
}
