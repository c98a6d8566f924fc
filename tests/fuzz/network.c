/* The first line is a network. Each other is read as a function, as pairs, and as all the rest of
 * the laboratory's notation. */
#include "net/network.h"

#include "base/scope.h"
#include "exercises/banks.h"
#include "exercises/units.h"
#include "fuzz/fuzz.h"
#include "net/embed.h"
#include "net/function.h"
#include "net/multistage/control.h"
#include "net/pairs.h"
#include "net/paths.h"

enum { MAX_TERMINALS = 256, MAX_LINES = 8 };

static void try_function(const char *text, uint32_t size)
{
    struct i4_error error;
    struct i4_function *function = i4_function_new(text, size, &error);
    for (uint32_t x = 0; function && x < size; x++) {
        const uint32_t y = i4_function_apply(function, x);
        fuzz_require(y < size && i4_function_invert(function, y) == x);
    }
    i4_function_free(function);
}

static void try_pairs(struct i4_network *network, const char *text)
{
    struct i4_error error;
    struct i4_pairs pairs;
    uint64_t steps = 0;
    if (!i4_pairs_parse(text, i4_network_shape(network)->terminals, &pairs, &error))
        return;
    const struct i4_transfer transfer = i4_pairs_transfer(&pairs);
    fuzz_require(i4_network_steps(network, &transfer, &steps));
    i4_pairs_free(&pairs);
}

static void try_switches(const struct i4_multistage *net, const char *text)
{
    struct i4_error error;
    struct i4_stage_links links = {0};
    uint32_t outputs[MAX_TERMINALS];
    uint8_t *states = calloc((size_t)net->columns * net->rows + 1, 1);
    if (!i4_multistage_is_wide(net) && i4_states_parse(net, text, states, &error))
        i4_states_apply(net, states, outputs, &error);
    i4_links_parse(net, text, &links, &error);
    free(links.items);
    free(states);
}

static void try_lists(const struct i4_network *network, const char *text)
{
    struct i4_error error;
    struct i4_node_path path;
    struct i4_embedding embedding;
    if (i4_path_parse(text, i4_network_shape(network)->terminals, &path, &error))
        free(path.nodes);
    if (i4_embed(network, network, I4_EMBED_GIVEN, text, &embedding, &error))
        i4_embedding_free(&embedding);
}

static void try_line(struct i4_network *network, const char *text)
{
    struct i4_error error;
    struct i4_banks banks;
    double quantity = 0;
    for (enum i4_dimension dimension = I4_PLAIN_NUMBER; dimension <= I4_SPEED; dimension++)
        i4_quantity_parse(text, dimension, &quantity, &error);
    i4_banks_parse("5", text, "4x4", &banks, &error);
    i4_banks_parse("5", NULL, text, &banks, &error);
    if (!network || i4_network_shape(network)->terminals > MAX_TERMINALS)
        return;
    try_function(text, i4_network_shape(network)->terminals);
    try_lists(network, text);
    try_pairs(network, text);
    if (i4_network_multistage(network))
        try_switches(i4_network_multistage(network), text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct i4_text text = {0};
    struct i4_error error;
    char *rest = NULL;
    i4_text_append(&text, data, size);
    struct i4_scope scope = {.no_disk = true};
    i4_scope_enter(&scope);
    const char *spec = strtok_r(text.bytes, "\n", &rest);
    const struct i4_fit fit = {.pes = 12, .width = 4};
    struct i4_network *network = spec ? i4_network_new(spec, size % 2 ? &fit : NULL, &error) : NULL;
    if (network) {
        struct i4_network *again =
            i4_network_new(i4_network_spec(network), size % 2 ? &fit : NULL, &error);
        fuzz_require(again &&
                     i4_network_shape(again)->terminals == i4_network_shape(network)->terminals);
        i4_network_free(again);
    }
    const char *line = spec;
    for (int i = 0; i < MAX_LINES && line; i++, line = strtok_r(NULL, "\n", &rest))
        try_line(network, line);
    i4_network_free(network);
    i4_scope_leave(&scope);
    i4_text_free(&text);
    return 0;
}
