/* Checks an operand against its place in an instruction, and encodes it. */
#include "asm/encode.h"
#include "base/unicode.h"
#include "net/function.h"

static bool refuse(struct assembler *as, const struct encoding *encoding, struct site site,
                   enum i4_slot slot)
{
    static const char *const wanted[] = {
        [I4_SLOT_WORD] = "a row, a register or a literal",
        [I4_SLOT_MEMORY] = "a row of memory, such as X or [5]",
        [I4_SLOT_ROW] = "a row that is the same in every PE, such as X or X(0)",
        [I4_SLOT_SOURCE] = "a PE register or a row, such as $A or X(0)",
        [I4_SLOT_REGISTER] = "a PE register: $A, $B, $R, $S or $X",
        [I4_SLOT_COUNT] = "a count, such as 3, 1(0) or $I0",
        [I4_SLOT_INDEX] = "a count, such as 3, 1(0) or $I0",
        [I4_SLOT_CU_WORD] = "a word of the control unit, such as $C1, $I1, $D0 or =5",
        [I4_SLOT_CU_PLACE] = "an ACAR or a buffer word, such as $C1 or $D0",
        [I4_SLOT_ACAR] = "an ACAR that holds a pattern: $C0 to $C3",
        [I4_SLOT_LITERAL] = "a constant",
        [I4_SLOT_CONDITION] = "a mode bit or two, such as I, -J or I.AND.E",
        [I4_SLOT_MASK] = "an address mask in quotes, such as \"1X0\"",
        [I4_SLOT_OUTPUT] = "text in quotes, a row, a register or a literal",
    };
    i4_asm_error(as, site, "here %s needs %s", encoding->info->mnemonic, wanted[slot]);
    return false;
}

bool i4_asm_target(struct assembler *as, const struct item *item, size_t written, uint64_t *pc)
{
    const struct site site = operand_site(item, written);
    struct value value = i4_asm_evaluate(as, item, written, WANT_EXACT);
    if (value.kind == VALUE_BAD)
        return false;
    if (value.address != CODE_ADDRESS || value.indexed || value.prefix) {
        i4_asm_error(as, site, "'%.*s' is not the label of an instruction", QUOTE(site));
        return false;
    }
    if (!i4_asm_within(as, site, &value, 0, (int64_t)as->instructions.count,
                       "the number of an instruction"))
        return false;
    *pc = (uint64_t)value.integer;
    return true;
}

struct string {
    const char *text;
    uint64_t number;
    bool is_function;
};

static bool has_text(const void *entry, const void *text)
{
    return strcmp(((const struct string *)entry)->text, text) == 0;
}

/* Equal texts are one string, so that a ROUTE's function is read, and its cost worked out, once. */
static struct string *encode_text(struct assembler *as, const char *text,
                                  struct i4_operand *operand)
{
    const size_t length = strlen(text);
    void **slot = i4_asm_table_slot(as, &as->texts, i4_asm_hash(text, length), has_text, text);
    as->terms_evaluated += length;
    i4_asm_count_work(as, length / 8);
    if (!*slot) {
        struct string *added = i4_asm_alloc(as, sizeof *added);
        *added = (struct string){.text = text, .number = as->strings.count};
        APPEND(as, as->strings, text);
        *slot = added;
    }
    struct string *string = *slot;
    *operand = (struct i4_operand){.kind = I4_OPERAND_TEXT, .value = string->number};
    return string;
}

static bool is_function(struct assembler *as, struct site site, const char *text)
{
    struct i4_error error;
    struct i4_function *function = i4_function_new(text, as->program->config.pes, &error);
    if (!function && error.kind == I4_ERROR_MEMORY)
        i4_asm_out_of_memory(as);
    i4_function_free(function);
    if (!function)
        i4_asm_error(as, site, "%s", error.message);
    return function != NULL;
}

static bool encode_mask(struct assembler *as, struct site site, const struct value *value,
                        struct i4_operand *operand)
{
    struct i4_address_mask mask = {.inverted = value->negated};
    struct i4_text *symbols = &as->scratch;
    i4_text_truncate(symbols, 0);
    i4_utf8_add_folded(symbols, value->text, strlen(value->text));
    if (symbols->failed)
        i4_asm_out_of_memory(as);
    as->terms_evaluated += symbols->length;
    i4_asm_count_work(as, symbols->length);
    if (strspn(i4_text_string(symbols), "01Xx") != symbols->length) {
        i4_asm_error(as, site, "an address mask is made of 0, 1 and X");
        return false;
    }
    for (size_t place = 0; place < symbols->length; place++) {
        const char symbol = symbols->bytes[symbols->length - 1 - place];
        const uint32_t bit = 1U << (place < I4_MASK_SYMBOLS ? place : I4_MASK_SYMBOLS - 1);
        mask.care |= symbol == '0' || symbol == '1' ? bit : 0;
        mask.wanted |= symbol == '1' ? bit : 0;
    }
    *operand = (struct i4_operand){.kind = I4_OPERAND_MASK, .value = i4_address_mask_pack(mask)};
    return true;
}

static bool encode_row(struct assembler *as, struct site site, struct value *value,
                       struct i4_operand *operand)
{
    if (value->address != ROW_ADDRESS) {
        i4_asm_error(
            as, site, "'%.*s' is %s", QUOTE(site),
            value->address == CODE_ADDRESS
                ? "the label of an instruction, not a row; rows come from BLK, DATA or FILL"
                : "in shared memory, which only LDV and STV reach");
        return false;
    }
    if (!i4_asm_within(as, site, value, 1 - I4_ADDRESS_SPACE, I4_ADDRESS_SPACE - 1, "an address"))
        return false;
    operand->kind = value->prefix == '*'   ? I4_OPERAND_ROW_X
                    : value->prefix == '#' ? I4_OPERAND_ROW_S
                                           : I4_OPERAND_ROW;
    operand->value = (uint64_t)value->integer % I4_ADDRESS_SPACE;
    return true;
}

static bool encode_literal(struct assembler *as, struct site site, enum i4_operand_type takes,
                           struct value *value, struct i4_operand *operand)
{
    const bool is_float =
        !value->indexed &&
        (takes == I4_TAKES_FLOAT || (takes == I4_TAKES_ANY && value->kind == VALUE_FLOAT));
    if (!is_float && !i4_asm_whole(as, site, value))
        return false;
    operand->kind = is_float ? I4_OPERAND_FLOAT : I4_OPERAND_INTEGER;
    operand->value = is_float ? i4_float_word(value_real(value)) : (uint64_t)value->integer;
    return true;
}

static bool refuse_bare_number(struct assembler *as, struct site site, const struct value *value)
{
    char number[I4_NUMBER_SIZE];
    const char *index = value->indexed ? i4_asm_format(as, "(%d)", value->acar) : "";
    if (value->kind == VALUE_FLOAT) {
        i4_asm_error(as, site, "a literal needs '=': write =%s",
                     i4_float_format(value->real, number));
        return false;
    }
    i4_word_format((uint64_t)value->integer, I4_TYPE_INT, number);
    i4_asm_error(as, site,
                 "a bare number is ambiguous: write =%s%s for the value, or [%s]%s for the row",
                 number, index, number, index);
    return false;
}

static bool is_count(enum i4_slot slot)
{
    return slot == I4_SLOT_COUNT || slot == I4_SLOT_INDEX;
}

static bool encode_number(struct assembler *as, struct encoding *encoding, size_t position,
                          struct value *value)
{
    const enum i4_slot slot = encoding->info->form->slots[position];
    const struct site site = encoding->sites[position];
    struct i4_operand *operand = &encoding->instruction.operands[position];
    const bool takes_rows = i4_slot_takes(slot, I4_OPERAND_ROW);
    const bool takes_literals = i4_slot_takes(slot, I4_OPERAND_INTEGER);
    if (takes_rows && value->address && value->prefix != '=') {
        encoding->bases[position] = value->base;
        return encode_row(as, site, value, operand);
    }
    if (takes_rows && takes_literals && !value->prefix)
        return refuse_bare_number(as, site, value);
    /* A row's name as a count or a control-unit word is a mistake, unless '=' asks for its number.
     */
    const bool is_row = value->address == ROW_ADDRESS && value->prefix != '=' &&
                        slot != I4_SLOT_LITERAL && slot != I4_SLOT_INDEX;
    if (!takes_literals || is_row || (value->prefix && value->prefix != '=') ||
        (slot == I4_SLOT_LITERAL && value->indexed))
        return refuse(as, encoding, site, slot);
    if (slot == I4_SLOT_INDEX &&
        !i4_asm_within(as, site, value, -I4_FIELD_MAX - 1, I4_FIELD_MAX, "a 24-bit field"))
        return false;
    return encode_literal(as, site, is_count(slot) ? I4_TAKES_INT : encoding->info->takes, value,
                          operand);
}

static bool encode_value(struct assembler *as, struct encoding *encoding, size_t position,
                         struct value *value)
{
    const enum i4_slot slot = encoding->info->form->slots[position];
    struct i4_operand *operand = &encoding->instruction.operands[position];
    *operand = (struct i4_operand){
        .value = (uint64_t)value->integer, .indexed = value->indexed, .acar = value->acar};
    switch (value->kind) {
    case VALUE_REGISTER:
        operand->kind = value->register_kind;
        if (is_count(slot) && operand->kind == I4_OPERAND_ACAR)
            *operand = (struct i4_operand){
                .kind = I4_OPERAND_INTEGER, .indexed = true, .acar = (uint8_t)value->integer};
        return true;
    case VALUE_CONDITION:
        operand->kind = I4_OPERAND_CONDITION;
        return true;
    case VALUE_TEXT:
        if (slot == I4_SLOT_MASK)
            return encode_mask(as, encoding->sites[position], value, operand);
        if (!value->negated)
            encode_text(as, value->text, operand);
        return true;
    case VALUE_FUNCTION:
    case VALUE_NAME:
        return true;
    default:
        return value->kind != VALUE_BAD && encode_number(as, encoding, position, value);
    }
}

bool i4_asm_operand(struct assembler *as, struct encoding *encoding, size_t position,
                    size_t written)
{
    const enum i4_slot slot = encoding->info->form->slots[position];
    const struct site site = encoding->sites[position] = operand_site(encoding->item, written);
    struct i4_operand *operand = &encoding->instruction.operands[position];
    if (slot == I4_SLOT_LABEL) {
        operand->kind = I4_OPERAND_LABEL;
        return i4_asm_target(as, encoding->item, written, &operand->value);
    }
    if (slot == I4_SLOT_TEXT) {
        const char *text = i4_asm_text(as, encoding->item, written);
        struct string *string = text ? encode_text(as, text, operand) : NULL;
        if (!string || encoding->instruction.opcode != I4_OP_ROUTE)
            return string != NULL;
        if (!string->is_function && !i4_asm_was_reported(as, site))
            string->is_function = is_function(as, site, text);
        return string->is_function;
    }
    const enum wanted wanted = slot == I4_SLOT_CONDITION                 ? WANT_CONDITION
                               : encoding->info->takes == I4_TAKES_FLOAT ? WANT_FLOAT
                                                                         : WANT_EXACT;
    struct value value = i4_asm_evaluate(as, encoding->item, written, wanted);
    return encode_value(as, encoding, position, &value) &&
           (i4_slot_takes(slot, operand->kind) || refuse(as, encoding, site, slot));
}
