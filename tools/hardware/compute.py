"""Measures whether the driver obeys the controls by which the broker shares compute."""

from __future__ import annotations

import contextlib
import time

from tools.hardware.machine import Machine
from tools.hardware.runner import CheckError, Runner, read

SETTLING_MS = 500
WINDOW_MS = 4000
MOST_POINTS_OFF = 2
MOST_PERCENT_LOST = 3


def rates(runner: Runner, names: list[str]) -> list[float]:
    """Of jobs that print the time at the end of each batch, over one window that starts now."""

    def ends(name: str) -> list[float]:
        return [float(line) for line in read(runner.logs(name)[0]).split("\n")[1:-1]]

    starts = [max(ends(name), default=0) + SETTLING_MS for name in names]
    found = []
    for name, start in zip(names, starts):
        while (
            not (later := [t for t in ends(name) if t > start]) or later[-1] < later[0] + WINDOW_MS
        ):
            if time.monotonic() > runner.deadline:
                raise CheckError(f"{name} gets no work done", *runner.logs(name))
            time.sleep(0.05)
        found.append((len(later) - 1) / (later[-1] - later[0]))
    return found


def shares(kernels: str, machine: Machine, runner: Runner) -> str:
    """One tenant alone, then under a ceiling of 40 %, then at 70:30 with a second."""
    step = f"compute-{kernels}"
    config, control = machine.scratch / f"{step}.txtpb", machine.scratch / f"{step}.sock"
    config.write_text(
        f'version: 1 control_socket {{ path: "{control.name}" }}\n'
        + "".join(f'tenant {{ name: "{n}" socket {{ path: "{step}-{n}.sock" }} }}\n' for n in "ab")
    )

    def change(*words: str) -> None:
        runner.run(
            f"{step}-set", machine.gpukit, "tenant", "set", *words, f"--control-socket={control}"
        )

    with contextlib.ExitStack() as stack:

        def start(name: str, command: list[str], ready: str) -> str:
            process = stack.enter_context(runner.results.process(f"{step}-{name}", command))
            runner.await_text(f"{step}-{name}", process, ready)
            return f"{step}-{name}"

        def grind(name: str) -> str:
            socket = str(machine.scratch / f"{step}-{name}.sock")
            job = machine.job("torch_jobs", "grind", kernels, name)
            return start(name, machine.sandboxed(job, "--broker", socket), "grinding")

        start("daemon", [machine.gpukit, "broker", "--config", str(config)], "serving 2 tenants")
        first = grind("a")
        (alone,) = rates(runner, [first])
        change("a", "--compute-limit", "40%")
        (capped,) = rates(runner, [first])
        change("b", "--share", "30")
        change("a", "--unset", "compute-limit", "--share", "70")
        heavy, light = rates(runner, [first, grind("b")])

    ceiling, share = 100 * capped / alone, 100 * heavy / (heavy + light)
    lost = 100 - 100 * (heavy + light) / alone
    summary = (
        f"a ceiling of 40 % gives {ceiling:.1f} %; 70:30 gives {share:.1f} % and loses {lost:.1f} %"
    )
    if max(abs(ceiling - 40), abs(share - 70)) > MOST_POINTS_OFF or lost >= MOST_PERCENT_LOST:
        raise CheckError(summary, runner.logs(f"{step}-daemon")[1])
    return summary
