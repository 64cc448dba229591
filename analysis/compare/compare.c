#include "analysis/compare/compare.h"

#include "analysis/compare/side.h"
#include "plant/signal/expr.h"

#include <string.h>

struct job {
    struct load *load;
    const struct compare_request *request;
    struct side a, b;
    struct comparison *comparison;
    const char **partners; /* for each channel of `a`, the name in `b` that it has been compared with */
};

static bool require_channel(const struct side *side, const char *name, size_t *channel)
{
    const long found = side_find(side, name);
    *channel = (size_t)found;
    if (found >= 0)
        return true;
    struct nearest_name nearest = {.wanted = name};
    for (size_t i = 0; i < side->channel_count; i++)
        nearest_name_offer(&nearest, side->channels[i].name);
    problem_set(&side->load->problem, "%s has no signal \"%s\"", side->path, name);
    return problem_suggest(&side->load->problem, &nearest);
}

static bool agree_on_unit(struct job *job, const struct log_channel *a, const struct log_channel *b,
                          const char **unit)
{
    struct unit of_a, of_b;
    *unit = a->unit ? a->unit : b->unit ? b->unit : "";
    return unit_parse(*unit, &of_a, &job->load->problem) &&
           unit_parse(b->unit ? b->unit : *unit, &of_b, &job->load->problem) &&
           (dimension_equal(of_a.dimension, of_b.dimension) ||
            problem_set(&job->load->problem,
                        "\"%s\" is in \"%s\" and \"%s\" in \"%s\", so they can't be compared", a->name,
                        a->unit, b->name, b->unit));
}

static bool measure(struct job *job, const struct series *a, const struct series *b,
                    struct compared_signal *signal)
{
    struct comparison *comparison = job->comparison;
    struct arena scratch = {};
    const struct paired_samples samples =
        pair_samples(a, b, job->request->from_s, job->request->to_s, &scratch);
    if (samples.count >= 2) {
        comparison->from_s = samples.time_s[0];
        comparison->to_s = samples.time_s[samples.count - 1];
        comparison->sample_count = samples.count;
        signal->likeness = measure_likeness(&samples, &scratch);
    }
    if (job->request->with_spectra) {
        const struct spectra spectra = estimate_spectra(&samples, &scratch);
        signal->spectra = (struct spectra){ARENA_NEW(&job->load->arena, struct spectral_line, spectra.count),
                                           spectra.count};
        for (size_t i = 0; i < spectra.count; i++)
            signal->spectra.lines[i] = spectra.lines[i];
    }
    arena_free(&scratch);
    return samples.count >= 2 ||
           problem_set(
               &job->load->problem,
               "%s and %s have no time in common; check --from and --to, or move the second with --shift",
               job->a.path, job->b.path);
}

static bool compare_signal(struct job *job, const char *name_in_a, const char *name_in_b, bool is_pair)
{
    struct comparison *comparison = job->comparison;
    size_t in_a, in_b;
    if (!require_channel(&job->a, name_in_a, &in_a) || !require_channel(&job->b, name_in_b, &in_b))
        return false;
    if (job->partners[in_a])
        return !is_pair || job->partners[in_a] == job->b.channels[in_b].name ||
               problem_set(&job->load->problem,
                           "--pair: \"%s\" is paired twice, and its figures could be either's; compare "
                           "one pair at a time",
                           name_in_a);
    struct compared_signal *signal =
        ARENA_APPEND(&job->load->arena, comparison->signals, comparison->signal_count);
    signal->name = job->a.channels[in_a].name;
    signal->name_in_b = job->partners[in_a] = job->b.channels[in_b].name;
    struct series a, b;
    return agree_on_unit(job, &job->a.channels[in_a], &job->b.channels[in_b], &signal->unit) &&
           side_series(&job->a, in_a, signal->unit, &a) && side_series(&job->b, in_b, signal->unit, &b) &&
           measure(job, &a, &b, signal);
}

static bool compare_pairs(struct job *job)
{
    for (const char *const *pair = job->request->pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        if (!equals)
            return problem_set(&job->load->problem,
                               "--pair %s: expected NAME_IN_A=NAME_IN_B, such as body.yaw_rate=yaw_rate_dps",
                               *pair);
        if (!compare_signal(job, arena_strndup(&job->load->arena, *pair, (size_t)(equals - *pair)),
                            equals + 1, true))
            return false;
    }
    return true;
}

/* A signal that was asked for must be on both sides. */
static bool compare_namesakes(struct job *job)
{
    const char *patterns = job->request->signals;
    if (!patterns && job->request->pairs[0])
        return true;
    const struct log_header of_a = {
        .step_ns = 1, .every_ticks = 1, .channels = job->a.channels, .channel_count = job->a.channel_count};
    struct log_selection selection;
    if (!log_select(job->load, &of_a, patterns, 0, &selection))
        return false;
    for (size_t i = 0; i < selection.header.channel_count; i++) {
        const char *name = selection.header.channels[i].name;
        if (*name && (patterns || side_find(&job->b, name) >= 0) && !compare_signal(job, name, name, false))
            return false;
    }
    return job->comparison->signal_count || problem_set(&job->load->problem,
                                                        "%s and %s have no signal of the same name; name the "
                                                        "pairs, such as --pair body.yaw_rate=yaw_rate_dps",
                                                        job->a.path, job->b.path);
}

static void add_figures(struct signal_table *figures, struct compared_signal *signal)
{
    struct likeness *likeness = &signal->likeness;
    const struct signal rows[] = {
        {.name = "rms", .unit = signal->unit, .value = &likeness->rms},
        {.name = "bias", .unit = signal->unit, .value = &likeness->bias},
        {.name = "peak", .unit = signal->unit, .value = &likeness->peak},
        {.name = "correlation", .unit = "", .value = &likeness->correlation},
        {.name = "delay", .unit = "s", .value = &likeness->delay_s},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct signal figure = rows[i];
        figure.name = arena_printf(figures->arena, "%s.%s", signal->name, figure.name);
        signal_add(figures, figure);
    }
}

static bool judge_limits(struct job *job)
{
    struct comparison *comparison = job->comparison;
    struct load *load = job->load;
    struct signal_table figures = {.arena = &load->arena};
    for (size_t i = 0; i < comparison->signal_count; i++)
        add_figures(&figures, &comparison->signals[i]);
    for (const char *const *text = job->request->limits; *text; text++) {
        struct expr limit;
        if (!expr_compile(*text, &figures, nullptr, nullptr, &load->arena, &limit, &load->problem))
            return problem_prefix(&load->problem, "--limit '%s': ", *text);
        if (!limit.is_condition || limit.is_constant)
            return problem_set(&load->problem,
                               "--limit '%s': expected a condition, such as 'body.vx.rms < 0.1 m/s'", *text);
        *ARENA_APPEND(&load->arena, comparison->limits, comparison->limit_count) =
            (struct compared_limit){*text, expr_limit_is_kept(&limit)};
    }
    return true;
}

bool compare(struct load *load, const struct compare_request *request, struct comparison *comparison)
{
    *comparison = (struct comparison){};
    struct job job = {.load = load, .request = request, .comparison = comparison};
    const bool opened = side_open(load, request->path_a, 0, &job.a) &&
                        side_open(load, request->path_b, request->shift_s, &job.b);
    job.partners = ARENA_NEW(&load->arena, const char *, job.a.channel_count);
    const bool done = opened && compare_pairs(&job) && compare_namesakes(&job) && judge_limits(&job);
    side_close(&job.a);
    side_close(&job.b);
    return done;
}
