"""The guest and the broker of tools/vm-demo, which has the manual."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tools.vm.machine import GuestError, Machine, bound_to_us, until

GREETING = """
This guest has no GPU. Its /dev/nvidia* files lead to a broker on the host.
Try `gpukit`, `ls -l /dev/nvidia*` or `dmesg | tail -1`. Leave with `exit`.
"""


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("vm-demo", usage="see --help", allow_abbrev=False)
    parser.add_argument("--gpukit", type=Path, required=True)
    parser.add_argument("--kernel", choices=["6.1", "6.12"], default="6.1")
    parser.add_argument("--sim-driver")
    parser.add_argument("--memory")
    parser.add_argument("--ram-mib", type=int, default=1024)
    parser.add_argument("--bind", type=Path, action="append", default=[])
    parser.add_argument("program", nargs="*")
    options = parser.parse_args()
    if not (options.gpukit.is_file() and os.access(options.gpukit, os.X_OK)):
        parser.error(f"cannot run {options.gpukit}")
    if options.ram_mib < 256:
        parser.error("--ram-mib must be at least 256")
    for folder in options.bind:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return options


def start_broker(vm: Machine, gpukit: Path, flags: list[str], quota: str, stack: ExitStack) -> Path:
    """Returns its log. Ends this program if the broker does not start, which has then said why."""
    config, log = vm.folder / "broker.txtpb", vm.folder / "broker.log"
    config.write_text(
        f'version: 1 tenant {{ name: "demo" vm_socket {{ path: "{vm.socket}" }} '
        f'socket {{ path: "{vm.vmm_socket}" }} {quota} }}'
    )
    command = [str(gpukit.absolute()), "broker", "--config", str(config), *flags]
    with log.open("w") as output:
        broker = subprocess.Popen(bound_to_us(command), stdin=subprocess.DEVNULL, stderr=output)
    stack.callback(broker.wait)
    stack.callback(broker.terminate)
    until(lambda: "serving" in log.read_text() or broker.poll() is not None, "the broker")
    if broker.returncode is not None:
        sys.stderr.write(log.read_text())
        sys.exit(broker.returncode or 1)
    return log


def run(options: argparse.Namespace) -> int:
    if not options.program:
        print(f"Booting Linux {options.kernel}...", file=sys.stderr)
    with ExitStack() as stack:
        vm = Machine(
            options.kernel.replace(".", "_"),
            programs=[options.gpukit],
            files={"/bin/gpukit": options.gpukit, "/etc/motd": GREETING.encode()},
            shares=[folder.resolve() for folder in options.bind],
            env={"PS1": "guest# ", "TERM": os.environ.get("TERM", "vt100")},
            memory_mib=options.ram_mib,
            cpu="max",
            checked=False,
            gpukit=options.gpukit.absolute(),
            terminal=not options.program,
        )
        flags = ["--sim", *(["--sim-driver", options.sim_driver] if options.sim_driver else [])]
        quota = f"memory: {json.dumps(options.memory)}" if options.memory else ""
        start_broker(stack.enter_context(vm), options.gpukit, flags, quota, stack)
        vm.load()
        shell = "(cat /etc/motd; setsid -c sh -i) <>/dev/ttyS0 >&0 2>&0"
        result = vm.run(shlex.join(options.program) or shell, status=None, timeout=None)
    sys.stdout.write(result.stdout)
    sys.stderr.write(result.stderr)
    return result.status


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(run(parse()))
    except (GuestError, OSError) as error:
        sys.exit(f"vm-demo: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
