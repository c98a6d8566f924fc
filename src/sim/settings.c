#include "sim/settings.h"

#include "base/array.h"
#include "base/ascii.h"
#include "base/suggest.h"
#include "base/text.h"

const char *const i4_switching_names[] = {"wormhole", "cut-through", "store-and-forward",
                                          "circuit",  "drop",        NULL};

const char *const i4_arbitration_names[] = {"oldest", "local", NULL};

const char *const i4_routing_names[] = {
    "min",       "valiant",    "adaptive",  "ugal-l",     "ugal-g", "ugal-sum",
    "ugal-l-vc", "ugal-l-vch", "ugal-l-cr", "par",        "t-ugal", "t-par",
    "cascade",   "o1turn",     "romm",      "west-first", NULL,
};

static enum i4_net_kind kind_of(const struct i4_network *network)
{
    return i4_network_shape(i4_network_intact(network))->kind;
}

struct i4_sim_settings i4_sim_defaults(const struct i4_network *network)
{
    return (struct i4_sim_settings){
        .buffer = kind_of(network) == I4_NET_DAWNING2000 ? 4 : 8,
        .packet = 4,
        .router_delay = 1,
        .link_delay = 1,
        .global_delay = 1,
        .speedup = 1,
        .interface_rate = kind_of(network) == I4_NET_DAWNING1000 ? 33.0 / 40 : 0,
        .seed = 1,
        .warmup = 1000,
        .cycles = 4000,
    };
}

struct i4_sim_units i4_sim_units(const struct i4_network *network)
{
    switch (kind_of(network)) {
    case I4_NET_DAWNING1000: /* 8 bits at 40 MB/s */
        return (struct i4_sim_units){1.0 / 40, 1};
    case I4_NET_DAWNING2000: /* 16 bits at 50 MHz */
        return (struct i4_sim_units){1.0 / 50, 2};
    default:
        return (struct i4_sim_units){0};
    }
}

static const char *our_name(const char *typed)
{
    static const char *const aliases[][2] = {
        {"xy", "min"},          {"dor", "min"},         {"dim_order", "min"},
        {"e-cube", "min"},      {"minimal", "min"},     {"vlb", "valiant"},
        {"ugal", "ugal-l"},     {"xy_yx", "o1turn"},    {"min_adapt", "adaptive"},
        {"vct", "cut-through"}, {"bcast", "broadcast"}, {"binomial", "tree"},
    };
    for (size_t i = 0; i < I4_COUNT(aliases); i++)
        if (i4_strcasecmp(aliases[i][0], typed) == 0)
            return aliases[i][1];
    return typed;
}

bool i4_sim_choose(const char *const *names, const char *what, const char *typed, unsigned *index,
                   struct i4_error *error)
{
    struct i4_suggestion suggestion = {.typed = typed};
    for (unsigned i = 0; names[i]; i++) {
        if (i4_strcasecmp(names[i], our_name(typed)) == 0) {
            *index = i;
            return true;
        }
        i4_suggestion_consider(&suggestion, names[i]);
    }
    if (suggestion.best)
        return i4_fail(error, "unknown %s '%s'; did you mean %s?", what, typed, suggestion.best);
    struct i4_text list = {0};
    for (unsigned i = 0; names[i]; i++)
        i4_text_printf(&list, "%s%s", i ? ", " : "", names[i]);
    if (list.failed)
        (void)i4_fail_memory(error);
    else
        (void)i4_fail(error, "unknown %s '%s'; choose from %s", what, typed, list.bytes);
    i4_text_free(&list);
    return false;
}
