/* Two words that share a switch of the first column, or of the last, must take different halves of
 * a Beneš network. Each word has at most one such mate on each side, so the constraints form loops
 * and chains, along which the words take the upper and the lower half in turn. Each half is a
 * smaller Beneš network, and is routed in the same way.
 *
 * For 0->2, 1->0, 2->1 and 3->3: word 0 goes up, its input mate 1 down, that word's output mate 2
 * up, and its input mate 3 down, which closes the loop. */
#include "net/multistage/looping.h"

#include <stdlib.h>
#include <string.h>

/* The two sides of a subnetwork are its first column and its last. */
enum { INPUTS, OUTPUTS, SIDES };
enum { UPPER, LOWER, UNDECIDED };

#define ALONE UINT32_MAX

struct word {
    uint32_t terminal[SIDES];
    uint32_t pair;
    uint32_t choices; /* the halves taken so far, the outermost in bit 0 */
};

/* Its words lie by source, and `by_output` lists them by destination, so on either side those of
 * one switch are next to each other. Keeping them together also keeps the work in the cache. */
struct subnetwork {
    struct word *words;
    uint32_t *by_output;
    uint32_t count;
    unsigned level;
};

struct note {
    uint32_t mate[SIDES]; /* the word that shares its switch, and so must take the other half */
    uint32_t half;
    uint32_t place; /* in its half */
};

/* Room for the largest subnetwork, which each uses in turn. */
struct scratch {
    struct note *notes;
    struct word *words;
    uint32_t *indices;
};

static void find_mates(const struct subnetwork *part, unsigned side, struct note *notes)
{
    for (uint32_t i = 1; i < part->count; i++) {
        const uint32_t a = side == INPUTS ? i - 1 : part->by_output[i - 1];
        const uint32_t b = side == INPUTS ? i : part->by_output[i];
        const uint32_t difference = part->words[a].terminal[side] ^ part->words[b].terminal[side];
        if (difference >> (part->level + 1) == 0) {
            notes[a].mate[side] = b;
            notes[b].mate[side] = a;
            i++;
        }
    }
}

/* Goes from mate to mate, on alternate sides, until the loop closes or the chain ends. */
static void follow_loop(struct note *notes, const struct note *note, unsigned side)
{
    while (note->mate[side] != ALONE && notes[note->mate[side]].half == UNDECIDED) {
        struct note *mate = &notes[note->mate[side]];
        mate->half = !note->half;
        note = mate;
        side = !side;
    }
}

static void choose_halves(const struct subnetwork *part, struct note *notes)
{
    for (uint32_t i = 0; i < part->count; i++)
        notes[i] = (struct note){{ALONE, ALONE}, UNDECIDED, 0};
    find_mates(part, INPUTS, notes);
    find_mates(part, OUTPUTS, notes);
    for (uint32_t i = 0; i < part->count; i++) {
        if (notes[i].half == UNDECIDED) {
            notes[i].half = UPPER;
            follow_loop(notes, &notes[i], INPUTS);
            follow_loop(notes, &notes[i], OUTPUTS);
        }
    }
}

/* Moves the upper half's words before the lower's, keeping both orders. Gives their number. */
static uint32_t separate(const struct subnetwork *part, const struct scratch *scratch)
{
    struct word *const words[] = {part->words, scratch->words};
    uint32_t *const lists[] = {part->by_output, scratch->indices};
    uint32_t placed[] = {0, 0};
    uint32_t listed[] = {0, 0};
    for (uint32_t i = 0; i < part->count; i++) {
        struct note *note = &scratch->notes[i];
        struct word word = part->words[i];
        word.choices |= note->half << part->level;
        note->place = placed[note->half]++;
        words[note->half][note->place] = word;
    }
    for (uint32_t i = 0; i < part->count; i++) {
        const struct note *note = &scratch->notes[part->by_output[i]];
        lists[note->half][listed[note->half]++] = note->place;
    }
    memcpy(part->words + placed[UPPER], scratch->words, placed[LOWER] * sizeof *part->words);
    memcpy(part->by_output + placed[UPPER], scratch->indices, placed[LOWER] * sizeof(uint32_t));
    return placed[UPPER];
}

static void route(struct subnetwork part, unsigned levels, const struct scratch *scratch)
{
    if (part.count < 2 || part.level == levels)
        return;
    choose_halves(&part, scratch->notes);
    const uint32_t upper = separate(&part, scratch);
    route((struct subnetwork){part.words, part.by_output, upper, part.level + 1}, levels, scratch);
    route((struct subnetwork){part.words + upper, part.by_output + upper, part.count - upper,
                              part.level + 1},
          levels, scratch);
}

/* By the first terminal, and then by `pair`. */
static int compare_words(const void *a, const void *b)
{
    const struct word *left = a;
    const struct word *right = b;
    if (left->terminal[0] != right->terminal[0])
        return left->terminal[0] < right->terminal[0] ? -1 : 1;
    return (left->pair > right->pair) - (left->pair < right->pair);
}

static void list_words(const struct subnetwork *whole, const struct i4_stage_pairs *pairs,
                       const uint32_t *order, struct word *spare)
{
    for (uint32_t i = 0; i < whole->count; i++) {
        const uint32_t pair = order ? order[i] : i;
        whole->words[i] = (struct word){{pairs->sources[pair], pairs->destinations[pair]}, pair, 0};
    }
    qsort(whole->words, whole->count, sizeof *whole->words, compare_words);
    for (uint32_t i = 0; i < whole->count; i++)
        spare[i] = (struct word){.terminal = {whole->words[i].terminal[OUTPUTS]}, .pair = i};
    qsort(spare, whole->count, sizeof *spare, compare_words);
    for (uint32_t i = 0; i < whole->count; i++)
        whole->by_output[i] = spare[i].pair;
}

bool i4_looping_route(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                      const uint32_t *order, size_t count, uint64_t *routes)
{
    if (count == 0)
        return true;
    struct word *words = calloc(count, 2 * sizeof *words);
    uint32_t *indices = calloc(count, 2 * sizeof *indices);
    struct note *notes = calloc(count, sizeof *notes);
    const bool ready = words && indices && notes;
    if (ready) {
        const struct subnetwork whole = {words, indices, (uint32_t)count, 0};
        const struct scratch scratch = {notes, words + count, indices + count};
        list_words(&whole, pairs, order, scratch.words);
        route(whole, net->bits - 1, &scratch);
        for (const struct word *word = words; word < words + count; word++)
            routes[word->pair] = word->choices | i4_multistage_route(net, word->terminal[INPUTS],
                                                                     word->terminal[OUTPUTS]);
    }
    free(words);
    free(indices);
    free(notes);
    return ready;
}
