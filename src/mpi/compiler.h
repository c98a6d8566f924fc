/* Building a user's program with the host's compiler, against our mpi.h and runtime. */
#ifndef I4_MPI_COMPILER_H
#define I4_MPI_COMPILER_H

#include "base/diagnostics.h"

/* A command line. NULL follows its last word. */
struct i4_mpi_words {
    const char **items;
    size_t count;
    size_t capacity;
    struct i4_arena arena;
    bool failed; /* memory ran out */
};

/* The word is not copied. */
void i4_mpi_add_word(struct i4_mpi_words *words, const char *word);
/* Splits the text at its spaces. */
void i4_mpi_add_words(struct i4_mpi_words *words, const char *text);
void i4_mpi_words_free(struct i4_mpi_words *words);

/* Whether the name ends as a C or C++ source or an object file does. */
bool i4_mpi_is_source(const char *path);

/* Runs the C compiler, or the C++ compiler if a source is C++ or `is_cxx` is set, with these words
 * and our own. What the compiler prints is added to `printed`, by stream. If it refuses the program
 * the error is I4_ERROR_SOURCE, and a diagnostic names each MPI call that we lack. */
bool i4_mpi_compile(const char *const *words, size_t count, bool is_cxx, struct i4_text printed[2],
                    struct i4_diagnostics *diagnostics, struct i4_error *error);

/* Adds the folder that holds mpi.h and the runtime. */
bool i4_mpi_find_runtime(struct i4_text *folder, struct i4_error *error);

#endif
