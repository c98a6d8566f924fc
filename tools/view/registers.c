/* The two panels of words: the control unit's, and the chosen PE's. */
#include <inttypes.h>
#include <stdio.h>

#include "view/panels.h"

enum { NAME_WIDTH = 58, MAX_BUFFER_ROWS = 4, LARGEST_INCREMENT = 4096, WORD_ROOM = 16 };

/* Draws the name, on a mark if the word has just changed, and returns the room for the value. */
static struct box draw_name(struct view *view, struct box row, const char *name, bool changed)
{
    const struct view_theme *theme = view->theme;
    struct view_style style = view_style(VIEW_MONO_BOLD, 14, changed ? theme->route : theme->quiet);
    style.shrinks = true;
    if (changed)
        view_fill_round(&view->canvas, box_inset(row, -5, 1), 5, view_tint(view, theme->route));
    const double width = view_text_width(&view->canvas, style, view_span_of(name));
    view_text_span(&view->canvas, box_cut_left(&row, clamp(width, 44, 84)), style,
                   view_span_of(name));
    box_cut_left(&row, 6);
    return row;
}

static struct view_style value_style(const struct view *view, bool changed)
{
    return view_flush_right(changed ? VIEW_MONO_BOLD : VIEW_MONO, 15,
                            changed ? view->theme->route : view->theme->text);
}

static void draw_word(struct view *view, struct box row, const char *name, uint64_t word,
                      enum view_format format, bool changed)
{
    char text[I4_NUMBER_SIZE];
    view_number_format(word, format, format == VIEW_INT ? I4_NUMBER_SIZE : WORD_ROOM, text);
    const bool looks_whole = view_number_is_float(word, format) && !strpbrk(text, ".en");
    view_text(&view->canvas, draw_name(view, row, name, changed), value_style(view, changed),
              "%s%s", text, looks_whole ? ".0" : "");
}

/* ---- The control unit ---- */

static const struct i4_control *control_before(const struct view *view)
{
    const struct i4_playback *run = view->run;
    return run->effect->instruction ? &run->effect->control : &run->machine->control;
}

/* A float or a pattern would be nonsense as three fields, and is shown whole. */
static void draw_acar(struct view *view, struct box row, size_t number)
{
    static int32_t (*const fields[])(uint64_t) = {i4_acar_index, i4_acar_limit, i4_acar_increment};
    const uint64_t word = view->run->machine->control.acars[number];
    const uint64_t old = control_before(view)->acars[number];
    const int32_t increment = i4_acar_increment(word);
    char name[16];
    snprintf(name, sizeof name, "ACAR%zu", number);
    if (view->format == VIEW_HEX || increment > LARGEST_INCREMENT ||
        increment < -LARGEST_INCREMENT) {
        draw_word(view, row, name, word, view->format, word != old);
        return;
    }
    draw_name(view, row, name, word != old);
    box_cut_left(&row, NAME_WIDTH);
    const double width = row.width / 3;
    for (size_t i = 0; i < 3; i++)
        view_text(&view->canvas, box_cut_left(&row, width),
                  value_style(view, fields[i](word) != fields[i](old)), "%" PRId32,
                  fields[i](word));
}

/* Those that are not zero, and always the one that has just changed. */
static size_t choose_buffer_words(const struct view *view, size_t chosen[MAX_BUFFER_ROWS])
{
    const uint64_t *buffer = view->run->machine->control.buffer;
    size_t count = 0;
    for (size_t i = 0; i < I4_BUFFER_WORDS; i++) {
        const bool changed = buffer[i] != control_before(view)->buffer[i];
        if (changed && count == MAX_BUFFER_ROWS)
            count--;
        if ((changed || buffer[i]) && count < MAX_BUFFER_ROWS)
            chosen[count++] = i;
    }
    return count;
}

void view_draw_control(struct view *view, struct box *column)
{
    static const char *const fields[] = {"index", "limit", "incr."};
    const struct i4_control *control = &view->run->machine->control;
    size_t chosen[MAX_BUFFER_ROWS];
    const size_t count = choose_buffer_words(view, chosen);
    const double height = VIEW_HEADING + 24 + (double)(I4_ACARS + count + 1) * VIEW_ROW;
    struct box room = view_draw_card(view, box_cut_top(column, height), "Control unit");
    box_cut_top(column, VIEW_GAP);
    struct box titles = box_cut_top(&room, 16);
    box_cut_left(&titles, NAME_WIDTH);
    const double width = titles.width / 3;
    for (size_t i = 0; i < 3 && view->format != VIEW_HEX; i++)
        view_text_span(&view->canvas, box_cut_left(&titles, width),
                       view_flush_right(VIEW_SANS, 12, view->theme->quiet),
                       view_span_of(fields[i]));
    for (size_t i = 0; i < I4_ACARS; i++)
        draw_acar(view, box_cut_top(&room, VIEW_ROW), i);
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = control->buffer[chosen[i]];
        char name[24];
        snprintf(name, sizeof name, "D%zu", chosen[i]);
        draw_word(view, box_cut_top(&room, VIEW_ROW), name, word, view->format,
                  word != control_before(view)->buffer[chosen[i]]);
    }
    view_text(
        &view->canvas, room,
        view_centred(VIEW_SANS, 13, control->traps_on ? view->theme->text : view->theme->quiet),
        "calls %" PRIu32 "  ·  masks %" PRIu32 "  ·  traps %s", control->call_depth,
        control->mask_depth, control->traps_on ? "on" : "off");
}

/* ---- One PE ---- */

static void draw_place(struct view *view, struct box row, struct i4_place place,
                       enum view_action action)
{
    const struct i4_playback *run = view->run;
    const uint64_t word = i4_place_get(run->machine, &place, view->pe);
    const uint64_t old = i4_step_word_before(run->effect, run->machine, &place, view->pe);
    const struct i4_place shown = view_chosen_place(view);
    const bool is_shown = place.kind == shown.kind && place.address == shown.address;
    char name[VIEW_NAME_SIZE];
    if (view_add_target(view, row, action, (int)place.address) || is_shown)
        view_fill_round(&view->canvas, box_inset(row, -5, 1), 5, view->theme->raised);
    draw_word(view, row, view_place_name(view, &place, name), word, view_place_format(view, &place),
              word != old);
}

static void draw_mode_bits(struct view *view, struct box row)
{
    const struct view_theme *theme = view->theme;
    const struct i4_place place = view_place_of_register(view, I4_REGISTERS);
    const uint64_t mode = i4_place_get(view->run->machine, &place, view->pe);
    const uint64_t old =
        i4_step_word_before(view->run->effect, view->run->machine, &place, view->pe);
    const double width = row.width / I4_BITS;
    for (unsigned bit = 0; bit < I4_BITS; bit++) {
        const uint64_t flag = 1ULL << (I4_BITS - 1 - bit);
        const struct box box = box_inset(box_cut_left(&row, width), 1.5, 5);
        const uint32_t ground = mode & flag ? theme->mask : theme->raised;
        view_fill_round(&view->canvas, box, 5, ground);
        if ((mode ^ old) & flag)
            view_stroke_round(&view->canvas, box_inset(box, -1, -2), 6, 2.5, theme->route);
        view_text_span(
            &view->canvas, box,
            view_centred(VIEW_MONO_BOLD, 13, mode & flag ? view_theme_ink(ground) : theme->quiet),
            view_span_of(i4_bit_names[bit]));
    }
}

static void draw_memory(struct view *view, struct box box)
{
    const struct i4_step *effect = view->run->effect;
    const uint32_t rows = view->run->machine->config.memory;
    const uint32_t shown = (uint32_t)fmin(box.height / VIEW_ROW, rows);
    uint32_t wanted = view->place.kind == I4_PLACE_ROWS ? view->place.address : I4_NOWHERE;
    if (effect->stores && effect->addresses[view->pe] != I4_NOWHERE)
        wanted = effect->addresses[view->pe];
    if (view->row != I4_NOWHERE)
        wanted = view->row;
    if (view->reveals_row && wanted != I4_NOWHERE)
        view->top_row = clamp(view->top_row, wanted + 1.0 - shown, wanted);
    view->reveals_row = false;
    view->top_row = clamp(view->top_row, 0, rows - shown);
    view_add_target(view, box, VIEW_MEMORY, 0);
    view_draw_scrollbar(view, box, view->top_row, shown, rows);
    for (uint32_t i = 0; i < shown; i++)
        draw_place(view, box_cut_top(&box, VIEW_ROW),
                   view_place_of_row(view, (uint32_t)view->top_row + i), VIEW_SHOW_ROW);
}

void view_draw_inspector(struct view *view, struct box box)
{
    const struct view_theme *theme = view->theme;
    const bool enabled = i4_machine_is_enabled(view->run->machine, view->pe);
    const struct box outside = view_canvas_clip(&view->canvas, box);
    char heading[24];
    snprintf(heading, sizeof heading, "PE %" PRIu32, view->pe);
    struct box room = view_draw_card(view, box, heading);
    struct box corner = {room.x, box.y + 4, room.width, VIEW_HEADING - 4};
    struct box why = box_inset(box_cut_right(&corner, view_tab_width(view, "why?")), 0, 2);
    view_draw_tab(view, &why, "why?", VIEW_WHY, 0, view->dialog.why.length > 0);
    box_cut_right(&corner, 6);
    view_draw_pill(view, &corner, enabled ? "enabled" : "disabled",
                   enabled ? theme->literal : theme->quiet);
    box_cut_top(&room, 2);
    for (int r = 0; r < I4_REGISTERS && room.height >= VIEW_ROW; r++)
        draw_place(view, box_cut_top(&room, VIEW_ROW), view_place_of_register(view, r),
                   VIEW_SHOW_REGISTER);
    if (room.height >= 34)
        draw_mode_bits(view, box_cut_top(&room, 34));
    if (room.height >= 2 * VIEW_ROW) {
        view_text_span(&view->canvas, box_cut_top(&room, VIEW_ROW),
                       view_style(VIEW_SANS, 13, theme->quiet), view_span_of("Memory"));
        draw_memory(view, room);
    }
    view_canvas_clip(&view->canvas, outside);
}
