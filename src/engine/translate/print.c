/* Ops as text, such as "ADRN row 3". A field that the prologue writes is shown as "?". */
#include <inttypes.h>

#include "engine/fast.h"

static const char *name_of(unsigned code)
{
    static const char *const names[I4_CODES - I4_OPCODES] = {
#define I4_OWN_OP(name) #name,
#include "engine/translate/ops.def"
    };
    return code < I4_OPCODES ? i4_opcodes[code].mnemonic : names[code - I4_OPCODES];
}

static void print_line(struct i4_text *text, uint64_t line, bool varies)
{
    const bool is_local = (int64_t)line < 0;
    const uint64_t number = is_local ? ~line : line;
    if (varies)
        i4_text_add(text, "row ?");
    else if (line == I4_LINE_BUFFER)
        i4_text_add(text, "the buffer");
    else if (number >= I4_LINE_ROWS)
        i4_text_printf(text, "row %" PRIu64, number - I4_LINE_ROWS);
    else
        i4_text_printf(text, "%s%s", is_local ? "local " : "",
                       number < I4_REGISTERS ? i4_register_names[number] : "TEMP");
}

static void print_op(struct i4_text *text, const struct i4_machine *machine, const struct i4_op *op)
{
    const size_t acar = ((uintptr_t)op->to - (uintptr_t)machine->control.acars) / sizeof *op->to;
    i4_text_printf(text, "  %s", name_of(op->code));
    if (acar < I4_ACARS)
        i4_text_printf(text, "(%zu)", acar);
    if ((op->traits & I4_READS_LINE) || op->code == I4_DO_LOAD_RGA) {
        i4_text_add(text, " ");
        print_line(text, op->x, op->traits & I4_X_VARIES);
    } else if (op->access == I4_FROM_RGA) {
        i4_text_add(text, " RGA");
    } else if (op->traits & I4_X_VARIES) {
        i4_text_add(text, " ?");
    } else if (op->x || op->access == I4_FROM_SCALAR) {
        i4_text_printf(text, " %#" PRIx64, op->x);
    }
    if (op->traits & I4_ROUTES)
        i4_text_add(text, ", routed");
    if (op->traits & I4_WRITES_LINE) {
        i4_text_add(text, " → ");
        print_line(text, op->y, op->traits & I4_Y_VARIES);
    }
    i4_text_add(text, "\n");
}

void i4_ops_print(struct i4_text *text, const struct i4_machine *machine, const struct i4_op *ops,
                  size_t count)
{
    for (size_t i = 0; i < count; i++)
        print_op(text, machine, &ops[i]);
}
