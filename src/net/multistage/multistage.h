/* Multistage networks: columns of switches between N inputs and N outputs.
 *
 * The N *lines* that enter a column are numbered from the top; those that "enter" column `columns`
 * are the outputs. A 2×2 switch in row r takes lines 2r and 2r + 1 and has ports 0 (upper) and 1.
 * A cell of the data manipulator takes line r alone and has the three ports of enum i4_adm_port.
 * Delta and Clos networks have *wide* switches: one with k inputs takes lines k·r to k·r + k - 1.
 * They have no named states, and a Clos network has M·R lines between its stages, not N.
 *
 *     line = i4_multistage_enter(net, source);
 *     for (column = 0; column < net->columns; column++)
 *         line = i4_multistage_step(net, column, line, route);
 */
#ifndef I4_NET_MULTISTAGE_MULTISTAGE_H
#define I4_NET_MULTISTAGE_MULTISTAGE_H

#include "base/error.h"

enum i4_multistage_kind {
    I4_MULTISTAGE_CUBE,
    I4_MULTISTAGE_OMEGA,
    I4_MULTISTAGE_BASELINE,
    I4_MULTISTAGE_BENES,
    I4_MULTISTAGE_ADM,
    I4_MULTISTAGE_DELTA,
    I4_MULTISTAGE_CLOS,
};

enum { I4_MULTISTAGE_MAX_BITS = 24, I4_MULTISTAGE_MAX_COLUMNS = 2 * I4_MULTISTAGE_MAX_BITS - 1 };

/* In column 0, +N/2 and −N/2 are one link, I4_ADM_PLUS. */
enum i4_adm_port { I4_ADM_STRAIGHT, I4_ADM_PLUS, I4_ADM_MINUS };

/* A plain value, which owns nothing. */
struct i4_multistage {
    enum i4_multistage_kind kind;
    uint32_t size; /* N, the inputs */
    unsigned bits; /* ⌈log₂ N⌉ */
    unsigned columns;
    uint32_t rows;      /* the most switches in a column */
    uint32_t lines;     /* the most that enter a column */
    uint32_t radix;     /* the inputs of a switch in column 0 */
    uint32_t middle;    /* a Clos network's M */
    unsigned port_bits; /* of each column in a route */
};

/* Words that move at the same time, word i from sources[i] to destinations[i]. All are below N. */
struct i4_stage_pairs {
    size_t count;
    const uint32_t *sources;
    const uint32_t *destinations;
};

/* ---- multistage.c: the wiring ---- */

/* Refuses a size that is not a power of two from 2 to 2²⁴. */
bool i4_multistage_init(struct i4_multistage *net, enum i4_multistage_kind kind, uint64_t size,
                        struct i4_error *error);

/* N is a power of K. */
bool i4_delta_init(struct i4_multistage *net, uint32_t size, uint32_t radix,
                   struct i4_error *error);

/* R input switches N×M, M middle switches R×R, and R output switches M×N. */
bool i4_clos_init(struct i4_multistage *net, uint32_t m, uint32_t n, uint32_t r,
                  struct i4_error *error);

static inline bool i4_multistage_is_wide(const struct i4_multistage *net)
{
    return net->kind == I4_MULTISTAGE_DELTA || net->kind == I4_MULTISTAGE_CLOS;
}

/* "omega", as in a spec. */
const char *i4_multistage_name(enum i4_multistage_kind kind);

/* One sentence on the wiring and the numbering of stages, on which textbooks differ. */
const char *i4_multistage_convention(enum i4_multistage_kind kind);

/* The textbook's number of a column: Omega and the data manipulator count down. */
unsigned i4_multistage_stage(const struct i4_multistage *net, unsigned column);

/* The switches of a column, and the inputs and the output ports of each. */
uint32_t i4_multistage_rows(const struct i4_multistage *net, unsigned column);
unsigned i4_multistage_inputs(const struct i4_multistage *net, unsigned column);
unsigned i4_multistage_ports(const struct i4_multistage *net, unsigned column);

/* Whether every port of the column leads on to every output: in the first half of Beneš, and the
 * first column of Clos. */
bool i4_multistage_has_choice(const struct i4_multistage *net, unsigned column);

/* The line on which a terminal enters column 0. */
uint32_t i4_multistage_enter(const struct i4_multistage *net, uint32_t terminal);

/* The line of column + 1 that a port leads to. */
uint32_t i4_multistage_follow(const struct i4_multistage *net, unsigned column, uint32_t row,
                              unsigned port);

/* The switch that a line enters. Not for wide switches. */
static inline uint32_t i4_multistage_row(const struct i4_multistage *net, uint32_t line)
{
    return net->kind == I4_MULTISTAGE_ADM ? line : line >> 1;
}

static inline uint32_t i4_multistage_row_at(const struct i4_multistage *net, unsigned column,
                                            uint32_t line)
{
    return i4_multistage_is_wide(net) ? line / i4_multistage_inputs(net, column)
                                      : i4_multistage_row(net, line);
}

/* Whether a switch can send one word out of several ports. */
static inline bool i4_multistage_copies(const struct i4_multistage *net)
{
    return net->kind == I4_MULTISTAGE_OMEGA || net->kind == I4_MULTISTAGE_ADM;
}

/* ---- routes.c: a route is a word that holds the port taken in each column ---- */

static inline unsigned i4_route_port(const struct i4_multistage *net, uint64_t route,
                                     unsigned column)
{
    return (unsigned)(route >> net->port_bits * column) & ((1U << net->port_bits) - 1);
}

static inline uint64_t i4_route_of_port(const struct i4_multistage *net, unsigned column,
                                        unsigned port)
{
    return (uint64_t)port << net->port_bits * column;
}

/* The line of column + 1 that a word on `line` takes. */
static inline uint32_t i4_multistage_step(const struct i4_multistage *net, unsigned column,
                                          uint32_t line, uint64_t route)
{
    return i4_multistage_follow(net, column, i4_multistage_row_at(net, column, line),
                                i4_route_port(net, route, column));
}

/* The route of a word that travels alone: by destination tag, and on Beneš through the upper
 * halves; on Clos, through middle switch 0. */
uint64_t i4_multistage_route(const struct i4_multistage *net, uint32_t source,
                             uint32_t destination);

/* Returns how many routes join the two, and stores the first `capacity`, the one above first. */
uint64_t i4_multistage_list_routes(const struct i4_multistage *net, uint32_t source,
                                   uint32_t destination, uint64_t *routes, size_t capacity);

/* Stores the line that enters each column, and then the output: `columns` + 1 in all. */
void i4_multistage_trace(const struct i4_multistage *net, uint32_t source, uint64_t route,
                         uint32_t *lines);

/* The route of each pair: by the looping algorithm on Beneš and by edge colouring on Clos, which
 * spread any transfer evenly, and elsewhere as above. Fails only if memory runs out. */
bool i4_multistage_route_all(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                             uint64_t *routes);

/* ---- switches.c: names and states ---- */

/* A 2×2 switch has one of the first four: UPPER and LOWER copy that input to both outputs. A cell
 * has any union of STRAIGHT, PLUS and MINUS. 0 is a switch that is not in use. */
enum i4_switch_state {
    I4_SWITCH_STRAIGHT = 1,
    I4_SWITCH_CROSS = 2,
    I4_SWITCH_UPPER = 4,
    I4_SWITCH_LOWER = 8,
    I4_SWITCH_PLUS = 16,
    I4_SWITCH_MINUS = 32,
};

enum { I4_SWITCH_STATES = 64, I4_SWITCH_NAME_SIZE = 24 };

/* "A", "B", … for the 2×2 switches at N = 8, and otherwise "column.row". Returns out. */
char *i4_switch_name(const struct i4_multistage *net, unsigned column, uint32_t row,
                     char out[I4_SWITCH_NAME_SIZE]);

/* Reads either form of name. The data manipulator's outputs count as one more column of cells. */
bool i4_switch_parse(const struct i4_multistage *net, const char *name, unsigned *column,
                     uint32_t *row, struct i4_error *error);

/* "straight", "cross", "upper", "lower", "plus", "minus", "straight+plus", … or "unused". */
const char *i4_switch_state_name(unsigned state);

/* The state that takes a word from `line` to `port`. */
enum i4_switch_state i4_switch_state_for(const struct i4_multistage *net, uint32_t line,
                                         unsigned port);

/* The name of that state; on a wide switch, the input and the port, as in "0→2". */
const char *i4_switch_move_name(const struct i4_multistage *net, unsigned column, uint32_t line,
                                unsigned port, char out[I4_SWITCH_NAME_SIZE]);

/* Whether a switch in this state takes a word from `line` to `port`. */
bool i4_switch_joins(const struct i4_multistage *net, unsigned state, uint32_t line, unsigned port);

#endif
