/* The statistics, and what the program has printed. */
#include <stdio.h>

#include "view/panels.h"

enum { TILE_HEIGHT = 48, TILES_ACROSS = 3, OUTPUT_LINES = 3, OUTPUT_ROW = 19, MIN_LEFT = 200 };

struct tile {
    const char *name;
    char value[I4_NUMBER_SIZE];
};

static void format_speedup(double speedup, char out[I4_NUMBER_SIZE])
{
    char whole[I4_NUMBER_SIZE];
    if (speedup == 0)
        snprintf(out, I4_NUMBER_SIZE, "–");
    else if (speedup < 100)
        snprintf(out, I4_NUMBER_SIZE, "≤ %.1f×", speedup);
    else
        snprintf(out, I4_NUMBER_SIZE, "≤ %.22s×",
                 view_number_group((uint64_t)(speedup + 0.5), whole));
}

static void fill_tiles(const struct i4_machine *machine, struct tile tiles[2 * TILES_ACROSS])
{
    const struct i4_stats stats = i4_machine_stats(machine);
    const bool has_banks = machine->program->shared_words > 0;
    tiles[0].name = "clocks";
    view_number_group(stats.clocks, tiles[0].value);
    tiles[1].name = "array instr.";
    view_number_group(stats.array_instructions, tiles[1].value);
    tiles[2].name = "utilization";
    snprintf(tiles[2].value, I4_NUMBER_SIZE, "%.0f%%", 100 * stats.utilization);
    tiles[3].name = has_banks ? "bank cycles" : "routes";
    view_number_group(has_banks ? stats.bank_cycles : stats.routes, tiles[3].value);
    tiles[4].name = "route steps";
    view_number_group(stats.route_steps, tiles[4].value);
    if (machine->config.costs[I4_CLASS_HOP] == 0)
        snprintf(tiles[4].value, I4_NUMBER_SIZE, "–");
    tiles[5].name = "speed-up upper bound";
    format_speedup(stats.speedup, tiles[5].value);
}

void view_draw_statistics(struct view *view, struct box *column)
{
    const double height = 2 * TILE_HEIGHT + 20;
    struct tile tiles[2 * TILES_ACROSS];
    if (column->height < height + MIN_LEFT)
        return;
    fill_tiles(view->run->machine, tiles);
    const struct box card = box_cut_bottom(column, height);
    box_cut_bottom(column, VIEW_GAP);
    view_fill_round(&view->canvas, card, VIEW_RADIUS, view->theme->panel);
    struct box room = box_inset(card, 6, 8);
    for (size_t line = 0; line < 2; line++) {
        struct box row = box_cut_top(&room, TILE_HEIGHT + 2);
        for (size_t i = 0; i < TILES_ACROSS; i++) {
            const struct tile *tile = &tiles[line * TILES_ACROSS + i];
            /* The last has the longest name. */
            const double share = i + 1 < TILES_ACROSS ? 0.28 : 0.44;
            struct box box = box_inset(box_cut_left(&row, room.width * share), 4, 4);
            view_text_span(&view->canvas, box_cut_top(&box, 26),
                           view_centred(VIEW_SANS_BOLD, 20, view->theme->text),
                           view_span_of(tile->value));
            view_text_span(&view->canvas, box, view_centred(VIEW_SANS, 13, view->theme->quiet),
                           view_span_of(tile->name));
        }
    }
}

void view_draw_output(struct view *view, struct box *column)
{
    const struct i4_text *output = &view->run->machine->output;
    struct view_span lines[OUTPUT_LINES];
    size_t count = 0;
    for (size_t end = output->length; end > 0 && count < OUTPUT_LINES;) {
        end -= output->bytes[end - 1] == '\n';
        size_t start = end;
        while (start > 0 && output->bytes[start - 1] != '\n')
            start--;
        lines[count++] = (struct view_span){output->bytes + start, end - start};
        end = start;
    }
    const double height = VIEW_HEADING + 8 + (double)count * OUTPUT_ROW;
    if (count == 0 || column->height < height + MIN_LEFT)
        return;
    struct box room = view_draw_card(view, box_cut_bottom(column, height), "Output");
    box_cut_bottom(column, VIEW_GAP);
    while (count > 0)
        view_text_span(&view->canvas, box_cut_top(&room, OUTPUT_ROW),
                       view_style(VIEW_MONO, 14, view->theme->literal), lines[--count]);
}
