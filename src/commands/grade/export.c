#include "commands/grade/export.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/csv.h"

static double score_of(const struct i4_lab *lab, const struct i4_mark *mark)
{
    return (double)mark->passed / (double)lab->trials;
}

static double points_of(const struct i4_lab *lab, const struct i4_mark *mark)
{
    return lab->points * (double)mark->passed / (double)lab->trials;
}

static bool has_statistic(const struct i4_lab *lab, const struct i4_mark *mark, size_t which)
{
    return mark->verdict != I4_VERDICT_ERROR &&
           (lab->config.costs[I4_CLASS_HOP] ||
            strcmp(i4_statistic_names[which], "route_steps") != 0);
}

static json_t *json_of_stats(const struct i4_lab *lab, const struct i4_mark *mark)
{
    json_t *stats = json_object();
    for (size_t i = 0; i < I4_STATISTICS; i++) {
        const double value = i4_statistic(&mark->stats, i);
        json_object_set_new(stats, i4_statistic_names[i],
                            !has_statistic(lab, mark, i) ? json_null()
                            : i < I4_COUNTED_STATISTICS  ? i4_json_count((uint64_t)value)
                                                         : json_real(value));
    }
    return stats;
}

static json_t *json_of_mismatch(const struct i4_lab *lab, const struct i4_mismatch *mismatch)
{
    const struct i4_lab_place *output = &lab->places[mismatch->place];
    const struct i4_place *place = &output->place;
    const size_t pes = lab->config.pes;
    return json_pack(
        "{so so so so so so}", "place", i4_json_text(output->text), "index",
        i4_json_count(mismatch->index), "row",
        place->kind == I4_PLACE_ROWS ? i4_json_count(mismatch->index / pes) : json_null(), "pe",
        i4_place_is_spread(place) ? i4_json_count(mismatch->index % pes) : json_null(), "expected",
        i4_json_word(mismatch->expected, place->type), "got",
        i4_json_word(mismatch->got, place->type));
}

static json_t *json_of_mark(const struct i4_lab *lab, const struct i4_mark *mark)
{
    json_t *result = json_pack(
        "{so ss sf sf so so so so}", "file", i4_json_text(mark->submission->name), "verdict",
        i4_verdict_name(mark->verdict), "score", score_of(lab, mark), "points",
        points_of(lab, mark), "passed", i4_json_count(mark->passed), "trials",
        i4_json_count(lab->trials), "message", i4_json_text(i4_text_string(&mark->message)),
        "details", i4_json_text(i4_text_string(&mark->details)));
    if (mark->verdict != I4_VERDICT_ERROR) {
        json_object_set_new(result, "trial", i4_json_count(mark->trial + 1));
        json_object_set_new(result, "stats", json_of_stats(lab, mark));
    }
    if (mark->verdict == I4_VERDICT_WRONG)
        json_object_set_new(result, "mismatch", json_of_mismatch(lab, &mark->mismatch));
    return result;
}

json_t *i4_json_marks(const struct i4_batch *batch)
{
    json_t *results = json_array();
    for (size_t i = 0; i < batch->count; i++)
        json_array_append_new(results, json_of_mark(batch->lab, &batch->marks[i]));
    return results;
}

void i4_format_marks_csv(const struct i4_batch *batch, struct i4_text *out)
{
    const struct i4_lab *lab = batch->lab;
    i4_text_add(out, "file,verdict,score,points,passed,trials,");
    for (size_t i = 0; i < I4_STATISTICS; i++)
        i4_text_printf(out, "%s,", i4_statistic_names[i]);
    i4_text_add(out, "message\n");
    for (const struct i4_mark *mark = batch->marks; mark < batch->marks + batch->count; mark++) {
        char number[I4_NUMBER_SIZE];
        i4_csv_add_text(out, mark->submission->name);
        i4_text_printf(out, ",%s,%s,", i4_verdict_name(mark->verdict),
                       i4_float_format(score_of(lab, mark), number));
        i4_text_printf(out, "%s,%zu,%" PRIu64 ",", i4_float_format(points_of(lab, mark), number),
                       mark->passed, lab->trials);
        for (size_t i = 0; i < I4_STATISTICS; i++)
            i4_text_printf(out, "%s,",
                           has_statistic(lab, mark, i)
                               ? i4_float_format(i4_statistic(&mark->stats, i), number)
                               : "");
        i4_csv_add_text(out, i4_text_string(&mark->message));
        i4_text_add(out, "\n");
    }
}

static json_t *gradescope_test(const struct i4_lab *lab, const struct i4_mark *mark)
{
    struct i4_text output = {0};
    i4_text_printf(&output, "%s: %zu of %" PRIu64 " trials passed\n%s%s%s",
                   i4_verdict_name(mark->verdict), mark->passed, lab->trials,
                   i4_text_string(&mark->message), mark->message.length ? "\n" : "",
                   i4_text_string(&mark->details));
    json_t *test = json_pack(
        "{so ss sf sf ss so ss}", "name", i4_json_text(mark->submission->name), "name_format",
        "text", "score", points_of(lab, mark), "max_score", lab->points, "status",
        mark->verdict == I4_VERDICT_PASS ? "passed" : "failed", "output",
        output.failed ? NULL : i4_json_text(i4_text_string(&output)), "output_format", "text");
    i4_text_free(&output);
    return test;
}

/* Gradescope would add up the tests, and so reward handing in copies; the best one counts. */
void i4_format_gradescope(const struct i4_batch *batch, struct i4_text *out)
{
    json_t *tests = json_array();
    double best = 0;
    for (size_t i = 0; i < batch->count; i++) {
        out->failed |=
            json_array_append_new(tests, gradescope_test(batch->lab, &batch->marks[i])) != 0;
        best = fmax(best, points_of(batch->lab, &batch->marks[i]));
    }
    json_t *results = json_pack("{sf so}", "score", best, "tests", tests);
    i4_json_format(results, out);
    i4_text_add(out, "\n");
    out->failed |= i4_json_lost_memory();
    json_decref(results);
}
