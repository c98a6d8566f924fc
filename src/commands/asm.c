/* illiac asm */
#include <inttypes.h>

#include "base/file.h"
#include "commands/program.h"
#include "isa/disassemble.h"
#include "isa/image.h"

enum { CODE_WIDTH = 28 };

static const struct i4_option options[] = {
    {"output", "OUT.img", "where the image goes (default: FILE with the ending .img)", 'o'},
    {"listing", NULL, "show the code beside the source, and the names", 0},
    {"no-image", NULL, "only check the source; --json then says where each name is defined", 0},
    {"load", "PLACE=FILE", "the file whose shape a MATRIX takes; its values are not kept", 0},
    {"lab", "LAB.json", "use the machine and the shapes of one of this lab's trials", 0},
    {"trial", "K", "with --lab, the trial (default 1)", 0},
    {0},
};

static void list_line(struct i4_text *out, const struct i4_source *source, uint32_t line)
{
    size_t length = 0;
    const char *text = i4_source_line(source, line, &length);
    i4_text_printf(out, " %5" PRIu32 " |%s%.*s\n", line, length ? " " : "", (int)length, text);
}

/* Lists the lines without code of their own, up to but not including `end`. */
static void list_until(struct i4_text *out, const struct i4_source *source, uint32_t *next,
                       uint32_t end)
{
    for (; *next < end; ++*next) {
        i4_text_repeat(out, ' ', CODE_WIDTH + 11);
        list_line(out, source, *next);
    }
}

static void list_code(struct i4_text *out, const struct i4_program *program)
{
    struct i4_text code = {0};
    uint32_t next = 1;
    i4_text_printf(out, "%6s %-2s  %-*s %5s\n", "pc", "op", CODE_WIDTH, "instruction", "line");
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const uint32_t line = program->origins[pc].outer_line;
        list_until(out, program->sources, &next, line);
        i4_text_truncate(&code, 0);
        i4_disassemble_instruction(program, pc, &code);
        i4_text_printf(out, "%6" PRIu32 " %02x  ", pc, program->code[pc].opcode);
        i4_text_add_padded(out, i4_text_string(&code), CODE_WIDTH);
        if (line == next)
            list_line(out, program->sources, next++);
        else
            i4_text_printf(out, " %5" PRIu32 " +\n", line);
    }
    list_until(out, program->sources, &next, program->sources->line_count + 1);
    out->failed |= code.failed;
    i4_text_free(&code);
}

/* By enum i4_definition_kind, and so by enum i4_space too. */
static const char *const kinds[] = {"label", "rows", "shared", "constant", "macro"};
static const char *const types[] = {"float", "int"};

static void list_symbols(struct i4_text *out, const struct i4_program *program)
{
    if (program->symbol_count > 0)
        i4_text_printf(out, "\n%-6s %8s %8s  %-5s  %s\n", "kind", "address", "size", "type",
                       "name");
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        i4_text_printf(out, "%-6s %8" PRIu32, kinds[symbol->space], symbol->address);
        if (symbol->space == I4_SPACE_CODE)
            i4_text_printf(out, " %15s  %s", "", symbol->name);
        else
            i4_text_printf(out, " %8" PRIu32 "  %-5s  %s", symbol->size, types[symbol->type],
                           symbol->name);
        if (symbol->shape.rows)
            i4_text_printf(out, " (%" PRIu32 "x%" PRIu32 ")", symbol->shape.rows,
                           symbol->shape.columns);
        i4_text_add(out, "\n");
    }
}

static void add_listing(struct i4_request *request, const struct i4_program *program)
{
    struct i4_text listing = {0};
    list_code(&listing, program);
    list_symbols(&listing, program);
    i4_answer_set(request, "listing", i4_json_text(i4_text_string(&listing)));
    request->out.failed |= listing.failed;
    i4_text_free(&listing);
}

static json_t *json_symbol(const struct i4_symbol *symbol)
{
    return json_pack("{so ss si si ss? so}", "name", i4_json_text(symbol->name), "kind",
                     kinds[symbol->space], "address", (int)symbol->address, "size",
                     (int)symbol->size, "type",
                     symbol->space == I4_SPACE_CODE ? NULL : types[symbol->type], "shape",
                     i4_json_shape(symbol->shape));
}

static json_t *json_definition(const struct i4_definition *definition)
{
    const struct i4_location *at = &definition->location;
    const bool is_data =
        definition->kind == I4_DEFINES_ROWS || definition->kind == I4_DEFINES_SHARED;
    json_t *object =
        json_pack("{so ss so si si si so ss*}", "name", i4_json_text(definition->name), "kind",
                  kinds[definition->kind], "file", i4_json_text(at->file), "line", (int)at->line,
                  "column", (int)at->column, "end_column", (int)(at->column + at->span), "value",
                  definition->has_value
                      ? i4_json_word(definition->value, is_data ? I4_TYPE_INT : definition->type)
                      : json_null(),
                  "parameters", definition->parameters);
    if (is_data)
        json_object_update_new(object, json_pack("{ss sI so}", "type", types[definition->type],
                                                 "size", (json_int_t)definition->size, "shape",
                                                 i4_json_shape(definition->shape)));
    return object;
}

static void add_definitions(struct i4_request *request, const struct i4_outline *outline)
{
    json_t *list = json_array();
    for (size_t i = 0; i < outline->count; i++)
        json_array_append_new(list, json_definition(&outline->items[i]));
    i4_answer_set(request, "definitions", list);
}

static void describe(struct i4_request *request, const struct i4_program *program, const char *path)
{
    json_t *symbols = json_array();
    for (uint32_t i = 0; i < program->symbol_count && i4_request_wants_json(request); i++)
        json_array_append_new(symbols, json_symbol(&program->symbols[i]));
    i4_answer_set(request, "image", path ? i4_json_text(path) : json_null());
    i4_answer_set(request, "machine", i4_json_config(&program->config));
    i4_answer_set(request, "instructions", json_integer(program->length));
    i4_answer_set(request, "rows", json_integer(program->rows));
    i4_answer_set(request, "symbols", symbols);
    if (i4_option_value(request, "listing"))
        add_listing(request, program);
}

/* Leaves *path empty if a listing of standard input is all that is wanted. */
static enum i4_exit choose_path(struct i4_request *request, const struct i4_program *program,
                                struct i4_text *path)
{
    const char *source = request->arguments[0];
    const char *chosen = i4_option_value(request, "output");
    if (chosen) {
        i4_text_add(path, chosen);
    } else if (strcmp(source, "-") != 0) {
        const char *dot = strrchr(i4_path_name(source), '.');
        i4_text_append(path, source, dot ? (size_t)(dot - source) : strlen(source));
        i4_text_add(path, ".img");
    } else if (i4_option_value(request, "listing")) {
        return I4_EXIT_OK;
    }
    if (path->length == 0)
        return i4_refuse(request, "%s",
                         path->failed ? "out of memory" : "name the image with -o OUT.img");
    if (strcmp(path->bytes, "-") == 0 && (request->json || i4_option_value(request, "listing")))
        return i4_refuse(request,
                         "the image cannot share standard output with --json or --listing");
    bool is_source = i4_path_is_same(path->bytes, source);
    for (uint32_t i = 1; i < program->source_count; i++)
        is_source |= i4_path_is_same(path->bytes, program->sources[i].name);
    if (is_source)
        return i4_refuse(request, "the image would replace its own source %s; name another with -o",
                         path->bytes);
    return path->failed ? i4_refuse(request, "out of memory") : I4_EXIT_OK;
}

static enum i4_exit write_image(struct i4_request *request, const struct i4_program *program,
                                const char *path)
{
    struct i4_text image = {0};
    struct i4_error error;
    i4_image_write(program, &image);
    const bool written = i4_file_write(path, &image, &error);
    i4_text_free(&image);
    return written ? I4_EXIT_OK : i4_request_fail(request, &error);
}

static enum i4_exit run(struct i4_request *request)
{
    const bool wants_image = !i4_option_value(request, "no-image");
    if (!wants_image && i4_option_value(request, "output"))
        return i4_refuse(request, "--no-image and --output cannot be used together");
    struct i4_outline outline = {0};
    struct i4_session_program opened = {0};
    struct i4_text path = {0};
    enum i4_exit status = i4_request_configure(request, &opened);
    opened.setup.assembler.outline = wants_image ? NULL : &outline;
    if (status == I4_EXIT_OK)
        status = i4_request_assemble(request, &opened);
    if (status == I4_EXIT_OK && wants_image)
        status = choose_path(request, opened.program, &path);
    if (status == I4_EXIT_OK && path.length > 0)
        status = write_image(request, opened.program, path.bytes);
    if (status == I4_EXIT_OK)
        describe(request, opened.program, path.bytes);
    if (!wants_image)
        add_definitions(request, &outline);
    i4_outline_free(&outline);
    i4_text_free(&path);
    i4_request_close_program(&opened);
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print(request, "%s", i4_json_string_of(answer, "listing"));
}

const struct i4_command i4_asm_command = {
    .name = "asm",
    .arguments = "FILE",
    .summary = "assemble a source into an image",
    .details = "The image records the machine that it was built for. A later run may change its\n"
               "network, costs and memory, but not its PEs or width.",
    .example = "illiac asm matrix_add.asm -o add.img --listing",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {options, i4_machine_options},
    .run = run,
    .render = render,
};
