#include "io/config/node.h"
#include "tests/support/support.h"

static struct load load;

static struct node *parse(const char *text)
{
    return node_parse(&load, "car.yaml", text, strlen(text));
}

static const struct {
    const char *text, *message;
} mistakes[] = {
    {"a: 1\nb: 2\na: 3\n", "car.yaml:3:1: duplicate key \"a\", first set on line 1"},
    {"a: &x [1, *x]\n", "*x has no complete &x"},
    {"a:\n\tb: 1\n", "car.yaml:2:1: not valid YAML: a tab indents this line"},
    {"a: [1,5 m, 2,5 m]\n", "\"1,5 m\" is ambiguous"},
    {"a: 1\n---\nb: 2\n", "second document"},
    {"a: 1\nb: 30 \xB0\n", "car.yaml:2:1:"},
    {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nests more than"},
};

START_TEST(names_the_mistake)
{
    ck_assert_ptr_null(parse(mistakes[_i].text));
    assert_contains(load.problem.text, mistakes[_i].message);
}
END_TEST

START_TEST(refuses_aliases_that_multiply)
{
    const char *text = "k0: &k0 [x]\n";
    for (int i = 0; i < 25; i++)
        text = formatted("%sk%d: &k%d [*k%d, *k%d]\n", text, i + 1, i + 1, i, i);
    ck_assert_ptr_null(parse(text));
    assert_contains(load.problem.text, "with its aliases");
}
END_TEST

START_TEST(merges_and_overrides_one_use_of_an_alias)
{
    struct node *root = parse("front: &a {tire: {mu: 1}, track: 2}\nrear: {<<: *a, track: 3}\n");
    ck_assert(node_override(&load, root, "rear.tire.mu=0.5"));
    ck_assert_str_eq(node_nearest(root, "front.tire.mu")->text, "1");
    ck_assert_str_eq(node_nearest(root, "rear.tire.mu")->text, "0.5");
    ck_assert_str_eq(node_nearest(root, "rear.track")->text, "3");
}
END_TEST

START_TEST(overrides_inside_files_lists_and_signal_names)
{
    scratch_file("car.yaml", "mass: 1 kg\ntire: t.tir\n");
    struct node *root =
        node_load(&load, scratch_file("run.yaml", "vehicle: car.yaml\nevents: [{set: {input.a: 1}}]\n"));
    for (const char *const *set = NAMES("vehicle.mass=2kg", "events.0.set.input.a=5",
                                        "events.0.set.input.b=6", "road.friction={left: 1}");
         *set; set++)
        ck_assert_msg(node_override(&load, root, *set), "%s", load.problem.text);
    ck_assert_str_eq(node_nearest(root, "vehicle.tire")->file, scratch_path("car.yaml"));

    const char *path = scratch_path("out.yaml");
    FILE *file = fopen(path, "w");
    ck_assert(node_write(root, file));
    fclose(file);
    ck_assert_str_eq(read_file(path),
                     "vehicle:\n  mass: 2kg\n  tire: t.tir\nevents:\n- set:\n    input.a: 5\n    input.b: 6\n"
                     "road:\n  friction:\n    left: 1\n");
    ck_assert(!node_override(&load, root, "events.1.at=1s"));
}
END_TEST

START_TEST(overrides_add_dotted_names_whole)
{
    struct node *root =
        parse("grid: {vehicle: [a, b]}\nrandom: {road: {one_of: [c]}, start.speed: {normal: 1}}\n");
    ck_assert(
        node_override_all(&load, root,
                          NAMES("grid.vehicle.mass=[1, 2]", "grid.vehicle.mass.1=3", "grid.vehicle.0=d",
                                "random.road.friction={normal: 4}", "random.road.one_of=[e]",
                                "random.start.speed.max=5", "fit.front.track=[6, 7]", "match.sensor.ay=f")));
    const struct node *grid = node_get(root, "grid"), *random = node_get(root, "random");
    ck_assert_str_eq(node_get(grid, "vehicle.mass")->items[1]->text, "3");
    ck_assert_str_eq(node_get(grid, "vehicle")->items[0]->text, "d");
    ck_assert_str_eq(node_get(node_get(random, "road.friction"), "normal")->text, "4");
    ck_assert_str_eq(node_get(node_get(random, "road"), "one_of")->items[0]->text, "e");
    ck_assert_str_eq(node_get(node_get(random, "start.speed"), "max")->text, "5");
    ck_assert_str_eq(node_get(node_get(root, "fit"), "front.track")->items[0]->text, "6");
    ck_assert_str_eq(node_get(node_get(root, "match"), "sensor.ay")->text, "f");
}
END_TEST

START_TEST(suggests_the_nearest_key)
{
    ck_assert(!node_expect_keys(&load, parse("mass: 1\nyaw_intertia: 2\n"), NAMES("mass", "yaw_inertia")));
    ck_assert_str_eq(load.problem.text,
                     "car.yaml:2:1: unknown key \"yaw_intertia\"; did you mean \"yaw_inertia\"?");
}
END_TEST

START_TEST(no_break_spaces_are_spaces)
{
    const struct node *root = parse("front:\n\u00A0\u00A0track:\u00A01.6\u202Fm\n");
    ck_assert_str_eq(node_nearest(root, "front.track")->text, "1.6 m");
}
END_TEST

static const struct {
    const char *setting, *message;
} wrong_settings[] = {
    {"vehicle.front.track=-1m", "--set vehicle.front.track: -1m is out of range"},
    {"vehicle.mas=5kg", "--set vehicle.mas: unknown key \"mas\"; did you mean \"mass\"?"},
    {"vehicel.mass=5kg", "--set vehicel.mass: unknown key \"vehicel\""},
    {"vehicle.front.tire={model: dugof}", "--set vehicle.front.tire: model: \"dugof\" is not known"},
    {"vehicle.mass=[", "--set vehicle.mass: not valid YAML"},
    {"vehicle.mass.x=1", "--set vehicle.mass.x: mass is the single value"},
    {"events=[{at: 0, set: {body.vx: 0}}]", "--set events: body.vx is no input"},
    {"events=[{at: 0, set: {input.x: 0}}]", "--set events: unknown signal \"input.x\""},
};

START_TEST(a_wrong_setting_is_named_whole_and_once)
{
    const struct outcome outcome =
        VPLANT("sim", scratch_file("run.yaml", "duration: 1 ms"), "--set", wrong_settings[_i].setting);
    assert_status(outcome, 2);
    assert_contains(outcome.err, wrong_settings[_i].message);
}
END_TEST

SUITE(node)
{
    tcase_add_test(tests, no_break_spaces_are_spaces);
    tcase_add_loop_test(tests, a_wrong_setting_is_named_whole_and_once, 0, COUNT_OF(wrong_settings));
    tcase_add_loop_test(tests, names_the_mistake, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, refuses_aliases_that_multiply);
    tcase_add_test(tests, merges_and_overrides_one_use_of_an_alias);
    tcase_add_test(tests, overrides_inside_files_lists_and_signal_names);
    tcase_add_test(tests, overrides_add_dotted_names_whole);
    tcase_add_test(tests, suggests_the_nearest_key);
}
