/* Threads that share the tiles of a batch. Each has its own part of the array, which so stays in
 * its cache, and takes pieces of the others' parts only when it runs out. The caller waits for
 * pieces and never for threads, so one that the host keeps off its core, or would not start, holds
 * nobody up. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include "engine/fast.h"

/* Pieces begin on a cache line of the masks. A helper spins for about the time that it would take
 * to wake it. */
enum { PIECES = 4, PIECE_ALIGNMENT = 8, SPINS = 4000 };

struct member {
    alignas(I4_CACHE_LINE) _Atomic uint64_t taken[PIECES]; /* the last round in which each was */
    struct i4_team *team;
    pthread_t thread;
};

struct i4_team {
    alignas(I4_CACHE_LINE) _Atomic uint64_t round;
    const struct i4_batch *batch;
    atomic_bool closing;
    alignas(I4_CACHE_LINE) _Atomic uint64_t done; /* pieces, over all rounds */
    alignas(I4_CACHE_LINE) atomic_uint sleepers;
    pthread_mutex_t lock;
    pthread_cond_t wake;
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

static size_t piece_start(const struct i4_team *team, size_t piece)
{
    const size_t tiles = team->fast->machine->mask_words;
    const size_t pieces = (size_t)team->size * PIECES;
    const size_t group = team->batch->count > 1
                             ? I4_MAX(team->batch->reach, (size_t)PIECE_ALIGNMENT)
                             : PIECE_ALIGNMENT;
    return piece == pieces ? tiles : tiles * piece / pieces / group * group;
}

/* A piece can be won only while its round lasts, so only then is the batch read. */
static bool try_piece(struct i4_team *team, size_t self, size_t piece, uint64_t round)
{
    _Atomic uint64_t *taken = &team->members[piece / PIECES].taken[piece % PIECES];
    uint64_t before = round - 1;
    if (atomic_load_explicit(taken, memory_order_relaxed) != before ||
        !atomic_compare_exchange_strong(taken, &before, round))
        return false;
    i4_batch_run(team->batch, &team->fast->workers[self], piece_start(team, piece),
                 piece_start(team, piece + 1));
    return true;
}

static void take_part(struct i4_team *team, size_t self, uint64_t round)
{
    uint64_t done = 0;
    for (size_t piece = 0; piece < PIECES; piece++)
        done += try_piece(team, self, self * PIECES + piece, round);
    for (size_t other = 1; other < team->size; other++) {
        const size_t first = (self + other) % team->size * PIECES;
        for (size_t piece = PIECES; piece-- > 0 && try_piece(team, self, first + piece, round);)
            done++;
    }
    if (done)
        atomic_fetch_add_explicit(&team->done, done, memory_order_release);
}

static uint64_t await_round(struct i4_team *team, uint64_t last)
{
    for (int i = 0; i < SPINS; i++, spin()) {
        const uint64_t round = atomic_load_explicit(&team->round, memory_order_acquire);
        if (round != last)
            return round;
    }
    pthread_mutex_lock(&team->lock);
    atomic_fetch_add(&team->sleepers, 1);
    while (atomic_load(&team->round) == last)
        pthread_cond_wait(&team->wake, &team->lock);
    atomic_fetch_sub(&team->sleepers, 1);
    pthread_mutex_unlock(&team->lock);
    return atomic_load(&team->round);
}

static void *help(void *argument)
{
    struct member *member = argument;
    struct i4_team *team = member->team;
    for (uint64_t round = await_round(team, 0); !atomic_load(&team->closing);
         round = await_round(team, round))
        take_part(team, (size_t)(member - team->members), round);
    return NULL;
}

/* Signals stay with the caller's threads. */
static void start_helpers(struct i4_team *team)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (team->running = 1; team->running < team->size; team->running++) {
        struct member *member = &team->members[team->running];
        member->team = team;
        if (pthread_create(&member->thread, NULL, help, member) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static uint64_t begin_round(struct i4_team *team)
{
    const uint64_t round = atomic_fetch_add(&team->round, 1) + 1;
    if (atomic_load(&team->sleepers) > 0) {
        pthread_mutex_lock(&team->lock);
        pthread_cond_broadcast(&team->wake);
        pthread_mutex_unlock(&team->lock);
    }
    return round;
}

void i4_team_run(struct i4_team *team, const struct i4_batch *batch)
{
    if (team->running == 0)
        start_helpers(team);
    team->batch = batch;
    const uint64_t round = begin_round(team);
    const uint64_t all = round * team->size * PIECES;
    take_part(team, 0, round);
    for (uint64_t i = 0; atomic_load_explicit(&team->done, memory_order_acquire) != all; i++) {
        if (i < SPINS)
            spin();
        else
            sched_yield();
    }
}

struct i4_team *i4_team_new(struct i4_fast *fast)
{
    const size_t size = sizeof(struct i4_team) + fast->worker_count * sizeof(struct member);
    struct i4_team *team = aligned_alloc(I4_CACHE_LINE, size);
    if (!team)
        return NULL;
    memset(team, 0, size);
    team->fast = fast;
    team->size = fast->worker_count;
    if (pthread_mutex_init(&team->lock, NULL) == 0) {
        if (pthread_cond_init(&team->wake, NULL) == 0)
            return team;
        pthread_mutex_destroy(&team->lock);
    }
    free(team);
    return NULL;
}

void i4_team_free(struct i4_team *team)
{
    if (!team)
        return;
    atomic_store(&team->closing, true);
    begin_round(team);
    for (uint32_t i = 1; i < team->running; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->wake);
    pthread_mutex_destroy(&team->lock);
    free(team);
}
