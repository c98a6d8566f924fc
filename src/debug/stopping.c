/* The commands that set and remove breakpoints and watchpoints. */
#include <inttypes.h>

#include "base/ascii.h"
#include "debug/commands.h"
#include "host/files.h"

static bool is_named(const struct i4_source *source, const char *name)
{
    const size_t whole = strlen(source->name);
    const size_t length = strlen(name);
    return length <= whole && strcmp(source->name + whole - length, name) == 0 &&
           (length == whole || i4_host_is_separator(source->name[whole - length - 1]));
}

static bool read_line(const struct i4_call *call, char *text, struct i4_breakpoint *point)
{
    const struct i4_program *program = call->machine->program;
    char *colon = strrchr(text, ':');
    uint64_t line = 0;
    point->kind = I4_POINT_LINE;
    point->source = 0;
    if (colon) {
        *colon = '\0';
        while (point->source < program->source_count &&
               !is_named(&program->sources[point->source], text))
            point->source++;
    }
    if (point->source == program->source_count)
        return i4_fail(call->error, "the program has no file '%s'", text);
    const struct i4_source *source = &program->sources[point->source];
    if (!i4_count_parse(colon ? colon + 1 : text, 1, source->line_count, &line, call->error)) {
        i4_error_prefix(call->error, "a line of %s", source->name);
        return false;
    }
    point->line = (uint32_t)line;
    return true;
}

static bool take_instruction(const struct i4_call *call, uint32_t pc, struct i4_breakpoint *point)
{
    const struct i4_program *program = call->machine->program;
    if (pc >= program->length)
        return i4_fail(call->error, "that is past the last instruction");
    point->kind = I4_POINT_LABEL;
    point->pc = pc;
    const bool outer = i4_program_opens_line(program, pc);
    point->source = outer ? 0 : program->origins[pc].source;
    point->line = outer ? program->origins[pc].outer_line : program->origins[pc].line;
    return true;
}

bool i4_command_read_location(const struct i4_call *call, char *text, struct i4_breakpoint *point)
{
    if (!*text)
        return take_instruction(call, call->machine->control.pc, point);
    if (i4_is_digit((unsigned char)*text) || *text == '-' || strchr(text, ':'))
        return read_line(call, text, point);
    const struct i4_symbol *symbol = i4_program_find(call->machine->program, text, call->error);
    if (symbol && symbol->space != I4_SPACE_CODE)
        return i4_fail(call->error, "%s names data, not an instruction; try 'watch %s'",
                       symbol->name, symbol->name);
    return symbol && take_instruction(call, symbol->address, point);
}

/* Ends the words before an "if", and reads the test after it. */
static bool cut_test(const struct i4_call *call, struct i4_test *test, const char **text)
{
    *text = NULL;
    for (char *word = call->words; word && *word; word = strchr(word + 1, ' ')) {
        const char *start = word + (*word == ' ');
        if (i4_strncasecmp(start, "if", 2) != 0 || (start[2] && start[2] != ' '))
            continue;
        *text = start + 2 + (start[2] == ' ');
        *word = '\0';
        return i4_test_parse(call->machine, *text, test, call->error);
    }
    return true;
}

static bool add_point(const struct i4_call *call, const struct i4_breakpoint *wanted)
{
    call->reply->kind = I4_REPLY_POINT;
    call->reply->point = i4_points_add(&call->debugger->points, wanted, call->error);
    return call->reply->point != NULL;
}

bool i4_command_break(const struct i4_call *call)
{
    struct i4_breakpoint wanted = {0};
    return cut_test(call, &wanted.test, &wanted.condition) &&
           i4_command_read_location(call, call->words, &wanted) && add_point(call, &wanted);
}

bool i4_command_watch(const struct i4_call *call)
{
    struct i4_breakpoint wanted = {.kind = I4_POINT_WATCH, .subject = call->words};
    return cut_test(call, &wanted.test, &wanted.condition) &&
           (*call->words || i4_fail(call->error, "a place is missing before 'if'")) &&
           i4_selection_parse(call->machine, call->words, &wanted.watched, call->error) &&
           add_point(call, &wanted);
}

/* Flags the points that the words name, or all if there are no words. */
static bool choose(const struct i4_call *call, bool chosen[I4_MAX_BREAKPOINTS])
{
    const struct i4_points *points = &call->debugger->points;
    char *rest = NULL;
    for (size_t i = 0; i < points->count; i++)
        chosen[i] = !*call->words;
    for (const char *word = strtok_r(call->words, " ,", &rest); word;
         word = strtok_r(NULL, " ,", &rest)) {
        uint64_t number = 0;
        size_t i = 0;
        if (!i4_count_parse(word, 0, UINT64_MAX, &number, call->error))
            return false;
        while (i < points->count && points->items[i].number != number)
            i++;
        if (i == points->count)
            return i4_fail(call->error,
                           "there is no breakpoint or watchpoint %" PRIu64
                           "; 'info breakpoints' lists them",
                           number);
        chosen[i] = true;
    }
    return true;
}

enum operation { DELETE, ENABLE, DISABLE };

static bool apply(const struct i4_call *call, enum operation operation)
{
    struct i4_points *points = &call->debugger->points;
    bool chosen[I4_MAX_BREAKPOINTS] = {0};
    if (!choose(call, chosen))
        return false;
    for (size_t i = points->count; i-- > 0;) {
        if (chosen[i] && operation == DELETE)
            i4_points_remove(points, points->items[i].number);
        else if (chosen[i])
            i4_points_enable(points, points->items[i].number, operation == ENABLE);
    }
    call->reply->kind = I4_REPLY_POINTS;
    return true;
}

bool i4_command_delete(const struct i4_call *call)
{
    return apply(call, DELETE);
}

bool i4_command_enable(const struct i4_call *call)
{
    return apply(call, ENABLE);
}

bool i4_command_disable(const struct i4_call *call)
{
    return apply(call, DISABLE);
}
