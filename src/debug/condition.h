/* The condition of a breakpoint or a watchpoint. */
#ifndef I4_DEBUG_CONDITION_H
#define I4_DEBUG_CONDITION_H

#include "debug/selection.h"

/* A set of these is a relation: LESS | EQUAL is <=. */
enum { I4_LESS = 1, I4_EQUAL = 2, I4_GREATER = 4, I4_UNORDERED = 8 };

/* "Some word of the selection (or every one) stands in this relation to the value." With no
 * relation, it always holds. */
struct i4_test {
    struct i4_selection selection;
    unsigned relation;
    bool every;
    uint64_t value;
};

/* Reads "[any|all] PLACE [pe K] RELATION NUMBER". */
bool i4_test_parse(const struct i4_machine *machine, const char *text, struct i4_test *test,
                   struct i4_error *error);

/* In an untyped selection, a word that looks like an integer is compared as that integer. */
bool i4_test_holds(const struct i4_machine *machine, const struct i4_test *test);

#endif
