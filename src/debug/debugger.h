/* A program under the user's control: its history, its breakpoints and the ways of moving. */
#ifndef I4_DEBUG_DEBUGGER_H
#define I4_DEBUG_DEBUGGER_H

#include "debug/history.h"
#include "debug/points.h"

/* Why a move ended. */
enum i4_event {
    I4_EVENT_ARRIVED, /* it went as far as was asked */
    I4_EVENT_START,   /* going back, it reached step 0 */
    I4_EVENT_POINT,   /* a breakpoint or a watchpoint; the debugger's `hit` says which */
    I4_EVENT_HALT,
    I4_EVENT_FAULT,
    I4_EVENT_LIMIT,       /* it reached max_steps */
    I4_EVENT_INTERRUPTED, /* by the machine's interrupt flag, which the caller must lower */
    I4_EVENT_MEMORY,      /* i4_setup_explain_memory says why */
};

/* Read the machine freely, but move it only through these functions, and change it only through
 * i4_history_edit. The present step is machine->counters.steps. */
struct i4_debugger {
    struct i4_machine *machine;
    struct i4_history *history;
    struct i4_points points;
    uint64_t max_steps; /* UINT64_MAX for no limit */
    struct i4_hit hit;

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

/* These move by at most so many steps. A point stops them, even at the last step, but not at the
 * one that they start from: so a long run may be made in pieces. A watchpoint stops a run forward
 * after the change, and a run back before it. */
enum i4_event i4_debugger_forward(struct i4_debugger *debugger, uint64_t steps);
enum i4_event i4_debugger_back(struct i4_debugger *debugger, uint64_t steps);

/* Runs one instruction, or the whole of a macro that begins here, with all that it calls. */
enum i4_event i4_debugger_next(struct i4_debugger *debugger);

/* Runs until the present routine returns. There must be one. */
enum i4_event i4_debugger_finish(struct i4_debugger *debugger);

#endif
