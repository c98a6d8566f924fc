/* A sweep as text, and its files. */
#include <math.h>

#include "commands/sim/sim.h"

static bool drops(const json_t *settings)
{
    return strcmp(i4_json_string_of(settings, "switching"), "drop") == 0;
}

void i4_sim_print_routers(struct i4_request *request, const json_t *settings)
{
    i4_style(request, I4_STYLE_DIM);
    i4_print(request, "%s switching, %.0f-flit packets", i4_json_string_of(settings, "switching"),
             i4_sim_number(settings, "packet"));
    if (!drops(settings))
        i4_print(request, ", %.0f-flit buffers", i4_sim_number(settings, "buffer"));
    if (i4_sim_number(settings, "speedup") > 1)
        i4_print(request, ", speedup %.0f", i4_sim_number(settings, "speedup"));
    if (strcmp(i4_json_string_of(settings, "arbitration"), "local") == 0)
        i4_print(request, ", local arbitration");
    i4_print(request, "; delays: router %.0f, link %.0f", i4_sim_number(settings, "router_delay"),
             i4_sim_number(settings, "link_delay"));
    if (i4_sim_number(settings, "global_delay") != i4_sim_number(settings, "link_delay"))
        i4_print(request, ", global link %.0f", i4_sim_number(settings, "global_delay"));
    i4_print(request, "\n");
    if (json_object_get(settings, "failed"))
        i4_print(request, "failed links: %s\n", i4_json_string_of(settings, "failed"));
    if (json_object_get(settings, "routes"))
        i4_print(request, "routing table: %s\n", i4_json_string_of(settings, "routes"));
    if (json_object_get(settings, "cycle_us"))
        i4_print(request, "a flit is %.0f byte%s, and a cycle %.3g µs\n",
                 i4_sim_number(settings, "flit_bytes"),
                 i4_sim_number(settings, "flit_bytes") == 1 ? "" : "s",
                 i4_sim_number(settings, "cycle_us"));
    i4_style(request, I4_STYLE_PLAIN);
}

void i4_sim_print_deadlock(struct i4_request *request, const json_t *result)
{
    const json_t *cycle = json_object_get(result, "deadlock_cycle");
    i4_print_styled(request, I4_STYLE_BAD, "\nDeadlock, found in cycle %.0f.",
                    i4_sim_number(result, "cycles"));
    i4_print(request, " Each channel waits for the next, and the last for the first:\n");
    for (size_t i = 0; i < json_array_size(cycle); i++) {
        const json_t *channel = json_array_get(cycle, i);
        i4_print(request, "  router %4.0f → %-4.0f VC %.0f   holds a packet from %.0f to %.0f\n",
                 i4_sim_number(channel, "from"), i4_sim_number(channel, "to"),
                 i4_sim_number(channel, "vc"), i4_sim_number(channel, "source"),
                 i4_sim_number(channel, "destination"));
    }
}

static void print_heading(struct i4_request *request, const json_t *settings)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(settings, "network"));
    i4_print(request, ", %s traffic", i4_json_string_of(settings, "traffic"));
    if (i4_sim_number(settings, "ranks") != i4_sim_number(settings, "terminals"))
        i4_print(request, " among %.0f of its", i4_sim_number(settings, "ranks"));
    else
        i4_print(request, " among");
    i4_print(request, " %.0f terminals", i4_sim_number(settings, "terminals"));
    if (json_object_get(settings, "burst"))
        i4_print(request, ", in bursts of %.0f packets", i4_sim_number(settings, "burst"));
    if (drops(settings))
        i4_print(request, ", %.0f cycles", i4_sim_number(settings, "cycles"));
    else if (json_object_get(settings, "cycles"))
        i4_print(request, ", %.0f + %.0f cycles", i4_sim_number(settings, "warmup"),
                 i4_sim_number(settings, "cycles"));
    i4_print(request, "\n");
    i4_sim_print_routers(request, settings);
}

static void print_cell(struct i4_request *request, int width, int decimals, double value)
{
    if (isnan(value))
        i4_print(request, "%*s", width, "-");
    else
        i4_print(request, "%*.*f", width, decimals, value);
}

static void print_verdict(struct i4_request *request, const json_t *point)
{
    const double starved = i4_sim_number(point, "starved");
    if (i4_sim_flag(point, "deadlock"))
        i4_print_styled(request, I4_STYLE_BAD, "  deadlock");
    else if (i4_sim_flag(point, "saturated"))
        i4_print_styled(request, I4_STYLE_BAD, "  saturated");
    if (starved > 0)
        i4_print_styled(request, I4_STYLE_BAD, "; %.0f terminal%s", starved,
                        starved == 1 ? " starves" : "s starve");
}

static void print_point(struct i4_request *request, const json_t *point)
{
    print_cell(request, 9, 4, i4_sim_number(point, "offered"));
    print_cell(request, 10, 4, i4_sim_number(point, "accepted"));
    if (json_object_get(point, "formula"))
        print_cell(request, 8, 4, i4_sim_number(point, "theory"));
    print_cell(request, 8, 4, i4_sim_number(point, "accepted_min"));
    print_cell(request, 10, 1, i4_sim_number(point, "latency"));
    if (isnan(i4_sim_number(point, "latency_ci")) || i4_sim_flag(point, "saturated"))
        i4_print(request, "%8s", "");
    else
        i4_print_styled(request, I4_STYLE_DIM, " ± %-5.1f", i4_sim_number(point, "latency_ci"));
    print_cell(request, 6, 0, i4_sim_number(point, "latency_p99"));
    print_cell(request, 7, 2, i4_sim_number(point, "hops"));
    print_cell(request, 9, 0, 100 * i4_sim_number(point, "detoured"));
    i4_print(request, "%c", isnan(i4_sim_number(point, "detoured")) ? ' ' : '%');
    if (json_object_get(point, "latency_us")) {
        print_cell(request, 9, 3, i4_sim_number(point, "latency_us"));
        print_cell(request, 7, 1, i4_sim_number(point, "accepted_mb_per_s"));
    }
    print_verdict(request, point);
    i4_print(request, "\n");
}

/* A star marks a bound that the last line explains. */
static const char *bound_mark(const json_t *point, const char *otherwise)
{
    return i4_sim_flag(point, "bound_ignores_local_links") ? "*" : otherwise;
}

static void print_series_heading(struct i4_request *request, const json_t *answer,
                                 const json_t *point)
{
    const json_t *settings = json_object_get(answer, "settings");
    const double vcs = i4_sim_number(point, "vcs");
    i4_print(request, "\n");
    if (json_object_get(settings, "networks"))
        i4_print_styled(request, I4_STYLE_ACCENT, "%s, ", i4_json_string_of(point, "network"));
    i4_print_styled(request, I4_STYLE_ACCENT, "%s routing", i4_json_string_of(point, "routing"));
    if (!drops(settings))
        i4_print(request, ", %.0f VC%s", vcs, vcs == 1 ? "" : "s");
    if (strcmp(i4_json_string_of(point, "placement"), i4_placement_names[0]) != 0)
        i4_print(request, ", %s placement", i4_json_string_of(point, "placement"));
    if (json_object_get(settings, "seeds"))
        i4_print(request, ", seed %llu", (unsigned long long)i4_json_count_of(point, "seed"));
    if (!isnan(i4_sim_number(point, "bound")))
        i4_print(request, "; channel-load bound %.4g%s", i4_sim_number(point, "bound"),
                 bound_mark(point, ""));
    if (json_object_get(point, "formula"))
        i4_print(request, "\ntheory: %s", i4_json_string_of(point, "formula"));
    i4_print_styled(request, I4_STYLE_BOLD,
                    "\n  offered  accepted%s   worst   latency (95%%)     p99   hops  detoured%s\n",
                    json_object_get(point, "formula") ? "  theory" : "",
                    json_object_get(point, "latency_us") ? "       µs   MB/s" : "");
}

static void print_completion(struct i4_request *request, const json_t *settings,
                             const json_t *point)
{
    if (!json_object_get(settings, "trace_packets") || i4_sim_flag(point, "deadlock"))
        return;
    i4_print(request, "the last packet arrives in cycle ");
    i4_print_styled(request, I4_STYLE_BOLD, "%.0f", i4_sim_number(point, "cycles"));
    if (json_object_get(settings, "cycle_us"))
        i4_print(request, ", after %.6g µs",
                 i4_sim_number(point, "cycles") * i4_sim_number(settings, "cycle_us"));
    i4_print(request, "\n");
}

static void print_points(struct i4_request *request, const json_t *answer)
{
    const json_t *points = json_object_get(answer, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        if (i == 0 || !i4_sim_is_same_series(point, json_array_get(points, i - 1)))
            print_series_heading(request, answer, point);
        print_point(request, point);
        print_completion(request, i4_sim_settings_of(answer, point), point);
    }
}

static void print_search(struct i4_request *request, const json_t *point, bool has_seeds)
{
    i4_print(request, "%-12s%-13s", i4_json_string_of(point, "routing"),
             i4_json_string_of(point, "placement"));
    print_cell(request, 4, 0, i4_sim_number(point, "vcs"));
    print_cell(request, 9, 3, i4_sim_number(point, "carried"));
    print_cell(request, 8, 3, i4_sim_number(point, "carried_limit"));
    print_cell(request, 8, 3, i4_sim_number(point, "bound"));
    i4_print(request, "%s", bound_mark(point, " "));
    print_cell(request, 9, 1, i4_sim_number(point, "latency"));
    if (has_seeds)
        i4_print(request, "  seed %llu", (unsigned long long)i4_json_count_of(point, "seed"));
    if (json_object_get(point, "formula"))
        i4_print(request, "  theory %.3f: %s", i4_sim_number(point, "theory"),
                 i4_json_string_of(point, "formula"));
    print_verdict(request, point);
    i4_print(request, "\n");
}

static void print_searches(struct i4_request *request, const json_t *answer)
{
    const json_t *settings = json_object_get(answer, "settings");
    const json_t *searches = json_object_get(answer, "saturation");
    const json_t *shown = NULL;
    for (size_t i = 0; i < json_array_size(searches); i++) {
        const json_t *point = json_array_get(searches, i);
        const json_t *own = i4_sim_settings_of(answer, point);
        if (own != shown && own != settings)
            i4_print_styled(request, I4_STYLE_ACCENT, "\n%s", i4_json_string_of(own, "network"));
        if (own != shown)
            i4_print_styled(request, I4_STYLE_BOLD, "\n%-12s%-13s%4s%9s%8s%8s%10s\n", "routing",
                            "placement", "VCs", "carried", "limit", "bound", "latency");
        shown = own;
        print_search(request, point, json_object_get(settings, "seeds") != NULL);
    }
}

/* The first point or search that has this flag, or NULL. */
static const json_t *find_flagged(const json_t *answer, const char *key)
{
    const json_t *lists[] = {json_object_get(answer, "points"),
                             json_object_get(answer, "saturation")};
    for (unsigned list = 0; list < 2; list++)
        for (size_t i = 0; i < json_array_size(lists[list]); i++)
            if (i4_sim_flag(json_array_get(lists[list], i), key))
                return json_array_get(lists[list], i);
    return NULL;
}

void i4_sim_render_sweep(struct i4_request *request, const json_t *answer)
{
    const json_t *settings = json_object_get(answer, "settings");
    const json_t *networks = json_object_get(settings, "networks");
    for (size_t i = 0; i < I4_MAX(json_array_size(networks), 1); i++)
        print_heading(request, networks ? json_array_get(networks, i) : settings);
    print_points(request, answer);
    print_searches(request, answer);
    if (find_flagged(answer, "bound_ignores_local_links"))
        i4_print_styled(request, I4_STYLE_DIM,
                        "\n* This bound ignores local links, which may fill at a lower load.\n");
    if (find_flagged(answer, "deadlock"))
        i4_sim_print_deadlock(request, find_flagged(answer, "deadlock"));
    if (strcmp(i4_json_string_of(answer, "status"), "interrupted") == 0)
        i4_print(request, "\nInterrupted: these are the runs that had finished.\n");
}

enum i4_exit i4_sim_finish_sweep(struct i4_request *request)
{
    const bool has_deadlock = find_flagged(request->answer, "deadlock") != NULL;
    if (has_deadlock)
        i4_answer_set(request, "status", json_string("deadlock"));
    const bool has_table = i4_request_save(request, "csv", i4_sim_sweep_csv);
    if (!i4_request_save(request, "plot", i4_sim_plot_sweep) || !has_table)
        return I4_EXIT_REFUSED;
    return has_deadlock ? I4_EXIT_FAULT : I4_EXIT_OK;
}
