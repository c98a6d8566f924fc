/* Cards, buttons and the list of targets. */
#include "view/panels.h"

enum { TAB_TEXT = 13, WIDEST_TAB = 130 };

bool view_add_target(struct view *view, struct box box, enum view_action action, int argument)
{
    const struct box seen = box_overlap(box, view->canvas.clip);
    if (view->target_count < VIEW_MAX_TARGETS)
        view->targets[view->target_count++] = (struct view_target){seen, action, argument};
    return !view->help && box_holds(seen, view->pointer.at);
}

const struct view_target *view_target_at(const struct view *view, struct point point)
{
    for (size_t i = view->target_count; i-- > 0;)
        if (box_holds(view->targets[i].box, point))
            return &view->targets[i];
    return NULL;
}

struct box view_draw_card(struct view *view, struct box box, const char *heading)
{
    view_fill_round(&view->canvas, box, VIEW_RADIUS, view->theme->panel);
    struct box room = box_inset(box, VIEW_PADDING, 4);
    view_text_span(&view->canvas, box_cut_top(&room, VIEW_HEADING - 4),
                   view_style(VIEW_SANS_BOLD, 14, view->theme->text), view_span_of(heading));
    box_cut_bottom(&room, 4);
    return room;
}

uint32_t view_tint(const struct view *view, uint32_t colour)
{
    return view_colour_mix(view->theme->panel, colour, 0.18);
}

uint32_t view_draw_button(struct view *view, struct view_target target, bool chosen)
{
    const struct view_theme *theme = view->theme;
    const bool hovered = view_add_target(view, target.box, target.action, target.argument);
    const uint32_t ground = chosen ? theme->accent : hovered ? theme->rule : theme->raised;
    view_fill_round(&view->canvas, target.box, 7, ground);
    return chosen ? view_theme_ink(ground) : theme->text;
}

double view_tab_width(const struct view *view, const char *label)
{
    const struct view_style style = view_centred(VIEW_SANS_BOLD, TAB_TEXT, 0);
    return clamp(view_text_width(&view->canvas, style, view_span_of(label)) + 16, VIEW_MIN_TAB,
                 WIDEST_TAB);
}

void view_draw_tab(struct view *view, struct box *row, const char *label, enum view_action action,
                   int argument, bool chosen)
{
    struct view_style style = view_centred(VIEW_SANS_BOLD, TAB_TEXT, 0);
    if (row->width < VIEW_MIN_TAB)
        return;
    const struct box box = box_cut_left(row, view_tab_width(view, label));
    box_cut_left(row, VIEW_TAB_GAP);
    style.colour = view_draw_button(view, (struct view_target){box, action, argument}, chosen);
    view_text_span(&view->canvas, box_inset(box, 3, 0), style, view_span_of(label));
}

void view_draw_pill(struct view *view, struct box *row, const char *label, uint32_t colour)
{
    const struct view_style style = view_centred(VIEW_SANS_BOLD, 13, colour);
    const double width = view_text_width(&view->canvas, style, view_span_of(label)) + 22;
    const struct box room = box_cut_right(row, width);
    const struct box box = box_around(box_centre(room), room.width, 24);
    view_fill_round(&view->canvas, box, 12, view_tint(view, colour));
    view_text_span(&view->canvas, box, style, view_span_of(label));
    box_cut_right(row, 8);
}

void view_draw_scrollbar(struct view *view, struct box box, double first, double shown,
                         double count)
{
    if (shown >= count)
        return;
    const double height = clamp(box.height * shown / count, 18, box.height);
    const double y = box.y + (box.height - height) * clamp(first / (count - shown), 0, 1);
    view_fill_round(&view->canvas, (struct box){box_right(box) + 6.5, y, 4, height}, 2,
                    view->theme->link);
}
