/* The input is read as a network's file, and as the routing table and the failed links of a small
 * torus. In whatever is accepted, every route must arrive. */
#include "base/scope.h"
#include "fuzz/fuzz.h"
#include "net/network.h"

enum { MAX_CHECKED = 64 };

static void check_routes(const struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    for (uint32_t start = 0; start < I4_MIN(shape->nodes, MAX_CHECKED); start++) {
        for (uint32_t terminal = 0; terminal < I4_MIN(shape->terminals, MAX_CHECKED); terminal++) {
            uint32_t node = start;
            for (uint32_t hops = 0; node != i4_network_node(network, terminal); hops++) {
                const uint32_t port = i4_network_next_port(network, node, terminal);
                const uint32_t next = i4_network_neighbour(network, node, port);
                fuzz_require(hops < shape->nodes && next != I4_NO_NODE);
                fuzz_require(i4_network_neighbour(
                                 network, next, i4_network_back_port(network, node, port)) == node);
                node = next;
            }
        }
    }
}

static void try_change(bool (*change)(struct i4_network *, const char *, struct i4_error *),
                       const char *text)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new("torus:3x3", NULL, &error);
    if (change(network, text, &error))
        check_routes(network);
    i4_network_free(network);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct i4_text text = {0};
    struct i4_store files = {0};
    struct i4_scope scope = {.files = &files, .no_disk = true};
    struct i4_error error;
    i4_text_append(&text, data, size);
    try_change(i4_network_fail, i4_text_string(&text));
    fuzz_require(i4_store_put(&files, "input", &text));
    i4_scope_enter(&scope);
    try_change(i4_network_set_routes, "input");
    struct i4_network *network = i4_network_new("file:input", NULL, &error);
    if (network)
        check_routes(network);
    i4_network_free(network);
    i4_scope_leave(&scope);
    i4_store_free(&files);
    return 0;
}
