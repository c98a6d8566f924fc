/* Which register, row or shared name the stage shows. */
#include <inttypes.h>
#include <stdio.h>

#include "view/view.h"

enum { NAMED_REGISTERS = I4_REGISTERS + 1 };

static struct i4_place one_row(const struct view *view, enum i4_place_kind kind, uint32_t address,
                               enum i4_type type)
{
    const size_t pes = view->run->machine->config.pes;
    return (struct i4_place){
        .kind = kind, .type = type, .address = address, .words = pes, .room = pes};
}

struct i4_place view_place_of_register(const struct view *view, int number)
{
    if (number == I4_REGISTERS)
        return one_row(view, I4_PLACE_MODE, 0, I4_TYPE_HEX);
    return one_row(view, I4_PLACE_REGISTER, (uint32_t)number,
                   number == I4_RGX ? I4_TYPE_INT : I4_TYPE_FLOAT);
}

struct i4_place view_place_of_row(const struct view *view, uint32_t row)
{
    const struct i4_symbol *name =
        i4_program_name_at(view->run->machine->program, I4_SPACE_ROWS, row);
    return one_row(view, I4_PLACE_ROWS, row, name ? name->type : I4_TYPE_FLOAT);
}

/* It takes the shape that it would be saved in. */
static struct view_matrix matrix_of(const struct view *view, struct i4_place place)
{
    place.shape = i4_place_saved_shape(view->run->machine, &place);
    return (struct view_matrix){.place = place};
}

/* Those declared with MATRIX; or if there are none, the first names. */
void view_forget_matrices(struct view *view)
{
    const struct i4_machine *machine = view->run->machine;
    const struct i4_program *program = machine->program;
    const bool has_shapes = view_has_matrices(view);
    view->has_chosen_matrices = false;
    view->matrix_count = 0;
    for (uint32_t i = 0; i < program->symbol_count && view->matrix_count < VIEW_MAX_MATRICES; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        if (symbol->space != I4_SPACE_ROWS || symbol->size == 0 ||
            (has_shapes && !symbol->shape.rows))
            continue;
        view->matrices[view->matrix_count++] =
            matrix_of(view, symbol->implicit ? view_place_of_row(view, symbol->address)
                                             : i4_place_of(machine, symbol));
    }
}

bool view_has_matrices(const struct view *view)
{
    const struct i4_program *program = view->run->machine->program;
    for (uint32_t i = 0; i < program->symbol_count; i++)
        if (program->symbols[i].shape.rows)
            return true;
    return false;
}

static bool read_place(const struct view *view, const char *text, bool is_alone,
                       struct i4_place *place, struct i4_error *error)
{
    if (!i4_place_parse(view->run->machine, text, place, error))
        return false;
    if (place->kind == I4_PLACE_ACAR || place->kind == I4_PLACE_BUFFER)
        return i4_fail(
            error, "%s is one word of the control unit; name a PE register, a row or a shared name",
            text);
    if (is_alone || place->words > 0)
        return is_alone || i4_place_is_spread(place) || place->shape.rows ||
               i4_fail(error, "%s is shared; show it alone, or give it a shape, as in %s:4x4", text,
                       text);
    return i4_fail(error, "%s has no words", text);
}

/* Returns how many there are, or 0 on failure. */
static size_t read_places(const struct view *view, const char *text,
                          struct i4_place places[VIEW_MAX_MATRICES], struct i4_error *error)
{
    char list[VIEW_SHOW_SIZE];
    size_t count = 0;
    if (strlen(text) >= sizeof list)
        return i4_fail(error, "the list is too long: the limit is %zu bytes", sizeof list - 1);
    snprintf(list, sizeof list, "%s", text);
    for (char *item = list, *comma = list; comma; item = comma ? comma + 1 : NULL) {
        comma = strchr(item, ',');
        if (comma)
            *comma = '\0';
        if (count == VIEW_MAX_MATRICES)
            return i4_fail(error, "at most %d places can be shown together", VIEW_MAX_MATRICES);
        if (!read_place(view, item, !comma && count == 0, &places[count], error))
            return 0;
        count++;
    }
    return count;
}

bool view_show(struct view *view, const char *text, struct i4_error *error)
{
    struct i4_place places[VIEW_MAX_MATRICES];
    const size_t count = read_places(view, text, places, error);
    if (count == 0)
        return false;
    const struct i4_place *first = places;
    const bool is_shared = first->kind == I4_PLACE_SHARED;
    view->place = is_shared ? *first : one_row(view, first->kind, first->address, first->type);
    view->follows = false;
    view_forget_matrices(view);
    if (count == 1 && !first->shape.rows && first->words <= view->place.words)
        return true;
    view->has_chosen_matrices = true;
    view->matrix_count = count;
    for (size_t i = 0; i < count; i++)
        view->matrices[i] = matrix_of(view, places[i]);
    snprintf(view->kept_place, sizeof view->kept_place, "%s", text);
    return true;
}

/* Symbols are sorted by space, so the shared names are the last. */
static uint32_t first_shared_name(const struct i4_program *program)
{
    uint32_t first = program->symbol_count;
    while (first > 0 && program->symbols[first - 1].space == I4_SPACE_SHARED)
        first--;
    return first;
}

/* The first that reaches as far as the place does. */
static uint32_t shared_name_of(const struct i4_program *program, const struct i4_place *place)
{
    uint32_t number = first_shared_name(program);
    while (number + 1 < program->symbol_count &&
           program->symbols[number].address + program->symbols[number].size <
               place->address + place->words)
        number++;
    return number;
}

void view_change_place(struct view *view, int by)
{
    const struct i4_machine *machine = view->run->machine;
    const struct i4_program *program = machine->program;
    const struct i4_place *place = &view->place;
    const uint32_t shared = first_shared_name(program);
    const bool past_names = place->kind == I4_PLACE_ROWS && place->address >= program->rows;
    const uint32_t rows = past_names ? machine->config.memory : program->rows;
    int64_t number = place->kind == I4_PLACE_MODE ? I4_REGISTERS : place->address;
    if (place->kind == I4_PLACE_ROWS)
        number += NAMED_REGISTERS;
    if (place->kind == I4_PLACE_SHARED)
        number = NAMED_REGISTERS + rows + shared_name_of(program, place) - shared;
    const uint32_t names = NAMED_REGISTERS + rows;
    do {
        const uint32_t next = i4_wrap(number += by, names + program->symbol_count - shared);
        if (next < NAMED_REGISTERS)
            view->place = view_place_of_register(view, (int)next);
        else if (next < names)
            view->place = view_place_of_row(view, next - NAMED_REGISTERS);
        else
            view->place = i4_place_of(machine, &program->symbols[shared + next - names]);
    } while (view->place.words == 0);
}

/* The first row that the program has written, or at the start the first with data; or else RGA. */
static struct i4_place result(const struct view *view)
{
    const struct i4_machine *machine = view->run->machine;
    const uint8_t flag = i4_playback_step(view->run) == 0 ? I4_ROW_TOUCHED : I4_ROW_WRITTEN;
    for (uint32_t row = 0; row < machine->config.memory; row++)
        if (machine->row_flags[row] & flag)
            return view_place_of_row(view, row);
    return view_place_of_register(view, I4_RGA);
}

/* Following every step of a fast run would be a flicker, so then, and at the end, the result is
 * shown instead. */
void view_follow(struct view *view, bool jumped)
{
    const struct i4_playback *run = view->run;
    enum i4_place_kind kind = I4_PLACE_REGISTER;
    uint32_t address = 0;
    if (!view->follows)
        return;
    const bool is_slow = view_is_slow(view);
    const bool has_halted = run->machine->control.status == I4_HALTED;
    if (is_slow && (i4_step_target(run->effect, run->machine, &kind, &address) ||
                    (jumped && !has_halted &&
                     i4_step_guess_target(run->effect, run->machine, &kind, &address))))
        view->place = kind == I4_PLACE_ROWS ? view_place_of_row(view, address)
                                            : view_place_of_register(view, (int)address);
    else if (!is_slow || has_halted || i4_playback_step(run) == 0)
        view->place = result(view);
}

char *view_place_name(const struct view *view, const struct i4_place *place,
                      char out[VIEW_NAME_SIZE])
{
    const bool is_register = place->kind == I4_PLACE_REGISTER;
    if (is_register || place->kind == I4_PLACE_MODE) {
        snprintf(out, VIEW_NAME_SIZE, "%s",
                 is_register ? i4_register_names[place->address] : "RGD");
        return out;
    }
    const struct i4_symbol *name = i4_program_name_at(
        view->run->machine->program,
        place->kind == I4_PLACE_SHARED ? I4_SPACE_SHARED : I4_SPACE_ROWS, place->address);
    if (!name)
        snprintf(out, VIEW_NAME_SIZE, "[%" PRIu32 "]", place->address);
    else if (name->address == place->address)
        snprintf(out, VIEW_NAME_SIZE, "%s", name->name);
    else
        snprintf(out, VIEW_NAME_SIZE, "%.72s+%" PRIu32, name->name, place->address - name->address);
    return out;
}

const char *view_shown_name(const struct view *view, char out[VIEW_NAME_SIZE])
{
    return view->has_chosen_matrices ? view->kept_place : view_place_name(view, &view->place, out);
}

struct i4_place view_chosen_place(const struct view *view)
{
    return view->row != I4_NOWHERE ? view_place_of_row(view, view->row) : view->place;
}

enum view_format view_place_format(const struct view *view, const struct i4_place *place)
{
    if (place->kind == I4_PLACE_MODE)
        return view->format == VIEW_INT ? VIEW_INT : VIEW_HEX;
    if (place->kind == I4_PLACE_REGISTER && place->address == I4_RGX && view->format != VIEW_HEX)
        return VIEW_INT;
    if (view->format != VIEW_AUTO || place->type == I4_TYPE_FLOAT)
        return view->format;
    return place->type == I4_TYPE_INT ? VIEW_INT : VIEW_HEX;
}
