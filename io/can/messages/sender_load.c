/* One sent message: under `send`, or of the restbus. */
#include "io/can/messages/loader.h"

#include <stdlib.h>

enum { MOST_PAGES = 1024 };

static struct field *field_named(struct load *load, const struct sender *sender, const struct node *node)
{
    const struct channel *channel = channel_require(load, sender->message, node);
    return channel ? &sender->fields[channel - sender->message->channels] : nullptr;
}

static bool read_limit(struct load *load, const struct node *node, const struct channel *channel,
                       double *value)
{
    const bool read = node_quantity(load, node, channel->signal->unit, -INFINITY, INFINITY, value);
    *value /= channel->to_si;
    return read;
}

static bool read_limits(struct load *load, struct field *field, const struct node *node)
{
    double min = 0, max = 0;
    if (!strcmp(node->text, "none")) {
        field->limits = codec_bit_limits(field->channel->dbc);
        return true;
    }
    if (node->kind != NODE_LIST || node->count != 2)
        return node_fail(load, node, "expected `[lowest, highest]`, or `none` for all that the bits hold");
    if (!read_limit(load, node->items[0], field->channel, &min) ||
        !read_limit(load, node->items[1], field->channel, &max))
        return false;
    field->limits = codec_limits_between(field->channel->dbc, min, max);
    return (min <= max && field->limits.low <= field->limits.high) ||
           node_fail(load, node, "the signal can hold no value between these limits");
}

/* A constant only replaces the start value, so that events can still change the signal. */
static bool set_constant(struct load *load, struct field *field, const struct node *node, double si,
                         bool is_named)
{
    const struct dbc_signal *signal = field->channel->dbc;
    const double raw = codec_raw_of_value(signal, si / field->channel->to_si);
    const struct raw_limits limits = is_named ? codec_bit_limits(signal) : field->limits;
    const double slack = signal->type < DBC_FLOAT ? 0.5 : 0;
    if (raw < limits.low - slack || raw > limits.high + slack)
        return node_fail(load, node,
                         "%s is outside what the signal may hold, %g to %g%s%s; if the DBC's limits are "
                         "wrong, add `limits: {%s: none}`",
                         node->text, codec_value_of_raw(signal, limits.low),
                         codec_value_of_raw(signal, limits.high), *signal->unit ? " " : "", signal->unit,
                         signal->name);
    field->start_bits = codec_bits_of_raw(signal, fmin(fmax(raw, limits.low), limits.high));
    *field->channel->value = channel_value_of_bits(field->channel, field->start_bits);
    return true;
}

static bool read_mapping(struct network_loader *loader, struct field *field, const struct node *node)
{
    struct load *load = loader->load;
    const struct channel *channel = field->channel;
    const struct signal_table *names = channel->signal->enumeration;
    if (!node_text(load, node, &field->text))
        return false;
    /* A value table may call its entries "1" or "2", but a number here means the number. */
    const struct signal *named =
        field->text[strspn(field->text, "0123456789.-")] ? signal_find(names, field->text) : nullptr;
    if (named)
        return set_constant(load, field, node, *named->value, true);
    struct expr *expr = ARENA_NEW(loader->arena, struct expr, 1);
    if (!expr_compile(field->text, loader->signals, names, nullptr, loader->arena, expr, &load->problem)) {
        for (size_t i = 0; names && i < names->count; i++)
            problem_append(&load->problem, "%s \"%s\"", i ? "," : "; the signal's value table has",
                           names->signals[i]->name);
        return node_blame(load, node);
    }
    const bool is_plain = dimension_equal(expr->dimension, (struct dimension){});
    if (!(is_plain && (expr->is_constant || expr->is_condition)) &&
        channel_lacks_unit(channel, expr->dimension)) {
        load->problem.text[0] = '\0';
        channel_explain_unit(channel, &load->problem);
        return node_blame(load, node);
    }
    if (!expr_compile(field->text, loader->signals, names, channel->signal->unit, loader->arena, expr,
                      &load->problem))
        return node_blame(load, node);
    if (expr->is_constant)
        return set_constant(load, field, node, expr_value(expr), false);
    field->expr = expr;
    return true;
}

static bool ranges_meet(const struct dbc_signal *a, const struct dbc_signal *b)
{
    for (size_t i = 0, j = 0; i < a->range_count && j < b->range_count;) {
        if (a->ranges[i].high < b->ranges[j].low)
            i++;
        else if (b->ranges[j].high < a->ranges[i].low)
            j++;
        else
            return true;
    }
    return false;
}

/* False only if one multiplexer never selects both. */
static bool share_frames(const struct dbc_signal *a, const struct dbc_signal *b)
{
    for (; a->selector; a = a->selector)
        for (const struct dbc_signal *other = b; other->selector; other = other->selector)
            if (a->selector == other->selector && !ranges_meet(a, other))
                return false;
    return true;
}

static bool check_overlaps(struct load *load, const struct sender *sender, const struct field *field,
                           const struct node *node)
{
    const struct dbc_signal *signal = field->channel->dbc;
    if (field->text)
        return node_fail(load, node, "%s is mapped twice", signal->name);
    if (protection_overlaps(&sender->protection, &signal->bits))
        return node_fail(load, node,
                         "the counter or checksum overwrites this signal; remove its mapping, or move them");
    for (const struct field *other = sender->fields; other < sender->fields + sender->field_count; other++)
        if (other->text && share_frames(signal, other->channel->dbc) &&
            bit_fields_overlap(&signal->bits, &other->channel->dbc->bits))
            return node_fail(load, node, "it shares bits with %s, which is mapped too; map only one of them",
                             other->channel->dbc->name);
    return true;
}

static bool read_fields(struct network_loader *loader, struct sender *sender)
{
    struct load *load = loader->load;
    const struct message *message = sender->message;
    const struct node *limits = node_get(message->node, "limits"),
                      *signals = node_get(message->node, "signals");
    sender->field_count = message->dbc->signal_count;
    sender->fields = ARENA_NEW(loader->arena, struct field, sender->field_count);
    for (size_t i = 0; i < sender->field_count; i++) {
        const struct channel *channel = &message->channels[i];
        sender->fields[i] = (struct field){
            .channel = channel, .start_bits = channel->dbc->start_bits, .limits = codec_limits(channel->dbc)};
    }
    if (!node_expect(load, limits, NODE_MAP) || !node_expect(load, signals, NODE_MAP))
        return false;
    for (size_t i = 0; limits && i < limits->count; i++) {
        struct field *field = field_named(load, sender, limits->items[i]);
        if (!field || !read_limits(load, field, limits->items[i]))
            return false;
    }
    for (size_t i = 0; signals && i < signals->count; i++) {
        struct field *field = field_named(load, sender, signals->items[i]);
        if (!field || !check_overlaps(load, sender, field, signals->items[i]) ||
            !read_mapping(loader, field, signals->items[i]))
            return false;
    }
    return true;
}

/* Sets the unmapped multiplexers to select `signal` by `value`. False if a mapping rules that out. */
static bool select_signal(const struct sender *sender, const struct dbc_signal *signal, uint64_t value,
                          struct page *page)
{
    for (; signal->selector;
         signal = signal->selector, value = signal->selector ? signal->ranges[0].low : 0) {
        const struct field *selector = &sender->fields[signal->selector - sender->message->dbc->signals];
        if (!selector->text)
            bit_field_put(&signal->selector->bits, page->data, value);
        else if (!selector->expr && selector->start_bits != value)
            return false;
    }
    return true;
}

static int by_payload(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct page));
}

/* Keeps them in order. One past the limit is taken, to be refused. */
static void add_page(struct arena *arena, struct sender *sender, const struct page *page)
{
    if (sender->page_count > MOST_PAGES ||
        (sender->page_count && bsearch(page, sender->pages, sender->page_count, sizeof *page, by_payload)))
        return;
    struct page *place = ARENA_APPEND(arena, sender->pages, sender->page_count);
    for (; place > sender->pages && by_payload(page, place - 1) < 0; place--)
        *place = place[-1];
    *place = *page;
}

/* As many pages as it takes for every multiplexed signal to be sent. Fields are still in the DBC's order. */
static void lay_out_pages(struct arena *arena, struct sender *sender)
{
    struct page start = {};
    const struct field *end = sender->fields + sender->field_count;
    for (int mapped = 0; mapped <= 1; mapped++)
        for (const struct field *field = sender->fields; field < end; field++)
            if (!field->channel->dbc->selector && (mapped ? field->text != nullptr : field->start_bits != 0))
                bit_field_put(&field->channel->dbc->bits, start.data, field->start_bits);
    for (const struct field *field = sender->fields; field < end; field++) {
        const struct dbc_signal *signal = field->channel->dbc;
        for (size_t i = 0; i < signal->range_count && (!signal->is_selector || field->text); i++) {
            struct page page = start;
            if (select_signal(sender, signal, signal->ranges[i].low, &page))
                add_page(arena, sender, &page);
        }
    }
    if (!sender->page_count)
        add_page(arena, sender, &start);
}

static void make_input(const struct field *field)
{
    const struct channel *channel = field->channel;
    struct signal *signal = channel->signal;
    const double a = channel_value_of_raw(channel, field->limits.low),
                 b = channel_value_of_raw(channel, field->limits.high);
    signal->flags |= SIGNAL_INPUT;
    signal->meaning = "sent as it is set";
    signal->min = fmin(fmin(a, b), *channel->value);
    signal->max = fmax(fmax(a, b), *channel->value);
    for (size_t i = 0; signal->enumeration && i < signal->enumeration->count; i++) {
        signal->min = fmin(signal->min, *signal->enumeration->signals[i]->value);
        signal->max = fmax(signal->max, *signal->enumeration->signals[i]->value);
    }
}

static int writing_rank(const struct field *field)
{
    const struct dbc_signal *signal = field->channel->dbc;
    int depth = 0;
    for (const struct dbc_signal *above = signal->selector; above; above = above->selector)
        depth++;
    return signal->is_selector ? depth - DBC_MOST_SIGNALS : field->text != nullptr;
}

static int by_writing_order(const void *first, const void *second)
{
    const struct field *a = first, *b = second;
    const int ranks = writing_rank(a) - writing_rank(b);
    return ranks ? ranks : (a->channel > b->channel) - (a->channel < b->channel);
}

/* Takes out the fields that the sender writes by itself, and readies the rest for the tick. */
static void settle_fields(struct network_loader *loader, struct sender *sender)
{
    size_t kept = 0;
    for (size_t i = 0; i < sender->field_count; i++) {
        struct field field = sender->fields[i];
        const struct channel *channel = field.channel;
        if (!field.text &&
            (channel->dbc->is_selector || protection_overlaps(&sender->protection, &channel->dbc->bits))) {
            *ARENA_APPEND(loader->arena, sender->written, sender->written_count) = channel;
            continue;
        }
        field.source = field.expr ? field.expr->result : channel->value;
        field.start_value = field.expr ? NAN : *channel->value;
        if (!field.expr)
            make_input(&field);
        sender->fields[kept++] = field;
    }
    sender->field_count = kept;
    qsort(sender->fields, kept, sizeof *sender->fields, by_writing_order);
    struct fault_slot *faults = STATE_NEW(loader->state, struct fault_slot, kept);
    for (size_t i = 0; i < kept; i++)
        sender->fields[i].fault = &faults[i];
}

bool sender_load(struct network_loader *loader, struct sender *sender)
{
    const struct message *message = sender->message;
    if (!node_expect_keys(
            loader->load, message->node,
            NAMES("period", "signals", "units", "limits", "counter", "checksum", "enabled", "fd")) ||
        !protection_load(loader->load, message->node, message->dbc, &loader->crcs, &sender->protection) ||
        !read_fields(loader, sender) ||
        !switch_load(loader, message->node, message->bus, message, &sender->state->enabled))
        return false;
    lay_out_pages(loader->arena, sender);
    if (sender->page_count > MOST_PAGES)
        return node_fail(loader->load, message->node,
                         "%s has more than %d pages; map its multiplexer to choose one", message->dbc->name,
                         MOST_PAGES);
    settle_fields(loader, sender);
    sender->period_ns = llround(message->period_s * 1e9);
    sender->shape = message_shape(message);
    /* The first frame then has count 0 and the first page. */
    sender->state->latest.counter = sender->state->wire_counter = sender->protection.counter_modulus - 1;
    sender->state->latest.page = (uint16_t)(sender->page_count - 1);
    sender->state->blocked_tick = -1;
    return true;
}
