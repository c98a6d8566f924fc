/* Count the route steps and the clocks of a short program on the ILLIAC IV. */
#include <inttypes.h>

#include "base/array.h"
#include "base/number.h"
#include "exercises/kinds.h"
#include "net/network.h"

/* The question states these, so they do not follow the machine's defaults. */
enum { ISSUE = 2, MEMORY = 7, HOP = 2, LINES = 6 };

struct timed_line {
    const char *text;
    uint32_t distance; /* of a route, or 0 */
    uint32_t clocks;
};

static const struct timed_line operations[] = {{"ADRN    $R", 0, 7},
                                               {"SBRN    $R", 0, 7},
                                               {"MLRN    $R", 0, 9},
                                               {"DVRN    $R", 0, 56},
                                               {"LDA     $R", 0, 1}};

static void add_line(struct i4_text *out, const struct timed_line *line)
{
    i4_text_printf(out, "        %s", line->text);
    if (line->distance)
        i4_text_printf(out, "%" PRIu32, line->distance);
    i4_text_add(out, "\n");
}

static void ask(struct i4_quiz *quiz, const struct timed_line *lines)
{
    I4_SAY(quiz, question,
           "The ILLIAC IV joins each of its 64 PEs to those at ±1 and ±8, mod 64. A route\n"
           "takes the fewest steps, at 2 clocks each. The array needs 7 clocks to load or\n"
           "store a row, 1 to copy a register, 7 to add or subtract, 9 to multiply and 56\nto "
           "divide.\n\n",
           "ILLIAC IV 的 64 个 PE 各与 ±1、±8（模 64）的 PE 相连。寻径走最少的步数，每步 2 "
           "个时钟周期。\n"
           "阵列从存储器读写一行需 7 个时钟周期，复制寄存器需 1 个，加减需 7 个，乘法需 9 "
           "个，除法需 56 个。\n\n");
    for (size_t i = 0; i < LINES; i++)
        add_line(&quiz->question, &lines[i]);
    I4_SAY(quiz, question,
           "\n(a) How many route steps does this program make in all?\n(b) For how many clocks is "
           "the array busy?\n"
           "(c) The control unit takes 2 clocks to issue each instruction, and does not wait\n"
           "    for the array. After how many clocks does the program end?\n",
           "\n(a) 这个程序共有多少个寻径步？\n(b) 阵列忙多少个时钟周期？\n"
           "(c) 控制部件发出每条指令需 2 个时钟周期，且不等待阵列。程序在多少个时钟周期后结束？\n");
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    struct timed_line lines[LINES] = {{"LDA     X", 0, MEMORY},
                                      [LINES - 1] = {"STA     Y", 0, MEMORY}};
    uint32_t steps = 0;
    uint32_t busy = 0;
    uint32_t end = 0;
    quiz->figure = "illiac:64";
    struct i4_network *network = i4_network_new(quiz->figure, NULL, error);
    if (!network)
        return false;
    for (size_t i = 1; i + 1 < LINES; i += 2) {
        const uint32_t distance = 2 + i4_picker_next(picker, 61);
        const uint32_t hops = i4_network_hops(network, 0, distance);
        lines[i] = (struct timed_line){"RTL     $A, ", distance, HOP * hops};
        lines[i + 1] = operations[i4_picker_next(picker, I4_COUNT(operations))];
        steps += hops;
    }
    i4_network_free(network);
    ask(quiz, lines);
    I4_SAY(quiz, working,
           "Each instruction starts once it is issued and the array is free.\nissued  clocks     "
           "end\n",
           "每条指令在已经发出且阵列空闲时开始执行。\n  发出    用时    结束\n");
    for (uint32_t i = 0; i < LINES; i++) {
        busy += lines[i].clocks;
        end = I4_MAX(end, ISSUE * (i + 1)) + lines[i].clocks;
        i4_text_printf(&quiz->working, "%6" PRIu32 "  %6" PRIu32 "  %6" PRIu32, ISSUE * (i + 1),
                       lines[i].clocks, end);
        add_line(&quiz->working, &lines[i]);
    }
    I4_SAY(quiz, working, "The routes take %" PRIu32 " and %" PRIu32 " steps.\n",
           "两次寻径分别需要 %" PRIu32 " 步和 %" PRIu32 " 步。\n", lines[1].clocks / HOP,
           lines[3].clocks / HOP);
    i4_quiz_answer_number(quiz, "(a)", steps, 0);
    i4_quiz_answer_number(quiz, "(b)", busy, 0);
    i4_quiz_answer_number(quiz, "(c)", end, 0);
    return true;
}

const struct i4_quiz_kind i4_quiz_clocks = {
    {"clocks", "timing"}, make, i4_quiz_check_numbers, true};
