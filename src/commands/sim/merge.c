/* illiac net merge */
#include "base/decode.h"
#include "base/file.h"
#include "commands/sim/sim.h"

enum { MAX_SHARD_BYTES = 64 << 20 };

struct merger {
    json_t *first; /* the answer of the first shard */
    const char *first_path;
    json_t *seen;  /* for each index that was met, as a key, the file's name */
    json_t *tasks; /* of the whole sweep; null until a shard brings one */
};

static json_t *load(const char *path, struct i4_error *error)
{
    struct i4_text text = {0};
    json_t *answer = NULL;
    json_error_t problem;
    if (i4_file_read(path, MAX_SHARD_BYTES, "a shard", &text, error)) {
        if (i4_text_decode(&text, NULL, error)) {
            answer =
                json_loadb(i4_text_string(&text), text.length, JSON_REJECT_DUPLICATES, &problem);
            if (!answer)
                (void)i4_fail(error,
                              "line %d: %s; a shard is what 'net sim --shard I/N --json' "
                              "prints",
                              problem.line, problem.text);
        }
        if (!answer)
            i4_error_prefix(error, "%s", path);
    }
    i4_text_free(&text);
    return answer;
}

static json_int_t shard_field(json_t *answer, const char *key)
{
    return json_integer_value(json_object_get(json_object_get(answer, "shard"), key));
}

static bool check_form(json_t *answer, struct i4_error *error)
{
    const json_int_t index = shard_field(answer, "index");
    const json_int_t tasks = shard_field(answer, "tasks");
    const double version = i4_sim_number(answer, "version");
    if (strcmp(i4_json_string_of(answer, "status"), "interrupted") == 0)
        return i4_fail(error, "this shard was interrupted; run it again");
    if (version > I4_SIM_FORMAT)
        return i4_fail(error, "its format is version %g, and this illiac reads version %d", version,
                       I4_SIM_FORMAT);
    if (version != I4_SIM_FORMAT || index < 1 || index > shard_field(answer, "count") ||
        shard_field(answer, "count") > I4_SIM_MAX_SHARDS || tasks < 1 || tasks > I4_SIM_MAX_RUNS ||
        !json_is_object(json_object_get(answer, "settings")))
        return i4_fail(error, "this is not the answer of 'net sim --shard I/N --json'");
    return true;
}

static const char *first_difference(json_t *a, json_t *b)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (a, key, value)
        if (!json_equal(value, json_object_get(b, key)))
            return key;
    return NULL;
}

static bool check_belongs(const struct merger *merger, json_t *answer, struct i4_error *error)
{
    json_t *ours = json_object_get(merger->first, "settings");
    json_t *theirs = json_object_get(answer, "settings");
    const char *key = first_difference(ours, theirs);
    key = key ? key : first_difference(theirs, ours);
    if (!key && (shard_field(answer, "count") != shard_field(merger->first, "count") ||
                 shard_field(answer, "tasks") != shard_field(merger->first, "tasks")))
        key = "shard";
    return !key || i4_fail(error, "it is from another sweep than %s: they differ in \"%s\"",
                           merger->first_path, key);
}

static bool take_points(struct merger *merger, json_t *answer, const char *list,
                        struct i4_error *error)
{
    json_t *points = json_object_get(answer, list);
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *point = json_array_get(points, i);
        json_t *task = json_object_get(point, "task");
        const size_t number = (size_t)json_integer_value(task);
        const char *invalid = i4_sim_invalid_key(point);
        if (!json_is_integer(task) || !json_is_null(json_array_get(merger->tasks, number)))
            invalid = "task";
        if (invalid)
            return i4_fail(error, "item %zu of \"%s\" has no valid \"%s\"", i + 1, list, invalid);
        json_object_del(point, "task");
        json_array_set(merger->tasks, number, point);
    }
    return true;
}

static bool take_shard(struct merger *merger, json_t *answer, const char *path,
                       struct i4_error *error)
{
    if (!check_form(answer, error))
        return false;
    if (!merger->first) {
        merger->first = json_incref(answer);
        merger->first_path = path;
        for (json_int_t i = 0; i < shard_field(answer, "tasks"); i++)
            json_array_append_new(merger->tasks, json_null());
    }
    if (!check_belongs(merger, answer, error))
        return false;
    char key[I4_NUMBER_SIZE];
    i4_word_format((uint64_t)shard_field(answer, "index"), I4_TYPE_INT, key);
    if (json_object_get(merger->seen, key))
        return i4_fail(error, "shard %s came already, in %s", key,
                       i4_json_string_of(merger->seen, key));
    json_object_set_new(merger->seen, key, i4_json_text(path));
    return take_points(merger, answer, "points", error) &&
           take_points(merger, answer, "saturation", error);
}

static bool check_complete(const struct merger *merger, struct i4_error *error)
{
    const size_t shards = (size_t)shard_field(merger->first, "count");
    for (size_t i = 0; i < json_array_size(merger->tasks); i++) {
        if (!json_is_null(json_array_get(merger->tasks, i)))
            continue;
        return i4_fail(error, "shard %zu/%zu is missing or incomplete (%zu of the %zu were given)",
                       i % shards + 1, shards, json_object_size(merger->seen), shards);
    }
    return true;
}

static bool merge(struct i4_request *request, struct merger *merger, struct i4_error *error)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        json_t *answer = load(request->arguments[i], error);
        if (!answer)
            return false;
        const bool is_taken = take_shard(merger, answer, request->arguments[i], error);
        json_decref(answer);
        if (!is_taken) {
            i4_error_prefix(error, "%s", request->arguments[i]);
            return false;
        }
    }
    if (!check_complete(merger, error))
        return false;
    json_t *points = json_array();
    json_t *searches = json_array();
    for (size_t i = 0; i < json_array_size(merger->tasks); i++) {
        json_t *point = json_array_get(merger->tasks, i);
        json_array_append(json_object_get(point, "carried") ? searches : points, point);
    }
    i4_answer_set(request, "version", json_integer(I4_SIM_FORMAT));
    i4_answer_set(request, "settings", json_incref(json_object_get(merger->first, "settings")));
    i4_answer_set(request, "points", points);
    i4_answer_set(request, "saturation", searches);
    return true;
}

static enum i4_exit run(struct i4_request *request)
{
    struct merger merger = {.seen = json_object(), .tasks = json_array()};
    struct i4_error error;
    const bool is_merged = merge(request, &merger, &error);
    json_decref(merger.first);
    json_decref(merger.seen);
    json_decref(merger.tasks);
    if (i4_json_lost_memory())
        return i4_refuse(request, "out of memory");
    return is_merged ? i4_sim_finish_sweep(request) : i4_request_fail(request, &error);
}

const struct i4_command i4_net_merge_command = {
    .name = "merge",
    .arguments = "SHARD.json…",
    .summary = "join the shards of a sweep",
    .details = "Each file is what 'illiac net sim … --shard I/N --json' printed. The result is\n"
               "the same as that of the whole sweep in one run.",
    .example = "illiac net merge shard-*.json --csv sweep.csv --plot sweep.svg",
    .min_arguments = 1,
    .max_arguments = I4_MANY_ARGUMENTS,
    .options = {i4_sim_output_options},
    .run = run,
    .render = i4_sim_render_sweep,
};
