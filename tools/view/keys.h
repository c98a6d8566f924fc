/* The keys, as one table for the window and for the help. */
#ifndef I4_VIEW_KEYS_H
#define I4_VIEW_KEYS_H

#include "view/view.h"

/* A key's code is the character that it types, or one of these. */
enum {
    VIEW_KEY_LEFT = 0x110000,
    VIEW_KEY_RIGHT,
    VIEW_KEY_UP,
    VIEW_KEY_DOWN,
    VIEW_KEY_PAGE_UP,
    VIEW_KEY_PAGE_DOWN,
    VIEW_KEY_HOME,
    VIEW_KEY_END,
    VIEW_KEY_ESCAPE,
    VIEW_KEY_ENTER,
    VIEW_KEY_BACKSPACE,
    VIEW_KEY_F1,
    VIEW_KEY_F11,
};

struct view_key {
    int32_t code; /* or 0 */
    enum view_action action;
    int argument;
};

enum { VIEW_KEYS_PER_ROW = 6 };

/* One row of the help. With no `meaning` it is a heading, and with no keys it is the mouse's. */
struct view_binding {
    const char *caps; /* what is written on the keys, with spaces between them */
    const char *meaning;
    struct view_key keys[VIEW_KEYS_PER_ROW];
};

extern const struct view_binding view_bindings[];
extern const size_t view_binding_count;

/* With `control` held, the keys that zoom the array scale the whole window. Gives false for a key
 * that means nothing. */
bool view_press_key(struct view *view, int32_t code, bool control);

#endif
