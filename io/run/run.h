/* One run: plant, buses, scenario and log, joined by the one tick that every command uses. */
#pragma once

#include "io/can/network.h"
#include "io/log/recorder.h"
#include "io/run/overrides.h"
#include "io/run/verdict.h"
#include "plant/plant.h"
#include "plant/scenario/scenario.h"

#include <jansson.h>
#include <stdatomic.h>

struct run_request {
    const char *path;
    const char *const *overrides; /* each --set; nullptr, or nullptr-terminated */
};

/* The `realtime:` section. */
struct realtime_settings {
    int priority;
    int cpu; /* -1: choose one */
    bool required;
    double max_lateness_s;
    double spin_s; /* 0: the loop adapts it */
};

enum run_phase {
    PHASE_WAITING,  /* for the ECU; the car is held at its start */
    PHASE_SCENARIO, /* the run file's own */
    PHASE_APPROACH, /* driving to the start speed of a played case */
    PHASE_CASE,
    PHASE_IDLE,  /* after a played case: the car answers the ECU, and nothing is judged */
    PHASE_ENDED, /* nothing steps or is sent */
};

/* What a scenario leaves to be judged. */
struct trial {
    int64_t start_tick, end_tick;
    int64_t completed;
    struct findings findings;
};

struct run_progress {
    int64_t tick; /* the next to run */
    int64_t phase;
    int64_t waited_ticks;
    int64_t at_start; /* the next tick shows the starting state, and does not step */
    struct trial whole, played;
};

/* A scenario for a running bench, with the drive to its start speed. */
struct played_case {
    const struct scenario *approach, *scenario;
    const struct plant_model *model; /* the bench's car on the case's road */
    const struct plant_state *fresh; /* to start from, if the run has ended */
    const char *log_path;            /* nullptr to stay in the run's log */
};

struct run_bus {
    struct link *link;
    struct link_status seen;
};

struct run {
    struct load *load;
    struct run_request request;
    struct node *root;
    double step_s;
    int64_t step_ns;
    struct realtime_settings realtime;
    struct signal_table signals;
    size_t plant_signal_count; /* they come first */
    struct state_list state;
    struct plant_params *params;
    struct plant_inputs *inputs;
    struct plant_state *plant;
    struct network *network;
    const struct network_health *health;
    struct run_bus *buses;
    size_t bus_count;
    const char **message_names; /* "BUS.MESSAGE", by the index of network_message_report */
    struct stage stage;
    struct overrides overrides;
    struct scenario *own_scenario;
    struct state_block played_state;
    struct recorder *recorder; /* nullptr without a log */
    struct run_progress *progress;

    /* The tick's thread changes these. */
    const struct plant_model *bench_model, *model;
    const struct scenario *scenario; /* nullptr when none is playing */
    struct played_case played;
    atomic_bool case_running;
    uint64_t seen_unsent_frames, seen_lost_records;
    const char *standing_changes[3]; /* the requests behind bench_model and `played`; nullptr-terminated */
};

/* Reads and validates; opens no interface and no log. Everything lives in `load`. */
struct run *run_load(struct load *load, const struct run_request *request);

/* As run_load, from a tree that the caller has read and overridden. */
struct run *run_load_tree(struct load *load, const struct run_request *request, struct node *root);

/* The default car at rest, with no bus. */
struct run *run_load_default(struct load *load, const char *const *overrides);

/* Whether a YAML file is meant as a vehicle, even if a key is missing or misspelt. */
bool describes_vehicle(const struct node *root);

/* A run of nothing but the car in a vehicle file, whose tree is given. The overrides are the car's. */
struct run *run_load_vehicle(struct load *load, const struct run_request *request, struct node *vehicle);

/* The file after its overrides, with no unknown key at the top. */
struct node *run_read_tree(struct load *load, const struct run_request *request);

/* For each bus, before the first tick. The caller opens, supervises and closes the links. */
void run_attach(struct run *run, size_t bus, struct link *link);

struct log_request {
    const char *const *paths; /* nullptr-terminated; with none, nothing is logged */
    const char *signals;      /* nullptr: as in the file, else all */
    double every_s;           /* 0: as in the file, else every step */
    bool real_time;
    int tick_cpu;
    const char *const *earlier_paths; /* as in recorder_config */
    const char *also_input;           /* likewise */
};
bool run_open_log(struct run *run, const struct log_request *request);

/* Receives, steps, plays the scenario, sends and logs. Tick 0 does not step. `now_ns` is the clock's time
 * since tick 0 was due. A tick that is catching up after a stall passes `send` false. Returns false once the
 * run has ended; a service goes on calling, and frames are then still received and logged. Never blocks,
 * locks or allocates in real time. */
bool run_tick(struct run *run, int64_t now_ns, bool send);

/* The tick's thread, between ticks: fills the caches for the next one by going through its work, on
 * `understudy` and on copies. The run and its buses stay as they are. It leaves out what might not end by
 * `deadline_ns` of the monotonic clock. */
void run_rehearse(const struct run *run, struct plant_state *understudy, int64_t deadline_ns);

/* The tick's thread: records what went wrong, such as FINDING_STALL. */
void run_report(struct run *run, enum finding_kind kind, double value);

const char *run_phase_name(int64_t phase);

/* Any thread: a JSON array of sentences for a copy of some findings. */
json_t *run_explain(const struct run *run, const struct findings *findings);

/* After the last tick: judges the run, and closes the log with the summary in it. `timing` (may be nullptr)
 * is taken over. The caller releases the summary, which docs/scenarios.md describes. */
json_t *run_finish(struct run *run, json_t *timing, enum verdict *verdict);

/* An ordinary thread, while ticks go on: the summary of the last played case; nullptr while `case_running`,
 * or if there was none. It closes the case's own log, so call it once for each case. */
json_t *run_case_summary(const struct run *run, enum verdict *verdict);
