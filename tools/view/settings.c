#include "view/settings.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"

enum { MAX_SIDE = 8192, MAX_ZOOM = 100000000 };
enum { DEFAULT_FRAMES = 1000, MAX_FRAMES = 100000, MAX_ANIMATED_FRAMES = 1000 };

#define refuse(...) (i4_refuse(__VA_ARGS__), false)

/* Like i4_option_count, these leave the result alone if the option was not given. */
static bool read_choice(struct i4_request *request, const char *option, const char *const *names,
                        size_t count, size_t *choice)
{
    const char *text = i4_option_value(request, option);
    if (!text)
        return true;
    for (*choice = 0; *choice < count; ++*choice)
        if (strcmp(text, names[*choice]) == 0)
            return true;
    struct i4_text list = {0};
    for (size_t i = 0; i < count; i++)
        i4_text_printf(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    i4_refuse(request, "--%s: write %s, not '%s'", option, i4_text_string(&list), text);
    request->out.failed |= list.failed;
    i4_text_free(&list);
    return false;
}

static bool read_fraction(struct i4_request *request, const char *option, double least, double most,
                          double *value)
{
    const char *text = i4_option_value(request, option);
    char *end = NULL;
    if (!text)
        return true;
    *value = strtod(text, &end);
    return (end != text && !*end && *value >= least && *value <= most) ||
           refuse(request, "--%s: write a number from %g to %g, not '%s'", option, least, most,
                  text);
}

static bool read_size(struct i4_request *request, struct view_settings *settings)
{
    const char *text = i4_option_value(request, "size");
    char *end = NULL;
    if (!text)
        return true;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < VIEW_MIN_WIDTH || width > MAX_SIDE || height < VIEW_MIN_HEIGHT ||
        height > MAX_SIDE)
        return refuse(request, "--size: write WIDTHxHEIGHT from %dx%d to %dx%d, not '%s'",
                      VIEW_MIN_WIDTH, VIEW_MIN_HEIGHT, MAX_SIDE, MAX_SIDE, text);
    settings->width = (int)width;
    settings->height = (int)height;
    return true;
}

static bool read_look(struct i4_request *request, struct view *view)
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
    if (!read_choice(request, "theme", themes, I4_COUNT(themes), &theme) ||
        !read_choice(request, "format", view_format_names, VIEW_FORMATS, &format) ||
        !read_choice(request, "scene", scenes, I4_COUNT(scenes), &scene) ||
        !read_choice(request, "speed", speeds, VIEW_SPEEDS, &speed) ||
        !read_fraction(request, "scale", VIEW_MIN_SCALE, VIEW_MAX_SCALE, &view->scale) ||
        !i4_option_count(request, "zoom", 100, MAX_ZOOM, &zoom))
        return false;
    view->theme = theme ? &view_light_theme : &view_dark_theme;
    view->format = (enum view_format)format;
    view->scene = (enum view_scene)scene;
    view->player.speed = (int)speed;
    view->camera.zoom = (double)zoom / 100;
    view->dims = !i4_option_value(request, "no-dimming");
    view->panels = !i4_option_value(request, "no-panels");
    return true;
}

static bool check_combinations(struct i4_request *request, const struct view_settings *settings)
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
        if (i4_option_value(request, rules[i].option) &&
            !i4_option_value(request, rules[i].other) == rules[i].is_needed)
            return refuse(request, "--%s %s --%s", rules[i].option,
                          rules[i].is_needed ? "needs" : "cannot go with", rules[i].other);
    if (!settings->screenshot)
        return true;
    if (strcmp(settings->screenshot, "-") == 0)
        return !(request->json || i4_option_value(request, "dump")) ||
               refuse(request, "--screenshot: standard output is taken by --%s",
                      request->json ? "json" : "dump");
    return !i4_path_is_same(settings->screenshot, request->arguments[0]) ||
           refuse(request, "--screenshot: %s is the program itself", settings->screenshot);
}

bool view_settings_read(struct view_document *document, struct view_settings *settings)
{
    struct i4_request *request = document->request;
    const char *step = i4_option_value(request, "step");
    const char *place = i4_option_value(request, "show");
    const bool to_end = step && strcmp(step, "end") == 0;
    struct i4_error error;
    *settings = (struct view_settings){
        .width = VIEW_WIDTH,
        .height = VIEW_HEIGHT,
        .step = to_end ? UINT64_MAX : 0,
        .screenshot = i4_option_value(request, "screenshot"),
        .phase = 1,
        .frames = i4_option_value(request, "frames"),
        .count = DEFAULT_FRAMES,
        .every = 1,
        .animate = 1,
    };
    document->history_bytes = I4_DEFAULT_HISTORY;
    if (place && !i4_setup_set(&document->program.setup, "place", place, &error))
        return refuse(request, "--show: %s", error.message);
    return check_combinations(request, settings) && read_look(request, document->view) &&
           read_size(request, settings) &&
           read_fraction(request, "phase", 0, 1, &settings->phase) &&
           (to_end || i4_option_count(request, "step", 0, UINT64_MAX, &settings->step)) &&
           i4_option_count(request, "count", 1, MAX_FRAMES, &settings->count) &&
           i4_option_count(request, "every", 1, UINT64_MAX, &settings->every) &&
           i4_option_count(request, "animate", 1, MAX_ANIMATED_FRAMES, &settings->animate) &&
           i4_option_size(request, "history", &document->history_bytes);
}

static bool set_breakpoint(struct i4_request *request, struct view *view, const char *text)
{
    uint64_t line = 0;
    struct i4_error error;
    if (!i4_count_parse(text, 1, UINT32_MAX, &line, &error))
        return refuse(request, "--break: %s", error.message);
    return view_set_breakpoint(view, (uint32_t)line, VIEW_SET) ||
           refuse(request, "--break: there is no instruction on line %s or after it", text);
}

bool view_settings_apply(struct view_document *document)
{
    struct i4_request *request = document->request;
    struct view *view = document->view;
    const struct i4_config *config = &view->run->machine->config;
    const char *place = i4_option_value(request, "show");
    uint64_t pe = 0;
    struct i4_error error;
    if (!i4_option_count(request, "pe", 0, config->pes - 1, &pe))
        return false;
    const uint32_t columns = view_array_columns(config);
    const uint32_t rows = (config->pes + columns - 1) / columns;
    const uint64_t row = pe / columns;
    view->pe = (uint32_t)pe;
    if (i4_option_value(request, "pe"))
        view->camera.centre =
            (struct point){((double)(pe % columns) + 0.5) / columns, ((double)row + 0.5) / rows};
    if (place && !view_show(view, place, &error))
        return refuse(request, "--show: %s", error.message);
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(request->given[i].option->name, "break") == 0 &&
            !set_breakpoint(request, view, request->given[i].value))
            return false;
    return true;
}
