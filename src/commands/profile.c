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

static json_t *json_of_line(const struct i4_machine *machine, const struct i4_line_counts *line)
{
    const struct i4_source *source = &machine->program->sources[line->source];
    struct i4_text text = {0};
    size_t length = 0;
    const char *start = i4_source_line(source, line->line, &length);
    i4_text_append(&text, start, length);
    const double slots = (double)line->work_instructions * machine->config.pes;
    json_t *object =
        json_pack("{so si so so so so so}", "file", i4_json_text(source->name), "line",
                  (int)line->line, "steps", i4_json_count(line->steps), "clocks",
                  i4_json_count(line->clocks), "array_clocks", i4_json_count(line->array_clocks),
                  "utilization", slots > 0 ? json_real((double)line->enabled / slots) : json_null(),
                  "text", text.failed ? NULL : i4_json_text(text.bytes));
    i4_text_free(&text);
    return object;
}

void i4_answer_profile(struct i4_request *request, const struct i4_machine *machine,
                       struct i4_line_counts *tallies)
{
    const size_t count = merge_lines(machine->program, tallies);
    json_t *lines = json_array();
    for (size_t i = 0; i < count; i++)
        request->out.failed |=
            json_array_append_new(lines, json_of_line(machine, &tallies[i])) != 0;
    i4_answer_set(request, "profile", lines);
}

static void show_line(struct i4_request *request, const json_t *line, uint64_t total)
{
    const uint64_t clocks = i4_json_count_of(line, "clocks");
    const double share = total ? (double)clocks / (double)total : 0;
    i4_print(request, "%12" PRIu64 " %5.1f%% ", clocks, 100 * share);
    i4_print_styled(request, I4_STYLE_ACCENT, "%-*.*s", BAR_WIDTH, (int)(share * BAR_WIDTH + 0.5),
                    "##########");
    i4_print(request, " %10" PRIu64, i4_json_count_of(line, "steps"));
    if (json_is_null(json_object_get(line, "utilization")))
        i4_print(request, " %8s", "");
    else
        i4_print(request, " %7.0f%%", 100 * i4_json_float_of(line, "utilization"));
    i4_print_styled(request, I4_STYLE_DIM, " %5" PRIu64 " |", i4_json_count_of(line, "line"));
    i4_print(request, " %s\n", i4_json_string_of(line, "text"));
}

void i4_show_profile(struct i4_request *request, const json_t *lines, const char *main_file)
{
    uint64_t total = 0;
    for (size_t i = 0; i < json_array_size(lines); i++)
        total += i4_json_count_of(json_array_get(lines, i), "clocks");
    i4_print_styled(request, I4_STYLE_BOLD, "%12s %6s %-*s %10s %8s %5s\n", "clocks", "share",
                    BAR_WIDTH, "", "steps", "enabled", "line");
    const char *file = main_file;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (strcmp(i4_json_string_of(line, "file"), file) != 0)
            i4_print_styled(request, I4_STYLE_BOLD, "In %s\n", i4_json_string_of(line, "file"));
        file = i4_json_string_of(line, "file");
        show_line(request, line, total);
    }
}
