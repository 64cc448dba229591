#include "io/control/server.h"
#include "io/control/socket.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static struct load load;
static struct control_socket listening;
static int ended_fd;
static pthread_t thread;
static atomic_bool owed, released;

/* Echoes a request; one with `wait` is answered once another has come with `release`. */
static json_t *echo(void *, json_t *request)
{
    if (json_object_get(request, "wait")) {
        owed = true;
        return nullptr;
    }
    if (json_object_get(request, "release"))
        released = true;
    return json_pack("{sb sO}", "ok", true, "echo", request);
}

static json_t *settle(void *, bool last)
{
    if (!owed || !(released || last))
        return nullptr;
    owed = false;
    return json_pack("{sb sb}", "ok", true, "last", last);
}

static void *serve(void *argument)
{
    control_serve(listening.fd, ended_fd, &(struct control_handler){echo, settle, nullptr});
    return argument;
}

static void start_server(void)
{
    ck_assert(control_socket_listen(&load, scratch_path("a.sock"), false, &listening));
    ended_fd = eventfd(0, 0);
    ck_assert(pthread_create(&thread, nullptr, serve, nullptr) == 0);
}

static void stop_server(void)
{
    eventfd_write(ended_fd, 1);
    pthread_join(thread, nullptr);
    control_socket_close(&listening);
}

static FILE *connect_and_send(const char *text)
{
    const int fd = control_socket_connect(listening.path);
    ck_assert(fd >= 0);
    send(fd, text, strlen(text), MSG_NOSIGNAL);
    return fdopen(fd, "r");
}

static const char *next_line(FILE *from)
{
    static char line[512];
    return !feof(from) && !ferror(from) && fgets(line, sizeof line, from) ? line : "(closed)";
}

static void assert_served(void)
{
    FILE *client = connect_and_send("{\"a\": 1}\n");
    assert_contains(next_line(client), "\"echo\":{\"a\":1}");
    fclose(client);
}

START_TEST(each_line_gets_one_reply_in_order)
{
    start_server();
    FILE *client = connect_and_send("{\"id\": 7}\r\n\r\n\nstatus\n[1]\n{\"\xff\": 1}\n{\"id\": \"last\"}\n");
    shutdown(fileno(client), SHUT_WR);
    ck_assert_str_eq(next_line(client), "{\"ok\":true,\"echo\":{\"id\":7},\"id\":7}\n");
    for (int i = 0; i < 3; i++)
        assert_contains(next_line(client), "{\"ok\":false,\"error\":\"expected one JSON object on each line");
    assert_contains(next_line(client), "\"id\":\"last\"");
    ck_assert_str_eq(next_line(client), "(closed)");
    fclose(client);
    stop_server();
}
END_TEST

START_TEST(slow_and_silent_clients_hold_up_nobody)
{
    start_server();
    FILE *deaf = connect_and_send("");
    const char *request = formatted("{\"a\": \"%9000s\"}\n", "");
    for (int i = 0; i < 500; i++)
        send(fileno(deaf), request, strlen(request), MSG_DONTWAIT);
    assert_served();
    FILE *silent[2 * CONTROL_MAX_CLIENTS];
    for (size_t i = 0; i < COUNT_OF(silent); i++)
        silent[i] = connect_and_send("{\"unfinished");
    assert_served();
    for (size_t i = 0; i < COUNT_OF(silent); i++)
        fclose(silent[i]);
    fclose(deaf);
    stop_server();
}
END_TEST

START_TEST(a_request_past_the_limits_is_refused)
{
    start_server();
    char *text = arena_alloc(&load.arena, 2 * CONTROL_MAX_REQUEST_BYTES, 1);
    memset(text, '[', 2 * CONTROL_MAX_REQUEST_BYTES - 1);
    FILE *client = connect_and_send(text);
    assert_contains(next_line(client), "at most 4 MiB");
    fclose(client);
    client = connect_and_send(formatted("%.30000s\n", text));
    assert_contains(next_line(client), "at most 20000 items");
    fclose(client);
    assert_served();
    stop_server();
}
END_TEST

START_TEST(a_waiting_client_is_answered_later_and_before_the_end)
{
    start_server();
    FILE *waiting = connect_and_send("{\"wait\": true, \"id\": 1}\n");
    while (!owed)
        assert_served();
    if (_i == 0) {
        FILE *other = connect_and_send("{\"release\": true}\n");
        assert_contains(next_line(waiting), "\"last\":false,\"id\":1");
        fclose(other);
    }
    stop_server();
    assert_contains(next_line(waiting), _i ? "\"last\":true" : "(closed)");
    fclose(waiting);
}
END_TEST

START_TEST(a_live_socket_is_kept_and_a_dead_one_replaced)
{
    struct control_socket first, second;
    const char *path = scratch_path("a.sock");
    ck_assert(control_socket_listen(&load, path, true, &first));
    struct stat file;
    ck_assert(stat(path, &file) == 0 && (file.st_mode & 0777) == 0660);
    ck_assert(!control_socket_listen(&load, path, true, &second));
    assert_contains(load.problem.text, "another plant is running");
    close(first.fd);
    ck_assert(control_socket_listen(&load, path, false, &second));
    ck_assert(stat(path, &file) == 0 && (file.st_mode & 0777) == 0600);

    const char *notes = scratch_file("notes", "kept");
    ck_assert(!control_socket_listen(&load, notes, false, &second));
    ck_assert_str_eq(read_file(notes), "kept");
    ck_assert(!control_socket_listen(&load, scratch_path(formatted("%0200d", 0)), false, &second));
    assert_contains(load.problem.text, "too long");
}
END_TEST

START_TEST(two_runs_of_one_file_get_a_socket_each)
{
    mkdir(scratch_path("run"), 0700);
    setenv("XDG_RUNTIME_DIR", scratch_path("run"), 1);
    struct control_socket first, second;
    ck_assert(control_socket_listen_usual(&load, "bench", false, &first));
    ck_assert(control_socket_listen_usual(&load, "bench", false, &second));
    ck_assert_str_eq(first.path, scratch_path("run/vplant/bench.sock"));
    ck_assert_str_eq(control_socket_plant_name(&load, second.path), formatted("bench-%d", getpid()));
    ck_assert_str_eq(control_socket_plant_name(&load, "/run/vplant/rig.2/control.sock"), "rig.2");

    chmod(scratch_path("run/vplant"), 0777);
    ck_assert(!control_socket_listen_usual(&load, "other", false, &second));
    assert_contains(load.problem.text, "only this user");
}
END_TEST

SUITE(control_server)
{
    tcase_add_test(tests, each_line_gets_one_reply_in_order);
    tcase_add_test(tests, slow_and_silent_clients_hold_up_nobody);
    tcase_add_test(tests, a_request_past_the_limits_is_refused);
    tcase_add_loop_test(tests, a_waiting_client_is_answered_later_and_before_the_end, 0, 2);
    tcase_add_test(tests, a_live_socket_is_kept_and_a_dead_one_replaced);
    tcase_add_test(tests, two_runs_of_one_file_get_a_socket_each);
}
