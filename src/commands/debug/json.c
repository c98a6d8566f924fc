/* The debugger's replies as JSON. */
#include "commands/debug/reply.h"
#include "isa/disassemble.h"

static void add_line(json_t *object, const struct i4_program *program, uint32_t source,
                     uint32_t line)
{
    json_object_set_new(object, "file", i4_json_text(program->sources[source].name));
    json_object_set_new(object, "line", json_integer(line));
    if (source != 0)
        json_object_set_new(object, "included", json_true());
}

static json_t *text_of_line(struct i4_request *request, const struct i4_source *source,
                            uint32_t line)
{
    size_t length = 0;
    const char *start = i4_source_line(source, line, &length);
    struct i4_text text = {0};
    i4_text_append(&text, start, length);
    json_t *string = i4_json_text(i4_text_string(&text));
    request->out.failed |= text.failed;
    i4_text_free(&text);
    return string;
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

/* The same, with the instruction as it was assembled. */
static json_t *add_instruction(struct i4_request *request, json_t *object,
                               const struct i4_program *program, uint32_t pc)
{
    if (pc >= program->length)
        return object;
    struct i4_text padded = {0};
    struct i4_text text = {0};
    i4_disassemble_instruction(program, pc, &padded);
    const char *mnemonic = i4_text_string(&padded);
    const size_t length = strcspn(mnemonic, " ");
    const char *operands = mnemonic + length + strspn(mnemonic + length, " ");
    i4_text_printf(&text, "%.*s%s%s", (int)length, mnemonic, *operands ? " " : "", operands);
    json_object_set_new(add_origin(object, program, pc), "instruction",
                        i4_json_text(i4_text_string(&text)));
    request->out.failed |= padded.failed || text.failed;
    i4_text_free(&padded);
    i4_text_free(&text);
    return object;
}

void i4_debug_answer_next(struct i4_request *request, const struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    const uint32_t pc = machine->control.pc;
    i4_answer_set(request, "enabled", json_integer(i4_machine_count_enabled(machine)));
    i4_answer_set(request, "pes", json_integer(machine->config.pes));
    if (machine->control.status == I4_HALTED)
        return;
    add_instruction(request, request->answer, program, pc);
    i4_answer_set(request, "text",
                  text_of_line(request, program->sources, program->origins[pc].outer_line));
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

static void answer_hit(struct i4_request *request, const struct i4_machine *machine,
                       const struct i4_hit *hit)
{
    i4_answer_set(request, "number", json_integer(hit->number));
    if (!hit->watch)
        return;
    json_t *change = i4_debug_json_word(request, machine, &hit->word);
    json_object_set_new(change, "step", i4_json_count(hit->step));
    i4_debug_set_value(change, "before", &hit->word, hit->before);
    i4_debug_set_value(change, "after", &hit->word, hit->after);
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
    i4_debug_answer_next(request, machine);
    if (machine->output.length > reply->output_from) {
        i4_answer_set(request, "printed", i4_json_text(machine->output.bytes + reply->output_from));
        i4_answer_set(request, "printed_before", i4_json_count(reply->output_from));
    }
    for (size_t i = 0; i < console->display_count; i++)
        i4_debug_answer_values(request, machine, console->displays[i].title,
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

static json_t *describe_lines(struct i4_request *request, const struct i4_debugger *debugger,
                              const struct i4_lines *lines)
{
    const struct i4_machine *machine = debugger->machine;
    const struct i4_program *program = machine->program;
    struct i4_origin next = {0};
    json_t *list = json_array();
    if (machine->control.status != I4_HALTED)
        next = program->origins[machine->control.pc];
    for (uint32_t line = lines->first; line <= lines->last; line++) {
        json_t *object = json_object();
        add_line(object, program, lines->source, line);
        json_object_set_new(object, "text",
                            text_of_line(request, &program->sources[lines->source], line));
        if ((next.source == lines->source && next.line == line) ||
            (lines->source == 0 && next.outer_line == line))
            json_object_set_new(object, "next", json_true());
        if (i4_points_on_line(&debugger->points, lines->source, line))
            json_object_set_new(object, "breakpoint", json_true());
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *describe_link(struct i4_request *request, const struct i4_machine *machine,
                             const struct i4_link *link)
{
    static const char *const flows[] = {[I4_FLOW_COMPUTED] = "computed",
                                        [I4_FLOW_COMBINED] = "computed",
                                        [I4_FLOW_COPIED] = "copied",
                                        [I4_FLOW_ROUTED] = "routed"};
    json_t *object = i4_debug_json_word(request, machine, &link->word);
    i4_debug_set_value(object, "value", &link->word, link->value);
    if (link->word.place.kind == I4_PLACE_SHARED)
        json_object_set_new(object, "bank",
                            json_integer(link->word.place.address % machine->config.banks));
    json_object_set_new(object, "how",
                        json_string(link->writer == I4_WRITER_NONE   ? "initial"
                                    : link->writer == I4_WRITER_USER ? "set"
                                                                     : flows[link->flow]));
    json_object_set_new(object, "step", i4_json_count(link->written.step));
    if (link->writer == I4_WRITER_PROGRAM)
        add_instruction(request, object, machine->program, link->written.pc);
    if (link->flow >= I4_FLOW_COMBINED)
        json_object_set_new(object, "from", i4_debug_json_word(request, machine, &link->source));
    if (link->skipped.step)
        json_object_set_new(
            object, "masked",
            add_instruction(request, json_pack("{so}", "step", i4_json_count(link->skipped.step)),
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

static json_t *describe_registers(const struct i4_machine *machine)
{
    const struct i4_control *control = &machine->control;
    const struct i4_symbol *handler =
        i4_program_name_at(machine->program, I4_SPACE_CODE, control->trap_label);
    json_t *fields = json_array();
    for (const uint64_t *acar = control->acars; acar < control->acars + I4_ACARS; acar++)
        json_array_append_new(fields, json_pack("{si si si}", "increment", i4_acar_increment(*acar),
                                                "limit", i4_acar_limit(*acar), "index",
                                                i4_acar_index(*acar)));
    return json_pack("{so so si si sb so so}", "acars", hex_words(control->acars, I4_ACARS),
                     "buffer", hex_words(control->buffer, I4_BUFFER_WORDS), "call_depth",
                     (int)control->call_depth, "mask_depth", (int)control->mask_depth, "traps",
                     control->traps_on, "fields", fields, "handler",
                     control->traps_on && handler ? i4_json_text(handler->name) : json_null());
}

/* Its first word, and how many it set. */
static json_t *describe_edit(struct i4_request *request, const struct i4_machine *machine,
                             const struct i4_edit *edit)
{
    const struct i4_selection first = i4_selection_word(machine, &edit->selection, 0);
    json_t *object = i4_debug_json_word(request, machine, &first);
    i4_debug_set_value(object, "value", &first, edit->words[0]);
    json_object_set_new(object, "step", i4_json_count(edit->step));
    json_object_set_new(object, "words",
                        i4_json_count(i4_selection_count(machine, &edit->selection)));
    return object;
}

static json_t *describe_history(struct i4_request *request, const struct i4_debugger *debugger)
{
    const struct i4_history *history = debugger->history;
    const struct i4_history_usage usage = i4_history_usage(history);
    size_t count = 0;
    const struct i4_edit *edits = i4_history_edits(history, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, describe_edit(request, debugger->machine, &edits[i]));
    return json_pack("{so so so so so so}", "furthest", i4_json_count(i4_history_furthest(history)),
                     "checkpoints", i4_json_count(usage.checkpoints), "bytes",
                     i4_json_count(usage.bytes), "cap", i4_json_count(usage.cap), "changes",
                     i4_json_count(count), "edits", list);
}

/* The first frame is the next instruction, and each later one made a call or trapped. */
static json_t *describe_calls(struct i4_request *request, const struct i4_machine *machine)
{
    const struct i4_control *control = &machine->control;
    json_t *list = json_array();
    for (uint32_t frame = 0; frame <= control->call_depth; frame++) {
        const uint32_t pc =
            frame == 0 ? control->pc : control->calls[control->call_depth - frame] - 1;
        json_t *object = add_instruction(request, json_object(), machine->program, pc);
        if (frame > 0 && i4_opcode_may_trap(machine->program->code[pc].opcode))
            json_object_set_new(object, "trapped", json_true());
        json_array_append_new(list, object);
    }
    return list;
}

/* Whether the program has stored into it so far. Shared memory is tracked only by the page. */
static bool is_written(const struct i4_machine *machine, const struct i4_symbol *symbol)
{
    const bool is_shared = symbol->space == I4_SPACE_SHARED;
    for (uint32_t at = symbol->address; at < symbol->address + symbol->size; at++)
        if ((is_shared ? machine->page_flags[at / I4_SHARED_PAGE] : machine->row_flags[at]) &
            I4_ROW_WRITTEN)
            return true;
    return false;
}

static json_t *describe_symbols(const struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    static const char *const spaces[] = {"code", "rows", "shared"};
    static const char *const types[] = {"float", "int", "hex"};
    json_t *list = json_array();
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        json_array_append_new(
            list, json_pack("{so ss ss sI sI so sb sb}", "name", i4_json_text(symbol->name),
                            "space", spaces[symbol->space], "type", types[symbol->type], "address",
                            (json_int_t)symbol->address, "size", (json_int_t)symbol->size, "shape",
                            i4_json_shape(symbol->shape), "implicit", symbol->implicit, "written",
                            is_written(machine, symbol)));
    }
    return list;
}

static void answer_state(struct i4_request *request, const struct i4_debugger *debugger,
                         enum i4_reply_kind kind)
{
    const struct i4_machine *machine = debugger->machine;
    if (kind == I4_REPLY_STATS)
        i4_answer_set(request, "machine", i4_json_config(&machine->config));
    if (kind == I4_REPLY_POINTS)
        i4_answer_set(request, "breakpoints", describe_points(&debugger->points));
    else if (kind == I4_REPLY_REGISTERS)
        i4_answer_set(request, "registers", describe_registers(machine));
    else if (kind == I4_REPLY_HISTORY)
        i4_answer_set(request, "history", describe_history(request, debugger));
    else if (kind == I4_REPLY_CALLS)
        i4_answer_set(request, "frames", describe_calls(request, machine));
    else if (kind == I4_REPLY_MASK)
        i4_debug_answer_mask(request, machine);
    else if (kind == I4_REPLY_SYMBOLS)
        i4_answer_set(request, "symbols", describe_symbols(machine));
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
        i4_debug_answer_values(request, machine, i4_text_string(&reply->text), &reply->selection);
        break;
    case I4_REPLY_SOURCE:
        i4_answer_set(request, "source", describe_lines(request, console->debugger, &reply->lines));
        break;
    case I4_REPLY_PE:
        i4_debug_answer_pe(request, console->debugger, (uint32_t)reply->selection.pe);
        break;
    case I4_REPLY_WHY:
        i4_answer_set(request, "why", describe_chain(request, machine, &reply->chain));
        break;
    default:
        answer_state(request, console->debugger, reply->kind);
    }
}
