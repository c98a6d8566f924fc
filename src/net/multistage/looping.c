#include "net/multistage/looping.h"

#include <stdlib.h>
#include <string.h>

/* The two sides of a subnetwork: its first column and its last. */
enum { SIDES = 2, UNDECIDED = 2 };

#define ALONE UINT32_MAX

struct word {
    uint32_t terminal[SIDES];
    uint32_t mate[SIDES]; /* the word that shares its switch, and so must take the other half */
    uint32_t choices;     /* the halves taken so far, the outermost in bit 0 */
    unsigned half;
};

/* On each side the words are listed by subnetwork and then by terminal, which puts those of one
 * switch next to each other. An entry is the terminal above the word's index. */
struct looping {
    size_t count;
    struct word *words;
    uint64_t *lists[SIDES];
    uint64_t *spare;
};

static int compare_entries(const void *a, const void *b)
{
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void find_mates(struct looping *looping, unsigned side, unsigned level)
{
    const uint64_t *list = looping->lists[side];
    for (size_t i = 0; i < looping->count; i++) {
        struct word *word = &looping->words[(uint32_t)list[i]];
        word->half = UNDECIDED;
        word->mate[side] = ALONE;
        if (i + 1 == looping->count)
            break;
        struct word *next = &looping->words[(uint32_t)list[i + 1]];
        if (next->choices != word->choices ||
            (next->terminal[side] ^ word->terminal[side]) >> (level + 1))
            continue;
        next->half = UNDECIDED;
        next->mate[side] = (uint32_t)list[i];
        word->mate[side] = (uint32_t)list[++i];
    }
}

/* Goes from mate to mate, on alternate sides, until the loop closes or the chain ends. */
static void follow_loop(struct word *words, const struct word *word, unsigned side)
{
    while (word->mate[side] != ALONE && words[word->mate[side]].half == UNDECIDED) {
        struct word *mate = &words[word->mate[side]];
        mate->half = !word->half;
        word = mate;
        side = !side;
    }
}

static void choose_halves(struct looping *looping, unsigned level)
{
    for (size_t i = 0; i < looping->count; i++) {
        struct word *word = &looping->words[(uint32_t)looping->lists[0][i]];
        if (word->half == UNDECIDED) {
            word->half = 0;
            follow_loop(looping->words, word, 0);
            follow_loop(looping->words, word, 1);
        }
        word->choices |= word->half << level;
    }
}

/* A stable partition, upper halves first, keeps each new subnetwork together and in order. */
static void split_list(struct looping *looping, unsigned side)
{
    uint64_t *list = looping->lists[side];
    size_t upper = 0;
    size_t lower = 0;
    for (size_t i = 0; i < looping->count; i++) {
        if (looping->words[(uint32_t)list[i]].half)
            looping->spare[lower++] = list[i];
        else
            list[upper++] = list[i];
    }
    memcpy(list + upper, looping->spare, lower * sizeof *list);
}

static void run_levels(struct looping *looping, unsigned levels)
{
    for (unsigned side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < looping->count; i++)
            looping->lists[side][i] = (uint64_t)looping->words[i].terminal[side] << 32 | i;
        qsort(looping->lists[side], looping->count, sizeof(uint64_t), compare_entries);
    }
    for (unsigned level = 0; level < levels; level++) {
        for (unsigned side = 0; side < SIDES; side++)
            find_mates(looping, side, level);
        choose_halves(looping, level);
        for (unsigned side = 0; side < SIDES; side++)
            split_list(looping, side);
    }
}

bool i4_looping_route(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                      const uint32_t *order, size_t count, uint64_t *routes)
{
    if (count == 0)
        return true;
    struct word *words = calloc(count, sizeof *words);
    uint64_t *lists = calloc(count, (SIDES + 1) * sizeof *lists);
    const bool ready = words && lists;
    if (ready) {
        for (size_t i = 0; i < count; i++) {
            words[i].terminal[0] = pairs->sources[order ? order[i] : i];
            words[i].terminal[1] = pairs->destinations[order ? order[i] : i];
        }
        struct looping looping = {count, words, {lists, lists + count}, lists + 2 * count};
        run_levels(&looping, net->bits - 1);
        for (size_t i = 0; i < count; i++)
            routes[order ? order[i] : i] =
                words[i].choices |
                i4_multistage_route(net, words[i].terminal[0], words[i].terminal[1]);
    }
    free(words);
    free(lists);
    return ready;
}
