/* Opens the network that a command names, with the user's changes to it. */
#include "commands/net/net.h"

const struct i4_option i4_network_options[] = {
    {.name = "fail",
     .value = "LINKS",
     .help = "take these links down, as in 5-6,0-1; routes avoid them"},
    {.name = "routes",
     .value = "FILE",
     .help = "your own routing table, with rows 'node destination next'"},
    {0},
};

static bool blame(struct i4_error *error, const char *option)
{
    if (error->kind == I4_ERROR_INPUT)
        i4_error_prefix(error, "--%s", option);
    return false;
}

bool i4_change_network(const struct i4_request *request, struct i4_network *network,
                       struct i4_error *error)
{
    struct i4_text links = {0};
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(request->given[i].option->name, "fail") == 0)
            i4_text_printf(&links, "%s ", request->given[i].value);
    const bool failed_as_asked =
        links.failed ? i4_fail_memory(error)
                     : !links.length || i4_network_fail(network, links.bytes, error);
    i4_text_free(&links);
    if (!failed_as_asked)
        return blame(error, "fail");
    const char *routes = i4_option_value(request, "routes");
    return !routes || i4_network_set_routes(network, routes, error) || blame(error, "routes");
}

struct i4_network *i4_open_network(struct i4_request *request, const char *spec,
                                   const struct i4_fit *fit)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(spec, fit, &error);
    if (network && i4_change_network(request, network, &error)) {
        i4_network_add_notes(network, &request->diagnostics);
        return network;
    }
    i4_request_fail(request, &error);
    i4_network_free(network);
    return NULL;
}
