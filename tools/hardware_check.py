#!/usr/bin/env python3
"""Checks gpukit on a machine with a real NVIDIA GPU.

It compares gpukit's values with nvidia-smi's, runs each milestone directly and through the broker,
and saves traces. It needs nvidia-smi on the PATH and a Python with PyTorch, but no network, no root
and no compiler. cuda_steps.py and inference.py must lie beside it.
The exit status is 0 if no check fails, 1 if one does, and 2 on wrong usage.
"""

from __future__ import annotations

import argparse
import csv
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MIB = 1 << 20
TIMEOUT_SECONDS = 600
QUOTA_MIB = 1024
HERE = Path(__file__).resolve().parent
# Logits are of the order of 1, and a GPU adds in another order than a CPU.
MOST_DISTANCE_FROM_CPU = 1e-2


@dataclass(frozen=True)
class Pair:
    """One value under both names. `slack` is in nvidia-smi's unit."""

    theirs: str
    ours: str
    scale: int
    slack: float
    direct: bool = False  # The source rm reads it too.


PAIRS = (
    Pair("memory.total", "memory_total_bytes", MIB, 1, direct=True),
    Pair("memory.used", "memory_used_bytes", MIB, 64, direct=True),
    Pair("temperature.gpu", "temperature_celsius", 1, 2, direct=True),
    Pair("pcie.link.width.current", "pcie_width_lanes", 1, 0, direct=True),
    Pair("utilization.gpu", "utilization_percent", 1, 15),
    Pair("power.draw", "power_watts", 1, 20),
    Pair("enforced.power.limit", "power_limit_watts", 1, 1),
    Pair("clocks.max.graphics", "core_clock_max_mhz", 1, 0),
    Pair("fan.speed", "fan_percent", 1, 5),
)

# The arguments of nvidia-smi, and whether it prints the same each time.
MILESTONES = {
    "1-list": (["-L"], True),
    "2-table": ([], False),
    "2-query": (["--query-gpu=name,uuid,pci.bus_id,memory.total", "--format=csv,noheader"], True),
}

# The code that Python runs, and what it must print.
TORCH_MILESTONES = {
    "3-available": ("import torch; print(torch.cuda.is_available())", "True"),
    "4-tensor": ("import torch; print(torch.zeros(1).cuda())", "tensor([0.], device='cuda:0')"),
}

FIND_FOLDERS = "import json, sys; print(json.dumps([sys.prefix, sys.base_prefix, *sys.path]))"


class CheckError(Exception):
    pass


class Checker:
    def __init__(self, folder: Path, smi: str, python: str) -> None:
        self.folder = folder
        self.smi = smi
        self.python = python
        self.binds: list[str] = []
        self.failed = False

    def note(self, verdict: str, title: str, detail: str = "") -> None:
        self.failed |= verdict == "FAIL"
        line = f"{verdict} {title}" + (f": {detail}" if detail else "")
        print(line, flush=True)
        with (self.folder / "summary.txt").open("a") as summary:
            print(line, file=summary)

    def run(self, name: str, *command: str) -> str:
        """Saves what the command prints as NAME.out and NAME.err, and returns the former."""
        out, err = self.folder / f"{name}.out", self.folder / f"{name}.err"
        try:
            with out.open("w") as stdout, err.open("w") as stderr:
                status = subprocess.call(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    timeout=TIMEOUT_SECONDS,
                )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CheckError(str(error)) from None
        if status != 0:
            raise CheckError(f"exit status {status}; see {out.name} and {err.name}")
        return out.read_text(errors="replace")

    def ask_smi(self, name: str) -> dict[str, dict[str, str]]:
        """The values of each GPU, by UUID."""
        keys = ["uuid", "name", *(pair.theirs for pair in PAIRS)]
        query = "--query-gpu=" + ",".join(keys)
        text = self.run(name, self.smi, query, "--format=csv,noheader,nounits")
        rows = csv.DictReader(text.splitlines(), keys, restval="", skipinitialspace=True)
        gpus = {row["uuid"]: row for row in rows}
        if not gpus:
            raise CheckError("nvidia-smi lists no GPU")
        return gpus

    def telemetry(self, gpukit: str, source: str) -> None:
        # Values move, so gpukit's may lie anywhere between two of nvidia-smi's.
        before = self.ask_smi(f"{source}-smi-before")
        text = self.run(f"{source}-snapshot", gpukit, "--format", "json", "--timeout", "60s")
        after = self.ask_smi(f"{source}-smi-after")
        ours = {gpu.get("uuid"): gpu for gpu in json.loads(text)["gpus"]}
        problems = []
        for uuid, row in before.items():
            found = compare(ours.get(uuid), [row, after.get(uuid, row)], source)
            problems += [f"{uuid}: {problem}" for problem in found]
        if problems:
            raise CheckError("; ".join(problems))

    def milestone(self, gpukit: str, name: str) -> None:
        arguments, steady = MILESTONES[name]
        direct = self.run(f"{name}-direct", self.smi, *arguments)
        brokered = self.run(f"{name}-broker", gpukit, "run", "--", self.smi, *arguments)
        if not direct.strip() or not brokered.strip():
            raise CheckError("nvidia-smi printed nothing")
        if steady and direct != brokered:
            raise CheckError(f"{name}-direct.out and {name}-broker.out differ")
        if any(brokered.count(mark) > direct.count(mark) for mark in ("ERR!", "Error")):
            raise CheckError(f"{name}-broker.out shows an error that {name}-direct.out does not")

    def trace(self, gpukit: str, name: str) -> None:
        for route, flags in (("direct", ["--direct"]), ("broker", [])):
            path = str(self.folder / f"{name}-{route}.jsonl")
            capture = ["trace", "capture", *flags, "--force", "--output", path, "--", self.smi]
            self.run(f"{name}-{route}-capture", gpukit, *capture, *MILESTONES[name][0])
            self.run(f"{name}-{route}-calls", gpukit, "trace", "show", path)

    def replay(self, gpukit: str, name: str) -> None:
        path = str(self.folder / f"{name}-broker.jsonl")
        self.run(f"{name}-diff", gpukit, "trace", "diff", path)

    def quota(self, gpukit: str) -> None:
        query = ["--query-gpu=memory.total", "--format=csv,noheader,nounits"]
        memory = f"{QUOTA_MIB}MiB"
        sizes = self.run("quota", gpukit, "run", "--memory", memory, "--", self.smi, *query).split()
        if set(sizes) != {str(QUOTA_MIB)}:
            raise CheckError(f"a quota of {memory} shows as {sizes}")

    def doctor(self, gpukit: str) -> None:
        self.run("doctor", gpukit, "doctor")

    def find_torch(self) -> str:
        return self.run(
            "torch", self.python, "-c", "import torch; print(torch.__version__)"
        ).strip()

    def find_folders(self) -> None:
        folders = json.loads(self.run("python", self.python, "-c", FIND_FOLDERS))
        # The sandbox shows these empty, and all others as they are.
        for folder in sorted(set(folders)):
            if folder.startswith(("/tmp/", "/run/", "/dev/")) and Path(folder).is_dir():
                self.binds += ["--bind", folder]

    def both_ways(self, gpukit: str, name: str, code: str, *arguments: str) -> tuple[str, str]:
        """What Python prints directly, and through the broker."""
        command = [self.python, "-c", code, *arguments]
        direct = self.run(f"{name}-direct", *command)
        return direct, self.run(f"{name}-broker", gpukit, "run", *self.binds, "--", *command)

    def torch_milestone(self, gpukit: str, name: str) -> None:
        code, expected = TORCH_MILESTONES[name]
        direct, brokered = self.both_ways(gpukit, name, code)
        for route, text in ("direct", direct), ("broker", brokered):
            if text.strip() != expected:
                raise CheckError(f"{name}-{route}.out has {text.strip()!r}, not {expected!r}")

    def torch_trace(self, gpukit: str, name: str) -> None:
        """Only through the broker, since `trace capture --direct` pins no memory."""
        path = str(self.folder / f"{name}-broker.jsonl")
        capture = ["trace", "capture", *self.binds, "--output", path, "--", self.python, "-c"]
        try:
            self.run(f"{name}-broker-capture", gpukit, *capture, TORCH_MILESTONES[name][0])
        finally:
            self.run(f"{name}-broker-calls", gpukit, "trace", "show", path)

    def steps(self, gpukit: str, name: str) -> None:
        direct, brokered = self.both_ways(gpukit, f"steps-{name}", code_of("cuda_steps.py"), name)
        if not direct.strip() or direct != brokered:
            raise CheckError(f"steps-{name}-direct.out is empty or unlike steps-{name}-broker.out")

    def inference(self, gpukit: str) -> str:
        outputs = self.both_ways(gpukit, "5-inference", code_of("inference.py"))
        direct, brokered = map(json.loads, outputs)
        if not (distance := direct["distance_from_cpu"]) <= MOST_DISTANCE_FROM_CPU:
            raise CheckError(f"even directly, a logit is {distance:g} away from the CPU's")
        for key, what in ("tokens", "tokens"), ("logits_sha256", "logits"):
            if direct[key] != brokered[key]:
                raise CheckError(f"the {what} differ between the direct run and the broker's")
        alone, through = direct["tokens_per_second"], brokered["tokens_per_second"]
        return (
            f"outputs match; {through:.1f} tokens/s through the broker, {alone:.1f} directly, "
            f"ratio {through / alone:.3f}"
        )

    def check(self, title: str, step: Callable[..., str | None], *arguments: str) -> bool:
        try:
            detail = step(*arguments)
        except (CheckError, json.JSONDecodeError) as error:
            self.note("FAIL", title, str(error))
            return False
        self.note("PASS", title, detail or "")
        return True


def code_of(name: str) -> str:
    try:
        return (HERE / name).read_text()
    except OSError as error:
        raise CheckError(f"cannot read {HERE / name}: {error.strerror}") from None


def number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def compare(gpu: dict[str, Any] | None, rows: list[dict[str, str]], source: str) -> list[str]:
    if gpu is None:
        return ["gpukit does not list it"]
    problems = []
    if gpu.get("name") != rows[0]["name"]:
        problems.append(f"the name is {gpu.get('name')!r}, not {rows[0]['name']!r}")
    for pair in PAIRS:
        theirs = [value for row in rows if (value := number(row[pair.theirs])) is not None]
        if not theirs or (source == "rm" and not pair.direct):
            continue
        metric = gpu["metrics"].get(pair.ours, {})
        if "value" not in metric:
            problems.append(f"{pair.ours} is missing ({metric.get('reason')})")
        elif pair.direct and metric["source"] != source:
            problems.append(f"{pair.ours} came from {metric['source']}, not {source}")
        elif (
            not min(theirs) - pair.slack <= metric["value"] / pair.scale <= max(theirs) + pair.slack
        ):
            problems.append(f"{pair.theirs} is {metric['value'] / pair.scale:g}, not {theirs[0]:g}")
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/hardware-check", description=__doc__)
    parser.add_argument("folder", nargs="?", default="hardware-check", help="new, for the results")
    parser.add_argument("--gpukit", help="the default build; else bazel-bin's, else the PATH's")
    parser.add_argument("--static", help="the static build, to check the source rm as well")
    parser.add_argument("--python", default=sys.executable, help="one with PyTorch; else this one")
    options = parser.parse_args()

    def program(name: str) -> str:
        path = shutil.which(name)
        if path is None:
            parser.error(f"cannot find the program {name}")
        return str(Path(path).absolute())  # A link's target would leave a virtual environment.

    built = HERE.parent / "bazel-bin/app/gpukit"
    gpukit = program(options.gpukit or (str(built) if built.exists() else "gpukit"))
    static = program(options.static) if options.static else None
    checker = Checker(
        Path(options.folder).resolve(), program("nvidia-smi"), program(options.python)
    )
    try:
        checker.folder.mkdir(parents=True, exist_ok=True)
        if any(checker.folder.iterdir()):
            parser.error(f"{options.folder} is not empty")
    except OSError as error:
        parser.error(f"cannot use {options.folder}: {error.strerror}")

    checker.check("gpukit doctor", checker.doctor, gpukit)
    checker.check("telemetry through NVML", checker.telemetry, gpukit, "nvml")
    if static:
        checker.check("telemetry through rm", checker.telemetry, static, "rm")
    else:
        checker.note("SKIP", "telemetry through rm", "no --static")
    for name in MILESTONES:
        checker.check(f"milestone {name}", checker.milestone, gpukit, name)
        checker.check(f"traces of {name}", checker.trace, gpukit, name)
    # The other traces hold temperatures and clocks, which differ from one replay to the next.
    checker.check("replay of 1-list", checker.replay, gpukit, "1-list")
    checker.check("quota", checker.quota, gpukit)
    checker.check("the folders of --python", checker.find_folders)
    checker.check("CUDA's driver API", checker.steps, gpukit, "driver")
    if checker.check("PyTorch in --python", checker.find_torch):
        for name in TORCH_MILESTONES:
            checker.check(f"milestone {name}", checker.torch_milestone, gpukit, name)
            checker.check(f"trace of {name}", checker.torch_trace, gpukit, name)
        checker.check("a tensor's round trip", checker.steps, gpukit, "torch")
        checker.check("milestone 5-inference", checker.inference, gpukit)
    else:
        checker.note("SKIP", "milestones 3 to 5", "no PyTorch")
    print(f"The results are in {checker.folder}")
    return int(checker.failed)


if __name__ == "__main__":
    sys.exit(main())
