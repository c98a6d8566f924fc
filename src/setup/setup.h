/* Options and a file in, a loaded machine out. Every command that runs a program comes this way, so
 * none can give it a different machine. */
#ifndef I4_SETUP_SETUP_H
#define I4_SETUP_SETUP_H

#include "asm/assembler.h"
#include "machine/machine.h"

enum { I4_DEFAULT_MAX_STEPS = 1000000000, I4_MAX_THREADS = 256 };

struct i4_strings {
    const char **items;
    size_t count;
    size_t capacity;
};

/* A zeroed one gives the defaults. It keeps copies of the text that it is given. */
struct i4_setup {
    struct i4_asm_options assembler; /* its two lists are taken from those below */
    struct i4_strings defines;
    struct i4_strings place_names;
    struct i4_strings shapes;
    struct i4_strings load_places;
    struct i4_strings load_files;
    /* If set, it loads a lab's inputs into each new machine, before the files are loaded. */
    bool (*load_trial)(void *context, struct i4_machine *machine, struct i4_error *error);
    void *trial_context;
    bool plain;
    const char *vector; /* the widest vector path to use; NULL for the host's best */
    uint32_t threads;   /* 0 leaves it to the engine */
    uint64_t max_bytes; /* 0 is half of the host's memory */
    struct i4_arena arena;
};

/* The key is the name of an option: "machine", "pes", "width", "memory", "banks", "net", "cost",
 * "define", "ask", "encoding", "load", "engine", "threads", "vector" or "max-memory"; or it is
 * "place", for a place that will be read afterwards and that the source need not define; or
 * "shape", with a place such as A:4x3, whose shape `A: MATRIX` takes if no file is loaded into it.
 */
bool i4_setup_set(struct i4_setup *setup, const char *key, const char *value,
                  struct i4_error *error);
void i4_setup_free(struct i4_setup *setup);

/* Reads a source or an image, distinguished by content. These three return NULL and fill *error on
 * failure; *diagnostics gets what has a place in a file. */
struct i4_program *i4_setup_program(const struct i4_setup *setup, const char *path,
                                    struct i4_diagnostics *diagnostics, struct i4_error *error);

/* The same for a file's bytes, which it may change. */
struct i4_program *i4_setup_program_from(const struct i4_setup *setup, const char *name,
                                         struct i4_text *contents,
                                         struct i4_diagnostics *diagnostics,
                                         struct i4_error *error);

/* Puts the program on another network. */
bool i4_setup_change_network(struct i4_program *program, const char *spec, struct i4_error *error);

/* A machine at its first step, with its engine and its data files. It borrows *program. */
struct i4_machine *i4_setup_machine(const struct i4_setup *setup, const struct i4_program *program,
                                    struct i4_diagnostics *diagnostics, struct i4_error *error);

/* As i4_setup_machine, but the declared data moves into the machine and is never held twice. The
 * program's segments are left empty, so no other machine or image can be made from it. */
struct i4_machine *i4_setup_last_machine(const struct i4_setup *setup, struct i4_program *program,
                                         struct i4_diagnostics *diagnostics,
                                         struct i4_error *error);

/* Fills *error with the cause of I4_STOP_MEMORY. */
void i4_setup_explain_memory(const struct i4_machine *machine, struct i4_error *error);

#endif
