/* illiac net permute --recirculate */
#include "net/recirculate/recirculate.h"

#include <inttypes.h>

#include "commands/exercises/subject.h"

enum { MAX_LISTED_SENDERS = 16, MAX_PROGRAM_LINES_SHOWN = 60 };

/* ---- The answer ---- */

/* `nodes` has the place of each pair's word, before the pass and then after it. */
static json_t *json_pass(const struct i4_recirculation *schedule, uint32_t pass, uint32_t *nodes)
{
    const struct i4_pairs *pairs = schedule->pairs;
    const uint32_t node_count = i4_network_shape(schedule->network)->nodes;
    bool sends[I4_RECIRCULATE_MAX] = {false};
    uint32_t word_at[I4_RECIRCULATE_MAX];
    for (size_t pair = 0; pair < pairs->count; pair++) {
        if (schedule->moves[pass * pairs->count + pair]) {
            sends[nodes[pair]] = true;
            word_at[nodes[pair]] = pairs->sources[pair];
        }
    }
    i4_recirculation_step(schedule, pass, nodes);
    char mask[I4_RECIRCULATE_MAX + 1] = "";
    uint32_t senders[I4_RECIRCULATE_MAX];
    uint32_t receivers[I4_RECIRCULATE_MAX];
    size_t count = 0;
    for (uint32_t node = 0; node < node_count; node++) {
        mask[node] = sends[node] ? '1' : '0';
        if (!sends[node])
            continue;
        senders[count] = node;
        receivers[count] = i4_network_neighbour(schedule->network, node, schedule->ports[pass]);
        word_at[count++] = word_at[node];
    }
    char function[I4_PORT_NAME_SIZE];
    char pattern[I4_MASK_PATTERN_SIZE];
    return json_pack("{ss ss ss? so so so}", "function",
                     i4_recirculation_function(schedule, pass, function), "mask", mask, "pattern",
                     i4_mask_pattern(sends, node_count, pattern) ? pattern : NULL, "senders",
                     i4_json_numbers(senders, count), "receivers",
                     i4_json_numbers(receivers, count), "words", i4_json_numbers(word_at, count));
}

static void add_program(const json_t *answer, struct i4_text *out)
{
    i4_text_add(out, i4_json_string_of(answer, "program"));
}

/* A schedule that has no program is an error only if one was asked for. */
static enum i4_exit set_program(struct i4_request *request, const struct i4_recirculation *schedule)
{
    struct i4_error error;
    struct i4_text program = {0};
    if (i4_recirculation_program(schedule, &program, &error)) {
        i4_answer_set(request, "program", i4_net_take_text(request, &program));
        return i4_request_save(request, "program", add_program) ? I4_EXIT_OK : I4_EXIT_REFUSED;
    }
    i4_text_free(&program);
    i4_answer_set(request, "program", json_null());
    return error.kind == I4_ERROR_INPUT && !i4_option_value(request, "program")
               ? I4_EXIT_OK
               : i4_request_fail(request, &error);
}

static enum i4_exit set_schedule(struct i4_request *request,
                                 const struct i4_recirculation *schedule)
{
    uint32_t nodes[I4_RECIRCULATE_MAX];
    memcpy(nodes, schedule->pairs->sources, schedule->pairs->count * sizeof *nodes);
    json_t *passes = json_array();
    for (uint32_t pass = 0; pass < schedule->passes; pass++)
        json_array_append_new(passes, json_pass(schedule, pass, nodes));
    i4_answer_set(request, "passes", json_integer(schedule->passes));
    i4_answer_set(request, "passes_exact", json_boolean(schedule->passes == schedule->lower_bound));
    i4_answer_set(request, "lower_bound", json_integer(schedule->lower_bound));
    i4_answer_set(request, "schedule", passes);
    return set_program(request, schedule);
}

enum i4_exit i4_answer_recirculation(struct i4_request *request, const struct i4_subject *subject)
{
    struct i4_error error;
    struct i4_recirculation schedule;
    const bool found = i4_recirculation_find(subject->network, &subject->pairs, &schedule, &error);
    if (!found && error.kind == I4_ERROR_INPUT)
        i4_error_prefix(&error, "--recirculate");
    const enum i4_exit status =
        found ? set_schedule(request, &schedule) : i4_request_fail(request, &error);
    i4_recirculation_free(&schedule);
    return status;
}

/* ---- The text ---- */

static void add_row(struct i4_text *rows, const json_t *pass, size_t number)
{
    const struct i4_json_numbers senders = i4_json_numbers_of(pass, "senders");
    const struct i4_json_numbers receivers = i4_json_numbers_of(pass, "receivers");
    const struct i4_json_numbers words = i4_json_numbers_of(pass, "words");
    const char *mask = i4_json_string_of(pass, "mask");
    i4_text_printf(rows, "%zu\t%s\t%s\t%s\t", number + 1, i4_json_string_of(pass, "function"),
                   strlen(mask) <= I4_MAX_SHOWN ? mask : "…", i4_json_string_of(pass, "pattern"));
    if (senders.count > MAX_LISTED_SENDERS)
        i4_text_printf(rows, "%zu words", senders.count);
    for (size_t i = 0; senders.count <= MAX_LISTED_SENDERS && i < senders.count; i++) {
        i4_text_printf(rows, "%s%" PRIu32 "→%" PRIu32, i ? " " : "", senders.items[i],
                       receivers.items[i]);
        if (words.items[i] != senders.items[i])
            i4_text_printf(rows, "(%" PRIu32 ")", words.items[i]);
    }
    i4_text_add(rows, "\n");
}

static void print_schedule(struct i4_request *request, const json_t *schedule)
{
    const size_t passes = json_array_size(schedule);
    struct i4_text rows = {0};
    i4_text_add(&rows, "pass\tfunction\tmask\taddress\tmoves\n");
    for (size_t i = 0; i < passes && i < I4_MAX_SHOWN; i++)
        add_row(&rows, json_array_get(schedule, i), i);
    i4_print(request, "\n");
    i4_net_print_table(request, &rows, true, 1U << 0);
    if (passes > I4_MAX_SHOWN)
        i4_print(request, "  … and %zu more; --json has them all\n", passes - I4_MAX_SHOWN);
    i4_print_styled(request, I4_STYLE_DIM,
                    "\nThe mask has a 1 for each node that sends, node 0 first; the address is the "
                    "same set,\nwhere X is either bit. 4→5(0) passes on the word that started at "
                    "0. A word may wait.\n");
}

static void print_program(struct i4_request *request, const char *program)
{
    size_t lines = 0;
    for (const char *at = program; (at = strchr(at, '\n')); at++)
        lines++;
    if (i4_option_value(request, "program") || lines == 0)
        return;
    if (lines <= MAX_PROGRAM_LINES_SHOWN)
        i4_print(request, "\n%s", program);
    i4_print_styled(request, I4_STYLE_DIM,
                    "\n--program OUT.asm saves %s; run it with --dump RESULT.\n",
                    lines <= MAX_PROGRAM_LINES_SHOWN ? "this program" : "it as a program");
}

void i4_render_recirculation(struct i4_request *request, const json_t *answer)
{
    const uint64_t passes = i4_json_count_of(answer, "passes");
    i4_print_styled(request, I4_STYLE_BOLD, "%" PRIu64 " pass%s", passes, passes == 1 ? "" : "es");
    if (i4_net_flag(answer, "passes_exact"))
        i4_print(request, " (proved to be the fewest)\n");
    else
        i4_print(request, " (an upper bound; at least %" PRIu64 " are needed)\n",
                 i4_json_count_of(answer, "lower_bound"));
    if (passes > 0)
        print_schedule(request, json_object_get(answer, "schedule"));
    print_program(request, i4_json_string_of(answer, "program"));
}
