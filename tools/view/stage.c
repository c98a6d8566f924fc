/* The stage: the control unit's bus, the chosen scene, and its legend. */
#include "view/stage.h"

enum { BUS_HEIGHT = 26, TABS = 28, LEGEND = 32, MAX_TAPS = 32, MIN_SPLIT = 400 };

/* Left to itself, it turns to the diagram for a route that the array cannot show. */
bool view_shows_network(const struct view *view)
{
    if (view->scene != VIEW_AUTO_SCENE || !i4_routes_has_diagram(&view->routes))
        return view->scene == VIEW_NETWORK && i4_routes_has_diagram(&view->routes);
    return view->follows && view->run->effect->routes && !view->routes.on_grid &&
           view_is_slow(view);
}

/* Left to itself, it shows a program's matrices whenever it is not following single steps. */
enum view_scene view_scene_shown(const struct view *view)
{
    const struct i4_playback *run = view->run;
    if (view_shows_network(view))
        return VIEW_NETWORK;
    if (view->scene != VIEW_AUTO_SCENE)
        return view->scene == VIEW_NETWORK ? VIEW_ARRAY : view->scene;
    const bool is_stepping = view_is_slow(view) && i4_playback_step(run) > 0 &&
                             run->machine->control.status != I4_HALTED;
    return view->has_chosen_matrices || (view->follows && !is_stepping && view_has_matrices(view))
               ? VIEW_MATRICES
               : VIEW_ARRAY;
}

static double keep_in_window(double centre, double size, double window)
{
    const double margin = fmin(window / size / 2, 0.5);
    return clamp(centre, margin, 1 - margin);
}

struct box view_fit_camera(struct view *view, struct box window, struct point size, double max_zoom)
{
    struct view_camera *camera = &view->camera;
    camera->max_zoom = fmax(max_zoom, 1);
    camera->zoom = clamp(camera->zoom, 1, camera->max_zoom);
    const double width = size.x * camera->zoom;
    const double height = size.y * camera->zoom;
    const struct point middle = box_centre(window);
    camera->centre.x = keep_in_window(camera->centre.x, width, window.width);
    camera->centre.y = keep_in_window(camera->centre.y, height, window.height);
    camera->window = window;
    camera->picture = (struct box){middle.x - camera->centre.x * width,
                                   middle.y - camera->centre.y * height, width, height};
    return camera->picture;
}

static void draw_broadcast_word(struct view *view, struct point at, uint32_t colour)
{
    uint64_t word = 0;
    char text[I4_NUMBER_SIZE];
    if (!i4_step_broadcast(view->run->effect, &word))
        return;
    const struct view_style style = view_centred(VIEW_MONO_BOLD, 15, view_theme_ink(colour));
    const struct view_span value = view_span_of(view_number_format(word, view->format, 12, text));
    const struct box box = box_around(at, view_text_width(&view->canvas, style, value) + 24, 22);
    view_fill_round(&view->canvas, box, 11, colour);
    view_text_span(&view->canvas, box, style, value);
}

/* It lights from the middle outwards. The arrows point down for an instruction that the PEs obey,
 * and up for a question to them. */
static void draw_bus(struct view *view, struct box box)
{
    struct view_canvas *canvas = &view->canvas;
    const struct view_camera *camera = &view->camera;
    const struct i4_instruction *instruction = view->run->effect->instruction;
    const enum i4_class class = instruction ? i4_opcodes[instruction->opcode].cost : I4_CLASS_CU;
    const uint32_t lit = class == I4_CLASS_CU ? view->theme->rule : view_class_colour(view, class);
    const struct box span = box_overlap(camera->picture, box_inset(camera->window, 0, -1e9));
    const uint32_t taps = camera->zoom == 1 && camera->columns > 0 && camera->columns <= MAX_TAPS
                              ? camera->columns
                              : 8;
    const struct point hub = {box_centre(view->table.count ? span : box).x, box.y + 11};
    const double half = span.width / 2 * (1 - 1.0 / taps);
    const double reach = fmin(view->player.phase / 0.12, 1) * half;
    view_fill(canvas, (struct box){hub.x - half, hub.y - 1.5, 2 * half, 3}, view->theme->rule);
    view_fill(canvas, (struct box){hub.x - reach, hub.y - 1.5, 2 * reach, 3}, lit);
    view_fill(canvas, (struct box){hub.x - 2.5, box.y - VIEW_GAP, 5, VIEW_GAP + 11}, lit);
    for (uint32_t i = 0; i < taps; i++) {
        const struct point top = {hub.x - half + span.width * i / taps, hub.y};
        const struct point end = {top.x, box_bottom(box) - 1};
        const uint32_t colour = fabs(top.x - hub.x) <= reach + 1 ? lit : view->theme->rule;
        view_stroke_line(canvas, top, (struct point){end.x, end.y - 4}, 3, colour);
        if (class == I4_CLASS_WAIT)
            view_fill_arrowhead(canvas, end, (struct point){top.x, top.y + 2}, 8, colour);
        else
            view_fill_arrowhead(canvas, top, end, 8, colour);
    }
    if (instruction)
        draw_broadcast_word(view, hub, lit);
}

/* The array or the network, with the banks or the matrices beneath. */
static void draw_pes(struct view *view, struct box room)
{
    const bool shows_network = view_shows_network(view);
    const bool shows_switches = shows_network && view->routes.has_switches;
    const struct i4_place place =
        shows_switches || (shows_network && view->place.kind == I4_PLACE_SHARED)
            ? view_place_of_register(view, I4_RGR)
            : view->place;
    struct view_heat heat;
    view_heat_fit(&heat, view, &place, false);
    if (!shows_network && view->scene == VIEW_AUTO_SCENE && room.height > MIN_SPLIT &&
        view_has_matrices(view)) {
        if (view->row != I4_NOWHERE)
            view_draw_memory_legend(view, box_cut_bottom(&room, LEGEND - 6));
        const struct box strip = box_cut_bottom(&room, room.height * 0.36);
        view_add_target(view, strip, VIEW_STAGE, 1);
        view_draw_matrices(view, strip, false);
    }
    view_draw_legend(view, box_cut_bottom(&room, LEGEND), &heat, &place);
    if (view->run->machine->program->shared_words > 0 && !shows_network)
        view_draw_banks(view, box_cut_bottom(&room, room.height * 0.42));
    if (room.width < 1 || room.height < 1)
        return;
    view_add_target(view, room, VIEW_STAGE, 0);
    /* Rings and moving words reach a little past a picture that just fits. */
    const double overhang = view->camera.zoom > 1 ? 0 : VIEW_PADDING;
    const struct box outside = view_canvas_clip(&view->canvas, box_inset(room, -overhang, 0));
    if (shows_switches)
        view_draw_switches(view, room, &heat);
    else if (shows_network)
        view_draw_nodes(view, room, &place, &heat);
    else
        view_draw_array(view, room, &heat);
    view_canvas_clip(&view->canvas, outside);
}

void view_draw_stage(struct view *view, struct box box)
{
    const enum view_scene scene = view_scene_shown(view);
    view_fill_round(&view->canvas, box, VIEW_RADIUS, view->theme->panel);
    struct box room = box_inset(box, VIEW_PADDING, 0);
    const struct box bus = box_cut_top(&room, scene == VIEW_MATRICES ? 6 : BUS_HEIGHT);
    box_cut_bottom(&room, VIEW_PADDING - 2);
    if (view->layout == VIEW_FULL)
        view_draw_tabs(view, box_cut_bottom(&room, TABS));
    view->camera.columns = view->table.count = 0;
    for (size_t i = 0; i < view->matrix_count; i++)
        view->matrices[i].window = (struct box){0};
    if (scene == VIEW_TABLE || scene == VIEW_MATRICES) {
        view_draw_memory_legend(view, box_cut_bottom(&room, LEGEND));
        view_add_target(view, room, VIEW_STAGE, 0);
    }
    if (scene == VIEW_TABLE)
        view_draw_table(view, room);
    else if (scene == VIEW_MATRICES)
        view_draw_matrices(view, room, true);
    else
        draw_pes(view, room);
    if (scene != VIEW_MATRICES)
        draw_bus(view, bus);
}
