/* Equation numbers are those of Pacejka, Tire and Vehicle Dynamics. */
#include "plant/tire/models/magic_curve.h"
#include "plant/tire/models/magic_formula.h"

/* The operating point, as the formula wants it. */
struct point {
    lanes fz, dfz, load;           /* load is Fz/FNOMIN */
    lanes kappa, alpha, cos_alpha; /* alpha is the tangent */
    lanes sin_gamma, gamma, speed; /* speed is Vx/LONGVL */
    lanes mu_x, mu_y, per_mu_y;    /* scale factors of friction */
    lanes rolling; /* fades whatever would give a force without slip, or tell forwards from reverse */
};

/* D sin(angle of the curve) + Sv, at slip + Sh. */
struct pure_slip {
    lanes k, d, b, slip, sv;
    struct magic_curve curve;
};

/* What combined slip leaves of each pure force. */
struct weights {
    lanes x, y;
};

LANES_INLINE struct point point_of(const struct magic_formula *t, const struct tire_contact *contact)
{
    struct point p = {
        .fz = lanes_min(contact->fz_n, t->greatest_load_n),
        .kappa = contact->kappa,
        .alpha = contact->tan_alpha,
        .sin_gamma = contact->sin_camber * contact->rolling,
        .speed = contact->vx_mps * t->per_nominal_speed,
        .rolling = contact->rolling,
    };
    p.dfz = p.fz * t->per_scaled_load - 1;
    p.load = p.fz * t->per_nominal_load;
    p.gamma = p.sin_gamma * (1 + p.sin_gamma * p.sin_gamma * (1.0 / 6));
    lanes friction = contact->friction;
    if (t->any_speed_decay) /* 4.E7 */
        friction /= 1 + t->LMUV * p.speed * lanes_sqrt(p.kappa * p.kappa + p.alpha * p.alpha);
    p.mu_x = t->LMUX * friction;
    p.mu_y = t->LMUY * friction;
    p.per_mu_y = 1 / p.mu_y;
    p.cos_alpha = times_cos_atan(lanes_all(1), p.alpha);
    return p;
}

/* 4.E9 to 4.E18 */
LANES_INLINE struct pure_slip longitudinal(const struct magic_formula *t, const struct point *p)
{
    const lanes dfz = p->dfz, gamma = p->gamma * t->LGAX;
    struct pure_slip x;
    x.k = lanes_max(p->fz * (t->PKX1 + t->PKX2 * dfz), lanes_all(0)) * lanes_exp(t->PKX3 * dfz);
    x.d = (t->PDX1 + t->PDX2 * dfz) * (1 - t->PDX3 * gamma * gamma) * (p->mu_x * p->fz);
    x.b = x.k / off_zero(t->PCX1 * x.d);
    x.slip = p->kappa + (t->PHX1 + t->PHX2 * dfz) * p->rolling;
    x.sv = (t->PVX1 + t->PVX2 * dfz) * (p->mu_x * p->fz) * p->rolling;
    const lanes e =
        (t->PEX1 + (t->PEX2 + t->PEX3 * dfz) * dfz) * (1 - lanes_times_sign(t->PEX4 * p->rolling, x.slip));
    x.curve = (struct magic_curve){x.b * x.slip, t->PCX1, e};
    return x;
}

/* 4.E25 */
LANES_INLINE lanes cornering_stiffness(const struct magic_formula *t, const struct point *p, lanes gamma)
{
    const lanes peak_load = off_zero(t->PKY2 + t->PKY5 * gamma * gamma);
    /* sin(2 atan x) is 2x/(1 + x^2), which shortens the longest chain.  */
    lanes by_load = 2 * p->fz * peak_load / (peak_load * peak_load + p->fz * p->fz);
    if (t->any_stiffness_shape) {
        const lanes angle = lanes_atan_ratio(lanes_times_sign(p->fz, peak_load), lanes_abs(peak_load));
        by_load = lanes_sin(t->PKY4 * angle);
    }
    return off_zero(t->PKY1 * (1 - t->PKY3 * lanes_abs(gamma)) * by_load);
}

/* 4.E19 to 4.E30 */
LANES_INLINE struct pure_slip lateral(const struct magic_formula *t, const struct point *p, lanes gamma,
                                      lanes k)
{
    const lanes dfz = p->dfz, grip = p->mu_y * p->fz;
    const lanes camber_sv = (t->PVY3 + t->PVY4 * dfz) * grip * gamma;
    lanes shift = (t->PHY1 + t->PHY2 * dfz) * p->rolling + t->PHY3 * gamma;
    if (t->any_version_6)
        shift += lanes_where(t->version_6, (t->PKY6 + t->PKY7 * dfz) * p->fz * gamma - camber_sv) / k;
    struct pure_slip y = {.k = k, .slip = p->alpha + shift};
    y.d = (t->PDY1 + t->PDY2 * dfz) * (1 - t->PDY3 * gamma * gamma) * grip;
    y.b = k / off_zero(t->PCY1 * y.d);
    y.sv = (t->PVY1 + t->PVY2 * dfz) * grip * p->rolling + camber_sv;
    const lanes asymmetry = lanes_times_sign(t->PEY3 * p->rolling + t->PEY4 * gamma, y.slip);
    const lanes e = (t->PEY1 + t->PEY2 * dfz) * (1 + t->PEY5 * gamma * gamma - asymmetry);
    y.curve = (struct magic_curve){y.b * y.slip, t->PCY1, e};
    return y;
}

/* 4.E53 to 4.E57 and 4.E61 to 4.E65: for each force, the weight's angle at the other slip and without it. */
struct weight_angles {
    lanes rad[4];
};

LANES_INLINE struct weight_angles weight_angles_of(const struct magic_formula *t, const struct point *p)
{
    const lanes dfz = p->dfz, gamma_squared = p->sin_gamma * p->sin_gamma;
    const lanes b_x = times_cos_atan(t->RBX1 + t->RBX3 * gamma_squared, t->RBX2 * p->kappa);
    const lanes b_y =
        times_cos_atan(t->RBY1 + t->RBY4 * gamma_squared, t->RBY2 * (p->alpha - t->RBY3 * p->rolling));
    const lanes shift_x = t->RHX1 * p->rolling, shift_y = (t->RHY1 + t->RHY2 * dfz) * p->rolling;
    const lanes e_x = t->REX1 + t->REX2 * dfz, e_y = t->REY1 + t->REY2 * dfz;
    const struct magic_curve curves[] = {
        {b_x * (p->alpha + shift_x), t->RCX1, e_x},
        {b_x * shift_x, t->RCX1, e_x},
        {b_y * (p->kappa + shift_y), t->RCY1, e_y},
        {b_y * shift_y, t->RCY1, e_y},
    };
    struct weight_angles angles;
    magic_angles(curves, angles.rad, 4);
    return angles;
}

/* 4.E51, 4.E52, 4.E59 and 4.E60 */
LANES_INLINE struct weights cosine_weights(const struct point *p, const lanes angles[4])
{
    /* Some fits take the weight of Fx a little below 0. That is followed, up to a slip angle of 45 deg. */
    const lanes greatest_angle_x = M_PI_2 + 0.2 * lanes_max(1 - lanes_abs(p->alpha), lanes_all(0));
    return (struct weights){
        .x = lanes_cos(lanes_min(lanes_abs(angles[0]), greatest_angle_x)) / magic_weight(angles[1]),
        .y = magic_weight(angles[2]) / magic_weight(angles[3]),
    };
}

/* 4.E66 and 4.E67: the side force that kappa causes, over Dy. */
LANES_INLINE lanes induced_share(const struct magic_formula *t, const struct point *p)
{
    const lanes angle = t->RVY5 * magic_atan(t->RVY6 * p->kappa);
    const lanes peak =
        times_cos_atan(t->RVY1 + t->RVY2 * p->dfz + t->RVY3 * p->sin_gamma, t->RVY4 * p->alpha);
    return peak * p->rolling * lanes_sin(angle);
}

/* atan sqrt(tan^2 alpha + slip^2). MFeval passes a tangent as alpha, which must stop short of the pole. */
LANES_INLINE lanes equivalent_slip_angle(lanes alpha, lanes slip)
{
    const lanes cosine = lanes_cos_acute(lanes_min(lanes_abs(alpha), lanes_all(1.57)));
    return lanes_atan_ratio(lanes_sqrt(1 + (slip * slip - 1) * (cosine * cosine)), cosine);
}

/* 4.E34, 4.E35 and 4.E77 */
struct trail_slip {
    lanes alpha, equivalent_rad;
};

LANES_INLINE struct trail_slip trail_slip_of(const struct magic_formula *t, const struct point *p, lanes slip)
{
    const lanes alpha =
        p->alpha + (t->QHZ1 + t->QHZ2 * p->dfz) + (t->QHZ3 + t->QHZ4 * p->dfz) * (p->sin_gamma * t->LGAZ);
    return (struct trail_slip){alpha, equivalent_slip_angle(alpha, slip)};
}

/* 4.E40, 4.E41 and 4.E44 */
LANES_INLINE struct magic_curve trail_curve(const struct magic_formula *t, const struct point *p,
                                            const struct trail_slip *slip)
{
    const lanes dfz = p->dfz, gamma = p->gamma * t->LGAZ, sin_gamma = p->sin_gamma * t->LGAZ;
    const lanes b = (t->QBZ1 + (t->QBZ2 + t->QBZ3 * dfz) * dfz) *
                    (1 + t->QBZ4 * gamma + t->QBZ5 * lanes_abs(gamma)) * p->per_mu_y;
    const lanes asymmetry = (t->QEZ4 + t->QEZ5 * sin_gamma) * M_2_PI * magic_atan(b * t->QCZ1 * slip->alpha);
    const lanes e = (t->QEZ1 + (t->QEZ2 + t->QEZ3 * dfz) * dfz) * (1 + asymmetry);
    return (struct magic_curve){b * slip->equivalent_rad, t->QCZ1, e};
}

/* 4.E42, 4.E43 and 4.E73 */
LANES_INLINE lanes pneumatic_trail_m(const struct magic_formula *t, const struct point *p, lanes angle)
{
    const lanes gamma = p->gamma * t->LGAZ;
    return (t->QDZ1 + t->QDZ2 * p->dfz) * (1 + (t->QDZ3 + t->QDZ4 * gamma) * gamma) * p->load * p->cos_alpha *
           lanes_cos(angle);
}

/* 4.E45 to 4.E47 and 4.E75 */
LANES_INLINE lanes residual_torque_nm(const struct magic_formula *t, const struct point *p,
                                      const struct pure_slip *y, lanes equivalent_rad)
{
    const lanes dfz = p->dfz, sin_gamma = p->sin_gamma * t->LGAZ;
    const lanes by_camber = (t->QDZ8 + t->QDZ9 * dfz) + (t->QDZ10 + t->QDZ11 * dfz) * lanes_abs(sin_gamma);
    const lanes d = (t->QDZ6 + t->QDZ7 * dfz + by_camber * sin_gamma) * (p->fz * p->mu_y) * p->cos_alpha;
    const lanes b = t->QBZ9 * p->per_mu_y + t->QBZ10 * y->b * t->PCY1;
    return times_cos_atan(d, b * equivalent_rad);
}

/* 4.E69, with the terms of version 6.1 */
LANES_INLINE lanes overturning_nm(const struct magic_formula *t, const struct point *p, lanes fy)
{
    const lanes gamma = p->gamma, side_load = fy * t->per_nominal_load;
    lanes arm = t->QSX1 - (t->QSX2 + t->QSX12 * lanes_abs(gamma)) * gamma + t->QSX3 * side_load;
    if (t->any_mixed_overturning) {
        const lanes load = t->QSX6 * p->load;
        const lanes by_load = t->QSX4 * lanes_cos(t->QSX5 * magic_atan(load * load));
        arm += t->QSX10 * gamma * magic_atan(t->QSX11 * p->load) +
               by_load * lanes_sin(t->QSX7 * gamma + t->QSX8 * magic_atan(t->QSX9 * side_load));
    }
    return p->fz * arm + fy * (t->QSX13 + t->QSX14 * lanes_abs(gamma));
}

/* 4.E70 */
LANES_INLINE lanes rolling_resistance_nm(const struct magic_formula *t, const struct point *p, lanes load,
                                         lanes fx)
{
    const lanes speed_squared = p->speed * p->speed;
    return -load * (t->QSY1 + t->QSY3 * p->speed + t->QSY4 * speed_squared * speed_squared +
                    (t->QSY5 + t->QSY6 * p->load) * p->gamma * p->gamma + t->QSY2 * t->per_nominal_load * fx);
}

/* A CPU looks only a hundred operations ahead, so the stages of different curves take turns, and each fills
 * the others' waits. The order is the quickest that timing found, and has no effect on the result. */
void LANES_NAME(magic_formula_forces)(const struct magic_formula *restrict tire, const lanes *restrict mirror,
                                      const struct tire_contact *restrict contact,
                                      struct tire_forces *restrict forces)
{
    const struct tire_contact as_measured = tire_contact_as_measured(contact, *mirror);
    const struct point p = point_of(tire, &as_measured);
    const lanes camber = p.sin_gamma * tire->LGAY, trail_camber = lanes_where(~tire->version_6, camber);
    /* In version 6 the trail multiplies the upright tire's side force. */
    const bool second_curve = tire->any_version_6 && lanes_any(LANES_TEST(camber, !=, 0));

    const lanes k_y = cornering_stiffness(tire, &p, camber), per_k = 1 / k_y;
    const struct pure_slip y = lateral(tire, &p, camber, k_y);
    const lanes k_upright = second_curve ? cornering_stiffness(tire, &p, trail_camber) : k_y;
    const lanes induced = induced_share(tire, &p);
    const struct pure_slip x = longitudinal(tire, &p);
    const struct pure_slip upright = second_curve ? lateral(tire, &p, trail_camber, k_upright) : y;

    const lanes kappa_as_angle = x.k * p.kappa * per_k;
    const lanes bent_x = magic_bent(&x.curve);
    const lanes residual_rad = equivalent_slip_angle(y.slip + y.sv * per_k, kappa_as_angle);
    const lanes bent_y = magic_bent(&y.curve);
    const struct trail_slip trail_slip = trail_slip_of(tire, &p, kappa_as_angle);
    const lanes wave_x = x.d * lanes_sin(tire->PCX1 * magic_atan(bent_x));
    const struct magic_curve trail = trail_curve(tire, &p, &trail_slip);
    const struct weight_angles weight_angles = weight_angles_of(tire, &p);
    const lanes bent_trail = magic_bent(&trail);
    const lanes bent_upright = second_curve ? magic_bent(&upright.curve) : bent_y;
    const lanes angle_trail = tire->QCZ1 * magic_atan(bent_trail);
    const lanes angle_y = tire->PCY1 * magic_atan(bent_y);
    struct weights weights = cosine_weights(&p, weight_angles.rad);
    const lanes angle_upright = second_curve ? tire->PCY1 * magic_atan(bent_upright) : angle_y;
    const lanes wave_y = y.d * lanes_sin(angle_y);
    const lanes trail_m = pneumatic_trail_m(tire, &p, angle_trail);
    const lanes residual_nm = residual_torque_nm(tire, &p, &y, residual_rad);
    const lanes rolling_load = tire->any_rolling_exponent ? lanes_pow(p.load, tire->QSY7) : p.load;
    const lanes fy_upright = (second_curve ? upright.d * lanes_sin(angle_upright) : wave_y) + upright.sv;

    if (tire->any_ellipse) {
        weights.x = lanes_select(tire->ellipse, ellipse_weight(wave_x, x.slip, y.d, p.alpha), weights.x);
        weights.y = lanes_select(tire->ellipse, ellipse_weight(wave_y, y.slip, x.d, p.kappa), weights.y);
    }
    const lanes fx = weights.x * (wave_x + x.sv);
    const lanes fy = weights.y * (wave_y + y.sv) + induced * y.d;
    forces->mx_nm = overturning_nm(tire, &p, fy);
    forces->my_nm = rolling_resistance_nm(tire, &p, rolling_load, fx);
    const lanes arm_m = tire->SSZ1 + (tire->SSZ3 + tire->SSZ4 * p.dfz) * p.gamma * tire->LGAZ +
                        tire->SSZ2 * tire->per_nominal_load * fy;
    forces->fx_n = fx;
    forces->fy_n = fy;
    forces->mz_nm = residual_nm - trail_m * weights.y * fy_upright + arm_m * fx;
    forces->slip_stiffness_n = x.k;
    forces->cornering_stiffness_nprad = lanes_abs(y.k);
    forces->grip_n = lanes_max(lanes_abs(x.d) + lanes_abs(x.sv), lanes_abs(y.d) + lanes_abs(y.sv));
    tire_forces_as_mounted(contact, *mirror, forces);
}
