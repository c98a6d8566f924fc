#include "base/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/path.h"

static size_t position(const struct i4_store *store, const char *name)
{
    size_t low = 0;
    for (size_t high = store->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(store->items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void free_file(const struct i4_file *file)
{
    free((void *)file->name);
    free((void *)file->bytes);
}

bool i4_store_put(struct i4_store *store, const char *path, struct i4_text *contents)
{
    struct i4_text name = {0};
    i4_path_add_normal(&name, path);
    if (contents)
        i4_text_append(contents, "", 0);
    if (name.failed || (contents && contents->failed) ||
        !I4_RESERVE(store->items, store->capacity, store->count + 1)) {
        i4_text_free(&name);
        if (contents)
            i4_text_free(contents);
        return false;
    }
    const size_t at = position(store, name.bytes);
    struct i4_file *file = &store->items[at];
    if (at < store->count && strcmp(file->name, name.bytes) == 0) {
        free_file(file);
        memmove(file, file + 1, (--store->count - at) * sizeof *file);
    }
    if (!contents) {
        i4_text_free(&name);
        return true;
    }
    memmove(file + 1, file, (store->count++ - at) * sizeof *file);
    *file = (struct i4_file){name.bytes, contents->bytes, contents->length};
    *contents = (struct i4_text){0};
    return true;
}

const struct i4_file *i4_store_seek(const struct i4_store *store, const char *name)
{
    const size_t at = position(store, name);
    return at < store->count ? &store->items[at] : NULL;
}

void i4_store_free(struct i4_store *store)
{
    for (size_t i = 0; i < store->count; i++)
        free_file(&store->items[i]);
    free(store->items);
    *store = (struct i4_store){0};
}
