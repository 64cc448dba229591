#include "analysis/closed_loop/reference.h"

#include "ecu/ecu.h"

#include <string.h>

static bool act(void *ecu, int64_t now_ns)
{
    ecu_tick(ecu, now_ns);
    return true;
}

static bool sends(const struct link_config *config, canid_t id)
{
    for (size_t i = 0; i < config->sent_id_count; i++)
        if (config->sent_ids[i] == id)
            return true;
    return false;
}

/* The plant must send all that the ECU receives, and nothing that it sends. */
static bool check_messages(const struct run *run, const struct link_config *plant, const struct network *own)
{
    for (size_t i = 0; i < network_message_count(own); i++) {
        const struct message_report message = network_message_report(own, i);
        if (message.sent == sends(plant, message.id))
            return node_fail(
                run->load, node_get(run->root, "ecu"),
                "the reference ECU %s %s (0x%03X), which the plant %s on bus %s; use `can: " SHIPPED_PREFIX
                "bus/default.yaml`, or remove `ecu:`",
                message.sent ? "sends" : "needs", message.name, message.id,
                message.sent ? "sends too" : "does not send", plant->bus_name);
    }
    return true;
}

bool reference_ecu_join(struct offline *offline)
{
    struct run *run = offline->run;
    const struct node *settings = node_get(run->root, "ecu");
    if (!settings)
        return true;
    const struct node *wiring = ecu_find_wiring(run->load, run->root);
    struct ecu *ecu = wiring ? ecu_load(run->load, settings, wiring) : nullptr;
    if (!ecu)
        return false;
    size_t bus = 0;
    while (strcmp(network_link_config(run->network, bus)->bus_name, wiring->key) != 0)
        bus++;
    struct network *own = ecu_network(ecu);
    if (!check_messages(run, network_link_config(run->network, bus), own))
        return false;
    network_attach(own, 0, sim_bus_attach(offline->buses[bus], network_link_config(own, 0)));
    offline_add_peer(offline, (struct peer){act, ecu});
    return true;
}
