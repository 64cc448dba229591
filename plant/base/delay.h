/* Dead time for four values. */
#pragma once

#include "plant/base/lanes.h"
#include "plant/base/problem.h"

constexpr int DELAY_CAPACITY = 256;

struct delay_line {
    lanes past[DELAY_CAPACITY];
};

/* Stores `now`, and gives each lane as it was its number of steps ago. Safe in a tick. */
LANES_INLINE lanes delay_pass(struct delay_line *line, unsigned tick, const unsigned steps[4], lanes now)
{
    line->past[tick % DELAY_CAPACITY] = now;
    return (lanes){
        line->past[(tick - steps[0]) % DELAY_CAPACITY][0], line->past[(tick - steps[1]) % DELAY_CAPACITY][1],
        line->past[(tick - steps[2]) % DELAY_CAPACITY][2], line->past[(tick - steps[3]) % DELAY_CAPACITY][3]};
}

/* Rounds a delay to whole steps; blames `key` if a line can't hold it. */
static inline bool delay_steps(double delay_s, double step_s, const char *key, unsigned *steps,
                               struct problem *problem)
{
    const double count = delay_s / step_s + 0.5;
    if (count >= DELAY_CAPACITY)
        return problem_at_key(problem, key,
                              "%g ms is more than %d steps of %g ms; shorten it, or lengthen the step",
                              delay_s * 1e3, DELAY_CAPACITY - 1, step_s * 1e3);
    *steps = (unsigned)count;
    return true;
}
