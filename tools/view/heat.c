/* Words as colours and as numbers in boxes, and the legend that explains them. */
#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "view/stage.h"

enum { HALF_WORD_DIGITS = 8, FRACTION_ROOM = 7, LEGEND_STEPS = 64 };

static const double MIN_LEGIBLE = 7.5;
static const double LETTER_WIDTH = 0.61; /* of a monospaced font's size */

const uint64_t *view_words_of(const struct view *view, const struct i4_place *place, bool before)
{
    const struct i4_machine *machine = view->run->machine;
    const struct i4_step *effect = view->run->effect;
    if (before && place->kind == I4_PLACE_REGISTER)
        return effect->registers[place->address];
    if (before && effect->stores)
        return NULL;
    if (place->kind == I4_PLACE_SHARED)
        return machine->shared + place->address;
    if (place->kind == I4_PLACE_ROWS)
        return i4_machine_row(machine, place->address);
    return place->kind == I4_PLACE_REGISTER ? machine->registers[place->address] : NULL;
}

struct range {
    double low;
    double high;
    bool has_others;
};

static void widen(struct range *range, const struct view *view, const struct i4_place *place,
                  bool before)
{
    const struct i4_playback *run = view->run;
    const uint64_t *words = view_words_of(view, place, before);
    const enum view_format format = view_place_format(view, place);
    for (uint32_t i = 0; i < place->words; i++) {
        const uint64_t word = words    ? words[i]
                              : before ? i4_step_word_before(run->effect, run->machine, place, i)
                                       : i4_place_get(run->machine, place, i);
        const double value = view_number_value(word, format);
        range->has_others |= !isfinite(value);
        if (isfinite(value)) {
            range->low = I4_MIN(range->low, value);
            range->high = I4_MAX(range->high, value);
        }
    }
}

/* A matrix is read row by row, and leaves out the rows that hold nothing yet. */
static struct range range_of(const struct view *view, const struct i4_place *place, bool before)
{
    const struct i4_machine *machine = view->run->machine;
    const bool by_rows = place->kind == I4_PLACE_ROWS && place->shape.rows;
    struct range range = {DBL_MAX, -DBL_MAX, false};
    struct i4_place part = *place;
    for (size_t done = 0; done < place->words; done += part.words, part.address++) {
        part.words = by_rows ? I4_MIN(machine->config.pes, place->words - done) : place->words;
        if (!by_rows || machine->row_flags[part.address] & I4_ROW_TOUCHED)
            widen(&range, view, &part, before);
    }
    return range;
}

void view_heat_fit(struct view_heat *heat, const struct view *view, const struct i4_place *place,
                   bool before)
{
    const struct range range = range_of(view, place, before);
    const double low = range.low;
    const double high = range.high;
    *heat = (struct view_heat){.format = view_place_format(view, place),
                               .has_others = range.has_others,
                               .is_empty = low > high && !range.has_others};
    if (low <= high) {
        heat->low = low;
        heat->high = high;
    }
    /* Halves, because the whole range may be too wide for a double. */
    heat->factor = high > low ? VIEW_HEATS / (high / 2 - low / 2) : 0;
    for (int i = 0; i < VIEW_HEATS; i++)
        heat->colours[i] = view_theme_heat(high > low ? i / (VIEW_HEATS - 1.0) : 0.15);
}

void view_heat_make_grey(struct view_heat *heat)
{
    heat->low = fmin(heat->low, 0);
    heat->high = fmax(heat->high, heat->high > 1 ? 255 : 1);
    heat->factor = VIEW_HEATS / (heat->high / 2 - heat->low / 2);
    for (uint32_t i = 0; i < VIEW_HEATS; i++)
        heat->colours[i] = i * 0x010101;
}

static const char *format_bound(const struct i4_place *place, const struct view_heat *heat,
                                double value, char out[I4_NUMBER_SIZE])
{
    if (heat->format == VIEW_HEX && place->kind == I4_PLACE_MODE)
        return view_number_format((uint64_t)value, VIEW_HEX, HALF_WORD_DIGITS, out);
    return view_number_round(value, 6, out);
}

void view_draw_key(struct view *view, struct box *row, uint32_t colour, const char *label)
{
    const struct view_style style = view_flush_right(VIEW_SANS, 14, view->theme->text);
    box_cut_right(row, view_text_span(&view->canvas, *row, style, view_span_of(label)) + 6);
    const struct box swatch = box_around(box_centre(box_cut_right(row, 16)), 16, 16);
    view_fill(&view->canvas, swatch, colour);
    if (colour == view->theme->disabled) {
        view_fill_hatch(&view->canvas, swatch, view->theme->link);
        view_stroke_round(&view->canvas, swatch, 0, 1, view->theme->link);
    }
    box_cut_right(row, 14);
}

void view_draw_scale(struct view *view, struct box row, const struct view_heat *heat,
                     const struct i4_place *place)
{
    struct view_canvas *canvas = &view->canvas;
    const struct view_style style =
        view_style(VIEW_MONO, row.height < 24 ? 12 : 14, view->theme->text);
    char number[I4_NUMBER_SIZE];
    if (heat->low == heat->high && !heat->has_others) {
        view_text(canvas, row, style, "all %s", format_bound(place, heat, heat->low, number));
        return;
    }
    box_cut_left(&row, 8 + view_text(canvas, row, style, "%s",
                                     format_bound(place, heat, heat->low, number)));
    const struct view_span high = view_span_of(format_bound(place, heat, heat->high, number));
    const double width = clamp(row.width - view_text_width(canvas, style, high) - 8, 0, 260);
    for (size_t i = 0; i < LEGEND_STEPS; i++)
        view_fill(
            canvas,
            box_inset(box_cut_left(&row, width / LEGEND_STEPS), 0, (row.height - style.size) / 2),
            heat->colours[i * (VIEW_HEATS - 1) / (LEGEND_STEPS - 1)]);
    box_cut_left(&row, 8);
    view_text_span(canvas, row, style, high);
}

void view_draw_legend(struct view *view, struct box row, const struct view_heat *heat,
                      const struct i4_place *place)
{
    struct view_canvas *canvas = &view->canvas;
    const struct i4_machine *machine = view->run->machine;
    char number[I4_NUMBER_SIZE];
    char text[VIEW_NAME_SIZE];
    snprintf(text, sizeof text, "%s disabled",
             view_number_group(machine->config.pes - i4_machine_count_enabled(machine), number));
    const struct box whole = row;
    view_draw_key(view, &row, view->dims ? view->theme->disabled : view->theme->raised, text);
    view_add_target(view, (struct box){box_right(row), row.y, whole.width - row.width, row.height},
                    VIEW_TOGGLE_DIMMING, 0);
    if (heat->has_others)
        view_draw_key(view, &row, VIEW_NOT_FINITE_COLOUR, "∞, NaN");
    const struct box title = {row.x, row.y, row.width / 3, row.height};
    box_cut_left(&row,
                 14 + view_text(canvas, title, view_style(VIEW_SANS_BOLD, 19, view->theme->text),
                                "%s", view_place_name(view, place, text)));
    view_draw_scale(view, row, heat, place);
}

struct box view_draw_number(struct view *view, struct box cell, uint32_t number, uint32_t colour)
{
    if (cell.height < 34)
        return cell;
    const double size = clamp(cell.height * 0.2, 9.5, 15);
    const struct box label = {cell.x + size * 0.4, cell.y + 2, cell.width - 6, size * 1.2};
    view_text(&view->canvas, label, view_style(VIEW_SANS, size, colour), "%" PRIu32, number);
    box_cut_top(&cell, size * 0.8);
    return cell;
}

struct view_lettering view_lettering_for(struct point box, enum view_format format)
{
    const size_t room = format == VIEW_HEX ? HALF_WORD_DIGITS : (size_t)clamp(box.x / 12, 4, 15);
    return (struct view_lettering){format, room, 2, box};
}

static double letter_size(const struct view_lettering *lettering, size_t length)
{
    const bool is_split = lettering->format == VIEW_HEX && length > HALF_WORD_DIGITS;
    const double across = is_split ? HALF_WORD_DIGITS : (double)length;
    const double tallest = lettering->box.y * (lettering->box.y < 30 ? 0.72 : 0.5);
    return fmin(tallest / (is_split ? 1.7 : 1), lettering->box.x * 0.9 / LETTER_WIDTH / across);
}

/* A fraction's last digits would only make the letters small; the PE's panel has them all. */
static char *format_value(const struct view_lettering *lettering, uint64_t word,
                          char out[I4_NUMBER_SIZE])
{
    const double value = view_number_value(word, lettering->format);
    const bool is_fraction = lettering->format != VIEW_HEX && value != floor(value);
    return view_number_format(
        word, lettering->format,
        is_fraction ? I4_MIN(lettering->room, FRACTION_ROOM) : lettering->room, out);
}

void view_lettering_admit(struct view_lettering *lettering, uint64_t word)
{
    char text[I4_NUMBER_SIZE];
    if (letter_size(lettering, lettering->longest) < MIN_LEGIBLE)
        return;
    const size_t length = strlen(format_value(lettering, word, text));
    /* A rare long one, such as -1.2e-17, shrinks by itself and leaves the others large. */
    const size_t limit = lettering->format == VIEW_HEX ? length : lettering->room;
    if (length > lettering->longest)
        lettering->longest = I4_MIN(length, limit);
}

void view_draw_value(struct view *view, struct box box, const struct view_lettering *lettering,
                     uint64_t word, uint32_t colour)
{
    const double size = letter_size(lettering, lettering->longest);
    char text[I4_NUMBER_SIZE];
    if (size < MIN_LEGIBLE)
        return;
    const struct view_style style = view_centred(VIEW_MONO_BOLD, fmin(size, 40), colour);
    format_value(lettering, word, text);
    if (lettering->format != VIEW_HEX || strlen(text) <= HALF_WORD_DIGITS) {
        view_text_span(&view->canvas, box_inset(box, 1, 0), style, view_span_of(text));
        return;
    }
    view_number_format(word, VIEW_HEX, I4_NUMBER_SIZE, text);
    box = box_around(box_centre(box), box.width, 2.2 * style.size);
    for (size_t half = 0; half < 2; half++)
        view_text_span(&view->canvas, box_cut_top(&box, 1.1 * style.size), style,
                       (struct view_span){text + half * HALF_WORD_DIGITS, HALF_WORD_DIGITS});
}
