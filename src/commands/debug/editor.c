/* Line editing, history and completion, through libedit. */
#include "commands/debug/input.h"

#ifdef I4_HAVE_LIBEDIT

#include <dlfcn.h>
#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/unicode.h"

enum { LINES_REMEMBERED = 1000, SCREEN_WIDTH = 80, MAX_LISTED = 4096 };

/* clang-format off */
#define FUNCTIONS(X) \
    X(el_init) X(el_end) X(el_set) X(el_wset) X(el_source) X(el_gets) X(el_line) \
    X(el_insertstr) X(el_deletestr) X(history_init) X(history_end) X(history)
/* clang-format on */

struct i4_editor {
    const struct i4_console *console;
    void *library;
    EditLine *line;
    History *past;
#define MEMBER(name) __typeof__(name) *(name);
    FUNCTIONS(MEMBER)
};

/* libedit hands a key's function only its own state, which cannot be asked for anything without the
 * functions that were loaded. */
static const struct i4_editor *the_editor;

/* ISO C has no conversion from a data pointer to a function pointer. */
static bool find_function(void *library, const char *name, void *pointer)
{
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

static bool load(struct i4_editor *editor)
{
    static const char *const names[] = {"libedit.so.2", "libedit.so.0", "libedit.so",
                                        "libedit.dylib"};
    for (size_t i = 0; i < I4_COUNT(names) && !editor->library; i++)
        editor->library = dlopen(names[i], RTLD_NOW | RTLD_NODELETE);
#define FOUND(name) &&find_function(editor->library, #name, &editor->name)
    return editor->library FUNCTIONS(FOUND);
}

static const char *prompt(EditLine *line)
{
    (void)line;
    return I4_PROMPT;
}

/* The length of the start that all the words have, in any case. */
static size_t common_length(const char *words)
{
    size_t length = strcspn(words, "\n");
    for (const char *word = words; *word; word = strchr(word, '\n') + 1) {
        size_t same = 0;
        while (same < length &&
               i4_to_lower((unsigned char)word[same]) == i4_to_lower((unsigned char)words[same]))
            same++;
        length = same;
    }
    return i4_utf8_floor(words, length);
}

static void list_words(const char *words)
{
    struct i4_text text = {0};
    size_t column = SCREEN_WIDTH;
    for (const char *word = words; *word && text.length < MAX_LISTED;) {
        const size_t length = strcspn(word, "\n");
        const size_t width = i4_utf8_width(word, length) + 2;
        const bool fits = column + width <= SCREEN_WIDTH;
        i4_text_add(&text, fits ? "  " : "\n");
        i4_text_add_printable(&text, word, length);
        column = (fits ? column : 0) + width;
        word += length + 1;
    }
    printf("%s\n", i4_text_string(&text));
    i4_text_free(&text);
}

static unsigned char insert(const struct i4_editor *editor, const char *begun,
                            struct i4_text *words)
{
    const size_t common = common_length(words->bytes);
    if (common + 1 == words->length) {
        words->bytes[common] = ' ';
    } else if (common > strlen(begun)) {
        i4_text_truncate(words, common);
    } else {
        list_words(words->bytes);
        return CC_REDISPLAY;
    }
    editor->el_deletestr(editor->line, (int)i4_utf8_count(begun, strlen(begun)));
    editor->el_insertstr(editor->line, words->bytes);
    return CC_REFRESH;
}

static unsigned char complete(EditLine *line, int key)
{
    const LineInfo *info = the_editor->el_line(line);
    struct i4_text typed = {0};
    struct i4_text words = {0};
    (void)key;
    i4_text_append(&typed, info->buffer, (size_t)(info->cursor - info->buffer));
    const size_t start = i4_console_complete(the_editor->console, i4_text_string(&typed), &words);
    const unsigned char outcome = words.length == 0 || words.failed || typed.failed
                                      ? CC_ERROR
                                      : insert(the_editor, typed.bytes + start, &words);
    i4_text_free(&typed);
    i4_text_free(&words);
    return outcome;
}

static void configure(const struct i4_editor *editor)
{
    HistEvent event;
    editor->history(editor->past, &event, H_SETSIZE, LINES_REMEMBERED);
    editor->history(editor->past, &event, H_SETUNIQUE, 1);
    editor->el_set(editor->line, EL_HIST, editor->history, editor->past);
    editor->el_set(editor->line, EL_PROMPT, prompt);
    editor->el_set(editor->line, EL_EDITOR, "emacs");
    editor->el_set(editor->line, EL_SIGNAL, 1);
    /* The narrow form leaks its copies of these two strings. */
    editor->el_wset(editor->line, EL_ADDFN, L"complete", L"Complete a word", complete);
    editor->el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    editor->el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    editor->el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    editor->el_set(editor->line, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    editor->el_source(editor->line, NULL);
}

struct i4_editor *i4_editor_new(const struct i4_console *console)
{
    struct i4_editor *editor = calloc(1, sizeof *editor);
    if (editor && load(editor)) {
        /* All our text is UTF-8, and a national locale could change how letters fold. */
        if (!setlocale(LC_CTYPE, "C.UTF-8"))
            setlocale(LC_CTYPE, "");
        editor->console = console;
        editor->past = editor->history_init();
        editor->line = editor->past ? editor->el_init("illiac", stdin, stdout, stderr) : NULL;
    }
    if (!editor || !editor->line) {
        i4_editor_free(editor);
        return NULL;
    }
    the_editor = editor;
    configure(editor);
    return editor;
}

void i4_editor_free(struct i4_editor *editor)
{
    if (!editor)
        return;
    if (editor->line)
        editor->el_end(editor->line);
    if (editor->past)
        editor->history_end(editor->past);
    if (editor->library)
        dlclose(editor->library);
    free(editor);
}

enum i4_line_read i4_editor_read(struct i4_editor *editor, struct i4_text *line)
{
    HistEvent event;
    int count = 0;
    const char *text = editor->el_gets(editor->line, &count);
    if (!text)
        return count < 0 && errno == EINTR ? I4_READ_INTERRUPTED : I4_READ_END;
    i4_text_append(line, text, strcspn(text, "\n"));
    if (!i4_console_is_idle(i4_text_string(line)))
        editor->history(editor->past, &event, H_ENTER, line->bytes);
    return I4_READ_LINE;
}

#else

struct i4_editor *i4_editor_new(const struct i4_console *console)
{
    (void)console;
    return NULL;
}

void i4_editor_free(struct i4_editor *editor)
{
    (void)editor;
}

enum i4_line_read i4_editor_read(struct i4_editor *editor, struct i4_text *line)
{
    (void)editor;
    (void)line;
    return I4_READ_END;
}

#endif
