#include "commands/exercises/subject.h"

#include <stdlib.h>

#include "base/file.h"

enum { MAX_PAIRS_TEXT = 64 << 20 };

const struct i4_option i4_transfer_options[] = {
    {"fail", "LINKS", "take links down: 5-6,0-1, or on a multistage network A-E or 1.3:plus", 0},
    {"routes", "FILE", "your own routing table, with rows 'node destination next'", 0},
    {"reroute", NULL, "let words use the other paths of adm to avoid each other", 0},
    {"many-to-one", NULL, "allow several sources for one destination", 0},
    {0},
};

const struct i4_option i4_setting_options[] = {
    {"control", "WORD", "stage control: a bit a stage, the highest first; 1 crosses", 0},
    {"partial", "WORD", "partial stage control: i + 1 bits for stage i, stage 0 first", 0},
    {"set", "LIST", "set switches, as in C=upper,E=cross; the rest go straight", 0},
    {"exchange", "SIZES", "find the stage word that reverses groups of these sizes in turn", 0},
    {"shift", "K", "find the partial word that shifts by +K", 0},
    {"modulo", "M", "make --shift go round groups of M (default: all the inputs)", 0},
    {0},
};

static bool report(struct i4_request *request, struct i4_error *error, const char *option)
{
    if (option)
        i4_error_prefix(error, "--%s", option);
    i4_request_fail(request, error);
    return false;
}

static bool fail_stage_links(const struct i4_request *request, struct i4_subject *subject,
                             struct i4_error *error)
{
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(request->given[i].option->name, "fail") == 0 &&
            !i4_links_parse(subject->stages, request->given[i].value, &subject->failed, error))
            return false;
    return true;
}

bool i4_subject_open(struct i4_request *request, struct i4_subject *subject)
{
    struct i4_error error;
    subject->network = i4_network_new(request->arguments[0], NULL, &error);
    if (!subject->network)
        return report(request, &error, NULL);
    subject->stages = i4_network_multistage(subject->network);
    if (subject->stages && !i4_option_value(request, "routes")) {
        if (!fail_stage_links(request, subject, &error))
            return report(request, &error, "fail");
    } else if (!i4_change_network(request, subject->network, &error)) {
        return report(request, &error, NULL);
    }
    i4_network_add_notes(subject->network, &request->diagnostics);
    i4_answer_set(request, "network", i4_json_text(i4_network_spec(subject->network)));
    return true;
}

bool i4_subject_need_stages(struct i4_request *request, const struct i4_subject *subject,
                            const char *who)
{
    if (!subject->stages)
        i4_refuse(request, "%s needs a multistage network such as cube, omega or benes, not %s",
                  who, i4_network_spec(subject->network));
    return subject->stages;
}

static bool parse_pairs(const char *text, struct i4_subject *subject, struct i4_error *error)
{
    const uint32_t size = i4_network_shape(subject->network)->terminals;
    if (strcmp(text, "-") != 0)
        return i4_pairs_parse(text, size, &subject->pairs, error);
    struct i4_text input = {0};
    const bool good = i4_file_read(text, MAX_PAIRS_TEXT, "a list of pairs", &input, error) &&
                      i4_notation_decode(&input, error) &&
                      i4_pairs_parse(i4_text_string(&input), size, &subject->pairs, error);
    i4_text_free(&input);
    return good;
}

bool i4_subject_read_pairs(struct i4_request *request, struct i4_subject *subject)
{
    struct i4_error error;
    if (i4_option_value(request, "reroute") &&
        !i4_subject_need_stages(request, subject, "--reroute"))
        return false;
    if (request->argument_count < 2)
        return true;
    if (!parse_pairs(request->arguments[1], subject, &error))
        return report(request, &error, NULL);
    for (size_t i = 0; i < subject->pairs.count; i++)
        if (!i4_network_check_pair(subject->network, subject->pairs.sources[i],
                                   subject->pairs.destinations[i], &error))
            return report(request, &error, NULL);
    /* A crossbar's steps are defined by just this case. */
    const bool queues = i4_network_shape(subject->network)->kind == I4_NET_CROSSBAR;
    if (queues || i4_option_value(request, "many-to-one") ||
        i4_pairs_check_outputs(&subject->pairs, &error))
        return true;
    i4_refuse(request, "%s (--many-to-one allows it)", error.message);
    return false;
}

bool i4_subject_plan(struct i4_request *request, struct i4_subject *subject)
{
    if (!subject->stages)
        return true;
    const struct i4_stage_pairs pairs = {subject->pairs.count, subject->pairs.sources,
                                         subject->pairs.destinations};
    const struct i4_plan_options options = {
        .multicast = true,
        .reroute = i4_option_value(request, "reroute"),
        .failed = subject->failed.items,
        .failed_count = subject->failed.count,
    };
    struct i4_error error;
    subject->plan = i4_plan_new(subject->stages, &pairs, &options, &error);
    return subject->plan || report(request, &error, NULL);
}

static bool find_shift(const struct i4_request *request, struct i4_subject *subject,
                       struct i4_error *error)
{
    const char *modulo = i4_option_value(request, "modulo");
    uint64_t distance;
    uint64_t modulus = subject->stages->size;
    return i4_count_parse(i4_option_value(request, "shift"), 0, UINT32_MAX, &distance, error) &&
           (!modulo || i4_count_parse(modulo, 0, UINT32_MAX, &modulus, error)) &&
           i4_signals_for_shift(subject->stages, distance, modulus, &subject->control, error);
}

static bool read_states(const struct i4_request *request, struct i4_subject *subject,
                        const struct i4_given_option *given, struct i4_error *error)
{
    const struct i4_multistage *net = subject->stages;
    const char *name = given->option->name;
    if (strcmp(name, "set") == 0)
        return i4_states_parse(net, given->value, subject->states, error);
    if (strcmp(name, "shift") == 0)
        subject->has_control = find_shift(request, subject, error);
    else if (strcmp(name, "exchange") == 0)
        subject->has_control = i4_signals_for_exchange(net, given->value, &subject->control, error);
    else
        subject->has_control = i4_signals_parse(
            net, strcmp(name, "partial") == 0 ? I4_SIGNALS_PARTIAL : I4_SIGNALS_STAGE, given->value,
            &subject->control, error);
    if (subject->has_control)
        i4_signals_states(net, &subject->control, subject->states);
    return subject->has_control;
}

static bool sets_switches(const struct i4_option *option)
{
    for (const struct i4_option *own = i4_setting_options; own->name; own++)
        if (own == option)
            return strcmp(own->name, "modulo") != 0;
    return false;
}

static bool make_room(struct i4_subject *subject, struct i4_error *error)
{
    const struct i4_multistage *net = subject->stages;
    if (i4_multistage_is_wide(net))
        return i4_fail(error,
                       "the switches of %s have no named states; give 'net permute' the pairs, and "
                       "it finds the settings",
                       i4_multistage_name(net->kind));
    if (net->size > I4_PLAN_MAX)
        return i4_fail(error, "switches are set for at most %d terminals", I4_PLAN_MAX);
    subject->states = calloc(net->columns, net->rows);
    subject->outputs = calloc(net->size, sizeof *subject->outputs);
    return (subject->states && subject->outputs) || i4_fail_memory(error);
}

bool i4_subject_set_switches(struct i4_request *request, struct i4_subject *subject)
{
    struct i4_error error;
    const char *first = NULL;
    for (size_t i = 0; i < request->given_count; i++) {
        const char *name = request->given[i].option->name;
        if (!sets_switches(request->given[i].option))
            continue;
        if (first && (strcmp(first, "set") != 0 || strcmp(name, "set") != 0)) {
            i4_refuse(request, "--%s and --%s both set the switches: give one", first, name);
            return false;
        }
        if (!i4_subject_need_stages(request, subject, "setting switches"))
            return false;
        if (!first && !make_room(subject, &error))
            return report(request, &error, NULL);
        if (!read_states(request, subject, &request->given[i], &error))
            return report(request, &error, name);
        first = name;
    }
    if (i4_option_value(request, "modulo") && !i4_option_value(request, "shift")) {
        i4_refuse(request, "--modulo goes with --shift");
        return false;
    }
    return !first || i4_states_apply(subject->stages, subject->states, subject->outputs, &error) ||
           report(request, &error, first);
}

void i4_subject_close(struct i4_subject *subject)
{
    i4_plan_free(subject->plan);
    i4_pairs_free(&subject->pairs);
    free(subject->failed.items);
    free(subject->states);
    free(subject->outputs);
    i4_network_free(subject->network);
}
