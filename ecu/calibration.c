#include "ecu/calibration.h"

#include "io/config/params.h"
#include "io/config/tire.h"

#include <string.h>

PARAM_TABLE(ecu_car_params, ECU_CAR_PARAMS);
PARAM_TABLE(ecu_valve_params, ECU_VALVE_PARAMS);
PARAM_TABLE(ecu_params, ECU_PARAMS);

static void derive(struct calibration *calibration)
{
    const struct ecu_car_params *car = &calibration->params.car;
    const double wheelbase_m = car->front_distance_m + car->rear_distance_m, radius_m = car->wheel_radius_m;
    const double moment_kgm = car->mass_kg * car->cg_height_m;
    const lanes leftwards = {1, -1, 1, -1};
    calibration->wheelbase_m = wheelbase_m;
    calibration->x_m = lanes_by_axle(car->front_distance_m, -car->rear_distance_m);
    calibration->y_m = leftwards * car->track_m / 2;
    calibration->static_load_n = lanes_by_axle(car->rear_distance_m, car->front_distance_m) * car->mass_kg *
                                 GRAVITY_MPS2 / (2 * wheelbase_m);
    calibration->load_per_ax_kg = lanes_by_axle(-1, 1) * moment_kgm / (2 * wheelbase_m);
    calibration->load_per_ay_kg = -leftwards *
                                  lanes_by_axle(car->front_roll_share, 1 - car->front_roll_share) *
                                  moment_kgm / car->track_m;
    calibration->drive_share = lanes_by_axle(car->front_drive_share, 1 - car->front_drive_share) / 2;
    calibration->brake_npa =
        lanes_by_axle(car->front_brake_gain_nmppa, car->rear_brake_gain_nmppa) / radius_m;
    calibration->wheel_mass_kg =
        lanes_by_axle(car->front_wheel_inertia_kgm2, car->rear_wheel_inertia_kgm2) / (radius_m * radius_m);
}

bool calibration_read(struct load *load, const struct node *section, struct calibration *calibration)
{
    struct ecu_params *params = &calibration->params;
    if (section && section->kind == NODE_SCALAR && !node_is_empty(section) && !strchr(section->text, '.'))
        return node_fail(load, section,
                         "expected settings such as {esc: false}, {} for the defaults, or a file's name; "
                         "to run without the reference ECU, remove the key");
    if (section && !node_is_empty(section) && !(section = node_mapping_or_file(load, section)))
        return false;
    const struct node *tire = node_get(section, "tire");
    if (!params_read(load, section, &ecu_params_table, params, nullptr) ||
        !(tire ? tire_read(load, tire, &params->tire)
               : tire_load(load, SHIPPED_PREFIX "ecu/tire.yaml", &params->tire)))
        return false;
    derive(calibration);
    return tire_set_derive(&params->tire, &params->tire, calibration->static_load_n[WHEEL_FL],
                           calibration->static_load_n[WHEEL_RL], &calibration->tires, &load->problem) ||
           (tire && node_blame(load, tire));
}
