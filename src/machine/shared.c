/* LDV and STV: vectors in the banks of shared memory. */
#include <inttypes.h>
#include <stdlib.h>

#include "machine/plain.h"

static bool find_words(struct i4_machine *machine, int64_t first, int64_t stride)
{
    const uint32_t declared = machine->program->shared_words;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        int64_t word = 0;
        const bool overflows = __builtin_mul_overflow((int64_t)pe, stride, &word) ||
                               __builtin_add_overflow(word, first, &word);
        if (i4_machine_is_enabled(machine, pe) && (overflows || word < 0 || word >= declared))
            return i4_machine_fault(machine, I4_FAULT_ADDRESS, pe,
                                    "PE %" PRIu32 " addresses shared word %" PRId64 " + %" PRIu32
                                    " × %" PRId64 ", but %" PRIu32 " words are declared",
                                    pe, first, pe, stride, declared);
        machine->scratch[pe] = (uint64_t)word;
    }
    return true;
}

/* With a stride of 0 all PEs want one word; with any other, each wants its own. */
static bool count_cycles(struct i4_machine *machine, int64_t stride, uint64_t *cycles)
{
    uint32_t *waiting = calloc(machine->config.banks, sizeof *waiting);
    machine->out_of_memory = !waiting;
    *cycles = 0;
    for (uint32_t pe = 0; waiting && pe < machine->config.pes; pe++) {
        if (!i4_machine_is_enabled(machine, pe))
            continue;
        uint32_t *bank = &waiting[machine->scratch[pe] % machine->config.banks];
        *bank = stride == 0 ? 1 : *bank + 1;
        *cycles = *bank > *cycles ? *bank : *cycles;
    }
    free(waiting);
    return !machine->out_of_memory;
}

bool i4_plain_shared(struct i4_machine *machine, const struct i4_instruction *instruction,
                     uint64_t *units)
{
    const int64_t stride = i4_machine_count(machine, &instruction->operands[1]);
    if (!find_words(machine, i4_machine_count(machine, instruction->operands), stride) ||
        !count_cycles(machine, stride, units))
        return false;
    /* Downwards, so that the lowest PE wins a tie. */
    for (uint32_t pe = machine->config.pes; pe-- > 0;) {
        const uint64_t word = machine->scratch[pe];
        if (!i4_machine_is_enabled(machine, pe))
            continue;
        if (instruction->opcode == I4_OP_LDV) {
            machine->registers[I4_RGA][pe] = machine->shared[word];
        } else {
            machine->shared[word] = machine->registers[I4_RGA][pe];
            i4_machine_touch_shared(machine, word, I4_ROW_WRITTEN);
        }
    }
    return true;
}
