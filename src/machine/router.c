#include "machine/router.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/random.h"
#include "machine/plain.h"
#include "net/function.h"

enum { REMEMBERED = 512 };

struct i4_router {
    struct i4_network *network;
    uint32_t *sources; /* and, after them, the destinations */
    struct {
        uint64_t pattern;
        uint64_t steps;
    } costs[REMEMBERED];
    uint32_t function_count;
    struct i4_function *functions[]; /* by the number of their text, read when first used */
};

struct i4_router *i4_router_new(const struct i4_program *program, const struct i4_config *config,
                                struct i4_error *error)
{
    struct i4_router *router =
        calloc(1, sizeof *router + program->string_count * sizeof(struct i4_function *));
    if (!router) {
        i4_fail_memory(error);
        return NULL;
    }
    router->function_count = program->string_count;
    router->network =
        i4_network_new(config->network, &(struct i4_fit){config->pes, config->width}, error);
    if (router->network)
        return router;
    free(router);
    return NULL;
}

void i4_router_free(struct i4_router *router)
{
    if (!router)
        return;
    for (uint32_t i = 0; i < router->function_count; i++)
        i4_function_free(router->functions[i]);
    i4_network_free(router->network);
    free(router->sources);
    free(router);
}

struct i4_network *i4_router_network(const struct i4_router *router)
{
    return router->network;
}

static bool prepare(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const uint32_t pes = machine->config.pes;
    const int64_t k = i4_machine_count(machine, instruction->operands);
    if (instruction->opcode == I4_OP_CUBE && (k < 0 || k > 20 || pes % (2U << k) != 0))
        return i4_machine_fault(machine, I4_FAULT_ROUTE, I4_NO_PE,
                                "%" PRIu32 " PEs do not pair off along cube dimension %" PRId64,
                                pes, k);
    if (instruction->opcode != I4_OP_ROUTE || machine->router->functions[k])
        return true;
    struct i4_error error;
    machine->router->functions[k] = i4_function_new(machine->program->strings[k], pes, &error);
    if (machine->router->functions[k])
        return true;
    machine->out_of_memory = error.kind == I4_ERROR_MEMORY;
    return !machine->out_of_memory &&
           i4_machine_fault(machine, I4_FAULT_ROUTE, I4_NO_PE, "%s", error.message);
}

/* Where a fixed pattern takes the word of one PE. */
static uint32_t destination(const struct i4_machine *machine,
                            const struct i4_instruction *instruction, uint32_t pe)
{
    const uint32_t pes = machine->config.pes;
    const uint32_t width = machine->config.width;
    const int64_t k = i4_machine_count(machine, instruction->operands);
    switch (instruction->opcode) {
    case I4_OP_RTL:
        return (pe + i4_wrap(k, pes)) % pes;
    case I4_OP_CUBE:
        return pe ^ (1U << k);
    case I4_OP_GRID: {
        const int64_t right = i4_machine_count(machine, &instruction->operands[1]);
        const uint32_t row = (pe / width + i4_wrap(k, pes / width)) % (pes / width);
        return row * width + (pe % width + i4_wrap(right, width)) % width;
    }
    default:
        return i4_function_apply(machine->router->functions[k], pe);
    }
}

bool i4_router_transfer(struct i4_machine *machine, const struct i4_instruction *instruction,
                        struct i4_transfer *transfer)
{
    struct i4_router *router = machine->router;
    const uint32_t pes = machine->config.pes;
    const bool reads = instruction->opcode == I4_OP_GET;
    if (!router->sources)
        router->sources = malloc(2 * (size_t)pes * sizeof *router->sources);
    machine->out_of_memory = !router->sources;
    if (!router->sources || !prepare(machine, instruction))
        return false;
    uint32_t *destinations = router->sources + pes;
    *transfer = (struct i4_transfer){.sources = router->sources,
                                     .destinations = destinations,
                                     .addressed = reads || instruction->opcode == I4_OP_SEND};
    for (uint32_t pe = 0; pe < pes; pe++) {
        if (transfer->addressed && !i4_machine_is_enabled(machine, pe))
            continue;
        const uint64_t partner = transfer->addressed ? machine->registers[I4_RGS][pe]
                                                     : destination(machine, instruction, pe);
        if (partner >= pes)
            return i4_machine_fault(machine, I4_FAULT_ROUTE, pe,
                                    "RGS of PE %" PRIu32 " holds %" PRId64
                                    ", which is no PE number from 0 to %" PRIu32,
                                    pe, (int64_t)partner, pes - 1);
        router->sources[transfer->count] = reads ? (uint32_t)partner : pe;
        destinations[transfer->count++] = reads ? pe : (uint32_t)partner;
    }
    return true;
}

bool i4_router_steps(struct i4_machine *machine, const struct i4_instruction *instruction,
                     const struct i4_transfer *transfer, uint64_t *steps)
{
    struct i4_router *router = machine->router;
    *steps = 0;
    if (machine->config.costs[I4_CLASS_HOP] == 0)
        return true;
    if (transfer->addressed) {
        machine->out_of_memory = !i4_network_steps(router->network, transfer, steps);
        return !machine->out_of_memory;
    }
    /* A shift, a cube or a grid move is known by where it takes PE 0. */
    const uint64_t which = instruction->opcode == I4_OP_ROUTE ? instruction->operands->value
                                                              : transfer->destinations[0];
    const uint64_t pattern = which << 8 | instruction->opcode;
    const size_t slot = i4_random_mix(pattern) % REMEMBERED;
    if (router->costs[slot].pattern != pattern) {
        machine->out_of_memory = !i4_network_steps(router->network, transfer, steps);
        if (machine->out_of_memory)
            return false;
        router->costs[slot].pattern = pattern;
        router->costs[slot].steps = *steps;
    }
    *steps = router->costs[slot].steps;
    return true;
}

bool i4_plain_route(struct i4_machine *machine, const struct i4_instruction *instruction,
                    uint64_t *units)
{
    struct i4_transfer transfer;
    if (!i4_router_transfer(machine, instruction, &transfer) ||
        !i4_router_steps(machine, instruction, &transfer, units))
        return false;
    memcpy(machine->scratch, machine->registers[instruction->unit],
           machine->config.pes * sizeof(uint64_t));
    /* Downwards, so that the lowest sender wins. */
    for (size_t i = transfer.count; i-- > 0;)
        machine->registers[I4_RGR][transfer.destinations[i]] =
            machine->scratch[transfer.sources[i]];
    return true;
}
