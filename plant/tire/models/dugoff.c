#include "plant/tire/models/dugoff.h"

const char *const slip_divisor_names[] = {"original", "absolute", "none", nullptr};

PARAM_TABLE(dugoff_params, DUGOFF_PARAMS);

void dugoff_derive(const struct dugoff_params *params, int wheel, struct dugoff *tire)
{
    tire->slip_stiffness_n[wheel] = params->slip_stiffness_n;
    tire->cornering_stiffness_nprad[wheel] = params->cornering_stiffness_nprad;
    tire->friction[wheel] = params->friction;
    tire->friction_decay_spm[wheel] = params->friction_decay_spm;
    tire->pneumatic_trail_m[wheel] = params->pneumatic_trail_m;
    tire->signed_divisor[wheel] = params->slip_divisor == SLIP_DIVISOR_ORIGINAL;
    tire->absolute_divisor[wheel] = params->slip_divisor == SLIP_DIVISOR_ABSOLUTE;
}
