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

bool view_show(struct view *view, const char *text, struct i4_error *error)
{
    struct i4_place place;
    if (!i4_place_parse(view->run->machine, text, &place, error))
        return false;
    if (place.kind == I4_PLACE_ACAR || place.kind == I4_PLACE_BUFFER)
        return i4_fail(
            error, "%s is one word of the control unit; name a PE register, a row or a shared name",
            text);
    view->place = place.kind == I4_PLACE_SHARED
                      ? place
                      : one_row(view, place.kind, place.address, place.type);
    view->follows = false;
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
