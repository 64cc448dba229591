#include "io/control/server.h"

#include "io/text/json.h"
#include "rt/clock.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_BYTES = 64 * 1024, SETTLE_MS = 10, MAX_ITEMS = 20000 };

struct client {
    int fd; /* -1 for a free place */
    char *input;
    size_t input_size, searched; /* no line ends in the first `searched` bytes */
    char *output;
    size_t output_size, output_sent;
    bool owed, closing;
    json_t *id; /* of the request in hand */
    int64_t heard_ns;
};

struct server {
    const struct control_handler *handler;
    struct client clients[CONTROL_MAX_CLIENTS];
};

json_t *control_refusal(const char *text)
{
    return json_pack("{sb so}", "ok", false, "error", json_text(text));
}

static void drop_client(struct client *client)
{
    if (client->fd >= 0)
        close(client->fd);
    free(client->input);
    free(client->output);
    json_decref(client->id);
    *client = (struct client){.fd = -1};
}

static void write_output(struct client *client)
{
    const ssize_t sent = send(client->fd, client->output + client->output_sent,
                              client->output_size - client->output_sent, MSG_NOSIGNAL);
    client->output_sent += sent > 0 ? (size_t)sent : 0;
    const bool whole = client->output_sent == client->output_size;
    if ((sent < 0 && errno != EAGAIN) || (whole && client->closing)) {
        drop_client(client);
    } else if (whole) {
        free(client->output);
        client->output = nullptr;
    }
}

static void send_reply(struct client *client, json_t *reply)
{
    if (client->id)
        json_object_set_new(reply, "id", client->id);
    client->id = nullptr;
    client->owed = false;
    client->output = json_dumps(reply, JSON_COMPACT);
    json_decref(reply);
    if (!client->output) {
        drop_client(client);
        return;
    }
    client->output_size = strlen(client->output) + 1;
    client->output[client->output_size - 1] = '\n';
    client->output_sent = 0;
    write_output(client);
}

static void settle(struct server *server, bool last)
{
    json_t *reply = server->handler->settle(server->handler->context, last);
    for (size_t i = 0; reply && i < CONTROL_MAX_CLIENTS; i++)
        if (server->clients[i].owed)
            send_reply(&server->clients[i], json_incref(reply));
    json_decref(reply);
}

/* A parsed item takes far more memory than its text, and all of it is locked. */
static bool has_too_many_items(const char *line, size_t size)
{
    size_t items = 0;
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        items += !quoted && (line[i] == ',' || line[i] == '[' || line[i] == '{');
        quoted ^= line[i] == '"';
        i += line[i] == '\\';
    }
    return items > MAX_ITEMS;
}

json_t *control_parse_request(const char *line, size_t size, struct problem *problem)
{
    if (has_too_many_items(line, size)) {
        problem_set(problem, "a request may hold at most %d items", MAX_ITEMS);
        return nullptr;
    }
    json_error_t error;
    json_t *request = json_loadb(line, size, JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(request))
        return request;
    problem_set(problem, "expected one JSON object on each line, such as {\"command\": \"status\"}%s%s",
                request ? "" : ": ", request ? "" : error.text);
    json_decref(request);
    return nullptr;
}

static json_t *answer_line(struct server *server, struct client *client, size_t size)
{
    struct problem problem;
    json_t *request = control_parse_request(client->input, size, &problem);
    if (!request)
        return control_refusal(problem.text);
    client->id = json_incref(json_object_get(request, "id"));
    json_t *reply = server->handler->answer(server->handler->context, request);
    json_decref(request);
    return reply;
}

static bool has_unsearched_input(const struct client *client)
{
    return client->fd >= 0 && !client->output && !client->owed && client->searched < client->input_size;
}

static void take_request(struct server *server, struct client *client)
{
    const char *end = memchr(client->input + client->searched, '\n', client->input_size - client->searched);
    client->searched = client->input_size;
    const size_t size = end ? (size_t)(end - client->input) : client->input_size;
    if (size > CONTROL_MAX_REQUEST_BYTES) {
        client->closing = true;
        send_reply(client, control_refusal("a request may be at most 4 MiB long"));
        return;
    }
    if (!end)
        return;
    const bool blank = size == 0 || (size == 1 && client->input[0] == '\r');
    json_t *reply = blank ? nullptr : answer_line(server, client, size);
    client->searched = 0;
    client->input_size -= size + 1;
    memmove(client->input, end + 1, client->input_size);
    if (client->input_size == 0) {
        free(client->input);
        client->input = nullptr;
    }
    client->owed = !blank;
    if (reply)
        send_reply(client, reply);
}

static void read_input(struct client *client)
{
    char bytes[READ_BYTES];
    const ssize_t size = recv(client->fd, bytes, sizeof bytes, 0);
    if (size < 0 && errno == EAGAIN)
        return;
    char *input = size > 0 ? realloc(client->input, client->input_size + (size_t)size) : nullptr;
    if (!input) {
        drop_client(client);
        return;
    }
    memcpy(input + client->input_size, bytes, (size_t)size);
    client->input = input;
    client->input_size += (size_t)size;
    client->heard_ns = monotonic_ns();
}

/* When every place is taken, the client that has been silent longest makes room. */
static void accept_client(struct server *server, int listening_fd)
{
    const int fd = accept4(listening_fd, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return;
    struct client *place = &server->clients[server->clients[0].owed];
    for (size_t i = 0; i < CONTROL_MAX_CLIENTS; i++)
        if (!server->clients[i].owed && server->clients[i].heard_ns < place->heard_ns)
            place = &server->clients[i];
    drop_client(place);
    *place = (struct client){.fd = fd, .heard_ns = monotonic_ns()};
}

static void serve_client(struct server *server, struct client *client, short events)
{
    if (client->fd < 0)
        return;
    if (client->output && events)
        write_output(client);
    else if (client->owed && events)
        drop_client(client);
    else if (events && !has_unsearched_input(client))
        read_input(client);
    if (has_unsearched_input(client)) {
        settle(server, false);
        take_request(server, client);
    }
}

void control_serve(int listening_fd, int ended_fd, const struct control_handler *handler)
{
    enum { LISTENING = CONTROL_MAX_CLIENTS, ENDED, WATCHED };
    struct server server = {.handler = handler};
    for (size_t i = 0; i < CONTROL_MAX_CLIENTS; i++)
        server.clients[i].fd = -1;
    struct pollfd watched[WATCHED] = {[LISTENING] = {listening_fd, POLLIN, 0},
                                      [ENDED] = {ended_fd, POLLIN, 0}};

    while (!watched[ENDED].revents) {
        bool busy = false;
        for (size_t i = 0; i < CONTROL_MAX_CLIENTS; i++) {
            const struct client *client = &server.clients[i];
            watched[i] = (struct pollfd){client->fd,
                                         (short)(client->output ? POLLOUT
                                                 : client->owed ? 0
                                                                : POLLIN),
                                         0};
            busy |= has_unsearched_input(client);
        }
        poll(watched, WATCHED, busy ? 0 : SETTLE_MS);
        for (size_t i = 0; i < CONTROL_MAX_CLIENTS; i++)
            serve_client(&server, &server.clients[i], watched[i].revents);
        if (watched[LISTENING].revents)
            accept_client(&server, listening_fd);
        settle(&server, watched[ENDED].revents);
    }
    for (size_t i = 0; i < CONTROL_MAX_CLIENTS; i++)
        drop_client(&server.clients[i]);
}
