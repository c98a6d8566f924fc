/* From a file to a program. */
#include <inttypes.h>

#include "base/file.h"
#include "data/place.h"
#include "isa/image.h"
#include "setup/shapes.h"

/* Puts an image on the machine that the options ask for, as far as its code allows. */
static bool refit(struct i4_program *program, struct i4_layers layers, struct i4_error *error)
{
    const struct i4_config *built = &program->config;
    struct i4_config wanted;
    i4_settings_from_config(&layers.of[I4_LAYER_SOURCE], built);
    if (!i4_config_size(&layers, &wanted, error))
        return false;
    if (wanted.pes != built->pes || wanted.width != built->width)
        return i4_fail(error,
                       "the image was built for %" PRIu32 " PEs, %" PRIu32 " wide, not for %" PRIu32
                       ", %" PRIu32 " wide; assemble the source again",
                       built->pes, built->width, wanted.pes, wanted.width);
    if (wanted.memory < program->rows)
        return i4_fail(error,
                       "the image has %" PRIu32 " rows, which do not fit in %" PRIu32 " words",
                       program->rows, wanted.memory);
    if (!i4_config_resolve(&layers, &wanted, error))
        return false;
    program->config = wanted;
    return true;
}

bool i4_setup_change_network(struct i4_program *program, const char *spec, struct i4_error *error)
{
    struct i4_layers layers = {0};
    return i4_settings_set(&layers.of[I4_LAYER_OPTIONS], "net", spec, error) &&
           refit(program, layers, error);
}

static struct i4_program *read_image(const struct i4_setup *setup, struct i4_text *contents,
                                     struct i4_error *error)
{
    if (setup->defines.count > 0) {
        i4_fail(error, "-D cannot change an image; assemble the source again");
        return NULL;
    }
    struct i4_program *program = i4_image_read(contents->bytes, contents->length, error);
    if (!program || refit(program, setup->assembler.layers, error))
        return program;
    i4_program_free(program);
    return NULL;
}

static bool names_register(const struct i4_strings *places)
{
    for (size_t i = 0; i < places->count; i++)
        if (i4_place_is_register(places->items[i]))
            return true;
    return false;
}

static struct i4_program *assemble(const struct i4_setup *setup, const char *name,
                                   const struct i4_text *text, struct i4_diagnostics *diagnostics,
                                   struct i4_error *error)
{
    struct i4_shape_finder finder = {.setup = setup, .diagnostics = diagnostics};
    struct i4_asm_options options = setup->assembler;
    options.defines = setup->defines.items;
    options.define_count = setup->defines.count;
    options.place_names = setup->place_names.items;
    options.place_name_count = setup->place_names.count;
    options.loads_registers |=
        names_register(&setup->load_places) || names_register(&setup->shapes);
    options.find_shape = i4_setup_find_shape;
    options.shape_context = &finder;
    struct i4_program *program = i4_assemble(name, text, &options, diagnostics, error);
    if (program)
        program->preloads = finder.preloads;
    else
        i4_preloads_free(finder.preloads);
    return program;
}

struct i4_program *i4_setup_program_from(const struct i4_setup *setup, const char *name,
                                         struct i4_text *contents,
                                         struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct i4_program *program = NULL;
    if (i4_image_is(contents->bytes, contents->length))
        program = read_image(setup, contents, error);
    else if (i4_source_decode(contents, setup->assembler.encoding,
                              i4_source_is_ask(&setup->assembler, name), error))
        return assemble(setup, name, contents, diagnostics, error);
    if (!program)
        i4_error_prefix(error, "%s", name);
    return program;
}

struct i4_program *i4_setup_program(const struct i4_setup *setup, const char *path,
                                    struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    const bool is_image = i4_file_begins_with(path, I4_IMAGE_MAGIC, I4_IMAGE_MAGIC_SIZE);
    struct i4_text contents = {0};
    struct i4_program *program = NULL;
    if (i4_file_read(path, is_image ? I4_MAX_IMAGE_BYTES : I4_MAX_SOURCE_BYTES,
                     is_image ? "an image" : "a source", &contents, error))
        program = i4_setup_program_from(setup, strcmp(path, "-") == 0 ? "<stdin>" : path, &contents,
                                        diagnostics, error);
    i4_text_free(&contents);
    return program;
}
