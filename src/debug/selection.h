/* The words that a debugger command names: a place, or one PE of it, whole or in part. */
#ifndef I4_DEBUG_SELECTION_H
#define I4_DEBUG_SELECTION_H

#include "data/place.h"

enum i4_part {
    I4_PART_WHOLE,
    I4_PART_INDEX,  /* of an ACAR */
    I4_PART_ENABLE, /* the E bit of RGD */
};

struct i4_selection {
    struct i4_place place;
    enum i4_part part;
    int32_t pe; /* or I4_NO_PE for all */
};

/* Reads "PLACE [pe K]". Besides places it knows "mask", unless the program has that name, and
 * "$I0" to "$I3". */
bool i4_selection_parse(const struct i4_machine *machine, const char *text,
                        struct i4_selection *selection, struct i4_error *error);

size_t i4_selection_count(const struct i4_machine *machine, const struct i4_selection *selection);

/* Word i of the selection, as a selection of its own. */
struct i4_selection i4_selection_word(const struct i4_machine *machine,
                                      const struct i4_selection *selection, size_t i);

/* Whether a selection of one word lies in the other. */
bool i4_selection_holds(const struct i4_machine *machine, const struct i4_selection *selection,
                        const struct i4_selection *word);

/* The rows or shared words that it reaches into. */
size_t i4_selection_span(const struct i4_machine *machine, const struct i4_selection *selection);

uint64_t i4_selection_get(const struct i4_machine *machine, const struct i4_selection *selection,
                          size_t i);
void i4_selection_set(struct i4_machine *machine, const struct i4_selection *selection, size_t i,
                      uint64_t word);

/* Whether its words are these. Whole rows and registers are compared at the speed of memory. */
bool i4_selection_equals(const struct i4_machine *machine, const struct i4_selection *selection,
                         const uint64_t *words);

/* Reads a number as a word of the selection's type, and refuses one that it cannot hold. */
bool i4_selection_read_value(const struct i4_selection *selection, const char *text, uint64_t *word,
                             struct i4_error *error);

/* Adds the name of a selection of one word, such as "A+2 pe 5". */
void i4_selection_add_name(struct i4_text *out, const struct i4_machine *machine,
                           const struct i4_selection *word);

#endif
