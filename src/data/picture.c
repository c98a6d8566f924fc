/* Between pixels and words. */
#include "data/picture.h"

#include <inttypes.h>
#include <math.h>

bool i4_picture_begin(struct reader *reader, uint64_t width, uint64_t height, uint32_t white)
{
    if (width == 0 || height == 0)
        return i4_reader_refuse(reader, NULL, NULL, "the picture has no pixels");
    if (width > I4_MAX_PICTURE_SIDE || height > I4_MAX_PICTURE_SIDE ||
        width * height > I4_MAX_PIXELS)
        return i4_reader_refuse(reader, NULL, NULL,
                                "the picture is too large, at %" PRIu64 " x %" PRIu64
                                ": the limit is %d pixels, and %d on a side",
                                width, height, I4_MAX_PIXELS, I4_MAX_PICTURE_SIDE);
    if (width * height > i4_reader_max_values(reader))
        return i4_reader_refuse(reader, NULL, NULL,
                                "the picture has %" PRIu64
                                " pixels, but the place has room for %zu; " I4_ANY_SIZE_HINT,
                                width * height, reader->table->room);
    reader->table->columns = (size_t)width;
    reader->table->white = white;
    return true;
}

static void note_once(struct reader *reader, bool *noted, const char *message)
{
    if (!*noted)
        i4_reader_report(reader, I4_SEVERITY_NOTE, NULL, NULL, "%s", message);
    *noted = true;
}

/* Luma has the weights of ITU-R BT.601, as in Pillow, OpenCV and MATLAB. */
bool i4_picture_add(struct reader *reader, const uint32_t *samples, size_t count)
{
    const uint64_t white = reader->table->white;
    const uint64_t alpha = count % 2 == 0 ? samples[count - 1] : white;
    uint64_t level = samples[0];
    if (count >= 3 && (samples[1] != level || samples[2] != level)) {
        level = (299 * samples[0] + 587 * samples[1] + 114 * samples[2] + 500) / 1000;
        note_once(
            reader, &reader->has_colour,
            "the colour picture is loaded as grey levels (luma): 0.299 R + 0.587 G + 0.114 B");
    }
    if (alpha < white) {
        level = (level * alpha + white * (white - alpha) + white / 2) / white;
        note_once(reader, &reader->has_transparency,
                  "the transparent parts are loaded as if they lay on white");
    }
    return i4_reader_add(reader, reader->table->type == I4_TYPE_FLOAT ? i4_float_word((double)level)
                                                                      : level);
}

bool i4_picture_refuse_others(struct reader *reader, const struct i4_text *bytes)
{
    static const struct {
        const char *name;
        size_t offset;
        size_t length;
        const char *signature;
    } kinds[] = {
        {"JPEG", 0, 3, "\xFF\xD8\xFF"}, {"GIF", 0, 6, "GIF87a"}, {"GIF", 0, 6, "GIF89a"},
        {"TIFF", 0, 4, "II*\0"},        {"TIFF", 0, 4, "MM\0*"}, {"WebP", 8, 7, "WEBPVP8"},
        {"HEIC", 4, 7, "ftyphei"},      {"BMP", 0, 2, "BM"},
    };
    /* Text may begin with "BM" too, but has no zero byte. */
    if (!memchr(i4_text_string(bytes), 0, I4_MIN(bytes->length, 64)))
        return true;
    for (size_t i = 0; i < I4_COUNT(kinds); i++)
        if (bytes->length >= kinds[i].offset + kinds[i].length &&
            memcmp(bytes->bytes + kinds[i].offset, kinds[i].signature, kinds[i].length) == 0)
            return i4_reader_refuse(reader, NULL, NULL,
                                    "this is a %s picture; save it as PNG or PGM", kinds[i].name);
    return true;
}

static double value_at(const struct i4_table_source *source, size_t index)
{
    const uint64_t word = source->word(source->context, index);
    return source->type == I4_TYPE_FLOAT ? i4_word_float(word)
           : source->type == I4_TYPE_INT ? (double)(int64_t)word
                                         : (double)word;
}

/* The values that become black and white. */
static void find_range(const struct i4_table_source *source, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0; i < source->count; i++) {
        const double value = value_at(source, i);
        *low = isfinite(value) ? fmin(*low, value) : *low;
        *high = isfinite(value) ? fmax(*high, value) : *high;
    }
}

/* Returns how many values were clamped. A NaN counts as one, and is black. */
static size_t add_levels(const struct i4_table_source *source, struct grey_picture *picture)
{
    double low = 0;
    double high = 0;
    size_t clamped = 0;
    if (source->stretch)
        find_range(source, &low, &high);
    for (size_t i = 0; i < source->count; i++) {
        double value = value_at(source, i);
        /* Halves, so that the widest range does not overflow. */
        if (source->stretch && isfinite(value))
            value = high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) * picture->white : 0;
        const uint32_t level = (uint32_t)fmin(fmax(round(value), 0), picture->white);
        const unsigned char bytes[] = {(unsigned char)(level >> 8), (unsigned char)level};
        const size_t size = picture->white > I4_WHITE_8 ? 2 : 1;
        clamped += level != round(value);
        i4_text_append(&picture->levels, bytes + 2 - size, size);
    }
    return clamped;
}

bool i4_picture_write(const char *path, const struct i4_table_source *source,
                      struct i4_error *error)
{
    struct grey_picture picture = {.width = source->columns,
                                   .height = source->count / source->columns,
                                   .white = source->white ? source->white : I4_WHITE_8};
    struct i4_text file = {0};
    const size_t clamped = add_levels(source, &picture);
    file.failed = picture.levels.failed;
    if (!file.failed)
        (i4_path_has_suffix(path, ".png") ? i4_png_add : i4_pgm_add)(&picture, &file);
    const bool written = i4_file_write(path, &file, error);
    if (written && clamped > 0 && source->diagnostics)
        i4_diagnostics_add(source->diagnostics, I4_SEVERITY_NOTE,
                           (struct i4_location){.file = path},
                           "%zu value%s outside 0 to %" PRIu32 " %s clamped%s", clamped,
                           i4_plural(clamped), picture.white, clamped == 1 ? "was" : "were",
                           source->stretch ? "" : "; --stretch scales all the values to fit");
    i4_text_free(&picture.levels);
    i4_text_free(&file);
    return written;
}
