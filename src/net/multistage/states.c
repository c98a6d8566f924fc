/* The states of the switches in one pass of a plan. */
#include <stdlib.h>
#include <string.h>

#include "net/multistage/plan.h"

/* Adds what a word on `line` asks for. Within a pass, only two copies of one word can ask for both
 * straight and cross. */
static unsigned grant(const struct i4_multistage *net, unsigned state, uint32_t line, unsigned port)
{
    if (!i4_switch_joins(net, state, line, port))
        state |= i4_switch_state_for(net, line, port);
    if (state == (I4_SWITCH_STRAIGHT | I4_SWITCH_CROSS))
        return line & 1 ? I4_SWITCH_LOWER : I4_SWITCH_UPPER;
    return state;
}

static uint64_t trace_pair(const struct i4_plan *plan, uint32_t pair, uint32_t *lines)
{
    i4_multistage_trace(&plan->net, plan->pairs.sources[pair], plan->pass_routes[pair], lines);
    return plan->pass_routes[pair];
}

void i4_plan_states(const struct i4_plan *plan, uint32_t pass, uint8_t *states)
{
    const struct i4_multistage *net = &plan->net;
    memset(states, 0, (size_t)net->columns * net->rows);
    if (pass >= plan->pass_count)
        return;
    for (uint32_t at = plan->starts[pass]; at < plan->starts[pass + 1]; at++) {
        uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
        const uint64_t route = trace_pair(plan, plan->order[at], lines);
        for (unsigned column = 0; column < net->columns; column++) {
            uint8_t *state =
                &states[(size_t)column * net->rows + i4_multistage_row(net, lines[column])];
            *state = (uint8_t)grant(net, *state, lines[column], i4_route_port(net, route, column));
        }
    }
}

static int compare_rows(const void *a, const void *b)
{
    const uint32_t left = ((const struct i4_setting *)a)->row;
    const uint32_t right = ((const struct i4_setting *)b)->row;
    return (left > right) - (left < right);
}

/* Until they are merged, the entries hold a word's line and port in place of a row and a state. */
static size_t merge_requests(const struct i4_multistage *net, struct i4_setting *settings,
                             size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct i4_setting request = settings[i];
        const uint32_t row = i4_multistage_row(net, request.row);
        if (kept == 0 || settings[kept - 1].column != request.column ||
            settings[kept - 1].row != row)
            settings[kept++] = (struct i4_setting){request.column, row, 0};
        settings[kept - 1].state = grant(net, settings[kept - 1].state, request.row, request.state);
    }
    return kept;
}

size_t i4_plan_settings(const struct i4_plan *plan, uint32_t pass, struct i4_setting *settings)
{
    const struct i4_multistage *net = &plan->net;
    const size_t count = plan->starts[pass + 1] - plan->starts[pass];
    for (size_t i = 0; i < count; i++) {
        uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
        const uint64_t route = trace_pair(plan, plan->order[plan->starts[pass] + i], lines);
        for (unsigned column = 0; column < net->columns; column++)
            settings[column * count + i] =
                (struct i4_setting){column, lines[column], i4_route_port(net, route, column)};
    }
    for (unsigned column = 0; column < net->columns; column++)
        qsort(settings + column * count, count, sizeof *settings, compare_rows);
    return merge_requests(net, settings, count * net->columns);
}
