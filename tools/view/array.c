/* The array: cells with numbers when there is room for them, and otherwise a picture. A shared name
 * is shown the same way, with a column for each bank. */
#include <inttypes.h>
#include <stdio.h>

#include "machine/arithmetic.h"
#include "view/stage.h"

enum { LONGEST_LINE = 12 };

static const double MIN_CELL = 9;
static const double ROOMY_CELL = 80;
static const double LARGEST_CELL = 130;
static const double CLOSEST_CELL = 170;
static const double WIDEST_CELL = 1.5;

struct sheet {
    struct view_map map;
    uint32_t skipped; /* cells before the first word */
    bool of_pes;
    bool has_links;
    const uint64_t *words; /* as view_words_of gives them */
    const uint64_t *old_words;
    const struct view_heat *heat;
    const struct view_heat *old_heat; /* NULL unless a step is being animated */
    uint32_t glow;                    /* the colour of that step */
    struct view_lettering lettering;
    struct view_pixels seen; /* in cells */
};

/* A cell as it is drawn. */
struct look {
    uint64_t word;
    uint32_t colour;
    bool enabled;
    bool vacant; /* its new word is still on the way */
    double glow; /* of the instruction passing through */
};

struct view_pixels view_cells_in(struct box picture, struct box window, struct i4_dimensions shape)
{
    const struct point pitch = {picture.width / shape.columns, picture.height / shape.rows};
    return (struct view_pixels){
        (int)clamp((window.x - picture.x) / pitch.x, 0, shape.columns),
        (int)clamp((window.y - picture.y) / pitch.y, 0, shape.rows),
        (int)clamp((box_right(window) - picture.x) / pitch.x + 1, 0, shape.columns),
        (int)clamp((box_bottom(window) - picture.y) / pitch.y + 1, 0, shape.rows)};
}

/* One long line of PEs, as a prime number of them must be, is folded like text. */
uint32_t view_array_columns(const struct i4_config *config)
{
    const bool is_line = config->width == config->pes || config->width == 1;
    return is_line && config->pes > LONGEST_LINE ? (uint32_t)ceil(sqrt(config->pes))
                                                 : config->width;
}

static void lay_out(struct view *view, struct box window, struct sheet *sheet)
{
    const struct i4_config *config = &view->run->machine->config;
    const struct i4_place *place = &view->place;
    struct view_map *map = &sheet->map;
    sheet->of_pes = place->kind != I4_PLACE_SHARED;
    sheet->has_links = sheet->of_pes && view->routes.on_grid;
    sheet->skipped = sheet->of_pes ? 0 : place->address % config->banks;
    const uint32_t cells = sheet->skipped + (uint32_t)place->words;
    map->columns = sheet->of_pes ? view_array_columns(config) : I4_MIN(cells, config->banks);
    map->rows = (cells + map->columns - 1) / map->columns;
    map->last_column = (cells - 1) % map->columns;
    /* Links that wrap around need a margin. */
    const double margin = sheet->has_links ? 0.95 : 0;
    const struct box whole = window;
    window = box_inset(window, sheet->has_links ? 2 : 6, sheet->has_links ? 2 : 6);
    struct point pitch = {fmin(window.width / (map->columns + margin), LARGEST_CELL),
                          fmin(window.height / (map->rows + margin), LARGEST_CELL)};
    pitch.y = fmin(pitch.y, pitch.x);
    pitch.x = fmin(pitch.x, pitch.y * (pitch.y < 20 ? 1 : WIDEST_CELL));
    /* The words of a bank stand over its queue. */
    if (!sheet->of_pes && config->banks <= VIEW_MAX_BANK_COLUMNS && map->columns == config->banks)
        pitch = (struct point){whole.width / map->columns,
                               fmin(window.height / map->rows, whole.width / map->columns)};
    const struct box fitted = box_inset(window, pitch.x * margin / 2, pitch.y * margin / 2);
    const struct box picture =
        view_fit_camera(view, fitted, (struct point){pitch.x * map->columns, pitch.y * map->rows},
                        CLOSEST_CELL / WIDEST_CELL / pitch.y);
    map->pitch = (struct point){picture.width / map->columns, picture.height / map->rows};
    map->origin = (struct point){picture.x + map->pitch.x / 2, picture.y + map->pitch.y / 2};
    const double gap = map->pitch.y * (sheet->has_links ? 0.25 : 0.07);
    map->cell = (struct point){map->pitch.x - gap, map->pitch.y - gap};
    view->camera.columns = sheet->of_pes ? map->columns : 0;
    view->camera.rows = map->rows;
    sheet->seen = view_cells_in(picture, whole, (struct i4_dimensions){map->rows, map->columns});
}

/* How much of the last step has reached a row: it sweeps down from the control unit. */
static double sweep(const struct view *view, const struct sheet *sheet, int row)
{
    const double depth =
        (double)(row - sheet->seen.top) / fmax(sheet->seen.bottom - sheet->seen.top, 1);
    return sheet->old_heat ? clamp((view->player.phase - 0.1 - 0.3 * depth) / 0.4, 0, 1) : 1;
}

/* The same for a cell. Shared words come bank cycle by bank cycle. */
static double progress(const struct view *view, const struct sheet *sheet, uint32_t pe)
{
    const struct i4_step *effect = view->run->effect;
    if (!sheet->old_heat || !effect->shares || effect->addresses[pe] == I4_NOWHERE)
        return sweep(view, sheet, (int)(pe / sheet->map.columns));
    const struct view_leg leg = view_leg_at(effect->bank_cycles, view->player.phase);
    return clamp(leg.index + leg.share - effect->turns[pe], 0, 1);
}

/* In a picture the colour is all there is to tell a value by, so dimming leaves more of it. */
static inline struct look look_of(const struct view *view, const struct sheet *sheet,
                                  const struct view_heat *heat, uint64_t word, bool enabled)
{
    const uint32_t colour = view_heat_colour(heat, word);
    const uint32_t weight = sheet->map.pitch.y < MIN_CELL ? 84 : 36;
    if (enabled || !view->dims)
        return (struct look){.word = word, .colour = colour, .enabled = true};
    return (struct look){.word = word,
                         .colour = view_colour_blend(view->theme->disabled, colour, weight)};
}

static inline struct look look_after(const struct view *view, const struct sheet *sheet,
                                     uint32_t index)
{
    const struct i4_machine *machine = view->run->machine;
    const uint64_t word =
        sheet->words ? sheet->words[index] : i4_place_get(machine, &view->place, index);
    return look_of(view, sheet, sheet->heat, word,
                   !sheet->of_pes || i4_machine_is_enabled(machine, index));
}

static inline struct look look_before(const struct view *view, const struct sheet *sheet,
                                      uint32_t pe)
{
    const struct i4_playback *run = view->run;
    const uint64_t word = sheet->old_words
                              ? sheet->old_words[pe]
                              : i4_step_word_before(run->effect, run->machine, &view->place, pe);
    return look_of(view, sheet, sheet->old_heat, word, i4_step_was_enabled(run->effect, pe));
}

static inline uint32_t colour_at(const struct view *view, const struct sheet *sheet, uint32_t index,
                                 double done)
{
    const uint32_t after = look_after(view, sheet, index).colour;
    return done < 1 ? view_colour_mix(look_before(view, sheet, index).colour, after, done) : after;
}

static struct look look_at(const struct view *view, const struct sheet *sheet, uint32_t index)
{
    const struct look after = look_after(view, sheet, index);
    struct look look = after;
    if (sheet->old_heat && view->routes.legs > 0 && sheet->has_links) {
        look.vacant = view->place.kind == I4_PLACE_REGISTER && view->place.address == I4_RGR;
    } else if (sheet->old_heat) {
        const struct look before = look_before(view, sheet, index);
        const double done = progress(view, sheet, index);
        look = done < 0.5 ? before : after;
        look.colour = view_colour_mix(before.colour, after.colour, done);
        look.glow = before.enabled || after.enabled ? 4 * done * (1 - done) : 0;
    }
    return look;
}

/* The word that a cell stands for, or I4_NOWHERE. */
static uint32_t word_at(const struct view *view, const struct sheet *sheet, int column, int row)
{
    const uint32_t index = (uint32_t)row * sheet->map.columns + (uint32_t)column - sheet->skipped;
    return index < view->place.words ? index : I4_NOWHERE;
}

/* Each pixel takes the colour of the cell under its middle. */
static void draw_picture(struct view *view, const struct sheet *sheet)
{
    struct view_canvas *canvas = &view->canvas;
    const struct view_map *map = &sheet->map;
    struct box picture = view->camera.picture;
    picture = box_around(box_centre(picture), fmax(picture.width, 6), fmax(picture.height, 6));
    const struct view_pixels cover = view_canvas_cover(canvas, picture);
    const struct point corner = {picture.x * canvas->scale - 0.5, picture.y * canvas->scale - 0.5};
    const struct point density = {map->columns / (picture.width * canvas->scale),
                                  map->rows / (picture.height * canvas->scale)};
    for (int y = cover.top, last_row = -1; y < cover.bottom && cover.left < cover.right; y++) {
        const int row = (int)clamp((y - corner.y) * density.y, 0, map->rows - 1.0);
        uint32_t *pixels = view_canvas_row(canvas, y);
        const double done = sweep(view, sheet, row);
        uint32_t colour = 0;
        if (row == last_row)
            memcpy(pixels + cover.left, view_canvas_row(canvas, y - 1) + cover.left,
                   (size_t)(cover.right - cover.left) * sizeof *pixels);
        for (int x = cover.left, last_column = -1; row != last_row && x < cover.right; x++) {
            const int column = (int)clamp((x - corner.x) * density.x, 0, map->columns - 1.0);
            const uint32_t index = word_at(view, sheet, column, row);
            if (column != last_column)
                colour =
                    index == I4_NOWHERE ? view->theme->panel : colour_at(view, sheet, index, done);
            pixels[x] = colour;
            last_column = column;
        }
        last_row = row;
    }
}

static void draw_badge(struct view *view, struct box cell, const char *text, uint32_t colour)
{
    const double size = clamp(cell.height * 0.36, 6, 24);
    const double width = fmax(size, (double)strlen(text) * size * 0.46 + size * 0.3);
    const struct box box = {box_right(cell) - width + size / 5, cell.y - size / 5, width, size};
    view_fill_round(&view->canvas, box_inset(box, -1.5, -1.5), size, view->theme->panel);
    view_fill_round(&view->canvas, box, size, colour);
    if (size >= 11)
        view_text_span(&view->canvas, box,
                       view_centred(VIEW_MONO_BOLD, size * 0.72, view_theme_ink(colour)),
                       view_span_of(text));
}

/* The PE's bank in a shared access, its F bit, or the bit that a test has just set. */
static void draw_badges(struct view *view, struct box cell, uint32_t pe)
{
    const struct i4_machine *machine = view->run->machine;
    const struct i4_step *effect = view->run->effect;
    const enum i4_opcode opcode = effect->instruction ? effect->instruction->opcode : I4_OP_NOP;
    const enum i4_bit tested = i4_opcode_target_bit(opcode);
    if (effect->shares && effect->addresses[pe] != I4_NOWHERE) {
        const uint32_t bank = effect->addresses[pe] % machine->config.banks;
        char text[I4_NUMBER_SIZE];
        snprintf(text, sizeof text, "%s%" PRIu32, cell.width > 100 ? "bank " : "b", bank);
        draw_badge(view, cell, text,
                   effect->bank_loads[bank] > 1 ? view->theme->alarm : view->theme->accent);
    } else if (i4_opcode_is_test(opcode)) {
        if (i4_mask_get(machine->modes[tested], pe) && view->player.phase > 0.5)
            draw_badge(view, cell, i4_bit_names[tested], view->theme->mask);
    } else if (i4_mask_get(machine->modes[I4_F], pe)) {
        draw_badge(view, cell, "F", view->theme->alarm);
    }
}

static void draw_cell(struct view *view, const struct sheet *sheet, uint32_t index)
{
    const struct view_theme *theme = view->theme;
    struct view_canvas *canvas = &view->canvas;
    const struct look look = look_at(view, sheet, index);
    const struct box cell = view_map_cell(&sheet->map, index + sheet->skipped);
    const double radius = fmin(cell.height * 0.15, 12);
    const bool is_plain = look.enabled && !look.vacant;
    const uint32_t ground = look.vacant ? theme->raised : look.colour;
    const uint32_t ink =
        is_plain ? view_theme_ink(ground) : view_colour_mix(ground, theme->quiet, 0.8);
    if (look.glow > 0 && cell.height > 16)
        view_fill_round(canvas, box_inset(cell, -3, -3), radius + 3,
                        view_colour_mix(theme->panel, sheet->glow, look.glow));
    view_fill_round(canvas, cell, radius, ground);
    if (!look.enabled && cell.height > 16) {
        view_fill_hatch(canvas, box_inset(cell, 2, 2), view_colour_mix(ground, theme->link, 0.3));
        view_stroke_round(canvas, cell, radius, 1, theme->rule);
    }
    /* In a small cell, a passing word would half hide the PE's number. */
    const struct box room =
        look.vacant && cell.height < ROOMY_CELL
            ? cell
            : view_draw_number(view, cell, index, view_colour_mix(ground, ink, 0.75));
    if (!look.vacant)
        view_draw_value(view, room, &sheet->lettering, look.word, ink);
    if (sheet->of_pes)
        draw_badges(view, cell, index);
}

static void draw_cells(struct view *view, struct sheet *sheet)
{
    const struct view_pixels seen = sheet->seen;
    sheet->lettering = view_lettering_for(sheet->map.cell, sheet->heat->format);
    for (int pass = 0; pass < 2; pass++) {
        for (int row = seen.top; row < seen.bottom; row++) {
            for (int column = seen.left; column < seen.right; column++) {
                const uint32_t index = word_at(view, sheet, column, row);
                if (index != I4_NOWHERE && pass == 0)
                    view_lettering_admit(&sheet->lettering, look_at(view, sheet, index).word);
                else if (index != I4_NOWHERE)
                    draw_cell(view, sheet, index);
            }
        }
    }
}

static void draw_ring(struct view *view, const struct sheet *sheet, uint32_t cell, uint32_t colour)
{
    const struct box box = view_map_cell(&sheet->map, cell);
    const double thickness = clamp(box.height * 0.06, 1.5, 4);
    const double margin = fmax(thickness + 1, 5 - box.height / 2);
    view_stroke_round(&view->canvas, box_inset(box, -margin, -margin),
                      fmin(box.height * 0.15, 12) + margin, thickness, colour);
}

static void draw_rings(struct view *view, const struct sheet *sheet)
{
    const struct i4_machine *machine = view->run->machine;
    const struct i4_step *effect = view->run->effect;
    if (sheet->of_pes)
        draw_ring(view, sheet, view->pe, view->theme->text);
    if (sheet->of_pes && machine->control.status == I4_FAULTED && machine->fault.pe != I4_NO_PE)
        draw_ring(view, sheet, (uint32_t)machine->fault.pe, view->theme->alarm);
    for (uint32_t pe = 0; !sheet->of_pes && effect->shares && pe < machine->config.pes; pe++) {
        const uint32_t word = effect->addresses[pe];
        if (word - view->place.address < view->place.words)
            draw_ring(view, sheet, word - view->place.address + sheet->skipped,
                      effect->bank_loads[word % machine->config.banks] > 1 ? view->theme->alarm
                                                                           : view->theme->text);
    }
}

void view_draw_array(struct view *view, struct box window, const struct view_heat *heat)
{
    const struct i4_instruction *instruction = view->run->effect->instruction;
    struct sheet sheet = {.heat = heat, .words = view_words_of(view, &view->place, false)};
    struct view_heat other;
    if (view->place.words == 0)
        return;
    lay_out(view, window, &sheet);
    if (sheet.of_pes && view->player.phase < 1 && instruction &&
        i4_opcodes[instruction->opcode].cost != I4_CLASS_CU) {
        view_heat_fit(&other, view, &view->place, true);
        sheet.old_heat = &other;
        sheet.old_words = view_words_of(view, &view->place, true);
        sheet.glow = view_class_colour(view, i4_opcodes[instruction->opcode].cost);
    }
    if (sheet.map.pitch.y < MIN_CELL) {
        draw_picture(view, &sheet);
    } else {
        if (sheet.has_links)
            view_draw_links(view, &sheet.map);
        draw_cells(view, &sheet);
    }
    draw_rings(view, &sheet);
    if (sheet.has_links)
        view_draw_words(view, &sheet.map);
}
