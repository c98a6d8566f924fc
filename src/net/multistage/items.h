/* A list as people type it: items divided by commas, semicolons or spaces, in any width. */
#ifndef I4_NET_MULTISTAGE_ITEMS_H
#define I4_NET_MULTISTAGE_ITEMS_H

#include "base/text.h"

struct i4_items {
    struct i4_text text;
    char *next;
};

/* Spaces beside one of "=:+->" do not divide, and any arrow becomes "->". An empty list is refused
 * with "expected WHAT". Close the list either way. */
bool i4_items_open(struct i4_items *items, const char *text, const char *what,
                   struct i4_error *error);

/* NULL after the last. The caller may write to the item, which lasts until the list is closed. */
char *i4_items_next(struct i4_items *items);

void i4_items_close(struct i4_items *items);

#endif
