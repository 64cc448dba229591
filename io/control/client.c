#include "io/control/client.h"

#include "io/control/socket.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REPLY_PATIENCE_S = 10 };

static bool connect_at(struct load *load, const char *path, struct control_client *client)
{
    const int fd = control_socket_connect(path);
    *client = (struct control_client){load, path, fd < 0 ? nullptr : fdopen(fd, "r"), false};
    if (client->replies)
        return true;
    if (errno == EACCES)
        return problem_set(
            &load->problem,
            "%s: permission denied; a service answers its group only: `sudo adduser $USER vplant`, "
            "then log in again",
            path);
    return problem_set(&load->problem, "%s: no plant answers here (%s); start one with `vplant run`", path,
                       strerror(errno));
}

static bool is_running(const char *path)
{
    const int fd = control_socket_connect(path);
    return fd >= 0 ? close(fd) == 0 : errno == EACCES || errno == EAGAIN;
}

static bool connect_by_name(struct load *load, const char *wanted, struct control_client *client)
{
    const char *names = "", *choice = nullptr;
    size_t matches = 0;
    for (const char **path = control_socket_list(load); *path; path++) {
        if (!is_running(*path))
            continue;
        const char *name = control_socket_plant_name(load, *path);
        names = arena_printf(&load->arena, "%s\n  %s (%s)", names, name, *path);
        if (!wanted || strcmp(wanted, name) == 0) {
            choice = *path;
            matches++;
        }
    }
    if (matches == 1)
        return connect_at(load, choice, client);
    if (!*names)
        return problem_set(&load->problem,
                           "no plant is running; start one with `vplant run FILE` or `systemctl "
                           "start vplant@NAME`, or give its socket's path with --plant");
    if (matches)
        return problem_set(&load->problem, "several plants are running; choose one with --plant:%s", names);
    return problem_set(&load->problem, "no plant is called \"%s\"; these are running:%s", wanted, names);
}

bool control_connect(struct load *load, const char *plant, struct control_client *client)
{
    return plant && (strchr(plant, '/') || path_has_extension(plant, ".sock"))
               ? connect_at(load, plant, client)
               : connect_by_name(load, plant, client);
}

bool control_connect_by_file(struct load *load, const char *run_path, struct control_client *client)
{
    char *wanted = realpath(load_disk_path(load, run_path), nullptr);
    bool found = false;
    for (const char **path = control_socket_list(load); wanted && !found && *path; path++) {
        if (!connect_at(load, *path, client))
            continue;
        json_t *status = control_ask(client, json_pack("{ss}", "command", "status"));
        const char *file = json_string_value(json_object_get(status, "file"));
        found = file && strcmp(file, wanted) == 0;
        json_decref(status);
        if (!found)
            control_disconnect(client);
    }
    free(wanted);
    load->problem = (struct problem){};
    return found;
}

/* Whether a reply can be awaited. A plant that stopped reading has said why. */
static bool send_line(int fd, const json_t *request)
{
    char *line = json_dumps(request, JSON_COMPACT);
    if (!line)
        return false;
    const size_t size = strlen(line) + 1;
    line[size - 1] = '\n';
    const ssize_t sent = send(fd, line, size, MSG_NOSIGNAL);
    const bool answerable = sent >= 0 || errno == EPIPE || errno == ECONNRESET;
    free(line);
    return answerable;
}

static json_t *exchange(struct control_client *client, const json_t *request)
{
    if (!client->replies)
        return nullptr;
    const int fd = fileno(client->replies);
    const struct timeval patience = {json_is_true(json_object_get(request, "wait")) ? 0 : REPLY_PATIENCE_S,
                                     0};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (!send_line(fd, request))
        return nullptr;
    char *line = nullptr;
    size_t capacity = 0;
    json_t *reply = getline(&line, &capacity, client->replies) > 0 ? json_loads(line, 0, nullptr) : nullptr;
    free(line);
    return reply;
}

json_t *control_ask(struct control_client *client, json_t *request)
{
    struct problem *problem = &client->load->problem;
    if (!request) {
        problem_set(problem, "names and values must be UTF-8 text");
        return nullptr;
    }
    json_t *reply = exchange(client, request);
    json_decref(request);
    if (json_is_true(json_object_get(reply, "ok")))
        return reply;
    const char *error = json_string_value(json_object_get(reply, "error"));
    client->lost = !error;
    if (error)
        problem_set(problem, "%s", error);
    else
        problem_set(problem, "%s: the plant has stopped, or does not answer", client->path);
    json_decref(reply);
    return nullptr;
}

void control_disconnect(struct control_client *client)
{
    if (client->replies)
        fclose(client->replies);
    client->replies = nullptr;
}
