/* What is due in the cycles ahead: a timing wheel whose slots are queues of numbers. The queues
 * share one pool of pages, so memory follows the events pending, not the length of the wheel. */
#ifndef I4_SIM_CALENDAR_H
#define I4_SIM_CALENDAR_H

#include "base/error.h"

enum i4_calendar_event {
    I4_EVENT_FLIT,   /* a flit in this lane has passed its router's delay */
    I4_EVENT_EXIT,   /* a flit in this lane reaches its terminal */
    I4_EVENT_CREDIT, /* a credit of this lane is back at the sender */
    I4_EVENT_ALARM,  /* this terminal may have something to send */
    I4_EVENTS
};

enum { I4_PAGE_ITEMS = 252 };

struct i4_page {
    uint32_t items[I4_PAGE_ITEMS];
    uint32_t count; /* set by i4_calendar_take */
    struct i4_page *next;
};

struct i4_calendar_slot {
    struct i4_page *first;
    struct i4_page *last;
    uint32_t *cursor;
    uint32_t *end;
};

struct i4_calendar {
    struct i4_calendar_slot *slots;
    uint32_t reach; /* the most cycles ahead that an event may lie; a power of two, less one */
    struct i4_page *spare;
    size_t pages_in_use;
    bool failed; /* an event was lost because memory ran out */
};

/* False if memory runs out. The calendar is to be closed either way. */
bool i4_calendar_open(struct i4_calendar *calendar, uint32_t reach);
void i4_calendar_close(struct i4_calendar *calendar);

void i4_calendar_add_page(struct i4_calendar *calendar, struct i4_calendar_slot *slot,
                          uint32_t item);

static inline struct i4_calendar_slot *
i4_calendar_slot(const struct i4_calendar *calendar, uint32_t cycle, enum i4_calendar_event event)
{
    return &calendar->slots[(size_t)(cycle & calendar->reach) * I4_EVENTS + event];
}

static inline void i4_calendar_add(struct i4_calendar *calendar, uint32_t cycle,
                                   enum i4_calendar_event event, uint32_t item)
{
    struct i4_calendar_slot *slot = i4_calendar_slot(calendar, cycle, event);
    if (__builtin_expect(slot->cursor == slot->end, 0))
        i4_calendar_add_page(calendar, slot, item);
    else
        *slot->cursor++ = item;
}

/* Empties a slot and gives its first page, or NULL. Each page goes back through
 * i4_calendar_turn, which gives the one after it. */
struct i4_page *i4_calendar_take(struct i4_calendar *calendar, uint32_t cycle,
                                 enum i4_calendar_event event);
struct i4_page *i4_calendar_turn(struct i4_calendar *calendar, struct i4_page *page);

/* Sets marks[item] for every pending event of one kind. */
void i4_calendar_mark(const struct i4_calendar *calendar, enum i4_calendar_event event,
                      bool *marks);

#endif
