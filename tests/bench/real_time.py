#!/usr/bin/python3
"""`vplant run` on loopback UDP. Arguments choose among the parts: jitter, demo, ten_kilohertz, response.
BENCH_SECONDS (default 40) is each measurement's length, BENCH_CPU (default: vplant's choice) the tick's CPU,
and BENCH_SPIN its realtime.spin."""
import json
import os
import random
import shutil
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from support import ROOT, VPLANT, Words, say, settings


def chosen_cpu() -> int:
    with tempfile.NamedTemporaryFile() as summary:
        subprocess.run([VPLANT, "doctor", "--duration", "10ms", "--summary", summary.name],
                       capture_output=True)
        return int(json.loads(Path(summary.name).read_text())["timing"]["cpu"])


# A hypervisor's timer drifts against the deadlines. A shorter run may miss its turn, and flatter p99.
SECONDS = int(os.environ.get("BENCH_SECONDS", 40))
CPU = int(os.environ.get("BENCH_CPU") or chosen_cpu())
OTHER_CPUS = os.sched_getaffinity(0) - {CPU}
SMALL_BENCH = str(ROOT / "tests/live/bench.yaml")
PLANT_PORT, PEER_PORT = 29750, 29751
PERIOD_US = 1000
LEAST_PAUSE_NS = 3000
SO_TIMESTAMPNS = 35
# A stall belongs to the measurement, so it must not end the run or make it invalid.
COMMON = settings(f"can.chassis.interface=udp:{PLANT_PORT}:127.0.0.1:{PEER_PORT}", f"realtime.cpu={CPU}",
                  "realtime.max_lateness=5s", f"realtime.spin={os.environ.get('BENCH_SPIN', 0)}")


@contextmanager
def running(command: Words) -> Iterator[subprocess.Popen[bytes]]:
    with open("said.txt", "a") as said, subprocess.Popen(command, stdout=said, stderr=said) as process:
        try:
            yield process
        finally:
            process.terminate()


def plant_command(seconds: float, *words: str) -> list[str]:
    return [VPLANT, "run", *words, *COMMON, *settings(f"duration={seconds}s"), "--socket", "control.sock",
            "--log", "run.mf4", "--summary", "run.json"]


def timing_of(plant: subprocess.Popen[bytes]) -> Any:
    if plant.wait():
        sys.exit(Path("said.txt").read_text())
    for log in Path().glob("*.mf4"):
        log.unlink()
    return json.loads(Path("run.json").read_text())["timing"]


def quantile(samples: list[float], share: float) -> float:
    return sorted(samples)[int(share * len(samples))]


def cyclictest_us(seconds: int) -> list[float]:
    command = f"cyclictest -q -m -p 80 -a {CPU} -i {PERIOD_US} -D {seconds} -h 100000 --json=cyclic.json"
    subprocess.run(command.split(), stdout=subprocess.DEVNULL, check=True)
    thread = json.loads(Path("cyclic.json").read_text())["thread"]["0"]
    samples = [float(us) for us, count in thread["histogram"].items() for _ in range(count)]
    return samples + [float(thread["max"])] * (thread["cycles"] - len(samples))


def say_pauses(load: str) -> float:
    """Gives how often a second the host pauses a thread that never sleeps. The thread rests before the kernel
    would throttle it."""
    bursts, burst_ns = 4, 800_000_000
    pauses_us = [0.0]
    os.sched_setaffinity(0, {CPU})
    for _ in range(bursts):
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(80))
        start_ns = before_ns = time.monotonic_ns()
        while (now_ns := time.monotonic_ns()) < start_ns + burst_ns:
            if now_ns - before_ns > LEAST_PAUSE_NS:
                pauses_us.append((now_ns - before_ns) / 1e3)
            before_ns = now_ns
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
        time.sleep(0.2)
    os.sched_setaffinity(0, OTHER_CPUS | {CPU})
    seconds = bursts * burst_ns / 1e9
    say(f"a thread that never sleeps, {load}: {len(pauses_us) / seconds:.0f} pauses a second, "
        f"median {quantile(pauses_us, 0.5):.0f} us, {sum(pauses_us) / seconds / 1e4:.1f} % of the time")
    return len(pauses_us) / seconds


def samples_us(timed: Any) -> list[float]:
    return [us for us, count in timed["histogram"] for _ in range(count)]


def percent_over(samples: list[float], limit: float) -> float:
    return 100 * sum(sample > limit for sample in samples) / len(samples)


def compare_jitter(load: str) -> None:
    say_pauses(load)
    wake_ups = cyclictest_us(max(SECONDS // 2, 1))
    with running(plant_command(SECONDS, SMALL_BENCH)) as plant:
        ours = samples_us(timing_of(plant)["release_jitter_us"])
    wake_ups += cyclictest_us(max(SECONDS // 2, 1))
    # cyclictest skips the deadlines that a stall passes over. vplant counts each, so here both do.
    theirs = [us - skipped_us for us in wake_ups for skipped_us in range(0, int(us) + 1, PERIOD_US)]
    for name, share, target in ("p99", 0.99, 0.1), ("p99.9", 0.999, 1):
        our_us, their_us = quantile(ours, share), max(quantile(theirs, share), 1)
        say(f"release jitter {name:5} {load:8} {our_us:8.2f} us, cyclictest {their_us:5.0f} us "
            f"({quantile(wake_ups, share):.0f} by its own count): "
            f"ratio {our_us / their_us:.4f} (target {target})",
            our_us <= target * their_us)
    say(f"release jitter max   {load:8} {max(ours):8.0f} us, cyclictest {max(theirs):5.0f} us")
    say(f"release jitter p95   {load:8} {quantile(ours, 0.95):8.2f} us, "
        f"cyclictest {quantile(theirs, 0.95):5.0f} us; {percent_over(ours, 1):.1f} % of ours are over 1 us")


def jitter() -> None:
    """Against cyclictest on the same CPU, before and after: idle, then with stress-ng on the other CPUs."""
    if not (shutil.which("cyclictest") and shutil.which("stress-ng")):
        say("jitter: not measured; install rt-tests and stress-ng")
        return
    compare_jitter("idle")
    stress = f"stress-ng -q --cpu 1 --vm 1 --vm-bytes 256M --hdd 1 --hdd-bytes 256M -t {2 * SECONDS + 30}"
    with running(["taskset", "-c", ",".join(map(str, OTHER_CPUS)), *stress.split()]):
        compare_jitter("stressed")


def usage_of(pid: int) -> tuple[float, float, float]:
    """The time, the CPU seconds of all threads, and the megabytes resident."""
    cpu_ns = sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return time.monotonic(), cpu_ns / 1e9, pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def drive_demo(seconds: int, *changes: str) -> tuple[Any, float, float, float]:
    """The sedan and vplant-ecu, all signals logged. Timing, CPU in percent, first and last megabytes."""
    commands = "BrakeValves", "Intervention", "Status"
    timeouts = [f"can.chassis.receive.{name}.timeout=1s" for name in commands]
    braking = f"events=[{{at: {seconds - 4} s, set: {{input.brake_pedal: 1}}, over: 0.1 s}}]"
    words = ["vplant:demo-service.yaml", *settings("ecu.timeout=1s", braking, *timeouts, *changes)]
    with running([VPLANT + "-ecu", *words, *COMMON, "--cpu", str(max(OTHER_CPUS))]):
        with running(plant_command(seconds, *words)) as plant:
            time.sleep(2)
            first = usage_of(plant.pid)
            time.sleep(seconds - 2)
            last = usage_of(plant.pid)
            return timing_of(plant), 100 * (last[1] - first[1]) / (last[0] - first[0]), first[2], last[2]


def demo() -> None:
    pauses_per_s = say_pauses("idle")
    timing, cpu_percent, first_mb, last_mb = drive_demo(max(SECONDS, 5))
    tick = timing["tick_us"]
    say(f"whole tick of the demo: p50 {tick['p50']:.1f} us, p99 {tick['p99']:.1f} us (target 25), "
        f"p99.9 {tick['p999']:.1f} us", tick["p99"] <= 25)
    ticks_us = samples_us(tick)
    say(f"{percent_over(ticks_us, 25):.1f} % of the ticks take over 25 us; "
        f"at that rate of pauses {pauses_per_s * statistics.mean(ticks_us) / 1e4:.1f} % meet one")
    say(f"CPU of the plant, all threads: {cpu_percent:.1f} % of a core (target 15)", cpu_percent <= 15)
    say(f"resident: {first_mb:.2f} MB after 2 s, {last_mb:.2f} MB at the end (target 32, flat)",
        last_mb <= min(32, first_mb + 0.1))


def ten_kilohertz() -> None:
    timing, cpu_percent, _, megabytes = drive_demo(max(SECONDS // 4, 5), "step=0.1ms")
    late, tick = timing["release_jitter_us"], timing["tick_us"]
    say(f"the demo at 10 kHz: jitter p99 {late['p99']:.2f} us, p99.9 {late['p999']:.0f} us, "
        f"max {late['max']:.0f} us; tick p50 {tick['p50']:.1f} us, p99 {tick['p99']:.1f} us; "
        f"{timing['late_ticks']} late ticks in {timing['ticks']}; "
        f"{cpu_percent:.0f} % of a core, {megabytes:.0f} MB")


def respond_us(peer: socket.socket, torque_nm: int) -> float:
    """From before the command's sendto to the kernel's stamp on the first frame that shows the torque."""
    command = struct.pack(">BBBHIB", 2, 0, 0, 1, 16, 2) + struct.pack("<H", torque_nm)
    sent_ns = time.time_ns()
    peer.sendto(command, ("127.0.0.1", PLANT_PORT))
    while True:
        datagram, stamps, _, _ = peer.recvmsg(2048, 64)
        if struct.unpack_from("<H", datagram, 10)[0] == 100 * torque_nm:
            seconds, nanoseconds = struct.unpack("@ll", stamps[0][2])
            return float(seconds * 10**9 + nanoseconds - sent_ns) / 1e3


def response() -> None:
    """Commands at random phases. The answer is the torque at the wheel, so it has passed through a step."""
    seconds = max(SECONDS // 4, 2)
    answer = "can.chassis.send.Motion.signals={Speed: wheel.fl.brake_torque * (1 m/s) / (1 N*m)}"
    words = [SMALL_BENCH, *settings("vehicle=vplant:vehicles/sedan-7dof.yaml", answer)]
    samples: list[float] = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as peer:
        peer.bind(("127.0.0.1", PEER_PORT))
        peer.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        peer.settimeout(5)
        with running(plant_command(seconds + 1, *words)) as plant:
            os.sched_setaffinity(0, OTHER_CPUS)
            peer.recv(2048)
            end_s = time.monotonic() + seconds
            while time.monotonic() < end_s:
                time.sleep(random.uniform(0, PERIOD_US / 1e6))
                samples.append(respond_us(peer, 1 + len(samples) % 100))
            os.sched_setaffinity(0, OTHER_CPUS | {CPU})
            timing_of(plant)
    p99_us = quantile(samples, 0.99)
    say(f"command to the first frame that shows it, {len(samples)} times: "
        f"p50 {quantile(samples, 0.5):.0f} us, p99 {p99_us:.0f} us (target {PERIOD_US + 50})",
        p99_us <= PERIOD_US + 50)


if not OTHER_CPUS or subprocess.run(["chrt", "-f", "80", "true"], stderr=subprocess.DEVNULL).returncode:
    say("real time: not measured; it takes two CPUs and the right to SCHED_FIFO")
    sys.exit()
with tempfile.TemporaryDirectory() as folder, chdir(folder):
    for part in demo, ten_kilohertz, response, jitter:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
