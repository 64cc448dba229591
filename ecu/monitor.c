#include "ecu/monitor.h"

constexpr double BAD_FRAME_EVIDENCE = 0.34; /* so the third in a row trips */
constexpr double IGNITION_OFF_S = 0.4;      /* less than the time for which a restarted plant listens */
constexpr double WAKING_S = 0.2;            /* for every message to come, after the first */

static enum ecu_fault new_flaw(const struct reception *now, const struct reception *before, bool invalid)
{
    return now->short_frames > before->short_frames         ? ECU_FAULT_LENGTH
           : now->checksum_errors > before->checksum_errors ? ECU_FAULT_CHECKSUM
           : now->counter_errors > before->counter_errors   ? ECU_FAULT_COUNTER
           : invalid && now->frames > before->frames        ? ECU_FAULT_INVALID
                                                            : ECU_FAULT_NONE;
}

static bool is_missing(const struct reception *reception)
{
    return !reception->heard || reception->timed_out;
}

static void watch_message(struct message_watch *watch, const struct reception *reception, bool invalid,
                          double recovery_s)
{
    const enum ecu_fault flaw = new_flaw(reception, &watch->seen, invalid);
    /* A time-out may have come and gone since the last cycle. */
    const bool timed_out = is_missing(reception) || reception->timeouts > watch->seen.timeouts;
    const bool was_tripped = watch->evidence.tripped;
    debounce_add(&watch->evidence, timed_out                        ? 1
                                   : flaw != ECU_FAULT_NONE         ? BAD_FRAME_EVIDENCE
                                   : reception->rejected || invalid ? 0
                                                                    : -CYCLE_S / recovery_s);
    if (!was_tripped && (flaw != ECU_FAULT_NONE || !reception->rejected))
        watch->cause = flaw != ECU_FAULT_NONE ? flaw : ECU_FAULT_TIMEOUT;
}

/* A bus without any frame is a car that has been switched off, and its faults are forgotten. */
static bool stays_asleep(struct monitor *monitor, const struct reception *const receptions[SOURCE_COUNT])
{
    bool any_frame = false, all_there = true;
    for (int i = 0; i < SOURCE_COUNT; i++) {
        const struct reception *before = &monitor->messages[i].seen;
        any_frame |= receptions[i]->frames > before->frames ||
                     new_flaw(receptions[i], before, false) != ECU_FAULT_NONE;
        all_there &= !is_missing(receptions[i]);
    }
    monitor->silent_s = any_frame ? 0 : monitor->silent_s + CYCLE_S;
    if (monitor->silent_s >= IGNITION_OFF_S)
        *monitor = (struct monitor){.silent_s = IGNITION_OFF_S};
    if (monitor->awake)
        return false;
    monitor->waking_s += any_frame ? CYCLE_S : 0;
    monitor->awake = (any_frame && all_there) || monitor->waking_s >= WAKING_S;
    for (int i = 0; i < SOURCE_COUNT; i++)
        monitor->messages[i].seen = *receptions[i];
    return !monitor->awake;
}

struct diagnosis monitor_judge(struct monitor *monitor, const struct ecu_params *params,
                               const struct reception *const receptions[SOURCE_COUNT],
                               const bool invalid[SOURCE_COUNT], const bool implausible[SOURCE_COUNT])
{
    if (stays_asleep(monitor, receptions))
        return (struct diagnosis){.mode = MODE_STANDBY};
    struct diagnosis diagnosis = {.mode = MODE_NORMAL};
    for (int i = 0; i < SOURCE_COUNT; i++) {
        struct message_watch *watch = &monitor->messages[i];
        watch_message(watch, receptions[i], invalid[i], params->recovery_s);
        watch->seen = *receptions[i];
        if (!(watch->evidence.tripped || implausible[i]) || (i == FROM_RADAR && !params->aeb))
            continue;
        if (diagnosis.mode == MODE_NORMAL)
            diagnosis = (struct diagnosis){
                .mode = i == FROM_RADAR ? MODE_DEGRADED : MODE_FALLBACK,
                .fault = (uint8_t)(watch->evidence.tripped ? watch->cause : ECU_FAULT_IMPLAUSIBLE),
                .source = (uint8_t)i};
        diagnosis.blind |= i != FROM_RADAR && watch->evidence.level >= 1;
    }
    return diagnosis;
}
