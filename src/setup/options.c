/* The options of a setup, from their text. */
#include <stdlib.h>

#include "base/array.h"
#include "base/ascii.h"
#include "data/place.h"
#include "engine/engine.h"
#include "setup/setup.h"

static bool add(struct i4_setup *setup, struct i4_strings *list, const char *text, size_t length,
                struct i4_error *error)
{
    const char *copy = i4_arena_copy(&setup->arena, text, length);
    if (!copy || !I4_RESERVE(list->items, list->capacity, list->count + 1))
        return i4_fail_memory(error);
    list->items[list->count++] = copy;
    return true;
}

static bool add_place(struct i4_setup *setup, const char *place, struct i4_error *error)
{
    struct i4_text name = {0};
    i4_place_add_name(&name, place);
    const bool added = name.failed ? i4_fail_memory(error)
                       : name.length == 0
                           ? true
                           : add(setup, &setup->place_names, name.bytes, name.length, error);
    i4_text_free(&name);
    return added;
}

static bool add_load(struct i4_setup *setup, const char *load, struct i4_error *error)
{
    const size_t length = strcspn(load, "=");
    if (length == 0 || !load[length] || !load[length + 1])
        return i4_fail(error, "write PLACE=FILE, such as A=a.csv, not '%s'", load);
    const char *file = load + length + 1;
    setup->load_places.count = setup->load_files.count;
    return add(setup, &setup->load_places, load, length, error) &&
           add_place(setup, setup->load_places.items[setup->load_files.count], error) &&
           add(setup, &setup->load_files, file, strlen(file), error);
}

static bool set_engine(struct i4_setup *setup, const char *name, struct i4_error *error)
{
    setup->plain = i4_strcasecmp(name, "plain") == 0;
    return setup->plain || i4_strcasecmp(name, "fast") == 0 ||
           i4_fail(error, "unknown engine '%s'; the engines are plain and fast", name);
}

static bool set_threads(struct i4_setup *setup, const char *text, struct i4_error *error)
{
    uint64_t threads = 0;
    if (!i4_count_parse(text, 1, I4_MAX_THREADS, &threads, error))
        return false;
    setup->threads = (uint32_t)threads;
    return true;
}

static bool set_vector(struct i4_setup *setup, const char *name, struct i4_error *error)
{
    const char *path = i4_engine_find_path(name, error);
    setup->vector = path ? path : setup->vector;
    return path;
}

bool i4_setup_set(struct i4_setup *setup, const char *key, const char *value,
                  struct i4_error *error)
{
    struct i4_asm_options *assembler = &setup->assembler;
    if (strcmp(key, "machine") == 0)
        return i4_settings_of_machine(value, &assembler->layers.of[I4_LAYER_MACHINE], error);
    if (strcmp(key, "define") == 0)
        return add(setup, &setup->defines, value, strlen(value), error);
    if (strcmp(key, "ask") == 0)
        return assembler->ask = true;
    if (strcmp(key, "encoding") == 0) {
        assembler->encoding = i4_arena_copy(&setup->arena, value, strlen(value));
        return assembler->encoding || i4_fail_memory(error);
    }
    if (strcmp(key, "load") == 0)
        return add_load(setup, value, error);
    if (strcmp(key, "place") == 0)
        return add_place(setup, value, error);
    if (strcmp(key, "shape") == 0)
        return add(setup, &setup->shapes, value, strlen(value), error);
    if (strcmp(key, "engine") == 0)
        return set_engine(setup, value, error);
    if (strcmp(key, "threads") == 0)
        return set_threads(setup, value, error);
    if (strcmp(key, "vector") == 0)
        return set_vector(setup, value, error);
    if (strcmp(key, "max-memory") == 0)
        return i4_size_parse(value, &setup->max_bytes, error) &&
               (setup->max_bytes > 0 || i4_fail(error, "the size must be more than 0"));
    return i4_settings_set(&assembler->layers.of[I4_LAYER_OPTIONS], key, value, error);
}

void i4_setup_free(struct i4_setup *setup)
{
    free(setup->defines.items);
    free(setup->place_names.items);
    free(setup->shapes.items);
    free(setup->load_places.items);
    free(setup->load_files.items);
    i4_arena_free(&setup->arena);
    *setup = (struct i4_setup){0};
}
