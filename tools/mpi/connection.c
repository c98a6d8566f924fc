/* The rank's end of its socket, and its clock. Between two replies the clock moves only by declared
 * work and by the startup time of sends, so the rank can keep it without asking. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "runtime.h"

enum { MAX_DEFERRED_BYTES = 1 << 17, FREE_CLOCK_READS = 1000, SIGNAL_STACK_BYTES = 1 << 16 };

struct buffer {
    char *bytes;
    size_t size;
    size_t capacity;
};

struct i4_rank_state i4_rank;

static struct {
    pid_t process;
    uint64_t startup;
    double flops;
    uint64_t cpu_scale;
    uint64_t cpu_time; /* in microseconds, when it was last counted */

    uint64_t clock;
    uint64_t work; /* since the last call */
    bool has_read_clock;
    uint64_t last_reading;
    uint64_t equal_readings;
    uint64_t spin_start;

    bool has_output;
    volatile sig_atomic_t is_exchanging;
    struct buffer batch;
    struct buffer reply;
    size_t whole_size; /* of the batch, without a call whose payload is still being packed */
    struct i4_rank_site sites[I4_MPI_SITES];
} self;

static _Thread_local bool is_main_thread;

bool i4_rank_is_main_thread(void)
{
    return is_main_thread;
}

static char *extend(struct buffer *buffer, size_t size)
{
    if (size > buffer->capacity - buffer->size) {
        const size_t capacity = buffer->size + size + buffer->capacity / 2 + 1024;
        char *bytes = realloc(buffer->bytes, capacity);
        if (!bytes) {
            fputs("MPI: out of memory\n", stderr);
            _exit(1);
        }
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

/* ---- Time ---- */

static uint64_t cpu_microseconds(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 +
           (uint64_t)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* Work beyond the limit of time is cut to just over it, and the scheduler then stops the run. */
static void add_work(double picoseconds)
{
    const uint64_t room = self.work > I4_MPI_MAX_TIME ? 0 : I4_MPI_MAX_TIME + 1 - self.work;
    const uint64_t added = picoseconds < (double)room ? (uint64_t)(picoseconds + 0.5) : room;
    self.work += added;
    self.clock += added;
}

static void count_cpu_time(void)
{
    if (!self.cpu_scale)
        return;
    const uint64_t now = cpu_microseconds();
    add_work((double)(now - self.cpu_time) * (double)self.cpu_scale);
    self.cpu_time = now;
}

/* Standard output and standard error are files that the scheduler empties when it reads them. */
static bool check_output(void)
{
    if (!i4_rank.may_have_printed)
        return self.has_output;
    i4_rank.may_have_printed = false;
    const int saved = errno;
    fflush(stdout);
    self.has_output = self.has_output || lseek(I4_MPI_SOCKET + 1, 0, SEEK_END) > 0 ||
                      lseek(I4_MPI_SOCKET + 2, 0, SEEK_END) > 0;
    errno = saved;
    return self.has_output;
}

static void synchronise(void)
{
    i4_rank_submit((struct i4_mpi_call){.kind = I4_MPI_CALL_SYNC});
    i4_rank_exchange();
}

void i4_rank_work(double seconds)
{
    i4_rank.may_have_printed = true;
    if (check_output() || self.clock > I4_MPI_MAX_TIME)
        synchronise(); /* what was printed before the work gets the time before it */
    add_work(seconds * (double)I4_MPI_SECOND);
}

void illiac_compute(double flops)
{
    if (!(flops >= 0)) {
        i4_rank_name_call(__func__);
        i4_rank_fault("%g is not a number of operations", flops);
    }
    if (!self.cpu_scale)
        i4_rank_work(flops / self.flops);
}

uint64_t i4_rank_read_clock(void)
{
    if (!is_main_thread)
        return self.last_reading;
    count_cpu_time();
    if (self.clock != self.last_reading) {
        self.equal_readings = 0;
        self.spin_start = self.clock;
    } else if (++self.equal_readings > FREE_CLOCK_READS) {
        i4_rank_work((double)i4_mpi_poll_time(self.clock - self.spin_start) / I4_MPI_SECOND);
    }
    self.has_read_clock = true;
    self.last_reading = self.clock;
    return self.clock;
}

/* ---- Calls ---- */

static void *append(struct i4_mpi_call call)
{
    self.whole_size = self.batch.size;
    char *room = extend(&self.batch, sizeof call + (size_t)call.size);
    memcpy(room, &call, sizeof call);
    return room + sizeof call;
}

/* A site's text is sent only when it is not in the small cache that the scheduler mirrors. */
static uint16_t name_site(void)
{
    const struct i4_rank_site site = i4_rank.site;
    const uint16_t slot = (uint16_t)((unsigned)site.line % I4_MPI_SITES);
    struct i4_rank_site *known = &self.sites[slot];
    if (known->call == site.call && known->file == site.file && known->line == site.line)
        return slot;
    *known = site;
    const char *file = site.file ? site.file : "";
    const size_t call_size = strlen(site.call) + 1;
    const size_t file_size = strlen(file) + 1;
    char *text = append((struct i4_mpi_call){
        .kind = I4_MPI_CALL_SITE, .site = slot, .tag = site.line, .size = call_size + file_size});
    memcpy(text, site.call, call_size);
    memcpy(text + call_size, file, file_size);
    return slot;
}

void *i4_rank_submit(struct i4_mpi_call call)
{
    count_cpu_time();
    call.site = name_site();
    call.work = self.work;
    call.flags |= self.has_read_clock ? I4_MPI_READ_CLOCK : 0;
    self.work = 0;
    self.has_read_clock = false;
    if (call.kind == I4_MPI_CALL_SEND)
        self.clock += self.startup;
    return append(call);
}

/* If the socket fails, the scheduler has gone, and the rank must not outlive it. */
static size_t transferred(ssize_t count)
{
    if (count == 0 || (count < 0 && errno != EINTR))
        _exit(1);
    return count < 0 ? 0 : (size_t)count;
}

static void send_batch(void)
{
    const struct i4_mpi_header header = {.size = self.batch.size - sizeof header,
                                         .has_output = check_output()};
    memcpy(self.batch.bytes, &header, sizeof header);
    for (size_t done = 0; done < self.batch.size;)
        done += transferred(write(I4_MPI_SOCKET, self.batch.bytes + done, self.batch.size - done));
    self.whole_size = self.batch.size = sizeof header;
    self.has_output = false;
}

static void read_reply(void)
{
    struct i4_mpi_header header = {0};
    struct buffer *reply = &self.reply;
    size_t done = 0;
    /* Asleep in read, the rank would also be woken when the scheduler takes its batch. */
    poll(&(struct pollfd){.fd = I4_MPI_SOCKET, .events = POLLIN}, 1, -1);
    while (done < sizeof header)
        done += transferred(read(I4_MPI_SOCKET, reply->bytes + done, reply->capacity - done));
    memcpy(&header, reply->bytes, sizeof header);
    reply->size = 0;
    extend(reply, sizeof header + (size_t)header.size);
    while (done < reply->size)
        done += transferred(read(I4_MPI_SOCKET, reply->bytes + done, reply->size - done));
    self.clock = header.clock;
}

void i4_rank_exchange(void)
{
    const int saved = errno;
    self.is_exchanging = true;
    send_batch();
    read_reply();
    self.is_exchanging = false;
    for (size_t at = sizeof(struct i4_mpi_header); at < self.reply.size;) {
        struct i4_mpi_event event;
        memcpy(&event, self.reply.bytes + at, sizeof event);
        i4_rank_complete(&event, self.reply.bytes + at + sizeof event);
        at += sizeof event + (size_t)event.size;
    }
    if (self.cpu_scale)
        self.cpu_time = cpu_microseconds();
    errno = saved;
}

/* Output belongs to the time of a batch's last call, so a call that follows output ends it. */
void i4_rank_defer(void)
{
    self.whole_size = self.batch.size;
    if (self.batch.size > MAX_DEFERRED_BYTES || check_output())
        i4_rank_exchange();
}

/* ---- The start and the end of the process ---- */

/* Hands over the deferred calls, so that the process ends at the right simulated time. */
static void leave(void)
{
    if (getpid() != self.process || self.is_exchanging)
        return;
    self.is_exchanging = i4_rank.may_have_printed = true;
    self.batch.size = self.whole_size;
    i4_rank_submit((struct i4_mpi_call){.kind = I4_MPI_CALL_SYNC});
    send_batch();
    read_reply();
}

/* Not all of this is safe in a signal handler, but a second crash only ends the process sooner. */
static void leave_by_signal(int number)
{
    leave();
    raise(number);
}

static void catch_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    static char stack[SIGNAL_STACK_BYTES];
    stack_t old_stack;
    if (sigaltstack(NULL, &old_stack) == 0 && (old_stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = leave_by_signal,
                                     .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND | SA_NODEFER)};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL); /* a sanitizer's handler stays */
    }
}

static void read_settings(void)
{
    char *text = getenv(I4_MPI_VARIABLE);
    if (!text || strtoull(text, &text, 10) != I4_MPI_PROTOCOL) {
        fputs(text ? "This program was built by another version of illiac: build it again.\n"
                   : "This program runs on a simulated machine. Start it with:\n"
                     "    illiac mpi run PROGRAM -n RANKS\n",
              stderr);
        _exit(2);
    }
    i4_rank.rank = (int)strtoull(text, &text, 10);
    i4_rank.size = (int)strtoull(text, &text, 10);
    i4_rank.eager_limit = strtoull(text, &text, 10);
    self.startup = strtoull(text, &text, 10);
    i4_rank.seed = strtoull(text, &text, 10);
    self.flops = (double)strtoull(text, &text, 10);
    self.cpu_scale = strtoull(text, &text, 10);
    unsetenv(I4_MPI_VARIABLE);
}

/* Runs before main, and before the constructors of a C++ program. */
__attribute__((constructor(101))) static void join(void)
{
    read_settings();
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    /* Copies, so that the program is free to redirect its own. */
    dup2(STDOUT_FILENO, I4_MPI_SOCKET + 1);
    dup2(STDERR_FILENO, I4_MPI_SOCKET + 2);
    for (int i = 0; i < 3; i++)
        fcntl(I4_MPI_SOCKET + i, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    is_main_thread = true;
    self.process = getpid();
    i4_rank.site.call = "";
    extend(&self.batch, sizeof(struct i4_mpi_header));
    extend(&self.reply, sizeof(struct i4_mpi_header));
    self.whole_size = self.batch.size;
    catch_crashes();
    atexit(leave);
    if (self.cpu_scale)
        self.cpu_time = cpu_microseconds();
}
