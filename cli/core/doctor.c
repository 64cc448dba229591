#include "cli/command.h"
#include "cli/run_options.h"
#include "io/live/timing.h"
#include "io/offline/offline.h"
#include "io/run/run.h"
#include "io/text/json.h"
#include "io/text/output.h"
#include "rt/host.h"

#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

struct doctor {
    struct run *run; /* nullptr without a file */
    struct realtime_settings settings;
    int64_t period_ns, tick_count;
    struct rt_task task;
    size_t faults, notes;
};

enum grade { GRADE_OK, GRADE_NOTE, GRADE_FAULT };

static void print_finding(struct doctor *doctor, enum grade grade, const char *topic, const char *fact)
{
    static const char *const marks[] = {"ok", "tune", "FAULT"};
    printf("%-6s%-12s %s\n", marks[grade], topic, fact);
    doctor->notes += grade == GRADE_NOTE;
    doctor->faults += grade == GRADE_FAULT;
}

static void examine_host(struct doctor *doctor)
{
    struct host_finding findings[HOST_FINDINGS];
    host_inspect("", doctor->task.cpu, findings);
    for (size_t i = 0; i < HOST_FINDINGS; i++) {
        print_finding(doctor, findings[i].remedy ? GRADE_NOTE : GRADE_OK, findings[i].topic,
                      findings[i].fact);
        if (findings[i].remedy)
            printf("%19s-> %s\n", "", findings[i].remedy);
    }
    char shortfall[512];
    if (rt_task_shortfall(&doctor->task, shortfall, sizeof shortfall))
        print_finding(doctor, doctor->settings.required ? GRADE_FAULT : GRADE_NOTE, "rights", shortfall);
    else
        print_finding(doctor, GRADE_OK, "rights", "SCHED_FIFO and locked memory");
}

static void examine_can_support(struct doctor *doctor)
{
    const int fd = socket(PF_CAN, SOCK_RAW | SOCK_CLOEXEC, CAN_RAW);
    print_finding(doctor, fd < 0 ? GRADE_NOTE : GRADE_OK, "SocketCAN",
                  fd < 0 ? "not in this kernel: `sudo modprobe can_raw`, or use udp: interfaces"
                         : "available; give a run file to check its interfaces");
    if (fd >= 0)
        close(fd);
}

/* Only listens. */
static void examine_bus(struct doctor *doctor, const struct link_config *config, struct load *load)
{
    struct problem problem = {};
    struct link *link = link_open(config, &load->arena, &problem);
    const bool clear = link && link_await_clear(link, &problem);
    print_finding(doctor, clear ? GRADE_OK : GRADE_FAULT, "bus",
                  clear ? arena_printf(&load->arena, "%s: %s opens, and no other node sends our ids",
                                       config->bus_name, config->interface)
                        : problem.text);
    link_close(link);
}

/* With a file, the ticks do its work, on simulated buses. */
static bool tick(void *context, const struct rt_tick *tick)
{
    const struct doctor *doctor = context;
    if (doctor->run)
        run_tick(doctor->run, tick->now_ns, tick->send);
    return tick->index + 1 < doctor->tick_count;
}

static void print_histogram(const struct histogram *histogram)
{
    static const struct {
        int64_t limit_ns;
        const char *name;
    } rows[] = {{1000, "1 us"},     {10000, "10 us"},    {30000, "30 us"},
                {100000, "100 us"}, {300000, "300 us"},  {1000000, "1 ms"},
                {3000000, "3 ms"},  {10000000, "10 ms"}, {INT64_MAX, "more"}};
    uint64_t before = 0;
    printf("\n%20s %9s\n", "release jitter up to", "ticks");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const uint64_t below = rows[i].limit_ns == INT64_MAX
                                   ? histogram_count(histogram)
                                   : histogram_count_below(histogram, rows[i].limit_ns);
        /* Logarithmic, since the rare ticks are the ones that matter. */
        const int bar = below > before ? 1 + (int)(6 * log10((double)(below - before))) : 0;
        printf("%20s %9llu %.*s\n", rows[i].name, (unsigned long long)(below - before), bar,
               "############################################################");
        before = below;
    }
    putchar('\n');
}

static const char *quantiles_text(const struct histogram *histogram, struct load *load)
{
    return arena_printf(&load->arena, "p50 %.2f us, p99 %.2f us, p99.9 %.2f us, max %.1f us",
                        (double)histogram_quantile_ns(histogram, 0.5) / NS_PER_US,
                        (double)histogram_quantile_ns(histogram, 0.99) / NS_PER_US,
                        (double)histogram_quantile_ns(histogram, 0.999) / NS_PER_US,
                        (double)histogram->max_ns / NS_PER_US);
}

static void examine_loop(struct doctor *doctor, struct load *load)
{
    printf("\nRunning %lld ticks of %g ms on CPU %d ...\n", (long long)doctor->tick_count,
           (double)doctor->period_ns / NS_PER_MS, doctor->task.cpu);
    fflush(stdout);
    rt_task_start(&doctor->task);
    eventfd_t ended;
    while (eventfd_read(doctor->task.ended_fd, &ended) != 0)
        continue;

    const struct rt_timing *timing = &doctor->task.timing;
    print_histogram(&timing->release_jitter);
    print_finding(doctor, timing->release_jitter.max_ns > doctor->period_ns / 10 ? GRADE_NOTE : GRADE_OK,
                  "jitter", quantiles_text(&timing->release_jitter, load));
    if (doctor->run)
        print_finding(doctor, timing->tick_time.max_ns > doctor->period_ns / 2 ? GRADE_NOTE : GRADE_OK,
                      "tick", quantiles_text(&timing->tick_time, load));
    print_finding(doctor,
                  timing->stalls       ? GRADE_FAULT
                  : timing->late_ticks ? GRADE_NOTE
                                       : GRADE_OK,
                  "late ticks",
                  arena_printf(&load->arena,
                               "%llu by more than a step; %llu past the %g ms that make a run invalid",
                               (unsigned long long)timing->late_ticks, (unsigned long long)timing->stalls,
                               1e3 * doctor->settings.max_lateness_s));
}

static bool read_request(struct doctor *doctor, const struct arguments *arguments, struct load *load)
{
    doctor->settings = (struct realtime_settings){.priority = 80, .cpu = RT_CPU_ANY, .max_lateness_s = 0.01};
    double step_s = 0.001, duration_s = 5;
    if (arguments->operand_count) {
        const struct run_request request = {.path = arguments->operands[0],
                                            .overrides = option_values(arguments, "set", load)};
        struct node *root = run_read_tree(load, &request);
        /* With checks the car would stand still, waiting for an ECU. */
        doctor->run =
            root && node_override(load, root, "checks=[]") ? run_load_tree(load, &request, root) : nullptr;
        if (!doctor->run)
            return false;
        doctor->settings = doctor->run->realtime;
        step_s = doctor->run->step_s;
        offline_new(doctor->run); /* puts it on simulated buses */
    } else if (option_value(arguments, "set")) {
        return problem_set(&load->problem, "--set changes a run file; name one");
    }
    long cpu = doctor->settings.cpu == RT_CPU_ANY ? rt_choose_cpu() : doctor->settings.cpu;
    if (!option_quantity(arguments, "duration", "s", &duration_s, load) ||
        !option_integer(arguments, "cpu", 0, CPU_SETSIZE - 1, &cpu, load))
        return false;
    if (duration_s < step_s || duration_s > 100 * 86400)
        return problem_set(&load->problem, "--duration: expected from one step to 100 days");
    doctor->settings.cpu = (int)cpu;
    doctor->period_ns = seconds_to_ns(step_s);
    doctor->tick_count = llround(duration_s / step_s);
    return true;
}

static bool create_task(struct doctor *doctor, struct load *load)
{
    const struct rt_loop_config loop = {
        .period_ns = doctor->period_ns,
        .max_lateness_ns = seconds_to_ns(doctor->settings.max_lateness_s),
        .tick = tick,
        .context = doctor,
        .spin_ns = seconds_to_ns(doctor->settings.spin_s),
    };
    const int error = rt_task_create(&doctor->task, &loop, doctor->settings.priority, doctor->settings.cpu);
    return !error || problem_set(&load->problem, "can't run a thread on CPU %d: %s; name another with --cpu",
                                 doctor->settings.cpu, strerror(error));
}

static bool write_summary(const struct doctor *doctor, struct output *output, struct load *load)
{
    json_t *json = json_pack("{sb so}", "fit", !doctor->faults, "timing", timing_json(&doctor->task, true));
    json_write_summary(json, output->file);
    json_decref(json);
    return output_commit(output, &load->problem);
}

static enum exit_status run_doctor(const struct arguments *arguments, struct load *load)
{
    struct doctor *doctor = ARENA_NEW(&load->arena, struct doctor, 1);
    const char *summary_path = option_value(arguments, "summary");
    struct output summary = {};
    if (!read_request(doctor, arguments, load) ||
        (summary_path && !output_open(load, summary_path, nullptr, &summary)) || !create_task(doctor, load)) {
        output_abandon(&summary);
        return STATUS_USAGE;
    }
    print_warnings(load);
    examine_host(doctor);
    if (!doctor->run)
        examine_can_support(doctor);
    for (size_t bus = 0; doctor->run && bus < doctor->run->bus_count; bus++)
        examine_bus(doctor, network_link_config(doctor->run->network, bus), load);
    examine_loop(doctor, load);
    rt_task_destroy(&doctor->task);

    printf("\n%s\n", doctor->faults
                         ? "Not fit as it is: mend the faults above. The guide \"Set up a HIL PC\" shows how."
                     : doctor->notes
                         ? "This host can run vplant. Tune it as marked before you rely on it overnight."
                         : "This host is fit for real time.");
    if (summary_path && !write_summary(doctor, &summary, load))
        return STATUS_USAGE;
    return doctor->faults ? STATUS_FAIL : STATUS_PASS;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "Says whether this host is fit for real time and CAN, and how to mend it.",
    .details =
        "Runs the real-time loop and prints its histogram. With a run file it uses that file's step, CPU\n"
        "and work, and listens on its interfaces; it never sends. Exit status 1 means not fit.",
    .options =
        (const struct command_option[]){
            {"duration", "TIME", "how long to run the loop (default 5s)", 0},
            {"cpu", "N", "the CPU to try (default: the file's, else an isolated one, else the last)", 0},
            SET_OPTION,
            {"summary", "PATH", "write the timing as JSON", 0},
            {},
        },
    .examples = "vplant doctor\nvplant doctor /etc/vplant/bench.yaml --duration 1h",
    .run = run_doctor,
};
