#include "view/settings.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"

enum { MOST_SIDE = 8192, MOST_ZOOM = 100000000 };
enum { DEFAULT_FRAMES = 1000, MOST_FRAMES = 100000, MOST_ANIMATED_FRAMES = 1000 };

#define refuse(...) (cli_refuse(__VA_ARGS__), false)

/* Like cli_count, these leave the result alone if the option was not given. */
static bool read_choice(struct cli *cli, const char *option, const char *const *names, size_t count,
                        size_t *choice)
{
    const char *text = cli_value(cli, option);
    if (!text)
        return true;
    for (*choice = 0; *choice < count; ++*choice)
        if (strcmp(text, names[*choice]) == 0)
            return true;
    struct i4_text list = {0};
    for (size_t i = 0; i < count; i++)
        i4_text_printf(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    cli_refuse(cli, "--%s: write %s, not '%s'", option, i4_text_string(&list), text);
    cli->out.failed |= list.failed;
    i4_text_free(&list);
    return false;
}

static bool read_fraction(struct cli *cli, const char *option, double least, double most,
                          double *value)
{
    const char *text = cli_value(cli, option);
    char *end = NULL;
    if (!text)
        return true;
    *value = strtod(text, &end);
    return (end != text && !*end && *value >= least && *value <= most) ||
           refuse(cli, "--%s: write a number from %g to %g, not '%s'", option, least, most, text);
}

static bool read_size(struct cli *cli, struct view_settings *settings)
{
    const char *text = cli_value(cli, "size");
    char *end = NULL;
    if (!text)
        return true;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < VIEW_LEAST_WIDTH || width > MOST_SIDE || height < VIEW_LEAST_HEIGHT ||
        height > MOST_SIDE)
        return refuse(cli, "--size: write WIDTHxHEIGHT from %dx%d to %dx%d, not '%s'",
                      VIEW_LEAST_WIDTH, VIEW_LEAST_HEIGHT, MOST_SIDE, MOST_SIDE, text);
    settings->width = (int)width;
    settings->height = (int)height;
    return true;
}

static bool read_look(struct cli *cli, struct view *view)
{
    static const char *const scenes[] = {"auto", "array", "network"};
    static const char *const speeds[VIEW_SPEEDS] = {"0.5", "1",   "2",    "4",     "8",      "30",
                                                    "100", "300", "1000", "10000", "100000", "max"};
    const char *const themes[] = {view_dark_theme.name, view_light_theme.name};
    size_t theme = 0;
    size_t format = VIEW_AUTO;
    size_t scene = VIEW_EITHER;
    size_t speed = (size_t)view->player.speed;
    uint64_t zoom = 100;
    if (!read_choice(cli, "theme", themes, I4_COUNT(themes), &theme) ||
        !read_choice(cli, "format", view_format_names, VIEW_FORMATS, &format) ||
        !read_choice(cli, "scene", scenes, I4_COUNT(scenes), &scene) ||
        !read_choice(cli, "speed", speeds, VIEW_SPEEDS, &speed) ||
        !read_fraction(cli, "scale", VIEW_LEAST_SCALE, VIEW_MOST_SCALE, &view->scale) ||
        !cli_count(cli, "zoom", 100, MOST_ZOOM, &zoom))
        return false;
    view->theme = theme ? &view_light_theme : &view_dark_theme;
    view->format = (enum view_format)format;
    view->scene = (enum view_scene)scene;
    view->player.speed = (int)speed;
    view->camera.zoom = (double)zoom / 100;
    view->dims = !cli_value(cli, "no-dimming");
    view->panels = !cli_value(cli, "no-panels");
    return true;
}

static bool check_combinations(struct cli *cli, const struct view_settings *settings)
{
    static const struct {
        const char *option;
        const char *other;
        bool is_needed;
    } rules[] = {
        {"phase", "screenshot", true},   {"count", "frames", true},     {"every", "frames", true},
        {"animate", "frames", true},     {"every", "animate", false},   {"play", "frames", false},
        {"frames", "screenshot", false}, {"play", "screenshot", false},
    };
    for (size_t i = 0; i < I4_COUNT(rules); i++)
        if (cli_value(cli, rules[i].option) &&
            !cli_value(cli, rules[i].other) == rules[i].is_needed)
            return refuse(cli, "--%s %s --%s", rules[i].option,
                          rules[i].is_needed ? "needs" : "cannot go with", rules[i].other);
    if (!settings->screenshot)
        return true;
    if (strcmp(settings->screenshot, "-") == 0)
        return !(cli->json || cli_value(cli, "dump")) ||
               refuse(cli, "--screenshot: standard output is taken by --%s",
                      cli->json ? "json" : "dump");
    return !i4_path_is_same(settings->screenshot, cli->arguments[0]) ||
           refuse(cli, "--screenshot: %s is the program itself", settings->screenshot);
}

bool view_settings_read(struct view_document *document, struct view_settings *settings)
{
    struct cli *cli = document->cli;
    const char *step = cli_value(cli, "step");
    const char *place = cli_value(cli, "show");
    const bool to_end = step && strcmp(step, "end") == 0;
    struct i4_error error;
    *settings = (struct view_settings){
        .width = VIEW_WIDTH,
        .height = VIEW_HEIGHT,
        .step = to_end ? UINT64_MAX : 0,
        .screenshot = cli_value(cli, "screenshot"),
        .phase = 1,
        .frames = cli_value(cli, "frames"),
        .count = DEFAULT_FRAMES,
        .every = 1,
        .animate = 1,
    };
    document->history_bytes = I4_DEFAULT_HISTORY;
    if (place && !i4_setup_set(&document->program.setup, "place", place, &error))
        return refuse(cli, "--show: %s", error.message);
    return check_combinations(cli, settings) && read_look(cli, document->view) &&
           read_size(cli, settings) && read_fraction(cli, "phase", 0, 1, &settings->phase) &&
           (to_end || cli_count(cli, "step", 0, UINT64_MAX, &settings->step)) &&
           cli_count(cli, "count", 1, MOST_FRAMES, &settings->count) &&
           cli_count(cli, "every", 1, UINT64_MAX, &settings->every) &&
           cli_count(cli, "animate", 1, MOST_ANIMATED_FRAMES, &settings->animate) &&
           cli_size(cli, "history", &document->history_bytes);
}

static bool set_breakpoint(struct cli *cli, struct view *view, const char *text)
{
    uint64_t line = 0;
    struct i4_error error;
    if (!i4_count_parse(text, 1, UINT32_MAX, &line, &error))
        return refuse(cli, "--break: %s", error.message);
    return view_set_breakpoint(view, (uint32_t)line, VIEW_SET) ||
           refuse(cli, "--break: there is no instruction on line %s or after it", text);
}

bool view_settings_apply(struct view_document *document)
{
    struct cli *cli = document->cli;
    struct view *view = document->view;
    const struct i4_config *config = &view->run->machine->config;
    const char *place = cli_value(cli, "show");
    uint64_t pe = 0;
    struct i4_error error;
    if (!cli_count(cli, "pe", 0, config->pes - 1, &pe))
        return false;
    const uint32_t columns = view_array_columns(config);
    const uint32_t rows = (config->pes + columns - 1) / columns;
    const uint64_t row = pe / columns;
    view->pe = (uint32_t)pe;
    if (cli_value(cli, "pe"))
        view->camera.centre =
            (struct point){((double)(pe % columns) + 0.5) / columns, ((double)row + 0.5) / rows};
    if (place && !view_show(view, place, &error))
        return refuse(cli, "--show: %s", error.message);
    for (size_t i = 0; i < cli->given_count; i++)
        if (strcmp(cli->given[i].option->name, "break") == 0 &&
            !set_breakpoint(cli, view, cli->given[i].value))
            return false;
    return true;
}
