/* The second pass: turns each line of code into an instruction. */
#include "asm/encode.h"

#include "asm/reference.h"

static bool refuse_form(struct assembler *as, const struct encoding *encoding, struct site site,
                        const char *cause)
{
    i4_text_truncate(&as->scratch, 0);
    i4_opcode_add_syntax(encoding->instruction.opcode, &as->scratch);
    i4_asm_error(as, site, "%s; write: %s", cause, i4_asm_copy_scratch(as));
    return false;
}

static bool encode_acar(struct assembler *as, struct encoding *encoding)
{
    const struct item *item = encoding->item;
    const bool needed = encoding->info->form->unit == I4_UNIT_ACAR;
    if (needed && !item->statement->has_unit)
        return refuse_form(as, encoding, mnemonic_site(item),
                           "the number of an ACAR must touch the mnemonic, in brackets");
    if (!needed && item->statement->has_unit)
        return refuse_form(as, encoding, operand_site(item, 0),
                           "a bracket that touches the mnemonic names an ACAR, and none is taken");
    if (!needed)
        return true;
    struct value acar = i4_asm_evaluate(as, item, 0, WANT_EXACT);
    if (!i4_asm_acar(as, operand_site(item, 0), &acar))
        return false;
    encoding->instruction.unit = (uint8_t)acar.integer;
    return true;
}

static bool encode_loop_word(struct assembler *as, struct encoding *encoding)
{
    static const struct {
        const char *name;
        int64_t max;
        unsigned shift;
    } fields[] = {{"the increment", INT16_MAX, I4_INCREMENT_SHIFT},
                  {"the limit", I4_FIELD_MAX, I4_LIMIT_SHIFT},
                  {"the index", I4_FIELD_MAX, 0}};
    struct i4_operand *word = encoding->instruction.operands;
    bool good = true;
    for (size_t i = 0; i < I4_COUNT(fields); i++) {
        const struct site site = operand_site(encoding->item, i + 1);
        struct value field = i4_asm_evaluate(as, encoding->item, i + 1, WANT_EXACT);
        good &= i4_asm_number(as, site, &field) &&
                i4_asm_within(as, site, &field, -fields[i].max - 1, fields[i].max, fields[i].name);
        word->value |= ((uint64_t)field.integer & I4_FIELD_MASK) << fields[i].shift;
    }
    word->kind = I4_OPERAND_INTEGER;
    encoding->is_loop_word = true;
    return good;
}

static bool is_pe_register(const struct value *value)
{
    return value->kind == VALUE_REGISTER && value->register_kind == I4_OPERAND_REGISTER;
}

static bool encode_routed_register(struct assembler *as, struct encoding *encoding)
{
    const struct value value = i4_asm_evaluate(as, encoding->item, 0, WANT_EXACT);
    if (value.kind == VALUE_BAD)
        return false;
    if (!is_pe_register(&value))
        return refuse_form(as, encoding, operand_site(encoding->item, 0),
                           "only a PE register ($A $B $R $S $X) can be routed");
    encoding->instruction.unit = (uint8_t)value.integer;
    return true;
}

static bool encode_operands(struct assembler *as, struct encoding *encoding)
{
    const struct statement *statement = encoding->item->statement;
    const struct i4_form *form = encoding->info->form;
    struct i4_instruction *instruction = &encoding->instruction;
    const size_t slots =
        (size_t)(form->slots[0] != I4_SLOT_NONE) + (form->slots[1] != I4_SLOT_NONE);
    size_t written = statement->has_unit;
    size_t position = 0;
    bool good = true;
    if (statement->has_leading_comma && form->slots[0] != I4_SLOT_LABEL)
        return refuse_form(as, encoding, mnemonic_site(encoding->item),
                           "an operand is missing before the comma");
    if (instruction->opcode == I4_OP_LIT && statement->operand_count == 4)
        return encode_loop_word(as, encoding);
    if (form->unit == I4_UNIT_REGISTER) {
        instruction->unit = I4_RGR;
        if (statement->operand_count > slots) {
            good = encode_routed_register(as, encoding);
            written++;
        }
    } else if (form->slots[0] == I4_SLOT_SOURCE && statement->operand_count == 1) {
        instruction->operands[position++] =
            (struct i4_operand){.kind = I4_OPERAND_REGISTER, .value = I4_RGA};
    }
    const size_t given = position + statement->operand_count - written;
    if (given > slots)
        return refuse_form(as, encoding, operand_site(encoding->item, written + slots - position),
                           instruction->opcode == I4_OP_LIT ? "one value or three are needed"
                                                            : "too many operands");
    if (given != slots && given != form->required)
        return refuse_form(as, encoding, mnemonic_site(encoding->item), "an operand is missing");
    if (form->slots[0] == I4_SLOT_OUTPUT && given == 2)
        return i4_asm_operand(as, encoding, 1, 0) && i4_asm_operand(as, encoding, 0, 1);
    for (; position < given; position++)
        good &= i4_asm_operand(as, encoding, position, written++);
    return good;
}

static bool encode_line(struct assembler *as, const struct code_line *line,
                        struct encoding *encoding)
{
    const struct statement *statement = line->item.statement;
    const struct name *mnemonic = line->mnemonic;
    if (mnemonic && !mnemonic->opcode) {
        i4_asm_report_unknown(as, &line->item);
        return false;
    }
    if (statement->extras->syntax_error || !mnemonic) {
        i4_asm_report_syntax_error(as, &line->item);
        return false;
    }
    *encoding = (struct encoding){.item = &line->item,
                                  .info = &i4_opcodes[mnemonic->opcode],
                                  .instruction.opcode = mnemonic->opcode};
    if (mnemonic->is_ask_alias && !statement->file->is_ask)
        i4_asm_warn(as, mnemonic_site(&line->item),
                    "%s is ASK's \"logical equal\", not \"less or equal\"; write %s",
                    mnemonic->spelling, encoding->info->mnemonic);
    return encode_acar(as, encoding) && encode_operands(as, encoding);
}

static struct i4_origin origin_of(const struct item *item)
{
    const struct statement *users = i4_asm_users_item(item)->statement;
    return (struct i4_origin){.source = item->statement->file->number,
                              .line = item->statement->line,
                              .outer_line = i4_asm_outermost(item)->line,
                              .user_source = users->file->number,
                              .user_line = users->line};
}

void i4_asm_encode(struct assembler *as)
{
    struct i4_program *program = as->program;
    struct lint lint = i4_asm_lint_start(as);
    program->length = (uint32_t)as->instructions.count;
    program->code = i4_asm_keep(as, program->length * sizeof *program->code);
    program->origins = i4_asm_keep(as, program->length * sizeof *program->origins);
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const struct code_line *line = &as->instructions.items[pc];
        struct encoding encoding;
        i4_asm_count_work(as, WORK_PER_STATEMENT);
        program->origins[pc] = origin_of(&line->item);
        if (encode_line(as, line, &encoding)) {
            encoding.pc = pc;
            i4_asm_lint(as, &lint, &encoding);
            program->code[pc] = encoding.instruction;
            program->origins[pc].name = encoding.bases[0] ? encoding.bases[0]->number : 0;
        } else {
            lint = (struct lint){0};
        }
    }
    i4_asm_lint_end(as);
    uint64_t entry = 0;
    if (as->entry.statement && i4_asm_target(as, &as->entry, 0, &entry))
        program->entry = (uint32_t)entry;
}
