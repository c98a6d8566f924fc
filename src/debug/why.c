#include "debug/why.h"

struct hunt {
    struct i4_machine *machine;
    struct i4_link *link;
    bool failed;
};

static bool note_write(void *context, bool fresh, uint64_t end)
{
    struct hunt *hunt = context;
    struct i4_link *link = hunt->link;
    const struct i4_moment moment = {hunt->machine->counters.steps + 1, hunt->machine->control.pc};
    struct i4_selection source = {0};
    (void)fresh;
    if (moment.step > end)
        return false;
    const enum i4_flow flow = i4_effect_on(hunt->machine, &link->word, &source);
    hunt->failed |= hunt->machine->out_of_memory;
    if (flow == I4_FLOW_MASKED && moment.step > link->skipped.step)
        link->skipped = moment;
    if (flow <= I4_FLOW_MASKED)
        return hunt->failed;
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
    struct hunt hunt = {debugger->machine, link, false};
    bool *marks = debugger->spare_marks;
    bool any = false;
    link->value = i4_selection_get(debugger->machine, &link->word, 0);
    note_last_edit(debugger, link);
    for (uint32_t pc = 0; pc < program->length; pc++) {
        marks[pc] = i4_effect_may_write(debugger->machine, &program->code[pc], &link->word);
        any |= marks[pc];
    }
    const enum i4_stop stop =
        any ? i4_history_search(debugger->history, link->written.step, marks, note_write, &hunt)
            : I4_STOP_BUDGET;
    if (link->skipped.step < link->written.step)
        link->skipped = (struct i4_moment){0};
    return hunt.failed ? I4_STOP_MEMORY : stop;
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
