#include "debug/points.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "debug/effects.h"

static bool find_line(const struct i4_program *program, struct i4_breakpoint *point,
                      struct i4_error *error)
{
    const uint32_t asked = point->line;
    point->line = i4_line_with_code(program, point->source, asked);
    return point->line != 0 || i4_fail(error, "%s has no instruction on or after line %" PRIu32,
                                       program->sources[point->source].name, asked);
}

static bool prepare(const struct i4_machine *machine, struct i4_breakpoint *point,
                    struct i4_error *error)
{
    if (point->kind == I4_POINT_LINE)
        return find_line(machine->program, point, error);
    if (point->kind == I4_POINT_LABEL)
        return true;
    const size_t count = i4_selection_count(machine, &point->watched);
    if (count > I4_MAX_WATCHED_WORDS)
        return i4_fail(error,
                       "that is %zu words, and a watchpoint takes at most %d; name fewer rows",
                       count, I4_MAX_WATCHED_WORDS);
    point->seen = calloc(count + 1, sizeof *point->seen);
    return point->seen || i4_fail_memory(error);
}

static void free_point(struct i4_breakpoint *point)
{
    free(point->seen);
    free(point->texts);
}

static bool copy_texts(struct i4_breakpoint *point)
{
    struct i4_text texts = {0};
    i4_text_add(&texts, point->subject ? point->subject : "");
    i4_text_append(&texts, "", 1);
    const size_t second = texts.length;
    i4_text_add(&texts, point->condition ? point->condition : "");
    point->texts = texts.bytes;
    if (texts.failed)
        return false;
    point->subject = point->subject ? texts.bytes : NULL;
    point->condition = point->condition ? texts.bytes + second : NULL;
    return true;
}

const struct i4_breakpoint *
i4_points_add(struct i4_points *points, const struct i4_breakpoint *wanted, struct i4_error *error)
{
    struct i4_breakpoint point = *wanted;
    point.seen = NULL;
    point.texts = NULL;
    bool good =
        points->count < I4_MAX_BREAKPOINTS ||
        i4_fail(error, "there may be at most %d breakpoints and watchpoints", I4_MAX_BREAKPOINTS);
    if (good &&
        (!copy_texts(&point) || !I4_RESERVE(points->items, points->capacity, points->count + 1)))
        good = i4_fail_memory(error);
    if (!good || !prepare(points->machine, &point, error)) {
        free_point(&point);
        return NULL;
    }
    point.number = ++points->last_number;
    points->revision++;
    points->items[points->count] = point;
    return &points->items[points->count++];
}

static struct i4_breakpoint *find(const struct i4_points *points, uint32_t number)
{
    for (size_t i = 0; i < points->count; i++)
        if (points->items[i].number == number)
            return &points->items[i];
    return NULL;
}

bool i4_points_remove(struct i4_points *points, uint32_t number)
{
    struct i4_breakpoint *point = find(points, number);
    if (!point)
        return false;
    free_point(point);
    points->count--;
    memmove(point, point + 1, (points->count - (size_t)(point - points->items)) * sizeof *point);
    points->revision++;
    return true;
}

bool i4_points_enable(struct i4_points *points, uint32_t number, bool enabled)
{
    struct i4_breakpoint *point = find(points, number);
    if (point)
        point->disabled = !enabled;
    points->revision++;
    return point != NULL;
}

void i4_points_clear(struct i4_points *points)
{
    for (size_t i = 0; i < points->count; i++)
        free_point(&points->items[i]);
    free(points->items);
    points->items = NULL;
    points->count = points->capacity = 0;
    points->revision++;
}

const struct i4_breakpoint *i4_points_on_line(const struct i4_points *points, uint32_t source,
                                              uint32_t line)
{
    for (size_t i = 0; i < points->count; i++) {
        const struct i4_breakpoint *point = &points->items[i];
        if (point->kind != I4_POINT_WATCH && point->source == source && point->line == line)
            return point;
    }
    return NULL;
}

bool i4_point_concerns(const struct i4_machine *machine, const struct i4_breakpoint *point,
                       uint32_t pc)
{
    if (point->kind == I4_POINT_WATCH)
        return i4_effect_may_write(machine, &machine->program->code[pc], &point->watched);
    if (point->kind == I4_POINT_LABEL)
        return pc == point->pc;
    return i4_line_stops_at(machine->program, point->source, point->line, pc);
}

bool i4_points_mark(const struct i4_points *points, bool *marks)
{
    bool any = false;
    for (size_t i = 0; i < points->count; i++) {
        if (points->items[i].disabled)
            continue;
        any = true;
        for (uint32_t pc = 0; pc < points->machine->program->length; pc++)
            marks[pc] |= i4_point_concerns(points->machine, &points->items[i], pc);
    }
    return any;
}

bool i4_points_break(const struct i4_points *points, struct i4_hit *hit)
{
    const struct i4_machine *machine = points->machine;
    for (size_t i = 0; i < points->count && machine->control.status == I4_RUNNING; i++) {
        const struct i4_breakpoint *point = &points->items[i];
        if (point->kind != I4_POINT_WATCH && !point->disabled &&
            i4_point_concerns(machine, point, machine->control.pc) &&
            i4_test_holds(machine, &point->test)) {
            *hit = (struct i4_hit){.number = point->number};
            return true;
        }
    }
    return false;
}

static struct i4_hit describe_change(const struct i4_machine *machine,
                                     const struct i4_breakpoint *point)
{
    struct i4_hit hit = {.number = point->number, .watch = true, .step = machine->counters.steps};
    for (size_t i = 0, count = i4_selection_count(machine, &point->watched); i < count; i++) {
        const uint64_t word = i4_selection_get(machine, &point->watched, i);
        if (word != point->seen[i] && hit.changed++ == 0) {
            hit.word = i4_selection_word(machine, &point->watched, i);
            hit.before = point->seen[i];
            hit.after = word;
        }
    }
    return hit;
}

bool i4_points_look(struct i4_points *points, struct i4_hit *hit)
{
    bool found = false;
    for (size_t i = 0; i < points->count; i++) {
        const struct i4_breakpoint *point = &points->items[i];
        if (point->kind != I4_POINT_WATCH || point->disabled ||
            i4_selection_equals(points->machine, &point->watched, point->seen))
            continue;
        if (!found && i4_test_holds(points->machine, &point->test)) {
            *hit = describe_change(points->machine, point);
            found = true;
        }
        i4_selection_copy(points->machine, &point->watched, point->seen);
    }
    return found;
}
