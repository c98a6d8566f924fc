/* Setting the switches by hand or by control word, and seeing where the inputs then arrive.
 * `states` is always one enum i4_switch_state for each switch, at states[column * rows + row].
 * Only i4_links_parse and i4_port_name take wide switches. */
#ifndef I4_NET_MULTISTAGE_CONTROL_H
#define I4_NET_MULTISTAGE_CONTROL_H

#include "net/multistage/plan.h"

#define I4_NO_INPUT UINT32_MAX

enum i4_signals_kind {
    I4_SIGNALS_STAGE,   /* one signal a stage, the highest stage first */
    I4_SIGNALS_PARTIAL, /* i + 1 signals for stage i, stage 0 first; on the cube only */
};

enum { I4_SIGNALS_MAX = I4_MULTISTAGE_MAX_BITS * (I4_MULTISTAGE_MAX_BITS + 1) / 2 };

struct i4_signals {
    enum i4_signals_kind kind;
    char word[I4_SIGNALS_MAX + 1]; /* '0' is straight and '1' is cross */
};

/* ---- control.c ---- */

/* Reads a word of 0s and 1s, which spaces, commas, semicolons or underscores may divide. */
bool i4_signals_parse(const struct i4_multistage *net, enum i4_signals_kind kind, const char *text,
                      struct i4_signals *control, struct i4_error *error);

/* The stage word that reverses groups of these sizes, such as "4,8", one size after another. */
bool i4_signals_for_exchange(const struct i4_multistage *net, const char *sizes,
                             struct i4_signals *control, struct i4_error *error);

/* The partial word that shifts each group of `modulus` inputs upward, round the group. */
bool i4_signals_for_shift(const struct i4_multistage *net, uint64_t distance, uint64_t modulus,
                          struct i4_signals *control, struct i4_error *error);

/* Whether some word carries all the pairs; a signal that none of them meets is 0. False on networks
 * other than the cube and, for a stage word, Omega. */
bool i4_signals_for_pairs(const struct i4_multistage *net, enum i4_signals_kind kind,
                          const struct i4_stage_pairs *pairs, struct i4_signals *control);

/* The place in a word of the signal that drives a switch. */
size_t i4_signals_place(const struct i4_multistage *net, enum i4_signals_kind kind, unsigned column,
                        uint32_t row);

void i4_signals_states(const struct i4_multistage *net, const struct i4_signals *control,
                       uint8_t *states);

/* ---- settings.c ---- */

/* Whether a switch can be set to this state, a number below I4_SWITCH_STATES. */
bool i4_switch_has_state(const struct i4_multistage *net, unsigned state);

/* Reads "C=upper,E=lower" into states that are all 0. */
bool i4_states_parse(const struct i4_multistage *net, const char *text, uint8_t *states,
                     struct i4_error *error);

/* Stores the input that arrives at each output. A switch that is not in use goes straight. Such a
 * cell of the data manipulator gives way to one that is set, so an output may get I4_NO_INPUT;
 * two set cells that send different words to one cell are an error. */
bool i4_states_apply(const struct i4_multistage *net, const uint8_t *states, uint32_t *outputs,
                     struct i4_error *error);

struct i4_stage_links {
    struct i4_stage_link *items; /* the caller frees them, also after a failure */
    size_t count;
    size_t capacity;
};

/* Adds the links of a list such as "A-E,B:lower,1.3:plus": each is named by the switches at its
 * ends, or by a switch and its port. */
bool i4_links_parse(const struct i4_multistage *net, const char *text, struct i4_stage_links *links,
                    struct i4_error *error);

/* "upper" or "lower"; for a cell, "straight", "plus" or "minus"; for a wide switch, its number. */
const char *i4_port_name(const struct i4_multistage *net, unsigned port,
                         char out[I4_SWITCH_NAME_SIZE]);

#endif
