#include "cli/run_options.h"
#include "io/control/control.h"
#include "io/control/socket.h"
#include "io/live/timing.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

constexpr double SERVICE_LOG_PERIOD_S = 0.01;

static const char *stem_of(const char *path, struct load *load)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != ':')
        name--;
    const char *dot = strrchr(name, '.');
    return arena_strndup(&load->arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

static const char *fresh_log_path(const char *folder, const char *stem, struct load *load)
{
    const time_t now = time(nullptr);
    char start[32];
    strftime(start, sizeof start, "%Y%m%dT%H%M%SZ", gmtime(&now));
    const char *base =
        arena_printf(&load->arena, "%s%s%s-%s", folder ? folder : "", folder ? "/" : "", stem, start);
    const char *path = arena_printf(&load->arena, "%s.mf4", base);
    for (int twin = 2; access(path, F_OK) == 0; twin++)
        path = arena_printf(&load->arena, "%s_%d.mf4", base, twin);
    return path;
}

/* What fresh_log_path and rotation have named so far, oldest first. A log that was renamed is the user's. */
static const char *const *earlier_log_paths(const char *folder, const char *stem, struct load *load)
{
    struct dirent **entries = nullptr;
    const int count = scandir(folder, &entries, nullptr, versionsort);
    const char **paths = nullptr;
    size_t path_count = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strncmp(name, stem, strlen(stem)) == 0 &&
            fnmatch("-+([0-9])T+([0-9])Z*(_+([0-9])).mf4", name + strlen(stem), FNM_EXTMATCH) == 0)
            *ARENA_APPEND(&load->arena, paths, path_count) =
                arena_printf(&load->arena, "%s/%s", folder, name);
        free(entries[i]);
    }
    free(entries);
    *ARENA_APPEND(&load->arena, paths, path_count) = nullptr;
    return paths;
}

/* A service runs for weeks, so it logs less, unless the file or the options say otherwise. */
static void thin_service_log(const struct run *run, struct log_request *log)
{
    const struct node *settings = node_get(run->root, "log");
    if (!log->signals && !node_get(settings, "signals"))
        log->signals = "main";
    if (log->every_s == 0 && !node_get(settings, "every"))
        log->every_s = fmax(1, round(SERVICE_LOG_PERIOD_S / run->step_s)) * run->step_s;
}

static bool open_log(struct run_options *options, const struct session *session, const char *stem)
{
    struct load *load = options->run->load;
    if (!options->log.paths[0]) {
        const char **paths = ARENA_NEW(&load->arena, const char *, 2);
        const char *own_folder = session->stays_up ? getenv("LOGS_DIRECTORY") : nullptr;
        paths[0] = fresh_log_path(own_folder, stem, load);
        options->log.earlier_paths = own_folder ? earlier_log_paths(own_folder, stem, load) : nullptr;
        options->log.paths = paths;
    }
    if (session->stays_up)
        thin_service_log(options->run, &options->log);
    options->log.real_time = true;
    options->log.tick_cpu = session_cpu(session);
    return run_open_log(options->run, &options->log);
}

static const char *absolute_path(const char *path, struct load *load)
{
    char *folder = path[0] == '/' ? nullptr : getcwd(nullptr, 0);
    path = path[0] == '/' ? path : arena_printf(&load->arena, "%s/%s", folder ? folder : ".", path);
    free(folder);
    return path;
}

static enum exit_status serve(struct run_options *options, struct session *session,
                              struct control_socket *socket)
{
    struct run *run = options->run;
    const char *log_path = absolute_path(options->log.paths[0], run->load);
    voice_say(&session->supervisor->voice, "running %s on CPU %d; logging to %s", run->request.path,
              session_cpu(session), options->log.paths[0]);
    struct changes *changes = changes_new(run);
    control_serve_session(session, changes, socket->fd, log_path);
    control_socket_close(socket);
    json_t *timing = session_close(session);
    fprintf(stderr, "%lld late ticks; ", json_integer_value(json_object_get(timing, "late_ticks")));
    timing_print(timing, stderr);
    const enum exit_status status = run_options_finish(options, timing);
    changes_free(changes);
    return status;
}

static struct session *start(struct run_options *options, const char *stem, bool service)
{
    struct session *session = session_open(options->run, service);
    if (session && !open_log(options, session, stem)) {
        session_abandon(session);
        return nullptr;
    }
    if (!session || session_start(session))
        return session;
    recorder_close(options->run->recorder, "{}", &(struct problem){});
    return nullptr;
}

static enum exit_status run_in_real_time(const struct arguments *arguments, struct load *load)
{
    struct run_options options;
    if (!run_options_read(arguments, nullptr, load, &options))
        return STATUS_USAGE;
    const bool service = option_value(arguments, "service");
    const char *stem = stem_of(arguments->operands[0], load),
               *socket_path = option_value(arguments, "socket");
    struct control_socket socket = {.fd = -1};
    const bool listening = socket_path ? control_socket_listen(load, socket_path, service, &socket)
                                       : control_socket_listen_usual(load, stem, service, &socket);
    struct session *session = listening ? start(&options, stem, service) : nullptr;
    if (session)
        return serve(&options, session, &socket);
    control_socket_close(&socket);
    output_abandon(&options.summary);
    return STATUS_USAGE;
}

const struct command run_command = {
    .name = "run",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Runs in real time on the file's CAN buses.",
    .details = "It always logs, by default to NAME-UTC.mf4 in this folder, and never overwrites a log.\n"
               "SIGINT and SIGTERM end it cleanly. `vplant ctl` talks to it while it runs.",
    .options =
        (const struct command_option[]){
            RUN_OPTIONS,
            {"service", nullptr, "stay up after a fault until `ctl reset`, wait for interfaces, and log less",
             0},
            {"socket", "PATH", "where to listen for `vplant ctl`", 0},
            {},
        },
    .examples = "vplant run bench.yaml\n"
                "vplant run bench.yaml --set can.chassis.interface=can0 --log test1.mf4 --summary test1.json",
    .run = run_in_real_time,
};
