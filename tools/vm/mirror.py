"""Runs one of this machine's commands in a guest that a broker serves the real GPU.

The command first runs here, to show which libraries it loads. The guest gets those, the files that
the command names, and the folders that are shared, each at its own path.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from tools.vm.demo import start_broker
from tools.vm.machine import GuestError, Machine

RAM_MIB = 4096
PASSED_ON = ("PYTHONPATH", "CUDA_VISIBLE_DEVICES")


def libraries_loaded(command: Sequence[str]) -> list[Path]:
    with tempfile.TemporaryDirectory() as folder:
        debug = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": f"{folder}/log"}
        subprocess.run(command, env=os.environ | debug, capture_output=True, check=False)
        text = "".join(log.read_text(errors="replace") for log in Path(folder).iterdir())
    found = re.findall(r"calling init: (/.*)", text)
    return [Path(os.path.normpath(path)) for path in dict.fromkeys(found)]


def with_link_targets(path: Path) -> Iterator[Path]:
    yield path
    if path.is_symlink():
        yield from with_link_targets(Path(os.path.normpath(path.parent / os.readlink(path))))


def run(options: argparse.Namespace) -> int:
    def is_shared(path: Path) -> bool:
        return any(share in path.parents for share in options.share)

    libraries = [path for path in libraries_loaded(options.command) if not is_shared(path)]
    named = [Path(word) for word in options.command if word[:1] == "/" and os.path.isfile(word)]
    copied = [hop for path in named for hop in with_link_targets(path) if not is_shared(hop)]
    folders = [os.environ.get("LD_LIBRARY_PATH", ""), *(str(path.parent) for path in libraries)]
    env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    env |= {"USER": "root", "LD_LIBRARY_PATH": ":".join(filter(None, dict.fromkeys(folders)))}
    with ExitStack() as stack:
        vm = Machine(
            files={str(path): path for path in libraries + copied},
            shares=[share for share in options.share if not is_shared(share)],
            env=env,
            memory_mib=RAM_MIB,
            cpus=2 if options.firecracker else 1,
            cpu="max",
            checked=False,
            gpukit=options.gpukit,
            firecracker=options.firecracker,
            cache=options.cache,
        )
        log = start_broker(stack.enter_context(vm), options.gpukit, [], "", stack)
        stack.callback(lambda: sys.stderr.write(log.read_text()))
        vm.load()
        result = vm.run(shlex.join(options.command), status=None, timeout=None)
        sys.stdout.write(result.stdout)
        sys.stderr.write(
            result.stderr + ("" if result.status == 0 else vm.run("dmesg | tail").stdout)
        )
    return result.status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in "--gpukit", "--firecracker", "--cache":
        parser.add_argument(flag, type=Path)
    parser.add_argument("--share", type=Path, action="append", default=[])
    parser.add_argument("command", nargs="+")
    try:
        sys.exit(run(parser.parse_args()))
    except (GuestError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
