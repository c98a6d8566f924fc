#include "cli/launch.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool has_word(int argc, char *const *argv, const char *word)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], word) == 0)
            return true;
    return false;
}

static bool find_self(const char *typed, char path[PATH_MAX])
{
    return realpath("/proc/self/exe", path) || (strchr(typed, '/') && realpath(typed, path));
}

/* Returns only on failure, with its errno. */
static int start(const char *typed, char *const *words)
{
    /* Where it is installed, and where it is built. */
    static const char *const folders[] = {".", "../view"};
    char self[PATH_MAX];
    const bool knows_self = find_self(typed, self);
    for (size_t i = 0; knows_self && i < sizeof folders / sizeof *folders; i++) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "%.*s/%s/%s", (int)(strrchr(self, '/') - self), self,
                 folders[i], words[0]);
        execv(path, words);
        if (errno != ENOENT)
            return errno;
    }
    execvp(words[0], words);
    /* A folder of PATH that may not be searched gives EACCES. */
    return errno == EACCES ? ENOENT : errno;
}

int launch_view_if_named(int argc, char **argv)
{
    static char name[] = "illiac-view";
    int at = 1;
    while (at < argc && strcmp(argv[at], "--json") == 0)
        at++;
    if (at >= argc || strcmp(argv[at], "view") != 0 || has_word(argc, argv, "--help") ||
        has_word(argc, argv, "-h"))
        return 0;
    /* "illiac --json view FILE" becomes "illiac-view --json FILE", from argv[1] on. */
    char *const first = argv[1];
    char *const command = argv[at];
    argv[at] = first;
    argv[1] = name;
    const int failure = start(argv[0], argv + 1);
    argv[1] = first;
    argv[at] = command;
    if (failure == ENOENT)
        return 0;
    fprintf(stderr, "illiac: error: cannot start illiac-view: %s\n", strerror(failure));
    return 2;
}
