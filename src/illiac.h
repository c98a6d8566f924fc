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
    I4_ERROR_INPUT,  /* a setting or file was refused, or could not be read or written */
    I4_ERROR_SOURCE, /* the source does not assemble; the diagnostics say why */
    I4_ERROR_MEMORY, /* the host is out of memory */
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
    I4_STOP_INTERRUPTED, /* the caller's interrupt flag was raised */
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

/* One program on one machine. Sessions share nothing, so each thread may have its own. Functions
 * that take `error` fill it and return false on failure. Returned text belongs to the session, and
 * lasts until the session is next changed. */
struct i4_session;

I4_API const char *i4_version(void);

/* NULL when out of memory. */
I4_API struct i4_session *i4_session_new(void);
I4_API void i4_session_free(struct i4_session *session);

/* Sets an option of `illiac run` for the programs opened from now on: "machine", "pes", "width",
 * "memory", "banks", "net", "cost", "define", "ask" (which takes no value), "encoding", "load",
 * "engine", "threads" or "max-memory". "place" names a row that the source need not define. */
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
