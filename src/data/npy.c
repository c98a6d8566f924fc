/* NumPy's .npy files: a signature, a version, a Python dictionary and the raw values. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "data/reader.h"

static const char signature[] = "\x93NUMPY";

enum { SIGNATURE_BYTES = sizeof signature - 1, VERSION_BYTES = 2, HEADER_ALIGNMENT = 64 };
enum { LONGEST_HEADER = 10000, MAX_AXES = 32, PIECE = 1 << 16 };

struct header {
    char kind; /* f, i, u or b */
    size_t size;
    bool big_endian;
    bool fortran_order;
    size_t axes;
    size_t shape[MAX_AXES];
    size_t count; /* SIZE_MAX if it is greater */
};

bool i4_npy_is(const struct i4_text *bytes)
{
    return strncmp(i4_text_string(bytes), signature, SIGNATURE_BYTES) == 0;
}

static uint64_t load(const char *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return value;
}

/* The text after 'key':, or "". */
static const char *find_value(const char *dictionary, const char *key)
{
    const char *at = strstr(dictionary, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

/* "=", or no mark, is the byte order of the host that wrote it, which is taken as little-endian. */
static bool parse_type(const char *text, struct header *header)
{
    header->big_endian = *text == '>';
    text += *text && strchr("<>|=", *text);
    if (!text[0] || !i4_is_digit(text[1]) || (text[2] != '\'' && text[2] != '"'))
        return false;
    header->kind = text[0];
    header->size = (size_t)(text[1] - '0');
    const char *sizes = text[0] == 'f'                     ? "248"
                        : text[0] == 'i' || text[0] == 'u' ? "1248"
                        : text[0] == 'b'                   ? "1"
                                                           : "";
    return strchr(sizes, text[1]) != NULL;
}

static bool parse_shape(const char *text, struct header *header)
{
    if (*text++ != '(')
        return false;
    header->count = 1;
    for (text = i4_skip_blanks(text); i4_is_digit(*text) && header->axes < MAX_AXES;) {
        char *end = NULL;
        const unsigned long long written = strtoull(text, &end, 10);
        const size_t extent = (size_t)I4_MIN(written, SIZE_MAX);
        header->shape[header->axes++] = extent;
        if (__builtin_mul_overflow(header->count, extent, &header->count))
            header->count = SIZE_MAX;
        text = end + strspn(end, "L, ");
    }
    return *text == ')';
}

static bool refuse_damaged(struct reader *reader, const char *how)
{
    return i4_reader_refuse(reader, NULL, NULL,
                            "this .npy file is damaged: %s; write it again with numpy.save", how);
}

static bool parse_dictionary(struct reader *reader, const char *text, struct header *header)
{
    const char *type = find_value(text, "descr");
    const char *order = find_value(text, "fortran_order");
    header->fortran_order = strncmp(order, "True", 4) == 0;
    if (!*type || (!header->fortran_order && strncmp(order, "False", 5) != 0) ||
        !parse_shape(find_value(text, "shape"), header))
        return refuse_damaged(reader, "its header cannot be read");
    if (!parse_type(type, header))
        return i4_reader_refuse(reader, NULL, NULL,
                                "the array does not hold plain floats, integers or Booleans; "
                                "convert it with astype(float), and save the real and imaginary "
                                "parts of complex numbers separately");
    return true;
}

/* The first piece of the file is longer than any header. */
static bool read_header(struct reader *reader, struct i4_text *bytes, struct header *header,
                        size_t *end)
{
    const int version = (unsigned char)bytes->bytes[SIGNATURE_BYTES];
    const size_t length_at = SIGNATURE_BYTES + VERSION_BYTES;
    const size_t start = length_at + (version == 1 ? 2 : 4);
    if (bytes->length < start)
        return refuse_damaged(reader, "it is cut short");
    if (version < 1 || version > 3)
        return i4_reader_refuse(reader, NULL, NULL,
                                "this is version %d of .npy; versions 1 to 3 can be read", version);
    const uint64_t length = load(bytes->bytes + length_at, start - length_at, false);
    if (length == 0 || length > LONGEST_HEADER || length > bytes->length - start)
        return refuse_damaged(reader, "its header cannot be read");
    *end = start + (size_t)length;
    bytes->bytes[*end - 1] = '\0';
    return parse_dictionary(reader, bytes->bytes + start, header);
}

static double from_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 0x1F);
    const double fraction = (double)(bits & 0x3FF);
    const double size = exponent == 0x1F ? (fraction > 0 ? (double)NAN : (double)INFINITY)
                        : exponent == 0  ? ldexp(fraction, -24)
                                         : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

static bool convert_float(uint64_t bits, size_t size, enum i4_type type, uint64_t *word)
{
    float single = 0;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    const double value = size == 2 ? from_half(bits) : size == 4 ? single : i4_word_float(bits);
    *word = size == 8 ? bits : i4_float_word(value);
    if (type == I4_TYPE_FLOAT)
        return true;
    if (value != floor(value) || value < -0x1p63 || value >= 0x1p63)
        return false;
    *word = (uint64_t)(int64_t)value;
    return true;
}

static bool convert_integer(uint64_t bits, bool is_signed, enum i4_type type, uint64_t *word)
{
    const bool negative = is_signed && bits >> 63;
    const uint64_t magnitude = negative ? 0 - bits : bits;
    const double size = (double)magnitude;
    *word = type == I4_TYPE_FLOAT ? i4_float_word(negative ? -size : size) : bits;
    if (type == I4_TYPE_FLOAT)
        return size < 0x1p64 && (uint64_t)size == magnitude;
    return type == I4_TYPE_HEX || is_signed || !(bits >> 63);
}

static bool take_value(struct reader *reader, const struct header *header, const char *bytes)
{
    const enum i4_type type = reader->table->type;
    const bool is_signed = header->kind == 'i';
    uint64_t bits = load(bytes, header->size, header->big_endian);
    uint64_t word = 0;
    if (header->kind == 'b')
        bits = bits != 0;
    if (is_signed && header->size < 8 && bits >> (8 * header->size - 1))
        bits |= UINT64_MAX << 8 * header->size;
    if (header->kind == 'f' ? convert_float(bits, header->size, type, &word)
                            : convert_integer(bits, is_signed, type, &word))
        return i4_reader_add(reader, word);
    char text[I4_NUMBER_SIZE];
    const enum i4_type own = header->kind == 'f' ? I4_TYPE_FLOAT
                             : is_signed         ? I4_TYPE_INT
                                                 : I4_TYPE_HEX;
    return i4_reader_refuse(
        reader, NULL, NULL,
        "value %zu is %s, which a place of %s cannot hold exactly; load the place as NAME:%s",
        reader->table->count + 1, i4_word_format(own == I4_TYPE_FLOAT ? word : bits, own, text),
        type == I4_TYPE_FLOAT ? "floats" : "signed integers",
        own == I4_TYPE_FLOAT ? "float"
        : is_signed          ? "int"
                             : "hex");
}

static bool read_values(struct reader *reader, const struct header *header, struct i4_text *bytes,
                        size_t at)
{
    for (;; at = 0) {
        for (; bytes->length - at >= header->size && reader->table->count < header->count;
             at += header->size)
            if (!take_value(reader, header, bytes->bytes + at))
                return false;
        const size_t left = bytes->length - at;
        const bool is_whole = reader->table->count == header->count;
        if (is_whole && left > 0)
            return refuse_damaged(reader, "more follows the array");
        memmove(bytes->bytes, bytes->bytes + at, left);
        i4_text_truncate(bytes, left);
        if (!i4_reader_fetch(reader, PIECE, bytes))
            return false;
        if (bytes->length == left)
            return is_whole || refuse_damaged(reader, "it is cut short");
    }
}

/* In Fortran order the first axis varies fastest, and in reading order the last. */
static bool reorder(struct reader *reader, const struct header *header)
{
    struct i4_table *table = reader->table;
    uint64_t *words = malloc(table->count * sizeof *words);
    if (!words)
        return i4_fail_memory(reader->error);
    for (size_t from = 0; from < table->count; from++) {
        size_t to = 0;
        for (size_t axis = 0, rest = from; axis < header->axes; rest /= header->shape[axis++])
            to = to * header->shape[axis] + rest % header->shape[axis];
        words[to] = table->words[from];
    }
    free(table->words);
    table->words = words;
    return true;
}

bool i4_npy_read(struct reader *reader, struct i4_text *bytes)
{
    struct header header = {0};
    size_t start = 0;
    if (!read_header(reader, bytes, &header, &start))
        return false;
    if (header.count == 0)
        return i4_reader_refuse(reader, NULL, NULL, "the array has no values");
    if (header.count > I4_MAX_TABLE_BYTES / header.size)
        return i4_reader_refuse(reader, NULL, NULL,
                                "the array is too large: the limit for a data file is 1 GB");
    if (header.count > i4_reader_max_values(reader))
        return i4_reader_refuse(
            reader, NULL, NULL,
            "there are %zu values, but the place has room for %zu; " I4_ANY_SIZE_HINT, header.count,
            reader->table->room);
    reader->table->columns = header.axes ? header.shape[header.axes - 1] : 1;
    return read_values(reader, &header, bytes, start) &&
           (!header.fortran_order || reorder(reader, &header));
}

void i4_npy_add_header(const struct i4_table_source *table, struct i4_text *out)
{
    static const char kinds[] = {[I4_TYPE_FLOAT] = 'f', [I4_TYPE_INT] = 'i', [I4_TYPE_HEX] = 'u'};
    /* Two lines of the alignment hold the longest header that is written here. */
    const size_t end = out->length + 2 * (size_t)HEADER_ALIGNMENT;
    char lead[VERSION_BYTES + 2];
    i4_text_add(out, signature);
    i4_bytes_store(i4_bytes_store(lead, 1, VERSION_BYTES), end - out->length - sizeof lead, 2);
    i4_text_append(out, lead, sizeof lead);
    i4_text_printf(out, "{'descr': '<%c8', 'fortran_order': False, 'shape': (%zu,",
                   kinds[table->type], table->count / table->columns);
    if (table->columns > 1)
        i4_text_printf(out, " %zu", table->columns);
    i4_text_add(out, "), }");
    i4_text_repeat(out, ' ', end - out->length - 1);
    i4_text_add(out, "\n");
}
