#include "sim/fabric.h"

#include <stdlib.h>

#include "base/array.h"
#include "host/memory.h"
#include "sim/stages.h"
#include "sim/token.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, MIN_REACH = 255, DELAYED_CREDIT_REACH = 4095 };

static inline void take_events(struct i4_fabric *fabric, enum i4_calendar_event event,
                               void (*take)(struct i4_fabric *, const struct i4_page *))
{
    for (struct i4_page *page = i4_calendar_take(&fabric->calendar, fabric->now, event); page;
         page = i4_calendar_turn(&fabric->calendar, page))
        take(fabric, page);
}

static void run_cycle(struct i4_fabric *fabric)
{
    fabric->channels.now = fabric->now;
    take_events(fabric, I4_EVENT_CREDIT, i4_crossing_take_credits);
    take_events(fabric, I4_EVENT_FLIT, i4_crossing_take_flits);
    take_events(fabric, I4_EVENT_ALARM, i4_terminals_take_alarms);
    for (uint32_t round = 0; round < fabric->model->settings.speedup; round++) {
        i4_heads_route(fabric);
        i4_crossing_run(fabric);
        i4_heads_follow_tails(fabric);
    }
    take_events(fabric, I4_EVENT_EXIT, i4_terminals_take_exits);
}

bool i4_fabric_is_still(const struct i4_fabric *fabric)
{
    return fabric->calendar.pages_in_use == 0 && fabric->movers.count == 0 &&
           fabric->heads.count == 0 && fabric->contested.count == 0;
}

bool i4_fabric_run(struct i4_fabric *fabric, uint32_t until, struct i4_error *error)
{
    for (;; fabric->now++) {
        if (fabric->failed || fabric->calendar.failed)
            return i4_fail_memory(error);
        if (fabric->now >= until || i4_fabric_is_still(fabric))
            break;
        run_cycle(fabric);
    }
    fabric->now = I4_MAX(fabric->now, until);
    return true;
}

/* ---- Setting up ---- */

static struct i4_channel idle_channel(const struct i4_model *model, uint32_t number)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    const struct i4_sim_settings *settings = &model->settings;
    struct i4_channel channel = {
        .unowned = model->all_vcs, .first_waiter = I4_SIM_NONE, .credit_delay = 1};
    if (number < wiring->links) {
        const uint32_t delay = i4_model_link_delay(model, number);
        channel.router = wiring->to[number];
        channel.flight = (uint16_t)(delay + settings->router_delay);
        channel.credit_delay = (uint16_t)I4_MAX(delay, 1);
    } else if (number < i4_wiring_ejection(wiring, 0)) {
        channel.router = wiring->entry[number - wiring->links];
        channel.flight = (uint16_t)I4_MAX(settings->router_delay, 1);
    }
    return channel;
}

static uint32_t calendar_reach(const struct i4_model *model)
{
    const struct i4_sim_settings *settings = &model->settings;
    const uint32_t output_queue = settings->speedup > 1 ? settings->vcs * settings->buffer : 0;
    const uint32_t flight =
        I4_MAX(I4_MAX(settings->link_delay, settings->global_delay), model->longest_delay) +
        settings->router_delay + 1;
    return output_queue + flight + (model->delays_credits ? DELAYED_CREDIT_REACH : MIN_REACH);
}

/* A large network is read all over in every cycle, and small pages would overflow the TLB. */
void *i4_lines_allocate(size_t size)
{
    const size_t alignment = size < HUGE_PAGE / 2 ? CACHE_LINE : HUGE_PAGE;
    size = (size + alignment - 1) / alignment * alignment;
    void *memory = i4_aligned_alloc(alignment, size);
    if (alignment == HUGE_PAGE)
        i4_pages_expect(memory, size);
    return memory;
}

static bool allocate(struct i4_fabric *fabric, size_t channels, size_t lanes)
{
    const struct i4_model *model = fabric->model;
    fabric->channels.items = i4_lines_allocate(channels * sizeof(struct i4_channel));
    fabric->channels.lanes = i4_lines_allocate(lanes * sizeof(struct i4_lane));
    _Static_assert(sizeof(struct i4_channel) == CACHE_LINE / 2, "two channels to a line");
    _Static_assert(sizeof(struct i4_lane) == CACHE_LINE / 2, "two lanes to a line");
    _Static_assert(sizeof(struct i4_packet) == CACHE_LINE / 2, "two packets to a line");
    fabric->requests = malloc(lanes * sizeof *fabric->requests);
    fabric->hops = malloc(lanes * sizeof *fabric->hops);
    fabric->alarms = malloc(model->wiring.terminals * sizeof *fabric->alarms);
    if (model->delays_credits)
        fabric->trips = calloc(channels, sizeof *fabric->trips);
    struct i4_list *lists[] = {&fabric->heads, &fabric->movers, &fabric->served, &fabric->ended,
                               &fabric->contested};
    bool has_lists = true;
    for (size_t i = 0; i < I4_COUNT(lists); i++) {
        lists[i]->items = malloc((lanes + 1) * sizeof(uint32_t));
        has_lists = has_lists && lists[i]->items;
    }
    return has_lists && fabric->channels.items && fabric->channels.lanes && fabric->alarms &&
           fabric->requests && fabric->hops && (fabric->trips || !model->delays_credits) &&
           i4_calendar_open(&fabric->calendar, calendar_reach(model));
}

struct i4_fabric *i4_fabric_new(const struct i4_model *model, struct i4_workload workload,
                                struct i4_error *error)
{
    const uint32_t channels = i4_wiring_channels(&model->wiring);
    const uint32_t lanes = channels << model->lane_bits;
    struct i4_fabric *fabric = calloc(1, sizeof *fabric);
    if (fabric)
        fabric->model = model;
    const bool has_token = model->wiring.intact->kind == I4_NET_TOKEN_RING;
    if (fabric && has_token)
        fabric->token = i4_token_new(model, &workload);
    if (!fabric || (has_token && !fabric->token) || !allocate(fabric, channels, lanes)) {
        i4_fabric_free(fabric);
        (void)i4_fail_memory(error);
        return NULL;
    }
    fabric->workload = workload;
    fabric->unused_packet = I4_SIM_NONE;
    fabric->channels.lane_bits = model->lane_bits;
    fabric->channels.random = i4_sim_stream(model->settings.seed, I4_STREAM_ROUTING, 0);
    for (uint32_t i = 0; i < channels; i++)
        fabric->channels.items[i] = idle_channel(model, i);
    for (uint32_t i = 0; i < lanes; i++)
        fabric->channels.lanes[i] = (struct i4_lane){.credits = (uint16_t)model->settings.buffer,
                                                     .awaited = 1,
                                                     .out = I4_SIM_NONE,
                                                     .first = I4_SIM_NONE};
    for (uint32_t i = 0; i < model->wiring.terminals; i++)
        fabric->alarms[i] = I4_SIM_NONE;
    return fabric;
}

void i4_fabric_free(struct i4_fabric *fabric)
{
    if (!fabric)
        return;
    i4_calendar_close(&fabric->calendar);
    i4_aligned_free(fabric->channels.items);
    i4_aligned_free(fabric->channels.lanes);
    i4_aligned_free(fabric->packets);
    free(fabric->token);
    free(fabric->alarms);
    free(fabric->requests);
    free(fabric->hops);
    free(fabric->trips);
    free(fabric->heads.items);
    free(fabric->movers.items);
    free(fabric->served.items);
    free(fabric->ended.items);
    free(fabric->contested.items);
    free(fabric);
}
