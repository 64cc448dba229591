/* The cost of one plant step, in a slalom with braking and driving, so that no input stands still. */
#include "io/config/plant.h"
#include "analysis/bench/bench.h"

#include <string.h>

#define AXLE(distance, track, tire, suspension) \
    "{distance: " distance ", track: " track \
    ", wheel_radius: 0.31 m, wheel_inertia: 1.1 kg*m^2, tire: " tire \
    ", suspension: {tire_vertical_stiffness: 180 kN/m, " suspension "}}"
#define EXAMPLE_CAR(model, tire) \
    "vehicle: {model: " model ", mass: 1420 kg, yaw_inertia: 1850 kg*m^2, roll_inertia: 550 kg*m^2, " \
    "pitch_inertia: 1700 kg*m^2, cg_height: 0.52 m, steering: {ratio: 16.5}, " \
    "front: " AXLE("1.25 m", "1.52 m", tire, FRONT_SUSPENSION) ", rear: " AXLE("1.4 m", "1.5 m", tire, \
                                                                               REAR_SUSPENSION) "}\n"
#define FRONT_SUSPENSION \
    "unsprung_mass: 38 kg, spring_rate: 22 kN/m, damping: 1800 N*s/m, anti_roll_stiffness: 30 kN*m/rad, " \
    "roll_center_height: 0.06 m"
#define REAR_SUSPENSION \
    "unsprung_mass: 35 kg, spring_rate: 19.5 kN/m, damping: 1650 N*s/m, anti_roll_stiffness: 12 kN*m/rad, " \
    "roll_center_height: 0.1 m"
#define DUGOFF "{model: dugoff, slip_stiffness: 90 kN, cornering_stiffness: 60 kN/rad, friction: 1}"
#define MOVING "start: {speed: 100 km/h}\n"

constexpr int STEPS = 4000;
constexpr int COMMAND_STEPS = 10;

struct drive {
    struct plant_model model;
    struct plant_state start, state;
    struct plant_inputs in;
    bool moves, stayed_sound;
};

static void command(struct plant_inputs *in, int step)
{
    const bool brakes = step >= STEPS / 2, releases = step % 100 < 20;
    in->steering_angle_rad = 0.6 * (1 - fabs((step + 500) % 2000 / 500.0 - 2));
    in->throttle = brakes ? 0 : 0.3;
    in->brake_pedal = brakes ? 0.4 : 0;
    in->pump = in->isolation_valve[0] = brakes;
    in->inlet_valve = in->outlet_valve = lanes_all(brakes && releases);
    in->brake_torque_nm = lanes_all(brakes ? 300 : 0);
}

static void run_steps(void *context)
{
    struct drive *drive = context;
    drive->state = drive->start;
    for (int step = 0; step < STEPS; step++) {
        if (drive->moves && step % COMMAND_STEPS == 0)
            command(&drive->in, step);
        plant_step(&drive->model, &drive->in, &drive->state);
    }
    drive->stayed_sound = drive->state.condition == PLANT_SOUND;
}

bool plant_bench(struct bench *bench);
bool plant_bench(struct bench *bench)
{
    static const struct {
        const char *what, *run;
        double target_y;
    } cases[] = {
        {"planar step, Dugoff", EXAMPLE_CAR("planar", DUGOFF) MOVING, 2},
        {"full step, Dugoff", EXAMPLE_CAR("full", DUGOFF) MOVING, 3},
        {"full step, .tir", EXAMPLE_CAR("full", "'vplant:tires/passenger.tir'") MOVING, 7},
        {"sedan step, valves, sensors and rough road", MOVING "road: {roughness: {class: B}}", 10},
        {"sedan step, parked", "start: {speed: 0}", 10},
    };
    struct load *load = bench->load;
    struct drive *drive = ARENA_NEW(&load->arena, struct drive, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct plant_params params;
        const struct node *root = node_parse(load, nullptr, cases[i].run, strlen(cases[i].run));
        if (!root || !plant_read(load, root, &params, &drive->model))
            return false;
        plant_start(&drive->model, &drive->in, &drive->start);
        drive->moves = params.start.speed_mps != 0;
        const double ns = bench_best_ns(run_steps, drive) / STEPS;
        if (!drive->stayed_sound)
            return problem_set(&load->problem, "%s: the car did not finish its manoeuvre", cases[i].what);
        bench_report(bench, cases[i].what, ns, cases[i].target_y);
    }
    return true;
}
