"""Compares the monitor's values with nvidia-smi's."""

from __future__ import annotations

import csv
import json
from dataclasses import dataclass
from typing import Any

from tools.hardware.machine import Machine
from tools.hardware.runner import CheckError, Runner, SkipError

MIB = 1 << 20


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


def doctor(machine: Machine, runner: Runner) -> None:
    runner.run("doctor", machine.gpukit, "doctor")


def ask_smi(machine: Machine, runner: Runner, name: str) -> dict[str, dict[str, str]]:
    """The values of each GPU, by UUID."""
    keys = ["uuid", "name", *(pair.theirs for pair in PAIRS)]
    query = "--query-gpu=" + ",".join(keys)
    text = runner.run(name, machine.smi, query, "--format=csv,noheader,nounits")
    rows = list(csv.DictReader(text.splitlines(), keys, restval="", skipinitialspace=True))
    if not any(number(row[pair.theirs]) is not None for row in rows for pair in PAIRS):
        raise CheckError("nvidia-smi gives no value to compare with", *runner.logs(name))
    return {row["uuid"]: row for row in rows}


def values(source: str, machine: Machine, runner: Runner) -> None:
    gpukit = machine.static if source == "rm" else machine.gpukit
    if gpukit is None:
        raise SkipError("no --static")
    # Values move, so gpukit's may lie anywhere between two of nvidia-smi's.
    before = ask_smi(machine, runner, f"{source}-smi-before")
    text = runner.run(f"{source}-snapshot", gpukit, "--format", "json", "--timeout", "30s")
    after = ask_smi(machine, runner, f"{source}-smi-after")
    ours = {gpu.get("uuid"): gpu for gpu in json.loads(text)["gpus"]}
    problems = []
    for uuid, row in before.items():
        found = compare(ours.get(uuid), [row, after.get(uuid, row)], source)
        problems += [f"{uuid}: {problem}" for problem in found]
    if problems:
        raise CheckError("; ".join(problems))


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
