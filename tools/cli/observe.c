#include "cli/observe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "check/check.h"
#include "isa/disassemble.h"

enum { INSTRUCTION_WIDTH = 26, FLUSH_BYTES = 1 << 14, BAR_WIDTH = 10 };

/* With --json the trace goes to standard error, since it may be too long to hold. */
static bool flush_trace(struct cli *cli)
{
    if (cli->json)
        fputs(i4_text_string(&cli->out), stderr);
    return cli_flush(cli) && !cli->out.failed;
}

static void trace(struct cli *cli, const struct i4_machine *machine, uint32_t pc,
                  struct i4_text *text)
{
    const struct i4_program *program = machine->program;
    const bool in_array = i4_class_is_array(i4_opcodes[program->code[pc].opcode].cost);
    struct i4_text instruction = {0};
    i4_disassemble_instruction(program, pc, &instruction);
    i4_text_truncate(text, 0);
    i4_text_add_padded(text, i4_text_string(&instruction), in_array ? INSTRUCTION_WIDTH : 0);
    cli_print_styled(cli, CLI_DIM, "%7" PRIu64 " %5" PRIu32 " %8" PRIu64, machine->counters.steps,
                     program->origins[pc].outer_line, i4_machine_stats(machine).clocks);
    cli_print(cli, "  %s", i4_text_string(text));
    if (in_array) {
        i4_text_truncate(text, 0);
        cli_add_mask(text, machine);
        cli_print_styled(cli, CLI_ACCENT, " %s", i4_text_string(text));
    }
    cli_print(cli, "\n");
    cli->out.failed |= instruction.failed || text->failed;
    i4_text_free(&instruction);
}

static void tally(struct cli_tally *tally, const struct i4_counters *before,
                  const struct i4_counters *after)
{
    tally->steps++;
    tally->clocks += (after->tc > after->ta ? after->tc : after->ta) -
                     (before->tc > before->ta ? before->tc : before->ta);
    tally->array_clocks += after->array_clocks - before->array_clocks;
    tally->work_instructions += after->work_instructions - before->work_instructions;
    tally->enabled += after->enabled - before->enabled;
}

static enum i4_stop step_through(struct cli *cli, struct cli_program *program,
                                 struct i4_checker *checker, struct cli_tally *tallies)
{
    struct i4_machine *machine = program->machine;
    const bool traces = cli_value(cli, "trace");
    struct i4_text text = {0};
    enum i4_stop stop = i4_machine_run(machine, 0);
    if (traces)
        cli_print_styled(cli, CLI_BOLD, "%7s %5s %8s  %-*s %s\n", "step", "line", "clocks",
                         INSTRUCTION_WIDTH, "instruction", "PEs enabled");
    while (stop == I4_STOP_BUDGET && machine->counters.steps < program->max_steps) {
        const struct i4_counters before = machine->counters;
        const uint32_t pc = machine->control.pc;
        if (checker)
            i4_checker_inspect(checker);
        stop = i4_machine_run(machine, 1);
        if (machine->counters.steps == before.steps)
            break;
        if (tallies)
            tally(&tallies[pc], &before, &machine->counters);
        if (traces)
            trace(cli, machine, pc, &text);
        if (stop == I4_STOP_BUDGET && atomic_load(machine->interrupt))
            stop = I4_STOP_INTERRUPTED;
        if ((cli->out.length > FLUSH_BYTES || cli->out.failed) && !flush_trace(cli))
            stop = I4_STOP_INTERRUPTED;
    }
    flush_trace(cli);
    i4_text_free(&text);
    return stop;
}

enum i4_stop cli_observe(struct cli *cli, struct cli_program *program, struct cli_tally **tallies)
{
    struct i4_machine *machine = program->machine;
    const bool checks = cli_value(cli, "check");
    const bool profiles = cli_value(cli, "profile");
    if (!checks && !profiles && !cli_value(cli, "trace"))
        return i4_machine_run(machine, program->max_steps);
    struct i4_checker *checker = checks ? i4_checker_new(machine, &cli->diagnostics) : NULL;
    *tallies = profiles ? calloc((size_t)machine->program->length + 1, sizeof **tallies) : NULL;
    enum i4_stop stop = I4_STOP_MEMORY;
    if ((checker || !checks) && (*tallies || !profiles))
        stop = step_through(cli, program, checker, *tallies);
    i4_checker_free(checker);
    return stop;
}

static int compare_lines(const void *first, const void *second)
{
    const struct cli_tally *a = first;
    const struct cli_tally *b = second;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* Returns how many lines ran. */
static size_t merge_lines(const struct i4_program *program, struct cli_tally *tallies)
{
    for (uint32_t pc = 0; pc < program->length; pc++) {
        tallies[pc].source = program->origins[pc].source;
        tallies[pc].line = program->origins[pc].line;
    }
    qsort(tallies, program->length, sizeof *tallies, compare_lines);
    size_t count = 0;
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const struct cli_tally next = tallies[pc];
        if (next.steps == 0)
            continue;
        if (count == 0 || compare_lines(&tallies[count - 1], &next) != 0) {
            tallies[count++] = next;
            continue;
        }
        struct cli_tally *line = &tallies[count - 1];
        line->steps += next.steps;
        line->clocks += next.clocks;
        line->array_clocks += next.array_clocks;
        line->work_instructions += next.work_instructions;
        line->enabled += next.enabled;
    }
    return count;
}

static void show_line(struct cli *cli, const struct i4_machine *machine,
                      const struct cli_tally *line)
{
    const uint64_t total = i4_machine_stats(machine).clocks;
    const double share = total ? (double)line->clocks / (double)total : 0;
    size_t length = 0;
    const char *text =
        i4_source_line(&machine->program->sources[line->source], line->line, &length);
    cli_print(cli, "%12" PRIu64 " %5.1f%% ", line->clocks, 100 * share);
    cli_print_styled(cli, CLI_ACCENT, "%-*.*s", BAR_WIDTH, (int)(share * BAR_WIDTH + 0.5),
                     "##########");
    cli_print(cli, " %10" PRIu64, line->steps);
    if (line->work_instructions)
        cli_print(cli, " %7.0f%%",
                  100 * (double)line->enabled /
                      ((double)line->work_instructions * machine->config.pes));
    else
        cli_print(cli, " %8s", "");
    cli_print_styled(cli, CLI_DIM, " %5" PRIu32 " |", line->line);
    cli_print(cli, " %.*s\n", (int)length, text);
}

void cli_show_profile(struct cli *cli, const struct i4_machine *machine, struct cli_tally *tallies)
{
    const struct i4_program *program = machine->program;
    const size_t count = merge_lines(program, tallies);
    json_t *lines = json_array();
    cli_print_styled(cli, CLI_BOLD, "%12s %6s %-*s %10s %8s %5s\n", "clocks", "share", BAR_WIDTH,
                     "", "steps", "enabled", "line");
    for (size_t i = 0; i < count; i++) {
        const struct cli_tally *line = &tallies[i];
        const char *file = program->sources[line->source].name;
        if (line->source != (i ? line[-1].source : 0))
            cli_print_styled(cli, CLI_BOLD, "In %s\n", file);
        show_line(cli, machine, line);
        json_array_append_new(lines,
                              json_pack("{so si so so so}", "file", cli_json_text(file), "line",
                                        (int)line->line, "steps", cli_json_count(line->steps),
                                        "clocks", cli_json_count(line->clocks), "array_clocks",
                                        cli_json_count(line->array_clocks)));
    }
    cli_answer(cli, "profile", lines);
}
