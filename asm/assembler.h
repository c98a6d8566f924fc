/* The assembler: text in, a program out. */
#ifndef I4_ASM_ASSEMBLER_H
#define I4_ASM_ASSEMBLER_H

#include "config/config.h"

enum { I4_MAX_SOURCE_BYTES = 64 << 20 };

enum i4_definition_kind {
    I4_DEFINES_LABEL, /* the first three are in the order of enum i4_space */
    I4_DEFINES_ROWS,
    I4_DEFINES_SHARED,
    I4_DEFINES_CONSTANT,
    I4_DEFINES_MACRO,
};

struct i4_definition {
    const char *name;
    enum i4_definition_kind kind;
    struct i4_location location;
    bool has_value; /* false if an error came first, and for a register or a text */
    uint64_t value; /* an address, or the word of a constant */
    enum i4_type type;
    uint32_t size;
    struct i4_dimensions shape;
    const char *parameters; /* of a macro, as they are written */
};

/* The names in a user's files, apart from @names. A zeroed one is empty. */
struct i4_outline {
    struct i4_definition *items;
    size_t count;
    size_t capacity;
    bool failed; /* out of memory */
    struct i4_arena arena;
};

void i4_outline_free(struct i4_outline *outline);

/* Takes the place of the disk for INCLUDE. */
struct i4_include_provider {
    /* The lasting name of the file that a path leads to, or NULL if there is none. */
    const char *(*find)(void *context, const char *path);

    /* Adds the file's bytes. It is called once for each name that is used. */
    bool (*read)(void *context, const char *name, struct i4_text *contents);
    void *context;
};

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

    bool loads_registers; /* so that a register may hold data before the first instruction */

    /* Finds the shape for `name: MATRIX`, and leaves it zero if none is given. `key` is the name
     * in the form of i4_utf8_add_key. A failure ends the assembly. NULL gives no shapes. */
    bool (*find_shape)(void *context, const char *key, enum i4_type type,
                       struct i4_dimensions *shape, struct i4_error *error);
    void *shape_context;

    const struct i4_include_provider *provider; /* or NULL */

    /* If not NULL, it is filled whether or not the assembly succeeds. */
    struct i4_outline *outline;

    /* Lowers the limit on statements, and those on data and arithmetic in proportion. */
    uint32_t max_statements;

    /* If not NULL, it gets the share of the limit on statements or on arithmetic that was used,
     * whichever is greater, and whether or not the assembly succeeds. */
    double *share_used;
};

/* Whether a file is in the ASK dialect. */
bool i4_source_is_ask(const struct i4_asm_options *options, const char *path);

/* As i4_text_decode, but bytes that cannot be decoded are allowed in comments. */
bool i4_source_decode(struct i4_text *text, const char *encoding, bool is_ask,
                      struct i4_error *error);

/* `text` is decoded. Adds errors and warnings to *diagnostics, in the order of
 * the source. Returns NULL and fills *error on failure. */
struct i4_program *i4_assemble(const char *name, const struct i4_text *text,
                               const struct i4_asm_options *options,
                               struct i4_diagnostics *diagnostics, struct i4_error *error);

#endif
