/* engine-listing FILE PES: runs a program with everything compiled, and prints the ops and the
 * micro-ops. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/engine.h"
#include "setup/setup.h"

enum { MAX_STEPS = 100000 };

int main(int argc, char **argv)
{
    struct i4_setup setup = {0};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error = {.message = "usage: engine-listing FILE PES"};
    struct i4_text listing = {0};
    const struct i4_engine_choice choice = {.compiling = I4_COMPILE_ALL, .listing = &listing};
    struct i4_program *program = argc == 3 && i4_setup_set(&setup, "pes", argv[2], &error)
                                     ? i4_setup_program(&setup, argv[1], &diagnostics, &error)
                                     : NULL;
    struct i4_machine *machine =
        program ? i4_setup_machine(&setup, program, &diagnostics, &error) : NULL;
    const bool ready = machine && i4_engine_attach(machine, choice, &error);
    if (ready) {
        i4_machine_run(machine, MAX_STEPS);
        fputs(listing.length ? i4_text_string(&listing) : "nothing was compiled\n", stdout);
    } else {
        fprintf(stderr, "%s\n", diagnostics.count ? diagnostics.items[0].message : error.message);
    }
    i4_machine_free(machine);
    i4_program_free(program);
    i4_text_free(&listing);
    i4_diagnostics_free(&diagnostics);
    i4_setup_free(&setup);
    return ready ? EXIT_SUCCESS : EXIT_FAILURE;
}
