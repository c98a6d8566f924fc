/* Words, places and PEs as JSON. */
#include <stdio.h>

#include "commands/debug/reply.h"

enum { MAX_LISTED_WORDS = 1 << 16, MAX_LISTED_ROWS = 256 };

json_t *i4_debug_json_word(struct i4_request *request, const struct i4_machine *machine,
                           const struct i4_selection *word)
{
    struct i4_selection place = *word;
    struct i4_text name = {0};
    uint32_t element[2];
    place.pe = I4_NO_PE;
    i4_selection_add_name(&name, machine, &place);
    json_t *object = json_pack("{so so}", "place", i4_json_text(i4_text_string(&name)), "pe",
                               word->pe == I4_NO_PE ? json_null() : json_integer(word->pe));
    const struct i4_symbol *matrix = i4_selection_element(machine, word, element);
    if (matrix)
        json_object_set_new(object, "element",
                            json_pack("{so sI sI}", "matrix", i4_json_text(matrix->name), "row",
                                      (json_int_t)element[0], "column", (json_int_t)element[1]));
    request->out.failed |= name.failed;
    i4_text_free(&name);
    return object;
}

static bool is_guessed_integer(const struct i4_selection *word, uint64_t value)
{
    return i4_selection_is_untyped(word) && value && i4_word_looks_integer(value);
}

void i4_debug_set_value(json_t *object, const char *key, const struct i4_selection *word,
                        uint64_t value)
{
    char other[32];
    snprintf(other, sizeof other, "%s_integer", key);
    json_object_set_new(object, key, i4_json_word(value, word->place.type));
    if (is_guessed_integer(word, value))
        json_object_set_new(object, other, i4_json_word(value, I4_TYPE_INT));
}

static json_t *values_of(const struct i4_machine *machine, const struct i4_selection *selection)
{
    json_t *values = json_array();
    const size_t count = i4_selection_count(machine, selection);
    for (size_t i = 0; i < count && !i4_json_lost_memory(); i++)
        json_array_append_new(
            values, i4_json_word(i4_selection_get(machine, selection, i), selection->place.type));
    return values;
}

static json_t *names_of_bits(uint64_t mode)
{
    json_t *names = json_array();
    for (size_t bit = 0; bit < I4_BITS; bit++)
        if (mode >> (I4_BITS - 1 - bit) & 1)
            json_array_append_new(names, json_string(i4_bit_names[bit]));
    return names;
}

static json_t *list_words(struct i4_request *request, const struct i4_machine *machine,
                          const struct i4_selection *selection)
{
    json_t *list = json_array();
    const size_t count = I4_MIN(i4_selection_count(machine, selection), MAX_LISTED_WORDS);
    for (size_t i = 0; i < count && !i4_json_lost_memory(); i++) {
        const struct i4_selection word = i4_selection_word(machine, selection, i);
        const uint64_t value = i4_selection_get(machine, &word, 0);
        json_t *object = i4_debug_json_word(request, machine, &word);
        i4_debug_set_value(object, "value", &word, value);
        if (word.place.kind == I4_PLACE_MODE && word.part == I4_PART_WHOLE)
            json_object_set_new(object, "mode", names_of_bits(value));
        else if (word.pe != I4_NO_PE && !i4_machine_is_enabled(machine, (size_t)word.pe))
            json_object_set_new(object, "disabled", json_true());
        json_array_append_new(list, object);
    }
    return list;
}

/* How the words of a selection are best laid out. */
static const char *form_of(const struct i4_machine *machine, const struct i4_selection *selection)
{
    if (selection->pe != I4_NO_PE || selection->part == I4_PART_INDEX)
        return "words";
    if (selection->part == I4_PART_BIT)
        return selection->bit == I4_E ? "mask" : "bits";
    if (selection->place.kind == I4_PLACE_MODE && !selection->has_type)
        return "modes";
    return i4_selection_seems_integer(machine, selection) ? "integers" : "table";
}

static void set_within(struct i4_request *request, const char *outer, const char *title,
                       json_t *value)
{
    json_t *key = i4_json_text(title);
    if (!json_object_get(request->answer, outer))
        i4_answer_set(request, outer, json_object());
    json_object_set_new(json_object_get(request->answer, outer), json_string_value(key), value);
    json_decref(key);
}

static void answer_grid(struct i4_request *request, const struct i4_machine *machine)
{
    i4_answer_set(request, "width", json_integer(machine->config.width));
    i4_answer_set(request, "mask_depth", json_integer(machine->control.mask_depth));
}

void i4_debug_answer_values(struct i4_request *request, const struct i4_machine *machine,
                            const char *title, const struct i4_selection *selection)
{
    const char *form = form_of(machine, selection);
    json_t *place = json_pack("{ss}", "form", form);
    if (strcmp(form, "words") == 0)
        json_object_set_new(place, "words", list_words(request, machine, selection));
    else if (selection->place.kind == I4_PLACE_MODE)
        answer_grid(request, machine);
    /* The text of a table is made from the machine, and its words may be very many. */
    if (selection->pe != I4_NO_PE || selection->part != I4_PART_WHOLE ||
        selection->place.kind == I4_PLACE_MODE || i4_request_wants_json(request))
        set_within(request, "dumps", title, values_of(machine, selection));
    if (selection->pe == I4_NO_PE && selection->place.shape.rows)
        set_within(request, "shapes", title, i4_json_shape(selection->place.shape));
    set_within(request, "places", title, place);
}

static struct i4_selection one_row(const struct i4_machine *machine, enum i4_place_kind kind,
                                   uint32_t address, enum i4_type type, int32_t pe)
{
    const size_t pes = machine->config.pes;
    return (struct i4_selection){{kind, type, address, .words = pes, .room = pes}, .pe = pe};
}

void i4_debug_answer_mask(struct i4_request *request, const struct i4_machine *machine)
{
    struct i4_selection mask = one_row(machine, I4_PLACE_MODE, 0, I4_TYPE_INT, I4_NO_PE);
    mask.part = I4_PART_BIT;
    i4_answer_set(request, "enabled", json_integer(i4_machine_count_enabled(machine)));
    i4_answer_set(request, "mask", values_of(machine, &mask));
    answer_grid(request, machine);
}

/* A register or a row of one PE, and what the last step did to it. */
static json_t *describe_held(struct i4_request *request, const struct i4_machine *machine,
                             const struct i4_step *step, const struct i4_selection *word)
{
    const uint64_t value = i4_selection_get(machine, word, 0);
    const uint32_t pe = (uint32_t)word->pe;
    const enum i4_type type = is_guessed_integer(word, value) ? I4_TYPE_INT : word->place.type;
    char text[I4_NUMBER_SIZE];
    json_t *object = i4_debug_json_word(request, machine, word);
    json_object_set(object, "name", json_object_get(object, "place"));
    json_object_del(object, "place");
    json_object_del(object, "pe");
    i4_debug_set_value(object, "value", word, value);
    json_object_set_new(object, "text", json_string(i4_word_format(value, type, text)));
    json_object_set_new(
        object, "changed",
        json_boolean(value != i4_step_word_before(step, machine, &word->place, pe)));
    if (word->place.kind != I4_PLACE_ROWS)
        return object;
    json_object_set_new(object, "row", json_integer(word->place.address));
    if (i4_step_access(step, word->place.address, pe) == I4_ACCESS_READ)
        json_object_set_new(object, "read", json_true());
    return object;
}

static json_t *list_rows(struct i4_request *request, const struct i4_machine *machine,
                         const struct i4_step *step, uint32_t pe)
{
    json_t *list = json_array();
    size_t count = 0;
    for (uint32_t row = i4_rows_next_used(machine, 0); row < machine->config.memory;
         row = i4_rows_next_used(machine, row + 1)) {
        if (count++ >= MAX_LISTED_ROWS && i4_step_access(step, row, pe) == I4_ACCESS_NONE)
            continue;
        const struct i4_symbol *name = i4_program_name_at(machine->program, I4_SPACE_ROWS, row);
        const struct i4_selection word =
            one_row(machine, I4_PLACE_ROWS, row, name ? name->type : I4_TYPE_FLOAT, (int32_t)pe);
        json_array_append_new(list, describe_held(request, machine, step, &word));
    }
    return json_pack("{so so}", "memory", list, "rows_used", i4_json_count(count));
}

void i4_debug_answer_pe(struct i4_request *request, struct i4_debugger *debugger, uint32_t pe)
{
    const struct i4_machine *machine = debugger->machine;
    const struct i4_step *step = i4_debugger_last_step(debugger);
    request->out.failed |= !step;
    if (!step)
        return;
    json_t *registers = json_array();
    for (uint32_t r = 0; r < I4_REGISTERS; r++) {
        const struct i4_selection word = one_row(
            machine, I4_PLACE_REGISTER, r, r == I4_RGX ? I4_TYPE_INT : I4_TYPE_FLOAT, (int32_t)pe);
        json_array_append_new(registers, describe_held(request, machine, step, &word));
    }
    json_t *object = json_pack("{sI sb so so}", "number", (json_int_t)pe, "enabled",
                               i4_machine_is_enabled(machine, pe), "mode",
                               names_of_bits(i4_machine_mode(machine, pe)), "registers", registers);
    json_t *rows = list_rows(request, machine, step, pe);
    json_object_update(object, rows);
    json_decref(rows);
    i4_answer_set(request, "pe", object);
}
