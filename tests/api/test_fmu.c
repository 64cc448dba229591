/* Through the archive that `vplant fmu` writes. tests/outside/test_fmu.py has an outside importer. */
#include "io/api/fmi/fmi2.h"
#include "io/api/fmi/fmi3.h"
#include "io/api/vplant.h"
#include "io/config/node.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

static const char *logged = "";

static void log_fmi3(void *, enum fmi_status, const char *, const char *message)
{
    logged = formatted("%s", message);
}

static void log_fmi2(void *environment, const char *, enum fmi_status status, const char *category,
                     const char *format, ...)
{
    log_fmi3(environment, status, category, format);
}

static const char *unzip(const char *archive, const char *name)
{
    const char *path = scratch_path(basename(name));
    zip_t *zip = zip_open(archive, ZIP_RDONLY, nullptr);
    zip_file_t *entry = zip ? zip_fopen(zip, name, 0) : nullptr;
    FILE *to = fopen(path, "w");
    ck_assert_msg(entry && to, "%s lacks %s", archive, name);
    char chunk[4096];
    for (zip_int64_t size; (size = zip_fread(entry, chunk, sizeof chunk)) > 0;)
        fwrite(chunk, 1, (size_t)size, to);
    fclose(to);
    zip_fclose(entry);
    zip_discard(zip);
    return path;
}

/* Leaves the resources in the scratch folder, and gives the token. */
static const char *make_fmu(const char *input)
{
    const char *archive = scratch_path("made.fmu");
    assert_status(VPLANT("fmu", input, "-o", archive), 0);
    unzip(archive, "resources/" FMU_PARAMETERS_FILE);
    return formatted("%.23s", strstr(read_file(unzip(archive, "modelDescription.xml")), "vplant-"));
}

static struct fmu *instantiate3(const char *token)
{
    return fmi3InstantiateCoSimulation("car", token, scratch_path(""), false, false, false, false, nullptr, 0,
                                       nullptr, log_fmi3, nullptr);
}

static struct fmu *start(const char *input, double time_s)
{
    struct fmu *fmu = instantiate3(make_fmu(input));
    ck_assert_msg(fmu, "%s", logged);
    ck_assert_int_eq(fmi3EnterInitializationMode(fmu, false, 0, time_s, false, 0), FMI_OK);
    ck_assert_int_eq(fmi3ExitInitializationMode(fmu), FMI_OK);
    return fmu;
}

static void assert_refused(enum fmi_status status, const char *reason)
{
    ck_assert_int_eq(status, FMI_ERROR);
    assert_contains(logged, reason);
}

static const char *const runs[] = {
    "road: {roughness: {class: C}, bumps: [{at: 3 m, length: 1 m, height: 2 cm}], grade: 3 %,\n"
    "       patches: [{from: 4 m, friction: 0.4, side: left}]}",
    "vehicle: vplant:vehicles/suv.yaml\nstep: 0.5 ms\n"
    "road: {profile: {distance: [0, 5 m, 9 m], left: [0, 2 cm, 0], right: [0, -1 cm, 0]}}",
    "vehicle: vplant:vehicles/compact-15dof.yaml",
    "vehicle: {model: planar, mass: 1400 kg, yaw_inertia: 2000 kg*m^2, cg_height: 0.5 m, steering: {ratio: "
    "15},\n"
    "  front: &axle {distance: 1.3 m, track: 1.5 m, wheel_radius: 0.3 m, wheel_inertia: 1 kg*m^2,\n"
    "                tire: 'vplant:tires/table.yaml'},\n"
    "  rear: {<<: *axle, tire: 'vplant:tires/magic-simple.yaml'}}",
};

START_TEST(no_parameter_is_lost_in_the_archive)
{
    const char *run = scratch_file("run.yaml", formatted("start: {speed: 20 m/s}\n%s\n", runs[_i]));
    struct fmu *fmu = start(run, 0);
    vplant *car = vplant_load(run, nullptr);
    const unsigned steering = (unsigned)vplant_find(car, "input.front_steer");
    ck_assert_int_eq(fmi2SetReal(fmu, &steering, 1, &(double){0.03}), FMI_OK);
    vplant_set(car, (int)steering, 0.03);
    for (int i = 0; i < 10; i++)
        ck_assert_int_eq(fmi2DoStep(fmu, i * 0.05, 0.05, true), FMI_OK);
    vplant_step(car, (int)lround(0.5 / vplant_step_size(car)));
    for (unsigned i = 0; i < (unsigned)vplant_count(car); i++) {
        double value = NAN;
        fmi2GetReal(fmu, &i, 1, &value);
        ck_assert_msg(value == vplant_get(car, (int)i), "variable %u differs", i);
    }
    vplant_free(car);
    fmi3FreeInstance(fmu);
}

START_TEST(a_wrong_step_is_explained_and_changes_nothing)
{
    struct fmu *fmu = start("vplant:vehicles/sedan-7dof.yaml", 100);
    assert_refused(fmi2DoStep(fmu, 100, 0.0015, true),
                   "0.0015 s, which is no multiple of the plant's 0.001 s");
    assert_refused(fmi2DoStep(fmu, 100, -0.001, true), "no multiple");
    assert_refused(fmi2DoStep(fmu, 100, NAN, true), "no multiple");
    assert_refused(fmi2DoStep(fmu, 99, 0.001, true), "the car is at 100 s");
    ck_assert_int_eq(fmi2DoStep(fmu, 100, 100.003 - 100, true), FMI_OK);
    ck_assert_int_eq(fmu->instance->state.steps, 3);
    assert_refused(fmi2EnterInitializationMode(fmu), "already started");
    ck_assert_int_eq(fmi2Reset(fmu), FMI_OK);
    assert_refused(fmi2DoStep(fmu, 0, 0.001, true), "after the initialization");
    fmi2FreeInstance(fmu);
}

START_TEST(a_roll_over_ends_the_simulation)
{
    struct fmu *fmu = start("vplant:vehicles/sedan.yaml", 0);
    const struct signal_table *variables = &fmu->instance->variables;
    *signal_find(variables, "vehicle.cg_height")->value = 1.1;
    *signal_find(variables, "start.speed")->value = 30;
    *signal_find(variables, "input.steering_angle")->value = 3;
    ck_assert(instance_derive(fmu->instance));
    bool has_event, ended = false, early;
    double reached_s;
    int terminated = 0;
    ck_assert_int_eq(fmi3DoStep(fmu, 0, 10, true, &has_event, &ended, &early, &reached_s), FMI_WARNING);
    ck_assert(ended && reached_s < 5);
    assert_contains(logged, "rolled over");
    ck_assert_int_eq(fmi2DoStep(fmu, 10, 1, true), FMI_DISCARD);
    ck_assert(fmi2GetBooleanStatus(fmu, FMI2_TERMINATED, &terminated) == FMI_OK && terminated);
    fmi3FreeInstance(fmu);
}

START_TEST(resources_are_found_by_uri_and_checked)
{
    const char *token = make_fmu("vplant:tires/dugoff.yaml");
    const struct fmi2_callbacks callbacks = {.logger = log_fmi2};
    ck_assert_int_eq(symlink(".", scratch_path("a b%")), 0);
    for (const char *const *start = NAMES("file:", "file://", "file://localhost"); *start; start++) {
        const char *uri = formatted("%s%s", *start, scratch_path("a%20b%25"));
        struct fmu *fmu = fmi2Instantiate("tire", FMI2_CO_SIMULATION, token, uri, &callbacks, false, false);
        ck_assert_msg(fmu, "%s", logged);
        fmi2FreeInstance(fmu);
    }
    ck_assert_ptr_null(
        fmi2Instantiate("tire", FMI2_CO_SIMULATION, token, scratch_path("%25s"), &callbacks, 0, 0));
    assert_contains(logged, "/%%s/parameters.bin");
    ck_assert_ptr_null(instantiate3("vplant-0"));
    assert_contains(logged, "does not belong");
    ck_assert_int_eq(truncate(scratch_path(FMU_PARAMETERS_FILE), 80), 0);
    ck_assert_ptr_null(instantiate3(token));
}

START_TEST(users_text_stays_text)
{
    const char *tire = scratch_file("<a> & \"b\".yaml", read_file("configs/tires/dugoff.yaml"));
    assert_status(VPLANT("fmu", tire, "--fmi", "3", "-o", scratch_path("2 tires.fmu")), 0);
    const char *xml = read_file(unzip(scratch_path("2 tires.fmu"), "modelDescription.xml"));
    assert_contains(xml, "from &#60;a&#62; &#38; &#34;b&#34;.yaml");
    assert_contains(xml, "modelIdentifier=\"fmu_2_tires\"");
}

START_TEST(bad_input_keeps_the_older_file)
{
    const char *older = scratch_file("car.fmu", "older"), *sedan = "vplant:vehicles/sedan.yaml";
    const struct outcome outcomes[] = {
        VPLANT("fmu", sedan, "-o", older, "--fmi", "1"),
        VPLANT("fmu", sedan, "-o", older, "--set", "vehicle.mas=1kg"),
        VPLANT("fmu", "vplant:bus/default.yaml", "-o", older),
        VPLANT("fmu", scratch_file("empty.yaml", ""), "-o", older),
        VPLANT("fmu", sedan, "-o", scratch_path("car.zip")),
        VPLANT("fmu", sedan, "-o", scratch_path("missing/car.fmu")),
    };
    const char *const reasons[] = {"2 or 3", "\"mass\"", "unknown key", "is empty", ".fmu", "can't write"};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        assert_status(outcomes[i], 2);
        assert_contains(outcomes[i].err, reasons[i]);
    }
    ck_assert_str_eq(read_file(older), "older");
}

SUITE(fmu)
{
    tcase_add_loop_test(tests, no_parameter_is_lost_in_the_archive, 0, COUNT_OF(runs));
    tcase_add_test(tests, a_wrong_step_is_explained_and_changes_nothing);
    tcase_add_test(tests, a_roll_over_ends_the_simulation);
    tcase_add_test(tests, resources_are_found_by_uri_and_checked);
    tcase_add_test(tests, users_text_stays_text);
    tcase_add_test(tests, bad_input_keeps_the_older_file);
}
