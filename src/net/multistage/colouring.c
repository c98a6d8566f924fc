/* Colours the edges of a bipartite graph, with as many colours as the busiest vertex has edges
 * (Kőnig's theorem). If the vertices are terminals, each colour is a partial permutation.
 *
 * A new edge takes a colour a that is free at its source. If a is taken at its destination, where b
 * is free, then a and b are swapped along the chain of edges that starts there. The chain cannot
 * come back to the source, because the graph is bipartite. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "net/multistage/planning.h"

enum { SIDES = 2 };

/* Vertices with few edges are merged into groups of at most `colours` edges, which keeps the table
 * of slots in proportion to the pairs. */
struct colouring {
    const struct i4_stage_pairs *pairs;
    uint32_t vertices; /* on each side */
    uint32_t colours;
    uint32_t *result;
    uint32_t *groups[SIDES]; /* of each pair */
    uint32_t *slots;         /* for each group and colour, its pair plus one */
    struct i4_random random;
};

/* Numbers the groups from `group`, and returns the first number left over. */
static uint32_t gather(const struct colouring *colouring, const uint32_t *terminals,
                       uint32_t *scratch, uint32_t *groups, uint32_t group)
{
    memset(scratch, 0, colouring->vertices * sizeof *scratch);
    for (size_t i = 0; i < colouring->pairs->count; i++)
        scratch[terminals[i]]++;
    uint64_t words = 0;
    for (uint32_t terminal = 0; terminal < colouring->vertices; terminal++) {
        words += scratch[terminal];
        if (words > colouring->colours) {
            group++;
            words = scratch[terminal];
        }
        scratch[terminal] = group;
    }
    for (size_t i = 0; i < colouring->pairs->count; i++)
        groups[i] = scratch[terminals[i]];
    return group + 1;
}

static uint32_t *slots_of(const struct colouring *colouring, uint32_t pair, unsigned side)
{
    return &colouring->slots[(size_t)colouring->groups[side][pair] * colouring->colours];
}

/* Random probes find one of k free colours in colours / k tries, however the rest lie. */
static uint32_t free_colour(struct colouring *colouring, const uint32_t *slots)
{
    uint32_t colour = 0;
    while (slots[colour])
        colour = i4_random_below(&colouring->random, colouring->colours);
    return colour;
}

static void colour_pair(struct colouring *colouring, uint32_t pair)
{
    const uint32_t wanted = free_colour(colouring, slots_of(colouring, pair, 0));
    const uint32_t both = wanted ^ free_colour(colouring, slots_of(colouring, pair, 1));
    slots_of(colouring, pair, 0)[wanted] = pair + 1;
    /* Each pair takes its colour at its far end, and the one it displaces takes the other. */
    unsigned side = 1;
    for (uint32_t colour = wanted;; colour ^= both, side = !side) {
        uint32_t *slots = slots_of(colouring, pair, side);
        const uint32_t displaced = slots[colour];
        colouring->result[pair] = colour;
        if (displaced || slots[colour ^ both] == pair + 1)
            slots[colour ^ both] = displaced;
        slots[colour] = pair + 1;
        if (!displaced)
            return;
        pair = displaced - 1;
    }
}

/* A shuffled order keeps the chains short whatever pattern the pairs have. */
static void colour_all(struct colouring *colouring, uint32_t *order, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = i4_random_below(&colouring->random, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (uint32_t i = 0; i < count; i++)
        colour_pair(colouring, order[i]);
}

/* Numbers the colours in the order in which the pairs first use them. */
static void renumber(const struct colouring *colouring, uint32_t *numbers)
{
    uint32_t used = 0;
    memset(numbers, 0, colouring->colours * sizeof *numbers);
    for (size_t i = 0; i < colouring->pairs->count; i++) {
        uint32_t *number = &numbers[colouring->result[i]];
        if (!*number)
            *number = ++used;
        colouring->result[i] = *number - 1;
    }
}

bool i4_colour_edges(const struct i4_stage_pairs *edges, uint32_t vertices, uint32_t degree,
                     uint32_t *colours)
{
    const size_t count = edges->count;
    uint32_t *space = calloc((SIDES + 1) * count + vertices, sizeof *space);
    if (!space)
        return false;
    uint32_t *scratch = space + SIDES * count;
    struct colouring colouring = {
        .pairs = edges,
        .vertices = vertices,
        .colours = degree,
        .groups = {space, space + count},
    };
    colouring.result = colours;
    uint32_t groups = gather(&colouring, edges->sources, scratch, colouring.groups[0], 0);
    groups = gather(&colouring, edges->destinations, scratch, colouring.groups[1], groups);
    colouring.slots = calloc(groups, degree * sizeof *colouring.slots);
    const bool ready = colouring.slots;
    if (ready) {
        colour_all(&colouring, scratch, (uint32_t)count);
        renumber(&colouring, scratch);
    }
    free(colouring.slots);
    free(space);
    return ready;
}
