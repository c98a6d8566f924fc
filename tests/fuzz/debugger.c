/* Each line is a command, on a program with a loop, a call, masks, routes and shared memory. */
#include "base/decode.h"
#include "debug/console.h"
#include "fuzz/fuzz.h"

enum { STEPS = 200, MAX_COMMANDS = 64 };

static const char source[] =
    "PES 6\nX: FILL PE\nN: IBLK 2\nM: SHARED 8\nLIT(0) 1, 5, 0\n"
    "LOOP: LDA X\nIAG $I0\nWHERE I\nCALL SUB\nENDWHERE\nSTV M, 1\nPRINT $A\n"
    "TXLTM(0) ,LOOP\nDIV N\nSUB: RTL $A, 1\nADRN $R\nSTA *X\nGET $A\nRET\n";

static void carry_out(struct i4_console *console, char *line)
{
    for (int i = 0; *line && i < MAX_COMMANDS; i++) {
        struct i4_text words = {0};
        struct i4_error error;
        char *end = strchr(line, '\n');
        *end = '\0';
        fuzz_require(i4_console_complete(console, line, &words) <= strlen(line));
        i4_text_free(&words);
        i4_console_execute(console, line, &error);
        line = end + 1;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct i4_text script = {0};
    struct i4_error error;
    i4_text_append(&script, data, size);
    if (i4_text_decode(&script, NULL, &error) && script.length > 0) {
        struct i4_diagnostics diagnostics = {0};
        struct i4_program *program = fuzz_program(source, sizeof source - 1);
        struct i4_machine *machine =
            i4_setup_machine(&(struct i4_setup){0}, program, &diagnostics, &error);
        const struct i4_history_options history = {.bytes = 1 << 16, .spacing = 7};
        struct i4_debugger *debugger = i4_debugger_new(machine, STEPS, &history, &error);
        struct i4_console console = {.debugger = debugger};
        fuzz_require(debugger != NULL);
        carry_out(&console, script.bytes);
        fuzz_require(machine->counters.steps <= STEPS);
        i4_console_free(&console);
        i4_debugger_free(debugger);
        i4_machine_free(machine);
        i4_program_free(program);
    }
    i4_text_free(&script);
    return 0;
}
