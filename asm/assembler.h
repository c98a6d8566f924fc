/* The assembler: text in, a program out. */
#ifndef I4_ASM_ASSEMBLER_H
#define I4_ASM_ASSEMBLER_H

#include "config/config.h"

enum { I4_MAX_SOURCE_BYTES = 64 << 20 };

/* A zeroed one gives the defaults. */
struct i4_asm_options {
    struct i4_layers layers; /* the source fills its own two */
    bool ask;
    const char *encoding; /* of included files; NULL to tell by the content */

    const char *const *defines; /* "NAME=value" */
    size_t define_count;

    /* Names that get a share of the free rows if the source uses them and does not define them. */
    const char *const *place_names;
    size_t place_name_count;

    /* Finds the shape for `name: MATRIX`, and leaves it zero if none is given. `key` is the name
     * in the form of i4_utf8_add_key. A failure ends the assembly. NULL gives no shapes. */
    bool (*find_shape)(void *context, const char *key, enum i4_type type,
                       struct i4_dimensions *shape, struct i4_error *error);
    void *shape_context;

    /* Asked about each file that INCLUDE would read, by its real path. NULL allows all. The
     * standard macros need no leave. */
    bool (*may_include)(void *context, const char *real_path);
    void *include_context;

    /* Lowers the limit on statements, and those on data and arithmetic in proportion. */
    uint32_t max_statements;
};

/* `text` is decoded: see base/decode.h. Adds errors and warnings to *diagnostics, in the order of
 * the source. Returns NULL and fills *error on failure. */
struct i4_program *i4_assemble(const char *name, const struct i4_text *text,
                               const struct i4_asm_options *options,
                               struct i4_diagnostics *diagnostics, struct i4_error *error);

#endif
