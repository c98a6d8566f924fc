/* Figures of networks, for handouts and exercise sheets. */
#ifndef I4_DRAW_DIAGRAM_H
#define I4_DRAW_DIAGRAM_H

#include "base/text.h"
#include "net/multistage/plan.h"
#include "net/pairs.h"

/* A multistage network counts its inputs as nodes, and has no limit on links. */
enum {
    I4_SVG_MAX_NODES = 1024,
    I4_SVG_MAX_LINKS = 8192,
    I4_DOT_MAX_NODES = 16384,
    I4_DOT_MAX_LINKS = 1 << 20,
    I4_DIAGRAM_MAX_PAIRS = 1024,
};

/* All is borrowed, and what is not wanted is NULL or 0. */
struct i4_diagram {
    const struct i4_network *network;
    const char *caption;          /* shown after the network's name */
    const struct i4_pairs *pairs; /* whose paths are drawn */

    /* For a heat map: how busy each one-way link is, from 0 to 1. On a multistage network the node
     * is column × rows + row. A bus and a crossbar have no heat map. */
    double (*heat)(const void *context, uint32_t node, uint32_t port);
    const void *heat_context;

    /* Of a multistage network: */
    const struct i4_multistage *stages;
    const struct i4_plan *plan; /* of `pairs` */
    uint32_t pass;              /* from 1; or 0 for all at once, with the conflicts marked */
    const uint8_t *states;      /* in place of pairs: switches set by hand, */
    const uint32_t *outputs;    /* and the input that then reaches each output */
    const struct i4_stage_link *failed;
    size_t failed_count;
};

/* Whether the network and this many pairs are within the limits of a format. */
bool i4_diagram_check_size(const struct i4_network *network, size_t pairs, bool dot,
                           struct i4_error *error);

/* These add to `out`. They fail past the limits above, and if memory runs out. */
bool i4_diagram_svg(const struct i4_diagram *figure, struct i4_text *out, struct i4_error *error);
bool i4_diagram_dot(const struct i4_diagram *figure, struct i4_text *out, struct i4_error *error);

#endif
