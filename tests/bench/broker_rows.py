"""What it costs to share a GPU."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tests.bench.measure import (
    bound,
    in_turns,
    line,
    memory_bytes,
    row,
    running,
    verdict,
    wall_seconds,
)
from tests.broker import wire
from tests.support.gpukit import BINARY
from tests.support.guest import SIM, guest_command
from tests.support.peers import wait_for

# Prints the seconds for one file.
FILES = """
import os, sys, time
def cost(action):
    start = time.perf_counter()
    for name in names * 10:
        action(name)
    print((time.perf_counter() - start) / len(names) / 10)
def read(name):
    fd = os.open(name, os.O_RDONLY)
    assert len(os.read(fd, 4096)) == os.fstat(fd).st_size == 100
    os.close(fd)
names = [entry.path for entry in os.scandir(sys.argv[1])]
cost(read)
cost(os.stat)
"""


def on_one_core(command):
    return ["taskset", "-c", str(min(os.sched_getaffinity(0))), *command]


def native(pattern, repetitions, cores=on_one_core):
    """The runs of call_benchmark by name."""
    command = ["tests/bench/call_benchmark", "--benchmark_format=json"]
    command += [f"--benchmark_filter={pattern}", f"--benchmark_repetitions={repetitions}"]
    command += ["--benchmark_enable_random_interleaving=true"]
    runs = {}
    for run in json.loads(subprocess.check_output(cores(command)))["benchmarks"]:
        if run["run_type"] == "iteration":
            runs.setdefault(run["name"].split("/iterations")[0], []).append(run)
    return runs


def seconds(runs):
    return [run["real_time"] * 1e-9 for run in runs]


def numbers(command):
    return [float(word) for word in subprocess.check_output(command).split() if word != b"ok"]


def call(_):
    runs = native("engine|bare|forwarded", 15)
    forwarded, bare = seconds(runs["forwarded"]), seconds(runs["bare"])
    row("Forwarded control call", forwarded, "bare round trip", bare, "us", 1.3)
    bound("Of that, the engine", seconds(runs["engine"]), "us", 1)
    most = max(run["allocations"] for run in runs["forwarded"])
    line("Heap allocations a call in the broker", f"{most:g}", "", "", f"none: {verdict(not most)}")


def start(_):
    sandbox = guest_command("/bin/true", flags=["--sim"])
    ours, floor = in_turns(41, lambda: wall_seconds(sandbox), lambda: wall_seconds(["/bin/true"]))
    row("`gpukit run --sim -- true`", ours, "`true`", floor, "ms")
    bound("The difference", [a - b for a, b in zip(ours, floor, strict=True)], "ms", 20)


def files(folder):
    for name in range(2000):
        (folder / str(name)).write_bytes(bytes(100))
    command = [sys.executable, "-ISc", FILES, folder]
    sandbox = guest_command(*command, flags=["--sim", "--ro-bind", folder])
    inside, outside = in_turns(11, lambda: numbers(sandbox), lambda: numbers(command))
    (read, stat), (plain_read, plain_stat) = zip(*inside, strict=True), zip(*outside, strict=True)
    row("Open, fstat, read and close in the sandbox", read, "outside", plain_read, "us", 1.2)
    row("`stat` of a path in the sandbox", stat, "outside", plain_stat, "us")


def copies(_):
    sandbox = guest_command(Path("tests/broker/client/plane_dynamic").resolve(), "speed", flags=SIM)
    runs = in_turns(15, lambda: numbers(sandbox), lambda: numbers(["tests/bench/direct", "speed"]))
    copy, direct_copy = ([nanos * 1e-9 for (nanos,) in side] for side in runs)
    row("Copy of 64 MiB through mapped memory", copy, "no broker", direct_copy, "ms", 1 / 0.98)


def stress(*arguments, library=True):
    """Without the preloaded library, its calls take the way of a static program's."""
    program = Path("tests/broker/client/stress").resolve()
    prefix = () if library else ("env", "-u", "LD_PRELOAD")
    return numbers(guest_command(*prefix, program, *arguments, flags=(*SIM, "--ro-bind", program)))


def sandbox(_):
    def alone(*arguments, **options):
        return lambda: stress(*arguments, **options)[0]

    floor, dynamic, static, managed = in_turns(
        9,
        lambda: seconds(native("bare", 1, cores=lambda command: command)["bare"])[0],
        alone("calls", 0),
        alone("calls", 0, library=False),
        alone("calls", 2000),
    )
    row("Call from a dynamically linked program", dynamic, "bare round trip", floor, "us", 1.5)
    row("Call from a static program", static, "bare round trip", floor, "us", 3)
    row("Call with 2,000 managed mappings", managed, "none", dynamic, "us", 1)

    many, few = in_turns(5, lambda: stress("pins", 8000), lambda: stress("pins", 800))
    for index, work in enumerate(["Pin", "Unpin"]):
        ours, theirs = ([run[index] for run in runs] for runs in (many, few))
        row(f"{work} 8,000 buffers", ours, "800", theirs, "ms", 12)

    for mappings in 36, 1500:
        direct = ["tests/bench/direct_stress", "start", str(mappings)]
        ours, floor = in_turns(9, alone("start", mappings), lambda run=direct: numbers(run)[0])
        row(f"560 calls and {mappings:,} mappings", ours, "no broker", floor, "ms")
        bound("The difference", [a - b for a, b in zip(ours, floor, strict=True)], "ms", 50)


def objects(_):
    runs = native("objects", 7)
    many, few = seconds(runs["objects/100000"]), seconds(runs["objects/10000"])
    row("Allocate and free 100,000 objects", many, "10,000", few, "ms", 10)


def tenants(folder):
    sizes = []

    def serve(count):
        """From the start until each tenant has had a guest."""
        lines = [f'tenant {{ name: "t{n}" socket {{ path: "t{n}" }} }}' for n in range(count)]
        (folder / "conf").write_text(
            "\n".join(["version: 1", 'status_socket { path: "s" }', *lines])
        )
        began = time.perf_counter()
        command = [BINARY, "broker", "--sim", "--config", folder / "conf"]
        with running(command, stderr=subprocess.PIPE) as broker:
            wait_for(lambda: b"serving" in broker.stderr.readline())
            for n in range(count):
                with contextlib.closing(wire.Guest(folder / f"t{n}")) as guest:
                    assert guest.tenant == f"t{n}"
            taken = time.perf_counter() - began
            workers = Path(f"/proc/{broker.pid}/task/{broker.pid}/children").read_text().split()
            if count == 500:
                assert len(workers) == count
                sizes.append(
                    sum(memory_bytes(pid, "Pss") for pid in [broker.pid, *workers]) / count
                )
        return taken

    many, few = in_turns(5, lambda: serve(500), lambda: serve(50))
    row("Start 500 tenants and greet a guest of each", many, "50", few, "ms", 10)
    bound("Memory of an idle tenant (proportional set size)", sizes, "MB", 2)
