/* The shape of `A: MATRIX`, which comes from the file that is loaded into A. */
#ifndef I4_SETUP_SHAPES_H
#define I4_SETUP_SHAPES_H

#include "setup/setup.h"

struct i4_shape_finder {
    const struct i4_setup *setup;
    struct i4_diagnostics *diagnostics;
    struct i4_preload *preloads; /* the files read so far, which the caller takes over */
};

/* The assembler's find_shape. The context is a struct i4_shape_finder. */
bool i4_setup_find_shape(void *context, const char *key, enum i4_type type,
                         struct i4_dimensions *shape, struct i4_error *error);

/* NULL if the file has not been read as that type. */
const struct i4_preload *i4_preloads_find(const struct i4_preload *list, const char *path,
                                          enum i4_type type);

#endif
