/* Places: the parts of a machine that a user can name, such as A+1:2:int, C:4x3, RGR or ACAR0:hex.
 */
#ifndef I4_DATA_PLACE_H
#define I4_DATA_PLACE_H

#include "machine/machine.h"

enum i4_place_kind {
    I4_PLACE_ROWS,
    I4_PLACE_SHARED,
    I4_PLACE_REGISTER,
    I4_PLACE_MODE, /* RGD */
    I4_PLACE_ACAR,
    I4_PLACE_BUFFER,
};

struct i4_place {
    enum i4_place_kind kind;
    enum i4_type type;
    uint32_t address;           /* the first row or word, or the register's number */
    size_t words;               /* that a dump shows */
    size_t room;                /* the words that a load may fill */
    struct i4_dimensions shape; /* if it has one, `words` and `room` are its elements */
};

bool i4_place_parse(const struct i4_machine *machine, const char *text, struct i4_place *place,
                    struct i4_error *error);

/* All the rows or words of a name that is not a label. */
struct i4_place i4_place_of(const struct i4_machine *machine, const struct i4_symbol *symbol);

/* Adds the name that a place begins with, which needs no machine. */
void i4_place_add_name(struct i4_text *out, const char *text);

/* Whether a place begins with the name of a register. */
bool i4_place_is_register(const char *text);

/* The shape and type written in a place such as A:4x3:int, which need no machine. *shape is zero if
 * there is none, and *type is left as it is. */
bool i4_place_parse_form(const char *text, struct i4_dimensions *shape, enum i4_type *type,
                         struct i4_error *error);

/* The shape of the table that a place is saved as. Without a shape of its own, it takes that of the
 * loaded tables if it is their size. Otherwise one row is the PE grid, and several are a line each.
 */
struct i4_dimensions i4_place_saved_shape(const struct i4_machine *machine,
                                          const struct i4_place *place);

/* For a place that is being saved: warns if it has rows that were never written or loaded. */
void i4_place_warn_if_unwritten(const struct i4_machine *machine, const struct i4_place *place,
                                const char *text, struct i4_diagnostics *diagnostics);

/* Refuses a table of another shape than the place's, unless it is one line or one column with the
 * right number of values. A place without a shape takes any. */
bool i4_place_accepts_shape(const struct i4_place *place, struct i4_dimensions table,
                            struct i4_error *error);

/* Whether word v belongs to PE v mod N. */
bool i4_place_is_spread(const struct i4_place *place);

/* `index` counts row by row, PE 0 first, and is below the place's words or its room. */
uint64_t i4_place_get(const struct i4_machine *machine, const struct i4_place *place, size_t index);

/* RGX and RGD take the low bits of the word. */
void i4_place_set(struct i4_machine *machine, const struct i4_place *place, size_t index,
                  uint64_t word);

/* Fills the place from its start, and pads the last row with zeros. Refuses more words than there
 * is room for, and any that RGX or RGD cannot hold. */
bool i4_place_fill(struct i4_machine *machine, const struct i4_place *place, const uint64_t *words,
                   size_t count, struct i4_error *error);

#endif
