/* The debugger's replies as text. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/debug/reply.h"
#include "isa/disassemble.h"

enum { MOST_PICTURED = 4096, WIDEST_PICTURE = 64, MOST_PRINTED = 1 << 14 };

/* Within a sentence, the operands need no column of their own. */
static void show_instruction(struct cli *cli, const struct i4_program *program, uint32_t pc)
{
    struct i4_text text = {0};
    i4_disassemble_instruction(program, pc, &text);
    const char *mnemonic = i4_text_string(&text);
    const size_t length = strcspn(mnemonic, " ");
    const char *operands = mnemonic + length + strspn(mnemonic + length, " ");
    cli_print_styled(cli, CLI_ACCENT, "%.*s%s%s", (int)length, mnemonic, *operands ? " " : "",
                     operands);
    cli->out.failed |= text.failed;
    i4_text_free(&text);
}

/* "line 8", or "lib.asm:8" outside the file that was assembled. */
static void show_where(struct cli *cli, const struct i4_program *program, uint32_t source,
                       uint32_t line)
{
    if (source == 0)
        cli_print(cli, "line %" PRIu32, line);
    else
        cli_print(cli, "%s:%" PRIu32, program->sources[source].name, line);
}

static void show_origin(struct cli *cli, const struct i4_program *program, uint32_t pc)
{
    const struct i4_origin *origin = &program->origins[pc];
    show_where(cli, program, origin->source, origin->line);
    if (i4_origin_is_expanded(origin))
        cli_print(cli, " (from line %" PRIu32 ")", origin->outer_line);
    cli_print(cli, ": ");
    show_instruction(cli, program, pc);
}

static void show_source_line(struct cli *cli, const struct i4_source *source, uint32_t line,
                             bool current, bool marked)
{
    size_t length = 0;
    const char *text = i4_source_line(source, line, &length);
    cli_print_styled(cli, CLI_BAD, "%c", marked ? '*' : ' ');
    cli_print_styled(cli, CLI_GOOD, "%c", current ? '>' : ' ');
    cli_print_styled(cli, CLI_DIM, "%4" PRIu32 " |", line);
    cli_print_styled(cli, current ? CLI_BOLD : CLI_PLAIN, "%s%.*s", length ? " " : "", (int)length,
                     text);
    cli_print(cli, "\n");
}

static void show_enabled(struct cli *cli, const struct i4_machine *machine)
{
    cli_print(cli, "%" PRIu32 " of %" PRIu32 " PE%s enabled", i4_machine_count_enabled(machine),
              machine->config.pes, i4_plural(machine->config.pes));
}

void cli_debug_show_position(struct cli *cli, const struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    const uint32_t pc = machine->control.pc;
    if (machine->control.status == I4_HALTED) {
        cli_print_styled(cli, CLI_GOOD, "The program halted after %" PRIu64 " step%s.",
                         machine->counters.steps, i4_plural(machine->counters.steps));
        cli_print(cli, "\n");
        return;
    }
    const struct i4_origin *origin = &program->origins[pc];
    cli_print_styled(cli, CLI_BOLD, "Step %" PRIu64, machine->counters.steps);
    cli_print(cli, ", ");
    show_enabled(cli, machine);
    cli_print(cli, "\n");
    show_source_line(cli, program->sources, origin->outer_line, true, false);
    if (i4_origin_is_expanded(origin)) {
        cli_print(cli, "         at ");
        show_where(cli, program, origin->source, origin->line);
        cli_print(cli, ": ");
        show_instruction(cli, program, pc);
        cli_print(cli, "\n");
    }
}

static void show_name(struct cli *cli, const struct i4_machine *machine,
                      const struct i4_selection *word, enum cli_style style)
{
    struct i4_text name = {0};
    i4_selection_add_name(&name, machine, word);
    cli_print_styled(cli, style, "%s", i4_text_string(&name));
    cli->out.failed |= name.failed;
    i4_text_free(&name);
}

static void show_number(struct cli *cli, const struct i4_selection *word, uint64_t value)
{
    char number[I4_NUMBER_SIZE];
    const bool guessed = i4_selection_is_untyped(word) && value && i4_word_looks_integer(value);
    cli_print(cli, "%s", i4_word_format(value, guessed ? I4_TYPE_INT : word->place.type, number));
    if (guessed)
        cli_print_styled(cli, CLI_DIM, " (an integer)");
}

static void show_word(struct cli *cli, const struct i4_machine *machine,
                      const struct i4_selection *word, uint64_t value)
{
    show_name(cli, machine, word, CLI_BOLD);
    cli_print(cli, " = ");
    show_number(cli, word, value);
}

static void show_mode_bits(struct cli *cli, uint64_t mode)
{
    const char *separator = "  (";
    for (size_t bit = 0; bit < I4_BITS; bit++) {
        if (mode >> (I4_BITS - 1 - bit) & 1) {
            cli_print_styled(cli, CLI_DIM, "%s%s", separator, i4_bit_names[bit]);
            separator = " ";
        }
    }
    cli_print_styled(cli, CLI_DIM, "%s", mode ? ")" : "");
}

static void show_mask(struct cli *cli, const struct i4_machine *machine)
{
    const uint32_t pes = machine->config.pes;
    const uint32_t shown = I4_MIN(pes, MOST_PICTURED);
    const uint32_t across = I4_MIN(machine->config.width, WIDEST_PICTURE);
    show_enabled(cli, machine);
    if (machine->control.mask_depth)
        cli_print(cli, ", inside %" PRIu32 " WHERE%s", machine->control.mask_depth,
                  i4_plural(machine->control.mask_depth));
    cli_print(cli, "\n");
    for (uint32_t pe = 0; pe < shown; pe++) {
        const bool enabled = i4_machine_is_enabled(machine, pe);
        if (pe % across == 0)
            cli_print_styled(cli, CLI_DIM, "  PE %*" PRIu32 ": ",
                             snprintf(NULL, 0, "%" PRIu32, shown - 1), pe);
        cli_print_styled(cli, enabled ? CLI_GOOD : CLI_DIM, "%s%c",
                         across <= WIDEST_PICTURE / 2 ? " " : "", enabled ? '1' : '.');
        cli_print(cli, "%s", (pe + 1) % across == 0 || pe + 1 == shown ? "\n" : "");
    }
    if (shown < pes)
        cli_print(cli, "  … 'print mask pe K' shows any of the other %" PRIu32 "\n", pes - shown);
}

static void show_integers(struct cli *cli, const struct i4_machine *machine, const char *title,
                          struct i4_place place)
{
    cli_print_styled(cli, CLI_BOLD, "%s", title);
    place.type = I4_TYPE_INT;
    cli_show_place(cli, machine, ":int", &place);
}

static void show_values(struct cli *cli, const struct i4_machine *machine, const char *title,
                        const struct i4_selection *selection)
{
    if (selection->pe == I4_NO_PE && selection->part != I4_PART_INDEX) {
        if (selection->part == I4_PART_ENABLE)
            show_mask(cli, machine);
        else if (i4_selection_seems_integer(machine, selection))
            show_integers(cli, machine, title, selection->place);
        else
            cli_show_place(cli, machine, title, &selection->place);
        return;
    }
    for (size_t i = 0; i < i4_selection_count(machine, selection); i++) {
        const struct i4_selection word = i4_selection_word(machine, selection, i);
        const uint64_t value = i4_selection_get(machine, &word, 0);
        show_word(cli, machine, &word, value);
        if (word.place.kind == I4_PLACE_MODE && word.part == I4_PART_WHOLE)
            show_mode_bits(cli, value);
        else if (word.pe != I4_NO_PE && !i4_machine_is_enabled(machine, (size_t)word.pe))
            cli_print_styled(cli, CLI_DIM, "  (disabled)");
        cli_print(cli, "\n");
    }
}

static void show_hit(struct cli *cli, const struct i4_machine *machine, const struct i4_hit *hit)
{
    cli_print_styled(cli, CLI_ACCENT, "%s %" PRIu32, hit->watch ? "Watchpoint" : "Breakpoint",
                     hit->number);
    if (hit->watch) {
        cli_print(cli, ": ");
        show_name(cli, machine, &hit->word, CLI_BOLD);
        cli_print(cli, " %s from ",
                  hit->step > machine->counters.steps ? "is about to change" : "changed");
        show_number(cli, &hit->word, hit->before);
        cli_print(cli, " to ");
        show_number(cli, &hit->word, hit->after);
    }
    if (hit->changed > 1)
        cli_print(cli, ", with %zu other word%s", hit->changed - 1, i4_plural(hit->changed - 1));
    cli_print(cli, "\n");
}

static void show_event(struct cli *cli, const struct i4_debugger *debugger, enum i4_event event)
{
    const struct i4_machine *machine = debugger->machine;
    if (event == I4_EVENT_POINT) {
        show_hit(cli, machine, &debugger->hit);
    } else if (event == I4_EVENT_FAULT) {
        cli_print_styled(cli, CLI_BAD, "Fault (%s):", i4_fault_name(machine->fault.kind));
        cli_print(cli, " %s\n", machine->fault.message);
    } else if (event == I4_EVENT_LIMIT) {
        cli_print(cli, "This is the limit of %" PRIu64 " step%s; --max-steps sets it.\n",
                  debugger->max_steps, i4_plural(debugger->max_steps));
    } else if (event == I4_EVENT_INTERRUPTED) {
        cli_print(cli, "Interrupted.\n");
    } else if (event == I4_EVENT_START) {
        cli_print(cli, "This is the start of the run.\n");
    }
}

/* Of a flood, only the last lines are shown. */
static void show_printed(struct cli *cli, const struct i4_text *output, size_t from)
{
    if (output->length <= from)
        return;
    const char *start = output->bytes + from;
    if (output->length - from > MOST_PRINTED) {
        start = output->bytes + output->length - MOST_PRINTED;
        start += strcspn(start, "\n");
        start += *start == '\n';
        cli_print_styled(cli, CLI_DIM, "… 'output' shows the %zu bytes printed before this\n",
                         (size_t)(start - output->bytes));
    }
    cli_print(cli, "%s", start);
}

static void show_move(struct cli *cli, const struct i4_console *console)
{
    const struct i4_machine *machine = console->debugger->machine;
    show_printed(cli, &machine->output, console->reply.output_from);
    show_event(cli, console->debugger, console->reply.event);
    cli_debug_show_position(cli, machine);
    for (size_t i = 0; i < console->display_count; i++)
        show_values(cli, machine, console->displays[i].title, &console->displays[i].selection);
}

static void show_point(struct cli *cli, const struct i4_program *program,
                       const struct i4_point *point)
{
    const bool watch = point->kind == I4_POINT_WATCH;
    cli_print_styled(cli, CLI_ACCENT, "%s %" PRIu32, watch ? "Watchpoint" : "Breakpoint",
                     point->number);
    cli_print(cli, " %s %s", watch ? "on" : "at", watch ? point->subject : "");
    if (!watch)
        show_where(cli, program, point->source, point->line);
    if (point->condition)
        cli_print(cli, " if %s", point->condition);
    cli_print(cli, "%s\n", point->disabled ? " (disabled)" : "");
}

static void show_points(struct cli *cli, const struct i4_points *points)
{
    if (points->count == 0)
        cli_print(cli, "There are no breakpoints or watchpoints.\n");
    for (size_t i = 0; i < points->count; i++)
        show_point(cli, points->machine->program, &points->items[i]);
}

static void show_listing(struct cli *cli, const struct i4_debugger *debugger,
                         const struct i4_lines *lines)
{
    const struct i4_machine *machine = debugger->machine;
    const struct i4_source *source = &machine->program->sources[lines->source];
    struct i4_origin next = {0};
    if (machine->control.status != I4_HALTED)
        next = machine->program->origins[machine->control.pc];
    if (lines->source != 0)
        cli_print_styled(cli, CLI_BOLD, "In %s\n", source->name);
    for (uint32_t line = lines->first; line <= lines->last; line++) {
        const bool current = (next.source == lines->source && next.line == line) ||
                             (lines->source == 0 && next.outer_line == line);
        show_source_line(cli, source, line, current,
                         i4_points_on_line(&debugger->points, lines->source, line) != NULL);
    }
}

static void show_flow(struct cli *cli, const struct i4_machine *machine, const struct i4_link *link)
{
    static const char *const verbs[] = {[I4_FLOW_COMPUTED] = "written",
                                        [I4_FLOW_COMBINED] = "computed with ",
                                        [I4_FLOW_COPIED] = "copied from ",
                                        [I4_FLOW_ROUTED] = "routed from "};
    struct i4_selection source = link->source;
    source.pe = I4_NO_PE;
    cli_print(cli, "%s", verbs[link->flow]);
    if (link->flow == I4_FLOW_COMPUTED)
        return;
    show_name(cli, machine, &source, CLI_PLAIN);
    if (link->source.pe != I4_NO_PE &&
        (link->flow == I4_FLOW_ROUTED || link->source.pe != link->word.pe))
        cli_print(cli, " of PE %" PRId32, link->source.pe);
}

static void show_link(struct cli *cli, const struct i4_machine *machine, const struct i4_link *link)
{
    show_word(cli, machine, &link->word, link->value);
    if (link->word.place.kind == I4_PLACE_SHARED)
        cli_print_styled(cli, CLI_DIM, "  (bank %" PRIu32 ")",
                         link->word.place.address % machine->config.banks);
    if (link->skipped.step) {
        cli_print(cli, "\n  the PE was disabled at step %" PRIu64 ", ", link->skipped.step);
        show_origin(cli, machine->program, link->skipped.pc);
    }
    if (link->writer == I4_WRITER_NONE) {
        cli_print(cli, "\n  not written since the start");
    } else if (link->writer == I4_WRITER_USER) {
        cli_print(cli, "\n  set by you at step %" PRIu64, link->written.step);
    } else {
        cli_print(cli, "\n  ");
        show_flow(cli, machine, link);
        cli_print(cli, " at step %" PRIu64 ", ", link->written.step);
        show_origin(cli, machine->program, link->written.pc);
    }
    cli_print(cli, "\n");
}

static void show_registers(struct cli *cli, const struct i4_machine *machine)
{
    const struct i4_control *control = &machine->control;
    char name[16];
    for (uint32_t n = 0; n < I4_ACARS; n++) {
        snprintf(name, sizeof name, "ACAR%" PRIu32, n);
        cli_show_place(cli, machine, name, &(struct i4_place){I4_PLACE_ACAR, I4_TYPE_HEX, n, 1, 1});
    }
    for (uint32_t n = 0; n < I4_BUFFER_WORDS; n++) {
        snprintf(name, sizeof name, "$D%" PRIu32, n);
        if (control->buffer[n])
            cli_show_place(cli, machine, name,
                           &(struct i4_place){I4_PLACE_BUFFER, I4_TYPE_INT, n, 1, 1});
    }
    cli_print(cli, "Call depth %" PRIu32 ", WHERE depth %" PRIu32 ", traps %s", control->call_depth,
              control->mask_depth, control->traps_on ? "on" : "off");
    const struct i4_symbol *handler =
        i4_program_name_at(machine->program, I4_SPACE_CODE, control->trap_label);
    if (control->traps_on && handler)
        cli_print(cli, " (%s)", handler->name);
    cli_print(cli, "\n");
}

static void show_history(struct cli *cli, const struct i4_debugger *debugger)
{
    const struct i4_history_usage usage = i4_history_usage(debugger->history);
    size_t count = 0;
    const struct i4_edit *edits = i4_history_edits(debugger->history, &count);
    cli_print(cli, "At step %" PRIu64 " of the %" PRIu64 " run so far\n",
              debugger->machine->counters.steps, i4_history_furthest(debugger->history));
    cli_print(cli, "%zu checkpoint%s, in %.1f of %.1f MB\n", usage.checkpoints,
              i4_plural(usage.checkpoints), (double)usage.bytes / (1 << 20),
              (double)usage.cap / (1 << 20));
    for (size_t i = 0; i < count; i++) {
        const size_t words = i4_selection_count(debugger->machine, &edits[i].selection);
        const struct i4_selection first =
            i4_selection_word(debugger->machine, &edits[i].selection, 0);
        cli_print(cli, "At step %" PRIu64 " you set ", edits[i].step);
        show_word(cli, debugger->machine, &first, edits[i].words[0]);
        if (words > 1)
            cli_print(cli, ", and %zu other word%s", words - 1, i4_plural(words - 1));
        cli_print(cli, "\n");
    }
}

static void show_calls(struct cli *cli, const struct i4_machine *machine)
{
    for (uint32_t frame = 0; frame <= machine->control.call_depth; frame++) {
        const uint32_t pc = cli_debug_frame(&machine->control, frame);
        cli_print_styled(cli, CLI_DIM, "#%-3" PRIu32, frame);
        if (pc < machine->program->length)
            show_origin(cli, machine->program, pc);
        else
            cli_print(cli, "past the last instruction");
        cli_print(cli, "%s\n",
                  frame > 0 && machine->program->code[pc].opcode != I4_OP_CALL ? " (trapped)" : "");
    }
}

static void show_state(struct cli *cli, const struct i4_debugger *debugger, enum i4_reply_kind kind)
{
    const struct i4_machine *machine = debugger->machine;
    if (kind == I4_REPLY_POINTS)
        show_points(cli, &debugger->points);
    else if (kind == I4_REPLY_REGISTERS)
        show_registers(cli, machine);
    else if (kind == I4_REPLY_HISTORY)
        show_history(cli, debugger);
    else if (kind == I4_REPLY_CALLS)
        show_calls(cli, machine);
    else if (kind == I4_REPLY_MASK)
        show_mask(cli, machine);
    else if (kind == I4_REPLY_STATS)
        cli_show_stats(cli, machine);
    else if (kind == I4_REPLY_OUTPUT)
        cli_print(cli, "%s",
                  machine->output.length ? machine->output.bytes
                                         : "The program has printed nothing.\n");
}

void cli_debug_show(struct cli *cli, const struct i4_console *console)
{
    const struct i4_reply *reply = &console->reply;
    const struct i4_machine *machine = console->debugger->machine;
    switch (reply->kind) {
    case I4_REPLY_TEXT:
        cli_print(cli, "%s", i4_text_string(&reply->text));
        break;
    case I4_REPLY_MOVED:
        show_move(cli, console);
        break;
    case I4_REPLY_POINT:
        show_point(cli, machine->program, reply->point);
        break;
    case I4_REPLY_VALUES:
        show_values(cli, machine, i4_text_string(&reply->text), &reply->selection);
        break;
    case I4_REPLY_SOURCE:
        show_listing(cli, console->debugger, &reply->lines);
        break;
    case I4_REPLY_WHY:
        for (size_t i = 0; i < reply->chain.count; i++)
            show_link(cli, machine, &reply->chain.links[i]);
        break;
    default:
        show_state(cli, console->debugger, reply->kind);
    }
}
