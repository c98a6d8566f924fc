#include "view/keys.h"

#include "base/array.h"

const struct view_binding view_bindings[] = {
    {.caps = "Time"},
    {"Space", "play or pause", {{' ', VIEW_PLAY, 0}}},
    /* A presenter's remote control sends the page keys. */
    {"← →",
     "one step back or forwards",
     {{VIEW_KEY_LEFT, VIEW_BACK, 0},
      {VIEW_KEY_RIGHT, VIEW_STEP, 0},
      {VIEW_KEY_PAGE_UP, VIEW_BACK, 0},
      {VIEW_KEY_PAGE_DOWN, VIEW_STEP, 0}}},
    {"O", "step over a macro or a CALL", {{'o', VIEW_STEP_OVER, 0}}},
    {"Z C",
     "to a breakpoint, back or forwards",
     {{'z', VIEW_CONTINUE, -1}, {'c', VIEW_CONTINUE, 1}}},
    {"G", "go to a step", {{'g', VIEW_ASK_STEP, 0}}},
    {", .", "skip a twentieth of the run", {{',', VIEW_SKIP, -5}, {'.', VIEW_SKIP, 5}}},
    {"Home End",
     "restart; run to the end",
     {{VIEW_KEY_HOME, VIEW_RESTART, 0}, {'r', VIEW_RESTART, 0}, {VIEW_KEY_END, VIEW_END, 0}}},
    {"[ ]", "slower; faster", {{'[', VIEW_CHANGE_SPEED, -1}, {']', VIEW_CHANGE_SPEED, 1}}},
    {"B", "breakpoint at the next line", {{'b', VIEW_TOGGLE_BREAKPOINT, 0}}},
    {"Esc", "stop a long run", {{VIEW_KEY_ESCAPE, VIEW_ESCAPE, 0}}},
    {.caps = "Mouse"},
    {.caps = "click", .meaning = "a line to break; a word to inspect"},
    {.caps = "drag", .meaning = "the timeline; the array to pan"},
    {.caps = "wheel", .meaning = "zoom the array; scroll a list"},
    {.caps = "drag", .meaning = "the edge of the source"},
    {.caps = "What is shown"},
    {"1–6",
     "RGA, RGB, RGR, RGS, RGX, RGD",
     {{'1', VIEW_SHOW_REGISTER, I4_RGA},
      {'2', VIEW_SHOW_REGISTER, I4_RGB},
      {'3', VIEW_SHOW_REGISTER, I4_RGR},
      {'4', VIEW_SHOW_REGISTER, I4_RGS},
      {'5', VIEW_SHOW_REGISTER, I4_RGX},
      {'6', VIEW_SHOW_REGISTER, I4_REGISTERS}}},
    {"↑ ↓",
     "previous or next row",
     {{VIEW_KEY_UP, VIEW_CHANGE_PLACE, -1}, {VIEW_KEY_DOWN, VIEW_CHANGE_PLACE, 1}}},
    {"A", "follow what each step writes", {{'a', VIEW_FOLLOW, 0}}},
    {"X", "auto, float, integer or hex", {{'x', VIEW_NEXT_FORMAT, 0}}},
    {"D", "dim disabled PEs, or not", {{'d', VIEW_TOGGLE_DIMMING, 0}}},
    {"N", "the network or the array", {{'n', VIEW_TOGGLE_NETWORK, 0}}},
    {"M", "memory: matrices, or rows by PEs", {{'m', VIEW_NEXT_MEMORY_SCENE, 0}}},
    {"I", "matrices as grey pictures, or not", {{'i', VIEW_TOGGLE_GREY, 0}}},
    {"W",
     "why the chosen word has its value",
     {{'w', VIEW_WHY, 0}, {VIEW_KEY_ENTER, VIEW_GO_TO_WRITER, 0}}},
    {"+ − 0",
     "zoom in, out, to fit",
     {{'=', VIEW_ZOOM, 1}, {'+', VIEW_ZOOM, 1}, {'-', VIEW_ZOOM, -1}, {'0', VIEW_ZOOM, 0}}},
    {.caps = "Window"},
    {.caps = "Ctrl + −", .meaning = "larger or smaller text"},
    {"T", "light or dark theme", {{'t', VIEW_TOGGLE_THEME, 0}}},
    {"Tab", "source or registers, if it is narrow", {{'\t', VIEW_TOGGLE_REGISTERS, 0}}},
    {"P F",
     "hide the panels; full screen",
     {{'p', VIEW_TOGGLE_PANELS, 0},
      {'f', VIEW_TOGGLE_FULL_SCREEN, 0},
      {VIEW_KEY_F11, VIEW_TOGGLE_FULL_SCREEN, 0}}},
    {"? Q",
     "this help; quit",
     {{'/', VIEW_TOGGLE_HELP, 0},
      {'?', VIEW_TOGGLE_HELP, 0},
      {'h', VIEW_TOGGLE_HELP, 0},
      {VIEW_KEY_F1, VIEW_TOGGLE_HELP, 0},
      {'q', VIEW_QUIT, 0}}},
};

const size_t view_binding_count = I4_COUNT(view_bindings);

bool view_press_key(struct view *view, int32_t code, bool control)
{
    if (view->dialog.asks_step)
        return view_type_step(view, code);
    code = code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
    for (size_t i = 0; code && i < view_binding_count * VIEW_KEYS_PER_ROW; i++) {
        const struct view_key *key =
            &view_bindings[i / VIEW_KEYS_PER_ROW].keys[i % VIEW_KEYS_PER_ROW];
        if (key->code != code)
            continue;
        view_act(view, control && key->action == VIEW_ZOOM ? VIEW_CHANGE_SCALE : key->action,
                 key->argument);
        return true;
    }
    return false;
}
