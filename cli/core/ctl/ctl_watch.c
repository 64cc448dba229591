#include "cli/ctl.h"
#include "plant/base/lanes.h"
#include "plant/signal/unit.h"

#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

/* The alternate screen, without a cursor or wrapped lines. */
#define ENTER_SCREEN "\033[?1049h\033[?25l\033[?7l"
#define LEAVE_SCREEN "\033[?7h\033[?25h\033[?1049l"

enum { REFRESH_MS = 100 };

struct reading {
    const char *label, *before, *after; /* a wheel's name goes between the last two */
    const char *unit;
    double per_si;
};

static const struct reading car_readings[] = {
    {"speed", "body.vx", "", "km/h", 3.6},
    {"ax", "body.ax", "", "m/s^2", 1},
    {"steering", "input.steering_angle", "", "deg", 1 / RAD_PER_DEG},
    {"yaw rate", "body.yaw_rate", "", "deg/s", 1 / RAD_PER_DEG},
    {"ay", "body.ay", "", "m/s^2", 1},
    {"brake pedal", "input.brake_pedal", "", "%", 100},
    {"sideslip", "body.sideslip", "", "deg", 1 / RAD_PER_DEG},
    {"heading", "body.yaw", "", "deg", 1 / RAD_PER_DEG},
    {"throttle", "input.throttle", "", "%", 100},
};

static const struct reading wheel_readings[] = {
    {"wheel speed", "sensor.", ".wheel_speed", "km/h", 3.6},
    {"slip ratio", "tire.", ".slip_ratio", "%", 100},
    {"slip angle", "tire.", ".slip_angle", "deg", 1 / RAD_PER_DEG},
    {"load", "tire.", ".fz", "kN", 1e-3},
};

static void print_value(const json_t *values, const struct reading *reading, const char *wheel, FILE *to)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s%s", reading->before, wheel, reading->after);
    const double value = ctl_number(values, name) * reading->per_si;
    if (isnan(value))
        fprintf(to, "%8s", "-");
    else
        fprintf(to, "%8.2f", fabs(value) < 0.005 ? 0 : value);
}

static void print_car(const json_t *values, FILE *to)
{
    for (size_t i = 0; i < COUNT_OF(car_readings); i++) {
        fprintf(to, "%-*s", i % 3 == 1 ? 8 : 11, car_readings[i].label);
        print_value(values, &car_readings[i], "", to);
        fprintf(to, i % 3 == 2 ? " %s\n" : " %-8s", car_readings[i].unit);
    }
    fprintf(to, "\n%11s%8s%8s%8s%8s\n", "", wheel_names[0], wheel_names[1], wheel_names[2], wheel_names[3]);
    for (size_t i = 0; i < COUNT_OF(wheel_readings); i++) {
        fprintf(to, "%-11s", wheel_readings[i].label);
        for (size_t wheel = 0; wheel < WHEEL_COUNT; wheel++)
            print_value(values, &wheel_readings[i], wheel_names[wheel], to);
        fprintf(to, " %s\n", wheel_readings[i].unit);
    }
}

/* The screen's text, to be freed; nullptr if the plant does not answer. */
static char *compose(struct control_client *client)
{
    json_t *status = control_ask(client, json_pack("{ss}", "command", "status"));
    json_t *sample = status ? control_ask(client, json_pack("{ss s[s]}", "command", "get", "names",
                                                            "body.*,input.*,sensor.*,tire.*"))
                            : nullptr;
    char *text = nullptr;
    size_t size;
    FILE *to = sample ? open_memstream(&text, &size) : nullptr;
    if (to) {
        ctl_print_state(status, to);
        fputc('\n', to);
        print_car(json_object_get(sample, "values"), to);
        fputc('\n', to);
        ctl_print_bench(status, to);
        fclose(to);
    }
    json_decref(status);
    json_decref(sample);
    return text;
}

static const char *style_of(const char *line)
{
    static const char *const alarms[] = {"findings", "missing", "rejected", "override"};
    for (size_t i = 0; i < COUNT_OF(alarms); i++)
        if (strncmp(line, alarms[i], strlen(alarms[i])) == 0)
            return "\033[1m";
    return "";
}

static void draw(char *text)
{
    struct winsize window = {};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    int rows_left = window.ws_row ? window.ws_row - 1 : INT_MAX;
    fputs("\033[H", stdout);
    for (const char *line; (line = strsep(&text, "\n")) && text && rows_left > 0; rows_left--)
        printf("\033[K%s%.*s\033[m\n", style_of(line), window.ws_col ? window.ws_col : INT_MAX, line);
    printf("\033[J%sq quits", rows_left ? "" : "(more below) ");
    fflush(stdout);
}

static bool wants_to_quit(struct pollfd events[2])
{
    char key = 0;
    poll(events, 2, REFRESH_MS);
    if (events[1].revents && read(STDIN_FILENO, &key, 1) <= 0)
        events[1].fd = -1;
    return events[0].revents || key == 'q';
}

/* Signals come through a descriptor, so that the terminal is always put back. */
static bool watch_on_terminal(struct control_client *client)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGTSTP);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    struct pollfd events[] = {{signalfd(-1, &signals, SFD_CLOEXEC), POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};

    struct termios before = {};
    tcgetattr(STDIN_FILENO, &before);
    struct termios by_key = before;
    by_key.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
    fputs(ENTER_SCREEN, stdout);
    bool answered;
    do {
        char *text = compose(client);
        answered = text;
        if (text)
            draw(text);
        free(text);
    } while (answered && !wants_to_quit(events));
    fputs(LEAVE_SCREEN, stdout);
    fflush(stdout);
    tcsetattr(STDIN_FILENO, TCSANOW, &before);
    close(events[0].fd);
    return answered;
}

static bool print_once(struct control_client *client)
{
    char *text = compose(client);
    if (!text)
        return false;
    fputs(text, stdout);
    free(text);
    return true;
}

static enum exit_status run_watch(const struct arguments *arguments, struct load *load)
{
    struct control_client client;
    if (!ctl_connect(arguments, load, &client))
        return STATUS_USAGE;
    const bool watched = isatty(STDOUT_FILENO) ? watch_on_terminal(&client) : print_once(&client);
    control_disconnect(&client);
    return watched ? STATUS_PASS : STATUS_USAGE;
}

const struct command ctl_watch_command = {
    .name = "ctl watch",
    .summary = "Watches a running plant: speeds, slips, bus state, missing messages and timing.",
    .details = "q quits. When the output is no terminal, it prints the screen once.",
    .options = (const struct command_option[]){CTL_PLANT_OPTION, {}},
    .examples = "vplant ctl watch",
    .run = run_watch,
};
