/* --dump and --save. Words go straight from the machine to the text, the JSON or the file: as
 * jansson's values they would take eight times the memory. */
#include "base/file.h"
#include "commands/program.h"
#include "data/table.h"

static bool is_save(const struct i4_given_option *given)
{
    return strcmp(given->option->name, "save") == 0;
}

static const char *path_of(const struct i4_given_option *save)
{
    return strchr(save->value, '=') + 1;
}

const char *i4_place_option(const struct i4_given_option *given, struct i4_text *text)
{
    if (!is_save(given) && strcmp(given->option->name, "dump") != 0)
        return NULL;
    i4_text_truncate(text, 0);
    i4_text_append(text, given->value,
                   is_save(given) ? strcspn(given->value, "=") : strlen(given->value));
    return i4_text_string(text);
}

/* One --dump or --save. */
struct target {
    struct i4_request *request;
    const struct i4_machine *machine;
    const struct i4_given_option *given;
    const char *name; /* of the place */
    struct i4_place place;
};

/* One failure does not keep the other places from being visited, but an interrupt does. */
static enum i4_exit visit_targets(struct i4_request *request, const struct i4_machine *machine,
                                  bool (*visit)(const struct target *, struct i4_error *))
{
    enum i4_exit status = I4_EXIT_OK;
    struct i4_text text = {0};
    for (size_t i = 0; i < request->given_count && status != I4_EXIT_INTERRUPTED; i++) {
        const char *name = i4_place_option(&request->given[i], &text);
        struct target target = {request, machine, &request->given[i], name, {0}};
        struct i4_error error;
        if (!name ||
            (i4_place_parse(machine, name, &target.place, &error) && visit(&target, &error)))
            continue;
        if (error.kind == I4_ERROR_INTERRUPTED)
            status = i4_request_fail(request, &error);
        else
            status = i4_refuse(request, "--%s: %s", target.given->option->name,
                               text.failed ? "out of memory" : error.message);
    }
    i4_text_free(&text);
    return status;
}

/* A device or a pipe takes one table after another, but a file would keep only the last. */
static bool is_saved_before(const struct target *target, const char *path)
{
    if (strcmp(path, "-") == 0 || i4_file_is(path, I4_FILE_SPECIAL))
        return false;
    for (const struct i4_given_option *other = target->request->given; other < target->given;
         other++)
        if (is_save(other) &&
            (strcmp(path_of(other), path) == 0 || i4_path_is_same(path_of(other), path)))
            return true;
    return false;
}

static bool check(const struct target *target, struct i4_error *error)
{
    if (!is_save(target->given))
        return true;
    const char *path = path_of(target->given);
    if (target->request->json && strcmp(path, "-") == 0)
        return i4_fail(error, "standard output is taken by --json; use --dump");
    if (i4_path_is_same(path, target->request->arguments[0]))
        return i4_fail(error, "%s is the program itself", path);
    if (is_saved_before(target, path))
        return i4_fail(error, "%s is named twice; give each place a file of its own", path);
    return i4_table_check_path(path, error) && i4_file_check_writable(path, error);
}

enum i4_exit i4_request_check_places(struct i4_request *request, const struct i4_machine *machine)
{
    bool saves_picture = false;
    for (size_t i = 0; i < request->given_count; i++)
        saves_picture |=
            is_save(&request->given[i]) && i4_table_is_picture(path_of(&request->given[i]));
    if (i4_option_value(request, "stretch") && !saves_picture)
        return i4_refuse(request, "--stretch needs a picture to save, as in --save C=c.png");
    return visit_targets(request, machine, check);
}

static uint64_t word_at(const void *context, size_t index)
{
    const struct target *target = context;
    return i4_place_get(target->machine, &target->place, index);
}

static bool save(const struct target *target, struct i4_error *error)
{
    const struct i4_place *place = &target->place;
    const struct i4_table_source source = {
        .type = place->type,
        .count = place->words,
        .columns = i4_place_saved_shape(target->machine, place).columns,
        .word = word_at,
        .context = target,
        .white = target->machine->loaded_white,
        .stretch = i4_option_value(target->request, "stretch"),
        .diagnostics = &target->request->diagnostics,
    };
    return i4_table_write_from(path_of(target->given), &source, error);
}

/* A table for standard output is part of the text. */
static bool is_text(const struct target *target)
{
    return !is_save(target->given) || strcmp(path_of(target->given), "-") == 0;
}

static bool deliver(const struct target *target, struct i4_error *error)
{
    struct i4_request *request = target->request;
    if (is_save(target->given))
        i4_place_warn_if_unwritten(target->machine, &target->place, target->name,
                                   &request->diagnostics);
    else if (target->place.shape.rows)
        json_object_set_new(json_object_get(request->answer, "shapes"), target->name,
                            i4_json_shape(target->place.shape));
    return is_text(target) || save(target, error);
}

bool i4_request_save_place(struct i4_request *request, const struct i4_machine *machine,
                           const char *value, struct i4_error *error)
{
    const struct i4_given_option given = {&(struct i4_option){.name = "save"}, value};
    struct i4_text text = {0};
    struct target target = {request, machine, &given, i4_place_option(&given, &text), {0}};
    const char *path = path_of(&given);
    const bool saved =
        (!text.failed || i4_fail_memory(error)) &&
        ((*path && !is_text(&target)) || i4_fail(error, "name a file after the =")) &&
        (!i4_path_is_same(path, request->arguments[0]) ||
         i4_fail(error, "%s is the program itself", path)) &&
        i4_place_parse(machine, target.name, &target.place, error) &&
        i4_table_check_path(path, error) && deliver(&target, error);
    i4_text_free(&text);
    return saved;
}

static bool show(const struct target *target, struct i4_error *error)
{
    if (is_save(target->given))
        return !is_text(target) || save(target, error);
    i4_show_place(target->request, target->machine, target->given->value, &target->place);
    return true;
}

void i4_show_dumps(struct i4_request *request, const struct i4_machine *machine)
{
    visit_targets(request, machine, show);
}

static bool add_dump(const struct target *target, struct i4_error *error)
{
    struct i4_request *request = target->request;
    bool is_first = true;
    (void)error;
    for (const struct i4_given_option *other = request->given; other <= target->given; other++) {
        const bool is_earlier = other < target->given && other->option == target->given->option;
        if (is_save(target->given) || (is_earlier && !strcmp(other->value, target->given->value)))
            return true;
        is_first &= !is_earlier;
    }
    json_t *key = i4_json_text(target->given->value);
    i4_text_add(&request->out, is_first ? "" : ", ");
    i4_json_format(key, &request->out);
    json_decref(key);
    i4_text_add(&request->out, ": [");
    for (size_t i = 0; i < target->place.words && i4_request_flush_if_long(request); i++) {
        char text[I4_NUMBER_SIZE];
        i4_text_add(&request->out, i ? ", " : "");
        i4_text_add(&request->out, i4_json_word_text(word_at(target, i), target->place.type, text));
    }
    i4_text_add(&request->out, "]");
    return true;
}

static void add_dumps(struct i4_request *request, const void *machine)
{
    i4_text_add(&request->out, ", \"dumps\": {");
    request->out.failed |= visit_targets(request, machine, add_dump) != I4_EXIT_OK;
    i4_text_add(&request->out, "}");
}

/* An interrupt that stopped the run must not stop the saving of its results too. */
enum i4_exit i4_request_deliver(struct i4_request *request, const struct i4_machine *machine)
{
    atomic_store(i4_catch_interrupt(), false);
    i4_answer_set(request, "shapes", json_object());
    request->add_bulk = add_dumps;
    request->bulk_source = machine;
    request->has_results = true;
    return visit_targets(request, machine, deliver);
}
