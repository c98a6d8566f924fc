/* Breakpoints and watchpoints. */
#ifndef I4_DEBUG_POINTS_H
#define I4_DEBUG_POINTS_H

#include "debug/condition.h"
#include "debug/lines.h"

enum { I4_MAX_BREAKPOINTS = 1000, I4_MAX_WATCHED_WORDS = 1 << 24 };

enum i4_point_kind {
    I4_POINT_LINE,
    I4_POINT_LABEL,
    I4_POINT_WATCH,
};

struct i4_breakpoint {
    uint32_t number; /* from 1; never used twice */
    enum i4_point_kind kind;
    bool disabled;
    uint32_t source; /* of a line or a label */
    uint32_t line;
    uint32_t pc; /* of a label */
    struct i4_selection watched;
    uint64_t *seen; /* its words when it was last looked at */
    struct i4_test test;
    const char *subject;   /* what is watched, as typed; or NULL */
    const char *condition; /* the test likewise */
    char *texts;           /* holds those two */
};

/* Set `machine` and zero the rest. */
struct i4_points {
    const struct i4_machine *machine;
    struct i4_breakpoint *items;
    size_t count;
    size_t capacity;
    uint32_t last_number;
    uint64_t revision; /* grows with each change */
};

/* Why a run stopped at a point. */
struct i4_hit {
    uint32_t number;
    bool watch;
    uint64_t step;            /* that made the change */
    size_t changed;           /* the watched words that changed */
    struct i4_selection word; /* the first of them */
    uint64_t before;
    uint64_t after;
};

/* Copies *wanted, with its two texts, and numbers it. A line without an instruction moves to the
 * next that has one. Returns NULL and fills *error on failure. A pointer to a point lasts until one
 * is added or removed. */
const struct i4_breakpoint *
i4_points_add(struct i4_points *points, const struct i4_breakpoint *wanted, struct i4_error *error);

/* These two give false if there is no such point. */
bool i4_points_remove(struct i4_points *points, uint32_t number);
bool i4_points_enable(struct i4_points *points, uint32_t number, bool enabled);

void i4_points_clear(struct i4_points *points);

/* The first breakpoint that was set on this line, or NULL. */
const struct i4_breakpoint *i4_points_on_line(const struct i4_points *points, uint32_t source,
                                              uint32_t line);

/* Whether the point stops before this instruction, or watches something that it may change. */
bool i4_point_concerns(const struct i4_machine *machine, const struct i4_breakpoint *point,
                       uint32_t pc);

/* Raises the flag of each instruction that has a breakpoint or may change what is watched, and
 * tells whether any point is enabled. */
bool i4_points_mark(const struct i4_points *points, bool *marks);

/* Whether a breakpoint stops the machine where it stands. */
bool i4_points_break(const struct i4_points *points, struct i4_hit *hit);

/* Whether something watched has changed since the last call. */
bool i4_points_look(struct i4_points *points, struct i4_hit *hit);

#endif
