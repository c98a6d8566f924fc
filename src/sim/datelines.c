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
 * that graph, since it cannot come back. Irregular networks also try the ranks of up-down routing,
 * and keep the better. The number of classes is enough, but not always the smallest. */
#include <stdlib.h>

#include "base/number.h"
#include "sim/model.h"

enum { MAX_PORTS_SEARCHED = 64 };

struct vertex {
    uint64_t turns;  /* a bit for each port of the far router; the search clears them */
    uint32_t found;  /* from 1, in the order of discovery */
    uint32_t low;    /* the earliest open vertex that it reaches */
    uint32_t parent; /* in the search */
    uint32_t below;  /* on the stack of open vertices */
};

struct search {
    const struct i4_wiring *wiring;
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

static void list_turns(const struct i4_wiring *wiring, uint32_t terminal, struct turn *turns)
{
    for (uint32_t router = 0; router < wiring->routers; router++)
        turns[router] = (struct turn){.link = router == wiring->exit[terminal]
                                                  ? I4_SIM_NONE
                                                  : i4_wiring_next(wiring, router, terminal)};
}

static void add_edges(const struct i4_wiring *wiring, const struct turn *turns,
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
    const struct i4_wiring *wiring = search->wiring;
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

/* Routes depend only on the router of the destination, so one terminal stands for all there. */
static bool is_first_at_router(const struct i4_wiring *wiring, uint32_t terminal)
{
    return i4_network_first_terminal(wiring->network, wiring->exit[terminal]) == terminal;
}

static uint32_t count_all_classes(const struct i4_model *model, struct turn *turns)
{
    const struct i4_wiring *wiring = &model->wiring;
    uint32_t needed = 1;
    for (uint32_t terminal = 0; terminal < wiring->terminals; terminal++) {
        if (!is_first_at_router(wiring, terminal))
            continue;
        list_turns(wiring, terminal, turns);
        for (uint32_t router = 0; router < wiring->routers; router++) {
            const uint32_t classes = count_classes(model, turns, router);
            needed = I4_MAX(needed, classes);
        }
    }
    return needed;
}

static bool rank_by_search(struct i4_model *model, struct turn *turns)
{
    const struct i4_wiring *wiring = &model->wiring;
    struct vertex *vertices = calloc((size_t)wiring->links + 1, sizeof *vertices);
    if (!vertices)
        return false;
    for (uint32_t terminal = 0; terminal < wiring->terminals; terminal++) {
        if (is_first_at_router(wiring, terminal)) {
            list_turns(wiring, terminal, turns);
            add_edges(wiring, turns, vertices);
        }
    }
    struct search search = {wiring, vertices, model->datelines, 0, 0, I4_SIM_NONE};
    for (uint32_t link = 0; link < wiring->links; link++)
        if (!vertices[link].found)
            search_from(&search, link);
    free(vertices);
    model->leg_classes = count_all_classes(model, turns);
    return true;
}

/* Numbers the routers from 1, breadth first from router 0. A link to a lower number leads up. Ranks
 * fall on the way up and on the way down, so only a turn from down to up crosses a dateline. */
static void rank_up_down(const struct i4_wiring *wiring, uint32_t *numbers, uint32_t *queue,
                         struct i4_dateline *datelines)
{
    numbers[0] = 1;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        for (uint32_t link = wiring->first_link[queue[i]]; link < wiring->first_link[queue[i] + 1];
             link++) {
            if (numbers[wiring->to[link]] == 0) {
                queue[count++] = wiring->to[link];
                numbers[wiring->to[link]] = count;
            }
        }
    }
    for (uint32_t link = 0; link < wiring->links; link++) {
        const uint32_t from = numbers[wiring->from[link]];
        datelines[link].rank =
            numbers[wiring->to[link]] < from ? wiring->routers + from : wiring->routers - from;
    }
}

static bool try_up_down(struct i4_model *model, struct turn *turns)
{
    const struct i4_wiring *wiring = &model->wiring;
    const size_t size = ((size_t)wiring->links + 1) * sizeof *model->datelines;
    struct i4_dateline *searched = malloc(size);
    uint32_t *numbers = calloc(2 * (size_t)wiring->routers, sizeof *numbers);
    const bool has_memory = searched && numbers;
    if (has_memory) {
        memcpy(searched, model->datelines, size);
        rank_up_down(wiring, numbers, numbers + wiring->routers, model->datelines);
        const uint32_t classes = count_all_classes(model, turns);
        if (classes >= model->leg_classes)
            memcpy(model->datelines, searched, size);
        model->leg_classes = I4_MIN(model->leg_classes, classes);
    }
    free(searched);
    free(numbers);
    return has_memory;
}

bool i4_datelines_find(struct i4_model *model, struct i4_error *error)
{
    const struct i4_wiring *wiring = &model->wiring;
    const enum i4_net_kind kind = wiring->shape->kind;
    if (wiring->routers > I4_MAX_STORED_NODES)
        return i4_fail(error,
                       "%s is too large to simulate: its datelines come from following every "
                       "route, for which the limit is %d nodes",
                       i4_network_spec(wiring->network), I4_MAX_STORED_NODES);
    model->datelines = calloc((size_t)wiring->links + 1, sizeof *model->datelines);
    struct turn *turns = calloc(wiring->routers, sizeof *turns);
    const bool is_searched = wiring->shape->ports <= MAX_PORTS_SEARCHED;
    const bool is_irregular = kind == I4_NET_FILE || kind == I4_NET_HYBRID;
    model->leg_classes = UINT32_MAX;
    bool done = model->datelines && turns && (!is_searched || rank_by_search(model, turns));
    if (done && (!is_searched || (is_irregular && model->leg_classes > 2)))
        done = try_up_down(model, turns);
    free(turns);
    return done || i4_fail_memory(error);
}
