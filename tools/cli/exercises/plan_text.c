#include <inttypes.h>

#include "cli/exercises/subject.h"

/* The data manipulator of CLI_MOST_SHOWN terminals has the most switches: 6 columns. */
enum { MOST_SWITCHES = 6 * CLI_MOST_SHOWN, MOST_PASSES_SHOWN = 16, LINE_WIDTH = 78 };

static void print_pair(struct cli *cli, const struct i4_plan *plan, uint32_t pair)
{
    cli_print(cli, "%" PRIu32 "→%" PRIu32, plan->pairs.sources[pair],
              plan->pairs.destinations[pair]);
}

static void print_verdict(struct cli *cli, const struct cli_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    cli_print(cli, "%s, %zu pair%s: ", i4_network_spec(subject->network), plan->pairs.count,
              i4_plural(plan->pairs.count));
    if (!plan->blocked) {
        cli_print_styled(cli, CLI_GOOD, "passes at once");
        cli_print(cli, ", in 1 step\n");
        return;
    }
    cli_print_styled(cli, CLI_BAD, "blocked");
    cli_print(cli, "; %" PRIu64 " steps, %" PRIu32 " passes (%s)\n", plan->steps, plan->pass_count,
              plan->fewest ? "the fewest" : "an upper bound");
}

static void print_move(struct cli *cli, const struct i4_multistage *net, unsigned column,
                       uint32_t line, unsigned port)
{
    char name[I4_SWITCH_NAME_SIZE];
    const int width = (int)strlen(i4_switch_name(net, net->columns - 1, net->rows - 1, name));
    const enum i4_switch_state state = i4_switch_state_for(net, line, port);
    cli_print(cli, "  %-*s %-*s", width,
              i4_switch_name(net, column, i4_multistage_row(net, line), name),
              column + 1 < net->columns ? 8 : 0, i4_switch_state_name(state));
}

static void print_paths(struct cli *cli, const struct i4_plan *plan)
{
    const struct i4_multistage *net = &plan->net;
    const int width = cli_digits(net->size - 1);
    const bool cells = net->kind == I4_MULTISTAGE_ADM;
    cli_print_styled(cli, CLI_BOLD, "\nPaths");
    cli_print_styled(cli, CLI_DIM, " (%s)\n",
                     cells ? "the routing tag, then each cell on the way"
                           : "the outputs taken, 0 for upper; then each switch on the way");
    for (uint32_t pair = 0; pair < plan->pairs.count; pair++) {
        uint32_t lines[I4_MULTISTAGE_MOST_COLUMNS + 1];
        i4_multistage_trace(net, plan->pairs.sources[pair], plan->routes[pair], lines);
        cli_print(cli, "  %*" PRIu32 "→%-*" PRIu32 "  ", width, plan->pairs.sources[pair], width,
                  plan->pairs.destinations[pair]);
        for (unsigned column = 0; column < net->columns; column++)
            cli_print(cli, "%c",
                      (cells ? "0+-" : "01")[i4_route_port(net, plan->routes[pair], column)]);
        for (unsigned column = 0; column < net->columns; column++)
            print_move(cli, net, column, lines[column],
                       i4_route_port(net, plan->routes[pair], column));
        cli_print(cli, "\n");
    }
}

static void print_clashes(struct cli *cli, const struct i4_plan *plan, bool contested)
{
    const struct i4_clashes *clashes = contested ? &plan->contested : &plan->conflicts;
    const struct i4_multistage *net = &plan->net;
    if (clashes->count == 0)
        return;
    cli_print_styled(cli, CLI_BOLD, "\n%s\n", contested ? "Contested switches" : "Conflicts");
    for (size_t i = 0; i < clashes->count && i < CLI_MOST_SHOWN; i++) {
        const struct i4_clash *clash = &clashes->items[i];
        char name[I4_SWITCH_NAME_SIZE];
        const int width = (int)strlen(i4_switch_name(net, net->columns - 1, net->rows - 1, name));
        cli_print_styled(cli, CLI_BAD, "  %-*s  ", width,
                         i4_switch_name(net, clash->column, clash->row, name));
        print_pair(cli, plan, clash->pairs[0]);
        cli_print(cli, contested ? " wants it straight, and " : " and ");
        print_pair(cli, plan, clash->pairs[1]);
        if (contested)
            cli_print(cli, " crossed\n");
        else if (net->kind == I4_MULTISTAGE_ADM)
            cli_print(cli, " both enter this cell\n");
        else
            cli_print(cli, " both want its %s output\n",
                      i4_port_name(
                          net, i4_route_port(net, plan->routes[clash->pairs[0]], clash->column)));
    }
    if (clashes->count > CLI_MOST_SHOWN)
        cli_print(cli, "  … and %zu more\n", clashes->count - CLI_MOST_SHOWN);
}

static void print_settings(struct cli *cli, const struct i4_plan *plan, uint32_t pass)
{
    uint8_t states[MOST_SWITCHES];
    i4_plan_states(plan, pass, states);
    cli_print_switches(cli, &plan->net, states);
}

static void print_pass(struct cli *cli, const struct i4_plan *plan, uint32_t pass)
{
    const uint32_t count = plan->starts[pass + 1] - plan->starts[pass];
    const uint32_t across = LINE_WIDTH / (2 * (uint32_t)cli_digits(plan->net.size - 1) + 2);
    cli_print_styled(cli, CLI_BOLD, "\nPass %" PRIu32, pass + 1);
    cli_print(cli, ", %" PRIu32 " pair%s", count, i4_plural(count));
    for (uint32_t i = 0; i < count && i < CLI_MOST_SHOWN; i++) {
        cli_print(cli, i % across ? " " : count <= across / 2 ? ": " : "\n  ");
        print_pair(cli, plan, plan->order[plan->starts[pass] + i]);
    }
    cli_print(cli, "%s\n", count > CLI_MOST_SHOWN ? " …" : "");
    if (plan->net.size <= 16)
        print_settings(cli, plan, pass);
}

static void print_blocked(struct cli *cli, const struct i4_plan *plan)
{
    print_clashes(cli, plan, false);
    print_clashes(cli, plan, true);
    for (uint32_t pass = 0; pass < plan->pass_count && pass < MOST_PASSES_SHOWN; pass++)
        print_pass(cli, plan, pass);
    if (plan->pass_count > MOST_PASSES_SHOWN)
        cli_print(cli, "\n… and %" PRIu32 " more pass%s\n", plan->pass_count - MOST_PASSES_SHOWN,
                  plan->pass_count > MOST_PASSES_SHOWN + 1 ? "es" : "");
}

static void print_passing(struct cli *cli, const struct i4_plan *plan)
{
    if (plan->net.size <= CLI_MOST_SHOWN) {
        cli_print_styled(cli, CLI_BOLD, "\nSettings\n");
        print_settings(cli, plan, 0);
    }
    const char *before = "\n";
    for (enum i4_signals_kind kind = I4_SIGNALS_STAGE; kind <= I4_SIGNALS_PARTIAL; kind++) {
        struct i4_signals control;
        if (i4_signals_for_pairs(&plan->net, kind, &plan->pairs, &control)) {
            cli_print(cli, "%s", before);
            cli_print_control(cli, &plan->net, &control);
            before = "";
        }
    }
    if (*before && plan->net.kind == I4_MULTISTAGE_CUBE)
        cli_print(cli,
                  "\nNeither stage nor partial stage control gives this: each switch needs its "
                  "own signal.\n");
}

static void print_notes(struct cli *cli, const struct cli_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    const bool rerouted = subject->failed.count || cli_value(cli, "reroute");
    cli_print(cli, "\n");
    for (size_t i = 0; i < subject->failed.count; i++) {
        const struct i4_stage_link *link = &subject->failed.items[i];
        char name[I4_SWITCH_NAME_SIZE];
        cli_print(cli, "No path uses the failed link %s:%s.\n",
                  i4_switch_name(&plan->net, link->column, link->row, name),
                  i4_port_name(&plan->net, link->port));
    }
    if (plan->gave_up)
        cli_print(cli, "The search for other paths was cut short: some may yet pass at once.\n");
    else if (plan->blocked && plan->net.kind == I4_MULTISTAGE_ADM)
        cli_print(cli, "%s\n",
                  rerouted ? "No choice among the other paths passes at once."
                           : "These are the destination-tag paths; --reroute tries the others.");
    if (subject->pairs.multicast && !plan->multicast)
        cli_print(cli,
                  "These switches cannot copy, so a source sends a word to each destination.\n");
    cli_print_styled(cli, CLI_DIM, "%s\n", i4_multistage_convention(plan->net.kind));
    if (subject->pairs.multicast && plan->net.kind == I4_MULTISTAGE_OMEGA)
        cli_print_styled(cli, CLI_DIM, "%s\n", CLI_COPY_CONVENTION);
}

enum cli_exit cli_print_plan(struct cli *cli, const struct cli_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    print_verdict(cli, subject);
    if (plan->pairs.count <= CLI_MOST_SHOWN)
        print_paths(cli, plan);
    if (plan->blocked)
        print_blocked(cli, plan);
    else
        print_passing(cli, plan);
    print_notes(cli, subject);
    return CLI_OK;
}
