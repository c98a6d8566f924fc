/* A canvas as a PNG file. It holds no date, so the same picture gives the same bytes. */
#include <png.h>
#include <stdlib.h>

#include "base/file.h"
#include "view/window/encode.h"

static void append(png_structp png, png_bytep bytes, size_t length)
{
    i4_text_append(png_get_io_ptr(png), bytes, length);
}

static void flush(png_structp png)
{
    (void)png;
}

/* Only memory can fail here, and libpng's own handlers would print. */
static void give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void write_rows(png_structp png, const struct view_canvas *canvas, png_bytep bytes)
{
    for (int y = 0; y < canvas->height; y++) {
        const uint32_t *row = view_canvas_row(canvas, y);
        for (size_t x = 0; x < (size_t)canvas->width; x++) {
            bytes[3 * x] = (png_byte)(row[x] >> 16);
            bytes[3 * x + 1] = (png_byte)(row[x] >> 8);
            bytes[3 * x + 2] = (png_byte)row[x];
        }
        png_write_row(png, bytes);
    }
}

static bool encode(png_structp png, png_infop info, const struct view_canvas *canvas, png_bytep row,
                   struct i4_text *out)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, out, append, flush);
    png_set_IHDR(png, info, (png_uint_32)canvas->width, (png_uint_32)canvas->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Flat colours and repeated glyphs pack best, and fastest, as they are. */
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_write_info(png, info);
    write_rows(png, canvas, row);
    png_write_end(png, NULL);
    return true;
}

bool view_canvas_save(const struct view_canvas *canvas, const char *path, struct i4_error *error)
{
    struct i4_text contents = {0};
    png_bytep row = malloc(3 * (size_t)canvas->width);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, give_up);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool saved = row && info && encode(png, info, canvas, row, &contents)
                           ? i4_file_write(path, &contents, error)
                           : i4_fail_memory(error);
    png_destroy_write_struct(&png, &info);
    free(row);
    i4_text_free(&contents);
    return saved;
}
