/* Playing, stepping, seeking, breakpoints and reading the file again. */
#include <stdio.h>

#include "base/random.h"
#include "rig.h"

/* 2 + 3 × 100 + 2 steps. */
static const char counting[] = "X: IFILL PE\n"
                               "  LDA X\n"
                               "  LIT(0) 1, 99, 0\n"
                               "LOOP: ADD =1\n"
                               "  ; nothing here\n"
                               "  STA X\n"
                               "  TXLTM(0) LOOP\n"
                               "  IPRINT \"done\"\n"
                               "  HALT\n";

static void play_at_full_speed(struct rig *rig)
{
    for (int i = 0; i < VIEW_SPEEDS; i++)
        rig_key(rig, ']');
    rig_key(rig, ' ');
    rig_settle(rig);
}

static void keys_step_back_skip_and_restart(void **state)
{
    static const struct {
        int32_t key;
        uint64_t step;
    } presses[] = {{VIEW_KEY_LEFT, 0},
                   {VIEW_KEY_RIGHT, 1},
                   {VIEW_KEY_PAGE_DOWN, 2},
                   {VIEW_KEY_LEFT, 1},
                   {'.', 17},
                   {VIEW_KEY_END, 304},
                   {VIEW_KEY_RIGHT, 304},
                   {',', 288},
                   {VIEW_KEY_HOME, 0},
                   {',', 0}};
    struct rig *rig = rig_open(counting, "");
    (void)state;
    for (size_t i = 0; i < sizeof presses / sizeof *presses; i++) {
        rig_key(rig, presses[i].key);
        rig_settle(rig);
        assert_int_equal(rig_step(rig), presses[i].step);
    }
}

static void the_timeline_is_known_ahead_and_can_be_dragged(void **state)
{
    struct rig *rig = rig_open(counting, "");
    (void)state;
    rig_settle(rig);
    assert_contains(rig_draw(rig), "\nstep 0 \nof 304\n");
    view_press(rig->view, rig_aim(rig, VIEW_TIMELINE, 0, 0.75));
    rig_settle(rig);
    assert_int_equal(rig_step(rig), 228);
    assert_true(view_move(rig->view, rig_aim(rig, VIEW_TIMELINE, 0, 0.25)));
    rig_settle(rig);
    assert_int_equal(rig_step(rig), 76);
    view_move(rig->view, (struct point){5000, 0});
    view_release(rig->view);
    rig_settle(rig);
    assert_contains(rig_draw(rig), "\nhalted\n");
    assert_contains(rig_draw(rig), "\nOutput\ndone\n");
}

static void every_way_to_a_step_gives_the_same_state_and_the_same_change(void **state)
{
    struct rig *rig = rig_open(counting, "pes=5");
    (void)state;
    for (uint64_t i = 0; i < 200; i++) {
        const uint64_t passes = 1 + i4_random_mix(i) % 100;
        view_seek(rig->view, 1 + 3 * passes);
        rig_settle(rig);
        const struct i4_playback *run = rig->view->run;
        const struct i4_place *place = &rig->view->place;
        assert_int_equal(place->kind, I4_PLACE_ROWS);
        assert_int_equal(i4_place_get(run->machine, place, 4), 4 + passes);
        assert_int_equal(i4_step_word_before(run->effect, run->machine, place, 4), 3 + passes);
    }
}

static void speed_runs_from_a_step_in_two_seconds_to_at_full_speed(void **state)
{
    struct rig *rig = rig_open(counting, "");
    (void)state;
    rig_draw(rig);
    rig_click(rig, rig_aim(rig, VIEW_SPEED, 0, 0.01));
    assert_contains(rig_draw(rig), "\n1 step in 2 s\n");
    rig_click(rig, rig_aim(rig, VIEW_PLAY, 0, 0.5));
    for (int i = 0; i < 7 * 8; i++)
        view_tick(rig->view, 0.125);
    assert_int_equal(rig_step(rig), 4);
    rig_click(rig, rig_aim(rig, VIEW_SPEED, 0, 5.0 / 11));
    assert_contains(rig_draw(rig), "\n30 steps/s\n");
    for (int i = 0; i < 64; i++)
        view_tick(rig->view, 1.0 / 64);
    assert_int_equal(rig_step(rig), 34);
    rig_key(rig, ' ');
    play_at_full_speed(rig);
    assert_contains(rig_draw(rig), "\nfull speed\n");
    assert_int_equal(rig_step(rig), 304);
    rig_key(rig, ' ');
    assert_int_equal(rig_step(rig), 0);
}

static void a_click_on_a_line_sets_a_breakpoint_at_the_next_instruction(void **state)
{
    struct rig *rig = rig_open(counting, "");
    (void)state;
    rig_draw(rig);
    rig_click(rig, rig_aim(rig, VIEW_TOGGLE_BREAKPOINT, 5, 0.5));
    assert_true(view_has_breakpoint(rig->view, 6));
    play_at_full_speed(rig);
    assert_int_equal(rig_step(rig), 3);
    assert_contains(rig_draw(rig), "\nbreakpoint\n");
    assert_int_equal(rig->view->run->effect->instruction->opcode, I4_OP_ADD);
    play_at_full_speed(rig);
    assert_int_equal(rig_step(rig), 6);
    rig_key(rig, 'b');
    play_at_full_speed(rig);
    assert_int_equal(rig_step(rig), 304);
}

static void a_macro_stops_once_where_it_is_used_and_always_where_it_is_written(void **state)
{
    struct rig *rig = rig_open("TWO MACRO\n ADD =1\n ADD =2\n ENDM\n NOP\n TWO\n TWO\n HALT\n", "");
    (void)state;
    view_set_breakpoint(rig->view, 7, VIEW_SET);
    view_set_breakpoint(rig->view, 3, VIEW_SET);
    static const uint64_t stops[] = {2, 3, 4, 6};
    for (size_t i = 0; i < 4; i++) {
        play_at_full_speed(rig);
        assert_int_equal(rig_step(rig), stops[i]);
    }
}

static uint64_t after_keys(struct rig *rig, const char *keys)
{
    for (; *keys; keys++) {
        rig_key(rig, *keys == '\n' ? VIEW_KEY_ENTER : *keys == '\b' ? VIEW_KEY_BACKSPACE : *keys);
        rig_settle(rig);
    }
    return rig_step(rig);
}

static void keys_run_to_breakpoints_both_ways_and_go_to_a_step(void **state)
{
    struct rig *rig = rig_open(counting, "");
    (void)state;
    view_set_breakpoint(rig->view, 6, VIEW_SET);
    assert_int_equal(after_keys(rig, "cc"), 6);
    assert_int_equal(after_keys(rig, "g1q09\b0\n"), 100);
    assert_false(rig->view->quitting);
    assert_int_equal(after_keys(rig, "z"), 99);
    assert_contains(rig_draw(rig), "\nbreakpoint\n");
    assert_int_equal(after_keys(rig, "bz"), 0);
    assert_int_equal(after_keys(rig, "g\nc"), 304);
}

static void a_macro_or_a_call_can_be_stepped_over(void **state)
{
    struct rig *rig = rig_open(
        "TWO MACRO\n ADD =1\n ADD =2\n ENDM\n TWO\n CALL S\n TWO\n HALT\nS: NOP\n RET\n", "");
    (void)state;
    assert_int_equal(after_keys(rig, "o"), 2);
    assert_int_equal(after_keys(rig, "o"), 5);
    rig_key(rig, VIEW_KEY_RIGHT);
    assert_int_equal(rig_step(rig), 6);
}

static void an_endless_run_can_be_stopped(void **state)
{
    struct rig *rig = rig_open("LOOP: ADD =1\n JUMP LOOP\n", "engine=plain");
    (void)state;
    rig_key(rig, VIEW_KEY_END);
    view_tick(rig->view, 0);
    assert_contains(rig_draw(rig), "\nseeking\n");
    assert_contains(rig_draw(rig), " or more\n");
    rig_key(rig, VIEW_KEY_ESCAPE);
    rig->view->run->scout_seconds = 1000;
    rig_settle(rig);
    const uint64_t step = rig_step(rig);
    rig_key(rig, VIEW_KEY_LEFT);
    rig_settle(rig);
    assert_int_equal(rig_step(rig), step - 1);
    assert_int_equal(rig->view->run->machine->registers[I4_RGA][0], step / 2);
}

static void a_fault_can_be_left_by_going_back(void **state)
{
    struct rig *rig = rig_open(" DIV $PE\n", "");
    (void)state;
    rig_key(rig, VIEW_KEY_RIGHT);
    assert_contains(rig_draw(rig), "\nPE 0 divides by zero\n");
    rig_key(rig, VIEW_KEY_LEFT);
    assert_contains(rig_draw(rig), "\npaused\n");
    rig_settle(rig);
    rig_draw(rig);
    view_press(rig->view, rig_aim(rig, VIEW_TIMELINE, 0, 0.5));
    view_move(rig->view, (struct point){5000, 0});
    assert_contains(rig_draw(rig), "\ndivide fault\n");
}

/* A new inode makes it a change even within one tick of the file system's clock. */
static void save(struct rig *rig, const char *path, const char *text)
{
    assert_false(view_document_is_stale(&rig->document));
    test_write("new", text);
    require(rename("new", path) == 0);
    assert_false(view_document_is_stale(&rig->document));
    assert_true(view_document_is_stale(&rig->document));
    view_document_read(&rig->document);
}

static void saving_shows_errors_in_place_and_keeps_the_choices(void **state)
{
    struct rig *rig = rig_open("X: BLK 2\n LDA =1\n STA X\n", "");
    struct i4_error error;
    (void)state;
    view_set_breakpoint(rig->view, 3, VIEW_SET);
    assert_true(view_show(rig->view, "X+1", &error));
    save(rig, "p.asm", "Y: BLK 1\nX: BLK 2\n LDAA =1\n STA X\n");
    rig_key(rig, VIEW_KEY_RIGHT);
    assert_contains(rig_draw(rig), "\nLDAA\n \n=1\n\nerror at column 2\n");
    save(rig, "p.asm", "Y: BLK 1\nX: BLK 2\n LDA =1\n STA X\n");
    assert_true(view_has_breakpoint(rig->view, 4));
    assert_int_equal(rig->view->place.address, 2);
    play_at_full_speed(rig);
    assert_int_equal(rig_step(rig), 1);
    save(rig, "p.asm", " HALT\n");
    assert_true(rig->view->follows);
    assert_int_equal(rig->view->breakpoints.count, 0);
    view_act(rig->view, VIEW_SHOW_ROW, 7);
    save(rig, "p.asm", " NOP\n");
    assert_false(rig->view->follows);
    assert_int_equal(rig->view->place.address, 7);
}

static void saving_keeps_the_line_and_the_pass_of_its_loop(void **state)
{
    struct rig *rig = rig_open(" LIT(0) 1, 9, 0\nL: ADD =1\n ADD =1\n TXLTM(0) L\n", "");
    (void)state;
    view_seek_now(rig->view, 1 + 3 * 4 + 1);
    save(rig, "p.asm", " LIT(0) 1, 9, 0\nL: NOP\n NOPE\n ADD =1\n ADD =1\n TXLTM(0) L\n");
    save(rig, "p.asm", " LIT(0) 1, 9, 0\nL: NOP\n NOP\n ADD =1\n ADD =1\n TXLTM(0) L\n");
    assert_int_equal(rig_step(rig), 1 + 5 * 4 + 3);
    save(rig, "p.asm", " LIT(0) 1, 1, 0\nL: NOP\n NOP\n ADD =1\n ADD =1\n TXLTM(0) L\n");
    assert_int_equal(rig_step(rig), 1 + 5 + 3);
}

static void included_files_and_data_files_are_watched_too(void **state)
{
    (void)state;
    test_write("k.inc", "K EQU 1\n");
    test_write("x.csv", "41,2\n");
    struct rig *rig = rig_open(" INCLUDE \"k.inc\"\nX: BLK 1\n LDA =K\n", "pes=2 load=X=x.csv");
    assert_contains(rig_draw(rig), "\n41\n");
    save(rig, "x.csv", "1,2,3\n");
    assert_contains(rig_draw(rig), "x.csv has 3 values");
    save(rig, "x.csv", "43,2\n");
    assert_contains(rig_draw(rig), "\n43\n");
    save(rig, "k.inc", "K EQU )\n");
    assert_contains(rig_draw(rig), "\nerror at line 1 of k.inc\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(keys_step_back_skip_and_restart),
        rig_test(the_timeline_is_known_ahead_and_can_be_dragged),
        rig_test(every_way_to_a_step_gives_the_same_state_and_the_same_change),
        rig_test(speed_runs_from_a_step_in_two_seconds_to_at_full_speed),
        rig_test(a_click_on_a_line_sets_a_breakpoint_at_the_next_instruction),
        rig_test(a_macro_stops_once_where_it_is_used_and_always_where_it_is_written),
        rig_test(keys_run_to_breakpoints_both_ways_and_go_to_a_step),
        rig_test(a_macro_or_a_call_can_be_stepped_over),
        rig_test(saving_keeps_the_line_and_the_pass_of_its_loop),
        rig_test(an_endless_run_can_be_stopped),
        rig_test(a_fault_can_be_left_by_going_back),
        rig_test(saving_shows_errors_in_place_and_keeps_the_choices),
        rig_test(included_files_and_data_files_are_watched_too),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
