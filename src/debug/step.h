/* What the last step did: the state that it replaced, and the words that it moved. */
#ifndef I4_DEBUG_STEP_H
#define I4_DEBUG_STEP_H

#include "debug/effects.h"
#include "net/network.h"

struct i4_step {
    uint64_t serial;                          /* rises whenever the rest changes */
    uint64_t number;                          /* the steps that the run had made after it */
    const struct i4_instruction *instruction; /* NULL at the start, and at a fault */
    struct i4_control control;                /* as it was; so are the registers and modes */
    uint64_t *registers[I4_REGISTERS];
    uint64_t *modes[I4_BITS];

    /* For each PE, the row that it read or stored into, or the shared word that it reached, or
     * I4_NOWHERE; and what a row held before. */
    bool loads;
    bool stores;
    bool shares;
    uint32_t *addresses;
    uint64_t *replaced;

    uint32_t *turns;      /* the bank cycle in which each PE is served, from 0 */
    uint32_t *bank_loads; /* the distinct words asked of each bank */
    uint32_t bank_cycles;

    bool routes;
    struct i4_transfer transfer;
    uint32_t *ends; /* holds the transfer's lists */
    uint64_t route_steps;

    bool trapped;
    bool out_of_memory; /* the words of a route could not be listed */
};

/* Gives NULL when out of memory. */
struct i4_step *i4_step_new(const struct i4_config *config);
void i4_step_free(struct i4_step *step);

/* To be called on either side of one step of a running machine. */
void i4_step_begin(struct i4_step *step, const struct i4_machine *machine);
void i4_step_end(struct i4_step *step, const struct i4_machine *machine);

void i4_step_forget(struct i4_step *step);

enum i4_access { I4_ACCESS_NONE, I4_ACCESS_READ, I4_ACCESS_WRITE };

/* What the step did to a PE's word of a row. */
static inline enum i4_access i4_step_access(const struct i4_step *step, uint32_t row, uint32_t pe)
{
    if (!(step->loads || step->stores) || step->addresses[pe] != row)
        return I4_ACCESS_NONE;
    return step->stores ? I4_ACCESS_WRITE : I4_ACCESS_READ;
}

/* The same for a register. */
enum i4_access i4_step_register_access(const struct i4_step *step, enum i4_register r, uint32_t pe);

/* A word of a place of one row, as it was before the step. Shared words are given as they are. */
uint64_t i4_step_word_before(const struct i4_step *step, const struct i4_machine *machine,
                             const struct i4_place *place, uint32_t index);

/* Whether the PE was enabled when the step began. */
static inline bool i4_step_was_enabled(const struct i4_step *step, uint32_t pe)
{
    return i4_mask_get(step->modes[I4_E], pe);
}

/* The register or row that the step wrote, if it wrote one. */
bool i4_step_target(const struct i4_step *step, const struct i4_machine *machine,
                    enum i4_place_kind *kind, uint32_t *address);

/* For a step that wrote none: that of the nearest instruction above it that writes one. */
bool i4_step_guess_target(const struct i4_step *step, const struct i4_machine *machine,
                          enum i4_place_kind *kind, uint32_t *address);

/* The one word that the control unit sent with the instruction, if there was one. */
bool i4_step_broadcast(const struct i4_step *step, uint64_t *word);

#endif
