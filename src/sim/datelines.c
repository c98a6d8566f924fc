/* Virtual channels that keep any routing free of deadlock, if it depends only on the router and the
 * destination.
 *
 * Give each link a rank. A packet keeps its class of VCs while the ranks on its route fall, and
 * goes up a class (crosses a dateline) on any other turn. No packets can then wait for one another
 * in a cycle. On a one-way ring with ranks 3, 2, 1, 0, the route from link 1 on is
 *
 *     rank 1 (class 0) → rank 0 (class 0) → rank 3 (class 1) → rank 2 (class 1)
 *
 * Any ranks are safe, and good ones need few classes. They come from the graph whose vertices are
 * links and whose edges are the turns that routes make: the order in which a depth-first search
 * finishes them. A packet starts again at class 0 when it leaves a strongly connected component of
 * that graph, since it cannot come back. The number of classes is enough, but not always the
 * smallest. */
#include <stdlib.h>

#include "base/number.h"
#include "sim/model.h"

struct vertex {
    uint64_t turns;  /* a bit for each port of the far router; the search clears them */
    uint32_t found;  /* from 1, in the order of discovery */
    uint32_t low;    /* the earliest open vertex that it reaches */
    uint32_t parent; /* in the search */
    uint32_t below;  /* on the stack of open vertices */
};

struct search {
    const struct i4_sim_wiring *wiring;
    struct vertex *vertices;
    struct i4_dateline *datelines;
    uint32_t found;
    uint32_t finished;
    uint32_t open; /* the top of the stack */
};

/* What one destination's routes do at a router. */
struct turn {
    uint32_t link;    /* I4_SIM_NONE at the destination */
    uint32_t classes; /* that a route from here uses before it starts again; 0 if not yet known */
    uint32_t caller;
};

static void list_turns(const struct i4_sim_wiring *wiring, uint32_t terminal, struct turn *turns)
{
    for (uint32_t router = 0; router < wiring->routers; router++)
        turns[router] = (struct turn){.link = router == wiring->exit[terminal]
                                                  ? I4_SIM_NONE
                                                  : i4_wiring_next(wiring, router, terminal)};
}

static void add_edges(const struct i4_sim_wiring *wiring, const struct turn *turns,
                      struct vertex *vertices)
{
    for (uint32_t router = 0; router < wiring->routers; router++) {
        const uint32_t link = turns[router].link;
        if (link == I4_SIM_NONE)
            continue;
        const uint32_t next = wiring->to[link];
        if (turns[next].link != I4_SIM_NONE)
            vertices[link].turns |= UINT64_C(1) << (turns[next].link - wiring->first_link[next]);
    }
}

static void discover(struct search *search, uint32_t link, uint32_t parent)
{
    struct vertex *vertex = &search->vertices[link];
    vertex->found = vertex->low = ++search->found;
    vertex->parent = parent;
    vertex->below = search->open;
    search->open = link;
    search->datelines[link].component = I4_SIM_NONE;
}

static void finish(struct search *search, uint32_t link)
{
    const struct vertex *vertex = &search->vertices[link];
    search->datelines[link].rank = search->finished++;
    if (vertex->low == vertex->found) {
        for (; search->open != vertex->below; search->open = search->vertices[search->open].below)
            search->datelines[search->open].component = link;
    } else if (vertex->low < search->vertices[vertex->parent].low) {
        search->vertices[vertex->parent].low = vertex->low;
    }
}

/* Tarjan's algorithm, without recursion. */
static void search_from(struct search *search, uint32_t link)
{
    const struct i4_sim_wiring *wiring = search->wiring;
    discover(search, link, I4_SIM_NONE);
    while (link != I4_SIM_NONE) {
        struct vertex *vertex = &search->vertices[link];
        if (!vertex->turns) {
            finish(search, link);
            link = vertex->parent;
            continue;
        }
        const uint32_t next =
            wiring->first_link[wiring->to[link]] + (uint32_t)__builtin_ctzll(vertex->turns);
        vertex->turns &= vertex->turns - 1;
        const uint32_t found = search->vertices[next].found;
        if (!found) {
            discover(search, next, link);
            link = next;
        } else if (search->datelines[next].component == I4_SIM_NONE && found < vertex->low) {
            vertex->low = found;
        }
    }
}

/* Walks on to a router whose answer is known, and fills in the answers on the way back. */
static uint32_t count_classes(const struct i4_model *model, struct turn *turns, uint32_t start)
{
    const struct i4_dateline *datelines = model->datelines;
    uint32_t back = I4_SIM_NONE;
    for (uint32_t at = start; turns[at].link != I4_SIM_NONE && !turns[at].classes;) {
        turns[at].caller = back;
        back = at;
        at = model->wiring.to[turns[at].link];
    }
    for (; back != I4_SIM_NONE; back = turns[back].caller) {
        const uint32_t link = turns[back].link;
        const struct turn *next = &turns[model->wiring.to[link]];
        const bool goes_on = next->link != I4_SIM_NONE &&
                             datelines[link].component == datelines[next->link].component;
        turns[back].classes =
            goes_on ? i4_datelines_class(datelines, link, next->link, next->classes) : 1;
    }
    return turns[start].classes;
}

static void find(struct i4_model *model, struct vertex *vertices, struct turn *turns)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    for (uint32_t terminal = 0; terminal < wiring->terminals; terminal++) {
        if (i4_wiring_has_own_routes(wiring, terminal)) {
            list_turns(wiring, terminal, turns);
            add_edges(wiring, turns, vertices);
        }
    }
    struct search search = {wiring, vertices, model->datelines, 0, 0, I4_SIM_NONE};
    for (uint32_t link = 0; link < wiring->links; link++)
        if (!vertices[link].found)
            search_from(&search, link);
    for (uint32_t terminal = 0; terminal < wiring->terminals; terminal++) {
        if (!i4_wiring_has_own_routes(wiring, terminal))
            continue;
        list_turns(wiring, terminal, turns);
        for (uint32_t router = 0; router < wiring->routers; router++) {
            const uint32_t classes = count_classes(model, turns, router);
            model->leg_classes = I4_MAX(model->leg_classes, classes);
        }
    }
}

bool i4_datelines_find(struct i4_model *model)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    model->datelines = calloc((size_t)wiring->links + 1, sizeof *model->datelines);
    struct vertex *vertices = calloc((size_t)wiring->links + 1, sizeof *vertices);
    struct turn *turns = calloc(wiring->routers, sizeof *turns);
    const bool has_memory = model->datelines && vertices && turns;
    if (has_memory)
        find(model, vertices, turns);
    free(vertices);
    free(turns);
    return has_memory;
}
