#include "plant/tire/models/magic_formula.h"

#include "plant/base/portable_math.h"

PARAM_TABLE(magic_formula_params, MAGIC_FORMULA_PARAMS);

bool magic_formula_is_version_6(const struct magic_formula_params *params)
{
    return params->FITTYP >= 61;
}

bool magic_formula_uses_ellipse(const struct magic_formula_params *params)
{
    return params->FE_METHOD || params->RBX1 * params->RCX1 == 0 || params->RBY1 * params->RCY1 == 0;
}

static double pressure_change(const struct magic_formula_params *p)
{
    return p->INFLPRES > 0 && p->NOMPRES > 0 ? p->INFLPRES / p->NOMPRES - 1 : 0;
}

/* Far past their range the load polynomials change sign. */
static double greatest_load_n(const struct magic_formula_params *p)
{
    return fmax(p->FZMAX, 3 * p->FNOMIN * fmax(p->LFZO, 1));
}

static void scale_all(double factor, double *const *coefficients)
{
    for (; *coefficients; coefficients++)
        **coefficients *= factor;
}
#define SCALE(factor, ...) scale_all(factor, (double *const[]){__VA_ARGS__, nullptr})

static void fold_forces(struct magic_formula_params *p, double dpi)
{
    p->PCX1 *= p->LCX;
    SCALE(1 + (p->PPX3 + p->PPX4 * dpi) * dpi, &p->PDX1, &p->PDX2);
    SCALE(p->LEX, &p->PEX1, &p->PEX2, &p->PEX3);
    SCALE(p->LKX * (1 + (p->PPX1 + p->PPX2 * dpi) * dpi), &p->PKX1, &p->PKX2);
    SCALE(p->LHX, &p->PHX1, &p->PHX2);
    SCALE(p->LVX, &p->PVX1, &p->PVX2);
    SCALE(p->LXAL, &p->RBX1, &p->RBX3);

    p->PCY1 *= p->LCY;
    SCALE(1 + (p->PPY3 + p->PPY4 * dpi) * dpi, &p->PDY1, &p->PDY2);
    SCALE(p->LEY, &p->PEY1, &p->PEY2);
    p->PKY1 *= p->FNOMIN * p->LFZO * p->LKY * (1 + p->PPY1 * dpi);
    SCALE(p->FNOMIN * p->LFZO * (1 + p->PPY2 * dpi), &p->PKY2, &p->PKY5);
    SCALE(p->LKYC * (1 + p->PPY5 * dpi), &p->PKY6, &p->PKY7);
    SCALE(p->LHY, &p->PHY1, &p->PHY2);
    SCALE(p->LVY, &p->PVY1, &p->PVY2);
    SCALE(p->LKYC, &p->PHY3, &p->PVY3, &p->PVY4);
    SCALE(p->LYKA, &p->RBY1, &p->RBY4);
    SCALE(p->LVYKA, &p->RVY1, &p->RVY2, &p->RVY3);
}

static void fold_moments(struct magic_formula_params *p, double dpi)
{
    const double radius = p->UNLOADED_RADIUS;
    SCALE(p->LKY, &p->QBZ1, &p->QBZ2, &p->QBZ3, &p->QBZ9);
    SCALE(radius * p->LTR * (1 - p->PPZ1 * dpi), &p->QDZ1, &p->QDZ2);
    SCALE(radius * p->LRES, &p->QDZ6, &p->QDZ7);
    SCALE(radius * p->LKZC * (1 + p->PPZ2 * dpi), &p->QDZ8, &p->QDZ9);
    SCALE(radius * p->LKZC, &p->QDZ10, &p->QDZ11);
    SCALE(radius * p->LS, &p->SSZ1, &p->SSZ2, &p->SSZ3, &p->SSZ4);

    p->QSX1 *= p->LVMX;
    p->QSX2 *= 1 + p->PPMX1 * dpi;
    SCALE(radius * p->LMX, &p->QSX1, &p->QSX2, &p->QSX3, &p->QSX4, &p->QSX10, &p->QSX12, &p->QSX13,
          &p->QSX14);
    SCALE(radius * p->FNOMIN * p->LMY * portable_pow(1 + dpi, p->QSY8), &p->QSY1, &p->QSY2, &p->QSY3,
          &p->QSY4, &p->QSY5, &p->QSY6);
}

static struct magic_formula_params folded(const struct magic_formula_params *params)
{
    struct magic_formula_params p = *params;
    if (magic_formula_is_version_6(&p)) {
        p.PHY3 = 0;
        p.LGAX = p.LGAY = p.LGAZ = 1;
    } else {
        p.QSY7 = 1;
    }
    fold_forces(&p, pressure_change(&p));
    fold_moments(&p, pressure_change(&p));
    return p;
}

static double load_change(const struct magic_formula_params *p, double load_n)
{
    return load_n / (p->FNOMIN * p->LFZO) - 1;
}

/* From the formula itself, upright and without slip. */
static struct tire_forces free_rolling(const struct magic_formula_params *params, double load_n)
{
    struct magic_formula tire = {};
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++)
        magic_formula_derive(params, wheel, &tire);
    const struct tire_contact contact = {.fz_n = lanes_all(load_n), .friction = lanes_all(1)};
    struct tire_forces forces;
    magic_formula_forces_baseline(&tire, &(lanes){1, 1, 1, 1}, &contact, &forces);
    return forces;
}

bool magic_formula_check(const struct magic_formula_params *params, double static_load_n,
                         struct problem *problem)
{
    const struct magic_formula_params p = folded(params);
    const struct {
        const char *name;
        double value;
    } vital[] = {

        {"LMUX", p.LMUX},       {"LMUY", p.LMUY},       {"PCX1 * LCX", p.PCX1}, {"PCY1 * LCY", fabs(p.PCY1)},
        {"PDX1", fabs(p.PDX1)}, {"PDY1", fabs(p.PDY1)}, {"PKX1 * LKX", p.PKX1}, {"PKY1 * LKY", fabs(p.PKY1)},
        {"PKY2", fabs(p.PKY2)}, {"PKY4", fabs(p.PKY4)},
    };
    for (size_t i = 0; i < COUNT_OF(vital); i++)
        if (!(vital[i].value > 0))
            return problem_set(problem,
                               "%s is %g, which gives no usable force; the tire needs a fitted value",
                               vital[i].name, vital[i].value);
    if (p.PKY1 * p.PKY2 * p.PKY4 > 0)
        return problem_set(
            problem, "PKY1, PKY2 and PKY4 give a positive Fy for a positive slip angle, so the coefficients "
                     "are not in the ISO axes of .tir files; export them in ISO (TYDEX W) axes");
    if (p.LFZO < 0.01 || p.LFZO > 100)
        return problem_set(problem, "LFZO is %g; expected 0.01 to 100", p.LFZO);
    if (p.LMUV < 0)
        return problem_set(problem, "LMUV is %g; it cannot be negative", p.LMUV);
    if (fabs(pressure_change(&p)) > 0.9)
        return problem_set(problem,
                           "INFLPRES is %.3g times NOMPRES, beyond any fit; give both in the same unit",
                           p.INFLPRES / p.NOMPRES);
    if (static_load_n > greatest_load_n(&p))
        return problem_set(
            problem,
            "the static load of %.0f N is far past this tire's data (FNOMIN is %.0f N); choose a larger tire",
            static_load_n, p.FNOMIN);
    if (magic_formula_carcass(params, static_load_n).loaded_radius_m < p.UNLOADED_RADIUS / 2)
        return problem_set(
            problem, "a load of %.0f N flattens the tire; check VERTICAL_STIFFNESS (%g N/m) and [UNITS]",
            static_load_n, p.VERTICAL_STIFFNESS);
    return true;
}

void magic_formula_derive(const struct magic_formula_params *params, int wheel, struct magic_formula *tire)
{
    const struct magic_formula_params p = folded(params);
#define MF_COPY(P, T, name, usual) tire->name[wheel] = p.name;
    MF_LIVE(MF_COPY, , )
    tire->per_nominal_load[wheel] = 1 / p.FNOMIN;
    tire->per_scaled_load[wheel] = 1 / (p.FNOMIN * p.LFZO);
    tire->per_nominal_speed[wheel] = 1 / p.LONGVL;
    tire->greatest_load_n[wheel] = greatest_load_n(&p);
    tire->version_6[wheel] = magic_formula_is_version_6(&p) ? -1 : 0;
    tire->ellipse[wheel] = magic_formula_uses_ellipse(params) ? -1 : 0;
    tire->any_version_6 |= magic_formula_is_version_6(&p);
    tire->any_ellipse |= magic_formula_uses_ellipse(params);
    tire->any_stiffness_shape |= p.PKY4 != 2;
    tire->any_speed_decay |= p.LMUV != 0;
    tire->any_mixed_overturning |= p.QSX4 != 0 || p.QSX10 != 0;
    tire->any_rolling_exponent |= p.QSY7 != 1;
}

/* Version 5.2 fits the lengths, and 6 divides slip stiffness by carcass stiffness. Files mix the two. */
static double relaxation_m(const struct magic_formula_params *p, double fitted_m, double slip_stiffness,
                           double carcass_npm)
{
    const bool from_carcass = carcass_npm > 0 && (magic_formula_is_version_6(p) || !(fitted_m > 0));
    return from_carcass ? slip_stiffness / carcass_npm : fmax(fitted_m, 0);
}

static void find_relaxation(const struct magic_formula_params *p, double load_n, struct tire_carcass *carcass)
{
    const double dfz = load_change(p, load_n), dpi = pressure_change(p), radius = p->UNLOADED_RADIUS;
    const struct tire_forces forces = free_rolling(p, load_n);
    const double fitted_x =
        (p->PTX1 + p->PTX2 * dfz) * portable_exp(-p->PTX3 * dfz) * radius * load_n / p->FNOMIN;
    const double fitted_y = p->PTY1 * portable_sin(2 * portable_atan2(1 + dfz, p->PTY2)) * radius * p->LFZO;
    const double stiffness_x =
        p->LONGITUDINAL_STIFFNESS * (1 + (p->PCFX1 + p->PCFX2 * dfz) * dfz) * (1 + p->PCFX3 * dpi);
    const double stiffness_y =
        p->LATERAL_STIFFNESS * (1 + (p->PCFY1 + p->PCFY2 * dfz) * dfz) * (1 + p->PCFY3 * dpi);
    carcass->relaxation_x_m = p->LSGKP * relaxation_m(p, fitted_x, forces.slip_stiffness_n[0], stiffness_x);
    carcass->relaxation_y_m =
        p->LSGAL * relaxation_m(p, fitted_y, forces.cornering_stiffness_nprad[0], stiffness_y);
}

struct tire_carcass magic_formula_carcass(const struct magic_formula_params *params, double load_n)
{
    const double radius = params->UNLOADED_RADIUS, free_radius = radius * params->Q_RE0;
    struct tire_carcass carcass = {.rolling_radius_m = free_radius, .loaded_radius_m = free_radius};
    find_relaxation(params, load_n, &carcass);
    const double scale = params->LCZ * (1 + params->PFZ1 * pressure_change(params));
    const double nominal_npm = params->VERTICAL_STIFFNESS * scale, load = load_n / params->FNOMIN;
    if (!(nominal_npm > 0))
        return carcass;

    /* Fz = linear * deflection + quadratic * deflection^2, with the file's stiffness as the tangent at
     * FNOMIN. */
    const double quadratic = fmax(params->Q_FZ2, 0) * params->FNOMIN / (radius * radius) * scale;
    const double linear = sqrt(fmax(nominal_npm * nominal_npm - 4 * quadratic * params->FNOMIN * scale, 0));
    carcass.vertical_stiffness_npm = sqrt(linear * linear + 4 * quadratic * load_n);
    carcass.loaded_radius_m -= 2 * load_n / (linear + carcass.vertical_stiffness_npm);
    carcass.rolling_radius_m -= params->FNOMIN / nominal_npm *
                                (params->DREFF * portable_atan(params->BREFF * load) + params->FREFF * load);
    return carcass;
}
