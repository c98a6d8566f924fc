/* illiac-view, which `illiac view` starts with the rest of its command line. */
#include "cli/view/command.h"
#include "view/settings.h"

static void answer(struct cli *cli, const struct view *view, enum cli_exit status)
{
    const struct i4_machine *machine = view->run->machine;
    char name[VIEW_NAME_SIZE];
    json_t *breakpoints = json_array();
    for (size_t i = 0; i < view->breakpoints.count; i++)
        json_array_append_new(breakpoints, json_integer(view->breakpoints.lines[i]));
    if (status != CLI_INTERRUPTED)
        cli_answer(cli, "status",
                   json_string(view_run_is_over(view->run) ? view_state_name(view) : "paused"));
    cli_answer(cli, "step", cli_json_count(view_run_step(view->run)));
    cli_answer(cli, "machine", cli_json_config(&machine->config));
    cli_answer(cli, "stats", cli_json_stats(machine));
    if (machine->control.status == I4_FAULTED)
        cli_answer(cli, "fault", cli_json_fault(machine));
    cli_answer(cli, "view",
               json_pack("{so sI ss ss so}", "show",
                         cli_json_text(view_place_name(view, &view->place, name)), "pe",
                         (json_int_t)view->pe, "format", view_format_names[view->format], "theme",
                         view->theme->name, "breakpoints", breakpoints));
}

static enum cli_exit show_document(struct view_document *document)
{
    struct cli *cli = document->cli;
    struct view *view = document->view;
    struct view_settings settings;
    if (cli_program_configure(cli, &document->program) != CLI_OK ||
        !view_settings_read(document, &settings))
        return CLI_REFUSED;
    const bool has_window = !settings.screenshot && !settings.frames;
    enum cli_exit status = view_document_read(document);
    /* A window stays open on a source with errors, for the user to mend it. */
    if (status != CLI_OK && !(status == CLI_NOT_ASSEMBLED && has_window && view->source))
        return status;
    if (view->run && !view_settings_apply(document))
        return CLI_REFUSED;
    cli_flush(cli);
    status = has_window ? view_open_window(document, &settings)
                        : view_save_pictures(document, &settings);
    if (!view->run || status == CLI_REFUSED)
        return status;
    view_play(view, false);
    answer(cli, view, status);
    return cli_program_deliver(cli, view->run->machine) == CLI_OK ? status : CLI_REFUSED;
}

enum cli_exit cli_view_run(struct cli *cli)
{
    struct i4_error error;
    struct view_document document = {.cli = cli, .view = view_new(&error)};
    if (!document.view)
        return cli_fail(cli, &error);
    const enum cli_exit status = show_document(&document);
    view_document_close(&document);
    view_free(document.view);
    return status;
}

int main(int argc, char **argv)
{
    return cli_main(&cli_view_command, "illiac view", argc, argv);
}
