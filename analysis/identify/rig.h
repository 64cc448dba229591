/* Drives the plant with a recording's steering and speed. Nothing else that was measured acts on the car. */
#pragma once

#include "analysis/identify/job.h"

/* Those that the car has while it is driven here. */
const struct signal_table *rig_signals(const struct plant_model *model, struct arena *arena);

/* Whether the job's car and step can follow its recording. */
bool rig_suits(const struct job *job, struct problem *problem);

/* Fills `sample_count` values of each response, one response after the other. Sensors keep their bias and
 * latency, but have no noise or steps. False if the car is refused, rolls over or diverges. Any thread; costs
 * a plant step for each step of the drive. */
bool rig_drive(const struct job *job, const struct plant_params *params, size_t sample_count,
               double *responses, struct problem *problem);
