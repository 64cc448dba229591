/* The simulated bus, and through it the health logic that every link shares. */
#include "io/can/sim_bus.h"
#include "io/can/transport/playback.h"
#include "tests/support/support.h"
#include "tests/support/wire.h"

#define US INT64_C(1000)
#define MS INT64_C(1000000)

static const canid_t plant_ids[] = {0x200, 0x18FF0001 | CAN_EFF_FLAG, 0x0CF00400 | CAN_EFF_FLAG};
static const struct link_config plant_config = {.bus_name = "chassis",
                                                .bitrate_bps = 500e3,
                                                .data_bitrate_bps = 2e6,
                                                .sent_ids = plant_ids,
                                                .sent_id_count = 3};

static struct arena arena;
static struct sim_bus *bus;
static struct link *plant, *ecu;
static struct timed_frame heard[64];
static struct problem news;
static int64_t now_ns;

static void build_bench(void)
{
    bus = sim_bus_new(&plant_config, &arena);
    plant = sim_bus_attach(bus, &plant_config);
    ecu = sim_bus_attach(bus, &(struct link_config){.bus_name = "chassis"});
    now_ns = 0;
}

static void free_bench(void)
{
    arena_free(&arena);
}

static enum link_send_result offer(struct link *link, canid_t id)
{
    const struct canfd_frame frame = numbered_frame(id, (uint32_t)(now_ns / MS));
    return link_send(link, now_ns, &frame);
}

static size_t receive(struct link *link)
{
    return link_receive(link, now_ns, heard, COUNT_OF(heard));
}

/* The plant offers a frame, numbered by its millisecond, in every tick. Gives how many the ECU heard. */
static size_t run_ticks(int64_t ticks)
{
    size_t count = 0;
    for (int64_t i = 0; i < ticks; i++, now_ns += MS) {
        receive(plant);
        count += receive(ecu);
        offer(plant, 0x200);
        link_flush(plant);
    }
    return count;
}

static void expect_news(enum link_state state, const char *part)
{
    ck_assert_str_eq(link_state_name(link_status(plant).state), link_state_name(state));
    ck_assert(link_supervise(plant, &news));
    assert_contains(news.text, part);
    ck_assert(!link_supervise(plant, &news));
}

START_TEST(frame_times_match_the_published_worst_cases)
{
    static const struct {
        struct canfd_frame frame;
        double time_us;
    } cases[] = {
        {{.can_id = 1, .len = 0}, 55 * 2},
        {{.can_id = 1, .len = 8}, 135 * 2},
        {{.can_id = 1 | CAN_RTR_FLAG, .len = 8}, 55 * 2},
        {{.can_id = 1 | CAN_EFF_FLAG, .len = 8}, 160 * 2},
        {{.can_id = 1, .len = 8, .flags = CANFD_FDF | CANFD_BRS}, 124.5},
        {{.can_id = 1, .len = 64, .flags = CANFD_FDF | CANFD_BRS}, 407},
        {{.can_id = 1, .len = 64, .flags = CANFD_FDF}, 712 * 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(link_frame_time_s(&plant_config, &cases[i].frame) * 1e6, cases[i].time_us, 1e-9);
}

START_TEST(frames_take_their_time_and_are_sent_when_confirmed)
{
    offer(plant, 0x200);
    offer(plant, 0x200);
    now_ns = 269 * US;
    ck_assert_uint_eq(receive(ecu) + receive(plant) + link_status(plant).sent, 0);
    now_ns = MS;
    ck_assert_uint_eq(receive(ecu), 2);
    ck_assert(heard[0].time_ns == 270 * US && heard[1].time_ns == 540 * US);
    ck_assert_uint_eq(receive(plant), 0);
    ck_assert_uint_eq(link_status(plant).sent, 2);
}

START_TEST(the_dominant_id_wins_arbitration)
{
    const canid_t same_base = 0x100 << 18 | CAN_EFF_FLAG;
    const canid_t by_priority[] = {0x100 | CAN_EFF_FLAG, 0x100, 0x100 | CAN_RTR_FLAG, same_base,
                                   same_base + 1,        0x101};
    const size_t turns[] = {3, 5, 0, 2, 4, 1};
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        offer(sim_bus_attach(bus, &plant_config), by_priority[turns[i]]);
    now_ns = 5 * MS;
    ck_assert_uint_eq(receive(ecu), COUNT_OF(by_priority));
    for (size_t i = 0; i < COUNT_OF(by_priority); i++)
        ck_assert_uint_eq(heard[i].frame.can_id, by_priority[i]);
}

START_TEST(a_frame_on_the_wire_is_not_interrupted)
{
    offer(plant, 0x200);
    now_ns = 10 * US;
    offer(ecu, 0x001);
    now_ns = MS;
    ck_assert_uint_eq(receive(plant), 1);
    ck_assert_int_eq(heard[0].time_ns, 540 * US);
}

START_TEST(a_saturated_bus_carries_its_bit_rate_and_loses_nothing)
{
    size_t count = 0;
    for (; now_ns <= 1000 * MS; now_ns += MS) {
        receive(plant);
        count += receive(ecu);
        while (offer(plant, 0x200) == LINK_ACCEPTED) {
        }
    }
    ck_assert_uint_eq(count, 500000 / 135);
    const struct link_status status = link_status(plant);
    ck_assert(status.state == LINK_UP && status.lost == 0 && status.refused == 1001);
}

START_TEST(an_hour_without_ack_leaves_no_more_stale_frames_than_the_cap)
{
    run_ticks(100);
    sim_bus_set_ack(bus, false);
    ck_assert_uint_eq(run_ticks(3600 * 1000), 0);
    expect_news(LINK_NO_ACK, "no ACK");

    const uint32_t power_up_ms = (uint32_t)(now_ns / MS);
    size_t stale = 0, fresh = 0;
    sim_bus_set_ack(bus, true);
    for (int tick = 0; tick < 20; tick++) {
        const size_t count = run_ticks(1);
        for (size_t i = 0; i < count; i++)
            *(frame_number(&heard[i].frame) < power_up_ms ? &stale : &fresh) += 1;
    }
    ck_assert_uint_eq(stale, LINK_STALE_CAP);
    ck_assert_uint_ge(fresh, 16);
    ck_assert_uint_eq(link_status(plant).lost, 0);
    expect_news(LINK_UP, "resumed");
}

START_TEST(a_short_silence_or_a_stall_of_ours_is_no_news)
{
    sim_bus_set_ack(bus, false);
    run_ticks(1);
    now_ns += 5000 * MS;
    run_ticks(90);
    ck_assert(!link_supervise(plant, &news));
    sim_bus_set_ack(bus, true);
    ck_assert_uint_ge(run_ticks(5), LINK_IN_FLIGHT_CAP);
}

START_TEST(bus_off_loses_the_queue_and_a_restart_resumes_with_fresh_frames)
{
    run_ticks(10);
    sim_bus_set_bus_off(bus, plant, true);
    ck_assert_uint_eq(run_ticks(10000), 0);
    expect_news(LINK_BUS_OFF, "bus-off");
    sim_bus_set_bus_off(bus, plant, false);
    ck_assert_uint_eq(run_ticks(2), 1);
    ck_assert_uint_eq(frame_number(&heard[0].frame), 10010);
    expect_news(LINK_UP, "resumed");
    const struct link_status status = link_status(plant);
    ck_assert(status.lost == 1 + LINK_STALE_CAP && status.interruptions == 1 && status.error_frames == 2);
}

START_TEST(a_bus_off_between_two_looks_is_still_told)
{
    sim_bus_set_bus_off(bus, plant, true);
    sim_bus_set_bus_off(bus, plant, false);
    run_ticks(2);
    ck_assert(link_supervise(plant, &news));
    assert_contains(news.text, "bus-off");
    expect_news(LINK_UP, "resumed");
}

START_TEST(another_sender_of_our_id_silences_us_until_a_reset)
{
    offer(ecu, plant_ids[_i]);
    run_ticks(3);
    static const char *const shown[] = {"id 0x200,", "id 0x18FF0001,", "id 0x0CF00400,"};
    expect_news(LINK_CONFLICT, shown[_i]);
    ck_assert_uint_eq(link_status(plant).conflict_id, plant_ids[_i]);
    ck_assert_uint_eq(run_ticks(5000), 0);
    link_reset(plant);
    ck_assert_uint_eq(run_ticks(2), 1);
}

START_TEST(remote_frames_and_the_other_id_length_are_no_conflict)
{
    offer(ecu, 0x200 | CAN_RTR_FLAG);
    offer(ecu, 0x200 | CAN_EFF_FLAG);
    offer(ecu, plant_ids[1] | CAN_RTR_FLAG);
    run_ticks(3);
    ck_assert(link_status(plant).state == LINK_UP && link_status(plant).received == 3);
}

START_TEST(a_full_receive_buffer_drops_the_newest_and_counts_them)
{
    uint32_t taken = 0, next = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        const struct canfd_frame frame = numbered_frame(0x100, i);
        taken += sim_bus_inject(bus, 0, &frame);
    }
    for (size_t count; (count = receive(plant));)
        for (size_t i = 0; i < count; i++)
            next += frame_number(&heard[i].frame) == next;
    ck_assert(taken < 1000 && next == taken);
    ck_assert_uint_eq(link_status(plant).receive_dropped, 1000 - taken);
}

START_TEST(playback_gives_each_tick_its_frames_and_takes_all)
{
    const struct timed_frame log[] = {
        {.tick = 0, .bus = 1, .frame = {.can_id = 0x100}},
        {.tick = 0, .bus = 1, .sent = true, .frame = {.can_id = 0x201}},
        {.tick = 2, .bus = 0, .frame = {.can_id = 0x101}},
        {.tick = 2, .bus = 1, .time_ns = 1500 * US, .frame = {.can_id = 0x200}},
    };
    struct playback *playback = playback_new(&plant_config, 1, MS, &arena);
    struct link *link = playback_link(playback);
    playback_feed(playback, log, COUNT_OF(log));
    static const size_t expected[] = {1, 0, 1, 0};
    for (size_t tick = 0; tick < COUNT_OF(expected); tick++, now_ns += MS) {
        ck_assert_uint_eq(receive(link), expected[tick]);
        for (int i = 0; i < 50; i++)
            offer(link, 0x200);
        link_flush(link);
    }
    ck_assert(heard[0].frame.can_id == 0x200 && heard[0].time_ns == 1500 * US);
    ck_assert_uint_eq(link_status(link).sent, 200);
}

SUITE(sim_bus)
{
    tcase_add_checked_fixture(tests, build_bench, free_bench);
    tcase_add_test(tests, frame_times_match_the_published_worst_cases);
    tcase_add_test(tests, frames_take_their_time_and_are_sent_when_confirmed);
    tcase_add_test(tests, the_dominant_id_wins_arbitration);
    tcase_add_test(tests, a_frame_on_the_wire_is_not_interrupted);
    tcase_add_test(tests, a_saturated_bus_carries_its_bit_rate_and_loses_nothing);
    tcase_add_test(tests, an_hour_without_ack_leaves_no_more_stale_frames_than_the_cap);
    tcase_add_test(tests, a_short_silence_or_a_stall_of_ours_is_no_news);
    tcase_add_test(tests, bus_off_loses_the_queue_and_a_restart_resumes_with_fresh_frames);
    tcase_add_test(tests, a_bus_off_between_two_looks_is_still_told);
    tcase_add_loop_test(tests, another_sender_of_our_id_silences_us_until_a_reset, 0, COUNT_OF(plant_ids));
    tcase_add_test(tests, remote_frames_and_the_other_id_length_are_no_conflict);
    tcase_add_test(tests, a_full_receive_buffer_drops_the_newest_and_counts_them);
    tcase_add_test(tests, playback_gives_each_tick_its_frames_and_takes_all);
}
