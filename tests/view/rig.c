#include "rig.h"

#include <stdio.h>

static struct rig the_rig;

struct rig *rig_open(const char *source, const char *options)
{
    static const char *arguments[] = {"p.asm"};
    struct rig *rig = &the_rig;
    struct i4_error error;
    char key[32];
    char value[64];
    rig_close(NULL);
    test_write(arguments[0], source);
    rig->request = (struct i4_request){.arguments = arguments, .argument_count = 1};
    rig->document =
        (struct view_document){&rig->request, .program.max_steps = I4_DEFAULT_MAX_STEPS};
    require(view_document_open(&rig->document, &error));
    rig->view = rig->document.view;
    require(view_canvas_resize(&rig->view->canvas, VIEW_WIDTH, VIEW_HEIGHT, &error));
    rig->view->canvas.transcript = &rig->transcript;
    for (int used = 0; sscanf(options, " %31[^=]=%63s%n", key, value, &used) == 2; options += used)
        require(i4_setup_set(&rig->document.program.setup, key, value, &error));
    view_document_read(&rig->document);
    return rig;
}

int rig_close(void **state)
{
    (void)state;
    view_document_close(&the_rig.document);
    i4_diagnostics_free(&the_rig.request.diagnostics);
    i4_text_free(&the_rig.transcript);
    the_rig = (struct rig){0};
    return 0;
}

const char *rig_draw(struct rig *rig)
{
    struct i4_error error;
    i4_text_truncate(&rig->transcript, 0);
    i4_text_add(&rig->transcript, "\n");
    require(view_draw(rig->view, &error));
    return i4_text_string(&rig->transcript);
}

void rig_settle(struct rig *rig)
{
    while (view_is_busy(rig->view))
        view_tick(rig->view, 0.25);
}

void rig_key(struct rig *rig, int32_t code)
{
    view_press_key(rig->view, code, false);
}

struct point rig_aim(const struct rig *rig, enum view_action action, int argument, double across)
{
    const struct view *view = rig->view;
    for (const struct view_target *at = view->targets; at < view->targets + view->target_count;
         at++)
        if (at->action == action && at->argument == argument)
            return (struct point){(at->box.x + across * at->box.width) * view->canvas.scale,
                                  box_centre(at->box).y * view->canvas.scale};
    test_fail_at("there is no such target", __FILE__, __LINE__);
}

struct point rig_cell(const struct rig *rig, uint32_t pe, double across, double down)
{
    const struct view_camera *camera = &rig->view->camera;
    require(camera->columns > 0);
    const uint32_t row = pe / camera->columns;
    const double x = (pe % camera->columns + 0.5 + across) / camera->columns;
    const double y = (row + 0.5 + down) / camera->rows;
    return (struct point){(camera->picture.x + x * camera->picture.width) * rig->view->canvas.scale,
                          (camera->picture.y + y * camera->picture.height) *
                              rig->view->canvas.scale};
}

void rig_click(struct rig *rig, struct point pixel)
{
    view_press(rig->view, pixel);
    view_release(rig->view);
}

uint32_t rig_colour(const struct rig *rig, struct point pixel)
{
    const struct view_canvas *canvas = &rig->view->canvas;
    require(box_holds((struct box){0, 0, canvas->width, canvas->height}, pixel));
    return view_canvas_row(canvas, (int)pixel.y)[(int)pixel.x];
}

size_t rig_count(const struct rig *rig, uint32_t colour)
{
    const struct view_canvas *canvas = &rig->view->canvas;
    const struct view_pixels cover = view_canvas_cover(canvas, rig->view->camera.window);
    size_t count = 0;
    for (int y = cover.top; y < cover.bottom; y++)
        for (int x = cover.left; x < cover.right; x++)
            count += view_canvas_row(canvas, y)[x] == colour;
    return count;
}
