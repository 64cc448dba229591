#include "cli/ctl.h"
#include "rt/clock.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

constexpr int PLOTJUGGLER_PORT = 9870;

/* Connected, so that only send is left to call. */
static int open_destination(const struct arguments *arguments, struct load *load)
{
    const char *host = option_value(arguments, "host");
    host = host ? host : "127.0.0.1";
    long port = PLOTJUGGLER_PORT;
    if (!option_integer(arguments, "port", 1, 65535, &port, load))
        return -1;
    struct addrinfo *address;
    const int error = getaddrinfo(host, arena_printf(&load->arena, "%ld", port),
                                  &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &address);
    if (error) {
        problem_set(&load->problem, "--host: can't find \"%s\": %s", host, gai_strerror(error));
        return -1;
    }
    int fd = socket(address->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || connect(fd, address->ai_addr, address->ai_addrlen) != 0) {
        problem_set(&load->problem, "--host: can't reach %s: %s", host, strerror(errno));
        close(fd);
        fd = -1;
    }
    freeaddrinfo(address);
    return fd;
}

/* A plotter that is not listening yet is no failure. */
static bool send_sample(int fd, json_t *reply, struct load *load)
{
    json_t *sample = json_object_get(reply, "values");
    json_object_set(sample, "timestamp", json_object_get(reply, "time_s"));
    char datagram[65000];
    const size_t size = json_dumpb(sample, datagram, sizeof datagram, JSON_COMPACT | JSON_REAL_PRECISION(12));
    if (size > sizeof datagram)
        return problem_set(&load->problem, "these signals don't fit one datagram; name fewer");
    send(fd, datagram, size, MSG_DONTWAIT);
    return true;
}

static bool stream(struct control_client *client, json_t *request, int fd, int64_t period_ns)
{
    bool started = false;
    for (int64_t due_ns = monotonic_ns();; due_ns += period_ns) {
        sleep_until_ns(due_ns);
        if (monotonic_ns() > due_ns + period_ns)
            due_ns = monotonic_ns();
        json_t *reply = control_ask(client, json_incref(request));
        if (!reply)
            return started; /* the plant has ended */
        started = send_sample(fd, reply, client->load);
        json_decref(reply);
        if (!started)
            return false;
    }
}

static enum exit_status run_stream(const struct arguments *arguments, struct load *load)
{
    double every_s = 0.01;
    struct control_client client;
    if (!option_within(arguments, "every", "s", 0.001, 3600, &every_s, load))
        return STATUS_USAGE;
    const int fd = open_destination(arguments, load);
    if (fd < 0)
        return STATUS_USAGE;
    json_t *request =
        json_pack("{ss so}", "command", "get", "names",
                  arguments->operand_count ? ctl_operands(arguments) : json_pack("[s]", "main"));
    const bool connected = ctl_connect(arguments, load, &client);
    const bool streamed = connected && stream(&client, request, fd, seconds_to_ns(every_s));
    if (connected)
        control_disconnect(&client);
    json_decref(request);
    close(fd);
    return streamed ? STATUS_PASS : STATUS_USAGE;
}

const struct command ctl_stream_command = {
    .name = "ctl stream",
    .operands = "[SIGNAL...]",
    .max_operands = OPERANDS_UNLIMITED,
    .summary = "Sends a running plant's signals (default: main) to PlotJuggler, as JSON over UDP.",
    .details = "In PlotJuggler choose Streaming, UDP Server, protocol JSON, and use the field `timestamp`.\n"
               "It runs until the plant ends or you interrupt it.",
    .options =
        (const struct command_option[]){
            CTL_PLANT_OPTION,
            {"host", "HOST", "where PlotJuggler runs (default 127.0.0.1)", 0},
            {"port", "PORT", "its UDP port (default 9870)", 0},
            {"every", "TIME", "the time between samples (default 10ms)", 0},
            {},
        },
    .examples = "vplant ctl stream\nvplant ctl stream 'tire.*.slip_ratio' body.vx --every 2ms",
    .run = run_stream,
};
