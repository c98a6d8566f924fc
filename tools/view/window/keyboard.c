/* A key means the character that it types, so AltGr+8 is [ on a German keyboard. If that character
 * is not ASCII, the key means what it would type on a US keyboard: Russian т is N, and French é is
 * 2. So does a key of the top row whose character means nothing, such as French &. */
#include "view/window/keyboard.h"

#include "base/array.h"

static const struct {
    SDL_Keycode key;
    int32_t code;
} named_keys[] = {
    {SDLK_LEFT, VIEW_KEY_LEFT},
    {SDLK_RIGHT, VIEW_KEY_RIGHT},
    {SDLK_UP, VIEW_KEY_UP},
    {SDLK_DOWN, VIEW_KEY_DOWN},
    {SDLK_PAGEUP, VIEW_KEY_PAGE_UP},
    {SDLK_PAGEDOWN, VIEW_KEY_PAGE_DOWN},
    {SDLK_HOME, VIEW_KEY_HOME},
    {SDLK_END, VIEW_KEY_END},
    {SDLK_ESCAPE, VIEW_KEY_ESCAPE},
    {SDLK_BACKSPACE, VIEW_KEY_BACKSPACE},
    {SDLK_RETURN, VIEW_KEY_ENTER},
    {SDLK_KP_ENTER, VIEW_KEY_ENTER},
    {SDLK_F1, VIEW_KEY_F1},
    {SDLK_F11, VIEW_KEY_F11},
    {SDLK_TAB, '\t'},
    {SDLK_KP_PLUS, '+'},
    {SDLK_KP_MINUS, '-'},
};

static bool is_digit_key(SDL_Scancode position)
{
    return position >= SDL_SCANCODE_1 && position <= SDL_SCANCODE_0;
}

/* What a US keyboard has there, or 0. */
static int32_t us_character(SDL_Scancode position)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz1234567890";
    static const char signs[] = " -=[]\\\\;'`,./";
    static const char keypad[] = "1234567890";
    if (position >= SDL_SCANCODE_A && position <= SDL_SCANCODE_0)
        return letters[position - SDL_SCANCODE_A];
    if (position >= SDL_SCANCODE_KP_1 && position <= SDL_SCANCODE_KP_0)
        return keypad[position - SDL_SCANCODE_KP_1];
    return position >= SDL_SCANCODE_SPACE && position <= SDL_SCANCODE_SLASH
               ? signs[position - SDL_SCANCODE_SPACE]
               : 0;
}

/* Only text events tell what Shift and AltGr type, but they let an input method swallow the keys.
 * Input methods are used with US and Japanese keyboards, which need no text events. */
void view_keyboard_adapt(void)
{
    const SDL_Keycode after_p = SDL_GetKeyFromScancode(SDL_SCANCODE_LEFTBRACKET);
    if (after_p == '[' || after_p == '@')
        SDL_StopTextInput();
    else
        SDL_StartTextInput();
}

static void type(struct view *view, int32_t character, SDL_Scancode position, bool control)
{
    if (character > '~' || (!view_press_key(view, character, control) && is_digit_key(position)))
        view_press_key(view, us_character(position), control);
}

static void press(struct view_keyboard *keyboard, struct view *view, const SDL_Keysym *key)
{
    /* Windows reports AltGr as Ctrl and Alt. */
    const bool control = (key->mod & (KMOD_CTRL | KMOD_GUI)) && !(key->mod & KMOD_RALT);
    keyboard->pending = SDL_SCANCODE_UNKNOWN;
    for (size_t i = 0; i < I4_COUNT(named_keys); i++) {
        if (named_keys[i].key == key->sym) {
            view_press_key(view, named_keys[i].code, control);
            return;
        }
    }
    if (control || !SDL_IsTextInputActive())
        type(view, key->sym, key->scancode, control);
    else
        keyboard->pending = key->scancode;
}

bool view_keyboard_handle(struct view_keyboard *keyboard, struct view *view, const SDL_Event *event)
{
    if (event->type == SDL_KEYMAPCHANGED)
        view_keyboard_adapt();
    else if (event->type == SDL_KEYDOWN)
        press(keyboard, view, &event->key.keysym);
    else if (event->type == SDL_TEXTINPUT && keyboard->pending != SDL_SCANCODE_UNKNOWN)
        type(view, (unsigned char)event->text.text[0], keyboard->pending, false);
    return event->type == SDL_KEYDOWN || event->type == SDL_TEXTINPUT;
}
