"""The steps of the check, the most telling first."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tools.hardware import broker, compute, machine, speed, telemetry, vm
from tools.hardware.runner import Runner


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    run: Callable[[machine.Machine, Runner], str | None]
    needs: tuple[str, ...] = ("gpu", "sandbox", "torch")
    alone: bool = False  # It reads values or times that other work would disturb.
    patience: int = 1  # It gets so many times --step-time.


GPU = ("gpu",)
SANDBOX = ("gpu", "sandbox")

PREFLIGHT = (
    Step("preflight-gpu", "nvidia-smi", machine.find_gpu, ()),
    Step("preflight-sandbox", "gpukit run", machine.try_sandbox, ()),
    Step("preflight-torch", "PyTorch in --python", machine.find_torch, ()),
    Step("preflight-vm", "a guest", vm.prepare, (), patience=5),
)

# The jobs that need only the driver's own libraries, and those that need PyTorch.
JOBS = {
    "cuda_steps": {"driver": "CUDA's driver API"},
    "driver_jobs": {
        "blocking-sync": "a wait that sleeps until the GPU's event",
        "managed": "managed memory",
        "registered": "pinning memory that the program already has",
        "export": "memory that is sent to another process as a descriptor",
        "video": "a hardware video decoder",
    },
    "torch_jobs": {
        "cublas": "cuBLAS",
        "cudnn": "cuDNN",
        "graphs": "CUDA graphs",
        "triton": "a Triton kernel",
        "expandable": "expandable segments",
        "pinned": "pinned tensors",
        "shared": "a tensor shared between two processes",
        "nccl-alone": "NCCL with one rank",
        "nccl": "NCCL with two ranks",
        "dataloader": "a DataLoader with forked workers",
    },
}


def job_steps(prefix: str, run: Callable[..., str | None]) -> list[Step]:
    return [
        Step(
            prefix + name,
            title,
            partial(run, script, name),
            (GPU if prefix else SANDBOX) + (("torch",) if script == "torch_jobs" else ()),
        )
        for script, jobs in JOBS.items()
        for name, title in jobs.items()
    ]


def milestone(name: str, expression: str, expected: str) -> Step:
    code = f"import torch; print({expression})"
    return Step(name, expression, partial(broker.prints, name, code, expected))


def in_vm(step: Step) -> Step:
    needs = tuple(need.replace("sandbox", "vm") for need in step.needs)
    run = partial(vm.inside, step.run)
    return replace(step, name=f"vm-{step.name}", run=run, needs=needs, alone=False, patience=10)


MILESTONES = (
    Step("milestone-1", "nvidia-smi -L", broker.listing, SANDBOX),
    Step("milestone-2", "nvidia-smi's readings", broker.table, SANDBOX),
    milestone("milestone-3", "torch.cuda.is_available()", "True"),
    milestone("milestone-4", "torch.zeros(1).cuda()", "tensor([0.], device='cuda:0')"),
    Step("milestone-5", "inference, and its speed", speed.inference, alone=True),
)

STEPS = (
    Step("doctor", "gpukit doctor", telemetry.doctor, GPU, alone=True),
    Step("nvml", "telemetry through NVML", partial(telemetry.values, "nvml"), GPU, alone=True),
    Step("rm", "telemetry through rm", partial(telemetry.values, "rm"), GPU, alone=True),
    Step("replay", "a trace replayed both ways", broker.replay, SANDBOX, alone=True),
    *MILESTONES[:4],
    *(
        Step(
            f"compute-{kernels}",
            f"shares and a ceiling, with {title}",
            partial(compute.shares, kernels),
            alone=True,
            patience=2,
        )
        for kernels, title in (
            ("short", "short kernels"),
            ("long", "long kernels"),
            ("graphs", "CUDA graphs"),
        )
    ),
    *job_steps("", broker.job),
    Step("quota", "an allocation past the quota", broker.quota),
    Step("tenants", "two tenants of one daemon", broker.tenants),
    Step("unprivileged", "a user other than root", broker.unprivileged),
    MILESTONES[4],
    Step("start", "the time to start CUDA", speed.start, alone=True),
    Step("trace-nvidia-smi", "nvidia-smi -q", broker.trace_smi, GPU),
    *job_steps("trace-", broker.trace_job),
    *map(in_vm, reversed(MILESTONES)),
)
