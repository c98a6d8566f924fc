/* What the current public call lets the code below it see: the caller's files, its hooks and its
 * cancel flag. A scope belongs to one thread, and pool workers inherit a copy. It also selects the
 * "C" locale, so that numbers are read and written alike in every country.
 *
 * The functions that read a file lie up to ten calls deep, in the assembler, the networks and the
 * grader. A scope spares each of those calls a parameter that it would only pass on. */
#ifndef I4_BASE_SCOPE_H
#define I4_BASE_SCOPE_H

#include <stdatomic.h>

#include "base/store.h"

/* Shared by all the threads of one call. */
struct i4_call_flags {
    atomic_bool cancelled;
    atomic_bool is_watched;  /* the code checks `cancelled`, so the process need not be killed */
    atomic_bool lost_memory; /* jansson failed to allocate a value */
};

/* Any pointer may be NULL. */
struct i4_scope {
    const struct i4_client *client;
    struct i4_call_flags *flags;
    const struct i4_store *files; /* these hide the disk's files of the same name */
    bool no_disk;
    struct i4_store *written; /* receives the output files if `no_disk` is set */

    /* Writes to the file "-". */
    bool (*write_output)(void *context, const char *bytes, size_t size);
    void *output_context;

    /* Set by i4_scope_enter. */
    struct i4_scope *outer;
    void *outer_locale;
};

/* Scopes nest. To change one field, copy *i4_scope(), change the copy and enter it. */
void i4_scope_enter(struct i4_scope *scope);
void i4_scope_leave(const struct i4_scope *scope);

/* Outside every scope this is a zeroed one. */
const struct i4_scope *i4_scope(void);

/* Promises that the code will check for cancelling from now on, so that Ctrl-C need not kill the
 * process. Returns the flag, or NULL outside a call. */
atomic_bool *i4_catch_interrupt(void);

bool i4_cancelled(void);

/* Tells the caller how far the work is; done == total ends it. A total of 0 is "unknown". It is
 * ignored on pool workers. The caller may cancel from inside it, so long loops call it every few
 * milliseconds. */
void i4_progress(const char *label, uint64_t done, uint64_t total);

#endif
