/* Instructions whose PEs reach all over the array or the banks. They run on one thread, from a
 * whole state, in tight loops for the usual case: every PE enabled, and none at fault. Shifts
 * come here only when the store of plans is full. */
#include "engine/fast.h"
#include "machine/plain.h"

/* Two PEs meet in a bank when their numbers differ by a multiple of the period. */
static uint64_t count_cycles(const struct i4_config *config, int64_t stride)
{
    const uint32_t period =
        config->banks / i4_common_divisor(config->banks, i4_wrap(stride, config->banks));
    return stride == 0 ? 1 : (config->pes + period - 1) / period;
}

static void store_vector(struct i4_machine *machine, int64_t first, int64_t stride)
{
    const uint64_t *rga = machine->registers[I4_RGA];
    const int64_t count = stride == 0 ? 1 : machine->config.pes;
    for (int64_t pe = 0, page = -1; pe < count; pe++) {
        const size_t word = (size_t)(first + pe * stride);
        machine->shared[word] = rga[pe];
        if (page != (int64_t)(word / I4_SHARED_PAGE))
            i4_machine_touch_shared(machine, word, I4_ROW_WRITTEN);
        page = (int64_t)(word / I4_SHARED_PAGE);
    }
}

static bool access_banks(struct i4_machine *machine, const struct i4_instruction *instruction,
                         uint64_t *cycles)
{
    const int64_t first = i4_machine_count(machine, &instruction->operands[0]);
    const int64_t stride = i4_machine_count(machine, &instruction->operands[1]);
    const int64_t declared = machine->program->shared_words;
    const int64_t pes = machine->config.pes;
    if (first < 0 || first >= declared || stride < -declared || stride > declared ||
        (uint64_t)(first + (pes - 1) * stride) >= (uint64_t)declared)
        return false;
    *cycles = count_cycles(&machine->config, stride);
    if (instruction->opcode == I4_OP_STV) {
        store_vector(machine, first, stride);
        return true;
    }
    uint64_t *rga = machine->registers[I4_RGA];
    const uint64_t *words = machine->shared + first;
    for (int64_t pe = 0; pe < pes; pe++)
        rga[pe] = words[pe * stride];
    return true;
}

/* The register's words, in a place that the route does not write. */
static const uint64_t *words_sent(struct i4_machine *machine,
                                  const struct i4_instruction *instruction)
{
    const uint64_t *words = machine->registers[instruction->unit];
    return instruction->unit == I4_RGR
               ? memcpy(machine->scratch, words, machine->config.pes * sizeof *words)
               : words;
}

/* Where routes are costed, the lists for the network take most of the time. */
static bool send(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const size_t pes = machine->config.pes;
    const uint64_t *partners = machine->registers[I4_RGS];
    uint64_t *rgr = machine->registers[I4_RGR];
    uint64_t signs = 0;
    if (machine->config.costs[I4_CLASS_HOP] != 0)
        return false;
    for (size_t pe = 0; pe < pes; pe++)
        signs |= partners[pe] | (pes - 1 - partners[pe]);
    if (signs >> 63)
        return false;
    const uint64_t *words = words_sent(machine, instruction);
    for (size_t pe = pes; pe-- > 0;)
        rgr[partners[pe]] = words[pe];
    return true;
}

/* RTL rotates the whole array. GRID rotates each line, and moves it down. */
static bool shift(struct i4_machine *machine, const struct i4_instruction *instruction,
                  uint64_t *steps)
{
    const struct i4_config *config = &machine->config;
    const struct i4_pattern pattern = i4_pattern_of(
        config, instruction->opcode, i4_machine_count(machine, &instruction->operands[0]),
        i4_machine_count(machine, &instruction->operands[1]));
    const size_t length = pattern.opcode == I4_OP_GRID ? config->width : config->pes;
    const size_t right = pattern.k % length;
    if (!i4_pattern_steps(machine, pattern, steps))
        return false;
    const uint64_t *words = words_sent(machine, instruction);
    for (size_t first = 0, to = pattern.k - right; first < config->pes;
         first += length, to += length) {
        uint64_t *line = machine->registers[I4_RGR] + (to < config->pes ? to : to - config->pes);
        memcpy(line + right, words + first, (length - right) * sizeof *line);
        memcpy(line, words + first + length - right, right * sizeof *line);
    }
    return true;
}

static bool exchange(struct i4_machine *machine, const struct i4_instruction *instruction,
                     uint64_t *units)
{
    const bool sends = instruction->opcode == I4_OP_SEND;
    if (i4_is_shift(instruction->opcode))
        return shift(machine, instruction, units);
    return (sends || i4_opcodes[instruction->opcode].cost == I4_CLASS_MEM) &&
           (i4_context_now(machine) & I4_ALL_ENABLED) &&
           (sends ? send(machine, instruction) : access_banks(machine, instruction, units));
}

bool i4_exchange_step(struct i4_machine *machine)
{
    uint64_t units = 0;
    if (!exchange(machine, &machine->program->code[machine->control.pc], &units))
        return false;
    i4_plain_complete(machine, machine->control.pc + 1, units);
    return true;
}
