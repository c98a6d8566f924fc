/* The text of `net permute` on a multistage network. */
#include <inttypes.h>

#include "commands/exercises/subject.h"

enum { MAX_WITH_PASS_SETTINGS = 16, LINE_WIDTH = 78 };

static bool is_kind(const json_t *answer, const char *kind)
{
    return strcmp(i4_json_string_of(answer, "kind"), kind) == 0;
}

static bool is_wide(const json_t *answer)
{
    return is_kind(answer, "delta") || is_kind(answer, "clos");
}

static void print_pair(struct i4_request *request, const json_t *pair)
{
    i4_print(request, "%" PRIu32 "→%" PRIu32, i4_net_item(pair, 0), i4_net_item(pair, 1));
}

static void print_verdict(struct i4_request *request, const json_t *answer)
{
    if (!i4_net_flag(answer, "blocked")) {
        i4_print_styled(request, I4_STYLE_GOOD, "passes at once");
        i4_print(request, ", in 1 step\n");
        return;
    }
    i4_print_styled(request, I4_STYLE_BAD, "blocked");
    i4_print(request, "; %" PRIu64 " steps, %" PRIu64 " passes (%s)\n",
             i4_json_count_of(answer, "steps"), i4_json_count_of(answer, "passes"),
             i4_net_flag(answer, "passes_exact") ? "the fewest" : "an upper bound");
}

static int longest_name(const json_t *paths)
{
    size_t width = 0;
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const json_t *switches = json_object_get(json_array_get(paths, i), "switches");
        for (size_t column = 0; column < json_array_size(switches); column++) {
            const size_t length = strlen(i4_net_string_at(json_array_get(switches, column), 0));
            width = I4_MAX(width, length);
        }
    }
    return (int)width;
}

static void print_path(struct i4_request *request, const json_t *answer, const json_t *path,
                       int name_width)
{
    const json_t *pair = json_object_get(path, "pair");
    const json_t *ports = json_object_get(path, "ports");
    const json_t *switches = json_object_get(path, "switches");
    const int width = i4_digits(i4_json_count_of(answer, "terminals") - 1);
    i4_print(request, "  %*" PRIu32 "→%-*" PRIu32 "%s", width, i4_net_item(pair, 0), width,
             i4_net_item(pair, 1), is_wide(answer) ? "" : "  ");
    for (size_t column = 0; !is_wide(answer) && column < json_array_size(ports); column++)
        i4_print(request, "%c",
                 (is_kind(answer, "adm") ? "0+-" : "01")[i4_net_item(ports, column)]);
    for (size_t column = 0; column < json_array_size(switches); column++) {
        const json_t *step = json_array_get(switches, column);
        i4_print(request, "  %-*s ", name_width, i4_net_string_at(step, 0));
        i4_text_add_padded(&request->out, i4_net_string_at(step, 1),
                           column + 1 < json_array_size(switches) ? strlen("straight") : 0);
    }
    i4_print(request, "\n");
}

static void print_paths(struct i4_request *request, const json_t *answer)
{
    const json_t *paths = json_object_get(answer, "paths");
    if (json_array_size(paths) == 0)
        return;
    i4_print_styled(request, I4_STYLE_BOLD, "\nPaths");
    i4_print_styled(request, I4_STYLE_DIM, " (%s)\n",
                    is_kind(answer, "adm") ? "the routing tag, then each cell on the way"
                    : is_wide(answer)
                        ? "each switch on the way, with the input and the output taken"
                        : "the outputs taken, 0 for upper; then each switch on the way");
    const int name_width = longest_name(paths);
    for (size_t i = 0; i < json_array_size(paths); i++)
        print_path(request, answer, json_array_get(paths, i), name_width);
}

static void print_clashes(struct i4_request *request, const json_t *answer, bool contested)
{
    const json_t *names = json_object_get(answer, contested ? "contested" : "conflicts");
    const json_t *pairs = json_object_get(answer, contested ? "contested_pairs" : "conflict_pairs");
    const uint64_t count =
        i4_json_count_of(answer, contested ? "contested_count" : "conflict_count");
    const size_t shown = (size_t)I4_MIN(count, I4_MAX_SHOWN);
    size_t width = 0;
    for (size_t i = 0; i < shown; i++)
        width = I4_MAX(width, strlen(i4_net_string_at(names, i)));
    if (count > 0)
        i4_print_styled(request, I4_STYLE_BOLD, "\n%s\n",
                        contested ? "Contested switches" : "Conflicts");
    for (size_t i = 0; i < shown; i++) {
        const char *port = i4_net_string_at(json_object_get(answer, "conflict_ports"), i);
        i4_print_styled(request, I4_STYLE_BAD, "  %-*s  ", (int)width, i4_net_string_at(names, i));
        print_pair(request, json_array_get(json_array_get(pairs, i), 0));
        i4_print(request, contested ? " wants it straight, and " : " and ");
        print_pair(request, json_array_get(json_array_get(pairs, i), 1));
        if (contested)
            i4_print(request, " crossed\n");
        else if (!*port)
            i4_print(request, " both enter this cell\n");
        else
            i4_print(request,
                     is_wide(answer) ? " both want its output %s\n" : " both want its %s output\n",
                     port);
    }
    if (count > shown)
        i4_print(request, "  … and %" PRIu64 " more\n", count - shown);
}

static void print_pass(struct i4_request *request, const json_t *answer, size_t number)
{
    const json_t *pass = json_array_get(json_object_get(answer, "schedule"), number);
    const uint64_t terminals = i4_json_count_of(answer, "terminals");
    const uint64_t count = i4_json_count_of(pass, "pair_count");
    const size_t across = LINE_WIDTH / (2 * (size_t)i4_digits(terminals - 1) + 2);
    i4_print_styled(request, I4_STYLE_BOLD, "\nPass %zu", number + 1);
    i4_print(request, ", %" PRIu64 " pair%s", count, i4_plural(count));
    for (size_t i = 0; i < count && i < I4_MAX_SHOWN; i++) {
        i4_print(request, i % across ? " " : count <= across / 2 ? ": " : "\n  ");
        print_pair(request, json_array_get(json_object_get(pass, "pairs"), i));
    }
    i4_print(request, "%s\n", count > I4_MAX_SHOWN ? " …" : "");
    if (terminals <= MAX_WITH_PASS_SETTINGS && json_object_get(answer, "columns"))
        i4_print_switches(request, answer, json_object_get(pass, "settings"));
}

static void print_blocked(struct i4_request *request, const json_t *answer)
{
    const size_t shown =
        I4_MIN(json_array_size(json_object_get(answer, "schedule")), I4_MAX_PASSES_SHOWN);
    const uint64_t more = i4_json_count_of(answer, "passes") - shown;
    print_clashes(request, answer, false);
    print_clashes(request, answer, true);
    for (size_t pass = 0; pass < shown; pass++)
        print_pass(request, answer, pass);
    if (shown > 0 && more > 0)
        i4_print(request, "\n… and %" PRIu64 " more pass%s\n", more, more > 1 ? "es" : "");
}

static void print_passing(struct i4_request *request, const json_t *answer)
{
    if (json_object_get(answer, "columns")) {
        i4_print_styled(request, I4_STYLE_BOLD, "\nSettings\n");
        i4_print_switches(request, answer, json_object_get(answer, "settings"));
    }
    if (json_object_get(answer, "control") || json_object_get(answer, "partial")) {
        i4_print(request, "\n");
        i4_print_control(request, answer);
    } else if (is_kind(answer, "cube")) {
        i4_print(request,
                 "\nNeither stage nor partial stage control gives this: each switch needs its "
                 "own signal.\n");
    }
}

void i4_render_plan(struct i4_request *request, const json_t *answer)
{
    print_verdict(request, answer);
    print_paths(request, answer);
    if (i4_net_flag(answer, "blocked"))
        print_blocked(request, answer);
    else
        print_passing(request, answer);
    i4_print(request, "\n");
    i4_print_notes(request, answer);
}
