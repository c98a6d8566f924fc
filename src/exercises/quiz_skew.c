/* Skewed storage: how many memory cycles do a row, a column and the diagonal of a matrix take? */
#include <inttypes.h>

#include "base/array.h"
#include "base/number.h"
#include "exercises/kinds.h"

enum { SIDE = 8, MAX_BANKS = 17 };

/* Element k of the line is in bank (first + k × stride) mod banks. */
static void work_out(struct i4_quiz *quiz, const char *label, uint32_t first, uint32_t stride,
                     uint32_t banks)
{
    uint32_t counts[MAX_BANKS] = {0};
    uint32_t cycles = 0;
    i4_text_add(&quiz->working, label);
    for (uint32_t k = 0; k < SIDE; k++) {
        const uint32_t bank = (first + k * stride) % banks;
        counts[bank]++;
        cycles = I4_MAX(cycles, counts[bank]);
        i4_text_printf(&quiz->working, "%3" PRIu32, bank);
    }
    i4_text_printf(&quiz->working, "  →  %" PRIu32 "\n", cycles);
    i4_quiz_answer_number(quiz, label, cycles, 0);
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    static const uint32_t bank_counts[] = {8, 9, 10, 12, 16, MAX_BANKS};
    const uint32_t banks = bank_counts[i4_picker_next(picker, I4_COUNT(bank_counts))];
    const uint32_t down = 2 + i4_picker_next(picker, 7);
    const uint32_t across = 2 + i4_picker_next(picker, 3);
    const uint32_t row = i4_picker_next(picker, SIDE);
    const uint32_t column = i4_picker_next(picker, SIDE);
    const uint32_t bank = (down * row + across * column) % banks;
    (void)error;
    I4_SAY(quiz, question,
           "An 8×8 matrix is stored in %" PRIu32 " memory banks, with A[i, j] in bank (%" PRIu32
           "i + %" PRIu32 "j) mod %" PRIu32 ".\n"
           "Both i and j count from 0. Each bank can deliver one word in a cycle.\n"
           "(a) Which bank holds A[%" PRIu32 ", %" PRIu32 "]?\n"
           "How many cycles does it take to read (b) a row, (c) a column, (d) the main diagonal?\n",
           "8×8 矩阵错位存放在 %" PRIu32 " 个存储体中，A[i, j] 在第 (%" PRIu32 "i + %" PRIu32
           "j) mod %" PRIu32 " 号存储体。\n"
           "i 和 j 都从 0 开始。每个存储体在一个周期内只能读出一个字。\n"
           "(a) A[%" PRIu32 ", %" PRIu32 "] 在哪个存储体？\n"
           "读出 (b) 一行、(c) 一列、(d) 主对角线，各需要几个周期？\n",
           banks, down, across, banks, row, column);
    i4_text_printf(&quiz->working,
                   "(a) (%" PRIu32 " × %" PRIu32 " + %" PRIu32 " × %" PRIu32 ") mod %" PRIu32
                   " = %" PRIu32 "\n",
                   down, row, across, column, banks, bank);
    I4_SAY(quiz, working,
           "The bank that is used most often sets the time. The eight elements are in:\n",
           "所需周期数取决于被访问次数最多的存储体。8 个元素所在的存储体为：\n");
    i4_quiz_answer_number(quiz, "(a)", bank, 0);
    work_out(quiz, "(b)", down * row, across, banks);
    work_out(quiz, "(c)", across * column, down, banks);
    work_out(quiz, "(d)", 0, down + across, banks);
    return true;
}

const struct i4_quiz_kind i4_quiz_skew = {
    {"skew", "banks", "skewed-storage"}, make, i4_quiz_check_numbers, true};
