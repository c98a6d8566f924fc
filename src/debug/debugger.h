/* A program under the user's control: its history, its breakpoints and the ways of moving. */
#ifndef I4_DEBUG_DEBUGGER_H
#define I4_DEBUG_DEBUGGER_H

#include "debug/history.h"
#include "debug/points.h"
#include "debug/step.h"

/* Why a move ended. */
enum i4_event {
    I4_EVENT_ARRIVED, /* it went as far as was asked */
    I4_EVENT_START,   /* going back, it reached step 0 */
    I4_EVENT_POINT,   /* a breakpoint or a watchpoint; the debugger's `hit` says which */
    I4_EVENT_HALT,
    I4_EVENT_FAULT,
    I4_EVENT_LIMIT,       /* it reached max_steps */
    I4_EVENT_INTERRUPTED, /* by max_seconds, or by the interrupt flag; the caller lowers that */
    I4_EVENT_MEMORY,      /* i4_setup_explain_memory says why */
};

enum i4_move_kind { I4_MOVE_NONE, I4_MOVE_GOTO, I4_MOVE_FORWARD, I4_MOVE_OVER, I4_MOVE_BACK };

/* A move that has not yet ended. */
struct i4_move {
    enum i4_move_kind kind;
    uint64_t target;       /* the step at which it ends, if nothing stops it before */
    enum i4_event arrival; /* what it gives there */

    /* I4_MOVE_OVER ends once it is no deeper in calls than this, and outside these instructions. */
    uint32_t depth;
    uint32_t first;
    uint32_t end;
    uint32_t origin; /* the instruction that it began at */

    uint64_t pauses; /* at which the points have been tested */
    bool has_looked_ahead;
};

/* Read the machine freely, but move it only through these functions, and change it only through
 * i4_history_edit. The present step is machine->counters.steps. */
struct i4_debugger {
    struct i4_machine *machine;
    struct i4_history *history;
    struct i4_points points;
    uint64_t max_steps; /* UINT64_MAX for no limit */
    double max_seconds; /* for one call that moves; 0 for no limit. The caller may set it */
    uint32_t threads;   /* for a twin's engine, or 0 for its default. The caller may set it */
    struct i4_move move;
    struct i4_lookahead *lookahead; /* of that move, or NULL */
    enum i4_event event;            /* why the last move ended */
    struct i4_hit hit;

    struct i4_step *last_step; /* NULL until i4_debugger_last_step is called */
    uint64_t recorded_revision;

    bool *marks; /* of the points, as they were at `marked_revision` */
    bool any_point;
    uint64_t marked_revision;
    bool *spare_marks; /* for the length of one move */
};

/* Borrows a machine at step 0. Returns NULL and fills *error on failure. */
struct i4_debugger *i4_debugger_new(struct i4_machine *machine, uint64_t max_steps,
                                    const struct i4_history_options *options,
                                    struct i4_error *error);
void i4_debugger_free(struct i4_debugger *debugger);

/* Goes to a step, or as far towards it as the run gets. It passes all points. */
enum i4_event i4_debugger_goto(struct i4_debugger *debugger, uint64_t step);

/* The same after a search, with no limit on the time. The last move and its event are kept. */
enum i4_event i4_debugger_return(struct i4_debugger *debugger, uint64_t step);

/* These move by at most so many steps. A point stops them, even at the last step, but not at the
 * one that they start from: so a long run may be made in pieces. A watchpoint stops a run forward
 * after the change, and a run back before it. */
enum i4_event i4_debugger_forward(struct i4_debugger *debugger, uint64_t steps);
enum i4_event i4_debugger_back(struct i4_debugger *debugger, uint64_t steps);

/* Runs one instruction, or the whole of a macro that begins here, with all that it calls. */
enum i4_event i4_debugger_next(struct i4_debugger *debugger);

/* Runs until the present routine returns. There must be one. */
enum i4_event i4_debugger_finish(struct i4_debugger *debugger);

/* Goes on with a move that was interrupted. Without one it stays where it is. */
enum i4_event i4_debugger_resume(struct i4_debugger *debugger);

/* What the step that led to the present state did; if need be, that step is run again to find out.
 * The pointer lasts as long as the debugger. Gives NULL when out of memory. */
const struct i4_step *i4_debugger_last_step(struct i4_debugger *debugger);

#endif
