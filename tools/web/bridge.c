#include "web/bridge.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/session.h"
#include "base/decode.h"
#include "base/json.h"
#include "data/table.h"
#include "debug/commands.h"
#include "view/view.h"

/* The debugger breaks off a move after this long, so that the worker can hear of a Stop. */
static const double SLICE_SECONDS = 0.04;

/* The values of a table that the page edits. */
enum { MAX_CELLS = 1 << 22 };

struct bridge {
    struct i4_session *session;
    struct view *view;
    bridge_emit *emit;
    bridge_progress *progress;
    bridge_glyph *glyph;
    uint8_t coverage[BRIDGE_MAX_GLYPH * BRIDGE_MAX_GLYPH];
};

static void report_progress(void *context, const char *label, uint64_t done, uint64_t total)
{
    const struct bridge *bridge = context;
    bridge->progress(label, (double)done, (double)total);
}

static bool render_glyph(void *context, enum view_face face, int size, uint32_t character,
                         struct view_glyph *glyph)
{
    struct bridge *bridge = context;
    int m[5];
    if (bridge->glyph((int)face, size, character, m, bridge->coverage))
        *glyph = (struct view_glyph){m[0], m[1], m[2], m[3], m[4], bridge->coverage};
    return true;
}

struct bridge *bridge_new(bridge_emit *emit, bridge_progress *progress, bridge_glyph *glyph)
{
    struct i4_error error;
    struct bridge *bridge = calloc(1, sizeof *bridge);
    if (!bridge)
        return NULL;
    bridge->emit = emit;
    bridge->progress = progress;
    bridge->glyph = glyph;
    bridge->session = i4_session_new();
    bridge->view = view_new((struct view_font_source){bridge, render_glyph}, &error);
    if (!bridge->session || !bridge->view) {
        i4_session_free(bridge->session);
        view_free(bridge->view);
        free(bridge);
        return NULL;
    }
    const struct i4_client client = {I4_NO_DISK, bridge, .progress = report_progress};
    i4_session_connect(bridge->session, &client);
    return bridge;
}

static void emit_string(const struct bridge *bridge, enum bridge_part part, const char *string)
{
    bridge->emit(part, NULL, string, strlen(string));
}

static int refuse(const struct bridge *bridge, const char *message)
{
    emit_string(bridge, BRIDGE_MESSAGES, message);
    return 2;
}

/* Frees the text. */
static int emit_text(const struct bridge *bridge, enum bridge_part part, struct i4_text *text)
{
    const int status = text->failed ? refuse(bridge, "out of memory") : 0;
    if (!text->failed)
        bridge->emit(part, NULL, text->bytes, text->length);
    i4_text_free(text);
    return status;
}

static int emit_answer(const struct bridge *bridge, const struct i4_answer *answer)
{
    emit_string(bridge, BRIDGE_JSON, answer->json);
    emit_string(bridge, BRIDGE_TEXT, answer->text);
    emit_string(bridge, BRIDGE_MESSAGES, answer->messages);
    for (size_t i = 0; i < answer->file_count; i++) {
        const struct i4_file *file = &answer->files[i];
        bridge->emit(BRIDGE_FILE, file->name, file->bytes, file->size);
    }
    return answer->status;
}

bool bridge_add_file(struct bridge *bridge, const char *name, const void *bytes, size_t size)
{
    struct i4_error error;
    return i4_session_add_file(bridge->session, name, bytes, size, &error) ||
           !refuse(bridge, error.message);
}

int bridge_request(struct bridge *bridge, const char *words, size_t count)
{
    const char **list = calloc(count + 1, sizeof *list);
    if (!list)
        return refuse(bridge, "out of memory");
    for (size_t i = 0; i < count; words += strlen(words) + 1)
        list[i++] = words;
    view_detach(bridge->view);
    const struct i4_answer *answer = i4_session_request(bridge->session, list, count);
    free(list);
    struct i4_debugger *debugger = i4_session_debugger(bridge->session);
    struct i4_error error;
    if (debugger) {
        debugger->max_seconds = SLICE_SECONDS;
        if (!view_attach(bridge->view, debugger, NULL, &error))
            return refuse(bridge, error.message);
    }
    return emit_answer(bridge, answer);
}

/* The view cannot outlive its debugger. */
static bool ends_debugger(const char *line)
{
    char word[16] = "";
    struct i4_error error;
    const struct i4_console_command *command =
        sscanf(line, "%15s", word) == 1 ? i4_command_find(word, &error) : NULL;
    return command && (strcmp(command->name, "quit") == 0 || strcmp(command->name, "reload") == 0);
}

int bridge_debug(struct bridge *bridge, const char *line)
{
    if (ends_debugger(line))
        return refuse(bridge, "the page reloads the program after every edit, and needs no quit\n");
    const struct i4_answer *answer = i4_session_debug(bridge->session, line);
    /* Only a lack of memory closes it otherwise. The page then replaces the worker. */
    if (bridge->view->run && !answer->is_open)
        abort();
    return emit_answer(bridge, answer);
}

size_t bridge_complete(struct bridge *bridge, const char *line)
{
    size_t start = 0;
    emit_string(bridge, BRIDGE_TEXT, i4_session_complete(bridge->session, line, &start));
    return start;
}

int bridge_decode(struct bridge *bridge, const void *bytes, size_t size)
{
    struct i4_text text = {0};
    struct i4_error error;
    i4_text_append(&text, bytes, size);
    if (text.failed || i4_text_decode(&text, NULL, &error))
        return emit_text(bridge, BRIDGE_TEXT, &text);
    i4_text_free(&text);
    return refuse(bridge, error.message);
}

static bool read_table(const struct i4_file *file, enum i4_type type, struct i4_table *table,
                       struct i4_error *error)
{
    struct i4_diagnostics notes = {0};
    *table = (struct i4_table){.type = type, .room = MAX_CELLS, .sizes_place = true};
    const bool read = i4_table_parse(file->name, file->bytes, file->size, table, &notes, error);
    /* The reason is in the first error of the notes. */
    for (size_t i = notes.count; i-- > 0;)
        if (notes.items[i].severity == I4_SEVERITY_ERROR)
            i4_error_set(error, I4_ERROR_INPUT, "%s: %s", file->name, notes.items[i].message);
    i4_diagnostics_free(&notes);
    return read && (table->count <= MAX_CELLS ||
                    i4_fail(error, "%s has more than %d values", file->name, MAX_CELLS));
}

/* Floats would round integers above 2⁵³, so a table that has any is read again as integers. */
static void keep_long_integers(const struct i4_file *file, struct i4_table *table)
{
    size_t i = 0;
    while (i < table->count && !(fabs(i4_word_float(table->words[i])) >= 0x1p53))
        i++;
    struct i4_table integers = {0};
    struct i4_error error;
    if (i < table->count && read_table(file, I4_TYPE_INT, &integers, &error)) {
        free(table->words);
        *table = integers;
    } else {
        free(integers.words);
    }
}

int bridge_table(struct bridge *bridge, const char *name, const void *bytes, size_t size)
{
    const struct i4_file file = {name, bytes, size};
    struct i4_table table;
    struct i4_error error;
    if (!read_table(&file, I4_TYPE_FLOAT, &table, &error)) {
        free(table.words);
        return refuse(bridge, error.message);
    }
    keep_long_integers(&file, &table);
    const size_t columns = i4_table_shape(&table).columns;
    struct i4_text csv = {0};
    char number[I4_NUMBER_SIZE];
    for (size_t i = 0; i < table.count; i++) {
        i4_text_add(&csv, i4_word_format(table.words[i], table.type, number));
        i4_text_add(&csv, (i + 1) % columns == 0 ? "\n" : ",");
    }
    free(table.words);
    return emit_text(bridge, BRIDGE_TEXT, &csv);
}

void bridge_sync(struct bridge *bridge)
{
    if (bridge->view->run)
        view_sync(bridge->view);
}

void bridge_set(struct bridge *bridge, const char *key, const char *value)
{
    struct i4_error error;
    if (!view_set(bridge->view, key, value, &error))
        refuse(bridge, error.message);
}

void bridge_play(struct bridge *bridge, bool playing)
{
    if (bridge->view->run)
        view_play(bridge->view, playing);
}

void bridge_gesture(struct bridge *bridge, enum bridge_gesture gesture, double x, double y)
{
    struct view *view = bridge->view;
    if (!view->run)
        return;
    if (gesture == BRIDGE_PRESS)
        view_press(view, (struct point){x, y});
    else if (gesture == BRIDGE_MOVE)
        view_move(view, (struct point){x, y});
    else if (gesture == BRIDGE_RELEASE)
        view_release(view);
    else
        view_turn_wheel(view, x);
}

/* A canvas wants the bytes red, green, blue and alpha. The next frame paints every pixel again. */
static void emit_pixels(const struct bridge *bridge, const struct view_canvas *canvas)
{
    const size_t count = (size_t)canvas->width * (size_t)canvas->height;
    uint32_t *pixels = canvas->pixels;
    for (size_t i = 0; i < count; i++)
        pixels[i] = 0xFF000000 | pixels[i] << 16 | (pixels[i] & 0xFF00) | (pixels[i] >> 16 & 0xFF);
    bridge->emit(BRIDGE_PIXELS, NULL, pixels, count * sizeof *pixels);
}

bool bridge_frame(struct bridge *bridge, double seconds, int width, int height, double density)
{
    struct view *view = bridge->view;
    struct i4_error error;
    if (!view->run)
        return false;
    view->density = density;
    view_tick(view, seconds);
    if (width > 0 && view_canvas_resize(&view->canvas, width, height, &error) &&
        view_draw(view, &error))
        emit_pixels(bridge, &view->canvas);
    json_t *scene = view_describe(view);
    struct i4_text text = {.failed = !scene};
    if (scene)
        i4_json_format(scene, &text);
    json_decref(scene);
    return emit_text(bridge, BRIDGE_JSON, &text) == 0;
}
