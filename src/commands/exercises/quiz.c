/* illiac quiz, which is also illiac net quiz */
#include "commands/exercises/quiz.h"

#include "base/file.h"
#include "draw/diagram.h"

static const struct i4_option options[] = {
    {"seed", "STUDENT", "a student's number or name, which chooses the exercise", 0},
    {"blank", NULL, "give the question alone", 0},
    {"check", "ANSWER", "mark an answer: exit 0 if it is right, and 1 if not", 0},
    {"lang", "en|zh", "English (default) or Chinese", 0},
    {"figure", "OUT.svg", "draw the question's network", 0},
    {0},
};

bool i4_option_language(struct i4_request *request, enum i4_language *language)
{
    const char *name = i4_option_value(request, "lang");
    *language = name && i4_strcasecmp(name, "zh") == 0 ? I4_CHINESE : I4_ENGLISH;
    if (!name || *language == I4_CHINESE || i4_strcasecmp(name, "en") == 0)
        return true;
    i4_refuse(request, "--lang: the languages are en and zh, not '%s'", name);
    return false;
}

static json_t *json_of_blank(const struct i4_quiz_blank *blank)
{
    json_t *object = json_pack("{ss}", "label", blank->label);
    if (*blank->words) {
        json_object_set_new(object, "words", json_string(blank->words));
    } else {
        json_object_set_new(object, "value", json_real(blank->value));
        json_object_set_new(object, "tolerance", json_real(blank->tolerance));
    }
    return object;
}

void i4_json_set_quiz(json_t *object, const struct i4_quiz *quiz, bool with_answer)
{
    json_object_set_new(object, "kind", json_string(quiz->name));
    json_object_set_new(object, "question", i4_json_text(i4_text_string(&quiz->question)));
    if (quiz->figure)
        json_object_set_new(object, "network", json_string(quiz->figure));
    if (!with_answer)
        return;
    json_t *blanks = json_array();
    for (size_t i = 0; i < quiz->blank_count; i++)
        json_array_append_new(blanks, json_of_blank(&quiz->blanks[i]));
    json_object_set_new(object, "answer", i4_json_text(i4_text_string(&quiz->answer)));
    json_object_set_new(object, "working", i4_json_text(i4_text_string(&quiz->working)));
    json_object_set_new(object, "blanks", blanks);
}

bool i4_quiz_draw(const struct i4_quiz *quiz, struct i4_text *svg, struct i4_error *error)
{
    struct i4_network *network = i4_network_new(quiz->figure, NULL, error);
    const bool good =
        network && i4_diagram_svg(&(struct i4_diagram){.network = network,
                                                       .stages = i4_network_multistage(network)},
                                  svg, error);
    i4_network_free(network);
    return good;
}

static void format_figure(const json_t *answer, struct i4_text *out)
{
    i4_text_add(out, i4_json_string_of(answer, "figure"));
}

static enum i4_exit answer_figure(struct i4_request *request, const struct i4_quiz *quiz)
{
    struct i4_text svg = {0};
    struct i4_error error;
    if (!quiz->figure)
        return i4_option_value(request, "figure")
                   ? i4_refuse(request, "--figure: a %s quiz has none", quiz->name)
                   : I4_EXIT_OK;
    const bool good = i4_quiz_draw(quiz, &svg, &error);
    if (good)
        i4_answer_set(request, "figure", i4_json_text(i4_text_string(&svg)));
    i4_text_free(&svg);
    return !good                                               ? i4_request_fail(request, &error)
           : i4_request_save(request, "figure", format_figure) ? I4_EXIT_OK
                                                               : I4_EXIT_REFUSED;
}

static enum i4_exit check(struct i4_request *request, const struct i4_quiz *quiz, const char *reply)
{
    struct i4_error error;
    const bool right = i4_quiz_check(quiz, reply, &error);
    if (!right && error.kind == I4_ERROR_MEMORY)
        return i4_request_fail(request, &error);
    i4_answer_set(request, "correct", json_boolean(right));
    if (!right)
        i4_answer_set(request, "reason", i4_json_text(error.message));
    return right ? I4_EXIT_OK : I4_EXIT_WRONG;
}

static enum i4_exit run(struct i4_request *request)
{
    const char *student = i4_option_value(request, "seed");
    const char *reply = i4_option_value(request, "check");
    enum i4_language language;
    if (!student || !student[strspn(student, " \t")])
        return i4_refuse(request, "give --seed, such as the student's number");
    if (!i4_option_language(request, &language))
        return I4_EXIT_REFUSED;
    struct i4_quiz quiz;
    struct i4_error error;
    enum i4_exit status =
        i4_quiz_make(request->arguments[0], i4_quiz_seed(student), language, &quiz, &error)
            ? I4_EXIT_OK
            : i4_request_fail(request, &error);
    if (status == I4_EXIT_OK) {
        i4_json_set_quiz(request->answer, &quiz, !reply && !i4_option_value(request, "blank"));
        i4_answer_set(request, "language", json_string(language == I4_CHINESE ? "zh" : "en"));
        status = answer_figure(request, &quiz);
    }
    if (status == I4_EXIT_OK && reply)
        status = check(request, &quiz, reply);
    i4_quiz_free(&quiz);
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    const bool is_chinese = strcmp(i4_json_string_of(answer, "language"), "zh") == 0;
    i4_print(request, "%s", i4_json_string_of(answer, "question"));
    if (json_object_get(answer, "answer")) {
        i4_print(request, "\n%s\n", i4_json_string_of(answer, "working"));
        i4_print_styled(request, I4_STYLE_BOLD, "%s%s\n",
                        is_chinese ? "答案：" : "Answer: ", i4_json_string_of(answer, "answer"));
    } else if (json_object_get(answer, "reason")) {
        i4_print_styled(request, I4_STYLE_BAD, "\n%s", is_chinese ? "错误" : "Wrong");
        i4_print(request, ": %s.\n", i4_json_string_of(answer, "reason"));
    } else if (json_object_get(answer, "correct")) {
        i4_print_styled(request, I4_STYLE_GOOD, "\n%s\n", is_chinese ? "正确。" : "Right.");
    }
}

const struct i4_command i4_quiz_command = {
    .name = "quiz",
    .arguments = "KIND",
    .summary = "make an exercise for one student, with its worked answer",
    .details = "On the array, KIND is trace, clocks, speedup or skew. On networks it is\n"
               "function, path, staran, omega, metrics or latency.",
    .example = "illiac quiz path --seed 20240117",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {options},
    .run = run,
    .render = render,
};
