#include "plant/tire/evaluate.h"

void tire_set_forces(const struct tire_set *set, const struct tire_contact *contact,
                     struct tire_forces *forces)
{
    set->evaluate(set, contact, forces);
}

/* The slopes of Fx and Fy against `slip`, which is a member of `contact`. */
static void differentiate(const struct tire_set *set, struct tire_contact *contact, lanes *slip, lanes *dfx,
                          lanes *dfy)
{
    const lanes centre = *slip, step = 1e-6 * (1 + lanes_abs(centre));
    struct tire_forces above, below;
    *slip = centre + step;
    set->evaluate(set, contact, &above);
    *slip = centre - step;
    set->evaluate(set, contact, &below);
    *slip = centre;
    *dfx = (above.fx_n - below.fx_n) / (2 * step);
    *dfy = (above.fy_n - below.fy_n) / (2 * step);
}

void tire_set_slopes(const struct tire_set *set, const struct tire_contact *contact,
                     struct tire_slopes *slopes)
{
    struct tire_contact moved = *contact;
    differentiate(set, &moved, &moved.kappa, &slopes->dfx_dkappa_n, &slopes->dfy_dkappa_n);
    differentiate(set, &moved, &moved.tan_alpha, &slopes->dfx_dalpha_nprad, &slopes->dfy_dalpha_nprad);
    const lanes tangent_per_rad = 1 + moved.tan_alpha * moved.tan_alpha;
    slopes->dfx_dalpha_nprad *= tangent_per_rad;
    slopes->dfy_dalpha_nprad *= tangent_per_rad;
}

static void gather(const struct tire_point *points, size_t count, struct tire_contact *contact)
{
    lanes alpha = {}, camber = {};
    *contact = (struct tire_contact){.rolling = lanes_all(1)};
    for (size_t i = 0; i < count; i++) {
        contact->fz_n[i] = points[i].fz_n;
        contact->kappa[i] = points[i].kappa;
        contact->vx_mps[i] = points[i].vx_mps;
        contact->friction[i] = points[i].friction;
        alpha[i] = points[i].alpha_rad;
        camber[i] = points[i].camber_rad;
    }
    contact->tan_alpha = lanes_sin(alpha) / lanes_max(lanes_abs(lanes_cos(alpha)), lanes_all(1e-12));
    contact->sin_camber = lanes_sin(camber);
}

void tire_evaluate(const struct tire_set *alone, const struct tire_point *points, size_t count,
                   struct tire_point_forces *forces, struct tire_point_slopes *slopes)
{
    for (size_t first = 0; first < count; first += WHEEL_COUNT) {
        const size_t used = count - first < WHEEL_COUNT ? count - first : WHEEL_COUNT;
        struct tire_contact contact;
        struct tire_forces f;
        gather(points + first, used, &contact);
        tire_set_forces(alone, &contact, &f);
        for (size_t i = 0; i < used; i++)
            forces[first + i] =
                (struct tire_point_forces){f.fx_n[i], f.fy_n[i], f.mz_nm[i], f.mx_nm[i], f.my_nm[i]};
        if (!slopes)
            continue;
        struct tire_slopes s;
        tire_set_slopes(alone, &contact, &s);
        for (size_t i = 0; i < used; i++)
            slopes[first + i] = (struct tire_point_slopes){s.dfx_dkappa_n[i], s.dfx_dalpha_nprad[i],
                                                           s.dfy_dkappa_n[i], s.dfy_dalpha_nprad[i]};
    }
}
