/* Where does a composition of three interconnection functions send a terminal? */
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "exercises/kinds.h"
#include "net/function.h"

enum { RESULT };

static void add_value(struct i4_text *text, uint32_t value, unsigned bits)
{
    i4_text_printf(text, "%2" PRIu32 " = ", value);
    i4_notation_add_bits(text, value, bits);
}

static void work_out(struct i4_quiz *quiz, const struct i4_function *function, uint32_t x,
                     unsigned bits)
{
    I4_SAY(quiz, working, "The innermost function acts first.\n", "最内层的函数最先作用。\n");
    add_value(&quiz->working, x, bits);
    for (size_t stage = 0; stage < i4_function_stages(function); stage++) {
        x = i4_function_apply_stage(function, stage, x);
        i4_text_add(&quiz->working, "\n");
        add_value(&quiz->working, x, bits);
        i4_text_add(&quiz->working, "  after ");
        i4_function_stage_name(function, stage, &quiz->working);
        i4_text_add(&quiz->working, ": ");
        i4_function_stage_rule(function, stage, &quiz->working);
    }
    i4_text_add(&quiz->working, "\n");
    i4_quiz_answer_number(quiz, "", x, 0);
    quiz->facts[RESULT] = x;
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    static const char *const moves[] = {"shuffle",       "unshuffle",    "butterfly",
                                        "reverse",       "subshuffle3",  "supershuffle3",
                                        "subbutterfly3", "superreverse3"};
    static const char *const sums[] = {"cube", "pm2+", "pm2-"};
    const unsigned bits = 4 + i4_picker_next(picker, 3);
    const uint32_t x = i4_picker_next(picker, (size_t)1 << bits);
    const char *inner = moves[i4_picker_next(picker, I4_COUNT(moves))];
    const char *middle = sums[i4_picker_next(picker, I4_COUNT(sums))];
    const uint32_t bit = i4_picker_next(picker, bits);
    const char *outer = moves[i4_picker_next(picker, I4_COUNT(moves))];
    char name[64];
    snprintf(name, sizeof name, "%s(%s%" PRIu32 "(%s))", outer, middle, bit, inner);
    struct i4_function *function = i4_function_new(name, 1U << bits, error);
    if (!function)
        return false;
    I4_SAY(quiz, question,
           "%u terminals are joined by the function %s.\n"
           "To which terminal does %" PRIu32 " send? Answer with its number.\n",
           "%u 个端口按互连函数 %s 连接。\n%" PRIu32 " 号端口连到哪个端口？请写出其编号。\n",
           1U << bits, name, x);
    work_out(quiz, function, x, bits);
    i4_function_free(function);
    return true;
}

static bool check(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                  struct i4_error *error)
{
    uint32_t given;
    if (reply->count != 1)
        return i4_fail(error, "expected one number, such as 13 or 0b1101");
    return i4_reply_number(reply, 0, &given, error) &&
           (given == quiz->facts[RESULT] || i4_fail(error, "it does not go to %" PRIu32, given));
}

const struct i4_quiz_kind i4_quiz_function = {{"function", "functions", "map"}, make, check, false};
