/* One frame: the header, and where each panel goes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "view/panels.h"

enum { HEADER = 48, TRANSPORT = 64, BANNER = 76, SIDE = 256, MIN_SOURCE = 240, MIN_STAGE = 440 };
enum { BOTH_SIDES = MIN_SOURCE + MIN_STAGE + SIDE + 100 };

const char *view_state_name(const struct view *view)
{
    const struct i4_playback *run = view->run;
    if (!run)
        return "error";
    if (view->player.seeking)
        return "seeking";
    if (run->machine->control.status != I4_RUNNING)
        return run->machine->control.status == I4_HALTED ? "halted" : "fault";
    if (i4_playback_is_over(run))
        return "limit";
    if (view->player.playing)
        return "playing";
    return run->debugger->event == I4_EVENT_POINT ? "breakpoint" : "paused";
}

const char *view_file_name(const struct view *view)
{
    return view->source ? i4_path_name(view->source->name) : "illiac";
}

static uint32_t state_colour(const struct view *view)
{
    const struct i4_playback *run = view->run;
    if (run && run->machine->control.status == I4_HALTED)
        return view->theme->literal;
    if (!run || i4_playback_is_over(run) || run->debugger->event == I4_EVENT_POINT)
        return view->theme->alarm;
    return view->player.playing || view->player.seeking ? view->theme->accent : view->theme->quiet;
}

static void draw_choices(struct view *view, struct box *row, bool is_narrow)
{
    const bool is_dark = view->theme == &view_dark_theme;
    struct box others =
        box_cut_right(row, view_tab_width(view, "light") + VIEW_TAB_GAP + VIEW_MIN_TAB + 1);
    view_draw_tab(view, &others, is_dark ? "light" : "dark", VIEW_TOGGLE_THEME, 0, false);
    view_draw_tab(view, &others, "?", VIEW_TOGGLE_HELP, 0, false);
    box_cut_right(row, 8);
    if (view->run && is_narrow) {
        struct box tab = box_cut_right(row, view_tab_width(view, "registers"));
        view_draw_tab(view, &tab, "registers", VIEW_TOGGLE_REGISTERS, 0, view->prefers_registers);
        box_cut_right(row, 8);
    }
    if (!view->run || row->width < 560)
        return;
    double width = 0;
    for (int format = 0; format < VIEW_FORMATS; format++)
        width += view_tab_width(view, view_format_names[format]) + VIEW_TAB_GAP;
    struct box formats = box_cut_right(row, width);
    for (int format = 0; format < VIEW_FORMATS; format++)
        view_draw_tab(view, &formats, view_format_names[format], VIEW_SET_FORMAT, format,
                      format == (int)view->format);
    box_cut_right(row, 8);
}

static void draw_header(struct view *view, struct box box)
{
    const struct view_theme *theme = view->theme;
    struct view_canvas *canvas = &view->canvas;
    view_fill(canvas, box, theme->panel);
    struct box row = box_inset(box, VIEW_GAP + 4, 10);
    for (int i = 0; i < 9; i++) {
        const div_t place = div(i, 3);
        view_fill_round(canvas,
                        (struct box){row.x + place.rem * 9, row.y + 1 + place.quot * 9, 7, 7}, 2,
                        view_theme_heat((place.rem + place.quot) / 4.0));
    }
    box_cut_left(&row, 36);
    draw_choices(view, &row, box.width - 2 * VIEW_GAP < BOTH_SIDES);
    view_draw_pill(view, &row, view_state_name(view), state_colour(view));
    box_cut_left(&row, 18 + view_text(canvas, row, view_style(VIEW_SANS_BOLD, 19, theme->text),
                                      "%s", view_file_name(view)));
    if (!view->run)
        return;
    const struct i4_config *config = &view->run->machine->config;
    char pes[I4_NUMBER_SIZE];
    view_text(canvas, row, view_style(VIEW_SANS, 15, theme->quiet),
              "%s  ·  %s PE%s, %" PRIu32 " × %" PRIu32 "  ·  network %s", config->name,
              view_number_group(config->pes, pes), i4_plural(config->pes),
              config->pes / config->width, config->width, config->network);
}

/* A narrow window has the source or the registers. A very narrow one has only the registers, and
 * only when they are asked for. */
static void draw_sides(struct view *view, struct box *body)
{
    const bool has_both = body->width >= BOTH_SIDES;
    if (has_both || view->prefers_registers) {
        struct box column = box_cut_right(body, SIDE);
        box_cut_right(body, VIEW_GAP);
        view_draw_control(view, &column);
        view_draw_inspector(view, column);
    }
    if (body->width < MIN_SOURCE + MIN_STAGE || (!has_both && view->prefers_registers))
        return;
    const double width = clamp(view->source_width, MIN_SOURCE, body->width - MIN_STAGE);
    if (view->pointer.held.action == VIEW_DIVIDER)
        view->source_width = width;
    struct box column = box_cut_left(body, width);
    const struct box divider = box_cut_left(body, VIEW_GAP);
    const bool hovered = view_add_target(view, divider, VIEW_DIVIDER, 0);
    view_fill_round(&view->canvas, box_around(box_centre(divider), 4, 36), 2,
                    hovered ? view->theme->accent : view->theme->rule);
    view_draw_statistics(view, &column);
    view_draw_output(view, &column);
    view_draw_source(view, column);
}

static void draw_run(struct view *view, struct box body)
{
    view->out_of_memory |=
        view->run->out_of_memory || !i4_routes_update(&view->routes, view->run->effect);
    if (view->layout == VIEW_FULL) {
        view_draw_transport(view, box_cut_bottom(&body, TRANSPORT));
        box_cut_bottom(&body, VIEW_GAP);
    }
    if (view->layout == VIEW_FULL && view->panels)
        draw_sides(view, &body);
    if (view->layout != VIEW_STAGE_ONLY) {
        view_draw_banner(view, box_cut_top(&body, BANNER));
        box_cut_top(&body, VIEW_GAP);
    }
    view_draw_stage(view, body);
    view_draw_dialog(view, body);
}

/* Everything grows with the window, so that a full screen reads from further away; in a small one
 * the text stays legible and panels give way. The array always keeps some room. */
static double pixels_per_unit(const struct view *view)
{
    if (view->layout == VIEW_STAGE_ONLY)
        return view->density * view->scale;
    const struct point usual = view->layout == VIEW_BARE
                                   ? (struct point){VIEW_BARE_WIDTH, VIEW_BARE_HEIGHT}
                                   : (struct point){VIEW_WIDTH, VIEW_HEIGHT};
    const double fitting = fmin(view->canvas.width / usual.x, view->canvas.height / usual.y);
    const double largest = fmin(view->canvas.width, view->canvas.height) / MIN_STAGE;
    return fmin(fmax(fitting, 0.8 * view->density) * view->scale, largest);
}

bool view_draw(struct view *view, struct i4_error *error)
{
    const struct box whole = view_canvas_begin(&view->canvas, pixels_per_unit(view));
    struct box body = whole;
    view->target_count = 0;
    view_fill(&view->canvas, whole,
              view->layout == VIEW_STAGE_ONLY ? view->theme->panel : view->theme->ground);
    if (view->layout == VIEW_FULL)
        draw_header(view, box_cut_top(&body, HEADER));
    if (view->layout != VIEW_STAGE_ONLY)
        body = box_inset(body, VIEW_GAP, VIEW_GAP);
    if (view->run)
        draw_run(view, body);
    else
        view_draw_source(view, body);
    if (view->help)
        view_draw_help(view, whole);
    return !(view->out_of_memory || view_fonts_failed(view->canvas.fonts)) || i4_fail_memory(error);
}
