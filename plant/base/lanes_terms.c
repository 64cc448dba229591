/* The polynomials of the elementary functions, which interpolate at Chebyshev nodes. Here no compiler sees
 * them from a step: GCC would keep one double of each, and spend an instruction on spreading it at every use.
 */
#include "plant/base/lanes_terms.h"

#define ALL(value) {value, value, value, value}

const lanes lanes_atan_terms[] = {
    ALL(-0.3333333333326627),  ALL(0.19999999949868658), ALL(-0.14285708110574238),  ALL(0.1111081970090379),
    ALL(-0.09084101342185257), ALL(0.07604793281473012), ALL(-0.060272712558208257), ALL(0.0329560790787305)};

const lanes lanes_sin_terms[] = {ALL(-0.16666666666658495),    ALL(0.008333333330943368),
                                 ALL(-0.00019841268709580047), ALL(2.7557123201983124e-06),
                                 ALL(-2.503674520033752e-08),  ALL(1.550249805310995e-10)};

const lanes lanes_cos_terms[] = {ALL(-0.4999999999999988),    ALL(0.04166666666657725),
                                 ALL(-0.001388888888216452),  ALL(2.4801585543994983e-05),
                                 ALL(-2.755710620427972e-07), ALL(2.0863656328323354e-09),
                                 ALL(-1.1072896332072752e-11)};

const lanes lanes_exp_terms[] = {ALL(0.4999999999995504),     ALL(0.16666666666662505),
                                 ALL(0.04166666678640218),    ALL(0.008333333344280092),
                                 ALL(0.001388883907340485),   ALL(0.00019841224440763876),
                                 ALL(2.4867893908508397e-05), ALL(2.7617650411298668e-06)};

const lanes lanes_log_terms[] = {ALL(0.666666666673755), ALL(0.3999999879681831), ALL(0.28571754639764524),
                                 ALL(0.2219139433365643), ALL(0.19362778520158935)};

const lanes lanes_quick_atan_terms[] = {ALL(0.2146017061699826),   ALL(-0.11872303744458787),
                                        ALL(0.08111546866566564),  ALL(-0.06035208570567558),
                                        ALL(0.04411315840890871),  ALL(-0.027176668586232564),
                                        ALL(0.011400197186758512), ALL(-0.0022799433239682003)};
