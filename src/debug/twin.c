#include "debug/twin.h"

#include "setup/setup.h"

bool i4_twin_would_differ(const struct i4_debugger *debugger)
{
    size_t count = 0;
    const struct i4_edit *edits = i4_history_edits(debugger->history, &count);
    return count > 0 && edits[count - 1].step > debugger->machine->counters.steps;
}

struct i4_machine *i4_twin_new(const struct i4_debugger *debugger, const struct i4_program *program,
                               struct i4_error *error)
{
    const struct i4_machine *machine = debugger->machine;
    const struct i4_setup setup = {
        .plain = !machine->engine, .threads = debugger->threads, .max_bytes = machine->max_bytes};
    struct i4_diagnostics diagnostics = {0};
    struct i4_machine *copy = i4_setup_machine(&setup, program, &diagnostics, error);
    i4_diagnostics_free(&diagnostics);
    if (!copy)
        return NULL;
    const size_t bytes = machine->config.pes * sizeof(uint64_t);
    copy->control = machine->control;
    copy->counters = machine->counters;
    copy->mute = true;
    memcpy(copy->mask_stack, machine->mask_stack,
           machine->control.mask_depth * machine->mask_words * sizeof(uint64_t));
    for (size_t r = 0; r < I4_REGISTERS; r++)
        memcpy(copy->registers[r], machine->registers[r], bytes);
    for (size_t bit = 0; bit < I4_BITS; bit++)
        memcpy(copy->modes[bit], machine->modes[bit], machine->mask_words * sizeof(uint64_t));
    for (size_t row = 0; row < machine->config.memory; row++) {
        if (machine->row_flags[row] & I4_ROW_TOUCHED) {
            memcpy(i4_machine_row(copy, row), i4_machine_row(machine, row), bytes);
            i4_machine_touch_row(copy, row, 0);
        }
    }
    for (size_t word = 0; word < machine->program->shared_words; word++) {
        if (machine->page_flags[word / I4_SHARED_PAGE] & I4_ROW_TOUCHED) {
            copy->shared[word] = machine->shared[word];
            i4_machine_touch_shared(copy, word, 0);
        }
    }
    return copy;
}
