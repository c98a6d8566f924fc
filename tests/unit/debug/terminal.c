/* illiac debug on a pseudo-terminal: editing, history, completion and Ctrl-C. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "support/test.h"

enum { PATIENCE_MS = 20000 };

struct terminal {
    int master;
    pid_t child;
    struct i4_text screen;
    size_t seen;
};

static void become_debugger(const char *device, const char *option)
{
    const char *illiac = getenv("ILLIAC");
    setsid();
    const int slave = open(device, O_RDWR);
    for (int descriptor = 0; descriptor < 3; descriptor++)
        dup2(slave, descriptor);
    ioctl(slave, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80});
    setenv("TERM", "dumb", 1);
    setenv("HOME", ".", 1);
    if (illiac)
        execl(illiac, illiac, "debug", "spin.asm", "--max-steps", "0", option, (char *)NULL);
    _exit(127);
}

static struct terminal start(const char *option)
{
    struct terminal terminal = {.master = posix_openpt(O_RDWR | O_NOCTTY)};
    require(terminal.master >= 0 && grantpt(terminal.master) == 0 &&
            unlockpt(terminal.master) == 0);
    test_write("spin.asm", "矩阵: BLK 1\nNOP\nSPINNING: JUMP SPINNING\n");
    const char *device = ptsname(terminal.master);
    require(device);
    terminal.child = fork();
    require(terminal.child >= 0);
    if (terminal.child == 0) {
        close(terminal.master);
        become_debugger(device, option);
    }
    return terminal;
}

static void type(const struct terminal *terminal, const char *keys)
{
    require(write(terminal->master, keys, strlen(keys)) == (ssize_t)strlen(keys));
}

/* Types `nudge`, if there is one, whenever nothing comes for a moment. */
static void await(struct terminal *terminal, const char *text, const char *nudge)
{
    const char *found = NULL;
    for (int waited = 0;
         !(found = strstr(i4_text_string(&terminal->screen) + terminal->seen, text));) {
        char bytes[1024];
        if (poll(&(struct pollfd){.fd = terminal->master, .events = POLLIN}, 1, 100) > 0) {
            const ssize_t count = read(terminal->master, bytes, sizeof bytes);
            i4_text_append(&terminal->screen, bytes, count > 0 ? (size_t)count : 0);
            waited += count > 0 ? 0 : PATIENCE_MS;
        } else if (nudge) {
            type(terminal, nudge);
        }
        if (++waited > PATIENCE_MS / 100) {
            kill(terminal->child, SIGKILL);
            test_fail_at(i4_text_string(&terminal->screen), __FILE__, __LINE__);
        }
    }
    terminal->seen = (size_t)(found - i4_text_string(&terminal->screen)) + strlen(text);
}

/* Keys that come before the editor has taken the terminal would be edited by the kernel. */
static void converse(struct terminal *terminal, const char *keys, const char *answer)
{
    struct termios modes;
    await(terminal, "(illiac) ", NULL);
    for (int i = 0;
         i < PATIENCE_MS && tcgetattr(terminal->master, &modes) == 0 && modes.c_lflag & ICANON; i++)
        poll(NULL, 0, 1);
    type(terminal, keys);
    await(terminal, answer, NULL);
}

static int finish(struct terminal *terminal)
{
    int status = 0;
    require(waitpid(terminal->child, &status, 0) == terminal->child);
    close(terminal->master);
    i4_text_free(&terminal->screen);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void keys_edit_recall_and_complete(void **state)
{
    struct terminal terminal = start(NULL);
    (void)state;
    await(&terminal, "spin.asm on illiac4: 64 PEs", NULL);
    converse(&terminal, "tep 5\001s\n", "Step 5,");
    converse(&terminal, "\020\n", "Step 10,");
    converse(&terminal, "\n", "Step 15,");
    converse(&terminal, "b\t", "back  break  backtrace");
    converse(&terminal, "r\tspi\t\n", "Breakpoint 1 at line 3");
    converse(&terminal, "p 矩\tpe 3\n", "矩阵 pe 3 = 0");
    converse(&terminal, "p ac\t1\tz\t\025p ac\t2\n", "ACAR2 = 0");
    converse(&terminal, "\004", "\n");
    assert_int_equal(finish(&terminal), 0);
}

static void ctrl_c_stops_a_run_or_a_line_but_not_the_debugger(void **state)
{
    struct terminal terminal = start(NULL);
    (void)state;
    converse(&terminal, "continue\n", "\n");
    await(&terminal, "Interrupted.", "\003");
    converse(&terminal, "nonsense", "nonsense");
    await(&terminal, "\n", "\003");
    converse(&terminal, "goto 3\n", "Step 3,");
    converse(&terminal, "quit\n", "\n");
    assert_int_equal(finish(&terminal), 0);
}

static void an_interrupt_drops_the_rest_of_a_script(void **state)
{
    (void)state;
    test_write("script", "step\ncontinue\nhelp\n");
    struct terminal terminal = start("--script=script");
    await(&terminal, "Step 1,", NULL);
    await(&terminal, "(illiac) ", "\003");
    assert_null(strstr(i4_text_string(&terminal.screen), "leave the debugger"));
    type(&terminal, "quit\n");
    assert_int_equal(finish(&terminal), 0);
    const struct test_result *r =
        test_shell("\"$ILLIAC\" debug spin.asm --max-steps 0 --json -x script > answers &\n"
                   "until [ -s answers ]; do sleep 0.01; done;  kill -INT $!; wait $!");
    assert_int_equal(r->status, 130);
    assert_contains(test_read("answers"), "\"status\": \"interrupted\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_edit_recall_and_complete),
        cmocka_unit_test(ctrl_c_stops_a_run_or_a_line_but_not_the_debugger),
        cmocka_unit_test(an_interrupt_drops_the_rest_of_a_script),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
