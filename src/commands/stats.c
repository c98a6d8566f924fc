/* A run's statistics, in the answer and as text. */
#include <inttypes.h>

#include "commands/program.h"

json_t *i4_json_stats(const struct i4_machine *machine)
{
    const struct i4_stats stats = i4_machine_stats(machine);
    json_t *object = json_object();
    json_object_set_new(object, "steps", i4_json_count(stats.steps));
    json_object_set_new(object, "array_instructions", i4_json_count(stats.array_instructions));
    json_object_set_new(object, "routes", i4_json_count(stats.routes));
    json_object_set_new(object, "route_steps",
                        machine->config.costs[I4_CLASS_HOP] ? i4_json_count(stats.route_steps)
                                                            : json_null());
    json_object_set_new(object, "bank_cycles", i4_json_count(stats.bank_cycles));
    json_object_set_new(object, "clocks", i4_json_count(stats.clocks));
    json_object_set_new(object, "array_clocks", i4_json_count(stats.array_clocks));
    json_object_set_new(object, "serial_clocks", i4_json_count(stats.serial_clocks));
    json_object_set_new(object, "speedup", json_real(stats.speedup));
    json_object_set_new(object, "utilization", json_real(stats.utilization));
    return object;
}

static void show_count(struct i4_request *request, const char *title, const json_t *stats,
                       const char *key)
{
    if (json_is_null(json_object_get(stats, key)))
        i4_print(request, "  %-18s %14s\n", title, "not costed");
    else
        i4_print(request, "  %-18s %14" PRIu64 "\n", title, i4_json_count_of(stats, key));
}

void i4_show_stats(struct i4_request *request, const json_t *machine, const json_t *stats)
{
    const uint64_t clocks = i4_json_count_of(stats, "clocks");
    i4_print_styled(request, I4_STYLE_BOLD, "Statistics");
    i4_print(request, " on %s: %" PRIu64 " PEs, %s\n", i4_json_string_of(machine, "name"),
             i4_json_count_of(machine, "pes"), i4_json_string_of(machine, "network"));
    show_count(request, "steps", stats, "steps");
    show_count(request, "array instructions", stats, "array_instructions");
    show_count(request, "routes", stats, "routes");
    show_count(request, "route steps", stats, "route_steps");
    show_count(request, "bank cycles", stats, "bank_cycles");
    i4_print(request, "  clocks             %14" PRIu64 "  (%.6g µs at 16 MHz)\n", clocks,
             (double)clocks / 16);
    show_count(request, "array clocks", stats, "array_clocks");
    show_count(request, "serial clocks", stats, "serial_clocks");
    i4_print(request, "  speed-up at most   %14.2f  (upper bound: serial clocks / array clocks)\n",
             i4_json_float_of(stats, "speedup"));
    i4_print(request, "  utilization        %13.1f%%\n",
             100 * i4_json_float_of(stats, "utilization"));
}
