/* From SDL's key events to the view's keys, on any keyboard layout. */
#ifndef I4_VIEW_WINDOW_KEYBOARD_H
#define I4_VIEW_WINDOW_KEYBOARD_H

#include <SDL.h>

#include "view/keys.h"

/* A zeroed one is ready. */
struct view_keyboard {
    SDL_Scancode pending; /* the key whose text is still to come */
};

/* Call it once there is a window. */
void view_keyboard_adapt(void);

/* Gives false for an event that is not the keyboard's. */
bool view_keyboard_handle(struct view_keyboard *keyboard, struct view *view,
                          const SDL_Event *event);

#endif
