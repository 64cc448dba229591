/* What every tire model takes and gives, on four wheels at once. Signs are those of docs/tires.md. */
#pragma once

#include "plant/base/lanes_math.h"

struct tire_contact {
    lanes fz_n;
    lanes kappa;      /* (wR - Vx)/|Vx| */
    lanes tan_alpha;  /* Vy/|Vx| */
    lanes sin_camber; /* ISO inclination: positive when the wheel's top leans to the right, on either side */
    lanes vx_mps;     /* of the wheel's centre, along the wheel; its sign is the direction of travel */
    lanes friction;   /* the road's scale: 1 is the surface that the tire's data describe */
    lanes rolling;    /* 0 at rest to 1 above walking pace: scales all that a tire gives without slip */
};

struct tire_forces {
    lanes fx_n, fy_n, mz_nm;
    /* Overturning and rolling resistance; 0 for models without them. My is negative when rolling forwards, so
     * it adds to the wheel's drive torque. */
    lanes mx_nm, my_nm;
    /* What the wheel's implicit update and standstill states need, at this load and friction. All >= 0. */
    lanes slip_stiffness_n, cornering_stiffness_nprad; /* at zero slip */
    lanes grip_n;                                      /* the greatest force, in any direction */
};

/* Keeps a divisor off zero without changing any value that matters. */
constexpr double TIRE_TINY = 1e-30;

/* +1 forwards and -1 in reverse, passing through 0 at rest so that nothing jumps when a parked car rocks. */
LANES_INLINE lanes tire_direction(const struct tire_contact *contact)
{
    return lanes_times_sign(contact->rolling, contact->vx_mps);
}

LANES_INLINE lanes tire_load_n(const struct tire_contact *contact)
{
    return lanes_max(contact->fz_n, lanes_all(0));
}

/* A tire with asymmetric data is evaluated as if it rolled forwards on the side that it was measured on. In
 * reverse it is turned through 180 degrees; on the other side (`mirror` = -1) it is reflected. */
LANES_INLINE struct tire_contact tire_contact_as_measured(const struct tire_contact *contact, lanes mirror)
{
    const lanes lateral = lanes_times_sign(mirror, contact->vx_mps);
    return (struct tire_contact){
        .fz_n = tire_load_n(contact),
        .kappa = lanes_times_sign(contact->kappa, contact->vx_mps),
        .tan_alpha = lanes_times_sign(contact->tan_alpha, lateral),
        .sin_camber = lanes_times_sign(contact->sin_camber, lateral),
        .vx_mps = lanes_abs(contact->vx_mps),
        .friction = lanes_max(contact->friction, lanes_all(1e-9)),
        .rolling = contact->rolling,
    };
}

/* The way back. The moments fade at rest, where the direction of travel means nothing. */
LANES_INLINE void tire_forces_as_mounted(const struct tire_contact *contact, lanes mirror,
                                         struct tire_forces *forces)
{
    const lanes lateral = lanes_times_sign(mirror, contact->vx_mps);
    forces->fx_n = lanes_times_sign(forces->fx_n, contact->vx_mps);
    forces->fy_n = lanes_times_sign(forces->fy_n, lateral);
    forces->mz_nm *= mirror * contact->rolling;
    forces->mx_nm *= lateral * contact->rolling;
    forces->my_nm *= tire_direction(contact);
}
