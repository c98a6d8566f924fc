#include "host/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

struct i4_thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

struct i4_lock {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

static void *enter_thread(void *argument)
{
    const struct i4_thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

static bool create(struct i4_thread *thread)
{
    pthread_attr_t attributes;
    sigset_t all;
    sigset_t before;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, I4_THREAD_STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool created = pthread_create(&thread->handle, &attributes, enter_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return created;
}

struct i4_thread *i4_thread_start(void (*run)(void *context), void *context)
{
    struct i4_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (struct i4_thread){.run = run, .context = context};
    if (create(thread))
        return thread;
    free(thread);
    return NULL;
}

void i4_thread_join(struct i4_thread *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}

void i4_thread_yield(void)
{
    sched_yield();
}

struct i4_lock *i4_lock_new(void)
{
    struct i4_lock *lock = malloc(sizeof *lock);
    if (lock)
        *lock = (struct i4_lock){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return lock;
}

void i4_lock_free(struct i4_lock *lock)
{
    if (!lock)
        return;
    pthread_cond_destroy(&lock->condition);
    pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void i4_lock_acquire(struct i4_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void i4_lock_release(struct i4_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void i4_lock_wait(struct i4_lock *lock, unsigned milliseconds)
{
    if (milliseconds == 0) {
        pthread_cond_wait(&lock->condition, &lock->mutex);
        return;
    }
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    const long long nanoseconds = until.tv_nsec + milliseconds * 1000000LL;
    until.tv_sec += (time_t)(nanoseconds / 1000000000);
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(&lock->condition, &lock->mutex, &until);
}

void i4_lock_wake_all(struct i4_lock *lock)
{
    pthread_cond_broadcast(&lock->condition);
}
