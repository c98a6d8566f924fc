/* Paths as text. Nothing here looks at a file. */
#ifndef I4_BASE_PATH_H
#define I4_BASE_PATH_H

#include "base/text.h"

/* Whether `path` ends in `suffix`, in any case. */
bool i4_path_has_suffix(const char *path, const char *suffix);

/* False if the suffix of `path` names a well-known format that is not among `suffixes`, such as
 * ".csv .npy". Any other name, such as out.txt, allows every format. */
bool i4_path_allows_format(const char *path, const char *suffixes);

/* The part after the last separator. */
const char *i4_path_name(const char *path);

/* Adds the path that `name` has when it is written in the file `from`. */
void i4_path_add_beside(struct i4_text *out, const char *from, const char *name);

/* Adds the shortest spelling: "./a//b/../c" becomes "a/c", and "a/.." becomes ".". */
void i4_path_add_normal(struct i4_text *out, const char *path);

#endif
