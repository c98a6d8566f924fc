/* illiac-view, which `illiac view` starts with the rest of its command line. */
#include <stdlib.h>

#include "api/session.h"
#include "cli/terminal.h"
#include "commands/view/command.h"
#include "view/window/settings.h"

static void answer(struct i4_request *request, const struct view *view, enum i4_exit status)
{
    const struct i4_machine *machine = view->run->machine;
    char name[VIEW_NAME_SIZE];
    json_t *breakpoints = json_array();
    for (size_t i = 0; i < view->breakpoints.count; i++)
        json_array_append_new(breakpoints, json_integer(view->breakpoints.lines[i]));
    if (status != I4_EXIT_INTERRUPTED)
        i4_answer_set(
            request, "status",
            json_string(i4_playback_is_over(view->run) ? view_state_name(view) : "paused"));
    i4_answer_set(request, "step", i4_json_count(i4_playback_step(view->run)));
    i4_answer_set(request, "machine", i4_json_config(&machine->config));
    i4_answer_set(request, "stats", i4_json_stats(machine));
    if (machine->control.status == I4_FAULTED)
        i4_answer_set(request, "fault", i4_json_fault(machine));
    i4_answer_set(request, "view",
                  json_pack("{so sI ss ss so}", "show", i4_json_text(view_shown_name(view, name)),
                            "pe", (json_int_t)view->pe, "format", view_format_names[view->format],
                            "theme", view->theme->name, "breakpoints", breakpoints));
}

static enum i4_exit show_document(struct view_document *document)
{
    struct i4_request *request = document->request;
    struct view *view = document->view;
    struct view_settings settings;
    if (i4_request_configure(request, &document->program) != I4_EXIT_OK ||
        !view_settings_read(document, &settings))
        return I4_EXIT_REFUSED;
    const bool has_window = !settings.screenshot && !settings.frames && !settings.gif;
    enum i4_exit status = view_document_read(document);
    /* A window stays open on a source with errors, for the user to fix it. */
    if (status != I4_EXIT_OK && !(status == I4_EXIT_NOT_ASSEMBLED && has_window && view->source))
        return status;
    if (view->run && !view_settings_apply(document))
        return I4_EXIT_REFUSED;
    i4_request_flush(request);
    status = has_window ? view_open_window(document, &settings)
                        : view_save_pictures(document, &settings);
    if (!view->run || status == I4_EXIT_REFUSED)
        return status;
    view_play(view, false);
    answer(request, view, status);
    return i4_request_deliver(request, view->run->machine) == I4_EXIT_OK ? status : I4_EXIT_REFUSED;
}

static void free_document(void *document)
{
    view_document_close(document);
    free(document);
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_error error;
    struct view_document *document = calloc(1, sizeof *document);
    if (!document)
        return i4_refuse(request, "out of memory");
    document->request = request;
    request->state = document;
    request->free_state = free_document;
    return view_document_open(document, &error) ? show_document(document)
                                                : i4_request_fail(request, &error);
}

static void render(struct i4_request *request, const json_t *answer)
{
    const struct view_document *document = request->state;
    if (json_object_get(answer, "view"))
        i4_show_dumps(request, document->view->run->machine);
}

int main(int argc, char **argv)
{
    struct i4_command command = i4_view_command;
    command.run = run;
    command.render = render;
    struct i4_session *session = terminal_open();
    const char *const *words = (const char *const *)argv + 1;
    return terminal_close(
        i4_session_dispatch(session, &command, "illiac view", words, (size_t)argc - 1)->status);
}
