/* The real window, on an X server of the test's own, worked through xdotool. A view without a
 * window is given the same input, and tells where to click and what the screen must show. */
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "host/system.h"
#include "rig.h"

extern char **environ;

enum { SKIPPED = 77, TIMEOUT_SECONDS = 90, SCREEN_WIDTH = 1280, SCREEN_HEIGHT = 800 };

static const char source[] = "X: FILL PE ; по одному числу\n"
                             "  LDA X\n"
                             "  LIT(0) 1, 9, 0\n"
                             "LOOP: RTL $A, 1\n"
                             "  ADRN $R\n"
                             "  TXLTM(0) LOOP\n"
                             "  STA X\n";

static pid_t server;
static pid_t viewer;
static long window;

static pid_t start(const char *command)
{
    char words[][512] = {"sh", "-c", ""};
    char *arguments[] = {words[0], words[1], words[2], NULL};
    pid_t child = 0;
    snprintf(words[2], sizeof words[2], "exec %s", command);
    require(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ) == 0);
    return child;
}

static void stop(pid_t *child, int signal)
{
    if (*child > 0 && kill(*child, signal) == 0)
        waitpid(*child, NULL, 0);
    *child = 0;
}

/* Nothing here depends on how fast the host is: each step waits for its result. */
static void wait_until(bool (*holds)(const void *), const void *subject, const char *what)
{
    const double deadline = i4_host_seconds() + TIMEOUT_SECONDS;
    while (!holds(subject)) {
        if (i4_host_seconds() > deadline)
            test_fail_at(what, __FILE__, __LINE__);
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
}

static bool has_a_line(const void *path)
{
    return strchr(test_read(path), '\n');
}

static bool has_title(const void *title)
{
    const struct test_result *result =
        test_shell("xdotool search --onlyvisible --name '^%s - illiac$'", (const char *)title);
    window = strtol(result->out, NULL, 10);
    return window != 0;
}

static void await_title(const char *title)
{
    wait_until(has_title, title, title);
}

/* Xvfb keeps its screen in an XWD file, which ends with the pixels. The window is at its corner. */
static bool is_on_screen(const void *subject)
{
    const struct view_canvas *canvas = subject;
    const size_t size = sizeof(uint32_t) * SCREEN_WIDTH * SCREEN_HEIGHT;
    struct i4_text file = {0};
    struct i4_error error;
    bool same =
        i4_file_read("Xvfb_screen0", 2 * size, "a screen", &file, &error) && file.length > size;
    for (size_t y = 0; same && y < (size_t)canvas->height; y++) {
        uint32_t row[SCREEN_WIDTH];
        memcpy(row, file.bytes + file.length - size + y * sizeof row, sizeof row);
        for (int x = 0; x < canvas->width; x++)
            same &= (row[x] & 0xFFFFFF) == view_canvas_row(canvas, (int)y)[x];
    }
    i4_text_free(&file);
    return same;
}

static void await_picture(struct rig *rig, const char *what)
{
    rig_settle(rig);
    rig_draw(rig);
    wait_until(is_on_screen, &rig->view->canvas, what);
}

static bool has_exited(const void *status)
{
    return waitpid(viewer, *(int *const *)status, WNOHANG) == viewer;
}

static void press(struct rig *rig, const char *name, int32_t code)
{
    require(test_shell("xdotool key %s", name)->status == 0);
    rig_key(rig, code);
}

static void point_at(struct rig *rig, struct point pixel)
{
    require(test_shell("xdotool mousemove %d %d", (int)pixel.x, (int)pixel.y)->status == 0);
    view_move(rig->view, (struct point){floor(pixel.x) + 0.5, floor(pixel.y) + 0.5});
}

static void click(struct rig *rig, struct point pixel)
{
    point_at(rig, pixel);
    require(test_shell("xdotool click 1")->status == 0);
    rig_click(rig, (struct point){floor(pixel.x) + 0.5, floor(pixel.y) + 0.5});
}

static void open_window(struct rig *rig)
{
    char display[16];
    test_write("display", "");
    server =
        start("Xvfb -displayfd 3 -screen 0 1280x800x24 -fbdir . -nocursor -noreset -nolisten tcp "
              "3>display 2>server.log");
    wait_until(has_a_line, "display", "Xvfb starts");
    snprintf(display, sizeof display, ":%ld", strtol(test_read("display"), NULL, 10));
    require(setenv("DISPLAY", display, 1) == 0);
    /* Neither a graphics driver nor the desktop's message buses take part. */
    viewer =
        start("env SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 "
              "DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled: "
              "SDL_SHUTDOWN_DBUS_ON_QUIT=1 "
              "\"$ILLIAC\" view p.asm --json >answer.json 2>viewer.log");
    await_title("p.asm: paused at step 0");
    require(test_shell("xdotool windowfocus --sync %ld", window)->status == 0);
    point_at(rig, (struct point){600, 4});
    await_picture(rig, "the first frame");
}

static void move_through_time(struct rig *rig)
{
    press(rig, "Right", VIEW_KEY_RIGHT);
    press(rig, "Right", VIEW_KEY_RIGHT);
    click(rig, rig_aim(rig, VIEW_STEP, 0, 0.5));
    await_title("p.asm: paused at step 3");
    press(rig, "Left", VIEW_KEY_LEFT);
    await_title("p.asm: paused at step 2");
    click(rig, rig_aim(rig, VIEW_TOGGLE_BREAKPOINT, 7, 0.5));
    click(rig, rig_aim(rig, VIEW_SPEED, 0, 0.99));
    press(rig, "space", ' ');
    await_title("p.asm: breakpoint at step 32");
    rig_settle(rig);
    const struct point from = rig_aim(rig, VIEW_TIMELINE, 0, 0.9);
    const struct point to = rig_aim(rig, VIEW_TIMELINE, 0, 9.0 / 33);
    test_shell("xdotool mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", (int)from.x,
               (int)from.y, (int)to.x, (int)to.y);
    await_title("p.asm: paused at step 9");
    rig_click(rig, to);
    await_picture(rig, "the frame after a drag of the timeline");
}

static void resize_and_inspect(struct rig *rig)
{
    struct i4_error error;
    test_shell("xdotool windowsize %ld 1000 640", window);
    require(view_canvas_resize(&rig->view->canvas, 1000, 640, &error));
    point_at(rig, (struct point){600, 4});
    await_picture(rig, "the frame at the new size");
    click(rig, rig_cell(rig, 42, 0, 0));
    test_shell("xdotool click 4");
    view_turn_wheel(rig->view, 1);
    press(rig, "t", 't');
    await_picture(rig, "the light frame, zoomed about PE 42");
}

static void edit_the_file(void)
{
    test_write("p.asm", " LDAA =1\n");
    await_title("p.asm: error");
    test_write("p.asm", " NOP\n NOP\n  STA [0]\n");
    await_title("p.asm: paused at step 0");
    test_shell("xdotool key End");
    await_title("p.asm: halted at step 3");
}

static void a_user_steps_clicks_drags_resizes_edits_and_quits(void **state)
{
    struct rig *rig = rig_open(source, "");
    int status = -1;
    (void)state;
    open_window(rig);
    move_through_time(rig);
    resize_and_inspect(rig);
    edit_the_file();
    test_shell("xdotool key q");
    wait_until(has_exited, &(int *){&status}, "the viewer exits");
    viewer = 0;
    assert_contains(test_read("viewer.log"), "p.asm:1:2: error");
    if (status != 0)
        fail_msg("the viewer failed: %s", test_read("viewer.log"));
    const struct test_result *answer = test_shell("cat answer.json");
    assert_int_equal(test_json_number(answer, "view.pe"), 42);
    assert_string_equal(test_json(answer, "view.theme"), "\"light\"");
}

/* X11 numbers the keys by position: 10 is the 1 of a US keyboard, 50 is Shift and 108 is AltGr. */
static void keys_work_on_other_layouts(void **state)
{
    static const struct {
        const char *layout;
        const char *keys;
        int32_t code;
    } presses[] = {
        {"ru", "28", 't'},    {"ru", "35", ']'},    {"gr", "53", 'x'},    {"de", "108+18", ']'},
        {"de", "35", '+'},    {"de", "50+20", '?'}, {"es", "50+20", '?'}, {"es", "108+34", '['},
        {"fr", "11", '2'},    {"fr", "10", '1'},    {"fr", "50+15", '6'}, {"fr", "15", '-'},
        {"fr", "50+59", '.'}, {"fr", "47", 'm'},    {"us", "58", 'm'},
    };
    struct rig *rig = rig_open(source, "");
    (void)state;
    if (test_shell("command -v setxkbmap")->status != 0)
        skip();
    open_window(rig);
    press(rig, "Right", VIEW_KEY_RIGHT);
    for (size_t i = 0; i < I4_COUNT(presses); i++) {
        require(test_shell("setxkbmap %s", presses[i].layout)->status == 0);
        /* The window has seen the new layout by the time that it has handled a later key. */
        press(rig, "Up", VIEW_KEY_UP);
        await_picture(rig, "the frame after a change of layout");
        press(rig, presses[i].keys, presses[i].code);
        await_picture(rig, presses[i].keys);
    }
}

static int stop_all(void **state)
{
    stop(&viewer, SIGKILL);
    stop(&server, SIGTERM);
    return rig_close(state);
}

static bool has_tools(void)
{
    int status = -1;
    const pid_t child = start("sh -c 'command -v Xvfb && command -v xdotool' >/dev/null");
    return waitpid(child, &status, 0) == child && status == 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_user_steps_clicks_drags_resizes_edits_and_quits, stop_all),
        cmocka_unit_test_teardown(keys_work_on_other_layouts, stop_all),
    };
    return has_tools() ? cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch)
                       : SKIPPED;
}
