#include "ecu/control/controller.h"

#include "ecu/control/hydraulics.h"

constexpr double LEAST_TORQUE_CUT = 0.05;

void controller_observe(struct controller *controller, const struct calibration *calibration,
                        const struct readings *readings, double interval_s, struct commands *commands)
{
    struct motion *motion = &controller->motion;
    const struct functions *functions = &controller->functions;
    const bool *failed = controller->plausibility.failed;
    if (failed[FROM_INERTIAL])
        motion_follow_wheels(motion, readings);
    motion_advance(motion, calibration, readings, functions->abs.slipping | functions->traction.slipping,
                   interval_s);
    if (failed[FROM_DRIVER] || failed[FROM_INERTIAL] || failed[FROM_WHEELS])
        controller->filter.started = false; /* or it would explain the fault as a slide */
    filter_advance(&controller->filter, calibration, motion);
    motion->lateral_mps = controller->filter.x[STATE_LATERAL];
    commands->speed_mps = motion->speed_mps;
    commands->sideslip_rad = controller->filter.sideslip_rad;
    commands->friction = controller->filter.x[STATE_FRICTION];
}

static double torque_limit_nm(const struct functions *functions, const struct readings *readings)
{
    double limit_nm = functions->traction.active ? functions->traction.torque_limit_nm : NO_TORQUE_LIMIT_NM;
    if (functions->esc.torque_cut > LEAST_TORQUE_CUT)
        limit_nm = fmin(limit_nm, fmax(0, readings->demand_nm) * (1 - functions->esc.torque_cut));
    return functions->aeb.active ? 0 : limit_nm;
}

void controller_act(struct controller *controller, const struct calibration *calibration,
                    const struct readings *readings, bool has_radar, struct commands *commands)
{
    const struct ecu_params *params = &calibration->params;
    const struct motion *motion = &controller->motion;
    struct functions *functions = &controller->functions;
    if (params->esc)
        esc_advance(&functions->esc, calibration, motion, &controller->filter);
    if (params->traction)
        traction_advance(&functions->traction, calibration, motion, readings);
    if (params->aeb && has_radar)
        aeb_advance(&functions->aeb, calibration, motion, readings);
    else
        functions->aeb = (struct aeb){};

    const lanes service_pa = lanes_all(fmax(readings->master_pa, functions->aeb.pressure_pa));
    const lanes demand_pa =
        lanes_max(service_pa, functions->traction.pressure_pa) + functions->esc.pressure_pa;

    lanes wanted_pa = abs_limit(&functions->abs, calibration, motion, demand_pa, functions->esc.pressure_pa,
                                controller->filter.x[STATE_FRICTION]);
    if (!params->abs) /* it then guards only what ESC adds */
        wanted_pa = lanes_max(wanted_pa, service_pa);
    functions->abs.slipping &= wanted_pa < demand_pa;

    hydraulics_drive(&params->valves, readings, wanted_pa, &commands->actuation);
    commands->actuation.torque_limit_nm = torque_limit_nm(functions, readings);
    commands->active =
        (struct activity){.abs = lanes_any(wanted_pa < service_pa),
                          .esc = lanes_any(functions->esc.pressure_pa > 0) ||
                                 (functions->esc.torque_cut > LEAST_TORQUE_CUT && readings->demand_nm > 0),
                          .traction = functions->traction.active,
                          .aeb = functions->aeb.active};
}

void controller_hold(struct commands *commands)
{
    struct actuation *actuation = &commands->actuation;
    actuation->inlet = lanes_where(actuation->inlet > 0, lanes_all(1));
    actuation->outlet = lanes_all(0);
}

void controller_release(struct controller *controller, struct commands *commands)
{
    controller->functions = (struct functions){};
    commands->actuation = UNPOWERED;
    commands->active = (struct activity){};
}
