/* An exam as pages to print, as a key, and as Moodle XML. */
#include "base/xml.h"
#include "commands/exercises/quiz.h"

static const char style[] =
    "<style>\n"
    "body { font: 11pt/1.45 serif; max-width: 48em; margin: 1em auto }\n"
    "section { break-after: page } section:last-child { break-after: auto }\n"
    "article { break-inside: avoid; margin-bottom: 1.2em }\n"
    "h1 { font-size: 14pt; border-bottom: 1px solid } h1 span { float: right; font-weight: normal "
    "}\n"
    "h2 { font-size: 11pt; margin: 0 }\n"
    "pre { font-size: 9.5pt; margin: .3em 0; white-space: pre-wrap }\n"
    "svg { display: block; max-width: 100%; width: auto; height: auto; max-height: 115mm; margin: "
    "auto }\n"
    ".blank { display: inline-block; margin: 1.2em 1em 0 0 }\n"
    "</style>\n";

static bool is_chinese(const json_t *answer)
{
    return strcmp(i4_json_string_of(answer, "language"), "zh") == 0;
}

static void add_member(struct i4_text *out, const char *before, const json_t *object,
                       const char *key, const char *after)
{
    i4_text_add(out, before);
    i4_xml_add_text(out, i4_json_string_of(object, key));
    i4_text_add(out, after);
}

static void add_question(struct i4_text *out, const json_t *answer, const json_t *question)
{
    add_member(out, "<pre>", question, "question", "</pre>\n");
    i4_text_add(out, i4_json_string_of(json_object_get(answer, "figures"),
                                       i4_json_string_of(question, "network")));
}

static void add_blanks(struct i4_text *out, const json_t *question)
{
    const json_t *blanks = json_object_get(question, "blanks");
    const size_t count = I4_MAX(json_array_size(blanks), (size_t)1);
    for (size_t i = 0; i < count; i++) {
        add_member(out, "<span class=blank>", json_array_get(blanks, i), "label", " ");
        i4_text_repeat(out, '_', count == 1 ? 50 : count <= 4 ? 16 : 8);
        i4_text_add(out, "</span>\n");
    }
}

static void add_solution(struct i4_text *out, const json_t *question)
{
    add_member(out, "<pre>", question, "working", "</pre>\n");
    add_member(out, "<p><b>", question, "answer", "</b></p>\n");
}

static void add_pages(const json_t *answer, bool is_key, struct i4_text *out)
{
    const json_t *papers = json_object_get(answer, "papers");
    add_member(out, "<!DOCTYPE html>\n<html lang=\"", answer, "language",
               "\">\n<meta charset=\"utf-8\">\n");
    add_member(out, "<title>", answer, "title", "</title>\n");
    i4_text_add(out, style);
    for (size_t i = 0; i < json_array_size(papers); i++) {
        const json_t *paper = json_array_get(papers, i);
        const json_t *questions = json_object_get(paper, "questions");
        add_member(out, "<section>\n<h1>", answer, "title",
                   !is_key              ? ""
                   : is_chinese(answer) ? "（答案）"
                                        : " (key)");
        add_member(out, " <span>", paper, "student",
                   is_key || *i4_json_string_of(paper, "student") ? " " : "____________________ ");
        add_member(out, "", paper, "id", "</span></h1>\n");
        for (size_t q = 0; q < json_array_size(questions); q++) {
            const json_t *question = json_array_get(questions, q);
            i4_text_printf(out,
                           is_chinese(answer) ? "<article>\n<h2>第 %zu 题</h2>\n"
                                              : "<article>\n<h2>Question %zu</h2>\n",
                           q + 1);
            if (is_key) {
                add_member(out, "<small>", question, "kind", ", --seed ");
                add_member(out, "", question, "seed", "</small>\n");
                add_solution(out, question);
            } else {
                add_question(out, answer, question);
                add_blanks(out, question);
            }
            i4_text_add(out, "</article>\n");
        }
        i4_text_add(out, "</section>\n");
    }
    i4_text_add(out, "</html>\n");
}

void i4_format_papers(const json_t *answer, struct i4_text *out)
{
    add_pages(answer, false, out);
}

void i4_format_key(const json_t *answer, struct i4_text *out)
{
    add_pages(answer, true, out);
}

/* Moodle's embedded answers: {1:NUMERICAL:=VALUE:ERROR} and {1:SHORTANSWER:=ONE~=ANOTHER}. */
static void add_cloze(struct i4_text *out, const json_t *blank)
{
    const char *words = i4_json_string_of(blank, "words");
    const double value = i4_json_float_of(blank, "value");
    add_member(out, "<p>", blank, "label", *words ? " {1:SHORTANSWER:=" : " {1:NUMERICAL:=");
    if (!*words)
        i4_text_printf(out, "%.10g:%.10f", value, value * i4_json_float_of(blank, "tolerance"));
    for (const char *at = words; *at; at++)
        i4_text_append(out, *at == ' ' ? "~=" : at, *at == ' ' ? 2 : 1);
    i4_text_add(out, "}</p>\n");
}

/* Frees the HTML. */
static void add_html_element(struct i4_text *out, const char *tag, struct i4_text *html)
{
    i4_text_printf(out, "<%s format=\"html\"><text>", tag);
    i4_xml_add_text(out, i4_text_string(html));
    i4_text_printf(out, "</text></%s>\n", tag);
    out->failed |= html->failed;
    i4_text_free(html);
}

/* A question with many right answers, such as a shortest path, is left for the teacher to mark. */
static void add_moodle_question(struct i4_text *out, const json_t *answer, const json_t *question,
                                size_t number)
{
    const json_t *blanks = json_object_get(question, "blanks");
    const bool is_essay = json_array_size(blanks) == 0;
    struct i4_text html = {0};
    i4_text_printf(out, "<question type=\"%s\">\n<name><text>%s %zu</text></name>\n",
                   is_essay ? "essay" : "cloze", i4_json_string_of(question, "kind"), number);
    add_question(&html, answer, question);
    for (size_t i = 0; i < json_array_size(blanks); i++)
        add_cloze(&html, json_array_get(blanks, i));
    add_html_element(out, "questiontext", &html);
    add_solution(&html, question);
    add_html_element(out, "generalfeedback", &html);
    if (is_essay) {
        add_solution(&html, question);
        add_html_element(out, "graderinfo", &html);
        i4_text_add(
            out,
            "<responseformat>plain</responseformat>\n<responsefieldlines>2</responsefieldlines>\n");
    }
    i4_text_add(out, "</question>\n");
}

void i4_format_moodle(const json_t *answer, struct i4_text *out)
{
    const json_t *papers = json_object_get(answer, "papers");
    const json_t *first = json_object_get(json_array_get(papers, 0), "questions");
    i4_text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n");
    for (size_t q = 0; q < json_array_size(first); q++) {
        add_member(out, "<question type=\"category\"><category><text>$course$/top/", answer,
                   "title", "");
        i4_text_printf(out, "/%zu %s</text></category></question>\n", q + 1,
                       i4_json_string_of(json_array_get(first, q), "kind"));
        for (size_t i = 0; i < json_array_size(papers); i++)
            add_moodle_question(
                out, answer,
                json_array_get(json_object_get(json_array_get(papers, i), "questions"), q), i + 1);
    }
    i4_text_add(out, "</quiz>\n");
}
