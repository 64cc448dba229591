"""`vplant test --bench` in real time, against vplant-ecu over loopback UDP."""
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator

import pytest

CASE = """
duration: 0.6 s
checks: [{eventually: can.chassis.Status.Mode != Standby}, {always: body.speed < 1 m/s}]
"""


@pytest.fixture
def bench(vplant: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """A folder with bench.yaml and case.yaml, and an ECU that waits on the bench's bus."""
    with socket.socket(type=socket.SOCK_DGRAM) as one, socket.socket(type=socket.SOCK_DGRAM) as other:
        one.bind(("127.0.0.1", 0))
        other.bind(("127.0.0.1", 0))
        interface = f"udp:{one.getsockname()[1]}:127.0.0.1:{other.getsockname()[1]}"
    bus = (vplant.parents[1] / "configs/bus/default.yaml").read_text()
    with tempfile.TemporaryDirectory() as name:  # short enough for a socket's path
        folder = Path(name)
        monkeypatch.setenv("XDG_RUNTIME_DIR", name)
        monkeypatch.chdir(folder)
        Path("bus.yaml").write_text(bus.replace("vcan0", interface).replace("dbc: ", "dbc: vplant:bus/"))
        Path("bench.yaml").write_text("can: bus.yaml\nrealtime: {max_lateness: 80 ms}\n")
        Path("case.yaml").write_text(CASE)
        with subprocess.Popen([vplant.with_name("vplant-ecu"), "bench.yaml"]) as ecu:
            yield folder
            ecu.terminate()


def start_test(vplant: Path, *more_cases: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([vplant, "test", "case.yaml", *more_cases, "--bench", "bench.yaml",
                             "--logs", "logs", "--summary", "report.json"])


def test_it_starts_a_plant_and_ends_it(vplant: Path, bench: Path) -> None:
    assert start_test(vplant).wait() == 0
    log = json.loads(Path("report.json").read_text())["tests"][0]["runs"][0]["log"]
    subprocess.run([vplant, "replay", log], check=True)
    assert not list(bench.glob("vplant/*.sock"))


def await_service(vplant: Path, plant: subprocess.Popen[bytes]) -> None:
    while subprocess.run([vplant, "ctl", "status", "--plant", "vplant/bench.sock"]).returncode:
        assert plant.poll() is None
        time.sleep(0.1)


def signal_plants(test: subprocess.Popen[bytes], number: int, times: int) -> list[dict[str, Any]]:
    """Signals the test's own plant as each case opens its log, and gives the report's tests."""
    logs: set[Path] = set()
    while times and test.poll() is None:
        if new := set(Path("logs").glob("case*.mf4")) - logs:
            logs |= new
            os.kill(int(Path(f"/proc/{test.pid}/task/{test.pid}/children").read_text()), number)
            times -= 1
        time.sleep(0.01)
    test.wait()
    return list(json.loads(Path("report.json").read_text())["tests"])


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_a_plant_that_dies_or_hangs_is_started_again(vplant: Path, bench: Path, number: int) -> None:
    hit, following = signal_plants(start_test(vplant, "case.yaml"), number, 1)
    assert "the plant has stopped" in hit["runs"][0]["invalid_attempts"][0]["reasons"][0]
    assert (hit["verdict"], following["verdict"]) == ("pass", "pass")
    assert len(list(bench.glob("logs/bench*.mf4"))) == 2


def test_a_plant_is_started_at_most_ten_times(vplant: Path, bench: Path) -> None:
    tests = signal_plants(start_test(vplant, *["case.yaml"] * 4), signal.SIGKILL, 100)
    assert [len(test["runs"][0]["invalid_attempts"]) for test in tests] == [2, 2, 2, 1, 0]
    assert tests[-1]["reasons"] == ["not run: the plant has died or hung 10 times"]


def test_a_plant_that_was_told_to_stop_stays_silent(vplant: Path, bench: Path) -> None:
    tests = signal_plants(start_test(vplant, "case.yaml"), signal.SIGTERM, 1)
    assert [test["verdict"] for test in tests] == ["invalid", "invalid"]
    assert len(list(bench.glob("logs/bench*.mf4"))) == 1


def test_a_service_that_is_restarted_is_awaited(vplant: Path, bench: Path) -> None:
    service = [str(vplant), "run", "bench.yaml", "--service", "--log"]
    with subprocess.Popen([*service, "first.mf4"]) as first:
        await_service(vplant, first)
        test = start_test(vplant)
        while test.poll() is None and not list(bench.glob("case*.mf4")):
            time.sleep(0.01)
        first.kill()
    time.sleep(1)
    with subprocess.Popen([*service, "second.mf4"]) as second:
        test.wait()
        second.terminate()
    assert test.returncode == 0
    assert json.loads(Path("report.json").read_text())["tests"][0]["runs"][0]["invalid_attempts"]


def test_a_stalled_service_is_invalid(vplant: Path, bench: Path) -> None:
    with subprocess.Popen([vplant, "run", "bench.yaml", "--service"]) as plant:
        try:
            await_service(vplant, plant)
            test = start_test(vplant)
            while test.poll() is None:
                os.kill(plant.pid, signal.SIGSTOP)
                time.sleep(0.15)
                os.kill(plant.pid, signal.SIGCONT)
                time.sleep(0.15)
            assert plant.poll() is None
        finally:
            plant.terminate()
    assert test.returncode == 3
    run = json.loads(Path("report.json").read_text())["tests"][0]["runs"][0]
    attempts = [*run["invalid_attempts"], run]
    assert [attempt["verdict"] for attempt in attempts] == ["invalid"] * 3
    assert all("stalled" in attempt["reasons"][0] for attempt in attempts)
    assert len(list(bench.glob("logs/case*.mf4"))) == 3
