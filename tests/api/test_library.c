#include "io/api/vplant.h"
#include "io/config/node.h"
#include "tests/support/support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define SEDAN "vplant:vehicles/sedan.yaml"
#define DUGOFF "{model: dugoff, slip_stiffness: 90 kN, cornering_stiffness: 60 kN/rad, friction: 1}"

static vplant *load(const char *path, const char *const *overrides)
{
    vplant *plant = vplant_load(path, overrides);
    ck_assert_msg(plant, "%s", vplant_error());
    return plant;
}

static double get(vplant *plant, const char *name)
{
    ck_assert_msg(vplant_find(plant, name) >= 0, "%s", vplant_error());
    return vplant_get(plant, vplant_find(plant, name));
}

static void set(vplant *plant, const char *name, double value)
{
    ck_assert_msg(vplant_set(plant, vplant_find(plant, name), value) == VPLANT_OK, "%s", vplant_error());
}

static void assert_refused(int status, const char *reason)
{
    ck_assert_int_eq(status, VPLANT_ERROR);
    assert_contains(vplant_error(), reason);
}

static void swerve(vplant *plant)
{
    set(plant, "input.steering_angle", 0.5);
    set(plant, "input.brake_pedal", 0.25);
    ck_assert_int_eq(vplant_step(plant, 400), VPLANT_OK);
}

static void assert_alike(vplant *a, vplant *b)
{
    ck_assert_int_eq(vplant_count(a), vplant_count(b));
    for (int i = 0; i < vplant_count(a); i++)
        ck_assert_msg(vplant_get(a, i) == vplant_get(b, i), "variable %d differs", i);
}

START_TEST(ends_where_sim_does)
{
    const char *run =
        scratch_file("run.yaml", "start: {speed: 80 km/h}\nroad: {roughness: {class: B}}\nduration: 0.4 s\n"
                                 "events: [{at: 0, set: {input.steering_angle: 0.5 rad, "
                                 "input.brake_pedal: 0.25}}]\n");
    assert_status(VPLANT("sim", run, "--signals", "body.y", "--log", scratch_path("y.csv")), 0);
    vplant *car = load(run, nullptr);
    assert_contains(vplant_warning(car, 0), "left out: events");
    ck_assert_ptr_null(vplant_warning(car, 1));
    swerve(car);
    ck_assert_double_eq(get(car, "body.y"),
                        strtod(strrchr(read_file(scratch_path("y.csv")), ',') + 1, nullptr));
    ck_assert_double_gt(get(car, "body.y"), 0.01);
    assert_near(get(car, "time"), 400 * vplant_step_size(car), 1e-12);
    vplant_free(car);
}

START_TEST(parameters_set_before_the_first_step_equal_those_of_a_file)
{
    vplant *tuned = load(SEDAN, nullptr);
    vplant *loaded = load(SEDAN, NAMES("vehicle.mass=1900 kg", "start.speed=20 m/s", "road.friction=0.5"));
    set(tuned, "input.steering_angle", 0.5);
    set(tuned, "vehicle.mass", 1900);
    set(tuned, "start.speed", 20);
    set(tuned, "road.friction.left", 0.5);
    set(tuned, "road.friction.right", 0.5);
    ck_assert_double_eq(get(tuned, "body.vx"), 20);
    ck_assert_double_eq(get(tuned, "input.steering_angle"), 0.5);
    swerve(tuned);
    swerve(loaded);
    assert_alike(tuned, loaded);
    ck_assert_int_eq(vplant_reset(tuned), VPLANT_OK);
    ck_assert_double_eq(get(tuned, "input.brake_pedal"), 0);
    swerve(tuned);
    assert_alike(tuned, loaded);
    vplant_free(tuned);
    vplant_free(loaded);
}

START_TEST(a_mass_added_later_sinks_into_the_tires)
{
    vplant *car = load("vplant:vehicles/sedan-7dof.yaml", nullptr);
    vplant_step(car, 10);
    set(car, "vehicle.mass", 2000);
    vplant_step(car, 10);
    assert_near(2 * (get(car, "tire.fl.fz") + get(car, "tire.rl.fz")), 2000 * 9.80665, 1e-6);
    assert_near(get(car, "time"), 0.02, 1e-12);
    vplant_free(car);
}

START_TEST(a_snapshot_carries_state_and_parameters_to_another_handle)
{
    vplant *first = load(SEDAN, NAMES("start.speed=25 m/s")),
           *second = load(SEDAN, NAMES("start.speed=25 m/s"));
    vplant *other = load(SEDAN, NAMES("start.speed=26 m/s"));
    const size_t size = vplant_snapshot_size(first);
    char *room = malloc(size + 1), *snapshot = room + 1;
    swerve(first);
    set(first, "road.friction.left", 0.3);
    assert_refused(vplant_save(first, snapshot, size - 1), "bytes");
    ck_assert_int_eq(vplant_save(first, snapshot, size), VPLANT_OK);
    ck_assert_int_eq(vplant_restore(second, snapshot, size), VPLANT_OK);
    vplant_step(first, 300);
    vplant_step(second, 300);
    assert_alike(first, second);

    assert_refused(vplant_restore(other, snapshot, size), "another model");
    snapshot[size / 2] ^= 1;
    assert_refused(vplant_restore(second, snapshot, size), "damaged");
    assert_alike(first, second);
    free(room);
    vplant_free(first);
    vplant_free(second);
    vplant_free(other);
}

START_TEST(mistakes_are_refused_and_named)
{
    ck_assert_ptr_null(vplant_load(SEDAN, NAMES("vehicle.mass=1500")));
    assert_contains(vplant_error(), "kg");
    ck_assert_ptr_null(vplant_load(SEDAN, NAMES("mass=1500 kg")));
    assert_contains(vplant_error(), "mass");
    vplant *car = load(SEDAN, nullptr);
    assert_refused(vplant_find(car, "body.yawrate"), "did you mean \"body.yaw_rate\"");
    assert_refused(vplant_set(car, vplant_find(car, "body.vx"), 1), "is an output");
    assert_refused(vplant_set(car, vplant_find(car, "input.throttle"), NAN), "finite");
    assert_refused(vplant_set(car, vplant_find(car, "vehicle.mass"), -1), "must be from 1 to");
    assert_refused(vplant_set(car, -1, 1), "number -1");
    ck_assert_double_nan(vplant_get(car, vplant_count(car)));
    assert_refused(vplant_step(car, -1), "backwards");
    assert_refused(vplant_tire_evaluate(car, nullptr, 0, nullptr, nullptr), "tire's own file");
    set(car, "input.throttle", 7);
    ck_assert_double_eq(get(car, "input.throttle"), 1);

    const double mass_kg = get(car, "vehicle.mass");
    set(car, "vehicle.mass", 50); /* less than its wheels */
    assert_refused(vplant_step(car, 1), "vehicle.");
    assert_refused(vplant_step(car, 1), "vehicle.");
    set(car, "vehicle.mass", mass_kg);
    ck_assert_int_eq(vplant_step(car, 1), VPLANT_OK);
    assert_refused(vplant_set(car, vplant_find(car, "start.speed"), 5), "only at the start");
    vplant_free(car);
}

START_TEST(a_roll_over_stops_the_time)
{
    vplant *car = load(SEDAN, NAMES("vehicle.cg_height=1.1 m", "start.speed=30 m/s"));
    set(car, "input.steering_angle", 3);
    ck_assert_int_eq(vplant_step(car, 10000), VPLANT_ROLLED_OVER);
    assert_contains(vplant_error(), formatted("rolled over at %g s", get(car, "time")));
    ck_assert_double_lt(get(car, "time"), 5);
    ck_assert_int_eq(vplant_step(car, 1), VPLANT_ROLLED_OVER);
    vplant_free(car);
}

START_TEST(a_tire_gives_forces_and_derivatives)
{
    vplant *tire = load(scratch_file("tire.yaml", DUGOFF), NAMES("cornering_stiffness=70 kN/rad"));
    struct vplant_tire_point points[5];
    struct vplant_tire_forces forces[5];
    struct vplant_tire_derivatives derivatives[5];
    for (int i = 0; i < 5; i++)
        points[i] = (struct vplant_tire_point){
            .fz_n = 4000, .slip_angle_rad = 0.002 * i, .vx_mps = 20, .friction = 1};
    ck_assert_int_eq(vplant_tire_evaluate(tire, points, 5, forces, derivatives), VPLANT_OK);
    for (int i = 0; i < 5; i++)
        assert_near(forces[i].fy_n, -70e3 * tan(0.002 * i), 1e-6);
    assert_within_share(derivatives[0].dfx_dkappa_n, 90e3, 1e-5);
    assert_within_share(derivatives[4].dfy_dalpha_nprad, -70e3 / pow(cos(0.008), 2), 1e-6);

    set(tire, "input.slip_angle", 0.008);
    set(tire, "cornering_stiffness", 35e3);
    assert_near(get(tire, "tire.fy"), forces[4].fy_n / 2, 1e-6);
    points[2].slip_angle_rad = 5;
    assert_refused(vplant_tire_evaluate(tire, points, 5, forces, nullptr), "radians");
    assert_refused(vplant_step(tire, 1), "no motion");
    vplant_free(tire);
}

START_TEST(the_shared_library_exports_only_its_header)
{
    void *library = dlopen(built_path("libvplant.so.0"), RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    const char *(*version)(void) = dlsym(library, "vplant_version");
    ck_assert_str_eq(version(), VPLANT_VERSION);
    ck_assert_ptr_null(dlsym(library, "plant_start"));
}

SUITE(library)
{
    tcase_add_test(tests, ends_where_sim_does);
    tcase_add_test(tests, parameters_set_before_the_first_step_equal_those_of_a_file);
    tcase_add_test(tests, a_mass_added_later_sinks_into_the_tires);
    tcase_add_test(tests, a_snapshot_carries_state_and_parameters_to_another_handle);
    tcase_add_test(tests, mistakes_are_refused_and_named);
    tcase_add_test(tests, a_roll_over_stops_the_time);
    tcase_add_test(tests, a_tire_gives_forces_and_derivatives);
    tcase_add_test(tests, the_shared_library_exports_only_its_header);
}
