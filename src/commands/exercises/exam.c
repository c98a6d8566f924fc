/* illiac exam */
#include "commands/exercises/quiz.h"
#include "grade/roster.h"

enum { MAX_PAPERS = 5000, MAX_QUESTIONS = 20 };

static const struct i4_option options[] = {
    {"secret", "TEXT", "chooses the questions, with each student's id; keep it private", 0},
    {"roster", "FILE", "the class list, as CSV: a paper for each student", 0},
    {"count", "N", "without a roster, this many numbered papers (default 30)", 0},
    {"output", "OUT.html", "write the papers, each starting a new page", 'o'},
    {"key", "OUT.html", "write each paper's answers, with the working", 0},
    {"moodle", "OUT.xml", "write Moodle XML, with a category for each question", 0},
    {"title", "TEXT", "at the top of each paper", 0},
    {"lang", "en|zh", "English (default) or Chinese", 0},
    {"encoding", "NAME", "of a roster that is not UTF-8", 0},
    {0},
};

/* Each is kept once, by its network. */
static bool keep_figure(json_t *figures, const struct i4_quiz *quiz, struct i4_error *error)
{
    struct i4_text svg = {0};
    if (!quiz->figure || json_object_get(figures, quiz->figure))
        return true;
    const bool good = i4_quiz_draw(quiz, &svg, error);
    if (good)
        json_object_set_new(figures, quiz->figure, i4_json_text(i4_text_string(&svg)));
    i4_text_free(&svg);
    return good;
}

/* The seed is SECRET-ID-NUMBER, so that illiac quiz can give the same question and check a reply.
 */
static bool add_question(struct i4_request *request, json_t *questions, const char *who,
                         enum i4_language language, struct i4_error *error)
{
    const size_t index = json_array_size(questions);
    struct i4_text seed = {0};
    struct i4_quiz quiz;
    i4_text_printf(&seed, "%s-%s-%zu", i4_option_value(request, "secret"), who, index + 1);
    bool good = i4_quiz_make(request->arguments[index], i4_quiz_seed(i4_text_string(&seed)),
                             language, &quiz, error) &&
                keep_figure(json_object_get(request->answer, "figures"), &quiz, error);
    if (good) {
        json_t *question = json_pack("{so}", "seed", i4_json_text(i4_text_string(&seed)));
        i4_json_set_quiz(question, &quiz, true);
        good = (json_array_append_new(questions, question) == 0 && !seed.failed) ||
               i4_fail_memory(error);
    }
    i4_quiz_free(&quiz);
    i4_text_free(&seed);
    return good;
}

static bool add_paper(struct i4_request *request, const char *name, const char *id,
                      enum i4_language language, struct i4_error *error)
{
    json_t *questions = json_array();
    bool good = true;
    for (size_t i = 0; good && i < request->argument_count; i++)
        good = add_question(request, questions, *id ? id : name, language, error);
    json_array_append_new(json_object_get(request->answer, "papers"),
                          json_pack("{so so so}", "student", i4_json_text(name), "id",
                                    i4_json_text(id), "questions", questions));
    return good;
}

static enum i4_exit add_papers(struct i4_request *request, const struct i4_roster *roster,
                               size_t count, enum i4_language language)
{
    const char *title = i4_option_value(request, "title");
    struct i4_error error;
    if (count > MAX_PAPERS)
        return i4_refuse(request, "there are too many papers: the limit is %d", MAX_PAPERS);
    i4_answer_set(request, "title",
                  i4_json_text(title                    ? title
                               : language == I4_CHINESE ? "试卷"
                                                        : "Exam"));
    i4_answer_set(request, "language", json_string(language == I4_CHINESE ? "zh" : "en"));
    i4_answer_set(request, "papers", json_array());
    i4_answer_set(request, "figures", json_object());
    for (size_t i = 0; i < count; i++) {
        char number[I4_NUMBER_SIZE];
        const struct i4_roster_row numbered = {.name = "",
                                               .id = i4_word_format(i + 1, I4_TYPE_INT, number)};
        const struct i4_roster_row *row = roster->count ? &roster->rows[i] : &numbered;
        if (!add_paper(request, row->name, row->id, language, &error))
            return i4_request_fail(request, &error);
        i4_progress("Setting papers", i + 1, count);
        if (i4_cancelled())
            return I4_EXIT_INTERRUPTED;
    }
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    const char *secret = i4_option_value(request, "secret");
    const char *path = i4_option_value(request, "roster");
    struct i4_roster roster = {0};
    struct i4_error error;
    enum i4_language language;
    uint64_t count = 30;
    if (!secret || !*secret)
        return i4_refuse(request, "give --secret, with any text that the students do not know");
    if (path && i4_option_value(request, "count"))
        return i4_refuse(request, "give --roster or --count, but not both");
    if (!i4_option_value(request, "output") && !i4_option_value(request, "key") &&
        !i4_option_value(request, "moodle"))
        i4_diagnostics_add(
            &request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
            "name a file to write: -o papers.html, --key key.html or --moodle questions.xml");
    if (!i4_option_language(request, &language) ||
        !i4_option_count(request, "count", 1, MAX_PAPERS, &count))
        return I4_EXIT_REFUSED;
    enum i4_exit status =
        path && !i4_roster_read(&roster, path, i4_option_value(request, "encoding"), &error)
            ? i4_request_fail(request, &error)
            : add_papers(request, &roster, path ? roster.count : (size_t)count, language);
    i4_roster_free(&roster);
    if (status == I4_EXIT_OK && !(i4_request_save(request, "output", i4_format_papers) &&
                                  i4_request_save(request, "key", i4_format_key) &&
                                  i4_request_save(request, "moodle", i4_format_moodle)))
        status = I4_EXIT_REFUSED;
    request->has_results = false;
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    const json_t *papers = json_object_get(answer, "papers");
    const size_t questions =
        json_array_size(json_object_get(json_array_get(papers, 0), "questions"));
    i4_print(request, "Set %zu paper%s of %zu question%s\n", json_array_size(papers),
             i4_plural(json_array_size(papers)), questions, i4_plural(questions));
}

const struct i4_command i4_exam_command = {
    .name = "exam",
    .arguments = "KIND...",
    .summary = "set a different paper for each student, with a key",
    .details = "Each KIND is one question, as for illiac quiz. Print the papers from a browser.",
    .example = "illiac exam trace omega --roster class.csv --secret x7 -o papers.html",
    .min_arguments = 1,
    .max_arguments = MAX_QUESTIONS,
    .options = {options},
    .run = run,
    .render = render,
};
