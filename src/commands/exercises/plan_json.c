#include <stdlib.h>

#include "commands/exercises/subject.h"

/* Pairs times columns. Beneš on 65,536 terminals fits, and takes a few hundred megabytes. */
enum { MAX_LISTED = 1 << 21 };

static json_t *json_pair(const struct i4_plan *plan, uint32_t pair)
{
    return json_pack("[II]", (json_int_t)plan->pairs.sources[pair],
                     (json_int_t)plan->pairs.destinations[pair]);
}

static void answer_clashes(struct i4_request *request, const struct i4_plan *plan, const char *key,
                           const char *pairs_key, const struct i4_clashes *clashes)
{
    json_t *names = json_array();
    json_t *pairs = json_array();
    for (size_t i = 0; i < clashes->count; i++) {
        const struct i4_clash *clash = &clashes->items[i];
        char name[I4_SWITCH_NAME_SIZE];
        i4_switch_name(&plan->net, clash->column, clash->row, name);
        json_array_append_new(names, json_string(name));
        json_array_append_new(pairs, json_pack("[oo]", json_pair(plan, clash->pairs[0]),
                                               json_pair(plan, clash->pairs[1])));
    }
    i4_answer_set(request, key, names);
    i4_answer_set(request, pairs_key, pairs);
}

static json_t *json_settings(const struct i4_plan *plan, uint32_t pass, struct i4_setting *settings)
{
    json_t *object = json_object();
    const size_t count = i4_plan_settings(plan, pass, settings);
    for (size_t i = 0; i < count; i++) {
        char name[I4_SWITCH_NAME_SIZE];
        json_object_set_new_nocheck(
            object, i4_switch_name(&plan->net, settings[i].column, settings[i].row, name),
            json_string_nocheck(i4_switch_state_name(settings[i].state)));
    }
    return object;
}

static json_t *json_schedule(const struct i4_plan *plan, struct i4_setting *settings)
{
    json_t *schedule = json_array();
    for (uint32_t pass = 0; pass < plan->pass_count; pass++) {
        json_t *pairs = json_array();
        for (uint32_t at = plan->starts[pass]; at < plan->starts[pass + 1]; at++)
            json_array_append_new(pairs, json_pair(plan, plan->order[at]));
        json_array_append_new(schedule, json_pack("{soso}", "pairs", pairs, "settings",
                                                  json_settings(plan, pass, settings)));
    }
    return schedule;
}

static void answer_word(struct i4_request *request, const struct i4_plan *plan,
                        enum i4_signals_kind kind, const char *key)
{
    struct i4_signals control;
    if (i4_signals_for_pairs(&plan->net, kind, &plan->pairs, &control))
        i4_answer_set(request, key, json_string(control.word));
}

enum i4_exit i4_answer_plan(struct i4_request *request, const struct i4_plan *plan)
{
    i4_answer_set(request, "steps", i4_json_count(plan->steps));
    i4_answer_set(request, "blocked", json_boolean(plan->blocked));
    i4_answer_set(request, "passes", json_integer(plan->pass_count));
    i4_answer_set(request, "passes_exact", json_boolean(plan->fewest));
    answer_word(request, plan, I4_SIGNALS_STAGE, "control");
    answer_word(request, plan, I4_SIGNALS_PARTIAL, "partial");
    const size_t room = plan->pairs.count * plan->net.columns;
    if (room > MAX_LISTED) {
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "switches are listed only while pairs × columns is at most %d",
                           MAX_LISTED);
        return I4_EXIT_OK;
    }
    struct i4_setting *settings = calloc(room + 1, sizeof *settings);
    if (!settings)
        return i4_refuse(request, "out of memory");
    if (plan->blocked) {
        answer_clashes(request, plan, "conflicts", "conflict_pairs", &plan->conflicts);
        answer_clashes(request, plan, "contested", "contested_pairs", &plan->contested);
        i4_answer_set(request, "schedule", json_schedule(plan, settings));
    } else {
        i4_answer_set(request, "settings", json_settings(plan, 0, settings));
    }
    free(settings);
    return I4_EXIT_OK;
}
