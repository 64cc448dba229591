#include "io/can/dbc/dbc.h"

struct dbc_signal *dbc_find_signal(const struct dbc_message *message, const char *name)
{
    const size_t number = name_index_find(&message->signals_by_name, name);
    return number ? &message->signals[number - 1] : nullptr;
}

const struct dbc_message *dbc_require_message(const struct dbc *dbc, const char *name,
                                              struct problem *problem)
{
    const size_t number = name_index_find(&dbc->messages_by_name, name),
                 namesake = name_index_find(&dbc->namesakes, name);
    if (namesake) {
        problem_set(problem, "%s has two messages named \"%s\", on lines %zu and %zu; rename one", dbc->path,
                    name, dbc->messages[number - 1].line, dbc->messages[namesake - 1].line);
        return nullptr;
    }
    if (number)
        return &dbc->messages[number - 1];
    struct nearest_name nearest = {.wanted = name};
    for (size_t i = 0; i < dbc->message_count; i++)
        nearest_name_offer(&nearest, dbc->messages[i].name);
    problem_set(problem, "%s has no message \"%s\"", dbc->path, name);
    problem_suggest(problem, &nearest);
    return nullptr;
}

const struct dbc_signal *dbc_require_signal(const struct dbc_message *message, const char *name,
                                            struct problem *problem)
{
    if (name_index_find(&message->signals_by_name, name))
        return dbc_find_signal(message, name);
    struct nearest_name nearest = {.wanted = name};
    for (size_t i = 0; i < message->signal_count; i++)
        nearest_name_offer(&nearest, message->signals[i].name);
    problem_set(problem, "message %s has no signal \"%s\"", message->name, name);
    problem_suggest(problem, &nearest);
    return nullptr;
}

static bool names_hold(const struct dbc_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(names->items[i], name))
            return true;
    return false;
}

bool dbc_is_sent_by(const struct dbc_message *message, const char *node)
{
    return names_hold(&message->senders, node);
}

bool dbc_is_received_by(const struct dbc_message *message, const char *node)
{
    for (size_t i = 0; i < message->signal_count; i++)
        if (names_hold(&message->signals[i].receivers, node))
            return !dbc_is_sent_by(message, node);
    return false;
}

bool dbc_require_node(const struct dbc *dbc, const char *name, struct problem *problem)
{
    if (names_hold(&dbc->nodes, name))
        return true;
    /* Many files use nodes that they do not declare. */
    for (size_t i = 0; i < dbc->message_count; i++)
        if (dbc_is_sent_by(&dbc->messages[i], name) || dbc_is_received_by(&dbc->messages[i], name))
            return true;
    struct nearest_name nearest = {.wanted = name};
    problem_set(problem, "%s has no node \"%s\"", dbc->path, name);
    for (size_t i = 0; i < dbc->nodes.count; i++)
        nearest_name_offer(&nearest, dbc->nodes.items[i]);
    return nearest.best ? problem_suggest(problem, &nearest) : dbc_list_nodes(dbc, problem);
}

bool dbc_list_nodes(const struct dbc *dbc, struct problem *problem)
{
    for (size_t i = 0; i < dbc->nodes.count; i++)
        problem_append(problem, "%s %s", i ? "," : "; the nodes are", dbc->nodes.items[i]);
    return false;
}

struct id_text id_text(canid_t id)
{
    struct id_text result;
    snprintf(result.text, sizeof result.text, "%0*X", id & CAN_EFF_FLAG ? 8 : 3, id & CAN_EFF_MASK);
    return result;
}

void dbc_describe(const struct dbc *dbc, FILE *to)
{
    size_t signals = 0, extended = 0, fd = 0, cyclic = 0, flawed = 0;
    for (size_t i = 0; i < dbc->message_count; i++) {
        const struct dbc_message *message = &dbc->messages[i];
        signals += message->signal_count;
        extended += (message->id & CAN_EFF_FLAG) != 0;
        fd += message->is_fd;
        cyclic += message->cycle_time_s > 0;
        flawed += message->flaw != nullptr;
    }
    fprintf(to,
            "%s: %zu messages (%zu extended, %zu CAN FD, %zu with a cycle time), %zu signals, %zu nodes\n",
            dbc->path, dbc->message_count, extended, fd, cyclic, signals, dbc->nodes.count);
    for (size_t i = 0; flawed && i < dbc->message_count; i++)
        if (dbc->messages[i].flaw)
            fprintf(to, "  a run cannot use %s: %s\n", dbc->messages[i].name, dbc->messages[i].flaw);
}
