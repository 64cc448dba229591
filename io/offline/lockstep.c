#include "io/offline/lockstep.h"

#include "io/can/candump.h"
#include "io/log/frame_text.h"
#include "io/text/number.h"
#include "rt/clock.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BUFFER_BYTES = 16 * 1024,
    QUEUE_FRAMES = 256,
    BATCH_FRAMES = 32,
    SHOWN_CHARACTERS = 80,
    GRACE_MS = 1000
};

/* The controller's node on one bus, with the frames that its link has had no room for yet. */
struct port {
    const struct link_config *config;
    struct link *link;
    size_t first, count;
    struct canfd_frame queue[QUEUE_FRAMES];
};

struct lockstep {
    struct run *run;
    struct lockstep_program program;
    struct port *ports;
    pid_t pid;
    int to_program[2]; /* we hold the reading end too, so that a write never raises SIGPIPE */
    int from_program;
    bool broke_off;
    int64_t now_ns, wake_ns, deadline_ns;
    size_t out_size, in_start, in_end;
    char out[BUFFER_BYTES], in[BUFFER_BYTES];
};

static PRINTF_LIKE(2) bool break_off(struct lockstep *lockstep, const char *format, ...)
{
    struct problem *problem = &lockstep->run->load->problem;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    for (char *letter = problem->text; *letter; letter++)
        *letter = isprint((unsigned char)*letter) ? *letter : '?';
    lockstep->broke_off = true;
    return problem_prefix(problem, "at %.3f s: the controller ", (double)lockstep->now_ns / NS_PER_S);
}

/* Leaves the process to be reaped, so that its id still names its group. */
static bool await_end(const struct lockstep *lockstep, siginfo_t *end)
{
    const int64_t limit_ns = monotonic_ns() + GRACE_MS * NS_PER_MS;
    for (*end = (siginfo_t){}; monotonic_ns() < limit_ns; sleep_until_ns(monotonic_ns() + NS_PER_MS / 4))
        if (waitid(P_PID, (id_t)lockstep->pid, end, WEXITED | WNOHANG | WNOWAIT) != 0 || end->si_pid)
            break;
    return end->si_pid;
}

static bool explain_end(struct lockstep *lockstep)
{
    siginfo_t end;
    if (!await_end(lockstep, &end))
        return break_off(lockstep, "closed its standard output");
    if (end.si_code == CLD_EXITED)
        return break_off(lockstep, "ended with status %d; it must go on until its input ends", end.si_status);
    return break_off(lockstep, "was killed: %s", strsignal(end.si_status));
}

static bool await_ready(struct lockstep *lockstep, int fd, short event)
{
    for (int64_t left_ns; (left_ns = lockstep->deadline_ns - monotonic_ns()) > 0;) {
        const struct timespec left = {left_ns / NS_PER_S, left_ns % NS_PER_S};
        if (ppoll(&(struct pollfd){fd, event, 0}, 1, &left, nullptr) > 0)
            return true;
    }
    return false;
}

static bool write_out(struct lockstep *lockstep)
{
    lockstep->deadline_ns = monotonic_ns() + seconds_to_ns(lockstep->program.patience_s);
    for (size_t done = 0; done < lockstep->out_size;) {
        const ssize_t written =
            write(lockstep->to_program[1], lockstep->out + done, lockstep->out_size - done);
        if (written > 0)
            done += (size_t)written;
        else if (!await_ready(lockstep, lockstep->to_program[1], POLLOUT))
            return break_off(lockstep, "has not read its standard input for %g s",
                             lockstep->program.patience_s);
    }
    lockstep->out_size = 0;
    return true;
}

/* Without its line end; nullptr after breaking off. */
static char *read_line(struct lockstep *lockstep)
{
    char *end;
    while (!(end = memchr(lockstep->in + lockstep->in_start, '\n', lockstep->in_end - lockstep->in_start))) {
        lockstep->in_end -= lockstep->in_start;
        memmove(lockstep->in, lockstep->in + lockstep->in_start, lockstep->in_end);
        lockstep->in_start = 0;
        if (lockstep->in_end == BUFFER_BYTES) {
            break_off(lockstep, "wrote a line of more than %d bytes", BUFFER_BYTES);
            return nullptr;
        }
        if (!await_ready(lockstep, lockstep->from_program, POLLIN)) {
            break_off(lockstep,
                      "did not answer with `wake` within %g s; it must flush its output after that line",
                      lockstep->program.patience_s);
            return nullptr;
        }
        const ssize_t got =
            read(lockstep->from_program, lockstep->in + lockstep->in_end, BUFFER_BYTES - lockstep->in_end);
        if (got <= 0) {
            explain_end(lockstep);
            return nullptr;
        }
        lockstep->in_end += (size_t)got;
    }
    char *line = lockstep->in + lockstep->in_start;
    lockstep->in_start = (size_t)(end + 1 - lockstep->in);
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return line;
}

static bool take_frame(struct lockstep *lockstep, const char *line)
{
    struct candump_record record;
    const char *flaw = candump_parse_frame(line, &record);
    if (flaw)
        return break_off(lockstep,
                         "wrote \"%.*s\": %s; expected `BUS ID#DATA` or `wake MICROSECONDS`, and other text "
                         "on standard error",
                         SHOWN_CHARACTERS, line, flaw);
    for (struct port *port = lockstep->ports; port < lockstep->ports + lockstep->run->bus_count; port++) {
        if (strcmp(record.interface, port->config->bus_name) != 0)
            continue;
        if (record.frame.can_id & CAN_ERR_FLAG)
            return break_off(lockstep, "wrote \"%.*s\", whose id has more than 29 bits", SHOWN_CHARACTERS,
                             line);
        if (frame_needs_fd(&record.frame) && port->config->data_bitrate_bps == 0)
            return break_off(lockstep, "sent a CAN FD frame on bus %s, which has no `data_bitrate`",
                             record.interface);
        if (port->count == QUEUE_FRAMES)
            return break_off(lockstep, "sends more than bus %s can carry: %d frames are waiting",
                             record.interface, QUEUE_FRAMES);
        record.frame.len = frame_padded_length(record.frame.len);
        port->queue[(port->first + port->count++) % QUEUE_FRAMES] = record.frame;
        return true;
    }
    return break_off(lockstep, "sent a frame on bus \"%s\", which the run file lacks; it has \"%s\"",
                     record.interface, lockstep->ports[0].config->bus_name);
}

static bool take_wake(struct lockstep *lockstep, const char *text)
{
    char *end;
    const long long wake_us = strtoll(text, &end, 10);
    if (*end || wake_us <= lockstep->now_ns / NS_PER_US)
        return break_off(lockstep, "wrote \"wake %.*s\"; expected a whole number of microseconds after %lld",
                         SHOWN_CHARACTERS, text, (long long)(lockstep->now_ns / NS_PER_US));
    lockstep->wake_ns = wake_us < INT64_MAX / NS_PER_US ? wake_us * NS_PER_US : INT64_MAX;
    return true;
}

static bool converse(struct lockstep *lockstep)
{
    static const char wake[] = "wake ";
    char *end = number_write_signed(stpcpy(lockstep->out + lockstep->out_size, "time "),
                                    lockstep->now_ns / NS_PER_US);
    *end++ = '\n';
    lockstep->out_size = (size_t)(end - lockstep->out);
    if (!write_out(lockstep))
        return false;
    for (const char *line; (line = read_line(lockstep));) {
        if (strncmp(line, wake, strlen(wake)) == 0 && !strchr(line, '#'))
            return take_wake(lockstep, line + strlen(wake));
        if (*line && !take_frame(lockstep, line))
            break;
    }
    return false;
}

/* Always leaves room for one more line. */
static bool pass_on_frames(struct lockstep *lockstep, const struct port *port)
{
    struct timed_frame frames[BATCH_FRAMES];
    for (size_t count = BATCH_FRAMES; count == BATCH_FRAMES;) {
        count = link_receive(port->link, lockstep->now_ns, frames, BATCH_FRAMES);
        for (size_t i = 0; i < count; i++) {
            const char *end =
                candump_write(lockstep->out + lockstep->out_size, port->config->bus_name, &frames[i]);
            lockstep->out_size = (size_t)(end - lockstep->out);
            if (lockstep->out_size + FRAME_TEXT_MAX > BUFFER_BYTES && !write_out(lockstep))
                return false;
        }
    }
    return true;
}

static bool act(void *context, int64_t now_ns)
{
    struct lockstep *lockstep = context;
    struct port *const ports_end = lockstep->ports + lockstep->run->bus_count;
    lockstep->now_ns = now_ns;
    for (const struct port *port = lockstep->ports; port < ports_end; port++)
        if (!pass_on_frames(lockstep, port))
            return false;
    if (now_ns >= lockstep->wake_ns && !converse(lockstep))
        return false;
    for (struct port *port = lockstep->ports; port < ports_end; port++) {
        for (; port->count && link_send(port->link, now_ns, &port->queue[port->first]) == LINK_ACCEPTED;
             port->count--)
            port->first = (port->first + 1) % QUEUE_FRAMES;
        link_flush(port->link);
    }
    return true;
}

/* In a process group of its own, so that what the shell starts can be ended with it. Gives an errno. */
static int spawn(struct lockstep *lockstep, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, lockstep->to_program[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawn(&lockstep->pid, "/bin/sh", &actions, &attributes,
                                  (char *const *)NAMES("sh", "-c", lockstep->program.command), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static bool start_program(struct lockstep *lockstep)
{
    int from_program[2] = {-1, -1};
    const bool piped = pipe2(lockstep->to_program, O_CLOEXEC) == 0 && pipe2(from_program, O_CLOEXEC) == 0 &&
                       fcntl(lockstep->to_program[1], F_SETFL, O_NONBLOCK) == 0;
    const int error = piped ? spawn(lockstep, from_program[1]) : errno;
    lockstep->from_program = from_program[0];
    if (from_program[1] >= 0)
        close(from_program[1]);
    return error == 0 ||
           problem_set(&lockstep->run->load->problem, "can't start the controller: %s", strerror(error));
}

bool lockstep_check(const struct run *run)
{
    return run->bus_count ||
           node_fail(run->load, run->root,
                     "a controller needs a bus; add `can: " SHIPPED_PREFIX "bus/default.yaml`, or your own");
}

struct lockstep *lockstep_open(struct offline *offline, struct lockstep_program program)
{
    struct run *run = offline->run;
    if (!lockstep_check(run))
        return nullptr;
    struct lockstep *lockstep = ARENA_NEW(&run->load->arena, struct lockstep, 1);
    lockstep->run = run;
    lockstep->program = program;
    lockstep->to_program[0] = lockstep->to_program[1] = -1;
    lockstep->ports = ARENA_NEW(&run->load->arena, struct port, run->bus_count);
    if (!start_program(lockstep)) {
        lockstep_close(lockstep);
        return nullptr;
    }
    for (size_t bus = 0; bus < run->bus_count; bus++) {
        struct link_config listening =
            *(lockstep->ports[bus].config = network_link_config(run->network, bus));
        listening.sent_id_count = 0;
        lockstep->ports[bus].link = sim_bus_attach(offline->buses[bus], &listening);
    }
    offline_add_peer(offline, (struct peer){act, lockstep});
    return lockstep;
}

void lockstep_close(struct lockstep *lockstep)
{
    if (!lockstep)
        return;
    const int fds[] = {lockstep->to_program[0], lockstep->to_program[1], lockstep->from_program};
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        if (fds[i] >= 0)
            close(fds[i]);
    if (lockstep->pid <= 0)
        return;
    siginfo_t end;
    if (!lockstep->broke_off)
        await_end(lockstep, &end);
    kill(-lockstep->pid, SIGKILL);
    waitpid(lockstep->pid, nullptr, 0);
}
