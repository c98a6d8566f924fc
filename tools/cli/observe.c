#include "cli/observe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "check/check.h"
#include "cli/profile.h"
#include "isa/disassemble.h"

enum { INSTRUCTION_WIDTH = 26, FLUSH_BYTES = 1 << 14 };

const struct cli_option cli_observe_options[] = {
    {"trace", NULL, "show each instruction with its mask", 0},
    {"stats", NULL, "show the statistics", 0},
    {"profile", NULL, "show the clocks of each source line", 0},
    {"check", NULL, "warn of unwritten memory, stray indices and stale registers", 0},
    {0},
};

struct cli_observer {
    struct cli *cli;
    struct i4_machine *machine;
    struct i4_checker *checker;
    struct cli_tally *tallies;
    bool traces;
    bool has_heading;
    struct i4_text text;
};

bool cli_observer_is_wanted(const struct cli *cli)
{
    return cli_value(cli, "trace") || cli_value(cli, "check") || cli_value(cli, "profile");
}

struct cli_observer *cli_observer_new(struct cli *cli, struct i4_machine *machine)
{
    const bool checks = cli_value(cli, "check");
    const bool profiles = cli_value(cli, "profile");
    struct cli_observer *observer = malloc(sizeof *observer);
    if (!observer)
        return NULL;
    *observer = (struct cli_observer){
        .cli = cli,
        .machine = machine,
        .checker = checks ? i4_checker_new(machine, &cli->diagnostics) : NULL,
        .tallies = profiles ? calloc((size_t)machine->program->length + 1, sizeof(struct cli_tally))
                            : NULL,
        .traces = cli_value(cli, "trace"),
    };
    if ((observer->checker || !checks) && (observer->tallies || !profiles))
        return observer;
    cli_observer_free(observer);
    return NULL;
}

void cli_observer_free(struct cli_observer *observer)
{
    if (!observer)
        return;
    i4_checker_free(observer->checker);
    free(observer->tallies);
    i4_text_free(&observer->text);
    free(observer);
}

/* With --json the trace goes to standard error, since it may be too long to hold. */
bool cli_observer_flush(struct cli_observer *observer)
{
    struct cli *cli = observer->cli;
    if (cli->json) {
        fputs(i4_text_string(&cli->out), stderr);
        i4_text_truncate(&cli->out, 0);
    }
    return cli_flush(cli) && !cli->out.failed;
}

static void trace(struct cli_observer *observer, uint32_t pc)
{
    struct cli *cli = observer->cli;
    struct i4_text *text = &observer->text;
    const struct i4_machine *machine = observer->machine;
    const struct i4_program *program = machine->program;
    if (!observer->has_heading)
        cli_print_styled(cli, CLI_BOLD, "%7s %5s %8s  %-*s %s\n", "step", "line", "clocks",
                         INSTRUCTION_WIDTH, "instruction", "PEs enabled");
    observer->has_heading = true;
    cli_print_styled(cli, CLI_DIM, "%7" PRIu64 " %5" PRIu32 " %8" PRIu64, machine->counters.steps,
                     program->origins[pc].outer_line, i4_machine_stats(machine).clocks);
    i4_text_truncate(text, 0);
    i4_disassemble_instruction(program, pc, text);
    cli_print(cli, "  %s", i4_text_string(text));
    if (i4_class_is_array(i4_opcodes[program->code[pc].opcode].cost)) {
        const size_t width = i4_utf8_width(text->bytes, text->length);
        i4_text_repeat(&cli->out, ' ', width < INSTRUCTION_WIDTH ? INSTRUCTION_WIDTH - width : 0);
        i4_text_truncate(text, 0);
        cli_add_mask(text, machine);
        cli_print_styled(cli, CLI_ACCENT, " %s", i4_text_string(text));
    }
    cli_print(cli, "\n");
    cli->out.failed |= text->failed;
}

enum i4_stop cli_observer_step(struct cli_observer *observer)
{
    struct i4_machine *machine = observer->machine;
    const struct i4_counters before = machine->counters;
    const uint32_t pc = machine->control.pc;
    if (observer->checker && machine->control.status == I4_RUNNING)
        i4_checker_inspect(observer->checker);
    const enum i4_stop stop = i4_machine_run(machine, 1);
    if (machine->counters.steps == before.steps)
        return stop;
    if (observer->tallies)
        cli_tally_add(&observer->tallies[pc], &before, &machine->counters);
    if (observer->traces)
        trace(observer, pc);
    const struct i4_text *out = &observer->cli->out;
    const bool is_stuck =
        (out->length > FLUSH_BYTES || out->failed) && !cli_observer_flush(observer);
    const bool is_interrupted = machine->interrupt && atomic_load(machine->interrupt);
    return stop == I4_STOP_BUDGET && (is_stuck || is_interrupted) ? I4_STOP_INTERRUPTED : stop;
}

void cli_observer_report(struct cli_observer *observer)
{
    if (observer->tallies)
        cli_show_profile(observer->cli, observer->machine, observer->tallies);
    if (cli_value(observer->cli, "stats"))
        cli_show_stats(observer->cli, observer->machine);
}
