/* The options that describe the network, its routers and the job. */
#include <math.h>

#include "base/array.h"
#include "commands/net/net.h"
#include "commands/sim/sim.h"

const struct i4_option i4_sim_router_options[] = {
    {"routing", "RULE[,RULE…]",
     "min (default), valiant, ugal-l, ugal-g; on meshes adaptive, o1turn, romm, west-first; on "
     "dragonflies ugal-sum, ugal-l-vc, ugal-l-vch, ugal-l-cr, par, t-ugal, t-par, cascade; or all",
     0},
    {"switching", "MODE", "wormhole (default), cut-through, store-and-forward, circuit or drop", 0},
    {"arbitration", "WHO",
     "gets a virtual channel: the oldest packet (default), or local, the first to come", 0},
    {"vcs", "N",
     "virtual channels (default: what the routing needs, at least 2; twice that for a file)", 0},
    {"buffer", "FLITS", "of each virtual channel (default 8; 4 on dawning2000)", 0},
    {"packet", "FLITS", "the length of a packet (default 4)", 0},
    {"router-delay", "CYCLES", "through a router (default 1)", 0},
    {"link-delay", "CYCLES", "along a link, and for a credit's return (default 1)", 0},
    {"global-delay", "CYCLES", "along a dragonfly's global link (default: the link delay)", 0},
    {"speedup", "S", "flits a cycle from each input and to each output (default 1)", 0},
    {"threshold", "T", "how much more a minimal path may cost than a detour (default 0)", 0},
    {"allow-deadlock", NULL, "run with fewer virtual channels than the routing needs", 0},
    {"seed", "N", "of all random choices (default 1); net sim takes a list, or FROM:TO", 0},
    {0},
};

const struct i4_option i4_sim_job_options[] = {
    {"ranks", "N", "the size of the job (default: every terminal)", 0},
    {"placement", "HOW[,HOW…]", "contiguous (default), round-robin or random", 0},
    {0},
};

const struct i4_option i4_sim_output_options[] = {
    {"csv", "OUT", "write the results as a table", 0},
    {"plot", "OUT.svg", "draw the results", 0},
    {0},
};

bool i4_sim_fail(struct i4_request *request, const struct i4_error *error)
{
    i4_request_fail(request, error);
    return false;
}

static bool add_choice(struct i4_choices *choices, const char *const *names, const char *what,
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

bool i4_sim_choices(struct i4_request *request, const char *option, const char *const *names,
                    const char *what, unsigned otherwise, struct i4_choices *choices)
{
    _Static_assert((int)I4_ROUTINGS <= I4_SIM_MAX_CHOICES, "the longest list of names fits");
    const char *text = i4_option_value(request, option);
    *choices = (struct i4_choices){{otherwise}, text == NULL};
    while (text) {
        struct i4_error error;
        const size_t length = strcspn(text, ",");
        if (!add_choice(choices, names, what, text, length, &error)) {
            i4_error_prefix(&error, "--%s", option);
            return i4_sim_fail(request, &error);
        }
        text = text[length] ? text + length + 1 + strspn(text + length + 1, " ") : NULL;
    }
    return true;
}

bool i4_sim_exclude(struct i4_request *request, const char *const *options, const char *subject)
{
    for (; *options; options++) {
        if (i4_option_value(request, *options)) {
            i4_refuse(request, "--%s has no use with %s", *options, subject);
            return false;
        }
    }
    return true;
}

static bool read_threshold(struct i4_request *request, int64_t *threshold)
{
    const char *text = i4_option_value(request, "threshold");
    uint64_t size = 0;
    struct i4_error error;
    if (text && !i4_count_parse(text + (*text == '-'), 0, I4_SIM_MAX_THRESHOLD, &size, &error)) {
        i4_refuse(request, "--threshold: '%s' is not a whole number from -%d to %d", text,
                  I4_SIM_MAX_THRESHOLD, I4_SIM_MAX_THRESHOLD);
        return false;
    }
    *threshold = text && *text == '-' ? -(int64_t)size : (int64_t)size;
    return true;
}

static bool read_name(struct i4_request *request, const char *option, const char *const *names,
                      unsigned *index)
{
    const char *typed = i4_option_value(request, option);
    struct i4_error error;
    return !typed || i4_sim_choose(names, option, typed, index, &error) ||
           i4_sim_fail(request, &error);
}

static bool read_routers(struct i4_request *request, struct i4_sim_settings *settings)
{
    const struct {
        const char *option;
        uint32_t *value;
        uint32_t min;
        uint32_t max;
    } counts[] = {
        {"vcs", &settings->vcs, 1, I4_SIM_MAX_VCS},
        {"buffer", &settings->buffer, 1, I4_SIM_MAX_FLITS},
        {"packet", &settings->packet, 1, I4_SIM_MAX_FLITS},
        {"router-delay", &settings->router_delay, 0, I4_SIM_MAX_DELAY},
        {"link-delay", &settings->link_delay, 0, I4_SIM_MAX_DELAY},
        {"global-delay", &settings->global_delay, 0, I4_SIM_MAX_DELAY},
        {"speedup", &settings->speedup, 1, I4_SIM_MAX_SPEEDUP},
        {"burst", &settings->burst, 1, I4_SIM_MAX_BURST},
        {"warmup", &settings->warmup, 0, I4_SIM_MAX_CYCLES},
        {"cycles", &settings->cycles, 1, I4_SIM_MAX_CYCLES},
    };
    for (size_t i = 0; i < I4_COUNT(counts); i++) {
        uint64_t value = *counts[i].value;
        if (!i4_option_count(request, counts[i].option, counts[i].min, counts[i].max, &value))
            return false;
        *counts[i].value = (uint32_t)value;
    }
    if (!i4_option_value(request, "global-delay"))
        settings->global_delay = settings->link_delay;
    settings->allows_deadlock = i4_option_value(request, "allow-deadlock") != NULL;
    unsigned switching = settings->switching;
    unsigned arbitration = settings->arbitration;
    if (!read_name(request, "switching", i4_switching_names, &switching) ||
        !read_name(request, "arbitration", i4_arbitration_names, &arbitration))
        return false;
    settings->switching = (enum i4_switching)switching;
    settings->arbitration = (enum i4_arbitration)arbitration;
    return read_threshold(request, &settings->threshold);
}

bool i4_sim_read_settings(struct i4_request *request, struct i4_sim_settings *settings)
{
    return read_routers(request, settings) &&
           i4_option_count(request, "seed", 0, UINT64_MAX, &settings->seed);
}

static bool read_routings(struct i4_request *request, struct i4_sim_request *sim)
{
    const char *typed = i4_option_value(request, "routing");
    if (!typed || i4_strcasecmp(typed, "all") != 0)
        return i4_sim_choices(request, "routing", i4_routing_names, "routing rule", I4_ROUTING_MIN,
                              &sim->routings);
    for (enum i4_routing routing = 0; routing < I4_ROUTINGS; routing++)
        if (i4_network_has_routing(sim->network, routing) &&
            (routing == I4_ROUTING_MIN || sim->settings.switching != I4_SWITCHING_DROP))
            sim->routings.items[sim->routings.count++] = routing;
    return true;
}

static void note_small_buffers(struct i4_request *request, const struct i4_model *model)
{
    const struct i4_sim_settings *settings = &model->settings;
    const uint32_t round_trip = i4_model_round_trip(model);
    const bool is_one_packet = i4_option_value(request, "message") != NULL;
    if (settings->buffer < round_trip && settings->switching != I4_SWITCHING_DROP &&
        !(is_one_packet && settings->packet <= settings->buffer))
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "a credit's round trip on %s takes up to %u cycles, so one virtual "
                           "channel can use only %g%% of such a link; --buffer %u would fill it",
                           i4_network_spec(model->wiring.network), round_trip,
                           floor(1000.0 * settings->buffer / round_trip) / 10, round_trip);
}

static bool make_models(struct i4_request *request, struct i4_sim_request *sim)
{
    const uint32_t groups = i4_network_shape(sim->network)->dragonfly.groups;
    struct i4_sim_settings settings = sim->settings;
    for (size_t i = 0; i < sim->routings.count; i++) {
        struct i4_error error;
        settings.routing = (enum i4_routing)sim->routings.items[i];
        sim->models[i] = i4_model_new(sim->network, &settings, &error);
        if (!sim->models[i])
            return i4_sim_fail(request, &error);
        if (settings.routing != I4_ROUTING_MIN && groups > 0 && groups < 3)
            i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                               "%s has no third group, so %s routing makes no detours",
                               i4_network_spec(sim->network), i4_routing_names[settings.routing]);
    }
    note_small_buffers(request, sim->models[0]);
    return true;
}

bool i4_sim_open(struct i4_request *request, const char *spec, uint64_t seed,
                 struct i4_sim_request *sim)
{
    sim->network = i4_open_network(request, spec, NULL);
    if (!sim->network)
        return false;
    sim->failed = i4_option_value(request, "fail");
    sim->routes = i4_option_value(request, "routes");
    sim->settings = i4_sim_defaults(sim->network);
    sim->settings.seed = seed;
    uint64_t ranks = i4_network_shape(sim->network)->terminals;
    if (!read_routers(request, &sim->settings) ||
        !i4_option_count(request, "ranks", 1, I4_MAX_TERMINALS, &ranks))
        return false;
    sim->ranks = (uint32_t)ranks;
    return read_routings(request, sim) &&
           i4_sim_choices(request, "placement", i4_placement_names, "placement",
                          I4_PLACEMENT_CONTIGUOUS, &sim->placements) &&
           make_models(request, sim);
}

void i4_sim_close(struct i4_sim_request *sim)
{
    for (size_t i = 0; i < I4_SIM_MAX_CHOICES; i++)
        i4_model_free(sim->models[i]);
    i4_network_free(sim->network);
}

json_t *i4_sim_json_settings(const struct i4_sim_request *sim)
{
    const struct i4_sim_settings *settings = &sim->settings;
    const struct i4_shape *shape = i4_network_shape(sim->network);
    json_t *object = json_pack(
        "{so si si ss ss si si si si si si sI so}", "network",
        i4_json_text(i4_network_spec(sim->network)), "terminals", (int)shape->terminals, "ranks",
        (int)sim->ranks, "switching", i4_switching_names[settings->switching], "arbitration",
        i4_arbitration_names[settings->arbitration], "buffer", (int)settings->buffer, "packet",
        (int)settings->packet, "router_delay", (int)settings->router_delay, "link_delay",
        (int)settings->link_delay, "global_delay", (int)settings->global_delay, "speedup",
        (int)settings->speedup, "threshold", (json_int_t)settings->threshold, "seed",
        i4_json_count(settings->seed));
    if (sim->failed)
        json_object_set_new(object, "failed", i4_json_text(sim->failed));
    if (sim->routes)
        json_object_set_new(object, "routes", i4_json_text(sim->routes));
    if (shape->digest)
        json_object_set_new(object, "network_digest", i4_json_word(shape->digest, I4_TYPE_HEX));
    const struct i4_sim_units units = i4_sim_units(sim->network);
    if (units.flit_bytes) {
        json_object_set_new(object, "cycle_us", json_real(units.microseconds));
        json_object_set_new(object, "flit_bytes", json_integer(units.flit_bytes));
    }
    return object;
}
