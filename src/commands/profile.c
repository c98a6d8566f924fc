#include "commands/profile.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BAR_WIDTH = 10 };

void i4_line_counts_add(struct i4_line_counts *tally, const struct i4_counters *before,
                        const struct i4_counters *after)
{
    tally->steps++;
    tally->clocks += i4_counters_clocks(after) - i4_counters_clocks(before);
    tally->array_clocks += after->array_clocks - before->array_clocks;
    tally->work_instructions += after->work_instructions - before->work_instructions;
    tally->enabled += after->enabled - before->enabled;
}

static int compare_lines(const void *first, const void *second)
{
    const struct i4_line_counts *a = first;
    const struct i4_line_counts *b = second;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* Returns how many lines ran. */
static size_t merge_lines(const struct i4_program *program, struct i4_line_counts *tallies)
{
    for (uint32_t pc = 0; pc < program->length; pc++) {
        tallies[pc].source = program->origins[pc].user_source;
        tallies[pc].line = program->origins[pc].user_line;
    }
    qsort(tallies, program->length, sizeof *tallies, compare_lines);
    size_t count = 0;
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const struct i4_line_counts next = tallies[pc];
        if (next.steps == 0)
            continue;
        if (count == 0 || compare_lines(&tallies[count - 1], &next) != 0) {
            tallies[count++] = next;
            continue;
        }
        struct i4_line_counts *line = &tallies[count - 1];
        line->steps += next.steps;
        line->clocks += next.clocks;
        line->array_clocks += next.array_clocks;
        line->work_instructions += next.work_instructions;
        line->enabled += next.enabled;
    }
    return count;
}

static void show_line(struct i4_request *request, const struct i4_machine *machine,
                      const struct i4_line_counts *line)
{
    const uint64_t total = i4_machine_stats(machine).clocks;
    const double share = total ? (double)line->clocks / (double)total : 0;
    size_t length = 0;
    const char *text =
        i4_source_line(&machine->program->sources[line->source], line->line, &length);
    i4_print(request, "%12" PRIu64 " %5.1f%% ", line->clocks, 100 * share);
    i4_print_styled(request, I4_STYLE_ACCENT, "%-*.*s", BAR_WIDTH, (int)(share * BAR_WIDTH + 0.5),
                    "##########");
    i4_print(request, " %10" PRIu64, line->steps);
    if (line->work_instructions)
        i4_print(request, " %7.0f%%",
                 100 * (double)line->enabled /
                     ((double)line->work_instructions * machine->config.pes));
    else
        i4_print(request, " %8s", "");
    i4_print_styled(request, I4_STYLE_DIM, " %5" PRIu32 " |", line->line);
    i4_print(request, " %.*s\n", (int)length, text);
}

void i4_show_profile(struct i4_request *request, const struct i4_machine *machine,
                     struct i4_line_counts *tallies)
{
    const struct i4_program *program = machine->program;
    const size_t count = merge_lines(program, tallies);
    json_t *lines = json_array();
    i4_print_styled(request, I4_STYLE_BOLD, "%12s %6s %-*s %10s %8s %5s\n", "clocks", "share",
                    BAR_WIDTH, "", "steps", "enabled", "line");
    for (size_t i = 0; i < count; i++) {
        const struct i4_line_counts *line = &tallies[i];
        const char *file = program->sources[line->source].name;
        if (line->source != (i ? line[-1].source : 0))
            i4_print_styled(request, I4_STYLE_BOLD, "In %s\n", file);
        show_line(request, machine, line);
        json_array_append_new(lines,
                              json_pack("{so si so so so}", "file", i4_json_text(file), "line",
                                        (int)line->line, "steps", i4_json_count(line->steps),
                                        "clocks", i4_json_count(line->clocks), "array_clocks",
                                        i4_json_count(line->array_clocks)));
    }
    i4_answer_set(request, "profile", lines);
}
