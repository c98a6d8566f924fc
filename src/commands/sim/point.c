/* One point of a sweep, as JSON. */
#include <math.h>

#include "commands/sim/sim.h"

double i4_sim_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool i4_sim_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static void set_number(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, isfinite(value) ? json_real(value) : json_null());
}

json_t *i4_sim_json_deadlock(const struct i4_deadlock *deadlock)
{
    json_t *list = json_array();
    for (size_t i = 0; i < deadlock->count; i++) {
        const struct i4_waiting_channel *channel = &deadlock->channels[i];
        json_array_append_new(list, json_pack("{si si si si si}", "from", (int)channel->from, "to",
                                              (int)channel->to, "vc", (int)channel->vc, "source",
                                              (int)channel->source, "destination",
                                              (int)channel->destination));
    }
    return list;
}

json_t *i4_sim_json_histogram(const struct i4_histogram *histogram)
{
    json_t *lists[] = {json_array(), json_array()};
    for (uint32_t i = 0; i < 2 * histogram->bins; i++)
        json_array_append_new(lists[i % 2], i4_json_count(histogram->counts[i % 2][i / 2]));
    return json_pack("{si so so}", "width", (int)histogram->width, "minimal", lists[0], "detoured",
                     lists[1]);
}

json_t *i4_sim_json_outcome(const struct i4_model *model, enum i4_placement placement, double bound,
                            const struct i4_sim_outcome *outcome)
{
    const struct i4_sim_settings *settings = &model->settings;
    json_t *point =
        json_pack("{ss ss si}", "routing", i4_routing_names[settings->routing], "placement",
                  i4_placement_names[placement], "vcs", (int)settings->vcs);
    json_object_set_new(point, "network", i4_json_text(i4_network_spec(model->wiring.network)));
    json_object_set_new(point, "seed", i4_json_count(settings->seed));
    set_number(point, "offered", outcome->offered);
    set_number(point, "generated", outcome->generated);
    set_number(point, "accepted", outcome->accepted);
    set_number(point, "accepted_ci", outcome->accepted_ci);
    set_number(point, "accepted_min", outcome->accepted_min);
    set_number(point, "bound", bound);
    set_number(point, "latency", outcome->latency);
    set_number(point, "latency_ci", outcome->latency_ci);
    set_number(point, "latency_p99", outcome->latency_p99);
    set_number(point, "latency_max", outcome->latency_max);
    set_number(point, "latency_minimal", outcome->latency_minimal);
    set_number(point, "latency_detoured", outcome->latency_detoured);
    set_number(point, "hops", outcome->hops);
    set_number(point, "detoured", outcome->detoured);
    json_object_set_new(point, "packets", i4_json_count(outcome->packets));
    json_object_set_new(point, "flit_hops", i4_json_count(outcome->flit_hops));
    json_object_set_new(point, "cycles", i4_json_count(outcome->cycles));
    json_object_set_new(point, "saturated", json_boolean(outcome->saturated));
    json_object_set_new(point, "starved", json_integer(outcome->starved));
    json_object_set_new(point, "deadlock", json_boolean(outcome->deadlock.count > 0));
    if (outcome->deadlock.count > 0)
        json_object_set_new(point, "deadlock_cycle", i4_sim_json_deadlock(&outcome->deadlock));
    const struct i4_sim_units units = i4_sim_units(model->wiring.network);
    if (units.flit_bytes) {
        set_number(point, "latency_us", outcome->latency * units.microseconds);
        set_number(point, "latency_p99_us", outcome->latency_p99 * units.microseconds);
        set_number(point, "accepted_mb_per_s",
                   outcome->accepted * units.flit_bytes / units.microseconds);
    }
    return point;
}

const json_t *i4_sim_settings_of(const json_t *answer, const json_t *point)
{
    const json_t *settings = json_object_get(answer, "settings");
    const json_t *networks = json_object_get(settings, "networks");
    for (size_t i = 0; i < json_array_size(networks); i++)
        if (json_equal(json_object_get(json_array_get(networks, i), "network"),
                       json_object_get(point, "network")))
            return json_array_get(networks, i);
    return settings;
}

bool i4_sim_is_same_series(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"routing", "placement", "seed", "network", NULL};
    for (const char *const *key = keys; *key; key++) {
        const json_t *first = json_object_get(a, *key);
        const json_t *second = json_object_get(b, *key);
        if (first && second && !json_equal(first, second))
            return false;
    }
    return true;
}

void i4_sim_add_series_name(const json_t *answer, const json_t *point, struct i4_text *name)
{
    const json_t *settings = json_object_get(answer, "settings");
    if (json_object_get(settings, "networks"))
        i4_text_printf(name, "%s, ", i4_json_string_of(point, "network"));
    i4_text_add(name, i4_json_string_of(point, "routing"));
    if (json_array_size(json_object_get(settings, "placements")) > 1)
        i4_text_printf(name, ", %s", i4_json_string_of(point, "placement"));
    if (json_object_get(settings, "seeds"))
        i4_text_printf(name, ", seed %llu", (unsigned long long)i4_json_count_of(point, "seed"));
}
