"""Checks gpukit on a machine with a real NVIDIA GPU.

It compares gpukit's values with nvidia-smi's, runs ordinary CUDA jobs directly and through the
broker, times both, runs the milestones in a VM too, and saves traces. It needs nvidia-smi on the
PATH and a Python with PyTorch, but no network and no root, and it changes no setting of the GPU.
The exit status is 0 if no step fails, 1 if one does, and 2 on wrong usage.
"""

from __future__ import annotations

import argparse
import itertools
import os
import shutil
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from tools.hardware.machine import Machine
from tools.hardware.runner import CheckError, Results, Runner, SkipError
from tools.hardware.steps import PREFLIGHT, STEPS, Step

ROOT = Path(__file__).resolve().parent.parent.parent


def positive(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tools/hardware-check", description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", default="hardware-check", help="new, for the results")
    add("--archive", metavar="FILE", help="all results in one file (default: FOLDER.tar.gz)")
    add("--gpukit", help="the default build; else the pack's, bazel-bin's or the PATH's")
    add("--static", help="the static build, to check the source rm as well; else the pack's")
    add("--python", default=sys.executable, help="one with PyTorch; else this one")
    add(
        "--firecracker", metavar="PATH", help="for the VM, which needs KVM then; else QEMU emulates"
    )
    add("--only", metavar="STEPS", default="*", help="such as 'nccl,milestone-*'")
    add("--skip", metavar="STEPS", default="", help="such as 'trace-*'")
    add("--list", action="store_true", help="name the steps, and run none")
    add(
        "--step-time",
        type=positive,
        default=60,
        metavar="SECONDS",
        help="for each (default 60), and ten times that in a VM",
    )
    add("--deadline", type=positive, default=540, metavar="SECONDS", help="for all (default 540)")
    jobs = min(6, max(1, (os.cpu_count() or 1) // 2))
    add("--jobs", type=positive, default=jobs, help="steps at once, of those that time nothing")
    return parser


def choose(parser: argparse.ArgumentParser, patterns: str) -> set[str]:
    chosen: set[str] = set()
    for pattern in filter(None, map(str.strip, patterns.split(","))):
        names = {step.name for step in STEPS if fnmatch(step.name, pattern)}
        if not names:
            parser.error(f"no step is called {pattern}; --list names them")
        chosen |= names
    return chosen


def perform(step: Step, machine: Machine, results: Results, seconds: int, end: float) -> None:
    began = time.monotonic()
    title = f"{step.name} ({step.title})"
    try:
        machine.require(*step.needs)
        if began >= end:
            raise CheckError("not run, since the deadline has passed")
        detail = step.run(machine, Runner(results, min(end, began + seconds * step.patience)))
    except SkipError as reason:
        results.note("SKIP", title, str(reason))
    except CheckError as error:
        results.note("FAIL", title, str(error), error.logs)
    except Exception as error:  # One step's surprise must not cost the others their turn.
        results.note("FAIL", title, f"it did not go as expected: {error!r}")
    else:
        results.note("PASS", f"{title} in {time.monotonic() - began:.0f} s", detail or "")


def check(steps: list[Step], machine: Machine, results: Results, o: argparse.Namespace) -> None:
    end = time.monotonic() + o.deadline

    def run(step: Step) -> None:
        perform(step, machine, results, o.step_time, end)

    def cut_off(number: int, _frame: object) -> None:
        results.stop()
        raise SystemExit(128 + number)

    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, cut_off)
    try:
        needs = {"gpu", *(need for step in steps for need in step.needs)}
        for step in PREFLIGHT:
            if step.name.removeprefix("preflight-") in needs:
                run(step)
        for alone, group in itertools.groupby(steps, lambda step: step.alone):
            with ThreadPoolExecutor(1 if alone else o.jobs) as pool:
                list(pool.map(run, group))
    finally:
        for refusal, commands in results.refusals().items():
            more = f" and {len(commands) - 1} more" if len(commands) > 1 else ""
            results.say(f"The broker {refusal} (in {commands[0]}{more})")
        results.save()
        print(f"The results are in {results.archive}", file=sys.stderr)


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    chosen = choose(parser, options.only) - choose(parser, options.skip)
    steps = [step for step in STEPS if step.name in chosen]
    if options.list:
        print("\n".join(f"{step.name:20} {step.title}" for step in steps))
        return 0
    if not steps:
        parser.error("--only and --skip leave no step")

    def program(name: str) -> str:
        path = shutil.which(name)
        if path is None:
            parser.error(f"cannot find the program {name}")
        return str(Path(path).absolute())  # A link's target would leave a virtual environment.

    def shipped(*names: str) -> str | None:
        return next((str(ROOT / name) for name in names if (ROOT / name).is_file()), None)

    gpukit = program(options.gpukit or shipped("gpukit", "bazel-bin/app/gpukit") or "gpukit")
    static = program(options.static) if options.static else shipped("gpukit-static")
    smi, python = program("nvidia-smi"), program(options.python)
    firecracker = options.firecracker and program(options.firecracker)
    folder = Path(options.folder).resolve()
    results = Results(folder, Path(options.archive or f"{folder}.tar.gz").resolve())
    if results.archive.parent == folder:
        parser.error("the archive cannot lie in the folder that it holds")
    try:
        if folder.exists() and any(folder.iterdir()):
            parser.error(f"{options.folder} is not empty")
        if results.archive.exists():
            parser.error(f"{results.archive} exists")
        folder.mkdir(parents=True, exist_ok=True)
        results.save()
    except OSError as error:
        parser.error(f"cannot use {error.filename}: {error.strerror}")

    with tempfile.TemporaryDirectory(prefix="gpukit-") as scratch:
        machine = Machine(gpukit, static, smi, python, Path(scratch), firecracker)
        machine.stage()
        check(steps, machine, results, options)
    return int(results.failed)
