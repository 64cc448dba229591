#include "plant/tire/tire.h"

[[gnu::noinline]] static void small_model_forces(const struct tire_group *group, const lanes *mirror,
                                                 const struct tire_contact *contact,
                                                 struct tire_forces *forces)
{
    if (group->model == TIRE_DUGOFF) {
        dugoff_forces(&group->dugoff, contact, forces);
    } else if (group->model == TIRE_EXPONENTIAL) {
        exponential_forces(&group->exponential, contact, forces);
    } else {
        const struct tire_contact as_measured = tire_contact_as_measured(contact, *mirror);
        if (group->model == TIRE_MAGIC_SIMPLE)
            magic_simple_forces(&group->simple, &as_measured, forces);
        else
            lookup_forces(&group->table, &as_measured, forces);
        tire_forces_as_mounted(contact, *mirror, forces);
    }
}

LANES_INLINE void group_forces(const struct tire_group *group, const lanes *mirror,
                               const struct tire_contact *contact, struct tire_forces *forces)
{
    if (group->model == TIRE_MAGIC_FORMULA)
        LANES_NAME(magic_formula_forces)(&group->formula, mirror, contact, forces);
    else
        small_model_forces(group, mirror, contact, forces);
}

LANES_INLINE void take_rear(lanes *all, lanes rear)
{
    *all = (lanes){(*all)[WHEEL_FL], (*all)[WHEEL_FR], rear[WHEEL_RL], rear[WHEEL_RR]};
}

void LANES_NAME(tire_forces_any)(const struct tire_set *set, const struct tire_contact *contact,
                                 struct tire_forces *forces)
{
    group_forces(&set->group, &set->mirror, contact, forces);
    if (!set->two_models)
        return;
    struct tire_forces rear;
    group_forces(&set->rear_group, &set->mirror, contact, &rear);
    take_rear(&forces->fx_n, rear.fx_n);
    take_rear(&forces->fy_n, rear.fy_n);
    take_rear(&forces->mz_nm, rear.mz_nm);
    take_rear(&forces->mx_nm, rear.mx_nm);
    take_rear(&forces->my_nm, rear.my_nm);
    take_rear(&forces->slip_stiffness_n, rear.slip_stiffness_n);
    take_rear(&forces->cornering_stiffness_nprad, rear.cornering_stiffness_nprad);
    take_rear(&forces->grip_n, rear.grip_n);
}
