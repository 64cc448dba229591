/* `vplant-ecu`: the reference ECU in real time, as a process of its own. */
#include "cli/command.h"
#include "ecu/ecu.h"
#include "io/can/supervisor.h"
#include "io/run/run.h"

#include <string.h>

enum {
    PRIORITY = 79 /* just under the plant's */,
    MAX_LATENESS_NS = 10 * ECU_TICK_NS,
    MODE_TEXT_BYTES = 128
};

struct process {
    struct ecu *ecu;
    struct supervisor *supervisor;
    char said[MODE_TEXT_BYTES];
};

static bool tick(void *context, const struct rt_tick *tick)
{
    const struct process *process = context;
    if (tick->send)
        ecu_tick(process->ecu, tick->now_ns);
    return true;
}

static void say_mode(void *context)
{
    struct process *process = context;
    char mode[MODE_TEXT_BYTES];
    ecu_describe_mode(process->ecu, mode, sizeof mode);
    if (strcmp(mode, process->said) != 0)
        voice_say(&process->supervisor->voice, "ECU on %s: %s",
                  network_link_config(ecu_network(process->ecu), 0)->interface, mode);
    memcpy(process->said, mode, sizeof mode);
}

/* The plant's udp:LOCAL_PORT:HOST:PORT, as seen from the other end. */
static bool turn_round(struct load *load, struct node *interface)
{
    const char *text = interface->text;
    if (strncasecmp(text, "udp:", strlen("udp:")) != 0)
        return true;
    if (!link_config_check(&(struct link_config){.bus_name = "chassis", .interface = text}, &load->problem))
        return node_blame(load, interface);
    const char *port = text + strlen("udp:"), *host = strchr(port, ':') + 1,
               *peer_port = strrchr(text, ':') + 1;
    const int port_length = (int)(host - 1 - port);
    if (strncmp(host, "127.", strlen("127.")) != 0 && strncmp(host, "localhost:", strlen("localhost:")) != 0)
        return node_fail(load, interface,
                         "the plant is on another host, which this file does not name; add --interface "
                         "udp:%s:PLANT_HOST:%.*s",
                         peer_port, port_length, port);
    interface->text = arena_printf(&load->arena, "udp:%s:%.*s%.*s", peer_port, (int)(peer_port - host), host,
                                   port_length, port);
    return true;
}

static struct ecu *load_ecu(const struct arguments *arguments, struct load *load)
{
    const char *path = arguments->operand_count ? arguments->operands[0] : SHIPPED_PREFIX "demo-service.yaml";
    const struct node *root =
        run_read_tree(load, &(struct run_request){path, option_values(arguments, "set", load)});
    const struct node *wiring = root ? ecu_find_wiring(load, root) : nullptr;
    if (!wiring)
        return nullptr;
    struct node *interface = node_get(wiring, "interface");
    const char *chosen = option_value(arguments, "interface");
    if (chosen)
        *interface = (struct node){.key = "interface", .text = chosen};
    return chosen || turn_round(load, interface) ? ecu_load(load, node_get(root, "ecu"), wiring) : nullptr;
}

/* Not the one that the plant chooses, if there is another. */
static int choose_cpu(void)
{
    const cpu_set_t others = rt_cpus_without(rt_choose_cpu());
    for (int cpu = CPU_SETSIZE - 1; cpu >= 0; cpu--)
        if (CPU_ISSET((size_t)cpu, &others))
            return cpu;
    return RT_CPU_ANY;
}

static enum exit_status serve(const struct arguments *arguments, struct load *load)
{
    long cpu = choose_cpu();
    struct process process = {.ecu = load_ecu(arguments, load)};
    if (!process.ecu || !option_integer(arguments, "cpu", 0, CPU_SETSIZE - 1, &cpu, load))
        return STATUS_USAGE;
    print_warnings(load);
    struct network *network = ecu_network(process.ecu);
    const struct link_config *bus = network_link_config(network, 0);
    const struct supervisor_config config = {
        .buses = &bus,
        .bus_count = 1,
        .loop = {.period_ns = ECU_TICK_NS,
                 .max_lateness_ns = MAX_LATENESS_NS,
                 .tick = tick,
                 .context = &process},
        .priority = PRIORITY,
        .cpu = (int)cpu,
        .watch = say_mode,
    };
    process.supervisor = supervisor_open(&config, &load->arena, &load->problem);
    if (!process.supervisor)
        return STATUS_USAGE;
    network_attach(network, 0, process.supervisor->links[0]);
    const bool started = supervisor_start(process.supervisor, &load->problem);
    supervisor_wait(process.supervisor);
    const bool had_conflict = link_status(process.supervisor->links[0]).state == LINK_CONFLICT;
    supervisor_close(process.supervisor);
    return !started ? STATUS_USAGE : had_conflict ? STATUS_INVALID : STATUS_PASS;
}

static const struct command ecu_command = {
    .name = "",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "Runs the reference ECU in real time: ABS, ESC, traction control and emergency braking.",
    .details = "FILE is the plant's run file, of which it reads `ecu:` and the bus's interface; a udp: "
               "interface is\n"
               "turned round. Without a file it runs on vcan0, calibrated for the shipped sedan.\n"
               "It listens for half a second before it sends, and runs until SIGINT or SIGTERM.\n"
               "Exit status: 0 stopped, 2 bad usage or input, 3 another node sent one of its ids.",
    .options =
        (const struct command_option[]){
            {.name = "set", .value_name = "KEY=VALUE", .help = "override a key of the file; repeatable"},
            {.name = "interface",
             .value_name = "NAME",
             .help = "a SocketCAN interface, or udp:LOCAL_PORT:HOST:PORT as seen from the ECU"},
            {.name = "cpu", .value_name = "N", .help = "the CPU to run on; default: not the plant's"},
            {},
        },
    .examples = "vplant-ecu\nvplant-ecu bench.yaml --set ecu.esc=false\nvplant-ecu --interface can1",
    .run = serve,
};

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        puts("vplant-ecu " VPLANT_VERSION);
        return STATUS_PASS;
    }
    return command_main("vplant-ecu", &ecu_command, argc, argv);
}
