/* Matrices, pictures, the table of rows by PEs, and asking why. */
#include "base/json.h"
#include "debug/console.h"
#include "rig.h"

/* 5 × 3 on 4 PEs: four rows of memory each, and a loop of four steps after the first. */
static const char adding[] = "A: MATRIX\nC: MATRIX nrows(A), ncols(A)\n"
                             " LIT(0) 1, extent(A) - 1, 0\n"
                             "L: LDA A(0)\n ADRN =100\n STA C(0)\n TXLTM(0) ,L\n";

static struct rig *open_adding(void)
{
    test_write("a.csv", "10,11,12\n13,14,15\n16,17,18\n19,20,21\n22,23,24\n");
    return rig_open(adding, "pes=4 load=A=a.csv");
}

static void set(struct rig *rig, const char *key, const char *value)
{
    struct i4_error error;
    if (!view_set(rig->view, key, value, &error))
        fail_msg("%s", error.message);
}

/* A pixel of an element that is clear of its number. */
static struct point element(const struct rig *rig, size_t matrix, uint32_t row, uint32_t column)
{
    const struct view_matrix *at = &rig->view->matrices[matrix];
    const double scale = rig->view->canvas.scale;
    return (struct point){
        (at->picture.x + (column + 0.5) * at->picture.width / at->place.shape.columns) * scale,
        (at->picture.y + (row + 0.12) * at->picture.height / at->place.shape.rows) * scale};
}

static struct point table_cell(const struct rig *rig, uint32_t line, uint32_t column)
{
    const struct view_table *table = &rig->view->table;
    return (struct point){table->cells.x + (column + 0.12) * table->pitch.x,
                          table->cells.y + (line + 0.5) * table->pitch.y};
}

static void matrices_are_shown_in_their_shapes_at_the_start_and_the_end(void **state)
{
    struct rig *rig = open_adding();
    (void)state;
    assert_contains(rig_draw(rig), "\nA\n5 × 3\n10\n24\n10\n11\n12\n13\n");
    assert_contains(rig_draw(rig), "\nC\n5 × 3\nnot written yet\n");
    view_seek_now(rig->view, UINT64_MAX);
    assert_contains(rig_draw(rig), "\nC\n5 × 3\n110\n124\n110\n");
    assert_contains(rig_draw(rig), "\n123\n124\n");
    assert_int_equal(rig_colour(rig, element(rig, 1, 4, 2)), view_theme_heat(1));
}

static void the_words_just_read_and_written_are_marked(void **state)
{
    struct rig *rig = open_adding();
    const struct view_theme *theme = rig->view->theme;
    (void)state;
    set(rig, "show", "A,C");
    for (uint64_t step = 6; step <= 8; step++) {
        view_seek_now(rig->view, step);
        rig_draw(rig);
        for (uint32_t i = 0; i < 15; i++) {
            assert_int_equal(rig_colour(rig, element(rig, 0, i / 3, i % 3)) == theme->accent,
                             step == 6 && i / 4 == 1);
            assert_int_equal(rig_colour(rig, element(rig, 1, i / 3, i % 3)) == theme->route,
                             step == 8 && i / 4 == 1);
        }
    }
}

static void a_click_gives_an_elements_pe_and_row_and_why_traces_it(void **state)
{
    struct rig *rig = open_adding();
    (void)state;
    view_seek_now(rig->view, UINT64_MAX);
    rig_draw(rig);
    rig_click(rig, element(rig, 1, 3, 1));
    assert_contains(rig_draw(rig), "\nC[3,1] = 120\nPE 2, row 6 (C+2)\n");
    rig_key(rig, 'w');
    assert_contains(rig_draw(rig),
                    "\nC+2 pe 2 (C[3,1]) = 120\n  copied from RGA at step 12, line 6");
    assert_int_equal(rig_step(rig), 17);
    rig_key(rig, VIEW_KEY_ENTER);
    assert_int_equal(rig_step(rig), 12);
    assert_null(strstr(rig_draw(rig), "Why this value?"));
}

static void a_place_of_many_rows_is_shown_whole(void **state)
{
    struct rig *rig = rig_open("E: BLK 64\n LDA =255.0\n STA E+63\n LDA =51.0\n STA E\n", "");
    (void)state;
    view_seek_now(rig->view, 4);
    set(rig, "show", "E:64");
    assert_contains(rig_draw(rig), "\nE\n64 × 64\n51\n255\n");
    set(rig, "show", "E:32x128");
    set(rig, "palette", "grey");
    assert_contains(rig_draw(rig), "\nE\n32 × 128\n0\n255\n");
    struct point bright = element(rig, 0, 31, 100);
    bright.y += 1;
    assert_int_equal(rig_colour(rig, bright), 0xFFFFFF);
    set(rig, "scene", "array");
    assert_contains(rig_draw(rig), "\nE\nall 51\n");
}

static void the_table_follows_indexed_and_masked_accesses(void **state)
{
    struct rig *rig =
        rig_open("X: IBLK 4\n LDX $PE\n LDA $PE\n ENABLE 1, 2\n STA *X\n LDB X+3\n", "pes=4");
    const struct view_theme *theme = rig->view->theme;
    (void)state;
    set(rig, "scene", "memory");
    view_seek_now(rig->view, 4);
    assert_contains(rig_draw(rig), "\nX+1\n0\n1\n0\n0\nX+2\n0\n0\n2\n0\n");
    for (uint32_t pe = 0; pe < 4; pe++) {
        const bool is_enabled = pe == 1 || pe == 2;
        assert_int_equal(rig_colour(rig, table_cell(rig, 0, pe)) == theme->accent, is_enabled);
        for (uint32_t row = 0; row < 4; row++)
            assert_int_equal(rig_colour(rig, table_cell(rig, 3 + row, pe)) == theme->route,
                             is_enabled && row == pe);
    }
    view_seek_now(rig->view, 5);
    rig_draw(rig);
    assert_int_equal(rig_colour(rig, table_cell(rig, 6, 0)), theme->accent);
    assert_int_equal(rig_colour(rig, table_cell(rig, 1, 0)), theme->route);
    rig_click(rig, table_cell(rig, 5, 2));
    assert_contains(rig_draw(rig), "\nPE 2, row 2 (X+2)\n");
}

static void the_table_scrolls_to_the_row_in_use_and_can_be_dragged(void **state)
{
    struct rig *rig = rig_open("X: BLK 500\n STA X+400\n", "");
    (void)state;
    set(rig, "scene", "memory");
    view_seek_now(rig->view, 1);
    assert_contains(rig_draw(rig), "\nX+400\n0\n0\n");
    view_press(rig->view, table_cell(rig, 3, 6));
    view_move(rig->view, table_cell(rig, 3, 0));
    view_move(rig->view, (struct point){table_cell(rig, 3, 0).x - 1, table_cell(rig, 3, 0).y});
    view_release(rig->view);
    assert_contains(rig_draw(rig), "\nPE 6\nPE 7\n");
    assert_null(strstr(rig_draw(rig), "\nPE 5\n"));
}

static void do_command(struct rig *rig, const char *line)
{
    struct i4_console console = {.debugger = rig->view->run->debugger};
    struct i4_error error;
    require(i4_console_execute(&console, line, &error));
    i4_console_free(&console);
    view_sync(rig->view);
}

static uint64_t described(struct rig *rig, const char *key)
{
    json_t *state = view_describe(rig->view);
    const uint64_t count = i4_json_count_of(state, key);
    json_decref(state);
    return count;
}

/* As the web page uses it. */
static void it_follows_a_debugger_that_others_move_and_edit(void **state)
{
    struct rig *rig = open_adding();
    (void)state;
    set(rig, "layout", "stage");
    rig_settle(rig);
    assert_int_equal(described(rig, "length"), 17);
    do_command(rig, "step");
    assert_true(rig->view->player.phase == 0);
    do_command(rig, "goto 8");
    assert_true(rig->view->player.phase == 1);
    assert_int_equal(i4_step_access(rig->view->run->effect, 5, 0), I4_ACCESS_WRITE);
    do_command(rig, "set $I0 = 3");
    rig_settle(rig);
    assert_int_equal(described(rig, "length"), 9);
    assert_int_equal(described(rig, "step"), 8);
    assert_null(strstr(rig_draw(rig), "Source"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(matrices_are_shown_in_their_shapes_at_the_start_and_the_end),
        rig_test(the_words_just_read_and_written_are_marked),
        rig_test(a_click_gives_an_elements_pe_and_row_and_why_traces_it),
        rig_test(a_place_of_many_rows_is_shown_whole),
        rig_test(the_table_follows_indexed_and_masked_accesses),
        rig_test(the_table_scrolls_to_the_row_in_use_and_can_be_dragged),
        rig_test(it_follows_a_debugger_that_others_move_and_edit),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
