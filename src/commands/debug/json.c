/* The debugger's replies as JSON. */
#include "commands/debug/reply.h"

static void add_line(json_t *object, const struct i4_program *program, uint32_t source,
                     uint32_t line)
{
    json_object_set_new(object, "file", i4_json_text(program->sources[source].name));
    json_object_set_new(object, "line", json_integer(line));
}

/* Past the last instruction there is no line. Returns the object. */
static json_t *add_origin(json_t *object, const struct i4_program *program, uint32_t pc)
{
    if (pc >= program->length)
        return object;
    const struct i4_origin *origin = &program->origins[pc];
    add_line(object, program, origin->source, origin->line);
    if (i4_origin_is_expanded(origin))
        json_object_set_new(object, "outer_line", json_integer(origin->outer_line));
    return object;
}

void i4_debug_answer_position(struct i4_request *request, const struct i4_debugger *debugger)
{
    const struct i4_machine *machine = debugger->machine;
    const enum i4_status status = machine->control.status;
    const bool at_limit = machine->counters.steps == debugger->max_steps;
    i4_answer_set(request, "step", i4_json_count(machine->counters.steps));
    i4_answer_set(request, "status",
                  json_string(status == I4_HALTED    ? "halted"
                              : status == I4_FAULTED ? "fault"
                              : at_limit             ? "limit"
                                                     : "paused"));
    add_origin(request->answer, machine->program, machine->control.pc);
    if (status == I4_FAULTED)
        i4_answer_set(request, "fault", i4_json_fault(machine));
}

static json_t *values_of(const struct i4_machine *machine, const struct i4_selection *selection)
{
    json_t *values = json_array();
    const size_t count = i4_selection_count(machine, selection);
    for (size_t i = 0; i < count && !i4_json_lost_memory(); i++)
        json_array_append_new(
            values, i4_json_word(i4_selection_get(machine, selection, i), selection->place.type));
    return values;
}

static void answer_values(struct i4_request *request, const struct i4_machine *machine,
                          const char *title, const struct i4_selection *selection)
{
    if (!json_object_get(request->answer, "dumps"))
        i4_answer_set(request, "dumps", json_object());
    json_t *key = i4_json_text(title);
    json_object_set_new(json_object_get(request->answer, "dumps"), json_string_value(key),
                        values_of(machine, selection));
    json_decref(key);
}

/* {"place": "A+2", "pe": 5}, where the PE may be null. */
static json_t *describe_word(struct i4_request *request, const struct i4_machine *machine,
                             const struct i4_selection *word)
{
    struct i4_selection place = *word;
    struct i4_text name = {0};
    place.pe = I4_NO_PE;
    i4_selection_add_name(&name, machine, &place);
    json_t *object = json_pack("{so so}", "place", i4_json_text(i4_text_string(&name)), "pe",
                               word->pe == I4_NO_PE ? json_null() : json_integer(word->pe));
    request->out.failed |= name.failed;
    i4_text_free(&name);
    return object;
}

static void answer_hit(struct i4_request *request, const struct i4_machine *machine,
                       const struct i4_hit *hit)
{
    i4_answer_set(request, "number", json_integer(hit->number));
    if (!hit->watch)
        return;
    json_t *change = describe_word(request, machine, &hit->word);
    json_object_set_new(change, "step", i4_json_count(hit->step));
    json_object_set_new(change, "before", i4_json_word(hit->before, hit->word.place.type));
    json_object_set_new(change, "after", i4_json_word(hit->after, hit->word.place.type));
    json_object_set_new(change, "words", i4_json_count(hit->changed));
    i4_answer_set(request, "change", change);
}

static void answer_move(struct i4_request *request, const struct i4_console *console)
{
    static const char *const reasons[] = {
        [I4_EVENT_ARRIVED] = "arrived",
        [I4_EVENT_START] = "start",
        [I4_EVENT_POINT] = "breakpoint",
        [I4_EVENT_HALT] = "halt",
        [I4_EVENT_FAULT] = "fault",
        [I4_EVENT_LIMIT] = "limit",
        [I4_EVENT_INTERRUPTED] = "interrupted",
        [I4_EVENT_MEMORY] = "memory",
    };
    const struct i4_reply *reply = &console->reply;
    const struct i4_debugger *debugger = console->debugger;
    const struct i4_machine *machine = debugger->machine;
    const bool watch = reply->event == I4_EVENT_POINT && debugger->hit.watch;
    i4_answer_set(request, "reason", json_string(watch ? "watchpoint" : reasons[reply->event]));
    if (reply->event == I4_EVENT_INTERRUPTED)
        i4_answer_set(request, "status", json_string("interrupted"));
    if (reply->event == I4_EVENT_POINT)
        answer_hit(request, machine, &debugger->hit);
    if (machine->output.length > reply->output_from)
        i4_answer_set(request, "printed", i4_json_text(machine->output.bytes + reply->output_from));
    for (size_t i = 0; i < console->display_count; i++)
        answer_values(request, machine, console->displays[i].title,
                      &console->displays[i].selection);
}

static json_t *describe_point(const struct i4_program *program, const struct i4_breakpoint *point)
{
    json_t *object =
        json_pack("{si sb}", "number", (int)point->number, "enabled", !point->disabled);
    if (point->kind == I4_POINT_WATCH)
        json_object_set_new(object, "watch", i4_json_text(point->subject));
    else
        add_line(object, program, point->source, point->line);
    if (point->condition)
        json_object_set_new(object, "condition", i4_json_text(point->condition));
    return object;
}

static json_t *describe_points(const struct i4_points *points)
{
    json_t *list = json_array();
    for (size_t i = 0; i < points->count; i++)
        json_array_append_new(list, describe_point(points->machine->program, &points->items[i]));
    return list;
}

static json_t *describe_lines(struct i4_request *request, const struct i4_program *program,
                              const struct i4_lines *lines)
{
    json_t *list = json_array();
    struct i4_text text = {0};
    for (uint32_t line = lines->first; line <= lines->last; line++) {
        size_t length = 0;
        const char *start = i4_source_line(&program->sources[lines->source], line, &length);
        json_t *object = json_object();
        i4_text_truncate(&text, 0);
        i4_text_append(&text, start, length);
        add_line(object, program, lines->source, line);
        json_object_set_new(object, "text", i4_json_text(i4_text_string(&text)));
        json_array_append_new(list, object);
    }
    request->out.failed |= text.failed;
    i4_text_free(&text);
    return list;
}

static json_t *describe_link(struct i4_request *request, const struct i4_machine *machine,
                             const struct i4_link *link)
{
    static const char *const flows[] = {[I4_FLOW_COMPUTED] = "computed",
                                        [I4_FLOW_COMBINED] = "computed",
                                        [I4_FLOW_COPIED] = "copied",
                                        [I4_FLOW_ROUTED] = "routed"};
    json_t *object = describe_word(request, machine, &link->word);
    json_object_set_new(object, "value", i4_json_word(link->value, link->word.place.type));
    json_object_set_new(object, "how",
                        json_string(link->writer == I4_WRITER_NONE   ? "initial"
                                    : link->writer == I4_WRITER_USER ? "set"
                                                                     : flows[link->flow]));
    json_object_set_new(object, "step", i4_json_count(link->written.step));
    if (link->writer == I4_WRITER_PROGRAM)
        add_origin(object, machine->program, link->written.pc);
    if (link->flow >= I4_FLOW_COMBINED)
        json_object_set_new(object, "from", describe_word(request, machine, &link->source));
    if (link->skipped.step)
        json_object_set_new(object, "masked",
                            add_origin(json_pack("{so}", "step", i4_json_count(link->skipped.step)),
                                       machine->program, link->skipped.pc));
    return object;
}

static json_t *describe_chain(struct i4_request *request, const struct i4_machine *machine,
                              const struct i4_chain *chain)
{
    json_t *list = json_array();
    for (size_t i = 0; i < chain->count; i++)
        json_array_append_new(list, describe_link(request, machine, &chain->links[i]));
    return list;
}

static json_t *hex_words(const uint64_t *words, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, i4_json_word(words[i], I4_TYPE_HEX));
    return list;
}

static json_t *describe_registers(const struct i4_control *control)
{
    return json_pack("{so so si si sb}", "acars", hex_words(control->acars, I4_ACARS), "buffer",
                     hex_words(control->buffer, I4_BUFFER_WORDS), "call_depth",
                     (int)control->call_depth, "mask_depth", (int)control->mask_depth, "traps",
                     control->traps_on);
}

static json_t *describe_history(const struct i4_history *history)
{
    const struct i4_history_usage usage = i4_history_usage(history);
    size_t edits = 0;
    i4_history_edits(history, &edits);
    return json_pack("{so so so so so}", "furthest", i4_json_count(i4_history_furthest(history)),
                     "checkpoints", i4_json_count(usage.checkpoints), "bytes",
                     i4_json_count(usage.bytes), "cap", i4_json_count(usage.cap), "changes",
                     i4_json_count(edits));
}

static json_t *describe_calls(const struct i4_machine *machine)
{
    json_t *list = json_array();
    for (uint32_t frame = 0; frame <= machine->control.call_depth; frame++)
        json_array_append_new(list, add_origin(json_object(), machine->program,
                                               i4_debug_frame(&machine->control, frame)));
    return list;
}

static void answer_mask(struct i4_request *request, const struct i4_machine *machine)
{
    const size_t pes = machine->config.pes;
    const struct i4_selection mask = {
        .place = {I4_PLACE_MODE, I4_TYPE_INT, 0, pes, pes}, .part = I4_PART_ENABLE, .pe = I4_NO_PE};
    i4_answer_set(request, "enabled", json_integer(i4_machine_count_enabled(machine)));
    i4_answer_set(request, "mask", values_of(machine, &mask));
}

static void answer_state(struct i4_request *request, const struct i4_debugger *debugger,
                         enum i4_reply_kind kind)
{
    const struct i4_machine *machine = debugger->machine;
    if (kind == I4_REPLY_POINTS)
        i4_answer_set(request, "breakpoints", describe_points(&debugger->points));
    else if (kind == I4_REPLY_REGISTERS)
        i4_answer_set(request, "registers", describe_registers(&machine->control));
    else if (kind == I4_REPLY_HISTORY)
        i4_answer_set(request, "history", describe_history(debugger->history));
    else if (kind == I4_REPLY_CALLS)
        i4_answer_set(request, "frames", describe_calls(machine));
    else if (kind == I4_REPLY_MASK)
        answer_mask(request, machine);
    else if (kind == I4_REPLY_STATS)
        i4_answer_set(request, "stats", i4_json_stats(machine));
    else if (kind == I4_REPLY_OUTPUT)
        i4_answer_set(request, "output", i4_json_text(i4_text_string(&machine->output)));
}

void i4_debug_answer(struct i4_request *request, const struct i4_console *console)
{
    const struct i4_reply *reply = &console->reply;
    const struct i4_machine *machine = console->debugger->machine;
    switch (reply->kind) {
    case I4_REPLY_TEXT:
        i4_answer_set(request, "help", i4_json_text(i4_text_string(&reply->text)));
        break;
    case I4_REPLY_MOVED:
        answer_move(request, console);
        break;
    case I4_REPLY_POINT:
        i4_answer_set(request, "breakpoint", describe_point(machine->program, reply->point));
        break;
    case I4_REPLY_VALUES:
        answer_values(request, machine, i4_text_string(&reply->text), &reply->selection);
        break;
    case I4_REPLY_SOURCE:
        i4_answer_set(request, "source", describe_lines(request, machine->program, &reply->lines));
        break;
    case I4_REPLY_WHY:
        i4_answer_set(request, "why", describe_chain(request, machine, &reply->chain));
        break;
    default:
        answer_state(request, console->debugger, reply->kind);
    }
}
