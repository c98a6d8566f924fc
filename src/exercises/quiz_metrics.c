/* The degree, links, diameter and bisection width of a grid and of one other network. */
#include <inttypes.h>

#include "base/array.h"
#include "exercises/kinds.h"

enum { METRICS = 4, NETWORKS = 2 };

static const char *const metric_names[METRICS] = {"degree", "links", "diameter", "bisection"};

struct formula {
    const char *text;
    uint32_t value;
};

static void add_formulas(struct i4_quiz *quiz, size_t network, const struct formula *formulas)
{
    for (size_t i = 0; i < METRICS; i++) {
        const size_t fact = network * METRICS + i;
        quiz->facts[fact] = formulas[i].value;
        i4_text_printf(&quiz->working, "    %-10s %s%s%" PRIu32 "\n", metric_names[i],
                       formulas[i].text, *formulas[i].text ? " = " : "", formulas[i].value);
        i4_text_printf(&quiz->answer, "%s%" PRIu32, fact ? " " : "", formulas[i].value);
    }
}

/* The longer side is even, so that the best cut is straight. */
static void ask_grid(struct i4_quiz *quiz, struct i4_picker *picker)
{
    const bool wraps = i4_pick(picker, 2);
    const uint32_t a = 10 + 2 * i4_pick(picker, 8);
    const uint32_t b = 3 + i4_pick(picker, 7);
    const struct formula mesh[] = {
        {"", 4}, {"2AB − A − B", 2 * a * b - a - b}, {"A + B − 2", a + b - 2}, {"B", b}};
    const struct formula torus[] = {
        {"", 4}, {"2AB", 2 * a * b}, {"⌊A/2⌋ + ⌊B/2⌋", a / 2 + b / 2}, {"2B", 2 * b}};
    const char *name = wraps ? "torus" : "mesh";
    i4_text_printf(&quiz->question, "(a) a %s of %" PRIu32 "×%" PRIu32 " nodes\n", name, a, b);
    i4_text_printf(&quiz->working,
                   "(a) %s:%" PRIu32 "x%" PRIu32 ", with A = %" PRIu32 " and B = %" PRIu32 "\n",
                   name, a, b, a, b);
    add_formulas(quiz, 0, wraps ? torus : mesh);
}

static void ask_other(struct i4_quiz *quiz, struct i4_picker *picker)
{
    const uint32_t k = 3 + i4_pick(picker, 8);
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
    const size_t i = i4_pick(picker, I4_COUNT(networks));
    i4_text_printf(&quiz->question, "(b) a %s of %" PRIu32 " nodes\n", networks[i].words,
                   networks[i].nodes);
    i4_text_printf(&quiz->working, "(b) %s:%" PRIu32 ", with N = %" PRIu32 "\n", networks[i].name,
                   networks[i].nodes, networks[i].nodes);
    add_formulas(quiz, 1, networks[i].formulas);
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    (void)error;
    i4_text_add(&quiz->question, "Give the largest degree, the number of links, the diameter and "
                                 "the bisection\nwidth of\n");
    ask_grid(quiz, picker);
    ask_other(quiz, picker);
    i4_text_add(&quiz->question, "Answer with the eight numbers in that order.\n");
    return true;
}

static bool check(const struct i4_quiz *quiz, const struct i4_reply *reply, struct i4_error *error)
{
    if (reply->count != (size_t)NETWORKS * METRICS)
        return i4_fail(error, "expected eight numbers, not %zu", reply->count);
    for (size_t i = 0; i < reply->count; i++) {
        uint32_t given;
        if (!i4_reply_number(reply, i, &given, error))
            return false;
        if (given != quiz->facts[i])
            return i4_fail(error, "(%s) %s: not %" PRIu32, i < METRICS ? "a" : "b",
                           metric_names[i % METRICS], given);
    }
    return true;
}

const struct i4_quiz_kind i4_quiz_metrics = {{"metrics", "topology", "info"}, make, check, true};
