/* A workload of known messages, each of which waits in its sender's queue and goes as one packet or
 * several. Traces and collectives are run through it. */
#ifndef I4_SIM_POST_H
#define I4_SIM_POST_H

#include "sim/run.h"

enum { I4_SIM_MAX_MESSAGES = 1 << 22, I4_POST_LAST_CYCLE = 2 * I4_SIM_MAX_CYCLES };

struct i4_message {
    uint32_t source; /* terminals */
    uint32_t destination;
    uint32_t flits;
    uint32_t cycle; /* of its creation */
};

struct i4_post {
    struct i4_fabric *fabric;
    const struct i4_message *messages;
    uint32_t packet;  /* the most flits in one */
    size_t under_way; /* messages sent that have not wholly arrived */
    uint32_t last_arrival;
    struct i4_tally *tally;

    /* Optional: told when the last flit of a message has come. It may send more. */
    void (*arrived)(void *context, uint32_t message);
    void *context;

    struct i4_letter *letters; /* for each message that was sent */
    uint32_t letter_count;
    struct i4_outbox *outboxes; /* for each terminal */
};

/* The post must stay where it is, and the messages outlast it. It is to be closed either way. */
bool i4_post_open(struct i4_post *post, const struct i4_model *model,
                  const struct i4_message *messages, size_t count, uint32_t packet,
                  struct i4_error *error);
void i4_post_close(struct i4_post *post);

/* Queues a message, once. It is created in the given cycle, which has not yet begun and is no
 * earlier than that of any other in the same queue. */
void i4_post_send(struct i4_post *post, uint32_t message, uint32_t cycle);

/* Runs until every message has come or the run is cut short, and reports the tally. Fails for want
 * of memory, or if a message is still under way after I4_POST_LAST_CYCLE. */
bool i4_post_finish(struct i4_post *post, const struct i4_monitor *monitor,
                    struct i4_outcome *outcome, struct i4_error *error);

/* The flits that a terminal has had delivered. */
uint64_t i4_post_delivered(const struct i4_post *post, uint32_t terminal);

#endif
