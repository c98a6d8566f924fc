/* A network of links as a textbook draws it, with each node's PEs inside it. */
#include "view/stage.h"

static const double LARGEST_PITCH = 110;
static const double CLOSEST_PITCH = 200;

struct diagram {
    struct view_map map;
    const struct i4_place *place;
    const struct view_heat *heat;
    uint32_t across; /* the PEs in a row of a node */
    uint32_t down;
    struct view_lettering lettering;
};

static void lay_out(struct view *view, struct box window, struct diagram *diagram)
{
    const struct i4_layout *layout = &view->routes.layout;
    const uint32_t concentration = view->routes.shape->concentration;
    const enum i4_net_kind kind = view->routes.shape->kind;
    const struct point units = {layout->extent.x + 1.6, layout->extent.y + 1.6};
    const double pitch = fmin(LARGEST_PITCH, fmin(window.width / units.x, window.height / units.y));
    /* A wide tree would be a thin strip, so its levels are drawn further apart. */
    const double depth = units.x > 1.5 * units.y ? fmin(window.height / units.y, 3 * pitch) : pitch;
    const struct box picture = view_fit_camera(
        view, window, (struct point){units.x * pitch, units.y * depth}, CLOSEST_PITCH / pitch);
    struct view_map *map = &diagram->map;
    map->layout = layout;
    map->is_straight = kind == I4_NET_FATTREE || kind == I4_NET_TREE || kind == I4_NET_STAR ||
                       kind == I4_NET_HYPERCUBE || kind == I4_NET_CM2;
    map->pitch = (struct point){picture.width / units.x, picture.height / units.y};
    map->origin = (struct point){picture.x + 0.8 * map->pitch.x, picture.y + 0.8 * map->pitch.y};
    map->cell = (struct point){0.72 * map->pitch.x, 0.66 * map->pitch.x};
    diagram->across = (uint32_t)ceil(sqrt(concentration));
    diagram->down = (concentration + diagram->across - 1) / diagram->across;
    diagram->lettering = view_lettering_for(
        (struct point){map->cell.x / diagram->across, map->cell.y / diagram->down},
        diagram->heat->format);
}

static void draw_pe(struct view *view, const struct diagram *diagram, struct box box, uint32_t pe)
{
    const struct view_theme *theme = view->theme;
    const struct i4_machine *machine = view->run->machine;
    const uint64_t word = i4_place_get(machine, diagram->place, pe);
    const bool enabled = !view->dims || i4_machine_is_enabled(machine, pe);
    const bool waits = view->routes.legs > 0 && view->player.phase < 1;
    const uint32_t colour = enabled && !waits ? view_heat_colour(diagram->heat, word) : theme->rule;
    view_fill_round(&view->canvas, box, box.height * 0.2, colour);
    if (!enabled)
        view_fill_hatch(&view->canvas, box_inset(box, 1, 1), theme->disabled);
    const uint32_t ink = enabled && !waits ? view_theme_ink(colour) : theme->quiet;
    const struct box room = view_draw_number(view, box, pe, view_colour_mix(colour, ink, 0.75));
    if (!waits)
        view_draw_value(view, room, &diagram->lettering, word, ink);
    if (pe == view->pe)
        view_stroke_round(&view->canvas, box_inset(box, -2, -2), box.height * 0.2 + 2, 2,
                          theme->text);
    view_add_target(view, box, VIEW_CHOOSE_PE, (int)pe);
}

static void draw_node(struct view *view, const struct diagram *diagram, uint32_t node)
{
    const uint32_t pes = view->run->machine->config.pes;
    const uint32_t first = i4_network_first_terminal(view->routes.network, node);
    const struct box cell = view_map_cell(&diagram->map, node);
    if (first == I4_NO_NODE || first >= pes) {
        view_fill_disc(&view->canvas, box_centre(cell), fmax(cell.height * 0.3, 2),
                       view->theme->link);
        return;
    }
    const struct point size = diagram->lettering.box;
    const double gap = diagram->across > 1 ? size.x * 0.06 : 0;
    view_fill_round(&view->canvas, box_inset(cell, -2 * gap, -2 * gap), size.y * 0.2,
                    view->theme->raised);
    for (uint32_t i = 0; i < view->routes.shape->concentration && first + i < pes; i++) {
        const uint32_t row = i / diagram->across;
        const struct box box = {cell.x + i % diagram->across * size.x, cell.y + row * size.y,
                                size.x, size.y};
        draw_pe(view, diagram, box_inset(box, gap, gap), first + i);
    }
}

void view_draw_nodes(struct view *view, struct box window, const struct i4_place *place,
                     const struct view_heat *heat)
{
    struct diagram diagram = {.place = place, .heat = heat};
    lay_out(view, window, &diagram);
    for (uint32_t pe = 0; pe < place->words; pe++)
        view_lettering_admit(&diagram.lettering, i4_place_get(view->run->machine, place, pe));
    view_draw_links(view, &diagram.map);
    for (uint32_t node = 0; node < diagram.map.layout->count; node++)
        draw_node(view, &diagram, node);
    view_draw_words(view, &diagram.map);
}
