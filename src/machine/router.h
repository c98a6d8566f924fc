/* Which words a routing instruction moves, and what that costs on the machine's network. */
#ifndef I4_MACHINE_ROUTER_H
#define I4_MACHINE_ROUTER_H

#include "machine/machine.h"
#include "net/network.h"

/* Returns NULL and fills *error on failure. */
struct i4_router *i4_router_new(const struct i4_program *program, const struct i4_config *config,
                                struct i4_error *error);
void i4_router_free(struct i4_router *router);

struct i4_network *i4_router_network(const struct i4_router *router);

/* The words that the instruction would move now, in the order of the PEs that send (for GET, that
 * read). The lists last until the next call. Gives false on a fault or for want of memory, which it
 * records in the machine. */
bool i4_router_transfer(struct i4_machine *machine, const struct i4_instruction *instruction,
                        struct i4_transfer *transfer);

/* The steps of that transfer: 0 if routes are not costed. A fixed pattern's are remembered. */
bool i4_router_steps(struct i4_machine *machine, const struct i4_instruction *instruction,
                     const struct i4_transfer *transfer, uint64_t *steps);

#endif
