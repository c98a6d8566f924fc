/* The input is read as a trace, as a traffic matrix and as a pattern, and what is accepted is run.
 */
#include "sim/traffic.h"

#include "fuzz/fuzz.h"
#include "sim/bound.h"
#include "sim/load.h"
#include "sim/trace.h"

enum { MAX_FLITS_RUN = 20000 };

static void try_traffic(const struct i4_model *model, struct i4_traffic *traffic, bool is_open)
{
    struct i4_error error;
    struct i4_sim_outcome outcome;
    double bound = 0;
    if (is_open) {
        fuzz_require(i4_bound_find(model, traffic, &bound, &error) && bound > 0 && bound <= 1);
        fuzz_require(i4_load_run(model, traffic, 0.5, &(struct i4_monitor){0}, &outcome, &error));
        fuzz_require(outcome.deadlock.count == 0);
    }
    i4_traffic_close(traffic);
}

static void try_all(const struct i4_model *model, const struct i4_job *job,
                    const struct i4_text *text)
{
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    struct i4_sim_outcome outcome;
    struct i4_trace trace = {0};
    if (i4_trace_parse(&trace, "t", text, job->ranks, &diagnostics, &error) &&
        trace.count * trace.longest < MAX_FLITS_RUN) {
        fuzz_require(i4_trace_run(model, &trace, job, &(struct i4_monitor){0}, &outcome, &error));
        fuzz_require(outcome.packets == trace.count);
    }
    i4_trace_free(&trace);
    struct i4_table matrix = {.type = I4_TYPE_FLOAT};
    struct i4_traffic traffic;
    if (i4_table_parse("m", i4_text_string(text), text->length, &matrix, &diagnostics, &error))
        try_traffic(model, &traffic, i4_traffic_open_matrix(&traffic, job, &matrix, &error));
    free(matrix.words);
    try_traffic(model, &traffic, i4_traffic_open(&traffic, job, i4_text_string(text), 1, &error));
    i4_diagnostics_free(&diagnostics);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct i4_text text = {0};
    struct i4_error error;
    struct i4_job job;
    i4_text_append(&text, data, size);
    struct i4_network *network = i4_network_new("ring:4", NULL, &error);
    struct i4_sim_settings settings = i4_sim_defaults(network);
    settings.warmup = settings.cycles = 40;
    struct i4_model *model = i4_model_new(network, &settings, &error);
    fuzz_require(i4_job_open(&job, network, 0, I4_PLACEMENT_CONTIGUOUS, 1, &error));
    try_all(model, &job, &text);
    i4_job_close(&job);
    i4_model_free(model);
    i4_network_free(network);
    i4_text_free(&text);
    return 0;
}
