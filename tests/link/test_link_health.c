/* What no simulated bus does of itself: echoes that vanish or come out of order, and a transport that breaks.
 */
#include "io/can/transport/transport.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define MS INT64_C(1000000)

/* Plain members, so that the thread sanitizer sees any use by both threads at once. */
static struct scripted {
    struct transport transport;
    struct transport_report next_report;
    bool swallows, peer_talks, closed;
    canid_t peer_id;
    enum link_send_result send_result;
    enum link_state open_result;
    size_t writes, uses_while_closed;
} wire;

static struct arena arena;
static struct link *link;
static struct problem news;
static int64_t now_ns, id_count = 64;

static size_t wire_receive(struct transport *, int64_t time_ns, struct timed_frame *frames, size_t,
                           struct transport_report *report)
{
    wire.uses_while_closed += wire.closed;
    *report = wire.next_report;
    wire.next_report = (struct transport_report){};
    frames[0] = (struct timed_frame){.time_ns = time_ns, .frame.can_id = wire.peer_id};
    return wire.peer_talks;
}

static enum link_send_result wire_send(struct transport *, int64_t, const struct canfd_frame *frame)
{
    wire.uses_while_closed += wire.closed;
    wire.writes++;
    if (wire.send_result == LINK_ACCEPTED && !wire.swallows)
        transport_confirm(&wire.next_report, frame);
    return wire.send_result;
}

static enum link_state wire_open(struct transport *, struct problem *problem)
{
    wire.closed = wire.open_result != LINK_LISTENING;
    problem_set(problem, "can0 is %s", link_state_name(wire.open_result));
    return wire.open_result;
}

static void wire_close(struct transport *)
{
    wire.closed = true;
}

static void build_link(void)
{
    static const struct transport_ops ops = {
        .receive = wire_receive, .send = wire_send, .open = wire_open, .close = wire_close, .confirms = true};
    wire = (struct scripted){.transport.ops = &ops, .peer_id = 0x100, .open_result = LINK_LISTENING};
    static const canid_t our_id = 0x200;
    const struct link_config config = {
        .bus_name = "chassis", .interface = "can0", .sent_ids = &our_id, .sent_id_count = 1};
    link = link_new(&config, &wire.transport, &arena);
}

static void free_link(void)
{
    arena_free(&arena);
}

static void run_ticks(int ticks)
{
    for (int i = 0; i < ticks; i++, now_ns += MS) {
        struct timed_frame frame;
        link_receive(link, now_ns, &frame, 1);
        link_send(link, now_ns, &(struct canfd_frame){.can_id = 0x200 + (canid_t)(now_ns / MS % id_count)});
    }
}

static void expect_once(const char *part)
{
    ck_assert(link_supervise(link, &news));
    assert_contains(news.text, part);
    ck_assert(!link_supervise(link, &news));
}

START_TEST(a_probe_finds_that_echoes_were_lost)
{
    id_count = _i ? 64 : 1; /* with one id, all frames are alike */
    wire.swallows = true;
    run_ticks(50);
    wire.swallows = false;
    run_ticks(200);
    const struct link_status status = link_status(link);
    ck_assert(status.state == LINK_UP && status.lost == LINK_IN_FLIGHT_CAP && status.sent > 40);
}

START_TEST(probes_go_on_only_while_another_node_is_heard)
{
    wire.swallows = true;
    run_ticks(60000);
    ck_assert_uint_eq(wire.writes, LINK_STALE_CAP);
    expect_once("is silent: no ACK");
    wire.swallows = false;
    wire.peer_talks = true;
    run_ticks(360);
    expect_once("resumed");
    ck_assert_uint_eq(link_status(link).lost, LINK_STALE_CAP);
}

START_TEST(one_lost_frame_is_counted)
{
    id_count = 2;
    wire.swallows = true;
    run_ticks(1);
    wire.swallows = false;
    run_ticks(200);
    ck_assert(link_status(link).lost == 1 && link_status(link).sent == 199);
}

START_TEST(echoes_out_of_order_lose_nothing)
{
    wire.swallows = true;
    run_ticks(1);
    wire.swallows = false;
    run_ticks(20);
    transport_confirm(&wire.next_report, &(struct canfd_frame){.can_id = 0x200});
    run_ticks(500);
    ck_assert(link_status(link).lost == 0 && link_status(link).sent == 520);
}

START_TEST(an_overflow_frees_the_cap)
{
    wire.swallows = true;
    run_ticks(20);
    wire.swallows = false;
    wire.next_report.dropped = 30;
    run_ticks(2);
    ck_assert(link_status(link).sent == 1 && link_status(link).receive_dropped == 30);
}

START_TEST(a_queue_that_stays_full_is_named)
{
    wire.send_result = LINK_BUSY;
    run_ticks(1000);
    expect_once("transmit queue is full");
    wire.send_result = LINK_ACCEPTED;
    run_ticks(260);
    expect_once("resumed");
    ck_assert_uint_eq(link_status(link).lost, 0);
}

START_TEST(an_outage_is_told_once_and_followed_by_listening)
{
    wire.send_result = LINK_UNAVAILABLE;
    wire.open_result = LINK_DOWN;
    run_ticks(10);
    expect_once("bus \"chassis\": can0 is down");
    wire.open_result = LINK_MISSING;
    expect_once("can0 is missing");
    run_ticks(10);
    wire.send_result = LINK_ACCEPTED;
    wire.open_result = LINK_LISTENING;
    expect_once("listening");
    run_ticks(500);
    ck_assert_uint_eq(wire.writes, 1);
    run_ticks(1);
    ck_assert_uint_eq(wire.writes, 2);
    expect_once("resumed");
    ck_assert(wire.uses_while_closed == 0 && link_status(link).interruptions == 1);
}

START_TEST(an_outage_between_two_looks_is_still_told)
{
    wire.next_report.last_event = TRANSPORT_BROKEN;
    run_ticks(1);
    expect_once("can0 was down or gone for a moment; listening");
}

static void hear_our_id_for(int ticks)
{
    wire.peer_id = 0x200;
    wire.peer_talks = true;
    run_ticks(ticks);
    wire.peer_talks = false;
}

START_TEST(an_earlier_runs_leftovers_are_no_conflict)
{
    wire.send_result = LINK_BUSY;
    run_ticks(1000);
    wire.send_result = LINK_ACCEPTED;
    hear_our_id_for(10);
    run_ticks(590);
    ck_assert(link_status(link).state == LINK_LISTENING && link_status(link).sent == 0);
    run_ticks(2);
    ck_assert(link_status(link).state == LINK_UP && link_status(link).sent == 1);
    hear_our_id_for(1);
    ck_assert_int_eq(link_status(link).state, LINK_CONFLICT);
}

START_TEST(a_car_that_is_switched_on_gets_no_new_frame)
{
    wire.swallows = true;
    run_ticks(1000);
    const size_t writes = wire.writes;
    hear_our_id_for(101);
    run_ticks(1000);
    ck_assert(link_status(link).state == LINK_CONFLICT && wire.writes == writes);
}

static void *supervise(void *stop)
{
    while (!atomic_load((atomic_bool *)stop)) {
        link_supervise(link, &news);
        sched_yield();
    }
    return nullptr;
}

START_TEST(reopening_never_overlaps_a_tick)
{
    atomic_bool stop = false;
    pthread_t supervisor;
    wire.send_result = LINK_UNAVAILABLE;
    ck_assert_int_eq(pthread_create(&supervisor, nullptr, supervise, &stop), 0);
    while (link_status(link).interruptions < 100) {
        run_ticks(100);
        sched_yield();
    }
    atomic_store(&stop, true);
    pthread_join(supervisor, nullptr);
    ck_assert_uint_eq(wire.uses_while_closed, 0);
}

SUITE(link_health)
{
    tcase_add_checked_fixture(tests, build_link, free_link);
    tcase_add_loop_test(tests, a_probe_finds_that_echoes_were_lost, 0, 2);
    tcase_add_test(tests, one_lost_frame_is_counted);
    tcase_add_test(tests, probes_go_on_only_while_another_node_is_heard);
    tcase_add_test(tests, echoes_out_of_order_lose_nothing);
    tcase_add_test(tests, an_overflow_frees_the_cap);
    tcase_add_test(tests, a_queue_that_stays_full_is_named);
    tcase_add_test(tests, an_outage_is_told_once_and_followed_by_listening);
    tcase_add_test(tests, an_outage_between_two_looks_is_still_told);
    tcase_add_test(tests, an_earlier_runs_leftovers_are_no_conflict);
    tcase_add_test(tests, a_car_that_is_switched_on_gets_no_new_frame);
    tcase_add_test(tests, reopening_never_overlaps_a_tick);
}
