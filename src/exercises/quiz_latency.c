/* How long does a message take under one kind of switching? */
#include <math.h>

#include "base/array.h"
#include "exercises/kinds.h"
#include "exercises/latency.h"
#include "exercises/units.h"

/* Facts 0 to 4 are the choice made for each row. */
static const struct {
    enum i4_latency_term term;
    const char *choices[10];
} rows[] = {
    {I4_LATENCY_SWITCHING, {"store-and-forward", "circuit", "cut-through", "wormhole"}},
    {I4_LATENCY_BANDWIDTH, {"10 Mb/s", "40 Mb/s", "100 Mb/s", "1 Gb/s", "20 MB/s", "50 MB/s"}},
    {I4_LATENCY_LENGTH,
     {"48 bytes", "64 bytes", "80 bytes", "100 bytes", "128 bytes", "160 bytes", "200 bytes",
      "256 bytes"}},
    {I4_LATENCY_HEADER, {"4 bytes", "6 bytes", "8 bytes", "12 bytes"}},
    {I4_LATENCY_INTERMEDIATE, {"2", "3", "4", "5", "6", "7", "8", "9"}},
};

static bool solve(const struct i4_quiz *quiz, const char **terms, struct i4_latency *latency,
                  struct i4_text *working, struct i4_error *error)
{
    for (size_t i = 0; i < I4_COUNT(rows); i++)
        terms[rows[i].term] = rows[i].choices[quiz->facts[i]];
    return i4_latency_solve(terms, latency, working, error);
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    static const char *const chinese[] = {"存储转发", "线路交换", "虚拟直通", "虫蚀寻径"};
    for (size_t i = 0; i < I4_COUNT(rows); i++) {
        size_t count = 1;
        while (rows[i].choices[count])
            count++;
        quiz->facts[i] = i4_picker_next(picker, count);
    }
    const char *terms[I4_LATENCY_TERMS] = {NULL};
    struct i4_latency latency;
    I4_SAY(quiz, working,
           "L is the length, h the header, B the bandwidth and D the nodes on the way.\n",
           "L 是消息长度，h 是头部长度，B 是带宽，D 是中间结点数。\n");
    if (!solve(quiz, terms, &latency, &quiz->working, error))
        return false;
    I4_SAY(quiz, question,
           "A message of %s crosses %s intermediate nodes, on links of %s.\n"
           "Its header or probe is %s. How long does %s switching take?\n"
           "Answer to three figures, with a unit. M is 10⁶ and G is 10⁹.\n",
           "一条长 %s 的消息经过 %s 个中间结点，链路带宽为 %s。\n其头部或探测包长 "
           "%s。采用%s方式需要多少时间？\n保留三位有效数字，并写明单位。M 表示 10⁶，G 表示 10⁹。\n",
           terms[I4_LATENCY_LENGTH], terms[I4_LATENCY_INTERMEDIATE], terms[I4_LATENCY_BANDWIDTH],
           terms[I4_LATENCY_HEADER],
           I4_WORDS(quiz, terms[I4_LATENCY_SWITCHING], chinese[quiz->facts[0]]));
    i4_quiz_add_blank(quiz, "(µs)", latency.time * 1e6, I4_QUIZ_ROUNDING);
    i4_text_add(&quiz->answer, i4_quantity_format(latency.time, I4_TIME).text);
    return true;
}

static bool check(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                  struct i4_error *error)
{
    const char *terms[I4_LATENCY_TERMS] = {NULL};
    struct i4_latency latency;
    struct i4_text working = {0};
    double given;
    const bool readable = solve(quiz, terms, &latency, &working, error) &&
                          i4_quantity_parse(reply->text, I4_TIME, &given, error);
    i4_text_free(&working);
    return readable &&
           (fabs(given - latency.time) <= I4_QUIZ_ROUNDING * latency.time ||
            i4_fail(error, "it does not take %s", i4_quantity_format(given, I4_TIME).text));
}

const struct i4_quiz_kind i4_quiz_latency = {{"latency"}, make, check, false};
