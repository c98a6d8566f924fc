/* The routers: timing, flow control, and the fate of every flit. */
#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

enum { PACKETS = 150, LONGEST = 6, MAX_DELAY = 3 };

/* The test's own model of the network, in which flits are stored one by one. */
struct flit {
    uint32_t tag;
    uint32_t index;
    uint32_t ready; /* the cycle from which it may leave */
};

struct buffer {
    struct flit flits[LONGEST + 2];
    uint32_t count;
    uint32_t open_tag; /* 1 + the packet whose tail has yet to be sent in, or 0 */
    uint32_t credit_due[LONGEST + 2];
};

struct port {
    uint32_t cycle[2]; /* as an input and as an output */
    uint32_t crossings[2];
    uint32_t free_from;
};

struct audit {
    const struct i4_model *model;
    struct buffer *buffers;
    struct port *ports;
    uint32_t sent[PACKETS];
    uint32_t delivered[PACKETS];
    uint32_t flits;
};

static uint32_t delay_of(const struct i4_model *model, uint32_t channel)
{
    if (channel >= model->wiring.links)
        return 0;
    return i4_wiring_is_global(&model->wiring, channel) ? model->settings.global_delay
                                                        : model->settings.link_delay;
}

static void count_crossing(const struct audit *audit, uint32_t channel, int side, uint32_t cycle)
{
    struct port *port = &audit->ports[channel];
    port->crossings[side] = port->cycle[side] == cycle ? port->crossings[side] + 1 : 1;
    port->cycle[side] = cycle;
    assert_true(port->crossings[side] <= audit->model->settings.speedup);
}

static void take_flit(struct audit *audit, const struct i4_flit_move *move, uint32_t channel)
{
    const struct i4_model *model = audit->model;
    if (channel >= i4_wiring_queue(&model->wiring, 0)) {
        assert_int_equal(move->flit, audit->sent[move->packet->tag]++);
        return;
    }
    struct buffer *buffer = &audit->buffers[move->from];
    require(buffer->count > 0);
    assert_int_equal(buffer->flits[0].tag, move->packet->tag);
    assert_int_equal(buffer->flits[0].index, move->flit);
    assert_true(buffer->flits[0].ready <= move->cycle);
    if (model->settings.switching == I4_SWITCHING_STORE_AND_FORWARD && move->flit == 0 &&
        channel < model->wiring.links) {
        require(buffer->count >= move->packet->length);
        assert_true(buffer->flits[move->packet->length - 1].ready <= move->cycle);
    }
    memmove(buffer->flits, buffer->flits + 1, --buffer->count * sizeof(struct flit));
    memmove(buffer->credit_due + 1, buffer->credit_due, (LONGEST + 1) * sizeof(uint32_t));
    buffer->credit_due[0] = move->cycle + delay_of(model, channel);
}

static void put_flit(struct audit *audit, const struct i4_flit_move *move, uint32_t channel)
{
    const struct i4_model *model = audit->model;
    const struct i4_packet *packet = move->packet;
    struct buffer *buffer = &audit->buffers[move->to];
    assert_int_equal(buffer->open_tag, move->flit == 0 ? 0 : packet->tag + 1);
    buffer->open_tag = move->flit + 1 == packet->length ? 0 : packet->tag + 1;
    if (channel >= i4_wiring_ejection(&model->wiring, 0)) {
        assert_int_equal(channel, i4_wiring_ejection(&model->wiring, packet->destination));
        assert_int_equal(move->flit, audit->delivered[packet->tag]++);
        audit->flits++;
        return;
    }
    uint32_t in_use = buffer->count;
    for (size_t i = 0; i < I4_COUNT(buffer->credit_due); i++)
        in_use += buffer->credit_due[i] > move->cycle;
    const uint32_t needed = model->needs_room_for_packet && move->flit == 0 ? packet->length : 1;
    require(in_use + needed <= model->settings.buffer);
    buffer->flits[buffer->count++] =
        (struct flit){packet->tag, move->flit,
                      move->departure + delay_of(model, channel) + model->settings.router_delay};
}

static void check_move(void *context, const struct i4_flit_move *move)
{
    struct audit *audit = context;
    const struct i4_sim_wiring *wiring = &audit->model->wiring;
    const uint32_t in = move->from >> audit->model->lane_bits;
    const uint32_t out = move->to >> audit->model->lane_bits;
    if (in < i4_wiring_ejection(wiring, 0))
        assert_int_equal(wiring->from[out],
                         in < wiring->links ? wiring->to[in] : wiring->entry[in - wiring->links]);
    count_crossing(audit, in, 0, move->cycle);
    count_crossing(audit, out, 1, move->cycle);
    assert_true(move->departure >= move->cycle && move->departure >= audit->ports[out].free_from);
    audit->ports[out].free_from = move->departure + 1;
    take_flit(audit, move, in);
    put_flit(audit, move, out);
}

static void audit_burst(const char *spec, struct i4_sim_settings settings, struct i4_random *random)
{
    struct rig rig;
    rig_open(&rig, spec, settings);
    struct i4_text rows = {0};
    uint32_t flits = 0;
    for (unsigned i = 0; i < PACKETS; i++) {
        const uint32_t length = 1 + i4_random_below(random, LONGEST);
        const uint32_t source = i4_random_below(random, rig.job.ranks);
        const uint32_t destination = i4_random_below(random, rig.job.ranks);
        i4_text_printf(&rows, "%u,%u,%u,%u\n", i / 20, source, destination, length);
        flits += length;
    }
    const size_t channels = i4_wiring_channels(&rig.model->wiring);
    struct audit audit = {rig.model,
                          calloc(channels << rig.model->lane_bits, sizeof(struct buffer)),
                          .ports = calloc(channels, sizeof(struct port))};
    require(audit.buffers && audit.ports);
    const struct i4_sim_outcome outcome =
        rig_trace(&rig, i4_text_string(&rows), (struct i4_watcher){&audit, .see = check_move});
    assert_int_equal(outcome.deadlock.count, 0);
    assert_int_equal(outcome.packets, PACKETS);
    assert_int_equal(audit.flits, flits);
    assert_memory_equal(audit.sent, audit.delivered, sizeof audit.sent);
    free(audit.buffers);
    free(audit.ports);
    i4_text_free(&rows);
    rig_close(&rig);
}

static void no_flit_is_lost_copied_reordered_early_or_without_room(void **state)
{
    (void)state;
    struct i4_random random = {7};
    for (const char *const *spec = rig_networks; *spec; spec++) {
        for (unsigned i = 0; i < 4 * I4_ROUTINGS; i++) {
            struct i4_sim_settings settings = {i / 4, i % 4, i4_random_below(&random, 2),
                                               .seed = i};
            if (!rig_has_rule(*spec, settings.routing))
                continue;
            const bool needs_room =
                i % 4 == I4_SWITCHING_CUT_THROUGH || i % 4 == I4_SWITCHING_STORE_AND_FORWARD;
            settings.buffer = (needs_room ? LONGEST : 1) + i4_random_below(&random, 3);
            settings.router_delay = 1 + i4_random_below(&random, MAX_DELAY);
            settings.link_delay = 1 + i4_random_below(&random, MAX_DELAY);
            settings.global_delay = 1 + i4_random_below(&random, 3 * MAX_DELAY);
            settings.speedup = 1 + i4_random_below(&random, 3);
            settings.vcs = i4_random_below(&random, 2) ? 0 : 9;
            audit_burst(*spec, settings, &random);
        }
    }
}

static struct i4_sim_outcome play(const char *spec, struct i4_sim_settings settings,
                                  const char *rows)
{
    struct rig rig;
    rig_open(&rig, spec, settings);
    const struct i4_sim_outcome outcome = rig_trace(&rig, rows, (struct i4_watcher){0});
    rig_close(&rig);
    return outcome;
}

static void an_idle_network_follows_the_formulas(void **state)
{
    (void)state;
    enum { HOPS = 14, LENGTH = 20 };
    for (uint32_t i = 0; i < 4 * 3 * 3 * 2; i++) {
        const struct i4_sim_settings settings = {.switching = i % 4,
                                                 .buffer = LENGTH,
                                                 .router_delay = 1 + i / 4 % 3,
                                                 .link_delay = 1 + i / 12 % 3,
                                                 .speedup = 1 + i / 36};
        const uint32_t head = (HOPS + 1) * settings.router_delay + HOPS * settings.link_delay;
        const uint32_t extras[] = {0, 0, HOPS * (LENGTH - 1), head + HOPS * settings.link_delay};
        const struct i4_sim_outcome outcome = play("mesh:8x8", settings, "5,0,63,20");
        assert_near(outcome.latency, head + LENGTH - 1 + extras[settings.switching], 0);
        assert_near(outcome.hops, HOPS, 0);
        assert_int_equal(outcome.flit_hops, HOPS * LENGTH);
    }
}

static void a_global_link_has_its_own_delay(void **state)
{
    (void)state;
    const struct i4_sim_outcome outcome =
        play("dragonfly:2,4,2", (struct i4_sim_settings){.global_delay = 700}, "0,2,8,4");
    assert_near(outcome.hops, 3, 0);
    assert_near(outcome.latency, 4 + 1 + 700 + 1 + 3, 0);
    assert_int_equal(outcome.global_flits, 4);
}

/* A credit's round trip is 2 × 5 + 1 cycles, in which a buffer of two passes two flits. */
static void a_small_buffer_throttles_a_long_link(void **state)
{
    (void)state;
    const struct i4_sim_settings settings = {.buffer = 2, .link_delay = 5};
    assert_near(play("line:2", settings, "0,0,1,20").latency, 7 + 9 * 11 + 1, 0);
}

static void packets_on_two_vcs_take_turns_and_on_one_do_not(void **state)
{
    (void)state;
    const char *rows = "0,1,0,10\n0,2,0,10";
    const struct i4_sim_outcome two = play("crossbar:3", (struct i4_sim_settings){.vcs = 2}, rows);
    const struct i4_sim_outcome one = play("crossbar:3", (struct i4_sim_settings){.vcs = 1}, rows);
    assert_near(two.latency, (19 + 20) / 2.0, 0);
    assert_near(one.latency, (10 + 20) / 2.0, 0);
}

static void idle_time_is_skipped(void **state)
{
    (void)state;
    const struct i4_sim_outcome outcome =
        play("line:2", (struct i4_sim_settings){0}, "1000000000,0,1,1\n0,1,0,1");
    assert_int_equal(outcome.cycles, 1000000003);
    assert_near(outcome.latency_max, 3, 0);
}

static void a_deadlock_is_found_and_its_cycle_closes(void **state)
{
    (void)state;
    for (unsigned mode = 0; mode < 4; mode++) {
        const struct i4_sim_settings settings = {
            .switching = mode, .vcs = 1, .buffer = 4, .allows_deadlock = true};
        const struct i4_sim_outcome outcome =
            play("uring:4", settings,
                 "0,0,3,4\n0,1,0,4\n0,2,1,4\n0,3,2,4\n0,0,3,4\n0,1,0,4\n0,2,1,4\n0,3,2,4");
        require(outcome.deadlock.count == 4);
        for (uint32_t i = 0; i < 4; i++) {
            assert_int_equal(outcome.deadlock.channels[i].from, i);
            assert_int_equal(outcome.deadlock.channels[i].to, (i + 1) % 4);
        }
        free(outcome.deadlock.channels);
    }
}

static void a_deadlock_is_found_while_other_packets_move(void **state)
{
    (void)state;
    const struct i4_sim_settings settings = {.vcs = 1, .buffer = 2, .allows_deadlock = true};
    const struct i4_sim_outcome outcome =
        play("torus:2x5", settings, "0,0,2,9\n0,1,3,9\n0,2,4,9\n0,3,0,9\n0,4,1,9\n0,5,6,30000");
    assert_int_equal(outcome.deadlock.count, 5);
    assert_true(outcome.cycles < 1000);
    free(outcome.deadlock.channels);
}

static void a_long_wait_is_not_a_deadlock(void **state)
{
    (void)state;
    for (unsigned mode = 0; mode < 4; mode += I4_SWITCHING_CIRCUIT) {
        const struct i4_sim_settings settings = {
            .switching = mode, .vcs = 1, .buffer = 1, .link_delay = 300, .allows_deadlock = true};
        const struct i4_sim_outcome outcome =
            play("uring:4", settings, "0,0,3,9\n0,1,0,9\n0,2,0,9");
        assert_int_equal(outcome.deadlock.count, 0);
        assert_int_equal(outcome.packets, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_flit_is_lost_copied_reordered_early_or_without_room),
        cmocka_unit_test(an_idle_network_follows_the_formulas),
        cmocka_unit_test(a_global_link_has_its_own_delay),
        cmocka_unit_test(a_small_buffer_throttles_a_long_link),
        cmocka_unit_test(packets_on_two_vcs_take_turns_and_on_one_do_not),
        cmocka_unit_test(idle_time_is_skipped),
        cmocka_unit_test(a_deadlock_is_found_and_its_cycle_closes),
        cmocka_unit_test(a_deadlock_is_found_while_other_packets_move),
        cmocka_unit_test(a_long_wait_is_not_a_deadlock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
