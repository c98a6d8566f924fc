/* Each child leads a process group of its own. Ctrl-C at a terminal then reaches only the parent,
 * which reports where the children were and kills each with everything that it started. */
#define _GNU_SOURCE /* NOLINT: for POSIX_SPAWN_SETSID and dladdr */
#include "host/processes.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/personality.h>
#endif

#include "host/files.h"

enum {
    CHILD_SOCKET = 3,
    SPARE_FILES = 64,
    TIMEOUT_MILLISECONDS = 50,
    SOCKET_BYTES = 1 << 20,
    PATH_SIZE = 4096
};

extern char **environ; /* NOLINT(readability-redundant-declaration): not on every host */

struct child {
    pid_t id; /* 0 unless it has started and has not been reaped */
    int socket;
};

struct i4_processes {
    int streams[2];
    size_t count;
    struct child children[];
};

bool i4_host_has_processes(void)
{
    return true;
}

static void scratch_pattern(char path[PATH_SIZE])
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, PATH_SIZE, "%s/illiac-XXXXXX", folder && *folder ? folder : "/tmp");
}

/* Moves a file descriptor above those that a child is given, and keeps it from other children. */
static int set_aside(int file)
{
    if (file < 0)
        return file;
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, CHILD_SOCKET + 1);
    const int saved = errno;
    close(file);
    errno = saved;
    return moved;
}

static int open_stream(void)
{
    char path[PATH_SIZE];
    scratch_pattern(path);
    const int file = mkstemp(path);
    if (file >= 0) {
        unlink(path);
        fcntl(file, F_SETFL, O_APPEND);
    }
    return set_aside(file);
}

static void allow_open_files(size_t count)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= count)
        return;
    limit.rlim_cur = count < limit.rlim_max ? count : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

struct i4_processes *i4_processes_new(size_t count)
{
    struct i4_processes *processes = calloc(1, sizeof *processes + count * sizeof(struct child));
    if (!processes)
        return NULL;
    allow_open_files(count + SPARE_FILES);
    processes->count = count;
    processes->streams[0] = open_stream();
    processes->streams[1] = open_stream();
    if (processes->streams[0] >= 0 && processes->streams[1] >= 0)
        return processes;
    const int saved = errno;
    i4_processes_free(processes);
    errno = saved;
    return NULL;
}

void i4_processes_free(struct i4_processes *processes)
{
    if (!processes)
        return;
    for (size_t i = 0; i < processes->count; i++)
        if (processes->children[i].id)
            i4_process_reap(processes, i);
    for (size_t i = 0; i < 2; i++)
        if (processes->streams[i] >= 0)
            close(processes->streams[i]);
    free(processes);
}

/* ---- Starting ---- */

/* The caller frees the list. The added variable comes first, and so hides one of the same name. */
static char **environment_with(const char *variable)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **list = calloc(count + 2, sizeof *list);
    if (list) {
        list[0] = (char *)variable;
        memcpy(list + (variable != NULL), environ, count * sizeof *list);
    }
    return list;
}

/* Without random addresses, even a program that prints a pointer repeats its output. */
static int spawn_at_fixed_addresses(pid_t *id, const struct i4_launch *launch,
                                    const posix_spawn_file_actions_t *files,
                                    const posix_spawnattr_t *attributes)
{
    char **environment = environment_with(launch->variable);
    if (!environment)
        return ENOMEM;
#ifdef __linux__
    const unsigned long persona = (unsigned long)personality(0xffffffff);
    personality(persona | ADDR_NO_RANDOMIZE);
#endif
    const int failure = posix_spawnp(id, launch->path, files, attributes,
                                     (char *const *)launch->arguments, environment);
#ifdef __linux__
    personality(persona);
#endif
    free(environment);
    return failure;
}

/* A child that may read the terminal also gets its own session. As a background job in the
 * parent's, it would be stopped when it read. */
static int spawn_in_own_group(pid_t *id, const struct i4_launch *launch,
                              const posix_spawn_file_actions_t *files)
{
    posix_spawnattr_t attributes;
    int failure = posix_spawnattr_init(&attributes);
    if (failure)
        return failure;
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    const int group = launch->has_input ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP;
    posix_spawnattr_setflags(&attributes,
                             (short)(group | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
    failure = spawn_at_fixed_addresses(id, launch, files, &attributes);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static int spawn(pid_t *id, const struct i4_launch *launch, const int streams[2], int socket)
{
    posix_spawn_file_actions_t files;
    if (posix_spawn_file_actions_init(&files))
        return ENOMEM;
    const bool failed =
        (!launch->has_input &&
         posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0)) ||
        posix_spawn_file_actions_adddup2(&files, streams[0], STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&files, streams[1], STDERR_FILENO) ||
        posix_spawn_file_actions_adddup2(&files, socket, CHILD_SOCKET);
    const int failure = failed ? ENOMEM : spawn_in_own_group(id, launch, &files);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

bool i4_process_start(struct i4_processes *processes, size_t index, const struct i4_launch *launch)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    const int own = set_aside(ends[0]);
    const int other = set_aside(ends[1]);
    pid_t id = 0;
    const int failure =
        own < 0 || other < 0 ? EMFILE : spawn(&id, launch, processes->streams, other);
    const int room = SOCKET_BYTES; /* more room means fewer switches during a long message */
    if (other >= 0) {
        setsockopt(other, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
        close(other);
    }
    if (failure) {
        if (own >= 0)
            close(own);
        errno = failure;
        return false;
    }
    const struct timeval timeout = {.tv_usec = (suseconds_t)TIMEOUT_MILLISECONDS * 1000};
    setsockopt(own, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(own, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
    processes->children[index] = (struct child){id, own};
    return true;
}

/* ---- Talking ---- */

/* A process can end and leave its socket open, in a child of its own. */
static ptrdiff_t outcome_of(const struct child *child, ssize_t moved)
{
    if (moved > 0)
        return moved;
    if (moved == 0 || (errno != EAGAIN && errno != EINTR))
        return I4_PROCESS_ENDED;
    siginfo_t info = {0};
    const bool is_known = waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
    return is_known && info.si_pid == 0 ? 0 : I4_PROCESS_ENDED;
}

/* Linux wakes a process that sleeps in recv also when its last message is taken. poll does not. */
ptrdiff_t i4_process_read(struct i4_processes *processes, size_t index, void *bytes, size_t room)
{
    const struct child *child = &processes->children[index];
    poll(&(struct pollfd){.fd = child->socket, .events = POLLIN}, 1, TIMEOUT_MILLISECONDS);
    return outcome_of(child, recv(child->socket, bytes, room, MSG_DONTWAIT));
}

ptrdiff_t i4_process_write(struct i4_processes *processes, size_t index, const void *bytes,
                           size_t size)
{
    const struct child *child = &processes->children[index];
    return outcome_of(child, send(child->socket, bytes, size, MSG_NOSIGNAL));
}

static const char *describe_signal(int number)
{
    switch (number) {
    case SIGSEGV:
        return "segmentation fault";
    case SIGBUS:
        return "bus error";
    case SIGFPE:
        return "arithmetic error, such as an integer divided by zero";
    case SIGILL:
    case SIGTRAP:
        return "illegal instruction";
    case SIGABRT:
        return "aborted";
    case SIGKILL:
        return "killed, perhaps because memory ran out";
    default:
        return "ended by a signal";
    }
}

/* The signal does not change the status of a process that is ending already. */
struct i4_process_end i4_process_reap(struct i4_processes *processes, size_t index)
{
    struct child *child = &processes->children[index];
    int status = 0;
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL); /* in case it has left its group */
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    close(child->socket);
    child->id = 0;
    if (WIFSIGNALED(status))
        return (struct i4_process_end){.signal = describe_signal(WTERMSIG(status))};
    return (struct i4_process_end){.code = WEXITSTATUS(status)};
}

/* ---- Output ---- */

uint64_t i4_processes_written(const struct i4_processes *processes, enum i4_process_stream stream)
{
    struct stat info;
    return fstat(processes->streams[stream], &info) == 0 ? (uint64_t)info.st_size : 0;
}

bool i4_processes_peek(const struct i4_processes *processes, enum i4_process_stream stream,
                       uint64_t offset, void *bytes, size_t size)
{
    return pread(processes->streams[stream], bytes, size, (off_t)offset) == (ssize_t)size;
}

void i4_processes_clear(struct i4_processes *processes, enum i4_process_stream stream)
{
    while (ftruncate(processes->streams[stream], 0) != 0 && errno == EINTR)
        continue;
}

/* ---- The surroundings ---- */

bool i4_host_input_is_terminal(void)
{
    return isatty(STDIN_FILENO);
}

const char *i4_host_variable(const char *name)
{
    return getenv(name);
}

char *i4_host_library_path(void)
{
    static const char here = 0;
    Dl_info info;
    const bool is_shared = dladdr(&here, &info) && strstr(info.dli_fname, "/libilliac.");
    return is_shared ? realpath(info.dli_fname, NULL) : NULL;
}

char *i4_host_scratch_new(void)
{
    char *path = malloc(PATH_SIZE);
    if (path)
        scratch_pattern(path);
    if (path && mkdtemp(path))
        return path;
    free(path);
    return NULL;
}

static bool remove_file(void *folder, const char *name)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    unlink(path);
    return true;
}

void i4_host_scratch_remove(const char *path)
{
    i4_host_list_folder(path, remove_file, (void *)path);
    rmdir(path);
}
