"""Times a job directly and through the broker, in turns. A missed goal is no failure."""

from __future__ import annotations

import json
import statistics
import time
from typing import Any

from tools.hardware.broker import both_ways, outputs
from tools.hardware.machine import Machine
from tools.hardware.runner import CheckError, Runner

# Logits are of the order of 1, and a GPU adds in another order than a CPU.
MOST_DISTANCE_FROM_CPU = 1e-2
DECODE_GOAL = 0.98
START_GOAL = 1.05
START_ROUNDS = 3


def judged(ratio: float, goal: float) -> str:
    met = ratio >= goal if goal < 1 else ratio <= goal
    return f"{ratio:.3f}x (goal {goal}x: {'met' if met else 'missed'})"


def inference(machine: Machine, runner: Runner) -> str:
    emulated = machine.in_vm and not machine.firecracker
    command = machine.job("inference", *["cuda", "1"] * emulated)
    texts = both_ways(machine, runner, "milestone-5", command)
    direct, brokered = map(json.loads, texts)
    if not (distance := direct["distance_from_cpu"]) <= MOST_DISTANCE_FROM_CPU:
        raise CheckError(f"even directly, a logit is {distance:g} away from the CPU's")
    for key, what in ("tokens", "tokens"), ("logits_sha256", "logits"):
        if direct[key] != brokered[key]:
            raise outputs(runner, "milestone-5", f"the {what} differ through the broker")
    if emulated:
        return "outputs match"
    speeds = []
    for mode, alone in direct["tokens_per_second"].items():
        through = brokered["tokens_per_second"][mode]
        verdict = judged(through / alone, DECODE_GOAL)
        speeds.append(f"{mode}: {through:.0f} tokens/s against {alone:.0f} directly, {verdict}")
    return "; ".join(["outputs match", *speeds])


def start(machine: Machine, runner: Runner) -> str:
    """From starting the command until its first kernel has run, and CUDA's own part of that."""
    command = machine.job("torch_jobs", "start")
    rounds: dict[str, list[Any]] = {"direct": [], "broker": []}
    for _ in range(START_ROUNDS):
        for route, words in ("direct", command), ("broker", machine.sandboxed(command)):
            began = time.time()
            imported, ready = json.loads(runner.run(f"start-{route}", *words))
            rounds[route].append((ready - began, ready - imported))
    (whole, cuda), (whole_through, cuda_through) = (
        map(statistics.median, zip(*times)) for times in rounds.values()
    )
    return (
        f"{whole_through:.3f} s against {whole:.3f} s directly, "
        f"{judged(whole_through / whole, START_GOAL)}; "
        f"CUDA alone {cuda_through:.3f} s against {cuda:.3f} s, {cuda_through / cuda:.3f}x"
    )
