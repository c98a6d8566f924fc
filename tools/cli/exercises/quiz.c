/* illiac net quiz */
#include "net/exercises/quiz.h"
#include "cli/cli.h"

static void show(struct cli *cli, const struct i4_quiz *quiz, bool with_answer)
{
    cli_answer(cli, "kind", json_string(quiz->name));
    cli_answer(cli, "question", cli_json_text(i4_text_string(&quiz->question)));
    cli_print(cli, "%s", i4_text_string(&quiz->question));
    if (!with_answer)
        return;
    cli_answer(cli, "answer", cli_json_text(i4_text_string(&quiz->answer)));
    cli_answer(cli, "working", cli_json_text(i4_text_string(&quiz->working)));
    cli_print(cli, "\n%s\n", i4_text_string(&quiz->working));
    cli_print_styled(cli, CLI_BOLD, "Answer: %s\n", i4_text_string(&quiz->answer));
}

static enum cli_exit check(struct cli *cli, const struct i4_quiz *quiz, const char *answer)
{
    struct i4_error error;
    const bool right = i4_quiz_check(quiz, answer, &error);
    if (!right && error.kind == I4_ERROR_MEMORY)
        return cli_fail(cli, &error);
    show(cli, quiz, false);
    cli_answer(cli, "correct", json_boolean(right));
    if (right) {
        cli_print_styled(cli, CLI_GOOD, "\nRight.\n");
        return CLI_OK;
    }
    cli_answer(cli, "reason", cli_json_text(error.message));
    cli_print_styled(cli, CLI_BAD, "\nWrong");
    cli_print(cli, ": %s.\n", error.message);
    return CLI_WRONG;
}

static enum cli_exit run(struct cli *cli)
{
    const char *student = cli_value(cli, "seed");
    if (!student || !student[strspn(student, " \t")])
        return cli_refuse(cli, "give --seed, such as the student's number");
    struct i4_quiz quiz;
    struct i4_error error;
    enum cli_exit status = CLI_OK;
    if (!i4_quiz_make(cli->arguments[0], i4_quiz_seed(student), &quiz, &error))
        status = cli_fail(cli, &error);
    else if (cli_value(cli, "check"))
        status = check(cli, &quiz, cli_value(cli, "check"));
    else
        show(cli, &quiz, !cli_value(cli, "blank"));
    i4_quiz_free(&quiz);
    return status;
}

static const struct cli_option options[] = {
    {"seed", "STUDENT", "a student's number or name, which chooses the exercise", 0},
    {"blank", NULL, "give the question alone", 0},
    {"check", "ANSWER", "mark an answer: exit 0 if it is right, and 1 if not", 0},
    {0},
};

const struct cli_command cli_net_quiz_command = {
    .name = "quiz",
    .arguments = "KIND",
    .summary = "make an exercise for one student, with its worked answer",
    .details = "KIND is function, path, staran, omega, metrics or latency.",
    .example = "illiac net quiz path --seed 20240117",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = {options},
    .run = run,
};
