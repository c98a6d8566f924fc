/* The banks of shared memory, each with the queue of PEs that the last access sent to it. */
#include <inttypes.h>
#include <stdio.h>

#include "view/stage.h"

enum { BASE = 24, TITLE = 28, TALLEST_CHIP = 26, MIN_NAMED_CHIP = 12 };

struct bank_layout {
    struct box queues;
    uint32_t banks;
    uint32_t columns; /* fewer than the banks if those are too many to draw */
    double width;
    double chip; /* the height of one word in a queue */
    struct view_leg cycle;
};

static uint32_t column_of(const struct bank_layout *layout, uint32_t bank)
{
    return (uint32_t)((uint64_t)bank * layout->columns / layout->banks);
}

static struct box chip_box(const struct bank_layout *layout, uint32_t column, uint32_t turn)
{
    const struct box slot = {layout->queues.x + column * layout->width,
                             box_bottom(layout->queues) - (turn + 1) * layout->chip, layout->width,
                             layout->chip};
    return box_inset(slot, layout->width * 0.06, layout->chip > 4 ? 0.75 : 0);
}

/* Those already served go pale while the access is animated. */
static void draw_chip(struct view *view, const struct bank_layout *layout, uint32_t pe)
{
    const struct i4_step *effect = view->run->effect;
    const uint32_t bank = effect->addresses[pe] % layout->banks;
    const struct box box = chip_box(layout, column_of(layout, bank), effect->turns[pe]);
    uint32_t colour = effect->bank_loads[bank] > 1 ? view->theme->alarm : view->theme->accent;
    if (view->player.phase < 1 && effect->turns[pe] < layout->cycle.index)
        colour = view_tint(view, colour);
    view_fill_round(&view->canvas, box, 3, colour);
    if (layout->chip >= MIN_NAMED_CHIP && box.width >= 14)
        view_text(&view->canvas, box,
                  view_centred(VIEW_MONO_BOLD, fmin(box.height, 14), view_theme_ink(colour)),
                  "%" PRIu32, pe);
}

static void draw_bases(struct view *view, const struct bank_layout *layout, struct box row)
{
    const struct i4_step *effect = view->run->effect;
    const struct view_theme *theme = view->theme;
    uint32_t loads[VIEW_MAX_BANK_COLUMNS] = {0};
    for (uint32_t bank = 0; effect->shares && bank < layout->banks; bank++) {
        uint32_t *load = &loads[column_of(layout, bank)];
        *load = I4_MAX(*load, effect->bank_loads[bank]);
    }
    for (uint32_t column = 0; column < layout->columns; column++) {
        const struct box base =
            box_inset(box_cut_left(&row, layout->width), layout->width * 0.06, 2);
        const struct box well = {base.x, layout->queues.y, base.width, layout->queues.height};
        const uint32_t colour = loads[column] > 1 ? theme->alarm : theme->rule;
        view_fill_round(&view->canvas, well, 3, view_colour_mix(theme->panel, theme->raised, 0.6));
        view_fill_round(&view->canvas, base, 3, colour);
        if (layout->width >= 15)
            view_text(&view->canvas, base, view_centred(VIEW_MONO_BOLD, 13, view_theme_ink(colour)),
                      "%" PRIu32, column);
    }
}

/* A queue too long for its PEs to be named has its length written on it. */
static void draw_lengths(struct view *view, const struct bank_layout *layout)
{
    const uint32_t *loads = view->run->effect->bank_loads;
    for (uint32_t bank = 0; bank < layout->banks; bank++) {
        if (loads[bank] < 2)
            continue;
        const struct box top = chip_box(layout, bank, loads[bank] - 1);
        const struct box label = {top.x, fmin(top.y, box_bottom(layout->queues) - 20), top.width,
                                  20};
        view_fill_round(&view->canvas, label, 3, view->theme->alarm);
        view_text(&view->canvas, label,
                  view_centred(VIEW_SANS_BOLD, 14, view_theme_ink(view->theme->alarm)), "×%" PRIu32,
                  loads[bank]);
    }
}

static void draw_title(struct view *view, const struct bank_layout *layout, struct box row)
{
    const struct i4_step *effect = view->run->effect;
    uint32_t colliding = 0;
    char text[64];
    for (uint32_t bank = 0; effect->shares && bank < layout->banks; bank++)
        colliding += effect->bank_loads[bank] > 1;
    snprintf(text, sizeof text, "collisions in %" PRIu32 " bank%s", colliding,
             i4_plural(colliding));
    if (effect->shares)
        view_draw_pill(view, &row, colliding ? text : "no collision",
                       colliding ? view->theme->alarm : view->theme->literal);
    const struct view_style style = view_style(VIEW_SANS_BOLD, 14, view->theme->text);
    box_cut_left(&row, view_text(&view->canvas, row, style, "%" PRIu32 " bank%s", layout->banks,
                                 i4_plural(layout->banks)));
    if (effect->shares && view->player.phase < 1)
        view_text(&view->canvas, row, style, ", cycle %" PRIu32 " of %" PRIu32,
                  layout->cycle.index + (effect->bank_cycles > 0), effect->bank_cycles);
    else
        view_text_span(&view->canvas, row, view_style(VIEW_SANS, 14, view->theme->quiet),
                       view_span_of(", and the PEs that queue at each"));
}

void view_draw_banks(struct view *view, struct box box)
{
    const struct i4_step *effect = view->run->effect;
    const struct i4_config *config = &view->run->machine->config;
    const struct box title = box_cut_top(&box, TITLE);
    const struct box bases = box_cut_bottom(&box, BASE);
    struct bank_layout layout = {.queues = box_inset(box, 0, 1), .banks = config->banks};
    layout.columns = I4_MIN(layout.banks, VIEW_MAX_BANK_COLUMNS);
    layout.width = box.width / layout.columns;
    layout.chip = fmin(layout.queues.height / fmax(effect->bank_cycles, 1), TALLEST_CHIP);
    layout.cycle = view_leg_at(effect->bank_cycles, view->player.phase);
    draw_title(view, &layout, title);
    draw_bases(view, &layout, bases);
    /* Downwards, so that of PEs that want the same word, the lowest is on top. */
    for (uint32_t pe = config->pes; effect->shares && pe-- > 0;)
        if (effect->addresses[pe] != I4_NOWHERE)
            draw_chip(view, &layout, pe);
    if (effect->shares && layout.chip < MIN_NAMED_CHIP && layout.width >= 20 &&
        view->player.phase >= 1)
        draw_lengths(view, &layout);
}
