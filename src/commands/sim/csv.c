/* Sweeps and collectives as CSV. Each row ends with its settings, so that the rows of several files
 * can be put together. */
#include "base/csv.h"

#include "commands/sim/sim.h"

enum type {
    NAME,   /* a word of ours */
    NUMBER, /* or null */
    FLAG,
    OPTIONAL, /* a number that a point may lack */
    IN_UNITS, /* the same, and the column is there only if some network has real units */
    SETTING,  /* from the point if it has one, and else from the settings; any type */
};

struct column {
    const char *name; /* NULL ends a table */
    enum type type;
    const char *setting; /* its key, if that is not the name */
};

static const struct column point_columns[] = {
    {"routing", .type = NAME},
    {"placement", .type = NAME},
    {"vcs", .type = NUMBER},
    {"offered", .type = NUMBER},
    {"generated", .type = NUMBER},
    {"accepted", .type = NUMBER},
    {"accepted_ci", .type = NUMBER},
    {"accepted_min", .type = NUMBER},
    {"bound", .type = NUMBER},
    {"latency", .type = NUMBER},
    {"latency_ci", .type = NUMBER},
    {"latency_p99", .type = NUMBER},
    {"latency_max", .type = NUMBER},
    {"hops", .type = NUMBER},
    {"detoured", .type = NUMBER},
    {"packets", .type = NUMBER},
    {"flit_hops", .type = NUMBER},
    {"cycles", .type = NUMBER},
    {"saturated", .type = FLAG},
    {"starved", .type = NUMBER},
    {"deadlock", .type = FLAG},
    {"latency_us", .type = IN_UNITS},
    {"latency_p99_us", .type = IN_UNITS},
    {"accepted_mb_per_s", .type = IN_UNITS},
    {"latency_minimal", .type = OPTIONAL},
    {"latency_detoured", .type = OPTIONAL},
    {"theory", .type = OPTIONAL},
    {"carried_limit", .type = OPTIONAL},
    {"traffic", .type = SETTING},
    {"burst", .type = SETTING},
    {"warmup", .type = SETTING},
    {"measured_cycles", SETTING, "cycles"},
    {0},
};

static const struct column collective_columns[] = {
    {"algorithm", .type = NAME},
    {"routing", .type = NAME},
    {"placement", .type = NAME},
    {"cycles", .type = NUMBER},
    {"messages", .type = NUMBER},
    {"flits", .type = NUMBER},
    {"global_flits", .type = NUMBER},
    {"flit_hops", .type = NUMBER},
    {"verified", .type = FLAG},
    {"deadlock", .type = FLAG},
    {"operation", .type = SETTING},
    {"block_flits", .type = SETTING},
    {"root", .type = SETTING},
    {"overhead", .type = SETTING},
    {"segment", .type = SETTING},
    {"vcs", .type = SETTING},
    {0},
};

static const struct column network_columns[] = {
    {"network", .type = SETTING},      {"failed", .type = SETTING},
    {"routes", .type = SETTING},       {"terminals", .type = SETTING},
    {"ranks", .type = SETTING},        {"seed", .type = SETTING},
    {"switching", .type = SETTING},    {"arbitration", .type = SETTING},
    {"buffer", .type = SETTING},       {"packet", .type = SETTING},
    {"router_delay", .type = SETTING}, {"link_delay", .type = SETTING},
    {"global_delay", .type = SETTING}, {"speedup", .type = SETTING},
    {"threshold", .type = SETTING},    {0},
};

/* A name from a file goes into the CSV as it is, so it must be one of ours. */
static bool is_one_of(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static bool has_type(const json_t *point, const struct column *column)
{
    const json_t *value = json_object_get(point, column->name);
    const char *name = i4_json_string_of(point, column->name);
    if (column->type == NAME)
        return is_one_of(i4_routing_names, name) || is_one_of(i4_placement_names, name);
    if (column->type == FLAG)
        return json_is_boolean(value);
    return column->type == SETTING || json_is_number(value) || json_is_null(value) ||
           (!value && column->type != NUMBER);
}

const char *i4_sim_invalid_key(const json_t *point)
{
    for (const struct column *column = point_columns; column->name; column++)
        if (!has_type(point, column))
            return column->name;
    return NULL;
}

static void add_cell(const json_t *answer, const json_t *row, const struct column *column,
                     struct i4_text *csv)
{
    json_t *value = json_object_get(row, column->name);
    if (!value && column->type == SETTING)
        value = json_object_get(i4_sim_settings_of(answer, row),
                                column->setting ? column->setting : column->name);
    if (column->type == NAME)
        i4_text_add(csv, i4_json_string_of(row, column->name));
    else if (json_is_string(value))
        i4_csv_add_text(csv, json_string_value(value));
    else if (json_is_number(value) || json_is_boolean(value))
        i4_json_format(value, csv);
}

static bool has_units(const json_t *answer)
{
    const json_t *settings = json_object_get(answer, "settings");
    const json_t *networks = json_object_get(settings, "networks");
    for (size_t i = 0; i < json_array_size(networks); i++)
        if (json_object_get(json_array_get(networks, i), "cycle_us"))
            return true;
    return json_object_get(settings, "cycle_us") != NULL;
}

/* Without a row, it adds the header. */
static void add_line(const json_t *answer, const json_t *row, const struct column *columns,
                     struct i4_text *csv)
{
    const struct column *const tables[] = {columns, network_columns};
    for (unsigned i = 0; i < 2; i++) {
        for (const struct column *column = tables[i]; column->name; column++) {
            if (column->type == IN_UNITS && !has_units(answer))
                continue;
            i4_text_add(csv, column == columns ? "" : ",");
            if (row)
                add_cell(answer, row, column, csv);
            else
                i4_text_add(csv, column->name);
        }
    }
    i4_text_add(csv, "\n");
}

static void add_lines(const json_t *answer, const char *list, const char *start,
                      const struct column *columns, struct i4_text *csv)
{
    const json_t *rows = json_object_get(answer, list);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        i4_text_add(csv, start);
        add_line(answer, json_array_get(rows, i), columns, csv);
    }
}

void i4_sim_sweep_csv(const json_t *answer, struct i4_text *csv)
{
    i4_text_add(csv, "kind,");
    add_line(answer, NULL, point_columns, csv);
    add_lines(answer, "points", "point,", point_columns, csv);
    add_lines(answer, "saturation", "carried,", point_columns, csv);
    i4_csv_finish(csv);
}

void i4_sim_collectives_csv(const json_t *answer, struct i4_text *csv)
{
    add_line(answer, NULL, collective_columns, csv);
    add_lines(answer, "results", "", collective_columns, csv);
    i4_csv_finish(csv);
}
