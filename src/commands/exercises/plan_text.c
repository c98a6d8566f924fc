#include <inttypes.h>

#include "commands/exercises/subject.h"

/* The data manipulator of I4_MAX_SHOWN terminals has the most switches: 6 columns. */
enum { MAX_SWITCHES = 6 * I4_MAX_SHOWN, MAX_PASSES_SHOWN = 16, LINE_WIDTH = 78 };

static void print_pair(struct i4_request *request, const struct i4_plan *plan, uint32_t pair)
{
    i4_print(request, "%" PRIu32 "→%" PRIu32, plan->pairs.sources[pair],
             plan->pairs.destinations[pair]);
}

static void print_verdict(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    i4_print(request, "%s, %zu pair%s: ", i4_network_spec(subject->network), plan->pairs.count,
             i4_plural(plan->pairs.count));
    if (!plan->blocked) {
        i4_print_styled(request, I4_STYLE_GOOD, "passes at once");
        i4_print(request, ", in 1 step\n");
        return;
    }
    i4_print_styled(request, I4_STYLE_BAD, "blocked");
    i4_print(request, "; %" PRIu64 " steps, %" PRIu32 " passes (%s)\n", plan->steps,
             plan->pass_count, plan->fewest ? "the fewest" : "an upper bound");
}

static void print_move(struct i4_request *request, const struct i4_multistage *net, unsigned column,
                       uint32_t line, unsigned port)
{
    char name[I4_SWITCH_NAME_SIZE];
    const int width = (int)strlen(i4_switch_name(net, net->columns - 1, net->rows - 1, name));
    const enum i4_switch_state state = i4_switch_state_for(net, line, port);
    i4_print(request, "  %-*s %-*s", width,
             i4_switch_name(net, column, i4_multistage_row(net, line), name),
             column + 1 < net->columns ? 8 : 0, i4_switch_state_name(state));
}

static void print_paths(struct i4_request *request, const struct i4_plan *plan)
{
    const struct i4_multistage *net = &plan->net;
    const int width = i4_digits(net->size - 1);
    const bool cells = net->kind == I4_MULTISTAGE_ADM;
    i4_print_styled(request, I4_STYLE_BOLD, "\nPaths");
    i4_print_styled(request, I4_STYLE_DIM, " (%s)\n",
                    cells ? "the routing tag, then each cell on the way"
                          : "the outputs taken, 0 for upper; then each switch on the way");
    for (uint32_t pair = 0; pair < plan->pairs.count; pair++) {
        uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
        i4_multistage_trace(net, plan->pairs.sources[pair], plan->routes[pair], lines);
        i4_print(request, "  %*" PRIu32 "→%-*" PRIu32 "  ", width, plan->pairs.sources[pair], width,
                 plan->pairs.destinations[pair]);
        for (unsigned column = 0; column < net->columns; column++)
            i4_print(request, "%c",
                     (cells ? "0+-" : "01")[i4_route_port(net, plan->routes[pair], column)]);
        for (unsigned column = 0; column < net->columns; column++)
            print_move(request, net, column, lines[column],
                       i4_route_port(net, plan->routes[pair], column));
        i4_print(request, "\n");
    }
}

static void print_clashes(struct i4_request *request, const struct i4_plan *plan, bool contested)
{
    const struct i4_clashes *clashes = contested ? &plan->contested : &plan->conflicts;
    const struct i4_multistage *net = &plan->net;
    if (clashes->count == 0)
        return;
    i4_print_styled(request, I4_STYLE_BOLD, "\n%s\n",
                    contested ? "Contested switches" : "Conflicts");
    for (size_t i = 0; i < clashes->count && i < I4_MAX_SHOWN; i++) {
        const struct i4_clash *clash = &clashes->items[i];
        char name[I4_SWITCH_NAME_SIZE];
        const int width = (int)strlen(i4_switch_name(net, net->columns - 1, net->rows - 1, name));
        i4_print_styled(request, I4_STYLE_BAD, "  %-*s  ", width,
                        i4_switch_name(net, clash->column, clash->row, name));
        print_pair(request, plan, clash->pairs[0]);
        i4_print(request, contested ? " wants it straight, and " : " and ");
        print_pair(request, plan, clash->pairs[1]);
        if (contested)
            i4_print(request, " crossed\n");
        else if (net->kind == I4_MULTISTAGE_ADM)
            i4_print(request, " both enter this cell\n");
        else
            i4_print(request, " both want its %s output\n",
                     i4_port_name(net,
                                  i4_route_port(net, plan->routes[clash->pairs[0]], clash->column),
                                  name));
    }
    if (clashes->count > I4_MAX_SHOWN)
        i4_print(request, "  … and %zu more\n", clashes->count - I4_MAX_SHOWN);
}

static void print_settings(struct i4_request *request, const struct i4_plan *plan, uint32_t pass)
{
    uint8_t states[MAX_SWITCHES];
    i4_plan_states(plan, pass, states);
    i4_print_switches(request, &plan->net, states);
}

static void print_pass(struct i4_request *request, const struct i4_plan *plan, uint32_t pass)
{
    const uint32_t count = plan->starts[pass + 1] - plan->starts[pass];
    const uint32_t across = LINE_WIDTH / (2 * (uint32_t)i4_digits(plan->net.size - 1) + 2);
    i4_print_styled(request, I4_STYLE_BOLD, "\nPass %" PRIu32, pass + 1);
    i4_print(request, ", %" PRIu32 " pair%s", count, i4_plural(count));
    for (uint32_t i = 0; i < count && i < I4_MAX_SHOWN; i++) {
        i4_print(request, i % across ? " " : count <= across / 2 ? ": " : "\n  ");
        print_pair(request, plan, plan->order[plan->starts[pass] + i]);
    }
    i4_print(request, "%s\n", count > I4_MAX_SHOWN ? " …" : "");
    if (plan->net.size <= 16)
        print_settings(request, plan, pass);
}

static void print_blocked(struct i4_request *request, const struct i4_plan *plan)
{
    print_clashes(request, plan, false);
    print_clashes(request, plan, true);
    for (uint32_t pass = 0; pass < plan->pass_count && pass < MAX_PASSES_SHOWN; pass++)
        print_pass(request, plan, pass);
    if (plan->pass_count > MAX_PASSES_SHOWN)
        i4_print(request, "\n… and %" PRIu32 " more pass%s\n", plan->pass_count - MAX_PASSES_SHOWN,
                 plan->pass_count > MAX_PASSES_SHOWN + 1 ? "es" : "");
}

static void print_passing(struct i4_request *request, const struct i4_plan *plan)
{
    if (plan->net.size <= I4_MAX_SHOWN) {
        i4_print_styled(request, I4_STYLE_BOLD, "\nSettings\n");
        print_settings(request, plan, 0);
    }
    const char *before = "\n";
    for (enum i4_signals_kind kind = I4_SIGNALS_STAGE; kind <= I4_SIGNALS_PARTIAL; kind++) {
        struct i4_signals control;
        if (i4_signals_for_pairs(&plan->net, kind, &plan->pairs, &control)) {
            i4_print(request, "%s", before);
            i4_print_control(request, &plan->net, &control);
            before = "";
        }
    }
    if (*before && plan->net.kind == I4_MULTISTAGE_CUBE)
        i4_print(request,
                 "\nNeither stage nor partial stage control gives this: each switch needs its "
                 "own signal.\n");
}

static void print_notes(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    const bool rerouted = subject->failed.count || i4_option_value(request, "reroute");
    i4_print(request, "\n");
    for (size_t i = 0; i < subject->failed.count; i++) {
        const struct i4_stage_link *link = &subject->failed.items[i];
        char name[I4_SWITCH_NAME_SIZE];
        i4_print(request, "No path uses the failed link %s:%s.\n",
                 i4_switch_name(&plan->net, link->column, link->row, name),
                 i4_port_name(&plan->net, link->port, (char[I4_SWITCH_NAME_SIZE]){0}));
    }
    if (plan->gave_up)
        i4_print(request, "The search for other paths was cut short: some may yet pass at once.\n");
    else if (plan->blocked && plan->net.kind == I4_MULTISTAGE_ADM)
        i4_print(request, "%s\n",
                 rerouted ? "No choice among the other paths passes at once."
                          : "These are the destination-tag paths; --reroute tries the others.");
    if (subject->pairs.multicast && !plan->multicast)
        i4_print(request,
                 "These switches cannot copy, so a source sends a word to each destination.\n");
    i4_print_styled(request, I4_STYLE_DIM, "%s\n", i4_multistage_convention(plan->net.kind));
    if (subject->pairs.multicast && plan->net.kind == I4_MULTISTAGE_OMEGA)
        i4_print_styled(request, I4_STYLE_DIM, "%s\n", I4_COPY_CONVENTION);
}

enum i4_exit i4_print_plan(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_plan *plan = subject->plan;
    print_verdict(request, subject);
    if (plan->pairs.count <= I4_MAX_SHOWN)
        print_paths(request, plan);
    if (plan->blocked)
        print_blocked(request, plan);
    else
        print_passing(request, plan);
    print_notes(request, subject);
    return I4_EXIT_OK;
}
