/* The view's state as JSON. */
#include "base/json.h"
#include "view/panels.h"

enum { MAX_BARS = 256 };

static json_t *describe_timeline(const struct i4_playback *run)
{
    const uint64_t bars = I4_MIN(run->length, MAX_BARS);
    json_t *shares = json_array();
    for (uint64_t i = 0; i < bars; i++)
        json_array_append_new(shares, json_real(i4_playback_activity(run, i, bars)));
    return shares;
}

static json_t *describe_instruction(struct view *view)
{
    struct view_banner banner = {0};
    view->out_of_memory |= !i4_routes_update(&view->routes, view->run->effect);
    view_banner_fill(view, &banner);
    json_t *object =
        json_pack("{so so so sI sI}", "text", i4_json_text(i4_text_string(&banner.statement)),
                  "caption", i4_json_text(i4_text_string(&banner.caption)), "tag",
                  i4_json_text(i4_text_string(&banner.tag)), "colour", (json_int_t)banner.colour,
                  "line", (json_int_t)view_last_line(view));
    view_banner_free(view, &banner);
    return object;
}

json_t *view_describe(struct view *view)
{
    const struct i4_playback *run = view->run;
    char name[VIEW_NAME_SIZE];
    return json_pack("{so so sb sb sb sb ss sI so so sb ss ss ss sb sb sI so so}", "step",
                     i4_json_count(i4_playback_step(run)), "length", i4_json_count(run->length),
                     "measured", run->measured, "faults", run->faults, "busy", view_is_busy(view),
                     "playing", view->player.playing || view->player.seeking, "state",
                     view_state_name(view), "pe", (json_int_t)view->pe, "row",
                     view->row == I4_NOWHERE ? json_null() : json_integer(view->row), "show",
                     i4_json_text(view_shown_name(view, name)), "follows", view->follows, "format",
                     view_format_names[view->format], "scene", view_scene_names[view->scene],
                     "scene_shown", view_scene_names[view_scene_shown(view)], "has_network",
                     i4_routes_has_diagram(&view->routes), "shows_network",
                     view_shows_network(view), "next_line", (json_int_t)view_next_line(view),
                     "instruction", describe_instruction(view), "timeline", describe_timeline(run));
}
