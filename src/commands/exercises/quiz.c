/* illiac net quiz */
#include "exercises/quiz.h"
#include "commands/request.h"

static void show(struct i4_request *request, const struct i4_quiz *quiz, bool with_answer)
{
    i4_answer_set(request, "kind", json_string(quiz->name));
    i4_answer_set(request, "question", i4_json_text(i4_text_string(&quiz->question)));
    i4_print(request, "%s", i4_text_string(&quiz->question));
    if (!with_answer)
        return;
    i4_answer_set(request, "answer", i4_json_text(i4_text_string(&quiz->answer)));
    i4_answer_set(request, "working", i4_json_text(i4_text_string(&quiz->working)));
    i4_print(request, "\n%s\n", i4_text_string(&quiz->working));
    i4_print_styled(request, I4_STYLE_BOLD, "Answer: %s\n", i4_text_string(&quiz->answer));
}

static enum i4_exit check(struct i4_request *request, const struct i4_quiz *quiz,
                          const char *answer)
{
    struct i4_error error;
    const bool right = i4_quiz_check(quiz, answer, &error);
    if (!right && error.kind == I4_ERROR_MEMORY)
        return i4_request_fail(request, &error);
    show(request, quiz, false);
    i4_answer_set(request, "correct", json_boolean(right));
    if (right) {
        i4_print_styled(request, I4_STYLE_GOOD, "\nRight.\n");
        return I4_EXIT_OK;
    }
    i4_answer_set(request, "reason", i4_json_text(error.message));
    i4_print_styled(request, I4_STYLE_BAD, "\nWrong");
    i4_print(request, ": %s.\n", error.message);
    return I4_EXIT_WRONG;
}

static enum i4_exit run(struct i4_request *request)
{
    const char *student = i4_option_value(request, "seed");
    if (!student || !student[strspn(student, " \t")])
        return i4_refuse(request, "give --seed, such as the student's number");
    struct i4_quiz quiz;
    struct i4_error error;
    enum i4_exit status = I4_EXIT_OK;
    if (!i4_quiz_make(request->arguments[0], i4_quiz_seed(student), &quiz, &error))
        status = i4_request_fail(request, &error);
    else if (i4_option_value(request, "check"))
        status = check(request, &quiz, i4_option_value(request, "check"));
    else
        show(request, &quiz, !i4_option_value(request, "blank"));
    i4_quiz_free(&quiz);
    return status;
}

static const struct i4_option options[] = {
    {"seed", "STUDENT", "a student's number or name, which chooses the exercise", 0},
    {"blank", NULL, "give the question alone", 0},
    {"check", "ANSWER", "mark an answer: exit 0 if it is right, and 1 if not", 0},
    {0},
};

const struct i4_command i4_net_quiz_command = {
    .name = "quiz",
    .arguments = "KIND",
    .summary = "make an exercise for one student, with its worked answer",
    .details = "KIND is function, path, staran, omega, metrics or latency.",
    .example = "illiac net quiz path --seed 20240117",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {options},
    .run = run,
};
