/* Other programs, run as child processes: the ranks of an MPI program, and the C compiler. */
#ifndef I4_HOST_PROCESSES_H
#define I4_HOST_PROCESSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Processes that share one file for standard output and one for standard error. Each also has a
 * socket to its parent, as file descriptor 3. A failure sets errno. */
struct i4_processes;

/* False on hosts such as Windows and WebAssembly, where everything below fails. */
bool i4_host_has_processes(void);

struct i4_processes *i4_processes_new(size_t count);

/* Kills every process that is left, with any children of its own, and waits for it. */
void i4_processes_free(struct i4_processes *processes);

struct i4_launch {
    const char *path; /* looked up in PATH unless it has a slash */
    const char *const *arguments;
    const char *variable; /* "NAME=value", added to the environment; or NULL */
    bool has_input;       /* it shares the parent's standard input */
};

bool i4_process_start(struct i4_processes *processes, size_t index, const struct i4_launch *launch);

enum { I4_PROCESS_ENDED = -1 };

/* Both give the bytes moved, 0 if nothing moved for about 50 ms, or I4_PROCESS_ENDED. */
ptrdiff_t i4_process_read(struct i4_processes *processes, size_t index, void *bytes, size_t room);
ptrdiff_t i4_process_write(struct i4_processes *processes, size_t index, const void *bytes,
                           size_t size);

struct i4_process_end {
    int code;
    const char *signal; /* what killed it, such as "segmentation fault"; or NULL */
};

/* For a process that has ended, or is to be killed. */
struct i4_process_end i4_process_reap(struct i4_processes *processes, size_t index);

enum i4_process_stream { I4_PROCESS_OUTPUT, I4_PROCESS_ERRORS };

/* The bytes that have been written to a stream since it was cleared. */
uint64_t i4_processes_written(const struct i4_processes *processes, enum i4_process_stream stream);
bool i4_processes_peek(const struct i4_processes *processes, enum i4_process_stream stream,
                       uint64_t offset, void *bytes, size_t size);
void i4_processes_clear(struct i4_processes *processes, enum i4_process_stream stream);

bool i4_host_input_is_terminal(void);

/* The value of an environment variable, or NULL. */
const char *i4_host_variable(const char *name);

/* The path of the shared library that holds this code, or NULL if it is linked into the executable.
 * The caller frees it. */
char *i4_host_library_path(void);

/* Makes a new, private folder and gives its path, or NULL. The caller frees the path. */
char *i4_host_scratch_new(void);

/* Removes such a folder, and the files in it. */
void i4_host_scratch_remove(const char *path);

#endif
