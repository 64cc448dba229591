#include "tests/support/live.h"

#include "io/control/client.h"
#include "rt/clock.h"
#include "tests/support/wire.h"

#include <ctype.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_US = 5000, PATIENCE_S = 60 };

static struct load load;
static json_t *kept; /* so that results live as long as the test */

static json_t *keep(json_t *json)
{
    kept = kept ? kept : json_array();
    json_array_append_new(kept, json);
    return json;
}

struct live_peer live_peer_open(void)
{
    struct live_peer peer;
    uint16_t port;
    peer.socket = loopback_socket("127.0.0.1", &port);
    close(loopback_socket("127.0.0.1", &peer.plant_port));
    peer.override = formatted("can.chassis.interface=udp:%d:127.0.0.1:%d", peer.plant_port, port);
    return peer;
}

void live_peer_send(const struct live_peer *peer, uint32_t id, uint16_t value)
{
    /* Cannelloni: version, operation, sequence, count; then id, length, data. */
    const uint8_t datagram[] = {
        2, 0, 0, 0, 1, 0, 0, (uint8_t)(id >> 8), (uint8_t)id, 2, (uint8_t)value, (uint8_t)(value >> 8)};
    loopback_send(peer->socket, peer->plant_port, datagram, sizeof datagram);
}

pid_t live_start(const char *error_path, const char *const *words)
{
    char *bench = realpath(LIVE_BENCH, nullptr);
    const char *argv[32] = {built_path("vplant"), "run",       formatted("%s", bench), "--socket",
                            "control.sock",       "--summary", "summary.json"};
    free(bench);
    for (size_t i = 7; *words; words++)
        argv[i++] = *words;
    const pid_t plant = fork();
    if (plant == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const int said = open(error_path, O_WRONLY | O_CREAT | O_APPEND, 0600);
        if (said < 0)
            _exit(EXIT_FAILURE);
        dup2(said, STDERR_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        if (chdir(scratch_path(".")) == 0)
            execv(argv[0], (char *const *)argv);
        _exit(127);
    }
    while (!live_ask("{'command': 'status'}")) {
        ck_assert_msg(waitpid(plant, nullptr, WNOHANG) == 0, "the plant has ended: %s",
                      read_file(error_path));
        usleep(POLL_US);
    }
    return plant;
}

int live_wait(pid_t plant)
{
    int status = 0;
    waitpid(plant, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

json_t *live_summary(void)
{
    return keep(json_loads(read_file(scratch_path("summary.json")), 0, nullptr));
}

json_t *live_ask(const char *request)
{
    char *text = arena_printf(&load.arena, "%s", request);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct control_client client;
    if (!control_connect(&load, scratch_path("control.sock"), &client))
        return nullptr;
    json_t *reply = control_ask(&client, json_loads(text, 0, nullptr));
    control_disconnect(&client);
    return keep(reply);
}

double live_value(const char *name)
{
    const json_t *reply = live_ask(formatted("{'command': 'get', 'names': ['%s']}", name));
    ck_assert_msg(reply, "%s", load.problem.text);
    return json_number_value(json_object_get(json_object_get(reply, "values"), name));
}

void live_await_state(const char *state)
{
    const int64_t limit_ns = monotonic_ns() + PATIENCE_S * NS_PER_S;
    for (;; usleep(POLL_US)) {
        const char *now = json_string_value(json_at(live_ask("{'command': 'status'}"), "state"));
        ck_assert_msg(now && monotonic_ns() < limit_ns, "the plant never became %s", state);
        if (strcmp(now, state) == 0)
            return;
    }
}

json_t *json_at(const json_t *json, const char *path)
{
    const size_t length = strcspn(path, ".");
    json_t *member = isdigit((unsigned char)*path) ? json_array_get(json, strtoul(path, nullptr, 10))
                                                   : json_object_getn(json, path, length);
    return path[length] ? json_at(member, path + length + 1) : member;
}

void live_drop_rights(void)
{
    ck_assert(setrlimit(RLIMIT_RTPRIO, &(struct rlimit){0, 0}) == 0);
    ck_assert(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, 0}) == 0);
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct held[2];
    syscall(SYS_capget, &header, held);
    const unsigned rights[] = {CAP_SYS_NICE, CAP_IPC_LOCK, CAP_SYS_RESOURCE};
    for (size_t i = 0; i < COUNT_OF(rights); i++) {
        prctl(PR_CAPBSET_DROP, rights[i]);
        held[0].effective &= ~(1U << rights[i]);
        held[0].inheritable &= ~(1U << rights[i]);
    }
    syscall(SYS_capset, &header, held);
}
