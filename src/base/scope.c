#include "base/scope.h"

#include "host/system.h"

static _Thread_local struct i4_scope *current;

void i4_scope_enter(struct i4_scope *scope)
{
    scope->outer = current;
    scope->outer_locale = i4_host_use_c_locale();
    current = scope;
}

void i4_scope_leave(const struct i4_scope *scope)
{
    current = scope->outer;
    i4_host_restore_locale(scope->outer_locale);
}

const struct i4_scope *i4_scope(void)
{
    static const struct i4_scope none;
    return current ? current : &none;
}

atomic_bool *i4_catch_interrupt(void)
{
    struct i4_call_flags *flags = i4_scope()->flags;
    if (!flags)
        return NULL;
    atomic_store(&flags->is_watched, true);
    return &flags->cancelled;
}

bool i4_cancelled(void)
{
    const struct i4_call_flags *flags = i4_scope()->flags;
    return flags && atomic_load_explicit(&flags->cancelled, memory_order_relaxed);
}

void i4_progress(const char *label, uint64_t done, uint64_t total)
{
    const struct i4_client *client = i4_scope()->client;
    if (client && client->progress)
        client->progress(client->context, label, done, total);
}
