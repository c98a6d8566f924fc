/* The list of keys, over everything else. */
#include "view/keys.h"
#include "view/panels.h"

enum { HELP_WIDTH = 940, HELP_ROW = 32, CAPS_WIDTH = 124, MARGIN = 28 };

/* `unit` is 1 unless the window is too small. */
static void draw_binding(struct view *view, struct box row, const struct view_binding *binding,
                         double unit)
{
    const struct view_theme *theme = view->theme;
    struct view_canvas *canvas = &view->canvas;
    if (!binding->meaning) {
        view_text_span(canvas, row, view_style(VIEW_SANS_BOLD, 16 * unit, theme->accent),
                       view_span_of(binding->caps));
        return;
    }
    struct box caps = box_inset(box_cut_left(&row, CAPS_WIDTH * unit), 0, 3 * unit);
    const struct view_style style = view_centred(VIEW_SANS_BOLD, 14 * unit, theme->text);
    for (const char *cap = binding->caps; *cap; cap += strspn(cap, " ")) {
        const struct view_span text = {cap, strcspn(cap, " ")};
        const double width = fmax(view_text_width(canvas, style, text) + 14 * unit, caps.height);
        const struct box key = box_cut_left(&caps, width);
        view_fill_round(canvas, key, 5, theme->rule);
        view_text_span(canvas, key, style, text);
        box_cut_left(&caps, 4 * unit);
        cap += text.length;
    }
    view_text_span(canvas, row, view_style(VIEW_SANS, 16 * unit, theme->text),
                   view_span_of(binding->meaning));
}

void view_draw_help(struct view *view, struct box box)
{
    size_t rows = view_binding_count / 2;
    while (view_bindings[rows].meaning)
        rows--;
    const double height = (double)(view_binding_count - rows) * HELP_ROW + 2 * MARGIN;
    const double unit = fmin(1, fmin(box.width / HELP_WIDTH, box.height / height));
    const struct box card = box_around(box_centre(box), HELP_WIDTH * unit, height * unit);
    view_add_target(view, box, VIEW_TOGGLE_HELP, 0);
    view_fill_veil(&view->canvas, box, view->theme->ground, 0.8);
    view_fill_round(&view->canvas, card, 16, view->theme->panel);
    view_stroke_round(&view->canvas, card, 16, 2, view->theme->link);
    struct box room = box_inset(card, MARGIN * unit, MARGIN * unit);
    struct box column = box_cut_left(&room, room.width / 2 + 10 * unit);
    for (size_t i = 0; i < view_binding_count; i++)
        draw_binding(view, box_cut_top(i < rows ? &column : &room, HELP_ROW * unit),
                     &view_bindings[i], unit);
}
