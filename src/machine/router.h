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
 * read). The lists last until the next call or step. Returns false on a fault or when out of
 * memory, which it records in the machine. */
bool i4_router_transfer(struct i4_machine *machine, const struct i4_instruction *instruction,
                        struct i4_transfer *transfer);

/* The steps of that transfer: 0 if routes are not costed. Those of every fixed pattern are
 * remembered, and so are those of the latest few GETs and SENDs. */
bool i4_router_steps(struct i4_machine *machine, const struct i4_instruction *instruction,
                     const struct i4_transfer *transfer, uint64_t *steps);

/* ---- Fixed patterns ---- */

/* The permutation that RTL, GRID, CUBE or ROUTE makes. `k` is where RTL and GRID take the word of
 * PE 0, the dimension of CUBE, or the number of ROUTE's text. */
struct i4_pattern {
    enum i4_opcode opcode;
    uint32_t k;
};

enum { I4_CUBE_DIMENSIONS = 20 };

static inline bool i4_cube_exists(const struct i4_config *config, int64_t dimension)
{
    return (uint64_t)dimension < I4_CUBE_DIMENSIONS && (config->pes & ((2U << dimension) - 1)) == 0;
}

/* The same as i4_wrap, without a division for the usual short move. */
static inline uint32_t i4_wrap_move(int64_t count, uint32_t length)
{
    const uint64_t moved = (uint64_t)count + (count < 0 ? length : 0);
    return moved < length ? (uint32_t)moved : i4_wrap(count, length);
}

/* From an instruction's counts. A CUBE must exist. */
static inline struct i4_pattern i4_pattern_of(const struct i4_config *config, enum i4_opcode opcode,
                                              int64_t first, int64_t second)
{
    const uint32_t width = config->width;
    if (opcode == I4_OP_GRID)
        return (struct i4_pattern){opcode, i4_wrap_move(first, config->pes / width) * width +
                                               i4_wrap_move(second, width)};
    return (struct i4_pattern){opcode, opcode == I4_OP_RTL ? i4_wrap_move(first, config->pes)
                                                           : (uint32_t)first};
}

/* Patterns are numbered closely, so that a plain array can hold what is known of each. */
static inline size_t i4_pattern_number(const struct i4_config *config, struct i4_pattern pattern)
{
    switch (pattern.opcode) {
    case I4_OP_CUBE:
        return pattern.k;
    case I4_OP_RTL:
        return I4_CUBE_DIMENSIONS + (size_t)pattern.k;
    case I4_OP_GRID:
        return I4_CUBE_DIMENSIONS + (size_t)config->pes + pattern.k;
    default:
        return I4_CUBE_DIMENSIONS + 2 * (size_t)config->pes + pattern.k;
    }
}

static inline size_t i4_pattern_count(const struct i4_config *config,
                                      const struct i4_program *program)
{
    return i4_pattern_number(config, (struct i4_pattern){I4_OP_ROUTE, program->string_count});
}

/* Reads the function of a ROUTE, which must be done before the three below are asked about it. */
bool i4_router_read_function(const struct i4_machine *machine, uint32_t text,
                             struct i4_error *error);

/* The PE that takes the word of `pe`; the PE whose word `pe` takes. */
uint32_t i4_pattern_destination(const struct i4_machine *machine, struct i4_pattern pattern,
                                uint32_t pe);
uint32_t i4_pattern_source(const struct i4_machine *machine, struct i4_pattern pattern,
                           uint32_t pe);

/* 0 if routes are not costed. Fails only when out of memory, which it records in the machine. */
bool i4_pattern_steps(struct i4_machine *machine, struct i4_pattern pattern, uint64_t *steps);

#endif
