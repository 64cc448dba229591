/* One message under `receive`. */
#include "io/can/messages/loader.h"

constexpr double USUAL_TIMEOUT_S = 0.1;
constexpr int USUAL_TIMEOUT_CYCLES = 10;

/* The message's signals by their own names, in front of the run's. */
static const struct signal_table *local_scope(struct network_loader *loader, const struct message *message)
{
    struct signal_table *scope = ARENA_NEW(loader->arena, struct signal_table, 1);
    *scope = (struct signal_table){.arena = loader->arena, .parent = loader->signals};
    for (size_t i = 0; i < message->dbc->signal_count; i++) {
        struct signal local = *message->channels[i].signal;
        local.name = message->dbc->signals[i].name;
        signal_add(scope, local);
    }
    return scope;
}

static const struct channel *channel_behind(const struct message *message, const struct signal *signal)
{
    const size_t count = message->dbc->signal_count; /* whose values lie side by side */
    const size_t index =
        count ? ((uintptr_t)signal->value - (uintptr_t)message->channels[0].value) / sizeof(double) : 0;
    return index < count ? &message->channels[index] : nullptr;
}

static bool compile(struct load *load, const struct message *message, const struct signal_table *scope,
                    const struct signal *input, const char *text, struct expr *expr)
{
    struct problem *problem = &load->problem;
    const bool compiled = expr_compile(text, scope, input->enumeration, nullptr, &load->arena, expr, problem);
    /* With a unit of its own in it, as in `Speed * 1 km/h`, the expression has said what the number means. */
    const bool is_bare =
        compiled && !expr->is_condition && dimension_equal(expr->dimension, (struct dimension){});
    for (size_t i = 0;
         (is_bare || (!compiled && strstr(problem->text, "units differ"))) && i < expr->reads.count; i++) {
        const struct channel *channel = channel_behind(message, expr->reads.items[i]);
        if (channel && channel_lacks_unit(channel, expr->reads.count == 1 ? dimension_of(input->unit)
                                                                          : (struct dimension){})) {
            problem->text[0] = '\0';
            return channel_explain_unit(channel, problem);
        }
    }
    return compiled &&
           expr_compile(text, scope, input->enumeration, input->unit, &load->arena, expr, problem);
}

/* A mapping is `DbcSignal: input` or `input: expression`. */
static bool read_sides(struct network_loader *loader, const struct message *message, const struct node *node,
                       struct command_mapping *mapping)
{
    struct problem *problem = &loader->load->problem;
    const struct dbc_signal *signal = dbc_find_signal(message->dbc, node->key);
    if (!signal && !strchr(node->key, '.') && !signal_find(loader->signals, node->key))
        return dbc_require_signal(message->dbc, node->key, problem) != nullptr;
    if (signal && strpbrk(node->text, "+-*/() "))
        return problem_set(problem,
                           "expected the name of an input; for an expression, put the input first, like "
                           "`input.steering_angle: -%s`",
                           signal->name);
    mapping->text = signal ? signal->name : node->text;
    mapping->input = signal_require(loader->signals, signal ? node->text : node->key, problem);
    if (!mapping->input)
        return false;
    if (!(mapping->input->flags & SIGNAL_INPUT))
        return problem_set(problem, "%s is no input, so CAN cannot command it", mapping->input->name);
    return !mapping->input->can_owner ||
           problem_set(problem, "%s is already commanded by %s; an input has one writer",
                       mapping->input->name, mapping->input->can_owner);
}

static bool read_mapping(struct network_loader *loader, const struct message *message,
                         const struct signal_table *scope, const struct node *node,
                         struct command_mapping *mapping)
{
    struct load *load = loader->load;
    if (!node_text(load, node, &mapping->text))
        return false;
    if (!read_sides(loader, message, node, mapping) || !mapping->input)
        return node_blame(load, node);
    /* In quotes, since a DBC name may start with a digit. */
    const char *text = signal_find(scope, mapping->text) ? arena_printf(loader->arena, "'%s'", mapping->text)
                                                         : mapping->text;
    if (!compile(load, message, scope, mapping->input, text, &mapping->expr))
        return node_blame(load, node);
    for (size_t i = 0; i < mapping->expr.reads.count; i++) {
        const struct channel *channel = channel_behind(message, mapping->expr.reads.items[i]);
        if (channel && channel->dbc->selector)
            *ARENA_APPEND(loader->arena, mapping->multiplexed, mapping->multiplexed_count) = channel->dbc;
    }
    mapping->start_value = *mapping->input->value;
    mapping->input->can_owner =
        arena_printf(loader->arena, "%s.%s", message->bus->config.bus_name, message->dbc->name);
    return true;
}

static bool read_supervision(struct network_loader *loader, struct receiver *receiver)
{
    struct load *load = loader->load;
    const struct message *message = receiver->message;
    const struct node *timeout = node_get(message->node, "timeout");
    const double step_s = loader->network->step_s;
    double timeout_s = message->period_s > 0 ? USUAL_TIMEOUT_CYCLES * message->period_s : USUAL_TIMEOUT_S;
    int on_timeout = FALLBACK_BY_INPUT, on_disable = FALLBACK_BY_INPUT;
    receiver->required = true;
    if (timeout && !strcmp(timeout->text, "never"))
        timeout_s = INFINITY;
    else if (!node_quantity(load, timeout, "ms", step_s, LONGEST_PERIOD_S, &timeout_s))
        return false;
    if (!node_choice(load, node_get(message->node, "on_timeout"), NAMES("hold", "reset", "stop"),
                     &on_timeout) ||
        !node_choice(load, node_get(message->node, "on_disable"), NAMES("hold", "reset"), &on_disable) ||
        !node_flag(load, node_get(message->node, "required"), &receiver->required))
        return false;
    receiver->timeout_ticks = floor(timeout_s / step_s + 1e-6);
    receiver->on_timeout = (enum fallback)on_timeout;
    receiver->on_disable = (enum fallback)on_disable;
    loader->network->health->unheard_messages += receiver->required;
    return true;
}

bool receiver_load(struct network_loader *loader, struct receiver *receiver)
{
    struct load *load = loader->load;
    const struct message *message = receiver->message;
    const struct node *signals = node_get(message->node, "signals"),
                      *enable = node_get(message->node, "enable");
    const char *condition = nullptr;
    if (!node_expect_keys(load, message->node,
                          NAMES("signals", "units", "enable", "on_disable", "period", "timeout", "on_timeout",
                                "required", "counter", "checksum")) ||
        !node_expect(load, signals, NODE_MAP) || !node_text(load, enable, &condition) ||
        !read_supervision(loader, receiver) ||
        !protection_load(load, message->node, message->dbc, &loader->crcs, &receiver->protection))
        return false;
    receiver->state = STATE_NEW(loader->state, struct receiver_state, 1);
    const struct signal_table *scope = local_scope(loader, message);
    if (condition &&
        !expr_compile(condition, scope, nullptr, "", loader->arena, &receiver->enable, &load->problem))
        return node_blame(load, enable);
    for (size_t i = 0; signals && i < signals->count; i++)
        if (!read_mapping(loader, message, scope, signals->items[i],
                          ARENA_APPEND(loader->arena, receiver->mappings, receiver->mapping_count)))
            return false;
    return true;
}
