/* What a frame shows: its words and its pixels. */
#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"
#include "rig.h"

static const char *draw_at(struct rig *rig, uint64_t step, double phase)
{
    view_seek_now(rig->view, step);
    rig->view->player.phase = phase;
    return rig_draw(rig);
}

/* Clear of the numbers, the badge and the rounded corners. */
static uint32_t cell_colour(const struct rig *rig, uint32_t pe)
{
    return rig_colour(rig, rig_cell(rig, pe, -0.24, 0.33));
}

static void cells_have_their_heat_and_disabled_ones_are_dimmed(void **state)
{
    struct rig *rig = rig_open(" LDA $PE\n ENABLE 0, 31\n", "");
    (void)state;
    assert_contains(draw_at(rig, 1, 1), "\n0 disabled\nRGA\n0\n63\n");
    assert_int_equal(cell_colour(rig, 0), view_theme_heat(0));
    assert_int_equal(cell_colour(rig, 63), view_theme_heat(1));
    draw_at(rig, 2, 0);
    assert_int_equal(cell_colour(rig, 63), view_theme_heat(1));
    assert_contains(draw_at(rig, 2, 1), "\n32 disabled\n");
    assert_int_equal(cell_colour(rig, 0), view_theme_heat(0));
    assert_in_range(cell_colour(rig, 63) >> 16, 0, 80);
    rig_key(rig, 'd');
    rig_draw(rig);
    assert_int_equal(cell_colour(rig, 63), view_theme_heat(1));
}

static void the_heat_scale_only_grows_lighter(void **state)
{
    uint32_t last = 0;
    (void)state;
    for (int i = 0; i <= 32; i++) {
        const uint32_t colour = view_theme_heat(i / 32.0);
        const uint32_t lightness =
            21 * (colour >> 16) + 72 * (colour >> 8 & 255) + 7 * (colour & 255);
        assert_true(lightness > last);
        last = lightness;
    }
}

static void numbers_are_rounded_to_their_room(void **state)
{
    static const struct {
        double value;
        size_t room;
        const char *text;
    } floats[] = {{3.14159, 4, "3.14"},   {-0.5, 4, "-0.5"}, {1e6, 4, "1e6"},
                  {1234.5678, 4, "1235"}, {0.1, 16, "0.1"},  {2e-7, 5, "2e-7"},
                  {-INFINITY, 4, "-inf"}};
    char text[I4_NUMBER_SIZE];
    (void)state;
    for (size_t i = 0; i < I4_COUNT(floats); i++)
        assert_string_equal(
            view_number_format(i4_float_word(floats[i].value), VIEW_AUTO, floats[i].room, text),
            floats[i].text);
    assert_string_equal(view_number_format((uint64_t)-7, VIEW_AUTO, 4, text), "-7");
    assert_string_equal(view_number_format((uint64_t)-7, VIEW_FLOAT, 4, text), "nan");
    assert_string_equal(view_number_format(1234567, VIEW_INT, 5, text), "1.2e6");
    assert_string_equal(view_number_group(UINT64_MAX, text), "18,446,744,073,709,551,615");
}

static void a_clicked_pe_shows_its_words_in_each_format(void **state)
{
    struct rig *rig = rig_open("X: FILL PE / 2.0\n LDA X\n LIT(1) 2, 9, 3\n STL(1) $D5\n", "");
    (void)state;
    draw_at(rig, 3, 1);
    rig_click(rig, rig_cell(rig, 27, 0, 0));
    assert_contains(rig_draw(rig), "\nPE 27\nwhy?\nenabled\nRGA\n13.5\n");
    assert_contains(rig_draw(rig), "\nACAR1\n3\n9\n2\n");
    assert_contains(rig_draw(rig), "\nD5\n");
    rig_click(rig, rig_aim(rig, VIEW_SET_FORMAT, VIEW_INT, 0.5));
    assert_contains(rig_draw(rig), "\nRGA\n4623789442425946112\n");
    rig_key(rig, 'x');
    assert_contains(rig_draw(rig), "\nX\n402B000000000000\n");
    assert_contains(rig_draw(rig), "\n27\n402B0000\n00000000\n");
}

static void only_what_has_just_changed_is_highlighted(void **state)
{
    struct rig *rig = rig_open("X: BLK 40\n LDS =5.0\n STS X+30\n NOP\n", "");
    const uint32_t plain = rig->view->theme->panel;
    (void)state;
    draw_at(rig, 1, 1);
    const uint32_t marked = rig_colour(rig, rig_aim(rig, VIEW_SHOW_REGISTER, I4_RGS, 0.5));
    assert_int_equal(marked, view_colour_mix(plain, rig->view->theme->route, 0.18));
    assert_int_equal(rig_colour(rig, rig_aim(rig, VIEW_SHOW_REGISTER, I4_RGB, 0.5)), plain);
    assert_contains(draw_at(rig, 2, 1), "\nX+30\n5.0\n");
    assert_int_equal(rig_colour(rig, rig_aim(rig, VIEW_SHOW_ROW, 30, 0.5)), marked);
    assert_int_equal(rig_colour(rig, rig_aim(rig, VIEW_SHOW_REGISTER, I4_RGS, 0.5)), plain);
    view_move(rig->view, rig_aim(rig, VIEW_MEMORY, 0, 0.5));
    view_turn_wheel(rig->view, -1e6);
    assert_contains(rig_draw(rig), "\n[2047]\n");
}

static void every_place_can_be_reached_by_key(void **state)
{
    static const char *const names[] = {"RGB", "RGR", "RGS", "RGX", "RGD",
                                        "X",   "X+1", "V",   "W",   "RGA"};
    struct rig *rig = rig_open("X: BLK 2\nV: SHARED 5\nW: SHARED 40\n NOP\n", "pes=16");
    char name[VIEW_NAME_SIZE];
    (void)state;
    rig_key(rig, '1');
    for (size_t i = 0; i < I4_COUNT(names); i++) {
        rig_key(rig, VIEW_KEY_DOWN);
        rig_draw(rig);
        assert_string_equal(view_place_name(rig->view, &rig->view->place, name), names[i]);
    }
    rig_click(rig, rig_aim(rig, VIEW_SHOW_NAME, 2, 0.5));
    assert_int_equal(rig->view->place.words, 40);
}

static void names_that_do_not_fit_are_reached_by_the_last_tab(void **state)
{
    struct rig *rig = rig_open("FIRST_OF_THE_ROWS: BLK 1\nSECOND_OF_THE_ROWS: BLK 1\nV: SHARED 4\n"
                               "L: STA SECOND_OF_THE_ROWS\n",
                               "");
    (void)state;
    assert_contains(rig_draw(rig), "\nRGD\nFIRST_OF_THE_ROWS\n›\n");
    assert_contains(draw_at(rig, 1, 1), "\nRGD\nSECOND_OF_THE_ROWS\n›\n");
    const struct box stage = rig->view->camera.window;
    const struct view_target *last = rig->view->targets + rig->view->target_count - 1;
    while (last->action != VIEW_SHOW_NAME || last->box.y < box_bottom(stage))
        last--;
    rig_click(rig, box_centre(last->box));
    assert_contains(rig_draw(rig), "\nRGD\nV\n›\n");
}

static void a_jump_to_a_loop_branch_shows_the_row_just_stored(void **state)
{
    struct rig *rig = rig_open("X: BLK 2\n LIT(0) 1, 1, 0\nL: STA X(0)\n TXLTM(0) L\n NOP\n", "");
    char name[VIEW_NAME_SIZE];
    (void)state;
    draw_at(rig, 5, 1);
    assert_string_equal(view_place_name(rig->view, &rig->view->place, name), "X+1");
}

static void the_legend_and_the_statistics_say_plainly_what_there_is(void **state)
{
    struct rig *rig = rig_open(" LDA =1.0\n DVRN =3\n", "pes=4");
    (void)state;
    assert_contains(draw_at(rig, 0, 1), "\n–\nspeed-up upper bound\n");
    assert_contains(draw_at(rig, 1, 1), "\nRGA\nall 1\n");
    assert_contains(draw_at(rig, 2, 1), "\n3\n0.33333\n");
    assert_contains(draw_at(rig_open(" LDA $PE\n", "pes=2048"), 1, 1),
                    "\n≤ 2,048×\nspeed-up upper bound\n");
}

static void a_shared_name_of_no_words_shows_nothing(void **state)
{
    struct rig *rig = rig_open("V: SHARED 0\n NOP\n", "");
    char name[VIEW_NAME_SIZE];
    (void)state;
    struct i4_error error;
    require(view_show(rig->view, "V", &error));
    assert_null(strstr(rig_draw(rig), "\n63\n"));
    rig_key(rig, '6');
    rig_key(rig, VIEW_KEY_DOWN);
    assert_string_equal(view_place_name(rig->view, &rig->view->place, name), "RGA");
}

static void the_banner_names_the_instruction_and_its_broadcast(void **state)
{
    struct rig *rig =
        rig_open(" LIT(0) 1, 9, 7\n ADRN =100(0) ; 加上下标\n REPEAT 2, k\n ADD =k+20\n"
                 " ENDR\n ADRN $D3\n COUNT(2) E\n JAG $C2\n",
                 "");
    (void)state;
    assert_contains(draw_at(rig, 1, 1), "\ncontrol unit only\n");
    assert_contains(draw_at(rig, 2, 1), "\n加上下标\n");
    assert_contains(draw_at(rig, 2, 1), "\n63\n107\n107\n");
    assert_contains(draw_at(rig, 4, 1), "\nto the array\nADD\n \n=21\n");
    assert_contains(draw_at(rig, 6, 1), "\nasks the array\n");
    assert_contains(draw_at(rig, 7, 1), "\nJ\n64\n");
}

static void chinese_comes_from_a_fallback_font(void **state)
{
    struct rig *rig = rig_open(" NOP\n", "");
    (void)state;
    if (!*test_shell("fc-list :charset=77e9")->out)
        skip();
    assert_int_equal(view_fonts_glyph(rig->view->canvas.fonts, VIEW_MONO, 20, 0x77E9)->advance, 20);
    assert_in_range(view_fonts_glyph(rig->view->canvas.fonts, VIEW_MONO, 20, '?')->advance, 9, 14);
}

static void words_hop_along_the_spiral_and_round_its_ends(void **state)
{
    struct rig *rig = rig_open(" LDA $PE\n RTL $A, 9\n", "");
    const struct i4_routes *routes = &rig->view->routes;
    (void)state;
    assert_contains(draw_at(rig, 2, 0.2), "\nhop 1 of 2\n");
    assert_int_equal(routes->to[63], 7);
    assert_contains(draw_at(rig, 2, 0.674), "\nhop 2 of 2\n");
    assert_int_equal(routes->from[63], 7);
    assert_int_equal(routes->to[63], 8);
    /* Half way, that word is in the middle of the lane between the first two rows. */
    assert_int_equal(rig_colour(rig, rig_cell(rig, 3, 0.5, 0.33)), view_theme_heat(1));
    assert_contains(draw_at(rig, 2, 1), "\n2 hops\n");
    assert_int_equal(cell_colour(rig, 8), view_theme_heat(1));
}

static void a_multistage_network_shows_its_switches_and_passes(void **state)
{
    struct rig *rig = rig_open(" LDA $PE\n ROUTE $A, \"reverse\"\n", "pes=8 net=omega");
    const struct view_theme *theme = rig->view->theme;
    (void)state;
    assert_contains(draw_at(rig, 2, 0.3), "\npass 1 of 2\n");
    assert_true(rig_count(rig, theme->route) > 1000 && rig_count(rig, theme->accent) == 0);
    draw_at(rig, 2, 0.7);
    assert_true(rig_count(rig, theme->accent) > 1000);
    assert_contains(draw_at(rig, 2, 1), "\nstage 2\nstage 1\nstage 0\n4 conflicts\n");
    rig_click(rig, rig_aim(rig, VIEW_CHOOSE_PE, 6, 0.5));
    assert_contains(rig_draw(rig), "\nRGR\n3\n");
    rig_key(rig, 'n');
    assert_null(strstr(rig_draw(rig), "stage 2"));
}

static void routes_are_animated_on_every_family_up_to_1024_pes(void **state)
{
    static const struct {
        const char *options;
        const char *tag;
    } cases[] = {
        {"pes=16 net=torus", "hop 1 of 2"},
        {"pes=16 net=hypercube", "hop 2 of 4"},
        {"pes=16 net=uring", "hop 1 of 3"},
        {"pes=16 net=bus", "hop 1 of 1 · 16 steps"},
        {"pes=16 net=fattree", "hop 1 of 2"},
        {"pes=16 net=adm", "pass 1 of 1"},
        {"pes=12 net=benes", "pass 1 of 1"},
        {"net=dragonfly", "hop 1 of 3"},
        {"net=cm2", "hop 1 of 2"},
        {"pes=1024 net=omega", "pass 1 of 1"},
        {"pes=1024 cost=hop=0", "hop 1 of 3"},
        {"pes=1025", "\n3 steps\n"},
        {"pes=16 net=ring:2048", "hop 5 of 13"},
        {"pes=16 net=ring:2049", "\n13 steps\n"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct rig *rig = rig_open(" LDA $PE\n RTL $A, 3\n", cases[i].options);
        assert_contains(draw_at(rig, 2, 0.35), cases[i].tag);
        rig_key(rig, 'n');
        draw_at(rig, 2, 1);
        assert_int_equal(rig->view->scene == VIEW_ARRAY, (i >= 4 && i <= 9) || i == 12);
    }
}

static void colliding_banks_are_marked(void **state)
{
    static const char source[] = "M: SHARED 256\n LDV M, 16\n LDV M, 8\n STV M, 0\n";
    struct rig *rig = rig_open(source, "pes=16 banks=16");
    (void)state;
    assert_contains(draw_at(rig, 1, 1), "\ncollisions in 1 bank\n");
    assert_contains(rig_draw(rig), "\n×16\n");
    assert_contains(draw_at(rig, 2, 0.55), "\ncollisions in 2 banks\n16 banks\n, cycle 5 of 8\n");
    assert_int_equal(rig->view->run->effect->bank_cycles + 16,
                     rig->view->run->machine->counters.bank_cycles);
    rig_key(rig, VIEW_KEY_UP);
    rig_draw(rig);
    assert_true(rig_count(rig, rig->view->theme->alarm) > 100);
    assert_contains(draw_at(rig, 3, 1), "\n1 bank cycle\n");
    rig = rig_open(source, "pes=16 banks=17");
    assert_contains(draw_at(rig, 1, 1), "\nno collision\n");
    assert_int_equal(rig_count(rig, rig->view->theme->alarm), 0);
}

static void a_trap_marks_the_pes_that_caused_it(void **state)
{
    struct rig *rig =
        rig_open("X: FILL PE\n TRAPON T\n LDA =1.0\n DVRN X\n HALT\nT: RET\n", "pes=4");
    (void)state;
    assert_contains(draw_at(rig, 2, 1), "traps on\n");
    assert_contains(draw_at(rig, 3, 1), "\ntrap\nDVRN\n");
    assert_contains(rig_draw(rig), "\n0\ninf\nF\n1\n1\n2\n0.5\n");
    assert_contains(rig_draw(rig), "\ncalls 1  ·  masks 0  ·  traps off\n");
    assert_int_equal(cell_colour(rig, 0), VIEW_NOT_FINITE_COLOUR);
}

static void a_large_array_is_a_picture_until_it_is_zoomed(void **state)
{
    struct rig *rig = rig_open(" LDA $PE\n", "pes=65536");
    const uint32_t pe = 100 * 256 + 70;
    (void)state;
    assert_null(strstr(draw_at(rig, 1, 1), "\n25670\n"));
    assert_int_equal(rig_colour(rig, rig_cell(rig, pe, 0, 0)), view_theme_heat(100 / 255.0));
    const struct point aim = rig_cell(rig, pe, 0, 0);
    view_move(rig->view, aim);
    for (int i = 0; i < 20; i++)
        view_turn_wheel(rig->view, 1);
    assert_contains(rig_draw(rig), "\n25670\n");
    rig_click(rig, aim);
    assert_int_equal(rig->view->pe, pe);
    view_press(rig->view, aim);
    view_move(rig->view, rig_cell(rig, pe, 2, 1));
    view_release(rig->view);
    rig_draw(rig);
    rig_click(rig, aim);
    assert_int_equal(rig->view->pe, pe - 256 - 2);
    rig_key(rig, '0');
    assert_null(strstr(rig_draw(rig), "\n25670\n"));
}

static void a_long_line_of_pes_is_folded(void **state)
{
    struct rig *rig = rig_open(" LDA $PE\n ADD =100\n RTL $A, 1\n", "pes=61 net=ring");
    (void)state;
    assert_contains(draw_at(rig, 2, 1), "\n60\n160\n");
    assert_int_equal(rig->view->camera.columns, 8);
    rig_click(rig, rig_cell(rig, 60, 0, 0));
    rig_click(rig, rig_cell(rig, 61, 0, 0));
    assert_int_equal(rig->view->pe, 60);
    assert_contains(draw_at(rig, 3, 0.5), "\nhop 1 of 1\n");
    rig = rig_open(" NOP\n", "pes=12 width=12");
    rig_draw(rig);
    assert_int_equal(rig->view->camera.columns, 12);
}

static void clicks_land_at_every_size_scale_and_density(void **state)
{
    static const struct {
        int width;
        int height;
        double density;
        int larger;
        bool has_source;
    } screens[] = {{2560, 1600, 2, 0, true},
                   {1000, 900, 1, -4, true},
                   {1280, 800, 1, 4, true},
                   {1000, 800, 1, 16, false},
                   {320, 240, 1, 0, false}};
    struct rig *rig = rig_open(" LDA $PE\n", "");
    struct i4_error error;
    (void)state;
    for (uint32_t i = 0; i < I4_COUNT(screens); i++) {
        require(
            view_canvas_resize(&rig->view->canvas, screens[i].width, screens[i].height, &error));
        rig->view->density = screens[i].density;
        rig->view->scale = 1;
        for (int press = 0; press < abs(screens[i].larger); press++)
            view_press_key(rig->view, screens[i].larger > 0 ? '+' : '-', true);
        assert_int_equal(strstr(draw_at(rig, 1, 1), "\nSource\n") != NULL, screens[i].has_source);
        rig_click(rig, rig_cell(rig, 40 + i, 0.4, -0.4));
        assert_int_equal(rig->view->pe, 40 + i);
        rig_click(rig, rig_aim(rig, VIEW_BACK, 0, 0.9));
        assert_int_equal(rig_step(rig), 0);
    }
}

static void the_source_follows_the_run_and_can_be_scrolled_and_widened(void **state)
{
    struct i4_text source = {0};
    (void)state;
    for (int line = 1; line <= 200; line++)
        i4_text_printf(&source, " ADD =%d ; a remark that is far too long for the panel\n",
                       1000 + line);
    struct rig *rig = rig_open(i4_text_string(&source), "");
    i4_text_free(&source);
    assert_contains(draw_at(rig, 150, 1), "\n=1155\n");
    assert_null(strstr(rig_draw(rig), "\n=1001\n"));
    view_move(rig->view, rig_aim(rig, VIEW_SOURCE, 0, 0.5));
    view_turn_wheel(rig->view, 1000);
    assert_contains(rig_draw(rig), "\n=1001\n; a remark");
    assert_null(strstr(rig_draw(rig), "; a remark that is far too long for the panel"));
    view_press(rig->view, rig_aim(rig, VIEW_DIVIDER, 0, 0.5));
    view_move(rig->view, (struct point){1200, 400});
    rig_key(rig, 'p');
    assert_null(strstr(rig_draw(rig), "\nSource\n"));
    rig_key(rig, 'p');
    assert_contains(rig_draw(rig), "; a remark that is far too long");
}

static void the_registers_can_be_reached_at_half_a_screen(void **state)
{
    struct rig *rig = rig_open(" NOP\n", "");
    struct i4_error error;
    (void)state;
    for (int width = 480; width <= 720; width += 240) {
        require(view_canvas_resize(&rig->view->canvas, width, 768, &error));
        assert_null(strstr(rig_draw(rig), "\nControl unit\n"));
        rig_click(rig, rig_aim(rig, VIEW_TOGGLE_REGISTERS, 0, 0.5));
        assert_contains(rig_draw(rig), "\nControl unit\n");
        rig_key(rig, '\t');
    }
}

static void both_ends_of_a_branch_are_in_sight(void **state)
{
    struct i4_text source = {0};
    (void)state;
    for (int line = 1; line <= 80; line++)
        i4_text_printf(&source, "L%d: %s\n", line, line == 50 ? "TXETM(0) L35" : "NOP");
    struct rig *rig = rig_open(i4_text_string(&source), "");
    i4_text_free(&source);
    assert_contains(draw_at(rig, 50, 1), "\n35\nL35\n:\n");
    assert_contains(rig_draw(rig), "\n50\nL50\n:\n");
}

static void a_statement_that_is_cut_off_ends_in_an_ellipsis(void **state)
{
    (void)state;
    for (int extra = 0; extra < 3; extra++) {
        struct i4_text source = {0};
        i4_text_printf(&source, "X%.*s: FILL 1", extra, "YZ");
        for (int term = 0; term < 30; term++)
            i4_text_add(&source, " + 1");
        struct rig *rig = rig_open(i4_text_string(&source), "");
        i4_text_free(&source);
        assert_contains(rig_draw(rig), "…\n");
    }
}

/* 2^28 / (4,032 + 64) is 65,536 steps, and this run takes 3 + LAST. */
static void a_picture_looks_ahead_by_a_fixed_amount(void **state)
{
    static const char source[] = " LIT(0) 1, LAST, 0\nL: TXLTM(0) L\n HALT\n";
    (void)state;
    assert_contains(draw_at(rig_open(source, "pes=4032 define=LAST=65533"), 0, 1), "\nof 65,536\n");
    assert_contains(draw_at(rig_open(source, "pes=4032 define=LAST=65534"), 0, 1),
                    "\nof 65,536 or more\n");
}

static void help_covers_the_window_and_the_theme_changes(void **state)
{
    struct rig *rig = rig_open("", "");
    (void)state;
    rig_key(rig, '?');
    assert_contains(rig_draw(rig), "\nSpace\nplay or pause\n");
    assert_contains(rig_draw(rig), "\nthis help; quit\n");
    rig_click(rig, rig_aim(rig, VIEW_TOGGLE_THEME, 0, 0.5));
    assert_null(strstr(rig_draw(rig), "play or pause"));
    assert_int_equal(rig_colour(rig, (struct point){2, 400}), view_dark_theme.ground);
    rig_click(rig, rig_aim(rig, VIEW_TOGGLE_THEME, 0, 0.5));
    rig_draw(rig);
    assert_int_equal(rig_colour(rig, (struct point){2, 400}), view_light_theme.ground);
}

/* One random key, click, drag, turn of the wheel or lapse of time. */
static void act_at_random(struct rig *rig, uint64_t random)
{
    struct view *view = rig->view;
    const struct point pixel = {(double)(random >> 8 & 1023), (double)(random >> 18 & 511)};
    const struct view_binding *binding = &view_bindings[(random >> 28 & 255) % view_binding_count];
    const int32_t key = binding->keys[random >> 36 & 1].code;
    view_move(view, pixel);
    if (random % 8 < 3 && key != '/' && key != '?')
        view_press_key(view, key, random >> 37 & 1);
    else if (random % 8 == 3)
        view_press(view, pixel);
    else if (random % 8 == 4)
        view_release(view);
    else if (random % 8 == 5)
        view_turn_wheel(view, (double)(random >> 40 & 15) - 6);
    else
        view_tick(view, 0.2);
}

static void no_way_of_using_it_changes_the_run(void **state)
{
    static const char source[] =
        "M: SHARED 4 * NPE\nX: IMATRIX 2, NPE\n LIT(0) 1, 5, 0\nL: LDS $PE\n LDA "
        "$PE\n ADD $I0\n STV M(0), 2\n"
        " ING =3\n WHERE I\n RTL $A, 1(0)\n GET $A\n STR X\n ENDWHERE\n "
        "PUT(0) X+1, 0\n TXLTM(0) L\n";
    static const char *const machines[] = {"pes=1",           "pes=6 width=6 net=benes",
                                           "pes=16 net=xnet", "pes=7 net=fattree",
                                           "pes=64 net=mp1",  "pes=300 width=2"};
    struct i4_error error;
    (void)state;
    for (size_t i = 0; i < I4_COUNT(machines); i++) {
        struct rig *rig = rig_open(source, machines[i]);
        require(view_canvas_resize(&rig->view->canvas, 1024, 512, &error));
        for (uint64_t turn = 0; turn < 100; turn++) {
            rig_draw(rig);
            act_at_random(rig, i4_random_mix(1000 * i + turn));
        }
        struct test_program fresh = test_start(source, machines[i]);
        const struct i4_machine *machine = rig->view->run->machine;
        i4_machine_run(fresh.machine, rig_step(rig));
        assert_memory_equal(&machine->counters, &fresh.machine->counters, sizeof machine->counters);
        assert_memory_equal(machine->memory, fresh.machine->memory,
                            machine->config.pes * sizeof(uint64_t));
        test_close(&fresh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(cells_have_their_heat_and_disabled_ones_are_dimmed),
        rig_test(the_heat_scale_only_grows_lighter),
        rig_test(numbers_are_rounded_to_their_room),
        rig_test(a_clicked_pe_shows_its_words_in_each_format),
        rig_test(only_what_has_just_changed_is_highlighted),
        rig_test(every_place_can_be_reached_by_key),
        rig_test(names_that_do_not_fit_are_reached_by_the_last_tab),
        rig_test(a_jump_to_a_loop_branch_shows_the_row_just_stored),
        rig_test(the_legend_and_the_statistics_say_plainly_what_there_is),
        rig_test(a_shared_name_of_no_words_shows_nothing),
        rig_test(the_banner_names_the_instruction_and_its_broadcast),
        rig_test(chinese_comes_from_a_fallback_font),
        rig_test(words_hop_along_the_spiral_and_round_its_ends),
        rig_test(a_multistage_network_shows_its_switches_and_passes),
        rig_test(routes_are_animated_on_every_family_up_to_1024_pes),
        rig_test(colliding_banks_are_marked),
        rig_test(a_trap_marks_the_pes_that_caused_it),
        rig_test(a_large_array_is_a_picture_until_it_is_zoomed),
        rig_test(a_long_line_of_pes_is_folded),
        rig_test(clicks_land_at_every_size_scale_and_density),
        rig_test(the_source_follows_the_run_and_can_be_scrolled_and_widened),
        rig_test(the_registers_can_be_reached_at_half_a_screen),
        rig_test(both_ends_of_a_branch_are_in_sight),
        rig_test(a_statement_that_is_cut_off_ends_in_an_ellipsis),
        rig_test(a_picture_looks_ahead_by_a_fixed_amount),
        rig_test(help_covers_the_window_and_the_theme_changes),
        rig_test(no_way_of_using_it_changes_the_run),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
