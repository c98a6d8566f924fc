/* net path and net reach on a multistage network, where the nodes are switches. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/net/net.h"
#include "net/multistage/control.h"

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
                          i4_multistage_row_at(passage->net, column, passage->lines[column]), name);
}

static json_t *json_switches(const struct passage *passage)
{
    json_t *names = json_array();
    for (unsigned column = 0; column < passage->net->columns; column++) {
        char name[I4_SWITCH_NAME_SIZE];
        json_array_append_new(names, json_string(switch_at(passage, column, name)));
    }
    return names;
}

/* One row of the working. A cell has one input, so it has no "in" and "out". */
static json_t *json_crossing(const struct passage *passage, unsigned column)
{
    const struct i4_multistage *net = passage->net;
    const uint32_t line = passage->lines[column];
    const unsigned port = i4_route_port(net, passage->route, column);
    const bool cells = net->kind == I4_MULTISTAGE_ADM;
    char names[3][I4_SWITCH_NAME_SIZE];
    char setting[I4_SWITCH_NAME_SIZE];
    return json_pack("{si ss ss* ss* ss}", "stage", (int)i4_multistage_stage(net, column), "switch",
                     switch_at(passage, column, names[0]), "in",
                     cells ? NULL
                           : i4_port_name(net, line % i4_multistage_inputs(net, column), names[1]),
                     "out", cells ? NULL : i4_port_name(net, port, names[2]), "setting",
                     i4_switch_move_name(net, column, line, port, setting));
}

static void set_passage(struct i4_request *request, const struct passage *passage)
{
    json_t *walk = json_array();
    json_t *settings = json_object();
    for (unsigned column = 0; column < passage->net->columns; column++) {
        json_t *crossing = json_crossing(passage, column);
        json_object_set(settings, i4_json_string_of(crossing, "switch"),
                        json_object_get(crossing, "setting"));
        json_array_append_new(walk, crossing);
    }
    i4_answer_set(request, "path", json_switches(passage));
    i4_answer_set(request, "hops", json_integer(passage->net->columns - 1));
    i4_answer_set(request, "stages", json_integer(passage->net->columns));
    i4_answer_set(request, "settings", settings);
    i4_answer_set(request, "walk", walk);
    if (!i4_multistage_is_wide(passage->net))
        i4_answer_set(request, "bits", json_integer(passage->net->bits));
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
    char *const first = read ? words.bytes + strspn(words.bytes, separators) : NULL;
    for (char *word = first, *next; read && *word; word = next) {
        char *end = word + strcspn(word, separators);
        next = end + strspn(end, separators);
        *end = '\0';
        read = read_word(net, word, word == first, !*next, claim, error);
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
           claim->switches[column + 1].row == i4_multistage_row_at(net, column + 1, line);
}

/* Follows the claim if it is valid, and else explains its first bad step, which it gives. */
static size_t judge(struct passage *passage, const struct claim *claim, struct i4_text *reason)
{
    const struct i4_multistage *net = passage->net;
    char names[2][I4_SWITCH_NAME_SIZE];
    if (claim->switches[0].column != 0 ||
        claim->switches[0].row != i4_multistage_row_at(net, 0, passage->lines[0])) {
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

static enum i4_exit check(struct i4_request *request, struct passage *passage, const char *text)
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
        set_passage(request, passage);
    }
    i4_answer_set(request, "valid", json_boolean(valid));
    i4_answer_set(request, "shortest", json_boolean(valid));
    i4_answer_set(request, "bad_step", valid ? json_null() : i4_json_count(step));
    i4_answer_set(request, "reason", i4_net_take_text(request, &reason));
    return valid ? I4_EXIT_OK : I4_EXIT_WRONG;
}

/* ---- net path ---- */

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
    i4_answer_set(request, "convention", json_string(i4_multistage_convention(passage.net->kind)));
    if (i4_option_value(request, "check"))
        return check(request, &passage, i4_option_value(request, "check"));
    set_passage(request, &passage);
    json_t *listed = json_array();
    for (uint64_t i = 0; count <= MAX_LISTED && i < count; i++) {
        follow(&passage, routes[i]);
        json_array_append_new(listed, json_switches(&passage));
    }
    i4_answer_set(request, "listed_paths", listed);
    return I4_EXIT_OK;
}

static void print_switches(struct i4_request *request, const json_t *answer, const json_t *names)
{
    i4_print(request, "  %" PRIu64, i4_json_count_of(answer, "source"));
    for (size_t i = 0; i < json_array_size(names); i++)
        i4_print(request, " → %s", i4_net_string_at(names, i));
    i4_print(request, " → %" PRIu64 "\n", i4_json_count_of(answer, "destination"));
}

static void print_passage(struct i4_request *request, const json_t *answer)
{
    static const char *const ends[] = {"source", "destination"};
    const json_t *walk = json_object_get(answer, "walk");
    const unsigned bits = (unsigned)i4_json_count_of(answer, "bits");
    struct i4_text rows = {0};
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(answer, "network"));
    print_switches(request, answer, json_object_get(answer, "path"));
    for (size_t end = 0; bits > 0 && end < 2; end++) {
        i4_print(request, "%s ", ends[end]);
        i4_notation_add_bits(&request->out, (uint32_t)i4_json_count_of(answer, ends[end]), bits);
        i4_print(request, end ? "\n" : ", ");
    }
    i4_print(request, "\n");
    i4_text_add(&rows, json_object_get(json_array_get(walk, 0), "in")
                           ? "stage\tswitch\tin\tout\tsetting\n"
                           : "stage\tcell\t\t\tsetting\n");
    for (size_t i = 0; i < json_array_size(walk); i++) {
        const json_t *row = json_array_get(walk, i);
        i4_text_printf(&rows, "%" PRIu64 "\t%s\t%s\t%s\t%s\n", i4_json_count_of(row, "stage"),
                       i4_json_string_of(row, "switch"), i4_json_string_of(row, "in"),
                       i4_json_string_of(row, "out"), i4_json_string_of(row, "setting"));
    }
    i4_net_print_table(request, &rows, true, 1U << 0);
    i4_print(request, "\n%s\n", i4_json_string_of(answer, "convention"));
}

void i4_net_render_stage_path(struct i4_request *request, const json_t *answer)
{
    const uint64_t count = i4_json_count_of(answer, "shortest_paths");
    const json_t *listed = json_object_get(answer, "listed_paths");
    if (json_object_get(answer, "path"))
        print_passage(request, answer);
    if (json_object_get(answer, "valid"))
        i4_net_print_verdict(request, answer);
    else if (count == 1)
        i4_print(request, "This is the only path.\n");
    else
        i4_print(request, "There are %" PRIu64 " paths%s\n", count,
                 json_array_size(listed) ? ":" : ".");
    for (size_t i = 0; count > 1 && i < json_array_size(listed); i++)
        print_switches(request, answer, json_array_get(listed, i));
}

/* ---- net reach ---- */

static json_t *json_fan_out(const struct i4_multistage *net, uint32_t source)
{
    bool reached[2][MAX_REACH_SHOWN] = {{false}};
    json_t *stages = json_array();
    reached[0][i4_multistage_row_at(net, 0, i4_multistage_enter(net, source))] = true;
    for (unsigned column = 0; column < net->columns; column++) {
        bool *here = reached[column % 2];
        bool *next = reached[!(column % 2)];
        json_t *names = json_array();
        for (uint32_t row = 0; row < net->rows; row++) {
            char name[I4_SWITCH_NAME_SIZE];
            if (!here[row])
                continue;
            here[row] = false;
            json_array_append_new(names, json_string(i4_switch_name(net, column, row, name)));
            for (unsigned port = 0; port < i4_multistage_ports(net, column); port++)
                next[i4_multistage_row_at(net, column + 1,
                                          i4_multistage_follow(net, column, row, port))] = true;
        }
        json_array_append_new(stages,
                              json_pack("{si so}", "stage", (int)i4_multistage_stage(net, column),
                                        "switches", names));
    }
    return stages;
}

enum i4_exit i4_net_stage_reach(struct i4_request *request, const struct i4_multistage *net,
                                uint32_t source)
{
    uint32_t *outputs = calloc(net->size, sizeof *outputs);
    if (!outputs)
        return i4_refuse(request, "out of memory");
    for (uint32_t i = 0; i + 1 < net->size; i++)
        outputs[i] = i + (i >= source);
    outputs[0] |= I4_JSON_GROUP_START;
    i4_answer_set(request, "steps", i4_json_groups(outputs, net->size - 1));
    free(outputs);
    i4_answer_set(request, "stages",
                  net->lines <= MAX_REACH_SHOWN ? json_fan_out(net, source) : json_array());
    return I4_EXIT_OK;
}

void i4_net_render_stage_reach(struct i4_request *request, const json_t *answer)
{
    const json_t *stages = json_object_get(answer, "stages");
    struct i4_text rows = {0};
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(answer, "network"));
    i4_print(request, "  from input %" PRIu64 "\n\n", i4_json_count_of(answer, "source"));
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *names = json_object_get(json_array_get(stages, i), "switches");
        i4_text_printf(&rows, "%s%" PRIu64, i ? "" : "stage\tswitches in reach\n",
                       i4_json_count_of(json_array_get(stages, i), "stage"));
        for (size_t row = 0; row < json_array_size(names); row++)
            i4_text_printf(&rows, "%c%s", row ? ' ' : '\t', i4_net_string_at(names, row));
        i4_text_add(&rows, "\n");
    }
    i4_net_print_table(request, &rows, true, 1U << 0);
    i4_print(request, "%s", json_array_size(stages) ? "\n" : "");
    i4_print_styled(request, I4_STYLE_GOOD,
                    "Every output is reached in 1 step, a pass through the stages.\n");
}
