/* The reference interpreter (--engine plain), which runs one PE at a time. The fast engine is
 * tested against it. */
#ifndef I4_MACHINE_PLAIN_H
#define I4_MACHINE_PLAIN_H

#include "machine/machine.h"

/* Runs one instruction of a running machine, with its clocks and statistics. Returns false, having
 * changed nothing but the status, on a fault or when the host is out of memory. */
bool i4_plain_step(struct i4_machine *machine);

/* Whether the run must stop after a step, and why. The caller checks the budget. */
bool i4_machine_must_stop(const struct i4_machine *machine, enum i4_stop *stop);

/* The parts of a step. Each returns false on a fault, and leaves the clocks to the caller. `next`
 * is the instruction to run afterwards; `units` are route steps or bank cycles. */
bool i4_plain_work(struct i4_machine *machine, const struct i4_instruction *instruction,
                   uint32_t *next);
bool i4_plain_shared(struct i4_machine *machine, const struct i4_instruction *instruction,
                     uint64_t *units);
bool i4_plain_mask(struct i4_machine *machine, const struct i4_instruction *instruction);
bool i4_plain_route(struct i4_machine *machine, const struct i4_instruction *instruction,
                    uint64_t *units);
bool i4_plain_control(struct i4_machine *machine, const struct i4_instruction *instruction,
                      uint32_t *next);
bool i4_plain_query(struct i4_machine *machine, const struct i4_instruction *instruction,
                    uint32_t *next);
bool i4_plain_print(struct i4_machine *machine, const struct i4_instruction *instruction);

/* Charges for the instruction at `pc`, which has done its work, and moves on. */
void i4_plain_complete(struct i4_machine *machine, uint32_t next, uint64_t units);

/* Records a fault and returns false. */
bool i4_machine_fault(struct i4_machine *machine, enum i4_fault_kind kind, int64_t pe,
                      const char *format, ...) I4_PRINTF(4, 5);

/* The control unit's word that an ACAR or buffer operand names; NULL after a fault. */
uint64_t *i4_plain_place(struct i4_machine *machine, const struct i4_operand *operand);

/* The word that the control unit broadcasts for a scalar first operand. */
bool i4_plain_scalar(struct i4_machine *machine, const struct i4_instruction *instruction,
                     uint64_t *word);

/* Faults if a memory operand lies outside memory in an enabled PE. */
bool i4_plain_check_addresses(struct i4_machine *machine, const struct i4_operand *operand);

/* Puts each PE's value of the first operand in machine->scratch. */
bool i4_plain_fetch(struct i4_machine *machine, const struct i4_instruction *instruction);

bool i4_plain_condition(const struct i4_machine *machine, const struct i4_operand *operand,
                        size_t pe);

/* Pushes the return address, or faults. */
bool i4_plain_call(struct i4_machine *machine, uint32_t label, uint32_t *next);

#endif
