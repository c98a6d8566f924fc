/* What the kinds of figure share: the title, the key and the pens. */
#ifndef I4_DRAW_PAGE_H
#define I4_DRAW_PAGE_H

#include "draw/diagram.h"
#include "draw/svg.h"

#define I4_INK "#222222"
#define I4_FAINT "#b4b4b4"
#define I4_ALARM "#d00000"

/* Starts a page round a drawing that lies from (0, 0) to `extent`, and adds the title and key. */
void i4_page_begin(const struct i4_diagram *figure, struct i4_point extent, struct i4_text *svg);

static inline size_t i4_diagram_pair_count(const struct i4_diagram *figure)
{
    return figure->pairs ? figure->pairs->count : 0;
}

/* Pairs with the same source have the same pen. */
struct i4_pen i4_diagram_pen(const struct i4_diagram *figure, size_t pair);

/* The pen of the links: faint if paths are drawn over them. */
struct i4_pen i4_diagram_wire(const struct i4_diagram *figure);

/* The pen of a link on a heat map. Its width grows with its colour, so that it reads in grey. */
struct i4_pen i4_diagram_heat_pen(const struct i4_diagram *figure, uint32_t node, uint32_t port);

/* A failed link's pen, and the cross that marks it. */
#define I4_FAILED_PEN ((struct i4_pen){I4_ALARM, 1, "1 3", NULL})
void i4_draw_cross(struct i4_text *svg, struct i4_point at);

bool i4_diagram_shows(const struct i4_diagram *figure, size_t pair);

/* Opens a group that is named after the pair. */
void i4_diagram_begin_pair(const struct i4_diagram *figure, size_t pair, struct i4_text *svg);

/* The route of a pair through a multistage network, in the pass shown. */
uint64_t i4_diagram_route(const struct i4_diagram *figure, size_t pair);

bool i4_diagram_has_failed(const struct i4_diagram *figure, unsigned column, uint32_t row,
                           unsigned port);

/* Whether this end of a link is the one that stands for it. False for an unused port. */
bool i4_link_starts_here(const struct i4_network *network, uint32_t node, uint32_t port);

/* The drawings. Those that return a bool fail only if memory runs out. */
bool i4_draw_stages(const struct i4_diagram *figure, struct i4_text *svg);
bool i4_draw_graph(const struct i4_diagram *figure, struct i4_text *svg, struct i4_error *error);
void i4_draw_bus(const struct i4_diagram *figure, struct i4_text *svg);
void i4_draw_crossbar(const struct i4_diagram *figure, struct i4_text *svg);

#endif
