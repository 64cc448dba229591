/* A plant without bus or scenario, for tests that drive it step by step. */
#pragma once

#include "io/config/plant.h"

struct car {
    struct plant_model model;
    struct plant_inputs in;
    struct plant_state state;
};

/* Textbook cars on Dugoff tires, as the first line of a run file. */
#define PLANAR_CAR "vehicle: tests/vehicle/planar.yaml\n"
#define FULL_CAR "vehicle: tests/vehicle/full.yaml\n"

/* A started car from a run file's text and assignments as for --set. It lives as long as the test. */
struct car *car_from(const char *run_text, const char *const *assignments);
#define CAR(run_text, ...) car_from(run_text, (const char *const[]){__VA_ARGS__, nullptr})

/* Why such a car is refused; the test fails if it is not. */
const char *car_refusal_from(const char *run_text, const char *const *assignments);
#define CAR_REFUSAL(run_text, ...) car_refusal_from(run_text, (const char *const[]){__VA_ARGS__, nullptr})

/* Steps for that long; the test fails unless the car stays sound. */
void car_run(struct car *car, double seconds);

/* One of plant_figures, by name. */
double car_figure(const struct car *car, const char *name);
