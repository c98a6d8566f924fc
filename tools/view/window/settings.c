#include "view/window/settings.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"

enum { MAX_SIDE = 8192 };
enum {
    DEFAULT_FRAMES = 1000,
    MAX_FRAMES = 100000,
    MAX_ANIMATED_FRAMES = 1000,
    GIF_FRAMES_A_STEP = 10
};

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
    static const char *const options[] = {"theme", "format", "scene",  "speed",
                                          "scale", "zoom",   "palette"};
    for (size_t i = 0; i < I4_COUNT(options); i++)
        if (!pass_on(request, view, options[i]))
            return false;
    view->layout = i4_option_value(request, "bare") ? VIEW_BARE : VIEW_FULL;
    view->dims = !i4_option_value(request, "no-dimming");
    view->panels = !i4_option_value(request, "no-panels");
    return true;
}

/* The core has checked the file itself. */
static bool check_picture(struct i4_request *request, const char *option)
{
    const char *path = i4_option_value(request, option);
    return !path || strcmp(path, "-") != 0 || !i4_option_value(request, "dump") ||
           refuse(request, "--%s: standard output is taken by --dump", option);
}

static bool check_combinations(struct i4_request *request, const struct view_settings *settings)
{
    static const char *const conflicts[][2] = {
        {"every", "animate"},   {"play", "frames"}, {"frames", "screenshot"},
        {"play", "screenshot"}, {"gif", "frames"},  {"gif", "screenshot"},
        {"play", "gif"},
    };
    static const char *const of_films[] = {"count", "every", "animate"};
    if (i4_option_value(request, "phase") && !settings->screenshot)
        return refuse(request, "--phase needs --screenshot");
    for (size_t i = 0; i < I4_COUNT(of_films); i++)
        if (i4_option_value(request, of_films[i]) && !settings->frames && !settings->gif)
            return refuse(request, "--%s needs --frames or --gif", of_films[i]);
    for (size_t i = 0; i < I4_COUNT(conflicts); i++)
        if (i4_option_value(request, conflicts[i][0]) && i4_option_value(request, conflicts[i][1]))
            return refuse(request, "--%s cannot go with --%s", conflicts[i][0], conflicts[i][1]);
    return check_picture(request, "screenshot") && check_picture(request, "gif");
}

static bool loads_picture(const struct i4_setup *setup)
{
    for (size_t i = 0; i < setup->load_files.count; i++)
        if (i4_path_has_suffix(setup->load_files.items[i], ".png") ||
            i4_path_has_suffix(setup->load_files.items[i], ".pgm"))
            return true;
    return false;
}

/* As with --dump, a name in the list need not be defined by the source. */
static bool declare_places(struct i4_setup *setup, const char *list, struct i4_error *error)
{
    for (const char *item = list; *item; item += *item == ',') {
        char place[VIEW_SHOW_SIZE];
        snprintf(place, sizeof place, "%.*s", (int)strcspn(item, ","), item);
        if (!i4_setup_set(setup, "place", place, error))
            return false;
        item += strcspn(item, ",");
    }
    return true;
}

bool view_settings_read(struct view_document *document, struct view_settings *settings)
{
    struct i4_request *request = document->request;
    const char *step = i4_option_value(request, "step");
    const char *place = i4_option_value(request, "show");
    const char *phase = i4_option_value(request, "phase");
    const bool is_bare = i4_option_value(request, "bare");
    const bool to_end = step && strcmp(step, "end") == 0;
    struct i4_error error;
    *settings = (struct view_settings){
        .width = is_bare ? VIEW_BARE_WIDTH : VIEW_WIDTH,
        .height = is_bare ? VIEW_BARE_HEIGHT : VIEW_HEIGHT,
        .step = to_end ? UINT64_MAX : 0,
        .screenshot = i4_option_value(request, "screenshot"),
        .phase = 1,
        .frames = i4_option_value(request, "frames"),
        .gif = i4_option_value(request, "gif"),
        .count = DEFAULT_FRAMES,
        .every = 1,
        .animate = i4_option_value(request, "gif") && !i4_option_value(request, "every")
                       ? GIF_FRAMES_A_STEP
                       : 1,
    };
    if (phase && !view_number_read(phase, 0, 1, &settings->phase, &error))
        return refuse(request, "--phase: %s", error.message);
    document->view->grey = loads_picture(&document->program.setup);
    if (place && !declare_places(&document->program.setup, place, &error))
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
