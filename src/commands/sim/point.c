/* One point of a sweep, as JSON and as a row of CSV. */
#include <math.h>

#include "base/array.h"
#include "commands/sim/sim.h"

enum type { NAME, NUMBER, NUMBER_IN_UNITS, FLAG };

/* The columns of the CSV, in their order. A number may be null. */
static const struct column {
    const char *key;
    enum type type;
} columns[] = {
    {"routing", NAME},
    {"placement", NAME},
    {"vcs", NUMBER},
    {"offered", NUMBER},
    {"generated", NUMBER},
    {"accepted", NUMBER},
    {"accepted_ci", NUMBER},
    {"accepted_min", NUMBER},
    {"bound", NUMBER},
    {"latency", NUMBER},
    {"latency_ci", NUMBER},
    {"latency_p99", NUMBER},
    {"latency_max", NUMBER},
    {"hops", NUMBER},
    {"detoured", NUMBER},
    {"packets", NUMBER},
    {"flit_hops", NUMBER},
    {"cycles", NUMBER},
    {"saturated", FLAG},
    {"starved", NUMBER},
    {"deadlock", FLAG},
    {"latency_us", NUMBER_IN_UNITS},
    {"latency_p99_us", NUMBER_IN_UNITS},
    {"accepted_mb_per_s", NUMBER_IN_UNITS},
};

double i4_sim_number(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *i4_sim_string(json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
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

json_t *i4_sim_json_point(struct i4_series series, const struct i4_outcome *outcome)
{
    const struct i4_sim_settings *settings = &series.model->settings;
    json_t *point =
        json_pack("{ss ss si}", "routing", i4_routing_names[settings->routing], "placement",
                  i4_placement_names[series.placement], "vcs", (int)settings->vcs);
    set_number(point, "offered", outcome->offered);
    set_number(point, "generated", outcome->generated);
    set_number(point, "accepted", outcome->accepted);
    set_number(point, "accepted_ci", outcome->accepted_ci);
    set_number(point, "accepted_min", outcome->accepted_min);
    set_number(point, "bound", series.bound);
    set_number(point, "latency", outcome->latency);
    set_number(point, "latency_ci", outcome->latency_ci);
    set_number(point, "latency_p99", outcome->latency_p99);
    set_number(point, "latency_max", outcome->latency_max);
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
    const struct i4_sim_units units = i4_sim_units(series.model->wiring.network);
    if (units.flit_bytes) {
        set_number(point, "latency_us", outcome->latency * units.microseconds);
        set_number(point, "latency_p99_us", outcome->latency_p99 * units.microseconds);
        set_number(point, "accepted_mb_per_s",
                   outcome->accepted * units.flit_bytes / units.microseconds);
    }
    return point;
}

/* A name from a file goes into the CSV as it is, so it must be one of ours. */
static bool is_one_of(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

const char *i4_sim_point_flaw(json_t *point)
{
    for (size_t i = 0; i < I4_COUNT(columns); i++) {
        const char *key = columns[i].key;
        const char *name = i4_sim_string(point, key);
        json_t *value = json_object_get(point, key);
        const bool fits =
            columns[i].type == NAME
                ? is_one_of(i4_routing_names, name) || is_one_of(i4_placement_names, name)
            : columns[i].type == FLAG ? json_is_boolean(value)
                                      : json_is_number(value) || json_is_null(value) ||
                                            (!value && columns[i].type == NUMBER_IN_UNITS);
        if (!fits)
            return key;
    }
    return NULL;
}

void i4_sim_add_cell(json_t *value, struct i4_text *csv)
{
    if (json_is_string(value))
        i4_text_add(csv, json_string_value(value));
    else if (value && !json_is_null(value))
        i4_json_format(value, csv);
}

static void add_rows(json_t *points, const char *kind, bool has_units, struct i4_text *csv)
{
    for (size_t row = 0; row < json_array_size(points); row++) {
        i4_text_add(csv, kind);
        for (size_t i = 0; i < I4_COUNT(columns); i++) {
            if (columns[i].type == NUMBER_IN_UNITS && !has_units)
                continue;
            i4_text_add(csv, ",");
            i4_sim_add_cell(json_object_get(json_array_get(points, row), columns[i].key), csv);
        }
        i4_text_add(csv, "\n");
    }
}

void i4_sim_add_csv(json_t *answer, struct i4_text *csv)
{
    const bool has_units = json_object_get(json_object_get(answer, "settings"), "cycle_us");
    i4_text_add(csv, "kind");
    for (size_t i = 0; i < I4_COUNT(columns); i++)
        if (columns[i].type != NUMBER_IN_UNITS || has_units)
            i4_text_printf(csv, ",%s", columns[i].key);
    i4_text_add(csv, "\n");
    add_rows(json_object_get(answer, "points"), "point", has_units, csv);
    add_rows(json_object_get(answer, "saturation"), "carried", has_units, csv);
}
