/* mpi.h and the runtime lie in a folder of their own, where no compiler looks by itself. A real MPI
 * on the same host is therefore never shadowed. */
#include "mpi/compiler.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/file.h"
#include "base/number.h"
#include "base/scope.h"
#include "host/processes.h"

#define RUNTIME "libilliac-mpi.a"

enum { MAX_PRINTED = 1 << 20, MAX_LACKING = 16 };

static bool has_any_suffix(const char *path, const char *const *suffixes)
{
    for (; *suffixes; suffixes++)
        if (i4_path_has_suffix(path, *suffixes))
            return true;
    return false;
}

static bool is_cxx_source(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return (suffix && strcmp(suffix, ".C") == 0) ||
           has_any_suffix(path, (const char *const[]){".cc", ".cpp", ".cxx", ".c++", NULL});
}

bool i4_mpi_is_source(const char *path)
{
    return is_cxx_source(path) ||
           has_any_suffix(path, (const char *const[]){".c", ".o", ".a", NULL});
}

static bool holds_runtime(struct i4_text *folder)
{
    const size_t length = folder->length;
    i4_text_add(folder, "/" RUNTIME);
    const bool is_there = !folder->failed && i4_file_is(folder->bytes, I4_FILE_REGULAR);
    i4_text_truncate(folder, is_there ? length : 0);
    return is_there;
}

bool i4_mpi_find_runtime(struct i4_text *folder, struct i4_error *error)
{
    /* In a build tree, in an installation that may have been moved, and in the Python package. */
    static const char *const places[] = {"../mpi", "../lib/illiac/mpi", "mpi"};
    char *self = i4_host_library_path();
    if (!self)
        self = i4_host_own_path();
    bool is_found = false;
    for (size_t i = 0; self && !is_found && i < I4_COUNT(places); i++) {
        i4_path_add_beside(folder, self, places[i]);
        is_found = holds_runtime(folder);
    }
    free(self);
    if (is_found)
        return true;
    i4_text_add(folder, I4_MPI_FOLDER);
    if (holds_runtime(folder))
        return true;
    return folder->failed ? i4_fail_memory(error)
                          : i4_fail(error,
                                    "cannot find %s in %s; MPI needs illiac built from source or "
                                    "its Debian package, not a single downloaded program",
                                    RUNTIME, I4_MPI_FOLDER);
}

/* ---- Calls that we lack ---- */

static bool is_in_name(char letter)
{
    return i4_is_alnum((unsigned char)letter) || letter == '_';
}

/* GCC, Clang and their linkers all report a missing function on a line with one of these words.
 * The call is then the first name like MPI_Xxx on that line, after "reference to" if it has that.
 */
static const char *find_lacking(const char *line)
{
    static const char *const phrases[] = {"implicit declaration of function", "undeclared function",
                                          "undeclared identifier", "undefined reference to",
                                          "undefined symbol"};
    const char *from = strstr(line, "was not declared") ? strstr(line, "error") : NULL;
    for (size_t i = 0; !from && i < I4_COUNT(phrases); i++)
        from = strstr(line, phrases[i]);
    const char *name = from ? strstr(from, "MPI_") : NULL;
    const char *hint = from ? strstr(from, "did you mean") : NULL;
    return name && (!hint || name < hint) && !is_in_name(name[-1]) ? name : NULL;
}

static void report_lacking(const struct i4_text *errors, struct i4_diagnostics *diagnostics)
{
    struct i4_text line = {0};
    struct i4_text seen = {0};
    size_t count = 0;
    for (const char *at = i4_text_string(errors); *at && count < MAX_LACKING;) {
        const size_t length = strcspn(at, "\n");
        i4_text_truncate(&line, 0);
        i4_text_append(&line, at, length);
        at += length + (at[length] != '\0');
        const char *name = find_lacking(i4_text_string(&line));
        int size = 0;
        while (name && is_in_name(name[size]))
            size++;
        const size_t start = seen.length;
        i4_text_printf(&seen, "<%.*s>", size, name ? name : "");
        if (name && !seen.failed && strstr(seen.bytes, seen.bytes + start) == seen.bytes + start) {
            i4_diagnostics_add(diagnostics, I4_SEVERITY_ERROR, (struct i4_location){0},
                               "illiac's MPI does not have %.*s", size, name);
            count++;
        } else {
            i4_text_truncate(&seen, start);
        }
    }
    diagnostics->failed |= line.failed || seen.failed;
    i4_text_free(&line);
    i4_text_free(&seen);
}

/* ---- Running the compiler ---- */

void i4_mpi_add_word(struct i4_mpi_words *words, const char *word)
{
    words->failed =
        words->failed || !word || !I4_RESERVE(words->items, words->capacity, words->count + 2);
    if (words->failed)
        return;
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void i4_mpi_add_words(struct i4_mpi_words *words, const char *text)
{
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        i4_mpi_add_word(words, i4_arena_copy(&words->arena, text, length));
        text += length;
    }
}

void i4_mpi_words_free(struct i4_mpi_words *words)
{
    free(words->items);
    i4_arena_free(&words->arena);
}

static void collect(const struct i4_processes *compiler, enum i4_process_stream stream,
                    struct i4_text *text)
{
    const uint64_t limit = stream == I4_PROCESS_OUTPUT ? 64 * MAX_PRINTED : MAX_PRINTED;
    const size_t size = (size_t)I4_MIN(i4_processes_written(compiler, stream), limit);
    const size_t start = text->length;
    i4_text_repeat(text, ' ', size);
    if (size > 0 && !text->failed)
        i4_processes_peek(compiler, stream, 0, text->bytes + start, size);
}

static bool await(struct i4_processes *compiler, const char *name, struct i4_text printed[2],
                  struct i4_error *error)
{
    char byte;
    while (i4_process_read(compiler, 0, &byte, 1) != I4_PROCESS_ENDED) {
        if (i4_cancelled()) {
            i4_error_set(error, I4_ERROR_INTERRUPTED, "interrupted");
            return false;
        }
    }
    const struct i4_process_end end = i4_process_reap(compiler, 0);
    collect(compiler, I4_PROCESS_OUTPUT, &printed[I4_PROCESS_OUTPUT]);
    collect(compiler, I4_PROCESS_ERRORS, &printed[I4_PROCESS_ERRORS]);
    if (printed[I4_PROCESS_OUTPUT].failed || printed[I4_PROCESS_ERRORS].failed)
        return i4_fail_memory(error);
    if (!end.signal && end.code == 0)
        return true;
    i4_error_set(error, I4_ERROR_SOURCE, "%s could not compile the program", name);
    return false;
}

static bool run_compiler(const char *const *words, const char *variable, struct i4_text printed[2],
                         struct i4_error *error)
{
    i4_catch_interrupt();
    struct i4_processes *compiler = i4_processes_new(1);
    if (!compiler)
        return i4_fail(error, "cannot make a temporary file: %s", strerror(errno));
    const struct i4_launch launch = {words[0], words, "LANGUAGE=en", false};
    const bool done =
        i4_process_start(compiler, 0, &launch)
            ? await(compiler, words[0], printed, error)
            : i4_fail(error, "cannot start the compiler '%s': %s; install one, or name it in %s",
                      words[0], strerror(errno), variable);
    i4_processes_free(compiler);
    return done;
}

static bool only_compiles(const char *word)
{
    static const char *const options[] = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-v"};
    for (size_t i = 0; i < I4_COUNT(options); i++)
        if (strcmp(word, options[i]) == 0)
            return true;
    return false;
}

bool i4_mpi_compile(const char *const *words, size_t count, bool is_cxx, struct i4_text printed[2],
                    struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    bool links = true;
    for (size_t i = 0; i < count; i++) {
        is_cxx |= is_cxx_source(words[i]);
        links &= !only_compiles(words[i]) || (count > 1 && strcmp(words[i], "-v") == 0);
    }
    struct i4_text folder = {0};
    if (!i4_mpi_find_runtime(&folder, error)) {
        i4_text_free(&folder);
        return false;
    }
    /* Not CC: under `make CC="illiac mpi cc"` that names this very command. */
    const char *variable = is_cxx ? "ILLIAC_CXX" : "ILLIAC_CC";
    const char *chosen = i4_host_variable(variable);
    struct i4_mpi_words line = {0};
    i4_mpi_add_words(&line, chosen ? chosen : "");
    if (line.count == 0)
        i4_mpi_add_word(&line, is_cxx ? "c++" : "cc");
    i4_mpi_add_word(&line, "-I");
    i4_mpi_add_word(&line, folder.bytes);
    for (size_t i = 0; i < count; i++)
        i4_mpi_add_word(&line, words[i]);
    if (links) {
        i4_mpi_add_word(&line, "-L");
        i4_mpi_add_word(&line, folder.bytes);
        i4_mpi_add_words(&line, "-lilliac-mpi -lm");
    }
    const bool done =
        line.failed ? i4_fail_memory(error) : run_compiler(line.items, variable, printed, error);
    if (!done && error->kind == I4_ERROR_SOURCE)
        report_lacking(&printed[I4_PROCESS_ERRORS], diagnostics);
    i4_mpi_words_free(&line);
    i4_text_free(&folder);
    return done;
}
