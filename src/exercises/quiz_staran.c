/* STARAN's control words for some exchanges and for a shift. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "exercises/kinds.h"
#include "net/multistage/control.h"

enum { BITS, FLIPS, INPUT, DISTANCE, MODULUS };
enum { EXCHANGES = 3 };

static void ask_exchanges(struct i4_quiz *quiz, struct i4_picker *picker)
{
    uint32_t *facts = quiz->facts;
    const unsigned bits = facts[BITS];
    uint64_t orders = (UINT64_C(2) << bits) - 2;
    I4_SAY(quiz, question, "(a) Which stage control word reverses each group",
           "(a) 用哪个级控制字可以实现这些交换：把每组输入倒序，每组");
    I4_SAY(quiz, working, "(a) Reversing groups of 2^k flips the lowest k bits.\n",
           "(a) 每 2^k 个一组倒序，就是把最低 k 位取反。\n");
    for (unsigned i = 0; i < EXCHANGES; i++) {
        const uint32_t size = 1U << i4_picker_next_bit(picker, &orders);
        facts[FLIPS] ^= size - 1;
        I4_SAY(quiz, question, "%s of %" PRIu32, "%s %" PRIu32 " 个",
               i ? I4_WORDS(quiz, ", then", "，再每组") : "", size);
        i4_text_add(&quiz->working, i ? "    XOR " : "        ");
        i4_notation_add_bits(&quiz->working, size - 1, bits);
        I4_SAY(quiz, working, "  groups of %" PRIu32 "\n", "  每组 %" PRIu32 " 个\n", size);
    }
    facts[INPUT] = i4_picker_next(picker, (size_t)1 << bits);
    I4_SAY(quiz, question, "?\n(b) At which output does input %" PRIu32 " then arrive?\n",
           "？\n(b) 这时输入端 %" PRIu32 " 连到哪个输出端？\n", facts[INPUT]);
    i4_notation_add_bits(&quiz->answer, facts[FLIPS], bits);
    snprintf(i4_quiz_add_blank(quiz, "(a)", 0, 0)->words, sizeof quiz->blanks->words, "%s",
             i4_text_string(&quiz->answer));
    I4_SAY(quiz, working,
           "      = %s\n(b) Output = input XOR word = %" PRIu32 " XOR %" PRIu32 " = %" PRIu32 ".\n",
           "      = %s\n(b) 输出端 = 输入端 XOR 控制字 = %" PRIu32 " XOR %" PRIu32 " = %" PRIu32
           "。\n",
           i4_text_string(&quiz->answer), facts[INPUT], facts[FLIPS], facts[INPUT] ^ facts[FLIPS]);
    i4_quiz_answer_number(quiz, "(b)", facts[INPUT] ^ facts[FLIPS], 0);
}

static bool find_shift(const struct i4_quiz *quiz, struct i4_multistage *net,
                       struct i4_signals *control, struct i4_error *error)
{
    const uint32_t *facts = quiz->facts;
    return i4_multistage_init(net, I4_MULTISTAGE_CUBE, UINT64_C(1) << facts[BITS], error) &&
           i4_signals_for_shift(net, facts[DISTANCE], facts[MODULUS], control, error);
}

static bool ask_shift(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    uint32_t *facts = quiz->facts;
    uint32_t first = i4_picker_next(picker, facts[BITS] * (facts[BITS] + 1) / 2);
    uint32_t last = 0;
    while (first > last)
        first -= ++last;
    facts[DISTANCE] = 1U << first;
    facts[MODULUS] = 2U << last;
    struct i4_multistage net;
    struct i4_signals control;
    if (!find_shift(quiz, &net, &control, error))
        return false;
    I4_SAY(quiz, question,
           "(c) Which partial stage control word shifts by +%" PRIu32 " modulo %" PRIu32 "?\n",
           "(c) 用哪个部分级控制字可以实现移 +%" PRIu32 " 模 %" PRIu32 "？\n", facts[DISTANCE],
           facts[MODULUS]);
    I4_SAY(
        quiz, working,
        "(c) A shift by 2^j modulo 2^k sets the first j + 1 signals of stages j to "
        "k − 1.\n    Here j = %" PRIu32 " and k = %" PRIu32 ".\n",
        "(c) 移 2^j 模 2^k 时，第 j 级到第 k − 1 级的前 j + 1 个信号为 1。\n    这里 j = %" PRIu32
        "，k = %" PRIu32 "。\n",
        first, last + 1);
    for (unsigned stage = 0; stage < net.bits; stage++)
        I4_SAY(quiz, working, "    stage %u: %.*s\n", "    第 %u 级：%.*s\n", stage, (int)stage + 1,
               control.word + i4_signals_place(&net, I4_SIGNALS_PARTIAL, stage, 0));
    i4_text_printf(&quiz->answer, " %s", control.word);
    snprintf(i4_quiz_add_blank(quiz, "(c)", 0, 0)->words, sizeof quiz->blanks->words, "%.31s",
             control.word);
    return true;
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    quiz->facts[BITS] = 4 + i4_picker_next(picker, 2);
    I4_SAY(quiz, question, "STARAN's flip network has %u inputs, and 1 crosses a switch.\n",
           "STARAN 的交换网络有 %u 个输入端，控制信号为 1 时开关交叉连接。\n",
           1U << quiz->facts[BITS]);
    ask_exchanges(quiz, picker);
    if (!ask_shift(quiz, picker, error))
        return false;
    I4_SAY(quiz, question,
           "Answer with all three in order. Write (a) from the highest stage "
           "down, and\n(c) from stage 0 up, with i + 1 signals for stage i.\n",
           "请依次回答三问。(a) 从最高级写起；(c) 从第 0 级写起，第 i 级有 i + 1 个信号。\n");
    return true;
}

static bool check_shift(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                        struct i4_error *error)
{
    struct i4_text word = {0};
    for (size_t i = 2; i < reply->count; i++)
        i4_text_add(&word, reply->words[i]);
    struct i4_multistage net;
    struct i4_signals wanted;
    struct i4_signals given;
    const bool readable =
        (!word.failed || i4_fail_memory(error)) && find_shift(quiz, &net, &wanted, error) &&
        i4_signals_parse(&net, I4_SIGNALS_PARTIAL, i4_text_string(&word), &given, error);
    i4_text_free(&word);
    return readable &&
           (strcmp(given.word, wanted.word) == 0 ||
            i4_fail(error, "(a) and (b) are right, but %s is not that shift", given.word));
}

static bool check(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                  struct i4_error *error)
{
    const uint32_t *facts = quiz->facts;
    if (reply->count < 3)
        return i4_fail(error, "expected a word, a number and a word");
    struct i4_multistage net;
    struct i4_signals given;
    uint32_t output;
    if (!i4_multistage_init(&net, I4_MULTISTAGE_CUBE, UINT64_C(1) << facts[BITS], error) ||
        !i4_signals_parse(&net, I4_SIGNALS_STAGE, reply->words[0], &given, error) ||
        !i4_reply_number(reply, 1, &output, error))
        return false;
    for (unsigned bit = 0; bit < net.bits; bit++)
        if ((given.word[net.bits - 1 - bit] == '1') != (facts[FLIPS] >> bit & 1))
            return i4_fail(error, "(a): %s does not make those exchanges", given.word);
    if (output != (facts[INPUT] ^ facts[FLIPS]))
        return i4_fail(error, "(a) is right, but the input does not arrive at %" PRIu32, output);
    return check_shift(quiz, reply, error);
}

const struct i4_quiz_kind i4_quiz_staran = {{"staran", "control", "cube"}, make, check, true};
