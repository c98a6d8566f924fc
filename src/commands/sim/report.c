/* A sweep as text, and its files. */
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/file.h"
#include "commands/sim/sim.h"

static bool is_set(json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

void i4_sim_print_routers(struct i4_request *request, json_t *settings)
{
    i4_style(request, I4_STYLE_DIM);
    i4_print(request, "%s switching, %.0f-flit packets, %.0f-flit buffers",
             i4_sim_string(settings, "switching"), i4_sim_number(settings, "packet"),
             i4_sim_number(settings, "buffer"));
    if (i4_sim_number(settings, "speedup") > 1)
        i4_print(request, ", speedup %.0f", i4_sim_number(settings, "speedup"));
    if (strcmp(i4_sim_string(settings, "arbitration"), "local") == 0)
        i4_print(request, ", local arbitration");
    i4_print(request, "; delays: router %.0f, link %.0f", i4_sim_number(settings, "router_delay"),
             i4_sim_number(settings, "link_delay"));
    if (i4_sim_number(settings, "global_delay") != i4_sim_number(settings, "link_delay"))
        i4_print(request, ", global link %.0f", i4_sim_number(settings, "global_delay"));
    i4_print(request, "\n");
    if (json_object_get(settings, "cycle_us"))
        i4_print(request, "a flit is %.0f byte%s, and a cycle %.3g µs\n",
                 i4_sim_number(settings, "flit_bytes"),
                 i4_sim_number(settings, "flit_bytes") == 1 ? "" : "s",
                 i4_sim_number(settings, "cycle_us"));
    i4_style(request, I4_STYLE_PLAIN);
}

void i4_sim_print_deadlock(struct i4_request *request, json_t *result)
{
    json_t *cycle = json_object_get(result, "deadlock_cycle");
    i4_print_styled(request, I4_STYLE_BAD, "\nDeadlock, found in cycle %.0f.",
                    i4_sim_number(result, "cycles"));
    i4_print(request, " Each channel waits for the next, and the last for the first:\n");
    for (size_t i = 0; i < json_array_size(cycle); i++) {
        json_t *channel = json_array_get(cycle, i);
        i4_print(request, "  router %4.0f → %-4.0f VC %.0f   holds a packet from %.0f to %.0f\n",
                 i4_sim_number(channel, "from"), i4_sim_number(channel, "to"),
                 i4_sim_number(channel, "vc"), i4_sim_number(channel, "source"),
                 i4_sim_number(channel, "destination"));
    }
}

static void print_heading(struct i4_request *request, json_t *settings)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_sim_string(settings, "network"));
    i4_print(request, ", %s traffic", i4_sim_string(settings, "traffic"));
    if (i4_sim_number(settings, "ranks") != i4_sim_number(settings, "terminals"))
        i4_print(request, " among %.0f of its", i4_sim_number(settings, "ranks"));
    else
        i4_print(request, " among");
    i4_print(request, " %.0f terminals", i4_sim_number(settings, "terminals"));
    if (json_object_get(settings, "cycles"))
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

static void print_verdict(struct i4_request *request, json_t *point)
{
    const double starved = i4_sim_number(point, "starved");
    if (is_set(point, "deadlock"))
        i4_print_styled(request, I4_STYLE_BAD, "  deadlock");
    else if (is_set(point, "saturated"))
        i4_print_styled(request, I4_STYLE_BAD, "  saturated");
    if (starved > 0)
        i4_print_styled(request, I4_STYLE_BAD, "; %.0f terminal%s", starved,
                        starved == 1 ? " starves" : "s starve");
}

static void print_point(struct i4_request *request, json_t *point)
{
    print_cell(request, 9, 4, i4_sim_number(point, "offered"));
    print_cell(request, 10, 4, i4_sim_number(point, "accepted"));
    print_cell(request, 8, 4, i4_sim_number(point, "accepted_min"));
    print_cell(request, 10, 1, i4_sim_number(point, "latency"));
    if (isnan(i4_sim_number(point, "latency_ci")) || is_set(point, "saturated"))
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

bool i4_sim_is_same_series(json_t *a, json_t *b)
{
    return strcmp(i4_sim_string(a, "routing"), i4_sim_string(b, "routing")) == 0 &&
           strcmp(i4_sim_string(a, "placement"), i4_sim_string(b, "placement")) == 0;
}

static void print_series_heading(struct i4_request *request, json_t *point)
{
    const double vcs = i4_sim_number(point, "vcs");
    i4_print_styled(request, I4_STYLE_ACCENT, "\n%s routing", i4_sim_string(point, "routing"));
    i4_print(request, ", %.0f VC%s", vcs, vcs == 1 ? "" : "s");
    if (strcmp(i4_sim_string(point, "placement"), i4_placement_names[0]) != 0)
        i4_print(request, ", %s placement", i4_sim_string(point, "placement"));
    if (!isnan(i4_sim_number(point, "bound")))
        i4_print(request, "; channel-load bound %.4g", i4_sim_number(point, "bound"));
    i4_print_styled(request, I4_STYLE_BOLD,
                    "\n  offered  accepted   worst   latency (95%%)     p99   hops  detoured%s\n",
                    json_object_get(point, "latency_us") ? "       µs   MB/s" : "");
}

static void print_points(struct i4_request *request, json_t *points)
{
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *point = json_array_get(points, i);
        if (i == 0 || !i4_sim_is_same_series(point, json_array_get(points, i - 1)))
            print_series_heading(request, point);
        print_point(request, point);
    }
}

static void print_searches(struct i4_request *request, json_t *searches)
{
    if (json_array_size(searches) > 0)
        i4_print_styled(request, I4_STYLE_BOLD, "\n%-12s%-13s%4s%9s%8s%10s\n", "routing",
                        "placement", "VCs", "carried", "bound", "latency");
    for (size_t i = 0; i < json_array_size(searches); i++) {
        json_t *point = json_array_get(searches, i);
        i4_print(request, "%-12s%-13s", i4_sim_string(point, "routing"),
                 i4_sim_string(point, "placement"));
        print_cell(request, 4, 0, i4_sim_number(point, "vcs"));
        print_cell(request, 9, 3, i4_sim_number(point, "carried"));
        print_cell(request, 8, 3, i4_sim_number(point, "bound"));
        print_cell(request, 10, 1, i4_sim_number(point, "latency"));
        print_verdict(request, point);
        i4_print(request, "\n");
    }
}

static json_t *first_deadlock(json_t *points)
{
    for (size_t i = 0; i < json_array_size(points); i++)
        if (is_set(json_array_get(points, i), "deadlock"))
            return json_array_get(points, i);
    return NULL;
}

bool i4_sim_save(struct i4_request *request, const char *option,
                 void (*add)(json_t *, struct i4_text *))
{
    const char *path = i4_option_value(request, option);
    if (!path)
        return true;
    struct i4_text contents = {0};
    struct i4_error error;
    add(request->answer, &contents);
    contents.failed |= i4_json_lost_memory();
    const bool done = i4_file_write(path, &contents, &error) || i4_sim_fail(request, &error);
    i4_text_free(&contents);
    if (strcmp(path, "-") == 0) /* the file is the output */
        i4_text_truncate(&request->out, 0);
    return done;
}

static bool check_output(struct i4_request *request, const char *option)
{
    const char *path = i4_option_value(request, option);
    if (!path)
        return true;
    const char *trace = i4_option_value(request, "traffic");
    bool is_input = trace && i4_path_is_same(path, trace);
    for (size_t i = 0; i < request->argument_count; i++)
        is_input = is_input || i4_path_is_same(path, request->arguments[i]);
    struct i4_text folder = {0};
    i4_path_add_beside(&folder, path, ".");
    if (is_input)
        i4_refuse(request, "--%s would overwrite the input %s", option, path);
    else if (request->json && strcmp(path, "-") == 0)
        i4_refuse(request, "--%s and --json cannot both have standard output", option);
    else if (!folder.failed && access(i4_text_string(&folder), X_OK) != 0)
        i4_refuse(request, "cannot write %s: %s", path, strerror(errno));
    i4_text_free(&folder);
    return request->diagnostics.errors == 0;
}

bool i4_sim_check_outputs(struct i4_request *request)
{
    const char *plot = i4_option_value(request, "plot");
    const char *csv = i4_option_value(request, "csv");
    if (plot && csv && strcmp(plot, csv) == 0)
        i4_refuse(request, "--csv and --plot both name %s", plot);
    else if (plot && strcmp(plot, "-") != 0 && !i4_path_has_suffix(plot, ".svg"))
        i4_refuse(request, "--plot draws SVG, so the name must end in .svg: %s", plot);
    return request->diagnostics.errors == 0 && check_output(request, "csv") &&
           check_output(request, "plot");
}

enum i4_exit i4_sim_report(struct i4_request *request)
{
    json_t *points = json_object_get(request->answer, "points");
    json_t *searches = json_object_get(request->answer, "saturation");
    json_t *deadlocked = first_deadlock(points) ? first_deadlock(points) : first_deadlock(searches);
    print_heading(request, json_object_get(request->answer, "settings"));
    print_points(request, points);
    print_searches(request, searches);
    if (deadlocked) {
        i4_sim_print_deadlock(request, deadlocked);
        i4_answer_set(request, "status", json_string("deadlock"));
    }
    if (!i4_sim_save(request, "csv", i4_sim_add_csv) ||
        !i4_sim_save(request, "plot", i4_sim_plot_sweep))
        return I4_EXIT_REFUSED;
    return deadlocked ? I4_EXIT_FAULT : I4_EXIT_OK;
}
