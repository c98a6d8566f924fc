/* Running a batch of phases. Where several in a row keep within halves of the tiles, one half goes
 * through them all before the other begins, and so on down. Whatever the host's caches are, some of
 * those parts fit them. */
#include "engine/fast.h"

/* Shorter stretches of a row would end before the host had begun to fetch ahead. */
enum { MIN_TILES = 64 };

/* The group of `size` tiles from `first`, or as much of it as lies between the bounds. */
struct group {
    size_t first, size;
    size_t min, end;
};

static void run_phase(struct i4_worker *worker, const struct i4_phase *phase, size_t first,
                      size_t end)
{
    I4_ASSERT(first < end);
    if (!phase->code) {
        i4_interpret_phase(worker, phase, first, end);
        return;
    }
    worker->phase = *phase;
    worker->tile = first;
    worker->end_tile = end;
    phase->code(worker);
}

static void run_group(const struct i4_batched *phase, const struct i4_batched *end,
                      struct i4_worker *worker, struct group group)
{
    const size_t first = I4_MAX(group.first, group.min);
    const size_t last = I4_MIN(group.first + group.size, group.end);
    while (first < last && phase != end) {
        const struct i4_batched *wide = phase;
        while (wide != end && wide->reach < group.size)
            wide++;
        if (wide - phase < 2 || group.size <= MIN_TILES) {
            run_phase(worker, &phase->phase, first, last);
            phase++;
            continue;
        }
        struct group half = {group.first, group.size / 2, group.min, group.end};
        run_group(phase, wide, worker, half);
        half.first += half.size;
        run_group(phase, wide, worker, half);
        phase = wide;
    }
}

void i4_batch_run(const struct i4_phase_batch *batch, struct i4_worker *worker, size_t first,
                  size_t end)
{
    run_group(batch->phases, batch->phases + batch->count, worker,
              (struct group){0, (size_t)1 << i4_log2_ceil(end), first, end});
}
