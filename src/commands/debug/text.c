/* The debugger's replies as text. */
#include <inttypes.h>
#include <stdio.h>

#include "commands/debug/reply.h"
#include "isa/disassemble.h"

enum { MAX_PICTURED = 4096, WIDEST_PICTURE = 64, MAX_PRINTED = 1 << 14 };

/* Within a sentence, the operands need no column of their own. */
static void show_instruction(struct i4_request *request, const struct i4_program *program,
                             uint32_t pc)
{
    struct i4_text text = {0};
    i4_disassemble_instruction(program, pc, &text);
    const char *mnemonic = i4_text_string(&text);
    const size_t length = strcspn(mnemonic, " ");
    const char *operands = mnemonic + length + strspn(mnemonic + length, " ");
    i4_print_styled(request, I4_STYLE_ACCENT, "%.*s%s%s", (int)length, mnemonic,
                    *operands ? " " : "", operands);
    request->out.failed |= text.failed;
    i4_text_free(&text);
}

/* "line 8", or "lib.asm:8" outside the file that was assembled. */
static void show_where(struct i4_request *request, const struct i4_program *program,
                       uint32_t source, uint32_t line)
{
    if (source == 0)
        i4_print(request, "line %" PRIu32, line);
    else
        i4_print(request, "%s:%" PRIu32, program->sources[source].name, line);
}

static void show_origin(struct i4_request *request, const struct i4_program *program, uint32_t pc)
{
    const struct i4_origin *origin = &program->origins[pc];
    show_where(request, program, origin->source, origin->line);
    if (i4_origin_is_expanded(origin))
        i4_print(request, " (from line %" PRIu32 ")", origin->outer_line);
    i4_print(request, ": ");
    show_instruction(request, program, pc);
}

static void show_source_line(struct i4_request *request, const struct i4_source *source,
                             uint32_t line, bool current, bool marked)
{
    size_t length = 0;
    const char *text = i4_source_line(source, line, &length);
    i4_print_styled(request, I4_STYLE_BAD, "%c", marked ? '*' : ' ');
    i4_print_styled(request, I4_STYLE_GOOD, "%c", current ? '>' : ' ');
    i4_print_styled(request, I4_STYLE_DIM, "%4" PRIu32 " |", line);
    i4_print_styled(request, current ? I4_STYLE_BOLD : I4_STYLE_PLAIN, "%s%.*s", length ? " " : "",
                    (int)length, text);
    i4_print(request, "\n");
}

static void show_enabled(struct i4_request *request, const struct i4_machine *machine)
{
    i4_print(request, "%" PRIu32 " of %" PRIu32 " PE%s enabled", i4_machine_count_enabled(machine),
             machine->config.pes, i4_plural(machine->config.pes));
}

void i4_debug_show_position(struct i4_request *request, const struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    const uint32_t pc = machine->control.pc;
    if (machine->control.status == I4_HALTED) {
        i4_print_styled(request, I4_STYLE_GOOD, "The program halted after %" PRIu64 " step%s.",
                        machine->counters.steps, i4_plural(machine->counters.steps));
        i4_print(request, "\n");
        return;
    }
    const struct i4_origin *origin = &program->origins[pc];
    i4_print_styled(request, I4_STYLE_BOLD, "Step %" PRIu64, machine->counters.steps);
    i4_print(request, ", ");
    show_enabled(request, machine);
    i4_print(request, "\n");
    show_source_line(request, program->sources, origin->outer_line, true, false);
    if (i4_origin_is_expanded(origin)) {
        i4_print(request, "         at ");
        show_where(request, program, origin->source, origin->line);
        i4_print(request, ": ");
        show_instruction(request, program, pc);
        i4_print(request, "\n");
    }
}

static void show_name(struct i4_request *request, const struct i4_machine *machine,
                      const struct i4_selection *word, enum i4_style style)
{
    struct i4_text name = {0};
    i4_selection_add_name(&name, machine, word);
    i4_print_styled(request, style, "%s", i4_text_string(&name));
    request->out.failed |= name.failed;
    i4_text_free(&name);
}

static void show_number(struct i4_request *request, const struct i4_selection *word, uint64_t value)
{
    char number[I4_NUMBER_SIZE];
    const bool guessed = i4_selection_is_untyped(word) && value && i4_word_looks_integer(value);
    i4_print(request, "%s",
             i4_word_format(value, guessed ? I4_TYPE_INT : word->place.type, number));
    if (guessed)
        i4_print_styled(request, I4_STYLE_DIM, " (an integer)");
}

static void show_word(struct i4_request *request, const struct i4_machine *machine,
                      const struct i4_selection *word, uint64_t value)
{
    show_name(request, machine, word, I4_STYLE_BOLD);
    i4_print(request, " = ");
    show_number(request, word, value);
}

static void show_mode_bits(struct i4_request *request, uint64_t mode)
{
    const char *separator = "  (";
    for (size_t bit = 0; bit < I4_BITS; bit++) {
        if (mode >> (I4_BITS - 1 - bit) & 1) {
            i4_print_styled(request, I4_STYLE_DIM, "%s%s", separator, i4_bit_names[bit]);
            separator = " ";
        }
    }
    i4_print_styled(request, I4_STYLE_DIM, "%s", mode ? ")" : "");
}

static void show_mask(struct i4_request *request, const struct i4_machine *machine)
{
    const uint32_t pes = machine->config.pes;
    const uint32_t shown = I4_MIN(pes, MAX_PICTURED);
    const uint32_t across = I4_MIN(machine->config.width, WIDEST_PICTURE);
    show_enabled(request, machine);
    if (machine->control.mask_depth)
        i4_print(request, ", inside %" PRIu32 " WHERE%s", machine->control.mask_depth,
                 i4_plural(machine->control.mask_depth));
    i4_print(request, "\n");
    for (uint32_t pe = 0; pe < shown; pe++) {
        const bool enabled = i4_machine_is_enabled(machine, pe);
        if (pe % across == 0)
            i4_print_styled(request, I4_STYLE_DIM, "  PE %*" PRIu32 ": ",
                            snprintf(NULL, 0, "%" PRIu32, shown - 1), pe);
        i4_print_styled(request, enabled ? I4_STYLE_GOOD : I4_STYLE_DIM, "%s%c",
                        across <= WIDEST_PICTURE / 2 ? " " : "", enabled ? '1' : '.');
        i4_print(request, "%s", (pe + 1) % across == 0 || pe + 1 == shown ? "\n" : "");
    }
    if (shown < pes)
        i4_print(request, "  … 'print mask pe K' shows any of the other %" PRIu32 "\n",
                 pes - shown);
}

static void show_integers(struct i4_request *request, const struct i4_machine *machine,
                          const char *title, struct i4_place place)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%s", title);
    place.type = I4_TYPE_INT;
    i4_show_place(request, machine, ":int", &place);
}

static void show_values(struct i4_request *request, const struct i4_machine *machine,
                        const char *title, const struct i4_selection *selection)
{
    if (selection->pe == I4_NO_PE && selection->part != I4_PART_INDEX) {
        if (selection->part == I4_PART_ENABLE)
            show_mask(request, machine);
        else if (i4_selection_seems_integer(machine, selection))
            show_integers(request, machine, title, selection->place);
        else
            i4_show_place(request, machine, title, &selection->place);
        return;
    }
    for (size_t i = 0; i < i4_selection_count(machine, selection); i++) {
        const struct i4_selection word = i4_selection_word(machine, selection, i);
        const uint64_t value = i4_selection_get(machine, &word, 0);
        show_word(request, machine, &word, value);
        if (word.place.kind == I4_PLACE_MODE && word.part == I4_PART_WHOLE)
            show_mode_bits(request, value);
        else if (word.pe != I4_NO_PE && !i4_machine_is_enabled(machine, (size_t)word.pe))
            i4_print_styled(request, I4_STYLE_DIM, "  (disabled)");
        i4_print(request, "\n");
    }
}

static void show_hit(struct i4_request *request, const struct i4_machine *machine,
                     const struct i4_hit *hit)
{
    i4_print_styled(request, I4_STYLE_ACCENT, "%s %" PRIu32,
                    hit->watch ? "Watchpoint" : "Breakpoint", hit->number);
    if (hit->watch) {
        i4_print(request, ": ");
        show_name(request, machine, &hit->word, I4_STYLE_BOLD);
        i4_print(request, " %s from ",
                 hit->step > machine->counters.steps ? "is about to change" : "changed");
        show_number(request, &hit->word, hit->before);
        i4_print(request, " to ");
        show_number(request, &hit->word, hit->after);
    }
    if (hit->changed > 1)
        i4_print(request, ", with %zu other word%s", hit->changed - 1, i4_plural(hit->changed - 1));
    i4_print(request, "\n");
}

static void show_event(struct i4_request *request, const struct i4_debugger *debugger,
                       enum i4_event event)
{
    const struct i4_machine *machine = debugger->machine;
    if (event == I4_EVENT_POINT) {
        show_hit(request, machine, &debugger->hit);
    } else if (event == I4_EVENT_FAULT) {
        i4_print_styled(request, I4_STYLE_BAD, "Fault (%s):", i4_fault_name(machine->fault.kind));
        i4_print(request, " %s\n", machine->fault.message);
    } else if (event == I4_EVENT_LIMIT) {
        i4_print(request, "This is the limit of %" PRIu64 " step%s; --max-steps sets it.\n",
                 debugger->max_steps, i4_plural(debugger->max_steps));
    } else if (event == I4_EVENT_INTERRUPTED) {
        i4_print(request, "Interrupted.\n");
    } else if (event == I4_EVENT_START) {
        i4_print(request, "This is the start of the run.\n");
    }
}

/* Of a flood, only the last lines are shown. */
static void show_printed(struct i4_request *request, const struct i4_text *output, size_t from)
{
    if (output->length <= from)
        return;
    const char *start = output->bytes + from;
    if (output->length - from > MAX_PRINTED) {
        start = output->bytes + output->length - MAX_PRINTED;
        start += strcspn(start, "\n");
        start += *start == '\n';
        i4_print_styled(request, I4_STYLE_DIM,
                        "… 'output' shows the %zu bytes printed before this\n",
                        (size_t)(start - output->bytes));
    }
    i4_print(request, "%s", start);
}

static void show_move(struct i4_request *request, const struct i4_console *console)
{
    const struct i4_machine *machine = console->debugger->machine;
    show_printed(request, &machine->output, console->reply.output_from);
    show_event(request, console->debugger, console->reply.event);
    i4_debug_show_position(request, machine);
    for (size_t i = 0; i < console->display_count; i++)
        show_values(request, machine, console->displays[i].title, &console->displays[i].selection);
}

static void show_point(struct i4_request *request, const struct i4_program *program,
                       const struct i4_breakpoint *point)
{
    const bool watch = point->kind == I4_POINT_WATCH;
    i4_print_styled(request, I4_STYLE_ACCENT, "%s %" PRIu32, watch ? "Watchpoint" : "Breakpoint",
                    point->number);
    i4_print(request, " %s %s", watch ? "on" : "at", watch ? point->subject : "");
    if (!watch)
        show_where(request, program, point->source, point->line);
    if (point->condition)
        i4_print(request, " if %s", point->condition);
    i4_print(request, "%s\n", point->disabled ? " (disabled)" : "");
}

static void show_points(struct i4_request *request, const struct i4_points *points)
{
    if (points->count == 0)
        i4_print(request, "There are no breakpoints or watchpoints.\n");
    for (size_t i = 0; i < points->count; i++)
        show_point(request, points->machine->program, &points->items[i]);
}

static void show_listing(struct i4_request *request, const struct i4_debugger *debugger,
                         const struct i4_lines *lines)
{
    const struct i4_machine *machine = debugger->machine;
    const struct i4_source *source = &machine->program->sources[lines->source];
    struct i4_origin next = {0};
    if (machine->control.status != I4_HALTED)
        next = machine->program->origins[machine->control.pc];
    if (lines->source != 0)
        i4_print_styled(request, I4_STYLE_BOLD, "In %s\n", source->name);
    for (uint32_t line = lines->first; line <= lines->last; line++) {
        const bool current = (next.source == lines->source && next.line == line) ||
                             (lines->source == 0 && next.outer_line == line);
        show_source_line(request, source, line, current,
                         i4_points_on_line(&debugger->points, lines->source, line) != NULL);
    }
}

static void show_flow(struct i4_request *request, const struct i4_machine *machine,
                      const struct i4_link *link)
{
    static const char *const verbs[] = {[I4_FLOW_COMPUTED] = "written",
                                        [I4_FLOW_COMBINED] = "computed with ",
                                        [I4_FLOW_COPIED] = "copied from ",
                                        [I4_FLOW_ROUTED] = "routed from "};
    struct i4_selection source = link->source;
    source.pe = I4_NO_PE;
    i4_print(request, "%s", verbs[link->flow]);
    if (link->flow == I4_FLOW_COMPUTED)
        return;
    show_name(request, machine, &source, I4_STYLE_PLAIN);
    if (link->source.pe != I4_NO_PE &&
        (link->flow == I4_FLOW_ROUTED || link->source.pe != link->word.pe))
        i4_print(request, " of PE %" PRId32, link->source.pe);
}

static void show_link(struct i4_request *request, const struct i4_machine *machine,
                      const struct i4_link *link)
{
    show_word(request, machine, &link->word, link->value);
    if (link->word.place.kind == I4_PLACE_SHARED)
        i4_print_styled(request, I4_STYLE_DIM, "  (bank %" PRIu32 ")",
                        link->word.place.address % machine->config.banks);
    if (link->skipped.step) {
        i4_print(request, "\n  the PE was disabled at step %" PRIu64 ", ", link->skipped.step);
        show_origin(request, machine->program, link->skipped.pc);
    }
    if (link->writer == I4_WRITER_NONE) {
        i4_print(request, "\n  not written since the start");
    } else if (link->writer == I4_WRITER_USER) {
        i4_print(request, "\n  set by you at step %" PRIu64, link->written.step);
    } else {
        i4_print(request, "\n  ");
        show_flow(request, machine, link);
        i4_print(request, " at step %" PRIu64 ", ", link->written.step);
        show_origin(request, machine->program, link->written.pc);
    }
    i4_print(request, "\n");
}

static void show_registers(struct i4_request *request, const struct i4_machine *machine)
{
    const struct i4_control *control = &machine->control;
    char name[16];
    for (uint32_t n = 0; n < I4_ACARS; n++) {
        snprintf(name, sizeof name, "ACAR%" PRIu32, n);
        i4_show_place(request, machine, name,
                      &(struct i4_place){I4_PLACE_ACAR, I4_TYPE_HEX, n, 1, 1, {0}});
    }
    for (uint32_t n = 0; n < I4_BUFFER_WORDS; n++) {
        snprintf(name, sizeof name, "$D%" PRIu32, n);
        if (control->buffer[n])
            i4_show_place(request, machine, name,
                          &(struct i4_place){I4_PLACE_BUFFER, I4_TYPE_INT, n, 1, 1, {0}});
    }
    i4_print(request, "Call depth %" PRIu32 ", WHERE depth %" PRIu32 ", traps %s",
             control->call_depth, control->mask_depth, control->traps_on ? "on" : "off");
    const struct i4_symbol *handler =
        i4_program_name_at(machine->program, I4_SPACE_CODE, control->trap_label);
    if (control->traps_on && handler)
        i4_print(request, " (%s)", handler->name);
    i4_print(request, "\n");
}

static void show_history(struct i4_request *request, const struct i4_debugger *debugger)
{
    const struct i4_history_usage usage = i4_history_usage(debugger->history);
    size_t count = 0;
    const struct i4_edit *edits = i4_history_edits(debugger->history, &count);
    i4_print(request, "At step %" PRIu64 " of the %" PRIu64 " run so far\n",
             debugger->machine->counters.steps, i4_history_furthest(debugger->history));
    i4_print(request, "%zu checkpoint%s, in %.1f of %.1f MB\n", usage.checkpoints,
             i4_plural(usage.checkpoints), (double)usage.bytes / (1 << 20),
             (double)usage.cap / (1 << 20));
    for (size_t i = 0; i < count; i++) {
        const size_t words = i4_selection_count(debugger->machine, &edits[i].selection);
        const struct i4_selection first =
            i4_selection_word(debugger->machine, &edits[i].selection, 0);
        i4_print(request, "At step %" PRIu64 " you set ", edits[i].step);
        show_word(request, debugger->machine, &first, edits[i].words[0]);
        if (words > 1)
            i4_print(request, ", and %zu other word%s", words - 1, i4_plural(words - 1));
        i4_print(request, "\n");
    }
}

static void show_calls(struct i4_request *request, const struct i4_machine *machine)
{
    for (uint32_t frame = 0; frame <= machine->control.call_depth; frame++) {
        const uint32_t pc = i4_debug_frame(&machine->control, frame);
        i4_print_styled(request, I4_STYLE_DIM, "#%-3" PRIu32, frame);
        if (pc < machine->program->length)
            show_origin(request, machine->program, pc);
        else
            i4_print(request, "past the last instruction");
        i4_print(request, "%s\n",
                 frame > 0 && machine->program->code[pc].opcode != I4_OP_CALL ? " (trapped)" : "");
    }
}

static void show_state(struct i4_request *request, const struct i4_debugger *debugger,
                       enum i4_reply_kind kind)
{
    const struct i4_machine *machine = debugger->machine;
    if (kind == I4_REPLY_POINTS)
        show_points(request, &debugger->points);
    else if (kind == I4_REPLY_REGISTERS)
        show_registers(request, machine);
    else if (kind == I4_REPLY_HISTORY)
        show_history(request, debugger);
    else if (kind == I4_REPLY_CALLS)
        show_calls(request, machine);
    else if (kind == I4_REPLY_MASK)
        show_mask(request, machine);
    else if (kind == I4_REPLY_STATS)
        i4_show_stats(request, machine);
    else if (kind == I4_REPLY_OUTPUT)
        i4_print(request, "%s",
                 machine->output.length ? machine->output.bytes
                                        : "The program has printed nothing.\n");
}

void i4_debug_show(struct i4_request *request, const struct i4_console *console)
{
    const struct i4_reply *reply = &console->reply;
    const struct i4_machine *machine = console->debugger->machine;
    switch (reply->kind) {
    case I4_REPLY_TEXT:
        i4_print(request, "%s", i4_text_string(&reply->text));
        break;
    case I4_REPLY_MOVED:
        show_move(request, console);
        break;
    case I4_REPLY_POINT:
        show_point(request, machine->program, reply->point);
        break;
    case I4_REPLY_VALUES:
        show_values(request, machine, i4_text_string(&reply->text), &reply->selection);
        break;
    case I4_REPLY_SOURCE:
        show_listing(request, console->debugger, &reply->lines);
        break;
    case I4_REPLY_WHY:
        for (size_t i = 0; i < reply->chain.count; i++)
            show_link(request, machine, &reply->chain.links[i]);
        break;
    default:
        show_state(request, console->debugger, reply->kind);
    }
}
