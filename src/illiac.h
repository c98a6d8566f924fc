/* illiac: an ILLIAC IV-style SIMD array emulator. This is the library's one public header. */
#ifndef ILLIAC_H
#define ILLIAC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define I4_API __attribute__((visibility("default")))
#else
#define I4_API
#endif

enum i4_error_kind {
    I4_ERROR_NONE,
    I4_ERROR_INPUT,       /* a setting or file was refused, or could not be read or written */
    I4_ERROR_SOURCE,      /* the source does not assemble; the diagnostics say why */
    I4_ERROR_MEMORY,      /* the host is out of memory */
    I4_ERROR_INTERRUPTED, /* the call was cancelled */
};

/* A failure of the host or of its input. A fault of the emulated program is not one. */
struct i4_error {
    enum i4_error_kind kind;
    char message[512];
};

/* Why a run ended. */
enum i4_stop {
    I4_STOP_HALT,
    I4_STOP_BUDGET,      /* the steps asked for are done, and the program can go on */
    I4_STOP_FAULT,       /* the program faulted */
    I4_STOP_MEMORY,      /* the rows written passed the cap, or the host is out of memory */
    I4_STOP_INTERRUPTED, /* the call was cancelled */
    I4_STOP_BREAKPOINT,
};

struct i4_stats {
    uint64_t steps; /* instructions completed */
    uint64_t array_instructions;
    uint64_t routes;
    uint64_t route_steps; /* 0 when routes are not costed */
    uint64_t bank_cycles;
    uint64_t clocks;
    uint64_t array_clocks;
    uint64_t serial_clocks;
    double speedup;
    double utilization;
};

/* A session answers requests, and can hold one program on one machine. Sessions share nothing, so
 * each thread may have its own. Functions that take `error` fill it and return false on failure.
 * Returned text belongs to the session, and lasts until the session is next changed. All text is
 * UTF-8, and none depends on the caller's locale. */
struct i4_session;

I4_API const char *i4_version(void);

/* NULL when out of memory. */
I4_API struct i4_session *i4_session_new(void);
I4_API void i4_session_free(struct i4_session *session);

/* ---- Requests: every command of `illiac` ---- */

struct i4_file {
    const char *name;
    const void *bytes;
    size_t size;
};

/* No pointer in it is NULL but `files`. Later releases may add fields at its end. */
struct i4_answer {
    int status;                  /* the command's exit status */
    bool is_open;                /* the debugger waits for i4_session_debug */
    const char *json;            /* what --json prints */
    const char *text;            /* what the command prints without --json; empty with it */
    const char *messages;        /* errors, warnings and notes, as printed on standard error */
    const struct i4_file *files; /* those that were written under I4_NO_DISK */
    size_t file_count;
};

enum i4_stream { I4_STREAM_OUTPUT, I4_STREAM_MESSAGES };

enum i4_client_flags {
    I4_NO_DISK = 1,         /* read only the added files, and return written ones in the answer */
    I4_COLOUR_TEXT = 2,     /* use ANSI colours in the text */
    I4_COLOUR_MESSAGES = 4, /* and in the messages */
    I4_DEBUG_FROM_INPUT = 8 /* `debug` takes its commands from the file "-" and is never open */
};

/* How a front end takes part in a request. The hooks may be NULL. They are called on the thread
 * that made the request, and may call no function of that session but i4_session_cancel. */
struct i4_client {
    unsigned flags;
    void *context;

    /* Receives what the command prints, as it comes; the answer's `json`, `text` and `messages`
     * then stay empty. After it returns false, the command only finishes its files. */
    bool (*write)(void *context, enum i4_stream stream, const char *bytes, size_t size);

    /* `total` is 0 if it is not known. Otherwise the work has ended when `done` reaches it. */
    void (*progress)(void *context, const char *label, uint64_t done, uint64_t total);
};

/* Copies *client. */
I4_API void i4_session_connect(struct i4_session *session, const struct i4_client *client);

/* Copies a file that hides the disk's file of that path: an unsaved source, an include or a table.
 * "-" is standard input. NULL for `bytes` removes the file again. */
I4_API bool i4_session_add_file(struct i4_session *session, const char *path, const void *bytes,
                                size_t size, struct i4_error *error);

/* Runs a command. The words are those of its command line: {"net", "info", "ring:8"}. It first
 * closes any open debugger, without its --dump and --save. Never returns NULL. */
I4_API const struct i4_answer *i4_session_request(struct i4_session *session,
                                                  const char *const *words, size_t count);

/* Gives an open debugger one command. NULL ends it, as `quit` does. */
I4_API const struct i4_answer *i4_session_debug(struct i4_session *session, const char *line);

/* The words that could continue a debugger command, each followed by a newline. They replace the
 * bytes of `typed` from *start on. */
I4_API const char *i4_session_complete(struct i4_session *session, const char *typed,
                                       size_t *start);

/* Asks the running call to stop, from any thread or a signal handler. A request keeps the results
 * that it has, and ends with status 130. Returns false if the call has not yet reached work that
 * checks for this; it has then nothing to lose if the process is killed. */
I4_API bool i4_session_cancel(struct i4_session *session);

/* ---- Running one program, with direct access to its words ---- */

/* Sets an option of `illiac run` for the programs opened from now on: "machine", "pes", "width",
 * "memory", "banks", "net", "cost", "define", "ask" (which takes no value), "encoding", "load",
 * "engine", "threads", "vector" or "max-memory". "place" names a row that the source need not
 * define. */
I4_API bool i4_session_set(struct i4_session *session, const char *option, const char *value,
                           struct i4_error *error);

/* Both take a source or an image, in place of any program that was open, and stop before its first
 * step. `name` is for messages, and tells INCLUDE where to look. */
I4_API bool i4_session_open(struct i4_session *session, const char *path, struct i4_error *error);
I4_API bool i4_session_open_bytes(struct i4_session *session, const char *name, const void *bytes,
                                  size_t size, struct i4_error *error);

/* The errors, warnings and notes of the last opening, as `illiac` prints them. */
I4_API const char *i4_session_messages(const struct i4_session *session);

/* Runs at most `steps` instructions; may be called again to go on. */
I4_API enum i4_stop i4_session_run(struct i4_session *session, uint64_t steps);

/* A place is written as for --dump: "C", "A+1:2", "RGA". Its words are 8 bytes each, as double,
 * int64_t or uint64_t, row by row with PE 0 first. Reading copies at most `room` words, and sets
 * *count, if given, to how many the place has. Writing pads the last row with zeros. */
I4_API bool i4_session_read(const struct i4_session *session, const char *place, void *words,
                            size_t room, size_t *count, struct i4_error *error);
I4_API bool i4_session_write(struct i4_session *session, const char *place, const void *words,
                             size_t count, struct i4_error *error);

I4_API struct i4_stats i4_session_stats(const struct i4_session *session);

/* What PRINT has written. */
I4_API const char *i4_session_output(const struct i4_session *session);

/* The cause of the fault that ended the run, or NULL. */
I4_API const char *i4_session_fault(const struct i4_session *session);

/* The line of the opened file that runs next, or that faulted or halted; 0 after the last one. */
I4_API uint32_t i4_session_line(const struct i4_session *session);

#ifdef __cplusplus
}
#endif

#endif
