#include "cli/exercises/subject.h"

#include <stdlib.h>

#include "base/file.h"

enum { MOST_PAIRS_TEXT = 64 << 20 };

const struct cli_option cli_transfer_options[] = {
    {"fail", "LINKS", "route round broken links of a multistage network: A-E or 1.3:plus", 0},
    {"reroute", NULL, "let words use the other paths of adm to avoid each other", 0},
    {"many-to-one", NULL, "allow several sources for one destination", 0},
    {0},
};

const struct cli_option cli_setting_options[] = {
    {"control", "WORD", "stage control: a bit a stage, the highest first; 1 crosses", 0},
    {"partial", "WORD", "partial stage control: i + 1 bits for stage i, stage 0 first", 0},
    {"set", "LIST", "set switches, as in C=upper,E=cross; the rest go straight", 0},
    {"exchange", "SIZES", "find the stage word that reverses groups of these sizes in turn", 0},
    {"shift", "K", "find the partial word that shifts by +K", 0},
    {"modulo", "M", "make --shift go round groups of M (default: all the inputs)", 0},
    {0},
};

static bool report(struct cli *cli, struct i4_error *error, const char *option)
{
    if (option)
        i4_error_prefix(error, "--%s", option);
    cli_fail(cli, error);
    return false;
}

bool cli_subject_open(struct cli *cli, struct cli_subject *subject)
{
    struct i4_error error;
    subject->network = i4_network_new(cli->arguments[0], NULL, &error);
    if (!subject->network)
        return report(cli, &error, NULL);
    subject->stages = i4_network_multistage(subject->network);
    return true;
}

bool cli_subject_need_stages(struct cli *cli, const struct cli_subject *subject, const char *who)
{
    if (!subject->stages)
        cli_refuse(cli,
                   "%s needs a multistage network (cube, omega, baseline, benes or adm), not %s",
                   who, i4_network_spec(subject->network));
    return subject->stages;
}

static bool parse_pairs(const char *text, struct cli_subject *subject, struct i4_error *error)
{
    const uint32_t size = i4_network_shape(subject->network)->terminals;
    if (strcmp(text, "-") != 0)
        return i4_pairs_parse(text, size, &subject->pairs, error);
    struct i4_text input = {0};
    const bool good = i4_file_read(text, MOST_PAIRS_TEXT, "a list of pairs", &input, error) &&
                      (strlen(i4_text_string(&input)) == input.length ||
                       i4_fail(error, "standard input is not UTF-8 text: it has a NUL byte")) &&
                      i4_pairs_parse(i4_text_string(&input), size, &subject->pairs, error);
    i4_text_free(&input);
    return good;
}

bool cli_subject_read_pairs(struct cli *cli, struct cli_subject *subject)
{
    struct i4_error error;
    if (cli_value(cli, "reroute") && !cli_subject_need_stages(cli, subject, "--reroute"))
        return false;
    for (size_t i = 0; i < cli->given_count; i++) {
        if (strcmp(cli->given[i].option->name, "fail") != 0)
            continue;
        if (!cli_subject_need_stages(cli, subject, "--fail"))
            return false;
        if (!i4_links_parse(subject->stages, cli->given[i].value, &subject->failed, &error))
            return report(cli, &error, "fail");
    }
    if (cli->argument_count < 2)
        return true;
    if (!parse_pairs(cli->arguments[1], subject, &error))
        return report(cli, &error, NULL);
    /* A crossbar's steps are defined by just this case. */
    const bool queues = i4_network_shape(subject->network)->kind == I4_NET_CROSSBAR;
    if (queues || cli_value(cli, "many-to-one") || i4_pairs_check_outputs(&subject->pairs, &error))
        return true;
    cli_refuse(cli, "%s (--many-to-one allows it)", error.message);
    return false;
}

bool cli_subject_plan(struct cli *cli, struct cli_subject *subject)
{
    if (!subject->stages)
        return true;
    const struct i4_stage_pairs pairs = {subject->pairs.count, subject->pairs.sources,
                                         subject->pairs.destinations};
    const struct i4_plan_options options = {
        .multicast = true,
        .reroute = cli_value(cli, "reroute"),
        .failed = subject->failed.items,
        .failed_count = subject->failed.count,
    };
    struct i4_error error;
    subject->plan = i4_plan_new(subject->stages, &pairs, &options, &error);
    return subject->plan || report(cli, &error, NULL);
}

static bool find_shift(const struct cli *cli, struct cli_subject *subject, struct i4_error *error)
{
    const char *modulo = cli_value(cli, "modulo");
    uint64_t distance;
    uint64_t modulus = subject->stages->size;
    return i4_count_parse(cli_value(cli, "shift"), 0, UINT32_MAX, &distance, error) &&
           (!modulo || i4_count_parse(modulo, 0, UINT32_MAX, &modulus, error)) &&
           i4_signals_for_shift(subject->stages, distance, modulus, &subject->control, error);
}

static bool read_states(const struct cli *cli, struct cli_subject *subject,
                        const struct cli_given *given, struct i4_error *error)
{
    const struct i4_multistage *net = subject->stages;
    const char *name = given->option->name;
    if (strcmp(name, "set") == 0)
        return i4_states_parse(net, given->value, subject->states, error);
    if (strcmp(name, "shift") == 0)
        subject->has_control = find_shift(cli, subject, error);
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

static bool sets_switches(const struct cli_option *option)
{
    for (const struct cli_option *own = cli_setting_options; own->name; own++)
        if (own == option)
            return strcmp(own->name, "modulo") != 0;
    return false;
}

static bool make_room(struct cli_subject *subject, struct i4_error *error)
{
    const struct i4_multistage *net = subject->stages;
    if (net->size > I4_PLAN_MOST)
        return i4_fail(error, "switches are set for at most %d terminals", I4_PLAN_MOST);
    subject->states = calloc(net->columns, net->rows);
    subject->outputs = calloc(net->size, sizeof *subject->outputs);
    return (subject->states && subject->outputs) || i4_fail_memory(error);
}

bool cli_subject_set_switches(struct cli *cli, struct cli_subject *subject)
{
    struct i4_error error;
    const char *first = NULL;
    for (size_t i = 0; i < cli->given_count; i++) {
        const char *name = cli->given[i].option->name;
        if (!sets_switches(cli->given[i].option))
            continue;
        if (first && (strcmp(first, "set") != 0 || strcmp(name, "set") != 0)) {
            cli_refuse(cli, "--%s and --%s both set the switches: give one", first, name);
            return false;
        }
        if (!cli_subject_need_stages(cli, subject, "setting switches"))
            return false;
        if (!first && !make_room(subject, &error))
            return report(cli, &error, NULL);
        if (!read_states(cli, subject, &cli->given[i], &error))
            return report(cli, &error, name);
        first = name;
    }
    if (cli_value(cli, "modulo") && !cli_value(cli, "shift")) {
        cli_refuse(cli, "--modulo goes with --shift");
        return false;
    }
    return !first || i4_states_apply(subject->stages, subject->states, subject->outputs, &error) ||
           report(cli, &error, first);
}

void cli_subject_close(struct cli_subject *subject)
{
    i4_plan_free(subject->plan);
    i4_pairs_free(&subject->pairs);
    free(subject->failed.items);
    free(subject->states);
    free(subject->outputs);
    i4_network_free(subject->network);
}
