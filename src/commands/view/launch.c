/* Hands `illiac view` over to illiac-view, so that illiac itself never links SDL. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "commands/view/command.h"

/* The command line without the word "view". The caller frees the list. */
static char **pass_on(char *const *argv)
{
    static char name[] = "illiac-view";
    size_t count = 1;
    while (argv[count])
        count++;
    char **words = calloc(count, sizeof *words);
    if (!words)
        return NULL;
    size_t command = 1;
    while (command + 1 < count && strcmp(argv[command], i4_view_command.name) != 0)
        command++;
    words[0] = name;
    for (size_t i = 1; i + 1 < count; i++)
        words[i] = argv[i + (i >= command)];
    return words;
}

static bool find_self(const char *typed, char path[PATH_MAX])
{
    return realpath("/proc/self/exe", path) || (strchr(typed, '/') && realpath(typed, path));
}

/* Returns only on failure, with its errno. */
static int start(const char *typed, char *const *words)
{
    /* Where it is installed, and where it is built. */
    static const char *const places[] = {"illiac-view", "../view/illiac-view"};
    char self[PATH_MAX];
    int failure = ENOENT;
    const bool knows_self = find_self(typed, self);
    for (size_t i = 0; knows_self && failure == ENOENT && i < I4_COUNT(places); i++) {
        struct i4_text path = {0};
        i4_path_add_beside(&path, self, places[i]);
        if (!path.failed)
            execv(path.bytes, words);
        failure = path.failed ? ENOMEM : errno;
        i4_text_free(&path);
    }
    if (failure != ENOENT)
        return failure;
    execvp(words[0], words);
    /* A folder of PATH that may not be searched gives EACCES. */
    return errno == EACCES ? ENOENT : errno;
}

enum i4_exit i4_view_run(struct i4_request *request)
{
    char **words = pass_on(request->argv);
    const int failure = words ? start(request->argv[0], words) : ENOMEM;
    free(words);
    if (failure == ENOMEM)
        return i4_refuse(request, "out of memory");
    if (failure != ENOENT)
        return i4_refuse(request, "cannot start illiac-view: %s", strerror(failure));
    return i4_refuse(request, "illiac-view is not installed; it is built when SDL2, SDL2_ttf, "
                              "fontconfig and libpng are found. On Debian: apt install libsdl2-dev "
                              "libsdl2-ttf-dev libfontconfig-dev libpng-dev, then "
                              "meson configure -Dview=enabled build, and build again");
}
