/* Places in their own shapes, side by side: cells with numbers where there is room, and otherwise
 * pictures. The words that the last step read or wrote are marked. */
#include <inttypes.h>
#include <stdio.h>

#include "view/stage.h"

enum { TITLE = 24, SCALE = 22, GUTTER = 14 };

static const double MIN_CELL = 7;
static const double LARGEST_CELL = 56;
static const double WIDEST_CELL = 1.6;

struct drawing {
    const struct view_matrix *matrix;
    struct view_heat heat;
    struct point pitch;
    struct view_lettering lettering;
};

struct element {
    uint64_t word;
    uint32_t colour;
    enum i4_access access;
    bool is_blank; /* its row was never loaded or written */
};

static inline struct element element_at(const struct view *view, const struct drawing *drawing,
                                        size_t index)
{
    const struct i4_machine *machine = view->run->machine;
    const struct i4_place *place = &drawing->matrix->place;
    struct element element = {.word = i4_place_get(machine, place, index)};
    if (place->kind == I4_PLACE_ROWS) {
        const uint32_t row = place->address + (uint32_t)(index / machine->config.pes);
        element.is_blank = !(machine->row_flags[row] & I4_ROW_TOUCHED);
        element.access =
            i4_step_access(view->run->effect, row, (uint32_t)(index % machine->config.pes));
    }
    element.colour =
        element.is_blank ? view->theme->raised : view_heat_colour(&drawing->heat, element.word);
    return element;
}

/* Each pixel takes the colour of the element under its middle. */
static void draw_pixels(struct view *view, const struct drawing *drawing)
{
    struct view_canvas *canvas = &view->canvas;
    const struct i4_dimensions shape = drawing->matrix->place.shape;
    struct box picture = drawing->matrix->picture;
    picture = box_around(box_centre(picture), fmax(picture.width, 4), fmax(picture.height, 4));
    const struct view_pixels cover = view_canvas_cover(canvas, picture);
    const struct point corner = {picture.x * canvas->scale - 0.5, picture.y * canvas->scale - 0.5};
    const struct point density = {shape.columns / (picture.width * canvas->scale),
                                  shape.rows / (picture.height * canvas->scale)};
    for (int y = cover.top; y < cover.bottom; y++) {
        const size_t row = (size_t)clamp((y - corner.y) * density.y, 0, shape.rows - 1.0);
        uint32_t *pixels = view_canvas_row(canvas, y);
        for (int x = cover.left; x < cover.right; x++) {
            const size_t column = (size_t)clamp((x - corner.x) * density.x, 0, shape.columns - 1.0);
            const struct element element = element_at(view, drawing, row * shape.columns + column);
            pixels[x] = element.access ? view_access_colour(view, element.access) : element.colour;
        }
    }
}

static struct box cell_of(const struct drawing *drawing, size_t index)
{
    const struct box picture = drawing->matrix->picture;
    const uint32_t columns = drawing->matrix->place.shape.columns;
    const size_t row = index / columns;
    return (struct box){picture.x + (double)(index % columns) * drawing->pitch.x,
                        picture.y + (double)row * drawing->pitch.y, drawing->pitch.x,
                        drawing->pitch.y};
}

static void draw_cell(struct view *view, const struct drawing *drawing, size_t index)
{
    const struct element element = element_at(view, drawing, index);
    const double gap = drawing->pitch.y < 16 ? 0.5 : 1;
    const double radius = fmin(drawing->pitch.y * 0.12, 6);
    const struct box cell = box_inset(cell_of(drawing, index), gap, gap);
    const uint32_t ground =
        element.access ? view_access_colour(view, element.access) : element.colour;
    view_fill_round(&view->canvas, cell, radius, ground);
    view_draw_value(view, cell, &drawing->lettering, element.word,
                    element.is_blank && !element.access ? view->theme->link
                                                        : view_theme_ink(ground));
}

/* The first pass finds a size of letters that suits all the numbers in sight. */
static void draw_cells(struct view *view, struct drawing *drawing)
{
    const struct view_matrix *matrix = drawing->matrix;
    const struct i4_dimensions shape = matrix->place.shape;
    const struct view_pixels seen = view_cells_in(matrix->picture, matrix->window, shape);
    drawing->lettering = view_lettering_for(
        (struct point){drawing->pitch.x - 3, drawing->pitch.y - 2}, drawing->heat.format);
    for (int pass = 0; pass < 2; pass++) {
        for (int row = seen.top; row < seen.bottom; row++) {
            for (int column = seen.left; column < seen.right; column++) {
                const size_t index = (size_t)row * shape.columns + (size_t)column;
                if (pass == 0)
                    view_lettering_admit(&drawing->lettering,
                                         element_at(view, drawing, index).word);
                else
                    draw_cell(view, drawing, index);
            }
        }
    }
}

/* Whether the word that was clicked lies in the place. */
static bool find_chosen(const struct view *view, const struct i4_place *place, size_t *index)
{
    const uint64_t at =
        (uint64_t)(view->row - place->address) * view->run->machine->config.pes + view->pe;
    *index = (size_t)at;
    return place->kind == I4_PLACE_ROWS && view->row != I4_NOWHERE && at < place->words;
}

static void draw_chosen(struct view *view, const struct drawing *drawing)
{
    size_t index = 0;
    if (!find_chosen(view, &drawing->matrix->place, &index))
        return;
    const struct box cell = cell_of(drawing, index);
    const struct box ring =
        box_around(box_centre(cell), fmax(cell.width + 2, 10), fmax(cell.height + 2, 10));
    view_stroke_round(&view->canvas, box_inset(ring, -1.5, -1.5), 5, 5, view->theme->panel);
    view_stroke_round(&view->canvas, ring, 4, 2, view->theme->text);
}

static void draw_labels(struct view *view, const struct drawing *drawing)
{
    const struct view_matrix *matrix = drawing->matrix;
    const struct box seen = box_overlap(matrix->picture, matrix->window);
    const double width = fmin(fmax(seen.width, 190), matrix->window.width);
    const double x = box_centre(seen).x - width / 2;
    struct box title = {x, seen.y - TITLE, width, TITLE - 2};
    const struct box scale = {x, box_bottom(seen) + 2, width, SCALE - 2};
    char name[VIEW_NAME_SIZE];
    box_cut_left(&title, 8 + view_text(&view->canvas, title,
                                       view_style(VIEW_SANS_BOLD, 16, view->theme->text), "%s",
                                       view_place_name(view, &matrix->place, name)));
    view_text(&view->canvas, title, view_style(VIEW_SANS, 13, view->theme->quiet),
              "%" PRIu32 " × %" PRIu32, matrix->place.shape.rows, matrix->place.shape.columns);
    if (drawing->heat.is_empty)
        view_text(&view->canvas, scale, view_style(VIEW_SANS, 13, view->theme->quiet),
                  "not written yet");
    else
        view_draw_scale(view, scale, &drawing->heat, &matrix->place);
}

static struct box window_in(struct box slot)
{
    box_cut_top(&slot, TITLE);
    box_cut_bottom(&slot, SCALE);
    return box_inset(slot, GUTTER / 2.0, 1);
}

/* Cells are square in a picture, and may be wider for the sake of their numbers. */
static struct point pitch_in(struct box window, struct i4_dimensions shape)
{
    const double across = window.width / shape.columns;
    const double down = fmin(fmin(window.height / shape.rows, across), LARGEST_CELL);
    return (struct point){fmin(across, down * (down < 14 ? 1 : WIDEST_CELL)), down};
}

static struct box slot_of(struct box box, size_t index, size_t count, size_t columns)
{
    const size_t rows = (count + columns - 1) / columns;
    const size_t row = index / columns;
    const size_t in_row = I4_MIN(columns, count - row * columns);
    const double width = box.width / (double)columns;
    const double height = box.height / (double)rows;
    const double column = (double)(index % columns) + (double)(columns - in_row) / 2;
    return (struct box){box.x + column * width, box.y + (double)row * height, width, height};
}

/* The number of columns that draws them largest. One line wins unless another is clearly better. */
static size_t choose_columns(const struct view *view, struct box box)
{
    size_t best = 1;
    double best_size = 0;
    for (size_t columns = view->matrix_count; columns > 0; columns--) {
        const struct box window = window_in(slot_of(box, 0, view->matrix_count, columns));
        double size = 0;
        for (size_t i = 0; i < view->matrix_count; i++) {
            const struct i4_dimensions shape = view->matrices[i].place.shape;
            const struct point pitch = pitch_in(window, shape);
            size += sqrt(pitch.x * shape.columns * pitch.y * shape.rows);
        }
        if (size > 1.12 * best_size) {
            best = columns;
            best_size = size;
        }
    }
    return best;
}

static void place_matrix(struct view *view, struct view_matrix *matrix, bool zooms)
{
    const struct i4_dimensions shape = matrix->place.shape;
    const struct point pitch = pitch_in(matrix->window, shape);
    const struct point size = {pitch.x * shape.columns, pitch.y * shape.rows};
    matrix->picture = zooms ? view_fit_camera(view, matrix->window, size, LARGEST_CELL / pitch.y)
                            : box_around(box_centre(matrix->window), size.x, size.y);
}

static void draw_matrix(struct view *view, const struct view_matrix *matrix)
{
    const struct i4_dimensions shape = matrix->place.shape;
    struct drawing drawing = {matrix, .pitch = {matrix->picture.width / shape.columns,
                                                matrix->picture.height / shape.rows}};
    view_heat_fit(&drawing.heat, view, &matrix->place, false);
    if (view->grey)
        view_heat_make_grey(&drawing.heat);
    draw_labels(view, &drawing);
    const struct box outside =
        view_canvas_clip(&view->canvas, box_overlap(matrix->window, view->canvas.clip));
    if (drawing.pitch.y < MIN_CELL)
        draw_pixels(view, &drawing);
    else
        draw_cells(view, &drawing);
    draw_chosen(view, &drawing);
    view_canvas_clip(&view->canvas, outside);
}

/* All zoom and pan together. The camera is left on the one under the pointer, or the first. */
void view_draw_matrices(struct view *view, struct box box, bool zooms)
{
    const size_t columns = choose_columns(view, box);
    const struct view_camera shared = view->camera;
    const struct view_pointer *pointer = &view->pointer;
    const struct point at = pointer->held.action ? pointer->pressed_at : pointer->at;
    struct view_camera kept = shared;
    if (view->matrix_count == 0)
        view_text(&view->canvas, box, view_centred(VIEW_SANS, 16, view->theme->quiet),
                  "The program names no rows of memory.");
    for (size_t i = 0; i < view->matrix_count; i++) {
        struct view_matrix *matrix = &view->matrices[i];
        matrix->window = window_in(slot_of(box, i, view->matrix_count, columns));
        if (matrix->window.width < 1 || matrix->window.height < 1)
            continue;
        view->camera = shared;
        place_matrix(view, matrix, zooms);
        if (i == 0 || box_holds(matrix->window, at))
            kept = view->camera;
        draw_matrix(view, matrix);
    }
    view->camera = kept;
}

/* "C[2,3]" for a word of a matrix that is shown, and otherwise its row's name. */
static char *name_chosen(const struct view *view, const struct i4_place *row,
                         char out[2 * VIEW_NAME_SIZE])
{
    char name[VIEW_NAME_SIZE];
    size_t index = 0;
    for (size_t i = 0; i < view->matrix_count; i++) {
        const struct i4_place *place = &view->matrices[i].place;
        if (!find_chosen(view, place, &index))
            continue;
        snprintf(out, 2 * (size_t)VIEW_NAME_SIZE, "%s[%zu,%zu]", view_place_name(view, place, name),
                 index / place->shape.columns, index % place->shape.columns);
        return out;
    }
    return view_place_name(view, row, out);
}

void view_draw_memory_legend(struct view *view, struct box row)
{
    const struct view_style style = view_style(VIEW_SANS, 14, view->theme->quiet);
    if (view->row == I4_NOWHERE || row.width > 520) {
        view_draw_key(view, &row, view_access_colour(view, I4_ACCESS_WRITE), "written");
        view_draw_key(view, &row, view_access_colour(view, I4_ACCESS_READ), "read");
    }
    if (view->row == I4_NOWHERE) {
        if (view->layout == VIEW_FULL)
            view_text(&view->canvas, row, style, "Click a word for its PE and row");
        return;
    }
    const struct i4_place place = view_place_of_row(view, view->row);
    char name[2 * VIEW_NAME_SIZE];
    char value[I4_NUMBER_SIZE];
    view_number_format(i4_place_get(view->run->machine, &place, view->pe),
                       view_place_format(view, &place), 10, value);
    box_cut_left(&row, 10 + view_text(&view->canvas, row,
                                      view_style(VIEW_SANS_BOLD, 15, view->theme->text), "%s = %s",
                                      name_chosen(view, &place, name), value));
    view_text(&view->canvas, row, style, "PE %" PRIu32 ", row %" PRIu32 " (%s)", view->pe,
              view->row, view_place_name(view, &place, name));
}
