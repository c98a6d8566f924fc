/* Do four messages cross an Omega network at once, and if not, where do they collide? */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/ascii.h"
#include "exercises/kinds.h"
#include "net/multistage/control.h"

enum { CONFLICTS }; /* a bit for each switch */
enum { SIZE = 8, MESSAGES = 4, SETS_OF_SOURCES = 70 };

static void pick_pairs(struct i4_picker *picker, uint32_t *sources, uint32_t *destinations)
{
    uint32_t set = 0;
    for (uint32_t left = i4_picker_next(picker, SETS_OF_SOURCES) + 1; left > 0;)
        left -= __builtin_popcount(++set) == MESSAGES;
    uint64_t outputs = (1U << SIZE) - 1;
    for (size_t i = 0; i < MESSAGES; i++, set &= set - 1) {
        sources[i] = (uint32_t)__builtin_ctz(set);
        destinations[i] = i4_picker_next_bit(picker, &outputs);
    }
}

static void add_pair(struct i4_text *text, const struct i4_plan *plan, uint32_t pair)
{
    i4_text_printf(text, "%" PRIu32 "→%" PRIu32, plan->pairs.sources[pair],
                   plan->pairs.destinations[pair]);
}

static void show_path(struct i4_text *text, const struct i4_plan *plan, uint32_t pair)
{
    const struct i4_multistage *net = &plan->net;
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    i4_multistage_trace(net, plan->pairs.sources[pair], plan->routes[pair], lines);
    add_pair(text, plan, pair);
    i4_text_add(text, "  tag ");
    i4_notation_add_bits(text, plan->pairs.destinations[pair], net->bits);
    for (unsigned column = 0; column < net->columns; column++) {
        char name[I4_SWITCH_NAME_SIZE];
        i4_text_printf(text, "  %s %s",
                       i4_switch_name(net, column, i4_multistage_row(net, lines[column]), name),
                       i4_port_name(net, i4_route_port(net, plan->routes[pair], column), name));
    }
    i4_text_add(text, "\n");
}

static void work_out(struct i4_quiz *quiz, const struct i4_plan *plan)
{
    I4_SAY(quiz, working,
           "Each bit of the destination, the highest first, chooses an "
           "output: 0 is the upper.\n",
           "终端地址的各位从高到低依次选择开关的输出端：0 为上输出端。\n");
    for (uint32_t pair = 0; pair < MESSAGES; pair++)
        show_path(&quiz->working, plan, pair);
    for (size_t i = 0; i < plan->conflicts.count; i++) {
        const struct i4_clash *clash = &plan->conflicts.items[i];
        char name[I4_SWITCH_NAME_SIZE];
        i4_switch_name(&plan->net, clash->column, clash->row, name);
        quiz->facts[CONFLICTS] |= 1U << (clash->column * plan->net.rows + clash->row);
        i4_text_printf(&quiz->answer, "%s %s", i ? "" : "blocked at", name);
        add_pair(&quiz->working, plan, clash->pairs[0]);
        I4_SAY(quiz, working, " and ", " 与 ");
        add_pair(&quiz->working, plan, clash->pairs[1]);
        I4_SAY(quiz, working, " first want the same output at %s.\n",
               " 首先在 %s 争用同一输出端。\n", name);
    }
    if (!plan->blocked) {
        I4_SAY(quiz, working, "No two want the same output of any switch.\n",
               "任何开关上都没有两条路径争用同一输出端。\n");
        i4_text_add(&quiz->answer, "passes");
    }
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    uint32_t sources[MESSAGES];
    uint32_t destinations[MESSAGES];
    pick_pairs(picker, sources, destinations);
    const struct i4_stage_pairs pairs = {MESSAGES, sources, destinations};
    struct i4_multistage net;
    if (!i4_multistage_init(&net, I4_MULTISTAGE_OMEGA, SIZE, error))
        return false;
    struct i4_plan *plan = i4_plan_new(&net, &pairs, NULL, error);
    if (!plan)
        return false;
    I4_SAY(quiz, question,
           "An Omega network has 8 inputs and the switches A–D, E–H and I–L, "
           "lettered down\neach column from the inputs. Can",
           "8 个输入端的 Omega 网络有开关 A–D、E–H 和 I–L，从输入端起每列自上而下编号。\n连接");
    for (uint32_t pair = 0; pair < MESSAGES; pair++) {
        i4_text_add(&quiz->question, pair == 0             ? " "
                                     : pair + 1 < MESSAGES ? ", "
                                                           : I4_WORDS(quiz, " and ", " 和 "));
        add_pair(&quiz->question, plan, pair);
    }
    I4_SAY(quiz, question,
           " cross it at once?\nAnswer \"passes\", or name a switch where two "
           "of them first want one output.\n",
           " 能否同时实现？\n若能，请答“passes”；否则写出两条路径首先争用同一输出端的一个开关。\n");
    work_out(quiz, plan);
    quiz->figure = "omega:8";
    snprintf(i4_quiz_add_blank(quiz, "", 0, 0)->words, sizeof quiz->blanks->words, "%s",
             i4_text_string(&quiz->answer) +
                 (plan->blocked && !quiz->answer.failed ? strlen("blocked at ") : 0));
    i4_plan_free(plan);
    return true;
}

static bool is_among(const char *word, const char *const *list)
{
    while (*list && i4_strcasecmp(word, *list) != 0)
        list++;
    return *list;
}

static bool check(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                  struct i4_error *error)
{
    static const char *const yes[] = {"passes", "pass", "yes", "能", "通过", NULL};
    static const char *const filler[] = {"no",  "blocked", "blocks",   "at",
                                         "and", "switch",  "switches", NULL};
    const uint32_t conflicts = quiz->facts[CONFLICTS];
    if (reply->count == 1 && is_among(reply->words[0], yes))
        return !conflicts || i4_fail(error, "they do not all pass at once");
    struct i4_multistage net;
    if (!i4_multistage_init(&net, I4_MULTISTAGE_OMEGA, SIZE, error))
        return false;
    bool named = false;
    for (size_t i = 0; i < reply->count; i++) {
        unsigned column;
        uint32_t row;
        if (is_among(reply->words[i], filler))
            continue;
        if (!i4_switch_parse(&net, reply->words[i], &column, &row, error))
            return false;
        if (!(conflicts >> (column * net.rows + row) & 1))
            return i4_fail(error, "no two paths first want one output at %s", reply->words[i]);
        named = true;
    }
    return named || i4_fail(error, "expected \"passes\", or the letter of a switch");
}

const struct i4_quiz_kind i4_quiz_omega = {{"omega", "blocking", "permute"}, make, check, false};
