#include "analysis/suite/plant_process.h"

#include "analysis/suite/executor.h"
#include "rt/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 10, END_PATIENCE_S = 10 };

static const char **command_for(const struct run *bench, const char *log_path)
{
    struct arena *arena = &bench->load->arena;
    const struct log_request log = case_log_request(bench);
    const char **words = nullptr;
    size_t count = 0;
    for (const char *const *word =
             NAMES(load_program_path(bench->load, "vplant"), "run", "--service", "--log", log_path);
         *word; word++)
        *ARENA_APPEND(arena, words, count) = *word;
    if (log.every_s > 0)
        *ARENA_APPEND(arena, words, count) = arena_printf(arena, "--every=%.12gs", log.every_s);
    for (const char *const *set = bench->request.overrides; *set; set++)
        *ARENA_APPEND(arena, words, count) = arena_printf(arena, "--set=%s", *set);
    *ARENA_APPEND(arena, words, count) = bench->request.path;
    *ARENA_APPEND(arena, words, count) = nullptr;
    return words;
}

bool plant_process_start(struct plant_process *plant, const struct run *bench, const char *log_path,
                         struct problem *problem)
{
    const char **words = command_for(bench, log_path);
    const pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM); /* a plant must not go on sending after the test was killed */
        const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0)
            execv(words[0], (char *const *)words);
        _exit(EXIT_FAILURE);
    }
    if (pid < 0)
        return problem_set(problem, "can't start %s: %s", words[0], strerror(errno));
    *plant = (struct plant_process){.pid = pid};
    return true;
}

bool plant_process_has_ended(struct plant_process *plant)
{
    int status = 0;
    if (plant->pid && waitpid(plant->pid, &status, WNOHANG) != 0)
        *plant = (struct plant_process){.fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    return !plant->pid;
}

void plant_process_await_end(struct plant_process *plant)
{
    const int64_t limit_ns = monotonic_ns() + END_PATIENCE_S * NS_PER_S;
    for (; !plant_process_has_ended(plant); sleep_until_ns(monotonic_ns() + POLL_MS * NS_PER_MS))
        if (monotonic_ns() > limit_ns)
            kill(plant->pid, SIGKILL);
}

void plant_process_stop(struct plant_process *plant)
{
    if (!plant_process_has_ended(plant))
        kill(plant->pid, SIGTERM);
    plant_process_await_end(plant);
}
