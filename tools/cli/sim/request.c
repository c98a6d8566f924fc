/* The options that describe the network, its routers and the job. */
#include <stdlib.h>

#include "base/array.h"
#include "cli/sim/sim.h"

const struct cli_option cli_sim_router_options[] = {
    {"routing", "RULE[,RULE…]",
     "min (default), valiant, adaptive; on dragonflies ugal-l, ugal-g, ugal-sum, ugal-l-vc, "
     "ugal-l-vch, ugal-l-cr, par, t-ugal, t-par, cascade",
     0},
    {"switching", "MODE", "wormhole (default), cut-through, store-and-forward or circuit", 0},
    {"arbitration", "WHO",
     "gets a virtual channel: the oldest packet (default), or local, the first to come", 0},
    {"vcs", "N", "virtual channels (default: what the routing needs, at least 2)", 0},
    {"buffer", "FLITS", "of each virtual channel (default 8; 4 on dawning2000)", 0},
    {"packet", "FLITS", "the length of a packet (default 4)", 0},
    {"router-delay", "CYCLES", "through a router (default 1)", 0},
    {"link-delay", "CYCLES", "along a link, and for a credit's return (default 1)", 0},
    {"global-delay", "CYCLES", "along a dragonfly's global link (default: the link delay)", 0},
    {"speedup", "S", "flits a cycle from each input and to each output (default 1)", 0},
    {"threshold", "T", "how much more a minimal path may cost than a detour (default 0)", 0},
    {"allow-deadlock", NULL, "run with fewer virtual channels than the routing needs", 0},
    {"seed", "N", "of all random choices (default 1)", 0},
    {0},
};

const struct cli_option cli_sim_job_options[] = {
    {"ranks", "N", "the size of the job (default: every terminal)", 0},
    {"placement", "HOW[,HOW…]", "contiguous (default), round-robin or random", 0},
    {0},
};

const struct cli_option cli_sim_output_options[] = {
    {"csv", "OUT", "write the results as a table", 0},
    {"plot", "OUT.svg", "draw the results", 0},
    {0},
};

bool cli_sim_fail(struct cli *cli, const struct i4_error *error)
{
    cli_fail(cli, error);
    return false;
}

static bool add_choice(struct cli_choices *choices, const char *const *names, const char *what,
                       const char *text, size_t length, struct i4_error *error)
{
    struct i4_text name = {0};
    unsigned index = 0;
    i4_text_append(&name, text, length);
    const bool is_known = name.failed
                              ? i4_fail_memory(error)
                              : i4_sim_choose(names, what, i4_text_string(&name), &index, error);
    i4_text_free(&name);
    if (!is_known)
        return false;
    for (size_t i = 0; i < choices->count; i++)
        if (choices->items[i] == index)
            return i4_fail(error, "%s is listed twice", names[index]);
    choices->items[choices->count++] = index;
    return true;
}

bool cli_sim_choices(struct cli *cli, const char *option, const char *const *names,
                     const char *what, unsigned otherwise, struct cli_choices *choices)
{
    _Static_assert((int)I4_ROUTINGS <= CLI_SIM_MAX_CHOICES, "the longest list of names fits");
    const char *text = cli_value(cli, option);
    *choices = (struct cli_choices){{otherwise}, text == NULL};
    while (text) {
        struct i4_error error;
        const size_t length = strcspn(text, ",");
        if (!add_choice(choices, names, what, text, length, &error)) {
            i4_error_prefix(&error, "--%s", option);
            return cli_sim_fail(cli, &error);
        }
        text = text[length] ? text + length + 1 + strspn(text + length + 1, " ") : NULL;
    }
    return true;
}

bool cli_sim_exclude(struct cli *cli, const char *const *options, const char *subject)
{
    for (; *options; options++) {
        if (cli_value(cli, *options)) {
            cli_refuse(cli, "--%s has no use with %s", *options, subject);
            return false;
        }
    }
    return true;
}

static bool read_threshold(struct cli *cli, int64_t *threshold)
{
    const char *text = cli_value(cli, "threshold");
    uint64_t size = 0;
    struct i4_error error;
    if (text && !i4_count_parse(text + (*text == '-'), 0, I4_SIM_MAX_THRESHOLD, &size, &error)) {
        cli_refuse(cli, "--threshold: '%s' is not a whole number from -%d to %d", text,
                   I4_SIM_MAX_THRESHOLD, I4_SIM_MAX_THRESHOLD);
        return false;
    }
    *threshold = text && *text == '-' ? -(int64_t)size : (int64_t)size;
    return true;
}

static bool read_name(struct cli *cli, const char *option, const char *const *names,
                      unsigned *index)
{
    const char *typed = cli_value(cli, option);
    struct i4_error error;
    return !typed || i4_sim_choose(names, option, typed, index, &error) ||
           cli_sim_fail(cli, &error);
}

static bool read_settings(struct cli *cli, struct i4_sim_settings *settings)
{
    const struct {
        const char *option;
        uint32_t *value;
        uint32_t least;
        uint32_t most;
    } counts[] = {
        {"vcs", &settings->vcs, 1, I4_SIM_MAX_VCS},
        {"buffer", &settings->buffer, 1, I4_SIM_MAX_FLITS},
        {"packet", &settings->packet, 1, I4_SIM_MAX_FLITS},
        {"router-delay", &settings->router_delay, 0, I4_SIM_MAX_DELAY},
        {"link-delay", &settings->link_delay, 0, I4_SIM_MAX_DELAY},
        {"global-delay", &settings->global_delay, 0, I4_SIM_MAX_DELAY},
        {"speedup", &settings->speedup, 1, I4_SIM_MAX_SPEEDUP},
        {"warmup", &settings->warmup, 0, I4_SIM_MAX_CYCLES},
        {"cycles", &settings->cycles, 1, I4_SIM_MAX_CYCLES},
    };
    for (size_t i = 0; i < I4_COUNT(counts); i++) {
        uint64_t value = *counts[i].value;
        if (!cli_count(cli, counts[i].option, counts[i].least, counts[i].most, &value))
            return false;
        *counts[i].value = (uint32_t)value;
    }
    if (!cli_value(cli, "global-delay"))
        settings->global_delay = settings->link_delay;
    settings->allows_deadlock = cli_value(cli, "allow-deadlock") != NULL;
    unsigned switching = settings->switching;
    unsigned arbitration = settings->arbitration;
    if (!read_name(cli, "switching", i4_switching_names, &switching) ||
        !read_name(cli, "arbitration", i4_arbitration_names, &arbitration))
        return false;
    settings->switching = (enum i4_switching)switching;
    settings->arbitration = (enum i4_arbitration)arbitration;
    return cli_count(cli, "seed", 0, UINT64_MAX, &settings->seed) &&
           read_threshold(cli, &settings->threshold);
}

static bool make_models(struct cli *cli, struct cli_sim_request *request)
{
    const uint32_t groups = i4_network_shape(request->network)->dragonfly.groups;
    struct i4_sim_settings settings = request->settings;
    for (size_t i = 0; i < request->routings.count; i++) {
        struct i4_error error;
        settings.routing = (enum i4_routing)request->routings.items[i];
        request->models[i] = i4_model_new(request->network, &settings, &error);
        if (!request->models[i])
            return cli_sim_fail(cli, &error);
        if (settings.routing != I4_ROUTING_MIN && groups > 0 && groups < 3)
            i4_diagnostics_add(&cli->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                               "%s has no third group, so %s routing makes no detours",
                               i4_network_spec(request->network),
                               i4_routing_names[settings.routing]);
    }
    return true;
}

bool cli_sim_open(struct cli *cli, struct cli_sim_request *request)
{
    struct i4_error error;
    request->network = i4_network_new(cli->arguments[0], NULL, &error);
    if (!request->network)
        return cli_sim_fail(cli, &error);
    request->settings = i4_sim_defaults(request->network);
    uint64_t ranks = 0;
    if (!read_settings(cli, &request->settings) ||
        !cli_count(cli, "ranks", 1, I4_MAX_TERMINALS, &ranks) ||
        !cli_sim_choices(cli, "routing", i4_routing_names, "routing rule", I4_ROUTING_MIN,
                         &request->routings) ||
        !cli_sim_choices(cli, "placement", i4_placement_names, "placement", I4_PLACEMENT_CONTIGUOUS,
                         &request->placements) ||
        !cli_sim_check_outputs(cli) || !make_models(cli, request))
        return false;
    for (size_t i = 0; i < request->placements.count; i++)
        if (!i4_job_open(&request->jobs[i], request->network, (uint32_t)ranks,
                         (enum i4_placement)request->placements.items[i], request->settings.seed,
                         &error))
            return cli_sim_fail(cli, &error);
    return true;
}

void cli_sim_close(struct cli_sim_request *request)
{
    for (size_t i = 0; i < CLI_SIM_MAX_CHOICES; i++) {
        i4_model_free(request->models[i]);
        i4_job_close(&request->jobs[i]);
    }
    i4_network_free(request->network);
}

json_t *cli_sim_json_settings(const struct cli_sim_request *request)
{
    const struct i4_sim_settings *settings = &request->settings;
    const struct i4_shape *shape = i4_network_shape(request->network);
    json_t *object = json_pack(
        "{ss si si ss ss si si si si si si sI so}", "network", i4_network_spec(request->network),
        "terminals", (int)shape->terminals, "ranks", (int)request->jobs[0].ranks, "switching",
        i4_switching_names[settings->switching], "arbitration",
        i4_arbitration_names[settings->arbitration], "buffer", (int)settings->buffer, "packet",
        (int)settings->packet, "router_delay", (int)settings->router_delay, "link_delay",
        (int)settings->link_delay, "global_delay", (int)settings->global_delay, "speedup",
        (int)settings->speedup, "threshold", (json_int_t)settings->threshold, "seed",
        cli_json_count(settings->seed));
    const struct i4_sim_units units = i4_sim_units(request->network);
    if (units.flit_bytes) {
        json_object_set_new(object, "cycle_us", json_real(units.microseconds));
        json_object_set_new(object, "flit_bytes", json_integer(units.flit_bytes));
    }
    return object;
}
