/* The drives are synthetic: `vplant sim` makes them with a known car, steered by events and paced by the
 * driver. */
#include "io/config/load.h"
#include "plant/signal/unit.h"
#include "tests/support/support.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CAR(front_stiffness, friction, inertia) \
    "model: planar\nmass: 1500 kg\nyaw_inertia: " inertia \
    " kg*m^2\ncg_height: 0.5 m\nsteering: {ratio: 16}\n" \
    "front: &axle\n  distance: 1.2 m\n  track: 1.6 m\n  wheel_radius: 0.3 m\n  wheel_inertia: 1 kg*m^2\n" \
    "  tire: &tire {model: dugoff, slip_stiffness: 90 kN, cornering_stiffness: " front_stiffness \
    " kN/rad, friction: " friction "}\n" \
    "rear: {<<: *axle, distance: 1.5 m, tire: {<<: *tire, cornering_stiffness: 70 kN/rad}}\n"

static const char true_car[] =
    CAR("50", "0.9", "2500") "sensors: {yaw_rate: {bias: 0.4 deg/s, noise: 0.1 deg/s}, "
                             "steering_angle: {bias: -2 deg}}\n";
static const char csv_mapping[] =
    "recording: {file: drive.csv}\nsteering: sensor.steering_angle\nspeed: body.vx\n"
    "match: {sensor.yaw_rate: sensor.yaw_rate, body.sideslip: body.sideslip}\n";
static const char stiffness_alone[] = "front.tire.cornering_stiffness: [20 kN/rad, 120 kN/rad]";
static const char dbc[] = "BO_ 16 Motion: 8 X\n"
                          " SG_ Steer : 0|16@1- (0.01,0) [-300|300] \"deg\" X\n"
                          " SG_ Yaw : 16|16@1- (0.005,0) [-150|150] \"deg/s\" X\n"
                          "BO_ 17 Wheels: 2 X\n"
                          " SG_ Speed : 0|16@1+ (0.01,0) [0|600] \"\" X\n";

static void record_drive(const char *more, const char *log_name)
{
    scratch_file("true.yaml", true_car);
    const char *run =
        scratch_file("run.yaml", formatted("vehicle: true.yaml\nstart: {speed: 15 m/s}\nduration: 16 s\n"
                                           "driver: {speed: [[0, 15 m/s], [16 s, 23 m/s]]}\n"
                                           "events: [{at: 1 s, set: {input.steering_angle: {sine: 60 deg, "
                                           "frequency: 0.1 Hz, sweep_to: 1.2 Hz, "
                                           "duration: 15 s}}}]\n%s",
                                           more));
    assert_status(VPLANT("sim", run, "--every", "10ms", "--signals", "sensor.*,body.*", "--log",
                         scratch_path(log_name)),
                  0);
}

static const char *job_of(const char *car, const char *mapping, const char *fit)
{
    scratch_file("start.yaml", car);
    return scratch_file("job.yaml", formatted("vehicle: start.yaml\n%sfit:\n  %s\n", mapping, fit));
}

static json_t *summary_of(struct outcome outcome)
{
    assert_status(outcome, 0);
    static json_t *kept[4];
    static size_t count;
    return kept[count++] = json_loads(outcome.out, 0, nullptr);
}

static double found(const json_t *summary, const char *name, const char *figure)
{
    return json_number_value(
        json_object_get(json_object_get(json_object_get(summary, "parameters"), name), figure));
}

static double yaw_error_dps(const json_t *summary, const char *part)
{
    const json_t *signal = json_object_get(json_object_get(summary, "signals"), "sensor.yaw_rate");
    const json_t *rms = json_object_get(json_object_get(signal, part), "rms");
    return json_is_number(rms) ? json_number_value(rms) / RAD_PER_DEG : NAN;
}

START_TEST(recovers_a_known_car)
{
    record_drive("", "drive.csv");
    const char *job = job_of(CAR("80", "1.2", "1800"), csv_mapping,
                             formatted("%s\n  front.tire.friction, rear.tire.friction: [0.5, 1.5]\n"
                                       "  yaw_inertia: [1000 kg*m^2, 5000 kg*m^2]\n"
                                       "  sensors.yaw_rate.bias: [-2 deg/s, 2 deg/s]\n"
                                       "  sensors.steering_angle.bias: [-5 deg, 5 deg]",
                                       stiffness_alone));
    const struct outcome outcome =
        VPLANT("identify", job, "--summary", "-", "-j", "3", "-o", scratch_path("car.yaml"));
    const json_t *summary = summary_of(outcome);
    assert_within_share(found(summary, "front.tire.cornering_stiffness", "value"), 50e3, 0.005);
    assert_within_share(found(summary, "rear.tire.friction", "value"), 0.9, 0.01);
    assert_within_share(found(summary, "yaw_inertia", "value"), 2500.0, 0.01);
    assert_near(found(summary, "sensors.yaw_rate.bias", "value") / RAD_PER_DEG, 0.4, 0.02);
    assert_near(found(summary, "sensors.steering_angle.bias", "value") / RAD_PER_DEG, -2, 0.05);
    assert_near(yaw_error_dps(summary, "held_out"), 0.1, 0.02); /* the sensor's noise */
    ck_assert_str_eq(VPLANT("identify", job, "--summary", "-", "-j", "1").out, outcome.out);

    const json_t *score =
        summary_of(VPLANT("identify", job, "--score", scratch_path("car.yaml"), "--summary", "-"));
    assert_near(yaw_error_dps(score, "whole"), yaw_error_dps(summary, "whole"), 1e-9);
    ck_assert_ptr_null(json_object_get(score, "parameters"));
}
END_TEST

START_TEST(the_fit_does_not_see_what_is_held_out)
{
    record_drive("", "drive.csv");
    const char *job = job_of(true_car, csv_mapping, stiffness_alone);
    const char *spoilt =
        "match.sensor.yaw_rate=sensor.yaw_rate * if(body.vx > 19 m/s and body.vx < 20 m/s, 2, 1)";
    const json_t *held = summary_of(VPLANT("identify", job, "--set", spoilt, "--set",
                                           "hold_out={from: 7 s, to: 11 s}", "--summary", "-"));
    assert_within_share(found(held, "front.tire.cornering_stiffness", "value"), 50e3, 0.005);
    ck_assert(yaw_error_dps(held, "fitted") < 0.15 && yaw_error_dps(held, "held_out") > 5);
    const json_t *all =
        summary_of(VPLANT("identify", job, "--set", spoilt, "--set", "hold_out=0", "--summary", "-"));
    ck_assert(found(all, "front.tire.cornering_stiffness", "value") > 50.5e3 &&
              isnan(yaw_error_dps(all, "held_out")));
}
END_TEST

START_TEST(names_what_the_drive_cannot_tell)
{
    record_drive("", "drive.csv");
    /* Compliance steer is a spring in series with the tire, and the planar model has no roll. */
    const char *job = job_of(true_car, csv_mapping,
                             formatted("%s\n  front.compliance_steer: [-0.1 deg/kN, 0.3 deg/kN]\n  "
                                       "roll_inertia: [100 kg*m^2, 900 kg*m^2]\n"
                                       "  sensors.yaw_rate.bias: [0.5 deg/s, 2 deg/s]",
                                       stiffness_alone));
    const struct outcome outcome = VPLANT("identify", job);
    assert_status(outcome, 0);
    assert_contains(outcome.out,
                    "can't tell apart: front.tire.cornering_stiffness | front.compliance_steer\n");
    assert_contains(outcome.out, "inf kg*m^2  <- no effect");
    assert_contains(outcome.out, "deg/s  <- at a bound");
}
END_TEST

START_TEST(reads_a_can_log)
{
    scratch_file("car.dbc", dbc);
    record_drive(
        "can:\n  car:\n    interface: vcan0\n    bitrate: 500 kbit/s\n    dbc: car.dbc\n    send:\n"
        "      Motion: {period: 10 ms, signals: {Steer: sensor.steering_angle, Yaw: sensor.yaw_rate}}\n"
        "      Wheels: {period: 20 ms, units: {Speed: km/h}, signals: {Speed: body.vx}}\n",
        "drive.log");
    const char *job = job_of(
        true_car,
        "recording: {file: drive.log, dbc: car.dbc}\nsteering: Motion.Steer\nspeed: Wheels.Speed * 1 km/h\n"
        "match: {sensor.yaw_rate: Motion.Yaw}\n",
        stiffness_alone);
    const json_t *summary = summary_of(VPLANT("identify", job, "--summary", "-", "--set",
                                              "vehicle.front.tire.cornering_stiffness=90kN/rad"));
    assert_within_share(found(summary, "front.tire.cornering_stiffness", "value"), 50e3, 0.005);
    assert_contains(VPLANT("identify", job, "--set", "speed=Wheels.Speed").err, "has no unit");
    assert_contains(VPLANT("identify", job, "--set", "recording.interface=can9").err,
                    "no whole frame with Motion.Steer");
    const char *two_buses =
        scratch_file("two.log", "(1.0) can0 010#0000000000000000\n(1.1) can1 010#0000000000000000\n");
    assert_contains(VPLANT("identify", job, "--recording", two_buses).err,
                    "two.log:2: the id of Motion occurs on both can0 and can1");
}
END_TEST

/* A written car scores as its source does, from a folder where no relative path leads anywhere. */
START_TEST(the_written_car_stands_alone)
{
    record_drive("", "drive.csv");
    assert_status(VPLANT("tire", "table", "vplant:tires/passenger.tir", "-o", scratch_path("grid.csv")), 0);
    scratch_file("own.tir", read_file("configs/tires/passenger.tir"));
    const char *job = job_of(true_car, csv_mapping, "front.tire.LKY: [0.9999999, 1.0000001]");
    ck_assert_int_eq(mkdir(scratch_path("elsewhere"), 0700), 0);
    const char *car = scratch_path("elsewhere/car.yaml"),
               *front = "vehicle.front.tire={file: own.tir, LMUY: 0.8}", *rear = "vehicle.rear.tire=grid.csv";
    const char *program = built_path("vplant");
    ck_assert(*program == '/' && chdir(scratch_path("")) == 0);
    const json_t *source = summary_of(
        VPLANT("identify", job, "--score", "start.yaml", "--set", front, "--set", rear, "--summary", "-"));
    assert_status(
        VPLANT("identify", job, "--set", front, "--set", rear, "--set", "note=\"a: b\\nc\"", "-o", car), 0);
    ck_assert(unlink("own.tir") == 0 && chdir("elsewhere") == 0);
    assert_contains(read_file(car), "# a: b\n# c\n");
    const json_t *written = summary_of(VPLANT("identify", job, "--score", car, "--summary", "-"));
    assert_within_share(yaw_error_dps(written, "whole"), yaw_error_dps(source, "whole"), 1e-5);
}
END_TEST

static const struct {
    const char *override, *message;
} refusals[] = {
    {"fit={front.tire.fricton: [0.5, 1]}", "did you mean \"front.tire.friction\"?"},
    {"fit={mass: [1000, 2000]}", "has no unit"},
    {"fit={mass: [2000 kg, 1000 kg]}", "lower bound must come first"},
    {"fit={mass: [0, 1000 kg]}", "out of range"},
    {"fit={mass: 1000 kg}", "expected its bounds"},
    {"fit={model: [0, 1]}", "only single numbers"},
    {"fit={\"mass, mass\": [1 kg, 2 kg]}", "fitted twice"},
    {"fit={brakes.lag: [0, 1 s]}", "starts from, vehicle.brakes: pressure would brake no wheel"},
    {"steering=sensor.steering_angel", "did you mean \"sensor.steering_angle\"?"},
    {"steering=body.vx", "steering: "},
    {"speed=body.vx * 100", "check its unit"},
    {"match={body.vy: body.vy / 0}", "no finite value"},
    {"match={body.vy: 1 m/s}", "never changes"},
    {"match={body.roll: body.sideslip}", "body.roll"},
    {"recording.from=20s", "from 0 s to 16 s"},
    {"recording.every=2.5ms", "multiple of the step"},
    {"hold_out=100%", "too little to fit"},
    {"hold_out={from: 30 s}", "too little to hold out"},
};

START_TEST(refuses_bad_jobs)
{
    record_drive("", "drive.csv");
    const char *job = job_of(true_car, csv_mapping, stiffness_alone),
               *older = scratch_file("car.yaml", "older");
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        const struct outcome outcome = VPLANT("identify", job, "--set", refusals[i].override, "-o", older);
        assert_status(outcome, 2);
        assert_contains(outcome.err, refusals[i].message);
    }
    ck_assert_str_eq(read_file(older), "older");
    assert_contains(VPLANT("identify", job, "--traces", scratch_path("drive.csv")).err, "is an input");
}
END_TEST

START_TEST(a_pulse_count_is_refused_since_the_sensors_have_no_teeth_here)
{
    record_drive("", "drive.csv");
    const struct outcome outcome = VPLANT("identify", job_of(true_car, csv_mapping, stiffness_alone), "--set",
                                          "vehicle.sensors.wheel_speed.teeth=48", "--set",
                                          "match={sensor.fl.wheel_pulses: body.vx / 1 m/s}");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "unknown signal \"sensor.fl.wheel_pulses\"");
}
END_TEST

START_TEST(a_log_with_an_unknown_unit_is_refused)
{
    record_drive("", "drive.mf4");
    struct load load = {};
    struct source log;
    ck_assert(load_file(&load, scratch_path("drive.mf4"), &log));
    FILE *file = fopen(scratch_path("drive.mf4"), "r+");
    ck_assert_ptr_nonnull(file);
    for (size_t i = 0; i + sizeof "rad/s" <= log.size; i++)
        fputc(memcmp(log.bytes + i, "rad/s", sizeof "rad/s") == 0 ? 'x' : log.bytes[i], file);
    fclose(file);
    load_free(&load);
    const struct outcome outcome = VPLANT("identify", job_of(true_car, csv_mapping, stiffness_alone), "--set",
                                          formatted("recording.file=%s", scratch_path("drive.mf4")));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "drive.mf4: the unit of body.yaw_rate");
}
END_TEST

START_TEST(any_note_stays_a_comment)
{
    record_drive("", "drive.csv");
    const char *car = scratch_path("car.yaml");
    assert_status(VPLANT("identify", job_of(true_car, csv_mapping, stiffness_alone), "--set",
                         "note=\"a\\Lmass: 1\\Nb\\x01c\\nd\"", "-o", car),
                  0);
    assert_contains(read_file(car), "# a\n# mass: 1\n# b\n# c\n# d\n");
    assert_status(VPLANT("check", car), 0);
}
END_TEST

START_TEST(refuses_to_bridge_a_gap)
{
    const char *rows = "time,Steer [deg],Speed [km/h],Yaw [deg/s]\n";
    for (int i = 0; i < 100; i++)
        rows = formatted("%s%g,%d,50,%d\n", rows, i / 10.0 + (i < 50 ? 0 : 3), i % 2, i % 2);
    scratch_file("drive.csv", rows);
    const char *job =
        job_of(true_car,
               "recording: {file: drive.csv}\nsteering: Steer\nspeed: speed\nmatch: {body.yaw_rate: yaw}\n",
               stiffness_alone);
    assert_contains(VPLANT("identify", job).err, "has no Steer from 4.9 s to 8 s");
    assert_status(VPLANT("identify", job, "--set", "recording.from=8s", "--plot", scratch_path("fit.svg")),
                  0);
    assert_contains(read_file(scratch_path("fit.svg")), "held out (shaded)");
}
END_TEST

START_TEST(a_bad_cell_is_blamed_and_not_its_unit)
{
    scratch_file("drive.csv", "time,steer_deg,speed_kph,AY_MPS2\n0,0,50,0\n1,1,50,1\n2,2,50,n/a\n");
    const char *job = job_of(
        true_car,
        "recording: {file: drive.csv}\nsteering: steer_deg\nspeed: speed_kph\nmatch: {body.ay: ay_mps2}\n",
        stiffness_alone);
    assert_contains(VPLANT("identify", job).err,
                    "drive.csv:4: column \"AY_MPS2\": expected a number, not \"n/a\"");
}
END_TEST

SUITE(identify)
{
    tcase_add_test(tests, a_bad_cell_is_blamed_and_not_its_unit);
    tcase_add_test(tests, recovers_a_known_car);
    tcase_add_test(tests, the_fit_does_not_see_what_is_held_out);
    tcase_add_test(tests, names_what_the_drive_cannot_tell);
    tcase_add_test(tests, reads_a_can_log);
    tcase_add_test(tests, the_written_car_stands_alone);
    tcase_add_test(tests, refuses_bad_jobs);
    tcase_add_test(tests, a_pulse_count_is_refused_since_the_sensors_have_no_teeth_here);
    tcase_add_test(tests, a_log_with_an_unknown_unit_is_refused);
    tcase_add_test(tests, any_note_stays_a_comment);
    tcase_add_test(tests, refuses_to_bridge_a_gap);
}
