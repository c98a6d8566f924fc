/* What an instruction writes, and where it takes the value from. */
#ifndef I4_DEBUG_EFFECTS_H
#define I4_DEBUG_EFFECTS_H

#include "debug/selection.h"

/* The register that takes the instruction's result, or I4_REGISTERS for none. SWAP changes RGB as
 * well as RGA. */
enum i4_register i4_effect_register(enum i4_opcode opcode);

/* Whether it stores into PE memory. */
static inline bool i4_effect_writes_row(enum i4_opcode opcode)
{
    return i4_opcode_is_store(opcode) || opcode == I4_OP_PUT;
}

/* The shared word that LDV or STV names for a PE. For a disabled PE it may lie anywhere. */
uint64_t i4_effect_shared_word(const struct i4_machine *machine,
                               const struct i4_instruction *instruction, uint32_t pe);

/* False only if the instruction writes nothing of the selection, whatever the machine's state. */
bool i4_effect_may_write(const struct i4_machine *machine, const struct i4_instruction *instruction,
                         const struct i4_selection *selection);

enum i4_flow {
    I4_FLOW_NONE,     /* the word is not written */
    I4_FLOW_MASKED,   /* it would be, if its PE were enabled */
    I4_FLOW_COMPUTED, /* it is worked out, or comes from the program's text */
    I4_FLOW_COMBINED, /* it is worked out from the source, which is RGR, and more */
    I4_FLOW_COPIED,   /* from the source */
    I4_FLOW_ROUTED,   /* from the source, by the network or by broadcast */
};

/* How the next instruction, which must not fault, would write a selection of one word. Leaves the
 * state alone, but for setting `out_of_memory` if it cannot tell. */
enum i4_flow i4_effect_on(struct i4_machine *machine, const struct i4_selection *word,
                          struct i4_selection *source);

#endif
