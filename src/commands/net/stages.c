/* net path and net reach on a multistage network, where the nodes are switches. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/net/net.h"

enum { MAX_LISTED = 16, MAX_REACH_SHOWN = 256 };

struct passage {
    const struct i4_multistage *net;
    uint32_t source;
    uint32_t destination;
    uint64_t route;
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
};

static void follow(struct passage *passage, uint64_t route)
{
    passage->route = route;
    i4_multistage_trace(passage->net, passage->source, route, passage->lines);
}

static char *switch_at(const struct passage *passage, unsigned column, char *name)
{
    return i4_switch_name(passage->net, column,
                          i4_multistage_row(passage->net, passage->lines[column]), name);
}

static const char *state_at(const struct passage *passage, unsigned column)
{
    const unsigned port = i4_route_port(passage->net, passage->route, column);
    return i4_switch_state_name(i4_switch_state_for(passage->net, passage->lines[column], port));
}

static void answer_passage(struct i4_request *request, const struct passage *passage)
{
    json_t *path = json_array();
    json_t *settings = json_object();
    for (unsigned column = 0; column < passage->net->columns; column++) {
        char name[I4_SWITCH_NAME_SIZE];
        json_array_append_new(path, json_string(switch_at(passage, column, name)));
        json_object_set_new(settings, name, json_string(state_at(passage, column)));
    }
    i4_answer_set(request, "path", path);
    i4_answer_set(request, "hops", json_integer(passage->net->columns - 1));
    i4_answer_set(request, "stages", json_integer(passage->net->columns));
    i4_answer_set(request, "settings", settings);
}

static void print_switches(struct i4_request *request, const struct passage *passage)
{
    i4_print(request, "  %" PRIu32, passage->source);
    for (unsigned column = 0; column < passage->net->columns; column++) {
        char name[I4_SWITCH_NAME_SIZE];
        i4_print(request, " → %s", switch_at(passage, column, name));
    }
    i4_print(request, " → %" PRIu32 "\n", passage->destination);
}

static void print_passage(struct i4_request *request, const struct i4_network *network,
                          const struct passage *passage)
{
    static const char *const sides[] = {"upper", "lower"};
    const struct i4_multistage *net = passage->net;
    const bool cells = net->kind == I4_MULTISTAGE_ADM;
    struct i4_text rows = {0};
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_network_spec(network));
    print_switches(request, passage);
    i4_text_add(&rows, "source ");
    i4_notation_add_bits(&rows, passage->source, net->bits);
    i4_text_add(&rows, ", destination ");
    i4_notation_add_bits(&rows, passage->destination, net->bits);
    i4_text_add(&rows, "\n\n");
    i4_net_print_text(request, &rows);
    i4_text_add(&rows, cells ? "stage\tcell\tsetting\n" : "stage\tswitch\tin\tout\tsetting\n");
    for (unsigned column = 0; column < net->columns; column++) {
        char name[I4_SWITCH_NAME_SIZE];
        i4_text_printf(&rows, "%u\t%s\t", i4_multistage_stage(net, column),
                       switch_at(passage, column, name));
        if (!cells)
            i4_text_printf(&rows, "%s\t%s\t", sides[passage->lines[column] & 1],
                           sides[i4_route_port(net, passage->route, column) & 1]);
        i4_text_printf(&rows, "%s\n", state_at(passage, column));
    }
    i4_net_print_table(request, &rows, true, 1U << 0);
    i4_print(request, "\n%s\n", i4_multistage_convention(net->kind));
}

/* ---- A path to check ---- */

struct claim {
    uint32_t ends[2]; /* the terminals, which the text need not repeat */
    size_t count;
    struct {
        unsigned column;
        uint32_t row;
    } switches[I4_MULTISTAGE_MAX_COLUMNS + 1];
};

/* One switch too many is enough to make a claim wrong, so no more are kept. */
static bool read_word(const struct i4_multistage *net, const char *word, bool first, bool last,
                      struct claim *claim, struct i4_error *error)
{
    if (*word >= '0' && *word <= '9' && !strchr(word, '.'))
        return first || last ? i4_number_parse(word, net->size, &claim->ends[!first], error)
                             : i4_fail(error, "a path through a multistage network lists its "
                                              "switches, with terminals only at either end");
    if (claim->count > net->columns)
        return true;
    claim->count++;
    return i4_switch_parse(net, word, &claim->switches[claim->count - 1].column,
                           &claim->switches[claim->count - 1].row, error);
}

static bool read_claim(const struct i4_multistage *net, const char *text, struct claim *claim,
                       struct i4_error *error)
{
    static const char separators[] = " ,->";
    struct i4_text words = {0};
    bool read = i4_notation_normalise(text, &words, error);
    char *rest = NULL;
    char *const first = read ? strtok_r(words.bytes, separators, &rest) : NULL;
    for (char *word = first, *next; read && word; word = next) {
        next = strtok_r(NULL, separators, &rest);
        read = read_word(net, word, word == first, !next, claim, error);
    }
    i4_text_free(&words);
    return read && (claim->count > 0 ||
                    i4_fail(error, "a path through a multistage network lists its switches, such "
                                   "as \"B H K\" or \"0.1 1.3 2.2\""));
}

/* Whether that port leads on to the claim's next switch, or from the last to the destination. */
static bool leads_on(const struct passage *passage, const struct claim *claim, unsigned column,
                     unsigned port)
{
    const struct i4_multistage *net = passage->net;
    const uint32_t line = i4_multistage_follow(net, column, claim->switches[column].row, port);
    if (column + 1 == net->columns)
        return line == passage->destination && claim->count == net->columns;
    return column + 1 < claim->count && claim->switches[column + 1].column == column + 1 &&
           claim->switches[column + 1].row == i4_multistage_row(net, line);
}

/* Follows the claim if it is valid, and else explains its first bad step, which it gives. */
static size_t judge(struct passage *passage, const struct claim *claim, struct i4_text *reason)
{
    const struct i4_multistage *net = passage->net;
    char names[2][I4_SWITCH_NAME_SIZE];
    if (claim->switches[0].column != 0 ||
        claim->switches[0].row != i4_multistage_row(net, passage->lines[0])) {
        i4_text_printf(reason, "input %" PRIu32 " enters at %s", passage->source,
                       switch_at(passage, 0, names[0]));
        return 0;
    }
    uint64_t route = 0;
    for (unsigned column = 0; column < net->columns; column++) {
        unsigned port = 0;
        while (port < i4_multistage_ports(net, column) && !leads_on(passage, claim, column, port))
            port++;
        route |= i4_route_of_port(net, column, port);
        if (port < i4_multistage_ports(net, column))
            continue;
        i4_text_printf(reason, "step %u: %s does not lead to ", column + 1,
                       i4_switch_name(net, column, claim->switches[column].row, names[0]));
        if (column + 1 < claim->count)
            i4_text_add(reason, i4_switch_name(net, claim->switches[column + 1].column,
                                               claim->switches[column + 1].row, names[1]));
        else
            i4_text_printf(reason, "output %" PRIu32, passage->destination);
        return column + 1;
    }
    follow(passage, route);
    return 0;
}

static enum i4_exit check(struct i4_request *request, const struct i4_network *network,
                          struct passage *passage, const char *text)
{
    struct i4_error error;
    struct claim claim = {.ends = {passage->source, passage->destination}};
    const uint32_t *ends = claim.ends;
    if (!read_claim(passage->net, text, &claim, &error))
        return i4_request_fail(request, &error);
    struct i4_text reason = {0};
    size_t step = 0;
    if (ends[0] != passage->source || ends[1] != passage->destination)
        i4_text_printf(&reason, "it runs from %" PRIu32 " to %" PRIu32, ends[0], ends[1]);
    else
        step = judge(passage, &claim, &reason);
    const bool valid = reason.length == 0;
    if (valid) {
        i4_text_add(&reason, "it is a shortest path, as all are here");
        answer_passage(request, passage);
        print_passage(request, network, passage);
    }
    i4_answer_set(request, "valid", json_boolean(valid));
    i4_answer_set(request, "shortest", json_boolean(valid));
    i4_answer_set(request, "bad_step", valid ? json_null() : i4_json_count(step));
    i4_answer_set(request, "reason", json_string(i4_text_string(&reason)));
    i4_print_styled(request, valid ? I4_STYLE_GOOD : I4_STYLE_BAD, valid ? "Valid: " : "Wrong: ");
    i4_text_add(&reason, ".\n");
    i4_net_print_text(request, &reason);
    return valid ? I4_EXIT_OK : I4_EXIT_WRONG;
}

/* ---- The commands ---- */

enum i4_exit i4_net_stage_path(struct i4_request *request, const struct i4_network *network,
                               uint32_t source, uint32_t destination)
{
    struct passage passage = {i4_network_multistage(network), source, destination, 0, {0}};
    uint64_t routes[MAX_LISTED];
    const uint64_t count =
        i4_multistage_list_routes(passage.net, source, destination, routes, MAX_LISTED);
    follow(&passage, routes[0]);
    i4_answer_set(request, "distance", json_integer(passage.net->columns - 1));
    i4_answer_set(request, "shortest_paths", i4_json_count(count));
    if (i4_option_value(request, "check"))
        return check(request, network, &passage, i4_option_value(request, "check"));
    answer_passage(request, &passage);
    print_passage(request, network, &passage);
    if (count == 1) {
        i4_print(request, "This is the only path.\n");
        return I4_EXIT_OK;
    }
    i4_print(request, "There are %" PRIu64 " paths%s\n", count, count <= MAX_LISTED ? ":" : ".");
    for (uint64_t i = 0; count <= MAX_LISTED && i < count; i++) {
        follow(&passage, routes[i]);
        print_switches(request, &passage);
    }
    return I4_EXIT_OK;
}

static void print_fan_out(struct i4_request *request, const struct i4_multistage *net,
                          uint32_t source)
{
    bool reached[2][MAX_REACH_SHOWN] = {{false}};
    struct i4_text rows = {0};
    i4_text_add(&rows, "stage\tswitches in reach\n");
    reached[0][i4_multistage_row(net, i4_multistage_enter(net, source))] = true;
    for (unsigned column = 0; column < net->columns; column++) {
        bool *here = reached[column % 2];
        const char *separator = "\t";
        i4_text_printf(&rows, "%u", i4_multistage_stage(net, column));
        for (uint32_t row = 0; row < net->rows; row++) {
            char name[I4_SWITCH_NAME_SIZE];
            if (!here[row])
                continue;
            here[row] = false;
            i4_text_printf(&rows, "%s%s", separator, i4_switch_name(net, column, row, name));
            separator = " ";
            for (unsigned port = 0; port < i4_multistage_ports(net, column); port++)
                reached[!(column % 2)]
                       [i4_multistage_row(net, i4_multistage_follow(net, column, row, port))] =
                           true;
        }
        i4_text_add(&rows, "\n");
    }
    i4_net_print_table(request, &rows, true, 1U << 0);
    i4_print(request, "\n");
}

enum i4_exit i4_net_stage_reach(struct i4_request *request, const struct i4_network *network,
                                uint32_t source)
{
    const struct i4_multistage *net = i4_network_multistage(network);
    if (request->json) {
        i4_net_json_begin(request, "ok");
        i4_text_add(&request->out, ", \"steps\": [[");
        for (uint32_t i = 0; i + 1 < net->size; i++)
            i4_net_json_number(request, i + (i >= source), i == 0);
        i4_text_add(&request->out, "]]");
        i4_net_json_end(request);
        return I4_EXIT_OK;
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_network_spec(network));
    i4_print(request, "  from input %" PRIu32 "\n\n", source);
    if (net->size <= MAX_REACH_SHOWN)
        print_fan_out(request, net, source);
    i4_print_styled(request, I4_STYLE_GOOD,
                    "Every output is reached in 1 step, a pass through the stages.\n");
    return I4_EXIT_OK;
}
