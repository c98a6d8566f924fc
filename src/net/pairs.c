#include "net/pairs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "net/function.h"
#include "net/notation.h"

struct list {
    const char *at;
    uint32_t size;
    struct i4_pairs *pairs;
    size_t capacities[2];
    struct i4_error *error;
};

static bool make_room(struct list *list, size_t more)
{
    struct i4_pairs *pairs = list->pairs;
    if (pairs->count + more > I4_MAX_TERMINALS)
        return i4_fail(list->error, "there are more than the limit of %d (2^24) pairs",
                       I4_MAX_TERMINALS);
    return (I4_RESERVE(pairs->sources, list->capacities[0], pairs->count + more) &&
            I4_RESERVE(pairs->destinations, list->capacities[1], pairs->count + more)) ||
           i4_fail_memory(list->error);
}

static void add_pair(struct i4_pairs *pairs, uint32_t source, uint32_t destination)
{
    pairs->sources[pairs->count] = source;
    pairs->destinations[pairs->count++] = destination;
}

static bool read_destination(struct list *list, uint32_t source)
{
    uint32_t destination = 0;
    if (!i4_notation_node(&list->at, list->size, &destination, list->error) || !make_room(list, 1))
        return false;
    add_pair(list->pairs, source, destination);
    return true;
}

/* Reads "(1,5)". */
static bool read_tuple(struct list *list)
{
    uint32_t source = 0;
    if (!i4_notation_accept(&list->at, "("))
        return i4_fail_expected(list->error, list->at, "a pair such as (1,5)");
    if (!i4_notation_node(&list->at, list->size, &source, list->error))
        return false;
    const bool comma = i4_notation_accept(&list->at, ",");
    if (comma && !read_destination(list, source))
        return false;
    return (comma && i4_notation_accept(&list->at, ")")) ||
           i4_fail(list->error, "write pairs as (0,5),(1,4), or cycles with no commas between "
                                "them, as (0 5 2)(1 4)");
}

/* Reads "1->5", "1->{2,3}" or "1->*". */
static bool read_arrow(struct list *list)
{
    uint32_t source = 0;
    if (!i4_notation_node(&list->at, list->size, &source, list->error))
        return false;
    if (!i4_notation_accept(&list->at, "->"))
        return i4_fail_expected(list->error, list->at, "'->'");
    if (i4_notation_accept(&list->at, "*")) {
        if (!make_room(list, list->size))
            return false;
        for (uint32_t destination = 0; destination < list->size; destination++)
            add_pair(list->pairs, source, destination);
        return true;
    }
    if (!i4_notation_accept(&list->at, "{"))
        return read_destination(list, source);
    do {
        if (!read_destination(list, source))
            return false;
        i4_notation_accept(&list->at, ",");
    } while (!i4_notation_accept(&list->at, "}"));
    return true;
}

static int compare_words(const void *a, const void *b)
{
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool refuse_repeats(const struct i4_pairs *pairs, struct i4_error *error)
{
    uint64_t *words = malloc((pairs->count + 1) * sizeof *words);
    if (!words)
        return i4_fail_memory(error);
    for (size_t i = 0; i < pairs->count; i++)
        words[i] = (uint64_t)pairs->sources[i] << 32 | pairs->destinations[i];
    qsort(words, pairs->count, sizeof *words, compare_words);
    bool distinct = true;
    for (size_t i = 1; distinct && i < pairs->count; i++)
        distinct =
            words[i] != words[i - 1] || i4_fail(error, "%" PRIu64 "->%" PRIu32 " is given twice",
                                                words[i] >> 32, (uint32_t)words[i]);
    free(words);
    return distinct;
}

static bool classify(struct i4_pairs *pairs, uint32_t size, struct i4_error *error)
{
    enum { SENDS = 1, RECEIVES = 2 };
    uint8_t *roles = calloc(size, 1);
    if (!roles)
        return i4_fail_memory(error);
    for (size_t i = 0; i < pairs->count; i++) {
        pairs->multicast |= (roles[pairs->sources[i]] & SENDS) != 0;
        pairs->merging |= (roles[pairs->destinations[i]] & RECEIVES) != 0;
        roles[pairs->sources[i]] |= SENDS;
        roles[pairs->destinations[i]] |= RECEIVES;
    }
    free(roles);
    return !(pairs->multicast && pairs->merging) || refuse_repeats(pairs, error);
}

/* Steps over the bracket that opens a whole list, and gives the one that must close it, or "". */
static const char *open_list(const char **at)
{
    return i4_notation_accept(at, "{") ? "}" : i4_notation_accept(at, "[") ? "]" : "";
}

/* "(0,5),(1,4)" is a list of pairs, but "(0,5)(1,4)" and a lone "(0,5)" are cycles. */
static bool has_tuples(const char *at)
{
    const bool bracketed = *open_list(&at);
    if (!i4_notation_accept(&at, "("))
        return false;
    at += strcspn(at, ")");
    return i4_notation_accept(&at, ")") &&
           (bracketed || i4_notation_accept(&at, ",") || i4_notation_accept(&at, ";"));
}

static bool read_list(struct list *list, bool (*read_item)(struct list *), const char *text)
{
    const char *closing = open_list(&list->at);
    bool read;
    do {
        read = read_item(list);
        list->at += strspn(list->at, " ,;");
    } while (read && *list->at && *list->at != *closing);
    if (read && (!i4_notation_accept(&list->at, closing) || list->at[strspn(list->at, " ")]))
        read = i4_fail_expected(list->error, list->at, *list->at ? "the end" : closing);
    if (read && classify(list->pairs, list->size, list->error))
        return true;
    i4_notation_blame(list->error, "pairs", text);
    return false;
}

static bool list_function(struct list *list, const char *text)
{
    struct i4_function *function = i4_function_new(text, list->size, list->error);
    const bool listed = function && make_room(list, list->size);
    for (uint32_t x = 0; listed && x < list->size; x++)
        add_pair(list->pairs, x, i4_function_apply(function, x));
    i4_function_free(function);
    return listed;
}

bool i4_pairs_parse(const char *text, uint32_t size, struct i4_pairs *pairs, struct i4_error *error)
{
    *pairs = (struct i4_pairs){0};
    struct i4_text plain = {0};
    bool read = i4_notation_normalise(text, &plain, error);
    if (read) {
        struct list list = {.at = plain.bytes, .size = size, .pairs = pairs, .error = error};
        read = strstr(list.at, "->") ? read_list(&list, read_arrow, text)
               : has_tuples(list.at) ? read_list(&list, read_tuple, text)
                                     : list_function(&list, text);
    }
    i4_text_free(&plain);
    if (!read)
        i4_pairs_free(pairs);
    return read;
}

void i4_pairs_free(struct i4_pairs *pairs)
{
    free(pairs->sources);
    free(pairs->destinations);
    *pairs = (struct i4_pairs){0};
}

bool i4_pairs_check_outputs(const struct i4_pairs *pairs, struct i4_error *error)
{
    if (!pairs->merging)
        return true;
    uint32_t last = 0;
    for (size_t i = 0; i < pairs->count; i++)
        last = I4_MAX(last, pairs->destinations[i]);
    uint32_t *senders = calloc((size_t)last + 1, sizeof *senders); /* each one more than it is */
    if (!senders)
        return i4_fail_memory(error);
    size_t i = 0;
    for (; !senders[pairs->destinations[i]]; i++)
        senders[pairs->destinations[i]] = pairs->sources[i] + 1;
    i4_fail(error,
            "%" PRIu32 " and %" PRIu32 " both send to %" PRIu32 ", so this is not a permutation",
            senders[pairs->destinations[i]] - 1, pairs->sources[i], pairs->destinations[i]);
    free(senders);
    return false;
}
