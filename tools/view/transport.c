/* The buttons, the timeline and the speed. */
#include "base/array.h"
#include "view/panels.h"

enum { ROOMY = 800, BUTTON = 38, PLAY_BUTTON = 54, SPEED_WIDTH = 132, MIN_TIMELINE = 180 };

/* `way` is 1 for a triangle that points right, and -1 for left. */
static void draw_triangle(struct view *view, struct point centre, double way, double size,
                          uint32_t colour)
{
    view_fill_arrowhead(&view->canvas, centre,
                        (struct point){centre.x + way * size * 0.55, centre.y}, size, colour);
}

static void draw_bar(struct view *view, double x, double y, double width, uint32_t colour)
{
    view_fill_round(&view->canvas, box_around((struct point){x, y}, width, 12 + width), 1, colour);
}

/* An arrow that jumps over a dot. */
static void draw_jump(struct view *view, struct point at, uint32_t colour)
{
    struct point last = {at.x - 9, at.y + 3};
    for (int i = 1; i <= 5; i++) {
        const struct point next = {at.x - 9 * cos(i * 0.5), at.y + 3 - 10 * sin(i * 0.5)};
        view_stroke_line(&view->canvas, last, next, 2.5, colour);
        last = next;
    }
    view_fill_arrowhead(&view->canvas, last, (struct point){at.x + 10.5, at.y + 5}, 8, colour);
    view_fill_disc(&view->canvas, (struct point){at.x - 0.5, at.y + 4}, 3, colour);
}

static void draw_icon(struct view *view, struct point at, struct view_target button,
                      uint32_t colour)
{
    const enum view_action action = button.action;
    const double way =
        action == VIEW_RESTART || action == VIEW_BACK || button.argument < 0 ? -1 : 1;
    if (action == VIEW_PLAY && (view->player.playing || view->player.seeking)) {
        draw_bar(view, at.x - 5, at.y, 6, colour);
        draw_bar(view, at.x + 5, at.y, 6, colour);
    } else if (action == VIEW_PLAY) {
        draw_triangle(view, at, 1, 17, colour);
    } else if (action == VIEW_STEP || action == VIEW_BACK) {
        const struct point tip = {at.x + way * 4, at.y};
        view_stroke_line(&view->canvas, (struct point){at.x - way * 3, at.y - 7}, tip, 3, colour);
        view_stroke_line(&view->canvas, (struct point){at.x - way * 3, at.y + 7}, tip, 3, colour);
    } else if (action == VIEW_STEP_OVER) {
        draw_jump(view, at, colour);
    } else if (action == VIEW_CONTINUE) {
        draw_triangle(view, (struct point){at.x - way * 5, at.y}, way, 12, colour);
        view_fill_disc(&view->canvas, (struct point){at.x + way * 7, at.y}, 4.5,
                       view->theme->alarm);
    } else {
        draw_triangle(view, (struct point){at.x - way * 2, at.y}, way, 12, colour);
        draw_bar(view, at.x + way * 6, at.y, 3, colour);
    }
}

static void draw_buttons(struct view *view, struct box *row)
{
    static const struct view_target buttons[] = {
        {.action = VIEW_RESTART},
        {.action = VIEW_CONTINUE, .argument = -1},
        {.action = VIEW_BACK},
        {.action = VIEW_PLAY},
        {.action = VIEW_STEP},
        {.action = VIEW_STEP_OVER},
        {.action = VIEW_CONTINUE, .argument = 1},
        {.action = VIEW_END},
    };
    const bool is_roomy = row->width > ROOMY;
    for (size_t i = 0; i < I4_COUNT(buttons); i++) {
        struct view_target button = buttons[i];
        const bool plays = button.action == VIEW_PLAY;
        if (!is_roomy && (button.action == VIEW_CONTINUE || button.action == VIEW_STEP_OVER))
            continue;
        button.box = box_inset(box_cut_left(row, plays ? PLAY_BUTTON : BUTTON), 0, plays ? 2 : 5);
        draw_icon(view, box_centre(button.box), button, view_draw_button(view, button, plays));
        box_cut_left(row, 4);
    }
    box_cut_left(row, 14);
}

static void draw_speed(struct view *view, struct box box)
{
    const struct view_theme *theme = view->theme;
    const double speed = view_speeds[view->player.speed];
    const struct view_style style = view_centred(VIEW_SANS, 14, theme->text);
    const struct box label = box_cut_top(&box, 20);
    char count[I4_NUMBER_SIZE];
    if (speed < 1 || isinf(speed))
        view_text_span(&view->canvas, label, style,
                       view_span_of(speed < 1 ? "1 step in 2 s" : "full speed"));
    else
        view_text(&view->canvas, label, style, "%s step%s/s",
                  view_number_group((uint64_t)speed, count), i4_plural((uint64_t)speed));
    box = box_inset(box, 8, 0);
    view_add_target(view, box, VIEW_SPEED, 0);
    const struct point left = {box.x, box_centre(box).y};
    const struct point right = {box_right(box), left.y};
    const struct point knob = point_between(left, right, view->player.speed / (VIEW_SPEEDS - 1.0));
    view_stroke_line(&view->canvas, left, right, 5, theme->rule);
    view_stroke_line(&view->canvas, left, knob, 5, theme->accent);
    view_fill_disc(&view->canvas, knob, 8, theme->accent);
}

/* Both the height and the colour of a bar give the share of the PEs enabled. One that is still to
 * come is hollow. */
static void draw_activity(struct view *view, struct box track)
{
    const struct i4_playback *run = view->run;
    const uint64_t bars = (uint64_t)fmin((double)run->length, track.width / 2);
    const double width = track.width / (double)bars;
    const double length = (double)run->length;
    for (uint64_t i = 0; i < bars; i++) {
        const uint64_t from = (uint64_t)((double)i * length / (double)bars);
        const double share = i4_playback_activity(run, i, bars);
        const uint32_t heat = view_theme_heat(share);
        struct box slot = {track.x + (double)i * width, track.y, width - (width > 6), track.height};
        struct box bar = box_cut_bottom(&slot, track.height * (0.2 + 0.8 * share));
        view_fill(&view->canvas, box_cut_top(&bar, 4), heat);
        view_fill(&view->canvas, bar,
                  from < i4_playback_step(run) ? heat
                                               : view_colour_mix(view->theme->rule, heat, 0.12));
    }
}

static void draw_timeline(struct view *view, struct box box)
{
    const struct view_theme *theme = view->theme;
    const struct i4_playback *run = view->run;
    char number[I4_NUMBER_SIZE];
    view_add_target(view, box, VIEW_TIMELINE, 0);
    struct box label = box_cut_top(&box, 20);
    box_cut_left(&label,
                 view_text(&view->canvas, label, view_style(VIEW_SANS_BOLD, 16, theme->text),
                           "step %s ", view_number_group(i4_playback_step(run), number)));
    box_cut_left(&label, view_text(&view->canvas, label, view_style(VIEW_SANS, 16, theme->quiet),
                                   "of %s%s", view_number_group(run->length, number),
                                   run->measured ? "" : " or more"));
    if (label.width > 200)
        view_text_span(&view->canvas, label, view_flush_right(VIEW_SANS, 12, theme->quiet),
                       view_span_of("PEs enabled along the run"));
    const struct box track = box_inset(box, 0, 2);
    view_fill(&view->canvas, track, theme->raised);
    if (run->length > 0)
        draw_activity(view, track);
    if (run->faults)
        view_fill(&view->canvas, (struct box){box_right(track), track.y, 5, track.height},
                  theme->alarm);
    const double share = (double)i4_playback_step(run) / fmax((double)run->length, 1);
    const struct point head = {track.x + share * track.width, box_centre(track).y};
    view_fill_round(&view->canvas, box_around(head, 10, track.height + 8), 5, theme->panel);
    view_fill_round(&view->canvas, box_around(head, 6, track.height + 6), 3, theme->text);
}

void view_draw_transport(struct view *view, struct box box)
{
    view_fill_round(&view->canvas, box, VIEW_RADIUS, view->theme->panel);
    struct box row = box_inset(box, VIEW_PADDING, 7);
    draw_buttons(view, &row);
    if (row.width > SPEED_WIDTH + MIN_TIMELINE) {
        draw_speed(view, box_cut_right(&row, SPEED_WIDTH));
        box_cut_right(&row, 18);
    }
    draw_timeline(view, row);
}
