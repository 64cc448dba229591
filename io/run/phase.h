/* How a run moves from phase to phase. For io/run/ only, in the tick's thread. */
#pragma once

#include "io/run/run.h"

/* The car at its start, and the run file's scenario from its beginning. */
void phase_restart(struct run *run, const struct plant_state *fresh);

void phase_play(struct run *run, const struct played_case *played);

/* Each tick of PHASE_WAITING. */
void phase_await_ecu(struct run *run);

/* After the last tick of a scenario. */
void phase_complete(struct run *run);

/* Cuts short the scenario that is playing, and goes on idle. */
void phase_abandon(struct run *run);

void phase_end_run(struct run *run, enum finding_kind why, double value);

/* Sets `model` and `scenario` from the phase. */
void phase_select(struct run *run);

/* True while checks depend on the ECU. */
bool phase_is_judged(const struct run *run);

/* Notes what has gone wrong on the buses and in the log since the last call. */
void phase_inspect_bench(struct run *run);

/* The index of a received message whose silence is the cause of this finding. */
double phase_silent_message(const struct run *run, enum finding_kind kind);
