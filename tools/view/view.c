#include "view/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_SPEED = 1, SOURCE_WIDTH = 372 };

struct view *view_new(struct view_font_source fonts, struct i4_error *error)
{
    struct view *view = calloc(1, sizeof *view);
    if (!view) {
        i4_fail_memory(error);
        return NULL;
    }
    view->theme = &view_dark_theme;
    view->scale = view->density = 1;
    view->follows = view->dims = view->panels = true;
    view->place.kind = I4_PLACE_REGISTER;
    view->player = (struct view_player){.speed = FIRST_SPEED, .phase = 1};
    view->camera = (struct view_camera){.zoom = 1, .max_zoom = 1, .centre = {0.5, 0.5}};
    view->row = I4_NOWHERE;
    view->source_width = SOURCE_WIDTH;
    view->pointer.at = (struct point){-1, -1};
    view->canvas.fonts = view_fonts_new(fonts, error);
    if (view->canvas.fonts)
        return view;
    free(view);
    return NULL;
}

void view_free(struct view *view)
{
    if (!view)
        return;
    view_detach(view);
    view_fonts_free(view->canvas.fonts);
    free(view->breakpoints.lines);
    view_canvas_free(&view->canvas);
    free(view);
}

/* A row without a name is shown as [7], but a place is written 7. */
static void keep_place(struct view *view)
{
    if (*view_place_name(view, &view->place, view->kept_place) == '[')
        snprintf(view->kept_place, sizeof view->kept_place, "%" PRIu32, view->place.address);
}

void view_detach(struct view *view)
{
    view_close_dialog(view);
    if (view->run && !view->has_chosen_matrices)
        keep_place(view);
    i4_routes_free(&view->routes);
    i4_playback_free(view->run);
    view->run = NULL;
    view->source = NULL;
    view->player = (struct view_player){.speed = view->player.speed, .phase = 1};
    view->pointer.held.action = VIEW_NOTHING;
    view->target_count = 0;
    view->reveals_line = true;
}

/* If the place is gone from the program, the view goes back to following. */
static void show_kept_place(struct view *view)
{
    struct i4_error error;
    char text[VIEW_SHOW_SIZE];
    if (view->follows || view_show(view, memcpy(text, view->kept_place, sizeof text), &error))
        return;
    view->follows = true;
    view_forget_matrices(view);
    view->out_of_memory |= error.kind == I4_ERROR_MEMORY;
}

bool view_attach(struct view *view, struct i4_debugger *debugger, const struct i4_setup *setup,
                 struct i4_error *error)
{
    const struct i4_machine *machine = debugger->machine;
    view_detach(view);
    view->run = i4_playback_new(debugger, setup, error);
    if (!view->run)
        return false;
    if (!i4_routes_init(&view->routes, machine)) {
        view_detach(view);
        return i4_fail_memory(error);
    }
    view->source = machine->program->sources;
    view->player.position = i4_playback_position(view->run);
    view->pe = view->pe < machine->config.pes ? view->pe : 0;
    view->place = view_place_of_register(view, I4_RGA);
    view->row = I4_NOWHERE;
    view_forget_matrices(view);
    show_kept_place(view);
    view_follow(view, true);
    view_restore_breakpoints(view);
    return true;
}
