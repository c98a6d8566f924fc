/* illiac net info */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "commands/net/net.h"
#include "net/facts.h"

static const struct {
    const char *key;
    const char *label;
} fact_names[I4_FACTS] = {
    [I4_FACT_LINKS] = {"links", "links"},
    [I4_FACT_DEGREE] = {"degree", "degree"},
    [I4_FACT_DIAMETER] = {"diameter", "diameter"},
    [I4_FACT_MEAN_DISTANCE] = {"mean_distance", "mean distance"},
    [I4_FACT_CONNECTIVITY] = {"connectivity", "connectivity"},
    [I4_FACT_BISECTION] = {"bisection", "bisection"},
    [I4_FACT_SYMMETRIC] = {"symmetric", "symmetric"},
};

static const char *const family_names[] = {
    [I4_FAMILY_DIRECT] = "direct",       [I4_FAMILY_SINGLE_STAGE] = "single-stage",
    [I4_FAMILY_SWITCHED] = "switched",   [I4_FAMILY_MULTISTAGE] = "multistage",
    [I4_FAMILY_DRAGONFLY] = "dragonfly", [I4_FAMILY_MACHINE] = "machine",
};

struct entry {
    struct i4_network *network;
    struct i4_facts facts;
};

static uint64_t node_count(const struct entry *entry)
{
    return entry->facts.stages ? entry->facts.switches : i4_network_shape(entry->network)->nodes;
}

/* ---- JSON ---- */

static json_t *figure_json(enum i4_fact fact, const struct i4_figure *figure)
{
    if (!figure->known)
        return json_null();
    if (fact == I4_FACT_SYMMETRIC)
        return json_boolean(figure->value != 0);
    return fact == I4_FACT_MEAN_DISTANCE ? json_real(figure->value)
                                         : i4_json_count((uint64_t)figure->value);
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, i4_json_count(count));
}

static void fill_json(json_t *object, const struct entry *entry)
{
    const struct i4_shape *shape = i4_network_shape(entry->network);
    const struct i4_figure *figures = entry->facts.of;
    json_t *working = json_object();
    json_object_set_new(object, "network", json_string(i4_network_spec(entry->network)));
    json_object_set_new(object, "family", json_string(family_names[shape->family]));
    set_count(object, "terminals", shape->terminals);
    set_count(object, "nodes", node_count(entry));
    for (enum i4_fact fact = 0; fact < I4_FACTS; fact++) {
        json_object_set_new(object, fact_names[fact].key, figure_json(fact, &figures[fact]));
        if (figures[fact].known)
            json_object_set_new(working, fact_names[fact].key, json_string(figures[fact].working));
    }
    json_object_set_new(object, "bisection_exact", json_boolean(figures[I4_FACT_BISECTION].exact));
    if (entry->facts.stages) {
        set_count(object, "stages", entry->facts.stages);
        set_count(object, "switches", entry->facts.switches);
    }
    if (shape->family == I4_FAMILY_DRAGONFLY) {
        set_count(object, "groups", shape->dragonfly.groups);
        set_count(object, "radix", shape->dragonfly.radix);
        set_count(object, "links_per_group_pair", shape->dragonfly.links_per_pair);
    }
    json_object_set_new(object, "working", working);
}

static void answer(struct i4_request *request, const struct entry *entries, size_t count)
{
    if (count == 1) {
        fill_json(request->answer, entries);
        return;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *object = json_object();
        fill_json(object, &entries[i]);
        json_array_append_new(list, object);
    }
    i4_answer_set(request, "networks", list);
}

/* ---- Text ---- */

static void add_figure(struct i4_text *out, enum i4_fact fact, const struct i4_figure *figure)
{
    if (!figure->known)
        i4_text_add(out, "-");
    else if (fact == I4_FACT_SYMMETRIC)
        i4_text_add(out, figure->value != 0 ? "yes" : "no");
    else
        i4_text_printf(out, "%s%.*f", figure->exact ? "" : "≤ ",
                       figure->value == floor(figure->value) ? 0 : 3, figure->value);
}

static void add_dragonfly_rows(struct i4_text *rows, const struct i4_shape *shape)
{
    const struct i4_dragonfly_shape *dragonfly = &shape->dragonfly;
    const bool has_spines = dragonfly->leaves < dragonfly->routers;
    const uint32_t global = dragonfly->leaves * dragonfly->global_ports;
    i4_text_printf(rows, "groups\t%" PRIu32 "\tof %" PRIu32 " routers and %" PRIu32 " terminals\n",
                   dragonfly->groups, dragonfly->routers, dragonfly->terminals);
    i4_text_printf(rows, "radix\t%" PRIu32 "\t%" PRIu32 " local + ", dragonfly->radix,
                   dragonfly->local_ports);
    i4_text_printf(rows, "%" PRIu32 " global %s %" PRIu32 " terminal ports",
                   dragonfly->global_ports, has_spines ? "or" : "+", shape->concentration);
    if (shape->kind == I4_NET_DRAGONFLY)
        i4_text_printf(rows, "; %sbalanced (A = 2P = 2H)",
                       dragonfly->routers == 2 * shape->concentration &&
                               dragonfly->global_ports == shape->concentration
                           ? ""
                           : "not ");
    i4_text_printf(rows, "\nlinks per group pair\t%" PRIu32 "\t", dragonfly->links_per_pair);
    if (dragonfly->groups > 1 && dragonfly->bundle > 1)
        i4_text_printf(rows, "bundles of %" PRIu32 " × ", dragonfly->bundle);
    if (dragonfly->groups > 1)
        i4_text_printf(rows, "⌊%" PRIu32 "/(%" PRIu32 " - 1)⌋", global / dragonfly->bundle,
                       dragonfly->groups);
    i4_text_add(rows, "\n");
}

static void add_stage_rows(struct i4_text *rows, const struct entry *entry)
{
    const struct i4_multistage *net = i4_network_multistage(entry->network);
    i4_text_printf(rows, "stages\t%u\t%s, with n = log₂ N = %u\n", net->columns,
                   net->kind == I4_MULTISTAGE_BENES ? "2n - 1" : "n", net->bits);
    i4_text_printf(rows, "switches\t%" PRIu64 "\t%u stages × %" PRIu32 " %s\n",
                   entry->facts.switches, net->columns, net->rows,
                   net->kind == I4_MULTISTAGE_ADM ? "cells" : "switches of 2×2");
}

static void add_size_rows(struct i4_text *rows, const struct entry *entry)
{
    const struct i4_shape *shape = i4_network_shape(entry->network);
    if (shape->terminals != shape->nodes || shape->concentration > 1)
        i4_text_printf(rows, "terminals\t%" PRIu32 "\n", shape->terminals);
    if (shape->family == I4_FAMILY_MULTISTAGE) {
        add_stage_rows(rows, entry);
        return;
    }
    i4_text_printf(rows, "nodes\t%" PRIu32 "\tN", shape->nodes);
    if (shape->kind == I4_NET_ILLIAC || shape->kind == I4_NET_MP1)
        i4_text_printf(rows, ", in rows of WIDTH = %" PRIu32, shape->grid.sizes[1]);
    if (shape->concentration > 1)
        i4_text_add(rows, ": the routers; the figures below leave out links to terminals");
    i4_text_add(rows, "\n");
    if (shape->kind == I4_NET_MP1)
        i4_text_printf(rows, "router ports\t%" PRIu32 "\tof an Omega network of %u stages\n",
                       shape->multistage.size, shape->multistage.columns);
    if (shape->family == I4_FAMILY_DRAGONFLY)
        add_dragonfly_rows(rows, shape);
}

static void print_one(struct i4_request *request, const struct entry *entry)
{
    const struct i4_net_description *description =
        i4_network_describe(i4_network_shape(entry->network)->kind);
    const struct i4_multistage *stages = i4_network_multistage(entry->network);
    struct i4_text rows = {0};
    add_size_rows(&rows, entry);
    for (enum i4_fact fact = 0; fact < I4_FACTS; fact++) {
        const struct i4_figure *figure = &entry->facts.of[fact];
        if (stages && !figure->known)
            continue;
        i4_text_printf(&rows, "%s\t", fact_names[fact].label);
        add_figure(&rows, fact, figure);
        i4_text_printf(&rows, "\t%s\n",
                       figure->known ? figure->working : "no formula, and too large to search");
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_network_spec(entry->network));
    i4_print(request, "  %s\n\n", description->title);
    i4_net_print_table(request, &rows, false, 1U << 1);
    i4_print(request, "\nRoute: %s.\n", description->route);
    if (stages)
        i4_print(request, "%s\n", i4_multistage_convention(stages->kind));
}

static void print_comparison(struct i4_request *request, const struct entry *entries, size_t count)
{
    bool staged = false;
    for (size_t i = 0; i < count; i++)
        staged |= entries[i].facts.stages > 0;
    struct i4_text rows = {0};
    i4_text_printf(&rows, "network\tterminals\tnodes\t%s", staged ? "stages" : "");
    for (enum i4_fact fact = 0; fact < I4_FACTS; fact++)
        i4_text_printf(&rows, "\t%s", fact_names[fact].label);
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        i4_text_printf(&rows, "\n%s\t%" PRIu32 "\t%" PRIu64 "\t", i4_network_spec(entry->network),
                       i4_network_shape(entry->network)->terminals, node_count(entry));
        if (entry->facts.stages)
            i4_text_printf(&rows, "%" PRIu32, entry->facts.stages);
        else if (staged)
            i4_text_add(&rows, "-");
        for (enum i4_fact fact = 0; fact < I4_FACTS; fact++) {
            i4_text_add(&rows, "\t");
            add_figure(&rows, fact, &entry->facts.of[fact]);
        }
    }
    i4_text_add(&rows, "\n");
    i4_net_print_table(request, &rows, true, ~(uint64_t)1);
}

/* ---- The command ---- */

static enum i4_exit list_kinds(struct i4_request *request)
{
    struct i4_text rows = {0};
    json_t *list = json_array();
    for (enum i4_net_kind kind = 0; kind < I4_NET_KINDS; kind++) {
        const struct i4_net_description *about = i4_network_describe(kind);
        i4_text_printf(&rows, "%s%s%s\t%s\n", about->name, *about->size ? ":" : "", about->size,
                       about->title);
        json_array_append_new(list,
                              json_pack("{ss ss ss ss}", "name", about->name, "size", about->size,
                                        "title", about->title, "route", about->route));
    }
    i4_answer_set(request, "kinds", list);
    i4_net_print_table(request, &rows, false, 0);
    return I4_EXIT_OK;
}

/* Every spec is read before any search starts, so that a bad one is refused at once. */
static bool find_all(struct i4_request *request, const struct i4_fit *fit, struct entry *entries,
                     struct i4_error *error)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        entries[i].network = i4_network_new(request->arguments[i], fit, error);
        if (!entries[i].network)
            return false;
    }
    for (size_t i = 0; i < request->argument_count; i++)
        if (!i4_facts_find(entries[i].network, &entries[i].facts, error))
            return false;
    return true;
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
    struct i4_error error;
    struct entry *entries = calloc(count, sizeof *entries);
    const bool found =
        entries ? find_all(request, size ? &fit : NULL, entries, &error) : i4_fail_memory(&error);
    if (found && request->json)
        answer(request, entries, count);
    else if (found && count == 1)
        print_one(request, entries);
    else if (found)
        print_comparison(request, entries, count);
    for (size_t i = 0; entries && i < count; i++)
        i4_network_free(entries[i].network);
    free(entries);
    return found ? I4_EXIT_OK : i4_request_fail(request, &error);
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
    .options = {options},
    .run = run,
};
