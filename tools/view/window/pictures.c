/* --screenshot, --frames and --gif. */
#include <inttypes.h>

#include "base/file.h"
#include "view/window/encode.h"
#include "view/window/settings.h"

/* The frames of a run, and what is done with each. */
struct film {
    struct view *view;
    const struct view_settings *settings;
    bool (*take)(struct film *film, struct i4_error *error);
    struct view_gif *gif;
    uint64_t count;
    bool is_whole; /* this frame ends its step */
    bool is_last;
};

static bool draw(struct view *view, double phase, struct i4_error *error)
{
    view->player.phase = view->run->effect->instruction ? phase : 1;
    return view_draw(view, error);
}

/* The first frame is the state at --step, and the last is the end of the run. */
static bool run_film(struct film *film, const char *label, struct i4_error *error)
{
    struct view *view = film->view;
    const struct view_settings *settings = film->settings;
    uint64_t part = settings->animate;
    film->is_last = false;
    view_seek_now(view, settings->step);
    for (film->count = 0; !film->is_last && !i4_cancelled();) {
        const uint64_t step = i4_playback_step(view->run);
        film->is_whole = part == settings->animate || !view->run->effect->instruction;
        film->is_last = film->count + 1 == settings->count ||
                        (film->is_whole && i4_playback_is_over(view->run));
        if (!draw(view, (double)part++ / (double)settings->animate, error) ||
            !film->take(film, error))
            return false;
        i4_progress(label, ++film->count, settings->count);
        if (film->is_whole && !film->is_last) {
            view_seek_now(view, step + I4_MIN(settings->every, UINT64_MAX - step));
            part = 1;
        }
    }
    i4_progress(label, film->count, film->count);
    return true;
}

static void add_frame_path(struct i4_text *path, const struct film *film)
{
    i4_text_printf(path, "%s/%05" PRIu64 ".png", film->settings->frames, film->count);
}

static bool save_frame(struct film *film, struct i4_error *error)
{
    struct i4_text path = {0};
    add_frame_path(&path, film);
    const bool saved = path.failed ? i4_fail_memory(error)
                                   : view_canvas_save(&film->view->canvas, path.bytes, error);
    i4_text_free(&path);
    return saved;
}

static bool save_frames(struct film *film, struct i4_error *error)
{
    struct i4_text path = {0};
    add_frame_path(&path, film);
    film->take = save_frame;
    const bool saved = (!path.failed || i4_fail_memory(error)) &&
                       i4_folder_make(film->settings->frames, error) &&
                       i4_file_check_writable(path.bytes, error) && run_film(film, "frames", error);
    i4_text_free(&path);
    return saved;
}

#if VIEW_HAS_CGIF
static bool count_colours(struct film *film, struct i4_error *error)
{
    (void)error;
    view_gif_count(film->gif, &film->view->canvas);
    return true;
}

/* A step takes as long as in the window, and then rests for a third of that. With --every, a frame
 * counts as a step, and they come ten times as fast. The last frame rests longest. */
static bool add_frame(struct film *film, struct i4_error *error)
{
    static const double FINAL_REST = 3;
    const struct view_settings *settings = film->settings;
    const double speed = view_speeds[film->view->player.speed];
    const double step = settings->animate > 1 ? view_step_seconds(film->view)
                                              : (settings->every > 1 ? 0.1 : 1) / speed;
    const double rest = film->is_last                             ? FINAL_REST
                        : film->is_whole && settings->animate > 1 ? step / 3
                                                                  : 0;
    return view_gif_add(film->gif, &film->view->canvas, step / (double)settings->animate + rest,
                        error);
}

/* An interrupt leaves an old file as it was. */
static bool save_gif(struct film *film, struct i4_error *error)
{
    film->gif = view_gif_new(error);
    film->take = count_colours;
    bool good = film->gif && run_film(film, "colours", error);
    film->take = add_frame;
    good = good && run_film(film, "frames", error) &&
           (i4_cancelled() || view_gif_save(film->gif, film->settings->gif, error));
    view_gif_free(film->gif);
    return good;
}
#else
static bool save_gif(struct film *film, struct i4_error *error)
{
    (void)film;
    return i4_fail(error, "--gif: this build lacks cgif (the package libcgif-dev on Debian); "
                          "--frames works without it");
}
#endif

static bool save_screenshot(struct view *view, const struct view_settings *settings,
                            struct i4_error *error)
{
    view_seek_now(view, settings->step);
    return i4_cancelled() || (draw(view, settings->phase, error) &&
                              view_canvas_save(&view->canvas, settings->screenshot, error));
}

/* `goal` is the step that was asked for. */
static enum i4_exit report(struct i4_request *request, const struct view *view, uint64_t goal)
{
    const struct i4_playback *run = view->run;
    const struct i4_machine *machine = run->machine;
    const uint64_t step = i4_playback_step(run);
    struct i4_error error;
    if (i4_cancelled())
        return I4_EXIT_INTERRUPTED;
    if (run->debugger->event == I4_EVENT_MEMORY) {
        i4_setup_explain_memory(machine, &error);
        return i4_request_fail(request, &error);
    }
    if (machine->control.status == I4_FAULTED) {
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_ERROR,
                           i4_program_locate(machine->program, machine->control.pc), "%s fault: %s",
                           i4_fault_name(machine->fault.kind), machine->fault.message);
        return I4_EXIT_FAULT;
    }
    if (step < goal && machine->control.status == I4_RUNNING) {
        i4_refuse(request, "the picture is of step %" PRIu64 ", the limit that --max-steps sets",
                  step);
        return I4_EXIT_LIMIT;
    }
    if (step < goal && goal != UINT64_MAX)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "the program halts at step %" PRIu64 ", so the picture is of that",
                           step);
    return I4_EXIT_OK;
}

enum i4_exit view_save_pictures(struct view_document *document,
                                const struct view_settings *settings)
{
    struct i4_request *request = document->request;
    struct view *view = document->view;
    struct i4_error error;
    struct film film = {.view = view, .settings = settings};
    const char *file = settings->gif ? settings->gif : settings->screenshot;
    if (file && view_document_depends_on(document, file))
        return i4_refuse(request, "--%s: the program reads %s",
                         settings->gif ? "gif" : "screenshot", file);
    if (!view_canvas_resize(&view->canvas, settings->width, settings->height, &error))
        return i4_request_fail(request, &error);
    view->run->machine->interrupt = i4_catch_interrupt();
    const bool saved = settings->gif      ? save_gif(&film, &error)
                       : settings->frames ? save_frames(&film, &error)
                                          : save_screenshot(view, settings, &error);
    const uint64_t count = film.count;
    if (!settings->screenshot)
        i4_answer_set(request, "frames", i4_json_count(count));
    view_document_note_fonts(document);
    if (!saved)
        return i4_request_fail(request, &error);
    if (count == settings->count && !i4_playback_is_over(view->run) &&
        !i4_option_value(request, "count"))
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "stopped after %" PRIu64 " frames; --count and --every give more",
                           count);
    return report(request, view, settings->step);
}
