/* SIGKILL at random moments, while logs rotate. DRILL_KILLS sets how often. */
#include "tests/support/drill.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr int BENCHES = 4;
constexpr int LONGEST_LIFE_US = 1000000;
constexpr int MOST_LOST_TICKS = 200;

/* Each plant of a bench finds the socket that the one before left. */
static void kill_one(long number)
{
    const pid_t plant = LIVE_START("--set", "can={}", "--set", "log.rotate_size=1 MB", "--log",
                                   formatted("run%ld-.mf4", number));
    usleep((
        useconds_t)(erand48((unsigned short[]){1, (unsigned short)(number * 40503), (unsigned short)number}) *
                    LONGEST_LIFE_US));
    const int64_t ticks = json_integer_value(json_at(live_ask("{'command': 'status'}"), "timing.ticks"));
    kill(plant, SIGKILL);
    ck_assert_int_eq(live_wait(plant), 128 + SIGKILL);

    const char *pattern = formatted("run%ld-*.mf4", number);
    /* The newest segment may be too young to hold a row, or a hash. */
    const char *log = drill_segment(pattern, drill_last_row(drill_segment(pattern, 0)) < 0);
    const int64_t lost_ticks = ticks - 1 - drill_last_row(log);
    ck_assert_msg(ticks > 0 && lost_ticks <= MOST_LOST_TICKS, "kill %ld lost %lld of %lld ticks", number,
                  (long long)lost_ticks, (long long)ticks);
    const char *replayed = log ? VPLANT("replay", log).out : "";
    if (log && !strstr(replayed, "too short to hold a hash"))
        assert_contains(replayed, "identical");
    if (getenv("DRILL_KILLS"))
        dprintf(STDOUT_FILENO, "killed after %lld ticks: %lld lost\n", (long long)ticks,
                (long long)lost_ticks);
}

START_TEST(a_killed_plant_leaves_a_log_that_replays_to_within_200_ms)
{
    pid_t benches[BENCHES];
    for (long bench = 0; bench < BENCHES; bench++) {
        benches[bench] = check_fork();
        if (benches[bench] != 0)
            continue;
        scratch_setup();
        for (long number = bench; number < drill_setting("DRILL_KILLS", 8); number += BENCHES)
            kill_one(number);
        _exit(0);
    }
    for (size_t bench = 0; bench < BENCHES; bench++)
        if (live_wait(benches[bench]) != 0)
            _exit(1); /* its own message stands */
}
END_TEST

SUITE(kills)
{
    tcase_add_test(tests, a_killed_plant_leaves_a_log_that_replays_to_within_200_ms);
}
