/* What net map, info, path, reach and embed share. */
#ifndef I4_CLI_NET_NET_H
#define I4_CLI_NET_NET_H

#include "cli/cli.h"
#include "net/network.h"
#include "net/notation.h"

/* ---- text.c ---- */

extern const struct cli_option cli_net_list_options[];

/* How many items of a list the text shows: all with --all. */
size_t cli_net_shown(const struct cli *cli, size_t count);

/* A line that says how many were left out, if any were. */
void cli_net_print_rest(struct cli *cli, size_t count, const char *things);

/* Writes out a long text as it grows. False once standard output has failed. */
bool cli_net_drain(struct cli *cli);

/* Prints and frees rows that end in a newline and have tabs between their cells. Bit i of `right`
 * aligns column i on the right. */
void cli_net_print_table(struct cli *cli, struct i4_text *rows, bool heading, uint64_t right);

/* Adds where a node is, in the network's own terms: "0110", "(2,3)", "group 4, router 1". Some
 * networks have none. */
void cli_net_add_place(struct i4_text *out, const struct i4_network *network, uint32_t node);

/* Adds "3 → 4 → 5", or with another separator. */
void cli_net_add_nodes(const struct cli *cli, struct i4_text *out, const uint32_t *nodes,
                       size_t count, const char *separator);

/* Prints and frees a text. */
void cli_net_print_text(struct cli *cli, struct i4_text *text);

/* Lists of millions of numbers are written as they go, and not held as JSON values. `begin` writes
 * the answer so far and leaves it open for `, "key": …`. The command cannot fail after it. */
void cli_net_json_begin(struct cli *cli, const char *status);
void cli_net_json_number(struct cli *cli, uint32_t number, bool first);
void cli_net_json_list(struct cli *cli, const uint32_t *numbers, size_t count);
void cli_net_json_end(struct cli *cli);

/* ---- stages.c: path and reach on a multistage network ---- */

enum cli_exit cli_net_stage_path(struct cli *cli, const struct i4_network *network, uint32_t source,
                                 uint32_t destination);
enum cli_exit cli_net_stage_reach(struct cli *cli, const struct i4_network *network,
                                  uint32_t source);

#endif
