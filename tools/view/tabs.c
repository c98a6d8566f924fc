/* The row of buttons under the stage that choose a register or a name of the program. */
#include "view/panels.h"

/* The first symbol from this one on that names some words, or the count of symbols. */
static uint32_t name_from(const struct i4_program *program, uint32_t number)
{
    while (number < program->symbol_count &&
           (program->symbols[number].space == I4_SPACE_CODE || program->symbols[number].size == 0))
        number++;
    return number;
}

static bool is_shown(const struct view *view, const struct i4_symbol *symbol)
{
    const enum i4_place_kind kind =
        symbol->space == I4_SPACE_SHARED ? I4_PLACE_SHARED : I4_PLACE_ROWS;
    return view->place.kind == kind && view->place.address - symbol->address < symbol->size;
}

/* The first name from this one on that holds what is shown, or the count of symbols. */
static uint32_t shown_from(const struct view *view, uint32_t number)
{
    const struct i4_program *program = view->run->machine->program;
    number = name_from(program, number);
    while (number < program->symbol_count && !is_shown(view, &program->symbols[number]))
        number = name_from(program, number + 1);
    return number;
}

/* The first name that is left out of a row which begins with `first`. That one is always in. */
static uint32_t end_of_row(const struct view *view, uint32_t first, double width)
{
    const struct i4_program *program = view->run->machine->program;
    uint32_t number = first;
    for (; number < program->symbol_count; number = name_from(program, number + 1)) {
        width -= view_tab_width(view, program->symbols[number].name) + VIEW_TAB_GAP;
        if (width < -VIEW_TAB_GAP && number > first)
            break;
    }
    return number;
}

static void draw_name(struct view *view, struct box *row, uint32_t number, const char *label)
{
    const struct i4_symbol *symbol = &view->run->machine->program->symbols[number];
    view_draw_tab(view, row, label, VIEW_SHOW_NAME, (int)number,
                  label == symbol->name && is_shown(view, symbol));
}

/* If they do not all fit, the row moves to the one that is shown, and a last tab leads on. */
static void draw_names(struct view *view, struct box row)
{
    const struct i4_program *program = view->run->machine->program;
    const uint32_t count = program->symbol_count;
    const uint32_t start = name_from(program, 0);
    const bool all_fit = end_of_row(view, start, row.width) == count;
    struct box corner = box_cut_right(&row, all_fit ? 0 : VIEW_MIN_TAB + VIEW_TAB_GAP + 1);
    uint32_t first =
        all_fit || view->first_tab >= count ? start : name_from(program, view->first_tab);
    if (shown_from(view, first) >= end_of_row(view, first, row.width) &&
        shown_from(view, 0) < count)
        first = shown_from(view, 0);
    view->first_tab = first;
    const uint32_t end = end_of_row(view, first, row.width);
    for (uint32_t number = first; number < end; number = name_from(program, number + 1))
        draw_name(view, &row, number, program->symbols[number].name);
    box_cut_left(&corner, VIEW_TAB_GAP);
    if (!all_fit)
        draw_name(view, &corner, end < count ? end : start, "›");
}

void view_draw_tabs(struct view *view, struct box row)
{
    if (i4_routes_has_diagram(&view->routes)) {
        struct box corner = box_cut_right(&row, view_tab_width(view, "net"));
        view_draw_tab(view, &corner, "net", VIEW_TOGGLE_NETWORK, 0, view_shows_network(view));
        box_cut_right(&row, 6);
    }
    const enum view_scene scene = view_scene_shown(view);
    struct box memory = box_cut_right(&row, view_tab_width(view, "mem"));
    view_draw_tab(view, &memory, "mem", VIEW_NEXT_MEMORY_SCENE, 0,
                  scene == VIEW_TABLE || scene == VIEW_MATRICES);
    box_cut_right(&row, 6);
    view_draw_tab(view, &row, "follow", VIEW_FOLLOW, 0, view->follows);
    box_cut_left(&row, 6);
    for (int r = 0; r <= I4_REGISTERS; r++) {
        const struct i4_place place = view_place_of_register(view, r);
        char name[VIEW_NAME_SIZE];
        view_place_name(view, &place, name);
        /* $A, as in the source, leaves more room for the program's own names than RGA. */
        const char brief[] = {'$', name[2], '\0'};
        view_draw_tab(view, &row, r < I4_REGISTERS ? brief : name, VIEW_SHOW_REGISTER, r,
                      scene != VIEW_MATRICES && place.kind == view->place.kind &&
                          place.address == view->place.address);
    }
    box_cut_left(&row, 6);
    draw_names(view, row);
}
