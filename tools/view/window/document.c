#include "view/window/document.h"

#include <inttypes.h>

#include "base/array.h"
#include "base/decode.h"
#include "base/file.h"
#include "base/random.h"

/* 0 for what cannot be read twice, or at all. */
static uint64_t stamp_file(const char *path)
{
    struct i4_file_info info;
    if (strcmp(path, "-") == 0 || !i4_file_info(path, true, &info) || info.kind != I4_FILE_REGULAR)
        return 0;
    const uint64_t facts[] = {info.identity.number, info.size, info.changed};
    uint64_t stamp = 1;
    for (size_t i = 0; i < I4_COUNT(facts); i++)
        stamp = i4_random_mix(stamp + facts[i]);
    return stamp;
}

static uint64_t stamp_others(const struct view_document *document)
{
    const struct i4_text *paths = &document->paths;
    uint64_t stamp = 0;
    for (size_t at = 0; at < paths->length; at += strlen(paths->bytes + at) + 1)
        stamp += stamp_file(paths->bytes + at);
    return stamp;
}

static void watch(struct view_document *document, const char *path)
{
    struct i4_text *paths = &document->paths;
    for (size_t at = 0; at < paths->length; at += strlen(paths->bytes + at) + 1)
        if (strcmp(paths->bytes + at, path) == 0)
            return;
    if (strcmp(path, document->request->arguments[0]) != 0)
        i4_text_append(paths, path, strlen(path) + 1);
}

/* A failed reading does not tell which files it included, so none is ever forgotten. */
static void watch_others(struct view_document *document)
{
    const struct i4_program *program = document->program.program;
    const struct i4_strings *data = &document->program.setup.load_files;
    const struct i4_diagnostics *diagnostics = &document->request->diagnostics;
    for (size_t i = 0; program && i < program->source_count; i++)
        watch(document, program->sources[i].name);
    for (size_t i = 0; i < data->count; i++)
        watch(document, data->items[i]);
    for (size_t i = 0; i < diagnostics->count; i++)
        watch(document, diagnostics->items[i].file);
}

/* A source that did not assemble is read again. False, and *error, if there is none to show. */
static bool copy_source(const struct view_document *document, struct i4_source *copy,
                        struct i4_arena *arena, struct i4_error *error)
{
    const struct i4_program *program = document->program.program;
    const char *path = document->request->arguments[0];
    if (program && program->source_count > 0)
        return i4_source_init(copy, arena, program->sources->name, program->sources->text,
                              strlen(program->sources->text)) ||
               i4_fail_memory(error);
    if (document->status != I4_EXIT_NOT_ASSEMBLED || !stamp_file(path))
        return i4_fail(error, "there is no source");
    struct i4_text text = {0};
    const bool copied = i4_file_read(path, I4_MAX_SOURCE_BYTES, "a source", &text, error) &&
                        i4_text_decode(&text, document->program.setup.assembler.encoding, error) &&
                        (i4_source_init(copy, arena, path, i4_text_string(&text), text.length) ||
                         i4_fail_memory(error));
    i4_text_free(&text);
    return copied;
}

static void reload_source(struct view_document *document)
{
    struct i4_source source = {0};
    struct i4_arena arena = {0};
    struct i4_error error;
    if (copy_source(document, &source, &arena, &error)) {
        view_move_breakpoints(document->view, &document->source, &source);
        document->bookmark.line =
            i4_line_after_edit(&document->source, &source, document->bookmark.line);
        i4_arena_free(&document->arena);
        document->source = source;
        document->arena = arena;
        document->view->source = &document->source;
    } else {
        i4_arena_free(&arena);
        if (error.kind == I4_ERROR_MEMORY)
            document->status = i4_request_fail(document->request, &error);
    }
}

static void forget_program(struct view_document *document)
{
    struct i4_session_program *program = &document->program;
    if (document->view->run)
        document->bookmark = i4_bookmark_take(document->debugger);
    view_detach(document->view);
    i4_debugger_free(document->debugger);
    document->debugger = NULL;
    i4_machine_free(program->machine);
    i4_program_free(program->program);
    program->machine = NULL;
    program->program = NULL;
}

static enum i4_exit start(struct view_document *document)
{
    struct i4_session_program *program = &document->program;
    const struct i4_history_options history = {.bytes = document->history_bytes};
    const enum i4_exit status = i4_request_start_program(document->request, program);
    struct i4_error error;
    if (status != I4_EXIT_OK)
        return status;
    document->debugger = i4_debugger_new(program->machine, program->max_steps, &history, &error);
    if (!document->debugger ||
        !view_attach(document->view, document->debugger, &program->setup, &error))
        return i4_request_fail(document->request, &error);
    view_seek(document->view, i4_bookmark_find(document->debugger, &document->bookmark));
    return status;
}

bool view_document_open(struct view_document *document, struct i4_error *error)
{
    document->history_bytes = I4_DEFAULT_HISTORY;
    document->fonts = view_system_fonts_new(error);
    if (document->fonts)
        document->view = view_new(view_system_fonts_source(document->fonts), error);
    return document->view != NULL;
}

enum i4_exit view_document_read(struct view_document *document)
{
    struct i4_request *request = document->request;
    struct view *view = document->view;
    /* Before the reading, so that a save during it is not missed. */
    document->stamp = stamp_file(request->arguments[0]);
    forget_program(document);
    i4_diagnostics_free(&request->diagnostics);
    request->diagnostics_shown = 0;
    view->diagnostics = &request->diagnostics;
    view->is_ask = document->program.setup.assembler.ask;
    document->status = i4_request_assemble(request, &document->program);
    reload_source(document);
    if (document->status == I4_EXIT_OK)
        document->status = start(document);
    watch_others(document);
    view->out_of_memory |= document->paths.failed;
    document->stamp = document->stamp ? document->stamp + stamp_others(document) : 0;
    document->last_stamp = document->stamp;
    return document->status;
}

bool view_document_is_stale(struct view_document *document)
{
    const uint64_t own = stamp_file(document->request->arguments[0]);
    const uint64_t previous = document->last_stamp;
    document->last_stamp = own + stamp_others(document);
    return own != 0 && document->last_stamp == previous && previous != document->stamp;
}

bool view_document_depends_on(const struct view_document *document, const char *path)
{
    const struct i4_text *paths = &document->paths;
    for (size_t at = 0; at < paths->length; at += strlen(paths->bytes + at) + 1)
        if (i4_path_is_same(paths->bytes + at, path))
            return true;
    return false;
}

bool view_document_note_fonts(struct view_document *document)
{
    enum { FIRST_CJK = 0x2E80, LAST_CJK = 0xFFEF };
    const uint32_t character = view_system_fonts_missing(document->fonts);
    if (!character || document->has_noted_fonts)
        return false;
    const bool is_cjk = character >= FIRST_CJK && character <= LAST_CJK;
    i4_diagnostics_add(&document->request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                       "no font has the character U+%04" PRIX32
                       ", so some text is drawn as ?; install %s (the package %s on Debian)",
                       character, is_cjk ? "a CJK font" : "a font that has it",
                       is_cjk ? "fonts-noto-cjk" : "fonts-noto");
    document->has_noted_fonts = true;
    return true;
}

void view_document_close(struct view_document *document)
{
    view_free(document->view);
    view_system_fonts_free(document->fonts);
    i4_debugger_free(document->debugger);
    i4_request_close_program(&document->program);
    i4_arena_free(&document->arena);
    i4_text_free(&document->paths);
}
