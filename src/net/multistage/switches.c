#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "net/multistage/multistage.h"

static bool is_lettered(const struct i4_multistage *net)
{
    return net->size == 8 && net->kind != I4_MULTISTAGE_ADM && !i4_multistage_is_wide(net);
}

char *i4_switch_name(const struct i4_multistage *net, unsigned column, uint32_t row,
                     char out[I4_SWITCH_NAME_SIZE])
{
    if (is_lettered(net))
        snprintf(out, I4_SWITCH_NAME_SIZE, "%c", (int)('A' + column * net->rows + row));
    else
        snprintf(out, I4_SWITCH_NAME_SIZE, "%u.%" PRIu32, column, row);
    return out;
}

static bool read_place(const struct i4_multistage *net, const char *name, unsigned long *column,
                       unsigned long *row)
{
    const int letter = i4_to_upper((unsigned char)name[0]);
    if (is_lettered(net) && letter >= 'A' && letter <= 'Z' && !name[1]) {
        *column = (unsigned)(letter - 'A') / net->rows;
        *row = (unsigned)(letter - 'A') % net->rows;
        return true;
    }
    if (!i4_is_digit(letter))
        return false;
    char *end;
    *column = strtoul(name, &end, 10);
    if (end[0] != '.' || !i4_is_digit((unsigned char)end[1]))
        return false;
    *row = strtoul(end + 1, &end, 10);
    return !*end;
}

bool i4_switch_parse(const struct i4_multistage *net, const char *name, unsigned *column,
                     uint32_t *row, struct i4_error *error)
{
    const unsigned last_column = net->kind == I4_MULTISTAGE_ADM ? net->columns : net->columns - 1;
    unsigned long across;
    unsigned long down;
    if (read_place(net, name, &across, &down) && across <= last_column &&
        down < i4_multistage_rows(net, (unsigned)across)) {
        *column = (unsigned)across;
        *row = (uint32_t)down;
        return true;
    }
    char first[I4_SWITCH_NAME_SIZE];
    char last[I4_SWITCH_NAME_SIZE];
    return i4_fail(
        error, "%s:%" PRIu32 " has no switch '%s'; its switches are %s to %s",
        i4_multistage_name(net->kind), net->size, name, i4_switch_name(net, 0, 0, first),
        i4_switch_name(net, last_column, i4_multistage_rows(net, last_column) - 1, last));
}

const char *i4_switch_state_name(unsigned state)
{
    switch (state) {
    case I4_SWITCH_STRAIGHT:
        return "straight";
    case I4_SWITCH_CROSS:
        return "cross";
    case I4_SWITCH_UPPER:
        return "upper";
    case I4_SWITCH_LOWER:
        return "lower";
    case I4_SWITCH_PLUS:
        return "plus";
    case I4_SWITCH_MINUS:
        return "minus";
    case I4_SWITCH_STRAIGHT | I4_SWITCH_PLUS:
        return "straight+plus";
    case I4_SWITCH_STRAIGHT | I4_SWITCH_MINUS:
        return "straight+minus";
    case I4_SWITCH_PLUS | I4_SWITCH_MINUS:
        return "plus+minus";
    case I4_SWITCH_STRAIGHT | I4_SWITCH_PLUS | I4_SWITCH_MINUS:
        return "straight+plus+minus";
    default:
        return "unused";
    }
}

enum i4_switch_state i4_switch_state_for(const struct i4_multistage *net, uint32_t line,
                                         unsigned port)
{
    if (net->kind != I4_MULTISTAGE_ADM)
        return (line & 1) == port ? I4_SWITCH_STRAIGHT : I4_SWITCH_CROSS;
    if (port == I4_ADM_STRAIGHT)
        return I4_SWITCH_STRAIGHT;
    return port == I4_ADM_PLUS ? I4_SWITCH_PLUS : I4_SWITCH_MINUS;
}

const char *i4_switch_move_name(const struct i4_multistage *net, unsigned column, uint32_t line,
                                unsigned port, char out[I4_SWITCH_NAME_SIZE])
{
    if (!i4_multistage_is_wide(net))
        return i4_switch_state_name(i4_switch_state_for(net, line, port));
    snprintf(out, I4_SWITCH_NAME_SIZE, "%u→%u",
             (unsigned)(line % i4_multistage_inputs(net, column)), port);
    return out;
}

bool i4_switch_joins(const struct i4_multistage *net, unsigned state, uint32_t line, unsigned port)
{
    const unsigned copy = line & 1 ? I4_SWITCH_LOWER : I4_SWITCH_UPPER;
    return state & (copy | i4_switch_state_for(net, line, port));
}
