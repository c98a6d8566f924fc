/* What the network commands share.
 *
 * A list that is part of the result, such as a map, is whole in the JSON. A list that only shows
 * the working is as long as the text shows it. */
#ifndef I4_COMMANDS_NET_NET_H
#define I4_COMMANDS_NET_NET_H

#include "commands/request.h"
#include "net/network.h"
#include "net/notation.h"

/* ---- open.c ---- */

/* --fail and --routes. */
extern const struct i4_option i4_network_options[];

/* Opens a network and applies those options. Reports a failure itself, and then returns NULL. */
struct i4_network *i4_open_network(struct i4_request *request, const char *spec,
                                   const struct i4_fit *fit);

/* Only applies the options. */
bool i4_change_network(const struct i4_request *request, struct i4_network *network,
                       struct i4_error *error);

/* How the network routes, in words. */
const char *i4_net_route_rule(const struct i4_network *network);

/* Where a node is, in the network's own terms: "0110", "(2,3)", "group 4, router 1", or "". */
json_t *i4_net_place(struct i4_request *request, const struct i4_network *network, uint32_t node);

/* Turns a text into a JSON string, and frees it. */
json_t *i4_net_take_text(struct i4_request *request, struct i4_text *text);

/* ---- table.c ---- */

/* --all. */
extern const struct i4_option i4_net_list_options[];

/* How many items of a list the text shows: all with --all. */
size_t i4_net_shown(const struct i4_request *request, size_t count);

/* A line that says how many were left out, if any were. */
void i4_net_print_rest(struct i4_request *request, size_t count, const char *things);

/* Prints and frees rows that end in a newline and have tabs between their cells. Bit i of `right`
 * aligns column i on the right. */
void i4_net_print_table(struct i4_request *request, struct i4_text *rows, bool heading,
                        uint64_t right);

/* Adds a text as one cell of such a table. */
void i4_net_add_cell(struct i4_text *rows, const char *text);

/* Adds "3 → 4 → 5", or with another separator. */
void i4_net_add_nodes(const struct i4_request *request, struct i4_text *out,
                      struct i4_json_numbers nodes, const char *separator);

/* Prints and frees a text. */
void i4_net_print_text(struct i4_request *request, struct i4_text *text);

static inline bool i4_net_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline uint32_t i4_net_item(const json_t *list, size_t index)
{
    return (uint32_t)json_integer_value(json_array_get(list, index));
}

static inline const char *i4_net_string_at(const json_t *list, size_t index)
{
    const char *text = json_string_value(json_array_get(list, index));
    return text ? text : "";
}

/* ---- stages.c: path and reach on a multistage network ---- */

enum i4_exit i4_net_stage_path(struct i4_request *request, const struct i4_network *network,
                               uint32_t source, uint32_t destination);
void i4_net_render_stage_path(struct i4_request *request, const json_t *answer);

enum i4_exit i4_net_stage_reach(struct i4_request *request, const struct i4_multistage *net,
                                uint32_t source);
void i4_net_render_stage_reach(struct i4_request *request, const json_t *answer);

/* path.c: the line that --check ends with. */
void i4_net_print_verdict(struct i4_request *request, const json_t *answer);

#endif
