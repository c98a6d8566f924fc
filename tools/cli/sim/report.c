/* A sweep as text, and its files. */
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/sim/sim.h"

static bool is_set(json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

void cli_sim_print_routers(struct cli *cli, json_t *settings)
{
    cli_style(cli, CLI_DIM);
    cli_print(cli, "%s switching, %.0f-flit packets, %.0f-flit buffers",
              cli_sim_string(settings, "switching"), cli_sim_number(settings, "packet"),
              cli_sim_number(settings, "buffer"));
    if (cli_sim_number(settings, "speedup") > 1)
        cli_print(cli, ", speedup %.0f", cli_sim_number(settings, "speedup"));
    if (strcmp(cli_sim_string(settings, "arbitration"), "local") == 0)
        cli_print(cli, ", local arbitration");
    cli_print(cli, "; delays: router %.0f, link %.0f", cli_sim_number(settings, "router_delay"),
              cli_sim_number(settings, "link_delay"));
    if (cli_sim_number(settings, "global_delay") != cli_sim_number(settings, "link_delay"))
        cli_print(cli, ", global link %.0f", cli_sim_number(settings, "global_delay"));
    cli_print(cli, "\n");
    if (json_object_get(settings, "cycle_us"))
        cli_print(cli, "a flit is %.0f bytes, and a cycle %.3g µs\n",
                  cli_sim_number(settings, "flit_bytes"), cli_sim_number(settings, "cycle_us"));
    cli_style(cli, CLI_PLAIN);
}

void cli_sim_print_deadlock(struct cli *cli, json_t *result)
{
    json_t *cycle = json_object_get(result, "deadlock_cycle");
    cli_print_styled(cli, CLI_BAD, "\nDeadlock, found in cycle %.0f.",
                     cli_sim_number(result, "cycles"));
    cli_print(cli, " Each channel waits for the next, and the last for the first:\n");
    for (size_t i = 0; i < json_array_size(cycle); i++) {
        json_t *channel = json_array_get(cycle, i);
        cli_print(cli, "  router %4.0f → %-4.0f VC %.0f   holds a packet from %.0f to %.0f\n",
                  cli_sim_number(channel, "from"), cli_sim_number(channel, "to"),
                  cli_sim_number(channel, "vc"), cli_sim_number(channel, "source"),
                  cli_sim_number(channel, "destination"));
    }
}

static void print_heading(struct cli *cli, json_t *settings)
{
    cli_print_styled(cli, CLI_BOLD, "%s", cli_sim_string(settings, "network"));
    cli_print(cli, ", %s traffic", cli_sim_string(settings, "traffic"));
    if (cli_sim_number(settings, "ranks") != cli_sim_number(settings, "terminals"))
        cli_print(cli, " among %.0f of its", cli_sim_number(settings, "ranks"));
    else
        cli_print(cli, " among");
    cli_print(cli, " %.0f terminals", cli_sim_number(settings, "terminals"));
    if (json_object_get(settings, "cycles"))
        cli_print(cli, ", %.0f + %.0f cycles", cli_sim_number(settings, "warmup"),
                  cli_sim_number(settings, "cycles"));
    cli_print(cli, "\n");
    cli_sim_print_routers(cli, settings);
}

static void print_cell(struct cli *cli, int width, int decimals, double value)
{
    if (isnan(value))
        cli_print(cli, "%*s", width, "-");
    else
        cli_print(cli, "%*.*f", width, decimals, value);
}

static void print_verdict(struct cli *cli, json_t *point)
{
    const double starved = cli_sim_number(point, "starved");
    if (is_set(point, "deadlock"))
        cli_print_styled(cli, CLI_BAD, "  deadlock");
    else if (is_set(point, "saturated"))
        cli_print_styled(cli, CLI_BAD, "  saturated");
    if (starved > 0)
        cli_print_styled(cli, CLI_BAD, "; %.0f terminal%s", starved,
                         starved == 1 ? " starves" : "s starve");
}

static void print_point(struct cli *cli, json_t *point)
{
    print_cell(cli, 9, 4, cli_sim_number(point, "offered"));
    print_cell(cli, 10, 4, cli_sim_number(point, "accepted"));
    print_cell(cli, 8, 4, cli_sim_number(point, "accepted_min"));
    print_cell(cli, 10, 1, cli_sim_number(point, "latency"));
    if (isnan(cli_sim_number(point, "latency_ci")) || is_set(point, "saturated"))
        cli_print(cli, "%8s", "");
    else
        cli_print_styled(cli, CLI_DIM, " ± %-5.1f", cli_sim_number(point, "latency_ci"));
    print_cell(cli, 6, 0, cli_sim_number(point, "latency_p99"));
    print_cell(cli, 7, 2, cli_sim_number(point, "hops"));
    print_cell(cli, 9, 0, 100 * cli_sim_number(point, "detoured"));
    cli_print(cli, "%c", isnan(cli_sim_number(point, "detoured")) ? ' ' : '%');
    if (json_object_get(point, "latency_us")) {
        print_cell(cli, 9, 3, cli_sim_number(point, "latency_us"));
        print_cell(cli, 7, 1, cli_sim_number(point, "accepted_mb_per_s"));
    }
    print_verdict(cli, point);
    cli_print(cli, "\n");
}

bool cli_sim_is_same_series(json_t *a, json_t *b)
{
    return strcmp(cli_sim_string(a, "routing"), cli_sim_string(b, "routing")) == 0 &&
           strcmp(cli_sim_string(a, "placement"), cli_sim_string(b, "placement")) == 0;
}

static void print_series_heading(struct cli *cli, json_t *point)
{
    const double vcs = cli_sim_number(point, "vcs");
    cli_print_styled(cli, CLI_ACCENT, "\n%s routing", cli_sim_string(point, "routing"));
    cli_print(cli, ", %.0f VC%s", vcs, vcs == 1 ? "" : "s");
    if (strcmp(cli_sim_string(point, "placement"), i4_placement_names[0]) != 0)
        cli_print(cli, ", %s placement", cli_sim_string(point, "placement"));
    if (!isnan(cli_sim_number(point, "bound")))
        cli_print(cli, "; channel-load bound %.4g", cli_sim_number(point, "bound"));
    cli_print_styled(cli, CLI_BOLD,
                     "\n  offered  accepted   worst   latency (95%%)     p99   hops  detoured%s\n",
                     json_object_get(point, "latency_us") ? "       µs   MB/s" : "");
}

static void print_points(struct cli *cli, json_t *points)
{
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *point = json_array_get(points, i);
        if (i == 0 || !cli_sim_is_same_series(point, json_array_get(points, i - 1)))
            print_series_heading(cli, point);
        print_point(cli, point);
    }
}

static void print_searches(struct cli *cli, json_t *searches)
{
    if (json_array_size(searches) > 0)
        cli_print_styled(cli, CLI_BOLD, "\n%-12s%-13s%4s%9s%8s%10s\n", "routing", "placement",
                         "VCs", "carried", "bound", "latency");
    for (size_t i = 0; i < json_array_size(searches); i++) {
        json_t *point = json_array_get(searches, i);
        cli_print(cli, "%-12s%-13s", cli_sim_string(point, "routing"),
                  cli_sim_string(point, "placement"));
        print_cell(cli, 4, 0, cli_sim_number(point, "vcs"));
        print_cell(cli, 9, 3, cli_sim_number(point, "carried"));
        print_cell(cli, 8, 3, cli_sim_number(point, "bound"));
        print_cell(cli, 10, 1, cli_sim_number(point, "latency"));
        print_verdict(cli, point);
        cli_print(cli, "\n");
    }
}

static json_t *first_deadlock(json_t *points)
{
    for (size_t i = 0; i < json_array_size(points); i++)
        if (is_set(json_array_get(points, i), "deadlock"))
            return json_array_get(points, i);
    return NULL;
}

bool cli_sim_save(struct cli *cli, const char *option, void (*add)(json_t *, struct i4_text *))
{
    const char *path = cli_value(cli, option);
    if (!path)
        return true;
    struct i4_text contents = {0};
    struct i4_error error;
    add(cli->answer, &contents);
    contents.failed |= cli_json_lost_memory();
    const bool done = i4_file_write(path, &contents, &error) || cli_sim_fail(cli, &error);
    i4_text_free(&contents);
    if (strcmp(path, "-") == 0) /* the file is the output */
        i4_text_truncate(&cli->out, 0);
    return done;
}

static bool check_output(struct cli *cli, const char *option)
{
    const char *path = cli_value(cli, option);
    if (!path)
        return true;
    const char *trace = cli_value(cli, "traffic");
    bool is_input = trace && i4_path_is_same(path, trace);
    for (size_t i = 0; i < cli->argument_count; i++)
        is_input = is_input || i4_path_is_same(path, cli->arguments[i]);
    struct i4_text folder = {0};
    i4_path_add_beside(&folder, path, ".");
    if (is_input)
        cli_refuse(cli, "--%s would overwrite the input %s", option, path);
    else if (cli->json && strcmp(path, "-") == 0)
        cli_refuse(cli, "--%s and --json cannot both have standard output", option);
    else if (!folder.failed && access(i4_text_string(&folder), X_OK) != 0)
        cli_refuse(cli, "cannot write %s: %s", path, strerror(errno));
    i4_text_free(&folder);
    return cli->diagnostics.errors == 0;
}

bool cli_sim_check_outputs(struct cli *cli)
{
    const char *plot = cli_value(cli, "plot");
    const char *csv = cli_value(cli, "csv");
    if (plot && csv && strcmp(plot, csv) == 0)
        cli_refuse(cli, "--csv and --plot both name %s", plot);
    else if (plot && strcmp(plot, "-") != 0 && !i4_path_has_suffix(plot, ".svg"))
        cli_refuse(cli, "--plot draws SVG, so the name must end in .svg: %s", plot);
    return cli->diagnostics.errors == 0 && check_output(cli, "csv") && check_output(cli, "plot");
}

enum cli_exit cli_sim_report(struct cli *cli)
{
    json_t *points = json_object_get(cli->answer, "points");
    json_t *searches = json_object_get(cli->answer, "saturation");
    json_t *deadlocked = first_deadlock(points) ? first_deadlock(points) : first_deadlock(searches);
    print_heading(cli, json_object_get(cli->answer, "settings"));
    print_points(cli, points);
    print_searches(cli, searches);
    if (deadlocked) {
        cli_sim_print_deadlock(cli, deadlocked);
        cli_answer(cli, "status", json_string("deadlock"));
    }
    if (!cli_sim_save(cli, "csv", cli_sim_add_csv) ||
        !cli_sim_save(cli, "plot", cli_sim_plot_sweep))
        return CLI_REFUSED;
    return deadlocked ? CLI_FAULT : CLI_OK;
}
