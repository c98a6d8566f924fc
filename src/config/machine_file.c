/* A user's own machine, in JSON. */
#include <jansson.h>
#include <stdio.h>

#include "base/decode.h"
#include "base/file.h"
#include "base/unicode.h"
#include "config/config.h"

enum { MAX_FILE_BYTES = 1 << 20, FILE_VERSION = 1 };

static bool set_name(struct i4_settings *settings, const char *name, struct i4_error *error)
{
    const size_t length = strlen(name);
    bool printable = true;
    for (size_t at = 0; at < length;) {
        const int32_t character = i4_utf8_next(name, length, &at);
        printable &= character >= ' ' && i4_char_is_printable(character);
    }
    if (length == 0 || length >= sizeof settings->name || !printable)
        return i4_fail(error, "a name is one line of 1 to %zu bytes", sizeof settings->name - 1);
    memcpy(settings->name, name, length + 1);
    return true;
}

static bool set_costs(struct i4_settings *settings, json_t *costs, struct i4_error *error)
{
    const char *name = NULL;
    json_t *clocks = NULL;
    json_object_foreach (costs, name, clocks) {
        char cost[64];
        if (!json_is_number(clocks))
            return i4_fail(error, "the cost '%s' must be a number", name);
        snprintf(cost, sizeof cost, "%.15s=%.17g", name, json_number_value(clocks));
        if (!i4_settings_set(settings, "cost", cost, error))
            return false;
    }
    return true;
}

static bool set_member(struct i4_settings *settings, const char *key, json_t *value,
                       struct i4_error *error)
{
    char number[I4_NUMBER_SIZE];
    const bool is_cost = strcmp(key, "cost") == 0 || strcmp(key, "costs") == 0;
    const char *text = json_is_number(value) ? i4_float_format(json_number_value(value), number)
                                             : json_string_value(value);
    if (strcmp(key, "version") == 0)
        return json_integer_value(value) == FILE_VERSION ||
               i4_fail(error, "this release reads version %d", FILE_VERSION);
    if (is_cost && json_is_object(value))
        return set_costs(settings, value, error);
    if (!text)
        return i4_fail(error, "a number or a string is needed");
    if (strcmp(key, "name") == 0)
        return set_name(settings, text, error);
    return i4_settings_set(settings,
                           is_cost                       ? "cost"
                           : strcmp(key, "network") == 0 ? "net"
                                                         : key,
                           text, error);
}

static bool parse(const struct i4_text *text, struct i4_settings *settings, struct i4_error *error)
{
    json_error_t cause;
    json_t *root = json_loadb(text->bytes, text->length, JSON_REJECT_DUPLICATES, &cause);
    if (!root)
        return i4_fail(error, "line %d, column %d: %s", cause.line, cause.column, cause.text);
    bool good = json_is_object(root) || i4_fail(error, "a machine file holds one JSON object");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (root, key, value) {
        good = set_member(settings, key, value, error);
        if (!good) {
            i4_error_prefix(error, "\"%s\"", key);
            break;
        }
    }
    json_decref(root);
    return good;
}

static bool read_file(const char *path, struct i4_settings *settings, struct i4_error *error)
{
    struct i4_text text = {0};
    *settings = (struct i4_settings){.name = "custom"};
    bool good = i4_file_read(path, MAX_FILE_BYTES, "a machine file", &text, error);
    if (good && !(i4_text_decode(&text, NULL, error) && parse(&text, settings, error))) {
        i4_error_prefix(error, "%s", path);
        good = false;
    }
    i4_text_free(&text);
    return good;
}

bool i4_settings_of_machine(const char *name, struct i4_settings *settings, struct i4_error *error)
{
    if (i4_path_has_suffix(name, ".json") || i4_path_name(name) != name)
        return read_file(name, settings, error);
    const struct i4_preset *preset = i4_preset_find(name, error);
    if (preset)
        *settings = preset->settings;
    return preset != NULL;
}
