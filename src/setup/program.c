/* From a file to a program. */
#include "base/decode.h"
#include "base/file.h"
#include "setup/setup.h"

struct i4_program *i4_setup_program_from(const struct i4_setup *setup, const char *name,
                                         struct i4_text *contents,
                                         struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct i4_asm_options options = setup->assembler;
    options.defines = setup->defines.items;
    options.define_count = setup->defines.count;
    options.place_names = setup->place_names.items;
    options.place_name_count = setup->place_names.count;
    if (!i4_text_decode(contents, options.encoding, error)) {
        i4_error_prefix(error, "%s", name);
        return NULL;
    }
    return i4_assemble(name, contents, &options, diagnostics, error);
}

struct i4_program *i4_setup_program(const struct i4_setup *setup, const char *path,
                                    struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct i4_text contents = {0};
    struct i4_program *program = NULL;
    if (i4_file_read(path, I4_MAX_SOURCE_BYTES, "a source", &contents, error))
        program = i4_setup_program_from(setup, strcmp(path, "-") == 0 ? "<stdin>" : path, &contents,
                                        diagnostics, error);
    i4_text_free(&contents);
    return program;
}
