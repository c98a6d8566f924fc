/* illiac asm */
#include <inttypes.h>

#include "base/file.h"
#include "cli/program.h"
#include "isa/disassemble.h"
#include "isa/image.h"

enum { CODE_WIDTH = 28 };

static const struct cli_option options[] = {
    {"output", "OUT.img", "where the image goes (default: FILE with the ending .img)", 'o'},
    {"listing", NULL, "show the code beside the source, and the names", 0},
    {0},
};

static void list_line(struct cli *cli, const struct i4_source *source, uint32_t line)
{
    size_t length = 0;
    const char *text = i4_source_line(source, line, &length);
    cli_print_styled(cli, CLI_DIM, " %5" PRIu32 " |", line);
    cli_print(cli, "%s%.*s\n", length ? " " : "", (int)length, text);
}

/* Lists the lines without code of their own, up to but not including `end`. */
static void list_until(struct cli *cli, const struct i4_source *source, uint32_t *next,
                       uint32_t end)
{
    for (; *next < end; ++*next) {
        cli_print(cli, "%*s", CODE_WIDTH + 11, "");
        list_line(cli, source, *next);
    }
}

static void list_code(struct cli *cli, const struct i4_program *program)
{
    struct i4_text code = {0};
    struct i4_text padded = {0};
    uint32_t next = 1;
    cli_print_styled(cli, CLI_BOLD, "%6s %-2s  %-*s %5s\n", "pc", "op", CODE_WIDTH, "instruction",
                     "line");
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const uint32_t line = program->origins[pc].outer_line;
        list_until(cli, program->sources, &next, line);
        i4_text_truncate(&code, 0);
        i4_text_truncate(&padded, 0);
        i4_disassemble_instruction(program, pc, &code);
        i4_text_add_padded(&padded, i4_text_string(&code), CODE_WIDTH);
        cli_print_styled(cli, CLI_DIM, "%6" PRIu32 " %02x", pc, program->code[pc].opcode);
        cli_print(cli, "  %s", i4_text_string(&padded));
        if (line == next)
            list_line(cli, program->sources, next++);
        else
            cli_print_styled(cli, CLI_DIM, " %5" PRIu32 " +\n", line);
    }
    list_until(cli, program->sources, &next, program->sources->line_count + 1);
    cli->out.failed |= code.failed || padded.failed;
    i4_text_free(&code);
    i4_text_free(&padded);
}

static const char *const spaces[] = {"label", "rows", "shared"};
static const char *const types[] = {"float", "int"};

static void list_symbols(struct cli *cli, const struct i4_program *program)
{
    if (program->symbol_count > 0)
        cli_print_styled(cli, CLI_BOLD, "\n%-6s %8s %8s  %-5s  %s\n", "kind", "address", "size",
                         "type", "name");
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        cli_print(cli, "%-6s %8" PRIu32, spaces[symbol->space], symbol->address);
        if (symbol->space == I4_SPACE_CODE)
            cli_print(cli, " %15s  %s\n", "", symbol->name);
        else
            cli_print(cli, " %8" PRIu32 "  %-5s  %s\n", symbol->size, types[symbol->type],
                      symbol->name);
    }
}

static void describe(struct cli *cli, const struct i4_program *program, const char *path)
{
    json_t *symbols = json_array();
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        json_array_append_new(
            symbols, json_pack("{so ss si si ss?}", "name", cli_json_text(symbol->name), "kind",
                               spaces[symbol->space], "address", (int)symbol->address, "size",
                               (int)symbol->size, "type",
                               symbol->space == I4_SPACE_CODE ? NULL : types[symbol->type]));
    }
    cli_answer(cli, "image", path ? cli_json_text(path) : json_null());
    cli_answer(cli, "machine", cli_json_config(&program->config));
    cli_answer(cli, "instructions", json_integer(program->length));
    cli_answer(cli, "rows", json_integer(program->rows));
    cli_answer(cli, "symbols", symbols);
    if (cli_value(cli, "listing"))
        cli_answer(cli, "listing", cli_json_text(i4_text_string(&cli->out)));
}

/* Leaves *path empty if a listing of standard input is all that is wanted. */
static enum cli_exit choose_path(struct cli *cli, const struct i4_program *program,
                                 struct i4_text *path)
{
    const char *source = cli->arguments[0];
    const char *chosen = cli_value(cli, "output");
    if (chosen) {
        i4_text_add(path, chosen);
    } else if (strcmp(source, "-") != 0) {
        const char *dot = strrchr(source, '.');
        i4_text_append(path, source,
                       dot && !strchr(dot, '/') ? (size_t)(dot - source) : strlen(source));
        i4_text_add(path, ".img");
    } else if (cli_value(cli, "listing")) {
        return CLI_OK;
    }
    if (path->length == 0)
        return cli_refuse(cli, "%s",
                          path->failed ? "out of memory" : "name the image with -o OUT.img");
    if (strcmp(path->bytes, "-") == 0 && (cli->json || cli_value(cli, "listing")))
        return cli_refuse(cli, "the image cannot share standard output with --json or --listing");
    bool is_source = i4_path_is_same(path->bytes, source);
    for (uint32_t i = 1; i < program->source_count; i++)
        is_source |= i4_path_is_same(path->bytes, program->sources[i].name);
    if (is_source)
        return cli_refuse(cli, "the image would replace its own source %s; name another with -o",
                          path->bytes);
    return path->failed ? cli_refuse(cli, "out of memory") : CLI_OK;
}

static enum cli_exit write_image(struct cli *cli, const struct i4_program *program,
                                 const char *path)
{
    struct i4_text image = {0};
    struct i4_error error;
    i4_image_write(program, &image);
    const bool written = i4_file_write(path, &image, &error);
    i4_text_free(&image);
    return written ? CLI_OK : cli_fail(cli, &error);
}

static enum cli_exit run(struct cli *cli)
{
    struct cli_program opened = {0};
    struct i4_text path = {0};
    enum cli_exit status = cli_program_configure(cli, &opened);
    if (status == CLI_OK)
        status = cli_program_assemble(cli, &opened);
    if (status == CLI_OK)
        status = choose_path(cli, opened.program, &path);
    if (status == CLI_OK && path.length > 0)
        status = write_image(cli, opened.program, path.bytes);
    if (status == CLI_OK && cli_value(cli, "listing")) {
        list_code(cli, opened.program);
        list_symbols(cli, opened.program);
    }
    if (status == CLI_OK && cli->json)
        describe(cli, opened.program, path.bytes);
    i4_text_free(&path);
    cli_program_close(&opened);
    return status;
}

const struct cli_command cli_asm_command = {
    .name = "asm",
    .arguments = "FILE",
    .summary = "assemble a source into an image",
    .details = "The image records the machine that it was built for. A later run may change its\n"
               "network, costs and memory, but not its PEs or width.",
    .example = "illiac asm matrix_add.asm -o add.img --listing",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = {options, cli_machine_options},
    .run = run,
};
