"""The programs under test, and the preflight that says whether the other steps can run."""

from __future__ import annotations

import os
import platform
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from tools.hardware.runner import CheckError, Runner, SkipError

JOBS = Path(__file__).resolve().parent / "jobs"


@dataclass
class Machine:
    gpukit: str
    static: str | None
    smi: str
    python: str
    scratch: Path  # Any user can read it.
    firecracker: str | None = None
    binds: list[str] = field(default_factory=list)
    vm: list[str] = field(default_factory=list)  # Runs a command in a VM.
    in_vm: bool = False  # Whether that takes the sandbox's place.
    # Why steps that need the GPU, the sandbox, a VM or PyTorch cannot run. Preflight clears these.
    lacks: dict[str, str] = field(
        default_factory=lambda: {
            "gpu": "nvidia-smi finds no GPU",
            "sandbox": "gpukit run does not work",
            "torch": "no PyTorch",
            "vm": "no VM",
        }
    )

    def stage(self) -> None:
        """Copies what a user other than root must run out of folders that it may not enter."""
        self.scratch.chmod(0o755)
        self.gpukit = str(shutil.copy(self.gpukit, self.scratch / "gpukit"))
        for job in JOBS.glob("*.py"):
            shutil.copy(job, self.scratch)
        for path in self.scratch.iterdir():
            path.chmod(0o755)

    def require(self, *needs: str) -> None:
        for need in needs:
            if need in self.lacks:
                raise SkipError(self.lacks[need])

    def job(self, script: str, *arguments: str) -> list[str]:
        return [self.python, "-B", str(self.scratch / f"{script}.py"), *arguments]

    def sandboxed(self, command: list[str], *flags: str) -> list[str]:
        if self.in_vm:
            return [*self.vm, "--", *command]
        return [self.gpukit, "run", *self.binds, *flags, "--", *command]


def find_gpu(machine: Machine, runner: Runner) -> str:
    query = "--query-gpu=name,driver_version", "--format=csv,noheader"
    gpus = runner.run("preflight-gpu", machine.smi, *query).splitlines()
    if not gpus:
        raise CheckError("nvidia-smi lists no GPU", *runner.logs("preflight-gpu"))
    del machine.lacks["gpu"]
    return f"{len(gpus)} x {gpus[0]}, on Linux {platform.release()}"


def try_sandbox(machine: Machine, runner: Runner) -> None:
    machine.require("gpu")
    # The sandbox finds Python's own installation, but not the jobs, nor what PYTHONPATH adds.
    extra = [
        folder
        for folder in os.environ.get("PYTHONPATH", "").split(":")
        if Path(folder).is_absolute()
    ]
    for folder in str(machine.scratch), *filter(os.path.isdir, extra):
        machine.binds += ["--ro-bind", folder]
    machine.binds += ["--env", "PYTHONPATH"]
    runner.run("preflight-sandbox", *machine.sandboxed([machine.python, "-c", ""]))
    del machine.lacks["sandbox"]


def find_torch(machine: Machine, runner: Runner) -> str:
    machine.require("gpu")
    code = "import torch; print(torch.__version__)"
    version = runner.run("preflight-torch", machine.python, "-c", code).strip()
    del machine.lacks["torch"]
    return version
