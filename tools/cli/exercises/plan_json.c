#include <stdlib.h>

#include "cli/exercises/subject.h"

/* Pairs times columns. Beneš on 65,536 terminals fits, and takes a few hundred megabytes. */
enum { MOST_LISTED = 1 << 21 };

static json_t *json_pair(const struct i4_plan *plan, uint32_t pair)
{
    return json_pack("[II]", (json_int_t)plan->pairs.sources[pair],
                     (json_int_t)plan->pairs.destinations[pair]);
}

static void answer_clashes(struct cli *cli, const struct i4_plan *plan, const char *key,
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
    cli_answer(cli, key, names);
    cli_answer(cli, pairs_key, pairs);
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

static void answer_word(struct cli *cli, const struct i4_plan *plan, enum i4_signals_kind kind,
                        const char *key)
{
    struct i4_signals control;
    if (i4_signals_for_pairs(&plan->net, kind, &plan->pairs, &control))
        cli_answer(cli, key, json_string(control.word));
}

enum cli_exit cli_answer_plan(struct cli *cli, const struct i4_plan *plan)
{
    cli_answer(cli, "steps", cli_json_count(plan->steps));
    cli_answer(cli, "blocked", json_boolean(plan->blocked));
    cli_answer(cli, "passes", json_integer(plan->pass_count));
    cli_answer(cli, "passes_exact", json_boolean(plan->fewest));
    answer_word(cli, plan, I4_SIGNALS_STAGE, "control");
    answer_word(cli, plan, I4_SIGNALS_PARTIAL, "partial");
    const size_t room = plan->pairs.count * plan->net.columns;
    if (room > MOST_LISTED) {
        i4_diagnostics_add(&cli->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "switches are listed only while pairs × columns is at most %d",
                           MOST_LISTED);
        return CLI_OK;
    }
    struct i4_setting *settings = calloc(room + 1, sizeof *settings);
    if (!settings)
        return cli_refuse(cli, "out of memory");
    if (plan->blocked) {
        answer_clashes(cli, plan, "conflicts", "conflict_pairs", &plan->conflicts);
        answer_clashes(cli, plan, "contested", "contested_pairs", &plan->contested);
        cli_answer(cli, "schedule", json_schedule(plan, settings));
    } else {
        cli_answer(cli, "settings", json_settings(plan, 0, settings));
    }
    free(settings);
    return CLI_OK;
}
