/* Memory as the tutorial draws it: a column for each PE and a line for each row, under the
 * registers that the program uses. The words that the last step read or wrote are marked. */
#include <inttypes.h>

#include "view/stage.h"

enum { LABEL = 64, HEADER = 22, LINE = 30, FOOTER = 18 };

static const double MIN_COLUMN = 58;
static const double MAX_COLUMN = 120;

static uint32_t registers_written(const struct i4_program *program)
{
    uint32_t set = I4_STATE_RGA;
    for (uint32_t pc = 0; pc < program->length; pc++)
        set |= i4_instruction_writes(&program->code[pc]);
    return set;
}

static enum i4_access access_to(const struct view *view, const struct i4_place *place, uint32_t pe)
{
    const struct i4_step *step = view->run->effect;
    return place->kind == I4_PLACE_ROWS
               ? i4_step_access(step, place->address, pe)
               : i4_step_register_access(step, (enum i4_register)place->address, pe);
}

/* While a step is animated, its reads are shown first and its writes after them. */
static void draw_cell(struct view *view, struct box cell, const struct view_lettering *lettering,
                      const struct i4_place *place, uint32_t pe)
{
    const struct view_theme *theme = view->theme;
    const struct i4_playback *run = view->run;
    const enum i4_access access = access_to(view, place, pe);
    const bool is_enabled = !view->dims || i4_machine_is_enabled(run->machine, pe);
    const bool is_early = access == I4_ACCESS_WRITE && view->player.phase < 0.5;
    const uint32_t ground = access && !is_early ? view_access_colour(view, access)
                            : is_enabled        ? theme->raised
                                                : theme->disabled;
    view_fill_round(&view->canvas, cell, 4, ground);
    if (ground == theme->disabled)
        view_fill_hatch(&view->canvas, box_inset(cell, 1, 1), theme->rule);
    view_draw_value(view, cell, lettering,
                    is_early ? i4_step_word_before(run->effect, run->machine, place, pe)
                             : i4_place_get(run->machine, place, pe),
                    ground == theme->disabled ? theme->quiet : view_theme_ink(ground));
    if (place->kind == I4_PLACE_ROWS && place->address == view->row && pe == view->pe)
        view_stroke_round(&view->canvas, box_inset(cell, -2, -2), 6, 2, theme->text);
}

static void draw_line(struct view *view, struct i4_place place)
{
    struct view_table *table = &view->table;
    const bool is_row = place.kind == I4_PLACE_ROWS;
    struct box line = {table->cells.x, table->cells.y + table->count * table->pitch.y,
                       table->cells.width, table->pitch.y};
    struct view_lettering lettering = view_lettering_for(
        (struct point){table->pitch.x - 4, LINE - 10}, view_place_format(view, &place));
    char name[VIEW_NAME_SIZE];
    lettering.longest = lettering.room;
    table->rows[table->count++] = is_row ? place.address : I4_NOWHERE;
    view_text(&view->canvas, (struct box){line.x - LABEL, line.y, LABEL - 8, line.height},
              view_flush_right(VIEW_MONO_BOLD, 14, is_row ? view->theme->text : view->theme->quiet),
              "%s", view_place_name(view, &place, name));
    for (uint32_t i = 0; i < view->camera.columns; i++)
        draw_cell(view, box_inset(box_cut_left(&line, table->pitch.x), 2, 2), &lettering, &place,
                  (uint32_t)table->first_pe + i);
}

static void draw_header(struct view *view)
{
    const struct view_table *table = &view->table;
    struct box line = {table->cells.x, table->cells.y - HEADER, table->cells.width, HEADER};
    for (uint32_t i = 0; i < view->camera.columns; i++) {
        const uint32_t pe = (uint32_t)table->first_pe + i;
        view_text(&view->canvas, box_cut_left(&line, table->pitch.x),
                  pe == view->pe ? view_centred(VIEW_SANS_BOLD, 13, view->theme->text)
                                 : view_centred(VIEW_SANS, 13, view->theme->quiet),
                  "PE %" PRIu32, pe);
    }
}

/* The row that the last step used: in the chosen PE, or else in the first that took part. */
static uint32_t row_just_used(const struct view *view)
{
    const struct i4_step *step = view->run->effect;
    if (!step->loads && !step->stores)
        return I4_NOWHERE;
    uint32_t row = step->addresses[view->pe];
    for (uint32_t pe = 0; row == I4_NOWHERE && pe < view->run->machine->config.pes; pe++)
        row = step->addresses[pe];
    return row;
}

/* Brings that row among the `lines` that are in sight. Returns how many rows are in use. */
static uint32_t scroll(struct view *view, uint32_t lines)
{
    const struct i4_machine *machine = view->run->machine;
    struct view_table *table = &view->table;
    const uint32_t wanted = view->reveals_table_row ? row_just_used(view) : I4_NOWHERE;
    uint32_t count = 0;
    for (uint32_t row = i4_rows_next_used(machine, 0); row < machine->config.memory;
         row = i4_rows_next_used(machine, row + 1), count++)
        if (row == wanted && (count < table->first_row || count >= floor(table->first_row) + lines))
            table->first_row = count - floor(lines / 3.0);
    view->reveals_table_row = false;
    table->first_row = clamp(table->first_row, 0, fmax((double)count - lines, 0));
    return count;
}

static void draw_rows(struct view *view, struct box box, uint32_t lines)
{
    const struct i4_machine *machine = view->run->machine;
    const uint32_t count = scroll(view, lines);
    const uint32_t first = (uint32_t)view->table.first_row;
    uint32_t row = i4_rows_next_used(machine, 0);
    for (uint32_t i = 0; i < I4_MIN(count, first + lines); i++) {
        if (i >= first)
            draw_line(view, view_place_of_row(view, row));
        row = i4_rows_next_used(machine, row + 1);
    }
    view_fill(&view->canvas, (struct box){box.x - LABEL, box.y - 0.5, box.width + LABEL, 1},
              view->theme->link);
    view_draw_scrollbar(view, box_inset(box, 3, 0), first, lines, count);
}

void view_draw_table(struct view *view, struct box box)
{
    const struct i4_machine *machine = view->run->machine;
    const uint32_t pes = machine->config.pes;
    const uint32_t registers = registers_written(machine->program);
    struct view_table *table = &view->table;
    const struct box footer = box_cut_bottom(&box, FOOTER);
    box_cut_left(&box, LABEL);
    box_cut_top(&box, HEADER);
    const uint32_t columns = (uint32_t)clamp(box.width / MIN_COLUMN, 1, pes);
    const uint32_t lines = (uint32_t)fmin(box.height / LINE, VIEW_MAX_TABLE_ROWS);
    table->pitch = (struct point){clamp(box.width / columns, 1, MAX_COLUMN), LINE};
    table->cells = box_around(box_centre(box), table->pitch.x * columns, box.height);
    table->first_pe = clamp(table->first_pe, 0, pes - columns);
    view->camera.window = view->camera.picture = table->cells;
    view->camera.columns = columns;
    view->camera.zoom = 1;
    draw_header(view);
    for (int r = 0; r < I4_REGISTERS && table->count + 2 < lines; r++)
        if (registers & i4_state_of_register((enum i4_register)r))
            draw_line(view, view_place_of_register(view, r));
    struct box rows = table->cells;
    box_cut_top(&rows, table->count * table->pitch.y);
    draw_rows(view, rows, lines - table->count);
    if (columns < pes)
        view_text(&view->canvas, footer, view_flush_right(VIEW_SANS, 12, view->theme->quiet),
                  "%" PRIu32 " of %" PRIu32 " PEs%s", columns, pes,
                  view->layout == VIEW_FULL ? "; drag for the others" : "");
}
