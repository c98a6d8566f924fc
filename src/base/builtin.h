/* The files of programs/, built into the library so that it needs no installed folder. */
#ifndef I4_BASE_BUILTIN_H
#define I4_BASE_BUILTIN_H

struct i4_builtin {
    const char *path; /* within programs/, such as "labs/3-sum/lab.json" */
    const char *text;
};

/* Sorted by path, and ended by a NULL path. tools/embed writes it. */
extern const struct i4_builtin i4_builtins[];

#endif
