/* What keys, clicks, drags and the wheel do. */
#include <stdlib.h>

#include "view/panels.h"

static const double ZOOM_STEP = 1.4;
static const double SCALE_STEP = 0.125;
static const double CLICK_SLACK = 4;
static const double LINES_PER_NOTCH = 3;

/* The point stays over the same part of the picture. */
static void zoom_about(struct view_camera *camera, struct point point, double factor)
{
    const struct point middle = box_centre(camera->window);
    const double zoom = clamp(camera->zoom * factor, 1, camera->max_zoom);
    const double shift = 1 - camera->zoom / zoom;
    if (camera->picture.width <= 0 || camera->picture.height <= 0)
        return;
    camera->centre.x += (point.x - middle.x) / camera->picture.width * shift;
    camera->centre.y += (point.y - middle.y) / camera->picture.height * shift;
    camera->picture.width *= zoom / camera->zoom;
    camera->picture.height *= zoom / camera->zoom;
    camera->zoom = zoom;
}

static void skip(struct view *view, int hundredths)
{
    const uint64_t step = i4_playback_step(view->run);
    const uint64_t steps = view->run->length / 100 * (uint64_t)abs(hundredths) +
                           view->run->length % 100 * (uint64_t)abs(hundredths) / 100 + 1;
    view_seek(view, hundredths > 0 ? step + steps : step > steps ? step - steps : 0);
}

static void ask_step(struct view *view)
{
    view_play(view, false);
    view_close_dialog(view);
    view->dialog.asks_step = true;
}

static void act_on_time(struct view *view, enum view_action action, int argument)
{
    const uint64_t step = i4_playback_position(view->run);
    if (action == VIEW_PLAY)
        view_play(view, !view->player.playing && !view->player.seeking);
    else if (action == VIEW_STEP)
        view_step(view);
    else if (action == VIEW_BACK)
        view_seek(view, step - (step > 0));
    else if (action == VIEW_STEP_OVER)
        view_start_move(view, VIEW_MOVE_OVER, 0);
    else if (action == VIEW_CONTINUE)
        view_start_move(view, argument < 0 ? VIEW_MOVE_BACK : VIEW_MOVE_FORWARD, UINT64_MAX);
    else if (action == VIEW_ASK_STEP)
        ask_step(view);
    else if (action == VIEW_SKIP)
        skip(view, argument);
    else
        view_seek(view, action == VIEW_END ? UINT64_MAX : 0);
}

/* An implicit name shows its first row, since its size is only a share of the free rows. */
static void show_name(struct view *view, const struct i4_symbol *symbol)
{
    struct i4_error error;
    view->place = symbol->space == I4_SPACE_SHARED ? i4_place_of(view->run->machine, symbol)
                                                   : view_place_of_row(view, symbol->address);
    if (symbol->space == I4_SPACE_ROWS && (symbol->size > 1 || symbol->shape.rows) &&
        !view_show(view, symbol->name, &error))
        view->out_of_memory |= error.kind == I4_ERROR_MEMORY;
}

static void next_memory_scene(struct view *view)
{
    const enum view_scene scene = view_scene_shown(view);
    view->scene = scene == VIEW_TABLE      ? VIEW_ARRAY
                  : scene == VIEW_MATRICES ? VIEW_TABLE
                                           : VIEW_MATRICES;
    view->camera.zoom = 1;
    view->reveals_table_row = true;
}

static void act_on_place(struct view *view, enum view_action action, int argument)
{
    const struct i4_machine *machine = view->run->machine;
    view->follows = action == VIEW_FOLLOW;
    view->row = I4_NOWHERE;
    view_forget_matrices(view);
    if (view->follows || view->scene != VIEW_NETWORK)
        view->scene = VIEW_AUTO_SCENE;
    if (action == VIEW_SHOW_REGISTER)
        view->place = view_place_of_register(view, argument);
    else if (action == VIEW_SHOW_ROW)
        view->place = view_place_of_row(view, (uint32_t)argument);
    else if (action == VIEW_SHOW_NAME)
        show_name(view, &machine->program->symbols[argument]);
    else if (action == VIEW_CHANGE_PLACE)
        view_change_place(view, argument);
    view->reveals_row |= action == VIEW_CHANGE_PLACE;
    view_follow(view, true);
}

static void act_on_run(struct view *view, enum view_action action, int argument)
{
    if (action >= VIEW_PLAY && action <= VIEW_SKIP)
        act_on_time(view, action, argument);
    else if (action >= VIEW_FOLLOW && action <= VIEW_CHANGE_PLACE)
        act_on_place(view, action, argument);
    else if (action == VIEW_CHOOSE_PE)
        view->pe = (uint32_t)argument;
    else if (action == VIEW_TOGGLE_NETWORK)
        view->scene = view_shows_network(view) ? VIEW_ARRAY : VIEW_NETWORK;
    else if (action == VIEW_NEXT_MEMORY_SCENE)
        next_memory_scene(view);
    else if (action == VIEW_WHY)
        view_ask_why(view);
    else if (action == VIEW_GO_TO_WRITER && view->dialog.written)
        view_seek(view, view->dialog.written);
    else if (action == VIEW_TOGGLE_BREAKPOINT && (argument || view_next_line(view)))
        view_set_breakpoint(view, argument ? (uint32_t)argument : view_next_line(view), VIEW_FLIP);
    else if (action == VIEW_ZOOM)
        zoom_about(&view->camera, box_centre(view->camera.window),
                   argument ? pow(ZOOM_STEP, argument) : 0);
}

static void escape(struct view *view)
{
    if (view->help)
        view->help = false;
    else if (view->dialog.asks_step || view->dialog.why.length > 0)
        view_close_dialog(view);
    else if (view->player.seeking || view->player.playing)
        view_play(view, false);
    else
        view->full_screen = false;
}

void view_act(struct view *view, enum view_action action, int argument)
{
    switch (action) {
    case VIEW_CHANGE_SPEED:
        view->player.speed = (int)clamp(view->player.speed + argument, 0, VIEW_SPEEDS - 1);
        break;
    case VIEW_SET_FORMAT:
    case VIEW_NEXT_FORMAT:
        view->format = (enum view_format)(
            (action == VIEW_SET_FORMAT ? argument : (int)view->format + 1) % VIEW_FORMATS);
        break;
    case VIEW_CHANGE_SCALE:
        view->scale = clamp(view->scale + argument * SCALE_STEP, VIEW_MIN_SCALE, VIEW_MAX_SCALE);
        break;
    case VIEW_TOGGLE_DIMMING:
        view->dims = !view->dims;
        break;
    case VIEW_TOGGLE_PANELS:
        view->panels = !view->panels;
        break;
    case VIEW_TOGGLE_REGISTERS:
        view->prefers_registers = !view->prefers_registers;
        view->panels = true;
        break;
    case VIEW_TOGGLE_GREY:
        view->grey = !view->grey;
        break;
    case VIEW_TOGGLE_THEME:
        view->theme = view->theme == &view_dark_theme ? &view_light_theme : &view_dark_theme;
        break;
    case VIEW_TOGGLE_FULL_SCREEN:
        view->full_screen = !view->full_screen;
        break;
    case VIEW_TOGGLE_HELP:
        view->help = !view->help;
        break;
    case VIEW_ESCAPE:
        escape(view);
        break;
    case VIEW_QUIT:
        view->quitting = true;
        break;
    default:
        if (view->run)
            act_on_run(view, action, argument);
    }
}

static void drag_timeline(struct view *view, double share)
{
    const struct i4_playback *run = view->run;
    if (share < 1)
        view_seek(view, (uint64_t)(share * (double)run->length + 0.5));
    else
        view_seek(view, run->length + run->faults);
}

static void drag(struct view *view, struct point from)
{
    const struct view_pointer *pointer = &view->pointer;
    const struct box box = pointer->held.box;
    const double share = clamp((pointer->at.x - box.x) / box.width, 0, 1);
    struct view_camera *camera = &view->camera;
    if (pointer->held.action == VIEW_TIMELINE) {
        drag_timeline(view, share);
    } else if (pointer->held.action == VIEW_SPEED) {
        view->player.speed = (int)(share * (VIEW_SPEEDS - 1) + 0.5);
    } else if (pointer->held.action == VIEW_DIVIDER) {
        view->source_width += pointer->at.x - from.x;
    } else if (pointer->held.action == VIEW_STAGE && view->table.count > 0) {
        view->table.first_pe -= (pointer->at.x - from.x) / view->table.pitch.x;
        view->table.first_row -= (pointer->at.y - from.y) / view->table.pitch.y;
    } else if (pointer->held.action == VIEW_STAGE && camera->zoom > 1) {
        camera->centre.x -= (pointer->at.x - from.x) / camera->picture.width;
        camera->centre.y -= (pointer->at.y - from.y) / camera->picture.height;
    }
}

static const struct view_matrix *matrix_at(const struct view *view, struct point point)
{
    for (size_t i = 0; view->run && i < view->matrix_count; i++)
        if (box_holds(view->matrices[i].window, point))
            return &view->matrices[i];
    return NULL;
}

bool view_move(struct view *view, struct point pixel)
{
    struct view_pointer *pointer = &view->pointer;
    const struct point from = pointer->at;
    const struct view_target *hovered = view_target_at(view, from);
    pointer->at = (struct point){pixel.x / view->canvas.scale, pixel.y / view->canvas.scale};
    if (pointer->held.action == VIEW_NOTHING)
        return hovered != view_target_at(view, pointer->at) ||
               matrix_at(view, from) != matrix_at(view, pointer->at);
    pointer->dragged |= point_distance(pointer->at, pointer->pressed_at) > CLICK_SLACK;
    drag(view, from);
    return true;
}

void view_press(struct view *view, struct point pixel)
{
    struct view_pointer *pointer = &view->pointer;
    pointer->held.action = VIEW_NOTHING;
    view_move(view, pixel);
    const struct view_target *target = view_target_at(view, pointer->at);
    if (!target)
        return;
    pointer->held = *target;
    pointer->pressed_at = pointer->at;
    pointer->dragged = false;
    if (target->action < VIEW_TIMELINE)
        view_act(view, target->action, target->argument);
    else
        drag(view, pointer->at);
}

/* The cell under the point, counted in reading order; or SIZE_MAX. */
static size_t cell_at(struct box picture, struct i4_dimensions shape, struct point point)
{
    if (!box_holds(picture, point) || shape.columns == 0)
        return SIZE_MAX;
    const double column = (point.x - picture.x) / picture.width * shape.columns;
    const double row = (point.y - picture.y) / picture.height * shape.rows;
    return (size_t)row * shape.columns + (size_t)clamp(column, 0, shape.columns - 1.0);
}

static void choose_word(struct view *view, size_t pe, uint32_t row)
{
    view->pe = (uint32_t)pe;
    view->row = row;
    view->reveals_row = true;
    view_close_dialog(view);
}

static void click_stage(struct view *view, struct point at)
{
    const struct view_camera *camera = &view->camera;
    const struct view_table *table = &view->table;
    const struct view_matrix *matrix = matrix_at(view, at);
    const uint32_t pes = view->run->machine->config.pes;
    if (matrix) {
        const struct i4_place *place = &matrix->place;
        const size_t index = cell_at(matrix->picture, place->shape, at);
        if (index < place->words && place->kind != I4_PLACE_SHARED)
            choose_word(view, index % pes,
                        place->kind == I4_PLACE_ROWS ? place->address + (uint32_t)(index / pes)
                                                     : I4_NOWHERE);
    } else if (table->count > 0) {
        struct box lines = table->cells;
        lines.height = table->count * table->pitch.y;
        const size_t index =
            cell_at(lines, (struct i4_dimensions){table->count, camera->columns}, at);
        if (index / camera->columns < table->count)
            choose_word(view,
                        (size_t)clamp(table->first_pe, 0, pes - camera->columns) +
                            index % camera->columns,
                        table->rows[index / camera->columns]);
    } else {
        const size_t pe =
            cell_at(camera->picture, (struct i4_dimensions){camera->rows, camera->columns}, at);
        if (pe < pes)
            choose_word(view, pe, I4_NOWHERE);
    }
}

void view_release(struct view *view)
{
    struct view_pointer *pointer = &view->pointer;
    if (pointer->held.action == VIEW_STAGE && !pointer->dragged)
        click_stage(view, pointer->at);
    pointer->held.action = VIEW_NOTHING;
}

void view_turn_wheel(struct view *view, double notches)
{
    for (size_t i = 0; i < view->target_count && !view->help; i++) {
        const struct view_target *target = &view->targets[i];
        if (!box_holds(target->box, view->pointer.at))
            continue;
        if (target->action == VIEW_STAGE && view->table.count > 0)
            view->table.first_row -= notches * LINES_PER_NOTCH;
        else if (target->action == VIEW_STAGE && target->argument == 0)
            zoom_about(&view->camera, view->pointer.at, pow(ZOOM_STEP, notches / 2));
        else if (target->action == VIEW_SOURCE)
            view->top_line -= notches * LINES_PER_NOTCH;
        else if (target->action == VIEW_MEMORY)
            view->top_row -= notches * LINES_PER_NOTCH;
    }
}
