/* PRINT and IPRINT. */
#include "base/unicode.h"
#include "machine/plain.h"

/* A character that would straddle the limit is written as spaces, so that the output is full. */
static void write_text(struct i4_text *output, const char *text)
{
    const size_t length = strlen(text);
    const size_t room = I4_MAX_OUTPUT - output->length;
    const size_t kept = length <= room ? length : i4_utf8_floor(text, room);
    i4_text_append(output, text, kept);
    if (kept < length)
        i4_text_repeat(output, ' ', room - kept);
}

/* A broadcast word is written once; anything else, for each enabled PE. */
static void write_values(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const enum i4_type type = instruction->opcode == I4_OP_PRINT ? I4_TYPE_FLOAT : I4_TYPE_INT;
    const bool once = i4_operand_is_scalar(instruction->operands);
    const char *separator = "";
    for (uint32_t pe = 0; pe < (once ? 1 : machine->config.pes); pe++) {
        char number[I4_NUMBER_SIZE];
        if (machine->output.length == I4_MAX_OUTPUT ||
            (!once && !i4_machine_is_enabled(machine, pe)))
            continue;
        write_text(&machine->output, separator);
        write_text(&machine->output, i4_word_format(machine->scratch[pe], type, number));
        separator = " ";
    }
}

bool i4_plain_print(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    struct i4_text *output = &machine->output;
    const size_t before = output->length;
    const struct i4_operand *operands = instruction->operands;
    const char *const *strings = machine->program->strings;
    if (operands->kind != I4_OPERAND_TEXT && !i4_plain_fetch(machine, instruction))
        return false;
    if (machine->mute || before == I4_MAX_OUTPUT)
        return true;
    if (operands[1].kind == I4_OPERAND_TEXT) {
        write_text(output, strings[operands[1].value]);
        write_text(output, " ");
    }
    if (operands->kind == I4_OPERAND_TEXT)
        write_text(output, strings[operands->value]);
    else
        write_values(machine, instruction);
    write_text(output, "\n");
    machine->out_of_memory = output->failed;
    if (output->failed)
        i4_text_truncate(output, before);
    output->failed = false;
    return !machine->out_of_memory;
}
