/* Threads and locks. A host may have no threads, so every caller can also work alone. */
#ifndef I4_HOST_THREADS_H
#define I4_HOST_THREADS_H

struct i4_thread;

/* The assembler recurses as deeply on a worker as on the main thread. */
enum { I4_THREAD_STACK_BYTES = 8 << 20 };

/* The thread receives no signals. NULL if none can be started. */
struct i4_thread *i4_thread_start(void (*run)(void *context), void *context);

/* Waits for the thread to end, and frees it. */
void i4_thread_join(struct i4_thread *thread);

void i4_thread_yield(void);

/* A mutex with one condition variable. */
struct i4_lock;

/* NULL when out of memory. */
struct i4_lock *i4_lock_new(void);
void i4_lock_free(struct i4_lock *lock);

void i4_lock_acquire(struct i4_lock *lock);
void i4_lock_release(struct i4_lock *lock);

/* Releases the lock until i4_lock_wake_all, or for at most `milliseconds` unless that is 0. It may
 * also return early, so call it in a loop. */
void i4_lock_wait(struct i4_lock *lock, unsigned milliseconds);
void i4_lock_wake_all(struct i4_lock *lock);

#endif
