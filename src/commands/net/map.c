/* illiac net map */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands/net/net.h"
#include "net/function.h"

enum { MAX_STAGE_COLUMNS = 4, MAX_MAPPED_WITH_INPUT = 65536 };

struct map {
    struct i4_function *function;
    uint32_t size;
};

/* ---- The answer ---- */

static void set_stages(struct i4_request *request, const struct map *map)
{
    const size_t count = i4_function_stages(map->function);
    json_t *stages = json_array();
    for (size_t stage = 0; stage < i4_net_shown(request, count); stage++) {
        struct i4_text name = {0};
        struct i4_text rule = {0};
        i4_function_stage_name(map->function, stage, &name);
        i4_function_stage_rule(map->function, stage, &rule);
        json_array_append_new(stages, json_pack("{so so}", "name", i4_net_take_text(request, &name),
                                                "rule", i4_net_take_text(request, &rule)));
    }
    i4_answer_set(request, "stage_count", i4_json_count(count));
    i4_answer_set(request, "stages", stages);
}

static void set_value(struct i4_request *request, const struct map *map, uint32_t value)
{
    json_t *trace = json_array();
    json_array_append_new(trace, json_integer(value));
    for (size_t stage = 0; stage < i4_function_stages(map->function); stage++) {
        value = i4_function_apply_stage(map->function, stage, value);
        json_array_append_new(trace, json_integer(value));
    }
    i4_answer_set(request, "value", json_integer(value));
    i4_answer_set(request, "trace", trace);
}

static void count_up(uint32_t *values, size_t count)
{
    for (uint32_t x = 0; x < count; x++)
        values[x] = x;
}

/* A short composition also has the values after each of its stages. */
static void set_stage_values(struct i4_request *request, const struct map *map, uint32_t *values)
{
    const size_t stages = i4_function_stages(map->function);
    const size_t count = i4_net_shown(request, map->size);
    count_up(values, count);
    for (size_t stage = 0; stages > 1 && stages <= MAX_STAGE_COLUMNS && stage < stages; stage++) {
        for (size_t x = 0; x < count; x++)
            values[x] = i4_function_apply_stage(map->function, stage, values[x]);
        json_object_set_new(json_array_get(json_object_get(request->answer, "stages"), stage),
                            "values", i4_json_numbers(values, count));
    }
}

/* Lists the first `count` points in the order of their cycles. */
static void follow_cycles(const struct map *map, bool *visited, uint32_t *points, size_t count)
{
    size_t listed = 0;
    for (uint32_t first = 0; listed < count; first++) {
        for (uint32_t x = first; !visited[x] && listed < count;
             x = i4_function_apply(map->function, x)) {
            visited[x] = true;
            points[listed++] = x == first ? x | I4_JSON_GROUP_START : x;
        }
    }
}

/* For text alone, one point more than it shows tells whether the last cycle is whole. */
static bool set_lists(struct i4_request *request, const struct map *map)
{
    const size_t count = i4_request_wants_json(request)
                             ? map->size
                             : I4_MIN(i4_net_shown(request, map->size) + 1, map->size);
    uint32_t *values = calloc(count, sizeof *values);
    bool *visited = calloc(map->size, sizeof *visited);
    const bool allocated = values && visited;
    if (allocated) {
        set_stage_values(request, map, values);
        count_up(values, count);
        i4_function_apply_each(map->function, values, count);
        i4_answer_set(request, "map", i4_json_numbers(values, count));
        follow_cycles(map, visited, values, count);
        i4_answer_set(request, "cycles", i4_json_groups(values, count));
    }
    free(values);
    free(visited);
    return allocated;
}

static enum i4_exit answer_map(struct i4_request *request, const struct map *map)
{
    struct i4_error error;
    struct i4_text name = {0};
    uint32_t input = 0;
    const bool has_input = request->argument_count > 1;
    if (has_input && !i4_number_parse(request->arguments[1], map->size, &input, &error)) {
        i4_error_prefix(&error, "the input");
        return i4_request_fail(request, &error);
    }
    i4_function_name(map->function, &name);
    i4_answer_set(request, "function", i4_net_take_text(request, &name));
    i4_answer_set(request, "size", json_integer(map->size));
    set_stages(request, map);
    if (has_input)
        set_value(request, map, input);
    const bool lists =
        !has_input || (i4_request_wants_json(request) &&
                       (map->size <= MAX_MAPPED_WITH_INPUT || i4_option_value(request, "all")));
    return !lists || set_lists(request, map) ? I4_EXIT_OK : i4_refuse(request, "out of memory");
}

static enum i4_exit run(struct i4_request *request)
{
    uint64_t size = 0;
    if (!i4_option_count(request, "size", 1, I4_MAX_TERMINALS, &size))
        return I4_EXIT_REFUSED;
    if (size == 0)
        return i4_refuse(request, "the number of terminals is missing; add --size N");
    struct i4_error error;
    const struct map map = {i4_function_new(request->arguments[0], (uint32_t)size, &error),
                            (uint32_t)size};
    if (!map.function)
        return i4_request_fail(request, &error);
    if (i4_option_value(request, "inverse"))
        i4_function_reverse(map.function);
    const enum i4_exit status = answer_map(request, &map);
    i4_function_free(map.function);
    return status;
}

/* ---- The text ---- */

static void add_value(struct i4_text *out, uint32_t size, uint32_t value)
{
    i4_text_printf(out, "%*" PRIu32 " ", snprintf(NULL, 0, "%" PRIu32, size - 1), value);
    i4_notation_add_bits(out, value, I4_MAX(i4_log2_ceil(size), 1));
}

/* With an input, each row also has the value so far. */
static void print_stages(struct i4_request *request, const json_t *answer, uint32_t size)
{
    const json_t *stages = json_object_get(answer, "stages");
    const json_t *trace = json_object_get(answer, "trace");
    struct i4_text rows = {0};
    if (trace) {
        i4_text_add(&rows, "x\t");
        add_value(&rows, size, i4_net_item(trace, 0));
        i4_text_add(&rows, "\n");
    }
    for (size_t i = 0; i < json_array_size(stages); i++) {
        i4_text_printf(&rows, "%s\t", i4_json_string_of(json_array_get(stages, i), "name"));
        if (trace)
            add_value(&rows, size, i4_net_item(trace, i + 1));
        i4_text_printf(&rows, "\t%s\n", i4_json_string_of(json_array_get(stages, i), "rule"));
    }
    i4_net_print_table(request, &rows, false, 0);
    i4_net_print_rest(request, (size_t)i4_json_count_of(answer, "stage_count"), "stages");
    i4_print(request, "\n");
}

/* Rows are alike in width, so a long table can go out in pieces. */
static void print_rows(struct i4_request *request, const json_t *answer, uint32_t size,
                       uint32_t first, uint32_t end)
{
    const json_t *stages = json_object_get(answer, "stages");
    const bool by_stage = json_object_get(json_array_get(stages, 0), "values");
    const size_t count = by_stage ? json_array_size(stages) : 1;
    struct i4_json_numbers columns[MAX_STAGE_COLUMNS] = {i4_json_numbers_of(answer, "map")};
    struct i4_text rows = {0};
    i4_text_add(&rows, by_stage ? "x" : "x\tf(x)");
    for (size_t i = 0; by_stage && i < count; i++) {
        columns[i] = i4_json_numbers_of(json_array_get(stages, i), "values");
        i4_text_printf(&rows, "\t%s%s", i ? "then " : "",
                       i4_json_string_of(json_array_get(stages, i), "name"));
    }
    for (uint32_t x = first; x < end; x++) {
        i4_text_add(&rows, "\n");
        add_value(&rows, size, x);
        for (size_t i = 0; i < count && x < columns[i].count; i++) {
            i4_text_add(&rows, "\t");
            add_value(&rows, size, columns[i].items[x]);
        }
    }
    i4_text_add(&rows, "\n");
    i4_net_print_table(request, &rows, true, 0);
}

static void print_cycles(struct i4_request *request, struct i4_json_numbers points, size_t shown)
{
    i4_print(request, "\nCycles: ");
    for (size_t i = 0; i < shown && i4_request_flush_if_long(request); i++) {
        const bool ends = i + 1 == points.count || points.items[i + 1] & I4_JSON_GROUP_START;
        i4_text_printf(&request->out, "%c%" PRIu32 "%s",
                       points.items[i] & I4_JSON_GROUP_START ? '(' : ' ',
                       points.items[i] & ~I4_JSON_GROUP_START, ends ? ")" : "");
    }
    i4_print(request, "%s\n", shown < points.count ? " …" : "");
}

static void render(struct i4_request *request, const json_t *answer)
{
    enum { PAGE = 65536 };
    const uint32_t size = (uint32_t)i4_json_count_of(answer, "size");
    const uint32_t shown = (uint32_t)i4_net_shown(request, size);
    const json_t *trace = json_object_get(answer, "trace");
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(answer, "function"));
    i4_print(request, " on N = %" PRIu32 "; bit 0 is the rightmost%s\n\n", size,
             i4_json_count_of(answer, "stage_count") > 1 ? ", and the innermost function acts first"
                                                         : "");
    print_stages(request, answer, size);
    if (trace) {
        i4_print_styled(request, I4_STYLE_GOOD, "f(%" PRIu32 ") = %" PRIu64 "\n",
                        i4_net_item(trace, 0), i4_json_count_of(answer, "value"));
        return;
    }
    for (uint32_t first = 0; first < shown && i4_request_flush_if_long(request); first += PAGE)
        print_rows(request, answer, size, first, I4_MIN(shown, first + PAGE));
    i4_net_print_rest(request, size, "rows");
    print_cycles(request, i4_json_numbers_of(answer, "cycles"), shown);
}

static const struct i4_option options[] = {
    {"size", "N", "the number of terminals", 0},
    {"inverse", NULL, "show the inverse function", 0},
    {0},
};

const struct i4_command i4_net_map_command = {
    .name = "map",
    .arguments = "FUNCTION --size N [X]",
    .summary = "an interconnection function as a table and cycles, or step by step",
    .details = "Functions: identity, cubeK, exchange, pm2+K, pm2-K, shift+M, shift-M, shuffle,\n"
               "unshuffle, butterfly, reverse (those four also as subshuffleK, supershuffleK\n"
               "and so on), transpose, gray, bitcomp, cycles such as (0 7 6 4 2)(1 3), and\n"
               "a list of outputs such as '3 0 1 2'.\n"
               "cube0(shuffle) shuffles first; shuffle^2 and gray^-1 are powers.",
    .example = "illiac net map 'cube0(shuffle)' --size 16 13",
    .min_arguments = 1,
    .max_arguments = 2,
    .options = {options, i4_net_list_options},
    .run = run,
    .render = render,
};
