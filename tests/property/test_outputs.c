/* What every command that writes must keep to. Add a row for each new output. */
#include "io/config/node.h"
#include "tests/support/support.h"

#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Markup, a formula, quotes, a comma, and what gnuplot or a shell would run. */
#define ODD "=1+<i>&\"x,y\"`touch ran`"
#define ODD_FILE "'<i>&\"`touch ran`\xE9'"

static const char *const inputs[][2] = {
    {"run.yaml", "name: '" ODD "'\nvehicle: car.yaml\nduration: 0.2 s\ncan: {}\nstart: {speed: 15 m/s}\n"
                 "events: [{at: 0, set: {input.steering_angle: {csv: drive.csv, column: '" ODD "'}}}]\n"
                 "checks: [{name: '" ODD "', always: body.vx > 0}]\n"},
    {"drive.csv", "time [s],\"=1+<i>&\"\"x,y\"\"`touch ran` [deg]\",speed [m/s],yaw [deg/s]\n"},
    {"job.yaml", "vehicle: car.yaml\nrecording: {file: drive.csv}\nsteering: \"'=1+<i>&\\\"x,y\\\"`touch "
                 "ran`'\"\nspeed: speed\n"
                 "match: {body.yaw_rate: yaw}\nfit: {mass: [1400 kg, 1600 kg]}\n"},
    {"sweep.yaml", "run: run.yaml\ngrid: {name: ['" ODD "', b], vehicle.mass: [1400 kg, 1600 kg]}\n"},
    {"bus.dbc", "BO_ 256 M: 1 A\n SG_ S : 0|8@1+ (1,0) [0|0] \"=1+<i>&,\" B\n"},
    {"frames.log", "(1.0) can0 100#01\n"},
    {"bus.yaml", "{vehicle: car.yaml, can: {a: {interface: can0, bitrate: 1 Mbit/s, dbc: bus.dbc}}}"},
    {"tire.yaml", "{model: dugoff, slip_stiffness: 90 kN, cornering_stiffness: 60 kN/rad, friction: 0.9}"},
};

/* Runs a line of shell in the scratch folder. */
static int shell(const char *line)
{
    // NOLINTNEXTLINE(bugprone-command-processor): the lines are what users type
    const int status = system(formatted("cd '%s' && vplant() { '%s' \"$@\"; } && (%s) >/dev/null 2>&1",
                                        scratch_path(""), built_path("vplant"), line));
    return WEXITSTATUS(status);
}

static void write_inputs(void)
{
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        scratch_file(inputs[i][0], inputs[i][1]);
    scratch_file("car.yaml", read_file("tests/vehicle/planar.yaml"));
    FILE *drive = fopen(scratch_path("drive.csv"), "a");
    for (int i = 0; i <= 200; i++)
        fprintf(drive, "%g,%g,15,%g\n", i * 0.02, 30 * sin(i * 0.1), 9 * sin(i * 0.1 - 0.4));
    fclose(drive);
    ck_assert_int_eq(shell("vplant sim run.yaml --signals 'body.*' --log run.mf4"), 0);
}

/* `command` writes `out`, and reads at least `reads`. */
static const struct writer {
    const char *command, *out, *reads;
} writers[] = {
    {"sim run.yaml --log", "out.csv", "run.yaml car.yaml drive.csv"},
    {"sim run.yaml --log", "out.mf4", "drive.csv"},
    {"sim run.yaml --log", "out.mat", "drive.csv"},
    {"sim run.yaml --summary", "out.json", "run.yaml car.yaml drive.csv"},
    {"sim bus.yaml --can-in frames.log --log", "out.csv", "frames.log bus.dbc"},
    {"sim bus.yaml --can-in frames.log --summary", "out.json", "frames.log bus.dbc"},
    {"replay run.mf4 --log", "out.mf4", "run.mf4"},
    {"replay run.mf4 --summary", "out.json", "run.mf4"},
    {"export run.mf4", "out.csv", "run.mf4"},
    {"export run.mf4", "out.mat", "run.mf4"},
    {"report run.mf4 -o", "out.html", "run.mf4"},
    {"compare run.mf4 drive.csv --pair body.vx=speed --summary", "out.json", "run.mf4 drive.csv"},
    {"compare drive.csv drive.csv --spectra", "out.csv", "drive.csv"},
    {"can decode bus.dbc frames.log -o", "out.csv", "bus.dbc frames.log"},
    {"tire table tire.yaml --slip-points 9 -o", "out.csv", "tire.yaml"},
    {"tire plot tire.yaml -o", "out.svg", "tire.yaml"},
    {"tire fit tire.yaml --load 4kN -o", "out.yaml", "tire.yaml"},
    {"tire fit tire.yaml --load 4kN --plot", "out.svg", "tire.yaml"},
    {"test run.yaml --logs logs --junit", "out.xml", "run.yaml car.yaml drive.csv"},
    {"test run.yaml --logs logs --summary", "out.json", "run.yaml car.yaml drive.csv"},
    {"identify job.yaml -j1 -o", "out.yaml", "job.yaml car.yaml drive.csv"},
    {"identify job.yaml -j1 --score car.yaml --traces", "out.csv", "car.yaml drive.csv"},
    {"identify job.yaml -j1 --score car.yaml --summary", "out.json", "drive.csv"},
    {"identify job.yaml -j1 --score car.yaml --plot", "out.svg", "drive.csv"},
    {"fmu car.yaml -o", "out.fmu", "car.yaml"},
};

/* Through a link, so that the name has the extension that the command wants. */
START_TEST(no_command_overwrites_its_input)
{
    const struct writer *writer = &writers[_i];
    write_inputs();
    const int status = shell(formatted(
        "for input in %s; do cp $input before && ln -sf $input %s || exit 3; "
        "vplant %s %s 2>said; [ $? = 2 ] && grep -q 'an input' said && cmp $input before || exit; done",
        writer->reads, writer->out, writer->command, writer->out));
    ck_assert_msg(status == 0, "%s %s: %s", writer->command, writer->out, read_file(scratch_path("said")));
}
END_TEST

START_TEST(a_full_disk_leaves_the_older_file)
{
    const struct writer *writer = &writers[_i];
    write_inputs();
    const char *path = scratch_file(writer->out, "older");
    const int status =
        shell(formatted("trap '' XFSZ; ulimit -f 0; vplant %s %s", writer->command, writer->out));
    ck_assert_msg(status == 2 || status == 3, "%s %s: exit %d", writer->command, writer->out, status);
    ck_assert_msg(strcmp(read_file(path), "older") == 0, "%s %s", writer->command, writer->out);
    ck_assert_msg(shell("ls | grep '\\.part'") == 1, "%s %s leaves litter", writer->command, writer->out);
}
END_TEST

START_TEST(two_outputs_need_two_names)
{
    static const char *const commands[] = {
        "compare drive.csv drive.csv --spectra out.csv --summary ./out.csv",
        "sim run.yaml --log out.csv --summary ./out.csv",
        "sim run.yaml --log out.csv --log ./out.csv",
        "test run.yaml --logs logs --junit out.csv --summary ./out.csv",
    };
    write_inputs();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        ck_assert_msg(shell(formatted("vplant %s 2>said", commands[i])) == 2 && shell("ls out.csv*") != 0,
                      "%s", commands[i]);
}
END_TEST

/* `shown` is how the odd text must stand in `out`. */
static const struct {
    const char *line, *out, *shown;
} texts[] = {
    {"vplant sim run.yaml --summary out.json", "out.json", "=1+<i>&\\\"x,y\\\"`"},
    {"cp run.mf4 " ODD_FILE " && vplant report " ODD_FILE " run.mf4 -o out.html", "out.html",
     "=1+&#60;i&#62;&#38;"},
    {"cp run.yaml " ODD_FILE ".yaml && vplant test ./" ODD_FILE ".yaml --logs logs --junit out.xml",
     "out.xml", "&#60;i&#62;&#38;"},
    {"cp run.yaml " ODD_FILE ".yaml && vplant test ./" ODD_FILE ".yaml --logs logs --summary out.json",
     "out.json", "<i>&\\\""},
    {"vplant compare drive.csv drive.csv --spectra out.csv", "out.csv", "\"'=1+<i>&\"\"x,y\"\""},
    {"vplant compare drive.csv drive.csv --summary out.json", "out.json", "=1+<i>&\\\"x,y\\\"`"},
    {"vplant can decode bus.dbc frames.log -o out.csv", "out.csv", "\"'=1+<i>&,\""},
    {"cp drive.csv " ODD_FILE ".csv && vplant identify job.yaml -j1 --recording " ODD_FILE
     ".csv -o out.yaml && vplant check out.yaml",
     "out.yaml", "to <i>&"},
    {"vplant sweep sweep.yaml -j1 -o .", "cases.csv", "\"'=1+<i>&\"\"x,y\"\""},
    {"cp tire.yaml " ODD_FILE ".yaml && vplant tire plot " ODD_FILE ".yaml tire.yaml -o out.svg", "out.svg",
     "&lt;i"},
    {"cp drive.csv " ODD_FILE ".csv && vplant identify job.yaml -j1 --score car.yaml --recording " ODD_FILE
     ".csv --plot out.svg",
     "out.svg", "&lt;i"},
};

START_TEST(names_stay_text)
{
    write_inputs();
    ck_assert_msg(shell(formatted("%s 2>said", texts[_i].line)) == 0, "%s", read_file(scratch_path("said")));
    const char *path = scratch_path(texts[_i].out), *text = read_file(path);
    assert_contains(text, texts[_i].shown);
    ck_assert_msg(shell("test -e ran") == 1, "a name was run as a command");
    json_t *json = path_has_extension(path, ".json") ? json_loads(text, 0, nullptr) : json_string(text);
    ck_assert_msg(json, "%s is not valid", texts[_i].line);
    json_decref(json);
    if (strstr(text, "</"))
        ck_assert_ptr_null(strstr(text, "<i>"));
}
END_TEST

START_TEST(a_signal_leaves_the_older_file_and_no_litter)
{
    write_inputs();
    scratch_file("out.csv", "older");
    ck_assert_int_eq(
        shell(formatted("'%s' sim run.yaml --set duration=1000000s --every 1000s --log out.csv & "
                        "until ls | grep -q part; do sleep 0.01; done; sleep 0.1; kill $!; wait $!",
                        built_path("vplant"))),
        128 + SIGTERM);
    ck_assert_str_eq(read_file(scratch_path("out.csv")), "older");
    ck_assert_uint_eq(count_files("*.part"), 0);
}
END_TEST

START_TEST(a_draft_names_a_dbc_beside_it_without_the_folder)
{
    write_inputs();
    ck_assert_int_eq(
        shell("vplant can init bus.dbc --ecu B >near.yaml && mkdir far && "
              "vplant can init bus.dbc --ecu B >far/far.yaml && vplant check near.yaml far/far.yaml"),
        0);
    assert_contains(read_file(scratch_path("near.yaml")), "dbc: \"bus.dbc\"");
    assert_contains(read_file(scratch_path("far/far.yaml")), "dbc: \"/");
}
END_TEST

SUITE(outputs)
{
    tcase_add_test(tests, a_signal_leaves_the_older_file_and_no_litter);
    tcase_add_loop_test(tests, no_command_overwrites_its_input, 0, COUNT_OF(writers));
    tcase_add_loop_test(tests, a_full_disk_leaves_the_older_file, 0, COUNT_OF(writers));
    tcase_add_test(tests, two_outputs_need_two_names);
    tcase_add_loop_test(tests, names_stay_text, 0, COUNT_OF(texts));
    tcase_add_test(tests, a_draft_names_a_dbc_beside_it_without_the_folder);
}
