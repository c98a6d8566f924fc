/* What net map, info, path, reach and embed share. */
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

/* ---- text.c ---- */

extern const struct i4_option i4_net_list_options[];

/* How many items of a list the text shows: all with --all. */
size_t i4_net_shown(const struct i4_request *request, size_t count);

/* A line that says how many were left out, if any were. */
void i4_net_print_rest(struct i4_request *request, size_t count, const char *things);

/* Writes out a long text as it grows. False once standard output has failed. */
bool i4_net_drain(struct i4_request *request);

/* Prints and frees rows that end in a newline and have tabs between their cells. Bit i of `right`
 * aligns column i on the right. */
void i4_net_print_table(struct i4_request *request, struct i4_text *rows, bool heading,
                        uint64_t right);

/* Adds where a node is, in the network's own terms: "0110", "(2,3)", "group 4, router 1". Some
 * networks have none. */
void i4_net_add_place(struct i4_text *out, const struct i4_network *network, uint32_t node);

/* Adds "3 → 4 → 5", or with another separator. */
void i4_net_add_nodes(const struct i4_request *request, struct i4_text *out, const uint32_t *nodes,
                      size_t count, const char *separator);

/* Prints and frees a text. */
void i4_net_print_text(struct i4_request *request, struct i4_text *text);

/* Lists of millions of numbers are written as they go, and not held as JSON values. `begin` writes
 * the answer so far and leaves it open for `, "key": …`. The command cannot fail after it. */
void i4_net_json_begin(struct i4_request *request, const char *status);
void i4_net_json_number(struct i4_request *request, uint32_t number, bool first);
void i4_net_json_list(struct i4_request *request, const uint32_t *numbers, size_t count);
void i4_net_json_end(struct i4_request *request);

/* ---- stages.c: path and reach on a multistage network ---- */

enum i4_exit i4_net_stage_path(struct i4_request *request, const struct i4_network *network,
                               uint32_t source, uint32_t destination);
enum i4_exit i4_net_stage_reach(struct i4_request *request, const struct i4_network *network,
                                uint32_t source);

#endif
