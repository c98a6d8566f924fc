/* The source, with the last and the next line, breakpoints, and diagnostics under their lines. */
#include <inttypes.h>
#include <string.h>

#include "view/panels.h"

enum { NOTE_ROW = 18, MAX_NOTE_ROWS = 6, GUTTER = 20, CONTEXT = 3 };

static const double CODE_SIZE = 15;

uint32_t view_next_line(const struct view *view)
{
    const struct i4_machine *machine = view->run ? view->run->machine : NULL;
    if (!machine || machine->control.status == I4_HALTED)
        return 0;
    return machine->program->origins[machine->control.pc].outer_line;
}

uint32_t view_last_line(const struct view *view)
{
    const struct i4_playback *run = view->run;
    if (!run || !run->effect->instruction)
        return 0;
    return run->machine->program->origins[run->effect->control.pc].outer_line;
}

/* 0 for a diagnostic that is not about a line of this file. */
static uint32_t line_of(const struct view *view, const struct i4_diagnostic *diagnostic)
{
    const struct i4_source *source = view->source;
    const bool is_here = source && strcmp(diagnostic->file, source->name) == 0;
    return is_here && diagnostic->line <= source->line_count ? diagnostic->line : 0;
}

static void draw_diagnostic(struct view *view, struct box box, const struct i4_diagnostic *item,
                            struct view_style style)
{
    const struct view_theme *theme = view->theme;
    const uint32_t colours[] = {theme->alarm, theme->route, theme->quiet};
    view_fill_round(&view->canvas, box, 4, view_tint(view, colours[item->severity]));
    view_fill(&view->canvas, box_cut_left(&box, 3), colours[item->severity]);
    box = box_inset(box, 8, 4);
    const struct box title = box_cut_top(&box, NOTE_ROW);
    const struct view_style bold = view_style(VIEW_SANS_BOLD, style.size, colours[item->severity]);
    const char *severity = i4_severity_name(item->severity);
    if (line_of(view, item) && item->column)
        view_text(&view->canvas, title, bold, "%s at column %" PRIu32, severity, item->column);
    else if (item->line)
        view_text(&view->canvas, title, bold, "%s at line %" PRIu32 " of %s", severity, item->line,
                  item->file);
    else
        view_text(&view->canvas, title, bold, "%s%s%s", severity, *item->file ? " in " : "",
                  item->file);
    view_text_wrap(&view->canvas, box, NOTE_ROW, style, view_span_of(item->message));
}

/* Returns the height of a line's diagnostics, and draws them at the top of the box if asked. */
static double lay_out_diagnostics(struct view *view, struct box box, uint32_t line, bool draws)
{
    const struct view_style style = view_style(VIEW_SANS, view->run ? 13 : 15, view->theme->text);
    double height = 0;
    for (size_t i = 0; view->diagnostics && i < view->diagnostics->count; i++) {
        const struct i4_diagnostic *item = &view->diagnostics->items[i];
        if (line_of(view, item) != line || height > box.height)
            continue;
        const unsigned rows = 1 + view_text_count_lines(&view->canvas, box.width - 19, style,
                                                        view_span_of(item->message), MAX_NOTE_ROWS);
        const struct box room = {box.x, box.y + height + 2, box.width, rows * NOTE_ROW + 8};
        if (draws)
            draw_diagnostic(view, room, item, style);
        height += room.height + 4;
    }
    return height;
}

static struct box text_column(const struct view *view, struct box box)
{
    const double digits = floor(log10(fmax(view->source->line_count, 10))) + 1;
    box_cut_left(&box, GUTTER + digits * 7.3 + 8);
    return box;
}

/* The same for a line, diagnostics included. A comment that has the line to itself is wrapped. */
static double lay_out_line(struct view *view, struct box box, uint32_t line, bool draws)
{
    const struct view_style style = view_style(VIEW_SANS, 13, view->theme->quiet);
    struct view_span code = {0};
    code.bytes = i4_source_line(view->source, line, &code.length);
    const struct view_span comment = view_cut_comment(view, &code);
    struct box row = text_column(view, box);
    struct box below = row;
    row.height = code.length ? VIEW_ROW : VIEW_ROW / 2.0;
    if (!code.length && comment.length)
        row.height = (double)NOTE_ROW *
                     view_text_count_lines(&view->canvas, row.width, style, comment, MAX_NOTE_ROWS);
    below.y += row.height;
    if (draws && code.length) {
        const double width = view_draw_statement(view, row, CODE_SIZE, code);
        box_cut_left(&row, fmax(width + 10, fmin(row.width * 0.47, 220)));
        if (row.width > 40)
            view_text_span(&view->canvas, row, style, comment);
    } else if (draws) {
        view_text_wrap(&view->canvas, row, NOTE_ROW, style, comment);
    }
    return row.height + lay_out_diagnostics(view, below, line, draws);
}

/* The line of a macro that runs next, if it is in the main file; or 0. */
static uint32_t inner_line(const struct view *view)
{
    const struct i4_machine *machine = view->run->machine;
    if (machine->control.status == I4_HALTED)
        return 0;
    const struct i4_origin *origin = &machine->program->origins[machine->control.pc];
    return origin->source == 0 ? origin->line : 0;
}

static void draw_marks(struct view *view, struct box row, uint32_t line)
{
    const bool has_breakpoint = view_has_breakpoint(view, line);
    const struct view_theme *theme = view->theme;
    struct view_canvas *canvas = &view->canvas;
    const struct point dot = {row.x + 7, box_centre(row).y};
    const bool faulted = view->run->machine->control.status == I4_FAULTED;
    const struct box bar = box_inset(row, -5, 0);
    if (line == view_last_line(view)) {
        const enum i4_class class = i4_opcodes[view->run->effect->instruction->opcode].cost;
        view_fill_round(canvas, bar, 5,
                        view_colour_mix(theme->panel, view_class_colour(view, class), 0.22));
    }
    if (line == view_next_line(view) && faulted)
        view_fill_round(canvas, bar, 5, view_tint(view, theme->alarm));
    if (view_add_target(view, row, VIEW_TOGGLE_BREAKPOINT, (int)line) || has_breakpoint)
        view_fill_disc(canvas, dot, 7.5,
                       has_breakpoint ? theme->alarm : view_tint(view, theme->alarm));
    if (line == inner_line(view))
        view_fill_arrowhead(canvas, dot, (struct point){dot.x + 6, dot.y}, 9.5, theme->quiet);
    if (line == view_next_line(view)) {
        view_stroke_round(canvas, bar, 5, 1.5, faulted ? theme->alarm : theme->quiet);
        view_fill_arrowhead(canvas, dot, (struct point){dot.x + 6, dot.y}, 9.5, theme->text);
    }
}

/* The first line that leaves room in the box for all from there to `line`. */
static uint32_t top_for(struct view *view, struct box box, uint32_t line)
{
    double height = lay_out_line(view, box, line, false);
    for (; line > 1; line--) {
        height += lay_out_line(view, box, line - 1, false);
        if (height > box.height)
            break;
    }
    return line;
}

static uint32_t line_of_interest(const struct view *view)
{
    for (size_t i = 0; !view->run && view->diagnostics && i < view->diagnostics->count; i++)
        if (view->diagnostics->items[i].severity == I4_SEVERITY_ERROR)
            return line_of(view, &view->diagnostics->items[i]);
    return view_last_line(view) ? view_last_line(view) : view_next_line(view);
}

/* A line that is out of sight is brought a third of the way down, so that what follows is seen.
 * After a branch, both of its ends are kept in sight if they can be. */
static void reveal(struct view *view, struct box box, uint32_t line)
{
    const uint32_t next = view_next_line(view);
    uint32_t first = I4_MIN(line, next);
    uint32_t last = I4_MAX(line, next);
    if (next == 0 || last > view->source->line_count || top_for(view, box, last) > first)
        first = last = line;
    const uint32_t highest = top_for(view, box, I4_MIN(last + CONTEXT, view->source->line_count));
    if (view->top_line > first || view->top_line < highest)
        view->top_line = clamp(top_for(view, (struct box){0, 0, box.width, box.height / 3}, first),
                               highest, first);
}

static void scroll(struct view *view, struct box box)
{
    const uint32_t count = view->source->line_count;
    const uint32_t line = line_of_interest(view);
    if (view->reveals_line && line > 0 && line <= count)
        reveal(view, box, line);
    view->reveals_line = false;
    view->top_line = clamp(view->top_line, 1, top_for(view, box, count));
}

static void draw_lines(struct view *view, struct box box)
{
    const uint32_t first = (uint32_t)view->top_line;
    uint32_t line = first;
    struct box rest = box;
    for (; line <= view->source->line_count; line++) {
        const double height = lay_out_line(view, rest, line, false);
        if (height > rest.height && line > first)
            break;
        const struct box row = {rest.x, rest.y, rest.width, fmin(height, VIEW_ROW)};
        const struct box number = {row.x, row.y, text_column(view, row).x - row.x - 8, row.height};
        if (view->run)
            draw_marks(view, row, line);
        if (height >= NOTE_ROW)
            view_text(&view->canvas, number, view_flush_right(VIEW_MONO, 12, view->theme->quiet),
                      "%" PRIu32, line);
        box_cut_top(&rest, lay_out_line(view, rest, line, true));
    }
    view_draw_scrollbar(view, box, first - 1, line - first, view->source->line_count);
}

void view_draw_source(struct view *view, struct box box)
{
    const char *heading = view->run ? "Source" : "Fix the file and save it; it will be read again";
    struct box room = view_draw_card(view, box, heading);
    const struct box outside = view_canvas_clip(&view->canvas, box_inset(box, 0, 4));
    view_add_target(view, box, VIEW_SOURCE, 0);
    /* While there is a run, notes about other files may take only a little room. */
    const struct box notes = {room.x, room.y, room.width, view->run ? 1 : room.height};
    box_cut_top(&room, lay_out_diagnostics(view, notes, 0, true));
    if (view->source && view->source->line_count > 0) {
        scroll(view, room);
        draw_lines(view, room);
    }
    view_canvas_clip(&view->canvas, outside);
}
