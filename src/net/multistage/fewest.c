/* The fewest passes of a small transfer. Pairs that share a line are neighbours in a graph, which
 * is coloured by branch and bound, always going on with the pair that has the least choice. */
#include <stdlib.h>
#include <string.h>

#include "net/multistage/planning.h"

/* Every pair of 16 terminals fits. The effort counts pairs looked at, and is about 0.1 s. */
enum { MAX_PAIRS = 256, MAX_EFFORT = 40000000 };

struct vertex {
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    uint8_t neighbours[MAX_PAIRS];
    uint8_t rivals[MAX_PAIRS]; /* how many of its neighbours are in each pass */
    uint32_t degree;
    uint32_t closed; /* passes with a rival */
};

struct search {
    struct i4_plan *plan;
    uint32_t count;
    uint64_t effort;
    uint32_t passes[MAX_PAIRS];
    struct vertex vertices[MAX_PAIRS];
};

static bool collide(const struct search *search, uint32_t a, uint32_t b)
{
    if (i4_plan_word(search->plan, a) == i4_plan_word(search->plan, b))
        return false;
    for (unsigned column = 0; column <= search->plan->net.columns; column++)
        if (search->vertices[a].lines[column] == search->vertices[b].lines[column])
            return true;
    return false;
}

static void build_graph(struct search *search)
{
    const struct i4_plan *plan = search->plan;
    for (uint32_t a = 0; a < search->count; a++) {
        struct vertex *vertex = &search->vertices[a];
        i4_multistage_trace(&plan->net, plan->pairs.sources[a], plan->routes[a], vertex->lines);
        search->passes[a] = I4_NO_PAIR;
        for (uint32_t b = 0; b < a; b++) {
            if (!collide(search, a, b))
                continue;
            vertex->neighbours[vertex->degree++] = (uint8_t)b;
            search->vertices[b].neighbours[search->vertices[b].degree++] = (uint8_t)a;
        }
    }
}

static uint32_t most_constrained(const struct search *search)
{
    uint32_t best = I4_NO_PAIR;
    uint32_t best_rank = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        const struct vertex *vertex = &search->vertices[i];
        const uint32_t rank = vertex->closed * MAX_PAIRS + vertex->degree + 1;
        if (search->passes[i] == I4_NO_PAIR && rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

static void tell_neighbours(struct search *search, const struct vertex *vertex, uint32_t pass,
                            bool joins)
{
    for (uint32_t i = 0; i < vertex->degree; i++) {
        struct vertex *neighbour = &search->vertices[vertex->neighbours[i]];
        if (joins)
            neighbour->closed += neighbour->rivals[pass]++ == 0;
        else
            neighbour->closed -= --neighbour->rivals[pass] == 0;
    }
}

static bool is_worth_going_on(const struct search *search, uint32_t used)
{
    const struct i4_plan *plan = search->plan;
    return used < plan->pass_count && plan->pass_count > plan->steps && search->effort < MAX_EFFORT;
}

static void colour(struct search *search, uint32_t used)
{
    const uint32_t next = most_constrained(search);
    search->effort += search->count;
    if (next == I4_NO_PAIR) {
        search->plan->pass_count = used;
        memcpy(search->plan->passes, search->passes, search->count * sizeof *search->passes);
        return;
    }
    const struct vertex *vertex = &search->vertices[next];
    for (uint32_t pass = 0; pass <= used; pass++) {
        const uint32_t now_used = pass < used ? used : used + 1;
        if (!is_worth_going_on(search, now_used))
            break;
        if (vertex->rivals[pass])
            continue;
        search->passes[next] = pass;
        tell_neighbours(search, vertex, pass, true);
        colour(search, now_used);
        tell_neighbours(search, vertex, pass, false);
    }
    search->passes[next] = I4_NO_PAIR;
}

bool i4_plan_improve_split(struct i4_plan *plan)
{
    if (plan->pairs.count > MAX_PAIRS)
        return true;
    struct search *search = calloc(1, sizeof *search);
    if (!search)
        return false;
    search->plan = plan;
    search->count = (uint32_t)plan->pairs.count;
    build_graph(search);
    colour(search, 0);
    plan->fewest = plan->pass_count == plan->steps || search->effort < MAX_EFFORT;
    free(search);
    return true;
}
