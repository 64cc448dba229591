#include "tests/support/simulation.h"

static struct load load;
static json_t *summaries;

const char small_car[] =
    "{model: planar, mass: 1500 kg, yaw_inertia: 2500 kg*m^2, cg_height: 0.5 m, steering: {ratio: 16},\n"
    " front: &axle {distance: 1.2 m, track: 1.6 m, wheel_radius: 0.3 m, wheel_inertia: 1 kg*m^2,\n"
    "   tire: {model: dugoff, slip_stiffness: 90 kN, cornering_stiffness: 60 kN/rad, friction: 0.9}},\n"
    " rear: {<<: *axle, distance: 1.5 m}}\n";

struct simulation simulate(const char *scenario, const char *const *words)
{
    scratch_file("car.yaml", small_car);
    return simulate_file(formatted("%s\nvehicle: car.yaml\n", scenario), words);
}

struct simulation simulate_file(const char *run_file, const char *const *words)
{
    const char *log = scratch_path("out.csv"), *summary = scratch_path("out.json");
    const char *all[16] = {"sim", scratch_file("run.yaml", run_file), "--log", log, "--summary", summary};
    for (size_t count = 6; words && *words && count + 1 < COUNT_OF(all); words++)
        all[count++] = *words;

    struct simulation simulation = {.outcome = run_program("vplant", all)};
    if (simulation.outcome.status == 2)
        return simulation;
    summaries = summaries ? summaries : json_array();
    simulation.summary = json_load_file(summary, 0, nullptr);
    json_array_append_new(summaries, simulation.summary);
    load.source_count = 0;
    load.sources_by_path = (struct name_index){};
    ck_assert_msg(simulation.summary && csv_table_load(&load, log, &simulation.log), "%s",
                  simulation.outcome.err);
    return simulation;
}

double logged_at(const struct simulation *simulation, const char *signal, double time_s)
{
    const struct csv_column *column = csv_table_find(&simulation->log, signal);
    for (size_t row = 0; column && row < simulation->log.row_count; row++)
        if (fabs(simulation->log.columns[0].values[row] - time_s) < 1e-9)
            return column->values[row];
    ck_abort_msg("%s is not logged at %g s: %s", signal, time_s, simulation->outcome.err);
    return NAN;
}

double measured(const struct simulation *simulation, const char *measure)
{
    const json_t *value =
        json_object_get(json_object_get(json_object_get(simulation->summary, "measures"), measure), "value");
    return json_is_number(value) ? json_number_value(value) : NAN;
}
