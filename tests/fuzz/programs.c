#include "engine/engine.h"
#include "fuzz/fuzz.h"
#include "isa/disassemble.h"
#include "support/includes.h"

enum { STATEMENTS = 2000, STEPS = 300, MAX_PES = 300 };

static struct i4_program *assemble(const void *data, size_t size, uint32_t statements)
{
    const struct i4_setup setup = {
        .assembler = {.provider = &test_no_files, .max_statements = statements}};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    struct i4_text text = {0};
    i4_text_append(&text, data, size);
    /* The last byte chooses the dialect. */
    struct i4_program *program =
        i4_setup_program_from(&setup, size && text.bytes[size - 1] == ';' ? "f.ask" : "f.asm",
                              &text, &diagnostics, &error);
    fuzz_require(program ? diagnostics.errors == 0 : error.kind != I4_ERROR_NONE);
    i4_diagnostics_free(&diagnostics);
    i4_text_free(&text);
    return program;
}

struct i4_program *fuzz_program(const void *data, size_t size)
{
    return assemble(data, size, STATEMENTS);
}

/* `engine` is NULL for the plain one. */
static struct i4_machine *run(const struct i4_program *program,
                              const struct i4_engine_choice *engine)
{
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    struct i4_machine *machine =
        i4_setup_machine(&(struct i4_setup){.plain = true}, program, &diagnostics, &error);
    fuzz_require(machine && (!engine || i4_engine_attach(machine, *engine, &error)));
    i4_machine_run(machine, STEPS);
    return machine;
}

static void compare_with(const struct i4_machine *plain, enum i4_compiling compiling)
{
    const struct i4_program *program = plain->program;
    struct i4_machine *fast = run(program, &(struct i4_engine_choice){.compiling = compiling});
    const size_t row = program->config.pes * sizeof(uint64_t);
    fuzz_require(plain->control.status == fast->control.status &&
                 plain->control.pc == fast->control.pc &&
                 memcmp(&plain->counters, &fast->counters, sizeof plain->counters) == 0);
    for (size_t r = 0; r < I4_REGISTERS; r++)
        fuzz_require(memcmp(plain->registers[r], fast->registers[r], row) == 0);
    for (size_t bit = 0; bit < I4_BITS; bit++)
        fuzz_require(
            memcmp(plain->modes[bit], fast->modes[bit], plain->mask_words * sizeof(uint64_t)) == 0);
    for (size_t at = 0; at < program->config.memory; at++)
        if (plain->row_flags[at] || fast->row_flags[at])
            fuzz_require(memcmp(i4_machine_row(plain, at), i4_machine_row(fast, at), row) == 0);
    i4_machine_free(fast);
}

void fuzz_exercise(const struct i4_program *program, bool must_reassemble)
{
    if (program->config.pes > MAX_PES)
        return;
    struct i4_machine *plain = run(program, NULL);
    compare_with(plain, I4_COMPILE_NOTHING);
    compare_with(plain, I4_COMPILE_ALL);
    i4_machine_free(plain);
    struct i4_text source = {0};
    i4_disassemble(program, &source);
    if (must_reassemble) {
        struct i4_program *again = assemble(source.bytes, source.length, 0);
        fuzz_require(again && again->length == program->length && again->rows == program->rows);
        for (uint32_t pc = 0; pc < program->length; pc++)
            fuzz_require(again->code[pc].opcode == program->code[pc].opcode &&
                         again->code[pc].operands[0].value == program->code[pc].operands[0].value &&
                         again->code[pc].operands[1].value == program->code[pc].operands[1].value);
        i4_program_free(again);
    }
    i4_text_free(&source);
}
