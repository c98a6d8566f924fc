#include "commands/observe.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "check/check.h"
#include "commands/profile.h"
#include "isa/disassemble.h"

enum { INSTRUCTION_WIDTH = 26, FLUSH_BYTES = 1 << 14 };

const struct i4_option i4_observe_options[] = {
    {"trace", NULL, "show each instruction with its mask", 0},
    {"stats", NULL, "show the statistics", 0},
    {"profile", NULL, "show the clocks of each source line", 0},
    {"check", NULL, "warn of unwritten memory, stray indices and stale registers", 0},
    {0},
};

struct i4_observer {
    struct i4_request *request;
    struct i4_machine *machine;
    struct i4_checker *checker;
    struct i4_line_counts *tallies;
    bool traces;
    bool has_heading;
    struct i4_text text;
};

bool i4_observer_is_wanted(const struct i4_request *request)
{
    return i4_option_value(request, "trace") || i4_option_value(request, "check") ||
           i4_option_value(request, "profile");
}

struct i4_observer *i4_observer_new(struct i4_request *request, struct i4_machine *machine)
{
    const bool checks = i4_option_value(request, "check");
    const bool profiles = i4_option_value(request, "profile");
    struct i4_observer *observer = malloc(sizeof *observer);
    if (!observer)
        return NULL;
    *observer = (struct i4_observer){
        .request = request,
        .machine = machine,
        .checker = checks ? i4_checker_new(machine, &request->diagnostics) : NULL,
        .tallies = profiles
                       ? calloc((size_t)machine->program->length + 1, sizeof(struct i4_line_counts))
                       : NULL,
        .traces = i4_option_value(request, "trace"),
    };
    if ((observer->checker || !checks) && (observer->tallies || !profiles))
        return observer;
    i4_observer_free(observer);
    return NULL;
}

void i4_observer_free(struct i4_observer *observer)
{
    if (!observer)
        return;
    i4_checker_free(observer->checker);
    free(observer->tallies);
    i4_text_free(&observer->text);
    free(observer);
}

/* With --json the trace goes to standard error, since it may be too long to hold. */
bool i4_observer_flush(struct i4_observer *observer)
{
    struct i4_request *request = observer->request;
    if (request->json) {
        i4_request_print_message(request, i4_text_string(&request->out), request->out.length);
        i4_text_truncate(&request->out, 0);
    }
    if (i4_request_flush(request))
        return true;
    observer->traces = false;
    return request->output_failed && i4_option_value(request, "save");
}

static void trace(struct i4_observer *observer, uint32_t pc)
{
    struct i4_request *request = observer->request;
    struct i4_text *text = &observer->text;
    const struct i4_machine *machine = observer->machine;
    const struct i4_program *program = machine->program;
    if (!observer->has_heading)
        i4_print_styled(request, I4_STYLE_BOLD, "%7s %5s %8s  %-*s %s\n", "step", "line", "clocks",
                        INSTRUCTION_WIDTH, "instruction", "PEs enabled");
    observer->has_heading = true;
    i4_print_styled(request, I4_STYLE_DIM, "%7" PRIu64 " %5" PRIu32 " %8" PRIu64,
                    machine->counters.steps, program->origins[pc].outer_line,
                    i4_machine_stats(machine).clocks);
    i4_text_truncate(text, 0);
    i4_disassemble_instruction(program, pc, text);
    i4_print(request, "  %s", i4_text_string(text));
    if (i4_class_is_array(i4_opcodes[program->code[pc].opcode].cost)) {
        const size_t width = i4_utf8_width(text->bytes, text->length);
        i4_text_repeat(&request->out, ' ',
                       width < INSTRUCTION_WIDTH ? INSTRUCTION_WIDTH - width : 0);
        i4_text_truncate(text, 0);
        i4_add_mask(text, machine);
        i4_print_styled(request, I4_STYLE_ACCENT, " %s", i4_text_string(text));
    }
    i4_print(request, "\n");
    request->out.failed |= text->failed;
}

enum i4_stop i4_observer_step(struct i4_observer *observer)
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
        i4_line_counts_add(&observer->tallies[pc], &before, &machine->counters);
    if (observer->traces)
        trace(observer, pc);
    const struct i4_text *out = &observer->request->out;
    const bool is_stuck =
        (out->length > FLUSH_BYTES || out->failed) && !i4_observer_flush(observer);
    const bool is_interrupted = machine->interrupt && atomic_load(machine->interrupt);
    return stop == I4_STOP_BUDGET && (is_stuck || is_interrupted) ? I4_STOP_INTERRUPTED : stop;
}

void i4_observer_answer(struct i4_observer *observer)
{
    if (observer->tallies)
        i4_answer_profile(observer->request, observer->machine, observer->tallies);
}

void i4_observer_render(struct i4_request *request, const json_t *answer,
                        const struct i4_program *program)
{
    if (i4_option_value(request, "profile"))
        i4_show_profile(request, json_object_get(answer, "profile"), program->sources[0].name);
    if (i4_option_value(request, "stats"))
        i4_show_stats(request, json_object_get(answer, "machine"),
                      json_object_get(answer, "stats"));
}
