/* Moving a console to a new build of its program. */
#include <inttypes.h>
#include <stdlib.h>

#include "debug/bookmark.h"
#include "debug/console.h"

static bool move_line(const struct i4_program *from, const struct i4_program *to,
                      struct i4_breakpoint *point, struct i4_error *error)
{
    const struct i4_source *old = &from->sources[point->source];
    for (uint32_t source = 0; source < to->source_count; source++) {
        if (strcmp(to->sources[source].name, old->name) == 0) {
            point->kind = I4_POINT_LINE;
            point->source = source;
            point->line = i4_line_after_edit(old, &to->sources[source], point->line);
            return true;
        }
    }
    return i4_fail(error, "the program no longer includes %s", old->name);
}

static bool move_point(const struct i4_program *from, struct i4_points *points,
                       struct i4_breakpoint point, struct i4_error *error)
{
    const struct i4_machine *machine = points->machine;
    points->last_number = point.number - 1;
    return (point.kind == I4_POINT_WATCH
                ? i4_selection_parse(machine, point.subject, &point.watched, error)
                : move_line(from, machine->program, &point, error)) &&
           (!point.condition || i4_test_parse(machine, point.condition, &point.test, error)) &&
           i4_points_add(points, &point, error);
}

static void move_points(const struct i4_points *from, struct i4_points *to,
                        struct i4_diagnostics *notes)
{
    struct i4_error error;
    for (size_t i = 0; i < from->count; i++)
        if (!move_point(from->machine->program, to, from->items[i], &error))
            i4_diagnostics_add(notes, I4_SEVERITY_WARNING, (struct i4_location){0},
                               "%s %" PRIu32 " is deleted: %s",
                               from->items[i].kind == I4_POINT_WATCH ? "watchpoint" : "breakpoint",
                               from->items[i].number, error.message);
    to->last_number = from->last_number;
}

static void move_displays(struct i4_console *console, struct i4_diagnostics *notes)
{
    struct i4_error error;
    size_t kept = 0;
    for (size_t i = 0; i < console->display_count; i++) {
        struct i4_display display = console->displays[i];
        if (i4_selection_parse(console->debugger->machine, display.title, &display.selection,
                               &error)) {
            console->displays[kept++] = display;
            continue;
        }
        i4_diagnostics_add(notes, I4_SEVERITY_WARNING, (struct i4_location){0},
                           "a display is deleted: %s", error.message);
        free(display.title);
    }
    console->display_count = kept;
}

void i4_console_reload(struct i4_console *console, struct i4_debugger *debugger,
                       struct i4_diagnostics *notes)
{
    struct i4_debugger *old = console->debugger;
    struct i4_bookmark bookmark = i4_bookmark_take(old);
    size_t edits = 0;
    i4_history_edits(old->history, &edits);
    if (edits > 0)
        i4_diagnostics_add(notes, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "the changes made with 'set' are gone");
    bookmark.line = i4_line_after_edit(old->machine->program->sources,
                                       debugger->machine->program->sources, bookmark.line);
    console->debugger = debugger;
    console->listed.last = 0;
    debugger->max_seconds = old->max_seconds;
    move_points(&old->points, &debugger->points, notes);
    move_displays(console, notes);
    console->reply.kind = I4_REPLY_MOVED;
    console->reply.event = i4_debugger_goto(debugger, i4_bookmark_find(debugger, &bookmark));
    console->reply.output_from = debugger->machine->output.length;
    if (console->interrupt)
        atomic_store(console->interrupt, false);
}
