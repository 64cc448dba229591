/* The lateral velocity follows the accelerometer, and the yaw rate follows the tires' moment. The yaw rate is
 * measured directly, and both accelerations through the tires, whose slopes give the Jacobians. */
#include "ecu/control/filter.h"

#include "plant/base/portable_math.h"
#include "plant/tire/evaluate.h"

#include <string.h>

constexpr double SLOWEST_MPS = 3.0; /* below it the wheels go where they point */
constexpr double DRY_FRICTION = 1.0;
constexpr double FRICTION_VARIANCE = 0.1;
constexpr double FRICTION_MEMORY_S = 30.0;

/* Standard deviations: of each state's drift in a second, of the readings, and of the tires' inputs. */
static const double drift[FILTER_STATES] = {0.1, 1, 0.15};
constexpr double YAW_RATE_ERROR_RADPS = 0.003;
constexpr double ACCELERATION_ERROR_MPS2 = 0.25;
constexpr double SLIP_RATIO_ERROR = 0.02;
constexpr double FORCE_ERROR_SHARE = 0.05;
constexpr double UNMODELLED_LAG_S = 0.25; /* of tires and roll; its error is the same for many cycles */

/* A value, and its derivatives by the states. */
struct linear {
    double value, by[FILTER_STATES];
};

struct prediction {
    struct linear ax, ay, yaw_radps2;
    double ax_variance, ay_variance;
};

static double square(double value)
{
    return value * value;
}

static struct linear combine(const lanes fx[], const lanes fy[], lanes per_fx, lanes per_fy)
{
    struct linear sum = {.value = lanes_sum(per_fx * fx[FILTER_STATES] + per_fy * fy[FILTER_STATES])};
    for (int i = 0; i < FILTER_STATES; i++)
        sum.by[i] = lanes_sum(per_fx * fx[i] + per_fy * fy[i]);
    return sum;
}

static struct prediction predict_forces(const double x[], const struct calibration *calibration,
                                        const struct motion *motion)
{
    const struct ecu_car_params *car = &calibration->params.car;
    const lanes steer_rad = lanes_by_axle(motion->steer_rad - car->compliance_radpmps2 * motion->ay_mps2, 0);
    const lanes sine = lanes_sin_acute(steer_rad), cosine = lanes_cos_acute(steer_rad);
    const lanes forward_mps = motion->speed_mps - x[STATE_YAW_RATE] * calibration->y_m;
    const lanes leftward_mps = x[STATE_LATERAL] + x[STATE_YAW_RATE] * calibration->x_m;
    const lanes along_mps = lanes_max(cosine * forward_mps + sine * leftward_mps, lanes_all(1));
    const struct tire_contact contact = {.fz_n = motion->load_n,
                                         .kappa = motion->wheel_mps / along_mps - 1,
                                         .tan_alpha =
                                             (cosine * leftward_mps - sine * forward_mps) / along_mps,
                                         .vx_mps = along_mps,
                                         .friction = lanes_all(x[STATE_FRICTION]),
                                         .rolling = lanes_all(1)};
    struct tire_forces forces;
    struct tire_slopes slopes;
    tire_set_forces(&calibration->tires, &contact, &forces);
    tire_set_slopes(&calibration->tires, &contact, &slopes);

    /* Friction scales a tire's curves along both axes, so Euler's theorem gives the slope against it. */
    const lanes alpha_per_tangent = 1 / (1 + contact.tan_alpha * contact.tan_alpha);
    const lanes alpha_per_mps = alpha_per_tangent * cosine / along_mps;
    const lanes alpha_rad = alpha_per_tangent * contact.tan_alpha;
    const lanes fx[] = {
        slopes.dfx_dalpha_nprad * alpha_per_mps, slopes.dfx_dalpha_nprad * alpha_per_mps * calibration->x_m,
        (forces.fx_n - slopes.dfx_dkappa_n * contact.kappa - slopes.dfx_dalpha_nprad * alpha_rad) /
            x[STATE_FRICTION],
        forces.fx_n};
    const lanes fy[] = {
        slopes.dfy_dalpha_nprad * alpha_per_mps, slopes.dfy_dalpha_nprad * alpha_per_mps * calibration->x_m,
        (forces.fy_n - slopes.dfy_dkappa_n * contact.kappa - slopes.dfy_dalpha_nprad * alpha_rad) /
            x[STATE_FRICTION],
        forces.fy_n};
    const double per_kg = 1 / car->mass_kg, per_kgm2 = 1 / car->yaw_inertia_kgm2;
    struct prediction prediction = {
        .ax = combine(fx, fy, cosine * per_kg, -sine * per_kg),
        .ay = combine(fx, fy, sine * per_kg, cosine * per_kg),
        .yaw_radps2 = combine(fx, fy, (calibration->x_m * sine - calibration->y_m * cosine) * per_kgm2,
                              (calibration->x_m * cosine + calibration->y_m * sine) * per_kgm2)};
    const double slip_error = (SLIP_RATIO_ERROR + 0.1 / motion->speed_mps) * per_kg;
    prediction.ax_variance = square(2 * ACCELERATION_ERROR_MPS2) +
                             square(FORCE_ERROR_SHARE * motion->ax_mps2) +
                             square(slip_error * lanes_sum(lanes_abs(slopes.dfx_dkappa_n)));
    prediction.ay_variance = square(ACCELERATION_ERROR_MPS2) + square(FORCE_ERROR_SHARE * motion->ay_mps2) +
                             square(UNMODELLED_LAG_S * motion->lateral_jerk_mps3) +
                             square(slip_error * lanes_sum(lanes_abs(slopes.dfy_dkappa_n)));
    return prediction;
}

/* `at` is where the model was linearised. */
static void correct(struct filter *filter, const double at[], const struct linear *model, double measured,
                    double variance)
{
    double spread[FILTER_STATES] = {}, surprise = measured - model->value;
    for (int i = 0; i < FILTER_STATES; i++) {
        surprise -= model->by[i] * (filter->x[i] - at[i]);
        for (int j = 0; j < FILTER_STATES; j++)
            spread[i] += filter->covariance[i][j] * model->by[j];
        variance += model->by[i] * spread[i];
    }
    for (int i = 0; i < FILTER_STATES; i++) {
        const double gain = spread[i] / variance;
        filter->x[i] += gain * surprise;
        for (int j = 0; j < FILTER_STATES; j++)
            filter->covariance[i][j] -= gain * spread[j];
    }
}

static void spread_covariance(struct filter *filter, double jacobian[][FILTER_STATES], double dt_s)
{
    double half[FILTER_STATES][FILTER_STATES] = {};
    for (int i = 0; i < FILTER_STATES; i++)
        for (int j = 0; j < FILTER_STATES; j++)
            for (int k = 0; k < FILTER_STATES; k++)
                half[i][j] += jacobian[i][k] * filter->covariance[k][j];
    for (int i = 0; i < FILTER_STATES; i++) {
        for (int j = 0; j <= i; j++) {
            double sum = i == j ? square(drift[i]) * dt_s : 0;
            for (int k = 0; k < FILTER_STATES; k++)
                sum += half[i][k] * jacobian[j][k];
            filter->covariance[i][j] = filter->covariance[j][i] = sum;
        }
    }
}

static void step_ahead(struct filter *filter, const struct motion *motion, const struct linear *yaw)
{
    const double dt_s = motion->dt_s, forgotten = dt_s / FRICTION_MEMORY_S;
    /* Implicit in the tires' own damping, which is stiff at low speed. */
    const double yaw_dt_s = dt_s / (1 + dt_s * fabs(yaw->by[STATE_YAW_RATE]));
    double *x = filter->x;
    double jacobian[FILTER_STATES][FILTER_STATES] = {
        {1, -motion->speed_mps * dt_s, 0},
        {yaw->by[STATE_LATERAL] * yaw_dt_s, 1 + yaw->by[STATE_YAW_RATE] * yaw_dt_s,
         yaw->by[STATE_FRICTION] * yaw_dt_s},
        {0, 0, filter->covariance[STATE_FRICTION][STATE_FRICTION] < FRICTION_VARIANCE ? 1 : 0.99}};
    x[STATE_LATERAL] += (motion->ay_mps2 - x[STATE_YAW_RATE] * motion->speed_mps) * dt_s;
    x[STATE_YAW_RATE] += yaw->value * yaw_dt_s;
    x[STATE_FRICTION] += (DRY_FRICTION - x[STATE_FRICTION]) * forgotten;
    spread_covariance(filter, jacobian, dt_s);
}

static void restart(struct filter *filter, const struct calibration *calibration, const struct motion *motion)
{
    *filter = (struct filter){.x = {motion->yaw_rate_radps * calibration->params.car.rear_distance_m,
                                    motion->yaw_rate_radps,
                                    filter->started ? filter->x[STATE_FRICTION] : DRY_FRICTION},
                              .covariance = {{0.01}, {0, 1e-4}, {0, 0, FRICTION_VARIANCE}},
                              .started = true};
}

void filter_advance(struct filter *filter, const struct calibration *calibration, const struct motion *motion)
{
    double *x = filter->x, at[FILTER_STATES];
    if (!filter->started || motion->backwards || motion->speed_mps < SLOWEST_MPS) {
        restart(filter, calibration, motion);
        filter->sideslip_rad =
            motion->speed_mps > 0.5 ? portable_atan2(x[STATE_LATERAL], motion->speed_mps) : 0;
        return;
    }
    memcpy(at, x, sizeof at);
    const struct prediction prediction = predict_forces(at, calibration, motion);
    const struct linear yaw_rate = {at[STATE_YAW_RATE], {[STATE_YAW_RATE] = 1}};
    correct(filter, at, &yaw_rate, motion->yaw_rate_radps, square(YAW_RATE_ERROR_RADPS));
    correct(filter, at, &prediction.ay, motion->ay_mps2, prediction.ay_variance);
    correct(filter, at, &prediction.ax, motion->ax_mps2, prediction.ax_variance);
    x[STATE_FRICTION] = clamp(x[STATE_FRICTION], 0.05, 1.5);
    x[STATE_LATERAL] = clamp(x[STATE_LATERAL], -50, 50);
    filter->sideslip_rad = portable_atan2(x[STATE_LATERAL], motion->speed_mps);
    step_ahead(filter, motion, &prediction.yaw_radps2);
}
