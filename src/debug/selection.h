/* The words that a debugger command names: a place, or some PEs of it, whole or in part. */
#ifndef I4_DEBUG_SELECTION_H
#define I4_DEBUG_SELECTION_H

#include "data/place.h"

enum i4_part {
    I4_PART_WHOLE,
    I4_PART_INDEX, /* of an ACAR */
    I4_PART_BIT,   /* of RGD */
};

struct i4_selection {
    struct i4_place place;
    enum i4_part part;
    int32_t pe;         /* or I4_NO_PE for all */
    bool has_type;      /* the user wrote :float, :int or :hex */
    uint32_t extra_pes; /* those after `pe` that a range takes in */
    enum i4_bit bit;    /* for I4_PART_BIT */
};

/* Whether it is an integer within 2^50 of zero. As a float, any of those but 0 would be subnormal
 * or a NaN that arithmetic does not make. */
static inline bool i4_word_looks_integer(uint64_t word)
{
    const uint64_t reach = 1ULL << 50;
    return word + reach < 2 * reach;
}

/* Whether its words are floats only because no type was declared, as those of a register are. */
static inline bool i4_selection_is_untyped(const struct i4_selection *selection)
{
    const struct i4_place *place = &selection->place;
    return place->type == I4_TYPE_FLOAT && !selection->has_type && place->kind != I4_PLACE_ROWS &&
           place->kind != I4_PLACE_SHARED;
}

/* The parts of the machine that it lies in, as a set of enum i4_state. */
uint32_t i4_selection_state(const struct i4_selection *selection);

/* Whether it is untyped, and its words all look like integers but are not all 0. */
bool i4_selection_seems_integer(const struct i4_machine *machine,
                                const struct i4_selection *selection);

/* Reads "PLACE [pe K[-L]]". Besides places it knows an element such as "C[2,3]", "$I0" to "$I3" and
 * mode bits such as "RGD.I". "I" and "mask" will do too, unless the program has data of that name.
 */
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

/* Words that lie side by side in the machine. */
struct i4_stretch {
    const uint64_t *words;
    size_t count;
};

/* Word i of the selection, and as many after it as lie with it. A word that has to be worked out,
 * such as a mode, is put in *spare. */
struct i4_stretch i4_selection_stretch(const struct i4_machine *machine,
                                       const struct i4_selection *selection, size_t i,
                                       uint64_t *spare);

/* `words` has one for each word of the selection. */
void i4_selection_copy(const struct i4_machine *machine, const struct i4_selection *selection,
                       uint64_t *words);
bool i4_selection_equals(const struct i4_machine *machine, const struct i4_selection *selection,
                         const uint64_t *words);

/* Reads a number as a word of the selection's type, and refuses one that it cannot hold. */
bool i4_selection_read_value(const struct i4_selection *selection, const char *text, uint64_t *word,
                             struct i4_error *error);

/* The first row from this one on that is worth showing, or the size of memory. A row is, if it was
 * declared, or has been loaded or written, or is the first of a name. */
uint32_t i4_rows_next_used(const struct i4_machine *machine, uint32_t row);

/* The matrix that a selection of one word lies in, with its row and column; or NULL. */
const struct i4_symbol *i4_selection_element(const struct i4_machine *machine,
                                             const struct i4_selection *word, uint32_t element[2]);

/* Adds the name of a selection of one word, such as "A+2 pe 5". */
void i4_selection_add_name(struct i4_text *out, const struct i4_machine *machine,
                           const struct i4_selection *word);

#endif
