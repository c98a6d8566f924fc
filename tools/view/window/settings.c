#include "view/window/settings.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"

enum { MAX_SIDE = 8192 };
enum { DEFAULT_FRAMES = 1000, MAX_FRAMES = 100000, MAX_ANIMATED_FRAMES = 1000 };

#define refuse(...) (i4_refuse(__VA_ARGS__), false)

/* Passes an option to the view, if it was given. */
static bool pass_on(struct i4_request *request, struct view *view, const char *option)
{
    const char *text = i4_option_value(request, option);
    struct i4_error error;
    return !text || view_set(view, option, text, &error) ||
           refuse(request, "--%s: %s", option, error.message);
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
    static const char *const options[] = {"theme", "format", "scene", "speed", "scale", "zoom"};
    for (size_t i = 0; i < I4_COUNT(options); i++)
        if (!pass_on(request, view, options[i]))
            return false;
    view->layout = i4_option_value(request, "bare") ? VIEW_BARE : VIEW_FULL;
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
    const char *phase = i4_option_value(request, "phase");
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
    if (phase && !view_number_read(phase, 0, 1, &settings->phase, &error))
        return refuse(request, "--phase: %s", error.message);
    if (place && !i4_setup_set(&document->program.setup, "place", place, &error))
        return refuse(request, "--show: %s", error.message);
    return check_combinations(request, settings) && read_look(request, document->view) &&
           read_size(request, settings) &&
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
    if (!pass_on(request, view, "pe") || !pass_on(request, view, "show"))
        return false;
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(request->given[i].option->name, "break") == 0 &&
            !set_breakpoint(request, view, request->given[i].value))
            return false;
    return true;
}
