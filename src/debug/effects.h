/* Which words the next instruction reads and writes. isa/effects.h names the parts of the machine;
 * this finds the rows and PEs within them, from the present state. Watchpoints, `why` and the
 * record of a step (step.h) all rest on it. With RGX = PE and only PEs 0 and 1 enabled:
 *
 *     STA *X    isa/effects.h:  reads RGA, RGX and E; writes memory
 *               here:           PE 0 writes row X, and PE 1 row X+1; each copies its own RGA */
#ifndef I4_DEBUG_EFFECTS_H
#define I4_DEBUG_EFFECTS_H

#include "debug/selection.h"

#define I4_NOWHERE UINT32_MAX

static inline bool i4_effect_writes_row(const struct i4_instruction *instruction)
{
    return i4_instruction_writes(instruction) & I4_STATE_MEMORY;
}

/* The row that an instruction with a memory operand reads or writes in a PE. I4_NOWHERE if the PE
 * takes no part, or the row lies outside memory. */
uint32_t i4_effect_row(const struct i4_machine *machine, const struct i4_instruction *instruction,
                       uint32_t pe);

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
