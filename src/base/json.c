#include "base/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/scope.h"
#include "base/unicode.h"

static void note_lost_memory(void)
{
    if (i4_scope()->flags)
        i4_scope()->flags->lost_memory = true;
}

static void *watched_malloc(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        note_lost_memory();
    return memory;
}

/* jansson's allocator is global, so it is set once, at load time. A program that has set its own
 * keeps it. */
__attribute__((constructor)) static void watch_memory(void)
{
    json_malloc_t allocate = NULL;
    json_get_alloc_funcs(&allocate, NULL);
    if (allocate == malloc)
        json_set_alloc_funcs(watched_malloc, free);
}

bool i4_json_lost_memory(void)
{
    return i4_scope()->flags && i4_scope()->flags->lost_memory;
}

json_t *i4_json_text(const char *text)
{
    const size_t length = strlen(text);
    if (i4_utf8_is_valid(text, length))
        return json_string(text);
    struct i4_text clean = {0};
    i4_text_add_printable(&clean, text, length);
    json_t *string = json_string(i4_text_string(&clean));
    if (clean.failed)
        note_lost_memory();
    i4_text_free(&clean);
    return string;
}

json_t *i4_json_float(double value)
{
    char text[I4_NUMBER_SIZE];
    return isfinite(value) ? json_real(value) : json_string(i4_float_format(value, text));
}

json_t *i4_json_count(uint64_t count)
{
    return count <= 1ULL << 53 ? json_integer((json_int_t)count) : json_sprintf("%" PRIu64, count);
}

json_t *i4_json_word(uint64_t word, enum i4_type type)
{
    char text[I4_NUMBER_SIZE];
    if (type == I4_TYPE_FLOAT)
        return i4_json_float(i4_word_float(word));
    return type == I4_TYPE_INT ? json_integer((int64_t)word)
                               : json_string(i4_word_format(word, type, text));
}

char *i4_json_word_text(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE])
{
    char plain[I4_NUMBER_SIZE];
    i4_word_format(word, type, plain);
    const bool is_float = type == I4_TYPE_FLOAT;
    const bool is_quoted = is_float ? !isfinite(i4_word_float(word)) : type == I4_TYPE_HEX;
    const char *ending = is_quoted ? "\"" : is_float && !strpbrk(plain, ".e") ? ".0" : "";
    const size_t length = strlen(plain);
    out[0] = '"';
    memcpy(out + is_quoted, plain, length + 1);
    memcpy(out + is_quoted + length, ending, strlen(ending) + 1);
    return out;
}

const char *i4_json_string_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double i4_json_float_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_string(value) ? i4_float_read(json_string_value(value), NULL)
                                 : json_number_value(value);
}

uint64_t i4_json_count_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_string(value) ? strtoull(json_string_value(value), NULL, 10)
                                 : (uint64_t)json_integer_value(value);
}

static json_t *known_number(uint32_t number)
{
    return number ? json_integer(number) : json_null();
}

json_t *i4_json_diagnostics(const struct i4_diagnostics *diagnostics)
{
    json_t *list = json_array();
    for (size_t i = 0; i < diagnostics->count; i++) {
        const struct i4_diagnostic *item = &diagnostics->items[i];
        json_array_append_new(
            list,
            json_pack("{ss ss? so so so ss}", "severity", i4_severity_name(item->severity), "file",
                      *item->file ? item->file : NULL, "line", known_number(item->line), "column",
                      known_number(item->column), "end_column",
                      known_number(item->column ? item->column + item->span : 0), "message",
                      item->message));
    }
    return list;
}

/* A packed list is a jansson string that begins with one of these, which no UTF-8 text can. */
static const char numbers_tag[sizeof(uint32_t)] = {'\xFF', 'i', '4', 'n'};
static const char groups_tag[sizeof(uint32_t)] = {'\xFF', 'i', '4', 'g'};

static json_t *pack(const char *tag, const uint32_t *numbers, size_t count)
{
    uint32_t *packed = watched_malloc((count + 1) * sizeof *packed);
    if (!packed)
        return NULL;
    memcpy(packed, tag, sizeof *packed);
    if (count > 0)
        memcpy(packed + 1, numbers, count * sizeof *packed);
    json_t *value = json_stringn_nocheck((const char *)packed, (count + 1) * sizeof *packed);
    free(packed);
    return value;
}

json_t *i4_json_numbers(const uint32_t *numbers, size_t count)
{
    return pack(numbers_tag, numbers, count);
}

json_t *i4_json_groups(const uint32_t *numbers, size_t count)
{
    return pack(groups_tag, numbers, count);
}

static bool has_tag(const json_t *value, const char *tag)
{
    return json_string_length(value) >= sizeof(uint32_t) &&
           memcmp(json_string_value(value), tag, sizeof(uint32_t)) == 0;
}

struct i4_json_numbers i4_json_unpack_numbers(const json_t *value)
{
    if (!has_tag(value, numbers_tag) && !has_tag(value, groups_tag))
        return (struct i4_json_numbers){0};
    /* jansson allocates each string by itself, so it is aligned. */
    const uint32_t *packed = (const void *)json_string_value(value);
    return (struct i4_json_numbers){packed + 1, json_string_length(value) / sizeof *packed - 1};
}

struct i4_json_numbers i4_json_numbers_of(const json_t *object, const char *key)
{
    return i4_json_unpack_numbers(json_object_get(object, key));
}

static void add_decimal(struct i4_text *out, uint32_t number)
{
    char text[I4_NUMBER_SIZE];
    char *start = text + sizeof text;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    i4_text_append(out, start, (size_t)(text + sizeof text - start));
}

static void format_packed(const json_t *value, struct i4_text *out, bool (*drain)(void *),
                          void *context)
{
    const struct i4_json_numbers list = i4_json_unpack_numbers(value);
    const bool grouped = has_tag(value, groups_tag) && list.count > 0;
    i4_text_add(out, grouped ? "[[" : "[");
    for (size_t i = 0; i < list.count && (!drain || drain(context)); i++) {
        if (i > 0)
            i4_text_add(out, grouped && list.items[i] & I4_JSON_GROUP_START ? "], [" : ", ");
        if (list.items[i] == UINT32_MAX)
            i4_text_add(out, "null");
        else
            add_decimal(out, list.items[i] & ~(grouped ? I4_JSON_GROUP_START : 0));
    }
    i4_text_add(out, grouped ? "]]" : "]");
}

static int append(const char *bytes, size_t length, void *out)
{
    i4_text_append(out, bytes, length);
    return 0;
}

static void format_object(json_t *object, struct i4_text *out, bool (*drain)(void *), void *context)
{
    const char *separator = "";
    const char *key = NULL;
    json_t *member = NULL;
    i4_text_add(out, "{");
    json_object_foreach (object, key, member) {
        json_t *name = i4_json_text(key);
        i4_text_add(out, separator);
        i4_json_format(name, out);
        i4_text_add(out, ": ");
        i4_json_stream(member, out, drain, context);
        json_decref(name);
        separator = ", ";
    }
    i4_text_add(out, "}");
}

/* jansson itself would write 0.1 as 0.10000000000000001. */
void i4_json_stream(json_t *value, struct i4_text *out, bool (*drain)(void *context), void *context)
{
    char number[I4_NUMBER_SIZE];
    if (json_is_object(value)) {
        format_object(value, out, drain, context);
    } else if (i4_json_unpack_numbers(value).items) {
        format_packed(value, out, drain, context);
    } else if (json_is_array(value)) {
        i4_text_add(out, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            i4_text_add(out, i ? ", " : "");
            i4_json_stream(json_array_get(value, i), out, drain, context);
        }
        i4_text_add(out, "]");
    } else if (json_is_real(value)) {
        i4_text_add(
            out, i4_json_word_text(i4_float_word(json_real_value(value)), I4_TYPE_FLOAT, number));
    } else if (json_is_integer(value)) {
        i4_text_add(out, i4_word_format((uint64_t)json_integer_value(value), I4_TYPE_INT, number));
    } else if (json_dump_callback(value, append, out, JSON_ENCODE_ANY) != 0) {
        out->failed = true;
    }
}

void i4_json_format(json_t *value, struct i4_text *out)
{
    i4_json_stream(value, out, NULL, NULL);
}
