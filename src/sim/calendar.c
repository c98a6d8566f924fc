#include "sim/calendar.h"

#include <stdlib.h>

#include "base/number.h"

static size_t slot_count(const struct i4_calendar *calendar)
{
    return ((size_t)calendar->reach + 1) * I4_EVENTS;
}

bool i4_calendar_open(struct i4_calendar *calendar, uint32_t reach)
{
    *calendar = (struct i4_calendar){.reach = (1U << i4_log2_ceil((uint64_t)reach + 1)) - 1};
    calendar->slots = calloc(slot_count(calendar), sizeof *calendar->slots);
    return calendar->slots != NULL;
}

static void free_pages(struct i4_page *page)
{
    while (page) {
        struct i4_page *next = page->next;
        free(page);
        page = next;
    }
}

void i4_calendar_close(struct i4_calendar *calendar)
{
    for (size_t i = 0; calendar->slots && i < slot_count(calendar); i++)
        free_pages(calendar->slots[i].first);
    free_pages(calendar->spare);
    free(calendar->slots);
}

void i4_calendar_add_page(struct i4_calendar *calendar, struct i4_calendar_slot *slot,
                          uint32_t item)
{
    struct i4_page *page = calendar->spare;
    if (page)
        calendar->spare = page->next;
    else
        page = malloc(sizeof *page);
    if (!page) {
        calendar->failed = true;
        return;
    }
    calendar->pages_in_use++;
    page->items[0] = item;
    page->count = I4_PAGE_ITEMS;
    page->next = NULL;
    *(slot->last ? &slot->last->next : &slot->first) = page;
    slot->last = page;
    slot->cursor = page->items + 1;
    slot->end = page->items + I4_PAGE_ITEMS;
}

struct i4_page *i4_calendar_take(struct i4_calendar *calendar, uint32_t cycle,
                                 enum i4_calendar_event event)
{
    struct i4_calendar_slot *slot = i4_calendar_slot(calendar, cycle, event);
    struct i4_page *first = slot->first;
    if (first) {
        slot->last->count = (uint32_t)(slot->cursor - slot->last->items);
        *slot = (struct i4_calendar_slot){0};
    }
    return first;
}

struct i4_page *i4_calendar_turn(struct i4_calendar *calendar, struct i4_page *page)
{
    struct i4_page *next = page->next;
    page->next = calendar->spare;
    calendar->spare = page;
    calendar->pages_in_use--;
    return next;
}

void i4_calendar_mark(const struct i4_calendar *calendar, enum i4_calendar_event event, bool *marks)
{
    for (uint32_t cycle = 0; cycle <= calendar->reach; cycle++) {
        const struct i4_calendar_slot *slot = i4_calendar_slot(calendar, cycle, event);
        for (const struct i4_page *page = slot->first; page; page = page->next) {
            const uint32_t *end = page->next ? page->items + I4_PAGE_ITEMS : slot->cursor;
            for (const uint32_t *item = page->items; item < end; item++)
                marks[*item] = true;
        }
    }
}
