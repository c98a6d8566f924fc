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
    {0},
};

static void list_line(struct i4_request *request, const struct i4_source *source, uint32_t line)
{
    size_t length = 0;
    const char *text = i4_source_line(source, line, &length);
    i4_print_styled(request, I4_STYLE_DIM, " %5" PRIu32 " |", line);
    i4_print(request, "%s%.*s\n", length ? " " : "", (int)length, text);
}

/* Lists the lines without code of their own, up to but not including `end`. */
static void list_until(struct i4_request *request, const struct i4_source *source, uint32_t *next,
                       uint32_t end)
{
    for (; *next < end; ++*next) {
        i4_print(request, "%*s", CODE_WIDTH + 11, "");
        list_line(request, source, *next);
    }
}

static void list_code(struct i4_request *request, const struct i4_program *program)
{
    struct i4_text code = {0};
    struct i4_text padded = {0};
    uint32_t next = 1;
    i4_print_styled(request, I4_STYLE_BOLD, "%6s %-2s  %-*s %5s\n", "pc", "op", CODE_WIDTH,
                    "instruction", "line");
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const uint32_t line = program->origins[pc].outer_line;
        list_until(request, program->sources, &next, line);
        i4_text_truncate(&code, 0);
        i4_text_truncate(&padded, 0);
        i4_disassemble_instruction(program, pc, &code);
        i4_text_add_padded(&padded, i4_text_string(&code), CODE_WIDTH);
        i4_print_styled(request, I4_STYLE_DIM, "%6" PRIu32 " %02x", pc, program->code[pc].opcode);
        i4_print(request, "  %s", i4_text_string(&padded));
        if (line == next)
            list_line(request, program->sources, next++);
        else
            i4_print_styled(request, I4_STYLE_DIM, " %5" PRIu32 " +\n", line);
    }
    list_until(request, program->sources, &next, program->sources->line_count + 1);
    request->out.failed |= code.failed || padded.failed;
    i4_text_free(&code);
    i4_text_free(&padded);
}

static const char *const spaces[] = {"label", "rows", "shared"};
static const char *const types[] = {"float", "int"};

static void list_symbols(struct i4_request *request, const struct i4_program *program)
{
    if (program->symbol_count > 0)
        i4_print_styled(request, I4_STYLE_BOLD, "\n%-6s %8s %8s  %-5s  %s\n", "kind", "address",
                        "size", "type", "name");
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        i4_print(request, "%-6s %8" PRIu32, spaces[symbol->space], symbol->address);
        if (symbol->space == I4_SPACE_CODE)
            i4_print(request, " %15s  %s\n", "", symbol->name);
        else
            i4_print(request, " %8" PRIu32 "  %-5s  %s\n", symbol->size, types[symbol->type],
                     symbol->name);
    }
}

static void describe(struct i4_request *request, const struct i4_program *program, const char *path)
{
    json_t *symbols = json_array();
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        json_array_append_new(
            symbols, json_pack("{so ss si si ss?}", "name", i4_json_text(symbol->name), "kind",
                               spaces[symbol->space], "address", (int)symbol->address, "size",
                               (int)symbol->size, "type",
                               symbol->space == I4_SPACE_CODE ? NULL : types[symbol->type]));
    }
    i4_answer_set(request, "image", path ? i4_json_text(path) : json_null());
    i4_answer_set(request, "machine", i4_json_config(&program->config));
    i4_answer_set(request, "instructions", json_integer(program->length));
    i4_answer_set(request, "rows", json_integer(program->rows));
    i4_answer_set(request, "symbols", symbols);
    if (i4_option_value(request, "listing"))
        i4_answer_set(request, "listing", i4_json_text(i4_text_string(&request->out)));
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
        const char *dot = strrchr(source, '.');
        i4_text_append(path, source,
                       dot && !strchr(dot, '/') ? (size_t)(dot - source) : strlen(source));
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
    struct i4_session_program opened = {0};
    struct i4_text path = {0};
    enum i4_exit status = i4_request_configure(request, &opened);
    if (status == I4_EXIT_OK)
        status = i4_request_assemble(request, &opened);
    if (status == I4_EXIT_OK)
        status = choose_path(request, opened.program, &path);
    if (status == I4_EXIT_OK && path.length > 0)
        status = write_image(request, opened.program, path.bytes);
    if (status == I4_EXIT_OK && i4_option_value(request, "listing")) {
        list_code(request, opened.program);
        list_symbols(request, opened.program);
    }
    if (status == I4_EXIT_OK && request->json)
        describe(request, opened.program, path.bytes);
    i4_text_free(&path);
    i4_request_close_program(&opened);
    return status;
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
};
