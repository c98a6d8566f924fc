/* Marking many submissions at once. */
#include <pthread.h>
#include <stdlib.h>

#include "grade/mark.h"

/* The assembler recurses as deep on a thread as it does in `illiac run`. */
enum { STACK_BYTES = 8 << 20 };

struct pool {
    struct i4_batch *batch;
    pthread_mutex_t lock;
    size_t next;
    size_t done;
    struct i4_error failure; /* of the host */
};

static bool is_interrupted(const struct i4_lab *lab)
{
    return lab->interrupt && atomic_load(lab->interrupt);
}

static void *work(void *context)
{
    struct pool *pool = context;
    struct i4_batch *batch = pool->batch;
    pthread_mutex_lock(&pool->lock);
    while (pool->next < batch->count && !pool->failure.kind && !is_interrupted(batch->lab)) {
        const size_t index = pool->next++;
        struct i4_error error;
        pthread_mutex_unlock(&pool->lock);
        const bool good = i4_mark_submission(batch->lab, &batch->submissions->items[index],
                                             &batch->marks[index], &error);
        if (!good)
            i4_mark_free(&batch->marks[index]);
        pthread_mutex_lock(&pool->lock);
        if (!good && error.kind == I4_ERROR_MEMORY)
            pool->failure = error;
        if (batch->progress)
            batch->progress(++pool->done, batch->count);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* The caller is one of the workers, so it does no harm if no thread can be had. */
static void run_pool(struct pool *pool)
{
    const struct i4_batch *batch = pool->batch;
    pthread_t threads[I4_MAX_JOBS];
    pthread_attr_t attributes;
    size_t started = 0;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        while (started + 1 < batch->jobs && started + 1 < batch->count && started < I4_MAX_JOBS &&
               pthread_create(&threads[started], &attributes, work, pool) == 0)
            started++;
        pthread_attr_destroy(&attributes);
    }
    work(pool);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

/* Only now is it known what a source in a student's folder is. One that runs by itself may be
 * another student's, if the folder is really a class's; one that does not is a helper. */
static void settle_include(struct i4_mark *mark, struct i4_mark *included,
                           struct i4_diagnostics *diagnostics)
{
    const char *path = included->submission->path;
    if (!included->has_run) {
        i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE, (struct i4_location){.file = path},
                           "not marked by itself, as %s includes it", mark->submission->path);
        i4_mark_free(included);
        return;
    }
    mark->verdict = I4_VERDICT_ERROR;
    mark->passed = 0;
    i4_text_truncate(&mark->message, 0);
    i4_text_printf(&mark->message,
                   "it includes %s, a whole program that may be another student's; if that is "
                   "your own, give it a name that ends in .inc",
                   path);
}

/* Sorting by path has brought the files of one folder together. */
static void settle_includes(struct i4_batch *batch, struct i4_diagnostics *diagnostics)
{
    const struct i4_submission *items = batch->submissions->items;
    for (size_t i = 0; i < batch->count; i++) {
        struct i4_mark *mark = &batch->marks[i];
        const char *folder = items[i].own_folder;
        if (!folder || !mark->submission || mark->included.count == 0)
            continue;
        const size_t length = strlen(folder);
        size_t first = i;
        while (first > 0 && strncmp(items[first - 1].path, folder, length) == 0)
            first--;
        for (size_t j = first; j < batch->count && !strncmp(items[j].path, folder, length); j++)
            if (j != i && batch->marks[j].submission && !items[j].refusal &&
                i4_file_ids_have(&mark->included, items[j].path))
                settle_include(mark, &batch->marks[j], diagnostics);
        diagnostics->failed |= mark->message.failed;
    }
}

bool i4_batch_mark(struct i4_batch *batch, struct i4_diagnostics *diagnostics,
                   struct i4_error *error)
{
    struct pool pool = {.batch = batch, .lock = PTHREAD_MUTEX_INITIALIZER};
    batch->marks = calloc(batch->submissions->count + 1, sizeof *batch->marks);
    if (!batch->marks)
        return i4_fail_memory(error);
    batch->count = batch->submissions->count;
    run_pool(&pool);
    pthread_mutex_destroy(&pool.lock);
    if (batch->progress)
        batch->progress(batch->count, batch->count);
    settle_includes(batch, diagnostics);
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->marks[i].submission)
            batch->marks[kept++] = batch->marks[i];
    batch->count = kept;
    *error = pool.failure;
    return diagnostics->failed ? i4_fail_memory(error) : error->kind == I4_ERROR_NONE;
}

void i4_batch_free(struct i4_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        i4_mark_free(&batch->marks[i]);
    free(batch->marks);
    batch->marks = NULL;
    batch->count = 0;
}
