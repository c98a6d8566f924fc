/* Trace a short program with masks and a route on eight PEs. */
#include <inttypes.h>

#include "exercises/kinds.h"

enum { PES = 8 };

static void add_row(struct i4_text *out, const uint32_t *values, const char *label)
{
    for (size_t pe = 0; pe < PES; pe++)
        i4_text_printf(out, "%4" PRIu32, values[pe]);
    i4_text_printf(out, "    %s\n", label);
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    static const uint32_t numbers[PES] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const char *const labels[PES] = {"PE 0", "PE 1", "PE 2", "PE 3",
                                            "PE 4", "PE 5", "PE 6", "PE 7"};
    uint32_t x[PES];
    uint32_t a[PES];
    uint32_t r[PES];
    uint64_t digits = 0x3FE;
    const uint32_t bound = 3 + i4_picker_next(picker, 4);
    const uint32_t addend = 10 * (1 + i4_picker_next(picker, 3));
    const uint32_t distance = 1 + i4_picker_next(picker, PES - 1);
    const uint32_t first = 1 + i4_picker_next(picker, 2);
    const uint32_t last = 5 + i4_picker_next(picker, 2);
    (void)error;
    I4_SAY(quiz, question,
           "Eight PEs run this program. RTL $A, k sends the RGA of each PE i to the RGR of\nPE (i "
           "+ k) mod 8.\n",
           "8 个 PE 运行下面的程序。RTL $A, k 把每个 PE i 的 RGA 送到 PE (i + k) mod 8 的 RGR。\n");
    i4_text_add(&quiz->question, "\n    X:  INT     ");
    for (size_t pe = 0; pe < PES; pe++) {
        x[pe] = i4_picker_next_bit(picker, &digits);
        a[pe] = x[pe] > bound ? x[pe] + addend : 2 * x[pe];
        r[(pe + distance) % PES] = a[pe];
        i4_text_printf(&quiz->question, "%" PRIu32 "%s", x[pe], pe + 1 < PES ? ", " : "\n");
    }
    i4_text_printf(&quiz->question,
                   "        LDA     X\n        ING     =%" PRIu32 "          ; I := RGA > %" PRIu32
                   "\n        WHERE   I\n"
                   "        ADD     =%" PRIu32
                   "\n        ELSEWHERE\n        MUL     =2\n        ENDWHERE\n"
                   "        RTL     $A, %" PRIu32 "\n        ENABLE  %" PRIu32 ", %" PRIu32
                   "        ; E := %" PRIu32 " <= PE <= %" PRIu32 "\n        ADD     $R\n\n",
                   bound, bound, addend, distance, first, last, first, last);
    I4_SAY(quiz, question, "What is in RGA at the end? Answer with eight numbers, PE 0 first.\n",
           "结束时各 PE 的 RGA 是多少？从 PE 0 开始，依次写出 8 个数。\n");
    add_row(&quiz->working, numbers, "PE");
    add_row(&quiz->working, x, "X");
    add_row(&quiz->working, a, "RGA, ENDWHERE");
    add_row(&quiz->working, r, "RGR, RTL");
    for (size_t pe = 0; pe < PES; pe++) {
        a[pe] += pe >= first && pe <= last ? r[pe] : 0;
        i4_quiz_answer_number(quiz, labels[pe], a[pe], 0);
    }
    add_row(&quiz->working, a, "RGA, ADD $R");
    I4_SAY(quiz, working, "Only PEs %" PRIu32 " to %" PRIu32 " take part in the last addition.\n",
           "只有 PE %" PRIu32 " 到 PE %" PRIu32 " 参加最后一次加法。\n", first, last);
    return true;
}

const struct i4_quiz_kind i4_quiz_trace = {
    {"trace", "masks", "routes"}, make, i4_quiz_check_numbers, false};
