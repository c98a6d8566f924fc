/* Files that exist only in memory: a caller's unsaved buffers, or the contents of an archive. */
#ifndef I4_BASE_STORE_H
#define I4_BASE_STORE_H

#include "base/text.h"

/* A zeroed one is empty. It owns its names and bytes, and keeps them sorted by name. A folder
 * exists while a file is in it. */
struct i4_store {
    struct i4_file *items;
    size_t count;
    size_t capacity;
};

/* Adds or replaces a file, or removes it if `contents` is NULL. Takes over the bytes of *contents
 * and empties it. False when out of memory. */
bool i4_store_put(struct i4_store *store, const char *path, struct i4_text *contents);

/* The first file whose name does not sort before `name`, or NULL. Names are as i4_path_add_normal
 * writes them. */
const struct i4_file *i4_store_seek(const struct i4_store *store, const char *name);

void i4_store_free(struct i4_store *store);

#endif
