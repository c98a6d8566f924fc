#include "sim/post.h"

#include <stdlib.h>

#include "base/number.h"

enum { STRIDE = 128 };

/* Letters are numbered as they are sent, so a letter's number tells its age. */
struct i4_letter {
    uint32_t message;
    uint32_t next; /* in its outbox */
    uint32_t created;
    uint32_t unsent; /* flits */
    uint32_t missing;
};

struct i4_outbox {
    uint32_t first;
    uint32_t last;
    uint64_t delivered;
};

static bool take(void *context, uint32_t terminal, uint32_t now, struct i4_packet *packet,
                 uint32_t *again)
{
    const struct i4_post *post = context;
    struct i4_outbox *outbox = &post->outboxes[terminal];
    if (outbox->first == I4_SIM_NONE)
        return false;
    struct i4_letter *letter = &post->letters[outbox->first];
    if (letter->created > now) {
        *again = letter->created;
        return false;
    }
    packet->tag = outbox->first;
    packet->destination = post->messages[letter->message].destination;
    packet->length = (uint16_t)I4_MIN(letter->unsent, post->packet);
    letter->unsent -= packet->length;
    if (letter->unsent == 0)
        outbox->first = letter->next;
    return true;
}

static void deliver(void *context, const struct i4_packet *packet, uint32_t now, bool is_tail)
{
    struct i4_post *post = context;
    post->outboxes[packet->source].delivered++;
    post->last_arrival = now;
    if (is_tail)
        i4_tally_add(post->tally, packet, now - post->letters[packet->tag].created);
    if (--post->letters[packet->tag].missing > 0)
        return;
    post->under_way--;
    if (post->arrived)
        post->arrived(post->context, post->letters[packet->tag].message);
}

bool i4_post_open(struct i4_post *post, const struct i4_model *model,
                  const struct i4_message *messages, size_t count, uint32_t packet,
                  struct i4_error *error)
{
    *post = (struct i4_post){
        .fabric = i4_fabric_new(model, (struct i4_workload){post, take, deliver}, error),
        .messages = messages,
        .packet = packet,
        .tally = calloc(1, sizeof *post->tally),
        .letters = calloc(count + 1, sizeof *post->letters),
        .outboxes = calloc(model->wiring.terminals, sizeof *post->outboxes),
    };
    if (!post->fabric || !post->tally || !post->letters || !post->outboxes)
        return i4_fail_memory(error);
    for (uint32_t i = 0; i < model->wiring.terminals; i++)
        post->outboxes[i].first = I4_SIM_NONE;
    return true;
}

void i4_post_close(struct i4_post *post)
{
    i4_fabric_free(post->fabric);
    free(post->tally);
    free(post->letters);
    free(post->outboxes);
}

void i4_post_send(struct i4_post *post, uint32_t message, uint32_t cycle)
{
    const struct i4_message *sent = &post->messages[message];
    struct i4_outbox *outbox = &post->outboxes[sent->source];
    const uint32_t letter = post->letter_count++;
    post->letters[letter] =
        (struct i4_letter){message, I4_SIM_NONE, cycle, sent->flits, sent->flits};
    *(outbox->first == I4_SIM_NONE ? &outbox->first : &post->letters[outbox->last].next) = letter;
    outbox->last = letter;
    post->under_way++;
    i4_fabric_wake(post->fabric, sent->source, cycle);
}

bool i4_post_finish(struct i4_post *post, const struct i4_monitor *monitor,
                    struct i4_outcome *outcome, struct i4_error *error)
{
    while (post->under_way > 0 && !i4_outcome_is_cut_short(outcome)) {
        if (post->fabric->now > I4_POST_LAST_CYCLE)
            return i4_fail(error, "the run passed the limit of %d cycles", I4_POST_LAST_CYCLE);
        const uint32_t until = I4_MIN(post->fabric->now + STRIDE, I4_POST_LAST_CYCLE + 1U);
        if (!i4_run_until(post->fabric, until, monitor, outcome, error))
            return false;
    }
    i4_tally_report(post->tally, outcome);
    if (!i4_outcome_is_cut_short(outcome))
        outcome->cycles = post->last_arrival;
    return true;
}

uint64_t i4_post_delivered(const struct i4_post *post, uint32_t terminal)
{
    return post->outboxes[terminal].delivered;
}
