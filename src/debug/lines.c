#include "debug/lines.h"

#include <string.h>

bool i4_line_stops_at(const struct i4_program *program, uint32_t source, uint32_t line, uint32_t pc)
{
    const struct i4_origin *origin = &program->origins[pc];
    if (origin->source == source && origin->line == line)
        return true;
    return source == 0 && origin->outer_line == line && i4_program_opens_line(program, pc);
}

uint32_t i4_line_with_code(const struct i4_program *program, uint32_t source, uint32_t line)
{
    uint32_t best = UINT32_MAX;
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const struct i4_origin *origin = &program->origins[pc];
        if (origin->source == source && origin->line >= line && origin->line < best)
            best = origin->line;
        if (source == 0 && origin->outer_line >= line && origin->outer_line < best)
            best = origin->outer_line;
    }
    return best == UINT32_MAX ? 0 : best;
}

static bool is_same_line(const struct i4_source *a, uint32_t in_a, const struct i4_source *b,
                         uint32_t in_b)
{
    size_t lengths[2] = {0};
    if (in_a < 1 || in_a > a->line_count || in_b < 1 || in_b > b->line_count)
        return false;
    const char *first = i4_source_line(a, in_a, &lengths[0]);
    const char *second = i4_source_line(b, in_b, &lengths[1]);
    return lengths[0] == lengths[1] && memcmp(first, second, lengths[0]) == 0;
}

/* A line before or after all the changes is found exactly. One between them goes to the nearest
 * line with the same text. */
uint32_t i4_line_after_edit(const struct i4_source *from, const struct i4_source *to, uint32_t line)
{
    uint32_t head = 0;
    uint32_t tail = 0;
    while (is_same_line(from, head + 1, to, head + 1))
        head++;
    while (head + tail < I4_MIN(from->line_count, to->line_count) &&
           is_same_line(from, from->line_count - tail, to, to->line_count - tail))
        tail++;
    if (line <= head || line > from->line_count)
        return line;
    if (line > from->line_count - tail)
        return line + to->line_count - from->line_count;
    const uint32_t last = to->line_count - tail;
    for (uint32_t distance = 0; distance < line + to->line_count; distance++) {
        if (line + distance <= last && is_same_line(from, line, to, line + distance))
            return line + distance;
        if (distance < line - head && line - distance <= last &&
            is_same_line(from, line, to, line - distance))
            return line - distance;
    }
    return line;
}
