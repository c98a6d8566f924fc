/* The command line: --screenshot, --frames, and what is refused. */
#include <png.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"
#include "rig.h"
#include "view/window/settings.h"

#define SMALL " --size 320x240"

static const char source[] = "X: FILL PE\n LDA X\n RTL $A, 9\n STR X\n";

static int set_up(void **state)
{
    if (test_enter_scratch(state) || unsetenv("DISPLAY") || unsetenv("WAYLAND_DISPLAY"))
        return -1;
    test_write("p.asm", source);
    test_write("x.csv", "1\n");
    return 0;
}

static void assert_is_canvas(const char *path, const struct view_canvas *canvas)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.width, canvas->width);
    assert_int_equal(image.height, canvas->height);
    image.format = PNG_FORMAT_RGB;
    const size_t count = (size_t)image.width * image.height;
    uint8_t *bytes = malloc(3 * count);
    const bool is_read = bytes && png_image_finish_read(&image, NULL, bytes, 0, NULL);
    size_t same = 0;
    for (size_t i = 0; is_read && i < count; i++)
        same += canvas->pixels[i] ==
                ((uint32_t)bytes[3 * i] << 16 | (uint32_t)bytes[3 * i + 1] << 8 | bytes[3 * i + 2]);
    free(bytes);
    assert_int_equal(same, count);
}

static void a_screenshot_is_the_frame_of_that_step_and_is_repeatable(void **state)
{
    struct rig *rig = rig_open(source, "");
    (void)state;
    view_seek_now(rig->view, 2);
    rig_draw(rig);
    const struct test_result *result = test_illiac("view p.asm --step 2 --screenshot a.png");
    assert_int_equal(result->status, 0);
    assert_string_equal(result->err, "");
    assert_is_canvas("a.png", &rig->view->canvas);
    assert_int_equal(
        test_illiac("view p.asm --step 2 --engine plain --history 0 --screenshot - | cmp - a.png")
            ->status,
        0);
}

static void options_choose_what_is_shown(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("view p.asm --step end --show RGR --format hex --pe 63 --zoom 100000000 "
                    "--break 1 --scale 3 "
                    "--theme light --scene array --speed max --no-panels --no-dimming --phase 0 "
                    "--dump X --json "
                    "--screenshot a.png" SMALL);
    assert_string_equal(
        test_json(result, "view"),
        "{\"show\": \"RGR\", \"pe\": 63, \"format\": \"hex\", \"theme\": \"light\", "
        "\"breakpoints\": [2]}");
    assert_string_equal(test_json(result, "status"), "\"halted\"");
    assert_int_equal(test_json_number(result, "step"), 3);
    assert_int_equal(test_json_number(result, "dumps.X.9"), 0);
}

static void frames_run_from_the_step_to_the_end(void **state)
{
    (void)state;
    assert_string_equal(
        test_illiac("view p.asm --frames f --step 1 --animate 2" SMALL "; ls f")->out,
        "00000.png\n00001.png\n00002.png\n00003.png\n00004.png\n");
    assert_int_equal(test_illiac("view p.asm --step 2 --phase 0.5 --screenshot -" SMALL
                                 " | cmp - f/00001.png && ! cmp -s f/00001.png f/00002.png")
                         ->status,
                     0);
    const struct test_result *result =
        test_illiac("view p.asm --frames g --every 2 --count 100000 --json" SMALL);
    assert_int_equal(test_json_number(result, "frames"), 3);
    result = test_illiac("view p.asm --frames h --animate 1000 --count 2 --json" SMALL);
    assert_int_equal(test_json_number(result, "frames"), 2);
    assert_string_equal(test_json(result, "status"), "\"paused\"");
}

/* Two frames stand in for the 1,000 that are drawn when --count is not given. */
static void frames_cut_short_by_the_default_count_say_so(void **state)
{
    struct rig *rig = rig_open(source, "");
    struct view_settings settings = {320,        240,        .frames = "cut",
                                     .count = 4, .every = 1, .animate = 1};
    (void)state;
    assert_int_equal(view_save_pictures(&rig->document, &settings), I4_EXIT_OK);
    assert_int_equal(rig->request.diagnostics.count, 0);
    settings.count = 2;
    assert_int_equal(view_save_pictures(&rig->document, &settings), I4_EXIT_OK);
    require(rig->request.diagnostics.count == 1);
    assert_string_equal(rig->request.diagnostics.items->message,
                        "stopped after 2 frames; --count and --every give more");
    assert_string_equal(test_illiac("view p.asm --frames cut --count 2" SMALL)->err, "");
}

static void the_exit_status_tells_how_the_run_ended(void **state)
{
    static const struct {
        const char *arguments;
        const char *message;
        int status;
        bool draws;
    } cases[] = {
        {"p.asm --step 4", "the program halts at step 3", 0, true},
        {"p.asm --step 2 --max-steps 1", "the picture is of step 1, the limit", 5, true},
        {"fault.asm --step 9", "fault.asm:2: error: address fault", 4, true},
        {"rows.asm --step 9 --max-memory 512", "raise --max-memory", 2, true},
        {"bad.asm", "bad.asm:1:2: error", 3, false},
        {"missing.asm", "missing.asm", 2, false},
    };
    (void)state;
    test_write("fault.asm", " LDX =5000\n STA *[0]\n");
    test_write("rows.asm", " STA [1]\n STA [2]\n STA [3]\n");
    test_write("bad.asm", " LDAA =1\n");
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result =
            test_illiac("view %s --screenshot s%zu.png" SMALL, cases[i].arguments, i);
        assert_int_equal(result->status, cases[i].status);
        assert_contains(result->err, cases[i].message);
        assert_int_equal(test_shell("test -s s%zu.png", i)->status == 0, cases[i].draws);
    }
}

static void bad_options_are_refused_by_name(void **state)
{
    static const char *const cases[][2] = {
        {"--size 319x240", "--size: write WIDTHxHEIGHT from 320x240 to 8192x8192, not '319x240'"},
        {"--size 320x8193", "--size: write"},
        {"--size 8193x240", "--size: write"},
        {"--size 320x239", "--size: write"},
        {"--screenshot none/a.png --size 320x8192", "none/a.png"},
        {"--scale 3.1", "--scale: write a number from 0.5 to 3, not '3.1'"},
        {"--theme pink", "--theme: write dark or light, not 'pink'"},
        {"--zoom 100000001", "--zoom: "},
        {"--frames f --count 100001", "--count: "},
        {"--frames f --animate 1001", "--animate: "},
        {"--pe 64", "--pe: "},
        {"--show ACAR0", "--show: ACAR0 is one word of the control unit"},
        {"--break x", "--break: "},
        {"--break 5", "--break: there is no instruction on line 5 or after it"},
        {"--every 2", "--every needs --frames"},
        {"--frames f --screenshot a.png", "--frames cannot go with --screenshot"},
        {"--screenshot p.asm", "--screenshot would overwrite the input p.asm"},
        {"--screenshot a.jpg", "--screenshot writes a .png file"},
        {"--gif a.png", "--gif writes a .gif file"},
        {"--gif none/a.gif --step end", "none/a.gif"},
        {"--gif a.gif --frames f", "--gif cannot go with --frames"},
        {"--show X,X,X,X,X,X,X", "--show: at most 6 places can be shown together"},
        {"--show X,", "--show: "},
        {"--load X=x.csv --screenshot ./x.csv", "./x.csv"},
        {"--screenshot - --json", "cannot both have standard output"},
        {"--screenshot none/a.png --size 8192x240", "none/a.png"},
        {"--frames none/f", "the folder none/f"},
        {"", "there is no display to open a window on; --screenshot, --frames and --gif need none"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_illiac("view p.asm %s", cases[i][0]);
        assert_contains(result->err, cases[i][1]);
        assert_int_equal(result->status, 2);
    }
}

static void without_fonts_it_says_what_to_install(void **state)
{
    (void)state;
    test_write("fonts.conf", "<fontconfig><cachedir>cache</cachedir></fontconfig>");
    assert_contains(
        test_shell("FONTCONFIG_FILE=$PWD/fonts.conf \"$ILLIAC\" view p.asm --screenshot a.png")
            ->err,
        "no font could be opened; install one");
}

static void a_missing_font_is_noted_once(void **state)
{
    (void)state;
    if (test_shell("fc-match 'DejaVu Sans' | grep DejaVu")->status != 0) {
        print_message("fc-match or the DejaVu fonts are not installed\n");
        skip();
    }
    test_write("zh.asm", " NOP ; 每个处理单元\n");
    const struct test_result *result = test_shell(
        "mkdir -p one && cp \"$(fc-match -f '%%{file}' 'DejaVu Sans')\" one/ &&\n"
        "echo \"<fontconfig><dir>$PWD/one</dir><cachedir>$PWD/cache</cachedir></fontconfig>\" "
        ">one.conf\n"
        "FONTCONFIG_FILE=$PWD/one.conf \"$ILLIAC\" view zh.asm --frames zh");
    assert_string_equal(result->err,
                        "illiac: note: no font has the character U+6BCF, so some text is "
                        "drawn as ?; install a CJK font (the package fonts-noto-cjk on Debian)\n");
}

static void bare_has_only_the_instruction_and_the_array(void **state)
{
    struct rig *rig = rig_open(source, "pes=2");
    struct i4_error error;
    (void)state;
    require(view_set(rig->view, "layout", "bare", &error));
    require(view_canvas_resize(&rig->view->canvas, VIEW_BARE_WIDTH, VIEW_BARE_HEIGHT, &error));
    view_seek_now(rig->view, 1);
    assert_string_equal(
        rig_draw(rig),
        "\nto the array\nLDA\n \nX\nload RGA with x\n0 disabled\nRGA\n0\n1\n0\n0\n1\n1\n");
    assert_int_equal(test_illiac("view p.asm --pes 2 --bare --step 1 --screenshot a.png")->status,
                     0);
    assert_is_canvas("a.png", &rig->view->canvas);
}

/* Each frame of a GIF begins with the bytes 21 F9 04. */
static void an_animation_is_one_gif_that_has_the_views_colours(void **state)
{
    struct i4_text file = {0};
    struct i4_error error;
    size_t frames = 0;
    size_t panels = 0;
    (void)state;
    if (!VIEW_HAS_CGIF)
        skip();
    const struct test_result *result = test_illiac("view p.asm --bare --gif a.gif --json" SMALL);
    assert_int_equal(test_json_number(result, "frames"), 31);
    require(i4_file_read("a.gif", 1 << 20, "a picture", &file, &error) && file.length > 1000);
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    assert_memory_equal(bytes, "GIF89a\x40\x01\xF0\x00", 10);
    for (const uint8_t *colour = bytes + 13; colour < bytes + 13 + 255 * (size_t)3; colour += 3)
        panels += ((uint32_t)colour[0] << 16 | (uint32_t)colour[1] << 8 | colour[2]) ==
                  view_dark_theme.panel;
    for (size_t i = 0; i + 9 < file.length; i++)
        frames += memcmp(bytes + i, "\x21\xF9\x04", 3) == 0 && bytes[i + 8] == ',';
    assert_int_equal(bytes[file.length - 1], ';');
    i4_text_free(&file);
    assert_int_equal(panels, 1);
    assert_in_range(frames, 20, 31);
}

static void an_interrupt_keeps_the_old_gif(void **state)
{
    (void)state;
    if (!VIEW_HAS_CGIF)
        skip();
    test_write("spin.asm", "L: JUMP L\n");
    const struct test_result *result = test_shell("echo old >a.gif; timeout 1 \"$ILLIAC\" view "
                                                  "spin.asm --gif a.gif --count 100000; cat a.gif");
    assert_string_equal(result->out, "old\n");
}

static void a_trial_of_a_lab_can_be_viewed(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("lab=$(ls \"$ILLIAC_ROOT\"/programs/labs/*/lab.json "
                   "\"$ILLIAC_ROOT\"/programs/labs/*.json 2>/dev/null | head -1)\n"
                   "echo ' NOP' >nop.asm; set -- nop.asm --lab \"$lab\" --trial 2 --dump 0 --json\n"
                   "\"$ILLIAC\" run \"$@\" | grep -o '\"dumps.*' >run.txt\n"
                   "\"$ILLIAC\" view \"$@\" --screenshot a.png | grep -o '\"dumps.*' | cmp - "
                   "run.txt && cat run.txt");
    assert_int_equal(result->status, 0);
    assert_null(strstr(result->out, "[0.0, 0.0, 0.0"));
}

static void the_viewer_can_be_started_by_itself(void **state)
{
    (void)state;
    assert_contains(test_shell("\"${ILLIAC%%/*}/../view/illiac-view\" --help")->out,
                    "--frames DIR");
    assert_contains(test_shell("\"${ILLIAC%%/*}/../view/illiac-view\"")->err,
                    "an argument is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_screenshot_is_the_frame_of_that_step_and_is_repeatable),
        cmocka_unit_test(options_choose_what_is_shown),
        cmocka_unit_test(frames_run_from_the_step_to_the_end),
        rig_test(frames_cut_short_by_the_default_count_say_so),
        cmocka_unit_test(the_exit_status_tells_how_the_run_ended),
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(a_missing_font_is_noted_once),
        rig_test(bare_has_only_the_instruction_and_the_array),
        cmocka_unit_test(an_animation_is_one_gif_that_has_the_views_colours),
        cmocka_unit_test(an_interrupt_keeps_the_old_gif),
        cmocka_unit_test(a_trial_of_a_lab_can_be_viewed),
        cmocka_unit_test(without_fonts_it_says_what_to_install),
        cmocka_unit_test(the_viewer_can_be_started_by_itself),
    };
    return cmocka_run_group_tests(tests, set_up, test_leave_scratch);
}
