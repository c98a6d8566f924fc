/* Where a word came from: the step that last wrote it, and so on back through copies and routes. */
#ifndef I4_DEBUG_WHY_H
#define I4_DEBUG_WHY_H

#include "debug/debugger.h"
#include "debug/effects.h"

enum { I4_MAX_LINKS = 8 };

enum i4_writer {
    I4_WRITER_NONE, /* the word is as it was at the start */
    I4_WRITER_USER,
    I4_WRITER_PROGRAM,
};

/* An instruction as it ran: the run had made `step` steps once it was done. */
struct i4_moment {
    uint64_t step;
    uint32_t pc;
};

struct i4_link {
    struct i4_selection word;
    uint64_t value;
    enum i4_writer writer;
    struct i4_moment written;
    struct i4_moment skipped; /* the last later write that the mask kept out; step 0 if none */
    enum i4_flow flow;
    struct i4_selection source; /* if the flow has one; it is the next link's word */
};

struct i4_chain {
    size_t count;
    struct i4_link links[I4_MAX_LINKS];
};

/* Traces a selection of one word. Gives I4_EVENT_ARRIVED, or what cut the search short. The machine
 * is left at some earlier step. */
enum i4_event i4_why(struct i4_debugger *debugger, const struct i4_selection *word,
                     struct i4_chain *chain);

#endif
