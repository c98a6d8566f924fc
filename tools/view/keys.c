#include "view/keys.h"

#include <SDL_keycode.h>

#include "base/array.h"

const struct view_binding view_bindings[] = {
    {.caps = "Time"},
    {"Space", "play or pause", {{SDLK_SPACE, VIEW_PLAY, 0}}},
    /* A presenter's remote control sends the page keys. */
    {"← →",
     "one step back or forwards",
     {{SDLK_LEFT, VIEW_BACK, 0},
      {SDLK_RIGHT, VIEW_STEP, 0},
      {SDLK_PAGEUP, VIEW_BACK, 0},
      {SDLK_PAGEDOWN, VIEW_STEP, 0}}},
    {", .",
     "skip a twentieth of the run",
     {{SDLK_COMMA, VIEW_SKIP, -5}, {SDLK_PERIOD, VIEW_SKIP, 5}}},
    {"Home End",
     "restart; run to the end",
     {{SDLK_HOME, VIEW_RESTART, 0}, {SDLK_r, VIEW_RESTART, 0}, {SDLK_END, VIEW_END, 0}}},
    {"[ ]",
     "slower; faster",
     {{SDLK_LEFTBRACKET, VIEW_CHANGE_SPEED, -1}, {SDLK_RIGHTBRACKET, VIEW_CHANGE_SPEED, 1}}},
    {"B", "breakpoint at the next line", {{SDLK_b, VIEW_TOGGLE_BREAKPOINT, 0}}},
    {"Esc", "stop a long run", {{SDLK_ESCAPE, VIEW_ESCAPE, 0}}},
    {.caps = "Mouse"},
    {.caps = "click", .meaning = "a line to break; a PE to inspect"},
    {.caps = "drag", .meaning = "the timeline; the array to pan"},
    {.caps = "wheel", .meaning = "zoom the array; scroll a list"},
    {.caps = "drag", .meaning = "the edge of the source"},
    {.caps = "What is shown"},
    {"1–6",
     "RGA, RGB, RGR, RGS, RGX, RGD",
     {{SDLK_1, VIEW_SHOW_REGISTER, I4_RGA},
      {SDLK_2, VIEW_SHOW_REGISTER, I4_RGB},
      {SDLK_3, VIEW_SHOW_REGISTER, I4_RGR},
      {SDLK_4, VIEW_SHOW_REGISTER, I4_RGS},
      {SDLK_5, VIEW_SHOW_REGISTER, I4_RGX},
      {SDLK_6, VIEW_SHOW_REGISTER, I4_REGISTERS}}},
    {"↑ ↓",
     "previous or next row",
     {{SDLK_UP, VIEW_CHANGE_PLACE, -1}, {SDLK_DOWN, VIEW_CHANGE_PLACE, 1}}},
    {"A", "follow what each step writes", {{SDLK_a, VIEW_FOLLOW, 0}}},
    {"X", "auto, float, integer or hex", {{SDLK_x, VIEW_NEXT_FORMAT, 0}}},
    {"D", "dim disabled PEs, or not", {{SDLK_d, VIEW_TOGGLE_DIMMING, 0}}},
    {"N", "the network or the array", {{SDLK_n, VIEW_TOGGLE_NETWORK, 0}}},
    {"+ − 0",
     "zoom in, out, to fit",
     {{SDLK_EQUALS, VIEW_ZOOM, 1},
      {SDLK_PLUS, VIEW_ZOOM, 1},
      {SDLK_KP_PLUS, VIEW_ZOOM, 1},
      {SDLK_MINUS, VIEW_ZOOM, -1},
      {SDLK_KP_MINUS, VIEW_ZOOM, -1},
      {SDLK_0, VIEW_ZOOM, 0}}},
    {.caps = "Window"},
    {.caps = "Ctrl + −", .meaning = "larger or smaller text"},
    {"T", "light or dark theme", {{SDLK_t, VIEW_TOGGLE_THEME, 0}}},
    {"P F",
     "hide the panels; full screen",
     {{SDLK_p, VIEW_TOGGLE_PANELS, 0},
      {SDLK_f, VIEW_TOGGLE_FULL_SCREEN, 0},
      {SDLK_F11, VIEW_TOGGLE_FULL_SCREEN, 0}}},
    {"? Q",
     "this help; quit",
     {{SDLK_SLASH, VIEW_TOGGLE_HELP, 0},
      {SDLK_QUESTION, VIEW_TOGGLE_HELP, 0},
      {SDLK_h, VIEW_TOGGLE_HELP, 0},
      {SDLK_F1, VIEW_TOGGLE_HELP, 0},
      {SDLK_q, VIEW_QUIT, 0}}},
};

const size_t view_binding_count = I4_COUNT(view_bindings);

void view_press_key(struct view *view, int32_t code, bool control)
{
    for (size_t i = 0; i < view_binding_count * VIEW_KEYS_A_ROW; i++) {
        const struct view_key *key = &view_bindings[i / VIEW_KEYS_A_ROW].keys[i % VIEW_KEYS_A_ROW];
        if (key->code == code)
            view_act(view, control && key->action == VIEW_ZOOM ? VIEW_CHANGE_SCALE : key->action,
                     key->argument);
    }
}
