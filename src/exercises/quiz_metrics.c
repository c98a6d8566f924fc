/* The degree, links, diameter and bisection width of a grid and of one other network. */
#include <inttypes.h>
#include <string.h>

#include "base/array.h"
#include "exercises/kinds.h"

enum { METRICS = 4, NETWORKS = 2 };

/* In each language. */
static const char *const labels[][NETWORKS * METRICS] = {
    {"(a) degree", "(a) links", "(a) diameter", "(a) bisection", "(b) degree", "(b) links",
     "(b) diameter", "(b) bisection"},
    {"(a) 结点度", "(a) 链路数", "(a) 直径", "(a) 等分宽度", "(b) 结点度", "(b) 链路数", "(b) 直径",
     "(b) 等分宽度"}};

struct formula {
    const char *text;
    uint32_t value;
};

static void add_formulas(struct i4_quiz *quiz, size_t network, const struct formula *formulas)
{
    for (size_t i = 0; i < METRICS; i++) {
        const char *label = labels[quiz->language][network * METRICS + i];
        i4_text_add(&quiz->working, "    ");
        i4_text_add_padded(&quiz->working, label + strlen("(a) "), 11);
        i4_text_printf(&quiz->working, "%s%s%" PRIu32 "\n", formulas[i].text,
                       *formulas[i].text ? " = " : "", formulas[i].value);
        i4_quiz_answer_number(quiz, label, formulas[i].value, 0);
    }
}

/* The longer side is even, so that the best cut is straight. */
static void ask_grid(struct i4_quiz *quiz, struct i4_picker *picker)
{
    const bool wraps = i4_picker_next(picker, 2);
    const uint32_t a = 10 + 2 * i4_picker_next(picker, 8);
    const uint32_t b = 3 + i4_picker_next(picker, 7);
    const struct formula mesh[] = {
        {"", 4}, {"2AB − A − B", 2 * a * b - a - b}, {"A + B − 2", a + b - 2}, {"B", b}};
    const struct formula torus[] = {
        {"", 4}, {"2AB", 2 * a * b}, {"⌊A/2⌋ + ⌊B/2⌋", a / 2 + b / 2}, {"2B", 2 * b}};
    const char *name = wraps ? "torus" : "mesh";
    I4_SAY(quiz, question, "(a) a %s of %" PRIu32 "×%" PRIu32 " nodes\n",
           "(a) %s，%" PRIu32 "×%" PRIu32 " 个结点\n",
           I4_WORDS(quiz, name, wraps ? "二维环网" : "二维网格"), a, b);
    I4_SAY(quiz, working,
           "(a) %s:%" PRIu32 "x%" PRIu32 ", with A = %" PRIu32 " and B = %" PRIu32 "\n",
           "(a) %s:%" PRIu32 "x%" PRIu32 "，A = %" PRIu32 "，B = %" PRIu32 "\n", name, a, b, a, b);
    add_formulas(quiz, 0, wraps ? torus : mesh);
}

static void ask_other(struct i4_quiz *quiz, struct i4_picker *picker)
{
    const uint32_t k = 3 + i4_picker_next(picker, 8);
    const uint32_t n = 3 * k;
    const uint32_t cube = 1U << k;
    const struct {
        const char *name;
        const char *words;
        uint32_t nodes;
        struct formula formulas[METRICS];
    } networks[] = {
        {"line", "line", n, {{"", 2}, {"N − 1", n - 1}, {"N − 1", n - 1}, {"", 1}}},
        {"ring", "two-way ring", n, {{"", 2}, {"N", n}, {"⌊N/2⌋", n / 2}, {"", 2}}},
        {"star", "star", n, {{"N − 1", n - 1}, {"N − 1", n - 1}, {"", 2}, {"⌊N/2⌋", n / 2}}},
        {"complete",
         "complete graph",
         n,
         {{"N − 1", n - 1}, {"N(N − 1)/2", n * (n - 1) / 2}, {"", 1}, {"⌊N/2⌋⌈N/2⌉", n * n / 4}}},
        {"tree",
         "full binary tree",
         cube - 1,
         {{"", 3}, {"N − 1", cube - 2}, {"2(log₂(N + 1) − 1)", 2 * k - 2}, {"", 1}}},
        {"hypercube",
         "hypercube",
         cube,
         {{"log₂ N", k}, {"N/2 · log₂ N", k * cube / 2}, {"log₂ N", k}, {"N/2", cube / 2}}},
    };
    static const char *const chinese[] = {"线性阵列", "双向环",     "星形",
                                          "全连接",   "完全二叉树", "超立方体"};
    const size_t i = i4_picker_next(picker, I4_COUNT(networks));
    I4_SAY(quiz, question, "(b) a %s of %" PRIu32 " nodes\n", "(b) %s，%" PRIu32 " 个结点\n",
           I4_WORDS(quiz, networks[i].words, chinese[i]), networks[i].nodes);
    I4_SAY(quiz, working, "(b) %s:%" PRIu32 ", with N = %" PRIu32 "\n",
           "(b) %s:%" PRIu32 "，N = %" PRIu32 "\n", networks[i].name, networks[i].nodes,
           networks[i].nodes);
    add_formulas(quiz, 1, networks[i].formulas);
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    (void)error;
    I4_SAY(quiz, question,
           "Give the largest degree, the number of links, the diameter and "
           "the bisection\nwidth of\n",
           "求下列网络的最大结点度、链路数、直径和等分宽度：\n");
    ask_grid(quiz, picker);
    ask_other(quiz, picker);
    I4_SAY(quiz, question, "Answer with the eight numbers in that order.\n",
           "请按此顺序写出 8 个数。\n");
    return true;
}

const struct i4_quiz_kind i4_quiz_metrics = {
    {"metrics", "topology", "info"}, make, i4_quiz_check_numbers, true};
