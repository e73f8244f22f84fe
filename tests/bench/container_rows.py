"""The sandbox's rows, for a container under runc."""

import subprocess
import sys
from pathlib import Path

from tests.bench.broker_rows import FILES, native, seconds
from tests.bench.measure import in_turns, row, wall_seconds
from tests.containers.bundle import Runtime, bind, process
from tests.support.guest import SIM
from tests.support.peers import unpacked


def container(folder):
    runc = Runtime(folder, unpacked("runc"))
    (folder / "files").mkdir()
    for name in range(2000):
        (folder / "files" / str(name)).write_bytes(bytes(100))
    mounts = [bind(Path("tests/broker/client/stress").resolve(), "/stress"), bind(folder / "files")]

    def command(*program, wrapped=True, more=()):
        words = runc.bundle("bench", process(*program), [*mounts, *more])
        variables = [f"{name}={value}" for name, value in runc.env.items()]
        return [
            "/usr/bin/env",
            *variables,
            *runc.command(*SIM * wrapped, "run", *words, wrapped=wrapped),
        ]

    def first(*program, **options):
        return lambda: float(subprocess.check_output(command(*program, **options)).split()[0])

    floor, dynamic, static = in_turns(
        9,
        lambda: seconds(native("bare", 1, cores=lambda command: command)["bare"])[0],
        first("/stress", "calls", 0),
        first(
            "env",
            "-u",
            "LD_PRELOAD",
            "/stress",
            "calls",
            0,
            more=[bind("/dev/null", "/etc/ld.so.preload")],
        ),
    )
    row("Call in a container, dynamic program", dynamic, "bare round trip", floor, "us", 1.5)
    row("Call in a container, static program", static, "bare round trip", floor, "us", 3)
    reads = sys.executable, "-ISc", FILES, folder / "files"
    ours, plain = in_turns(11, first(*reads), first(*reads, wrapped=False))
    row("Open, fstat, read and close in a container", ours, "plain runc", plain, "us", 1.2)
    ours, plain = in_turns(
        21,
        lambda: wall_seconds(command("true")),
        lambda: wall_seconds(command("true", wrapped=False)),
    )
    row("`gpukit-runc run` of `true`", ours, "plain runc", plain, "ms")
