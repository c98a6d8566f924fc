/* illiac net info */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "commands/net/net.h"
#include "net/facts.h"

static const char *const fact_keys[I4_FACTS] = {
    [I4_FACT_LINKS] = "links",
    [I4_FACT_DEGREE] = "degree",
    [I4_FACT_DIAMETER] = "diameter",
    [I4_FACT_MEAN_DISTANCE] = "mean_distance",
    [I4_FACT_CONNECTIVITY] = "connectivity",
    [I4_FACT_BISECTION] = "bisection",
    [I4_FACT_SYMMETRIC] = "symmetric",
};

static const char *const family_names[] = {
    [I4_FAMILY_DIRECT] = "direct",       [I4_FAMILY_SINGLE_STAGE] = "single-stage",
    [I4_FAMILY_SWITCHED] = "switched",   [I4_FAMILY_MULTISTAGE] = "multistage",
    [I4_FAMILY_DRAGONFLY] = "dragonfly", [I4_FAMILY_MACHINE] = "machine",
};

/* ---- The answer. "working" has a member for each row of the text, in order. ---- */

/* Takes over both values. Without `working` the figure gets no row. */
static void set_figure(json_t *object, const char *key, json_t *value, json_t *working)
{
    json_object_set_new(object, key, value);
    if (working)
        json_object_set_new(json_object_get(object, "working"), key, working);
}

static void set_sizes(json_t *object, const struct i4_shape *shape, const struct i4_facts *facts)
{
    const bool has_routers = shape->terminals != shape->nodes || shape->concentration > 1;
    json_t *about_nodes = NULL;
    if (shape->kind == I4_NET_ILLIAC || shape->kind == I4_NET_MP1)
        about_nodes = json_sprintf("N, in rows of WIDTH = %" PRIu32, shape->grid.sizes[1]);
    else if (shape->nodes > 0 && shape->inputs == shape->outputs)
        about_nodes = json_string(
            has_routers ? "N: the routers; the figures below leave out links to terminals" : "N");
    set_figure(object, "terminals", json_integer(shape->terminals),
               has_routers ? json_string("") : NULL);
    set_figure(object, "nodes", i4_json_count(facts->stages ? facts->switches : shape->nodes),
               about_nodes);
}

static void set_fact(json_t *object, const struct i4_shape *shape, enum i4_fact fact,
                     const struct i4_figure *figure)
{
    const char *why_not = fact == I4_FACT_CONNECTIVITY && shape->one_way
                              ? "no formula, and the search needs two-way links"
                              : "no formula, and too large to search";
    if (!figure->known)
        set_figure(object, fact_keys[fact], json_null(),
                   shape->nodes ? json_string(why_not) : NULL);
    else
        set_figure(object, fact_keys[fact],
                   fact == I4_FACT_SYMMETRIC       ? json_boolean(figure->value != 0)
                   : fact == I4_FACT_MEAN_DISTANCE ? json_real(figure->value)
                                                   : i4_json_count((uint64_t)figure->value),
                   json_string(figure->working));
}

static void describe(json_t *object, const struct i4_network *network, const struct i4_facts *facts)
{
    const struct i4_shape *shape = i4_network_shape(network);
    const struct i4_shape *intact = i4_network_shape(i4_network_intact(network));
    json_object_set_new(object, "network", i4_json_text(i4_network_spec(network)));
    json_object_set_new(object, "family", json_string(family_names[intact->family]));
    json_object_set_new(object, "title", json_string(i4_network_describe(intact->kind)->title));
    json_object_set_new(object, "route", json_string(i4_net_route_rule(network)));
    if (facts->stages)
        json_object_set_new(object, "convention",
                            json_string(i4_multistage_convention(shape->multistage.kind)));
    json_object_set_new(object, "working", json_object());
    set_sizes(object, shape, facts);
    for (size_t i = 0; i < facts->detail_count; i++)
        set_figure(object, facts->details[i].key, i4_json_count(facts->details[i].value),
                   json_string(facts->details[i].working));
    for (enum i4_fact fact = 0; fact < I4_FACTS; fact++)
        set_fact(object, shape, fact, &facts->of[fact]);
    json_object_set_new(object, "bisection_exact",
                        json_boolean(facts->of[I4_FACT_BISECTION].exact));
    if (facts->blocking)
        set_figure(object, "class", json_string(facts->blocking),
                   json_string(facts->blocking_reason));
}

static enum i4_exit describe_all(struct i4_request *request, struct i4_network *const *networks)
{
    const bool several = request->argument_count > 1;
    if (several)
        i4_answer_set(request, "networks", json_array());
    for (size_t i = 0; i < request->argument_count; i++) {
        struct i4_error error;
        struct i4_facts facts;
        if (!i4_facts_find(networks[i], &facts, &error))
            return i4_request_fail(request, &error);
        json_t *object = several ? json_object() : request->answer;
        describe(object, networks[i], &facts);
        if (several)
            json_array_append_new(json_object_get(request->answer, "networks"), object);
    }
    return I4_EXIT_OK;
}

static enum i4_exit list_kinds(struct i4_request *request)
{
    json_t *list = json_array();
    for (enum i4_net_kind kind = 0; kind < I4_NET_KINDS; kind++) {
        const struct i4_net_description *about = i4_network_describe(kind);
        json_array_append_new(list, json_pack("{ss ss ss ss ss*}", "name", about->name, "size",
                                              about->size, "title", about->title, "route",
                                              about->route, "example", about->example));
    }
    i4_answer_set(request, "kinds", list);
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    const size_t count = request->argument_count;
    if (i4_option_value(request, "list"))
        return count ? i4_refuse(request, "--list takes no network") : list_kinds(request);
    if (count == 0)
        return i4_refuse(request, "a network is missing; write one such as mesh:8x8, or --list");
    uint64_t size = 0;
    if (!i4_option_count(request, "size", 1, I4_MAX_TERMINALS, &size))
        return I4_EXIT_REFUSED;
    const struct i4_fit fit = {(uint32_t)size, size ? i4_default_width((uint32_t)size) : 0};
    struct i4_network **networks = calloc(count, sizeof(struct i4_network *));
    if (!networks)
        return i4_refuse(request, "out of memory");
    /* Every spec is read before any search starts, so that a bad one is refused at once. */
    size_t opened = 0;
    while (opened < count && (networks[opened] = i4_open_network(
                                  request, request->arguments[opened], size ? &fit : NULL)))
        opened++;
    const enum i4_exit status = opened == count ? describe_all(request, networks) : I4_EXIT_REFUSED;
    while (opened > 0)
        i4_network_free(networks[--opened]);
    free(networks);
    return status;
}

/* ---- The text ---- */

static void add_label(struct i4_text *rows, const char *key)
{
    for (; *key; key++)
        i4_text_append(rows, *key == '_' ? " " : key, 1);
}

static void add_figure(struct i4_text *rows, const json_t *network, const char *key)
{
    const json_t *value = json_object_get(network, key);
    const double number = json_number_value(value);
    const bool is_bound = !strcmp(key, "bisection") && !i4_net_flag(network, "bisection_exact");
    if (json_is_number(value))
        i4_text_printf(rows, "%s%.*f", is_bound ? "≤ " : "", number == floor(number) ? 0 : 3,
                       number);
    else if (json_is_boolean(value))
        i4_text_add(rows, json_is_true(value) ? "yes" : "no");
    else
        i4_text_add(rows, json_is_string(value) ? json_string_value(value) : "-");
}

static void print_one(struct i4_request *request, const json_t *network)
{
    struct i4_text rows = {0};
    json_t *workings = json_object_get(network, "working");
    const char *key = NULL;
    json_t *working = NULL;
    json_object_foreach (workings, key, working) {
        add_label(&rows, key);
        i4_text_add(&rows, "\t");
        add_figure(&rows, network, key);
        i4_text_printf(&rows, "\t%s\n", json_string_value(working));
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(network, "network"));
    i4_print(request, "  %s\n\n", i4_json_string_of(network, "title"));
    i4_net_print_table(request, &rows, false, 1U << 1);
    i4_print(request, "\nRoute: %s.\n", i4_json_string_of(network, "route"));
    if (json_object_get(network, "convention"))
        i4_print(request, "%s\n", i4_json_string_of(network, "convention"));
}

static bool any_has(const json_t *networks, const char *key)
{
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *value = json_object_get(json_array_get(networks, i), key);
        if (value && !json_is_null(value))
            return true;
    }
    return false;
}

static void print_comparison(struct i4_request *request, const json_t *networks)
{
    static const char *const keys[] = {"terminals", "nodes",     "stages",        "links",
                                       "degree",    "diameter",  "mean_distance", "connectivity",
                                       "bisection", "symmetric", "crosspoints",   "class"};
    bool shown[I4_COUNT(keys)];
    struct i4_text rows = {0};
    i4_text_add(&rows, "network");
    for (size_t column = 0; column < I4_COUNT(keys); column++) {
        shown[column] = any_has(networks, keys[column]);
        i4_text_add(&rows, "\t");
        add_label(&rows, shown[column] ? keys[column] : "");
    }
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *network = json_array_get(networks, i);
        i4_text_add(&rows, "\n");
        i4_net_add_cell(&rows, i4_json_string_of(network, "network"));
        for (size_t column = 0; column < I4_COUNT(keys); column++) {
            i4_text_add(&rows, "\t");
            if (shown[column])
                add_figure(&rows, network, keys[column]);
        }
    }
    i4_text_add(&rows, "\n");
    i4_net_print_table(request, &rows, true, ~(uint64_t)1);
}

static void print_kinds(struct i4_request *request, const json_t *kinds)
{
    struct i4_text rows = {0};
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        const json_t *kind = json_array_get(kinds, i);
        const char *size = i4_json_string_of(kind, "size");
        i4_text_printf(&rows, "%s%s%s\t%s\n", i4_json_string_of(kind, "name"), *size ? ":" : "",
                       size, i4_json_string_of(kind, "title"));
    }
    i4_net_print_table(request, &rows, false, 0);
}

static void render(struct i4_request *request, const json_t *answer)
{
    if (json_object_get(answer, "kinds"))
        print_kinds(request, json_object_get(answer, "kinds"));
    else if (json_object_get(answer, "networks"))
        print_comparison(request, json_object_get(answer, "networks"));
    else
        print_one(request, answer);
}

static const struct i4_option options[] = {
    {"size", "N", "fit networks that are named without a size to N terminals", 0},
    {"list", NULL, "list the kinds of network", 0},
    {0},
};

const struct i4_command i4_net_info_command = {
    .name = "info",
    .arguments = "NET…",
    .summary = "a network's figures with their working, or a table that compares several",
    .details = "A figure after ≤ is an upper bound. Connectivity and bisection count links.",
    .example = "illiac net info ring illiac torus hypercube --size 64",
    .min_arguments = 0,
    .max_arguments = I4_MANY_ARGUMENTS,
    .options = {options, i4_network_options},
    .run = run,
    .render = render,
};
