/* This file replaces the test program's allocator with one that counts. */
#include "io/live/session.h"
#include "tests/support/live.h"

#include <stdlib.h>
#include <sys/socket.h>

enum { TICKS = 10000 };

static atomic_bool counting;
static pthread_t counted_thread;
static atomic_int allocations;

static void count_allocation(void)
{
    if (counting && pthread_equal(pthread_self(), counted_thread))
        allocations++;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || __has_feature(address_sanitizer) || \
    __has_feature(thread_sanitizer)
/* A sanitizer owns the allocator, and faults its shadow pages in as they are needed. */
static const bool faults_are_ours = false;

[[gnu::visibility("default")]] void __sanitizer_malloc_hook(const volatile void *, size_t);
void __sanitizer_malloc_hook(const volatile void *, size_t)
{
    count_allocation();
}
#else
static const bool faults_are_ours = true;

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

#pragma GCC visibility push(default)
void *malloc(size_t size)
{
    count_allocation();
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    count_allocation();
    return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    count_allocation();
    return __libc_realloc(memory, size);
}
#pragma GCC visibility pop
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static void count_in(pthread_t thread)
{
    counted_thread = thread;
    counting = true;
}

START_TEST(the_count_sees_allocations_inside_libraries)
{
    count_in(pthread_self());
    json_decref(json_object());
    ck_assert_int_gt(allocations, 0);
}
END_TEST

static void change(struct session *session, struct changes *changes, const char *text)
{
    struct problem problem;
    json_t *request = json_loads(text, 0, nullptr);
    ck_assert_msg(session_change(session, changes, request, &problem), "%s", problem.text);
    json_decref(request);
}

START_TEST(ten_thousand_ticks_neither_allocate_nor_fault)
{
    if (_i)
        live_drop_rights();
    struct load load = {};
    const struct live_peer peer = live_peer_open();
    const char *const overrides[] = {peer.override, "step=0.1 ms",
                                     "events=[{at: 0.3 s, over: 0.2 s, set: {input.steering_angle: 90 deg}}]",
                                     "checks=[{always: body.vx > 0}]", nullptr};
    struct run *run = run_load(&load, &(struct run_request){.path = LIVE_BENCH, .overrides = overrides});
    struct session *session = run ? session_open(run, false) : nullptr;
    ck_assert_msg(session, "%s", load.problem.text);
    const struct log_request log = {
        .paths = NAMES(scratch_path("run.mf4")), .real_time = true, .tick_cpu = session_cpu(session)};
    struct changes *changes = changes_new(run);
    count_in(session->supervisor->task.thread);
    ck_assert_msg(run_open_log(run, &log) && session_start(session), "%s", load.problem.text);

    change(session, changes, "{\"command\": \"set\", \"name\": \"vehicle.mass\", \"value\": 1700}");
    change(session, changes, "{\"command\": \"set\", \"name\": \"input.throttle\", \"value\": 0.1}");
    while (session->supervisor->task.timing.ticks < TICKS) {
        char datagram[1500];
        if (recv(peer.socket, datagram, sizeof datagram, 0) > 0)
            live_peer_send(&peer, 16, 100);
    }
    counting = false; /* ending a thread may allocate */
    const uint64_t logged_bytes = recorder_status(run->recorder).written_bytes;
    session_stop(session);
    enum verdict verdict;
    json_t *summary = run_finish(run, session_close(session), &verdict);

    ck_assert_int_eq(allocations, 0);
    /* An emulator's own page faults are counted against the thread. */
    if (faults_are_ours && !is_emulated())
        ck_assert_uint_eq(session->supervisor->task.page_faults, 0);
    ck_assert(!_i || json_is_false(json_at(summary, "timing.sched_fifo")));
    ck_assert_int_gt(json_integer_value(json_at(summary, "buses.0.received")), 10);
    ck_assert_uint_gt(logged_bytes, 100000);
    ck_assert(*signal_find(&run->signals, "input.steering_angle")->value > 0);
    json_decref(summary);
    changes_free(changes);
    load_free(&load);
}
END_TEST

SUITE(tick_memory)
{
    tcase_add_test(tests, the_count_sees_allocations_inside_libraries);
    tcase_add_loop_test(tests, ten_thousand_ticks_neither_allocate_nor_fault, 0, 2);
}
