/* The standard macros of programs/lib, built in so that INCLUDE finds them from any folder. */
#ifndef I4_ASM_LIBRARY_H
#define I4_ASM_LIBRARY_H

struct i4_library_file {
    const char *name;
    const char *text;
};

/* Ends with a NULL name. */
extern const struct i4_library_file i4_library[];

#endif
