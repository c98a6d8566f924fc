#include "cli/editor.h"

#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/terminal.h"

enum { HISTORY_LINES = 1000, SCREEN_WIDTH = 80, MAX_LISTED_BYTES = 4096 };

struct editor {
    struct i4_session *session;
    EditLine *line;
    History *past;
    char *text;
};

static const char *prompt(EditLine *line)
{
    (void)line;
    return TERMINAL_PROMPT;
}

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The length of the start that all the words have, in any case. */
static size_t common_length(const char *words)
{
    size_t length = strcspn(words, "\n");
    for (const char *word = words; *word; word = strchr(word, '\n') + 1)
        while (strncasecmp(word, words, length) != 0 || continues_character(words[length]))
            length--;
    return length;
}

static void list_words(const char *words)
{
    size_t column = SCREEN_WIDTH;
    for (const char *word = words; *word && word < words + MAX_LISTED_BYTES;) {
        const size_t length = strcspn(word, "\n");
        const bool fits = column + length + 2 <= SCREEN_WIDTH;
        printf("%s%.*s", fits ? "  " : "\n", (int)length, word);
        column = (fits ? column : 0) + length + 2;
        word += length + 1;
    }
    putchar('\n');
}

static unsigned char insert(EditLine *line, const char *begun, const char *words)
{
    const size_t common = common_length(words);
    const bool is_only = common + 1 == strlen(words);
    if (!is_only && common <= strlen(begun)) {
        list_words(words);
        return CC_REDISPLAY;
    }
    char *word = strndup(words, common);
    if (!word)
        return CC_ERROR;
    for (; *begun; begun++)
        el_deletestr(line, !continues_character(*begun));
    el_insertstr(line, word);
    el_insertstr(line, is_only ? " " : "");
    free(word);
    return CC_REFRESH;
}

static unsigned char complete(EditLine *line, int key)
{
    const LineInfo *info = el_line(line);
    struct editor *editor = NULL;
    size_t start = 0;
    (void)key;
    el_get(line, EL_CLIENTDATA, &editor);
    char *typed = strndup(info->buffer, (size_t)(info->cursor - info->buffer));
    const char *words = typed ? i4_session_complete(editor->session, typed, &start) : "";
    const unsigned char outcome = *words ? insert(line, typed + start, words) : CC_ERROR;
    free(typed);
    return outcome;
}

static void configure(struct editor *editor)
{
    HistEvent event;
    history(editor->past, &event, H_SETSIZE, HISTORY_LINES);
    history(editor->past, &event, H_SETUNIQUE, 1);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_HIST, history, editor->past);
    el_set(editor->line, EL_PROMPT, prompt);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_SIGNAL, 1);
    /* The narrow form leaks its copies of these two strings. */
    el_wset(editor->line, EL_ADDFN, L"complete", L"Complete a word", complete);
    el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor->line, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor->line, NULL);
}

struct editor *editor_new(struct i4_session *session)
{
    struct editor *editor = calloc(1, sizeof *editor);
    if (!editor)
        return NULL;
    /* All our text is UTF-8. */
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
    editor->session = session;
    editor->past = history_init();
    editor->line = editor->past ? el_init("illiac", stdin, stdout, stderr) : NULL;
    if (!editor->line) {
        editor_free(editor);
        return NULL;
    }
    configure(editor);
    return editor;
}

void editor_free(struct editor *editor)
{
    if (!editor)
        return;
    if (editor->line)
        el_end(editor->line);
    if (editor->past)
        history_end(editor->past);
    free(editor->text);
    free(editor);
}

const char *editor_read(struct editor *editor)
{
    HistEvent event;
    int count = 0;
    terminal_begin_input();
    const char *typed = el_gets(editor->line, &count);
    free(editor->text);
    editor->text = typed ? strndup(typed, strcspn(typed, "\n")) : NULL;
    if (!editor->text)
        fputc('\n', stderr);
    else if (editor->text[strspn(editor->text, " \t")])
        history(editor->past, &event, H_ENTER, editor->text);
    return editor->text;
}
