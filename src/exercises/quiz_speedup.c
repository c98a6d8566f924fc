/* The time, speed-up and efficiency of a sum by recursive doubling. */
#include <inttypes.h>

#include "exercises/kinds.h"

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    const uint32_t steps = 3 + i4_picker_next(picker, 6);
    const uint32_t each = 2 + i4_picker_next(picker, 24);
    const uint32_t add = 2 + i4_picker_next(picker, 8);
    const uint32_t route = 1 + i4_picker_next(picker, 6);
    const uint32_t pes = 1U << steps;
    const uint32_t serial = (pes * each - 1) * add;
    const uint32_t parallel = (each - 1) * add + steps * (route + add);
    const double speedup = (double)serial / parallel;
    (void)error;
    I4_SAY(quiz, question,
           "%" PRIu32 " numbers are spread evenly over %" PRIu32
           " PEs. Each PE adds up its own, and then the\n"
           "partial sums are added by recursive doubling. An addition takes %" PRIu32
           " clocks, a route\n"
           "of any distance takes %" PRIu32 ", and nothing else takes any time.\n"
           "(a) How many clocks does the sum take?\n(b) What is the speed-up over one PE that adds "
           "all the numbers?\n"
           "(c) What is the efficiency, as a fraction? Give (b) and (c) to three figures.\n",
           "%" PRIu32 " 个数平均分布在 %" PRIu32
           " 个 PE 中。每个 PE 先求自己的数之和，再用递归倍增法把部分和相加。\n"
           "一次加法需 %" PRIu32 " 个时钟周期，一次任意距离的寻径需 %" PRIu32
           " 个，其他操作不计时间。\n"
           "(a) 求和共需多少个时钟周期？\n(b) 与单个 PE 求全部数之和相比，加速比是多少？\n"
           "(c) 效率是多少（用小数表示）？(b) 和 (c) 保留三位有效数字。\n",
           pes * each, pes, add, route);
    I4_SAY(quiz, working,
           "Each PE has %" PRIu32 " numbers, and doubling takes log₂ %" PRIu32 " = %" PRIu32
           " steps.\n",
           "每个 PE 有 %" PRIu32 " 个数，递归倍增需要 log₂ %" PRIu32 " = %" PRIu32 " 步。\n", each,
           pes, steps);
    i4_text_printf(
        &quiz->working,
        "(a) %" PRIu32 " × %" PRIu32 " + %" PRIu32 " × (%" PRIu32 " + %" PRIu32 ") = %" PRIu32 "\n"
        "(b) %" PRIu32 " × %" PRIu32 " / %" PRIu32 " = %.4g\n(c) %.4g / %" PRIu32 " = %.4g\n",
        each - 1, add, steps, route, add, parallel, pes * each - 1, add, parallel, speedup, speedup,
        pes, speedup / pes);
    i4_quiz_answer_number(quiz, "(a)", parallel, 0);
    i4_quiz_answer_number(quiz, "(b)", speedup, I4_QUIZ_ROUNDING);
    i4_quiz_answer_number(quiz, "(c)", speedup / pes, I4_QUIZ_ROUNDING);
    return true;
}

const struct i4_quiz_kind i4_quiz_speedup = {
    {"speedup", "speed-up", "efficiency"}, make, i4_quiz_check_numbers, true};
