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
    unsigned bits;
    uint8_t *visited; /* of each point, while the cycles are followed */
};

static void add_value(struct i4_text *out, const struct map *map, uint32_t value)
{
    i4_text_printf(out, "%*" PRIu32 " ", snprintf(NULL, 0, "%" PRIu32, map->size - 1), value);
    i4_notation_add_bits(out, value, map->bits ? map->bits : 1);
}

static void print_title(struct i4_request *request, const struct map *map)
{
    struct i4_text name = {0};
    i4_function_name(map->function, &name);
    i4_style(request, I4_STYLE_BOLD);
    i4_net_print_text(request, &name);
    i4_style(request, I4_STYLE_PLAIN);
    i4_print(request, " on N = %" PRIu32 "; bit 0 is the rightmost%s\n\n", map->size,
             i4_function_stages(map->function) > 1 ? ", and the innermost function acts first"
                                                   : "");
}

/* With an input, each row also has the value so far. */
static void print_stages(struct i4_request *request, const struct map *map, const uint32_t *input)
{
    struct i4_text rows = {0};
    uint32_t value = input ? *input : 0;
    const size_t stages = i4_function_stages(map->function);
    if (input) {
        i4_text_add(&rows, "x\t");
        add_value(&rows, map, value);
        i4_text_add(&rows, "\n");
    }
    for (size_t stage = 0; stage < i4_net_shown(request, stages); stage++) {
        i4_function_stage_name(map->function, stage, &rows);
        i4_text_add(&rows, "\t");
        value = i4_function_apply_stage(map->function, stage, value);
        if (input)
            add_value(&rows, map, value);
        i4_text_add(&rows, "\t");
        i4_function_stage_rule(map->function, stage, &rows);
        i4_text_add(&rows, "\n");
    }
    i4_net_print_table(request, &rows, false, 0);
    i4_net_print_rest(request, stages, "stages");
    i4_print(request, "\n");
}

/* Rows are alike in width, so a long table can go out in pieces. */
static void print_rows(struct i4_request *request, const struct map *map, uint32_t first,
                       uint32_t end)
{
    const size_t stages = i4_function_stages(map->function);
    const bool by_stage = stages > 1 && stages <= MAX_STAGE_COLUMNS;
    struct i4_text rows = {0};
    i4_text_add(&rows, by_stage ? "x" : "x\tf(x)");
    for (size_t stage = 0; by_stage && stage < stages; stage++) {
        i4_text_add(&rows, stage ? "\tthen " : "\t");
        i4_function_stage_name(map->function, stage, &rows);
    }
    i4_text_add(&rows, "\n");
    for (uint32_t x = first; x < end; x++) {
        uint32_t value = x;
        add_value(&rows, map, x);
        for (size_t stage = 0; stage < stages; stage++) {
            value = i4_function_apply_stage(map->function, stage, value);
            if (by_stage || stage + 1 == stages) {
                i4_text_add(&rows, "\t");
                add_value(&rows, map, value);
            }
        }
        i4_text_add(&rows, "\n");
    }
    i4_net_print_table(request, &rows, true, 0);
}

static void print_cycles(struct i4_request *request, const struct map *map)
{
    const size_t shown = i4_net_shown(request, map->size);
    size_t printed = 0;
    i4_print(request, "\nCycles: ");
    for (uint32_t first = 0; printed < shown && i4_net_drain(request); first++) {
        uint32_t x = first;
        if (map->visited[x])
            continue;
        for (; !map->visited[x] && printed < shown; printed++) {
            map->visited[x] = true;
            i4_text_printf(&request->out, "%c%" PRIu32, x == first ? '(' : ' ', x);
            x = i4_function_apply(map->function, x);
        }
        i4_text_add(&request->out, x == first ? ")" : "");
    }
    i4_print(request, "%s\n", shown < map->size ? " …" : "");
}

static void print_map(struct i4_request *request, const struct map *map)
{
    enum { PAGE = 65536 };
    const uint32_t shown = (uint32_t)i4_net_shown(request, map->size);
    for (uint32_t first = 0; first < shown && i4_net_drain(request); first += PAGE)
        print_rows(request, map, first, I4_MIN(shown, first + PAGE));
    i4_net_print_rest(request, map->size, "rows");
    print_cycles(request, map);
}

static void answer_lists(struct i4_request *request, const struct map *map)
{
    i4_net_json_begin(request, "ok");
    i4_text_add(&request->out, ", \"map\": [");
    for (uint32_t x = 0; x < map->size; x++)
        i4_net_json_number(request, i4_function_apply(map->function, x), x == 0);
    i4_text_add(&request->out, "], \"cycles\": [");
    for (uint32_t first = 0; first < map->size; first++) {
        if (map->visited[first])
            continue;
        i4_text_add(&request->out, first ? ", [" : "[");
        for (uint32_t x = first; !map->visited[x]; x = i4_function_apply(map->function, x)) {
            map->visited[x] = true;
            i4_net_json_number(request, x, x == first);
        }
        i4_text_add(&request->out, "]");
    }
    i4_text_add(&request->out, "]");
    i4_net_json_end(request);
}

static void answer_value(struct i4_request *request, const struct map *map, uint32_t value)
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

static void answer(struct i4_request *request, const struct map *map, const uint32_t *input)
{
    struct i4_text name = {0};
    i4_function_name(map->function, &name);
    i4_answer_set(request, "function", json_string(i4_text_string(&name)));
    request->out.failed |= name.failed;
    i4_text_free(&name);
    i4_answer_set(request, "size", json_integer(map->size));
    if (input)
        answer_value(request, map, *input);
    if (!input || map->size <= MAX_MAPPED_WITH_INPUT || i4_option_value(request, "all"))
        answer_lists(request, map);
}

static enum i4_exit show(struct i4_request *request, const struct map *map)
{
    struct i4_error error;
    uint32_t x = 0;
    const uint32_t *input = request->argument_count > 1 ? &x : NULL;
    if (input && !i4_number_parse(request->arguments[1], map->size, &x, &error)) {
        i4_error_prefix(&error, "the input");
        return i4_request_fail(request, &error);
    }
    if (request->json) {
        answer(request, map, input);
        return I4_EXIT_OK;
    }
    print_title(request, map);
    print_stages(request, map, input);
    if (input)
        i4_print_styled(request, I4_STYLE_GOOD, "f(%" PRIu32 ") = %" PRIu32 "\n", x,
                        i4_function_apply(map->function, x));
    else
        print_map(request, map);
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    uint64_t size = 0;
    if (!i4_option_count(request, "size", 1, I4_MAX_TERMINALS, &size))
        return I4_EXIT_REFUSED;
    if (size == 0)
        return i4_refuse(request, "the number of terminals is missing; add --size N");
    struct i4_error error;
    struct map map = {.size = (uint32_t)size, .bits = i4_log2_ceil(size)};
    map.function = i4_function_new(request->arguments[0], map.size, &error);
    if (!map.function)
        return i4_request_fail(request, &error);
    if (i4_option_value(request, "inverse"))
        i4_function_reverse(map.function);
    map.visited = calloc(map.size, 1);
    const enum i4_exit status =
        map.visited ? show(request, &map) : i4_refuse(request, "out of memory");
    free(map.visited);
    i4_function_free(map.function);
    return status;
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
               "and so on), transpose, gray, and cycles such as (0 7 6 4 2)(1 3).\n"
               "cube0(shuffle) shuffles first; shuffle^2 and gray^-1 are powers.",
    .example = "illiac net map 'cube0(shuffle)' --size 16 13",
    .min_arguments = 1,
    .max_arguments = 2,
    .options = {options, i4_net_list_options},
    .run = run,
};
