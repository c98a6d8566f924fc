/* illiac lab new. Unless they are named, the inputs are the names whose first use in the reference
 * is a load, and the outputs those whose last use is a store:
 *
 *     LDA X ; STA TMP ; ADRN TMP ; STA Y        X is an input, Y an output, and TMP neither */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "commands/grade/grade.h"
#include "commands/program.h"
#include "isa/effects.h"

enum { LAB_FILE, STARTER, SHEET, FILES };

static const char *const file_names[FILES] = {"lab.json", "starter.asm", "README.md"};

static const struct i4_option options[] = {
    {"input", "PLACE", "gets random values (default: what is loaded first); repeatable", 0},
    {"output", "PLACE", "is compared (default: what is stored last); repeatable", 0},
    {"title", "TEXT", "of the lab", 0},
    {0},
};

struct scaffold {
    struct i4_session_program reference;
    struct i4_text paths[FILES];
    struct i4_text texts[FILES];
    json_t *json;
    struct i4_lab lab;
};

static json_t *new_input(void)
{
    return json_pack("{si si}", "min", -100, "max", 100);
}

static bool guess_places(const struct i4_program *program, json_t *inputs, json_t *outputs)
{
    const uint32_t data = I4_STATE_MEMORY | I4_STATE_SHARED;
    struct use {
        bool is_used;
        bool is_loaded_first;
        bool is_stored_last;
    } *uses = calloc(program->symbol_count + 1, sizeof *uses);
    for (uint32_t pc = 0; uses && pc < program->length; pc++) {
        struct use *use = &uses[program->origins[pc].name];
        const bool stores = i4_instruction_writes(&program->code[pc]) & data;
        if (!stores && (i4_instruction_writes(&program->code[pc]) & I4_STATE_OUTPUT))
            continue;
        *use = (struct use){true, use->is_used ? use->is_loaded_first : !stores, stores};
    }
    for (uint32_t i = 0; uses && i < program->symbol_count; i++) {
        if (inputs && uses[i + 1].is_loaded_first)
            json_object_set_new(inputs, program->symbols[i].name, new_input());
        if (outputs && uses[i + 1].is_stored_last)
            json_array_append_new(outputs, i4_json_text(program->symbols[i].name));
    }
    const bool good = uses;
    free(uses);
    return good;
}

static json_t *option_json(const char *value)
{
    uint64_t number = 0;
    struct i4_error error;
    return i4_count_parse(value, 0, INT64_MAX, &number, &error) ? json_integer((json_int_t)number)
                                                                : i4_json_text(value);
}

/* Each machine option becomes the lab's key of the same name. */
static void copy_option(json_t *lab, const struct i4_given_option *given)
{
    const char *name = given->option->name;
    const size_t length = strcspn(given->value, "=");
    if (strcmp(name, "input") == 0) {
        json_object_set_new(json_object_get(lab, "inputs"), given->value, new_input());
    } else if (strcmp(name, "output") == 0) {
        json_array_append_new(json_object_get(lab, "outputs"), i4_json_text(given->value));
    } else if (strcmp(name, "define") == 0) {
        json_t *constant = json_stringn(given->value, length);
        if (!json_object_get(lab, name))
            json_object_set_new(lab, name, json_object());
        json_object_set_new(json_object_get(lab, name), json_string_value(constant),
                            option_json(given->value[length] ? given->value + length + 1 : "1"));
        json_decref(constant);
    } else if (strcmp(name, "json") != 0) {
        json_object_set_new(lab, name,
                            strcmp(name, "title") == 0 ? i4_json_text(given->value)
                                                       : option_json(given->value));
    }
}

/* The assembler advises --load for a matrix without a shape, but a lab draws its own inputs. */
static enum i4_exit assemble_reference(struct i4_request *request,
                                       struct i4_session_program *reference)
{
    const enum i4_exit status = i4_request_assemble(request, reference);
    bool lacks_shape = false;
    for (size_t i = 0; i < request->diagnostics.count; i++)
        lacks_shape |= strstr(request->diagnostics.items[i].message, "has no shape") != NULL;
    if (lacks_shape)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE,
                           (struct i4_location){.file = request->arguments[0]},
                           "for a lab, give each input its shape, as in --input A:4x3");
    return status;
}

static enum i4_exit draft(struct i4_request *request, struct scaffold *scaffold)
{
    const char *name = i4_path_name(request->arguments[0]);
    struct i4_setup *setup = &scaffold->reference.setup;
    struct i4_error error;
    scaffold->json =
        json_pack("{si ss so s{} s[] si si}", "version", I4_LAB_VERSION, "title", "New lab",
                  "reference", i4_json_text(name), "inputs", "outputs", "trials", 5, "points", 10);
    enum i4_exit status = i4_request_configure(request, &scaffold->reference);
    for (size_t i = 0; status == I4_EXIT_OK && i < request->given_count; i++) {
        const struct i4_given_option *given = &request->given[i];
        const bool is_place = given->option == &options[0] || given->option == &options[1];
        copy_option(scaffold->json, given);
        if (is_place && !(i4_setup_set(setup, "place", given->value, &error) &&
                          i4_setup_set(setup, "shape", given->value, &error)))
            status = i4_request_fail(request, &error);
    }
    if (status == I4_EXIT_OK)
        status = assemble_reference(request, &scaffold->reference);
    if (status != I4_EXIT_OK)
        return status;
    json_t *outputs = json_object_get(scaffold->json, "outputs");
    if (!guess_places(scaffold->reference.program,
                      i4_option_value(request, "input") ? NULL
                                                        : json_object_get(scaffold->json, "inputs"),
                      json_array_size(outputs) ? NULL : outputs))
        return i4_refuse(request, "out of memory");
    return json_array_size(outputs)
               ? I4_EXIT_OK
               : i4_refuse(request,
                           "the reference stores into no name; give its result with --output");
}

/* A key on each line. */
static void format_lab(json_t *lab, struct i4_text *out)
{
    const char *key = NULL;
    json_t *value = NULL;
    i4_text_truncate(out, 0);
    json_object_foreach (lab, key, value) {
        i4_text_printf(out, "%s\n  \"%s\": ", out->length ? "," : "{", key);
        i4_json_format(value, out);
    }
    i4_text_add(out, "\n}\n");
}

/* Half as many again admits a clumsy parallel solution, but not a serial one. */
static uint64_t suggest_clocks(const struct i4_lab *lab)
{
    uint64_t clocks = 0;
    uint64_t step = 5;
    for (size_t trial = 0; trial < lab->trials; trial++)
        clocks = I4_MAX(clocks, lab->stats[trial].clocks + lab->stats[trial].clocks / 2);
    while (clocks > 100 * step)
        step *= 10;
    return (clocks / step + 1) * step;
}

static void add_declaration(struct i4_text *out, const struct i4_symbol *symbol)
{
    const char *type = symbol->type == I4_TYPE_INT ? "I" : "";
    i4_text_printf(out, "%s:%*s", symbol->name, (int)(7 - I4_MIN(strlen(symbol->name), (size_t)6)),
                   "");
    if (symbol->shape.rows)
        i4_text_printf(out, "%sMATRIX %" PRIu32 ", %" PRIu32 "\n", type, symbol->shape.rows,
                       symbol->shape.columns);
    else
        i4_text_printf(out, "%s%s %" PRIu32 "\n", type,
                       symbol->space == I4_SPACE_SHARED ? "SHARED" : "BLK", symbol->size);
}

static void add_starter(struct i4_text *out, const struct i4_lab *lab,
                        const struct i4_program *program)
{
    i4_text_add(out, "; README.md has the task. --lab lab.json gives this program its machine and "
                     "its data.\n\n");
    for (const struct i4_symbol *symbol = program->symbols;
         symbol < program->symbols + program->symbol_count; symbol++) {
        bool is_place = false;
        for (size_t i = 0; i < lab->setup.place_names.count; i++)
            is_place |= i4_strcasecmp(lab->setup.place_names.items[i], symbol->name) == 0;
        if (is_place && !symbol->implicit)
            add_declaration(out, symbol);
    }
    i4_text_add(out, "\n        ; Write your program here.\n        HALT\n");
}

static void add_sheet(struct i4_text *out, const struct i4_lab *lab, uint64_t clocks)
{
    i4_text_printf(out,
                   "# %s\n\nDescribe the task here. The machine has %" PRIu32
                   " PEs.\n\n| Name | Role | Contents |\n|---|---|---|\n",
                   lab->title, lab->config.pes);
    for (const struct i4_lab_place *place = lab->places; place < lab->places + lab->place_count;
         place++)
        i4_text_printf(out, "| `%s` | %s | %zu %s%s |\n", place->text,
                       place->input ? "input" : "output", place->place.words,
                       place->place.type == I4_TYPE_FLOAT ? "float" : "integer",
                       i4_plural(place->place.words));
    i4_text_printf(out,
                   "\n## Marking\n\nYour program is run on five sets of random inputs, each worth "
                   "2 points. It earns them if its output\n"
                   "is right and it takes at most %" PRIu64
                   " clocks. Mark your own work, and step through a trial that fails:\n\n"
                   "```sh\nilliac grade lab.json starter.asm\nilliac debug starter.asm --lab "
                   "lab.json --trial 1\n```\n",
                   clocks);
}

static enum i4_exit try_lab(struct i4_request *request, struct scaffold *scaffold)
{
    struct i4_text *text = &scaffold->texts[LAB_FILE];
    struct i4_error error;
    /* Preparing the lab repeats the reference's warnings. */
    i4_diagnostics_free(&request->diagnostics);
    format_lab(scaffold->json, text);
    if (text->failed || i4_json_lost_memory())
        return i4_refuse(request, "out of memory");
    if (!i4_lab_parse(&scaffold->lab, scaffold->paths[LAB_FILE].bytes, text, &request->diagnostics,
                      &error) ||
        !i4_lab_prepare(&scaffold->lab, &request->diagnostics, &error)) {
        i4_error_prefix(&error,
                        "with random inputs from -100 to 100 (--input chooses their places)");
        return i4_request_fail(request, &error);
    }
    const uint64_t clocks = suggest_clocks(&scaffold->lab);
    json_object_set_new(scaffold->json, "budget", json_pack("{sI}", "clocks", (json_int_t)clocks));
    format_lab(scaffold->json, text);
    add_starter(&scaffold->texts[STARTER], &scaffold->lab, scaffold->reference.program);
    add_sheet(&scaffold->texts[SHEET], &scaffold->lab, clocks);
    i4_answer_set(request, "lab", json_incref(scaffold->json));
    i4_answer_set(request, "reference_clocks", i4_json_count(scaffold->lab.stats->clocks));
    return I4_EXIT_OK;
}

/* A starter or a sheet that the teacher has already written is kept. */
static enum i4_exit write_files(struct i4_request *request, const struct scaffold *scaffold)
{
    struct i4_error error;
    i4_answer_set(request, "files", json_array());
    for (size_t i = 0; i < FILES; i++) {
        const char *path = scaffold->paths[i].bytes;
        if (i4_file_is(path, I4_FILE_REGULAR))
            continue;
        if (!i4_file_write(path, &scaffold->texts[i], &error))
            return i4_request_fail(request, &error);
        json_array_append_new(json_object_get(request->answer, "files"), i4_json_text(path));
    }
    return I4_EXIT_OK;
}

static enum i4_exit run(struct i4_request *request)
{
    struct scaffold scaffold = {0};
    enum i4_exit status = I4_EXIT_OK;
    for (size_t i = 0; i < FILES; i++) {
        i4_path_add_beside(&scaffold.paths[i], request->arguments[0], file_names[i]);
        status = scaffold.paths[i].failed ? i4_refuse(request, "out of memory") : status;
    }
    if (status == I4_EXIT_OK && i4_file_is(scaffold.paths[LAB_FILE].bytes, I4_FILE_REGULAR))
        status =
            i4_refuse(request, "%s exists already; put each lab's reference in a folder of its own",
                      scaffold.paths[LAB_FILE].bytes);
    if (status == I4_EXIT_OK)
        status = draft(request, &scaffold);
    if (status == I4_EXIT_OK)
        status = try_lab(request, &scaffold);
    if (status == I4_EXIT_OK)
        status = write_files(request, &scaffold);
    i4_lab_free(&scaffold.lab);
    json_decref(scaffold.json);
    i4_request_close_program(&scaffold.reference);
    for (size_t i = 0; i < FILES; i++) {
        i4_text_free(&scaffold.paths[i]);
        i4_text_free(&scaffold.texts[i]);
    }
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    const json_t *lab = json_object_get(answer, "lab");
    const json_t *files = json_object_get(answer, "files");
    const json_t *outputs = json_object_get(lab, "outputs");
    json_t *inputs = json_object_get(lab, "inputs");
    const char *name = NULL;
    const json_t *input = NULL;
    for (size_t i = 0; i < json_array_size(files); i++)
        i4_print(request, "Wrote %s\n", json_string_value(json_array_get(files, i)));
    i4_print(request, "Inputs, random from -100 to 100:%s",
             json_object_size(inputs) ? "" : " none");
    json_object_foreach (inputs, name, input)
        i4_print(request, " %s", name);
    i4_print(request, "\nOutputs:");
    for (size_t i = 0; i < json_array_size(outputs); i++)
        i4_print(request, " %s", json_string_value(json_array_get(outputs, i)));
    i4_print(request,
             "\nThe reference takes %" PRIu64 " clocks, so the budget is %" PRIu64
             ". Check these in lab.json.\n",
             i4_json_count_of(answer, "reference_clocks"),
             i4_json_count_of(json_object_get(lab, "budget"), "clocks"));
}

const struct i4_command i4_lab_new_command = {
    .name = "new",
    .arguments = "REFERENCE.asm",
    .summary = "make a lab from a model solution",
    .details = "It writes lab.json with a suggested budget, starter.asm and README.md beside\n"
               "the reference. No file of yours is replaced.",
    .example = "illiac lab new sum/reference.asm --input X --output TOTAL",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {options, i4_machine_options},
    .run = run,
    .render = render,
};
