#include "io/live/timing.h"

static double microseconds(int64_t duration_ns)
{
    return (double)duration_ns / NS_PER_US;
}

static json_t *buckets_json(const struct histogram *histogram)
{
    json_t *buckets = json_array();
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        const json_int_t count = (json_int_t)histogram->buckets[i];
        if (count)
            json_array_append_new(buckets,
                                  json_pack("[fI]", microseconds(histogram_bucket_top_ns(i)), count));
    }
    return buckets;
}

static json_t *distribution_json(const struct histogram *histogram, bool with_buckets)
{
    return json_pack("{sf sf sf sf so*}", "p50", microseconds(histogram_quantile_ns(histogram, 0.5)), "p99",
                     microseconds(histogram_quantile_ns(histogram, 0.99)), "p999",
                     microseconds(histogram_quantile_ns(histogram, 0.999)), "max",
                     microseconds(histogram->max_ns), "histogram",
                     with_buckets ? buckets_json(histogram) : nullptr);
}

json_t *timing_json(const struct rt_task *task, bool with_histograms)
{
    const struct rt_timing *timing = &task->timing;
    json_t *json = json_object();
    json_object_set_new(json, "period_us", json_real(microseconds(task->loop.period_ns)));
    json_object_set_new(json, "ticks", json_integer((json_int_t)timing->ticks));
    json_object_set_new(json, "late_ticks", json_integer((json_int_t)timing->late_ticks));
    json_object_set_new(json, "stalls", json_integer((json_int_t)timing->stalls));
    json_object_set_new(json, "release_jitter_us",
                        distribution_json(&timing->release_jitter, with_histograms));
    json_object_set_new(json, "tick_us", distribution_json(&timing->tick_time, with_histograms));
    json_object_set_new(json, "margin_us", json_real(microseconds(timing->margin_ns)));
    json_object_set_new(json, "cpu", json_integer(task->cpu));
    json_object_set_new(json, "sched_fifo", json_boolean(!task->priority_error));
    json_object_set_new(json, "memory_locked", json_boolean(!task->lock_error));
    if (task->ended)
        json_object_set_new(json, "page_faults", json_integer((json_int_t)task->page_faults));
    return json;
}

static double figure(const json_t *timing, const char *distribution, const char *quantile)
{
    return json_number_value(json_object_get(json_object_get(timing, distribution), quantile));
}

void timing_print(const json_t *timing, FILE *to)
{
    fprintf(to, "jitter p99 %.2f us, max %.0f us; tick p99 %.1f us, max %.0f us\n",
            figure(timing, "release_jitter_us", "p99"), figure(timing, "release_jitter_us", "max"),
            figure(timing, "tick_us", "p99"), figure(timing, "tick_us", "max"));
}
