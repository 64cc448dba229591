#include "io/can/link.h"
#include "io/can/transport/cannelloni.h"
#include "plant/base/random.h"
#include "rt/clock.h"
#include "tests/support/support.h"
#include "tests/support/wire.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MS INT64_C(1000000)

static const canid_t our_id = 0x200;
static struct arena arena;
static struct link_config config;
static struct link *plant;
static struct problem problem;
static struct timed_frame heard[64];
static int peer;
static uint16_t plant_port, peer_port;

static const struct canfd_frame samples[] = {
    {.can_id = 0x123, .len = 2, .data = {0xAB, 0xCD}},
    {.can_id = 0x18FF0001 | CAN_EFF_FLAG, .len = 0},
    {.can_id = 0x7FF | CAN_RTR_FLAG, .len = 8},
    {.can_id = 0x001,
     .len = 12,
     .flags = CANFD_FDF | CANFD_BRS,
     .data = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}},
};
static const char sample_datagram[] =
    "\x02\x00\x00\x00\x04"
    "\x00\x00\x01\x23\x02\xAB\xCD"
    "\x98\xFF\x00\x01\x00"
    "\x40\x00\x07\xFF\x08"
    "\x00\x00\x00\x01\x8C\x05\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0A\x0B\x0C";
enum { SAMPLE_BYTES = sizeof sample_datagram - 1 };

static void open_plant(void)
{
    peer = loopback_socket("127.0.0.1", &peer_port);
    close(loopback_socket("127.0.0.1", &plant_port));
    config = (struct link_config){
        .bus_name = "chassis", .bitrate_bps = 500e3, .sent_ids = &our_id, .sent_id_count = 1};
    config.interface = formatted("udp:%d:127.0.0.1:%d", plant_port, peer_port);
    plant = link_open(&config, &arena, &problem);
    ck_assert_msg(plant, "%s", problem.text);
}

static void close_plant(void)
{
    link_close(plant);
    close(peer);
    arena_free(&arena);
}

static size_t receive(int64_t now_ns)
{
    return link_receive(plant, now_ns, heard, COUNT_OF(heard));
}

static void tick_through_listening(void)
{
    receive(0);
    receive(500 * MS);
}

static void peer_sends(canid_t id, uint32_t first, uint32_t count)
{
    struct cannelloni_writer writer = {};
    for (uint32_t i = 0; i < count; i++) {
        const struct canfd_frame frame = numbered_frame(id, first + i);
        cannelloni_append(&writer, &frame);
    }
    loopback_send(peer, plant_port, writer.bytes, cannelloni_finish(&writer));
}

START_TEST(a_tick_sends_one_datagram_in_the_wire_format)
{
    ck_assert_int_eq(link_send(plant, 0, &samples[0]), LINK_UNAVAILABLE);
    tick_through_listening();
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        ck_assert_int_eq(link_send(plant, 500 * MS, &samples[i]), LINK_ACCEPTED);
    link_flush(plant);
    char bytes[100];
    ck_assert_int_eq(recv(peer, bytes, sizeof bytes, 0), SAMPLE_BYTES);
    ck_assert_mem_eq(bytes, sample_datagram, SAMPLE_BYTES);
    ck_assert_uint_eq(link_status(plant).sent, COUNT_OF(samples));
}

START_TEST(a_full_datagram_refuses_until_the_next_tick)
{
    const struct canfd_frame frame = numbered_frame(our_id, 0);
    tick_through_listening();
    while (link_send(plant, 500 * MS, &frame) == LINK_ACCEPTED) {
    }
    link_flush(plant);
    ck_assert_uint_eq(link_status(plant).sent, (1472 - 5) / 13);
    ck_assert_int_eq(link_send(plant, 501 * MS, &frame), LINK_ACCEPTED);
}

START_TEST(frames_arrive_with_the_kernels_time)
{
    usleep(50000); /* Linux turns its time stamps on in the background */
    loopback_send(peer, plant_port, sample_datagram, SAMPLE_BYTES);
    usleep(20000);
    ck_assert_uint_eq(receive(10000 * MS), COUNT_OF(samples));
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        ck_assert_mem_eq(&heard[i].frame, &samples[i], sizeof samples[i]);
    ck_assert(heard[0].time_ns <= 9980 * MS && heard[0].time_ns > 0);
}

START_TEST(a_burst_is_read_in_order_over_several_ticks)
{
    for (uint32_t i = 0; i < 3; i++)
        peer_sends(0x100, 100 * i, 100);
    uint32_t next = 0;
    for (int tick = 0; tick < 5; tick++) {
        const size_t count = receive(tick * MS);
        ck_assert_uint_eq(count, tick < 4 ? 64 : 44);
        for (size_t i = 0; i < count; i++)
            next += frame_number(&heard[i].frame) == next;
    }
    ck_assert_uint_eq(next, 300);
}

START_TEST(every_datagram_of_a_flood_is_received_or_counted)
{
    for (uint32_t i = 0; i < 20000; i++)
        peer_sends(0x100, i, 1);
    while (receive(0)) {
    }
    const struct link_status status = link_status(plant);
    ck_assert_uint_gt(status.receive_dropped, 0);
    ck_assert_uint_eq(status.received + status.receive_dropped, 20000);
}

START_TEST(cut_datagrams_are_counted_and_give_only_whole_frames)
{
    for (size_t size = 0; size < SAMPLE_BYTES; size++) {
        loopback_send(peer, plant_port, sample_datagram, size);
        ck_assert_uint_eq(receive(0), (size_t)((size >= 12) + (size >= 17) + (size >= 22)));
    }
    ck_assert_uint_eq(link_status(plant).error_frames, SAMPLE_BYTES);
}

START_TEST(damaged_datagrams_never_give_an_impossible_frame)
{
    uint64_t seed = 1;
    size_t whole = 0, impossible = 0;
    uint8_t *bytes = malloc(SAMPLE_BYTES); /* exact, for the address sanitizer */
    for (int round = 0; round < 100000; round++) {
        memcpy(bytes, sample_datagram, SAMPLE_BYTES);
        for (int i = 0; i < 3; i++)
            bytes[random_bits(&seed) % SAMPLE_BYTES] = (uint8_t)random_bits(&seed);
        struct cannelloni_reader reader;
        struct canfd_frame frame;
        for (cannelloni_begin(&reader, bytes, SAMPLE_BYTES);
             reader.frames_left && cannelloni_read(&reader, &frame);) {
            whole++;
            impossible += frame.len > (frame.flags & CANFD_FDF ? 64 : 8);
        }
    }
    free(bytes);
    ck_assert(whole > 0 && impossible == 0);
}

START_TEST(only_the_peers_address_is_heard_and_only_loopback_is_bound)
{
    uint16_t port;
    const int stranger = loopback_socket("127.0.0.2", &port);
    loopback_send(stranger, plant_port, sample_datagram, SAMPLE_BYTES);
    ck_assert_uint_eq(receive(0), 0);
    ck_assert_uint_eq(link_status(plant).error_frames, 1);

    /* This would fail beside a socket that is bound to every address. */
    const struct sockaddr_in beside = {AF_INET, htons(plant_port), {inet_addr("127.0.0.2")}, {}};
    const int neighbour = socket(AF_INET, SOCK_DGRAM, 0);
    ck_assert(neighbour >= 0 && bind(neighbour, (const struct sockaddr *)&beside, sizeof beside) == 0);
}

START_TEST(the_start_waits_half_a_second)
{
    link_close(plant);
    const int64_t before_ns = monotonic_ns();
    plant = link_open(&config, &arena, &problem);
    peer_sends(0x100, 0, 3);
    ck_assert(link_await_clear(plant, &problem));
    ck_assert_int_ge(monotonic_ns() - before_ns, 500 * MS);
    ck_assert(link_status(plant).state == LINK_UP && receive(0) == 0);
}

START_TEST(the_start_is_refused_when_our_id_is_on_the_bus)
{
    peer_sends(our_id, 0, 1);
    ck_assert(!link_await_clear(plant, &problem));
    assert_contains(problem.text, "sends id 0x200");
}

START_TEST(a_reset_after_a_conflict_listens_again)
{
    tick_through_listening();
    peer_sends(our_id, 0, 1);
    receive(501 * MS);
    ck_assert_int_eq(link_send(plant, 501 * MS, &samples[0]), LINK_UNAVAILABLE);
    link_reset(plant);
    receive(0);
    receive(499 * MS);
    ck_assert_int_eq(link_status(plant).state, LINK_LISTENING);
    receive(500 * MS);
    ck_assert_int_eq(link_status(plant).state, LINK_UP);
}

START_TEST(a_service_waits_for_a_port_that_is_taken)
{
    ck_assert(!link_open(&config, &arena, &problem));
    assert_contains(problem.text, formatted("bus \"chassis\": cannot listen on UDP port %d", plant_port));
    config.may_start_down = true;
    struct link *second = link_open(&config, &arena, &problem);
    ck_assert(link_await_clear(second, &problem) && link_supervise(second, &problem));
    assert_contains(problem.text, "stop the program that holds it");
    link_close(plant);
    ck_assert(link_supervise(second, &problem) && link_status(second).state == LINK_LISTENING);
    link_close(second);
}

START_TEST(bad_interfaces_are_explained)
{
    static const char *const bad[] = {"",
                                      "can 0",
                                      "a_name_of_16_chr",
                                      "tcp:1:localhost:2",
                                      "udp:",
                                      "udp:20000",
                                      "udp:20000::20001",
                                      "udp:0:localhost:1",
                                      "udp:1:localhost:65536",
                                      "udp:1:localhost:2x",
                                      "udp:-1:localhost:2"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        config.interface = bad[i];
        ck_assert(!link_config_check(&config, &problem));
        assert_contains(problem.text, "udp:LOCAL_PORT:HOST:PORT");
    }
    config.interface = formatted("udp:%d:127.0.0.1:%d", peer_port, peer_port);
    ck_assert(!link_open(&config, &arena, &problem));
    assert_contains(problem.text, "send to itself");
    config.interface = "no_such_can";
    ck_assert(!link_open(&config, &arena, &problem));
    assert_contains(problem.text, "\"no_such_can\"");
}

SUITE(udp)
{
    tcase_add_checked_fixture(tests, open_plant, close_plant);
    tcase_add_test(tests, a_tick_sends_one_datagram_in_the_wire_format);
    tcase_add_test(tests, a_full_datagram_refuses_until_the_next_tick);
    tcase_add_test(tests, a_burst_is_read_in_order_over_several_ticks);
    if (!is_emulated()) { /* qemu-user passes on neither a socket's time stamps nor its drop count */
        tcase_add_test(tests, frames_arrive_with_the_kernels_time);
        tcase_add_test(tests, every_datagram_of_a_flood_is_received_or_counted);
    }
    tcase_add_test(tests, cut_datagrams_are_counted_and_give_only_whole_frames);
    tcase_add_test(tests, damaged_datagrams_never_give_an_impossible_frame);
    tcase_add_test(tests, only_the_peers_address_is_heard_and_only_loopback_is_bound);
    tcase_add_test(tests, the_start_waits_half_a_second);
    tcase_add_test(tests, the_start_is_refused_when_our_id_is_on_the_bus);
    tcase_add_test(tests, a_reset_after_a_conflict_listens_again);
    tcase_add_test(tests, a_service_waits_for_a_port_that_is_taken);
    tcase_add_test(tests, bad_interfaces_are_explained);
}
