#include "plant/base/random.h"
#include "rt/ring.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

enum { CAPACITY = 4096, RECORDS = 20000, LARGEST = 200 };
static uint64_t memory[CAPACITY / 8];
static struct ring ring;

START_TEST(a_full_ring_refuses_until_a_record_is_released)
{
    ring_init(&ring, memory, CAPACITY);
    size_t size;
    ck_assert_ptr_null(ring_peek(&ring, &size));
    ck_assert_ptr_null(ring_reserve(&ring, SIZE_MAX));
    int count = 0;
    for (; ring_reserve(&ring, 56); count++)
        ring_commit(&ring);
    ck_assert_int_eq(count, CAPACITY / 64);
    ck_assert_ptr_nonnull(ring_peek(&ring, &size));
    ck_assert_ptr_null(ring_reserve(&ring, 0));
    ring_release(&ring);
    ck_assert_ptr_nonnull(ring_reserve(&ring, 56));
}
END_TEST

static void *produce(void *unused)
{
    uint64_t seed = 7;
    for (int i = 0; i < RECORDS; i++) {
        const size_t size = random_bits(&seed) % LARGEST;
        void *record;
        while (!(record = ring_reserve(&ring, size)))
            sched_yield();
        memset(record, i, size);
        ring_commit(&ring);
    }
    return unused;
}

START_TEST(records_of_any_size_cross_threads_whole_and_in_order)
{
    ring_init(&ring, memory, CAPACITY);
    pthread_t producer;
    ck_assert_int_eq(pthread_create(&producer, nullptr, produce, nullptr), 0);
    uint64_t seed = 7;
    int wrong = 0;
    for (int i = 0; i < RECORDS; i++) {
        size_t size;
        const void *record;
        while (!(record = ring_peek(&ring, &size)))
            sched_yield();
        char expected[LARGEST];
        memset(expected, i, sizeof expected);
        wrong += size != random_bits(&seed) % LARGEST || memcmp(record, expected, size) != 0;
        ring_release(&ring);
    }
    pthread_join(producer, nullptr);
    ck_assert_int_eq(wrong, 0);
}
END_TEST

SUITE(ring)
{
    tcase_add_test(tests, a_full_ring_refuses_until_a_record_is_released);
    tcase_add_test(tests, records_of_any_size_cross_threads_whole_and_in_order);
}
