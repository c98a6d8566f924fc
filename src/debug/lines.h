/* Which instructions a line of source stands for. Source 0 is the main file. */
#ifndef I4_DEBUG_LINES_H
#define I4_DEBUG_LINES_H

#include "isa/program.h"

/* Whether the instruction comes from a macro or an include, and not straight from its line. */
static inline bool i4_origin_is_expanded(const struct i4_origin *origin)
{
    return origin->source != 0 || origin->line != origin->outer_line;
}

/* Whether it is the first of those that its line in the main file stands for. */
static inline bool i4_program_opens_line(const struct i4_program *program, uint32_t pc)
{
    return pc == 0 || program->origins[pc - 1].outer_line != program->origins[pc].outer_line;
}

/* Whether a breakpoint on the line stops before this instruction. It does for those written on the
 * line, and for the first that the line brings in from a macro or an include. */
bool i4_line_stops_at(const struct i4_program *program, uint32_t source, uint32_t line,
                      uint32_t pc);

/* The first line from this one on that has an instruction, or 0. */
uint32_t i4_line_with_code(const struct i4_program *program, uint32_t source, uint32_t line);

/* Where a line is after an edit of its file. If it has changed itself, it keeps its number. */
uint32_t i4_line_after_edit(const struct i4_source *from, const struct i4_source *to,
                            uint32_t line);

#endif
