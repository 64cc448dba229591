/* Coefficients for lanes_polynomial, from the lowest power up. */
#pragma once

#include "plant/base/lanes.h"

#pragma GCC visibility push(hidden)
extern const lanes lanes_atan_terms[8];
extern const lanes lanes_sin_terms[6];
extern const lanes lanes_cos_terms[7];
extern const lanes lanes_exp_terms[8];
extern const lanes lanes_log_terms[5];
extern const lanes lanes_quick_atan_terms[8];
#pragma GCC visibility pop
