#include "tests/support/bench_rig.h"

#include "tests/support/simulation.h"

enum { BRAKE_ID = 0x100, ECU_PERIOD_NS = 10000000 };

static const char dbc[] = "BU_: ECU PLANT\n"
                          "BO_ 256 Brake: 2 ECU\n SG_ Torque : 0|16@1+ (1,0) [0|9000] \"Nm\" PLANT\n"
                          "BO_ 512 Speed: 2 PLANT\n SG_ Left : 0|16@1+ (0.01,0) [0|200] \"m/s\" ECU\n";
static const char bench[] =
    "vehicle: car.yaml\n"
    "can: {bus: {interface: vcan0, bitrate: 500 kbit/s, dbc: rig.dbc,\n"
    "  receive: {Brake: {timeout: 100 ms, signals: {Torque: input.fl.brake_torque}}},\n"
    "  send: {Speed: {period: 10 ms, signals: {Left: sensor.rl.wheel_speed}}}}}\n";

static struct bench_rig the_rig;

static bool ecu_act(void *context, int64_t now_ns)
{
    struct bench_rig *rig = context;
    struct timed_frame frames[16];
    for (size_t i = 0, count = link_receive(rig->ecu, now_ns, frames, COUNT_OF(frames)); i < count; i++) {
        const double speed_mps = (frames[i].frame.data[0] + 256 * frames[i].frame.data[1]) * 0.01;
        if (rig->heard_frames++)
            rig->heard_step_mps = fmax(rig->heard_step_mps, fabs(speed_mps - rig->heard_speed_mps));
        rig->heard_speed_mps = speed_mps;
    }
    if (rig->ecu_on && now_ns % ECU_PERIOD_NS == 0)
        link_send(rig->ecu, now_ns,
                  &(struct canfd_frame){.can_id = BRAKE_ID,
                                        .len = 2,
                                        .data = {(uint8_t)rig->torque_nm, (uint8_t)(rig->torque_nm >> 8)}});
    link_flush(rig->ecu);
    return true;
}

struct bench_rig *rig_new(const char *scenario, const char *const *overrides)
{
    static const canid_t sent_ids[] = {BRAKE_ID};
    static const struct link_config ecu_config = {"bus", "vcan0", .bitrate_bps = 5e5, .sent_ids = sent_ids,
                                                  .sent_id_count = 1};
    struct bench_rig *rig = &the_rig;
    scratch_file("car.yaml", small_car);
    scratch_file("rig.dbc", dbc);
    rig->run = run_load(
        &rig->load,
        &(struct run_request){scratch_file("rig.yaml", formatted("%s\n%s", scenario, bench)), overrides});
    ck_assert_msg(rig->run, "%s", rig->load.problem.text);
    rig->offline = offline_new(rig->run);
    rig->ecu = sim_bus_attach(rig->offline.buses[0], &ecu_config);
    rig->ecu_on = true;
    rig->changes = changes_new(rig->run);
    offline_add_peer(&rig->offline, (struct peer){ecu_act, rig});
    return rig;
}

/* Tick by tick, so that it goes on past the run's end, as a service does. */
void rig_run(struct bench_rig *rig, double duration_s)
{
    for (long ticks = lround(duration_s / rig->run->step_s); ticks > 0; ticks--)
        offline_run(&rig->offline, rig->run->progress->tick);
}

double rig_signal(const struct bench_rig *rig, const char *name)
{
    return *signal_find(&rig->run->signals, name)->value;
}

static const char *apply(struct bench_rig *rig, json_t *request)
{
    struct problem problem;
    struct change *change = change_prepare(rig->changes, request, &problem);
    json_decref(request);
    return change && change_apply(rig->run, change) ? "" : formatted("%s", change ? "refused" : problem.text);
}

const char *rig_change(struct bench_rig *rig, const char *request)
{
    char *text = arena_printf(&rig->load.arena, "%s", request);
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    return apply(rig, json_loads(text, 0, nullptr));
}

const char *rig_play(struct bench_rig *rig, const char *scenario)
{
    struct load client = {};
    json_t *request =
        change_request_play(&client, &(struct run_request){.path = scratch_file("case.yaml", scenario)});
    ck_assert_msg(request, "%s", client.problem.text);
    load_free(&client);
    return apply(rig, request);
}

static const char *keep_summary(struct bench_rig *rig, json_t *summary)
{
    json_decref(rig->summary);
    rig->summary = summary;
    const char *text = json_string_value(json_object_get(summary, "verdict"));
    for (size_t i = 0; i < json_array_size(json_object_get(summary, "reasons")); i++)
        text = formatted("%s | %s", text,
                         json_string_value(json_array_get(json_object_get(summary, "reasons"), i)));
    return text;
}

const char *rig_verdict(struct bench_rig *rig)
{
    enum verdict verdict;
    return keep_summary(rig, run_finish(rig->run, nullptr, &verdict));
}

const char *rig_case_verdict(struct bench_rig *rig)
{
    enum verdict verdict;
    while (atomic_load(&rig->run->case_running))
        rig_run(rig, 0.01);
    return keep_summary(rig, run_case_summary(rig->run, &verdict));
}
