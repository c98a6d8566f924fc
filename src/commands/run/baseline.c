/* The measured speed-up: the clocks of another program, usually a serial one, over ours. */
#include <math.h>

#include "base/file.h"
#include "commands/run/run.h"

/* Sums that are taken in another order differ in their last digits. */
static const double tolerance = 1e-9;

bool i4_run_check_rereading(struct i4_request *request, const struct i4_setup *setup,
                            const char *option)
{
    const bool rereads_program = strcmp(option, "sweep") == 0;
    for (size_t i = 0; i < setup->load_files.count + rereads_program; i++) {
        const char *path =
            i < setup->load_files.count ? setup->load_files.items[i] : request->arguments[0];
        if (strcmp(path, "-") == 0 || i4_file_is(path, I4_FILE_SPECIAL)) {
            i4_refuse(request,
                      "--%s reads each input again, which a pipe does not allow; save %s as a file",
                      option, strcmp(path, "-") == 0 ? "standard input" : path);
            return false;
        }
    }
    return true;
}

/* Our own options say nothing about the baseline's size. A single PE needs all the memory. */
static void choose_machine(struct i4_layers *layers, const struct i4_config *ours)
{
    *layers = (struct i4_layers){.of[I4_LAYER_FALLBACK] = {.pes = 1, .memory = I4_ADDRESS_SPACE}};
    for (size_t i = 0; i < I4_COSTS; i++) {
        layers->of[I4_LAYER_OPTIONS].costs[i] = ours->costs[i];
        layers->of[I4_LAYER_OPTIONS].cost_given[i] = true;
    }
}

static bool start(struct i4_request *request, const char *path, struct i4_error *error)
{
    struct i4_run_state *state = request->state;
    struct i4_session_program *baseline = &state->baseline;
    struct i4_setup setup = state->program.setup;
    choose_machine(&setup.assembler.layers, &state->program.machine->config);
    baseline->program = i4_setup_program(&setup, path, &request->diagnostics, error);
    if (baseline->program)
        baseline->machine =
            i4_setup_last_machine(&setup, baseline->program, &request->diagnostics, error);
    return baseline->machine != NULL;
}

enum i4_exit i4_baseline_run(struct i4_request *request)
{
    struct i4_run_state *state = request->state;
    const char *path = i4_option_value(request, "baseline");
    struct i4_error error;
    if (!path)
        return I4_EXIT_OK;
    if (state->program.replay)
        return i4_refuse(request, "--baseline cannot go with --lab");
    if (!i4_run_check_rereading(request, &state->program.setup, "baseline"))
        return I4_EXIT_REFUSED;
    i4_request_close_program(&state->baseline);
    if (!start(request, path, &error)) {
        i4_error_prefix(&error, "--baseline");
        return i4_request_fail(request, &error);
    }
    const enum i4_stop stop = i4_run_quietly(state->baseline.machine, state->program.max_steps);
    const enum i4_exit status = i4_run_report_stop(request, state->baseline.machine, stop);
    if (status != I4_EXIT_OK)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE,
                           (struct i4_location){.file = path},
                           "the baseline did not finish, so there is no speed-up to measure");
    return status;
}

json_t *i4_json_run(const struct i4_machine *machine)
{
    return json_pack("{so so}", "machine", i4_json_config(&machine->config), "stats",
                     i4_json_stats(machine));
}

static json_t *ratio(double dividend, double divisor)
{
    return divisor > 0 ? json_real(dividend / divisor) : json_null();
}

void i4_json_add_speedup(json_t *object, const json_t *base, uint32_t pes)
{
    const double theirs = (double)i4_json_count_of(json_object_get(base, "stats"), "clocks");
    const double ours = (double)i4_json_count_of(json_object_get(object, "stats"), "clocks");
    const double base_pes = (double)i4_json_count_of(json_object_get(base, "machine"), "pes");
    const double speedup = ours > 0 ? theirs / ours : 0;
    json_object_set_new(object, "speedup_measured", ratio(theirs, ours));
    json_object_set_new(object, "efficiency", ratio(speedup, ours > 0 ? pes : 0));
    json_object_set_new(object, "efficiency_relative",
                        ratio(speedup * base_pes, ours > 0 ? pes : 0));
}

static bool agree(uint64_t ours, uint64_t theirs, enum i4_type type)
{
    const double a = i4_word_float(ours);
    const double b = i4_word_float(theirs);
    return ours == theirs ||
           (type == I4_TYPE_FLOAT &&
            ((isnan(a) && isnan(b)) ||
             (isfinite(a - b) && fabs(a - b) <= tolerance * fmax(fabs(a), fabs(b)))));
}

/* A place may be longer on one machine, as a sum is that every PE holds. Its start is compared. */
static void compare_place(struct i4_request *request, const char *name)
{
    const struct i4_run_state *state = request->state;
    const struct i4_machine *machines[] = {state->program.machine, state->baseline.machine};
    struct i4_place places[2];
    struct i4_error error;
    if (!i4_place_parse(machines[0], name, &places[0], &error) ||
        !i4_place_parse(machines[1], name, &places[1], &error)) {
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_WARNING, (struct i4_location){0},
                           "cannot compare %s with the baseline: %s", name, error.message);
        return;
    }
    for (size_t i = 0; i < I4_MIN(places[0].words, places[1].words); i++) {
        const uint64_t ours = i4_place_get(machines[0], &places[0], i);
        const uint64_t theirs = i4_place_get(machines[1], &places[1], i);
        char texts[2][I4_NUMBER_SIZE];
        if (agree(ours, theirs, places[0].type))
            continue;
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_WARNING, (struct i4_location){0},
                           "%s differs from the baseline: element %zu is %s here, and %s there",
                           name, i, i4_word_format(ours, places[0].type, texts[0]),
                           i4_word_format(theirs, places[1].type, texts[1]));
        return;
    }
}

void i4_baseline_compare(struct i4_request *request)
{
    struct i4_text text = {0};
    for (size_t i = 0; i < request->given_count; i++)
        if (i4_place_option(&request->given[i], &text) && !text.failed)
            compare_place(request, text.bytes);
    request->out.failed |= text.failed;
    i4_text_free(&text);
}
