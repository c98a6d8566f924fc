#include "isa/disassemble.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/unicode.h"

enum { LABEL_WIDTH = 8, MNEMONIC_WIDTH = 9, VALUES_PER_LINE = 8 };

struct writer {
    const struct i4_program *program;
    struct i4_text *out;
    size_t underscores; /* after the L of our own labels, to set them apart from the user's */
};

static void add_label(const struct writer *writer, uint32_t pc)
{
    const struct i4_symbol *label = i4_program_name_at(writer->program, I4_SPACE_CODE, pc);
    if (label) {
        i4_text_add(writer->out, label->name);
        return;
    }
    i4_text_add(writer->out, "L");
    i4_text_repeat(writer->out, '_', writer->underscores);
    i4_text_printf(writer->out, "%" PRIu32, pc);
}

/* A float is always spelled as one, since the spelling may decide its type. */
static void add_word(struct i4_text *out, uint64_t word, enum i4_type type)
{
    char number[I4_NUMBER_SIZE];
    i4_text_add(out, i4_word_format(word, type, number));
    if (type == I4_TYPE_FLOAT && !strpbrk(number, ".en"))
        i4_text_add(out, ".0");
}

static void add_quoted(struct i4_text *out, const char *text)
{
    static const char specials[] = "\n\t\"\\";
    i4_text_add(out, "\"");
    for (; *text; text++) {
        const char *special = strchr(specials, *text);
        if (special)
            i4_text_printf(out, "\\%c", "nt\"\\"[special - specials]);
        else
            i4_text_append(out, text, 1);
    }
    i4_text_add(out, "\"");
}

static void add_row(const struct writer *writer, const struct i4_operand *operand, uint32_t name)
{
    static const char *const prefixes[] = {"", "*", "#"};
    const struct i4_symbol *symbol = name ? &writer->program->symbols[name - 1] : NULL;
    i4_text_add(writer->out, prefixes[operand->kind - I4_OPERAND_ROW]);
    if (!symbol) {
        i4_text_printf(writer->out, "[%" PRIu64 "]", operand->value);
        return;
    }
    const int64_t row = (int64_t)operand->value;
    const bool wrapped = row > symbol->address + symbol->size + I4_ADDRESS_SPACE / 2;
    const int64_t offset = row - symbol->address - (wrapped ? I4_ADDRESS_SPACE : 0);
    i4_text_add(writer->out, symbol->name);
    if (offset != 0)
        i4_text_printf(writer->out, "%+" PRId64, offset);
}

static void add_condition(struct i4_text *out, struct i4_condition condition)
{
    i4_text_printf(out, "%s%s", condition.negated[0] ? "-" : "", i4_bit_names[condition.bits[0]]);
    if (condition.either || condition.bits[0] != condition.bits[1] ||
        condition.negated[0] != condition.negated[1])
        i4_text_printf(out, ".%s.%s%s", condition.either ? "OR" : "AND",
                       condition.negated[1] ? "-" : "", i4_bit_names[condition.bits[1]]);
}

static void add_mask(struct i4_text *out, struct i4_address_mask mask)
{
    i4_text_add(out, mask.inverted ? "-\"" : "\"");
    for (unsigned place = mask.care ? i4_log2_ceil((uint64_t)mask.care + 1) : 1; place-- > 0;)
        i4_text_add(out, !(mask.care >> place & 1) ? "X" : mask.wanted >> place & 1 ? "1" : "0");
    i4_text_add(out, "\"");
}

/* Gives false if it has written the index too. */
static bool add_integer(struct i4_text *out, const struct i4_operand *operand, enum i4_slot slot)
{
    const uint64_t word = operand->value;
    const bool is_small = word + (1ULL << 32) < 1ULL << 33;
    if (operand->indexed && word == 0) {
        i4_text_printf(out, "$I%d", operand->acar);
        return false;
    }
    if (slot == I4_SLOT_LITERAL && abs(i4_acar_increment(word)) <= 64 && i4_acar_increment(word) &&
        !is_small) {
        i4_text_printf(out, "%" PRId32 ", %" PRId32 ", %" PRId32, i4_acar_increment(word),
                       i4_acar_limit(word), i4_acar_index(word));
        return true;
    }
    if (slot != I4_SLOT_COUNT && slot != I4_SLOT_INDEX && slot != I4_SLOT_LITERAL)
        i4_text_add(out, "=");
    add_word(out, word, is_small ? I4_TYPE_INT : I4_TYPE_HEX);
    return true;
}

static void add_operand(const struct writer *writer, uint32_t pc, size_t position)
{
    const struct i4_instruction *instruction = &writer->program->code[pc];
    const struct i4_operand *operand = &instruction->operands[position];
    const enum i4_slot slot = i4_opcodes[instruction->opcode].form->slots[position];
    struct i4_text *out = writer->out;
    switch (operand->kind) {
    case I4_OPERAND_REGISTER:
        i4_text_printf(out, "$%s", i4_register_names[operand->value] + 2);
        break;
    case I4_OPERAND_PE:
        i4_text_add(out, "$PE");
        break;
    case I4_OPERAND_ACAR:
    case I4_OPERAND_BUFFER:
        i4_text_printf(out, "$%c%" PRIu64, operand->kind == I4_OPERAND_ACAR ? 'C' : 'D',
                       operand->value);
        break;
    case I4_OPERAND_INTEGER:
        if (!add_integer(out, operand, slot))
            return;
        break;
    case I4_OPERAND_FLOAT:
        i4_text_add(out, "=");
        add_word(out, operand->value, I4_TYPE_FLOAT);
        break;
    case I4_OPERAND_CONDITION:
        add_condition(out, i4_condition_unpack(operand->value));
        break;
    case I4_OPERAND_MASK:
        add_mask(out, i4_address_mask_unpack(operand->value));
        break;
    case I4_OPERAND_TEXT:
        add_quoted(out, writer->program->strings[operand->value]);
        break;
    case I4_OPERAND_LABEL:
        add_label(writer, (uint32_t)operand->value);
        break;
    default:
        add_row(writer, operand, writer->program->origins[pc].name);
    }
    if (operand->indexed)
        i4_text_printf(out, "(%d)", operand->acar);
}

static void add_instruction(const struct writer *writer, uint32_t pc)
{
    const struct i4_instruction *instruction = &writer->program->code[pc];
    const struct i4_opcode_info *info = &i4_opcodes[instruction->opcode];
    struct i4_text *out = writer->out;
    const size_t start = out->length;
    const char *separator = "";
    i4_text_add(out, info->mnemonic);
    if (info->form->unit == I4_UNIT_ACAR)
        i4_text_printf(out, "(%d)", instruction->unit);
    if (info->form->unit != I4_UNIT_REGISTER && instruction->operands->kind == I4_OPERAND_NONE)
        return;
    const size_t used = out->length - start;
    i4_text_repeat(out, ' ', used < MNEMONIC_WIDTH ? MNEMONIC_WIDTH - used : 1);
    if (info->form->unit == I4_UNIT_REGISTER) {
        i4_text_printf(out, "$%s", i4_register_names[instruction->unit] + 2);
        separator = ", ";
    } else if (info->form->unit == I4_UNIT_ACAR && info->form->slots[0] == I4_SLOT_LABEL) {
        separator = ",";
    }
    const bool text_first = info->form->slots[0] == I4_SLOT_OUTPUT && instruction->operands[1].kind;
    for (size_t i = 0; i < 2 && instruction->operands[i].kind != I4_OPERAND_NONE; i++) {
        i4_text_add(out, separator);
        add_operand(writer, pc, i ^ text_first);
        separator = ", ";
    }
}

void i4_disassemble_instruction(const struct i4_program *program, uint32_t pc, struct i4_text *out)
{
    add_instruction(&(struct writer){program, out, 0}, pc);
}

static size_t underscores_needed(const struct i4_program *program)
{
    size_t needed = 0;
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const char *name = program->symbols[i].name;
        const size_t underscores =
            i4_to_upper((unsigned char)*name) == 'L' ? strspn(name + 1, "_") : 0;
        if (i4_to_upper((unsigned char)*name) == 'L' &&
            i4_is_digit((unsigned char)name[1 + underscores]) && underscores >= needed)
            needed = underscores + 1;
    }
    return needed;
}

/* Pads the line, which began at `start` and may hold a label, up to the mnemonic's column. */
static void indent(struct i4_text *out, size_t start)
{
    const size_t used = i4_utf8_width(i4_text_string(out) + start, out->length - start);
    i4_text_repeat(out, ' ', used < LABEL_WIDTH ? LABEL_WIDTH - used : 1);
}

static void begin_line(struct i4_text *out, const char *label, const char *directive)
{
    const size_t start = out->length;
    if (label)
        i4_text_printf(out, "%s:", label);
    indent(out, start);
    i4_text_add_padded(out, directive, MNEMONIC_WIDTH - 1);
    i4_text_add(out, " ");
}

static void add_number_line(struct i4_text *out, const char *label, const char *directive,
                            uint32_t number)
{
    begin_line(out, label, directive);
    i4_text_printf(out, "%" PRIu32 "\n", number);
}

/* The last row is padded, so that unlabelled data after it starts a new row. */
static uint32_t add_segment(const struct writer *writer, const char *label,
                            const struct i4_segment *segment)
{
    const size_t pes = writer->program->config.pes;
    const uint32_t rows = (uint32_t)((segment->count + pes - 1) / pes);
    const struct i4_segment *next = segment + 1;
    const bool is_continued = next < writer->program->segments + writer->program->segment_count &&
                              next->row == segment->row + rows &&
                              !i4_program_name_at(writer->program, I4_SPACE_ROWS, next->row);
    const size_t count = is_continued ? rows * pes : segment->count;
    for (size_t i = 0; i < count; i++) {
        if (i % VALUES_PER_LINE == 0)
            begin_line(writer->out, i ? NULL : label,
                       segment->type == I4_TYPE_INT ? "INT" : "DATA");
        add_word(writer->out, i < segment->count ? segment->words[i] : 0, segment->type);
        i4_text_add(writer->out, (i + 1) % VALUES_PER_LINE == 0 || i + 1 == count ? "\n" : ", ");
    }
    return rows;
}

static const char *reserve_directive(enum i4_space space, enum i4_type type)
{
    if (space == I4_SPACE_SHARED)
        return type == I4_TYPE_INT ? "ISHARED" : "SHARED";
    return type == I4_TYPE_INT ? "IBLK" : "BLK";
}

/* Declares the rows or shared words from the name `symbol` on; returns the name after them. */
static const struct i4_symbol *add_storage(const struct writer *writer, enum i4_space space,
                                           const struct i4_symbol *symbol)
{
    const struct i4_program *program = writer->program;
    const struct i4_symbol *symbols_end = program->symbols + program->symbol_count;
    const uint32_t end = space == I4_SPACE_ROWS ? program->rows : program->shared_words;
    uint32_t segment = space == I4_SPACE_ROWS ? 0 : program->segment_count;
    for (uint32_t at = 0; at < end || (symbol < symbols_end && symbol->space == space);) {
        const struct i4_symbol *here =
            symbol < symbols_end && symbol->space == space && symbol->address <= at ? symbol++
                                                                                    : NULL;
        const char *label = here ? here->name : NULL;
        uint32_t next = symbol < symbols_end && symbol->space == space ? symbol->address : end;
        const uint32_t data =
            segment < program->segment_count ? program->segments[segment].row : UINT32_MAX;
        if (here && here->shape.rows > 0 && next > at) {
            begin_line(writer->out, label, here->type == I4_TYPE_INT ? "IMATRIX" : "MATRIX");
            i4_text_printf(writer->out, "%" PRIu32 ", %" PRIu32 "\n", here->shape.rows,
                           here->shape.columns);
            at += here->size;
            continue;
        }
        if (data <= at && next > at) {
            at += add_segment(writer, label, &program->segments[segment++]);
            continue;
        }
        next = I4_MIN(data, next);
        if (here && here->size > 0 && at + here->size < next)
            next = at + here->size;
        next = I4_MAX(next, at);
        add_number_line(writer->out, label,
                        reserve_directive(space, here ? here->type : I4_TYPE_FLOAT), next - at);
        at = next;
    }
    return symbol;
}

static void add_machine(const struct i4_config *config, struct i4_text *out)
{
    i4_text_printf(out, "; Assembled for the machine %s, with --cost ", config->name);
    for (enum i4_class cost = 0; cost < (int)I4_COSTS; cost++)
        i4_text_printf(out, "%s%s=%" PRIu32, cost ? "," : "", i4_class_name(cost),
                       config->costs[cost]);
    i4_text_add(out, "\n");
    add_number_line(out, NULL, "PES", config->pes);
    add_number_line(out, NULL, "WIDTH", config->width);
    add_number_line(out, NULL, "MEMORY", config->memory);
    add_number_line(out, NULL, "BANKS", config->banks);
    begin_line(out, NULL, "NETWORK");
    add_quoted(out, config->network);
    i4_text_add(out, "\n\n");
}

static void add_code(const struct writer *writer, const bool *is_target)
{
    const struct i4_program *program = writer->program;
    struct i4_text *out = writer->out;
    uint32_t symbol = 0;
    for (uint32_t pc = 0; pc <= program->length; pc++) {
        const struct i4_symbol *label = i4_program_name_at(program, I4_SPACE_CODE, pc);
        for (; label && &program->symbols[symbol] < label; symbol++)
            i4_text_printf(out, "%s:\n", program->symbols[symbol].name);
        symbol += label != NULL;
        const size_t start = out->length;
        if (label || is_target[pc]) {
            add_label(writer, pc);
            i4_text_add(out, ":");
        }
        indent(out, start);
        if (pc < program->length)
            add_instruction(writer, pc);
        else
            i4_text_add(out, program->entry ? "END      " : "END");
        if (pc == program->length && program->entry)
            add_label(writer, program->entry);
        i4_text_add(out, "\n");
    }
}

void i4_disassemble(const struct i4_program *program, struct i4_text *out)
{
    const struct writer writer = {program, out, underscores_needed(program)};
    bool *is_target = calloc((size_t)program->length + 1, sizeof *is_target);
    if (!is_target) {
        out->failed = true;
        return;
    }
    is_target[program->entry] = program->entry > 0;
    for (uint32_t pc = 0; pc < program->length; pc++)
        for (size_t i = 0; i < 2; i++)
            if (program->code[pc].operands[i].kind == I4_OPERAND_LABEL)
                is_target[program->code[pc].operands[i].value] = true;
    const struct i4_symbol *symbol = program->symbols;
    while (symbol < program->symbols + program->symbol_count && symbol->space == I4_SPACE_CODE)
        symbol++;
    add_machine(&program->config, out);
    add_storage(&writer, I4_SPACE_SHARED, add_storage(&writer, I4_SPACE_ROWS, symbol));
    i4_text_add(out, program->rows || program->shared_words ? "\n" : "");
    add_code(&writer, is_target);
    free(is_target);
}
