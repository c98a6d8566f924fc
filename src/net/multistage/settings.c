#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/ascii.h"
#include "net/multistage/control.h"
#include "net/multistage/items.h"

bool i4_switch_has_state(const struct i4_multistage *net, unsigned state)
{
    if (net->kind == I4_MULTISTAGE_ADM)
        return state && !(state & (I4_SWITCH_CROSS | I4_SWITCH_UPPER | I4_SWITCH_LOWER));
    return __builtin_popcount(state) == 1 &&
           state <= (net->kind == I4_MULTISTAGE_OMEGA ? I4_SWITCH_LOWER : I4_SWITCH_CROSS);
}

static bool parse_state(const struct i4_multistage *net, const char *name, uint8_t *found,
                        struct i4_error *error)
{
    const char *wanted = i4_strcasecmp(name, "exchange") == 0 ? "cross" : name;
    const bool unused = i4_strcasecmp(name, i4_switch_state_name(0)) == 0;
    for (unsigned state = 1; !unused && state < I4_SWITCH_STATES; state++) {
        if (i4_switch_has_state(net, state) &&
            i4_strcasecmp(wanted, i4_switch_state_name(state)) == 0) {
            *found = (uint8_t)state;
            return true;
        }
    }
    return i4_fail(error, "a switch of %s is %s, not '%s'", i4_multistage_name(net->kind),
                   net->kind == I4_MULTISTAGE_ADM     ? "straight, plus, minus or a sum of them"
                   : net->kind == I4_MULTISTAGE_OMEGA ? "straight, cross, upper or lower"
                                                      : "straight or cross",
                   name);
}

/* Reads the name of a switch that has ports, which the data manipulator's outputs have not. */
static bool parse_sender(const struct i4_multistage *net, const char *name, unsigned *column,
                         uint32_t *row, struct i4_error *error)
{
    if (!i4_switch_parse(net, name, column, row, error))
        return false;
    return *column < net->columns || i4_fail(error, "%s is an output: no link leaves it", name);
}

static bool parse_setting(const struct i4_multistage *net, char *item, uint8_t *states,
                          struct i4_error *error)
{
    char *value = strpbrk(item, "=:");
    if (!value)
        return i4_fail(error, "expected SWITCH=STATE, not '%s'", item);
    *value++ = '\0';
    unsigned column;
    uint32_t row;
    if (!parse_sender(net, item, &column, &row, error))
        return false;
    uint8_t *state = &states[(size_t)column * net->rows + row];
    if (*state)
        return i4_fail(error, "switch %s is set twice", item);
    if (!parse_state(net, value, state, error))
        return false;
    if (column == 0 && *state & I4_SWITCH_MINUS)
        *state = (uint8_t)((*state ^ I4_SWITCH_MINUS) | I4_SWITCH_PLUS);
    return true;
}

bool i4_states_parse(const struct i4_multistage *net, const char *text, uint8_t *states,
                     struct i4_error *error)
{
    struct i4_items items;
    bool good = i4_items_open(&items, text, "a list of SWITCH=STATE", error);
    for (char *item; good && (item = i4_items_next(&items));)
        good = parse_setting(net, item, states, error);
    i4_items_close(&items);
    return good;
}

/* Sends on the words of the switches that are set, or else of those that are not. */
static bool cross_column(const struct i4_multistage *net, unsigned column, const uint8_t *states,
                         bool set, const uint32_t *before, uint32_t *after, struct i4_error *error)
{
    for (uint32_t line = 0; line < net->size; line++) {
        const uint32_t row = i4_multistage_row(net, line);
        if ((states[row] != 0) != set || before[line] == I4_NO_INPUT)
            continue;
        for (unsigned port = 0; port < i4_multistage_ports(net, column); port++) {
            if (!i4_switch_joins(net, set ? states[row] : I4_SWITCH_STRAIGHT, line, port))
                continue;
            const uint32_t next = i4_multistage_follow(net, column, row, port);
            if (after[next] == I4_NO_INPUT)
                after[next] = before[line];
            else if (set && after[next] != before[line])
                return i4_fail(
                    error, "inputs %" PRIu32 " and %" PRIu32 " are both sent to cell %u.%" PRIu32,
                    after[next], before[line], column + 1, next);
        }
    }
    return true;
}

bool i4_states_apply(const struct i4_multistage *net, const uint8_t *states, uint32_t *outputs,
                     struct i4_error *error)
{
    const size_t bytes = net->size * sizeof *outputs;
    uint32_t *before = malloc(bytes);
    if (!before)
        return i4_fail_memory(error);
    for (uint32_t input = 0; input < net->size; input++)
        outputs[i4_multistage_enter(net, input)] = input;
    bool good = true;
    for (unsigned column = 0; good && column < net->columns; column++, states += net->rows) {
        memcpy(before, outputs, bytes);
        memset(outputs, 0xFF, bytes);
        good = cross_column(net, column, states, true, before, outputs, error) &&
               cross_column(net, column, states, false, before, outputs, error);
    }
    free(before);
    return good;
}

const char *i4_port_name(const struct i4_multistage *net, unsigned port,
                         char out[I4_SWITCH_NAME_SIZE])
{
    if (i4_multistage_is_wide(net)) {
        snprintf(out, I4_SWITCH_NAME_SIZE, "%u", port);
        return out;
    }
    if (net->kind == I4_MULTISTAGE_ADM)
        return i4_switch_state_name(i4_switch_state_for(net, 0, port));
    return port ? "lower" : "upper";
}

static bool find_named_port(const struct i4_multistage *net, const char *name,
                            struct i4_stage_link *link, struct i4_error *error)
{
    const bool cells = net->kind == I4_MULTISTAGE_ADM;
    const unsigned ports = cells ? 3 : i4_multistage_ports(net, link->column);
    for (unsigned port = 0; port < ports; port++) {
        char text[I4_SWITCH_NAME_SIZE];
        if (i4_strcasecmp(name, i4_port_name(net, port, text)) == 0) {
            link->port = cells && port == I4_ADM_MINUS && link->column == 0 ? I4_ADM_PLUS : port;
            return true;
        }
    }
    if (i4_multistage_is_wide(net))
        return i4_fail(error, "a port is a number from 0 to %u, not '%s'", ports - 1, name);
    return i4_fail(error, "a port is %s, not '%s'",
                   cells ? "straight, plus or minus" : "upper or lower", name);
}

static bool find_port_to(const struct i4_multistage *net, const char *from, const char *to,
                         struct i4_stage_link *link, struct i4_error *error)
{
    unsigned column;
    uint32_t row;
    if (!i4_switch_parse(net, to, &column, &row, error))
        return false;
    for (link->port = 0; link->port < i4_multistage_ports(net, link->column); link->port++) {
        const uint32_t line = i4_multistage_follow(net, link->column, link->row, link->port);
        if (column == link->column + 1 && row == i4_multistage_row_at(net, column, line))
            return true;
    }
    return i4_fail(error, "no link leads from %s to %s", from, to);
}

static bool parse_link(const struct i4_multistage *net, char *item, struct i4_stage_link *link,
                       struct i4_error *error)
{
    char *rest = strpbrk(item, ":-");
    if (!rest)
        return i4_fail(error, "expected a link, as SWITCH-SWITCH or SWITCH:PORT, not '%s'", item);
    const bool by_port = *rest == ':';
    *rest++ = '\0';
    if (!parse_sender(net, item, &link->column, &link->row, error))
        return false;
    return by_port ? find_named_port(net, rest, link, error)
                   : find_port_to(net, item, rest + (*rest == '>'), link, error);
}

bool i4_links_parse(const struct i4_multistage *net, const char *text, struct i4_stage_links *links,
                    struct i4_error *error)
{
    struct i4_items items;
    bool good = i4_items_open(&items, text, "a list of links", error);
    for (char *item; good && (item = i4_items_next(&items));) {
        good = (I4_RESERVE(links->items, links->capacity, links->count + 1) ||
                i4_fail_memory(error)) &&
               parse_link(net, item, &links->items[links->count], error);
        links->count += good;
    }
    i4_items_close(&items);
    return good;
}
