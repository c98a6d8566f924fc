/* Threads that share the tiles of a batch. Each has its own part of the array, which so stays in
 * its cache, and takes pieces of the others' parts only when it runs out. The caller waits for
 * pieces and never for threads, so a thread that is slow to start, or cannot, delays nothing. */
#include "host/threads.h"
#include "engine/fast.h"
#include "host/memory.h"

/* Pieces begin on a cache line of the masks. A thread spins for about the time that it would take
 * to wake it. */
enum { PIECES = 4, PIECE_ALIGNMENT = 8, SPINS = 4000 };

struct member {
    alignas(I4_CACHE_LINE) _Atomic uint64_t taken[PIECES]; /* the last round in which each was */
    struct i4_tile_pool *pool;
    struct i4_thread *thread;
};

struct i4_tile_pool {
    alignas(I4_CACHE_LINE) _Atomic uint64_t round;
    const struct i4_phase_batch *batch;
    atomic_bool closing;
    alignas(I4_CACHE_LINE) _Atomic uint64_t done; /* pieces, over all rounds */
    alignas(I4_CACHE_LINE) atomic_uint sleepers;
    struct i4_lock *lock;
    struct i4_fast *fast;
    uint32_t size;
    uint32_t running; /* members, the caller included; 0 before the first round */
    struct member members[];
};

static void spin(void)
{
#if I4_X86_PATHS
    __builtin_ia32_pause();
#endif
}

static size_t piece_start(const struct i4_tile_pool *pool, size_t piece)
{
    const size_t tiles = pool->fast->machine->mask_words;
    const size_t pieces = (size_t)pool->size * PIECES;
    const size_t group = pool->batch->count > 1
                             ? I4_MAX(pool->batch->reach, (size_t)PIECE_ALIGNMENT)
                             : PIECE_ALIGNMENT;
    return piece == pieces ? tiles : tiles * piece / pieces / group * group;
}

/* A piece can be won only while its round lasts, so only then is the batch read. */
static bool try_piece(struct i4_tile_pool *pool, size_t self, size_t piece, uint64_t round)
{
    _Atomic uint64_t *taken = &pool->members[piece / PIECES].taken[piece % PIECES];
    uint64_t before = round - 1;
    if (atomic_load_explicit(taken, memory_order_relaxed) != before ||
        !atomic_compare_exchange_strong(taken, &before, round))
        return false;
    i4_batch_run(pool->batch, &pool->fast->workers[self], piece_start(pool, piece),
                 piece_start(pool, piece + 1));
    return true;
}

static void take_part(struct i4_tile_pool *pool, size_t self, uint64_t round)
{
    uint64_t done = 0;
    for (size_t piece = 0; piece < PIECES; piece++)
        done += try_piece(pool, self, self * PIECES + piece, round);
    for (size_t other = 1; other < pool->size; other++) {
        const size_t first = (self + other) % pool->size * PIECES;
        for (size_t piece = PIECES; piece-- > 0 && try_piece(pool, self, first + piece, round);)
            done++;
    }
    if (done)
        atomic_fetch_add_explicit(&pool->done, done, memory_order_release);
}

static uint64_t await_round(struct i4_tile_pool *pool, uint64_t last)
{
    for (int i = 0; i < SPINS; i++, spin()) {
        const uint64_t round = atomic_load_explicit(&pool->round, memory_order_acquire);
        if (round != last)
            return round;
    }
    i4_lock_acquire(pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&pool->round) == last)
        i4_lock_wait(pool->lock, 0);
    atomic_fetch_sub(&pool->sleepers, 1);
    i4_lock_release(pool->lock);
    return atomic_load(&pool->round);
}

static void run_thread(void *argument)
{
    struct member *member = argument;
    struct i4_tile_pool *pool = member->pool;
    for (uint64_t round = await_round(pool, 0); !atomic_load(&pool->closing);
         round = await_round(pool, round))
        take_part(pool, (size_t)(member - pool->members), round);
}

static void start_threads(struct i4_tile_pool *pool)
{
    for (pool->running = 1; pool->running < pool->size; pool->running++) {
        struct member *member = &pool->members[pool->running];
        member->pool = pool;
        member->thread = i4_thread_start(run_thread, member);
        if (!member->thread)
            break;
    }
}

static uint64_t begin_round(struct i4_tile_pool *pool)
{
    const uint64_t round = atomic_fetch_add(&pool->round, 1) + 1;
    if (atomic_load(&pool->sleepers) > 0) {
        i4_lock_acquire(pool->lock);
        i4_lock_wake_all(pool->lock);
        i4_lock_release(pool->lock);
    }
    return round;
}

void i4_tile_pool_run(struct i4_tile_pool *pool, const struct i4_phase_batch *batch)
{
    if (pool->running == 0)
        start_threads(pool);
    pool->batch = batch;
    const uint64_t round = begin_round(pool);
    const uint64_t all = round * pool->size * PIECES;
    take_part(pool, 0, round);
    for (uint64_t i = 0; atomic_load_explicit(&pool->done, memory_order_acquire) != all; i++) {
        if (i < SPINS)
            spin();
        else
            i4_thread_yield();
    }
}

struct i4_tile_pool *i4_tile_pool_new(struct i4_fast *fast)
{
    const size_t size = sizeof(struct i4_tile_pool) + fast->worker_count * sizeof(struct member);
    struct i4_tile_pool *pool = i4_aligned_alloc(I4_CACHE_LINE, size);
    if (!pool)
        return NULL;
    memset(pool, 0, size);
    pool->fast = fast;
    pool->size = fast->worker_count;
    pool->lock = i4_lock_new();
    if (pool->lock)
        return pool;
    i4_aligned_free(pool);
    return NULL;
}

void i4_tile_pool_free(struct i4_tile_pool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->closing, true);
    begin_round(pool);
    for (uint32_t i = 1; i < pool->running; i++)
        i4_thread_join(pool->members[i].thread);
    i4_lock_free(pool->lock);
    i4_aligned_free(pool);
}
