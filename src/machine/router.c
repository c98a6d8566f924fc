/* Routing instructions. Each becomes a transfer: a list of source PEs and one of destinations. On 4
 * PEs, RTL 1 is 0 1 2 3 → 1 2 3 0. The network counts the steps of a transfer, which is slow, so
 * the counts are cached: for RTL, GRID, CUBE and ROUTE in an array, by the number of the pattern;
 * for GET and SEND, whose partners are data, by comparing with the last few transfers. */
#include "machine/router.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "machine/plain.h"
#include "net/function.h"
#include "net/vectorised.h"

/* A loop often goes through a few GETs or SENDs whose partners never change. */
enum { RECENT_TRANSFERS = 8, RECENT_PES = 1 << 19, MAX_MISSES = 17 };

struct recent {
    uint32_t *lists; /* the sources, and then the destinations */
    size_t count;
    uint64_t steps;
};

struct i4_router {
    struct i4_network *network;
    uint32_t *costs; /* by the number of a pattern: one more than its steps, or 0 */
    struct recent recent[RECENT_TRANSFERS];
    size_t oldest;
    uint64_t misses; /* since a recent transfer last came again */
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
    for (size_t i = 0; i < RECENT_TRANSFERS; i++)
        free(router->recent[i].lists);
    i4_network_free(router->network);
    free(router->costs);
    free(router);
}

struct i4_network *i4_router_network(const struct i4_router *router)
{
    return router->network;
}

static bool fail_memory(struct i4_machine *machine)
{
    machine->out_of_memory = true;
    return false;
}

bool i4_router_read_function(const struct i4_machine *machine, uint32_t text,
                             struct i4_error *error)
{
    struct i4_function **function = &machine->router->functions[text];
    if (!*function)
        *function = i4_function_new(machine->program->strings[text], machine->config.pes, error);
    return *function != NULL;
}

/* Both numbers are below the modulus. */
static uint32_t add_around(uint32_t a, uint32_t b, uint32_t modulus)
{
    return a + b < modulus ? a + b : a + b - modulus;
}

static uint32_t move_on_grid(const struct i4_config *config, uint32_t pe, uint32_t rows_down,
                             uint32_t right)
{
    const uint32_t column = pe % config->width;
    return add_around(pe - column, rows_down, config->pes) +
           add_around(column, right, config->width);
}

uint32_t i4_pattern_destination(const struct i4_machine *machine, struct i4_pattern pattern,
                                uint32_t pe)
{
    const struct i4_config *config = &machine->config;
    switch (pattern.opcode) {
    case I4_OP_RTL:
        return add_around(pe, pattern.k, config->pes);
    case I4_OP_CUBE:
        return pe ^ (1U << pattern.k);
    case I4_OP_GRID: {
        const uint32_t right = pattern.k % config->width;
        return move_on_grid(config, pe, pattern.k - right, right);
    }
    default:
        return i4_function_apply(machine->router->functions[pattern.k], pe);
    }
}

uint32_t i4_pattern_source(const struct i4_machine *machine, struct i4_pattern pattern, uint32_t pe)
{
    const struct i4_config *config = &machine->config;
    switch (pattern.opcode) {
    case I4_OP_RTL:
        return add_around(pe, config->pes - pattern.k, config->pes);
    case I4_OP_CUBE:
        return pe ^ (1U << pattern.k);
    case I4_OP_GRID: {
        const uint32_t right = pattern.k % config->width;
        return move_on_grid(config, pe, config->pes - (pattern.k - right), config->width - right);
    }
    default:
        return i4_function_invert(machine->router->functions[pattern.k], pe);
    }
}

/* Both fit in the second scratch row. Gives the sources; the destinations follow them. */
static uint32_t *make_lists(const struct i4_machine *machine, struct i4_transfer *transfer)
{
    uint32_t *sources = (uint32_t *)(machine->scratch + machine->stride);
    *transfer =
        (struct i4_transfer){.sources = sources, .destinations = sources + machine->config.pes};
    return sources;
}

struct machine_pattern {
    const struct i4_machine *machine;
    struct i4_pattern pattern;
};

/* The points must be consecutive, which saves a division for each. */
I4_VECTORISED static void move_along_rows(const struct i4_config *config, uint32_t k,
                                          uint32_t *points, size_t count)
{
    const uint32_t pes = config->pes;
    const uint32_t width = config->width;
    const uint32_t right = k % width;
    for (uint32_t column = points[0] % width; count > 0; column = 0) {
        const uint32_t run = (uint32_t)I4_MIN(count, width - column);
        const uint32_t row = add_around(points[0] - column, k - right, pes);
        for (uint32_t i = 0; i < run; i++)
            points[i] = row + add_around(column + i, right, width);
        points += run;
        count -= run;
    }
}

static void apply_pattern(const void *context, uint32_t *points, size_t count)
{
    const struct i4_machine *machine = ((const struct machine_pattern *)context)->machine;
    const struct i4_pattern pattern = ((const struct machine_pattern *)context)->pattern;
    const uint32_t pes = machine->config.pes;
    if (pattern.opcode == I4_OP_ROUTE)
        i4_function_apply_each(machine->router->functions[pattern.k], points, count);
    else if (pattern.opcode == I4_OP_GRID)
        move_along_rows(&machine->config, pattern.k, points, count);
    else
        for (size_t i = 0; i < count; i++)
            points[i] = pattern.opcode == I4_OP_RTL ? add_around(points[i], pattern.k, pes)
                                                    : points[i] ^ 1U << pattern.k;
}

static void list_pattern(const struct i4_machine *machine, struct i4_pattern pattern,
                         struct i4_transfer *transfer)
{
    const uint32_t pes = machine->config.pes;
    uint32_t *sources = make_lists(machine, transfer);
    for (uint32_t pe = 0; pe < pes; pe++)
        sources[pe] = sources[pes + pe] = pe;
    apply_pattern(&(struct machine_pattern){machine, pattern}, sources + pes, pes);
    transfer->count = pes;
}

/* Lists the enabled PEs and their partners, and returns their count. Sets the sign bit of *signs if
 * a partner is out of range. */
I4_VECTORISED static size_t list_enabled(const struct i4_machine *machine,
                                         uint32_t *restrict requesters, uint32_t *restrict partners,
                                         uint64_t *signs)
{
    const uint64_t last = machine->config.pes - 1;
    uint64_t seen = 0;
    size_t count = 0;
    for (uint32_t first = 0; first <= last; first += 64) {
        const uint64_t *rgs = machine->registers[I4_RGS] + first;
        uint64_t enabled = machine->modes[I4_E][first / 64];
        if (enabled == UINT64_MAX) {
            for (uint32_t i = 0; i < 64; i++) {
                seen |= rgs[i] | (last - rgs[i]);
                requesters[count + i] = first + i;
                partners[count + i] = (uint32_t)rgs[i];
            }
            count += 64;
            continue;
        }
        for (; enabled; enabled &= enabled - 1) {
            const uint32_t i = (uint32_t)__builtin_ctzll(enabled);
            seen |= rgs[i] | (last - rgs[i]);
            requesters[count] = first + i;
            partners[count++] = (uint32_t)rgs[i];
        }
    }
    *signs = seen;
    return count;
}

static bool list_partners(struct i4_machine *machine, bool reads, struct i4_transfer *transfer)
{
    const uint32_t pes = machine->config.pes;
    const uint64_t *rgs = machine->registers[I4_RGS];
    uint32_t *sources = make_lists(machine, transfer);
    uint64_t signs = 0;
    const size_t count =
        list_enabled(machine, sources + (reads ? pes : 0), sources + (reads ? 0 : pes), &signs);
    if (signs >> 63) {
        uint32_t pe = 0;
        while (rgs[pe] < pes || !i4_machine_is_enabled(machine, pe))
            pe++;
        return i4_machine_fault(machine, I4_FAULT_ROUTE, pe,
                                "RGS of PE %" PRIu32 " holds %" PRId64
                                ", which is not a PE number from 0 to %" PRIu32,
                                pe, (int64_t)rgs[pe], pes - 1);
    }
    transfer->count = count;
    transfer->addressed = true;
    return true;
}

static struct i4_pattern pattern_now(const struct i4_machine *machine,
                                     const struct i4_instruction *instruction)
{
    return i4_pattern_of(&machine->config, instruction->opcode,
                         i4_machine_count(machine, &instruction->operands[0]),
                         i4_machine_count(machine, &instruction->operands[1]));
}

static bool read_or_fault(struct i4_machine *machine, uint32_t text)
{
    struct i4_error error = {.kind = I4_ERROR_NONE};
    if (i4_router_read_function(machine, text, &error))
        return true;
    if (error.kind == I4_ERROR_MEMORY)
        return fail_memory(machine);
    return i4_machine_fault(machine, I4_FAULT_ROUTE, I4_NO_PE, "%s", error.message);
}

bool i4_router_transfer(struct i4_machine *machine, const struct i4_instruction *instruction,
                        struct i4_transfer *transfer)
{
    const enum i4_opcode opcode = instruction->opcode;
    const int64_t k = i4_machine_count(machine, instruction->operands);
    if (opcode == I4_OP_GET || opcode == I4_OP_SEND)
        return list_partners(machine, opcode == I4_OP_GET, transfer);
    if (opcode == I4_OP_CUBE && !i4_cube_exists(&machine->config, k))
        return i4_machine_fault(machine, I4_FAULT_ROUTE, I4_NO_PE,
                                "%" PRIu32 " PEs cannot be paired along cube dimension %" PRId64,
                                machine->config.pes, k);
    if (opcode == I4_OP_ROUTE && !read_or_fault(machine, (uint32_t)k))
        return false;
    list_pattern(machine, pattern_now(machine, instruction), transfer);
    return true;
}

static bool cost_pattern(struct i4_machine *machine, struct i4_pattern pattern, uint64_t *steps)
{
    struct i4_network *network = machine->router->network;
    const struct machine_pattern context = {machine, pattern};
    const bool shifts = pattern.opcode == I4_OP_RTL ||
                        (pattern.opcode == I4_OP_GRID && pattern.k % machine->config.width == 0);
    if (shifts && i4_network_shift_steps(network, machine->config.pes, pattern.k, steps))
        return true;
    return i4_network_permutation_steps(
        network, &(struct i4_permutation){machine->config.pes, apply_pattern, &context}, steps);
}

bool i4_pattern_steps(struct i4_machine *machine, struct i4_pattern pattern, uint64_t *steps)
{
    struct i4_router *router = machine->router;
    *steps = 0;
    if (machine->config.costs[I4_CLASS_HOP] == 0)
        return true;
    if (!router->costs)
        router->costs =
            calloc(i4_pattern_count(&machine->config, machine->program), sizeof *router->costs);
    if (!router->costs)
        return fail_memory(machine);
    uint32_t *cost = &router->costs[i4_pattern_number(&machine->config, pattern)];
    if (*cost == 0) {
        if (!cost_pattern(machine, pattern, steps))
            return fail_memory(machine);
        *cost = (uint32_t)*steps + 1;
    }
    *steps = *cost - 1;
    return true;
}

static bool is_same(const struct recent *recent, const struct i4_transfer *transfer)
{
    const size_t size = transfer->count * sizeof(uint32_t);
    return recent->lists && recent->count == transfer->count &&
           memcmp(recent->lists, transfer->sources, size) == 0 &&
           memcmp(recent->lists + recent->count, transfer->destinations, size) == 0;
}

/* The larger the array, the fewer are kept, so that they never take more than 4 MB. After many
 * misses in a row only a few are stored, in case the program starts to repeat itself. */
static bool remember(struct i4_machine *machine, const struct i4_transfer *transfer, uint64_t steps)
{
    struct i4_router *router = machine->router;
    const size_t pes = machine->config.pes;
    const size_t kept = I4_MIN(RECENT_PES / pes, RECENT_TRANSFERS);
    struct recent *recent = &router->recent[router->oldest];
    router->misses++;
    if (kept == 0 || (router->misses > MAX_MISSES && router->misses % MAX_MISSES != 0))
        return true;
    if (!recent->lists)
        recent->lists = malloc(2 * pes * sizeof *recent->lists);
    if (!recent->lists)
        return false;
    recent->count = transfer->count;
    recent->steps = steps;
    memcpy(recent->lists, transfer->sources, transfer->count * sizeof(uint32_t));
    memcpy(recent->lists + recent->count, transfer->destinations, recent->count * sizeof(uint32_t));
    router->oldest = (router->oldest + 1) % kept;
    return true;
}

bool i4_router_steps(struct i4_machine *machine, const struct i4_instruction *instruction,
                     const struct i4_transfer *transfer, uint64_t *steps)
{
    struct i4_router *router = machine->router;
    if (!transfer->addressed)
        return i4_pattern_steps(machine, pattern_now(machine, instruction), steps);
    *steps = 0;
    if (machine->config.costs[I4_CLASS_HOP] == 0)
        return true;
    for (size_t i = 0; i < RECENT_TRANSFERS; i++) {
        if (is_same(&router->recent[i], transfer)) {
            *steps = router->recent[i].steps;
            router->misses = 0;
            return true;
        }
    }
    return (i4_network_steps(router->network, transfer, steps) &&
            remember(machine, transfer, *steps)) ||
           fail_memory(machine);
}

bool i4_plain_route(struct i4_machine *machine, const struct i4_instruction *instruction,
                    uint64_t *units)
{
    struct i4_transfer transfer = {0};
    const uint64_t *words = machine->registers[instruction->unit];
    uint64_t *rgr = machine->registers[I4_RGR];
    if (!i4_router_transfer(machine, instruction, &transfer) ||
        !i4_router_steps(machine, instruction, &transfer, units))
        return false;
    if (words == rgr)
        words = memcpy(machine->scratch, rgr, machine->config.pes * sizeof(uint64_t));
        /* Downwards, so that the lowest sender wins. */
#pragma GCC unroll 4
    for (size_t i = transfer.count; i-- > 0;)
        rgr[transfer.destinations[i]] = words[transfer.sources[i]];
    return true;
}
