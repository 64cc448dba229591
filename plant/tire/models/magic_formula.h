/* The Magic Formula of .tir files: PAC2002, MF 5.2, 6.1 and 6.2, without turn slip. The equations are those
 * of Pacejka, Tire and Vehicle Dynamics, section 4.3, with MFeval's departures from them (docs/tires.md). */
#pragma once

#include "plant/base/param.h"
#include "plant/tire/contact.h"

/* Each is X(P, T, name, default). */
/* clang-format off */
#define MF_FORCE_X(X, P, T) \
    X(P, T, PCX1, NAN) X(P, T, PDX1, NAN) X(P, T, PDX2, 0) X(P, T, PDX3, 0) \
    X(P, T, PEX1, 0) X(P, T, PEX2, 0) X(P, T, PEX3, 0) X(P, T, PEX4, 0) \
    X(P, T, PKX1, NAN) X(P, T, PKX2, 0) X(P, T, PKX3, 0) \
    X(P, T, PHX1, 0) X(P, T, PHX2, 0) X(P, T, PVX1, 0) X(P, T, PVX2, 0)
#define MF_FORCE_Y(X, P, T) \
    X(P, T, PCY1, NAN) X(P, T, PDY1, NAN) X(P, T, PDY2, 0) X(P, T, PDY3, 0) \
    X(P, T, PEY1, 0) X(P, T, PEY2, 0) X(P, T, PEY3, 0) X(P, T, PEY4, 0) X(P, T, PEY5, 0) \
    X(P, T, PKY1, NAN) X(P, T, PKY2, NAN) X(P, T, PKY3, 0) X(P, T, PKY4, 2) X(P, T, PKY5, 0) \
    X(P, T, PKY6, 0) X(P, T, PKY7, 0) X(P, T, PHY1, 0) X(P, T, PHY2, 0) X(P, T, PHY3, 0) \
    X(P, T, PVY1, 0) X(P, T, PVY2, 0) X(P, T, PVY3, 0) X(P, T, PVY4, 0)
#define MF_COMBINED(X, P, T) \
    X(P, T, RBX1, 0) X(P, T, RBX2, 0) X(P, T, RBX3, 0) X(P, T, RCX1, 0) \
    X(P, T, REX1, 0) X(P, T, REX2, 0) X(P, T, RHX1, 0) \
    X(P, T, RBY1, 0) X(P, T, RBY2, 0) X(P, T, RBY3, 0) X(P, T, RBY4, 0) X(P, T, RCY1, 0) \
    X(P, T, REY1, 0) X(P, T, REY2, 0) X(P, T, RHY1, 0) X(P, T, RHY2, 0) \
    X(P, T, RVY1, 0) X(P, T, RVY2, 0) X(P, T, RVY3, 0) X(P, T, RVY4, 0) X(P, T, RVY5, 0) X(P, T, RVY6, 0)
#define MF_ALIGNING(X, P, T) \
    X(P, T, QBZ1, 0) X(P, T, QBZ2, 0) X(P, T, QBZ3, 0) X(P, T, QBZ4, 0) X(P, T, QBZ5, 0) \
    X(P, T, QBZ9, 0) X(P, T, QBZ10, 0) X(P, T, QCZ1, 0) \
    X(P, T, QDZ1, 0) X(P, T, QDZ2, 0) X(P, T, QDZ3, 0) X(P, T, QDZ4, 0) X(P, T, QDZ6, 0) \
    X(P, T, QDZ7, 0) X(P, T, QDZ8, 0) X(P, T, QDZ9, 0) X(P, T, QDZ10, 0) X(P, T, QDZ11, 0) \
    X(P, T, QEZ1, 0) X(P, T, QEZ2, 0) X(P, T, QEZ3, 0) X(P, T, QEZ4, 0) X(P, T, QEZ5, 0) \
    X(P, T, QHZ1, 0) X(P, T, QHZ2, 0) X(P, T, QHZ3, 0) X(P, T, QHZ4, 0) \
    X(P, T, SSZ1, 0) X(P, T, SSZ2, 0) X(P, T, SSZ3, 0) X(P, T, SSZ4, 0)
#define MF_MOMENTS(X, P, T) \
    X(P, T, QSX1, 0) X(P, T, QSX2, 0) X(P, T, QSX3, 0) X(P, T, QSX4, 0) X(P, T, QSX5, 0) \
    X(P, T, QSX6, 0) X(P, T, QSX7, 0) X(P, T, QSX8, 0) X(P, T, QSX9, 0) X(P, T, QSX10, 0) \
    X(P, T, QSX11, 0) X(P, T, QSX12, 0) X(P, T, QSX13, 0) X(P, T, QSX14, 0) \
    X(P, T, QSY1, 0) X(P, T, QSY2, 0) X(P, T, QSY3, 0) X(P, T, QSY4, 0) X(P, T, QSY5, 0) \
    X(P, T, QSY6, 0) X(P, T, QSY7, 1)
#define MF_LIVE_SCALES(X, P, T) \
    X(P, T, LMUX, 1) X(P, T, LMUY, 1) X(P, T, LMUV, 0) X(P, T, LGAX, 1) X(P, T, LGAY, 1) X(P, T, LGAZ, 1)

/* These three lists act only while a tire is derived. */
#define MF_SCALES(X, P, T) \
    X(P, T, LFZO, 1) X(P, T, LCX, 1) X(P, T, LEX, 1) X(P, T, LKX, 1) X(P, T, LHX, 1) X(P, T, LVX, 1) \
    X(P, T, LCY, 1) X(P, T, LEY, 1) X(P, T, LKY, 1) X(P, T, LHY, 1) X(P, T, LVY, 1) X(P, T, LKYC, 1) \
    X(P, T, LTR, 1) X(P, T, LRES, 1) X(P, T, LKZC, 1) X(P, T, LXAL, 1) X(P, T, LYKA, 1) X(P, T, LVYKA, 1) \
    X(P, T, LS, 1) X(P, T, LMX, 1) X(P, T, LVMX, 1) X(P, T, LMY, 1) X(P, T, LSGKP, 1) X(P, T, LSGAL, 1) \
    X(P, T, LCZ, 1)
#define MF_PRESSURE(X, P, T) \
    X(P, T, PPX1, 0) X(P, T, PPX2, 0) X(P, T, PPX3, 0) X(P, T, PPX4, 0) \
    X(P, T, PPY1, 0) X(P, T, PPY2, 0) X(P, T, PPY3, 0) X(P, T, PPY4, 0) X(P, T, PPY5, 0) \
    X(P, T, PPZ1, 0) X(P, T, PPZ2, 0) X(P, T, PPMX1, 0) X(P, T, QSY8, 0) X(P, T, PFZ1, 0)
#define MF_CARCASS(X, P, T) \
    X(P, T, BREFF, 0) X(P, T, DREFF, 0) X(P, T, FREFF, 0) X(P, T, Q_RE0, 1) X(P, T, Q_FZ2, 0) \
    X(P, T, PTX1, 0) X(P, T, PTX2, 0) X(P, T, PTX3, 0) X(P, T, PTY1, 0) X(P, T, PTY2, 0) \
    X(P, T, PCFX1, 0) X(P, T, PCFX2, 0) X(P, T, PCFX3, 0) X(P, T, PCFY1, 0) X(P, T, PCFY2, 0) X(P, T, PCFY3, 0)

#define MF_LIVE(X, P, T) \
    MF_FORCE_X(X, P, T) MF_FORCE_Y(X, P, T) MF_COMBINED(X, P, T) MF_ALIGNING(X, P, T) MF_MOMENTS(X, P, T) \
    MF_LIVE_SCALES(X, P, T)

#define MF_ROW(P, T, name, usual) P(T, NUMBER, name, #name, "", usual, -1e9, 1e9, "as in a .tir file")
#define MAGIC_FORMULA_PARAMS(P, T) \
    P(T, NUMBER, FITTYP, "FITTYP", "", 6, 5, 62, "the version: 61 or 62, else 5.2 and PAC2002") \
    P(T, FLAG, FE_METHOD, "FE_METHOD", false, "combine the slips by the friction ellipse") \
    P(T, NUMBER, FNOMIN, "FNOMIN", "N", PARAM_REQUIRED, 1, 1e7, "nominal load") \
    P(T, NUMBER, FZMAX, "FZMAX", "N", 0, 0, 1e12, "greatest valid load") \
    P(T, NUMBER, UNLOADED_RADIUS, "UNLOADED_RADIUS", "m", PARAM_REQUIRED, 0.01, 5, "free radius") \
    P(T, NUMBER, LONGVL, "LONGVL", "m/s", 16.7, 0.01, 1000, "nominal speed") \
    P(T, NUMBER, INFLPRES, "INFLPRES", "Pa", 0, 0, 1e15, "inflation pressure; 0 for the nominal one") \
    P(T, NUMBER, NOMPRES, "NOMPRES", "Pa", 0, 0, 1e15, "nominal pressure") \
    P(T, NUMBER, VERTICAL_STIFFNESS, "VERTICAL_STIFFNESS", "N/m", 0, 0, 1e9, "at nominal load") \
    P(T, NUMBER, LONGITUDINAL_STIFFNESS, "LONGITUDINAL_STIFFNESS", "N/m", 0, 0, 1e9, "of the carcass") \
    P(T, NUMBER, LATERAL_STIFFNESS, "LATERAL_STIFFNESS", "N/m", 0, 0, 1e9, "of the carcass") \
    MF_LIVE(MF_ROW, P, T) MF_SCALES(MF_ROW, P, T) MF_PRESSURE(MF_ROW, P, T) MF_CARCASS(MF_ROW, P, T)
/* clang-format on */
PARAM_STRUCT(magic_formula_params, MAGIC_FORMULA_PARAMS);

#define MF_LANES(P, T, name, usual) lanes name;

/* The coefficients with pressure, radius, nominal load and constant scale factors multiplied in. */
struct magic_formula {
    MF_LIVE(MF_LANES, , )
    lanes per_nominal_load, per_scaled_load, per_nominal_speed, greatest_load_n;
    lanes_mask version_6, ellipse;
    /* Whether any of the four needs a part that most files do without. */
    bool any_version_6, any_ellipse, any_stiffness_shape, any_speed_decay, any_mixed_overturning,
        any_rolling_exponent;
};

/* Lengths and stiffness at one load; 0 where the file has no data. */
struct tire_carcass {
    double relaxation_x_m, relaxation_y_m, rolling_radius_m, loaded_radius_m, vertical_stiffness_npm;
};

bool magic_formula_is_version_6(const struct magic_formula_params *params);
bool magic_formula_uses_ellipse(const struct magic_formula_params *params);
bool magic_formula_check(const struct magic_formula_params *params, double static_load_n,
                         struct problem *problem);
void magic_formula_derive(const struct magic_formula_params *params, int wheel, struct magic_formula *tire);
struct tire_carcass magic_formula_carcass(const struct magic_formula_params *params, double load_n);

LANES_DECLARE(void, magic_formula_forces,
              (const struct magic_formula *tire, const lanes *mirror, const struct tire_contact *contact,
               struct tire_forces *forces));
