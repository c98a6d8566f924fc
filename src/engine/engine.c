/* Building a fast engine for a machine and a host. */
#include "engine/engine.h"

#include <stdlib.h>

#include "engine/jit/jit.h"
#include "engine/translate/translation.h"
#include "host/memory.h"
#include "host/system.h"

/* The fewest tiles that pay for a thread, and the fewest that one is ever given. */
enum { TILES_TO_GAIN = 128, MIN_TILES = 32 };

/* Up to here, the work of keeping a queue is more than it saves. */
enum { FEW_TILES = 16 };

_Static_assert(2 * MIN_TILES > FEW_TILES, "threads work only from a queue");

static uint32_t count_workers(const struct i4_machine *machine, uint32_t threads)
{
    const size_t useful = machine->mask_words / (threads ? MIN_TILES : TILES_TO_GAIN);
    if (useful < 2)
        return 1;
    const uint32_t allowed = threads ? threads : i4_host_cores(UINT32_MAX);
    return (uint32_t)I4_MIN(allowed, useful);
}

static void init_worker(struct i4_worker *worker, struct i4_fast *fast)
{
    struct i4_machine *machine = fast->machine;
    memset(worker, 0, offsetof(struct i4_worker, route_buffers));
    memset(worker->stored, false, machine->config.memory);
    worker->fast = fast;
    worker->machine = machine;
    worker->last_present = i4_mask_present(machine, machine->mask_words - 1);
    worker->stride = machine->stride;
    worker->mask_words = machine->mask_words;
    worker->rows = machine->config.memory;
    worker->rga_home = machine->mask_words == 1 ? machine->registers[I4_RGA]
                                                : worker->locals + ~I4_LINE_LOCAL_RGA * I4_TILE;
    i4_worker_take_tile(worker, 0);
}

static bool start_workers(struct i4_fast *fast, uint32_t count)
{
    fast->workers = i4_aligned_alloc(I4_CACHE_LINE, count * sizeof *fast->workers);
    if (!fast->workers)
        return false;
    fast->worker_count = count;
    for (uint32_t i = 0; i < count; i++)
        init_worker(&fast->workers[i], fast);
    if (count > 1)
        fast->pool = i4_tile_pool_new(fast);
    return count == 1 || fast->pool;
}

static void free_engine(struct i4_engine *engine)
{
    struct i4_fast *fast = (struct i4_fast *)engine;
    i4_tile_pool_free(fast->pool);
    i4_region_free(fast->region);
    i4_phases_free(fast->phases);
    i4_plans_free(&fast->plans);
    i4_arena_free(&fast->arena);
    free(fast->translation);
    free(fast->queue);
    free(fast->splitter);
    free(fast->blocks);
    free(fast->visits);
    i4_aligned_free(fast->workers);
    free(fast);
}

static bool add_compiler(struct i4_fast *fast, enum i4_compiling compiling)
{
    fast->target = compiling == I4_COMPILE_NOTHING ? NULL : i4_vector_path_target(fast->path);
    if (!fast->target)
        return true;
    fast->region = i4_region_new(compiling == I4_COMPILE_ALL);
    if (fast->queue)
        fast->phases = i4_phases_new(compiling == I4_COMPILE_ALL);
    return fast->region && (fast->phases || !fast->queue);
}

static bool prepare_for_tiles(struct i4_fast *fast)
{
    const size_t tiles = fast->machine->mask_words;
    if (tiles == 1)
        return true;
    const bool queues = tiles > FEW_TILES;
    fast->splitter = i4_splitter_new(fast->machine);
    fast->queue = queues ? i4_queue_new(fast->machine) : NULL;
    return fast->splitter && (fast->queue || !queues);
}

static bool init_engine(struct i4_fast *fast, uint32_t threads)
{
    struct i4_machine *machine = fast->machine;
    fast->engine = (struct i4_engine){.run = i4_fast_run, .free = free_engine};
    fast->plans.lanes = fast->path->lanes;
    fast->blocks = calloc((size_t)machine->program->length + 1, sizeof(struct i4_block *));
    fast->visits = calloc((size_t)machine->program->length + 1, 1);
    fast->translation = malloc(sizeof *fast->translation);
    return fast->blocks && fast->visits && fast->translation &&
           i4_plans_reset(&fast->plans, machine) &&
           start_workers(fast, count_workers(machine, threads)) && prepare_for_tiles(fast);
}

bool i4_engine_attach(struct i4_machine *machine, struct i4_engine_choice choice,
                      struct i4_error *error)
{
    const struct i4_vector_path *found = i4_vector_path_find(choice.path, error);
    if (!found)
        return false;
    struct i4_fast *fast = calloc(1, sizeof *fast);
    if (!fast)
        return i4_fail_memory(error);
    fast->machine = machine;
    fast->path = found;
    fast->listing = choice.listing;
    if (!init_engine(fast, choice.threads) || !add_compiler(fast, choice.compiling)) {
        free_engine(&fast->engine);
        return i4_fail_memory(error);
    }
    if (machine->engine)
        machine->engine->free(machine->engine);
    machine->engine = &fast->engine;
    return true;
}
