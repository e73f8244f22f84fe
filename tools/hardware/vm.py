"""Runs the milestones in a VM: in Firecracker if one is given, and else in an emulated QEMU."""

from __future__ import annotations

import dataclasses
import os
import sys
from collections.abc import Callable
from pathlib import Path

from tools.hardware.machine import Machine
from tools.hardware.runner import CheckError, Runner, SkipError

ROOT = Path(__file__).absolute().parents[2]
MIRROR = "import sys; sys.path.insert(0, sys.argv.pop(1)); from tools.vm.mirror import main; main()"
FOLDERS = "import sys; print(sys.prefix, sys.base_prefix, *sys.path, sep='\\n')"


def prepare(machine: Machine, runner: Runner) -> str:
    machine.require("gpu")
    if not (ROOT / "vm").is_dir():
        raise SkipError("only the pack that tools/hardware-pack makes has one")
    machine.vm = [sys.executable, "-IB", "-c", MIRROR, str(ROOT), "--gpukit", machine.gpukit]
    if machine.firecracker:
        machine.vm += ["--firecracker", machine.firecracker, "--cache", str(machine.scratch)]
    folders = runner.run("preflight-vm-python", machine.python, "-c", FOLDERS).splitlines()
    for folder in dict.fromkeys(folders):
        if folder[:1] == "/" and folder not in ("/", "/usr") and os.path.isdir(folder):
            machine.vm += ["--share", folder]
    if runner.run("preflight-vm", *machine.vm, "--", machine.python, "-c", "print(42)") != "42\n":
        raise CheckError("Python does not run in the VM", *runner.logs("preflight-vm"))
    del machine.lacks["vm"]
    return "Firecracker" if machine.firecracker else "QEMU's emulation"


def inside(
    step: Callable[[Machine, Runner], str | None], machine: Machine, runner: Runner
) -> str | None:
    guest = dataclasses.replace(machine, in_vm=True)
    return step(guest, Runner(runner.results, runner.deadline, "vm-"))
