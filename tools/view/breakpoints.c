/* Breakpoints are kept by line, so that they outlive a run when the source is saved. */
#include "base/array.h"
#include "debug/lines.h"
#include "view/view.h"

bool view_has_breakpoint(const struct view *view, uint32_t line)
{
    for (size_t i = 0; i < view->breakpoints.count; i++)
        if (view->breakpoints.lines[i] == line)
            return true;
    return false;
}

/* Gives the debugger a breakpoint on the line, or none, as the list says. */
static void tell_debugger(struct view *view, uint32_t line)
{
    struct i4_points *points = &view->run->debugger->points;
    const struct i4_breakpoint *point = i4_points_on_line(points, 0, line);
    const struct i4_breakpoint wanted = {.kind = I4_POINT_LINE, .line = line};
    struct i4_error error;
    if (point && !view_has_breakpoint(view, line))
        i4_points_remove(points, point->number);
    else if (!point && view_has_breakpoint(view, line) && !i4_points_add(points, &wanted, &error))
        view->out_of_memory = true;
}

uint32_t view_set_breakpoint(struct view *view, uint32_t line, enum view_setting setting)
{
    struct view_breakpoints *list = &view->breakpoints;
    const uint32_t nearest = i4_line_with_code(view->run->machine->program, 0, line);
    if (nearest == 0)
        return 0;
    size_t at = 0;
    while (at < list->count && list->lines[at] != nearest)
        at++;
    if (at == I4_MAX_BREAKPOINTS)
        return 0;
    if (at < list->count && setting == VIEW_FLIP)
        list->lines[at] = list->lines[--list->count];
    else if (at == list->count && I4_RESERVE(list->lines, list->capacity, list->count + 1))
        list->lines[list->count++] = nearest;
    else if (at == list->count)
        view->out_of_memory = true;
    tell_debugger(view, nearest);
    return nearest;
}

void view_move_breakpoints(struct view *view, const struct i4_source *from,
                           const struct i4_source *to)
{
    for (size_t i = 0; i < view->breakpoints.count; i++)
        view->breakpoints.lines[i] = i4_line_after_edit(from, to, view->breakpoints.lines[i]);
}

void view_restore_breakpoints(struct view *view)
{
    const size_t count = view->breakpoints.count;
    view->breakpoints.count = 0;
    /* Each is put back no later in the list than where it is read from. */
    for (size_t i = 0; i < count; i++)
        view_set_breakpoint(view, view->breakpoints.lines[i], VIEW_SET);
}
