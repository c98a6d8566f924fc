/* The user's choices, set by name. */
#include <stdlib.h>

#include "base/array.h"
#include "view/view.h"

enum { MAX_ZOOM = 100000000 };

const char *const view_scene_names[VIEW_SCENES] = {"auto", "array", "network", "memory",
                                                   "matrices"};

/* Leaves *choice alone on failure. */
static bool read_choice(const char *text, const char *const *names, size_t count, size_t *choice,
                        struct i4_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(text, names[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    struct i4_text list = {0};
    for (size_t i = 0; i < count; i++)
        i4_text_printf(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    if (list.failed)
        i4_fail_memory(error);
    else
        i4_fail(error, "write %s, not '%s'", list.bytes, text);
    i4_text_free(&list);
    return false;
}

static bool set_by_name(struct view *view, const char *key, const char *value,
                        struct i4_error *error)
{
    static const char *const layouts[VIEW_LAYOUTS] = {"full", "bare", "stage"};
    static const char *const palettes[] = {"heat", "grey"};
    static const char *const switches[] = {"off", "on"};
    static const char *const speeds[VIEW_SPEEDS] = {"0.5", "1",   "2",    "4",     "8",      "30",
                                                    "100", "300", "1000", "10000", "100000", "max"};
    const char *const themes[] = {view_dark_theme.name, view_light_theme.name};
    enum { LAYOUT, THEME, FORMAT, SCENE, SPEED, DIMMING, PALETTE };
    struct {
        const char *key;
        const char *const *names;
        size_t count;
        size_t choice;
    } rows[] = {
        [LAYOUT] = {"layout", layouts, VIEW_LAYOUTS, view->layout},
        [THEME] = {"theme", themes, I4_COUNT(themes), view->theme == &view_light_theme},
        [FORMAT] = {"format", view_format_names, VIEW_FORMATS, view->format},
        [SCENE] = {"scene", view_scene_names, VIEW_SCENES, view->scene},
        [SPEED] = {"speed", speeds, VIEW_SPEEDS, (size_t)view->player.speed},
        [DIMMING] = {"dimming", switches, I4_COUNT(switches), view->dims},
        [PALETTE] = {"palette", palettes, I4_COUNT(palettes), view->grey},
    };
    size_t i = 0;
    while (i < I4_COUNT(rows) && strcmp(key, rows[i].key) != 0)
        i++;
    if (i == I4_COUNT(rows))
        return i4_fail(error, "the view has no choice '%s' to make now", key);
    if (!read_choice(value, rows[i].names, rows[i].count, &rows[i].choice, error))
        return false;
    view->layout = (enum view_layout)rows[LAYOUT].choice;
    view->theme = rows[THEME].choice ? &view_light_theme : &view_dark_theme;
    view->format = (enum view_format)rows[FORMAT].choice;
    view->scene = (enum view_scene)rows[SCENE].choice;
    view->player.speed = (int)rows[SPEED].choice;
    view->grey = rows[PALETTE].choice;
    view->dims = rows[DIMMING].choice;
    return true;
}

/* The camera turns to the PE, which matters once it has zoomed in. */
static bool set_pe(struct view *view, const char *value, struct i4_error *error)
{
    const struct i4_config *config = &view->run->machine->config;
    const uint32_t columns = view_array_columns(config);
    const uint32_t rows = (config->pes + columns - 1) / columns;
    uint64_t pe = 0;
    if (!i4_count_parse(value, 0, config->pes - 1, &pe, error))
        return false;
    const uint64_t row = pe / columns;
    view->pe = (uint32_t)pe;
    view->row = I4_NOWHERE;
    view->table.first_pe = (double)pe - 2;
    view->camera.centre =
        (struct point){((double)(pe % columns) + 0.5) / columns, ((double)row + 0.5) / rows};
    return true;
}

bool view_set(struct view *view, const char *key, const char *value, struct i4_error *error)
{
    uint64_t zoom = 0;
    if (strcmp(key, "scale") == 0)
        return view_number_read(value, VIEW_MIN_SCALE, VIEW_MAX_SCALE, &view->scale, error);
    if (strcmp(key, "zoom") == 0) {
        if (!i4_count_parse(value, 100, MAX_ZOOM, &zoom, error))
            return false;
        view->camera.zoom = (double)zoom / 100;
        return true;
    }
    if (view->run && strcmp(key, "pe") == 0)
        return set_pe(view, value, error);
    if (!view->run || strcmp(key, "show") != 0)
        return set_by_name(view, key, value, error);
    if (*value)
        return view_show(view, value, error);
    view_act(view, VIEW_FOLLOW, 0);
    return true;
}
