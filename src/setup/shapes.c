#include "setup/shapes.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "data/place.h"
#include "data/table.h"

const struct i4_preload *i4_preloads_find(const struct i4_preload *list, const char *path,
                                          enum i4_type type)
{
    while (list && (list->type != type || strcmp(list->path, path) != 0))
        list = list->next;
    return list;
}

static const struct i4_preload *read_file(struct i4_shape_finder *finder, const char *path,
                                          enum i4_type type, struct i4_error *error)
{
    const struct i4_preload *known = i4_preloads_find(finder->preloads, path, type);
    if (known)
        return known;
    struct i4_preload *preload = calloc(1, sizeof *preload + strlen(path) + 1);
    if (!preload) {
        i4_fail_memory(error);
        return NULL;
    }
    /* The reader multiplies the room by the bytes of a value, which must not overflow. */
    const size_t room = I4_MIN((size_t)I4_MAX_ELEMENTS, SIZE_MAX / 64);
    struct i4_table table = {.type = type, .row_words = 1, .room = room, .sizes_place = true};
    const bool good = i4_table_read(path, finder->setup->assembler.encoding, &table,
                                    finder->diagnostics, error) &&
                      (table.count <= I4_MAX_ELEMENTS ||
                       i4_fail(error, "%s is too large: the limit for a matrix is %d elements",
                               path, I4_MAX_ELEMENTS));
    *preload = (struct i4_preload){type, i4_table_shape(&table), table.white, table.words,
                                   finder->preloads};
    memcpy(preload->path, path, strlen(path) + 1);
    finder->preloads = preload;
    return good ? preload : NULL;
}

/* Finds the last place that begins with the name and has no offset. *found is the list's length if
 * there is none. */
static bool find_place(const struct i4_strings *places, const char *key, size_t *found,
                       struct i4_error *error)
{
    struct i4_text name = {0};
    struct i4_text other = {0};
    *found = places->count;
    for (size_t i = 0; i < places->count; i++) {
        i4_text_truncate(&name, 0);
        i4_text_truncate(&other, 0);
        i4_place_add_name(&name, places->items[i]);
        i4_utf8_add_key(&other, i4_text_string(&name), name.length);
        if (strcmp(i4_text_string(&other), key) == 0 && !strchr(places->items[i], '+'))
            *found = i;
    }
    const bool failed = name.failed || other.failed;
    i4_text_free(&name);
    i4_text_free(&other);
    return !failed || i4_fail_memory(error);
}

bool i4_setup_find_shape(void *context, const char *key, enum i4_type type,
                         struct i4_dimensions *shape, struct i4_error *error)
{
    struct i4_shape_finder *finder = context;
    const struct i4_setup *setup = finder->setup;
    size_t load = 0;
    size_t given = 0;
    if (!find_place(&setup->load_places, key, &load, error) ||
        !find_place(&setup->shapes, key, &given, error))
        return false;
    if (load >= setup->load_files.count)
        return given == setup->shapes.count ||
               i4_place_parse_form(setup->shapes.items[given], shape, &type, error);
    if (!i4_place_parse_form(setup->load_places.items[load], shape, &type, error))
        return false;
    if (shape->rows > 0)
        return true;
    const struct i4_preload *preload =
        read_file(finder, setup->load_files.items[load], type, error);
    if (preload)
        *shape = preload->shape;
    return preload != NULL;
}
