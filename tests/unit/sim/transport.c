/* Messages through the simulator: their events, idle time, and slow interfaces. */
#include "sim/transport.h"

#include "rig.h"

static struct i4_transport_event next_event(struct i4_transport *transport, uint64_t until)
{
    struct i4_transport_event event;
    struct i4_error error;
    require(i4_transport_advance(transport, until, &event, &error));
    return event;
}

static void assert_event(struct i4_transport *transport, enum i4_transport_event_kind kind,
                         uint64_t id, uint64_t cycle)
{
    const struct i4_transport_event event = next_event(transport, I4_NEVER);
    assert_int_equal(event.kind, kind);
    assert_int_equal(event.message.id, id);
    assert_int_equal(event.cycle, cycle);
}

/* A flit takes three cycles over one link, and the others follow it one a cycle. */
static void events_come_in_order_of_time_and_idle_cycles_are_skipped(void **state)
{
    const uint64_t late = UINT64_C(1) << 50;
    struct rig rig;
    struct i4_error error;
    (void)state;
    rig_open(&rig, "line:2", (struct i4_sim_settings){0});
    struct i4_transport *transport = i4_transport_new(rig.model, &error);
    require(transport);
    require(i4_transport_send(transport, (struct i4_message){0, 1, 1, late, 7}, &error));
    require(i4_transport_send(transport, (struct i4_message){1, 0, 100, 40, 8}, &error));
    assert_int_equal(next_event(transport, 139).kind, I4_TRANSPORT_NONE);
    assert_int_equal(transport->now, 139);
    assert_event(transport, I4_TRANSPORT_SENT, 8, 139);
    assert_event(transport, I4_TRANSPORT_DELIVERED, 8, 142);
    assert_event(transport, I4_TRANSPORT_SENT, 7, late);
    assert_event(transport, I4_TRANSPORT_DELIVERED, 7, late + 3);
    assert_event(transport, I4_TRANSPORT_NONE, 0, late + 4);
    assert_in_range(transport->fabric->now, 100, 120);
    i4_transport_free(transport);
    rig_close(&rig);
}

static void every_message_arrives_once_and_never_early(void **state)
{
    enum { MESSAGES = 3000 };
    static uint64_t due[MESSAGES];
    struct i4_random random = {1};
    struct rig rig;
    struct i4_error error;
    (void)state;
    rig_open(&rig, "torus:4x4", (struct i4_sim_settings){0});
    struct i4_transport *transport = i4_transport_new(rig.model, &error);
    require(transport);
    for (uint32_t i = 0; i < MESSAGES; i++) {
        due[i] = 1 + i4_random_below(&random, 2000);
        const struct i4_message message = {i % 16, i4_random_below(&random, 16), 1 + i % 19, due[i],
                                           i};
        require(i4_transport_send(transport, message, &error));
    }
    for (uint32_t i = 0; i < 2 * MESSAGES; i++) {
        const struct i4_transport_event event = next_event(transport, I4_NEVER);
        assert_int_equal(event.message.cycle, due[event.message.id]);
        if (event.kind == I4_TRANSPORT_DELIVERED)
            due[event.message.id] = 0;
    }
    for (uint32_t i = 0; i < MESSAGES; i++)
        assert_int_equal(due[i], 0);
    i4_transport_free(transport);
    rig_close(&rig);
}

static void a_slow_interface_limits_the_rate(void **state)
{
    struct rig rig;
    struct i4_error error;
    (void)state;
    rig_open(&rig, "line:2", (struct i4_sim_settings){.interface_rate = 33.0 / 40});
    struct i4_transport *transport = i4_transport_new(rig.model, &error);
    require(transport);
    require(i4_transport_send(transport, (struct i4_message){0, 1, .flits = 3300}, &error));
    assert_near((double)next_event(transport, I4_NEVER).cycle, 4000, 3);
    i4_transport_free(transport);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_in_order_of_time_and_idle_cycles_are_skipped),
        cmocka_unit_test(every_message_arrives_once_and_never_early),
        cmocka_unit_test(a_slow_interface_limits_the_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
