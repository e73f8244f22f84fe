"""Runs programs directly and through the broker, and compares what they print."""

from __future__ import annotations

import contextlib
import json
import lzma
import os
import re
import time

from tools.hardware.machine import Machine
from tools.hardware.runner import CheckError, Runner, SkipError

QUOTA_MIB = 4096
NOBODY = 65534
BECOME_NOBODY = (
    f"import os, sys; os.chdir('/'); os.setgroups([]); os.setgid({NOBODY}); os.setuid({NOBODY}); "
    "os.execv(sys.argv[1], sys.argv[1:])"
)
# What a tenant must be able to read, if the host can.
READINGS = (
    "name,uuid,pci.bus_id,driver_version,vbios_version,memory.total,memory.used,memory.free,"
    "temperature.gpu,temperature.memory,power.draw,power.limit,pstate,utilization.gpu,"
    "utilization.memory,clocks.sm,clocks.mem,clocks.max.sm,pcie.link.gen.current,"
    "pcie.link.width.current,ecc.mode.current,ecc.errors.uncorrected.volatile.total,fan.speed,"
    "compute_mode,mig.mode.current"
)
UNREAD = re.compile(r"N/A|ERR!|Error|Not Supported|Not Found|Insufficient")


def unless_skipped(output: str) -> None:
    if output.startswith("skip: "):
        raise SkipError(output.removeprefix("skip: ").strip())


def both_ways(machine: Machine, runner: Runner, name: str, command: list[str]) -> tuple[str, str]:
    direct = runner.run(f"{name}-direct", *command)
    if not direct.strip():
        raise CheckError(f"{name}-direct printed nothing", *runner.logs(f"{name}-direct"))
    unless_skipped(direct)
    return direct, runner.run(f"{name}-broker", *machine.sandboxed(command))


def outputs(runner: Runner, name: str, problem: str) -> CheckError:
    return CheckError(problem, runner.logs(f"{name}-direct")[0], *runner.logs(f"{name}-broker"))


def same(machine: Machine, runner: Runner, name: str, command: list[str]) -> str:
    direct, brokered = both_ways(machine, runner, name, command)
    if direct != brokered:
        raise outputs(runner, name, "it prints something else through the broker")
    return direct.strip()


def listing(machine: Machine, runner: Runner) -> None:
    same(machine, runner, "milestone-1", [machine.smi, "-L"])


def table(machine: Machine, runner: Runner) -> None:
    query = [machine.smi, f"--query-gpu={READINGS}", "--format=csv,noheader"]
    direct, brokered = (
        [line.split(", ") for line in text.splitlines()]
        for text in both_ways(machine, runner, "milestone-2-query", query)
    )
    if [row[:3] for row in direct] != [row[:3] for row in brokered]:
        raise outputs(runner, "milestone-2-query", "it names other GPUs through the broker")
    keys = READINGS.split(",")
    for key in "memory.total", "temperature.gpu":
        if any(UNREAD.search(row[keys.index(key)]) for row in brokered):
            raise outputs(runner, "milestone-2-query", f"{key} is not read")
    lost = {
        key
        for host, tenant in zip(direct, brokered)
        for key, there, here in zip(keys, host, tenant + ["N/A"] * len(keys))
        if UNREAD.search(here) and not UNREAD.search(there)
    }
    if lost:
        raise CheckError("only the host can read " + ", ".join(sorted(lost)))
    host_table, tenant_table = both_ways(machine, runner, "milestone-2", [machine.smi])
    # The list of processes has N/A for each process, and the host has more of those.
    gaps = [len(UNREAD.findall(t.partition("Processes:")[0])) for t in (host_table, tenant_table)]
    if not tenant_table.strip() or gaps[1] > gaps[0]:
        raise outputs(runner, "milestone-2", "the table has more gaps through the broker")


def prints(name: str, code: str, expected: str, machine: Machine, runner: Runner) -> None:
    if same(machine, runner, name, [machine.python, "-c", code]) != expected:
        raise outputs(runner, name, f"it does not print {expected}")


def job(script: str, name: str, machine: Machine, runner: Runner) -> None:
    same(machine, runner, name, machine.job(script, name))


def quota(machine: Machine, runner: Runner) -> None:
    flags = "--memory", f"{QUOTA_MIB}MiB"
    query = [machine.smi, "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    sizes = runner.run("quota-shown", *machine.sandboxed(query, *flags)).split()
    if set(sizes) != {str(QUOTA_MIB)}:
        raise CheckError(f"a quota of {QUOTA_MIB} MiB shows as {sizes}")
    command = machine.job("torch_jobs", "past-quota", str(QUOTA_MIB))
    runner.run("quota-passed", *machine.sandboxed(command, *flags))


def tenants(machine: Machine, runner: Runner) -> None:
    """Each of two tenants of one daemon fills its own quota while the other holds memory."""
    quotas = {"small": QUOTA_MIB, "large": 2 * QUOTA_MIB}
    config = machine.scratch / "tenants.txtpb"
    config.write_text(
        'version: 1 status_socket { path: "status.sock" }\n'
        + "".join(
            f'tenant {{ name: "{name}" socket {{ path: "{name}.sock" }} memory: "{mib}MiB" }}\n'
            for name, mib in quotas.items()
        )
    )

    def usage() -> list[int]:
        flags = "--tenants", str(machine.scratch / "status.sock"), "--format", "json"
        snapshot = json.loads(runner.run("tenants-status", machine.gpukit, *flags))
        return [tenant["memory_used_bytes"] for tenant in snapshot["tenants"]]

    start = runner.results.process
    with start("tenants-daemon", [machine.gpukit, "broker", "--config", str(config)]) as daemon:
        runner.await_text("tenants-daemon", daemon, "serving 2 tenants")
        with contextlib.ExitStack() as stack:
            jobs = {}
            for name, mib in quotas.items():
                command = machine.job("torch_jobs", "hold", str(mib))
                flags = "--broker", str(machine.scratch / f"{name}.sock")
                jobs[f"tenants-{name}"] = stack.enter_context(
                    start(f"tenants-{name}", machine.sandboxed(command, *flags))
                )
            for name, process in jobs.items():
                runner.await_text(name, process, "holding")
            held = usage()
            shares = zip(quotas.values(), held)
            if not all(mib << 19 <= used <= mib << 20 for mib, used in shares):
                raise CheckError(f"the tenants hold half their quotas, and the broker says {held}")
        while any(left := usage()):
            if time.monotonic() > runner.deadline:
                raise CheckError(f"the tenants were killed, and still hold {left} bytes")
            time.sleep(0.2)


def unprivileged(machine: Machine, runner: Runner) -> None:
    if os.geteuid() != 0:
        raise SkipError("every step runs as a user other than root")
    try:
        probe = machine.python, "-c", BECOME_NOBODY, machine.python, "-c", "import torch"
        runner.run("unprivileged-python", *probe)
    except CheckError:
        raise SkipError("others cannot use --python; run the check as another user") from None
    command = machine.sandboxed(machine.job("torch_jobs", "pinned"))
    runner.run("unprivileged", machine.python, "-c", BECOME_NOBODY, *command)


def trace(name: str, command: list[str], machine: Machine, runner: Runner) -> str:
    """Records the program on the driver itself, and asks which of its calls would be refused."""
    path = machine.scratch / f"{name}.jsonl"
    capture = "trace", "capture", "--direct", "--output", str(path), "--"
    try:
        unless_skipped(runner.run(f"trace-{name}", machine.gpukit, *capture, *command))
        summary = runner.run(f"trace-{name}-check", machine.gpukit, "trace", "check", str(path))
        if "calls: 0," in summary:
            raise CheckError("the trace holds no call", *runner.logs(f"trace-{name}"))
        return summary
    finally:
        if path.exists():
            packed = lzma.compress(path.read_bytes(), preset=1)
            (runner.results.folder / f"{name}.jsonl.xz").write_bytes(packed)
            path.unlink()


def trace_job(script: str, name: str, machine: Machine, runner: Runner) -> str:
    return trace(name, machine.job(script, name), machine, runner).strip()


def trace_smi(machine: Machine, runner: Runner) -> str:
    return trace("nvidia-smi", [machine.smi, "-q"], machine, runner).strip()


def replay(machine: Machine, runner: Runner) -> None:
    """Of a listing, since other traces hold temperatures and clocks, which move."""
    path = str(machine.scratch / "listing.jsonl")
    capture = "trace", "capture", "--output", path, "--", machine.smi, "-L"
    runner.run("replay-capture", machine.gpukit, *capture)
    runner.run("replay", machine.gpukit, "trace", "diff", path)
