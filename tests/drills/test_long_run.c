/* A bench in its 50th day, offline with the reference ECU: a case each minute, and rotating logs. The tick
 * and the frame counts pass 2^32 during the first case. DRILL_MINUTES sets the length. */
#include "analysis/closed_loop/reference.h"
#include "io/can/messages/model.h"
#include "io/can/transport/link_internal.h"
#include "io/run/change.h"
#include "tests/support/drill.h"

#include <dirent.h>
#include <malloc.h>
#include <stdlib.h>

#define TWO_TO_32 INT64_C(4294967296)
#define FIRST_TICK (TWO_TO_32 - 2296)
#define FIRST_COUNT (TWO_TO_32 - 100)
enum { TICKS_PER_MINUTE = 60000, MOST_GROWTH_BYTES = 16 * 1024 };

static const char stop_on_snow[] =
    "duration: 20 s\nuntil: body.speed < 0.3 m/s\nstart: {speed: 100 km/h}\nroad: {friction: 0.5}\n"
    "events: [{at: 0.1 s, name: braking, set: {input.brake_pedal: 1}, over: 0.1 s}]\n"
    "measures: {distance: {distance_to: body.speed < 0.3 m/s, from: event.braking}}\n"
    "checks: [{never: can.chassis.Status.Mode == Fallback}, {eventually: can.chassis.Status.AbsActive}]\n";

static struct load load;

static struct run *aged_run(struct offline *offline)
{
    static const char *const overrides[] = {
        "log={signals: main, every: 10 ms, budget: 8 MB, when_full: delete_oldest}", nullptr};
    struct run *run = run_load(&load, &(struct run_request){"vplant:demo-service.yaml", overrides});
    ck_assert_msg(run, "%s", load.problem.text);
    *offline = offline_new(run);
    ck_assert_msg(reference_ecu_join(offline), "%s", load.problem.text);

    const struct bus *bus = &run->network->buses[0];
    run->progress->tick = FIRST_TICK;
    bus->link->sent = bus->link->received = FIRST_COUNT;
    for (size_t i = 0; i < bus->sender_count; i++) {
        bus->due_ns[i] += FIRST_TICK * run->step_ns;
        bus->senders[i].state->frames = FIRST_COUNT;
    }
    for (size_t i = 0; i < bus->receiver_count; i++)
        bus->receivers[i].state->reception.frames = FIRST_COUNT;
    ck_assert_msg(run_open_log(run, &(struct log_request){.paths = NAMES(scratch_path("run.mf4"))}), "%s",
                  load.problem.text);
    return run;
}

/* Gives the stopping distance. */
static double play_a_minute(const struct offline *offline, struct changes *changes, const json_t *request)
{
    struct run *run = offline->run;
    struct change *change = change_prepare(changes, request, &load.problem);
    ck_assert_msg(change && change_apply(run, change), "%s", load.problem.text);
    ck_assert(offline_run(offline, run->progress->tick + TICKS_PER_MINUTE - 1));
    enum verdict verdict;
    json_t *summary = run_case_summary(run, &verdict);
    ck_assert_msg(summary && verdict == VERDICT_PASS, "%s", json_dumps(summary, JSON_COMPACT));
    const double distance_m = json_number_value(json_at(summary, "measures.distance.value"));
    json_decref(summary);
    return distance_m;
}

struct holdings {
    size_t heap_bytes;
    int descriptors;
};

static struct holdings holdings_now(void)
{
    const struct mallinfo2 heap = mallinfo2();
    struct holdings holdings = {.heap_bytes = heap.uordblks + heap.hblkhd};
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        holdings.descriptors++;
    ck_assert(folder && closedir(folder) == 0);
    return holdings;
}

static void check_frame_counts(const struct run *run, int64_t ticks)
{
    const struct bus *bus = &run->network->buses[0];
    for (const struct sender *sender = bus->senders; sender < bus->senders + bus->sender_count; sender++)
        ck_assert_int_eq((int64_t)sender->state->frames,
                         FIRST_COUNT + ticks * run->step_ns / sender->period_ns);
    for (size_t i = 0; i < bus->receiver_count; i++) {
        const struct reception *reception = &bus->receivers[i].state->reception;
        assert_near((double)reception->frames, (double)FIRST_COUNT + (double)ticks / 10, 1);
        ck_assert(reception->timeouts + reception->counter_errors + reception->checksum_errors == 0);
    }
}

START_TEST(time_stays_exact_and_memory_flat_past_two_to_the_32)
{
    const long minutes = drill_setting("DRILL_MINUTES", 3);
    struct offline offline;
    struct run *run = aged_run(&offline);
    struct changes *changes = changes_new(run);
    struct load client = {};
    json_t *request =
        change_request_play(&client, &(struct run_request){.path = scratch_file("stop.yaml", stop_on_snow)});
    const double first_distance_m = play_a_minute(&offline, changes, request);
    assert_contains(VPLANT("replay", scratch_path("run.mf4")).out, "identical");

    struct holdings warm = {}, now = {};
    for (long minute = 1; minute < minutes; minute++) {
        assert_within_share(play_a_minute(&offline, changes, request), first_distance_m, 0.05);
        now = holdings_now();
        warm = minute == 1 ? now : warm;
        ck_assert_uint_le(now.heap_bytes, warm.heap_bytes + MOST_GROWTH_BYTES);
        ck_assert_int_eq(now.descriptors, warm.descriptors);
    }
    if (getenv("DRILL_MINUTES"))
        printf("heap: %zu bytes after 2 minutes, %zu after %ld\n", warm.heap_bytes, now.heap_bytes, minutes);
    const int64_t ticks = minutes * TICKS_PER_MINUTE;
    check_frame_counts(run, ticks);
    enum verdict verdict;
    json_t *summary = run_finish(run, nullptr, &verdict);
    ck_assert_int_eq(verdict, VERDICT_PASS);
    ck_assert_int_eq(json_integer_value(json_at(summary, "steps")), FIRST_TICK + ticks - 1);
    ck_assert_int_gt(json_integer_value(json_at(summary, "buses.0.sent")), TWO_TO_32);
    ck_assert_int_eq(drill_last_row(drill_segment("run*.mf4", 0)), FIRST_TICK + ticks - 10);
    assert_contains(VPLANT("replay", drill_segment("run*.mf4", 0)).out, "identical");
    json_decref(summary);
    json_decref(request);
    changes_free(changes);
    load_free(&client);
}
END_TEST

SUITE(long_run)
{
    tcase_add_test(tests, time_stays_exact_and_memory_flat_past_two_to_the_32);
}
