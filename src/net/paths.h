/* Paths as lists of nodes: the shortest ones, and a student's. Not for multistage networks. */
#ifndef I4_NET_PATHS_H
#define I4_NET_PATHS_H

#include "base/number.h"
#include "net/network.h"

/* value × 2^scale: a large mesh has more shortest paths than a double can count. The count is exact
 * while scale is 0 and value is at most 2⁵³. */
struct i4_path_count {
    double value;
    int32_t scale;
};

bool i4_path_count_is_exact(struct i4_path_count count);

/* "924" or "1.20000e614". Returns out. */
char *i4_path_count_format(struct i4_path_count count, char out[I4_NUMBER_SIZE]);

enum { I4_MAX_LISTED_PATHS = 24, I4_MAX_LISTED_HOPS = 24 };

/* Parallel links do not make two paths. */
struct i4_shortest_paths {
    uint32_t distance;
    struct i4_path_count count;
    size_t listed; /* all of them, or none if they are too many or too long */
    uint32_t paths[I4_MAX_LISTED_PATHS][I4_MAX_LISTED_HOPS + 1];
};

/* Between the nodes of two terminals. Fails only if memory runs out. */
bool i4_shortest_paths_find(const struct i4_network *network, uint32_t source, uint32_t destination,
                            struct i4_shortest_paths *found, struct i4_error *error);

struct i4_node_path {
    size_t count;
    uint32_t *nodes; /* the caller frees them */
};

/* Reads at least one number below `limit`, as in "63 7 8", "63,7,8" or "63->7->8". On failure *path
 * is empty. */
bool i4_path_parse(const char *text, uint32_t limit, struct i4_node_path *path,
                   struct i4_error *error);

/* The network's route between two terminals. With `reversed`, which is only for meshes, tori and
 * hypercubes, it takes the dimensions in the opposite order. Fails only if memory runs out. */
bool i4_path_route(const struct i4_network *network, uint32_t source, uint32_t destination,
                   bool reversed, struct i4_node_path *path, struct i4_error *error);

/* Whether the network's route goes dimension by dimension. */
bool i4_path_is_reversible(const struct i4_network *network);

enum i4_path_verdict { I4_PATH_VALID, I4_PATH_WRONG_START, I4_PATH_NO_LINK, I4_PATH_WRONG_END };

/* Finds the first thing wrong with a path between two terminals. For I4_PATH_NO_LINK, no link leads
 * from nodes[*step - 1] to nodes[*step]. */
enum i4_path_verdict i4_path_check(const struct i4_network *network, uint32_t source,
                                   uint32_t destination, const struct i4_node_path *path,
                                   size_t *step);

#endif
