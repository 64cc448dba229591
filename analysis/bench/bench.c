#include "analysis/bench/bench.h"

#include "plant/signal/unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

constexpr int ROUNDS = 9;
constexpr int CURVE_POINTS = 4096;
constexpr int CURVE_PASSES = 50;

#define DECLARE_CASE(name) bool name##_bench(struct bench *bench);
#define LIST_CASE(name) {#name, name##_bench},
REGISTRY(DECLARE_CASE)

static const struct bench_case {
    const char *name;
    bool (*run)(struct bench *bench);
} cases[] = {REGISTRY(LIST_CASE){nullptr, nullptr}};

static double thread_time_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

double bench_best_ns(void (*work)(void *context), void *context)
{
    double best_ns = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start_ns = thread_time_ns();
        work(context);
        best_ns = fmin(best_ns, thread_time_ns() - start_ns);
    }
    return best_ns;
}

struct curve {
    volatile double stiffness, shape, curvature, force;
    double slips[CURVE_POINTS];
};

static void trace_curve(void *context)
{
    struct curve *curve = context;
    const double b = curve->stiffness, c = curve->shape, e = curve->curvature;
    double force = 0;
    for (int i = 0; i < CURVE_POINTS * CURVE_PASSES; i++) {
        const double bx = b * (curve->slips[i % CURVE_POINTS] + 1e-9 * force);
        force = sin(c * atan(bx - e * (bx - atan(bx))));
    }
    curve->force = force;
}

static double measure_yardstick_ns(void)
{
    struct curve curve = {.stiffness = 10, .shape = 1.9, .curvature = 0.97};
    for (int i = 0; i < CURVE_POINTS; i++)
        curve.slips[i] = 0.3 * sin(2 * PI * i / CURVE_POINTS);
    return bench_best_ns(trace_curve, &curve) / (CURVE_POINTS * CURVE_PASSES);
}

void bench_report(struct bench *bench, const char *what, double ns, double target_y)
{
    const double cost_y = ns / bench->yardstick_ns;
    const bool missed = target_y > 0 && cost_y > target_y;
    printf("%-64s %9.1f ns %7.2f Y", what, ns, cost_y);
    if (target_y > 0)
        printf("   target %.3g Y%s", target_y, missed ? "  MISSED" : "");
    putchar('\n');
    fflush(stdout);
    bench->missed_targets += missed;
}

bool bench_run_all(struct bench *bench)
{
    bench->yardstick_ns = measure_yardstick_ns();
    bench_report(bench, "Y: one Magic Formula curve in scalar libm", bench->yardstick_ns, 0);
    bool any = false;
    for (const struct bench_case *entry = cases; entry->name; entry++) {
        if (bench->filter && !strstr(entry->name, bench->filter))
            continue;
        any = true;
        if (!entry->run(bench))
            return false;
    }
    if (any)
        return true;
    problem_set(&bench->load->problem, "no case has that name; there are:");
    for (const struct bench_case *entry = cases; entry->name; entry++)
        problem_append(&bench->load->problem, " %s", entry->name);
    return false;
}
