#include "debug/lines.h"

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
