#include "plant/figures.h"

#include "plant/signal/unit.h"
#include "plant/tire/forces.h"

/* A steady turn to the left, per lateral acceleration. */
struct lean {
    lanes travel_m;
    double roll_rad;
};

/* The body is taken as rigid. The links' share of the moment deflects only the tires. */
static void lean_of(const struct plant_model *model, struct lean *lean)
{
    const struct vehicle *vehicle = &model->vehicle;
    const struct vehicle_suspension *s = &vehicle->suspension;
    const lanes y_m = vehicle->wheels.y_m, mass_kg = vehicle->wheels.carried_mass_kg;
    const lanes stiffness = vehicle_roll_stiffness_nmprad(&model->params.vehicle, vehicle),
                tire = s->tire_npm * y_m * y_m;
    const lanes link_nm = mass_kg * s->scrub * y_m, spring_nm = mass_kg * s->axle_height_m - link_nm;
    lean->roll_rad = lanes_sum(spring_nm + stiffness * link_nm / tire) /
                     lanes_sum(stiffness - s->preload_n * s->lean_arm_m);
    lean->travel_m = -y_m * (lean->roll_rad - link_nm / tire) * (1 - stiffness / tire);
}

/* The change of Fy and Mz per slip angle (`by_slip`) or per inclination. */
static void tire_slopes(const struct vehicle *vehicle, bool by_slip, lanes *fy, lanes *mz)
{
    const double probe = 1e-4;
    struct tire_contact contact = vehicle_static_contact(vehicle);
    struct tire_forces before, after;
    tire_forces_of(&vehicle->tires, &contact, &before);
    *(by_slip ? &contact.tan_alpha : &contact.sin_camber) += probe;
    tire_forces_of(&vehicle->tires, &contact, &after);
    *fy = (after.fy_n - before.fy_n) / probe;
    *mz = (after.mz_nm - before.mz_nm) / probe;
}

/* The difference of the axles' cornering compliances: tires, their aligning moments, compliance steer, and
 * in the full model roll steer and camber thrust. */
static double understeer_radpmps2(const struct plant_model *model)
{
    const struct vehicle *vehicle = &model->vehicle;
    const struct vehicle_suspension *s = &vehicle->suspension;
    lanes fy_per_slip, mz_per_slip, fy_per_lean, mz_per_lean;
    tire_slopes(vehicle, true, &fy_per_slip, &mz_per_slip);
    tire_slopes(vehicle, false, &fy_per_lean, &mz_per_lean);
    const lanes mass_kg = vehicle->wheels.carried_mass_kg;
    const double aligning_nm = lanes_sum(mass_kg * mz_per_slip / fy_per_slip);
    const lanes fy_n = mass_kg - lanes_by_axle(1, -1) * (aligning_nm / vehicle->wheelbase_m / 2);
    lanes drift_rad = fy_n * (vehicle->wheels.compliance_radpn - 1 / fy_per_slip);
    if (model->params.vehicle.model == VEHICLE_FULL) {
        struct lean lean;
        lean_of(model, &lean);
        drift_rad += (lean.roll_rad + s->inclination_radpm * lean.travel_m) * fy_per_lean / fy_per_slip -
                     s->roll_steer * 2 * lean.travel_m * s->roll_per_m;
    }
    return lanes_sum(lanes_by_axle(1, -1) * drift_rad) / 2;
}

struct car_outline plant_outline(const struct plant_model *model)
{
    return (struct car_outline){.mass_kg = model->params.vehicle.mass_kg,
                                .wheel_radius_m = lanes_sum(model->vehicle.wheels.torque_arm_m) / WHEEL_COUNT,
                                .wheelbase_m = model->vehicle.wheelbase_m,
                                .steering_ratio = model->params.vehicle.steering.ratio,
                                .understeer_radpmps2 = understeer_radpmps2(model)};
}

static void add(struct figures *figures, const char *name, double value, const char *unit)
{
    figures->items[figures->count++] = (struct figure){name, value, unit};
}

static void add_ride(const struct plant_model *model, struct figures *figures)
{
    const struct vehicle_suspension *s = &model->vehicle.suspension;
    const struct torsion_params *torsion = &model->params.vehicle.torsion;
    const lanes ride_npm = 1 / (1 / s->spring_npm + 1 / s->tire_npm);
    const lanes ride_hz = lanes_sqrt(ride_npm * GRAVITY_MPS2 / s->preload_n) / (2 * PI);
    const lanes hop_hz = lanes_sqrt((s->spring_npm + s->tire_npm) / s->unsprung_kg) / (2 * PI);
    struct lean lean;
    lean_of(model, &lean);
    add(figures, "front ride frequency", ride_hz[WHEEL_FL], "Hz");
    add(figures, "rear ride frequency", ride_hz[WHEEL_RL], "Hz");
    add(figures, "front hop frequency", hop_hz[WHEEL_FL], "Hz");
    add(figures, "rear hop frequency", hop_hz[WHEEL_RL], "Hz");
    if (torsion->given)
        add(figures, "torsion frequency", sqrt(torsion->stiffness_nmprad / s->twist_inertia_kgm2) / (2 * PI),
            "Hz");
    add(figures, "roll gradient", lean.roll_rad * GRAVITY_MPS2 / RAD_PER_DEG, "deg/g");
}

struct figures plant_figures(const struct plant_model *model)
{
    const struct vehicle_params *car = &model->params.vehicle;
    const lanes axle_load_n = model->vehicle.wheels.carried_mass_kg * (2 * GRAVITY_MPS2);
    const double understeer = understeer_radpmps2(model), neutral_radpmps2 = 1e-6;
    struct figures figures = {};
    add(&figures, "front axle load", axle_load_n[WHEEL_FL], "N");
    add(&figures, "rear axle load", axle_load_n[WHEEL_RL], "N");
    if (car->model == VEHICLE_FULL)
        add_ride(model, &figures);
    add(&figures, "understeer gradient", understeer * GRAVITY_MPS2 / RAD_PER_DEG, "deg/g");
    if (fabs(understeer) > neutral_radpmps2)
        add(&figures, understeer > 0 ? "characteristic speed" : "critical speed",
            3.6 * sqrt(model->vehicle.wheelbase_m / fabs(understeer)), "km/h");
    if (car->cg_height_m > 0)
        add(&figures, "static stability factor",
            (car->front.track_m + car->rear.track_m) / 4 / car->cg_height_m, "");
    return figures;
}
