#include "exercises/quiz.h"

#include <math.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/assert.h"
#include "base/number.h"
#include "base/random.h"
#include "base/unicode.h"
#include "exercises/kinds.h"
#include "net/multistage/items.h"

static const struct i4_quiz_kind *const kinds[] = {
    &i4_quiz_function, &i4_quiz_path,  &i4_quiz_staran, &i4_quiz_omega,   &i4_quiz_metrics,
    &i4_quiz_latency,  &i4_quiz_trace, &i4_quiz_clocks, &i4_quiz_speedup, &i4_quiz_skew,
};

uint32_t i4_picker_next(struct i4_picker *picker, size_t count)
{
    /* Each digit is turned by a hash of those before it, so that small seeds vary everything. */
    picker->history = i4_random_mix(picker->history + 1);
    const uint64_t digit = picker->rest % count;
    const uint32_t picked = (uint32_t)((digit + picker->history % count) % count);
    picker->rest /= count;
    picker->history += digit;
    return picked;
}

uint32_t i4_picker_next_bit(struct i4_picker *picker, uint64_t *choices)
{
    uint64_t left = *choices;
    for (uint32_t skip = i4_picker_next(picker, (size_t)__builtin_popcountll(left)); skip > 0;
         skip--)
        left &= left - 1;
    *choices ^= left & -left;
    return (uint32_t)__builtin_ctzll(left);
}

uint64_t i4_quiz_seed(const char *student)
{
    const size_t length = strlen(student);
    uint64_t number = 0;
    uint64_t hash = 0;
    bool digits = true;
    for (size_t at = 0; at < length;) {
        int32_t character = i4_char_fold(i4_utf8_next(student, length, &at));
        if (character == I4_CHAR_DROPPED || character == ' ')
            continue;
        if (character >= 'A' && character <= 'Z')
            character += 'a' - 'A';
        digits = digits && character >= '0' && character <= '9';
        number = number * 10 + (uint64_t)(character - '0');
        hash = i4_random_mix(hash + (uint64_t)character);
    }
    return digits ? number : hash;
}

static const struct i4_quiz_kind *find_kind(const char *name)
{
    for (size_t i = 0; i < I4_COUNT(kinds); i++)
        for (size_t j = 0; j < I4_COUNT(kinds[i]->names); j++)
            if (kinds[i]->names[j] && i4_strcasecmp(name, kinds[i]->names[j]) == 0)
                return kinds[i];
    return NULL;
}

bool i4_quiz_make(const char *kind, uint64_t seed, enum i4_language language, struct i4_quiz *quiz,
                  struct i4_error *error)
{
    *quiz = (struct i4_quiz){.kind = find_kind(kind), .language = language};
    if (!quiz->kind)
        return i4_fail(error,
                       "a quiz is trace, clocks, speedup, skew, function, path, staran, omega, "
                       "metrics or latency, not '%s'",
                       kind);
    quiz->name = quiz->kind->names[0];
    struct i4_picker picker = {seed, 0};
    if (!quiz->kind->make(quiz, &picker, error))
        return false;
    return !(quiz->question.failed || quiz->answer.failed || quiz->working.failed) ||
           i4_fail_memory(error);
}

void i4_quiz_free(struct i4_quiz *quiz)
{
    i4_text_free(&quiz->question);
    i4_text_free(&quiz->answer);
    i4_text_free(&quiz->working);
}

struct i4_quiz_blank *i4_quiz_add_blank(struct i4_quiz *quiz, const char *label, double value,
                                        double tolerance)
{
    I4_ASSERT(quiz->blank_count < I4_QUIZ_BLANKS);
    quiz->blanks[quiz->blank_count] =
        (struct i4_quiz_blank){.label = label, .value = value, .tolerance = tolerance};
    return &quiz->blanks[quiz->blank_count++];
}

void i4_quiz_answer_number(struct i4_quiz *quiz, const char *label, double value, double tolerance)
{
    i4_quiz_add_blank(quiz, label, value, tolerance);
    i4_text_printf(&quiz->answer, "%s%.*g", quiz->answer.length ? " " : "", tolerance > 0 ? 4 : 15,
                   value);
}

static bool read_number(const struct i4_quiz_reply *reply, size_t index, bool is_whole,
                        double *number, struct i4_error *error)
{
    const char *word = reply->words[index];
    uint32_t whole = 0;
    char *end = NULL;
    if (is_whole && !i4_reply_number(reply, index, &whole, error))
        return false;
    *number = is_whole ? whole : i4_float_read(word, &end);
    if (end && strcmp(end, "%") == 0)
        *number /= 100;
    else if (end && *end)
        return i4_fail(error, "'%s' is not a number", word);
    return true;
}

bool i4_quiz_check_numbers(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                           struct i4_error *error)
{
    if (reply->count != quiz->blank_count)
        return i4_fail(error, "expected %zu numbers, not %zu", quiz->blank_count, reply->count);
    for (size_t i = 0; i < reply->count; i++) {
        const struct i4_quiz_blank *blank = &quiz->blanks[i];
        double number = 0;
        if (!read_number(reply, i, blank->tolerance == 0, &number, error))
            return false;
        if (!(fabs(number - blank->value) <= blank->tolerance * blank->value))
            return i4_fail(error, "%s: not %s", blank->label, reply->words[i]);
    }
    return true;
}

bool i4_reply_number(const struct i4_quiz_reply *reply, size_t index, uint32_t *number,
                     struct i4_error *error)
{
    uint64_t value;
    if (!i4_count_parse(reply->words[index], 0, UINT32_MAX, &value, error))
        return false;
    *number = (uint32_t)value;
    return true;
}

static bool cut_words(struct i4_items *items, bool labelled, struct i4_quiz_reply *reply,
                      struct i4_error *error)
{
    for (char *at = items->next; *at; at++) {
        if (at[0] == '-' && at[1] == '>')
            at[0] = at[1] = ' ';
        const bool joins_numbers =
            *at == '-' && at > items->next && i4_is_digit((unsigned char)at[-1]);
        if (joins_numbers || strchr("()[]{}=:", *at))
            *at = ' ';
    }
    for (const char *word; (word = i4_items_next(items));) {
        if (labelled && strchr("abcd", *word) && !word[1])
            continue;
        if (reply->count == I4_REPLY_WORDS)
            return i4_fail(error, "an answer has at most %d words", I4_REPLY_WORDS);
        reply->words[reply->count++] = word;
    }
    return reply->count > 0 || i4_fail(error, "expected an answer");
}

bool i4_quiz_check(const struct i4_quiz *quiz, const char *answer, struct i4_error *error)
{
    struct i4_quiz_reply reply = {.text = answer};
    struct i4_items items;
    const bool right = i4_items_open(&items, answer, "an answer", error) &&
                       cut_words(&items, quiz->kind->has_parts, &reply, error) &&
                       quiz->kind->check(quiz, &reply, error);
    i4_items_close(&items);
    return right;
}
