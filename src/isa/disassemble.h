/* Programs back into text. */
#ifndef I4_ISA_DISASSEMBLE_H
#define I4_ISA_DISASSEMBLE_H

#include "isa/program.h"

/* Adds one instruction, such as "TXLTM(0) ,LOOP". A target without a name is L and its number. */
void i4_disassemble_instruction(const struct i4_program *program, uint32_t pc, struct i4_text *out);

/* Adds a source that assembles to the same code and data. */
void i4_disassemble(const struct i4_program *program, struct i4_text *out);

#endif
