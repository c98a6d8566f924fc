/* Nothing is recorded while a program runs. To find what last wrote a word, the instructions that
 * could write it are marked and the history is replayed, latest stretch first, asking effects.c at
 * each mark. If that write was a copy, the search goes on for its source, from the step before:
 *
 *     X pe 1    copied from RGA at step 9;  RGA pe 1  copied from RGR at step 7;
 *     RGR pe 1  routed from RGA of PE 0 at step 6;  RGA pe 0  computed at step 2, which ends it */
#include "debug/why.h"

struct writer_search {
    struct i4_machine *machine;
    struct i4_link *link;
    bool failed;
};

static bool note_write(void *context, bool fresh, uint64_t end)
{
    struct writer_search *search = context;
    struct i4_link *link = search->link;
    const struct i4_moment moment = {search->machine->counters.steps + 1,
                                     search->machine->control.pc};
    struct i4_selection source = {0};
    (void)fresh;
    if (moment.step > end)
        return false;
    const enum i4_flow flow = i4_effect_on(search->machine, &link->word, &source);
    search->failed |= search->machine->out_of_memory;
    if (flow == I4_FLOW_MASKED && moment.step > link->skipped.step)
        link->skipped = moment;
    if (flow <= I4_FLOW_MASKED)
        return search->failed;
    link->writer = I4_WRITER_PROGRAM;
    link->written = moment;
    link->flow = flow;
    link->source = source;
    return true;
}

static void note_last_edit(const struct i4_debugger *debugger, struct i4_link *link)
{
    size_t count = 0;
    const struct i4_edit *edits = i4_history_edits(debugger->history, &count);
    for (size_t i = 0; i < count && edits[i].step <= debugger->machine->counters.steps; i++) {
        if (i4_selection_holds(debugger->machine, &edits[i].selection, &link->word)) {
            link->writer = I4_WRITER_USER;
            link->written.step = edits[i].step;
        }
    }
}

static enum i4_stop find_writer(struct i4_debugger *debugger, struct i4_link *link)
{
    const struct i4_program *program = debugger->machine->program;
    struct writer_search search = {debugger->machine, link, false};
    bool *marks = debugger->spare_marks;
    bool any = false;
    link->value = i4_selection_get(debugger->machine, &link->word, 0);
    note_last_edit(debugger, link);
    for (uint32_t pc = 0; pc < program->length; pc++) {
        marks[pc] = i4_effect_may_write(debugger->machine, &program->code[pc], &link->word);
        any |= marks[pc];
    }
    const enum i4_stop stop =
        any ? i4_history_search(debugger->history, link->written.step, marks, note_write, &search)
            : I4_STOP_BUDGET;
    if (link->skipped.step < link->written.step)
        link->skipped = (struct i4_moment){0};
    return search.failed ? I4_STOP_MEMORY : stop;
}

enum i4_event i4_why(struct i4_debugger *debugger, const struct i4_selection *word,
                     struct i4_chain *chain)
{
    enum i4_stop stop = I4_STOP_BUDGET;
    for (chain->count = 0; stop == I4_STOP_BUDGET;) {
        struct i4_link *link = &chain->links[chain->count++];
        *link = (struct i4_link){.word = *word};
        stop = find_writer(debugger, link);
        if (stop != I4_STOP_BUDGET)
            break;
        if (link->flow < I4_FLOW_COMBINED || chain->count == I4_MAX_LINKS)
            return I4_EVENT_ARRIVED;
        word = &link->source;
        stop = i4_history_seek(debugger->history, link->written.step - 1);
    }
    return stop == I4_STOP_INTERRUPTED ? I4_EVENT_INTERRUPTED : I4_EVENT_MEMORY;
}
