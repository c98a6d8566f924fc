/* Checkpoints, their cap, interrupts and the timeline. */
#include "debug/timeline.h"
#include "fixture.h"

/* Each pass changes one of a hundred rows, in three steps. */
static const char sweep[] = "M: IBLK 100\n"
                            "TOP: LIT(0) 1,99,0\n"
                            "L: ADD =1\nSTA M(0)\nTXLTM(0) ,L\n"
                            "JUMP TOP\n";

static struct i4_history_usage usage(const struct fixture *fixture)
{
    return i4_history_usage(fixture->debugger->history);
}

static void a_checkpoint_stores_only_the_rows_that_changed(void **state)
{
    const uint64_t row = 1024 * sizeof(uint64_t);
    struct fixture f = fixture_open(sweep, "pes=1024",
                                    (struct i4_history_options){.bytes = 1 << 30, .spacing = 3});
    (void)state;
    assert_int_equal(usage(&f).bytes, 0);
    fixture_do(&f, "step 300");
    assert_int_equal(usage(&f).checkpoints, 100);
    /* A row and RGA each, and the tables. */
    assert_in_range(usage(&f).bytes, 100 * (2 * row), 100 * (2 * row + 3000));
    fixture_close(&f);
}

static void checkpoints_are_thinned_under_the_cap(void **state)
{
    struct fixture f =
        fixture_open(sweep, "pes=64", (struct i4_history_options){.bytes = 400000, .spacing = 50});
    (void)state;
    for (int i = 0; i < 200; i++) {
        fixture_do(&f, "step 151");
        assert_true(usage(&f).bytes <= 400000);
    }
    assert_in_range(usage(&f).checkpoints, 6, 40);
    assert_int_equal(fixture_do(&f, "goto 3020"), 3020);
    assert_int_equal(test_word(&f.test, "M+99", 63), 1000);
    assert_int_equal(i4_history_furthest(f.debugger->history), 30200);
    fixture_close(&f);
}

static void the_number_of_checkpoints_is_bounded(void **state)
{
    struct fixture f = fixture_open(sweep, "pes=1 memory=100",
                                    (struct i4_history_options){.bytes = 1 << 30, .spacing = 1});
    (void)state;
    fixture_do(&f, "step 3000");
    assert_int_equal(usage(&f).checkpoints, I4_MAX_CHECKPOINTS);
    fixture_close(&f);
}

static void a_long_run_takes_checkpoints_by_itself(void **state)
{
    struct fixture f =
        fixture_open(sweep, "engine=plain", (struct i4_history_options){.bytes = 1 << 30});
    (void)state;
    while (usage(&f).checkpoints < 3)
        assert_true(fixture_do(&f, "step 30200") < 100000000);
    const uint64_t passes = test_word(&f.test, "RGA:int", 0);
    fixture_do(&f, "back 302");
    assert_int_equal(test_word(&f.test, "RGA:int", 0), passes - 100);
    fixture_close(&f);
}

static void an_interrupt_ends_a_replay_in_a_true_state(void **state)
{
    static const char *const commands[] = {"back", "goto 900", "reverse-continue", "continue"};
    atomic_bool interrupt = false;
    struct fixture f = fixture_open(sweep, "", (struct i4_history_options){0});
    (void)state;
    f.machine->interrupt = f.console.interrupt = &interrupt;
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (i == 2)
            fixture_do(&f, "break L if RGA:int < 0");
        fixture_do(&f, "goto 1000");
        atomic_store(&interrupt, true);
        assert_int_equal(fixture_do(&f, commands[i]), i == 3 ? 1000 : 0);
        assert_int_equal(f.console.reply.event, I4_EVENT_INTERRUPTED);
        assert_int_equal(test_word(&f.test, "RGA:int", 0), i == 3 ? 331 : 0);
        assert_false(atomic_load(&interrupt));
    }
    atomic_store(&interrupt, true);
    assert_int_equal(fixture_do(&f, "why M+3 pe 0"), 1000);
    assert_int_equal(f.console.reply.event, I4_EVENT_INTERRUPTED);
    fixture_close(&f);
}

static void going_back_undoes_the_use_of_memory(void **state)
{
    struct fixture f = fixture_open(sweep, "max-memory=1024", (struct i4_history_options){0});
    (void)state;
    assert_int_equal(fixture_do(&f, "continue"), 9);
    assert_int_equal(f.console.reply.event, I4_EVENT_MEMORY);
    assert_int_equal(fixture_do(&f, "why M+2 pe 0"), 9);
    assert_int_equal(f.console.reply.kind, I4_REPLY_WHY);
    assert_int_equal(f.console.reply.chain.links[0].written.step, 9);
    fixture_do(&f, "watch M");
    assert_int_equal(fixture_do(&f, "reverse-continue"), 8);
    assert_int_equal(f.machine->touched_bytes, 1024);
    assert_contains(fixture_refusal(&f, "set M+7 = 1"), "pass the limit of 1024 bytes");
    assert_string_equal(fixture_refusal(&f, "set M+1 = 1"), "accepted");
    fixture_close(&f);
}

struct counter {
    struct i4_machine *machine;
    int steps;
};

static enum i4_stop count_step(void *context)
{
    struct counter *counter = context;
    counter->steps++;
    return i4_machine_run(counter->machine, 1);
}

static void a_stepper_sees_each_step_once(void **state)
{
    struct counter counter = {0};
    struct fixture f = fixture_open(
        sweep, "", (struct i4_history_options){.stepper = count_step, .context = &counter});
    (void)state;
    counter.machine = f.machine;
    fixture_do(&f, "step 2");
    fixture_do(&f, "back");
    fixture_do(&f, "step 3");
    assert_int_equal(counter.steps, 4);
    fixture_close(&f);
}

static void the_timeline_gives_the_mean_enabled_at_any_scale(void **state)
{
    static struct i4_timeline timeline;
    struct test_program test = test_start("LIT(0) 1,4999,0\nA: ADD =1\nTXLTM(0) ,A\n"
                                          "ENABLE 0,1\nB: ADD =1\nJUMP B\n",
                                          "pes=8");
    (void)state;
    assert_true(i4_timeline_enabled(&timeline, 0, 1) == 0);
    while (i4_timeline_due(&timeline) <= 40000) {
        i4_machine_run(test.machine, i4_timeline_due(&timeline) - test.machine->counters.steps);
        i4_timeline_note(&timeline, test.machine);
    }
    assert_int_equal(timeline.scale, 4);
    assert_true(i4_timeline_enabled(&timeline, 0, 0) == 8);
    assert_true(i4_timeline_enabled(&timeline, 0, 10000) == 8);
    assert_true(i4_timeline_enabled(&timeline, 10016, UINT64_MAX) == 2);
    assert_true(i4_timeline_enabled(&timeline, 0, 20000) == (5000 * 8 + 4999 * 2) / 9999.0);
    test_close(&test);
}

static void a_run_in_pieces_meets_each_breakpoint_once(void **state)
{
    struct fixture f = fixture_open(sweep, "", (struct i4_history_options){0});
    (void)state;
    fixture_do(&f, "break TOP");
    assert_int_equal(i4_debugger_forward(f.debugger, 301), I4_EVENT_ARRIVED);
    assert_int_equal(i4_debugger_forward(f.debugger, 1), I4_EVENT_POINT);
    assert_int_equal(i4_debugger_forward(f.debugger, 1), I4_EVENT_ARRIVED);
    assert_int_equal(i4_debugger_back(f.debugger, 1), I4_EVENT_POINT);
    assert_int_equal(i4_debugger_back(f.debugger, 1), I4_EVENT_ARRIVED);
    fixture_close(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkpoint_stores_only_the_rows_that_changed),
        cmocka_unit_test(checkpoints_are_thinned_under_the_cap),
        cmocka_unit_test(the_number_of_checkpoints_is_bounded),
        cmocka_unit_test(a_long_run_takes_checkpoints_by_itself),
        cmocka_unit_test(an_interrupt_ends_a_replay_in_a_true_state),
        cmocka_unit_test(going_back_undoes_the_use_of_memory),
        cmocka_unit_test(a_stepper_sees_each_step_once),
        cmocka_unit_test(the_timeline_gives_the_mean_enabled_at_any_scale),
        cmocka_unit_test(a_run_in_pieces_meets_each_breakpoint_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
