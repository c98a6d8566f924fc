#include "cli/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "cli/console.h"
#include "host/files.h"

bool has_word(int argc, char *const *argv, const char *word)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], word) == 0)
            return true;
    return false;
}

/* Returns only on failure, with its errno. */
static int start(const char *typed, char *const *words)
{
    /* Where it is installed, and where it is built. */
    static const char *const folders[] = {"./", "../view/"};
    char *self = i4_host_own_path();
    int failure = ENOENT;
    if (!self && i4_path_name(typed) != typed)
        self = i4_host_real_path(typed);
    for (size_t i = 0; self && failure == ENOENT && i < sizeof folders / sizeof *folders; i++) {
        struct i4_text path = {0};
        i4_path_add_beside(&path, self, folders[i]);
        i4_text_add(&path, words[0]);
        failure = path.failed ? ENOMEM : console_run(path.bytes, words);
        i4_text_free(&path);
    }
    free(self);
    if (failure != ENOENT)
        return failure;
    failure = console_run(words[0], words);
    /* A folder of PATH that may not be searched gives EACCES. */
    return failure == EACCES ? ENOENT : failure;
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
    return EXIT_REFUSED;
}
