#!/usr/bin/python3
"""Every command on a synthetic input, and on one ten times its size: CPU time from start to exit, children
included. Arguments choose the rows whose names contain them."""
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import chdir
from pathlib import Path

from support import ROOT, VPLANT, cost_of, say, settings

MOST_GROWTH = 15  # ten, and room for caches and noise
TIR = "vplant:tires/passenger.tir"
LOGGED = str(ROOT / "tests/log/bench.yaml")
DEMO = "vplant:demo-service.yaml"
PLANAR = "vehicle: vplant:vehicles/sedan-7dof.yaml"


def written(name: str, *parts: str | Iterable[str]) -> str:
    lines = [line for part in parts for line in ([part] if isinstance(part, str) else part)]
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def drive(seconds: int, *words: str) -> list[str]:
    return ["sim", LOGGED, *settings(f"duration={seconds}s", "driver.speed=25m/s"), *words]


def log(seconds: int, extension: str = "mf4") -> str:
    name = f"{seconds}.{extension}"
    if not Path(name).exists():
        cost_of([VPLANT, *drive(seconds, "--log", name)])
    return name


def demo_frames(seconds: int) -> str:
    cost_of([VPLANT, "sim", DEMO, *settings(f"duration={seconds}s"), "--log", f"demo{seconds}.log"])
    return f"demo{seconds}.log"


def scenario(*parts: str | Iterable[str]) -> str:
    return written("run.yaml", PLANAR, "duration: 2 s", "start: {speed: 20 m/s}", *parts)


def events(count: int, trigger: str) -> str:
    event = f"  - {{name: e%d, {trigger}, set: {{input.steering_angle: %d deg}}}}"
    return scenario("events:", (event % (i, i / count, i % 9) for i in range(count)))


def checks(count: int) -> str:
    return scenario("measures:", (f"  m{i}: {{peak: body.vx + {i} m/s}}" for i in range(count)),
                    "checks:", (f"  - always: measure.m{i} > 0 m/s" for i in range(count)))


def profile(points: int) -> str:
    written("road.csv", "distance_m,height_m", (f"{i / 100},{math.sin(i) / 1e3:.6f}" for i in range(points)))
    return written("run.yaml", "duration: 2 s", "start: {speed: 20 m/s}", "road: {profile: road.csv}")


def dbc(messages: int) -> str:
    definitions, remarks = ["BU_: GATEWAY ESC"], []
    for i in range(messages):
        can_id = 2**31 + i
        definitions += [f"BO_ {can_id} M{i}: 8 GATEWAY"]
        definitions += [f' SG_ S{k} : {8 * k}|8@1+ (0.5,0) [0|100] "km/h" ESC' for k in range(8)]
        remarks += [f'BA_ "GenMsgCycleTime" BO_ {can_id} 5000;', f'CM_ SG_ {can_id} S0 "a comment";']
        remarks += [f'VAL_ {can_id} S1 255 "none";']
    return written("car.dbc", definitions, remarks)


def restbus(messages: int) -> str:
    return scenario("can:", f"  car: {{interface: can0, bitrate: 1 Mbit/s, dbc: {dbc(messages)},",
                    "        restbus: ESC}")


def candump(frames: int) -> str:
    lines = (f"({i / 1000:.6f}) can0 {i % 100:08X}#{i * 2654435761 % 2**64:016X}" for i in range(frames))
    return written("frames.log", lines)


def tire_points(count: int) -> str:
    slips = (f"{0.3 * math.sin(i):.5f},0" if i % 2 else f"0,{0.2 * math.sin(i):.5f}" for i in range(count))
    rows = (f"{2000 + i % 3 * 2000},{slip}" for i, slip in enumerate(slips))
    return written("points.csv", "fz_n,kappa,alpha_rad", rows)


def tire_data(count: int) -> str:
    forces = subprocess.check_output([VPLANT, "tire", "eval", TIR, tire_points(count)], text=True)
    return written("rig.csv", forces)


def wide_table(signals: int) -> str:
    rows = (",".join([str(row), *(str(row * i % 7) for i in range(signals))]) for row in range(10))
    return written("wide.csv", ",".join(["time", *(f"s{i} [m]" for i in range(signals))]), rows)


def suite(cases: int) -> str:
    for i in range(cases):
        written(f"suite{cases}/case{i}.yaml", "duration: 1 s", "start: {speed: 20 m/s}",
                "checks: [always: body.vx > 1 m/s]")
    return f"suite{cases}"


def job(seconds: int) -> str:
    return written("job.yaml", PLANAR, f"recording: {{file: {log(seconds)}}}", "speed: body.vx",
                   "steering: input.steering_angle", "match: {body.yaw_rate: body.yaw_rate}",
                   "fit:", "  front.tire.cornering_stiffness, rear.tire.cornering_stiffness:",
                   "    [10 kN/rad, 200 kN/rad]")


# What is measured, the smaller size, what the size counts, and the command's words for a size.
ROWS: list[tuple[str, int, str, Callable[[int], list[str]]]] = [
    ("sim, no log", 30, "s", drive),
    ("sim, MF4 log", 10, "s", lambda n: drive(n, "--log", "out/run.mf4")),
    ("sim, CSV log", 3, "s", lambda n: drive(n, "--log", "out/run.csv")),
    ("sim, candump log", 30, "s", lambda n: drive(n, "--log", "out/run.log")),
    ("sim, reference ECU", 30, "s", lambda n: ["sim", DEMO, *settings(f"duration={n}s")]),
    ("sim, timed events", 2000, "events", lambda n: ["sim", events(n, "at: %f s")]),
    ("sim, conditional events", 500, "events", lambda n: ["sim", events(n, "when: time > %f s")]),
    ("sim, measures and checks", 500, "of each", lambda n: ["sim", checks(n)]),
    ("sim, road profile", 50000, "points", lambda n: ["sim", profile(n)]),
    ("sim, restbus", 500, "messages", lambda n: ["sim", restbus(n)]),
    ("sim, restbus and log", 200, "messages",
     lambda n: ["sim", restbus(n), "--log", "out/run.mf4", "--every", "0.1s"]),
    ("sim --can-in", 20000, "frames",
     lambda n: ["sim", LOGGED, *settings(f"duration={n}ms", "start.speed=0"), "--can-in", candump(n)]),
    ("test", 20, "cases", lambda n: ["test", suite(n), "--junit", "out/junit.xml"]),
    ("check, DBC", 500, "messages", lambda n: ["check", dbc(n)]),
    ("check, run file", 500, "messages", lambda n: ["check", restbus(n)]),
    ("signals", 500, "messages", lambda n: ["signals", restbus(n)]),
    ("signals, by patterns", 400, "of each", lambda n: [
        "signals", restbus(n), "--signals", ",".join(f"can.car.M{i}.*" for i in range(n))]),
    ("export, CSV", 3, "s", lambda n: ["export", log(n), "out/run.csv"]),
    ("export, MAT", 3, "s", lambda n: ["export", log(n), "out/run.mat"]),
    ("export, ASC", 10, "s", lambda n: ["export", log(n), "out/run.asc"]),
    ("replay", 10, "s", lambda n: ["replay", log(n)]),
    ("report", 10, "s", lambda n: ["report", log(n), "-o", "out/run.html"]),
    ("compare", 3, "s", lambda n: ["compare", log(n), log(n)]),
    ("compare with CSV, spectra", 3, "s",
     lambda n: ["compare", log(n), log(n, "csv"), "--signals", "body.*", "--spectra", "out/spectra.csv"]),
    ("compare, many signals", 1000, "signals", lambda n: ["compare", wide_table(n), wide_table(n)]),
    ("identify", 10, "s", lambda n: ["identify", job(n), "-o", "out/car.yaml"]),
    ("sweep", 30, "cases",
     lambda n: ["sweep", "vplant:sweep/tolerances.yaml", *settings(f"samples={n}"), "-o", "out/sweep"]),
    ("tire eval", 20000, "points", lambda n: ["tire", "eval", TIR, tire_points(n)]),
    ("tire fit", 600, "points", lambda n: ["tire", "fit", tire_data(n)]),
    ("tire table", 3, "loads",
     lambda n: ["tire", "table", TIR, "--load-points", str(min(n, 32)), "-o", "out/table.csv"]),
    ("tire plot", 1, "loads", lambda n: ["tire", "plot", TIR, "-o", "out/tire.svg",
                                         *(f"--load={2000 + 300 * i}N" for i in range(min(n, 10)))]),
    ("can decode", 20000, "frames", lambda n: ["can", "decode", dbc(100), candump(n)]),
    ("can verify", 30, "s", lambda n: ["can", "verify", DEMO, demo_frames(n)]),
    ("can init", 500, "messages", lambda n: ["can", "init", dbc(n), "--ecu", "ESC"]),
    ("fmu, road profile", 5000, "points", lambda n: ["fmu", profile(n), "-o", "out/car.fmu"]),
]


def is_chosen(what: str) -> bool:
    return not sys.argv[1:] or any(word in what for word in sys.argv[1:])


def best_ms(words: list[str], tries: int) -> float:
    costs = []
    for _ in range(tries):
        os.mkdir("out")
        costs.append(cost_of([VPLANT, *words]))
        shutil.rmtree("out")
    return 1e3 * min(costs).cpu_s


def time_growth() -> None:
    for what, size, counted, words in ROWS:
        if is_chosen(what):
            small_ms, large_ms = best_ms(words(size), 3), best_ms(words(10 * size), 2)
            say(f"{what:26} {size:6} {counted:9} {small_ms:7.1f} ms; "
                f"ten times that {large_ms:7.1f} ms ({large_ms / small_ms:4.1f} x)",
                large_ms <= MOST_GROWTH * small_ms)


def time_start_up() -> None:
    for what, words in [("vplant --version", ["--version"]),
                        ("check of the demo", ["check", "vplant:demo.yaml"]),
                        ("hand-over to vplant-lab", ["export", "--help"])]:
        say(f"start-up: {what:42} {best_ms(words, 20):7.1f} ms")


def time_control() -> None:
    """By the wall clock, since the plant does a part of the work."""
    changes = settings("duration=20s", "realtime.max_lateness=5s")
    command = [VPLANT, "run", scenario(), *changes, "--socket", "plant"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as plant:
        try:
            while not Path("plant").exists() and plant.poll() is None:
                time.sleep(0.01)
            for words in ["get", "body.vx"], ["get", "all"], ["set", "input.brake_pedal=0.1"], ["status"]:
                costs = [cost_of([VPLANT, "ctl", *words, "--plant", "./plant"]) for _ in range(21)]
                median_ms = 1e3 * statistics.median(cost.wall_s for cost in costs)
                say(f"ctl {' '.join(words):48} {median_ms:7.1f} ms, median wall time")
        finally:
            plant.terminate()


with tempfile.TemporaryDirectory() as folder, chdir(folder):
    time_growth()
    if is_chosen("start-up"):
        time_start_up()
    if is_chosen("ctl"):
        time_control()
