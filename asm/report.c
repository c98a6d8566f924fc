/* Errors and warnings: kept until the end, so that they come out in the order of the source. */
#include <stdlib.h>

#include "asm/context.h"
#include "base/random.h"
#include "base/scope.h"

enum { MAX_REPORTS = 1000, MAX_MESSAGE = 2000 };

struct report {
    enum i4_severity severity;
    struct item item;
    struct span span;
    const char *message;
    struct item note_item;
    struct span note_span;
    const char *note;
    size_t order;
};

const struct statement *i4_asm_outermost(const struct item *item)
{
    const struct statement *statement = item->statement;
    for (const struct scope *scope = item->scope; scope; scope = scope->opener.scope)
        if (scope->kind != SCOPE_REPEAT)
            statement = scope->opener.statement;
    return statement;
}

const struct item *i4_asm_users_item(const struct item *item)
{
    while (item->statement->file->is_standard && item->scope)
        item = &item->scope->opener;
    return item;
}

static void **mark_of(struct assembler *as, enum i4_severity severity, struct site site)
{
    uint64_t hash = i4_random_mix((uintptr_t)site.item->statement + severity);
    hash = i4_random_mix(hash ^ (uintptr_t)i4_asm_outermost(site.item));
    return i4_asm_table_slot(as, &as->reported, i4_random_mix(hash ^ site.span.start), NULL, NULL);
}

bool i4_asm_was_reported(struct assembler *as, struct site site)
{
    return *mark_of(as, I4_SEVERITY_ERROR, site) != NULL;
}

static bool is_new(struct assembler *as, enum i4_severity severity, struct site site)
{
    void **slot = mark_of(as, severity, site);
    const bool fresh = !*slot;
    *slot = as;
    return fresh;
}

I4_PRINTF(4, 0)
static void record(struct assembler *as, enum i4_severity severity, struct site site,
                   const char *format, va_list arguments)
{
    i4_text_truncate(&as->scratch, 0);
    i4_text_vprintf(&as->scratch, format, arguments);
    if (as->scratch.length > MAX_MESSAGE)
        i4_text_truncate(&as->scratch, MAX_MESSAGE); /* it is shortened further when delivered */
    const struct report report = {
        .severity = severity,
        .item = *site.item,
        .span = site.span,
        .message = i4_asm_copy_scratch(as),
        .order = as->reports.count,
    };
    APPEND(as, as->reports, report);
    as->errors += severity == I4_SEVERITY_ERROR;
    as->last_was_kept = true;
}

void i4_asm_error(struct assembler *as, struct site site, const char *format, ...)
{
    as->last_was_kept = false;
    if (!is_new(as, I4_SEVERITY_ERROR, site))
        return;
    if (as->errors == MAX_REPORTS)
        i4_asm_limit(as, site, "too many errors: the limit is %d", MAX_REPORTS);
    va_list arguments;
    va_start(arguments, format);
    record(as, I4_SEVERITY_ERROR, site, format, arguments);
    va_end(arguments);
}

void i4_asm_warn(struct assembler *as, struct site site, const char *format, ...)
{
    as->last_was_kept = false;
    if (as->reports.count - as->errors >= MAX_REPORTS || !is_new(as, I4_SEVERITY_WARNING, site))
        return;
    va_list arguments;
    va_start(arguments, format);
    record(as, I4_SEVERITY_WARNING, site, format, arguments);
    va_end(arguments);
}

void i4_asm_note(struct assembler *as, struct site site, const char *message)
{
    if (!as->last_was_kept)
        return;
    struct report *report = &as->reports.items[as->reports.count - 1];
    report->note_item = *site.item;
    report->note_span = site.span;
    report->note = message;
}

void i4_asm_limit(struct assembler *as, struct site site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(as, I4_SEVERITY_ERROR, site, format, arguments);
    va_end(arguments);
    longjmp(as->escape, 1);
}

void i4_asm_out_of_memory(struct assembler *as)
{
    i4_fail_memory(as->error);
    longjmp(as->escape, 1);
}

void i4_asm_count_work(struct assembler *as, uint64_t work)
{
    enum { BETWEEN_CHECKS = 1 << 20 };
    as->work += work;
    if (as->work < BETWEEN_CHECKS)
        return;
    as->work = 0;
    as->has_shown_progress = true;
    i4_progress("assembling", as->statements, 0);
    if (!i4_cancelled())
        return;
    i4_error_set(as->error, I4_ERROR_INTERRUPTED, "interrupted");
    longjmp(as->escape, 1);
}

static int compare_numbers(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_reports(const void *first, const void *second)
{
    const struct report *a = first;
    const struct report *b = second;
    const struct statement *a_outer = i4_asm_outermost(&a->item);
    const struct statement *b_outer = i4_asm_outermost(&b->item);
    int order = compare_numbers(b_outer->file->number, a_outer->file->number);
    if (order == 0)
        order = compare_numbers(a_outer->line, b_outer->line);
    if (order == 0)
        order = compare_numbers(a->item.statement->line, b->item.statement->line);
    if (order == 0)
        order = compare_numbers(a->span.start, b->span.start);
    return order ? order : compare_numbers(a->order, b->order);
}

/* Shows the innermost call and the outermost one: those between rarely help. */
static void add_calls(struct assembler *as, const struct item *item,
                      struct i4_diagnostics *diagnostics)
{
    const struct statement *outermost = i4_asm_outermost(item);
    bool innermost = true;
    for (const struct scope *scope = item->scope; scope; scope = scope->opener.scope) {
        const struct statement *call = scope->opener.statement;
        if (scope->kind == SCOPE_REPEAT || (!innermost && call != outermost))
            continue;
        innermost = false;
        const struct i4_location location = i4_asm_locate(as, call, call->mnemonic.span);
        if (scope->kind == SCOPE_INCLUDE)
            i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE, location,
                               "in the file included here");
        else
            i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE, location,
                               "in the macro %.200s, used here", call->mnemonic.name->spelling);
    }
}

/* An error inside a standard macro comes from an argument, so the user's line comes first. */
static void deliver(struct assembler *as, const struct report *report,
                    struct i4_diagnostics *diagnostics)
{
    const struct item *item = i4_asm_users_item(&report->item);
    const bool is_inside = item != &report->item;
    const struct i4_location place = i4_asm_locate(as, report->item.statement, report->span);
    i4_diagnostics_add(
        diagnostics, report->severity,
        is_inside ? i4_asm_locate(as, item->statement, item->statement->mnemonic.span) : place,
        "%s", report->message);
    if (is_inside)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE, place,
                           "on this line of the standard macro");
    if (report->note)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE,
                           i4_asm_locate(as, report->note_item.statement, report->note_span), "%s",
                           report->note);
    add_calls(as, item, diagnostics);
}

void i4_asm_deliver(struct assembler *as, struct i4_diagnostics *diagnostics)
{
    if (as->reports.count > 1)
        qsort(as->reports.items, as->reports.count, sizeof *as->reports.items, compare_reports);
    for (size_t i = 0; i < as->reports.count; i++)
        deliver(as, &as->reports.items[i], diagnostics);
}
