#include "host/threads.h"

#include <stdlib.h>

#include "host/windows/win32.h"

struct i4_thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

/* Zeros are the starting state of both. */
struct i4_lock {
    SRWLOCK mutex;
    CONDITION_VARIABLE condition;
};

static DWORD WINAPI enter_thread(void *argument)
{
    const struct i4_thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

struct i4_thread *i4_thread_start(void (*run)(void *context), void *context)
{
    struct i4_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (struct i4_thread){.run = run, .context = context};
    thread->handle = CreateThread(NULL, I4_THREAD_STACK_BYTES, enter_thread, thread,
                                  STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void i4_thread_join(struct i4_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

void i4_thread_yield(void)
{
    SwitchToThread();
}

struct i4_lock *i4_lock_new(void)
{
    return calloc(1, sizeof(struct i4_lock));
}

void i4_lock_free(struct i4_lock *lock)
{
    free(lock);
}

void i4_lock_acquire(struct i4_lock *lock)
{
    AcquireSRWLockExclusive(&lock->mutex);
}

void i4_lock_release(struct i4_lock *lock)
{
    ReleaseSRWLockExclusive(&lock->mutex);
}

void i4_lock_wait(struct i4_lock *lock, unsigned milliseconds)
{
    SleepConditionVariableSRW(&lock->condition, &lock->mutex,
                              milliseconds ? milliseconds : INFINITE, 0);
}

void i4_lock_wake_all(struct i4_lock *lock)
{
    WakeAllConditionVariable(&lock->condition);
}
