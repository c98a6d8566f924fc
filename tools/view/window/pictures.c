/* --screenshot and --frames. */
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "view/window/encode.h"
#include "view/window/settings.h"

static bool save(struct view *view, double phase, const char *path, struct i4_error *error)
{
    view->player.phase = view->run->effect->instruction ? phase : 1;
    return view_draw(view, error) && view_canvas_save(&view->canvas, path, error);
}

static bool save_frame(struct view *view, double phase, const char *folder, uint64_t number,
                       struct i4_error *error)
{
    struct i4_text path = {0};
    i4_text_printf(&path, "%s/%05" PRIu64 ".png", folder, number);
    const bool saved = path.failed ? i4_fail_memory(error) : save(view, phase, path.bytes, error);
    i4_text_free(&path);
    return saved;
}

static bool is_interrupted(const struct view *view)
{
    return atomic_load(view->run->machine->interrupt);
}

/* The first frame is the state at --step, and the last is the end of the run. */
static bool save_frames(struct view *view, const struct view_settings *settings, uint64_t *count,
                        struct i4_error *error)
{
    if (mkdir(settings->frames, 0777) != 0 && errno != EEXIST)
        return i4_fail(error, "cannot make the folder %s: %s", settings->frames, strerror(errno));
    uint64_t part = settings->animate;
    while (!is_interrupted(view)) {
        if (!save_frame(view, (double)part / (double)settings->animate, settings->frames, *count,
                        error))
            return false;
        i4_progress("frames", ++*count, settings->count);
        const uint64_t step = i4_playback_step(view->run);
        const bool is_whole = part++ == settings->animate || !view->run->effect->instruction;
        if (*count == settings->count || (is_whole && i4_playback_is_over(view->run)))
            break;
        if (is_whole) {
            view_seek_now(view, settings->every < UINT64_MAX - step ? step + settings->every
                                                                    : UINT64_MAX);
            part = 1;
        }
    }
    return true;
}

/* `goal` is the step that was asked for. */
static enum i4_exit report(struct i4_request *request, const struct view *view, uint64_t goal)
{
    const struct i4_playback *run = view->run;
    const struct i4_machine *machine = run->machine;
    const uint64_t step = i4_playback_step(run);
    struct i4_error error;
    if (is_interrupted(view))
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
    uint64_t count = 0;
    if (settings->screenshot && view_document_depends_on(document, settings->screenshot))
        return i4_refuse(request, "--screenshot: the program reads %s", settings->screenshot);
    if (!view_canvas_resize(&view->canvas, settings->width, settings->height, &error))
        return i4_request_fail(request, &error);
    view->run->machine->interrupt = i4_catch_interrupt();
    view_seek_now(view, settings->step);
    const bool saved =
        settings->frames
            ? save_frames(view, settings, &count, &error)
            : is_interrupted(view) || save(view, settings->phase, settings->screenshot, &error);
    if (settings->frames) {
        i4_progress("frames", count, count);
        i4_answer_set(request, "frames", i4_json_count(count));
    }
    if (!saved)
        return i4_request_fail(request, &error);
    if (count == settings->count && !i4_playback_is_over(view->run) &&
        !i4_option_value(request, "count"))
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "stopped after %" PRIu64 " frames; --count and --every give more",
                           count);
    return report(request, view, settings->step);
}
